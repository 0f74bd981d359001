// A command that a build gives its compiler, taken apart.
#ifndef LOOPLIFT_TOOLCHAIN_COMPILERCOMMAND_H
#define LOOPLIFT_TOOLCHAIN_COMPILERCOMMAND_H

#include "looplift/Support/Words.h"
#include <cstdint>

namespace looplift {

struct CompilerArgument {
  enum class Kind : std::uint8_t {
    /// A C or C++ file to compile, or "-" for standard input.
    Source,
    /// A C or C++ header to precompile.
    Header,
    /// An object, a library, or a source in another language.
    OtherInput,
    /// -o with its value.
    Output,
    Flag
  };
  Kind Role = Kind::Flag;
  Words Spelling;
  /// The path of an input or of the output.
  std::string Path = {};
  /// For an input, the value of the -x in force; empty if there is none.
  std::string NamedLanguage = {};
  /// For a source or a header, the value for -x that says how it is compiled.
  std::string Language = {};

  bool isInput() const { return Role != Kind::Output && Role != Kind::Flag; }
};

struct CompilerCommand {
  enum class Goal : std::uint8_t {
    /// Preprocessing, a question such as --version, or a malformed command.
    Other,
    Compile,
    /// Linking, after compiling any sources.
    Link
  };
  Goal Does = Goal::Other;
  /// What comes before the compiler, less compiler caches and distributors:
  /// they would not see a translation.
  Words Wrappers;
  std::string Program;
  /// Where the arguments start in the command as it was written.
  size_t FirstArgument = 0;
  /// With response files expanded, and each -x moved into its inputs.
  std::vector<CompilerArgument> Arguments;
  bool UsesResponseFile = false;

  /// The arguments in the role Flag.
  Words flags() const;
  /// Null if there is no -o.
  const CompilerArgument *output() const;
};

/// \p Written starts with the compiler, or with launchers such as ccache.
CompilerCommand parseCompilerCommand(const Words &Written);

/// The words that give a compiler \p Arguments, with -x where it is needed.
Words spell(llvm::ArrayRef<CompilerArgument> Arguments);

/// Writes \p Arguments to the response file \p Path, and returns "@Path".
llvm::Expected<Words> throughResponseFile(const Words &Arguments,
                                          const std::string &Path);

} // namespace looplift

#endif
