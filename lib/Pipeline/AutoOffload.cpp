#include "AutoOffload.h"
#include "looplift/Data/Traffic.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

using Verdict = LoopVerdict::Kind;

static void decline(RegionPlan &Plan, const Reason &Why, bool IsByChoice) {
  Plan.WhyDeclined = Why;
  Plan.WhyNoManager = Why;
  Plan.Data = {};
  Plan.Kernels.clear();
  for (LoopVerdict &V : Plan.Kernels.Verdicts)
    if (V.Is == Verdict::Launches)
      V.Is = Verdict::Host;
    else if (V.Is != Verdict::Host)
      V = {V.Loop, Verdict::Host, Why, IsByChoice};
}

void weigh(RegionPlan &Plan, Solver &S) {
  const bool Calls = Plan.Data.Kept && launchesByCall(*Plan.Of->Body);
  if (Plan.Kernels.Kernels.empty() && !Calls) {
    decline(Plan,
            launchesByCall(*Plan.Of->Body) && Plan.WhyNoManager
                ? *Plan.WhyNoManager
                : Reason{"none of its loops becomes a kernel"},
            false);
    return;
  }
  if (!Plan.Kernels.Options.TestsSizes)
    return;
  const std::vector<Diagnostic> Heavy =
      findHeavyTraffic(*Plan.Of, Plan.Kernels, Plan.Data, S);
  const auto Crossing =
      llvm::find_if(Heavy, [](const Diagnostic &D) { return !D.KeepsOnHost; });
  const std::optional<Reason> Why = whyNoGain(Plan.Data);
  if (Crossing != Heavy.end() && (Why || Plan.Data.Kept)) {
    Reason Cause{Crossing->Message, {{Crossing->At, "that happens here"}}};
    llvm::append_range(Cause.Notes, Crossing->Notes);
    decline(Plan, Cause, false);
    Plan.Kernels.Diagnostics.push_back(
        {Diagnostic::Level::Warning, Plan.Of->At,
         "region stays on the host: " + Cause.Message, Cause.Notes, true});
  } else if (Why) {
    decline(Plan, *Why, true);
  }
}

/// Whether a user would look for \p L among the kernels. The loops further out
/// are mostly time loops, whose reasons are no news.
static bool isExpected(const Stmt &L) {
  unsigned Depth = loopDepth(L);
  for (const Stmt *Up = L.Parent; Up; Up = Up->Parent)
    Depth += Up->as<Loop>() ? 1 : 0;
  return Depth > 1 && loopDepth(L) <= 2 && !isTiny(L) && !findIn<Effect>(L) &&
         findIn<Access>(L, [](const Access &A) { return A.At.isElement(); });
}

void dropNoise(RegionPlan &Plan) {
  const bool IsActive = Plan.Data.Kept || !Plan.Data.DataRegions.empty();
  std::vector<Span> Explained;
  for (const LoopVerdict &V : Plan.Kernels.Verdicts) {
    const Stmt &L = *V.Loop;
    const bool IsInside = llvm::any_of(
        Explained, [&](Span Outer) { return Outer.covers(L.spelling().Text); });
    if (L.loop().Pragma.Left ||
        (!IsInside && !IsActive && V.Why && !V.IsByChoice && isExpected(L) &&
         !findIn(L.body(), [&](const Stmt &Inner) {
           return llvm::any_of(Plan.Kernels.Verdicts,
                               [&](const LoopVerdict &W) {
                                 return W.Loop == &Inner && W.IsByChoice;
                               });
         })))
      Explained.push_back(L.spelling().Text);
    else if (IsInside || !IsActive)
      llvm::erase_if(Plan.Kernels.Diagnostics, [&](const Diagnostic &D) {
        return D.At == L.At && D.IsVerdict;
      });
  }
}

