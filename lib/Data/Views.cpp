// Sorts the accesses of a split kernel into views, and later rewrites them.
#include "Draft.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {
namespace {

struct Sighting {
  const Stmt *At = nullptr;
  /// The kernel that holds it, if one does.
  const Kernel *In = nullptr;
  const Variable *Array = nullptr;
  BlockView::Use Use;

  const Access &access() const { return *At->as<Access>(); }
};

} // namespace

static bool isKnown(const Draft &D, const Expr &E) {
  return D.Index.isKnownBefore(E, D.Run);
}

static bool isKnown(const Draft &D, const Subscript &S) {
  auto AreKnown = [&](const Interval &I) {
    return isKnown(D, I.First) && isKnown(D, I.Last);
  };
  return isKnown(D, S.Stride) && (!S.Values || AreKnown(*S.Values)) &&
         llvm::all_of(S.Cases, [&](const IndexCase &C) {
           return isKnown(D, C.When) && AreKnown(C.Offsets);
         });
}

/// Adds \p Group, which are of one kernel at one distance from that of \p Own.
static void addSightings(Draft &D, const Decomposition &Own,
                         llvm::ArrayRef<const Touch *> Group,
                         std::vector<Sighting> &Into) {
  const Kernel &In = *Group.front()->In;
  Statements Loops = Own.Divided;
  if (&In.loop() != &D.Result.splitLoop())
    Loops = llvm::ArrayRef(In.Shape.Order).take_front(Loops.size());
  Statements Accesses;
  for (const Touch *T : Group)
    Accesses.push_back(T->At);
  NestSubscripts Found = findSubscripts(In.loop(), Loops, Accesses, D.S);
  const bool Holds = llvm::all_of(Found.Requires,
                                  [&](const Expr &E) { return isKnown(D, E); });
  for (const Expr &Condition : Holds ? Found.Requires : std::vector<Expr>{})
    require(D.Requires, Condition);
  for (auto [T, Dimensions] : llvm::zip_equal(Group, Found.Each)) {
    const Access &A = T->access();
    for (Subscript &S : Dimensions)
      for (IndexCase &C : S.Cases)
        if (C.Slope != 0) {
          const Expr Shift = T->moved(positionIn(*Loops[C.Loop])) -
                             positionIn(*Own.Divided[C.Loop]);
          C.Offsets = {C.Offsets.First + Shift * C.Slope,
                       C.Offsets.Last + Shift * C.Slope};
        }
    if (!Holds || Dimensions.size() > MostSplitDimensions ||
        !llvm::all_of(Dimensions,
                      [&](const Subscript &S) { return isKnown(D, S); }))
      Dimensions.clear();
    const bool IsCertain =
        A.IsWrite && A.At.isWhole() && A.Type.Name == A.At.Var->Type.Name &&
        runsInEachIteration(*T->At, In.loop(), Loops) &&
        llvm::none_of(Dimensions,
                      [](const Subscript &S) { return S.Values.has_value(); });
    Into.push_back({T->At,
                    T->In,
                    D.Pointers.of(*A.At.Var, D.Result.splitLoop()).front(),
                    {A.IsWrite, IsCertain, std::move(Dimensions)}});
  }
}

static std::vector<Sighting> sightingsOf(Draft &D, const Decomposition &Own,
                                         llvm::ArrayRef<Touch> Touches) {
  std::vector<std::vector<const Touch *>> Groups;
  for (const Touch &T : Touches) {
    const std::vector<const Variable *> From =
        D.Pointers.of(*T.access().At.Var, D.Result.splitLoop());
    if (From.empty() || !D.Result.section(From.front()) ||
        Own.OnHost.contains(From.front()))
      continue;
    const auto Old = llvm::find_if(Groups, [&](const auto &Group) {
      return Group.front()->In == T.In && Group.front()->Counters == T.Counters;
    });
    (Old == Groups.end() ? Groups.emplace_back() : *Old).push_back(&T);
  }
  std::vector<Sighting> Result;
  for (const auto &Group : Groups)
    addSightings(D, Own, Group, Result);
  return Result;
}

/// \p Index of the access \p At as \p Code can spell it there. A choice by
/// data, as of an upwind neighbour, goes by the local that holds it.
static std::optional<Expr> spelledIndex(const Expr &Index, const Stmt &At,
                                        const Stmt &Code) {
  if (isKnownAt(Index, At, Code))
    return Index;
  for (const auto &[Local, Value] : At.as<Access>()->Choices)
    if (const Expr Rest = withoutAssumptions(Index) - withoutAssumptions(Value);
        isKnownAt(Rest, At, Code))
      return Expr(*Local) + Rest;
  return std::nullopt;
}

/// Gives \p S the indices for its new text in \p Code, if it can have any.
static bool prepareRewrite(Sighting &S, const Stmt &Code) {
  // The declaration of a range's element names the array itself.
  if (S.Use.Dimensions.empty() || (S.In && S.In->Shape.IsRewritten) ||
      S.access().Type.Bits != S.Array->Type.Bits ||
      findIn<Loop>(Code, [](const Loop &L) { return L.Range.has_value(); }) ||
      !canReplace(*S.At, Code))
    return false;
  return llvm::all_of(S.Use.Dimensions, [&](Subscript &Each) {
    const std::optional<Expr> Spelled = spelledIndex(Each.Index, *S.At, Code);
    Each.Index = Spelled.value_or(Each.Index);
    return Spelled.has_value();
  });
}

