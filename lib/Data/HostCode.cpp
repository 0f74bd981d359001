// Host code inside a data region. The device owns the mapped arrays; the host
// borrows the ranges that it touches.
#include "Draft.h"
#include "HostAnalysis.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

using Move = Transfer::Kind;

/// One transfer for two whose ranges touch.
static std::optional<Transfer> joined(Transfer A, const Transfer &B) {
  if (A.Array != B.Array || !A.Range || !B.Range || A.IsOfRows || B.IsOfRows ||
      !A.Element.empty() || !B.Element.empty() ||
      A.Range->When != B.Range->When)
    return std::nullopt;
  Interval &Own = A.Range->Touched;
  const Interval &Other = B.Range->Touched;
  if (!(Own.First - Other.First).constant() ||
      !(Own.Last - Other.Last).constant() ||
      !both(atMost(Own.First, Other.Last + 1),
            atMost(Other.First, Own.Last + 1))
           .isTrue())
    return std::nullopt;
  Own = {minimum(Own.First, Other.First), maximum(Own.Last, Other.Last)};
  A.NeedsClipping |= B.NeedsClipping;
  return A;
}

namespace {
struct Needs {
  std::vector<Transfer> Fetches, Stores;
  /// The first effect of each kind.
  const Stmt *Opaque = nullptr, *Throws = nullptr, *Frees = nullptr;

  bool isEmpty() const { return Fetches.empty() && Stores.empty() && !Opaque; }

  void add(const Transfer &New) {
    std::vector<Transfer> &List = New.Is == Move::Fetch ? Fetches : Stores;
    auto Holds = [](const Transfer &A, const Transfer &B) {
      if (A.IsOfRows != B.IsOfRows)
        return false;
      if (A.Array != B.Array || !A.Range || !B.Range)
        return A.Array == B.Array && !A.Range && !B.Range;
      return A.Range->Touched == B.Range->Touched && A.Element == B.Element &&
             A.NeedsClipping == B.NeedsClipping &&
             (A.Range->When.isTrue() || A.Range->When == B.Range->When);
    };
    if (llvm::any_of(List,
                     [&](const Transfer &Old) { return Holds(Old, New); }))
      return;
    // A range keeps its place, ahead of those whose bounds are read from it.
    for (size_t I = 0; I < List.size(); ++I)
      if (std::optional<Transfer> Both = joined(List[I], New)) {
        List[I] = std::move(*Both);
        for (size_t J = List.size(); --J > I;)
          if (std::optional<Transfer> All = joined(List[I], List[J])) {
            List[I] = std::move(*All);
            List.erase(List.begin() + static_cast<ptrdiff_t>(J));
          }
        return;
      }
    List.push_back(New);
  }
};
} // namespace

/// The sections that the host access \p At may touch.
static std::vector<const Section *> sectionsBehind(const Draft &D,
                                                   const Stmt &At) {
  const Access &A = *At.as<Access>();
  std::vector<const Section *> Found;
  if (A.At.isVariable() || D.Detached.contains(A.At.Var) ||
      (A.At.Var && A.At.Var->Rows && mayTouchRows(D, A)))
    return Found;
  const std::vector<const Variable *> From =
      A.At.Var ? D.Pointers.of(*A.At.Var, At)
               : std::vector<const Variable *>{nullptr};
  for (const Section &Part : D.Result.Sections)
    if (llvm::any_of(From, [&](const Variable *Origin) {
          if (Origin == Part.Array)
            return true;
          if (!A.Type.mayAlias(Part.Array->Type) ||
              (Part.IsTable && !A.Type.HoldsAddress && A.At.isWhole()))
            return false;
          return Origin ? mayOverlap(*Origin, *Part.Array)
                        : Part.Array->Is == Variable::Kind::Pointer ||
                              Part.Array->IsExposed;
        }))
      Found.push_back(&Part);
  return Found;
}

