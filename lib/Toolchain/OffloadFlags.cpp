#include "looplift/Toolchain/OffloadFlags.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/TargetNames.h"
#include "looplift/Toolchain/Toolkits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

using Family = Compiler::Kind;

constexpr const char *Mandatory = "OMP_TARGET_OFFLOAD=MANDATORY";

std::string runtimePath(const Compiler &Clang) {
  return "-Wl,-rpath," + Clang.LibraryFolder;
}

OffloadSetup cpuSetup(const Compiler &With, bool NoCopies) {
  auto OnThreads = [](Words Flags) {
    return OffloadSetup{std::move(Flags), {}, "the CPU, no copies"};
  };
  if (With.Family == Family::Gcc)
    return OnThreads({"-fopenmp", "-foffload=disable"});
  if (With.Family == Family::Intel)
    return OnThreads({"-fiopenmp"});
  if (With.Family == Family::Nvhpc)
    return OnThreads({"-mp=multicore"});
  // Clang also asks for the outer, distribute loop of a combined simd construct
  // to be vectorised, and then warns that it was not.
  const std::string Quiet = "-Wno-pass-failed";
  if (NoCopies)
    return OnThreads({"-fopenmp", Quiet});
  return {
      {"-fopenmp", "-fopenmp-targets=" + With.Triple, runtimePath(With), Quiet},
      {Mandatory},
      "the CPU offload device, separate memory"};
}

OffloadSetup gpuSetup(const Target &Gpu, Words Flags) {
  return {std::move(Flags), {Mandatory}, "the GPU, " + Gpu.Name};
}

Error cannotBuild(const Compiler &With, const Target &Gpu, const Twine &Why) {
  return failure("'" + With.Path + "' cannot build for " + Gpu.Name + ": " +
                 Why);
}

/// Picks among the architectures that a compiler names in \p Help.
Expected<std::string> chooseArchitecture(const Compiler &With,
                                         const Target &Gpu, StringRef Help) {
  SmallVector<StringRef> All;
  SplitString(Help, All);
  Words Known;
  for (const StringRef Word : All)
    if (const std::optional<Target> Named = parseTarget(Word);
        Named && Named->Device == Gpu.Device && !is_contained(Known, Word))
      Known.push_back(Word.str());
  if (std::optional<std::string> Best = architectureFor(
          Gpu, Known,
          With.Family == Family::Gcc && Gpu.Device == Target::Kind::Nvidia))
    return *Best;
  return cannotBuild(With, Gpu,
                     Known.empty()
                         ? "it knows no GPU of that maker"
                         : "that GPU loads the code of no architecture that it "
                           "knows (" +
                               join(Known, " ") + "); use another version");
}

/// Links runtime/gpu, which reports a program that has no GPU when it first
/// calls \p Launcher.
Words hostWarningFlags(const std::string &Launcher) {
  return {"-Wl,--wrap=" + Launcher + ",-u,__wrap_" + Launcher,
          "-L" + libraryFolder(), "-llooplift-gpu"};
}

/// LLVM cannot compile its own device runtime without optimising it, and ptxas
/// refuses optimised code that has full debug information. So, as with nvcc,
/// device code is optimised whatever the host's is, and keeps only its lines.
/// \p Plan is what the driver would run.
Words deviceOptimisation(const std::string &Triple, StringRef Plan) {
  const std::string ForDevice = "-Xopenmp-target=" + Triple;
  // The driver gives the user's later flags the last word, but not over these.
  return {ForDevice, "-Xclang=-O3", ForDevice,
          "-Xclang=-debug-info-kind=line-directives-only",
          Plan.contains("--opt-level=")
              ? "-Wl,--opt-level=O3"
              : "-Wl,--device-compiler=" + Triple + "=-O3"};
}

Answer dryRun(const Compiler &With, Words Flags) {
  append(Flags, {"-###", "-O1", "-xc", "/dev/null"});
  return probeProgram(With.Path, Flags);
}

Expected<Words> toolkitFlags(const Compiler &With, const Target &Built,
                             const Words &Flags) {
  if (Built.Device == Target::Kind::Nvidia) {
    Expected<CudaToolkit> Cuda = findCuda(With, Built);
    if (!Cuda)
      return Cuda.takeError();
    return Words{"--cuda-path=" + Cuda->Folder, "-Wno-unknown-cuda-version"};
  }
  // Clang looks for ROCm in many places, so a dry run is the way to ask.
  if (!StringRef(dryRun(With, Flags).Text).contains("--rocm-device-lib-path"))
    return Words{};
  Expected<std::string> Folder = findRocmLibraries(Built);
  if (!Folder)
    return Folder.takeError();
  return Words{"--rocm-device-lib-path=" + *Folder};
}

