#include "KernelCheck.h"
#include "Transcript.h"
#include "looplift/CodeGen/CodeGen.h"
#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Report/Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>
#include <unistd.h>

using namespace llvm;

namespace looplift {
namespace {

void printTimes(const PreparedProgram &Program, const Outcome &Serial,
                const Outcome &Offloaded) {
  outs() << formatv("serial:    {0,8:F3} s\n", Serial.Seconds)
         << formatv("offloaded: {0,8:F3} s  ({1} on {2})\n", Offloaded.Seconds,
                    counted(Program.Kernels, "kernel"),
                    Program.Setup.Description);
  outs().flush();
}

/// The runs of one check, all on the same input.
class Check {
public:
  Check(const Invocation &Call, const PreparedProgram &Program,
        const std::string &Folder)
      : Call(Call), Program(Program), Folder(Folder), Input(Folder + "/input"),
        Tally(Folder + "/tally") {}

  Expected<int> run() {
    Process Serial, Offloaded;
    if (Error Failure = buildSerial(Call, Program, Folder).moveInto(Serial))
      return Failure;
    if (Error Failure =
            buildOffloaded(Call, Program, Folder).moveInto(Offloaded))
      return Failure;
    // OpenMP's remarks on a device's limits are not the program's output.
    Offloaded.Environment.emplace_back("KMP_WARNINGS=off");
    if (Call.ComparesKernels && Program.Kernels > 0 && !Call.Translate.Splits &&
        Call.Ranks == 0)
      if (Error Failure =
              KernelCheck::build(Call, Program, Folder).moveInto(Kernels))
        return Failure;
    if (Error Failure = runSerial(Serial))
      return Failure;
    // Comparing is slow, and a wrong annotation mostly shows at once.
    constexpr double LeastSeconds = 5;
    if (Kernels)
      if (Error Failure =
              runKernels(std::max(LeastSeconds, 2 * Want.End.Seconds)))
        return Failure;
    if (Report.Fault)
      return printFault();
    if (Error Failure = runOffloaded(Offloaded))
      return Failure;
    printKernels();
    if (agree(Want, Got, Call.Rules) && !launchedKernels())
      return ExitFailed;
    if (judge(Want, Got, Call.Rules))
      return ExitDone;
    if (Error Failure = Kernels ? findCause() : Error::success())
      return Failure;
    return ExitFailed;
  }

private:
  Error runSerial(Process Serial) {
    // Reading all input first would hang on a pipe that nobody closes, so what
    // the serial program is offered is recorded as it runs.
    std::string Offered;
    if (isatty(STDIN_FILENO))
      Serial.Input = "/dev/null";
    else
      Serial.InputRecord = &Offered;
    append(Serial.Environment, {"LOOPLIFT_PROFILE=0", "LOOPLIFT_TRACE="});
    if (Error Failure = record(Serial, Folder).moveInto(Want))
      return Failure;
    if (Want.End.Signal == 0)
      return writeFile(Input, Offered);
    errs() << Want.Errors;
    return failure("the serial program " + Want.End.describe() +
                   ", so there is nothing to compare with");
  }

  Error replay(Process Translated, Transcript &Into) const {
    Translated.Input = Input;
    // Logs and warnings would pass for the program's own output.
    append(Translated.Environment,
           {"LOOPLIFT_FILL=1", "LOOPLIFT_PROFILE=0", "LIBOMPTARGET_INFO=0",
            "LIBOMPTARGET_KERNEL_TRACE=0", "GOMP_DEBUG=0", "LOOPLIFT_QUIET=1"});
    return record(Translated, Folder).moveInto(Into);
  }

  Error runKernels(double Seconds) {
    Error Failure = replay(Kernels->process(Seconds), Checked);
    Report = Kernels->takeReport();
    return Failure;
  }

