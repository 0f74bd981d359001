// Fission and interchange: the statements of a nest are grouped by the cycles
// of their dependences, and each group's parallel loops go outermost.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace looplift {

static std::optional<Reduction> asReduction(const Variable &V,
                                            llvm::ArrayRef<const Stmt *> Body,
                                            bool StrictFP) {
  std::vector<std::optional<ReductionOp>> Ops;
  Statements Writes;
  for (const Stmt *S : Body)
    forEach<Access>(*S, [&](const Stmt &At, const Access &A) {
      if (A.At.Var == &V)
        Ops.push_back(A.At.isWhole() ? A.Reduction : std::nullopt);
      if (A.At.Var == &V && A.IsWrite)
        Writes.push_back(&At);
    });
  const std::optional<ReductionOp> Op = Ops.front();
  const bool IsFloating = V.Type.Is == ValueType::Kind::Floating;
  if (!Op || !llvm::all_equal(Ops) || *Op == ReductionOp::And ||
      *Op == ReductionOp::Or ||
      (IsFloating && StrictFP && *Op <= ReductionOp::Multiply))
    return std::nullopt;
  const std::optional<Reduction> Sum =
      reductionOf(*Op, Writes, /*StartsFinite=*/false);
  return Sum && Sum->isPlain() ? Sum : std::nullopt;
}

/// Whether \p Body neither takes a value of \p V nor leaves one.
static bool keepsToItself(const Variable &V, llvm::ArrayRef<const Stmt *> Body,
                          Liveness &Live) {
  bool IsSet = false;
  const Stmt *Last = nullptr;
  for (const Stmt *S : Body) {
    if (!accesses(*S, V))
      continue;
    const Liveness::Use Own = Live.use(V, *S);
    if (Own.Reader && !IsSet)
      return false;
    IsSet |= Own.Overwrites;
    Last = S;
  }
  return !Last || !Live.isLive(V, *Last);
}

std::optional<LoopFacts> scalarFacts(const Subject &In,
                                     llvm::ArrayRef<const Stmt *> Body) {
  std::set<const Variable *, ById> Assigned;
  for (const Stmt *S : Body)
    for (const Variable *V : assignedIn(*S))
      if (isOuter(*V, In.Whole))
        Assigned.insert(V);
  LoopFacts Facts;
  for (const Variable *V : Assigned) {
    if (V->Within || V->IsTemporary || V->IsReference || V->IsUsedQualified ||
        V->IsGlobal || V->Is != Variable::Kind::Scalar ||
        !isPlainNumber(V->Type))
      return std::nullopt;
    if (keepsToItself(*V, Body, In.Live))
      Facts.Private.push_back(V);
    else if (const auto Sum = asReduction(*V, Body, In.Options.StrictFP))
      Facts.Reductions.push_back(*Sum);
    else
      Facts.LastPrivate.push_back({V, 1});
  }
  return Facts;
}

namespace {

/// Statements are compared pair by pair.
constexpr size_t MaxStatements = 16;

class Distributor {
public:
  explicit Distributor(const Subject &In) : In(In) {}

  std::vector<LoopNest> run() {
    std::vector<LoopNest> Parts = split({{}, {}, {}, {&In.Whole}});
    return Failed ? std::vector<LoopNest>{} : Parts;
  }

private:
  static DependenceDistances::Runs runsOf(const Stmt *S,
                                          const Statements &Nest) {
    DependenceDistances::Runs Result{S, {}};
    for (const Stmt *L : Nest)
      Result.At.push_back(positionIn(*L));
    return Result;
  }

  /// Takes in the loops that are all of the body, but for setup.
  void descend(LoopNest &F) {
    for (;;) {
      Statements Rest;
      for (const Stmt *S : F.Body)
        (isSetup(*S, In.Whole, F.Serial, F.Setup, /*MayLoad=*/true) ? F.Setup
                                                                    : Rest)
            .push_back(S);
      F.Body = std::move(Rest);
      const Stmt *Only = F.Body.size() == 1 ? F.Body.front() : nullptr;
      if (!Only || !canRebuild(*Only, In.Whole, F.Serial) ||
          (Only != &In.Whole && isOuter(counterOf(*Only), *Only) &&
           (In.Live.isLive(counterOf(*Only), *Only) ||
            !isOuter(counterOf(*Only), In.Whole))))
        return;
      F.Serial.push_back(Only);
      F.Body = statementsOf(*Only);
    }
  }

  /// Whether a scalar passes between \p A and the later \p B.
  bool areTied(const Stmt &A, const Stmt &B) const {
    auto IsShared = [&](const Variable *V) {
      return accesses(A, *V) && accesses(B, *V) &&
             !keepsToItself(*V, &A, In.Live) && !keepsToItself(*V, &B, In.Live);
    };
    return llvm::any_of(declarationsOf(A),
                        [&](const Declaration *D) {
                          return D->NeededUntil >= B.spelling().Text.Begin;
                        }) ||
           llvm::any_of(assignedIn(A), IsShared) ||
           llvm::any_of(assignedIn(B), IsShared);
  }

