// The runtime decides what each rank needs, from what one iteration touches.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static Expr slopeOf(const Expr &E, const Symbol &Counter) {
  return E.substitute(Counter, Expr(Counter) + 1) - E;
}

static bool isLinear(const Piece &P, const Symbol &Counter) {
  return !P.When.mentions(Counter) &&
         llvm::none_of(std::array{P.Touched.First, P.Touched.Last},
                       [&](const Expr &E) {
                         return slopeOf(E, Counter).mentions(Counter);
                       });
}

/// Whether \p P is wider than a few steps from one iteration to the next. The
/// runtime tests that too, at the real sizes.
static bool isInterleaved(const Piece &P, const Symbol &Counter) {
  constexpr int64_t Size = 1000, Middle = 500, MostSteps = 4;
  const std::optional<int64_t> Width =
      estimate(P.Touched.length(), Size, Middle);
  const std::optional<int64_t> Step =
      estimate(slopeOf(P.Touched.First, Counter), Size, Middle);
  return isLinear(P, Counter) && Width && Step &&
         *Width > MostSteps * std::abs(*Step);
}

/// Whether two pieces belong to one stencil, and so have nothing between them.
static bool areNeighbours(const RankAccessRegion &A, const RankAccessRegion &B,
                          const Symbol &Counter) {
  constexpr int64_t MostGap = 16;
  if (A.Array != B.Array || A.IsWrite != B.IsWrite || A.Unit != B.Unit ||
      !A.Touches || !B.Touches || A.Touches->When != B.Touches->When)
    return false;
  const Interval &Own = A.Touches->Touched, &Other = B.Touches->Touched;
  const std::optional<int64_t> Gap = (Other.First - Own.First).constant();
  return Own == Other ||
         (A.IsLinear && B.IsLinear && Gap && std::abs(*Gap) <= MostGap &&
          (Other.Last - Own.Last).constant() && Own.First.mentions(Counter));
}

static void addReach(Decomposition &Into, RankAccessRegion New,
                     const Symbol &Counter) {
  for (RankAccessRegion &Old : Into.Reaches) {
    if (!New.Touches && !Old.Touches && Old.Array == New.Array &&
        Old.IsWrite == New.IsWrite)
      return;
    if (Old.Touches && New.Touches && areNeighbours(Old, New, Counter)) {
      Interval &Own = Old.Touches->Touched;
      Own = {minimum(Own.First, New.Touches->Touched.First),
             maximum(Own.Last, New.Touches->Touched.Last)};
      return;
    }
  }
  Into.Reaches.push_back(std::move(New));
}

/// Whether \p V may be large, and changes between launches.
static bool isField(const Variable &V, const RegionIndex &Index) {
  constexpr int64_t TableBytes = 4096;
  return !(V.Bounds &&
           atMost(V.Bounds->length() * V.rowBytes(), TableBytes).isTrue()) &&
         findIn<Access>(*Index.R.Body, [&](const Access &A) {
           return A.IsWrite && A.At.Var == &V;
         });
}