namespace {

/// Why a construct of \p File does not turn into kernels, if it does not.
std::optional<Objection> objectionTo(unsigned Construct, const FilePlan &File) {
  std::set<unsigned> Waiting;
  for (const ConvertedDirective &Each : File.Of->Converted)
    if (Each.Construct == Construct &&
        Each.Is == ConvertedDirective::Kind::Loop)
      Waiting.insert(Each.Statement.Begin);
  const std::set<unsigned> Loops = Waiting;
  std::optional<Objection> Found;
  bool HasKernel = false;
  for (const RegionPlan &Plan : File.Regions) {
    if (const auto Race = Plan.Kernels.Races.find(Construct);
        Race != Plan.Kernels.Races.end())
      return Race->second;
    for (const LoopVerdict &V : Plan.Kernels.Verdicts) {
      const std::optional<OpenMPLoop> &Own = V.Loop->loop().Pragma.OpenMP;
      const unsigned Begin = V.Loop->spelling().Text.Begin;
      if (!Own || Own->Construct != Construct || !Loops.contains(Begin))
        continue;
      Waiting.erase(Begin);
      if (V.Is != Verdict::Host && V.Is != Verdict::Launches) {
        HasKernel = true;
        // A kernel of the user's that runs once has its data region already.
        if (V.Loop->loop().Pragma.isOwnKernel() && Plan.Of->Inferred &&
            Plan.Kernels.Kernels.size() == 1 && !Plan.Data.Kept &&
            !repetitionOf(*V.Loop).Loop)
          return Objection{Objection::Kind::ByChoice,
                           {"it is a kernel already, and runs once"}};
      } else if (!Found || Found->Is == Objection::Kind::ByChoice) {
        Found = {V.IsByChoice && Plan.WhyDeclined ? Objection::Kind::ByChoice
                                                  : Objection::Kind::Obstacle,
                 V.Why.value_or(Reason{}), V.Loop->At};
        Found->Why.Message = Plan.Of->respell(Found->Why.Message);
        for (Note &N : Found->Why.Notes)
          N.Message = Plan.Of->respell(N.Message);
        Found->Why.Lacks = nullptr;
      }
    }
  }
  if (!Waiting.empty())
    return Objection{Objection::Kind::Obstacle,
                     {"no region can go around it, or around its calls"}};
  return Found && Found->Is == Objection::Kind::ByChoice && HasKernel
             ? std::nullopt
             : Found;
}

/// What may yet give a loop its region comes before giving up on its directive.
void learnOfRegions(const FilePlan &File, InferenceFeedback &Learnt) {
  for (const RegionPlan &Plan : File.Regions) {
    const Region &R = *Plan.Of;
    if (R.Inferred && R.Inferred->HidesRegions && !Plan.Data.Kept)
      Learnt.Unfollowed.emplace(File.Of->HeaderPath, R.At);
    for (const LoopVerdict &V : Plan.Kernels.Verdicts)
      if (V.Why && V.Why->Lacks && V.Why->Lacks->FromHeap &&
          V.Why->Lacks->FromHeap->GivesBounds)
        for (const FilePlace &Function : V.Why->Lacks->FromHeap->Unless)
          Learnt.Hoisted.insert(Function);
  }
}

} // namespace

bool learn(llvm::ArrayRef<FilePlan> Plans, const AutoOffload &Adopts,
           InferenceFeedback &Learnt) {
  const size_t Before = Learnt.size();
  for (const FilePlan &File : Plans)
    if (Adopts.any())
      learnOfRegions(File, Learnt);
  if (Learnt.size() > Before)
    return true;
  for (const FilePlan &File : Plans)
    for (const ConvertedDirective &Each : File.Of->Converted)
      if (const FilePlace Place{File.Of->HeaderPath, Each.Construct};
          Each.Is == ConvertedDirective::Kind::Loop &&
          !Learnt.LeftAlone.contains(Place))
        if (std::optional<Objection> Why = objectionTo(Each.Construct, File))
          Learnt.LeftAlone[Place] = std::move(*Why);
  return Learnt.size() > Before;
}

std::vector<Annotation> annotationsOf(const FilePlan &File,
                                      const std::string &Path) {
  const SourceText &Source = File.Of->Source;
  std::map<unsigned, const char *> Places;
  for (const RegionPlan &Plan : File.Regions) {
    const Region &R = *Plan.Of;
    if (!R.Inferred || Plan.WhyDeclined || R.Text.empty())
      continue;
    unsigned Begin = R.Text.Begin;
    for (const ConvertedDirective &Each : File.Of->Converted)
      if (Each.Statement.Begin == R.Text.Begin &&
          Each.Is != ConvertedDirective::Kind::Prefix)
        Begin = std::min(Begin, Each.Directive.Begin);
    Places[Begin] =
        R.Inferred->IsRun ? "#pragma scop" : "#pragma looplift offload";
    if (R.Inferred->IsRun)
      Places[R.Text.End] = "#pragma endscop";
  }
  std::vector<Annotation> Result;
  Result.reserve(Places.size());
  for (const auto &[At, Text] : Places)
    Result.push_back({Path, Source.line(At), Source.column(At), Text});
  return Result;
}

} // namespace looplift
