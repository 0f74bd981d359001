// The text of --help.
#ifndef LOOPLIFT_TOOLS_HELP_H
#define LOOPLIFT_TOOLS_HELP_H

#include "Options.h"

namespace looplift {

/// Describes \p What and its options. Translation's help also lists the other
/// commands.
void printHelp(const Command &What, llvm::raw_ostream &Out);

} // namespace looplift

#endif
