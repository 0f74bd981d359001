#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/Devices.h"
#include "looplift/Toolchain/NativeCache.h"
#include "looplift/Toolchain/TargetNames.h"
#include "looplift/Toolchain/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {
namespace {

void row(StringRef Subject, const Twine &Finding) {
  outs() << formatv("{0,-17}", (Subject + ":").str()) << Finding << '\n';
}

/// The architecture that a machine with no NVIDIA GPU is examined for.
const Target AnyNvidia{Target::Kind::Nvidia, "sm_80"};

/// Installs the toolkit that \p With lacks for \p Gpu, where that is possible.
void provideToolkit(const Invocation &Call, const Compiler &With,
                    const Target &Gpu) {
  const bool IsNvidia = Gpu.Device == Target::Kind::Nvidia;
  if (!Call.Installs || With.Family != Compiler::Kind::Clang ||
      !canInstallToolkits() ||
      (IsNvidia ? !With.CudaPath.empty() : Gpu.Device != Target::Kind::Amd) ||
      !errorToBool(offloadSetup(With, Gpu).takeError()) ||
      !errorToBool(IsNvidia ? findCuda(With, AnyNvidia).takeError()
                            : findRocmLibraries(Gpu).takeError()))
    return;
  if (Error Failure = installToolkit(Gpu))
    reportWarning(toString(std::move(Failure)));
  forgetNativeTargets();
}

Error buildFor(const Compiler &With, const Target &Gpu) {
  Expected<OffloadSetup> Setup = offloadSetup(With, Gpu);
  return Setup ? tryBuilding(With, Gpu, Setup->Flags) : Setup.takeError();
}

/// Prints one finding after another, and collects the packages that would help.
class Examination {
public:
  explicit Examination(const Invocation &Call) : Call(Call) {}

  std::optional<Compiler> compiler() {
    Expected<Compiler> Found = compilerFor(Call);
    if (!Found) {
      row("compiler", toString(Found.takeError()));
      Needed = {"clang-19", "clang-tools-19", "libomp-19-dev"};
      return std::nullopt;
    }
    row("compiler", Found->Path + ", " + Found->Version);
    if (Found->usesLibomptarget())
      offloadRuntime(*Found);
    return *Found;
  }

  static void gcc() {
    std::optional<Compiler> Gcc = expectedToOptional(findCompiler("gcc"));
    row("GCC", Gcc ? Gcc->Path + ", " + Gcc->Version : "not found");
    if (!Gcc)
      return;
    row("GCC for NVIDIA",
        errorToBool(offloadSetup(*Gcc, AnyNvidia).takeError())
            ? formatv("not found (optional: the package gcc-{0}-offload-nvptx)",
                      Gcc->Release.getMajor())
                  .str()
            : "installed");
  }

  /// A machine with no GPU may be where programs are built for one.
  void toolkits(const Compiler &With) const {
    for (const Target &Gpu : Gpus.empty() ? std::vector{AnyNvidia} : Gpus)
      provideToolkit(Call, With, Gpu);
    if (With.Family != Compiler::Kind::Clang)
      return;
    if (Expected<CudaToolkit> Cuda = findCuda(With, AnyNvidia); !Cuda)
      row("CUDA", "only NVIDIA GPUs need it: " + toString(Cuda.takeError()));
    else if (Error Failure = buildFor(With, AnyNvidia))
      row("CUDA", "does not work: " + toString(std::move(Failure)));
    else
      row("CUDA", Cuda->Release.getAsString() + ", " + Cuda->Folder +
                      "; the offload runtime accepts its images");
    if (Error Failure = checkCudaDriver(With))
      row("CUDA driver", toString(std::move(Failure)));
  }

  /// Returns whether any device runs a kernel.
  bool devices(const Compiler &With) {
    std::string Native;
    std::vector<Target> Devices = Gpus;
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
         askProgram(Clang.Path, {"-print-prog-name=clang-linker-wrapper"})
             .value_or("clang-linker-wrapper"),
         "clang-tools-19");
  }

