#include "TimeStep.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool isPlainSum(const Reduction &Sum) {
  const Variable &V = *Sum.At.Var;
  return Sum.At.isVariable() && Sum.Op == ReductionOp::Add && !V.Within &&
         !V.IsUsedQualified &&
         (V.Type.Is == ValueType::Kind::Floating ||
          V.Type.Is == ValueType::Kind::Integer);
}

namespace {

using Kind = TiledStatement::Kind;
using Variables = std::set<const Variable *, ById>;

/// The reaches between stages are worked out pair by pair.
constexpr ptrdiff_t MaxStages = 24;

/// The variables from outside \p Code that it reads, or writes.
Variables variablesOf(const Stmt &Code, bool Written) {
  Variables Found;
  forEach<Access>(Code, [&](const Stmt &, const Access &A) {
    if (A.At.isVariable() && A.IsWrite == Written && isOuter(*A.At.Var, Code) &&
        !A.At.Var->IsTemporary)
      Found.insert(A.At.Var);
  });
  forEach<Declaration>(Code, [&](const Stmt &, const Declaration &D) {
    if (Written && D.Var && isOuter(*D.Var, Code))
      Found.insert(D.Var);
  });
  return Found;
}

/// Whether the text of \p Code means the same in a kernel, with no proxy
/// objects.
bool isPlain(const Stmt &Code) {
  return !findIn(Code, [](const Stmt &At) {
    const MemberRef *M = At.as<MemberRef>();
    const Access *A = At.as<Access>();
    const Variable *V = A ? A->At.Var : M ? M->Named : nullptr;
    return At.as<Effect>() || At.as<Loop>() || (M && M->Steps.empty()) ||
           (V && !V->IsTemporary &&
            (V->Within || V->IsObject || !V->Parts.empty() || V->IsReference ||
             V->IsIterator || V->OnDevice || V->IsLinked ||
             V->Type.Is == ValueType::Kind::Other));
  });
}

bool hasElements(const Stmt &Code) {
  return findIn<Access>(Code,
                        [](const Access &A) { return !A.At.isVariable(); });
}

/// Completes "a nest ...", or is null.
const char *whyNoSweep(const Kernel &K) {
  auto IsSimple = [](const LoopNest &F) {
    return !F.isSerial() && F.Collapse == F.Shared.size() && !F.Jammed &&
           !F.Tiled && !F.Waves && !F.HasTiles && F.Facts.Reductions.empty();
  };
  if (K.Shape.IsRewritten && !llvm::all_of(K.LoopNests, IsSimple))
    return "has been given other loops";
  if (K.Shape.Collapse == 0 && !K.Shape.IsRewritten)
    return "runs on one thread";
  if (!K.isPlain())
    return "needs more than OpenMP's clauses";
  if (isPinned(K.Pinned))
    return "has its shape pinned";
  if (K.leavesValue())
    return "leaves a value that is read after it";
  if (!K.Facts.Atomics.empty() || !K.Facts.ArrayReductions.empty() ||
      !K.Facts.LaunchIf.isTrue() ||
      !llvm::all_of(K.Facts.Reductions, isPlainSum))
    return "has a reduction other than a sum into a variable";
  auto IsUnusualLoop = [](const Stmt *Level) {
    const InductionInfo &C = *Level->counting();
    return Level->loop().Header.empty() || Level->loop().Range ||
           Level->loop().Library ||
           llvm::any_of(std::array{C.Start, C.Limit, C.Stride}, isLoaded);
  };
  if (llvm::any_of(K.Nest, IsUnusualLoop))
    return "has a header that cannot be given other bounds";
  if (findIn<Effect>(K.loop()))
    return "has a statement that a tile cannot hold";
  return nullptr;
}

class Sorter {
public:
  Sorter(const Schedule &Plan, const Stmt &Time, TimeTiling &Result)
      : Plan(Plan), Time(Time), Result(Result) {}

  std::optional<Reason> run() {
    if (checkLoop() && listStatements() && shareWhatIsNeeded() &&
        checkChanges())
      return std::nullopt;
    return std::move(Why);
  }

private:
  bool fail(const Stmt &At, Remark Message) {
    Why = {std::move(Message), {{At.At, "that happens here"}}};
    return false;
  }

  bool checkLoop() {
    const InductionInfo *C = Time.counting();
    if (!C || !Time.loop().isPlain() || headerObstacle(Time) || C->Downward ||
        withoutAssumptions(C->Stride) != 1)
      return fail(Time, "it does not count up by one to a known end");
    const Variable &Counter = *C->Counter->Var;
    if (Time.loop().Header.empty() || !Time.spelling().IsEditable ||
        !Time.loop().Hints.empty() || Time.loop().Range || Counter.Within ||
        Counter.IsGlobal || (Counter.IsExposed && !Time.loop().DeclaresCounter))
      return fail(Time, "its header cannot be given other bounds");
    const Stmt *Stop = findIn(Time, [&](const Stmt &At) {
      const Jump *J = At.as<Jump>();
      const Effect *E = At.as<Effect>();
      const Access *A = At.as<Access>();
      return (J && (jumpsOutOf(At, Time) || J->Target == &Time)) ||
             (E && (E->IsOpaque || E->MayThrow || E->MayFree)) ||
             (A && (!A->At.Var || A->At.Var->Rows));
    });
    return !Stop ||
           fail(*Stop, Stop->as<Jump>()     ? "a step may end early"
                       : Stop->as<Effect>() ? "it " + Stop->as<Effect>()->What
                                            : "it follows pointers in memory");
  }

