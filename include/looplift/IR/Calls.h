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
};

/// What the other source files mean for one. Keys are the linker's names.
struct Neighbours {
  /// Its functions that regions elsewhere call.
  std::map<std::string, Frequency> Called;
  /// The files that define the functions which its regions call.
  std::map<std::string, std::string> Defined;
};

} // namespace looplift

#endif
