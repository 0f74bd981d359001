// Sources, probes and results that are only passed on need not end a chain.
#include "HostAccesses.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

using Kind = Deferral::Kind;
using Form = HostAccess::Form;
using Op = Assignment::Op;

/// The accesses that \p At makes itself, outside the functions that it follows.
static std::vector<const Stmt *> ownAccesses(const Stmt &At) {
  std::vector<const Stmt *> Result;
  descend(At, [&](const Stmt &Inner) {
    if (Inner.as<Access>())
      Result.push_back(&Inner);
    return !Inner.isFollowedCall();
  });
  return Result;
}

/// The one place that \p At writes, or null.
static const Access *targetOf(const Stmt &At) {
  const Access *Result = nullptr;
  for (const Stmt *Each : ownAccesses(At)) {
    const Access &A = *Each->as<Access>();
    if (!A.IsWrite || (A.At.isVariable() && A.At.Var->IsTemporary))
      continue;
    if (Result)
      return nullptr;
    Result = &A;
  }
  return Result;
}

/// The call whose value \p At stores, if it leads to kernels, and is the only
/// one.
static const Call *calleeOf(const Stmt &At) {
  std::vector<const Stmt *> Calls;
  descend(At, [&](const Stmt &Inner) {
    if (Inner.isFollowedCall() || Inner.as<Effect>() ||
        (Inner.Calls && Inner.Calls->Name == At.Source->Assigns->Callee))
      Calls.push_back(&Inner);
    return !Inner.isFollowedCall();
  });
  const Call *C = Calls.size() == 1 && Calls[0]->isFollowedCall()
                      ? &*Calls[0]->Calls
                      : nullptr;
  return C && C->Launches && C->Name == At.Source->Assigns->Callee ? C
                                                                   : nullptr;
}

std::vector<const Variable *> findReceivers(const RegionIndex &Index) {
  std::vector<const Variable *> Result;
  descend(*Index.R.Body, [&](const Stmt &At) {
    if (!At.Source || !At.Source->Assigns)
      return !Index.Plan.isKernel(At) && !At.isFollowedCall();
    const Access *Target = targetOf(At);
    if (At.Source->Assigns->Is == Op::Set && Target &&
        Target->At.isVariable() && calleeOf(At))
      Result.push_back(Target->At.Var);
    return false;
  });
  return Result;
}

namespace {

class Deferrer {
public:
  Deferrer(const RegionIndex &Index, const Stmt &At, ManagerStep &Step)
      : Index(Index), At(At), Own(*At.Source->Assigns), Step(Step) {}

  void run(bool AreOwnersNoted) {
    if (Own.Is == Op::Return) {
      HostAccess *Value = named(Own.Value);
      if (Index.R.BodyOf && !Index.R.Text.empty() && Own.Copies && Value &&
          Value->Where == Form::Variable)
        defer({Kind::Return}, {Value});
      return;
    }
    const Access *Target = targetOf(At);
    if (!Target || (!Target->At.isVariable() && !Target->At.isElement()))
      return;
    const Expr IsWatched = isWatched(*Target, AreOwnersNoted);
    if (const Call *C = Own.Is == Op::Set ? calleeOf(At) : nullptr)
      return receive(*Target, {Kind::Receive, IsWatched, C});
    HostAccess *To = named(Own.Target);
    if (!To || isDeclaration(At) || findIn(At, [](const Stmt &Inner) {
          return Inner.as<Effect>() || Inner.isFollowedCall();
        }))
      return;
    HostAccess *From =
        Own.Is == Op::Set && Own.Copies ? named(Own.Value) : nullptr;
    // What works out an address has to be there at once.
    if (From && From != To && isOnlyUse(*From) && isOnlyUse(*To))
      defer({Kind::Copy, IsWatched}, {To, From});
    else if (Own.IsReal && !Own.ValueType.empty() && To->Where == Form::Written)
      defer({Kind::Update}, {To});
  }

private:
  /// The request for the element or the awaited variable that \p Text names.
  HostAccess *named(Span Text) const {
    for (HostAccess &Each : Step.HostAccesses)
      if (Each.Where == Form::Written
              ? Each.Lvalue == Text
              : Each.Where == Form::Variable &&
                    Index.Awaited.contains(Each.Var) &&
                    Each.Var->Name == Index.File.Source.slice(Text))
        return &Each;
    return nullptr;
  }

  size_t usesOf(const Variable *V) const {
    return llvm::count_if(ownAccesses(At), [&](const Stmt *Each) {
      return Each->as<Access>()->At.Var == V;
    });
  }
  bool isOnlyUse(const HostAccess &Of) const {
    return Of.Where == Form::Written || usesOf(Of.Var) == 1;
  }

  /// A lone element may be a variable, which the host uses without asking.
  Expr isWatched(const Access &Target, bool AreOwnersNoted) const {
    const Variable &V = *Target.At.Var;
    if (Target.At.isVariable())
      return Index.Awaited.contains(&V) ? 1 : 0;
    if (!AreOwnersNoted || V.Rows || V.Type.HoldsAddress ||
        V.rank() != Target.At.Subscripts.size() ||
        V.Type.Name != Target.Type.Name)
      return 0;
    if (V.Within && V.Within->IsStorage)
      return 1;
    const Expr &Last = Target.At.Subscripts.back();
    return Last == withoutAssumptions(Last) && !Last.hasUnknown() &&
                   !isLoaded(Last) && !Last.anySymbol([](const Symbol &S) {
                     return S.Var->Within.has_value();
                   }) &&
                   Index.isKnownBefore(Last, At)
               ? atLeast(Last, 1)
               : Expr(0);
  }

  void receive(const Access &Target, const Deferral &How) {
    if (How.IsWatched.isFalse())
      return;
    if (Target.At.isVariable()) {
      if (usesOf(Target.At.Var) > 1)
        return;
      // Its old value may arrive at any time before the new one.
      llvm::erase_if(Step.HostAccesses, [&](const HostAccess &Each) {
        return Each.Var == Target.At.Var;
      });
    } else if (llvm::none_of(Step.HostAccesses, [&](const HostAccess &Each) {
                 return Each.For->as<Access>() == &Target;
               })) {
      return;
    }
    Step.Defers = How;
  }

  void defer(const Deferral &How, llvm::ArrayRef<HostAccess *> Requests) {
    if (Step.hasEnd())
      return;
    Step.Defers = How;
    for (HostAccess *Each : Requests)
      Each->IsDeferred = true;
  }

  const RegionIndex &Index;
  const Stmt &At;
  const Assignment &Own;
  ManagerStep &Step;
};

} // namespace

void findDeferral(const RegionIndex &Index, const Stmt &At,
                  llvm::function_ref<bool()> AreOwnersNoted,
                  ManagerStep &Step) {
  if (Index.Plan.Options.defers() && Index.Plan.Options.File && At.Source &&
      At.Source->Assigns && Step.Pauses == ManagerStep::Pause::None &&
      Step.PausesUnless.empty() && !Step.PausesOnce && Step.Mirrors.empty() &&
      Index.Plan.kernelsIn(At).empty() &&
      !Index.File.Source.slice(At.Source->Text).contains('#'))
    Deferrer(Index, At, Step).run(AreOwnersNoted());
}

} // namespace looplift