  Error runOffloaded(Process Offloaded) {
    Offloaded.Environment.push_back("LOOPLIFT_TALLY=" + Tally);
    if (Error Failure = replay(Offloaded, Got))
      return Failure;
    printTimes(Program, Want.End, Got.End);
    return Error::success();
  }

  /// Loops that took their serial code every time have not been checked.
  bool launchedKernels() const {
    std::vector<tuning::Record> Launches, Fallbacks;
    const std::string Ran = textOrEmpty(Tally);
    for (const StringRef Line : split(Ran, '\n'))
      if (const auto Each = tuning::Record::parse(Line))
        (Each->Word == "kernel" ? Launches : Fallbacks).push_back(*Each);
    bool AreChecked = true;
    std::set<std::pair<std::string, double>> Seen;
    for (const tuning::Record &Each : Fallbacks) {
      const std::string File = Each.text("file");
      const double First = Each.number("line");
      const auto Last =
          Program.LastLines.find({File, static_cast<unsigned>(First)});
      if (Last == Program.LastLines.end() ||
          Each.text("reason") == TooSmallToGain ||
          Each.text("reason") == TooLargeToGather ||
          any_of(Launches,
                 [&](const tuning::Record &Launch) {
                   return Launch.text("file") == File &&
                          Launch.number("line") >= First &&
                          Launch.number("line") <= Last->second;
                 }) ||
          !Seen.emplace(File, First).second)
        continue;
      AreChecked = false;
      errs() << File << ':' << Last->first.second
             << ": error: the loops here ran on the host every time, so they "
                "were not checked: "
             << Each.text("reason") << '\n';
    }
    if (AreChecked && Program.Kernels > 0 && Launches.empty())
      reportWarning("no kernel was launched: the regions were not reached, or "
                    "are too small to gain");
    return AreChecked;
  }

  int printFault() const {
    if (Report.Doubt)
      Kernels->print(*Report.Doubt);
    Kernels->print(*Report.Fault);
    return ExitFailed;
  }

  void printKernels() const {
    if (!Kernels || !agree(Want, Got, Call.Rules))
      return;
    if (!Report.HasEnded && !Report.WasStopped)
      reportWarning("the kernels were not all compared: that program " +
                    Checked.End.describe());
    else if (Report.Launches > 0)
      outs() << "the kernels match their serial loops: "
             << (Report.WasStopped ? "the first " : "") << Report.Launches
             << (Report.Launches == 1 ? " launch" : " launches") << " compared"
             << (Kernels->isStrict() ? ", on the strict device\n" : "\n");
  }

  /// No scratch array is junked while kernels are compared. If the output is
  /// right then, one of them is read after its region.
  Error findCause() {
    if (Report.WasStopped)
      if (Error Failure = runKernels(0))
        return Failure;
    if (Report.Fault)
      printFault();
    else if (Report.Doubt)
      Kernels->print(*Report.Doubt);
    if (Report.Fault || Report.Doubt || !agree(Want, Checked, Call.Rules))
      return Error::success();
    for (const KernelFinding &Suspect : Report.Scratches) {
      if (Error Failure = replay(Kernels->process(0, &Suspect), Checked))
        return Failure;
      if (!agree(Want, Checked, Call.Rules))
        Kernels->print(Suspect);
    }
    return Error::success();
  }

  const Invocation &Call;
  const PreparedProgram &Program;
  const std::string &Folder;
  const std::string Input, Tally;
  std::optional<KernelCheck> Kernels;
  KernelReport Report;
  Transcript Want, Got, Checked;
};

} // namespace

Expected<int> checkCommand(const Invocation &Given) {
  Invocation Call = Given;
  Call.Translate.Instruments = Call.Input.FindsRuntimeHeader = true;
  Expected<PreparedProgram> Program = prepareProgram(Call);
  if (!Program)
    return Program.takeError();
  return withTemporaryFolder<int>([&](const std::string &Folder) {
    return Check(Call, *Program, Folder).run();
  });
}

} // namespace looplift
