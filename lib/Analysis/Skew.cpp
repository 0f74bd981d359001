#include "looplift/Analysis/Skew.h"
#include "Dependences.h"
#include "Ranges.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// A longer reach would leave no room for a tile.
constexpr int64_t MaxReach = 64;

/// An access, and the row that it touches less that of its iteration.
struct Touch {
  size_t Stage = 0;
  bool IsWrite = false;
  int64_t Offset = 0;
};

class LevelAnalysis {
public:
  LevelAnalysis(llvm::ArrayRef<StepStage> Stages, unsigned Level, Model &M)
      : Stages(Stages), Level(Level), M(M), Rows(Stages.size()) {}

  bool findRows() {
    for (auto [Stage, Row] : llvm::zip_equal(Stages, Rows)) {
      if (!Stage.at(Level))
        continue;
      const InductionInfo *C = Stage.at(Level)->counting();
      if (!C || C->Downward || withoutAssumptions(C->Stride) != 1 ||
          !M.isFixed(withoutAssumptions(C->Start)) ||
          !M.isFixed(withoutAssumptions(C->Limit)))
        return false;
      Row = Expr(*C->Counter);
    }
    return true;
  }

  /// Looks for a dimension of the array that follows this level's counters.
  bool add(llvm::ArrayRef<AccessRegion> Accesses, const Indexing &Split) {
    for (size_t D = 0; D < Split.Indices.front().size(); ++D)
      if (addAlong(D, Accesses, Split))
        return true;
    return false;
  }

  std::optional<SkewedLevel> result() const {
    SkewedLevel Result;
    for (const auto &[S, Stage] : llvm::enumerate(Stages)) {
      int64_t Offset = S == 0 ? 0 : Result.Offsets.back();
      for (size_t Earlier = 0; Earlier < S; ++Earlier)
        if (const std::optional<int64_t> Far = reach(Earlier, S))
          Offset = std::max(Offset, Result.Offsets[Earlier] + *Far);
      Result.Offsets.push_back(Offset);
      // The next step's stages come after this one, too.
      for (size_t Next = 0; Next <= S; ++Next)
        Result.Slope = std::max(Result.Slope, Offset - Result.Offsets[Next] +
                                                  reach(Next, S).value_or(0));
      if (!Rows[S])
        return std::nullopt;
      const InductionInfo *C =
          Stage.at(Level) ? Stage.at(Level)->counting() : nullptr;
      Result.Ranges.push_back(C ? Interval{withoutAssumptions(C->Start),
                                           withoutAssumptions(C->Limit)}
                                : Interval{*Rows[S], *Rows[S]});
    }
    return Result;
  }

private:
  bool addAlong(size_t D, llvm::ArrayRef<AccessRegion> Accesses,
                const Indexing &Split) {
    std::vector<std::optional<Expr>> Known = Rows;
    // The array's rows may be numbered from any fixed start.
    std::optional<Expr> Start;
    for (const auto &[Each, Indices] : llvm::zip_equal(Accesses, Split.Indices))
      if (const size_t S = Each.Stage; !Start && Known[S])
        Start = Indices[D] - *Known[S];
    if (!Start || !M.isFixed(*Start))
      return false;
    std::vector<Touch> Touches;
    for (const auto &[Each, Indices] :
         llvm::zip_equal(Accesses, Split.Indices)) {
      const size_t S = Each.Stage;
      const Expr Row = Indices[D] - *Start;
      if (!Known[S] && M.isFixed(Row))
        Known[S] = Row;
      const std::optional<int64_t> Offset =
          Known[S] ? (Row - *Known[S]).constant() : std::nullopt;
      if (!Offset || std::abs(*Offset) > MaxReach)
        return false;
      Touches.push_back({S, Each.isWrite(), *Offset});
    }
    Rows = std::move(Known);
    for (const Touch &A : Touches)
      for (const Touch &B : Touches)
        if (A.IsWrite) {
          int64_t &Far = Reaches[std::minmax(A.Stage, B.Stage)];
          Far = std::max(Far, std::abs(A.Offset - B.Offset));
        }
    return true;
  }

  /// Nothing if the two share no element that one of them writes.
  std::optional<int64_t> reach(size_t First, size_t Second) const {
    const auto Found = Reaches.find({First, Second});
    return Found == Reaches.end() ? std::nullopt : std::optional(Found->second);
  }

  llvm::ArrayRef<StepStage> Stages;
  const unsigned Level;
  Model &M;
  /// Where an iteration of each stage is: its counter, or the row of an update.
  std::vector<std::optional<Expr>> Rows;
  std::map<std::pair<size_t, size_t>, int64_t> Reaches;
};

std::variant<Skew, Reason>
analyze(const Stmt &Time, llvm::ArrayRef<StepStage> Stages,
        llvm::ArrayRef<std::vector<AccessRegion>> Arrays, Solver &S) {
  Model M(S, Time);
  Skew Result;
  LevelAnalysis Outer(Stages, 0, M);
  LevelAnalysis Inner(Stages, 1, M);
  if (!Outer.findRows())
    return Reason{"a nest's outer loop does not count up by one between the "
                  "same bounds on every step"};
  bool HasInner = Inner.findRows();
  for (const std::vector<AccessRegion> &Accesses : Arrays) {
    const std::vector<Indexing> Splits = indexings(Time, Accesses, M);
    const auto Used = llvm::find_if(Splits, [&](const Indexing &Split) {
      return Outer.add(Accesses, Split);
    });
    if (Used == Splits.end())
      return Reason{"what it touches of " +
                    quote(Accesses.front().At->as<Access>()->At.Var->Name) +
                    " is not a fixed number of rows from each iteration"};
    require(Result.Requires, Used->When);
    HasInner = HasInner && Inner.add(Accesses, *Used);
  }
  std::optional<SkewedLevel> Rows = Outer.result();
  if (!Rows)
    return Reason{"one of its statements belongs to no row"};
  Result.Levels.push_back(std::move(*Rows));
  if (std::optional<SkewedLevel> Columns =
          HasInner ? Inner.result() : std::nullopt)
    Result.Levels.push_back(std::move(*Columns));
  for (const StepStage &Stage : Stages)
    for (const Stmt *L : Stage.Loops)
      M.domain(L ? L->body() : *Stage.Code);
  const std::optional<std::vector<Expr>> Assumptions = establishAssumptions(M);
  if (!Assumptions)
    return Reason{"its index arithmetic may wrap around"};
  for (const Expr &Condition : *Assumptions)
    require(Result.Requires, Condition);
  return Result;
}

} // namespace

std::variant<Skew, Reason>
findSkew(const Stmt &Time, llvm::ArrayRef<StepStage> Stages,
         llvm::ArrayRef<std::vector<AccessRegion>> Arrays, Solver &S) {
  std::variant<Skew, Reason> Result =
      Reason{"its analysis exceeds the limit on effort"};
  S.attempt([&] { Result = analyze(Time, Stages, Arrays, S); });
  return Result;
}

} // namespace looplift
