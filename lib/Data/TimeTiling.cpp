// Which time loops of a data region are blocked, and what that needs.
#include "DataRegionBuilder.h"
#include "TimeStep.h"
#include "looplift/Schedule/Rewriting.h"
#include "looplift/Schedule/Variants.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

using Kind = TiledStatement::Kind;

class TimeTiler {
public:
  TimeTiler(const Stmt &Time, const DataRegion &Data, const PointsTo &Pointers,
            const RegionIndex &Index)
      : Time(Time), Data(Data), Pointers(Pointers), Index(Index),
        Analysis(Index.S, Time) {}

  std::variant<TiledTimeLoop, Reason> run() {
    std::variant<TimeStep, Reason> Sorted = sortTimeStep(Time, Data, Pointers);
    if (Reason *Obstacle = std::get_if<Reason>(&Sorted))
      return std::move(*Obstacle);
    auto &Step = std::get<TimeStep>(Sorted);
    Result.Statements = std::move(Step.Statements);
    Result.Carried = std::move(Step.Carried);
    Result.Whole = std::make_shared<Kernel>();
    Result.Whole->Nest = {&Time};
    Result.Whole->Facts.Private = std::move(Step.Private);
    Result.Launch =
        std::make_shared<KernelLaunch>(KernelLaunch{Result.Whole.get(), {}});
    if (mergeLaunches() && placeOtherAccesses() && captureOthers() && skew() &&
        checkNames()) {
      separate();
      return std::move(Result);
    }
    return std::move(Why);
  }

private:
  bool fail(const Stmt &At, Remark Message) {
    Why = {std::move(Message), {{At.At, "that happens here"}}};
    return false;
  }

  bool isCaptured(const Variable &V) const {
    return llvm::any_of(Result.Launch->Captures,
                        [&](const Capture &C) { return C.Var == &V; });
  }

  bool mergeLaunches() {
    KernelLaunch &All = *Result.Launch;
    for (const TiledStatement &S : Result.Statements) {
      if (S.Is != Kind::Sweep)
        continue;
      const KernelLaunch &L = Data.Launches[S.Launch];
      if (Result.Whole->Name.empty())
        Result.Whole->Name = L.Of->Name + "+";
      Result.Reorders |= reordersSums(*L.Of);
      for (const auto &[Array, Use] : L.Uses) {
        All.Uses[Array].IsWritten |= Use.IsWritten;
        All.Uses[Array].Passes = All.Uses[Array].IsWritten ? 2 : 1;
      }
      for (const Capture &C : L.Captures) {
        const bool IsOuter = isOuter(*C.Var, Time);
        if (C.IsShadowed || C.Var->IsLinked ||
            (C.Var->Is != Variable::Kind::Scalar && !Data.section(C.Section)) ||
            (IsOuter && C.Base &&
             (llvm::is_contained(Result.Carried, C.Base) ||
              llvm::is_contained(Result.Carried, C.Var))))
          return fail(*S.Code, "a nest reaches " + quote(C.Var->Name) +
                                   " in a way that a tile cannot");
        if (IsOuter && !isCaptured(*C.Var))
          All.Captures.push_back(C);
      }
    }
    return true;
  }

  /// What \p At touches over the whole loop, if that is certain.
  std::optional<Interval> boundsOf(const Stmt &At) {
    const std::optional<Footprint> Range =
        Analysis.footprint(&At, std::nullopt);
    if (!Range || Range->Pieces.size() != 1 || Analysis.doubtAbout(At))
      return std::nullopt;
    require(Requires, Range->Pieces.front().When);
    for (const Expr &Condition : Range->Requires)
      require(Requires, Condition);
    return Range->Pieces.front().Touched;
  }