  bool works(const Compiler &With, const Target &Device) {
    std::string Subject = Device.isGpu() ? "GPU " + Device.Name : "CPU device";
    Error Failure = tryKernel(With, Device);
    if (!Failure) {
      row(Subject, "built and ran a test kernel");
      return true;
    }
    row(Subject, "does not work: " + toString(std::move(Failure)));
    if (Device.Device == Target::Kind::Amd) {
      need("libhsa-runtime-dev");
      need("lld-19");
    }
    return false;
  }

  const Invocation &Call;
  const std::vector<Target> Gpus = presentGpus();
  Words Needed;
};

/// What would let \p With link for \p Device, given that it has the flags.
std::string remedy(const Compiler &With, const Target &Device) {
  const std::string Major = std::to_string(With.Release.getMajor());
  if (With.Family == Compiler::Kind::Gcc && !Device.isGpu())
    return "install GCC's OpenMP library (on Debian: libgcc-" + Major +
           "-dev), or build with Clang 19";
  if (With.Family != Compiler::Kind::Clang)
    return "check its installation, or build with Clang 19";
  constexpr unsigned Oldest = 18, HasOwnPackage = 20;
  if (With.Release.getMajor() < Oldest)
    return "build with Clang 19, from the packages clang-19, clang-tools-19 "
           "and libomp-19-dev";
  return "install its offload linker and runtime (on Debian: clang-tools-" +
         Major + ", libomp-" + Major + "-dev" +
         (With.Release.getMajor() >= HasOwnPackage
              ? ", liboffload-" + Major + "-dev"
              : "") +
         (Device.Device == Target::Kind::Amd ? ", lld-" + Major : "") + ")";
}

/// The CMake package reads the last row, and shows the error as it is.
Expected<int> examineTarget(const Invocation &Call) {
  Expected<Compiler> With = compilerFor(Call);
  if (!With)
    return failure(toString(With.takeError()) +
                   "; build with Clang 19 or with GCC");
  Target Device = deviceFor(Call, *With);
  provideToolkit(Call, *With, Device);
  Expected<OffloadSetup> Setup = offloadSetup(*With, Device, Call.NoCopies);
  if (!Setup)
    return Setup.takeError();
  Words Given = Call.Input.CompilerFlags.value_or(Words());
  Words All = Setup->Flags;
  append(All, Given);
  if (Error Failure = tryBuilding(*With, Device, All)) {
    bool FlagsAreToBlame =
        !Given.empty() &&
        !errorToBool(tryBuilding(*With, Device, Setup->Flags));
    std::string Remedy = FlagsAreToBlame
                             ? "it can without the flags '" + joinWords(Given) +
                                   "'; sanitizers and coverage need the target "
                                   "cpu with --no-copies"
                             : remedy(*With, Device);
    return failure("'" + With->Path + "' cannot offload to " + Device.Name +
                   ": " + Remedy + ". On a test kernel, " +
                   toString(std::move(Failure)));
  }
  if (Device.Device == Target::Kind::Nvidia)
    if (Error Failure = checkCudaDriver(*With))
      reportWarning(toString(std::move(Failure)));
  row("compiler", With->Path + ", " + With->Version);
  row("builds for", Device.Name + " (" + Setup->Description + ")");
  return ExitDone;
}

} // namespace

Expected<int> doctorCommand(const Invocation &Call) {
  if (Call.Choice != Invocation::TargetChoice::Default)
    return examineTarget(Call);
  forgetNativeTargets();
  Examination Exam(Call);
  std::optional<Compiler> With = Exam.compiler();
  Examination::gcc();
  if (With)
    Exam.toolkits(*With);
  bool Works = With && Exam.devices(*With);
  Exam.advise();
  return Works ? ExitDone : ExitFailed;
}

} // namespace looplift
