#include "looplift/Driver/Commands.h"
#include "looplift/Driver/Devices.h"
#include "looplift/Driver/NativeCache.h"
#include "looplift/Driver/Preparation.h"
#include "looplift/Driver/Process.h"
#include "looplift/Driver/Report.h"
#include "looplift/Driver/TargetNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

void row(StringRef Subject, const Twine &Finding) {
  outs() << formatv("{0,-17}", (Subject + ":").str()) << Finding << '\n';
}

/// Prints one finding after another, and collects the packages that would help.
class Examination {
public:
  std::optional<Compiler> compiler(const std::string &Name) {
    Expected<Compiler> Found = findCompiler(Name);
    if (!Found) {
      row("compiler", toString(Found.takeError()));
      Needed = {"clang-19", "clang-tools-19", "libomp-19-dev"};
      return std::nullopt;
    }
    row("compiler", Found->Path + ", " + Found->Version);
    if (Found->isClang())
      offloadRuntime(*Found);
    return *Found;
  }

  void gcc() {
    std::optional<Compiler> Gcc = expectedToOptional(findCompiler("gcc"));
    row("GCC", Gcc ? Gcc->Path + ", " + Gcc->Version : "not found");
    if (!Gcc)
      return;
    // GCC prints the bare name of a program that it does not have.
    std::string Offloader =
        askProgram(Gcc->Path, {"-print-prog-name=accel/nvptx-none/mkoffload"})
            .value_or("");
    std::string Version = askProgram(Gcc->Path, {"-dumpversion"}).value_or("");
    row("GCC for NVIDIA", sys::path::is_absolute(Offloader)
                              ? "installed"
                              : "not found (optional: the package gcc-" +
                                    Version + "-offload-nvptx)");
  }

  void cuda() {
    std::optional<CudaToolkit> Cuda = findCuda();
    HasCuda = Cuda.has_value();
    if (Cuda)
      row("CUDA",
          formatv("{0}.{1}, {2}", Cuda->Major, Cuda->Minor, Cuda->Assembler));
    else
      row("CUDA", "not found (only NVIDIA GPUs need it)");
  }

  /// Returns whether any device runs a kernel.
  bool devices(const Compiler &With) {
    std::string Native;
    std::vector<Target> Devices = presentGpus();
    if (Devices.empty())
      row("GPU", "none found");
    Devices.push_back(cpuTarget());
    for (const Target &Device : Devices)
      if (works(With, Device) && Native.empty())
        Native = Device.Name;
    if (!Native.empty())
      row("native target", Native);
    return !Native.empty();
  }

  void advise() const {
    if (!Needed.empty())
      outs() << "\nInstall on Debian: apt-get install " << join(Needed, " ")
             << '\n';
  }

private:
  void need(StringRef Package) {
    if (!is_contained(Needed, Package))
      Needed.push_back(Package.str());
  }

  void file(StringRef Subject, const std::string &Path, StringRef Package) {
    bool Exists = sys::fs::exists(Path);
    row(Subject, Path + (Exists ? "" : " is missing"));
    if (!Exists)
      need(Package);
  }

  void offloadRuntime(const Compiler &Clang) {
    file("offload runtime", Clang.LibraryFolder + "/libomptarget.so",
         "libomp-19-dev");
    file("offload linker",
         sys::path::parent_path(Clang.LibraryFolder).str() +
             "/bin/clang-linker-wrapper",
         "clang-tools-19");
  }

  bool works(const Compiler &With, const Target &Device) {
    std::string Subject = isGpu(Device) ? "GPU " + Device.Name : "CPU device";
    Error Failure = tryKernel(With, Device);
    if (!Failure) {
      row(Subject, "built and ran a test kernel");
      return true;
    }
    row(Subject, "does not work: " + toString(std::move(Failure)));
    if (Device.Device == Target::Kind::Nvidia && !HasCuda)
      need("nvidia-cuda-toolkit");
    if (Device.Device == Target::Kind::Amd) {
      need("rocm-device-libs");
      need("libhsa-runtime-dev");
      need("lld-19");
    }
    return false;
  }

  Words Needed;
  bool HasCuda = false;
};

/// What would let \p With build for \p Device.
std::string remedy(const Compiler &With, const Target &Device) {
  std::string Version = askProgram(With.Path, {"-dumpversion"}).value_or("");
  std::string Major = StringRef(Version).split('.').first.str();
  bool IsAmd = Device.Device == Target::Kind::Amd;
  if (!With.isClang() && !isGpu(Device))
    return "install GCC's OpenMP library (on Debian: libgcc-" + Major +
           "-dev), or build with Clang 19";
  if (!With.isClang())
    return "install the package gcc-" + Major + "-offload-" +
           (IsAmd ? "amdgcn" : "nvptx") + ", or build with Clang 19";
  if (Major != "19")
    return "build with Clang 19, from the packages clang-19, clang-tools-19 "
           "and libomp-19-dev";
  if (IsAmd)
    return "install ROCm's libraries (on Debian: rocm-device-libs, "
           "libhsa-runtime-dev and lld-19), or choose the target cpu";
  if (isGpu(Device) && !findCuda())
    return "install the CUDA toolkit (on Debian: nvidia-cuda-toolkit), or "
           "choose the target cpu";
  return "install the packages clang-tools-19 and libomp-19-dev";
}

/// The CMake package reads the last row, and shows the error as it is.
Expected<int> examineTarget(const Invocation &Call) {
  Expected<Compiler> With = findCompiler(Call.CompilerName);
  if (!With)
    return failure(toString(With.takeError()) +
                   "; build with Clang 19 or with GCC");
  Target Device = deviceFor(Call, *With);
  OffloadSetup Setup = offloadSetup(*With, Device, Call.NoCopies);
  Words Given = Call.Input.CompilerFlags.value_or(Words());
  Words All = Setup.Flags;
  append(All, Given);
  if (Error Failure = tryBuilding(*With, All)) {
    bool FlagsAreToBlame =
        !Given.empty() && !errorToBool(tryBuilding(*With, Setup.Flags));
    std::string Remedy = FlagsAreToBlame
                             ? "it can without the flags '" + joinWords(Given) +
                                   "'; sanitizers and coverage need the target "
                                   "cpu with --no-copies"
                             : remedy(*With, Device);
    return failure("'" + With->Path + "' cannot offload to " + Device.Name +
                   ": " + Remedy + ". On a test kernel, " +
                   toString(std::move(Failure)));
  }
  row("compiler", With->Path + ", " + With->Version);
  row("builds for", Device.Name + " (" + Setup.Description + ")");
  return ExitDone;
}

} // namespace

Expected<int> doctorCommand(const Invocation &Call) {
  if (Call.Choice != Invocation::TargetChoice::Default)
    return examineTarget(Call);
  forgetNativeTargets();
  Examination Exam;
  std::optional<Compiler> With = Exam.compiler(Call.CompilerName);
  Exam.gcc();
  Exam.cuda();
  bool Works = With && Exam.devices(*With);
  Exam.advise();
  return Works ? ExitDone : ExitFailed;
}

} // namespace looplift