static void borrow(Draft &D, const Stmt &At, HostAnalysis &Local,
                   StmtRun Around, Needs &Into) {
  const Access &A = *At.as<Access>();
  const std::vector<const Section *> Behind = sectionsBehind(D, At);
  const bool MayBeStale =
      llvm::any_of(Behind, [](const Section *Part) { return Part->IsWritten; });
  if (Behind.empty() || (!A.IsWrite && !MayBeStale))
    return;
  const Variable *V = A.At.Var;
  std::optional<HostAnalysis::Rows> Range;
  if (V && !V->Rows && !V->IsIterator && D.Index.isVisible(*V, *Around.First) &&
      !D.Index.changesIn(*V, Around))
    Range = Local.rows(At, V->Bounds);
  // Stores come after the code.
  auto IsStable = [&](const Expr &E) { return D.Index.isStableIn(E, Around); };
  const Remark Why = "the host " + std::string(A.IsWrite ? "writes" : "reads") +
                     " " + quote((A.Text.empty() && V ? V->Name : A.Text));
  auto Add = [&](Transfer T, bool IsOverwritten) {
    T.Why = Why;
    T.For = &At;
    if (MayBeStale && !IsOverwritten)
      Into.add(T);
    T.Is = Move::Store;
    if (A.IsWrite)
      Into.add(T);
  };
  auto CannotTest = [&](const Expr &Condition, bool CountersRange) {
    return Condition.anySymbol([&](const Symbol &Sym) {
      return D.Run.contains(Sym.DefinedAt)
                 ? !CountersRange || !Sym.isCounter()
                 : !D.Index.isVisible(*Sym.Var, *D.Run.First);
    });
  };
  // What the range rests on has to be tested when the data region starts.
  if (!Range ||
      llvm::any_of(Range->Assumptions,
                   [&](const Expr &E) { return CannotTest(E, true); }) ||
      llvm::any_of(Range->Requires,
                   [&](const Expr &E) { return CannotTest(E, false); }) ||
      !llvm::all_of(Range->Pieces,
                    [&](const Piece &P) { return P.allOf(IsStable); })) {
    for (const Section *Part : Behind)
      Add({Move::Fetch, Part->Array}, false);
    return;
  }
  for (const Expr &Condition : Range->Requires)
    require(D.Requires, Condition);

  const std::vector<const Variable *> From = D.Pointers.of(*V, At);
  // This also puts the assumptions, over all iterations, into the guard.
  const std::optional<Footprint> Ever = D.Analysis.footprint(&At, V->Bounds);
  const bool IsInside =
      Ever && Ever->Requires.empty() &&
      llvm::all_of(From, [&](const Variable *Origin) {
        const Section *Own = D.Result.section(Origin);
        return Own && !Own->Doubt &&
               Own->Mapped.covers(*Ever, D.S, D.Result.HasData);
      });
  std::vector<Expr> Element = Local.element(At).value_or(std::vector<Expr>{});
  const bool IsOneElement =
      IsInside && !Element.empty() && llvm::all_of(Element, IsStable) &&
      (V->rank() == 1 || (!V->HasClassRows && Local.isCertain(At)));
  Element.erase(Element.begin(),
                IsOneElement ? Element.begin() + 1 : Element.end());
  const bool IsOverwritten =
      A.IsWrite && MayBeStale &&
      !findIn(Around, [&](const Stmt &J) { return jumpsOutOf(J, Around); }) &&
      (IsOneElement ? A.At.isWhole() && Local.isCertain(At)
                    : Local.overwrites(*V, *Range));
  for (const Piece &P : Range->Pieces)
    Add({Move::Fetch, V, P, Element, !IsInside}, IsOverwritten);
}

/// One element if it is known, and otherwise all rows.
static void borrowRows(Draft &D, const Stmt &At, HostAnalysis &Local,
                       StmtRun Around, Needs &Into) {
  const Access &A = *At.as<Access>();
  if (!mayTouchRows(D, A))
    return;
  Transfer T{Move::Fetch};
  T.IsOfRows = true;
  T.For = &At;
  T.Why = "the host " + std::string(A.IsWrite ? "writes" : "reads") + " " +
          quote(A.Text);
  const Variable *V = A.At.Var;
  if (V && !V->IsIterator && D.Index.isVisible(V->table(), *Around.First) &&
      !D.Index.changesIn(V->table(), Around) && Local.isCertain(At) &&
      Local.element(At) == A.At.Subscripts &&
      llvm::all_of(A.At.Subscripts, [&](const Expr &E) {
        return D.Index.isStableIn(E, Around);
      })) {
    // The range says whether the access happens at all.
    const auto Range = Local.rows(At, std::nullopt);
    if (Range && Range->Pieces.size() == 1 &&
        D.Index.isStableIn(Range->Pieces.front().When, Around)) {
      T.Array = V;
      T.Range = Range->Pieces.front();
      T.Element = A.At.Subscripts;
    }
  }
  if (llvm::any_of(D.Result.Rows,
                   [](const RowSection &Part) { return Part.IsWritten; }))
    Into.add(T);
  T.Is = Move::Store;
  if (A.IsWrite)
    Into.add(T);
}

