#include "looplift/Canonicalize/Values.h"
#include "Environment.h"
#include "Induction.h"
#include "Memory.h"
#include "Recurrences.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {
namespace {

/// Where \p Condition holds, and so do its assumptions.
Expr withAssumptionsTested(const Expr &Condition) {
  Expr Result = withoutAssumptions(Condition);
  Condition.any([&](const Atom &A) {
    if (A.Is == Atom::Kind::Provided)
      Result = both(Result, withoutAssumptions(A.Args[1]));
    return false;
  });
  // Nothing has been stored in the test's temporaries yet.
  return Result.rewrite([](const Atom &A) {
    return A.Sym && A.Sym->Var->IsTemporary ? std::optional(Expr::unknown())
                                            : std::nullopt;
  });
}

class Propagation {
public:
  explicit Propagation(Region &R) : R(R), Now(R), Loads(R, Now) {
    for (Variable &V : R.variables()) {
      if (V.Scope)
        Locals[V.Scope].push_back(&V);
      if ((V.IsExposed || V.IsGlobal) && !V.IsConstant && !V.IsObject &&
          V.Is != Variable::Kind::Array)
        Shared.push_back(&V);
    }
    dropTailReturns(*R.Body, nullptr);
    forEach<Jump>(*R.Body, [&](const Stmt &, const Jump &J) {
      Targets.insert(J.Target);
    });
  }

  void run() {
    addBases(R, Now);
    dropChangingExtents();
    visit(*R.Body);
  }

private:
  /// A return at the very end of an expanded function is no jump at all.
  static void dropTailReturns(Stmt &S, const Stmt *EndOf) {
    if (const Jump *J = S.as<Jump>(); J && J->Is == Jump::Kind::Return &&
                                      J->Target && EndOf &&
                                      EndOf->contains(*J->Target))
      S.Node = Block{};
    for (const auto &Child : S.Children) {
      const bool IsTail = S.as<Branch>()
                              ? Child != S.Children.front()
                              : S.as<Block>() && Child == S.Children.back();
      const Stmt *Outermost = EndOf ? EndOf : &S;
      dropTailReturns(*Child, IsTail ? Outermost : nullptr);
    }
  }

  /// An extent describes the start of the region. Pointers that trade places
  /// keep theirs only if all have the same.
  void dropChangingExtents() {
    llvm::DenseSet<const Variable *> Written;
    std::vector<const Variable *> Moved;
    bool OnlySwaps = true;
    forEach<Access>(*R.Body, [&](const Stmt &, const Access &A) {
      if (!A.IsWrite || !A.At.isVariable())
        return;
      Written.insert(A.At.Var);
      if (A.At.Var->Is == Variable::Kind::Pointer && !A.At.Var->Scope) {
        Moved.push_back(A.At.Var);
        OnlySwaps &= A.Pointee.Subscripts == std::vector<Expr>{0};
      }
    });
    // Stated extents that are written differently may well be equal.
    if (OnlySwaps && !R.Text.empty() &&
        llvm::all_of(Moved, [](const Variable *V) { return V->HasExtent; }))
      for (const Variable *V : Moved) {
        const Interval Own = V->Bounds.value_or(Interval{});
        const Interval Common = Moved.front()->Bounds.value_or(Interval{});
        const Expr Same =
            both(equal(Own.First, Common.First), equal(Own.Last, Common.Last));
        if (!Same.isFalse()) {
          R.Assumes = both(R.Assumes, Same);
          R.variables()[V->Id].Bounds = Common;
        }
      }
    OnlySwaps &= llvm::all_of(Moved, [&](const Variable *V) {
      return V->Bounds == Moved.front()->Bounds;
    });
    for (Variable &V : R.variables())
      // A container's length changes along with its storage.
      if (V.Bounds && !V.Scope && (V.HasExtent || !V.Within) &&
          ((Written.contains(&V) && !OnlySwaps) ||
           llvm::any_of(std::array{V.Bounds->First, V.Bounds->Last},
                        [&](const Expr &E) {
                          return E.anySymbol([&](const Symbol &S) {
                            return Written.contains(S.Var);
                          });
                        })))
        V.Bounds.reset();
  }

