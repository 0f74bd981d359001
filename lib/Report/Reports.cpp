#include "looplift/Report/Reports.h"
#include "looplift/Support/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {
namespace {

void printLoops(const Survey &Of, Fate Is, StringRef Heading, StringRef Base,
                raw_ostream &OS) {
  if (Of.count(Is) == 0)
    return;
  OS << Heading << ":\n";
  for (const SurveyedLoop &Loop : Of.Loops)
    if (Loop.Is == Is && (Is != Fate::Offloaded || Loop.IsKernel))
      OS << "  " << pathFrom(Base, Loop.Path) << ':' << Loop.Line << ':'
         << Loop.Column << ": " << Loop.Name << ": "
         << (Loop.IsKernel || Loop.Reason.empty() ? Loop.verdictWithReason()
                                                  : Loop.Reason)
         << '\n';
  OS << '\n';
}

void printTotals(const Survey &Of, raw_ostream &OS) {
  OS << counted(Of.Loops.size(), "loop") << " in "
     << counted(Of.Sources - Of.Failures.size(), "source");
  if (!Of.Failures.empty())
    OS << "; " << counted(Of.Failures.size(), "source") << " not surveyed";
  OS << '\n';
  const size_t Kernels =
      count_if(Of.Loops, [](const SurveyedLoop &L) { return L.IsKernel; });
  for (const FateWords &Each : fates())
    if (Each.Is == Fate::Offloaded)
      OS << formatv("{0,6} {1}, in {2}\n", Of.count(Each.Is), Each.Label,
                    counted(Kernels, "kernel"));
    else if (Of.count(Each.Is) != 0)
      OS << formatv("{0,6} {1}\n", Of.count(Each.Is), Each.Label);
}

} // namespace

std::string placeOf(const SurveyedLoop &Loop, StringRef Base) {
  return (pathFrom(Base, Loop.Path) + ":" + Twine(Loop.Line)).str();
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string validUTF8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

void printSurvey(const Survey &Of, StringRef Base, raw_ostream &OS) {
  printLoops(Of, Fate::Offloaded, "Offloaded", Base, OS);
  printLoops(Of, Fate::ByChoice, "On the host by choice", Base, OS);
  printLoops(Of, Fate::Blocked, "Held back", Base, OS);
  printLoops(Of, Fate::Race, "Races", Base, OS);
  if (!Of.Failures.empty()) {
    OS << "Not surveyed:\n";
    for (const FailedSource &Each : Of.Failures)
      OS << "  " << pathFrom(Base, Each.Path) << "\n    " << Each.Message
         << '\n';
    OS << '\n';
  }
  printTotals(Of, OS);
  if (!Of.Blockers.empty())
    OS << "\nBlockers, by the loops that each holds back:\n";
  for (const Blocker &Each : Of.Blockers)
    OS << formatv("{0,6} {1} ({2}{3})\n", Each.Loops.size(), Each.Kind,
                  placeOf(Of.Loops[Each.Loops.front()], Base),
                  Each.Loops.size() > 1 ? ", ..." : "");
}

json::Value surveyJSON(const Survey &Of, StringRef Base) {
  json::Object Totals;
  for (const FateWords &Each : fates())
    Totals[Each.Key] = Of.count(Each.Is);
  json::Array Loops;
  for (const SurveyedLoop &Loop : Of.Loops) {
    json::Object One{{"file", validUTF8(pathFrom(Base, Loop.Path))},
                     {"line", Loop.Line},
                     {"column", Loop.Column},
                     {"fate", wordsFor(Loop.Is).Key}};
    if (!Loop.Reason.empty())
      One["reason"] = Loop.Reason;
    Loops.push_back(std::move(One));
  }
  json::Array Blockers;
  for (const Blocker &Each : Of.Blockers)
    Blockers.push_back(json::Object{{"kind", Each.Kind},
                                    {"count", Each.Loops.size()},
                                    {"loops", json::Array(Each.Loops)}});
  json::Array Failures;
  for (const FailedSource &Each : Of.Failures)
    Failures.push_back(
        json::Object{{"file", validUTF8(pathFrom(Base, Each.Path))},
                     {"error", validUTF8(Each.Message)}});
  return json::Object{{"sources", Of.Sources},
                      {"totals", std::move(Totals)},
                      {"loops", std::move(Loops)},
                      {"blockers", std::move(Blockers)},
                      {"failures", std::move(Failures)}};
}

} // namespace looplift