  bool addSide(const Stmt &At, const Interval &Bounds, bool IsMapped) {
    const Access &A = *At.as<Access>();
    const Variable &V = *A.At.Var;
    const auto Old = llvm::find_if(
        Result.Sides, [&](const SideArray &Side) { return Side.Array == &V; });
    // Points in different rows keep no order.
    const bool IsShared = Old != Result.Sides.end() &&
                          (IsMapped != Old->IsMapped ||
                           (IsMapped && (A.IsWrite || Old->IsWritten) &&
                            FirstUser[&V] != statementOf(At)));
    if (IsShared || Pointers.moves(V) || !isOuter(V, Time) ||
        (IsMapped && V.Is == Variable::Kind::Pointer &&
         (V.IsGlobal || V.IsFolded)))
      return false;
    if (Old == Result.Sides.end()) {
      Result.Sides.push_back({&V, Bounds, A.IsWrite, IsMapped});
      FirstUser[&V] = statementOf(At);
      return true;
    }
    Old->Bounds = {minimum(Old->Bounds.First, Bounds.First),
                   maximum(Old->Bounds.Last, Bounds.Last)};
    Old->IsWritten |= A.IsWrite;
    return true;
  }

  /// The data region has planned for the host to make this access, to its own
  /// copy.
  bool moveToDevice(const Stmt &At, const Interval &Bounds) {
    const Access &A = *At.as<Access>();
    for (const Variable *From : Pointers.of(*A.At.Var, At)) {
      const Section *Part = Data.section(From);
      if (!Part || !Part->CopiesIn || (A.IsWrite && !Part->CopiesOut))
        return false;
      Result.Launch->Uses[From].IsWritten |= A.IsWrite;
      if (!llvm::is_contained(Result.Inside, std::pair(From, Bounds)))
        Result.Inside.emplace_back(From, Bounds);
    }
    return true;
  }

  const TiledStatement *statementOf(const Stmt &At) const {
    return &*llvm::find_if(Result.Statements, [&](const TiledStatement &S) {
      return S.Code->contains(At);
    });
  }

  bool isInSection(const Variable &V, const Stmt &At) const {
    return llvm::any_of(Pointers.of(V, At), [&](const Variable *From) {
      return Data.section(From);
    });
  }

  bool placeOtherAccesses() {
    for (const TiledStatement &S : Result.Statements)
      if (const Stmt *Unplaced = findIn(*S.Code, [&](const Stmt &At) {
            const Access *A = At.as<Access>();
            if (S.Is == Kind::Sweep || S.Is == Kind::Fused || !A ||
                !A->At.isElement() ||
                (A->At.Var->Is == Variable::Kind::Array &&
                 !isOuter(*A->At.Var, *S.Code)))
              return false;
            const std::optional<Interval> Bounds = boundsOf(At);
            return !Bounds ||
                   !(isInSection(*A->At.Var, At)
                         ? moveToDevice(At, *Bounds)
                         : addSide(At, *Bounds, S.Is == Kind::Point));
          }))
        return fail(*Unplaced, "the host needs " +
                                   quote(Unplaced->as<Access>()->Text) +
                                   " between its steps");
    const std::optional<std::vector<Expr>> Assumptions = Analysis.assumptions();
    for (const Expr &Condition : Assumptions.value_or(std::vector<Expr>{}))
      require(Requires, Condition);
    return Assumptions || fail(Time, "its index arithmetic may wrap around");
  }

  bool capture(const Variable &V) {
    if (V.Is == Variable::Kind::Scalar || V.IsTemporary || !isOuter(V, Time) ||
        isCaptured(V) || llvm::any_of(Result.Sides, [&](const SideArray &Side) {
          return Side.Array == &V && Side.IsMapped;
        }))
      return true;
    const std::vector<const Variable *> From = Pointers.of(V, Time);
    if (V.Is == Variable::Kind::Pointer && (V.IsGlobal || V.IsFolded) &&
        !V.Within)
      return false;
    const auto Mapped = llvm::find_if(
        From, [&](const Variable *Origin) { return Data.section(Origin); });
    if (Mapped != From.end() && !isSetBeforeUse(V))
      Result.Launch->Captures.push_back({&V, *Mapped, nullptr, false, true});
    else if (V.Is == Variable::Kind::Pointer && isSetBeforeUse(V))
      Result.Launch->Captures.push_back({&V});
    return isCaptured(V);
  }

