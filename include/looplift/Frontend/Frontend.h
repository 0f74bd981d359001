// From a C or C++ file to the IR of its regions.
#ifndef LOOPLIFT_FRONTEND_FRONTEND_H
#define LOOPLIFT_FRONTEND_FRONTEND_H

#include "looplift/IR/Calls.h"
#include "looplift/IR/Region.h"

namespace looplift {

struct ParseInput {
  std::string Path;
  std::vector<std::string> Flags = {};
  /// Where relative paths start; empty for the current directory.
  std::string Directory = {};
  /// Stands in for the file's contents, if set.
  std::optional<SourceText> Text = {};
  bool ShowsColors = false;
  CrossTUInfo Others = {};
  bool WantsFingerprints = false;
  AutoOffload Adopts = {};
  InferenceFeedback Learnt = {};
  /// Every rank of an MPI job is going to run the program.
  bool IsForRanks = false;
  /// Loops that follow pointers in a table of objects, which no split kernel
  /// can. An element that is named ahead of one is an object by itself.
  std::set<FilePlace> RowUsers = {};
  /// Set if the user's build has no OpenMP. The files that test `_OPENMP` or
  /// have directives are then read without them, and put here by real path.
  std::map<std::string, std::string> *Dormant = nullptr;
  /// Where Text has copies of the bodies of functions, with their linker names.
  /// It is an error if one has another meaning there.
  std::map<unsigned, std::string> Inlined = {};
};

/// Parses \p Input and lowers its regions and the functions that regions call.
/// Returns that file, and then each inclusion of a header that has pragmas or
/// such functions. Prints Clang's errors and those of the pragmas to
/// \p Diagnostics, and returns nothing if there were any.
std::vector<Module> parse(const ParseInput &Input,
                          llvm::raw_ostream &Diagnostics);

/// Finds the inputs of a file and whether it has regions, by preprocessing it.
/// With \p Parses, also finds its calls, of which it has none unless it
/// compiles.
FileCalls summarize(const ParseInput &Input, bool Parses);

} // namespace looplift

#endif
