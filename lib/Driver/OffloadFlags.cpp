#include "looplift/Driver/OffloadFlags.h"
#include "looplift/Driver/Process.h"
#include "looplift/Driver/TargetNames.h"

using namespace llvm;

namespace looplift {
namespace {

// The architectures of LLVM 19's device runtime, and those of GCC 12.
constexpr StringRef ClangNvidia[] = {
    "sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62", "sm_70",
    "sm_72", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90"};
constexpr StringRef GccNvidia[] = {"sm_53", "sm_70", "sm_75", "sm_80"};
constexpr StringRef ClangAmd[] = {
    "gfx700",  "gfx701",  "gfx801",  "gfx803",  "gfx900",  "gfx902",
    "gfx906",  "gfx908",  "gfx90a",  "gfx90c",  "gfx940",  "gfx941",
    "gfx942",  "gfx1010", "gfx1030", "gfx1031", "gfx1032", "gfx1033",
    "gfx1034", "gfx1035", "gfx1036", "gfx1100", "gfx1101", "gfx1102",
    "gfx1103", "gfx1150", "gfx1151", "gfx1152"};

constexpr const char *Mandatory = "OMP_TARGET_OFFLOAD=MANDATORY";

/// CUDA 13 dropped every architecture before sm_75.
ArrayRef<StringRef> thoseCudaAssembles(ArrayRef<StringRef> Architectures) {
  std::optional<CudaToolkit> Cuda = findCuda();
  if (Cuda && Cuda->Major < 13)
    return Architectures;
  return Architectures.drop_until([](StringRef A) { return A == "sm_75"; });
}

std::string runtimePath(const Compiler &Clang) {
  return "-Wl,-rpath," + Clang.LibraryFolder;
}

OffloadSetup cpuSetup(const Compiler &With, bool NoCopies) {
  if (!With.isClang())
    return {{"-fopenmp", "-foffload=disable"}, {}, "the CPU, no copies", {}};
  // Clang also asks for the outer, distribute loop of a combined simd construct
  // to be vectorised, and then warns that it was not.
  const std::string Quiet = "-Wno-pass-failed";
  if (NoCopies)
    return {{"-fopenmp", Quiet}, {}, "the CPU, no copies", {}};
  return {
      {"-fopenmp", "-fopenmp-targets=" + With.Triple, runtimePath(With), Quiet},
      {Mandatory},
      "the CPU offload device, separate memory",
      {}};
}

OffloadSetup gpuSetup(const Target &Gpu, StringRef Architecture) {
  OffloadSetup Setup = {{"-fopenmp"}, {Mandatory}, "the GPU, " + Gpu.Name, {}};
  if (Architecture != Gpu.Name)
    Setup.Warnings.push_back("this toolchain cannot link for " + Gpu.Name +
                             "; using the nearest architecture, " +
                             Architecture.str());
  return Setup;
}

OffloadSetup nvidiaSetup(const Compiler &With, const Target &Gpu) {
  std::string Architecture(
      nearestArchitecture(Gpu, With.isClang() ? thoseCudaAssembles(ClangNvidia)
                                              : thoseCudaAssembles(GccNvidia)));
  OffloadSetup Setup = gpuSetup(Gpu, Architecture);
  if (With.isClang())
    append(Setup.Flags, {"--offload-arch=" + Architecture, "-foffload-lto",
                         runtimePath(With)});
  else
    append(Setup.Flags, {"-foffload=nvptx-none",
                         "-foffload-options=nvptx-none=-misa=" + Architecture,
                         "-foffload-options=-lm", "-fcf-protection=none",
                         "-fno-stack-protector"});
  return Setup;
}

OffloadSetup amdSetup(const Compiler &With, const Target &Gpu) {
  if (!With.isClang()) {
    OffloadSetup Setup = gpuSetup(Gpu, Gpu.Name);
    append(Setup.Flags, {"-foffload=amdgcn-amdhsa",
                         "-foffload-options=amdgcn-amdhsa=-march=" + Gpu.Name,
                         "-foffload-options=-lm", "-fcf-protection=none",
                         "-fno-stack-protector"});
    return Setup;
  }
  std::string Architecture(nearestArchitecture(Gpu, ClangAmd));
  OffloadSetup Setup = gpuSetup(Gpu, Architecture);
  Setup.Flags.push_back("--offload-arch=" + Architecture);
  // Clang looks for ROCm in many places, so a dry run is the way to ask.
  Words DryRun = Setup.Flags;
  append(DryRun, {"-###", "-c", "-xc", "/dev/null"});
  if (!askProgram(With.Path, DryRun)) {
    Setup.Flags.emplace_back("-nogpulib");
    Setup.Warnings.push_back(
        "ROCm's device libraries were not found; code for " + Architecture +
        " will compile, but not link");
  }
  Setup.Flags.push_back(runtimePath(With));
  return Setup;
}

} // namespace

OffloadSetup offloadSetup(const Compiler &With, const Target &Device,
                          bool NoCopies) {
  if (Device.Device == Target::Kind::Nvidia)
    return nvidiaSetup(With, Device);
  if (Device.Device == Target::Kind::Amd)
    return amdSetup(With, Device);
  return cpuSetup(With, NoCopies);
}

} // namespace looplift
