// How a program finds looplift's own library and header.
#ifndef LOOPLIFT_TOOLCHAIN_RUNTIMEFLAGS_H
#define LOOPLIFT_TOOLCHAIN_RUNTIMEFLAGS_H

#include "looplift/Support/Words.h"

namespace looplift {

/// Appends the flags that link the runtime, wherever they stand in a command.
llvm::Error addRuntimeFlags(Words &Flags, bool WithMpi);

/// The flag that finds looplift.h, after every other folder.
std::string runtimeHeaderFlag();

} // namespace looplift

#endif
