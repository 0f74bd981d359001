// The calls that cross from one source file of a program to another.
#ifndef LOOPLIFT_IR_CALLS_H
#define LOOPLIFT_IR_CALLS_H

#include "looplift/IR/Region.h"

namespace looplift {

/// The inverse of a cast to int, for any \p Number.
inline Frequency frequencyFrom(int Number) {
  return Number == 2   ? Frequency::Repeatedly
         : Number == 1 ? Frequency::Once
                       : Frequency::Sometimes;
}

/// A call of a function that the source file does not define.
struct OutgoingCall {
  /// A word that the text of its definition has.
  std::string Name;
  Frequency Runs = Frequency::Sometimes;
};
/// By the linker's name.
using OutgoingCalls = std::map<std::string, OutgoingCall>;

/// The calls of a statement that may become a region.
struct PossibleRegion {
  /// It is one even if none of them leads to a loop worth offloading.
  bool IsSure = false;
  OutgoingCalls Calls;
};

/// What the other source files need to know of one.
struct FileCalls {
  /// The absolute paths of the file and of its headers, the system's apart.
  std::vector<std::string> Inputs;
  /// The file, or one that it includes, is missing.
  bool LacksInput = false;
  bool HasRegions = false;
  /// The rest is known only if the file was parsed.
  bool IsParsed = false;
  OutgoingCalls FromRegions;
  /// For each function that other files can call, by the linker's name.
  std::map<std::string, OutgoingCalls> Functions;
  /// It reads `errno` after calls that may lead to maths functions.
  bool ReadsMathErrors = false;
  /// It has code that runs after `exit`, and a loop that may call that.
  bool HasExitHandlers = false, ExitsInLoop = false;

  /// The rest is filled in only where regions are inferred.
  std::vector<PossibleRegion> Possible;
  /// Those of Functions that lead to loops worth offloading in this file.
  std::vector<std::string> Busy;
  /// The calls that several threads may make at once.
  OutgoingCalls FromThreads;
  /// It keeps data on a device by directives of its own.
  bool MapsData = false;
};

/// What the other source files mean for one. Keys are the linker's names.
struct CrossTUInfo {
  /// Its functions that regions elsewhere call.
  std::map<std::string, Frequency> Called;
  /// The files that define the functions which its regions call.
  std::map<std::string, std::string> Defined;
  /// Those of them that lead to no loop worth offloading.
  std::vector<std::string> Idle;
  /// Its functions that threads elsewhere call.
  std::vector<std::string> Threaded;
  /// A file that keeps data on a device by directives of its own, if any does.
  std::string MapsData;
  /// One of them reads what its maths functions may leave in `errno`.
  bool ReadsMathErrors = false;
  /// One of them has code that runs after `exit`.
  bool HasExitHandlers = false;
};

} // namespace looplift

#endif
