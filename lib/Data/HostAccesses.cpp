#include "HostAccesses.h"
#include "HostAnalysis.h"
#include "Mirrors.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

using Pause = ManagerStep::Pause;
using Use = HostAccess::Use;
using Form = HostAccess::Form;

/// As in KeptRows.inc.
constexpr int64_t ShortTableBytes = 256;

/// Whether the scalar \p V may be an element of an array, or a part of one.
/// Arrays of records that hold addresses are never kept.
bool mayBeInArray(const Variable &V) {
  if (V.Is == Variable::Kind::Pointer && !V.IsIterator)
    return V.Within ? V.Within->Is == Subobject::Kind::Pointee : V.IsReference;
  if (V.Is != Variable::Kind::Scalar || V.IsObject || V.isInLibraryClass())
    return false;
  for (const Variable *Up = &V;; Up = Up->Within->Owner) {
    if (Up->Type.HoldsAddress)
      return false;
    const bool IsIndirect = Up->Within
                                ? Up->Within->Is == Subobject::Kind::Pointee
                                : Up->IsReference;
    if (Up->Is == Variable::Kind::Array || IsIndirect || !Up->Within)
      return Up->Is == Variable::Kind::Array || IsIndirect;
  }
}

bool isShortTable(const Variable &V) {
  return V.Is == Variable::Kind::Array && V.Bytes > 0 &&
         V.Bytes <= ShortTableBytes;
}

class Collector {
public:
  Collector(const RegionIndex &Index, const Stmt &Code)
      : Index(Index), Code(Code), Local(Index, Code) {}

  ManagerStep host() {
    if (!Index.Plan.Options.Splits)
      Step.Mirrors = findMirrors(Index, Code);
    descend(Code, [&](const Stmt &At) { return visit(At); });
    for (const Stmt *Write : Replaced)
      if (MayDropStorage && llvm::none_of(Step.Mirrors, [&](const Mirror &M) {
            return M.To == Write->as<Access>()->At.Var;
          }))
        evict(*Write);
    return finish();
  }

  ManagerStep launch(const DataRegion &R) {
    forEach<Access>(Code, [&](const Stmt &At, const Access &A) {
      if (!A.At.isVariable() || !isOuter(*A.At.Var, Code))
        return;
      if (Index.Awaited.contains(A.At.Var))
        add({Use::Read, Form::Variable, A.At.Var, A.Type}, At);
      // OpenMP would leave the result in a mapped array that holds the
      // variable.
      else if (A.IsWrite && A.At.Var->IsReference && mayBeInArray(*A.At.Var))
        add({Use::Evict, Form::Variable, A.At.Var, A.Type}, At);
      else
        scalar(At, A);
    });
    std::vector<Expr> OnHost = R.Guard;
    for (const Section &Part : R.Sections)
      for (const Piece &P : Part.Mapped.Pieces)
        OnHost.insert(OnHost.end(), {P.When, P.Touched.First, P.Touched.Last});
    forEach<Loop>(Code, [&](const Stmt &, const Loop &L) {
      if (L.Count)
        OnHost.insert(OnHost.end(),
                      {L.Count->Start, L.Count->Limit, L.Count->Stride});
    });
    for (const Inspection &Each : R.Inspections)
      for (const Symbol *Input : Each.Code.Inputs)
        OnHost.emplace_back(*Input);
    for (const NoAliasCheck &Pair : R.NoAliasChecks)
      OnHost.push_back(Pair.MayBeSame);
    for (const Expr &E : OnHost)
      E.anySymbol([&](const Symbol &Sym) {
        loaded(*Sym.Var);
        return false;
      });
    Step.IsShared = llvm::any_of(Step.HostAccesses, [](const HostAccess &L) {
      return L.Is == Use::Write;
    });
    return finish();
  }

private:
  bool visit(const Stmt &At) {
    if (Index.Plan.isKernel(At)) {
      Step.IsShared = true;
      return false;
    }
    if (At.Calls && At.Calls->IsFollowed)
      return call(At, *At.Calls);
    if (const Effect *E = At.as<Effect>())
      effect(At, *E);
    else if (const Access *A = At.as<Access>())
      access(At, *A);
    else if (const Jump *J = At.as<Jump>(); J && J->Is == Jump::Kind::Exit)
      add({Use::Evict, Form::AtExit}, At);
    else if (At.Source && At.Source->ReturnsStorage)
      pause(Pause::All, At, "returns an object that owns memory");
    else if (const Declaration *D = At.as<Declaration>();
             D && At.Parent != &Code && (!D->Owns.empty() || D->OwnsMore))
      Owner = &At;
    return true;
  }