static std::optional<Reason> findReaches(Draft &D, Decomposition &Into) {
  const KernelLaunch &Launch = D.Result.Launches.back();
  const Stmt &L = Launch.Of->loop();
  const Symbol &Counter = *L.counting()->Counter;
  std::map<const Kernel *, RunAnalysis> Iterations;
  auto IsKnown = [&](const Expr &E) {
    // Text cannot be given another value of the counter.
    return D.Index.isKnownBefore(E.substitute(Counter, 0), D.Run) &&
           !E.any([&](const Atom &A) {
             return A.Is == Atom::Kind::Opaque &&
                    llvm::any_of(A.Args, [&](const Expr &Operand) {
                      return Operand.mentions(Counter);
                    });
           });
  };
  std::optional<Reason> Why;
  for (const Touch &T :
       touchesOf(D.Index.Plan.Kernels, *Launch.Of, !Launch.Fused.empty())) {
    const Stmt &At = *T.At;
    const Access &A = T.access();
    const std::vector<const Variable *> From = D.Pointers.of(*A.At.Var, L);
    if (From.empty() || !D.Result.section(From.front()) ||
        !T.In->loop().body().contains(At))
      continue;
    const Variable &V = *A.At.Var;
    // In `u[t % 2][i][j]` and `u[0][j]`, the first subscripts only give a
    // start.
    std::vector<Expr> Row;
    Expr Start = 0;
    Expr Unit = V.rowBytes();
    for (const auto &[Subscript, Length] :
         llvm::zip(A.At.Subscripts, V.RowShape)) {
      if (A.LeavesRow ||
          !D.Index.isKnownBefore(withoutAssumptions(Subscript), D.Run))
        break;
      Row.push_back(withoutAssumptions(Subscript));
      Start = (Start + Row.back()) * Length;
      Unit = V.Type.Bits / 8;
      for (const Expr &Inner : llvm::drop_begin(V.RowShape, Row.size()))
        Unit = Unit * Inner;
    }
    // The runtime clips to the section.
    std::optional<Footprint> Own =
        Iterations.try_emplace(T.In, D.S, T.In->loop().body())
            .first->second.footprint(&At, std::nullopt, Row);
    for (Piece &P : Own ? llvm::MutableArrayRef(Own->Pieces) : std::nullopt)
      P = {T.moved(P.When),
           {T.moved(P.Touched.First), T.moved(P.Touched.Last)}};
    const bool IsUsable =
        Own && IsKnown(Unit) && IsKnown(Start) &&
        llvm::all_of(Own->Pieces,
                     [&](const Piece &P) { return P.allOf(IsKnown); }) &&
        llvm::all_of(Own->Requires, [&](const Expr &E) {
          return D.Index.isKnownBefore(E, D.Run);
        });
    bool Moves = IsUsable;
    for (const Expr &Condition : IsUsable ? Own->Requires : std::vector<Expr>{})
      require(D.Requires, Condition);
    for (Piece P : IsUsable ? Own->Pieces : std::vector<Piece>{}) {
      P.Touched = {P.Touched.First + Start, P.Touched.Last + Start};
      Moves &= !isInterleaved(P, Counter);
      addReach(Into, {From.front(), P, Unit, A.IsWrite, isLinear(P, Counter)},
               Counter);
    }
    if (!IsUsable)
      addReach(Into, {From.front(), std::nullopt, Unit, A.IsWrite}, Counter);
    if (!Moves && A.IsWrite && !Why)
      Why = {
          "what its iterations write of " + quote(V.Name) + " is not in slabs",
          {{At.At, quote(A.Text) + " does not move along the first dimension "
                                   "with the outer loop"}}};
    else if (!Moves && !A.IsWrite && isField(V, D.Index))
      Into.ReadsAll.push_back(&At);
  }
  return Why;
}

/// What the runtime could not put on a device by itself.
static std::optional<Reason> whyRepeated(const Draft &D) {
  const KernelLaunch &L = D.Result.Launches.back();
  if (!D.Result.Rows.empty())
    return Reason{"it reaches " + quote(D.Result.Rows.front().Table->Name) +
                  " through pointers to rows"};
  if (!D.Result.Enclosures.empty())
    return Reason{"it uses an object that holds its arrays"};
  for (const Section &Part : D.Result.Sections)
    if (Part.Doubt)
      return Reason{"a test of data decides how much of " +
                    quote(Part.Array->Name) +
                    " it uses; an 'extent' would say how much there is"};
  for (const Section &Part : D.Result.Sections)
    if (Part.Array->IsLinked || Part.Array->root().IsLinked)
      return Reason{"a function that it calls uses the global " +
                    quote(Part.Array->Name)};
  if (L.Of->storesValues())
    return Reason{"where a NaN comes decides its minimum or maximum; 'fmin' "
                  "and 'fmax' would leave that open"};
  for (const Reduction &Sum : L.Of->Facts.Reductions)
    if (Sum.At.isElement())
      return Reason{"it reduces into " + quote(Sum.Text)};
  return std::nullopt;
}

static std::optional<Reason> whyOnOneRank(const KernelLaunch &L) {
  const LoopFacts &Facts = L.Of->Facts;
  if (L.Of->Shape.Collapse == 0)
    return Reason{"one thread runs it"};
  if (!Facts.Atomics.empty() || !Facts.ArrayReductions.empty())
    return Reason{"any of its iterations may update any element"};
  if (llvm::any_of(L.OwnObjects, [](const OwnObject &Own) {
        return Own.Is == OwnObject::Kind::Sum;
      }))
    return Reason{"it sums the members of an object"};
  for (const LastValue &Last : Facts.LastPrivate)
    if (Last.Var->Is == Variable::Kind::Array ||
        L.Of->loop().counting()->Downward)
      return Reason{"the last value of " + quote(Last.Var->Name) +
                    " is needed"};
  return std::nullopt;
}

