// Decides which launches a data manager may queue.
#include "Draft.h"
#include "HostAccesses.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether ChainRun.inc can combine the shares of \p Sum.
static bool canCombine(const Reduction &Sum) {
  const ValueType &Type = Sum.At.Var->Type;
  return Sum.At.isVariable() && Sum.isPlain() && isPlainNumber(Type) &&
         (Type.Bits == 32 || Type.Bits == 64) &&
         (Sum.Op == ReductionOp::Add ||
          (Type.IsSigned &&
           (Sum.Op == ReductionOp::Min || Sum.Op == ReductionOp::Max)));
}

/// Whether every use of \p V is in plain sight, and its end can be noted.
static bool canAwait(const Variable &V, const RegionIndex &Index) {
  if (V.Within || V.IsGlobal || V.IsExposed || V.IsReference || V.IsTemporary ||
      V.IsRegister)
    return false;
  if (!V.Scope)
    return !Index.R.Text.empty();
  const Stmt *At = V.DeclaredAt ? V.DeclaredAt->Parent : nullptr;
  return At && At->Source && At->Source->IsEditable && isDeclaration(*At) &&
         isInBraces(*At);
}

/// Completes "it ...", or is null.
static const char *whyNotQueued(const Kernel &K, const RegionIndex &Index) {
  if (!Index.Plan.Options.File || (Index.File.IsCxx && !Index.File.IsCxx11))
    return "is in C89, C++98 or a template that has one text for all types";
  if (K.Shape.IsRewritten)
    return "has been given other loops";
  if (!K.canBeShaped() || !K.Facts.LaunchIf.isTrue() || K.SetsErrno ||
      K.Summary.Arrays.empty())
    return "is more than a parallel nest over arrays";
  if (isPinned(K.Pinned))
    return "has its shape pinned";
  if (K.leavesValue())
    return "leaves a value that is read after it";
  if (!K.Facts.Atomics.empty() || !K.Facts.ArrayReductions.empty() ||
      !llvm::all_of(K.Facts.Reductions, canCombine))
    return "has a reduction other than a plain sum, minimum or maximum";
  for (const auto &[Level, L] : llvm::enumerate(K.Shape.Order))
    if (L->loop().Header.empty() || L->loop().Range || L->loop().Library ||
        !L->loop().isPlain() || !isPlainNumber(counterOf(*L).Type) ||
        (Level < 2 ? !countsUpByOne(*L)
                   : !canRebuild(*L, K.loop(), {}, /*KeepsBody=*/true)))
      return "has a header that cannot be given other bounds";
  if (findIn(K.loop(), [](const Stmt &At) {
        return At.as<Effect>() || (At.as<Block>() && At.as<Block>()->Asserts);
      }))
    return "has a statement that cannot run later";
  if (!Index.File.IsCxx && !K.loop().loop().Outlined)
    return "names something that only its function knows";
  return nullptr;
}

std::set<const Variable *, ById> findAwaited(const RegionIndex &Index) {
  std::set<const Variable *, ById> Result;
  if (!Index.Plan.Options.defers() || !Index.Plan.Options.File)
    return Result;
  for (const Kernel &K : Index.Plan.Kernels)
    if (!whyNotQueued(K, Index))
      for (const Reduction &Sum : K.Facts.Reductions)
        if (canAwait(*Sum.At.Var, Index))
          Result.insert(Sum.At.Var);
  for (const Variable *V : findReceivers(Index))
    if (canAwait(*V, Index))
      Result.insert(V);
  return Result;
}

/// Whether a local copy, or a pointer, can take the place of \p V.
static bool canTakeAlong(const Variable &V, const Module &File) {
  if (V.Within)
    return File.IsCxx || V.Is != Variable::Kind::Scalar ||
           isPlainNumber(V.Type);
  if (V.Is == Variable::Kind::Array && V.IsGlobal)
    return true;
  if (V.needsOwnName() && !V.IsConstant &&
      (V.IsGlobal || V.Is == Variable::Kind::Array))
    return false;
  // A lambda cannot hold the lengths of variable rows.
  return V.Is == Variable::Kind::Scalar
             ? V.Type.IsTrivial && V.Bytes <= MostCopiedBytes
             : !File.IsCxx || V.rowBytes().constant();
}

