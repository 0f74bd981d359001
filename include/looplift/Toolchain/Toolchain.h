// The compilers installed on this machine.
#ifndef LOOPLIFT_TOOLCHAIN_TOOLCHAIN_H
#define LOOPLIFT_TOOLCHAIN_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <cstdint>
#include <optional>
#include <string>

namespace looplift {

struct Compiler {
  /// LLVM's own Clang, GCC, ROCm's amdclang, oneAPI's icx, and NVIDIA's nvc.
  enum class Kind : std::uint8_t { Clang, Gcc, Rocm, Intel, Nvhpc };
  Kind Family = Kind::Clang;
  /// Absolute. The one driver builds both C and C++.
  std::string Path;
  /// The first line of --version, and the number in it.
  std::string Version;
  llvm::VersionTuple Release;
  std::string Triple;
  /// Where it keeps libomp and libomptarget, if it uses LLVM's.
  std::string LibraryFolder;
  /// The CUDA toolkit that the user has named for it, if any.
  std::string CudaPath = {};

  /// Whether it takes Clang's flags.
  bool isClang() const { return usesLibomptarget() || Family == Kind::Intel; }
  bool usesLibomptarget() const {
    return Family == Kind::Clang || Family == Kind::Rocm;
  }
};

/// The absolute path of \p Name, a path or a name in PATH, if that can be run.
std::optional<std::string> findProgram(llvm::StringRef Name);

/// The path of a program of the LLVM that looplift was built with.
std::string llvmProgram(llvm::StringRef Name);

/// Identifies the compiler \p Name, a path or a name in PATH. An empty name
/// means Clang 19.
llvm::Expected<Compiler> findCompiler(const std::string &Name);

} // namespace looplift

#endif