/// What \p Code needs, as transfers that can be placed around \p Around.
static Needs needsOf(Draft &D, StmtRun Code, StmtRun Around) {
  Needs Found;
  HostAnalysis Local(D.Index, Around);
  descend(Code, [&](const Stmt &At) {
    if (const Effect *E = At.as<Effect>()) {
      Found.Opaque = Found.Opaque || !E->IsOpaque ? Found.Opaque : &At;
      Found.Throws = Found.Throws || !E->MayThrow ? Found.Throws : &At;
      Found.Frees = Found.Frees || !E->MayFree ? Found.Frees : &At;
    } else if (At.as<Access>() && !Found.Opaque) {
      borrow(D, At, Local, Around, Found);
      borrowRows(D, At, Local, Around, Found);
    }
    return !D.Index.Plan.isKernel(At);
  });
  return Found;
}

/// The user's statement that is just the jump \p J, if code can go before it.
static const Stmt *statementOf(const Stmt &J) {
  const Stmt &Own = *J.Parent;
  return Own.Source && Own.Source->IsJump && Own.Source->IsEditable ? &Own
                                                                    : nullptr;
}

/// Whether transfers can go inside \p At, where they happen only if needed.
static bool isDivisible(Draft &D, const Stmt &At) {
  if (At.as<Loop>() || !At.Source || (!At.as<Branch>() && !At.Source->IsBraced))
    return false;
  return llvm::all_of(At.Children, [&](const auto &Child) {
    if (Child->Source)
      return Child->Source->IsEditable;
    const Needs Header = needsOf(D, *Child, At);
    return !Header.Opaque && Header.Stores.empty() &&
           (At.as<Branch>() || Header.isEmpty()) &&
           !findIn(*Child,
                   [&](const Stmt &J) { return jumpsOutOf(J, *Child); });
  });
}

static bool mustSuspend(Draft &D, StmtRun Unit) {
  bool Throws = false;
  bool Stores = false;
  return findIn(Unit, [&](const Stmt &At) {
    if (const Effect *E = At.as<Effect>()) {
      Throws |= E->MayThrow;
      if (E->IsOpaque)
        return true;
    } else if (const Access *A = At.as<Access>()) {
      Stores |=
          A->IsWrite && (!sectionsBehind(D, At).empty() || mayTouchRows(D, *A));
    }
    // An exception would skip the copy of what the host has written.
    return (Throws && Stores) || (jumpsOutOf(At, D.Run) && !statementOf(At));
  });
}

static bool isExit(const Stmt &At, StmtRun Run) {
  return !At.Children.empty() && statementOf(*At.Children.back()) == &At &&
         jumpsOutOf(*At.Children.back(), Run);
}

/// The sections that \p Unit cannot reach, although it calls unknown code.
static std::vector<const Variable *> sparedBy(const Draft &D, StmtRun Unit) {
  if (!D.Result.Rows.empty() || !D.Result.Enclosures.empty() ||
      findIn(Unit, [&](const Stmt &At) {
        const Effect *E = At.as<Effect>();
        return jumpsOutOf(At, Unit) || (E && E->IsOpaque && !E->IsUnseen);
      }))
    return {};
  const bool TouchesAny = findIn(Unit, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    if (!A || A->At.isVariable() || A->Type.AliasKey == "text")
      return false;
    return !A->At.Var || A->At.Var->root().Scope
               ? !sectionsBehind(D, At).empty()
               : A->At.Var->escapeInfo().has_value();
  });
  std::vector<const Variable *> Spared;
  for (const Section &Part : D.Result.Sections)
    if (!TouchesAny && Part.Array->canStayMapped())
      Spared.push_back(Part.Array);
  return Spared;
}