  /// Returns whether the function's effects count as the caller's.
  bool call(const Stmt &At, const Call &C) {
    if (!C.IsDirect) {
      pause(Pause::Hide, At,
            "calls " + quoteCallee(C.Name) +
                " from code that is not translated");
      return true;
    }
    if (C.PassesTemporary)
      pause(Pause::All, At,
            "passes " + quote(C.Name) + " a temporary that holds an array");
    Step.IsShared |= C.Launches;
    if (!C.File.empty() && !llvm::is_contained(Step.Foreign, C.Key))
      Step.Foreign.push_back(C.Key);
    MayDropStorage |= findIn<Effect>(At, [](const Effect &E) {
                        return (E.MakesContainer || E.IsOpaque);
                      }) != nullptr;
    HasActed = true;
    return false;
  }

  void pause(Pause How, const Stmt &At, Remark Why) {
    if (How <= Step.Pauses)
      return;
    Step.Pauses = How;
    Step.PauseAt = &At;
    Step.WhyPaused = std::move(Why);
  }

  void effect(const Stmt &At, const Effect &E) {
    const bool IsFirstAct = !std::exchange(HasActed, HasActed || E.IsOpaque);
    MayDropStorage |= E.MakesContainer;
    Step.Allocates |= E.Allocates;
    Step.EndsChain |= E.ReadsClock && Index.Plan.Options.chains();
    if (E.Freed && isDeclaredInside(*E.Freed) && !Step.IsShared)
      return;
    if (E.Freed && Index.isVisible(*E.Freed, Code) &&
        Index.isKnownBefore(E.FreedBytes, Code)) {
      HostAccess L{At.Parent == &Code ? Use::Forget : Use::Evict, Form::Bytes,
                   E.Freed};
      L.Range.Touched = {0, E.FreedBytes - 1};
      add(L, At);
    } else if (!E.FreedPointer.empty() && IsFirstAct && isCertain(At) &&
               canRestate(E.FreedPointer)) {
      HostAccess L{E.KeepsContents ? Use::Evict : Use::Forget,
                   Form::Allocation};
      L.Lvalue = E.FreedPointer;
      add(L, At);
    } else if (E.IsOnce && At.Parent == &Code) {
      Step.PausesOnce |= E.IsOpaque;
    } else if (!E.Unless.empty() && isWholeStatement(At, E.Tested)) {
      Step.PausesUnless.push_back(E.Unless);
    } else if (E.IsOpaque) {
      pause(E.IsUnseen ? Pause::Escaped : Pause::All, At, E.What);
    } else if (E.IsStated) {
      pause(Pause::Hide, At, E.What);
    }
  }

  /// Whether the call \p At, through the pointer \p Callee, is all that may
  /// change anything in the code, so that the pointer can be tested first.
  bool isWholeStatement(const Stmt &At, Span Callee) const {
    return At.Parent->Parent == &Code &&
           !findIn(Code,
                   [&](const Stmt &Other) {
                     const Access *A = Other.as<Access>();
                     return Other.Id < At.Id &&
                            ((Other.as<Effect>() && Other.At != At.At) ||
                             (A && A->IsWrite &&
                              !(A->At.Var && A->At.Var->IsTemporary)));
                   }) &&
           !Index.File.Source.slice(Callee).contains('\n');
  }

  bool isDeclaredInside(const Variable &V) const {
    const Variable &Root = V.root();
    return (Root.Scope && Code.contains(*Root.Scope)) ||
           (Root.DeclaredAt && Code.contains(*Root.DeclaredAt));
  }