/// Whether the two stay close together in every iteration.
static bool areOfOneStencil(const BlockView::Use &A, const BlockView::Use &B) {
  constexpr int64_t MostGap = 16;
  bool IsInner = false;
  return std::ranges::equal(
      A.Dimensions, B.Dimensions, [&](const Subscript &P, const Subscript &Q) {
        IsInner |= P.moves();
        if (P.Stride != Q.Stride || P.Cases.size() != 1 || Q.Cases.size() != 1)
          return false;
        const IndexCase &C = P.Cases.front(), &E = Q.Cases.front();
        const std::optional<int64_t> Gap =
            (C.Offsets.First - E.Offsets.First).constant();
        return C.Slope == E.Slope && C.Loop == E.Loop && Gap &&
               std::abs(*Gap) <= (IsInner ? MostGap : 0);
      });
}

static void addUse(BlockView &View, const BlockView::Use &New) {
  auto AreSame = [](const Subscript &P, const Subscript &Q) {
    return P.Stride == Q.Stride && P.Cases == Q.Cases && P.Values == Q.Values;
  };
  if (llvm::none_of(View.Uses, [&](const BlockView::Use &Old) {
        return Old.IsWrite == New.IsWrite && Old.IsCertain == New.IsCertain &&
               std::ranges::equal(Old.Dimensions, New.Dimensions, AreSame);
      }))
    View.Uses.push_back(New);
}

static void addSighting(const Sighting &S, bool IsAsWritten,
                        std::vector<BlockView> &Views) {
  auto Find = [&](auto Test) {
    return llvm::find_if(Views, [&](const BlockView &V) {
      return V.Array == S.Array && Test(V);
    });
  };
  // One text has one view.
  auto View = Find([&](const BlockView &V) {
    return IsAsWritten ||
           llvm::any_of(llvm::make_first_range(V.Indices), [&](const Stmt *At) {
             return At->as<Access>()->At == S.access().At;
           });
  });
  if (View == Views.end())
    View = Find([&](const BlockView &V) {
      return areOfOneStencil(V.Uses.front(), S.Use);
    });
  if (View == Views.end())
    View = Views.insert(View, {S.Array, {}, IsAsWritten});
  addUse(*View, S.Use);
  if (IsAsWritten || View->Indices.contains(S.At))
    return;
  for (const Subscript &Each : S.Use.Dimensions)
    View->Indices[S.At].push_back(Each.Index);
  View->Pointer.Name =
      "looplift_block" + std::to_string(View - Views.begin() + 1);
  View->Pointer.Is = Variable::Kind::Pointer;
  View->Pointer.Type = S.access().Type;
}

static bool areNamesClear(const Draft &D) {
  return llvm::all_of(D.Kernels,
                      [](const Kernel &K) { return hasClearNames(K.loop()); });
}

std::vector<std::pair<const Stmt *, BlockView::Use>>
findViews(Draft &D, Decomposition &Into) {
  const KernelLaunch &L = D.Result.Launches.back();
  std::vector<Sighting> All = sightingsOf(
      D, Into, touchesOf(D.Index.Plan.Kernels, *L.Of, !L.Fused.empty()));
  const bool AreNamesClear = areNamesClear(D);
  std::set<const Variable *> AsWritten;
  for (Sighting &S : All)
    if (!AreNamesClear || !prepareRewrite(S, S.In->loop()))
      AsWritten.insert(S.Array);
  std::vector<std::pair<const Stmt *, BlockView::Use>> Result;
  Into.Views.clear();
  for (const Sighting &S : All) {
    addSighting(S, AsWritten.contains(S.Array), Into.Views);
    Result.emplace_back(S.At, S.Use);
  }
  return Result;
}

/// The accesses in \p Code to the sections, but for those to the fields of
/// \p Of.
static Statements besideFields(const Draft &D, const Stmt &Code,
                               const Stencil &Of) {
  std::set<const Access *> OfFields;
  for (const StencilStage &Stage : Of.Stages)
    for (const FieldAccess &A : Stage.Accesses)
      OfFields.insert(A.Is);
  Statements Found;
  forEach<Access>(Code, [&](const Stmt &At, const Access &A) {
    if (A.At.isElement() && !OfFields.contains(&A) &&
        llvm::any_of(D.Pointers.of(*A.At.Var, At), [&](const Variable *From) {
          return D.Result.section(From);
        }))
      Found.push_back(&At);
  });
  return Found;
}

/// A short table, as for `w[j % 8]`, may as well be on every rank.
static void joinCases(Subscript &S) {
  constexpr int64_t Few = 4096;
  if (S.Cases.size() > 1 && atMost(S.Values->length(), Few).isTrue())
    S.Cases = {{.Offsets = *S.Values}};
}