static const char *whyNotQueued(const Draft &D, const KernelLaunch &L) {
  if (const char *Why = whyNotQueued(*L.Of, D.Index))
    return Why;
  for (const Reduction &Sum : L.Of->Facts.Reductions)
    if (!D.Index.Awaited.contains(Sum.At.Var))
      return "reduces into a variable that other code may see";
  const DataRegion &R = D.Result;
  if (R.OverRanks && R.OverRanks->Divided.size() < L.Of->Nest.size() &&
      !L.Produces)
    return "is not split over the ranks";
  if (!R.Rows.empty() || !R.Enclosures.empty())
    return "uses tables of rows, or objects that are mapped whole";
  if (!R.Globals.empty() || !L.Globals.empty())
    return "calls a function that reads a global";
  if (!L.OwnObjects.empty() ||
      llvm::any_of(L.LocalUses, [](const LocalUse &Each) {
        return Each.Use.Of->Lambda.has_value();
      }))
    return "uses a lambda or a private object";
  for (const Capture &C : L.Captures)
    if (C.Var->Is != Variable::Kind::Scalar && C.Section != C.Var &&
        !llvm::is_contained(L.Of->Facts.Private, C.Var) &&
        !(C.Var->IsConstant && C.Var->Is == Variable::Kind::Array &&
          C.Var->IsGlobal && !C.Section))
      return "reaches an array in a way that a tile cannot";
  return nullptr;
}

/// Adds the variables from outside that the code for \p K names.
static void addVariables(const Kernel &K, QueuedLaunch &Into) {
  auto Add = [&](const Variable &V) {
    if (isOuter(V, K.loop()) && !V.IsTemporary && !V.IsObject &&
        !V.LoadedFrom && V.Parts.empty())
      Into.Inputs.insert(&V);
    return false;
  };
  forEach<Access>(K.loop(), [&](const Stmt &, const Access &A) {
    if (A.At.Var)
      Add(*A.At.Var);
  });
  std::vector<Expr> Generated =
      K.Aligned ? K.Aligned->Store->At.Subscripts : std::vector<Expr>{};
  if (K.Jammed)
    llvm::append_range(Generated, K.Jammed->At.Subscripts);
  for (const Stmt *L : K.Nest) {
    const InductionInfo &C = *L->counting();
    Generated.insert(Generated.end(), {C.Start, C.Limit, C.Stride});
    if (isOuter(counterOf(*L), K.loop()))
      Into.Private.insert(&counterOf(*L));
  }
  for (const Expr &E : Generated)
    withoutAssumptions(E).anySymbol(
        [&](const Symbol &Sym) { return Add(*Sym.Var); });
  Into.Private.insert(K.Facts.Private.begin(), K.Facts.Private.end());
}

/// What \p L touches, with the nests that are fused into it. Nothing if some of
/// that is in no section.
static std::optional<Extents> extentsOf(Draft &D, const KernelLaunch &L) {
  // Those that come in through one read have the same counters.
  using Source = std::pair<const Kernel *, decltype(Touch::Counters)>;
  std::vector<std::pair<Source, std::vector<const Stmt *>>> Groups;
  for (const Touch &T :
       touchesOf(D.Index.Plan.Kernels, *L.Of, !L.Fused.empty())) {
    const Variable &Array = *T.access().At.Var;
    if (!D.Result.section(&Array)) {
      if (Array.IsConstant && Array.Is == Variable::Kind::Array &&
          Array.IsGlobal)
        continue;
      return std::nullopt;
    }
    const Source From{T.In, T.Counters};
    auto Old =
        llvm::find_if(Groups, [&](const auto &G) { return G.first == From; });
    (Old == Groups.end() ? Groups.emplace_back(From, Statements{}) : *Old)
        .second.push_back(T.At);
  }
  Extents All;
  for (const auto &[From, Accesses] : Groups) {
    const auto Loops = llvm::ArrayRef(From.first->Shape.Order).take_front(2);
    const Touch Shift{nullptr, nullptr, nullptr, From.second};
    Extents Own = findExtents(From.first->loop(), Loops, Accesses, D.S);
    auto IsKnown = [&](const Expr &E) {
      return D.Index.isKnownBefore(E, D.Run);
    };
    const bool AreKnown = llvm::all_of(Own.Requires, IsKnown);
    for (Extent &E : Own.Each) {
      for (const auto &[Step, Loop, Reader] :
           llvm::zip(E.Steps, Loops, L.Of->Shape.Order))
        E.First = E.First +
                  Step * (Shift.moved(positionIn(*Loop)) - positionIn(*Reader));
      E.IsWhole |= !AreKnown ||
                   !llvm::all_of(std::array{E.First, E.Length, E.Steps[0],
                                            E.Steps[1], E.Extra[0], E.Extra[1]},
                                 [&](const Expr &Each) {
                                   return IsKnown(Each) && !isLoaded(Each);
                                 });
      All.Each.push_back(E);
    }
    for (const Expr &Condition : AreKnown ? Own.Requires : std::vector<Expr>{})
      if (!llvm::is_contained(D.Result.Guard, Condition))
        require(All.Requires, Condition);
  }
  llvm::stable_sort(All.Each, [](const Extent &A, const Extent &B) {
    return A.Array->Id < B.Array->Id;
  });
  return All;
}