  void visit(Stmt &S) {
    if (Access *A = S.as<Access>())
      access(S, *A);
    else if (S.as<Loop>())
      loop(S);
    else if (Branch *B = S.as<Branch>())
      branch(S, *B);
    else if (S.as<Jump>())
      S.FallsThrough = 0;
    else if (const Declaration *D = S.as<Declaration>())
      declare(S, *D);
    else if (S.as<Effect>())
      effect(S);
    else if (!S.as<MemberRef>())
      block(S);
    for (const Variable *V : Locals.lookup(&S))
      Now.remove(*V);
  }

  static const Stmt *loopAround(const Stmt &S) {
    const Stmt *Up = S.Parent;
    while (Up && (!Up->as<Loop>() || Up->loop().runsOnce()))
      Up = Up->Parent;
    return Up;
  }

  void effect(Stmt &S) {
    const Effect &E = *S.as<Effect>();
    apply(S, S);
    const Stmt *Around = loopAround(S);
    // Ahead of other loops it would make all that they touch uncertain.
    if (E.Aborts && Around && !findIn(Around->body(), [](const Stmt &Inner) {
          return Inner.Calls || (Inner.as<Loop>() && !Inner.loop().runsOnce());
        }))
      S.FallsThrough = 0;
    if (!E.Compares)
      return;
    const Variable &Result = *E.Compares->Result;
    const Place Left = Now.resolve(E.Compares->Left);
    Place Right = Now.resolve(E.Compares->Right);
    if (Left.isElement() && Left.Var == Right.Var && !Left.Var->Rows) {
      Now.assign(Result, S,
                 Left.isWhole() ? distance(Right, Left) : Expr::unknown());
      S.Node = Block{};
      return;
    }
    // A loop from one pointer to another shows that they are in one array.
    auto IsPointer = [&](const Place &P) {
      return P.Var && P.Subscripts.size() == 1 && P.Var->rank() == 1 &&
             P.isWhole() && !P.Var->IsTemporary && !P.Var->IsIterator &&
             P.Var->Type.Name == Left.Var->Type.Name;
    };
    if (!Around || !Around->test().contains(S) || !IsPointer(Left) ||
        !IsPointer(Right)) {
      Now.assign(Result, S);
      return;
    }
    Now.assign(
        Result, S,
        Left.Subscripts.front() - Right.Subscripts.front() -
            Expr::opaque(
                "(long)(" + Right.Var->Name + " - " + Left.Var->Name + ")",
                {Expr(Now.symbol(*Left.Var)), Expr(Now.symbol(*Right.Var))}));
  }

  static Expr leavesOnlyByItsEnd(const Stmt &S) {
    const bool MayJump =
        findIn(S, [&](const Stmt &Inner) { return jumpsOutOf(Inner, S); });
    return MayJump ? truth(Expr::unknown()) : Expr(1);
  }

  void block(Stmt &S) {
    for (const auto &Child : S.Children) {
      const unsigned Before = Labels;
      visit(*Child);
      S.FallsThrough = Labels == Before
                           ? both(S.FallsThrough, Child->FallsThrough)
                           : Expr(1);
    }
    if (Targets.contains(&S)) {
      applyAll(S, S);
      S.FallsThrough = leavesOnlyByItsEnd(S);
    }
  }

  void branch(Stmt &S, Branch &B) {
    visit(*S.Children[0]);
    B.Condition = truth(Now.resolve(B.Condition));
    Environment Else = Now;
    const unsigned StoresBefore = Loads.clock();
    const unsigned LabelsBefore = Labels;
    visit(*S.Children[1]);
    std::swap(Now, Else);
    visit(*S.Children[2]);
    std::swap(Now, Else);
    const Expr &AfterThen = S.thenBranch().FallsThrough;
    const Expr &AfterElse = S.elseBranch().FallsThrough;
    if (AfterThen.isFalse())
      Now = Else;
    else if (!AfterElse.isFalse())
      Now.merge(Else, B.Condition, S);
    for (const Store &Change : Loads.since(StoresBefore))
      forgetLoads(Change);
    if (Labels != LabelsBefore)
      S.FallsThrough = 1;
    else if (AfterThen == AfterElse)
      S.FallsThrough = AfterThen;
    else
      S.FallsThrough = both(either(negation(B.Condition), AfterThen),
                            either(B.Condition, AfterElse));
  }