  /// Whether a run of \p A comes before one of \p B that it conflicts with.
  bool precedes(const Stmt *A, const Stmt *B, const Statements &Nest) const {
    Expr Later = A->Id < B->Id ? 1 : 0;
    for (size_t D = Nest.size(); D-- > 0;)
      Later = either(atLeast(DependenceDistances::distance(D), 1),
                     both(equal(DependenceDistances::distance(D), 0), Later));
    return In.Arrays.meet(runsOf(A, Nest), runsOf(B, Nest), Later);
  }

  /// The cycles of dependences, in an order that they can run in.
  std::vector<Statements> groupsOf(const LoopNest &F) const {
    const size_t Count = F.Body.size();
    if (Count < 2 || Count > MaxStatements)
      return {F.Body};
    std::vector<std::vector<bool>> Leads(Count, std::vector<bool>(Count));
    for (size_t A = 0; A < Count; ++A)
      for (size_t B = 0; B < Count; ++B)
        Leads[A][B] =
            A == B ||
            areTied(*F.Body[std::min(A, B)], *F.Body[std::max(A, B)]) ||
            precedes(F.Body[A], F.Body[B], F.Serial);
    for (size_t Via = 0; Via < Count; ++Via)
      for (size_t A = 0; A < Count; ++A)
        for (size_t B = 0; B < Count; ++B)
          Leads[A][B] = Leads[A][B] || (Leads[A][Via] && Leads[Via][B]);
    std::vector<Statements> Groups;
    auto Left = llvm::to_vector(llvm::seq(Count));
    while (!Left.empty()) {
      const size_t Next = *llvm::find_if(Left, [&](size_t B) {
        return llvm::all_of(
            Left, [&](size_t A) { return !Leads[A][B] || Leads[B][A]; });
      });
      Groups.emplace_back();
      for (const size_t A : Left)
        if (Leads[A][Next])
          Groups.back().push_back(F.Body[A]);
      llvm::erase_if(Left, [&](size_t A) { return Leads[A][Next]; });
    }
    return Groups;
  }

  bool carries(size_t Level, const Statements &Nest,
               const Statements &Body) const {
    for (const auto &[I, A] : llvm::enumerate(Body))
      for (const Stmt *B : llvm::drop_begin(Body, I))
        if (In.Arrays.meet(runsOf(A, Nest), runsOf(B, Nest),
                           truth(DependenceDistances::distance(Level))))
          return true;
    return false;
  }

  /// Moves the loops of \p F that carry nothing from Serial to Shared.
  LoopNest share(LoopNest F) {
    const std::optional<LoopFacts> Facts = scalarFacts(In, F.Body);
    Failed |= !Facts || F.Body.empty() || F.Body.size() > 4 * MaxStatements;
    if (Failed)
      return F;
    F.Facts = *Facts;
    const Statements Nest = std::exchange(F.Serial, {});
    for (const auto &[Level, L] : llvm::enumerate(Nest)) {
      const bool Stays = !F.Facts.LastPrivate.empty() ||
                         llvm::any_of(F.Serial,
                                      [&, L = L](const Stmt *Outer) {
                                        return boundsFollow(*L, *Outer);
                                      }) ||
                         carries(Level, Nest, F.Body);
      (Stays ? F.Serial : F.Shared).push_back(L);
    }
    return F;
  }

  static Statements loopsOf(const LoopNest &F) {
    Statements All = F.Shared;
    llvm::append_range(All, F.Serial);
    llvm::sort(All, ById());
    return All;
  }

  /// Joins two neighbours again if that costs neither a parallel loop.
  bool join(LoopNest &First, const LoopNest &Second) {
    if (First.Shared != Second.Shared || First.Serial != Second.Serial ||
        First.Setup != Second.Setup)
      return false;
    LoopNest Both{{}, loopsOf(First), First.Setup, First.Body};
    llvm::append_range(Both.Body, Second.Body);
    llvm::sort(Both.Body, ById());
    Both = share(std::move(Both));
    if (Both.Shared != First.Shared)
      return false;
    First = std::move(Both);
    return true;
  }

  std::vector<LoopNest> split(LoopNest F) {
    descend(F);
    Failed |= F.Serial.empty();
    const std::vector<Statements> Groups = groupsOf(F);
    if (Groups.size() == 1)
      return {share(std::move(F))};
    std::vector<LoopNest> Parts;
    for (const Statements &Group : Groups)
      for (LoopNest &Next : split({{}, F.Serial, F.Setup, Group}))
        if (Parts.empty() || Failed || !join(Parts.back(), Next))
          Parts.push_back(std::move(Next));
    return Parts;
  }

  const Subject &In;
  bool Failed = false;
};

} // namespace

std::vector<LoopNest> distribute(const Subject &In) {
  return Distributor(In).run();
}

} // namespace looplift
