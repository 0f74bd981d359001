// Finds the fields of a time step, and the offsets at which its stages read
// them. Where a subscript could mean several points, any choice is safe: a
// guard tests that different points are different elements.
#include "Grids.h"
#include "Periods.h"
#include "TimeStep.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

const StencilStage::Output *StencilStage::output(size_t Field) const {
  const auto Found = std::ranges::find(Outputs, Field, &Output::Field);
  return Found == Outputs.end() ? nullptr : &*Found;
}

bool StencilStage::isOwn(const FieldAccess &A) const {
  return output(A.Field) && llvm::none_of(A.From, std::identity());
}

namespace {

using Kind = TiledStatement::Kind;
using Use = Period::Use;

Expr counterValue(const Stmt &L) { return Expr(*L.counting()->Counter); }

Interval valuesOf(const Stmt &L) {
  const Interval Positions = positionsOf(L);
  return L.counting()->Downward ? Interval{-Positions.Last, -Positions.First}
                                : Positions;
}

bool hasCounter(const Expr &E) {
  return E.anySymbol(std::mem_fn(&Symbol::isCounter));
}

class StencilFinder {
public:
  StencilFinder(const Schedule &Plan, const TimeTiling &Step, Period Turns)
      : Plan(Plan), Step(Step), Turns(std::move(Turns)) {}

  std::variant<Stencil, Reason> run() {
    Result.Period = Turns.Steps;
    require(Result.Requires, Turns.Requires);
    for (const Period::Turn &Each : Turns.Turns) {
      Result.Stages.push_back({Each.Statement, Each.Step});
      Result.Rank = std::max<unsigned>(Result.Rank, loopsOf(Each).size());
    }
    if (Result.Rank != 2 && Result.Rank != 3)
      return Reason{"its grid has neither two dimensions nor three"};
    // Sweeps define the fields, in which the others then find their places.
    if (!all([&](const Period::Turn &T, StencilStage &S) {
          return isHarmless(T) && (!isSweep(T) || placeSweep(T, S));
        }) ||
        !all([&](const Period::Turn &T, StencilStage &S) {
          return (isSweep(T) || placeEdge(T, S)) && findAccesses(T, S);
        }))
      return std::move(Why);
    if (!dropMoves())
      return std::move(Why);
    findHulls();
    findLiveness();
    if (Result.Grid.Sides.empty())
      return Reason{"no step uses what another has written"};
    return std::move(Result);
  }

private:
  bool fail(const Stmt &At, Remark Message) {
    Why = {std::move(Message), {{At.At, "that happens here"}}};
    return false;
  }

  bool all(llvm::function_ref<bool(const Period::Turn &, StencilStage &)> Do) {
    for (auto [Turn, Stage] : llvm::zip_equal(Turns.Turns, Result.Stages))
      if (!Do(Turn, Stage))
        return false;
    return true;
  }

  const Kernel *kernelOf(const Period::Turn &T) const {
    const TiledStatement &S = Step.Statements[T.Statement];
    return S.Is == Kind::Point ? nullptr : &Plan.Kernels[S.Launch];
  }

  const Stmt &codeOf(const Period::Turn &T) const {
    return *Step.Statements[T.Statement].Code;
  }

  const Stmt &bodyOf(const Period::Turn &T) const {
    return kernelOf(T) ? kernelOf(T)->Nest.back()->body() : codeOf(T);
  }

  Statements loopsOf(const Period::Turn &T) const {
    return kernelOf(T) ? kernelOf(T)->Shape.Order : Statements();
  }

  bool isSweep(const Period::Turn &T) const {
    return loopsOf(T).size() == Result.Rank;
  }

  bool isOfField(const Use &U) const { return Turns.Written.contains(U.Array); }

  /// The rim of a tile works on junk, which must lead to nothing but more.
  bool isHarmless(const Period::Turn &T) {
    const Kernel *K = kernelOf(T);
    if (K && (K->Shape.IsRewritten || K->SetsErrno ||
              llvm::any_of(K->Nest, [](const Stmt *L) {
                return withoutAssumptions(L->counting()->Stride) != 1;
              })))
      return fail(codeOf(T), "a nest skips points, sets 'errno', or has been "
                             "given other loops");
    if (needsDeviceRuntime(bodyOf(T)))
      return fail(codeOf(T), "a point calls a function that takes the address "
                             "of a local");
    const Stmt *Unclear = findIn(bodyOf(T), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return At.as<Loop>() ||
             (A && llvm::any_of(A->At.Subscripts, [&](const Expr &E) {
                return !isKnownInside(E, codeOf(T), loopsOf(T));
              }));
    });
    return !Unclear ||
           fail(*Unclear, Unclear->as<Loop>()
                              ? "a point has a loop of its own"
                              : "a subscript does not follow from the point");
  }

