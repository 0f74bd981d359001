#include "Transcript.h"
#include "looplift/Report/Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include <filesystem>

using namespace llvm;

namespace looplift {
namespace {

/// `-n N`, which the program follows.
constexpr int MpirunOptions = 2;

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

void reportDifference(const Twine &Stream, const Difference &Found) {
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

class Verdict {
public:
  Verdict(const Transcript &Want, const Transcript &Got,
          const ComparisonRules &Rules, bool Prints)
      : Rules(Rules), Prints(Prints) {
    Agrees = Got.End.Signal == 0 && Got.End.Status == Want.End.Status;
    if (!Agrees) {
      if (Prints)
        errs() << Got.Errors;
      differs("the offloaded program " + Got.End.describe() +
              ", but the serial program " + Want.End.describe());
      return;
    }
    text("standard output", Want.Output, Got.Output);
    text("standard error", Want.Errors, Got.Errors);
    files(*Want.Files, *Got.Files);
  }

  bool Agrees = true;
  size_t Compared = 0, Rounded = 0, Files = 0;

private:
  bool differs(const Twine &Message) {
    if (Prints)
      reportError(failure(Message));
    return Agrees = false;
  }

  bool text(const Twine &Name, StringRef Want, StringRef Got) {
    const OutputVerdict Found = compareOutputs(Want, Got, Rules);
    Compared += Found.Compared;
    Rounded += Found.Rounded;
    if (Found.First && Prints)
      reportDifference(Name, *Found.First);
    Agrees &= !Found.First;
    return !Found.First;
  }

  bool file(const Twine &Name, const std::string &WantPath,
            const std::string &GotPath) {
    const auto Want = MemoryBuffer::getFile(WantPath);
    const auto Got = MemoryBuffer::getFile(GotPath);
    if (!Want || !Got)
      return differs("cannot read " + Name + ": " +
                     (Want ? Got : Want).getError().message());
    const StringRef A = (*Want)->getBuffer(), B = (*Got)->getBuffer();
    if (!A.contains('\0') && json::isUTF8(A))
      return text(Name, A, B);
    const std::optional<size_t> At = compareBinary(A, B, Rules);
    if (!At && A != B && Prints)
      reportWarning(Name +
                    " differs, but only as rounding of reals would make it; "
                    "one wrong value by itself can look the same");
    return !At || differs(Name + " differs at byte " + Twine(*At));
  }

  /// Only the serial program's files count, since the offload runtime and the
  /// driver may write some of their own.
  void files(const Overlay &Want, const Overlay &Got) {
    const std::map<std::string, std::string> Written = Got.written();
    for (const auto &[Path, Copy] : Want.written()) {
      std::error_code Ignored;
      const std::string Near = std::filesystem::path(Path).lexically_relative(
          std::filesystem::current_path(Ignored));
      const std::string &Shown =
          Near.empty() || Near.starts_with("..") ? Path : Near;
      if (any_of(Rules.IgnoredFiles, [&](StringRef Pattern) {
            return Regex(Pattern).match(Shown);
          }))
        continue;
      ++Files;
      const std::string Name = "the file '" + printable(Shown) + "'";
      const auto Other = Written.find(Path);
      if (Other == Written.end()
              ? differs("only the serial program wrote " + Name)
              : file(Name, Copy, Other->second))
        continue;
      if (Prints)
        reportNote("--ignore-file skips one that differs from run to run");
      return;
    }
  }

  const ComparisonRules &Rules;
  const bool Prints;
};

} // namespace

Expected<Transcript> record(Process Program, const std::string &Folder) {
  Program.Output = Folder + "/output";
  Program.Errors = Folder + "/errors";
  // mpirun forwards in blocks, and so may put one rank's text in the middle of
  // another's line. The ranks append to a file instead.
  const std::string OfRanks = Folder + "/errors-of-ranks";
  if (Error Failure = writeFile(OfRanks, ""))
    return Failure;
  if (Program.Program == "mpirun")
    Program.Arguments.insert(Program.Arguments.begin() + MpirunOptions,
                             {"sh", "-c", R"(exec "$@" 2>>"$0")", OfRanks});
  Transcript Result;
  if (Error Failure = Overlay::cover(Program, Folder).moveInto(Result.Files))
    return Failure;
  if (Error Failure = runProcess(Program).moveInto(Result.End))
    return Failure;
  if (Error Failure = readFile(Program.Output).moveInto(Result.Output))
    return Failure;
  for (const std::string &Path : {OfRanks, Program.Errors}) {
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    Result.Errors += *Text;
  }
  return Result;
}

bool agree(const Transcript &Want, const Transcript &Got,
           const ComparisonRules &Rules) {
  return Verdict(Want, Got, Rules, /*Prints=*/false).Agrees;
}

bool judge(const Transcript &Want, const Transcript &Got,
           const ComparisonRules &Rules) {
  const Verdict Found(Want, Got, Rules, /*Prints=*/true);
  if (!Found.Agrees)
    return false;
  if (Want.End.Status != 0)
    reportWarning("both programs " + Want.End.describe());
  if (Found.Compared == 0 && Found.Files == 0) {
    reportWarning("the programs printed nothing to compare; only their exit "
                  "statuses are known to agree");
    return true;
  }
  outs() << "the outputs match: " << counted(Found.Compared, "value")
         << " compared";
  if (Found.Rounded != 0)
    outs() << ", " << Found.Rounded << " equal up to rounding";
  if (Found.Files != 0)
    outs() << ", with " << counted(Found.Files, "written file");
  outs() << '\n';
  return true;
}

} // namespace looplift