  /// Such as the spare pointer of a swap, which may lead nowhere at first.
  bool isSetBeforeUse(const Variable &V) const {
    const Stmt *First = findIn(Time, [&](const Stmt &At) {
      return At.as<Access>() && At.as<Access>()->At.Var == &V;
    });
    return First && First->as<Access>()->IsWrite &&
           First->Parent == statementOf(*First)->Code &&
           First->Parent->as<Block>();
  }

  /// The arrays that only the other statements of a tile name.
  bool captureOthers() {
    for (const TiledStatement &S : Result.Statements) {
      const Stmt *Lost = findIn(*S.Code, [&](const Stmt &At) {
        const Access *A = At.as<Access>();
        return (S.Is == Kind::Point || S.Is == Kind::Shared) && A &&
               !capture(*A->At.Var);
      });
      if (Lost || llvm::any_of(S.Moves, [&](const auto &Move) {
            return !capture(*Move.first) || !capture(*Move.second);
          }))
        return fail(Lost ? *Lost : *S.Code,
                    "it moves a pointer to memory that no kernel uses");
    }
    return true;
  }

  /// An access of a stage, and one buffer that it may be to.
  struct Use {
    const Variable *Origin = nullptr;
    const Access *Is = nullptr;
    AccessRegion Touched;
  };

  void addUse(const Access &A, const Stmt &Where, AccessRegion Touched,
              bool IsPoint) {
    const std::vector<const Variable *> From = Pointers.of(*A.At.Var, Where);
    if (From.empty() || (IsPoint && !Data.section(From.front())))
      return;
    for (const Variable *Origin : From)
      Swapped.unionSets(From.front(), Origin);
    Uses.push_back({From.front(), &A, std::move(Touched)});
  }

  /// Adds what the body of \p L touches. If it is fused into the sweep \p Top,
  /// that is at \p Offsets from the iterations of that, in place of \p Read.
  void addUses(const KernelLaunch &L, const Kernel &Top, const Stmt *Read,
               const std::vector<int64_t> &Offsets) {
    const Kernel &K = *L.Of;
    forEach<Access>(K.loop(), [&](const Stmt &At, const Access &A) {
      if (!A.At.isElement() || !isOuter(*A.At.Var, K.loop()) ||
          llvm::is_contained(K.Facts.Private, A.At.Var) || &A == L.Produces)
        return;
      for (const FusedValue &Value : L.Fused)
        if (llvm::is_contained(Value.Reads, &A)) {
          std::vector<int64_t> Further = Offsets;
          for (auto [Sum, Own] : llvm::zip(Further, Value.Offsets))
            Sum += Own;
          addUses(Data.Launches[Value.Producer], Top, Read ? Read : &At,
                  Further);
          return;
        }
      AccessRegion Touched{Read ? Read : &At};
      for (Expr Subscript : Read ? A.At.Subscripts : std::vector<Expr>{}) {
        for (const auto &[Own, Outer, Offset] :
             llvm::zip(K.Shape.Order, Top.Shape.Order, Offsets))
          Subscript = withoutAssumptions(Subscript).substitute(
              *Own->counting()->Counter, positionIn(*Outer) + Offset);
        Touched.Subscripts.push_back(Subscript);
      }
      addUse(A, Top.loop(), std::move(Touched), /*IsPoint=*/false);
    });
  }

  /// What \p L adds to the subscripts of the first store in it.
  static std::vector<Expr> stridesOf(const Stmt &L) {
    const Stmt *Store = findIn(L, [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return A && A->IsWrite && A->At.isElement() && isOuter(*A->At.Var, L);
    });
    std::vector<Expr> Strides;
    for (const Expr &Subscript :
         Store ? Store->as<Access>()->At.Subscripts : std::vector<Expr>{})
      Strides.push_back(stepOf(Subscript, L));
    return Strides;
  }

