// Compiles and links a program, as written or as translated.
#ifndef LOOPLIFT_PROJECT_BUILD_H
#define LOOPLIFT_PROJECT_BUILD_H

#include "looplift/Project/Inputs.h"
#include "looplift/Project/Substitution.h"
#include "looplift/Support/Process.h"

namespace looplift {

struct BuildRequest {
  /// Names the program in messages and its files: "serial" or "offloaded".
  std::string Label;
  /// Added to every command, after the user's flags.
  Words Flags;
  /// What to compile in place of each source and its headers, or nothing at
  /// all.
  std::vector<std::vector<Replacement>> Replacements;
};

/// One run of the compiler. All that it prints goes to Command.Output.
struct BuildStep {
  Process Command;
  std::string Makes;
};
/// Writes what the compiler will read under \p Folder. Returns a step for each
/// source, in any order or at once, and then the link.
llvm::Expected<std::vector<BuildStep>> planBuild(const Compiler &With,
                                                 const Inputs &Program,
                                                 const BuildRequest &Request,
                                                 const std::string &Folder);

/// Builds \p Program under \p Folder, and returns the executable's path. Prints
/// the compiler's messages only if it fails.
llvm::Expected<std::string> buildProgram(const Compiler &With,
                                         const Inputs &Program,
                                         const BuildRequest &Request,
                                         const std::string &Folder);

} // namespace looplift

#endif
