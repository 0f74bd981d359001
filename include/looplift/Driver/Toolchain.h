// The compilers and the CUDA toolkit installed on this machine.
#ifndef LOOPLIFT_DRIVER_TOOLCHAIN_H
#define LOOPLIFT_DRIVER_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>

namespace looplift {

struct Compiler {
  enum class Kind : std::uint8_t { Clang, Gcc };
  Kind Family = Kind::Clang;
  /// Absolute. The one driver builds both C and C++.
  std::string Path;
  /// The first line of --version.
  std::string Version;
  std::string Triple;
  /// Where Clang keeps libomp and libomptarget; empty for GCC.
  std::string LibraryFolder;

  bool isClang() const { return Family == Kind::Clang; }
};

/// The path of a program of the LLVM that looplift was built with.
std::string llvmProgram(llvm::StringRef Name);

/// Identifies the compiler \p Name, a path or a name in PATH. An empty name
/// means Clang 19. Fails unless it is Clang or GCC.
llvm::Expected<Compiler> findCompiler(const std::string &Name);

struct CudaToolkit {
  /// The path of ptxas.
  std::string Assembler;
  unsigned Major = 0, Minor = 0;
};

/// The toolkit that Clang would use: that of the ptxas in PATH, or else the one
/// in /usr/local/cuda.
std::optional<CudaToolkit> findCuda();

} // namespace looplift

#endif
