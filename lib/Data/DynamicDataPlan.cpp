// Divides a region or a function into kernels, and host code that asks the
// data manager for its memory.
#include "Draft.h"
#include "HostAccesses.h"
#include "Lifetimes.h"
#include "looplift/Data/Profitability.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool owns(const Stmt &At) {
  const Declaration *D = At.as<Declaration>();
  return D && (!D->Owns.empty() || D->OwnsMore || D->HasDestructor);
}

namespace {

using Pause = ManagerStep::Pause;

bool isEmpty(const ManagerStep &Step) {
  return Step.HostAccesses.empty() && Step.Mirrors.empty() && !Step.hasEnd() &&
         !Step.Allocates && !Step.Defers;
}

/// Whether code can go ahead of the user's statement \p At.
bool canPrecede(const Stmt &At, const Module &File) {
  return At.Source && (At.Source->IsEditable || At.Source->IsEnclosable) &&
         File.canRepeat(At.Source->Text);
}

bool hasStatements(const Stmt &At) {
  return findIn(At, [&](const Stmt &Inner) {
    return &Inner != &At && Inner.Source && !Inner.Source->IsExpression &&
           !Inner.Parent->written()->spelling().IsExpression;
  });
}

class Planner {
public:
  explicit Planner(RegionIndex &Index) : Index(Index) {}

  std::variant<DataPlan, Reason> run() {
    const Region &R = Index.R;
    if (const Stmt *Label = findIn<Effect>(
            *R.Body, [](const Effect &E) { return E.IsLabel && !E.IsOpaque; }))
      return Failure{Label, "it contains a label"}.reason();
    if (R.Unsupported ||
        (!R.BodyOf && (R.Text.empty() || !Index.File.canRepeat(R.Text))))
      return Reason{"its statements cannot be put in braces"};
    launch(Index.Plan.Root);
    if (!Plan.Refused.empty())
      return std::move(Plan);
    keepAwaited();
    if (!planParts(*R.Body))
      return Failed.reason();
    refusePausedKernels();
    if (!R.BodyOf) {
      noteLifetimes();
      noteChains();
    }
    if (R.Inferred && Index.Plan.Options.TestsSizes &&
        !Index.Plan.Options.Splits)
      Kept.Repeats = expectedRepeats(Index);
    llvm::append_range(Kept.Steps, Launches);
    Plan.Kept = std::move(Kept);
    return std::move(Plan);
  }

private:
  bool fail(const Stmt &At, Remark Message) {
    Failed = {&At, std::move(Message)};
    return false;
  }

  /// Whether \p R, with several kernels, does more than they would one by one.
  bool isTransformed(const DataRegion &R) const {
    if (R.Launches.size() > 1 && R.Code.First != R.Code.Last)
      return llvm::any_of(R.Launches, [](const KernelLaunch &L) {
        return L.Produces || L.JoinsNext;
      });
    // Nothing can be borrowed between the steps.
    const ManagerStep Host = needsOfHost(Index, *R.Code.First);
    return !R.TimeTiled.empty() && !Host.hasEnd() && !Host.Allocates &&
           Host.Mirrors.empty() &&
           llvm::all_of(Host.HostAccesses,
                        [](const HostAccess &Each) {
                          return Each.Where == HostAccess::Form::Variable;
                        }) &&
           !findIn(R.Code, [](const Stmt &At) {
             return At.isFollowedCall() || owns(At);
           });
  }