bool findSplit(Draft &D) {
  if (!D.Index.Plan.Options.Splits)
    return true;
  const KernelLaunch &L = D.Result.Launches.back();
  Decomposition &Own = D.Result.OverRanks.emplace();
  Own.Whole = *L.Of->loop().counting();
  Own.WhyNotSlabs = whyRepeated(D);
  if (!Own.WhyNotSlabs &&
      (!isNameable(Own.Whole.Start) || !isNameable(tripCount(Own.Whole)) ||
       L.Of->loop().loop().Header.empty()))
    Own.WhyNotSlabs = {"its header cannot be written anew"};
  if (Own.WhyNotSlabs) {
    Own.Is = Decomposition::Kind::Repeated;
    return (L.Of->Facts.Atomics.empty() &&
            L.Of->Facts.ArrayReductions.empty() &&
            llvm::none_of(L.Of->Facts.Reductions,
                          [](const Reduction &Sum) {
                            return Sum.At.isElement() &&
                                   !Sum.At.Var->Type.isIntegral() &&
                                   Sum.Op <= ReductionOp::Multiply;
                          })) ||
           D.fail(nullptr,
                  "it cannot be split over ranks, which would each round "
                  "its sums in another way");
  }
  Own.WhyNotSlabs = whyOnOneRank(L);
  if (!Own.WhyNotSlabs)
    Own.WhyNotSlabs = findReaches(D, Own);
  if (Own.WhyNotSlabs) {
    Own.Is = Decomposition::Kind::OneRank;
    Own.Reaches.clear();
    Own.ReadsAll.clear();
    for (const Section &Part : D.Result.Sections)
      if (!Part.IsContracted)
        Own.Reaches.push_back({Part.Array, std::nullopt, 1, Part.IsWritten});
  }
  return true;
}

std::vector<Diagnostic> findPoorSplits(const DataPlan &Plan) {
  std::vector<Diagnostic> Found;
  for (const DataRegion &R : Plan.DataRegions) {
    if (!R.OverRanks)
      continue;
    const Decomposition &Own = *R.OverRanks;
    if (const std::optional<Reason> &Why = Own.WhyNotSlabs) {
      Found.push_back({Diagnostic::Level::Warning, R.splitLoop().At,
                       "kernel is not split over the ranks: " + Why->Message,
                       Why->Notes});
      Found.back().Notes.push_back(
          {R.splitLoop().At,
           Own.Is == Decomposition::Kind::OneRank
               ? "one rank receives all that it uses, holds that on its "
                 "device, "
                 "and runs it while the others wait"
               : "before each launch every rank gathers all arrays; each then "
                 "copies them to its device and runs all of it"});
    }
    std::set<const Variable *> Reported;
    for (const Stmt *At : Own.ReadsAll)
      if (const Access &A = *At->as<Access>(); Reported.insert(A.At.Var).second)
        Found.push_back({Diagnostic::Level::Warning, At->At,
                         "every rank receives and holds all of " +
                             quote(A.At.Var->Name) + " for " + quote(A.Text)});
  }
  return Found;
}

static void narrow(Stmt &At, const DataPlan &Plan) {
  for (const DataRegion &R : Plan.DataRegions)
    if (Loop *L = At.as<Loop>();
        L && L->Count && R.OverRanks && &R.splitLoop() == &At &&
        R.OverRanks->Is == Decomposition::Kind::Slabs) {
      InductionInfo &C = *L->Count;
      C.Start = Expr::opaque(C.Downward ? SlabHigh : SlabLow, {});
      C.Limit = Expr::opaque(C.Downward ? SlabLow : SlabHigh, {});
    }
  for (const auto &Child : At.Children)
    narrow(*Child, Plan);
}

void narrowToSlabs(Region &R, Schedule &Kernels, const DataPlan &Plan) {
  narrow(*R.Body, Plan);
  for (Kernel &K : Kernels.Kernels) {
    // A rank's share has another size than the kernel that was tuned.
    K.Smaller.clear();
    for (LoopNest &F : K.LoopNests)
      if (F.Tiled) {
        const Interval Own = positionsOf(*F.Shared[F.Shared.size() - 2]);
        Interval &Rows = F.Tiled->Rows;
        Rows = {maximum(Rows.First, Own.First), minimum(Rows.Last, Own.Last)};
      }
  }
}

} // namespace looplift
