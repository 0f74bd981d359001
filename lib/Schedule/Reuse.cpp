#include "Restructure.h"
#include "TimeStep.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include <cmath>

namespace looplift {

/// How far a window reaches, and how many values a thread may hold in windows.
constexpr int64_t MaxReach = 8, MaxHeldBytes = 256;
constexpr size_t MaxPlanes = 4;
constexpr int64_t MaxTableLength = 32;

std::vector<const Stmt *> readsThenStore(llvm::ArrayRef<const Stmt *> Code,
                                         const Stmt &L) {
  constexpr size_t MostAccesses = 128;
  std::vector<const Stmt *> Result;
  bool HasStored = false;
  const bool IsUnusual =
      Code.empty() ||
      findIn({*Code.front(), *Code.back()}, [&](const Stmt &At) {
        const Access *A = At.as<Access>();
        if (!A || A->At.isVariable())
          return At.as<Branch>() || At.as<Loop>() || At.as<Jump>() ||
                 At.as<Effect>() ||
                 (At.as<MemberRef>() && At.as<MemberRef>()->Named->Lambda);
        Result.push_back(&At);
        return std::exchange(HasStored, A->IsWrite) || !A->At.isElement() ||
               Result.size() > MostAccesses;
      });
  if (IsUnusual || !HasStored || !hasClearNames(L) ||
      !canRespell(*Result.back(), L) ||
      Result.back()->as<Access>()->At.Var->mayBeContracted() ||
      llvm::any_of(Result.back()->as<Access>()->At.Subscripts,
                   [](const Expr &E) { return E != withoutAssumptions(E); }))
    Result.clear();
  return Result;
}

std::optional<std::vector<int64_t>>
offsetsBetween(llvm::ArrayRef<Expr> From, llvm::ArrayRef<Expr> To,
               llvm::ArrayRef<const Stmt *> Loops) {
  struct Stride {
    size_t Loop = 0, Dimension = 0;
    Term Leading;
  };
  std::vector<Stride> Strides;
  for (const auto &[Index, L] : llvm::enumerate(Loops))
    for (const auto &[Dimension, Subscript] : llvm::enumerate(From))
      if (const Expr Step = stepOf(Subscript, *L); !Step.isFalse()) {
        if (Step.anySymbol([](const Symbol &S) { return S.isCounter(); }))
          return std::nullopt;
        Strides.push_back({Index, Dimension, Step.terms().front()});
        break;
      }
  // As with digits, the longest stride goes first.
  llvm::stable_sort(Strides, [](const Stride &A, const Stride &B) {
    return std::pair(A.Leading.Factors.size(),
                     std::abs(A.Leading.Coefficient)) >
           std::pair(B.Leading.Factors.size(), std::abs(B.Leading.Coefficient));
  });
  std::vector<Expr> Left;
  for (const auto &[Old, New] : llvm::zip_equal(From, To))
    Left.push_back(withoutAssumptions(New) - withoutAssumptions(Old));
  std::vector<int64_t> Offsets(Loops.size());
  for (const Stride &S : Strides) {
    const Expr Unit(std::vector{Term{1, S.Leading.Factors}});
    for (const Term &T : Left[S.Dimension].terms())
      if (Expr(std::vector{Term{1, T.Factors}}) == Unit)
        Offsets[S.Loop] =
            std::llround(static_cast<double>(T.Coefficient) /
                         static_cast<double>(S.Leading.Coefficient));
    for (auto [Rest, Old] : llvm::zip_equal(Left, From))
      Rest = Rest - stepOf(Old, *Loops[S.Loop]) * Offsets[S.Loop];
  }
  if (!llvm::all_of(Left, std::mem_fn(&Expr::isFalse)))
    return std::nullopt;
  return Offsets;
}

/// Whether one counter can stand for all the loops of \p K.
static bool canFlatten(const Kernel &K) {
  llvm::StringSet<> Names;
  return !K.Pinned.Collapse && !K.loop().spelling().IsExpression &&
         llvm::all_of(K.Nest, [&](const Stmt *L) {
           const InductionInfo &C = *L->counting();
           const Variable &Counter = counterOf(*L);
           return !L->loop().Library && !L->loop().Header.empty() &&
                  isPlainNumber(Counter.Type) && !Counter.Within &&
                  Names.insert(Counter.Name).second && isNameable(C.Start) &&
                  isNameable(tripCount(C)) &&
                  !findIn<Declaration>(L->init(), [&](const Declaration &D) {
                    return !D.Name.empty() && D.Var != &Counter &&
                           !L->loop().Range;
                  });
         });
}

static bool canBeBare(const Kernel &K) {
  auto AddsAtomically = [](const Reduction &Sum) {
    const Variable &V = *Sum.At.Var;
    return isPlainSum(Sum) && !V.IsGlobal && !V.IsReference &&
           (V.Type.Bits == 32 || V.Type.Bits == 64);
  };
  return !isPinned(K.Pinned) && K.Facts.ArrayReductions.empty() &&
         K.Facts.LastPrivate.empty() &&
         llvm::all_of(K.Facts.Reductions, AddsAtomically) &&
         !needsDeviceRuntime(K.loop());
}

namespace {

class ReuseFinder {
public:
  explicit ReuseFinder(const Kernel &K)
      : K(K), Order(K.Shape.Order), Body(K.Nest.back()->body()) {}

