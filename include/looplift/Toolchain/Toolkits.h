// What Clang needs from a GPU's maker: CUDA's assembler, linker and maths
// library, or ROCm's device libraries.
#ifndef LOOPLIFT_TOOLCHAIN_TOOLKITS_H
#define LOOPLIFT_TOOLCHAIN_TOOLKITS_H

#include "looplift/IR/Target.h"
#include "looplift/Toolchain/Toolchain.h"

namespace looplift {

struct CudaToolkit {
  /// For --cuda-path.
  std::string Folder;
  llvm::VersionTuple Release;
};

/// The toolkit that the user has named, or else the first on this machine,
/// whose images for \p Gpu the runtime of \p With loads. The error says why
/// each one was passed over, and what to install.
llvm::Expected<CudaToolkit> findCuda(const Compiler &With, const Target &Gpu);

/// A folder of device libraries for \p Gpu, among those that Clang does not
/// search by itself. The error says what to install.
llvm::Expected<std::string> findRocmLibraries(const Target &Gpu);

/// Whether micromamba, mamba or conda is in PATH.
bool canInstallToolkits();

/// Puts conda-forge's toolkit for \p Gpu into looplift's cache.
llvm::Error installToolkit(const Target &Gpu);

} // namespace looplift

#endif