  /// Makes a data region of each of the largest nodes that can be one.
  void launch(const ScheduleNode &Node) {
    const bool IsKernel = Node.as<ScheduleNode::Launch>();
    const Stmt &First = *Node.Code.First;
    const auto *Untiled = Node.as<ScheduleNode::Sequence>();
    if (Index.Plan.Options.Splits &&
        (Node.as<TimeTiling>() || (Untiled && Untiled->WhyNotTiled)))
      return launchBesideTiles(Node);
    if (!Untiled) {
      std::variant<DataRegion, Failure> Found =
          buildDataRegion(Index, Node.Code, DataRegion::Kind::Kept);
      DataRegion *R = std::get_if<DataRegion>(&Found);
      ManagerStep Step = R ? needsOfLaunch(Index, *R) : ManagerStep{};
      if (Step.Pauses != Pause::None)
        Found = Failure{Step.PauseAt, "it " + Step.WhyPaused};
      if (const Failure *Why = std::get_if<Failure>(&Found)) {
        if (IsKernel)
          Plan.Refused[&First] = Why->reason();
      } else if (IsKernel || isTransformed(*R)) {
        Step.At = &First;
        Step.Last = Node.Code.Last;
        if (!isEmpty(Step))
          Launches.push_back(std::move(Step));
        Covered.insert(&First);
        Plan.DataRegions.push_back(std::move(*R));
        return;
      }
    }
    for (const ScheduleNode &Child : Node.Children)
      launch(Child);
  }

  /// Under --mpi, each kernel of a tiled loop is split by itself, and the tiles
  /// take most of their steps ahead of them.
  void launchBesideTiles(const ScheduleNode &Node) {
    const size_t Before = Plan.DataRegions.size();
    for (const ScheduleNode &Child : Node.Children)
      launch(Child);
    if (!Plan.Refused.empty() || Plan.DataRegions.size() == Before)
      return;
    const auto *Untiled = Node.as<ScheduleNode::Sequence>();
    std::variant<DataRegion, Reason> Found =
        Untiled ? *Untiled->WhyNotTiled
                : planSplitTiles(
                      Index, Node.Code,
                      llvm::ArrayRef(Plan.DataRegions).drop_front(Before));
    if (Reason *Why = std::get_if<Reason>(&Found)) {
      Plan.DataRegions[Before].NotTimeTiled.emplace_back(Node.Code.First,
                                                         std::move(*Why));
      return;
    }
    ManagerStep Step = needsOfLaunch(
        Index,
        Plan.DataRegions.emplace_back(std::get<DataRegion>(std::move(Found))));
    Step.At = Step.Last = Node.Code.First;
    if (!isEmpty(Step))
      Launches.push_back(std::move(Step));
  }

  /// Nobody has to wait for a launch that has turned out not to be queued.
  void keepAwaited() {
    auto Unwanted = std::exchange(Index.Awaited, {});
    for (const DataRegion &R : Plan.DataRegions)
      for (const KernelLaunch &L : R.Launches)
        for (const Reduction &Sum : L.Of->Facts.Reductions)
          if (L.Queued)
            Index.Awaited.insert(Unwanted.extract(Sum.At.Var));
    for (const Variable *V : findReceivers(Index))
      Index.Awaited.insert(Unwanted.extract(V));
    Kept.Awaited.assign(Index.Awaited.begin(), Index.Awaited.end());
    for (ManagerStep &Step : Launches)
      llvm::erase_if(Step.HostAccesses, [&](const HostAccess &Each) {
        return Unwanted.contains(Each.Var) ||
               isReducedInChain(Each.Var, *Step.At);
      });
    llvm::erase_if(Launches, isEmpty);
  }

  /// Such a launch goes on from what earlier ones have yet to reduce.
  bool isReducedInChain(const Variable *V, const Stmt &First) const {
    return llvm::any_of(Plan.DataRegions, [&](const DataRegion &R) {
      return R.Code.First == &First && R.Launches.size() == 1 &&
             R.mayBeQueued() &&
             llvm::any_of(
                 R.Launches.front().Of->Facts.Reductions,
                 [&](const Reduction &Sum) { return Sum.At.Var == V; });
    });
  }

  bool isActive(const Stmt &At) const {
    return !Index.Plan.kernelsIn(At).empty() ||
           findIn(At, [](const Stmt &Inner) { return Inner.isFollowedCall(); });
  }