static std::variant<QueuedLaunch, Remark> queue(Draft &D,
                                                const KernelLaunch &L) {
  QueuedLaunch Result{L.Of->Shape.Order, {}, {}, {}};
  std::optional<Extents> Touches = extentsOf(D, L);
  if (!Touches || Touches->Each.empty())
    return "reaches an array in a way that a tile cannot";
  Result.Touches = std::move(*Touches);
  for (const KernelLaunch &Each : D.Result.Launches)
    if (&Each == &L || Each.Produces)
      addVariables(*Each.Of, Result);
  for (const Reduction &Sum : L.Of->Facts.Reductions)
    Result.Inputs.erase(Sum.At.Var);
  for (const Variable *V : Result.Private) {
    Result.Inputs.erase(V);
    if (V->Within || (V->IsGlobal && V->needsOwnName()) ||
        (V->Is == Variable::Kind::Array &&
         !(D.Index.File.IsCxx && V->Bytes > 0)))
      return "has a copy of " + quote(V->Name) + " in each thread";
  }
  for (const Variable *V : Result.Inputs)
    if (!canTakeAlong(*V, D.Index.File) || !D.Index.isVisible(*V, L.Of->loop()))
      return "cannot take " + quote(V->Name) + " along";
  return Result;
}

void queueLaunches(Draft &D) {
  DataRegion &R = D.Result;
  if (R.Is != DataRegion::Kind::Kept || !D.Index.Plan.Options.chains() ||
      !R.TimeTiled.empty())
    return;
  for (const KernelLaunch &L : R.Launches)
    if (const char *Why = whyNotQueued(D, L)) {
      R.WhyNotQueued = {std::string("it ") + Why};
      return;
    }
  for (KernelLaunch &L : R.Launches) {
    if (L.Produces)
      continue;
    std::variant<QueuedLaunch, Remark> Found = queue(D, L);
    if (const Remark *Why = std::get_if<Remark>(&Found))
      R.WhyNotQueued = {"it " + *Why};
    else
      L.Queued = std::get<QueuedLaunch>(std::move(Found));
  }
  for (KernelLaunch &L : R.Launches)
    if (R.WhyNotQueued || !R.mayBeQueued())
      L.Queued.reset();
}

/// The loops that \p Plan has not tiled, and that repeat a nest of some depth.
static std::vector<const Stmt *> untiledLoops(const DataPlan &Plan) {
  std::vector<const Stmt *> Result;
  for (const DataRegion &R : Plan.DataRegions)
    for (const Stmt *Time : llvm::make_first_range(R.NotTimeTiled))
      if (llvm::any_of(R.Launches, [&](const KernelLaunch &L) {
            return Time->contains(L.Of->loop()) && L.Of->Nest.size() > 1 &&
                   !L.Of->Shape.IsRewritten;
          }))
        Result.push_back(Time);
  return Result;
}

bool lacksTimeTiles(const DataPlan &Plan) {
  return !untiledLoops(Plan).empty();
}

/// Whether \p Step ends a chain each time that the loop \p Time goes round.
static bool endsEachStep(const ManagerStep &Step, const Stmt &Time,
                         const DataPlan &Plan) {
  if (!Time.contains(*Step.At))
    return false;
  for (const Stmt *Up = Step.At; Up != &Time; Up = Up->Parent)
    if (Up->Parent->as<Branch>())
      return false;
  auto IsUsed = [&](const HostAccess &Each) {
    if (Each.IsDeferred)
      return false;
    return Each.Where == HostAccess::Form::Variable
               ? Each.Is == HostAccess::Use::Read && Each.Range.When.isTrue() &&
                     llvm::is_contained(Plan.Kept->Awaited, Each.Var) &&
                     !Step.Last
               : !Each.Var ||
                     llvm::any_of(Plan.DataRegions, [&](const DataRegion &R) {
                       return R.section(Each.Var) &&
                              (R.section(Each.Var)->IsWritten ||
                               Each.Is != HostAccess::Use::Read);
                     });
  };
  return Step.EndsChain || Step.Pauses > ManagerStep::Pause::Hide ||
         !Step.Mirrors.empty() || llvm::any_of(Step.HostAccesses, IsUsed);
}

bool chainsSteps(const DataPlan &Dynamic, const DataPlan &Static) {
  return llvm::all_of(untiledLoops(Static), [&](const Stmt *Time) {
    auto IsInTheWay = [&](const DataRegion &R) {
      if (!Time->contains(*R.Code.First))
        return false;
      return R.Is != DataRegion::Kind::Kept || !R.mayBeQueued() ||
             llvm::any_of(R.Launches.back().Queued->Touches.Each,
                          [&](const Extent &E) {
                            return E.IsWhole && R.section(E.Array)->IsWritten;
                          });
    };
    return llvm::none_of(Dynamic.DataRegions, IsInTheWay) &&
           llvm::none_of(Dynamic.Kept->Steps, [&](const ManagerStep &Step) {
             return endsEachStep(Step, *Time, Dynamic);
           });
  });
}

} // namespace looplift
