#include "Placement.h"
#include "looplift/Analysis/PointsTo.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool launchesByCall(const Stmt &Code) {
  return findIn(Code, [](const Stmt &At) {
    return At.isFollowedCall() && At.Calls->Launches;
  });
}

/// A function's locals go to the runtime's stack if their addresses are taken,
/// and so may those of the library's functions on classes.
bool needsDeviceRuntime(const Stmt &Code) {
  return findIn(Code, [](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Variable *V = A ? &A->At.Var->root() : nullptr;
    return At.as<Effect>() || (At.as<Block>() && At.as<Block>()->Asserts) ||
           (A && A->Type.IsComplex) ||
           (V && V->IsTemporary && !V->IsReference && !V->IsGlobal &&
            (V->IsExposed || V->IsObject || V->Is == Variable::Kind::Array));
  });
}

std::vector<const Stmt *> callsOnHost(const Region &R, const Schedule &Plan,
                                      bool OnlyFollowed) {
  std::vector<const Stmt *> Found;
  auto Next = Plan.Kernels.begin();
  descend(*R.Body, [&](const Stmt &At) {
    if (Next != Plan.Kernels.end() && &Next->loop() == &At) {
      ++Next;
      return false;
    }
    if (At.Calls && At.Calls->IsDirect &&
        (At.Calls->IsFollowed || !OnlyFollowed))
      Found.push_back(&At);
    return !At.Calls;
  });
  return Found;
}

bool skipsElements(const Access &A, const Stmt &L) {
  constexpr int64_t Far = 64;
  const InductionInfo *C = L.counting();
  auto Moves = [&](const Expr &E) { return E.mentions(*C->Counter); };
  if (!C || !A.At.isElement() || llvm::none_of(A.At.Subscripts, Moves))
    return false;
  const Expr Last = withoutAssumptions(A.At.Subscripts.back());
  const Expr Step =
      Last.substitute(*C->Counter,
                      Expr(*C->Counter) + withoutAssumptions(C->Stride)) -
      Last;
  if (llvm::any_of(llvm::drop_end(A.At.Subscripts), Moves))
    return true;
  return !Moves(Step) && !Step.hasUnknown() &&
         std::abs(Step.constant().value_or(Far)) >= Far;
}

LoopFacts serialFacts(const Stmt &L) {
  LoopFacts Facts;
  std::set<const Variable *, ById> Written;
  forEach<Access>(L, [&](const Stmt &, const Access &A) {
    if (A.IsWrite && A.At.isVariable() && isOuter(*A.At.Var, L))
      Written.insert(A.At.Var);
  });
  for (const Variable *V : Written)
    Facts.LastPrivate.push_back({V, 1});
  return Facts;
}

namespace {

using Variables = std::set<const Variable *, ById>;

class Placer {
public:
  Placer(const Region &R, llvm::ArrayRef<Kernel> Kernels,
         const std::map<const Stmt *, LoopVerdict> &Verdicts)
      : R(R), Kernels(Kernels), Verdicts(Verdicts) {
    findUses();
    addAssigned(*R.Body, OnDevice);
  }

  Placement run() const {
    Placement Result;
    for (const Kernel &K : Kernels)
      if (std::optional<Reason> Why = whyOnHost(K.loop()))
        forEach<Loop>(K.loop(), [&](const Stmt &L, const Loop &) {
          Result.OnHost[&L] = *Why;
        });
    for (const auto &[L, Verdict] : Verdicts)
      if (savesMovingAField(*L, Verdict) ||
          (Result.OnHost.contains(L) && isColumnWalk(*L))) {
        Result.OnHost.erase(L);
        Result.OnDevice.insert(L);
      } else if (Verdict.Is == LoopVerdict::Kind::Host && Verdict.Why &&
                 L->Source && (R.BodyOf || L->loop().Library) && isTiny(*L)) {
        Result.OnHost[L] = *Verdict.Why;
      }
    return Result;
  }

private:
  bool is(const Stmt &At, LoopVerdict::Kind Kind) const {
    const auto Found = Verdicts.find(&At);
    return Found != Verdicts.end() && Found->second.Is == Kind;
  }

