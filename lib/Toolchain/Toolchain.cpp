#include "looplift/Toolchain/Toolchain.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

std::optional<Compiler::Kind> familyOf(StringRef Banner) {
  using Kind = Compiler::Kind;
  for (const auto &[Words, Family] :
       {std::pair{"AMD clang version", Kind::Rocm},
        {"Intel(R) oneAPI", Kind::Intel},
        {"NVIDIA Compilers", Kind::Nvhpc},
        {"clang version", Kind::Clang},
        {"Free Software Foundation", Kind::Gcc}})
    if (Banner.contains(Words))
      return Family;
  return std::nullopt;
}

VersionTuple releaseIn(StringRef Line) {
  SmallVector<StringRef> Groups;
  VersionTuple Release;
  if (Regex(" ([0-9]+\\.[0-9]+(\\.[0-9]+)?)").match(Line, &Groups))
    Release.tryParse(Groups[1]);
  return Release;
}

std::string libraryFolderOf(const Compiler &Clang) {
  std::optional<std::string> Resources =
      askProgram(Clang.Path, {"-print-resource-dir"}); // LIBDIR/clang/VERSION
  if (!Resources)
    return LOOPLIFT_LLVM_LIBDIR;
  const std::string Folder =
      sys::path::parent_path(sys::path::parent_path(*Resources)).str();
  // LLVM's own build puts the runtimes in a folder for each target.
  const std::string ForTarget = Folder + "/" + Clang.Triple;
  return sys::fs::exists(ForTarget + "/libomptarget.so") ? ForTarget : Folder;
}

} // namespace

std::optional<std::string> findProgram(StringRef Name) {
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return std::nullopt;
  return absolutePath(*Path);
}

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

  const std::string Banner = askProgram(*Path, {"--version"}).value_or("");
  const std::optional<Compiler::Kind> Family = familyOf(Banner);
  // Clang's banner has it, and a build asks once for each source.
  std::string Triple =
      StringRef(Banner).split("\nTarget: ").second.split('\n').first.str();
  if (Triple.empty())
    Triple = askProgram(*Path, {"-dumpmachine"}).value_or("");
  if (!Family || (Triple.empty() && Family != Compiler::Kind::Nvhpc))
    return failure("'" + *Path + "' is not Clang, GCC, amdclang, icx or nvc");
  const StringRef Version = StringRef(Banner).split('\n').first.rtrim();
  Compiler Found{*Family, *Path, Version.str(), releaseIn(Version), Triple, ""};
  if (Found.usesLibomptarget())
    Found.LibraryFolder = libraryFolderOf(Found);
  return Found;
}

} // namespace looplift