static bool planUnit(Draft &D, StmtRun Unit) {
  HostStep Step{Unit, {}, {}};
  const bool Suspends = mustSuspend(D, Unit);
  if (Suspends && !D.Result.Rows.empty() && !Unit.Last->FallsThrough.isFalse())
    return D.fail(Unit.First, "host code may change the rows of " +
                                  quote(D.Result.Rows.front().Table->Name));
  if (Suspends) {
    const Stmt *Cause =
        findIn<Effect>(Unit, [](const Effect &E) { return E.IsOpaque; });
    Transfer Pause{Move::Suspend};
    Pause.Why = Cause ? "the host " + Cause->as<Effect>()->What
                      : "the host may leave the region here";
    Pause.For = Cause ? Cause : Unit.First;
    Pause.Spared = sparedBy(D, Unit);
    Step.Before = {Pause};
    Pause.Is = Move::Resume;
    Step.After = {Pause};
    D.Result.MayThrow |= !Pause.Spared.empty() && D.Index.File.HasExceptions;
  } else {
    const Needs Own = needsOf(D, Unit, Unit);
    Step.Before = Own.Fetches;
    Step.After = Own.Stores;
    D.Result.MayThrow |= Own.Throws != nullptr;
  }
  std::vector<HostStep> Jumps;
  bool ComesBack = !Unit.Last->FallsThrough.isFalse();
  if (findIn(Unit, [&](const Stmt &J) {
        if (!jumpsOutOf(J, Unit))
          return false;
        const bool Leaves = jumpsOutOf(J, D.Run);
        ComesBack |= !Leaves;
        std::vector<Transfer> First =
            Leaves && Suspends ? std::vector<Transfer>{} : Step.After;
        if (Leaves && !Suspends)
          First.push_back({Move::Leave});
        if (!First.empty() && !statementOf(J))
          return !D.fail(&J, "a macro jumps out of code that changes an array");
        if (!First.empty())
          Jumps.push_back({*statementOf(J), First, {}});
        return false;
      }))
    return false;
  if (const Stmt *Frees =
          findIn<Effect>(Unit, [](const Effect &E) { return E.MayFree; });
      Frees && ComesBack)
    return D.fail(Frees, "it " + Frees->as<Effect>()->What);
  if (Unit.Last->FallsThrough.isFalse())
    Step.After.clear();
  if (!Step.Before.empty() || !Step.After.empty()) {
    for (const Stmt *End : {Unit.First, Unit.Last})
      if (!End->Source || !End->Source->IsEditable)
        return D.fail(
            End, "host code that uses an array shares a macro with other code");
    if (!D.Index.File.canRepeat(Unit.text()))
      return D.fail(Unit.First,
                    "host code is divided by a preprocessor directive");
    D.Result.Steps.push_back(std::move(Step));
  }
  llvm::append_range(D.Result.Steps, Jumps);
  return true;
}

/// Tests and increments cannot have directives in them. What they read is
/// fetched before the statement, and again at the end of each iteration.
static bool planHeaders(Draft &D, const Stmt &At) {
  HostStep Outside{At, {}, {}};
  std::vector<Transfer> Repeated;
  for (const auto &Child : At.Children) {
    if (Child->Source)
      continue;
    const bool IsFirst = Child == At.Children.front();
    const Needs Header = needsOf(D, *Child, IsFirst ? *Child : At);
    D.Result.MayThrow |= Header.Throws != nullptr;
    if (Header.Opaque)
      return D.fail(Header.Opaque, "it " + Header.Opaque->as<Effect>()->What);
    if (!Header.Stores.empty() ||
        findIn(*Child, [&](const Stmt &J) { return jumpsOutOf(J, *Child); }))
      return D.fail(Child.get(),
                    "a test or an increment changes an array, or jumps");
    llvm::append_range(Outside.Before, Header.Fetches);
    if (!IsFirst)
      llvm::append_range(Repeated, Header.Fetches);
  }
  if (Outside.Before.empty())
    return true;
  if (!At.Source || !At.Source->IsEditable ||
      (!Repeated.empty() &&
       (!At.as<Loop>() || !At.body().spelling().IsEditable)))
    return D.fail(&At, "a test in a macro reads an array");
  D.Result.Steps.push_back(std::move(Outside));
  if (Repeated.empty())
    return true;
  D.Result.Steps.push_back({At.body(), {}, Repeated});
  return !findIn(At.body(), [&](const Stmt &J) {
    const Jump *To = J.as<Jump>();
    return To && To->Is == Jump::Kind::Continue && To->Target == &At &&
           !D.fail(&J, "'continue' leads to a test that reads an array");
  });
}

/// The kernels in an expression only read, and run between the transfers for
/// the rest of the statement \p At.
static bool checkExpressionKernels(Draft &D, const Stmt &At) {
  const unsigned Last = D.Index.Plan.kernelsIn(At).back().loop().Id;
  return (!mustSuspend(D, At) &&
          !findIn(At,
                  [&](const Stmt &Inner) {
                    const Access *A = Inner.as<Access>();
                    return jumpsOutOf(Inner, At) ||
                           (A && A->IsWrite && Inner.Id < Last &&
                            (!sectionsBehind(D, Inner).empty() ||
                             mayTouchRows(D, *A)));
                  })) ||
         D.fail(
             &At,
             "an algorithm shares a statement with code that needs its data");
}

