// A compiler's command line as flags, each with its value.
#ifndef LOOPLIFT_TOOLCHAIN_FLAG_H
#define LOOPLIFT_TOOLCHAIN_FLAG_H

#include "looplift/Support/Words.h"
#include "clang/Driver/Options.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Option/Option.h"

namespace looplift {

namespace options = clang::driver::options;

/// One flag with its value: "-Idir", or "-I" and "dir".
struct Flag {
  llvm::opt::Option Kind;
  Words Spelling;
  /// The last value, which is how Spelling ends.
  std::string Value;
  bool LacksValue = false;

  template <typename... Ids> bool is(Ids... Wanted) const {
    return (Kind.matches(Wanted) || ...);
  }
  /// Whether it picks the action (-c), the output (-o) or a file written on the
  /// side (-M...).
  bool choosesOutputs() const;
  /// Whether it is an input file, a library or an option of the linker.
  bool isForLinker() const;
};

std::vector<Flag> parseFlags(const Words &Flags);

Words without(const Words &Flags,
              llvm::function_ref<bool(const Flag &)> Unwanted);

/// Replaces each "@FILE" by its words, and keeps one whose file does not exist.
/// Relative paths start at \p Directory.
llvm::Expected<Words> expandResponseFiles(const Words &Flags,
                                          llvm::StringRef Directory);

} // namespace looplift

#endif