  /// A kernel names the arrays themselves, whatever the call reached them by.
  void resolveRanges(Loop &L, Algorithm &Call) {
    for (Place &First : Call.Ranges)
      First = Now.resolve(First);
    if (Call.Counter) {
      L.Condition =
          below(Call.Counter->value(),
                distance(Call.Ranges[Call.Measured], Now.resolve(Call.End)));
      if (L.Condition.hasUnknown())
        L.WhyUncounted = Algorithm::Unmeasured;
    }
    if (Call.Reads.size() == Call.Ranges.size())
      for (const auto &[First, Read] : llvm::zip(Call.Ranges, Call.Reads)) {
        Read->At = {First.Var};
        Read->Pointee = First.Var->Is == Variable::Kind::Pointer
                            ? Place{First.Var, {0}}
                            : Place{};
      }
  }

  void loop(Stmt &S) {
    Loop &L = std::get<Loop>(S.Node);
    visit(*S.Children[0]);
    if (L.Range)
      for (Expr &Subscript : L.Range->First.Subscripts)
        Subscript = Now.resolve(Subscript);
    if (L.Library)
      resolveRanges(L, *L.Library);
    const Environment Entry = Now;
    if (!findIn(S.test(), [](const Stmt &At) {
          const Access *A = At.as<Access>();
          return At.as<Effect>() || (A && A->IsWrite && !A->At.Var) ||
                 (A && A->IsWrite && !A->At.Var->IsTemporary);
        }))
      L.EntryCondition = withAssumptionsTested(truth(Now.resolve(L.Condition)));
    const unsigned LabelsBefore = Labels;
    const StmtRun Repeated(S.test(), S.increment());
    forEach<Access>(Repeated, [&](const Stmt &, const Access &A) {
      if (A.At.isVariable() &&
          (A.Reduction == ReductionOp::And || A.Reduction == ReductionOp::Or))
        L.EntryValues[A.At.Var->Id] = Entry.value(*A.At.Var);
    });
    Recurrences Moving(R, S, Now);
    applyAll(Repeated, S);
    if (Moving.needsTrial())
      tryIteration(S, Entry, Moving);
    Moving.startIteration(Now);
    iterate(S, Entry, nullptr);
    Moving.describe();
    if (!L.Key.empty() && !fixKey(S, Entry))
      L.Key = {};
    if (Labels != LabelsBefore && L.WhyUncounted.empty())
      L.WhyUncounted = "it contains a label";
    L.IsRebuilt = L.Count && L.WhyUncounted.empty() && !L.Range && !L.Library &&
                  !L.IsFrozen && !L.Header.empty() &&
                  (L.IsRecounted || !L.WhyNotCanonical.empty());
    applyAll(Repeated, S);
    Moving.leave(Now);
    S.FallsThrough = leavesOnlyByItsEnd(S);
  }

  /// Gives the accesses of Loop::Key their first subscripts, if the loop \p S
  /// changes nothing but its counter and the position.
  static bool fixKey(Stmt &S, const Environment &Entry) {
    const Stmt *Update = findIn<Access>(
        S.body(), [](const Access &A) { return A.IsWrite && A.Selects; });
    const InductionInfo *C = S.counting();
    if (!Update || !C)
      return false;
    const Access &Assign = *Update->as<Access>();
    const Variable *Position = Assign.At.Var;
    const Expr First = Entry.value(*Position);
    auto Moves = [&](const Variable *V) {
      return V == Position || V == C->Counter->Var;
    };
    if (withoutAssumptions(Assign.Stored.value_or(0)) != Expr(*C->Counter) ||
        First.anySymbol([&](const Symbol &Sym) { return Moves(Sym.Var); }) ||
        findIn(StmtRun(S.test(), S.increment()), [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          return At.as<Effect>() ||
                 (A && A->IsWrite && !Moves(A->At.Var) &&
                  !(A->At.isVariable() && A->At.Var->IsTemporary));
        }))
      return false;
    for (std::vector<Stmt *> Open{S.Children[2].get()}; !Open.empty();) {
      Stmt &At = *Open.back();
      Open.pop_back();
      for (const auto &Child : At.Children)
        Open.push_back(Child.get());
      if (Access *A = At.as<Access>())
        for (Expr &Subscript : A->At.Subscripts)
          Subscript = Subscript.rewrite([&](const Atom &Part) {
            if (!Part.Sym || Part.Sym->Var != Position)
              return std::optional<Expr>();
            A->Selects = Assign.Selects;
            return std::optional(First);
          });
    }
    return true;
  }

