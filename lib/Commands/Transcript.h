// All that one run of a program has shown, and whether two runs agree.
#ifndef LOOPLIFT_LIB_COMMANDS_TRANSCRIPT_H
#define LOOPLIFT_LIB_COMMANDS_TRANSCRIPT_H

#include "looplift/Support/OutputComparison.h"
#include "looplift/Support/Overlay.h"

namespace looplift {

struct Transcript {
  Outcome End;
  std::string Output, Errors;
  std::unique_ptr<Overlay> Files;
};

/// Runs \p Program, and keeps what it writes under \p Folder.
llvm::Expected<Transcript> record(Process Program, const std::string &Folder);

/// Whether the offloaded run \p Got is that of the serial program.
bool agree(const Transcript &Want, const Transcript &Got,
           const ComparisonRules &Rules);
/// The same, but it prints the verdict or the first differences.
bool judge(const Transcript &Want, const Transcript &Got,
           const ComparisonRules &Rules);

} // namespace looplift

#endif