  Reuse run() {
    std::map<const Variable *, Statements, ById> Reads;
    forEach<Access>(Body, [&](const Stmt &At, const Access &A) {
      if (A.At.isElement() && isOuter(*A.At.Var, K.loop()))
        Reads[A.At.Var].push_back(&At);
    });
    std::vector<const Access *> Certain, Early;
    for (const auto &[V, All] : Reads) {
      const bool IsWritten = storesTo(Body, *V);
      if (!IsWritten && addTable(*V, All))
        continue;
      const bool IsConstant = !IsWritten && isUnchanged(*V, Reads);
      for (const Stmt *At : All) {
        const Access &A = *At->as<Access>();
        if ((!IsConstant && !precedesStores(*At)) || !canRespell(*At, K.loop()))
          continue;
        if (IsConstant && A.Type.Is == ValueType::Kind::Floating &&
            (A.Type.Bits == 32 || A.Type.Bits == 64))
          Result.Cached.push_back(&A);
        if (!alwaysRuns(*At, /*InLoops=*/false))
          continue;
        Early.push_back(&A);
        if (IsConstant)
          Certain.push_back(&A);
      }
    }
    if (Order.size() >= 2) {
      forEach<Access>(Body, [&](const Stmt &At, const Access &A) {
        if (A.At.isElement() && canFollow(At))
          Result.Followed.push_back(&A);
      });
      if (K.Facts.LastPrivate.empty()) {
        findColumns(Early);
        findPlanes(Certain);
      }
    }
    return std::move(Result);
  }

private:
  /// Whether neither \p V nor an array that may be the same is written.
  bool
  isUnchanged(const Variable &V,
              const std::map<const Variable *, Statements, ById> &All) const {
    return llvm::none_of(llvm::make_first_range(All), [&](const Variable *W) {
      return storesTo(Body, *W) &&
             (W == &V ||
              (mayOverlap(V, *W) && !V.IsRestrict && !W->IsRestrict &&
               llvm::none_of(K.Facts.Aliases, [&](const AliasPair &P) {
                 return P.Written == W && P.Other == &V &&
                        P.MayBeSame.isFalse();
               })));
    });
  }

  bool isCopied(const Variable &V) const {
    auto IsOfV = [&](const ReductionClause &Sum) { return Sum.Var == &V; };
    return llvm::is_contained(K.Facts.Private, &V) ||
           llvm::any_of(K.Facts.ArrayReductions, IsOfV) ||
           llvm::any_of(K.Facts.Reductions,
                        [&](const Reduction &Sum) { return Sum.At.Var == &V; });
  }

  /// The address is worked out whether or not the access runs, so that must not
  /// trap.
  bool canFollow(const Stmt &At) const {
    auto MayTrap = [](const Atom &Part) {
      return Part.Is == Atom::Kind::Opaque ||
             ((Part.Is == Atom::Kind::Div || Part.Is == Atom::Kind::Rem) &&
              !Part.Args[1].constant());
    };
    const Place &Element = At.as<Access>()->At;
    return !isCopied(*Element.Var) &&
           llvm::all_of(Element.Subscripts,
                        [&](const Expr &E) {
                          return isKnownInside(E, K.loop(), K.Nest) &&
                                 isKnownInside(stepOf(E, *Order.front()),
                                               K.loop(), {}) &&
                                 !withoutAssumptions(E).any(MayTrap);
                        }) &&
           canRespell(At, K.loop());
  }

  /// No other iteration writes what \p At reads, as the loops are parallel. So
  /// it may be read earlier if its own iteration has not written yet.
  bool precedesStores(const Stmt &At) const {
    return K.Facts.Atomics.empty() && !isCopied(*At.as<Access>()->At.Var) &&
           !findIn(Body, [&](const Stmt &Other) {
             const Access *A = Other.as<Access>();
             return Other.Id <= At.Id && A && A->IsWrite && !A->At.isVariable();
           });
  }