  /// Visits the test, the body and the increment of the loop \p S.
  void iterate(Stmt &S, const Environment &Entry, Recurrences *Trial) {
    Loop &L = std::get<Loop>(S.Node);
    const Environment Head = Now;
    const unsigned LabelsBefore = Labels;
    auto Test = [&] {
      visit(*S.Children[1]);
      L.Condition = truth(Now.resolve(L.Condition));
    };
    if (!L.TestsLast)
      Test();
    if (Trial)
      Trial->noteTested(Now);
    visit(*S.Children[2]);
    if (Targets.contains(&S))
      applyAll(S.body(), S.body());
    const Environment Tail = Now;
    visit(*S.Children[3]);
    if (L.TestsLast)
      Test();
    if (L.WhyUncounted.empty() && Labels == LabelsBefore)
      L.WhyUncounted = count(S, Entry, Head, Tail);
  }

  /// Shows \p Moving an iteration of \p S, and puts all back as it was.
  void tryIteration(Stmt &S, const Environment &Entry, Recurrences &Moving) {
    Environment Head = Moving.startTrial(Now);
    // Each trial visits the loops inside once more.
    constexpr unsigned MaxTrials = 4;
    if (Trials == MaxTrials)
      return;
    const llvm::SaveAndRestore Depth(Trials, Trials + 1);
    std::vector<std::pair<Stmt *, decltype(Stmt::Node)>> Saved{{&S, S.Node}};
    for (size_t I = 0; I < Saved.size(); ++I)
      for (const auto &Child : Saved[I].first->Children)
        if (Child.get() != &S.init())
          Saved.emplace_back(Child.get(), Child->Node);
    const llvm::SaveAndRestore Stores(Loads.Stores);
    std::swap(Now, Head);
    iterate(S, Entry, &Moving);
    Moving.endTrial(S.loop(), Now);
    Now = std::move(Head);
    for (auto &[At, Node] : Saved) {
      At->Node = std::move(Node);
      At->FallsThrough = 1;
    }
  }

  /// \p E with the elements that the header of \p L reads in place of their
  /// temporaries.
  static Expr withLoads(const Expr &E, const Stmt &L) {
    return E.rewrite([&](const Atom &A) -> std::optional<Expr> {
      const Stmt *At = A.Sym ? A.Sym->DefinedAt : nullptr;
      if (!At || !A.Sym->Var->IsTemporary || !A.Sym->Equals ||
          !(L.init().contains(*At) || L.test().contains(*At)))
        return std::nullopt;
      const Expr Own = withLoads(*A.Sym->Equals, L);
      return isLoaded(Own) && isNameable(Own) ? std::optional(Own)
                                              : std::nullopt;
    });
  }

