// Takes up the schedule's time tiles, where the data allows them.
#include "Draft.h"
#include "looplift/Schedule/Variants.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

using Kind = TiledStatement::Kind;

class TileMapper {
public:
  TileMapper(const Draft &D, const ScheduleNode &Node)
      : Time(*Node.Code.First), Data(D.Result), Pointers(D.Pointers),
        Index(D.Index), Analysis(Index.S, Time) {
    static_cast<TimeTiling &>(Result) = *Node.as<TimeTiling>();
    for (TiledStatement &S : Result.Statements)
      S.Launch -=
          S.Is == Kind::Sweep || S.Is == Kind::Fused ? D.firstKernel() : 0;
  }

  std::variant<TiledTimeLoop, Reason> run() {
    Result.Whole = std::make_shared<Kernel>();
    Result.Whole->Nest = {&Time};
    Result.Whole->Facts.Private = Result.Private;
    Result.Launch =
        std::make_shared<KernelLaunch>(KernelLaunch{Result.Whole.get(), {}});
    if (mergeLaunches() && placeOtherAccesses() && captureOthers() &&
        separate() && checkFields() && checkNames())
      return std::move(Result);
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
      if (S.Is != Kind::Sweep && S.Is != Kind::Fused)
        continue;
      const KernelLaunch &L = Data.Launches[S.Launch];
      if (!L.standsAlone() || L.Produces != L.Of->Produces)
        return fail(*S.Code,
                    "a nest uses a lambda, a private object, or a global "
                    "that a tile cannot reach");
      if (S.Is == Kind::Fused)
        continue;
      if (Result.Whole->Name.empty())
        Result.Whole->Name = L.Of->Name + "+";
      Result.Reorders |= reordersSums(*L.Of);
      for (const auto &[Array, Use] : L.Uses) {
        All.Uses[Array].IsWritten |= Use.IsWritten;
        All.Uses[Array].Passes = All.Uses[Array].IsWritten ? 2 : 1;
      }
      for (const Capture &C : L.Captures) {
        const bool IsOuter = isOuter(*C.Var, Time);
        if (C.Var->IsLinked ||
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
                         ? Result.OnDevice.contains(A->At.Var) &&
                               moveToDevice(At, *Bounds)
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
    const Stmt *First =
        findIn<Access>(Time, [&](const Access &A) { return A.At.Var == &V; });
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

  /// Overlapped tiles read whatever their fields and their junk lead to.
  bool checkFields() {
    if (!Result.Overlapped)
      return true;
    if (Index.R.KeepsErrno)
      return fail(Time,
                  "the program reads 'errno', which an allocation may set");
    for (const Field &F : Result.Overlapped->Of.Fields) {
      std::vector<const Variable *> &Homes = Result.Homes.emplace_back();
      if (!F.IsContracted)
        Homes = Pointers.of(*F.Array, Time);
      if ((F.IsContracted ? F.IsLive : Homes.empty()) ||
          llvm::any_of(Homes, [&](const Variable *From) {
            return !Data.section(From) || Data.section(From)->IsContracted;
          }))
        return fail(Time, "it moves a pointer to memory that no kernel uses");
    }
    for (const Section &Part : Data.Sections)
      if (Part.mayShrink() && Result.Launch->Uses.contains(Part.Array) &&
          !isWritten(Part.Array))
        return fail(Time, "not all of " + quote(Part.Array->Name) +
                              " is sure to exist");
    Result.Passes = {{Result.Overlapped}};
    Result.IsRepeated = Data.Is != DataRegion::Kind::Own;
    for (const Stmt *Up = Time.Parent; Data.Code.contains(Up); Up = Up->Parent)
      Result.IsRepeated |= Up->as<Loop>() != nullptr;
    return true;
  }

  /// All that describes the tiles is written ahead of the loop, and in tiles.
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
    if (const std::optional<OverlappedTiles> &Tiles = Result.Overlapped) {
      for (const StencilStage &Stage : Tiles->Of.Stages)
        llvm::for_each(Stage.Domain.Sides, Add);
      for (const Field &F : Tiles->Of.Fields) {
        All.push_back(F.Origin);
        llvm::append_range(All, F.Strides);
      }
    }
    for (const SideArray &Side : Result.Sides)
      Add(Side.Bounds);
    for (const auto &[Array, Bounds] : Result.Inside)
      Add(Bounds);
    if (llvm::is_contained(Result.Shifts.Requires, Expr(0)))
      return fail(Time, "the run-time tests that it needs cannot all hold");
    return llvm::all_of(All,
                        [&](const Expr &E) {
                          return Index.isKnownBefore(E, Time) &&
                                 Index.isStableIn(E, Time) && !isLoaded(E);
                        }) ||
           fail(Time, "its bounds are not known before it starts");
  }

  /// Whether the two sections count as one array for the shifts IfAliased.
  bool areOne(const Variable *A, const Variable *B) const {
    std::set<const Variable *> Classes;
    std::set<const Variable *> Found;
    for (const auto &[Name, Is] : Result.Arrays)
      for (const Variable *From : Pointers.of(*Name, Time))
        if (From == A || From == B) {
          Classes.insert(Is.Aliased);
          Found.insert(From);
        }
    return Result.IfAliased && Classes.size() == 1 && Found.size() == 2;
  }

  /// The shifts take different names for different memory.
  bool separate() {
    for (const auto &Pair : Result.Distinct)
      if (!llvm::is_contained(Data.Distinct, Pair))
        return fail(Time, "it may change a variable that has another name");
    for (const auto &[A, One] : Result.Arrays)
      for (const auto &[B, Other] : Result.Arrays) {
        if (One.Exact == Other.Exact || !Pointers.mayMeet(*A, *B, Time) ||
            llvm::none_of(Pointers.of(*A, Time), [&](const Variable *From) {
              return !From || isWritten(From);
            }))
          continue;
        if (!Result.IfAliased || One.Aliased != Other.Aliased)
          return fail(Time, quote(A->Name) + " and " + quote(B->Name) +
                                " may be one array");
        Result.Shifts.Levels = Result.IfAliased->Levels;
      }
    std::vector<SideArray> All = Result.Sides;
    for (const Section &Part : Data.Sections)
      if (Result.Launch->Uses.contains(Part.Array) || !Result.Sides.empty())
        All.push_back({Part.Array, {}, isWritten(Part.Array)});
    for (const auto &[I, A] : llvm::enumerate(All))
      for (const SideArray &B : llvm::drop_begin(All, I + 1)) {
        const bool IsSide = I < Result.Sides.size();
        if ((IsSide || A.IsWritten || B.IsWritten) &&
            !Data.separates(A.Array, B.Array) && mayOverlap(*A.Array, *B.Array))
          (!IsSide && areOne(A.Array, B.Array) ? Result.SameOrApart
                                               : Result.Apart)
              .emplace_back(A.Array, B.Array);
      }
    return true;
  }

  bool isWritten(const Variable *Section) const {
    const auto Use = Result.Launch->Uses.find(Section);
    return Use != Result.Launch->Uses.end() && Use->second.IsWritten;
  }

  const Stmt &Time;
  const DataRegion &Data;
  const PointsTo &Pointers;
  const RegionIndex &Index;
  RunAnalysis Analysis;
  std::vector<Expr> Requires;
  std::map<const Variable *, const TiledStatement *> FirstUser;
  TiledTimeLoop Result;
  Reason Why;
};

} // namespace

bool mapTimeTiles(Draft &D) {
  DataRegion &R = D.Result;
  for (const ScheduleNode *Node : D.nodes<ScheduleNode::Sequence>())
    if (const auto &Why = Node->as<ScheduleNode::Sequence>()->WhyNotTiled)
      R.NotTimeTiled.emplace_back(Node->Code.First, *Why);
  for (const ScheduleNode *Node : D.nodes<TimeTiling>()) {
    std::variant<TiledTimeLoop, Reason> Found =
        Reason{"it uses tables of rows, or objects that are mapped whole"};
    if (R.Rows.empty() && R.Enclosures.empty() && R.Globals.empty())
      Found = TileMapper(D, *Node).run();
    if (auto *Tiled = std::get_if<TiledTimeLoop>(&Found))
      R.TimeTiled.push_back(std::move(*Tiled));
    else
      R.NotTimeTiled.emplace_back(Node->Code.First,
                                  std::get<Reason>(std::move(Found)));
  }
  return true;
}

} // namespace looplift