  /// Whether the host loop \p L should ask for less, but more often.
  static bool gainsByDividing(const Stmt &L, const ManagerStep &Whole) {
    if (Whole.Pauses > Pause::Hide) {
      for (const Stmt *Up = Whole.PauseAt; Up != &L; Up = Up->Parent)
        if (Up->as<Branch>() && Up->Source)
          return true;
      return false;
    }
    return llvm::any_of(Whole.HostAccesses, [&](const HostAccess &Each) {
      const Access *A = Each.For->as<Access>();
      return A &&
             A->At.isVariable() == (Each.Where == HostAccess::Form::Variable) &&
             Each.Is < HostAccess::Use::Evict &&
             (Each.Where == HostAccess::Form::Anywhere || isSparse(*A, L) ||
              isIndirect(*A, L)) &&
             llvm::none_of(
                 Whole.HostAccesses,
                 [&](const HostAccess &Other) {
                   return Other.Var == Each.Var && sweepsField(Other, L);
                 });
    });
  }

  /// All of the array crosses anyway, and asking for each element is slow.
  static bool sweepsField(const HostAccess &Of, const Stmt &L) {
    constexpr double FieldElements = 1 << 20;
    const Access *A = Of.For->as<Access>();
    if (!A || Of.Where != HostAccess::Form::Range || isSparse(*A, L) ||
        isIndirect(*A, L))
      return false;
    return atLargeSizes({{Of.Var->rows(Of.Range.Touched).lengths(), 1.0}}) >=
           FieldElements;
  }

  static bool isIndirect(const Access &A, const Stmt &L) {
    return !A.Lvalue.empty() &&
           llvm::any_of(A.At.Subscripts, [&](const Expr &E) {
             return E.hasUnknown() || E.anySymbol([&](const Symbol &Sym) {
               return !Sym.isCounter() && Sym.DefinedAt &&
                      L.contains(*Sym.DefinedAt);
             });
           });
  }

  bool plan(const Stmt &At) {
    if (Index.Plan.isKernel(At) || Covered.contains(&At) || At.isFollowedCall())
      return true;
    const bool IsHostLoop = At.as<Loop>() && !isActive(At);
    std::optional<ManagerStep> Whole;
    if (IsHostLoop)
      Whole = needsOfHost(Index, At);
    if (hasStatements(At) && !(At.as<Loop>() && At.loop().Library) &&
        (!Whole || gainsByDividing(At, *Whole))) {
      const size_t Steps = Kept.Steps.size();
      const size_t Owners = Kept.Owners.size();
      if (planParts(At)) {
        Kept.DividesLoops |= IsHostLoop;
        announce(At);
        return true;
      }
      Kept.Steps.resize(Steps);
      Kept.Owners.resize(Owners);
    }
    for (const Kernel &K : Index.Plan.kernelsIn(At))
      for (const Reduction &Sum : K.Facts.Reductions)
        if (Index.Awaited.contains(Sum.At.Var))
          return fail(At, "it has no place to wait for a result");
    ManagerStep Step = Whole ? std::move(*Whole) : needsOfHost(Index, At);
    findDeferral(Index, At, [&] { return areOwnersNoted(At); }, Step);
    return addStep(std::move(Step), At) && noteOwner(At);
  }

  bool areOwnersNoted(const Stmt &At) const {
    for (const Stmt *Up = &At; Up->Parent; Up = Up->Parent)
      for (const auto &Earlier : Up->Parent->Children)
        if (Earlier->Id < Up->Id &&
            !llvm::is_contained(Kept.Owners, Earlier.get()) &&
            (Earlier->Source
                 ? llvm::any_of(
                       Earlier->Children,
                       [](const auto &Child) { return owns(*Child); })
                 : findIn(*Earlier, owns) != nullptr))
          return false;
    return true;
  }