  static std::vector<Expr> pointOf(const StencilStage &S) {
    std::vector<Expr> At = S.Shifts;
    for (auto [Coordinate, L] : llvm::zip_equal(At, S.Loops))
      Coordinate = L ? Coordinate + counterValue(*L) : Coordinate;
    return At;
  }

  static void findDomain(StencilStage &S) {
    for (const auto &[L, Shift] : llvm::zip_equal(S.Loops, S.Shifts)) {
      const Interval Values = L ? valuesOf(*L) : Interval{};
      S.Domain.Sides.push_back({Values.First + Shift, Values.Last + Shift});
    }
  }

  /// The field in which \p U is nearest to the point \p At.
  std::optional<FieldAccess> locate(const Use &U,
                                    llvm::ArrayRef<Expr> At) const {
    std::optional<FieldAccess> Best;
    for (const auto &[Index, F] : llvm::enumerate(Result.Fields))
      if (const std::optional<Offsets> From =
              F.Array == U.Array
                  ? offsetsOf(*U.Index - F.Origin - indexOf(At, F.Strides),
                              F.Strides)
                  : std::nullopt;
          From && (!Best || std::abs((*From)[0]) < std::abs(Best->From[0])))
        Best = {&U.access(), Index, *From};
    return Best;
  }

  bool placeSweep(const Period::Turn &T, StencilStage &S) {
    S.Loops = loopsOf(T);
    S.Shifts.resize(Result.Rank);
    bool IsPlaced = false;
    for (const Use &U : T.Uses) {
      if (!isOfField(U) || !U.access().IsWrite)
        continue;
      Field New{U.Array, {}, {}};
      for (const Stmt *L : S.Loops)
        New.Strides.push_back(stepOf(*U.Index, *L));
      New.Origin = *U.Index - indexOf(pointOf(S), New.Strides);
      if (llvm::any_of(
              New.Strides,
              [&](const Expr &E) { return E.isFalse() || movesIn(E, T); }) ||
          movesIn(New.Origin, T))
        return fail(*U.At, "a nest does not write the point where it stands");
      const std::optional<FieldAccess> Known = locate(U, pointOf(S));
      if (!std::exchange(IsPlaced, true)) {
        S.Shifts =
            Known ? std::vector<Expr>(Known->From.begin(), Known->From.end())
                  : smallPartOf(New.Origin, New.Strides);
        New.Origin = New.Origin - indexOf(S.Shifts, New.Strides);
      }
      New.IsContracted = Step.Statements[T.Statement].Is == Kind::Fused;
      if (!Known)
        Result.Fields.push_back(std::move(New));
    }
    findDomain(S);
    return true;
  }

  bool movesIn(const Expr &E, const Period::Turn &T) const {
    return llvm::any_of(loopsOf(T), [&](const Stmt *L) {
      return E.mentions(*L->counting()->Counter);
    });
  }

  /// Puts \p S at the point \p At, if each of its loops runs along a dimension.
  bool standAt(llvm::ArrayRef<Expr> At, const Period::Turn &T,
               StencilStage &S) const {
    S.Loops.assign(Result.Rank, nullptr);
    S.Shifts = At;
    for (const Stmt *L : loopsOf(T)) {
      const size_t D =
          llvm::find_if(At, [&](const Expr &E) { return stepOf(E, *L) == 1; }) -
          At.begin();
      if (D == At.size() || S.Loops[D])
        return false;
      S.Loops[D] = L;
      S.Shifts[D] = At[D] - counterValue(*L);
    }
    return llvm::none_of(S.Shifts,
                         [&](const Expr &E) { return movesIn(E, T); });
  }

  /// How far \p S is from the points that the sweeps have.
  int64_t remoteness(const StencilStage &S) const {
    constexpr int64_t Far = 1 << 10;
    const Box &Inside = Result
                            .Stages[llvm::find_if(Turns.Turns,
                                                  [&](const Period::Turn &T) {
                                                    return isSweep(T);
                                                  }) -
                                    Turns.Turns.begin()]
                            .Domain;
    auto Size = [](const Expr &E) {
      return E.constant() ? std::abs(*E.constant())
                          : Far * std::ssize(E.terms());
    };
    int64_t Sum = 0;
    for (const auto &[L, Shift, Side] :
         llvm::zip_equal(S.Loops, S.Shifts, Inside.Sides)) {
      const Expr Before = Side.First - Shift, After = Shift - Side.Last;
      if (L)
        Sum += Size(Shift);
      else if (Before.constantTerm() > 0 || After.constantTerm() > 0 ||
               !Before.constant() || !After.constant())
        Sum += std::min(Size(Before), Size(After));
    }
    return Sum;
  }