  static void addArrays(const Stmt &Code, Variables &Into) {
    forEach<Access>(Code, [&](const Stmt &, const Access &A) {
      if (A.At.isElement())
        Into.insert(A.At.Var);
    });
  }

  /// A function that cannot be seen into uses what it is given, and globals.
  void addPassed(const Stmt &Call) {
    Variables Named;
    walk(*Call.written(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      const MemberRef *M = At.as<MemberRef>();
      if (const Variable *V = A ? A->At.Var : M ? M->Named : nullptr)
        Named.insert(&V->root());
    });
    for (const Variable &V : R.variables())
      if (V.root().IsGlobal || Named.contains(&V.root()))
        OnDevice.insert(&V);
  }

  void findUses() {
    for (const Kernel &K : Kernels)
      if (!K.loop().loop().Library || !K.loop().loop().Library->OnlyMoves)
        addArrays(K.loop(), K.loop().loop().Library ? Computed : OnDevice);
    descend(*R.Body, [&](const Stmt &At) {
      if (At.isFollowedCall() && At.Calls->Launches) {
        addArrays(At, OnDevice);
        if (findIn<Effect>(At, [](const Effect &E) { return E.IsOpaque; }))
          addPassed(At);
        return false;
      }
      const Access *A = At.as<Access>();
      if (A && A->At.isElement() && A->At.Subscripts.back().hasUnknown())
        SweptByHost.insert(A->At.Var);
      if (At.as<Loop>() && (!At.Source || is(At, LoopVerdict::Kind::Host)) &&
          !isTiny(At))
        addArrays(At, SweptByHost);
      return !is(At, LoopVerdict::Kind::Kernel);
    });
  }

  std::optional<Reason> whyOnHost(const Stmt &L) const {
    const std::optional<Algorithm> &Call = L.loop().Library;
    if ((Call || R.BodyOf) && isTiny(L) &&
        L.loop().Pragma.Is != LoopPragma::Kind::Parallel)
      return Reason{"it is too short to launch"};
    if (!Call)
      return std::nullopt;
    for (const Place &Range : Call->Ranges)
      if (!OnDevice.contains(Range.Var) && SweptByHost.contains(Range.Var))
        return Reason{"the host works on " + quote(Range.Var->Name) +
                      ", and no loop on the device does"};
    const Variable *Target = Call->Ranges.front().Var;
    if (Call->OnlyMoves && !R.BodyOf && !OnDevice.contains(Target) &&
        !Computed.contains(Target))
      return Reason{"nothing on the device uses " + quote(Target->Name)};
    return std::nullopt;
  }

  /// Whether \p L has no loops inside, and skips through an array of the
  /// device.
  bool isColumnWalk(const Stmt &L) const {
    return !L.loop().Library && L.loop().Pragma.Is == LoopPragma::Kind::None &&
           !findIn<Loop>(L.body()) &&
           llvm::all_of(serialFacts(L).LastPrivate,
                        [](const LastValue &Last) {
                          return Last.Var->Is == Variable::Kind::Scalar;
                        }) &&
           findIn<Access>(L.body(), [&](const Access &A) {
             return skipsElements(A, L) &&
                    (R.BodyOf || OnDevice.contains(A.At.Var));
           });
  }

  bool savesMovingAField(const Stmt &L, const LoopVerdict &Verdict) const {
    bool Repeats = R.BodyOf.has_value();
    for (const Stmt *Up = L.Parent; Up; Up = Up->Parent) {
      if (Up->as<Loop>() && !is(*Up, LoopVerdict::Kind::Launches))
        return false;
      Repeats |= Up->as<Loop>() != nullptr;
    }
    return Repeats && L.Source && Verdict.Is == LoopVerdict::Kind::Host &&
           isColumnWalk(L);
  }

  const Region &R;
  llvm::ArrayRef<Kernel> Kernels;
  const std::map<const Stmt *, LoopVerdict> &Verdicts;
  /// The arrays of kernels that are loops, and of algorithms that compute.
  Variables OnDevice, Computed;
  Variables SweptByHost;
};

} // namespace

Placement placeByData(const Region &R, llvm::ArrayRef<Kernel> Kernels,
                      const std::map<const Stmt *, LoopVerdict> &Verdicts) {
  return Placer(R, Kernels, Verdicts).run();
}

} // namespace looplift
