#include "looplift/Toolchain/Devices.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Support/TemporaryFolder.h"
#include "looplift/Toolchain/DeviceImage.h"
#include "looplift/Toolchain/OffloadFlags.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <dlfcn.h>
#include <link.h>

using namespace llvm;

namespace looplift {
namespace {

// With an argument, it also fails if the kernel ran on the host.
constexpr const char *ProbeSource = R"(#include <omp.h>
int main(int argc, char **argv) {
  int sum = 0, on_host = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, on_host)
  for (int i = 1; i <= 100; i++) {
    sum += i;
    on_host += omp_is_initial_device();
  }
  return sum != 5050 || (argc > 1 && on_host);
}
)";

/// One architecture a line, or nothing.
std::string nvidiaArchitectures() {
  if (auto Listed = askProgram(llvmProgram("nvptx-arch")))
    return *Listed;
  std::string Capabilities =
      askProgram("nvidia-smi",
                 {"--query-gpu=compute_cap", "--format=csv,noheader"})
          .value_or("");
  std::string Listed;
  for (StringRef Line : split(Capabilities, '\n')) {
    auto [Major, Minor] = Line.trim().split('.');
    Listed += ("sm_" + Major + Minor + "\n").str();
  }
  return Listed;
}

Error runStep(StringRef Subject, Process Step, const std::string &Folder) {
  Step.Input = "/dev/null";
  Step.Output = Step.Errors = Folder + "/log";
  Step.Directory = Folder; // Where a core file would go.
  Expected<Outcome> Result = runProcess(Step);
  if (!Result)
    return Result.takeError();
  if (Result->Status == 0)
    return Error::success();
  Expected<std::string> Log = readFile(Step.Output);
  if (!Log)
    return Log.takeError();
  StringRef Line = mostTellingLine(*Log);
  return failure(Subject + " " + Result->describe() +
                 (Line.empty() ? "" : ": ") + Line);
}

Error buildProbe(const Compiler &With, const Target &Device, const Words &Flags,
                 const std::string &Folder) {
  if (Error Failure = writeFile(Folder + "/probe.c", ProbeSource))
    return Failure;
  // A C++ driver takes it for C++, and so accepts the flags meant for that.
  Process Build = {With.Path, {"-O1", "-w", "probe.c", "-o", "probe"}};
  append(Build.Arguments, Flags);
  if (Error Failure = runStep("the compiler", Build, Folder))
    return Failure;
  return Device.isGpu() && With.Family == Compiler::Kind::Clang
             ? checkImagesIn(Folder + "/probe", With, Device)
             : Error::success();
}

} // namespace

std::vector<Target> presentGpus() {
  std::string Listed = nvidiaArchitectures() + "\n" +
                       askProgram(llvmProgram("amdgpu-arch")).value_or("");
  std::vector<Target> Gpus;
  for (StringRef Line : split(Listed, '\n')) {
    // AMD's names may go on with features, as in gfx90a:xnack-.
    StringRef Name = Line.split(':').first.trim();
    std::optional<Target> Gpu = parseTarget(Name);
    if (Gpu && Gpu->isGpu() &&
        none_of(Gpus, [&](const Target &Seen) { return Seen.Name == Name; }))
      Gpus.push_back(*Gpu);
  }
  return Gpus;
}

Error checkCudaDriver(const Compiler &With) {
  // A driver cannot be unloaded safely, so neither is.
  void *Driver = With.usesLibomptarget() && !dlopen("libcuda.so", RTLD_LAZY)
                     ? dlopen("libcuda.so.1", RTLD_LAZY)
                     : nullptr;
  const link_map *Loaded = nullptr;
  if (!Driver || dlinfo(Driver, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded)))
    return Error::success();
  return failure(
      "this machine has libcuda.so.1 but no libcuda.so, which LLVM's "
      "offload runtime opens, so kernels would run on the host. In a "
      "folder of LD_LIBRARY_PATH, run: " +
      joinWords({"ln", "-s", Loaded->l_name, "libcuda.so"}));
}

// Without a GPU for its image, LLVM's runtime ends with a segmentation fault.
Error checkPresent(const Compiler &With, const Target &Device) {
  const bool IsNvidia = Device.Device == Target::Kind::Nvidia;
  if (!IsNvidia && Device.Device != Target::Kind::Amd)
    return Error::success();
  Words Others;
  for (const Target &Gpu : presentGpus()) {
    if (Gpu.Device != Device.Device)
      continue;
    const bool IsPtx = IsNvidia && !With.usesLibomptarget();
    if (IsPtx ? computeCapability(Device.Name) <= computeCapability(Gpu.Name)
              : loadsOn(Device.Name, Gpu))
      return IsNvidia ? checkCudaDriver(With) : Error::success();
    Others.push_back(Gpu.Name);
  }
  return failure("cannot run on " + Device.Name + ": this machine has " +
                 (Others.empty()
                      ? "no " + std::string(IsNvidia ? "NVIDIA" : "AMD") +
                            " GPU; use --target=cpu"
                      : join(Others, " and ") + "; use --target=native") +
                 ", or see 'looplift doctor'");
}

Error tryKernel(const Compiler &With, const Target &Device) {
  Expected<OffloadSetup> Setup = offloadSetup(With, Device);
  if (!Setup)
    return Setup.takeError();
  if (Error Failure = checkPresent(With, Device))
    return Failure;
  return withTemporaryFolder([&](const std::string &Folder) -> Error {
    if (Error Failure = buildProbe(With, Device, Setup->Flags, Folder))
      return Failure;
    Process Run = {.Program = Folder + "/probe",
                   .Environment = Setup->Environment};
    if (!Setup->Environment.empty())
      Run.Arguments = {"not-on-the-host"};
    return runStep("a test kernel", Run, Folder);
  });
}

Error tryBuilding(const Compiler &With, const Target &Device,
                  const Words &Flags) {
  return withTemporaryFolder([&](const std::string &Folder) {
    return buildProbe(With, Device, Flags, Folder);
  });
}

// A GPU needs a driver, a toolkit and a device runtime that all agree on its
// architecture. Running a kernel is the only test that covers them all.
Target nativeTarget(const Compiler &With) {
  for (const Target &Gpu : presentGpus()) {
    Error Failure = tryKernel(With, Gpu);
    if (!Failure)
      return Gpu;
    reportWarning("cannot use the " + Gpu.Name +
                  " GPU: " + toString(std::move(Failure)));
  }
  return cpuTarget();
}

} // namespace looplift