  /// Sets the loop's Count if it can, and returns why it has no exact one.
  static Remark count(Stmt &S, const Environment &Entry,
                      const Environment &Head, const Environment &Tail) {
    Loop &L = std::get<Loop>(S.Node);
    Remark Why = "its header does not step an integer counter";
    forEach<Access>(S.increment(), [&](const Stmt &Update, const Access &A) {
      if (!A.Stored || L.Count)
        return;
      const Variable &V = *A.At.Var;
      const Symbol &Counter = Head.symbol(V);
      if (!L.Condition.mentions(Counter) &&
          (!L.Condition.hasUnknown() && !L.Condition.isTrue()) &&
          !findIn<Access>(S.init(),
                          [&](const Access &A) { return A.At.Var == &V; }))
        return;
      if (Counter.DefinedAt != &S || &Tail.symbol(V) != &Counter ||
          Update.Parent != &S.increment() ||
          findIn(S.increment(), [&](const Stmt &Other) {
            const Access *B = Other.as<Access>();
            return B && B != &A && B->IsWrite && B->At.Var == &V;
          })) {
        if (!V.IsTemporary)
          Why = "its counter " + quote(V.Name) + " may change in the body";
        return;
      }
      Expr Start = Entry.value(V);
      if (const Symbol &First = Entry.symbol(V);
          First.Equals && Start == Expr(First) &&
          S.init().contains(*First.DefinedAt) &&
          isLoaded(withLoads(*First.Equals, S)))
        Start = withLoads(*First.Equals, S);
      L.Count =
          countLoop(S, withLoads(L.Condition, S), Counter, Start, *A.Stored);
      if (!L.Count) {
        Why = "its counter " + quote(V.Name) + " does not move by a fixed step";
        return;
      }
      L.Count->StartIsStable = !L.Count->Start.anySymbol([&](const Symbol &X) {
        return X.Var->LoadedFrom || &Head.symbol(*X.Var) != &X;
      });
      Why = L.Count->Limit.hasUnknown()
                ? "its test is not a fixed bound on " + quote(V.Name)
                : "";
    });
    return Why;
  }

  void declare(const Stmt &S, const Declaration &D) {
    if (!D.Name.empty())
      Now.forgetUsesOf(
          [&](const Variable &V) { return V.root().Name == D.Name; });
    if (!D.Var)
      return;
    Now.assign(*D.Var, S);
    // The shape is fixed here, by variables that never change.
    Variable &V = R.variables()[D.Var->Id];
    auto Fix = [&](Expr &Length) {
      Length = Length.rewrite([&](const Atom &A) -> std::optional<Expr> {
        if (A.Is == Atom::Kind::Opaque)
          return Expr::opaque(A.Text, {Expr(Now.symbol(V))});
        return A.Sym ? std::optional(Expr(Now.symbol(*A.Sym->Var)))
                     : std::nullopt;
      });
    };
    llvm::for_each(V.RowShape, Fix);
    if (V.Bounds)
      Fix(V.Bounds->Last);
  }

  void access(const Stmt &S, Access &A) {
    A.At = Now.resolve(A.At);
    if (llvm::any_of(A.At.Subscripts, std::mem_fn(&Expr::hasUnknown)))
      A.Choices = Now.choices();
    if (A.IsWrite) {
      if (A.Stored)
        A.Stored = Now.resolve(*A.Stored);
      A.Pointee = Now.resolve(A.Pointee);
      apply(S, S);
      if (A.At.isVariable())
        Now.assign(*A.At.Var, S, A.Stored, A.Pointee);
    } else if (A.At.isVariable() && A.At.Var->Is == Variable::Kind::Pointer) {
      A.Pointee = Now.resolve(Place{A.At.Var, {0}});
    } else if (A.Result && A.Result->Is == Variable::Kind::Pointer) {
      Now.assign(*A.Result, S, std::nullopt, Loads.row(A));
    } else if (A.Result) {
      const std::optional<Expr> Fixed = Loads.value(A);
      if (Fixed || !isUnconditional(S))
        Now.assign(*A.Result, S, Fixed);
      else
        Now.define(*A.Result, S).Equals = Loads.definition(A);
    }
  }

