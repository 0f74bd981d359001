// The names of devices, and the architectures that compilers accept.
#ifndef LOOPLIFT_DRIVER_TARGETNAMES_H
#define LOOPLIFT_DRIVER_TARGETNAMES_H

#include "looplift/IR/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace looplift {

/// Parses "portable", "cpu", "sm_NN" or "gfxNNN". "native" is no target, but a
/// request to pick one.
std::optional<Target> parseTarget(llvm::StringRef Name);

Target cpuTarget();

inline bool isGpu(const Target &T) {
  return T.Device == Target::Kind::Nvidia || T.Device == Target::Kind::Amd;
}

/// The newest of \p Supported that is no newer than \p Gpu, or else the oldest.
/// \p Supported holds architectures of the same maker, oldest first.
llvm::StringRef nearestArchitecture(const Target &Gpu,
                                    llvm::ArrayRef<llvm::StringRef> Supported);

} // namespace looplift

#endif
