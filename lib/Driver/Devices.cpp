#include "looplift/Driver/Devices.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/OffloadFlags.h"
#include "looplift/Driver/Process.h"
#include "looplift/Driver/Report.h"
#include "looplift/Driver/TargetNames.h"
#include "looplift/Driver/TemporaryFolder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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

Error buildProbe(const Compiler &With, const Words &Flags,
                 const std::string &Folder) {
  if (Error Failure = writeFile(Folder + "/probe.c", ProbeSource))
    return Failure;
  // A C++ driver takes it for C++, and so accepts the flags meant for that.
  Process Build = {With.Path, {"-O1", "-w", "probe.c", "-o", "probe"}};
  append(Build.Arguments, Flags);
  return runStep("the compiler", Build, Folder);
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
    if (Gpu && isGpu(*Gpu) &&
        none_of(Gpus, [&](const Target &Seen) { return Seen.Name == Name; }))
      Gpus.push_back(*Gpu);
  }
  return Gpus;
}

Error tryKernel(const Compiler &With, const Target &Device) {
  OffloadSetup Setup = offloadSetup(With, Device);
  return withTemporaryFolder([&](const std::string &Folder) -> Error {
    if (Error Failure = buildProbe(With, Setup.Flags, Folder))
      return Failure;
    Process Run = {.Program = Folder + "/probe",
                   .Environment = Setup.Environment};
    if (isGpu(Device) || With.isClang())
      Run.Arguments = {"not-on-the-host"};
    return runStep("a test kernel", Run, Folder);
  });
}

Error tryBuilding(const Compiler &With, const Words &Flags) {
  return withTemporaryFolder([&](const std::string &Folder) {
    return buildProbe(With, Flags, Folder);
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