  /// With \p InLoops, that may be in loops of constant bounds.
  bool alwaysRuns(const Stmt &At, bool InLoops) const {
    for (const Stmt *Up = &At; Up != &Body; Up = Up->Parent) {
      const Stmt &Parent = *Up->Parent;
      const InductionInfo *C = Parent.counting();
      if (Parent.as<Branch>() ||
          (Parent.as<Loop>() && !(InLoops && C && runsAtAll(*C).isTrue())))
        return false;
    }
    return !findIn<Jump>(Body, [&](const Jump &J) {
      return (!J.Target || J.Target->contains(At));
    });
  }

  /// The values of \p E, if it follows only short loops inside the kernel.
  std::optional<std::pair<int64_t, int64_t>> rangeOf(const Expr &E) const {
    if (const std::optional<int64_t> Value = E.constant())
      return std::pair(*Value, *Value);
    const Stmt *L = nullptr;
    E.anySymbol([&](const Symbol &S) {
      L = S.isCounter() ? S.DefinedAt : nullptr;
      return L != nullptr;
    });
    if (!L || !Body.contains(*L) || !L->counting() ||
        L->counting()->Stride != 1 || !stepOf(E, *L).constant() ||
        !tripCount(*L->counting()).constant())
      return std::nullopt;
    const InductionInfo &C = *L->counting();
    const auto One = rangeOf(E.substitute(*C.Counter, C.Start));
    const auto Other = rangeOf(E.substitute(*C.Counter, C.Limit));
    if (!One || !Other)
      return std::nullopt;
    return std::pair(std::min(One->first, Other->first),
                     std::max(One->second, Other->second));
  }

  bool addTable(const Variable &V, const Statements &Reads) {
    if (V.rank() != 1 || V.Within || V.Rows || V.needsOwnName() || V.IsGlobal ||
        V.IsReference || V.IsIterator || !isPlainNumber(V.Type))
      return false;
    Table New{&V, MaxTableLength, 0};
    for (const Stmt *At : Reads) {
      const Access &A = *At->as<Access>();
      const auto Range = rangeOf(A.At.Subscripts.front());
      if (!Range || Range->first < 0 || Range->second >= MaxTableLength ||
          !alwaysRuns(*At, /*InLoops=*/true) || !canRespell(*At, K.loop()))
        return false;
      New = {&V, std::min(New.First, Range->first),
             std::max(New.Last, Range->second)};
    }
    // A local array takes its name, so all that uses the name must subscript
    // it.
    size_t Named = 0;
    forEach<Access>(K.loop(), [&](const Stmt &, const Access &A) {
      Named += A.At.isVariable() && A.At.Var == &V ? 1 : 0;
    });
    if (Named == Reads.size())
      Result.Tables.push_back(New);
    return Named == Reads.size();
  }

  /// The reads among \p All that are \p Centre moved along \p Loops.
  static Window around(const Access &Centre, llvm::ArrayRef<const Access *> All,
                       llvm::ArrayRef<const Stmt *> Loops) {
    Window W{&Centre, {}, {}, {}};
    for (const Access *A : All)
      if (A->At.Var == Centre.At.Var)
        if (const auto Offsets =
                offsetsBetween(Centre.At.Subscripts, A->At.Subscripts, Loops);
            Offsets && llvm::all_of(*Offsets, [](int64_t Offset) {
              return std::abs(Offset) <= MaxReach;
            }))
          W.Reads.push_back({A, *Offsets});
    measure(W, Loops.size());
    return W;
  }

  static void measure(Window &W, size_t Dimensions) {
    W.Low.assign(Dimensions, 0);
    W.High.assign(Dimensions, 0);
    for (const Window::Neighbour &N : W.Reads)
      for (size_t D = 0; D < Dimensions; ++D) {
        W.Low[D] = std::min(W.Low[D], N.Offsets[D]);
        W.High[D] = std::max(W.High[D], N.Offsets[D]);
      }
  }

  /// A team may load only what some iteration reads: a box, or else a cross.
  static void trimToCross(Window &W) {
    auto Has = [&](int64_t Row, int64_t Column) {
      return llvm::any_of(W.Reads, [&](const Window::Neighbour &N) {
        return N.Offsets == std::vector{Row, Column};
      });
    };
    W.HasCorners = Has(W.Low[0], W.Low[1]) && Has(W.Low[0], W.High[1]) &&
                   Has(W.High[0], W.Low[1]) && Has(W.High[0], W.High[1]);
    if (W.HasCorners)
      return;
    llvm::erase_if(W.Reads, [](const Window::Neighbour &N) {
      return N.Offsets[0] != 0 && N.Offsets[1] != 0;
    });
    measure(W, 2);
  }