  void access(const Stmt &At, const Access &A) {
    const Variable *V = A.At.Var;
    if (!A.At.isVariable()) {
      if (mayBeKept(A) && Step.Mirrors.empty())
        elements(At, A);
    } else if (A.IsWrite && !A.IsRebinding && V->Within &&
               V->Within->IsStorage) {
      MayDropStorage |= A.Frees && !isDeclaredInside(*V);
      if (!isDeclaredInside(*V))
        Replaced.push_back(&At);
    } else if (!A.IsRebinding) {
      scalar(At, A);
    }
    HasActed |= A.IsWrite &&
                !(A.At.isVariable() && V->IsTemporary && isDeclaredInside(*V));
  }

  bool mayBeKept(const Access &A) const {
    const Variable *V = A.At.Var;
    // The host's copy of a table is always right, and a short one is not kept.
    if (A.Type.Is == ValueType::Kind::Pointer)
      return A.IsWrite && (!V || (V->Type.Is == ValueType::Kind::Pointer &&
                                  !V->Rows && !isShortTable(*V)));
    if (A.Type.AliasKey == "text")
      return false;
    if (!V)
      return true;
    if (V->Type.HoldsAddress && !A.At.IsVague &&
        A.Type.Is != ValueType::Kind::Other)
      return false;
    if (V->IsOwnObject && isDeclaredInside(*V) && !V->Rows)
      return false;
    if (V->Is != Variable::Kind::Array || !V->IsOwnObject || V->IsExposed ||
        V->IsGlobal)
      return true;
    // Only code that names it can reach it.
    return findIn(*Index.R.Body, [&](const Stmt &At) {
      const Access *Other = At.as<Access>();
      if (!Other || Other->At.Var != V)
        return false;
      const Stmt *Up = &At;
      while (Up && !Index.Plan.isKernel(*Up) && !Up->isFollowedCall())
        Up = Up->Parent;
      return Up != nullptr;
    });
  }

  void scalar(const Stmt &At, const Access &A) {
    const Variable &V = *A.At.Var;
    if (Index.Awaited.contains(&V) && !isDeclaredInside(V))
      await(At, A);
    if (!mayBeInArray(V) || (isDeclaredInside(V) && !V.IsRebound) ||
        (V.Is == Variable::Kind::Pointer && !A.IsWrite))
      return;
    add({A.IsWrite ? Use::Write : Use::Read,
         Index.staysInPlace(V, Code) ? Form::Variable : Form::Anywhere, &V,
         A.Type},
        At);
  }

  /// In `t % 10 == 0 && residual < limit`, most steps need not wait.
  void await(const Stmt &At, const Access &A) {
    HostAccess L{isOverwrite(At, A) ? Use::Overwrite : Use::Read,
                 Form::Variable, A.At.Var, A.Type};
    for (const Stmt *Up = &At; Up != &Code; Up = Up->Parent)
      if (const Branch *B = Up->Parent->as<Branch>();
          B && Up != &Up->Parent->head())
        for (const Expr &Test : conjuncts(Up == &Up->Parent->thenBranch()
                                              ? truth(B->Condition)
                                              : negation(B->Condition)))
          if (Test == withoutAssumptions(Test) && !isLoaded(Test) &&
              Index.isKnownBefore(Test, Code) &&
              !Test.anySymbol([&](const Symbol &Sym) {
                return Index.Awaited.contains(Sym.Var) ||
                       (Sym.Var->Within && !Sym.Var->IsConstant);
              }))
            L.Range.When = both(L.Range.When, Test);
    add(L, At);
  }

  /// A size such as `dims[0]`, which the host reads from its own memory.
  void loaded(const Variable &V) {
    if (!V.LoadedFrom || V.LoadedFrom->Type.HoldsAddress ||
        !Index.isVisible(V, Code))
      return;
    const bool HasAddress =
        !llvm::StringRef(V.Name).ends_with(")") && V.Type.Bits % 8 == 0;
    add({Use::Read, HasAddress ? Form::Variable : Form::Anywhere, &V, V.Type},
        Code);
  }

  /// Whether \p At happens exactly once each time that the code runs.
  bool isCertain(const Stmt &At) const {
    for (const Stmt *Up = &At; Up != &Code; Up = Up->Parent)
      if (!Up->Parent->as<Block>() && Up != Up->Parent->Children.front().get())
        return false;
    return !findIn(Code, [&](const Stmt &J) {
      return J.Id < At.Id && J.as<Jump>() && !J.contains(At) &&
             jumpsOutOf(J, Code);
    });
  }