/// Restates \p S, which follows some \p Loops of \p Stage, for the points of
/// the grid.
static void moveToGrid(Subscript &S, const StencilStage &Stage,
                       const Statements &Loops) {
  IndexCase &C = S.Cases.front();
  if (C.Slope == 0)
    return;
  C.Loop = llvm::find(Stage.Loops, Loops[C.Loop]) - Stage.Loops.begin();
  const Expr Shift = Stage.Shifts[C.Loop] * C.Slope;
  C.Offsets = {C.Offsets.First - Shift, C.Offsets.Last - Shift};
  const auto &[First, Last] = Stage.Domain.Sides[C.Loop];
  if (!S.Values)
    S.Values = {(C.Slope > 0 ? First : Last) * C.Slope + C.Offsets.First,
                (C.Slope > 0 ? Last : First) * C.Slope + C.Offsets.Last};
}

const Stmt *findViews(Draft &D, const TiledTimeLoop &B, Decomposition &Into) {
  const Stencil &Of = B.Overlapped->Of;
  for (const TiledStatement &S : B.Statements)
    if (!S.isStage() && S.Is != TiledStatement::Kind::Fused)
      if (const Statements Own = besideFields(D, *S.Code, Of); !Own.empty())
        return Own.front();
  const bool AreNamesClear = areNamesClear(D);
  for (const StencilStage &Stage : Of.Stages) {
    const Stmt &Code = *B.Statements[Stage.Statement].Code;
    Statements Loops = Stage.Loops;
    llvm::erase(Loops, nullptr);
    const Statements Accesses = besideFields(D, Code, Of);
    if (Accesses.empty())
      continue;
    NestSubscripts Found = findSubscripts(Code, Loops, Accesses, D.S);
    for (const Expr &Condition : Found.Requires)
      if (isKnown(D, Condition))
        require(D.Result.Guard, Condition);
      else
        return Accesses.front();
    for (auto [At, Dimensions] : llvm::zip_equal(Accesses, Found.Each)) {
      const Variable &Array = *At->as<Access>()->At.Var;
      llvm::for_each(Dimensions, joinCases);
      Sighting S{At, nullptr, &Array, {false, false, std::move(Dimensions)}};
      if (!AreNamesClear || S.access().IsWrite || !D.Result.section(&Array) ||
          D.Pointers.moves(Array) || !canRespell(*At, Code) ||
          !prepareRewrite(S, Code) ||
          S.Use.Dimensions.size() > MostSplitDimensions ||
          !llvm::all_of(S.Use.Dimensions, [&](const Subscript &Each) {
            return Each.Cases.size() == 1 && isKnown(D, Each);
          }))
        return At;
      for (Subscript &Each : S.Use.Dimensions)
        moveToGrid(Each, Stage, Loops);
      addSighting(S, /*IsAsWritten=*/false, Into.Views);
    }
  }
  return nullptr;
}

Expr BlockView::elementOf(const Stmt &At, size_t Number) const {
  Expr Element;
  for (const auto &[Dimension, S, Index] :
       llvm::enumerate(Uses.front().Dimensions, Indices.at(&At)))
    Element = Element +
              Index * (isFixedStride(S.Stride)
                           ? S.Stride
                           : Expr::opaque(viewStride(Number, Dimension), {}));
  return Element;
}

static void narrow(Stmt &At, const Decomposition &Own) {
  const size_t Level = llvm::find(Own.Divided, &At) - Own.Divided.begin();
  if (Level < Own.Divided.size()) {
    InductionInfo &C = *At.as<Loop>()->Count;
    C.Start = Expr::opaque(C.Downward ? passHigh(Level) : passLow(Level), {});
    C.Limit = Expr::opaque(C.Downward ? passLow(Level) : passHigh(Level), {});
  }
  for (const auto &[Number, View] : llvm::enumerate(Own.Views))
    if (View.Indices.contains(&At))
      At.as<Access>()->At = {&View.Pointer, {View.elementOf(At, Number)}};
  for (const auto &Child : At.Children)
    narrow(*Child, Own);
}

/// Narrows the statements of \p R, which are somewhere under \p At.
static void narrowUnder(Stmt &At, const DataRegion &R) {
  if (R.Code.contains(&At))
    return narrow(At, *R.OverRanks);
  for (const auto &Child : At.Children)
    if (Child->contains(*R.Code.First) || R.Code.contains(Child.get()))
      narrowUnder(*Child, R);
}

void narrowToBlocks(Region &R, Schedule &Kernels, const DataPlan &Plan) {
  for (const DataRegion &Each : Plan.DataRegions) {
    if (!Each.runsInPasses() || Each.onlyTiles())
      continue;
    narrowUnder(*R.Body, Each);
    // Tuning may have chosen loop nests, which the plan knows nothing of.
    Kernel &K = Kernels.Kernels[Kernels.indexOf(*Each.Launches.back().Of)];
    if (K.Shape.IsRewritten && !Each.OverRanks->IsRewritten)
      K.Shape = {K.Nest, static_cast<unsigned>(K.Nest.size()), false, "", ""};
  }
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
