#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool Section::isWholeArray() const {
  return Array->Is == Variable::Kind::Array && Bounds &&
         Bounds == Array->Bounds && Array->IsOwnObject && !Array->Within &&
         Bounds->length().constant() && !Array->HasExtent;
}

std::optional<int64_t> Section::constantFirst() const {
  const Expr &First = Mapped.Pieces.front().Touched.First;
  if (mayShrink() && (!Doubt->Seen.empty() || !atLeast(First, 0).isTrue()))
    return std::nullopt;
  return llvm::all_of(Mapped.Pieces,
                      [&](const Piece &P) { return P.Touched.First == First; })
             ? First.constant()
             : std::nullopt;
}

const Section *DataRegion::section(const Variable *Array) const {
  const auto Found = llvm::find_if(
      Sections, [&](const Section &Part) { return Part.Array == Array; });
  return Found == Sections.end() ? nullptr : &*Found;
}

bool DataRegion::separates(const Variable *A, const Variable *B) const {
  return llvm::any_of(NoAliasChecks, [&](const NoAliasCheck &P) {
    return P.MayBeSame.isFalse() && std::minmax(P.A, P.B) == std::minmax(A, B);
  });
}

bool DataRegion::mapsMoreThanSections() const {
  return !Rows.empty() || !Enclosures.empty() || !Globals.empty() ||
         llvm::any_of(
             Launches,
             [](const KernelLaunch &L) { return !L.Globals.empty(); }) ||
         llvm::any_of(TimeTiled, [](const TiledTimeLoop &B) {
           return llvm::any_of(B.Sides, std::mem_fn(&SideArray::IsMapped));
         });
}

bool DataRegion::guessesRows() const {
  return llvm::any_of(
      Rows, [](const RowSection &Part) { return !Part.Exists.isTrue(); });
}

unsigned DataRegion::inspectionResults() const {
  unsigned Count = 0;
  for (const Inspection &Each : Inspections)
    for (const auto *Results : {&Each.Sees, &Each.Separates})
      for (const auto &[At, Number] : *Results)
        Count = std::max(Count, Number + 1);
  return Count;
}

bool DataRegion::sectionsHaveTwins() const {
  return llvm::any_of(Sections, std::mem_fn(&Section::hasTwins));
}

bool DataRegion::rowsHaveTwins() const {
  return guessesRows() || llvm::any_of(Rows, [](const RowSection &Part) {
           return Part.Returns != WriteBack::All;
         });
}

bool DataRegion::testsMemory() const {
  return llvm::any_of(Sections, [&](const Section &Part) {
    return (Part.hasTwins() && (Part.isGuessed() || runsInPasses())) ||
           (Part.Doubt && Part.Doubt->Blocks.size() > 1);
  });
}

bool KernelLaunch::standsAlone() const {
  return Globals.empty() && OwnObjects.empty() &&
         llvm::none_of(Captures, std::mem_fn(&Capture::IsShadowed)) &&
         llvm::none_of(LocalUses, [](const LocalUse &Each) {
           return Each.Use.Of->Lambda;
         });
}

void KernelLaunch::addCaptures(const KernelLaunch &Other) {
  for (const Capture &C : Other.Captures)
    if (const auto Old = llvm::find_if(
            Captures, [&](const Capture &Each) { return Each.Var == C.Var; });
        Old == Captures.end())
      Captures.push_back(C);
    else
      Old->IsWritten |= C.IsWritten;
}

bool KernelLaunch::isInOwnObject(const Variable &V) const {
  return llvm::any_of(
      OwnObjects, [&](const OwnObject &Own) { return V.isUnder(*Own.Var); });
}

const ProxyObject *KernelLaunch::proxyObject(const Variable &Object) const {
  const auto Found = llvm::find_if(
      ProxyObjects, [&](const ProxyObject &S) { return S.Of == &Object; });
  return Found == ProxyObjects.end() ? nullptr : &*Found;
}

Draft::Draft(const RegionIndex &Index, StmtRun Run, DataRegion::Kind Is)
    : Index(Index), S(Index.S), Run(Run), Kernels(Index.Plan.kernelsIn(Run)),
      Pointers(Index.Plan.pointersIn(Run)), Analysis(S, Run) {
  Result.Is = Is;
  Result.Code = Run;
}

void Draft::separate(const Variable &A, const Variable &B,
                     const Expr &MayBeSame) {
  const auto [First, Second] = std::minmax({&A, &B}, ById());
  for (NoAliasCheck &Old : Result.NoAliasChecks)
    if (Old.A == First && Old.B == Second) {
      Old.MayBeSame = both(Old.MayBeSame, MayBeSame);
      return;
    }
  Result.NoAliasChecks.push_back({First, Second, MayBeSame});
}

std::variant<DataRegion, Failure>
buildDataRegion(const RegionIndex &Index, StmtRun Run, DataRegion::Kind Is) {
  Draft D(Index, Run, Is);
  if (!(checkText(D) && findSections(D) && checkStorage(D) && findLocals(D) &&
        (Is != DataRegion::Kind::Own || planHostCode(D, Run.statements())) &&
        fuseLaunches(D) && findTables(D) && findSplit(D) && findGuard(D) &&
        settleCaptures(D) && placeLaunches(D) && mapTimeTiles(D) &&
        splitTiles(D) && findSizeTest(D)))
    return std::move(D.Failed);
  D.Result.Entered = D.Entered;
  settleSharing(D);
  queueLaunches(D);
  // Ranks could not go on serially, each with a part of the data.
  D.Result.TestsRoom = Index.Plan.Options.RunsOnGpu && !D.Result.OverRanks;
  return std::move(D.Result);
}