  /// Puts the loops of a nest along an edge at the levels of the deepest nest
  /// that move as they do. Any placing is safe, since the skew is found for it.
  Statements levelsOf(const Kernel &K) const {
    const Statements *Deepest = &K.Shape.Order;
    for (const TiledStatement &S : Result.Statements)
      if (S.Is == Kind::Sweep &&
          Data.Launches[S.Launch].Of->Nest.size() > Deepest->size())
        Deepest = &Data.Launches[S.Launch].Of->Shape.Order;
    Statements Levels = K.Shape.Order;
    for (size_t Level = 0;
         Level < Levels.size() && Levels.size() < Deepest->size(); ++Level)
      if (stridesOf(*Levels[Level]) == stridesOf(*(*Deepest)[Level + 1]))
        Levels.insert(Levels.begin() + static_cast<ptrdiff_t>(Level), nullptr);
    return Levels;
  }

  static bool isShort(const KernelLaunch &L) {
    constexpr size_t MostAccesses = 10;
    size_t Count = 0;
    forEach<Access>(L.Of->loop(), [&](const Stmt &, const Access &A) {
      Count += A.At.isElement() ? 1 : 0;
    });
    return Count <= MostAccesses;
  }

  bool skew() {
    std::vector<StepStage> Stages;
    for (TiledStatement &S : Result.Statements)
      if (S.Is == Kind::Sweep) {
        const KernelLaunch &L = Data.Launches[S.Launch];
        S.Loops = levelsOf(*L.Of);
        S.IsWide = L.Of->Nest.size() > 1 &&
                   canWiden(L.Of->Nest, &L.Of->Nest.back()->body());
        S.Interleaves = L.Of->Nest.size() == 2 && isShort(L);
        Stages.push_back({S.Code, S.Loops});
        addUses(L, *L.Of, nullptr, std::vector<int64_t>(L.Of->Nest.size()));
      } else if (S.Is == Kind::Point) {
        Stages.push_back({S.Code});
        forEach<Access>(*S.Code, [&](const Stmt &At, const Access &A) {
          if (A.At.isElement() && isOuter(*A.At.Var, *S.Code))
            addUse(A, At, {&At}, /*IsPoint=*/true);
        });
      }
    llvm::MapVector<const Variable *, std::vector<const Use *>> ByMemory;
    for (const Use &Each : Uses)
      ByMemory[Swapped.getLeaderValue(Each.Origin)].push_back(&Each);
    std::vector<std::vector<AccessRegion>> Written;
    for (const auto &[Origin, Own] : ByMemory) {
      if (llvm::none_of(Own, [](const Use *Each) { return Each->Is->IsWrite; }))
        continue;
      if (!Data.section(Origin) ||
          !llvm::all_equal(llvm::map_range(Own, [](const Use *Each) {
            const Place &P = Each->Is->At;
            return std::tuple(P.Var->Type.Name, P.Var->RowShape,
                              P.Subscripts.size());
          })))
        return fail(*Own.front()->Touched.At,
                    "it writes an array that is not mapped, or that it sees in "
                    "two shapes");
      Written.emplace_back();
      for (const Use *Each : Own)
        Written.back().push_back(Each->Touched);
    }
    std::variant<Skew, Reason> Found = findSkew(Time, Stages, Written, Index.S);
    if (Reason *Obstacle = std::get_if<Reason>(&Found))
      return fail(Time, Obstacle->Message);
    Result.Shifts = std::get<Skew>(std::move(Found));
    return true;
  }

