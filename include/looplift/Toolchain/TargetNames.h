// The names of devices, and the architectures that compilers accept.
#ifndef LOOPLIFT_TOOLCHAIN_TARGETNAMES_H
#define LOOPLIFT_TOOLCHAIN_TARGETNAMES_H

#include "looplift/IR/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace looplift {

/// Parses "portable", "cpu", "sm_NN", "gfxNNN" or "spir64". "native" is no
/// target, but a request to pick one.
std::optional<Target> parseTarget(llvm::StringRef Name);

Target cpuTarget();

/// Whether machine code for the architecture \p Image loads on \p Gpu. NVIDIA's
/// does within a major version, on GPUs that are no older; AMD's only on its
/// own.
bool loadsOn(llvm::StringRef Image, const Target &Gpu);

/// The newest of \p Known whose code \p Gpu can run, if any. With \p IsPtx, the
/// driver compiles that code, and so takes any that is no newer than the GPU.
std::optional<std::string> architectureFor(const Target &Gpu,
                                           llvm::ArrayRef<std::string> Known,
                                           bool IsPtx = false);

/// The 90 of "sm_90" and of "sm_90a".
unsigned computeCapability(llvm::StringRef Name);

} // namespace looplift

#endif