  bool touchesSections(const Stmt &Code) const {
    return findIn<Access>(Code, [&](const Access &A) {
      return A.At.isElement() && Result.OnDevice.contains(A.At.Var);
    });
  }

  bool add(const Stmt &Code) {
    const llvm::ArrayRef<Kernel> Inside = Plan.kernelsIn(Code);
    const bool IsList = !Inside.empty() && Code.as<Block>() && Code.Source &&
                        Code.Source->IsBraced;
    if (IsList)
      return llvm::all_of(Code.Children,
                          [&](const auto &Child) { return add(*Child); });
    if (!Code.Source || !Code.Source->IsEditable)
      return fail(Code, "a macro holds several of its statements");
    if (Inside.empty()) {
      const bool IsPoint = touchesSections(Code);
      Result.Statements.push_back({&Code, IsPoint ? Kind::Point : Kind::Host});
      return !IsPoint || (isPlain(Code) && variablesOf(Code, true).empty()) ||
             fail(Code, "the host needs the data between its steps");
    }
    const Kernel &K = Inside.front();
    if (&K.loop() != &Code)
      return fail(Code, "a kernel does not run exactly once in each step");
    if (const char *Obstacle = whyNoSweep(K))
      return fail(Code, std::string("a nest ") + Obstacle);
    const TiledStatement Whole{&Code, K.Produces ? Kind::Fused : Kind::Sweep,
                               Plan.indexOf(K)};
    if (!K.Shape.IsRewritten)
      Result.Statements.push_back(Whole);
    for (size_t Part = 0; K.Shape.IsRewritten && Part < K.LoopNests.size();
         ++Part)
      Result.Statements.emplace_back(Whole).Part = Part;
    Own.insert(K.Facts.Private.begin(), K.Facts.Private.end());
    for (const Stmt *Level : K.Nest)
      Own.insert(Level->counting()->Counter->Var);
    for (const Reduction &Sum : K.Facts.Reductions)
      Sums.insert(Sum.At.Var);
    return true;
  }

  /// What \p S takes from the statements around it.
  Variables inputsOf(const TiledStatement &S) const {
    Variables Inputs = variablesOf(*S.Code, /*Written=*/false);
    if (S.Is != Kind::Sweep && S.Is != Kind::Fused)
      return Inputs;
    const Kernel &K = Plan.Kernels[S.Launch];
    for (const Variable *V : K.Facts.Private)
      Inputs.erase(V);
    for (const Stmt *Level : K.Nest)
      Inputs.erase(Level->counting()->Counter->Var);
    for (const Reduction &Sum : K.Facts.Reductions)
      Inputs.erase(Sum.At.Var);
    return Inputs;
  }

  bool listStatements() {
    if (!add(Time.body()))
      return false;
    if (llvm::count_if(Result.Statements,
                       std::mem_fn(&TiledStatement::isStage)) > MaxStages)
      return fail(Time, "it has too many statements");
    for (const TiledStatement &S : Result.Statements)
      if (S.isStage() || S.Is == Kind::Fused)
        Needed.merge(inputsOf(S));
    return llvm::all_of(Result.Statements, [&](const TiledStatement &S) {
      return S.Is != Kind::Host || keepNames(*S.Code);
    });
  }

  /// Tiles leave out the host's statements, but a nest may use a constant, a
  /// reference or a type from one with no access to show for it. So may any
  /// variable be used in an arm that never runs.
  bool keepNames(const Stmt &Code) {
    const bool HasDeadArm =
        findIn<Branch>(Time, std::mem_fn(&Branch::HasDeadArm));
    for (const Declaration *D : declarationsOf(Code)) {
      if (D->NeededUntil < Code.spelling().Text.End)
        continue;
      if (!D->Var || D->Var->IsReference)
        return fail(Code,
                    "it declares " + quote(D->Name) + " between its nests");
      const bool IsConstant = D->Var->IsConstant && isPlain(Code) &&
                              !hasElements(Code) &&
                              llvm::all_of(variablesOf(Code, /*Written=*/false),
                                           std::mem_fn(&Variable::IsConstant));
      if (IsConstant || (HasDeadArm && !shareDeclaration(*D->Var)))
        Needed.insert(D->Var);
    }
    return true;
  }

