// Finds the skew that lets tiles of a time loop take several steps.
#include "TimeStep.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

namespace looplift {

namespace {

using Kind = TiledStatement::Kind;
using Classes = llvm::EquivalenceClasses<const Variable *>;

/// What \p L adds to the subscripts of the first store in it.
std::vector<Expr> stridesOf(const Stmt &L) {
  const Stmt *Store = findIn<Access>(L, [&](const Access &A) {
    return A.IsWrite && A.At.isElement() && isOuter(*A.At.Var, L);
  });
  std::vector<Expr> Strides;
  for (const Expr &Subscript :
       Store ? Store->as<Access>()->At.Subscripts : std::vector<Expr>{})
    Strides.push_back(stepOf(Subscript, L));
  return Strides;
}

auto shapeOf(const Variable &V) { return std::pair(V.Type.Name, V.RowShape); }

class TimeTiler {
public:
  TimeTiler(const Schedule &Plan, const Stmt &Time, TimeTiling &Result,
            Solver &S)
      : Plan(Plan), Time(Time), Result(Result), S(S),
        Pointers(Plan.pointersIn(Time)) {}

  std::optional<Reason> run() {
    for (TiledStatement &Each : Result.Statements)
      if (Each.isStage())
        addStage(Each);
    if (Lost)
      return Reason{"it moves a pointer to memory that no kernel uses",
                    {{Lost->At, "that happens here"}}};
    std::variant<Skew, Reason> Found = skewFor(Swapped);
    if (Reason *Obstacle = std::get_if<Reason>(&Found))
      return std::move(*Obstacle);
    Result.Shifts = std::get<Skew>(std::move(Found));
    const Classes Aliased = withAliases();
    if (Aliased.getNumClasses() < Swapped.getNumClasses())
      if (const auto Other = skewFor(Aliased);
          std::holds_alternative<Skew>(Other) && fits(std::get<Skew>(Other)))
        Result.IfAliased = std::get<Skew>(Other);
    for (const Variable *V : Origins)
      Result.Arrays[V] = {Swapped.getLeaderValue(V), Aliased.getLeaderValue(V)};
    return std::nullopt;
  }

private:
  /// An access of a stage, and one buffer that it may be to.
  struct Use {
    const Variable *Origin = nullptr;
    const Access *Is = nullptr;
    AccessRegion Touched;
  };

  const Statements &loopsOf(const TiledStatement &Sweep) const {
    const Kernel &K = Plan.Kernels[Sweep.Launch];
    return Sweep.Part ? K.LoopNests[*Sweep.Part].Shared : K.Shape.Order;
  }

  /// Puts the loops of a nest along an edge at the levels of the deepest nest
  /// that move as they do. Any placing is safe, since the skew is found for it.
  Statements levelsOf(const TiledStatement &Sweep) const {
    const Statements *Deepest = &loopsOf(Sweep);
    for (const TiledStatement &Other : Result.Statements)
      if (Other.Is == Kind::Sweep && loopsOf(Other).size() > Deepest->size())
        Deepest = &loopsOf(Other);
    Statements Levels = loopsOf(Sweep);
    for (size_t Level = 0;
         Level < Levels.size() && Levels.size() < Deepest->size(); ++Level)
      if (stridesOf(*Levels[Level]) == stridesOf(*(*Deepest)[Level + 1]))
        Levels.insert(Levels.begin() + static_cast<ptrdiff_t>(Level), nullptr);
    return Levels;
  }

  void addUse(const Touch &T, const Stmt &Where) {
    const Access &A = T.access();
    const std::vector<const Variable *> From = Pointers.of(*A.At.Var, Where);
    if (llvm::is_contained(From, nullptr))
      Lost = T.At;
    if (From.empty() || Lost)
      return;
    for (const Variable *Origin : From)
      Swapped.unionSets(From.front(), Origin);
    Origins.insert(From.begin(), From.end());
    AccessRegion Touched{T.InPlaceOf, {}, Stages.size() - 1};
    for (const Expr &Subscript : A.At.Subscripts)
      if (T.At != T.InPlaceOf)
        Touched.Subscripts.push_back(T.moved(Subscript));
    Uses.push_back({From.front(), &A, std::move(Touched)});
  }

  void addStage(TiledStatement &Stage) {
    constexpr size_t MostAccessesToInterleave = 10;
    if (Stage.Is == Kind::Point) {
      Stages.push_back({Stage.Code});
      forEach<Access>(*Stage.Code, [&](const Stmt &At, const Access &A) {
        if (A.At.isElement() && Result.OnDevice.contains(A.At.Var))
          addUse({&At, nullptr, &At, {}}, At);
      });
      return;
    }
    const Kernel &K = Plan.Kernels[Stage.Launch];
    Stage.Loops = levelsOf(Stage);
    Stage.IsWide = !Stage.Part && K.Nest.size() > 1 &&
                   canWiden(K.Nest, &K.Nest.back()->body());
    Stage.Interleaves =
        K.Nest.size() == 2 && K.Summary.accesses() <= MostAccessesToInterleave;
    Stages.push_back({Stage.Code, Stage.Loops});
    const LoopNest *Part = Stage.Part ? &K.LoopNests[*Stage.Part] : nullptr;
    for (const Touch &T : touchesOf(Plan.Kernels, K))
      if (!Part ||
          llvm::any_of(llvm::concat<const Stmt *const>(Part->Setup, Part->Body),
                       [&](const Stmt *In) { return In->contains(*T.At); }))
        addUse(T, K.loop());
  }

