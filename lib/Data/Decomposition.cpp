// Decides which kernels can be split over ranks. The runtime chooses the
// blocks.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether \p V may be large, and changes between launches.
static bool isField(const Variable &V, const RegionIndex &Index) {
  constexpr int64_t TableBytes = 4096;
  return !(V.Bounds &&
           atMost(V.Bounds->length() * V.rowBytes(), TableBytes).isTrue()) &&
         findIn<Access>(*Index.R.Body, [&](const Access &A) {
           return A.IsWrite && A.At.Var == &V;
         });
}

/// Finds the views, and returns why the loops cannot be divided after all.
static std::optional<Reason> findAccesses(Draft &D, Decomposition &Into) {
  std::optional<Reason> Why;
  for (const auto &[At, Use] : findViews(D, Into)) {
    const Access &A = *At->as<Access>();
    if (llvm::any_of(Use.Dimensions, std::mem_fn(&Subscript::moves)))
      continue;
    const bool IsSmall =
        !Use.Dimensions.empty() &&
        llvm::all_of(Use.Dimensions, [](const Subscript &S) {
          constexpr int64_t Few = 16;
          return atMost(S.Cases.front().Offsets.length(), Few).isTrue();
        });
    if (A.IsWrite && !Why)
      Why = {"what its iterations write of " + quote(A.At.Var->Name) +
                 " is not in blocks",
             {{At->At, quote(A.Text) + " does not follow its parallel loops"}}};
    else if (!A.IsWrite && !IsSmall && isField(*A.At.Var, D.Index))
      Into.ReadsAll.push_back(At);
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
    if (Part.Doubt && (Part.IsWritten || !Part.isGuessed() ||
                       Part.mayShrink() || Part.Array->Type.HoldsAddress))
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
  for (const LastValue &Last : L.Of->Facts.LastPrivate)
    if (Last.Var->Is == Variable::Kind::Array)
      return Reason{"the last value of " + quote(Last.Var->Name) +
                    " is needed"};
  // Addresses differ between ranks.
  for (const Section &Part : D.Result.Sections)
    if (Part.IsWritten && Part.Array->Type.HoldsAddress)
      return Reason{"it writes " + quote(Part.Array->Name) +
                    ", which holds pointers"};
  for (const Capture &C : L.Captures)
    if (C.Section && llvm::any_of(D.Kernels, [&](const Kernel &K) {
          return needsOwnName(*C.Var, K.loop());
        }))
      return Reason{"it names " + quote(C.Var->Name) +
                    " with its scope, or takes its size"};
  return std::nullopt;
}

static std::optional<Reason> whyWhole(const KernelLaunch &L) {
  const LoopFacts &Facts = L.Of->Facts;
  if (L.Of->Shape.Collapse == 0)
    return Reason{"one thread runs it"};
  if (!Facts.Atomics.empty() || !Facts.ArrayReductions.empty())
    return Reason{"any of its iterations may update any element"};
  if (llvm::any_of(L.OwnObjects, [](const OwnObject &Own) {
        return Own.Is == OwnObject::Kind::Sum;
      }))
    return Reason{"it sums the members of an object"};
  if (!Facts.LastPrivate.empty() &&
      llvm::any_of(L.Of->Nest,
                   [](const Stmt *At) { return At->counting()->Downward; }))
    return Reason{"the last value of " +
                  quote(Facts.LastPrivate.front().Var->Name) + " is needed"};
  return std::nullopt;
}

/// The loops of \p K whose headers can take the bounds of a pass.
static Statements dividedLoops(const Kernel &K) {
  auto CanDivide = [](const Stmt *L) {
    return isNameable(L->counting()->Start) &&
           isNameable(tripCount(*L->counting())) && !L->loop().Header.empty();
  };
  return (K.Shape.IsRewritten ? llvm::ArrayRef(K.Nest).take_front()
                              : llvm::ArrayRef(K.Shape.Order))
      .take_while(CanDivide)
      .take_front(MostSplitDimensions);
}

/// Within a pass, the names of arrays lead to a rank's blocks, where the host
/// cannot read a bound.
static bool loadsBounds(const Kernel &K, const Decomposition &Own) {
  return !K.Facts.LastPrivate.empty() && K.Shape.Collapse > 0 &&
         llvm::any_of(K.Nest, [&](const Stmt *L) {
           return !llvm::is_contained(Own.Divided, L) &&
                  isLoaded(lastCounter(*L->counting()));
         });
}

/// Whether it writes no array, and does a fixed amount of work at each point.
static bool onlySumsUp(const DataRegion &R) {
  return llvm::none_of(R.Sections, std::mem_fn(&Section::IsWritten)) &&
         llvm::none_of(R.Rows, std::mem_fn(&RowSection::IsWritten)) &&
         !findIn(R.Code, [&](const Stmt &At) {
           return At.as<Loop>() &&
                  !llvm::is_contained(R.Launches.back().Of->Nest, &At) &&
                  !(At.counting() &&
                    withoutAssumptions(tripCount(*At.counting())).constant());
         });
}

static bool repeat(Draft &D, Reason Why) {
  Decomposition &Own = *D.Result.OverRanks;
  Own = {Decomposition::Kind::Repeated,
         std::move(Why),
         {},
         false,
         Own.Written,
         {},
         {},
         {},
         onlySumsUp(D.Result)};
  const LoopFacts &Facts = D.Result.Launches.back().Of->Facts;
  return (Facts.Atomics.empty() && Facts.ArrayReductions.empty() &&
          llvm::none_of(Facts.Reductions,
                        [](const Reduction &Sum) {
                          return Sum.At.isElement() &&
                                 !Sum.At.Var->Type.isIntegral() &&
                                 Sum.Op <= ReductionOp::Multiply;
                        })) ||
         D.fail(nullptr, "it cannot be split over ranks, which would each "
                         "round its sums in another way");
}

bool findSplit(Draft &D) {
  if (!D.Index.Plan.Options.Splits)
    return true;
  const KernelLaunch &L = D.Result.Launches.back();
  const Kernel &K = *L.Of;
  Decomposition &Own = D.Result.OverRanks.emplace();
  if (!D.nodes<TimeTiling>().empty()) {
    Own.Is = Decomposition::Kind::Tiles;
    return true;
  }
  for (const Stmt *Level : K.Nest)
    Own.Written.emplace(Level, *Level->counting());
  if (std::optional<Reason> Why = whyRepeated(D))
    return repeat(D, *Why);
  Own.IsRewritten = K.Shape.IsRewritten;
  Own.Divided = dividedLoops(K);
  if (Own.Divided.empty())
    return repeat(D, {"its header cannot be written anew"});
  for (const ReductionClause &Sum : K.Facts.ArrayReductions)
    for (const Variable *From : D.Pointers.of(*Sum.Var, K.loop()))
      Own.OnHost.insert(From);
  Own.WhyNotBlocks = whyWhole(L);
  if (!Own.WhyNotBlocks)
    Own.WhyNotBlocks = findAccesses(D, Own);
  if (Own.WhyNotBlocks) {
    Own.Is = Decomposition::Kind::Whole;
    Own.Divided.clear();
    Own.ReadsAll.clear();
    findViews(D, Own);
  }
  return !loadsBounds(K, Own) || repeat(D, {"its bounds are in an array"});
}

std::vector<Diagnostic> findPoorSplits(const DataPlan &Plan) {
  std::vector<Diagnostic> Found;
  for (const DataRegion &R : Plan.DataRegions) {
    if (!R.OverRanks)
      continue;
    const Decomposition &Own = *R.OverRanks;
    if (const std::optional<Reason> &Why = Own.WhyNotBlocks) {
      Found.push_back({Diagnostic::Level::Warning, R.splitLoop().At,
                       "kernel is not split over the ranks: " + Why->Message,
                       Why->Notes});
      Found.back().Notes.push_back(
          {R.splitLoop().At,
           Own.Is == Decomposition::Kind::Whole
               ? "each rank that holds any of its output receives all that it "
                 "uses, and runs all of it"
           : Own.SuitsHosts
               ? "if any array is large, each host runs all of it; otherwise "
                 "every rank gathers all arrays, and runs it on its device"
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

} // namespace looplift