namespace {

/// Tries the largest runs first, and splits a run at what stands in its way.
class Planner {
public:
  explicit Planner(const RegionIndex &Index) : Index(Index) {}

  DataPlan Plan;

  void cover(const Stmt &At) {
    if (Index.Plan.kernelsIn(At).empty())
      return;
    std::vector<const Stmt *> Children;
    Children.reserve(At.Children.size());
    for (const auto &Child : At.Children)
      Children.push_back(Child.get());
    if (At.as<Block>() && llvm::all_of(Children, [&](const Stmt *Child) {
          return (Child->Source && !Child->Source->IsExpression) ||
                 Index.Plan.kernelsIn(*Child).empty();
        })) {
      coverSiblings(Children);
      return;
    }
    const std::optional<Failure> Failed = At.Source && !isDeclaration(At)
                                              ? attempt(At)
                                              : std::optional(Failure{});
    if (!Failed)
      return;
    if (Index.Plan.isKernel(At)) {
      Plan.Refused[&At] = Failed->reason();
      return;
    }
    const std::optional<Reason> Outer = WhyRepeated;
    if (At.as<Loop>())
      WhyRepeated = Failed->reason();
    for (const Stmt *Child : Children)
      cover(*Child);
    WhyRepeated = Outer;
  }

private:
  std::optional<Failure> attempt(StmtRun Run) {
    auto Found = buildDataRegion(Index, Run, DataRegion::Kind::Own);
    if (const Failure *Why = std::get_if<Failure>(&Found))
      return *Why;
    Plan.DataRegions.emplace_back(std::get<DataRegion>(std::move(Found)))
        .WhyRepeated = WhyRepeated;
    return std::nullopt;
  }

  void coverSiblings(llvm::ArrayRef<const Stmt *> All) {
    auto IsHostOnly = [&](const Stmt *At) {
      return Index.Plan.kernelsIn(*At).empty();
    };
    All = All.drop_while(IsHostOnly);
    if (All.empty())
      return;
    llvm::ArrayRef<const Stmt *> Run = All;
    while (IsHostOnly(Run.back()))
      Run = Run.drop_back();
    if (Run.size() == 1) {
      cover(*Run.front());
      return;
    }
    // Braces around the run must not end a declaration that is still needed.
    const Stmt *Blamed = nullptr;
    for (size_t I = 0; I < Run.size() && !Blamed; ++I)
      for (const auto &Part : Run[I]->Children) {
        const Declaration *D =
            Run[I]->as<Block>() ? Part->as<Declaration>() : nullptr;
        while (D && Index.neededUntil(*D) >= Run.back()->spelling().Text.End &&
               !Blamed)
          if (Run.size() < All.size() && All[Run.size()]->Source)
            Run = All.take_front(Run.size() + 1);
          else if (!endsBlock(*Run.back()))
            Blamed = Run[I];
          else
            break;
      }
    if (!Blamed) {
      const std::optional<Failure> Failed =
          attempt({*Run.front(), *Run.back()});
      if (!Failed)
        return;
      Blamed = Failed->At;
    }
    const auto *Cut = llvm::find_if(
        Run, [&](const Stmt *At) { return Blamed && At->contains(*Blamed); });
    const size_t Split = Cut == Run.end() ? Run.size() / 2 : Cut - Run.begin();
    coverSiblings(All.take_front(Split));
    if (Cut != Run.end())
      cover(**Cut);
    coverSiblings(All.drop_front(Cut == Run.end() ? Split : Split + 1));
  }

  /// Whether \p At is the last statement before a closing brace.
  static bool endsBlock(const Stmt &At) {
    return At.Parent->Source && At.Parent->Source->IsBraced &&
           At.Parent->Children.back().get() == &At;
  }

  const RegionIndex &Index;
  std::optional<Reason> WhyRepeated;
};

} // namespace

DataPlan planData(const Module &M, const Region &R, const Schedule &Kernels,
                  Solver &S) {
  const RegionIndex Index(M, R, Kernels, S);
  Planner Search(Index);
  Search.cover(*R.Body);
  return std::move(Search.Plan);
}

static bool
anyTransfer(const DataPlan &Plan,
            llvm::function_ref<bool(const HostStep &, const Transfer &)> Test) {
  for (const DataRegion &R : Plan.DataRegions)
    for (const HostStep &Step : R.Steps)
      for (const Transfer &T :
           llvm::concat<const Transfer>(Step.Before, Step.After))
        if (Test(Step, T))
          return true;
  return false;
}

bool canBranchOn(const Module &File, const Region &R) {
  return File.IsCxx17 && R.In && !R.In->Test.empty() && !R.Text.empty() &&
         File.canRepeat(R.Text);
}

bool remapsNeedlessly(const DataPlan &Plan) {
  return Plan.DataRegions.size() > 1 ||
         llvm::any_of(
             Plan.DataRegions,
             [](const DataRegion &R) { return R.WhyRepeated.has_value(); }) ||
         anyTransfer(Plan, [](const HostStep &, const Transfer &T) {
           // Otherwise it is in case a macro or a call leaves the region.
           return T.Is == Transfer::Kind::Resume && !T.For->as<Effect>();
         });
}

bool borrowsForLoops(const DataPlan &Plan) {
  return anyTransfer(Plan, [](const HostStep &Step, const Transfer &T) {
    return Step.Code.First->as<Loop>() && T.Is <= Transfer::Kind::Store;
  });
}

} // namespace looplift
