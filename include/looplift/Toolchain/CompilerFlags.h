// Sorts a compiler's command line by what each flag is for.
#ifndef LOOPLIFT_TOOLCHAIN_COMPILERFLAGS_H
#define LOOPLIFT_TOOLCHAIN_COMPILERFLAGS_H

#include "looplift/IR/SourceJob.h"
#include "looplift/Support/Words.h"
#include <cstdint>

namespace looplift {

enum class Language : std::uint8_t { C, Cxx };

/// Flags in their given order and spelling. Those that choose the action (-c),
/// the output (-o) or a dependency file (-M...) are in neither list.
struct SortedFlags {
  Words Compile;
  /// Input files, libraries and the linker's options.
  Words Link;
};

/// Expands the response files in \p Flags, whose paths start at \p Directory,
/// and sorts the result. Fails if a flag lacks its value.
llvm::Expected<SortedFlags> sortFlags(const Words &Flags,
                                      llvm::StringRef Directory = "");

/// \p Flags with their include paths made absolute, so that they mean the same
/// in another directory.
Words anchorIncludePaths(const Words &Flags);

/// The language that \p Job's last -x names, or else its file's extension.
Language languageOf(const SourceJob &Job);

bool namesLanguage(const Words &Flags);
Words withoutLanguage(const Words &Flags);

/// Drops each -std that is meant for the language other than \p Kept.
Words withoutOtherStandard(const Words &Flags, Language Kept);

/// Those that may change how fast a kernel is, in one spelling and order.
Words codeShapingFlags(const Words &Flags);

/// Drops the flags that Clang would reject as unknown, such as GCC's own, and
/// appends them to \p Dropped.
Words withoutUnknownToClang(const Words &Flags, Words &Dropped);

/// The include paths and macros that \p Program adds, if it is one of MPI's
/// compiler wrappers.
Words wrapperFlags(const std::string &Program);

} // namespace looplift

#endif
