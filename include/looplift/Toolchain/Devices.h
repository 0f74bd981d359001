// The devices of this machine, and which of them can run a kernel.
#ifndef LOOPLIFT_TOOLCHAIN_DEVICES_H
#define LOOPLIFT_TOOLCHAIN_DEVICES_H

#include "looplift/IR/Target.h"
#include "looplift/Support/Words.h"
#include "looplift/Toolchain/Toolchain.h"
#include <vector>

namespace looplift {

/// The architectures of the GPUs that a driver reports, each once.
std::vector<Target> presentGpus();

/// Fails if NVIDIA's driver is here, but not under the name that the offload
/// runtime of \p With opens.
llvm::Error checkCudaDriver(const Compiler &With);

/// Fails unless this machine has a device that runs what \p With builds for
/// \p Device.
llvm::Error checkPresent(const Compiler &With, const Target &Device);

/// Builds a small kernel for \p Device and runs it there. The error is one line
/// that says what went wrong.
llvm::Error tryKernel(const Compiler &With, const Target &Device);

/// Compiles and links that kernel with \p Flags, and checks that \p Device
/// could load it.
llvm::Error tryBuilding(const Compiler &With, const Target &Device,
                        const Words &Flags);

/// The first GPU that runs a kernel, or else the CPU. Warns of each GPU that it
/// passes over.
Target nativeTarget(const Compiler &With);

} // namespace looplift

#endif