  bool isOverwrite(const Stmt &At, const Access &A) const {
    return A.IsWrite && A.At.isWhole() && isCertain(At) &&
           !findIn<Effect>(Code, [](const Effect &E) { return E.MayThrow; });
  }

  void elements(const Stmt &At, const Access &A) {
    const Variable *V = A.At.Var;
    HostAccess L{A.IsWrite ? Use::Write : Use::Read, Form::Anywhere, V, A.Type};
    const bool IsFixed =
        V && !V->IsIterator && Index.isVisible(V->table(), Code) &&
        !Index.isHiddenIn(V->table(), Code) && !isMovedBefore(V->table(), At);
    if (!A.Lvalue.empty() && !HasActed && isCertain(At) &&
        canRestate(A.Lvalue)) {
      L.Where = Form::Written;
      L.Lvalue = A.Lvalue;
    } else if (IsFixed && (V->rank() == 1 || V->Rows || !V->HasClassRows) &&
               Local.element(At) == A.At.Subscripts &&
               (!V->Rows || isCertain(At))) {
      L.Where = Form::Element;
      L.Subscripts = A.At.Subscripts;
    } else if (IsFixed && !V->Rows && addRanges(At, L)) {
      return;
    }
    if (L.Where != Form::Anywhere && isOverwrite(At, A))
      L.Is = Use::Overwrite;
    add(L, At);
  }

  /// Whether \p Text means the same ahead of the code, and has no effects.
  bool canRestate(Span Text) const {
    const llvm::StringRef Words = Index.File.Source.slice(Text);
    bool Result = !Words.contains('\n') && !findIn(Code, [&](const Stmt &At) {
      return At.as<Effect>() && Text.covers({At.At, At.At + 1});
    });
    forEachWord(Words, [&](llvm::StringRef Word) {
      Result &= llvm::none_of(Index.Declarations.lookup(Word),
                              [&](const Stmt *D) { return Code.contains(*D); });
    });
    return Result;
  }

  /// Whether the code may change where \p Array points before \p At uses it.
  bool isMovedBefore(const Variable &Array, const Stmt &At) const {
    return (HasActed || !isCertain(At)) && Array.Is == Variable::Kind::Pointer
               ? Index.changesIn(Array, Code)
               : Array.Within && HasActed && !Index.staysInPlace(Array, Code);
  }

  bool addRanges(const Stmt &At, HostAccess L) {
    const auto Range = Local.rows(At, L.Var->Bounds);
    if (!Range)
      return false;
    for (const Expr &Condition :
         llvm::concat<const Expr>(Range->Assumptions, Range->Requires))
      L.Requires = both(L.Requires, Condition);
    if (!Index.isKnownBefore(L.Requires, Code))
      return false;
    if (L.Is == Use::Write && Range->Pieces.size() == 1 &&
        L.Requires.isTrue() && Local.overwrites(*L.Var, *Range))
      L.Is = Use::Overwrite;
    L.Where = Form::Range;
    for (const Piece &P : Range->Pieces) {
      L.Range = P;
      add(L, At);
    }
    return true;
  }

  /// The container that \p Write gives other storage may free its old one.
  void evict(const Stmt &Write) {
    const Variable &V = *Write.as<Access>()->At.Var;
    if (!V.Bounds || !Index.staysInPlace(V, Code) ||
        !Index.isKnownBefore(V.Bounds->Last, Code)) {
      pause(Pause::All, Write, "may reallocate " + quote(V.Name));
      return;
    }
    HostAccess L{Use::Evict, Form::Range, &V};
    L.Range.Touched = *V.Bounds;
    add(L, Write);
  }

  static bool isSamePlace(const HostAccess &A, const HostAccess &B) {
    if (A.Where != B.Where)
      return false;
    if (A.Where == Form::Anywhere)
      return A.Type.Is == B.Type.Is &&
             A.Type.AliasKey.empty() == B.Type.AliasKey.empty();
    return A.Var == B.Var && A.Subscripts == B.Subscripts &&
           A.Lvalue == B.Lvalue && A.Requires == B.Requires &&
           A.Range.When == B.Range.When && A.Range.Touched == B.Range.Touched;
  }

