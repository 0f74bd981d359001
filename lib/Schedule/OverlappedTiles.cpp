#include "looplift/Schedule/OverlappedTiles.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

namespace looplift {

bool leavesColumn(const Offsets &From) {
  return llvm::any_of(llvm::drop_begin(From), std::identity());
}

int64_t OverlappedTiles::threads() const {
  return std::reduce(Shape.begin(), Shape.end(), int64_t{1}, std::multiplies());
}

int64_t OverlappedTiles::lanesTo(const Offsets &From) const {
  int64_t Lanes = 0;
  for (size_t D = 1; D < From.size(); ++D)
    Lanes = Lanes * Shape[D] + From[D];
  return Lanes;
}

namespace {

/// What \p Stage takes from the versions before it.
std::vector<FieldAccess> inputsOf(const StencilStage &Stage) {
  std::vector<FieldAccess> Inputs;
  for (const FieldAccess &A : Stage.Accesses)
    if (!Stage.isOwn(A))
      Inputs.push_back(A);
  for (const StencilStage::Output &Each : Stage.Outputs)
    if (Each.KeepsOld)
      Inputs.push_back({nullptr, Each.Field, Offsets(Stage.Loops.size())});
  return Inputs;
}

/// Makes \p Into hold \p Other, moved by \p From.
void widen(std::optional<Halo> &Into, const Halo &Other, const Offsets &From) {
  if (!Into)
    Into = {Offsets(From.size()), Offsets(From.size())};
  for (size_t D = 0; D < From.size(); ++D) {
    Into->Low[D] = std::max(Into->Low[D], Other.Low[D] - From[D]);
    Into->High[D] = std::max(Into->High[D], Other.High[D] + From[D]);
  }
}

void unroll(OverlappedTiles &T) {
  std::vector<size_t> Current(T.Of.Fields.size());
  std::iota(Current.begin(), Current.end(), 0);
  for (const size_t Field : Current)
    T.Versions.push_back({Field, /*IsLoaded=*/true});
  for (unsigned First = 0; First < T.Steps; First += T.Of.Period)
    for (const auto &[Index, Stage] : llvm::enumerate(T.Of.Stages)) {
      const std::vector<size_t> Before = Current;
      for (const StencilStage::Output &Each : Stage.Outputs) {
        Current[Each.Field] = T.Versions.size();
        T.Versions.push_back({Each.Field});
      }
      T.Instances.push_back({Index, First + Stage.Step, Before, Current});
    }
  for (const auto &[Field, Last] : llvm::zip_equal(T.Of.Fields, Current))
    T.Versions[Last].IsStored = Field.IsLive;
}

void findHalos(OverlappedTiles &T) {
  const Offsets Here(T.Of.Rank);
  const Halo None{Here, Here};
  for (Version &V : T.Versions)
    if (V.IsStored)
      V.Needed = None;
  for (StageInstance &I : llvm::reverse(T.Instances)) {
    const StencilStage &Stage = T.Of.Stages[I.Stage];
    if (Stage.HasResults)
      I.Needed = None;
    for (const StencilStage::Output &Each : Stage.Outputs)
      if (const auto &Wanted = T.Versions[I.After[Each.Field]].Needed)
        widen(I.Needed, *Wanted, Here);
    if (I.Needed)
      for (const FieldAccess &A : inputsOf(Stage))
        widen(T.Versions[I.Before[A.Field]].Needed, *I.Needed, A.From);
  }
  std::optional<Halo> All = None;
  for (const Version &V : T.Versions)
    widen(All, V.Needed.value_or(None), Here);
  T.Overlap = *All;
}

/// A load is under way while the row before it is used, and a row is in a ring
/// after the next barrier.
int64_t leastAge(const Version &V, const FieldAccess &A) {
  return (V.IsLoaded ? 1 : 0) + (leavesColumn(A.From) ? 1 : 0);
}

/// Calls \p Visit with each input of each stage that is needed.
template <typename Visitor>
void forEachInput(OverlappedTiles &T, const Visitor &Visit) {
  for (StageInstance &I : T.Instances)
    if (I.Needed)
      for (const FieldAccess &A : inputsOf(T.Of.Stages[I.Stage]))
        Visit(I, A, T.Versions[I.Before[A.Field]]);
}

/// Stages run as early as they can, and loads as late.
void findLags(OverlappedTiles &T) {
  forEachInput(T, [&](StageInstance &I, const FieldAccess &A, Version &V) {
    I.Lag = std::max(I.Lag, V.Lag + A.From[0] + leastAge(V, A));
    for (const StencilStage::Output &Each : T.Of.Stages[I.Stage].Outputs)
      T.Versions[I.After[Each.Field]].Lag = I.Lag;
  });
  for (Version &V : T.Versions)
    if (V.IsLoaded && V.Needed)
      V.Lag = INT32_MAX;
  forEachInput(T, [&](StageInstance &I, const FieldAccess &A, Version &V) {
    if (V.IsLoaded)
      V.Lag = std::min(V.Lag, I.Lag - A.From[0] - leastAge(V, A));
  });
}

void findStorage(OverlappedTiles &T) {
  int64_t Reach = 0;
  for (Version &V : T.Versions)
    V.Published = INT32_MAX;
  forEachInput(T, [&](StageInstance &I, const FieldAccess &A, Version &V) {
    if (leavesColumn(A.From))
      V.Published = std::min(V.Published, T.age(I, A) - 1);
    else
      V.Held = std::max(V.Held, T.age(I, A));
    Reach = std::max(Reach, std::abs(T.lanesTo(A.From)));
  });
  forEachInput(T, [&](StageInstance &I, const FieldAccess &A, Version &V) {
    if (leavesColumn(A.From)) {
      V.Slots = std::max(V.Slots, T.age(I, A) - V.Published + 1);
      V.Held = std::max(V.Held, V.Published);
    }
  });
  // Threads at the rim read past their row, into a gap.
  T.SlotLength = T.threads() + Reach;
  constexpr int64_t Widest = 8;
  T.SharedBytes =
      llvm::any_of(T.Of.Stages,
                   [](const StencilStage &Stage) {
                     return Stage.HasResults &&
                            llvm::any_of(Stage.Loops, std::identity());
                   })
          ? T.threads() * Widest
          : 0;
  for (const Version &V : T.Versions)
    T.SharedBytes += (V.Slots * T.SlotLength + (V.Slots ? Reach : 0)) *
                     T.Of.Fields[V.Field].Array->Type.Bits / 8;
}

double bytesOf(const Field &F) { return F.Array->Type.Bits / 8.0; }

/// The model counts in the time that a byte of DRAM traffic takes. These are
/// the other rates of a data-centre GPU, relative to that.
constexpr double PerL2Byte = 0.55, PerSharedByte = 0.09, PerInstruction = 0.09;

/// For one point and step.
double costOfSingleSteps(const Stencil &Of) {
  double Bytes = 0;
  for (const StencilStage &Stage : llvm::make_filter_range(
           Of.Stages, std::mem_fn(&StencilStage::isSweep))) {
    std::set<std::pair<size_t, bool>> Passes;
    for (const FieldAccess &A : Stage.Accesses)
      if (!Of.Fields[A.Field].IsContracted &&
          Passes.emplace(A.Field, A.Is->IsWrite).second)
        Bytes += bytesOf(Of.Fields[A.Field]);
    Bytes += static_cast<double>(Stage.OtherBytes);
  }
  return Bytes / Of.Period;
}

double costOf(const OverlappedTiles &T) {
  double Redundancy = 1;
  for (size_t D = 1; D < T.Of.Rank; ++D)
    Redundancy *=
        static_cast<double>(T.Shape[D]) / static_cast<double>(T.owned(D));
  double Loaded = 0, Stored = 0, Shared = 0, Instructions = 8;
  for (const Version &V : T.Versions) {
    const double Bytes = V.Needed ? bytesOf(T.Of.Fields[V.Field]) : 0;
    Loaded += V.IsLoaded ? Bytes : 0;
    Stored += V.IsStored ? Bytes : 0;
    Shared += V.Slots > 0 ? Bytes : 0;
    Instructions += V.Needed && (V.IsLoaded || V.IsStored) ? 8 : 0;
  }
  double Reread = 0, Other = 0;
  for (const StageInstance &I : T.Instances) {
    const StencilStage &Stage = T.Of.Stages[I.Stage];
    Instructions += I.Needed ? 6 : 0;
    if (!I.Needed || !Stage.isSweep())
      continue;
    Other += I.Step == 0 ? static_cast<double>(Stage.OtherBytes) : 0;
    Reread += static_cast<double>(Stage.OtherBytes);
    Instructions += 3.0 * static_cast<double>(Stage.Accesses.size());
    for (const FieldAccess &A : Stage.Accesses)
      Shared += leavesColumn(A.From) ? bytesOf(T.Of.Fields[A.Field]) : 0;
  }
  // About half of a halo is found in the cache.
  const std::array Times{(Loaded + Other) * (1 + Redundancy) / 2 + Stored,
                         ((Loaded + Other) * Redundancy + Stored) * PerL2Byte,
                         (Shared + Reread) * Redundancy * PerSharedByte,
                         Instructions * Redundancy * PerInstruction};
  // They do not overlap perfectly.
  return (0.85 * *llvm::max_element(Times) +
          0.15 * std::reduce(Times.begin(), Times.end())) /
         T.Steps;
}

int64_t registersOf(const OverlappedTiles &T) {
  constexpr int64_t ForLoops = 16, ForEachPointer = 4, MostOperands = 8;
  int64_t Count = ForLoops, Operands = 0;
  for (const Version &V : T.Versions) {
    const int64_t Words = (T.Of.Fields[V.Field].Array->Type.Bits + 31) / 32;
    if (V.Needed)
      Count += std::max<int64_t>(V.Held, 1) * Words +
               (V.IsLoaded || V.IsStored ? ForEachPointer : 0);
    for (const StencilStage &Stage : T.Of.Stages)
      Operands = std::max(
          Operands,
          std::min<int64_t>(std::ssize(Stage.Accesses), MostOperands) * Words);
  }
  return Count + Operands;
}

/// Teams have to fit the smallest GPUs, and leave a quarter of a large one's
/// threads resident.
bool fits(const OverlappedTiles &T) {
  constexpr int64_t MostSharedBytes = 48 << 10, RegistersOfTeam = 1 << 16,
                    MostRegisters = 96;
  for (size_t D = 1; D < T.Of.Rank; ++D)
    if (T.owned(D) * 2 < T.Shape[D])
      return false;
  return T.SharedBytes <= MostSharedBytes &&
         registersOf(T) <=
             std::min(MostRegisters, RegistersOfTeam / T.threads());
}

OverlappedTiles overlapTiles(const Stencil &Of, unsigned Steps, Offsets Shape) {
  OverlappedTiles T{Of, Steps, std::move(Shape)};
  unroll(T);
  findHalos(T);
  findLags(T);
  findStorage(T);
  return T;
}

} // namespace

std::vector<OverlappedTiles> possibleTiles(const Stencil &Of) {
  // The user's statements are written out once for each instance.
  constexpr size_t MostInstances = 24, MostSteps = 8;
  const std::vector<Offsets> Shapes =
      Of.Rank == 2 ? std::vector<Offsets>{{1, 256}, {1, 128}}
                   : std::vector<Offsets>{{1, 16, 32}, {1, 32, 32}};
  std::vector<OverlappedTiles> All;
  for (unsigned Steps = Of.Period;
       Steps <= MostSteps &&
       Steps / Of.Period * Of.Stages.size() <= MostInstances;
       Steps += Of.Period)
    for (const Offsets &Shape : Shapes)
      if (OverlappedTiles T = overlapTiles(Of, Steps, Shape);
          StepsInTrial % Steps == 0 && fits(T))
        All.push_back(std::move(T));
  return All;
}

std::optional<OverlappedTiles> chooseTiles(const Stencil &Of) {
  constexpr double LeastGain = 1.2, LeastFurtherGain = 1.08;
  std::optional<OverlappedTiles> Best;
  double ToBeat = costOfSingleSteps(Of) / LeastGain;
  for (OverlappedTiles &T : possibleTiles(Of))
    if (const double Cost = costOf(T); Cost < ToBeat) {
      ToBeat = Cost / LeastFurtherGain;
      Best = std::move(T);
    }
  return Best;
}

} // namespace looplift
