#include "looplift/Driver/Toolchain.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Process.h"
#include "looplift/Driver/Report.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace looplift {
namespace {

std::optional<std::string> findProgram(StringRef Name) {
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return std::nullopt;
  return absolutePath(*Path);
}

std::string libraryFolderOf(const std::string &Clang) {
  std::optional<std::string> Resources =
      askProgram(Clang, {"-print-resource-dir"}); // LIBDIR/clang/VERSION
  if (!Resources)
    return LOOPLIFT_LLVM_LIBDIR;
  return sys::path::parent_path(sys::path::parent_path(*Resources)).str();
}

} // namespace

std::string llvmProgram(StringRef Name) {
  return (LOOPLIFT_LLVM_BINDIR "/" + Name).str();
}

Expected<Compiler> findCompiler(const std::string &Name) {
  std::optional<std::string> Path =
      findProgram(Name.empty() ? llvmProgram("clang") : Name);
  if (!Path && Name.empty())
    return failure("cannot find Clang 19; install the package clang-19");
  if (!Path)
    return failure("cannot find the compiler '" + Name + "'");

  std::string Banner = askProgram(*Path, {"--version"}).value_or("");
  bool IsClang = StringRef(Banner).contains("clang version");
  bool IsGcc = StringRef(Banner).contains("Free Software Foundation");
  std::optional<std::string> Triple = askProgram(*Path, {"-dumpmachine"});
  if (!(IsClang || IsGcc) || !Triple || Triple->empty())
    return failure("'" + *Path + "' is neither Clang nor GCC");
  return Compiler{IsClang ? Compiler::Kind::Clang : Compiler::Kind::Gcc, *Path,
                  StringRef(Banner).split('\n').first.str(), *Triple,
                  IsClang ? libraryFolderOf(*Path) : ""};
}

std::optional<CudaToolkit> findCuda() {
  std::optional<std::string> Assembler = findProgram("ptxas");
  if (!Assembler)
    Assembler = findProgram("/usr/local/cuda/bin/ptxas");
  if (!Assembler)
    return std::nullopt;
  std::string Banner = askProgram(*Assembler, {"--version"}).value_or("");
  StringRef Release = StringRef(Banner).split("release ").second;
  CudaToolkit Found = {*Assembler};
  if (Release.consumeInteger(10, Found.Major) || !Release.consume_front(".") ||
      Release.consumeInteger(10, Found.Minor))
    return std::nullopt;
  return Found;
}

} // namespace looplift