Expected<OffloadSetup> clangSetup(const Compiler &With, const Target &Gpu) {
  const bool IsNvidia = Gpu.Device == Target::Kind::Nvidia;
  const std::string Triple =
      IsNvidia ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa";
  OffloadSetup Setup = gpuSetup(Gpu, {"-fopenmp"});
  const Answer Listed = probeProgram(
      With.Path, {"--target=" + Triple, "-nogpulib", "--print-supported-cpus"});
  Expected<std::string> Architecture =
      chooseArchitecture(With, Gpu, Listed.Text);
  if (!Architecture)
    return Architecture.takeError();
  Setup.Flags.push_back("--offload-arch=" + *Architecture);
  Expected<Words> Toolkit =
      toolkitFlags(With, {Gpu.Device, *Architecture}, Setup.Flags);
  if (!Toolkit)
    return Toolkit.takeError();
  append(Setup.Flags, *Toolkit);
  if (IsNvidia)
    Setup.Flags.emplace_back("-foffload-lto");
  const Answer Plan = dryRun(With, Setup.Flags);
  if (!Plan.Succeeded)
    return cannotBuild(With, Gpu,
                       "use a Clang that was built with the offload runtime "
                       "for it. This one says: " +
                           mostTellingLine(Plan.Text));
  if (With.Family == Family::Clang)
    append(Setup.Flags, deviceOptimisation(Triple, Plan.Text));
  Setup.Flags.push_back(runtimePath(With));
  append(Setup.Flags, hostWarningFlags("__tgt_target_kernel"));
  return Setup;
}

Expected<OffloadSetup> gccSetup(const Compiler &With, const Target &Gpu) {
  const bool IsNvidia = Gpu.Device == Target::Kind::Nvidia;
  const std::string Machine = IsNvidia ? "nvptx-none" : "amdgcn-amdhsa";
  // GCC prints the bare name of a program that it does not have.
  const std::string BackEnd =
      askProgram(With.Path, {"-print-prog-name=accel/" + Machine + "/lto1"})
          .value_or("");
  if (!sys::path::is_absolute(BackEnd))
    return cannotBuild(With, Gpu,
                       "install the package gcc-" +
                           Twine(With.Release.getMajor()) + "-offload-" +
                           (IsNvidia ? "nvptx" : "amdgcn") +
                           ", or build with Clang 19");
  OffloadSetup Setup = gpuSetup(Gpu, {"-fopenmp", "-foffload=" + Machine});
  Expected<std::string> Architecture = chooseArchitecture(
      With, Gpu, probeProgram(BackEnd, {"--help=target"}).Text);
  if (!Architecture)
    return Architecture.takeError();
  const std::string ForDevice = "-foffload-options=" + Machine + "=";
  Setup.Flags.push_back(ForDevice + (IsNvidia ? "-misa=" : "-march=") +
                        *Architecture);
  // GCC tries its PTX on the ptxas in PATH, and CUDA 13 has nothing this old.
  constexpr unsigned Turing = 75;
  if (IsNvidia && computeCapability(*Architecture) < Turing)
    Setup.Flags.push_back(ForDevice + "-Wa,--no-verify");
  append(Setup.Flags, {"-foffload-options=-lm", "-foffload-options=-latomic",
                       "-fcf-protection=none", "-fno-stack-protector"});
  append(Setup.Flags, hostWarningFlags("GOMP_target_ext"));
  return Setup;
}

} // namespace

Expected<OffloadSetup> offloadSetup(const Compiler &With, const Target &Device,
                                    bool NoCopies) {
  if (!Device.isGpu())
    return cpuSetup(With, NoCopies);
  if (With.Family == Family::Intel && Device.Device == Target::Kind::Intel)
    return gpuSetup(Device, {"-fiopenmp", "-fopenmp-targets=spir64"});
  if (With.Family == Family::Intel)
    return cannotBuild(With, Device, "its GPU target is spir64");
  if (Device.Device == Target::Kind::Intel)
    return cannotBuild(With, Device, "that takes Intel's icx or icpx");
  if (With.Family == Family::Gcc)
    return gccSetup(With, Device);
  if (With.Family != Family::Nvhpc)
    return clangSetup(With, Device);
  if (Device.Device != Target::Kind::Nvidia)
    return cannotBuild(With, Device, "it knows no GPU of that maker");
  return gpuSetup(
      Device,
      {"-mp=gpu", "-gpu=cc" + std::to_string(computeCapability(Device.Name))});
}

Words strictFPFlags(Family Of) {
  if (Of == Family::Nvhpc)
    return {"-Kieee", "-Mnofma"};
  if (Of == Family::Intel)
    return {"-fp-model=precise", "-ffp-contract=off"};
  return {"-ffp-contract=off"};
}

} // namespace looplift