  static void drop(std::vector<const Access *> &From, const Window &W) {
    llvm::erase(From, W.Centre);
    for (const Window::Neighbour &N : W.Reads)
      llvm::erase(From, N.Read);
  }

  void findColumns(std::vector<const Access *> Left) {
    int64_t Held = 0;
    while (countsUpByOne(*Order.front()) && !Left.empty()) {
      Window W = around(*Left.front(), Left, Order.front());
      drop(Left, W);
      const int64_t Bytes =
          (W.High[0] - W.Low[0] + 1) * (W.Centre->Type.Bits / 8);
      if (W.Low == W.High || Held + Bytes > MaxHeldBytes)
        continue;
      Held += Bytes;
      Result.Columns.push_back(std::move(W));
    }
  }

  void findPlanes(const std::vector<const Access *> &Certain) {
    const llvm::ArrayRef<const Stmt *> Plane = Order.take_back(2);
    if (!countsUpByOne(*Plane[0]) || !countsUpByOne(*Plane[1]) ||
        !K.Facts.Reductions.empty() || !K.Facts.ArrayReductions.empty())
      return;
    for (std::vector<const Access *> Left = Certain;
         !Left.empty() && Result.Planes.size() < MaxPlanes;) {
      const Window All = around(*Left.front(), Left, Plane);
      drop(Left, All);
      if (All.Reads.size() < 3)
        continue;
      // The arms of a cross meet at the read that is nearest the middle.
      auto Distance = [&](const Window::Neighbour &N) {
        return std::abs((2 * N.Offsets[0]) - All.Low[0] - All.High[0]) +
               std::abs((2 * N.Offsets[1]) - All.Low[1] - All.High[1]);
      };
      std::vector<const Access *> Members;
      Members.reserve(All.Reads.size());
      for (const Window::Neighbour &N : All.Reads)
        Members.push_back(N.Read);
      Window W =
          around(*std::ranges::min_element(All.Reads, {}, Distance)->Read,
                 Members, Plane);
      trimToCross(W);
      if (W.Reads.size() >= 3 && W.Low != W.High)
        Result.Planes.push_back(std::move(W));
    }
  }

  const Kernel &K;
  llvm::ArrayRef<const Stmt *> Order;
  const Stmt &Body;
  Reuse Result;
};

} // namespace

static Reuse findReuse(const Kernel &K) {
  // Each read is compared with every access.
  constexpr unsigned MaxStatements = 4000;
  const Stmt &L = K.loop();
  const bool IsUnusual = findIn(L, [](const Stmt &At) {
    return (At.as<MemberRef>() && At.as<MemberRef>()->Named->Lambda) ||
           (At.as<Effect>() && At.as<Effect>()->NeedsSplitDirective);
  });
  if (IsUnusual || L.EndId - L.Id > MaxStatements || !hasClearNames(L))
    return {};
  return ReuseFinder(K).run();
}

void linearizeLaunches(Schedule &Plan, Solver &S) {
  constexpr int64_t Warp = 32;
  for (Kernel &K : Plan.Kernels) {
    if (!Plan.Options.restructures() || !Plan.Options.For.isGpu() ||
        !K.canBeShaped() || !canFlatten(K))
      continue;
    Reuse &Found = K.Reused.emplace(findReuse(K));
    if ((!Found.Cached.empty() || !Found.Columns.empty() ||
         !Found.Planes.empty() || !Found.Followed.empty()) &&
        !assumeExactSubscripts(K, S))
      Found = {};
    K.Shape.IsFlat =
        !K.Shape.IsRewritten && (K.Nest.size() > 1 || !Found.Tables.empty());
    K.Shape.Streams = K.Shape.IsFlat && !Found.Columns.empty();
    // A team then finds the rows beside its own in its first cache.
    if (K.Shape.Streams && K.Nest.size() == 3 && !Found.Planes.empty() &&
        K.Facts.LastPrivate.empty() &&
        iterations(*K.Shape.Order.back()).value_or(Warp) >= Warp)
      K.Shape.Patches = KernelShape::Patch::Tiled;
    K.Shape.IsBare = K.Shape.IsFlat && canBeBare(K);
  }
}

} // namespace looplift