  /// All that describes the blocks is written ahead of the loop, and in tiles.
  bool checkNames() {
    Expr Given = Data.HasData;
    for (const Expr &Test : Data.Guard)
      if (Test.atom() && Test.atom()->Is == Atom::Kind::NonNegative)
        Given = both(Given, Test);
    llvm::append_range(Requires, std::exchange(Result.Shifts.Requires, {}));
    for (const Expr &Condition : Requires)
      if (!llvm::is_contained(Data.Guard, Condition))
        require(Result.Shifts.Requires, Index.S.simplify(Condition, Given));
    std::vector<Expr> All = Result.Shifts.Requires;
    auto Add = [&](const Interval &Bounds) {
      All.insert(All.end(), {Bounds.First, Bounds.Last});
    };
    Add({withoutAssumptions(Time.counting()->Start),
         withoutAssumptions(Time.counting()->Limit)});
    for (const SkewedLevel &Level : Result.Shifts.Levels)
      llvm::for_each(Level.Ranges, Add);
    for (const SideArray &Side : Result.Sides)
      Add(Side.Bounds);
    for (const auto &[Array, Bounds] : Result.Inside)
      Add(Bounds);
    if (llvm::is_contained(Result.Shifts.Requires, Expr(0)))
      return fail(Time, "the run-time tests that it needs cannot all hold");
    return llvm::all_of(All,
                        [&](const Expr &E) {
                          return Index.isKnownBefore(E, Time) &&
                                 Index.isStableIn(E, Time) &&
                                 !E.anySymbol([](const Symbol &S) {
                                   return S.Var->LoadedFrom;
                                 });
                        }) ||
           fail(Time, "its bounds are not known before it starts");
  }

  /// Within one kernel two arrays may be the same. Across steps they may not.
  void separate() {
    std::vector<SideArray> All = Result.Sides;
    for (const Section &Part : Data.Sections)
      if (const auto Use = Result.Launch->Uses.find(Part.Array);
          Use != Result.Launch->Uses.end() || !Result.Sides.empty())
        All.push_back(
            {Part.Array,
             {},
             Use != Result.Launch->Uses.end() && Use->second.IsWritten});
    for (const auto &[I, A] : llvm::enumerate(All))
      for (const SideArray &B : llvm::drop_begin(All, I + 1)) {
        const bool IsSide = I < Result.Sides.size();
        if ((IsSide || A.IsWritten || B.IsWritten) &&
            !Data.separates(A.Array, B.Array) && mayOverlap(*A.Array, *B.Array))
          Result.Apart.emplace_back(A.Array, B.Array);
      }
  }

  const Stmt &Time;
  const DataRegion &Data;
  const PointsTo &Pointers;
  const RegionIndex &Index;
  RunAnalysis Analysis;
  std::vector<Expr> Requires;
  std::map<const Variable *, const TiledStatement *> FirstUser;
  std::vector<Use> Uses;
  llvm::EquivalenceClasses<const Variable *> Swapped;
  TiledTimeLoop Result;
  Reason Why;
};

} // namespace

bool DataRegionBuilder::findTimeTiling() {
  if (!Index.Plan.Options.tilesTime() || Index.File.IsC89 ||
      Result.Is != DataRegion::Kind::Own)
    return true;
  std::vector<const Stmt *> Loops;
  for (const Kernel &K : Kernels) {
    const Stmt *Around = K.loop().Parent;
    while (Run.contains(Around) && !Around->as<Loop>())
      Around = Around->Parent;
    if (Run.contains(Around) && !llvm::is_contained(Loops, Around))
      Loops.push_back(Around);
  }
  for (const Stmt *Time : Loops) {
    std::variant<TiledTimeLoop, Reason> Found =
        Reason{"it uses tables of rows, or objects that are mapped whole"};
    if (Index.R.In && !canBranchOn(Index.File, Index.R))
      Found =
          Reason{"the instantiations of its template have to share one text"};
    else if (Result.Rows.empty() && Result.Enclosures.empty() &&
             Result.Globals.empty())
      Found = TimeTiler(*Time, Result, Pointers, Index).run();
    if (auto *TimeTiled = std::get_if<TiledTimeLoop>(&Found))
      Result.TimeTiled.push_back(std::move(*TimeTiled));
    else
      Result.NotTimeTiled.emplace_back(Time,
                                       std::get<Reason>(std::move(Found)));
  }
  return true;
}

} // namespace looplift