  /// A loop along an edge, or a point, stands where it writes.
  bool placeEdge(const Period::Turn &T, StencilStage &S) {
    const Use *Anchor = nullptr;
    for (const Use &U : T.Uses)
      if (isOfField(U) &&
          (!Anchor || (U.access().IsWrite && !Anchor->access().IsWrite)))
        Anchor = &U;
    std::optional<StencilStage> Best;
    for (const Field &F : Result.Fields)
      if (const std::optional<std::vector<Expr>> At =
              Anchor && F.Array == Anchor->Array
                  ? looplift::pointOf(*Anchor->Index - F.Origin, F.Strides)
                  : std::nullopt)
        if (StencilStage Trial = S;
            standAt(*At, T, Trial) &&
            (!Best || remoteness(Trial) < remoteness(*Best)))
          Best = std::move(Trial);
    if (!Best)
      return fail(codeOf(T), "a statement has no place in its grid");
    S = std::move(*Best);
    findDomain(S);
    return true;
  }

  bool isConditional(const Stmt &At, const Period::Turn &T,
                     llvm::function_ref<bool(const Expr &)> On) const {
    for (const Stmt *Up = At.Parent; bodyOf(T).contains(*Up); Up = Up->Parent)
      if (Up->as<Branch>() && On(Up->as<Branch>()->Condition))
        return true;
    return false;
  }

  bool findAccesses(const Period::Turn &T, StencilStage &S) {
    const bool Skips = findIn(
        bodyOf(T), [&](const Stmt &At) { return jumpsOutOf(At, bodyOf(T)); });
    std::set<const Variable *> Others;
    std::set<size_t> ReadFirst, Written;
    bool IsProbe = false;
    for (const Use &U : T.Uses) {
      const Access &A = U.access();
      if (!isOfField(U)) {
        IsProbe |= A.IsWrite;
        S.OtherBytes +=
            U.Index && Others.insert(U.Array).second &&
                    llvm::all_of(loopsOf(T),
                                 [&](const Stmt *L) {
                                   return !stepOf(*U.Index, *L).isFalse();
                                 })
                ? A.Type.Bits / 8
                : 0;
        continue;
      }
      const std::optional<FieldAccess> Found = locate(U, pointOf(S));
      const bool IsHere = Found && llvm::none_of(Found->From, std::identity());
      if (!Found || (A.IsWrite && !IsHere))
        return fail(*U.At, quote(A.Text) + " is not at a small, fixed offset "
                                           "from the point");
      if (!canRespell(*U.At, codeOf(T)) || A.Type.Bits > 64 ||
          U.Array->Type.Name != A.Type.Name)
        return fail(*U.At,
                    "no register can take the place of " + quote(A.Text));
      if (leavesColumn(Found->From) && isConditional(*U.At, T, hasCounter))
        return fail(*U.At, "a test keeps " + quote(A.Text) + " inside its row");
      S.Accesses.push_back(*Found);
      if (A.IsWrite && !S.output(Found->Field))
        S.Outputs.push_back({Found->Field});
      if (IsHere && !A.IsWrite && !Written.contains(Found->Field))
        ReadFirst.insert(Found->Field);
      if (A.IsWrite && !Skips &&
          !isConditional(*U.At, T, [](const Expr &) { return true; }))
        Written.insert(Found->Field);
    }
    if (S.Accesses.empty())
      return fail(codeOf(T), "a statement has no place in its grid");
    for (StencilStage::Output &Each : S.Outputs)
      Each.KeepsOld =
          ReadFirst.contains(Each.Field) || !Written.contains(Each.Field);
    S.HasResults =
        IsProbe || (kernelOf(T) && !kernelOf(T)->Facts.Reductions.empty());
    return !IsProbe || (S.Outputs.empty() && !kernelOf(T)) ||
           fail(codeOf(T), "a statement writes both its grid and other memory");
  }

  /// Whether the read of a pointer at \p At only leads to an element of a
  /// field.
  bool isForField(const Stmt &At) const {
    return llvm::any_of(Result.Stages, [&](const StencilStage &S) {
      return llvm::any_of(S.Accesses, [&](const FieldAccess &A) {
        const Span Text = A.Is->InMacro ? A.Is->InMacro->Use : A.Is->Lvalue;
        return Text.covers({At.At, At.At + 1}) &&
               (!A.Is->InMacro || A.Is->At.Var == At.as<Access>()->At.Var);
      });
    });
  }