  /// Plans the statements in \p At, and the code of its own between them.
  bool planParts(const Stmt &At) {
    return llvm::all_of(At.Children, [&](const auto &Child) {
      if (Child->Source && !Child->Source->IsExpression)
        return plan(*Child);
      if (hasStatements(*Child))
        return planParts(*Child);
      return planHeader(*Child);
    });
  }

  bool planHeader(const Stmt &Part) {
    const Stmt &Whole = *Part.Parent->written();
    // The ends of scopes are seen to where they start, also for an exception.
    if (const Effect *E = Part.as<Effect>(); E && E->IsLabel == E->IsBarrier)
      return true;
    ManagerStep Step = needsOfHost(Index, Part);
    if (isActive(Whole) &&
        findIn(Part, [](const Stmt &Inner) { return owns(Inner); }))
      return fail(Part, "its header declares an array or an object");
    if (isEmpty(Step) && !Step.EndsChain)
      return true;
    const bool IsOwn = Part.Parent == &Whole;
    const bool IsFirst = IsOwn && &Part == Whole.Children.front().get();
    const bool IsTest =
        IsOwn && (Whole.as<Loop>() ? &Part == &Whole.test()
                                   : Whole.as<Branch>() && IsFirst);
    const bool OnlyChecksCallees =
        Step.HostAccesses.empty() && Step.Pauses == Pause::None;
    // A loop that runs until some time has to see the clock in each test.
    const bool IsTimed = Step.EndsChain && IsTest &&
                         !Whole.spelling().Test.empty() &&
                         Index.File.canRepeat(Whole.spelling().Test);
    if ((OnlyChecksCallees && !IsTimed) || (IsFirst && !Step.hasEnd()))
      return addStep(std::move(Step), Whole);
    if (!IsTest || Whole.spelling().Test.empty() ||
        !Index.File.canRepeat(Whole.spelling().Test))
      return fail(Part, "the header of a statement uses an array");
    Step.At = &Whole;
    Step.Is = ManagerStep::Form::Test;
    Kept.Steps.push_back(std::move(Step));
    return true;
  }

  bool addStep(ManagerStep Step, const Stmt &At) {
    const bool HasRoom = canPrecede(At, Index.File);
    if (isEmpty(Step) &&
        !(Step.EndsChain && HasRoom && (isInBraces(At) || !isDeclaration(At))))
      return true;
    if (!HasRoom)
      return fail(At,
                  "it has a macro or a directive in the way of the transfers");
    Step.At = &At;
    if (isDeclaration(At)) {
      if (!isInBraces(At))
        return fail(At, "it has a declaration in a 'switch'");
      Step.Is = ManagerStep::Form::Declaration;
    }
    Kept.Steps.push_back(std::move(Step));
    return true;
  }

  /// Memory that kernels may get to use has to be unmapped before it ends.
  bool noteOwner(const Stmt &At) {
    const bool MayBeMapped =
        llvm::any_of(At.Parent->Children, [&](const auto &Next) {
          return Next->Id >= At.Id && isActive(*Next);
        });
    if (llvm::none_of(At.Children, [&](const auto &Child) {
          return owns(*Child) &&
                 (MayBeMapped ||
                  Child->template as<Declaration>()->HasDestructor);
        }))
      return true;
    if (!isInBraces(At) || !At.spelling().IsEditable ||
        (Index.File.IsCxx && !Index.File.IsCxx11))
      return fail(At, "it declares an array where its end cannot be noted");
    Kept.Owners.push_back(&At);
    return true;
  }

  /// Kernels that move along an array would map it bit by bit.
  void announce(const Stmt &L) {
    const InductionInfo *C = L.counting();
    auto Moves = [&](const DataRegion &R) {
      return L.contains(*R.Code.First) &&
             llvm::any_of(R.Sections, [&](const Section &Part) {
               return llvm::any_of(Part.Mapped.Pieces, [&](const Piece &P) {
                 return P.Touched.First.mentions(*C->Counter) ||
                        P.Touched.Last.mentions(*C->Counter);
               });
             });
    };
    if (!C || Index.Plan.Options.Splits || mayEndEarly(L) ||
        llvm::none_of(Plan.DataRegions, Moves))
      return;
    auto Found = buildDataRegion(Index, L, DataRegion::Kind::Announced);
    if (DataRegion *All = std::get_if<DataRegion>(&Found);
        All && All->Rows.empty() && All->Enclosures.empty() &&
        !All->Sections.empty())
      Plan.DataRegions.push_back(std::move(*All));
  }