  /// Whether no test in the loops around \p S guards it, once its subscripts
  /// are known. The host may then make the read ahead of those loops.
  static bool isUnconditional(const Stmt &S) {
    auto Defines = [&](const Stmt &Code) {
      return llvm::any_of(S.as<Access>()->At.Subscripts, [&](const Expr &E) {
        return E.anySymbol([&](const Symbol &Sym) {
          return Sym.DefinedAt && Code.contains(*Sym.DefinedAt);
        });
      });
    };
    const Stmt *Around = loopAround(S);
    if (Around && !Around->body().contains(S))
      return true;
    for (const Stmt *Up = &S; Up->Parent && !Defines(*Up); Up = Up->Parent)
      if (Up->Parent->as<Branch>()
              ? Up != &Up->Parent->head()
              : llvm::any_of(Up->Parent->Children, [&](const auto &Other) {
                  return Other->Id < Up->Id && !Other->FallsThrough.isTrue();
                }))
        return false;
    return true;
  }

  void forgetLoads(const Store &Change) {
    Now.forgetUsesOf(
        [&](const Variable &V) { return Loads.isChangedBy(V, Change); });
  }

  void record(const Store &Change, const Stmt &At) {
    forgetLoads(Change);
    Loads.record(Change, At);
  }

  /// Lets all that \p Run may do take effect, at \p At.
  void applyAll(StmtRun Run, const Stmt &At) {
    llvm::DenseSet<const Variable *> Done;
    walk(Run, [&](const Stmt &S) {
      const Access *A = S.as<Access>();
      const Variable *V = A && A->At.isVariable() ? A->At.Var : nullptr;
      if (V && V->Scope && Run.contains(V->Scope))
        return;
      apply(S, At);
      if (V && A->IsWrite && Done.insert(V).second)
        Now.assign(*V, At);
    });
  }

  /// What the write or effect \p S may do to variables that it does not name.
  void apply(const Stmt &S, const Stmt &At) {
    if (const Effect *E = S.as<Effect>()) {
      if (E->IsLabel) {
        ++Labels;
        for (const Variable &V : R.variables())
          if (!V.IsTemporary && !V.IsConstant && !V.LoadedFrom &&
              V.Is != Variable::Kind::Array &&
              (!V.Scope || V.Scope->contains(S)))
            Now.assign(V, At);
        Now.forgetValuesOf([](const Variable &) { return true; });
      } else if (E->IsOpaque) {
        for (const Variable *V : Shared)
          Now.assign(*V, At);
      }
      if (E->IsLabel || E->IsOpaque)
        record({}, At);
      return;
    }
    const Access *A = S.as<Access>();
    if (!A || !A->IsWrite)
      return;
    const Variable *Named = A->At.Var;
    if (!A->At.isVariable() || !Named->IsTemporary || Named->IsGlobal)
      record({Named, A->At.isElement(), A->At.Field, A->Type}, At);
    const bool IsIndirect =
        !Named || Named->IsReference ||
        (A->At.isElement() && Named->Is == Variable::Kind::Pointer &&
         !Named->IsOwnObject);
    if (A->IsRebinding)
      return;
    for (const Variable *V : Shared) {
      if (A->At.isVariable() && (V->Within || Named->Within)) {
        if (mayChangeWith(*V, *Named))
          Now.assign(*V, At);
        continue;
      }
      if (mayReachMember(*A, *V))
        Now.assign(*V, At);
      if ((Named && V->isInLibraryClass()) || V == Named || !V->IsExposed ||
          !V->ownType().mayAlias(A->Type) ||
          !(IsIndirect || (V->IsReference && Named->IsExposed)))
        continue;
      // That an array is apart from a plain variable is tested at run time, so
      // there the symbol survives. A lone element may well be the variable, so
      // formulas are given up.
      auto IsThis = [&](const Variable &Other) { return &Other == V; };
      if (!A->At.isElement() || V->IsReference) {
        Now.assign(*V, At);
      } else if (A->At.Subscripts.back().constant()) {
        Now.forgetValuesOf(IsThis);
        Now.forgetUsesOf(IsThis);
      }
    }
  }

  Region &R;
  Environment Now;
  Memory Loads;
  llvm::DenseMap<const Stmt *, std::vector<const Variable *>> Locals;
  /// Variables that code can change without naming them.
  std::vector<const Variable *> Shared;
  llvm::DenseSet<const Stmt *> Targets;
  unsigned Labels = 0, Trials = 0;
};

} // namespace

void propagateValues(Region &R) { Propagation(R).run(); }

} // namespace looplift