  /// A GPU's code cannot declare a pointer to variable-length rows. It need not
  /// move pointers at all if they lead only to fields.
  bool dropMoves() {
    const Stmt *Declares = nullptr;
    std::set<const Variable *> Moved;
    std::set<size_t> Moves;
    for (const auto &[Index, S] : llvm::enumerate(Step.Statements)) {
      if (S.Is != Kind::Shared)
        continue;
      for (const Declaration *D : declarationsOf(*S.Code))
        if (D->Var && !D->Var->rowBytes().constant())
          Declares = S.Code;
      forEach<Access>(
          *S.Code, [&, Index = Index](const Stmt &, const Access &A) {
            if (A.IsWrite && A.At.Var->Is == Variable::Kind::Pointer)
              Moves.insert(Index);
          });
      if (Moves.contains(Index))
        forEach<Access>(*S.Code, [&](const Stmt &, const Access &A) {
          if (A.IsWrite)
            Moved.insert(A.At.Var);
        });
    }
    if (!Declares)
      return true;
    for (const auto &[Index, S] : llvm::enumerate(Step.Statements))
      if (S.Is != Kind::Host && !Moves.contains(Index) &&
          findIn(*S.Code, [&](const Stmt &At) {
            const Access *A = At.as<Access>();
            return A && A->At.isVariable() && Moved.contains(A->At.Var) &&
                   (A->At.Var->Is != Variable::Kind::Pointer ||
                    !isForField(At));
          }))
        return fail(*Declares, "it declares a pointer to variable-length rows");
    Result.LeftOut = std::move(Moves);
    return true;
  }

  /// An edge or a point that is not plainly outside \p Hull is taken to be
  /// inside.
  void widen(Box &Hull, const StencilStage &S, const Offsets &From) {
    const bool IsNew = Hull.Sides.empty();
    const bool IsSweep = S.isSweep();
    for (const auto &[D, Side] : llvm::enumerate(S.Domain.Sides)) {
      const Interval New{Side.First + From[D], Side.Last + From[D]};
      Interval &Old = IsNew ? Hull.Sides.emplace_back(New) : Hull.Sides[D];
      if (IsSweep || (New.First - Old.First).constant())
        Old.First = minimum(Old.First, New.First);
      if (IsSweep || (New.Last - Old.Last).constant())
        Old.Last = maximum(Old.Last, New.Last);
      if (!IsSweep)
        require(Result.Requires, both(atMost(Old.First, New.First),
                                      atLeast(Old.Last, New.Last)));
    }
  }

  template <typename Visitor> void sweepsFirst(const Visitor &Visit) {
    for (const bool OfSweeps : {true, false})
      for (StencilStage &S : Result.Stages)
        if (S.isSweep() == OfSweeps)
          Visit(S);
  }

  void findHulls() {
    sweepsFirst([&](const StencilStage &S) {
      for (const Interval &Side : S.Domain.Sides)
        require(Result.Requires, atLeast(Side.length(), 1));
      for (const FieldAccess &A : S.Accesses) {
        widen(Result.Fields[A.Field].Used, S, A.From);
        if (A.Is->IsWrite)
          widen(Result.Fields[A.Field].Written, S, A.From);
      }
    });
    for (StencilStage &S : Result.Stages)
      for (StencilStage::Output &Each : S.Outputs) {
        Each.KeepsOld |=
            !S.Domain.holds(Result.Fields[Each.Field].Written).isTrue();
      }
  }

  void findLiveness() {
    std::set<size_t> Seen;
    for (const StencilStage &S : Result.Stages) {
      for (const FieldAccess &A : S.Accesses)
        if (!S.isOwn(A) && Seen.insert(A.Field).second)
          Result.Fields[A.Field].IsLive = true;
      for (const StencilStage::Output &Each : S.Outputs) {
        Field &F = Result.Fields[Each.Field];
        if (!Seen.insert(Each.Field).second)
          continue;
        F.IsLive = Each.KeepsOld;
        if (!F.IsLive && !F.IsContracted)
          Result.Refill = S.Step + 1;
      }
    }
    sweepsFirst([&](const StencilStage &S) {
      if (S.HasResults ||
          llvm::any_of(S.Outputs, [&](const StencilStage::Output &Each) {
            return Result.Fields[Each.Field].IsLive;
          }))
        widen(Result.Grid, S, Offsets(Result.Rank));
    });
  }

  const Schedule &Plan;
  const TimeTiling &Step;
  const Period Turns;
  Stencil Result;
  Reason Why;
};

} // namespace

std::variant<Stencil, Reason>
findStencil(const Schedule &Plan, const Stmt &Time, const TimeTiling &Step) {
  std::optional<Period> Turns = findPeriod(Time, Step);
  if (!Turns)
    return Reason{
        "its pointers or its subscripts do not repeat every few steps"};
  return StencilFinder(Plan, Step, std::move(*Turns)).run();
}

} // namespace looplift
