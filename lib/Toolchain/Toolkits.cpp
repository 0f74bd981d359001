#include "looplift/Toolchain/Toolkits.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Support/TemporaryFolder.h"
#include "looplift/Toolchain/DeviceImage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <glob.h>

using namespace llvm;

namespace looplift {
namespace {

constexpr const char *MathsLibrary = "/nvvm/libdevice/libdevice.10.bc";

/// The last in the alphabet first, which mostly is the newest.
Words matching(const char *Pattern) {
  glob_t Found = {};
  glob(Pattern, 0, nullptr, &Found);
  Words Paths(Found.gl_pathv, Found.gl_pathv + Found.gl_pathc);
  globfree(&Found);
  std::ranges::reverse(Paths);
  return Paths;
}

void addFromVariable(Words &Folders, StringRef Name, StringRef Under = "") {
  if (const std::string Value = sys::Process::GetEnv(Name).value_or("");
      !Value.empty())
    Folders.push_back(absolutePath(Value) + Under.str());
}

/// A job often has XDG_CACHE_HOME on a scratch disk, and still needs what was
/// installed at home.
void addFromCaches(Words &Folders, StringRef Under) {
  addFromVariable(Folders, "XDG_CACHE_HOME", ("/looplift/" + Under).str());
  if (SmallString<128> Home; sys::path::home_directory(Home))
    Folders.push_back((Home + "/.cache/looplift/" + Under).str());
}

Words cudaFolders() {
  Words Folders;
  if (SmallString<128> Real;
      !sys::fs::real_path(findProgram("ptxas").value_or(""), Real))
    Folders.emplace_back(sys::path::parent_path(sys::path::parent_path(Real)));
  for (const char *Name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    addFromVariable(Folders, Name);
  addFromVariable(Folders, "CONDA_PREFIX");
  for (const char *Pattern :
       {"/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", "/opt/cuda-*",
        "/usr/lib/cuda", "/opt/nvidia/hpc_sdk/*/*/cuda/[0-9]*"})
    append(Folders, matching(Pattern));
  addFromCaches(Folders, "cuda");
  return Folders;
}

/// Debian's toolkit has its programs in PATH, where Clang looks next.
std::string programOf(const std::string &Toolkit, const std::string &Name) {
  const std::string Own = Toolkit + "/bin/" + Name;
  return sys::fs::exists(Own) ? Own : Name;
}

/// A version says little, since vendors patch both sides. So this links an
/// empty kernel, as Clang would, and reads the result.
Error checkImagesOf(const std::string &Toolkit, const Compiler &With,
                    const Target &Gpu) {
  return withTemporaryFolder([&](const std::string &Folder) -> Error {
    if (Error Failure = writeFile(Folder + "/empty.ptx",
                                  ".version 6.0\n.target sm_50\n"
                                  ".address_size 64\n"
                                  ".visible .entry empty() { ret; }\n"))
      return Failure;
    for (const auto &[Tool, Arguments] :
         {std::pair<std::string, Words>{
              "ptxas",
              {"-c", "--gpu-name", Gpu.Name, "-o", "empty.cubin", "empty.ptx"}},
          {"nvlink", {"-arch", Gpu.Name, "-o", "image", "empty.cubin"}}})
      if (const Answer Said =
              probeProgram(programOf(Toolkit, Tool), Arguments, Folder);
          !Said.Succeeded)
        return failure("its " + Tool + " fails: " + mostTellingLine(Said.Text));
    Expected<std::string> Image = readFile(Folder + "/image");
    return Image ? checkCubin(*Image, With, Gpu) : Image.takeError();
  });
}

VersionTuple releaseOf(const std::string &Toolkit) {
  const std::string Banner =
      askProgram(programOf(Toolkit, "ptxas"), {"--version"}).value_or("");
  VersionTuple Release;
  Release.tryParse(StringRef(Banner).split("release ").second.split(',').first);
  return Release;
}

/// Clang wants an include folder, and takes the version of PTX to write from
/// its cuda.h. A conda environment has neither there, so it gets a folder of
/// links.
Expected<std::string> inClangsLayout(const CudaToolkit &Toolkit) {
  const bool IsRecent = Toolkit.Release >= VersionTuple(12, 9);
  if (sys::fs::exists(Toolkit.Folder + "/include" +
                      (IsRecent ? "" : "/cuda.h")))
    return Toolkit.Folder;
  const std::string View =
      cachePath("cuda-views/" + utohexstr(xxh3_64bits(Toolkit.Folder)))
          .value_or("");
  if (View.empty())
    return failure("it has no include/cuda.h");
  if (Error Failure = createFolders(View + "/include"))
    return Failure;
  for (const char *Part : {"/bin", "/nvvm"})
    if (const std::error_code Code =
            sys::fs::create_link(Toolkit.Folder + Part, View + Part);
        Code && Code != std::errc::file_exists)
      return failure("cannot write '" + View + "': " + Code.message());
  if (Error Failure =
          writeFile(View + "/include/cuda.h",
                    formatv("#define CUDA_VERSION {0}\n",
                            (Toolkit.Release.getMajor() * 1000) +
                                (Toolkit.Release.getMinor().value_or(0) * 10))
                        .str()))
    return Failure;
  return View;
}

Expected<CudaToolkit> examine(const std::string &Folder, const Compiler &With,
                              const Target &Gpu) {
  if (!sys::fs::exists(Folder + MathsLibrary))
    return failure("it has no " + StringRef(MathsLibrary).drop_front());
  if (Error Failure = checkImagesOf(Folder, With, Gpu))
    return Failure;
  CudaToolkit Toolkit{Folder, releaseOf(Folder)};
  if (Error Failure = inClangsLayout(Toolkit).moveInto(Toolkit.Folder))
    return Failure;
  return Toolkit;
}

} // namespace

Expected<CudaToolkit> findCuda(const Compiler &With, const Target &Gpu) {
  const bool IsNamed = !With.CudaPath.empty();
  Words Seen;
  std::string Refusals;
  for (const std::string &Folder :
       IsNamed ? Words{absolutePath(With.CudaPath)} : cudaFolders()) {
    auto IsSame = [&](StringRef Old) {
      return sys::fs::equivalent(Old, Folder);
    };
    if (!IsNamed &&
        (!sys::fs::exists(Folder + MathsLibrary) || any_of(Seen, IsSame)))
      continue;
    Seen.push_back(Folder);
    Expected<CudaToolkit> Toolkit = examine(Folder, With, Gpu);
    if (Toolkit)
      return Toolkit;
    Refusals +=
        "'" + Folder + "' will not do: " + toString(Toolkit.takeError()) + ". ";
  }
  return failure(
      "no CUDA toolkit builds for " + Gpu.Name + ". " + Refusals +
      (IsNamed ? "Give --cuda-path the folder of CUDA 12, or leave it out"
               : "Install CUDA 12 and name it in CUDA_HOME, or run 'looplift "
                 "doctor', which installs it where micromamba, mamba or conda "
                 "is in PATH"));
}

Expected<std::string> findRocmLibraries(const Target &Gpu) {
  Words Folders;
  addFromVariable(Folders, "CONDA_PREFIX", "/lib/amdgcn/bitcode");
  for (const char *Pattern :
       {"/usr/lib/*/amdgcn/bitcode", "/usr/lib*/amdgcn/bitcode"})
    append(Folders, matching(Pattern));
  addFromCaches(Folders, "rocm/lib/amdgcn/bitcode");
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/oclc_isa_version_" + Gpu.Name.substr(3) +
                        ".bc"))
      return Folder;
  return failure("ROCm's device libraries for " + Gpu.Name +
                 " were not found. Install ROCm and name it in ROCM_PATH, or "
                 "run 'looplift doctor --target=" +
                 Gpu.Name +
                 "', which installs them where micromamba, mamba or conda is "
                 "in PATH");
}

bool canInstallToolkits() {
  return findProgram("micromamba") || findProgram("mamba") ||
         findProgram("conda");
}

Error installToolkit(const Target &Gpu) {
  outs().flush();
  Expected<Outcome> Result = runProcess(
      {.Program = libraryFolder() + "/install-toolkit",
       .Arguments = {Gpu.Device == Target::Kind::Amd ? "rocm" : "cuda"},
       .Input = "/dev/null"});
  if (!Result)
    return Result.takeError();
  return Result->Status == 0
             ? Error::success()
             : failure("the installation " + Result->describe());
}

} // namespace looplift