  /// They would never launch.
  void refusePausedKernels() {
    for (const ManagerStep &Step : Kept.Steps)
      for (const Kernel &K : Index.Plan.kernelsIn(*Step.At))
        if (Step.Pauses != Pause::None &&
            (Step.Is != ManagerStep::Form::Test ||
             Step.At->spelling().Test.covers(K.loop().spelling().Text)))
          Plan.Refused[&K.loop()] =
              Failure{Step.PauseAt, "the statement around it " + Step.WhyPaused}
                  .reason();
  }

  void noteChains() {
    if (!Index.Plan.Options.defers())
      return;
    const Stmt *First = findIn(*Index.R.Body, [&](const Stmt &At) {
      return At.as<Loop>() && At.Source && !Index.Plan.isInKernel(At) &&
             (launchesByCall(At) ||
              llvm::any_of(Plan.DataRegions, [&](const DataRegion &R) {
                return At.contains(*R.Code.First) && R.mayBeQueued();
              }));
    });
    if (!First)
      return;
    Kept.Chains = std::make_shared<Kernel>();
    Kept.Chains->Name = Index.R.Name + " chains";
    Kept.Chains->Nest = {First};
  }

  void noteLifetimes() {
    const Stmt &First = *Index.R.Body->Children.front();
    auto IsVisible = [&](const Variable *V) {
      return Index.isVisible(*V, First);
    };
    std::vector<const Variable *> Arrays;
    for (const Variable &V : Index.R.variables())
      if (V.Is != Variable::Kind::Scalar && !V.Rows && !V.IsIterator &&
          V.Parts.empty() && !V.Type.HoldsAddress && IsVisible(&V))
        Arrays.push_back(&V);
    for (const Variable *V : Arrays) {
      // The data manager goes by addresses, and a pool starts where its first
      // part does.
      std::vector<const Variable *> Others;
      llvm::copy_if(
          Arrays, std::back_inserter(Others), [&](const Variable *Other) {
            return V->IsScratch && !Other->IsScratch && mayOverlap(*V, *Other);
          });
      if (V->canStayMapped() || startsUninitialized(*V))
        Kept.Known.push_back(
            {V, V->canStayMapped(), startsUninitialized(*V), Others});
      std::optional<DeadOnExit> Dead = deadOnExit(*V, Index.R);
      if (!Dead || !llvm::all_of(Dead->Live, IsVisible))
        continue;
      for (const Variable *Other : Others)
        if (!llvm::is_contained(Dead->Live, Other))
          Dead->Live.push_back(Other);
      Kept.DeadOnExits.push_back(*Dead);
    }
  }

  RegionIndex &Index;
  DataPlan Plan;
  DynamicDataPlan Kept;
  std::vector<ManagerStep> Launches;
  /// The first statements of the data regions.
  std::set<const Stmt *> Covered;
  Failure Failed;
};

} // namespace

std::variant<DataPlan, Reason> planDynamicData(const Module &M, const Region &R,
                                               const Schedule &Kernels,
                                               Solver &S) {
  RegionIndex Index(M, R, Kernels, S);
  Index.Awaited = findAwaited(Index);
  std::variant<DataPlan, Reason> Plan = Planner(Index).run();
  if (Index.Awaited.empty() || std::holds_alternative<DataPlan>(Plan))
    return Plan;
  // There may have been no place to wait for one of them.
  Index.Awaited.clear();
  return Planner(Index).run();
}

} // namespace looplift
