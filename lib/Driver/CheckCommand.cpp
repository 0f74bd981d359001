#include "looplift/Driver/Commands.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Preparation.h"
#include "looplift/Driver/Report.h"
#include "looplift/Driver/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include <unistd.h>

using namespace llvm;

namespace looplift {
namespace {

struct Transcript {
  Outcome End;
  std::string Output, Errors;
};

Expected<Transcript> record(Process Program) {
  Program.Output = Program.Program + ".out";
  Program.Errors = Program.Program + ".err";
  Transcript Result;
  if (Error Failure = runProcess(Program).moveInto(Result.End))
    return Failure;
  if (Error Failure = readFile(Program.Output).moveInto(Result.Output))
    return Failure;
  if (Error Failure = readFile(Program.Errors).moveInto(Result.Errors))
    return Failure;
  return Result;
}

/// Runs both programs, one after the other, on the same input.
Error recordBoth(Process Serial, Process Offloaded, Transcript &Want,
                 Transcript &Got) {
  // Reading all input first would hang on a pipe that nobody closes, so what
  // the serial program is offered is recorded as it runs.
  std::string Input;
  if (isatty(STDIN_FILENO))
    Serial.Input = "/dev/null";
  else
    Serial.InputRecord = &Input;
  if (Error Failure = record(Serial).moveInto(Want))
    return Failure;
  if (Want.End.Signal != 0) {
    errs() << Want.Errors;
    return failure("the serial program " + Want.End.describe() +
                   ", so there is nothing to compare with");
  }
  Offloaded.Input = Offloaded.Program + ".in";
  if (Error Failure = writeFile(Offloaded.Input, Input))
    return Failure;
  return record(Offloaded).moveInto(Got);
}

/// Takes the offload runtime's log of launches out of \p Errors, and counts
/// them.
size_t extractLaunches(std::string &Errors) {
  static const Regex Logged(
      "(omptarget|\"PluginInterface\") device [0-9]+ info: [^\n]*\n");
  size_t Launches = 0;
  std::string Own;
  StringRef Rest = Errors;
  while (!Rest.empty()) {
    const StringRef Line = Rest.take_front(
        Rest.find('\n') == StringRef::npos ? Rest.size() : Rest.find('\n') + 1);
    Rest = Rest.drop_front(Line.size());
    Launches += Line.contains("info: Launching kernel") ? 1 : 0;
    Own += Logged.sub("", Line);
  }
  Errors = std::move(Own);
  return Launches;
}

std::string count(size_t Number, StringRef Noun) {
  return (Twine(Number) + " " + Noun + (Number == 1 ? "" : "s")).str();
}

void printTimes(const PreparedProgram &Program, const Outcome &Serial,
                const Outcome &Offloaded) {
  outs() << formatv("serial:    {0,8:F3} s\n", Serial.Seconds)
         << formatv("offloaded: {0,8:F3} s  ({1} on {2})\n", Offloaded.Seconds,
                    count(Program.Kernels, "kernel"),
                    Program.Setup.Description);
  outs().flush();
}

/// \p Text without the bytes that would upset a terminal.
std::string printable(StringRef Text) {
  bool IsUTF8 = json::isUTF8(Text);
  std::string Result;
  for (char C : Text) {
    if (isPrint(C) || C == '\t' || (IsUTF8 && !isASCII(C)))
      Result += C;
    else
      Result += "\\x" + toHex(StringRef(&C, 1));
  }
  return Result;
}

constexpr size_t ExcerptReach = 60;

std::string quoteValue(const OutputPlace &Place) {
  if (Place.Value.empty())
    return "nothing more";
  return "'" + printable(Place.Value.take_front(ExcerptReach)) +
         (Place.Value.size() > ExcerptReach ? "...'" : "'");
}

void noteLine(StringRef Label, const OutputPlace &Place) {
  if (Place.Value.empty())
    return;
  size_t Column = Place.Value.data() - Place.Line.data();
  size_t Begin = Column - std::min(Column, ExcerptReach);
  size_t End = Column + ExcerptReach;
  reportNote(Label + " line " + Twine(Place.LineNumber) + ": " +
             (Begin > 0 ? "..." : "") +
             printable(Place.Line.slice(Begin, End)) +
             (End < Place.Line.size() ? "..." : ""));
}

void reportDifference(StringRef Stream, const Difference &Found) {
  reportError(failure(Stream + " differs at line " +
                      Twine(Found.Want.LineNumber) + ": serial printed " +
                      quoteValue(Found.Want) + ", offloaded printed " +
                      quoteValue(Found.Got)));
  noteLine("serial", Found.Want);
  noteLine("offloaded", Found.Got);
  if (Found.AbsoluteError)
    reportNote(formatv("the relative difference is {0:e1} and the absolute one "
                       "{1:e1}; see --rtol and --atol, or --ignore for timings",
                       Found.RelativeError, *Found.AbsoluteError));
}

int judge(const Transcript &Want, const Transcript &Got,
          const ComparisonRules &Rules) {
  if (Got.End.Signal != 0 || Got.End.Status != Want.End.Status) {
    errs() << Got.Errors;
    reportError(failure("the offloaded program " + Got.End.describe() +
                        ", but the serial program " + Want.End.describe()));
    return ExitFailed;
  }
  Comparison Output = compareOutputs(Want.Output, Got.Output, Rules);
  Comparison Errors = compareOutputs(Want.Errors, Got.Errors, Rules);
  if (Output.First)
    reportDifference("standard output", *Output.First);
  if (Errors.First)
    reportDifference("standard error", *Errors.First);
  if (Output.First || Errors.First)
    return ExitFailed;

  if (Want.End.Status != 0)
    reportWarning("both programs " + Want.End.describe());
  size_t Compared = Output.Compared + Errors.Compared;
  size_t Rounded = Output.Rounded + Errors.Rounded;
  if (Compared == 0) {
    reportWarning("the programs printed nothing to compare; only their exit "
                  "statuses are known to agree");
    return ExitDone;
  }
  outs() << "the outputs match: " << count(Compared, "value") << " compared";
  if (Rounded != 0)
    outs() << ", " << Rounded << " equal up to rounding";
  outs() << '\n';
  return ExitDone;
}

} // namespace

Expected<int> checkCommand(const Invocation &Call) {
  Expected<PreparedProgram> Program = prepareProgram(Call);
  if (!Program)
    return Program.takeError();
  // Only LLVM's runtime keeps a log, and the user may have asked for one.
  const bool CountsLaunches = Program->Kernels > 0 && Program->With.isClang() &&
                              !Program->Setup.Environment.empty() &&
                              !std::getenv("LIBOMPTARGET_INFO");
  Transcript Want, Got;
  auto BuildAndRun = [&](const std::string &Folder) {
    Expected<Process> Serial = buildSerial(Call, *Program, Folder);
    if (!Serial)
      return Serial.takeError();
    Expected<Process> Offloaded = buildOffloaded(Call, *Program, Folder);
    if (!Offloaded)
      return Offloaded.takeError();
    if (CountsLaunches)
      Offloaded->Environment.emplace_back("LIBOMPTARGET_INFO=16");
    return recordBoth(*Serial, *Offloaded, Want, Got);
  };
  if (Error Failure = withTemporaryFolder(BuildAndRun))
    return Failure;
  printTimes(*Program, Want.End, Got.End);
  if (CountsLaunches && extractLaunches(Got.Errors) == 0)
    reportWarning("no kernel was launched: the regions were not reached, or "
                  "failed their run-time tests; "
                  "'looplift explain' lists those");
  return judge(Want, Got, Call.Rules);
}

} // namespace looplift