  void add(HostAccess New, const Stmt &For) {
    New.For = &For;
    if (New.Where == Form::Anywhere && New.Type.Is == ValueType::Kind::Pointer)
      New.Where = Form::Tables;
    for (HostAccess &Old : Step.HostAccesses)
      if (isSamePlace(Old, New) &&
          (Old.Is < Use::Evict) == (New.Is < Use::Evict)) {
        if (Old.Is != New.Is)
          Old.Is = New.Is < Use::Evict ? Use::Write : Use::Evict;
        Old.For = New.Is == Use::Read ? Old.For : &For;
        return;
      }
    Step.HostAccesses.push_back(std::move(New));
  }

  ManagerStep finish() {
    if (Step.IsShared && Owner)
      pause(Pause::All, *Owner,
            "declares an array where its end cannot be noted");
    for (HostAccess &L : Step.HostAccesses) {
      if (!Step.IsShared)
        break;
      if (L.Where == Form::Anywhere || !L.Requires.isTrue())
        pause(Pause::All, *L.For,
              "uses memory that cannot be traced, in between kernels");
      L.Is = L.Is == Use::Overwrite ? Use::Write
             : L.Is == Use::Forget  ? Use::Evict
                                    : L.Is;
    }
    // What one host access reads may be what another is going to overwrite.
    llvm::stable_sort(
        Step.HostAccesses, [](const HostAccess &A, const HostAccess &B) {
          return std::max(A.Is, Use::Write) < std::max(B.Is, Use::Write);
        });
    if (Step.Pauses == Pause::All)
      Step.HostAccesses.clear();
    if (Step.Pauses != Pause::None) {
      // Functions that are hidden from the data manager run on the host. Those
      // behind a pointer reach no more than unknown code does.
      const Effect *Cause = Step.PauseAt->as<Effect>();
      if (findIn(Code, [&](const Stmt &At) {
            return (At.isFollowedCall() &&
                    !(Cause && !Cause->Unless.empty() &&
                      Cause->Tested.covers({At.At, At.At + 1}))) ||
                   Index.Plan.isKernel(At);
          })) {
        Step.Pauses = Pause::All;
        Step.HostAccesses.clear();
      }
      Step.Foreign.clear();
      Step.IsShared = false;
    }
    return std::move(Step);
  }

  const RegionIndex &Index;
  const Stmt &Code;
  HostAnalysis Local;
  ManagerStep Step;
  /// The code has changed something by now, so text may mean another element
  /// than it did at the start.
  bool HasActed = false;
  /// Writes to the pointers of containers, and whether any storage may end.
  std::vector<const Stmt *> Replaced;
  bool MayDropStorage = false;
  const Stmt *Owner = nullptr;
};

} // namespace

Remark purposeOf(const HostAccess &L) {
  const Access *A = L.For->as<Access>();
  if (L.Where == Form::AtExit)
    return "may end the program";
  if (L.Where == Form::Allocation)
    return L.For->as<Effect>()->What;
  if (L.Is >= Use::Evict && L.Where != Form::Variable)
    return (A ? "may reallocate " : "frees ") + quote(L.Var->Name);
  const std::string Text = A && !A->Text.empty() ? A->Text
                           : L.Var               ? L.Var->Name
                                                 : "memory";
  return (L.Is == Use::Read ? "reads " : "writes ") + quote(Text);
}

ManagerStep needsOfHost(const RegionIndex &Index, const Stmt &Code) {
  return Collector(Index, Code).host();
}

ManagerStep needsOfLaunch(const RegionIndex &Index, const DataRegion &R) {
  ManagerStep All;
  for (const Stmt *Code : R.Code.statements()) {
    ManagerStep Own = Collector(Index, *Code).launch(R);
    if (Own.Pauses != Pause::None)
      return Own;
    All.IsShared |= Own.IsShared;
    llvm::append_range(All.HostAccesses, Own.HostAccesses);
  }
  return All;
}

} // namespace looplift