/// Whether \p At is a simple statement that does no more than borrow.
static bool isPlain(Draft &D, const Stmt &At) {
  return At.as<Block>() && At.Source && At.Source->IsEditable &&
         !At.Source->IsBraced &&
         !findIn(At,
                 [&](const Stmt &Inner) {
                   return Inner.as<Loop>() || jumpsOutOf(Inner, At);
                 }) &&
         !mustSuspend(D, At);
}

/// How many statements at the start of \p Siblings can share their transfers,
/// with no range any less exact for it.
static size_t countSharing(Draft &D, llvm::ArrayRef<const Stmt *> Siblings) {
  constexpr size_t Most = 16;
  size_t Count = 0;
  for (const auto &[I, Next] : llvm::enumerate(Siblings.take_front(Most))) {
    const StmtRun Joint(*Siblings.front(), *Next);
    if (!isPlain(D, *Next) || mustSuspend(D, Joint) ||
        !D.Index.File.canRepeat(Joint.text()))
      break;
    const Needs Own = needsOf(D, *Next, *Next);
    if (Own.isEmpty() && I == 0)
      break;
    const std::vector<Expr> Before = D.Requires;
    const Needs Moved = needsOf(D, *Next, Joint);
    auto AreAlike = [](const Transfer &A, const Transfer &B) {
      return A.Array == B.Array && A.Range.has_value() == B.Range.has_value() &&
             (!A.Range || A.Range->Touched == B.Range->Touched) &&
             A.Element == B.Element;
    };
    if (!std::ranges::equal(Own.Fetches, Moved.Fetches, AreAlike) ||
        !std::ranges::equal(Own.Stores, Moved.Stores, AreAlike)) {
      D.Requires = Before;
      break;
    }
    Count = Own.isEmpty() ? Count : I + 1;
  }
  return Count;
}

static bool planStatement(Draft &D, const Stmt &At) {
  if (D.Index.Plan.isKernel(At))
    return true;
  const bool HasKernels = !D.Index.Plan.kernelsIn(At).empty();
  if (HasKernels && isExpressionStatement(At))
    return checkExpressionKernels(D, At) && planUnit(D, At);
  if (!HasKernels && isExit(At, D.Run)) {
    D.Result.Steps.push_back({At, {{Move::Leave}}, {}});
    return true;
  }
  if (!HasKernels && !isDivisible(D, At))
    return planUnit(D, At);
  std::vector<const Stmt *> Parts;
  Parts.reserve(At.Children.size());
  for (const auto &Child : At.Children)
    Parts.push_back(Child.get());
  // Nothing can go between the header of a range-based loop and its element.
  if (At.as<Block>() && At.Parent->as<Loop>() && Parts.size() == 2 &&
      !Parts.front()->Source && Parts.back()->Source) {
    const Needs Element = needsOf(D, *Parts.front(), At);
    return Element.isEmpty()
               ? planStatement(D, *Parts.back())
               : D.fail(&At,
                        "a range-based loop reads an array that kernels write");
  }
  // The cases of a switch are branches that the user did not write.
  if (At.as<Block>() && (Parts.empty() || Parts.front()->Source))
    return planHostCode(D, Parts);
  if (At.as<Block>())
    return D.fail(&At, "its kernels are in a 'switch'");
  return planHeaders(D, At) && llvm::all_of(Parts, [&](const Stmt *Part) {
           return !Part->Source || planStatement(D, *Part);
         });
}

bool planHostCode(Draft &D, llvm::ArrayRef<const Stmt *> Siblings) {
  if (D.Result.Sections.empty() && D.Result.Rows.empty() &&
      D.Result.Globals.empty())
    return true;
  while (!Siblings.empty()) {
    const Stmt &First = *Siblings.front();
    size_t Count = 0;
    auto IsHostOnly = [&](const Stmt *At) {
      return D.Index.Plan.kernelsIn(*At).empty();
    };
    // Once everything is back on the host, leave it there until the next
    // kernel.
    if (IsHostOnly(&First) && !isExit(First, D.Run) && mustSuspend(D, First) &&
        !isDivisible(D, First) && sparedBy(D, First).empty())
      Count = Siblings.take_while(IsHostOnly).size();
    else
      Count = countSharing(D, Siblings);
    if (Count > 0 ? !planUnit(D, {First, *Siblings[Count - 1]})
                  : !planStatement(D, First))
      return false;
    Count = std::max<size_t>(Count, 1);
    Siblings = Siblings.drop_front(Count);
  }
  return true;
}

} // namespace looplift
