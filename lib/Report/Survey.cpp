#include "looplift/Report/Survey.h"
#include "looplift/IR/SourceJob.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Paths.h"
#include "llvm/ADT/StringSwitch.h"
#include <map>

using namespace llvm;

namespace looplift {
namespace {

constexpr FateWords AllFates[] = {
    {Fate::Offloaded, "offloaded", "offloaded"},
    {Fate::Launches, "launches", "on the host, launching kernels"},
    {Fate::ByChoice, "by_choice", "on the host by choice"},
    {Fate::Blocked, "blocked", "held back"},
    {Fate::Race, "race", "with a race"}};

std::string text(const json::Object &From, StringRef Key) {
  return From.getString(Key).value_or("").str();
}

unsigned number(const json::Object &From, StringRef Key) {
  return From.getInteger(Key).value_or(0);
}

bool flag(const json::Object &From, StringRef Key) {
  return From.getBoolean(Key).value_or(false);
}

std::vector<const json::Object *> objects(const json::Object &From,
                                          StringRef Key) {
  std::vector<const json::Object *> Result;
  if (const json::Array *List = From.getArray(Key))
    for (const json::Value &Item : *List)
      Result.push_back(Item.getAsObject());
  return Result;
}

Fate fateOf(const json::Object &Loop, const json::Object &Region) {
  const std::string Verdict = text(Loop, "verdict");
  if (flag(Loop, "race"))
    return Fate::Race;
  if (Verdict == "launches")
    return Fate::Launches;
  if (!Verdict.empty() && Verdict != "host")
    return Fate::Offloaded;
  return flag(Loop, "by_choice") || flag(Region, "by_choice") ? Fate::ByChoice
                                                              : Fate::Blocked;
}

std::string verdictOf(const json::Object &Loop, const json::Object &Region) {
  if (const json::Object *Kernel = Loop.getObject("kernel"))
    return "kernel " + text(*Kernel, "name") +
           (flag(Region, "size_test") ? ", if the sizes are large enough" : "");
  return StringSwitch<const char *>(text(Loop, "verdict"))
      .Case("collapsed", "collapsed into the kernel")
      .Case("simd", "runs on vector units inside the kernel")
      .Case("in-kernel", "runs serially inside the kernel")
      .Case("launches", "stays on the host and launches kernels")
      .Default("stays on the host");
}

/// \p Loop is \p Region itself for a region whose loops are unknown.
SurveyedLoop loopFrom(const json::Object &Loop, const json::Object &Region) {
  SurveyedLoop Result;
  Result.Line = number(Loop, "line");
  Result.Column = number(Loop, "column");
  Result.Name = &Loop == &Region        ? "region"
                : Loop.get("algorithm") ? text(Loop, "algorithm")
                : Loop.get("counter")   ? "loop " + text(Loop, "counter")
                                        : "loop";
  Result.Is = fateOf(Loop, Region);
  Result.IsKernel = Loop.get("kernel") != nullptr;
  Result.Verdict = verdictOf(Loop, Region);
  Result.Reason = text(Loop, "reason");
  Result.ReasonKind = text(Loop, "reason_kind");
  for (const json::Object *Note : objects(Loop, "notes"))
    Result.Notes.push_back({number(*Note, "line"), number(*Note, "column"),
                            text(*Note, "message")});
  return Result;
}

std::vector<SurveyedLoop> loopsOf(const json::Object &Region) {
  std::vector<SurveyedLoop> Loops;
  for (const json::Object *Loop : objects(Region, "loops"))
    Loops.push_back(loopFrom(*Loop, Region));
  if (Loops.empty() && Region.get("reason") && !Region.get("function"))
    Loops.push_back(loopFrom(Region, Region));
  // A loop with no reason of its own shares that of the loop around it.
  const std::string Key = Region.get("reason") ? "reason" : "declined";
  SurveyedLoop Around;
  Around.Reason = Region.getString(Key).value_or("no kernel holds it");
  Around.ReasonKind =
      Region.getString(Key + "_kind").value_or(Around.Reason).str();
  for (SurveyedLoop &Each : Loops) {
    if (Each.Is == Fate::Blocked && Each.Reason.empty()) {
      Each.Reason = Around.Reason;
      Each.ReasonKind = Around.ReasonKind;
      Each.Is = Around.Is;
    } else if (Each.Is >= Fate::Blocked && !Each.Reason.empty()) {
      Around = Each;
    }
  }
  return Loops;
}

/// The last part tells apart the loops that one macro or call puts at a place.
using LoopKey = std::tuple<std::string, unsigned, unsigned, unsigned>;

void addLoops(const SourceReport &Report,
              std::map<LoopKey, SurveyedLoop> &Into) {
  const json::Object &File = *Report.Explanation.getAsObject();
  for (const json::Object *Region : objects(File, "regions")) {
    // JSON may have lost bytes of the source's own name.
    const std::string Name = text(*Region, "file");
    const std::string Path =
        realPath(pathOf({Name == text(File, "file") ? Report.Path : Name,
                         {},
                         Report.Directory}));
    std::map<std::pair<unsigned, unsigned>, unsigned> Seen;
    for (SurveyedLoop &Loop : loopsOf(*Region)) {
      Loop.Path = Path;
      const auto [Known, IsNew] = Into.try_emplace(
          {Path, Loop.Line, Loop.Column, Seen[{Loop.Line, Loop.Column}]++},
          Loop);
      if (Loop.Is < Known->second.Is)
        Known->second = std::move(Loop);
    }
  }
}

std::string firstError(StringRef Diagnostics) {
  for (StringRef Line : sourceLines(Diagnostics))
    if (Line.consume_front("looplift: error: ") || Line.contains("error: "))
      return Line.str();
  return Diagnostics.split('\n').first.str();
}

std::vector<Blocker> rankBlockers(ArrayRef<SurveyedLoop> Loops) {
  std::map<std::string, std::vector<size_t>> ByKind;
  for (const auto &[I, Loop] : enumerate(Loops))
    if (Loop.Is == Fate::Blocked)
      ByKind[Loop.ReasonKind].push_back(I);
  std::vector<Blocker> Ranked;
  for (auto &[Kind, Held] : ByKind)
    Ranked.push_back({Kind, std::move(Held)});
  llvm::sort(Ranked, [](const Blocker &A, const Blocker &B) {
    return A.Loops.size() != B.Loops.size() ? A.Loops.size() > B.Loops.size()
                                            : A.Kind < B.Kind;
  });
  return Ranked;
}

} // namespace

ArrayRef<FateWords> fates() { return AllFates; }

const FateWords &wordsFor(Fate Is) {
  return *find_if(AllFates, [&](const FateWords &W) { return W.Is == Is; });
}

std::string SurveyedLoop::verdictWithReason() const {
  return Reason.empty() ? Verdict : Verdict + ": " + Reason;
}

size_t Survey::count(Fate Is) const {
  return count_if(Loops, [&](const SurveyedLoop &L) { return L.Is == Is; });
}

Survey surveyOf(ArrayRef<SourceReport> Reports) {
  Survey Result;
  Result.Sources = Reports.size();
  std::map<LoopKey, SurveyedLoop> Loops;
  for (const SourceReport &Each : Reports)
    if (Each.Explanation.getAsObject())
      addLoops(Each, Loops);
    else
      Result.Failures.push_back(
          {realPath(pathOf({Each.Path, {}, Each.Directory})),
           firstError(Each.Diagnostics)});
  append_range(Result.Loops, make_second_range(Loops));
  Result.Blockers = rankBlockers(Result.Loops);
  return Result;
}

} // namespace looplift
