// What is to be translated.
#ifndef LOOPLIFT_IR_SOURCEJOB_H
#define LOOPLIFT_IR_SOURCEJOB_H

#include "looplift/IR/Calls.h"

namespace looplift {

/// A source file and how the user's build compiles it.
struct SourceJob {
  /// As it appears in diagnostics; absolute, or relative to Directory.
  std::string Path;
  /// Compiler flags alone: no compiler, input, output or dependency-file flags.
  std::vector<std::string> Flags;
  /// Where relative paths start; empty for the current directory.
  std::string Directory;
  CrossTUInfo Others = {};
};

/// The path of \p Job's file, from the current directory.
inline std::string pathOf(const SourceJob &Job) {
  return Job.Directory.empty() || Job.Path.starts_with('/')
             ? Job.Path
             : Job.Directory + "/" + Job.Path;
}

} // namespace looplift

#endif
