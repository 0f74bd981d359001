// Whether LLVM's offload runtime accepts a GPU's code. It refuses an image by
// its ELF header before it opens any driver, and then runs kernels on the host.
#ifndef LOOPLIFT_TOOLCHAIN_DEVICEIMAGE_H
#define LOOPLIFT_TOOLCHAIN_DEVICEIMAGE_H

#include "looplift/IR/Target.h"
#include "looplift/Toolchain/Toolchain.h"

namespace looplift {

/// Fails unless the runtime of \p With loads the ELF file \p Image on an NVIDIA
/// GPU of the architecture \p Gpu.
llvm::Error checkCubin(llvm::StringRef Image, const Compiler &With,
                       const Target &Gpu);

/// Fails unless the executable at \p Path holds an image that loads on \p Gpu.
llvm::Error checkImagesIn(const std::string &Path, const Compiler &With,
                          const Target &Gpu);

} // namespace looplift

#endif