  /// Joins the arrays that every kernel allows to be one.
  Classes withAliases() const {
    std::set<std::pair<const Variable *, const Variable *>> Apart;
    for (const Kernel &K : Plan.kernelsIn(Time))
      for (const AliasPair &P : K.Facts.Aliases)
        for (const auto &[A, B] : Pointers.of(*P.Written, *P.Other, K.loop()))
          if (P.MayBeSame.isFalse())
            Apart.insert({{A, B}, {B, A}});
    Classes Result = Swapped;
    for (const Use &Each : Uses)
      for (const Variable *Other : Origins)
        if (Each.Is->IsWrite && mayOverlap(*Each.Origin, *Other) &&
            shapeOf(*Each.Origin) == shapeOf(*Other) &&
            !Apart.contains({Each.Origin, Other}))
          Result.unionSets(Each.Origin, Other);
    return Result;
  }

  /// Whether the tiles can choose between \p Other and their own shifts.
  bool fits(const Skew &Other) const {
    return std::ranges::equal(Other.Levels, Result.Shifts.Levels, {},
                              &SkewedLevel::Ranges, &SkewedLevel::Ranges) &&
           llvm::all_of(Other.Requires, [&](const Expr &Condition) {
             return llvm::is_contained(Result.Shifts.Requires, Condition);
           });
  }

  std::variant<Skew, Reason> skewFor(const Classes &Memory) const {
    llvm::MapVector<const Variable *, std::vector<const Use *>> ByMemory;
    for (const Use &Each : Uses)
      ByMemory[Memory.getLeaderValue(Each.Origin)].push_back(&Each);
    std::vector<std::vector<AccessRegion>> Written;
    for (const auto &[Origin, Own] : ByMemory) {
      if (llvm::none_of(Own, [](const Use *Each) { return Each->Is->IsWrite; }))
        continue;
      if (!llvm::all_equal(llvm::map_range(Own, [](const Use *Each) {
            return std::pair(shapeOf(*Each->Is->At.Var),
                             Each->Is->At.Subscripts.size());
          })))
        return Reason{"it writes an array that it sees in two shapes",
                      {{Own.front()->Touched.At->At, "that happens here"}}};
      Written.emplace_back();
      for (const Use *Each : Own)
        Written.back().push_back(Each->Touched);
    }
    return findSkew(Time, Stages, Written, S);
  }

  const Schedule &Plan;
  const Stmt &Time;
  TimeTiling &Result;
  Solver &S;
  const PointsTo Pointers;
  std::vector<StepStage> Stages;
  std::vector<Use> Uses;
  std::set<const Variable *, ById> Origins;
  Classes Swapped;
  /// An access through a pointer that could lead anywhere.
  const Stmt *Lost = nullptr;
};

std::optional<Reason> overlap(const Schedule &Plan, const Stmt &Time,
                              TimeTiling &Result) {
  std::variant<Stencil, Reason> Found = findStencil(Plan, Time, Result);
  if (Reason *Obstacle = std::get_if<Reason>(&Found))
    return std::move(*Obstacle);
  const Stencil &Step = std::get<Stencil>(Found);
  Result.Overlapped = chooseTiles(Step);
  if (!Result.Overlapped)
    return Reason{"its tiles would gain too little, or not fit a team"};
  Result.Shifts.Requires = Step.Requires;
  // The tiles themselves test that their fields are apart.
  for (const Kernel &K : Plan.kernelsIn(Time))
    for (const auto &[Array, Use] : K.Summary.Arrays)
      if (isOuter(*Array, Time))
        Result.Arrays[Array] = {Array, Array};
  for (const Field &F : Step.Fields)
    Result.Arrays[F.Array] = {Step.Fields[0].Array, Step.Fields[0].Array};
  return std::nullopt;
}

} // namespace

void tileTimeLoops(Schedule &Plan, Solver &S) {
  if (!Plan.Options.tilesTime() || Plan.Root.Children.empty())
    return;
  std::set<const Variable *, ById> OnDevice;
  for (const Kernel &K : Plan.Kernels)
    for (const auto &[Array, Use] : K.Summary.Arrays)
      OnDevice.insert(Array);
  addAssigned(*Plan.Of->Body, OnDevice);
  forEachNode(Plan.Root, [&](ScheduleNode &Node) {
    if (&Node == &Plan.Root || !Node.as<ScheduleNode::Sequence>() ||
        llvm::all_of(Node.Children, [](const ScheduleNode &Child) {
          return Child.as<ScheduleNode::Sequence>() || Child.as<TimeTiling>();
        }))
      return;
    TimeTiling Tiles;
    Tiles.OnDevice = OnDevice;
    std::optional<Reason> Why =
        Plan.Options.File
            ? sortTimeStep(Plan, *Node.Code.First, Tiles)
            : Reason{Plan.Of->In
                         ? "the instantiations of its template have to share "
                           "one text"
                         : "C89 has no place for the counters of tiles"};
    if (!Why)
      Why = Plan.Options.For.isGpu()
                ? overlap(Plan, *Node.Code.First, Tiles)
                : TimeTiler(Plan, *Node.Code.First, Tiles, S).run();
    if (Why)
      Node.Is = ScheduleNode::Sequence{Why};
    else
      Node.Is = std::move(Tiles);
  });
}

} // namespace looplift