  /// Follows the pointers that \p S moves from one container to another.
  bool findMoves(TiledStatement &S) {
    std::map<const Variable *, const Variable *, ById> Holds;
    auto Held = [&](const Variable *V) {
      return Holds.contains(V) ? Holds[V] : V;
    };
    if (findIn(*S.Code, [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          if (!A)
            return At.as<Branch>() || At.as<Loop>();
          const Variable &V = *A->At.Var;
          if (!A->At.isVariable() ||
              (A->IsWrite && !V.Within && !V.IsTemporary))
            return true;
          if (A->IsWrite && V.Is == Variable::Kind::Pointer)
            Holds[&V] = A->Pointee.Subscripts == std::vector<Expr>{0}
                            ? Held(A->Pointee.Var)
                            : nullptr;
          return A->IsWrite && V.Is != Variable::Kind::Pointer &&
                 Needed.contains(&V);
        }))
      return false;
    S.Moves.clear();
    for (const auto &[To, From] : Holds)
      if (Needed.contains(To)) {
        if (!From || From->IsTemporary || !To->Parts.empty())
          return false;
        S.Moves.emplace_back(To, From);
      }
    return true;
  }

  /// Tiles need every statement that what they read depends on.
  bool shareWhatIsNeeded() {
    for (size_t Before = 0;
         std::exchange(Before, Needed.size()) != Needed.size();)
      for (TiledStatement &S : Result.Statements) {
        if (S.Is <= Kind::Fused ||
            llvm::none_of(
                variablesOf(*S.Code, /*Written=*/true),
                [&](const Variable *V) { return Needed.contains(V); }))
          continue;
        S.Is = isPlain(*S.Code) && !hasElements(*S.Code) ? Kind::Shared
                                                         : Kind::Exchange;
        if (S.Is == Kind::Shared) {
          Needed.merge(inputsOf(S));
          Needed.merge(variablesOf(*S.Code, /*Written=*/true));
        } else if (!findMoves(S)) {
          return fail(*S.Code,
                      "its kernels use what only the host can work out");
        }
        for (const auto &[To, From] : S.Moves)
          Needed.insert(From);
      }
    return true;
  }

  /// Whether the two are pointers that a guard can tell apart.
  bool tellApart(const Variable &A, const Variable &B) {
    if (A.Is != Variable::Kind::Pointer || B.Is != Variable::Kind::Pointer)
      return false;
    Result.Distinct.emplace_back(std::minmax({&A, &B}, ById()));
    return true;
  }

  /// Keeps a declaration such as `int i, j;` in the tiles.
  bool shareDeclaration(const Variable &V) {
    for (TiledStatement &S : Result.Statements)
      if (!S.isStage() && S.Is != Kind::Fused &&
          findIn<Declaration>(
              *S.Code, [&](const Declaration &D) { return D.Var == &V; }) &&
          isPlain(*S.Code) && !hasElements(*S.Code) &&
          variablesOf(*S.Code, /*Written=*/false).empty()) {
        S.Is = Kind::Shared;
        return true;
      }
    return false;
  }

  /// A tile has its own copy of what changes, so nothing may change under
  /// another name.
  bool checkChanges() {
    for (const Variable *V : Needed)
      if (Own.contains(V) || Sums.contains(V))
        return fail(Time, quote(V->Name) + " passes from one nest to another");
    for (const Variable *V : Own)
      if (isOuter(*V, Time))
        Result.Private.push_back(V);
      else if (llvm::none_of(Result.Statements,
                             [&](const TiledStatement &S) {
                               return !isOuter(*V, *S.Code);
                             }) &&
               !shareDeclaration(*V))
        return fail(Time, quote(V->Name) + " is declared between its nests");
    Variables Carried;
    const Stmt *Unclear = findIn(Time.body(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      if (!A || !A->IsWrite || A->At.Var->IsTemporary)
        return false;
      const Variable &W = *A->At.Var;
      if (A->At.isVariable() && Needed.contains(&W) && isOuter(W, Time) &&
          !(W.Within && W.Is != Variable::Kind::Pointer)) {
        Carried.insert(&W);
        if (W.IsGlobal && !W.Within)
          return true;
      }
      // The data region's guard keeps sections away from scalars.
      return (A->At.isVariable() || !touchesSections(At)) &&
             llvm::any_of(Needed, [&](const Variable *V) {
               return A->At.isVariable()
                          ? V != &W && !A->IsRebinding &&
                                mayChangeWith(*V, W) && !tellApart(*V, W)
                          : V->IsExposed && !V->IsConstant &&
                                V->Is != Variable::Kind::Array &&
                                V->ownType().mayAlias(A->Type);
             });
    });
    Result.Carried.assign(Carried.begin(), Carried.end());
    return !Unclear ||
           fail(*Unclear, "it may change a variable that has another name");
  }

  const Schedule &Plan;
  const Stmt &Time;
  TimeTiling &Result;
  /// What tiles read; what sweeps have copies of; and what they add to.
  Variables Needed, Own, Sums;
  Reason Why;
};

} // namespace

std::optional<Reason> sortTimeStep(const Schedule &Plan, const Stmt &Time,
                                   TimeTiling &Into) {
  return Sorter(Plan, Time, Into).run();
}

} // namespace looplift
