#include "mpi/Launch.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include <utility>

namespace looplift::mpi {

/// A share of fewer bytes takes less time than the launches that divide it.
constexpr intptr_t WorthOverlapping = 1 << 18;

Launch::Launch(Directory &Data, const Plan &Shares,
               const std::vector<Operand> &Operands, bool IsInOrder)
    : Data(Data), Shares(Shares), Operands(Operands),
      Device(tuning::currentDevice()),
      Overlaps(!IsInOrder && Shares.Bytes >= WorthOverlapping),
      IsDone(Shares.Pieces.size()) {
  Data.exchange(Shares, Operands);
  for (size_t A = 0; A < Operands.size(); ++A)
    Data.Memory.reserve(rowsOf(Shares.Pieces, A, true) + Operands[A].Base,
                        rowsOf({&Shares.Typical, 1}, A, false).size(),
                        Operands[A].Name);
}

bool Launch::runsOnHost(const Share &Piece) const {
  return Device == runtime::Host || Piece.IsScattered;
}

Range Launch::rowsOf(Pass Pieces, size_t Index, bool OnlyOnDevice) const {
  Range All;
  for (const Share &Piece : Pieces)
    if (!OnlyOnDevice || !runsOnHost(Piece))
      for (const Range R : Piece.Touches[Index].Needs)
        All = hull(All, R);
  if (All.empty())
    return {};
  const Operand &Array = Operands[Index];
  const intptr_t Row = Array.RowBytes, Start = Array.Whole.Begin;
  return Range{(All.Begin - Start) / Row * Row,
               (All.End - Start + Row - 1) / Row * Row} +
         Start;
}

bool Launch::canStartEarly(const Share &Piece) const {
  for (size_t A = 0; A < Operands.size(); ++A)
    for (const Range R : Piece.Touches[A].Needs)
      if (Data.isOnItsWay(R + Operands[A].Base))
        return false;
  return Piece.Runs.Count > 1;
}

Launch::Pass Launch::choose() {
  const Pass All = Shares.Pieces;
  if (Overlaps && !Data.arrive(/*Waits=*/false))
    for (size_t I = 0; I < All.size(); ++I)
      if (!IsDone[I] && canStartEarly(All[I])) {
        IsDone[I] = true;
        return All.subspan(I, 1);
      }
  Overlaps = false;
  Data.arrive(/*Waits=*/true);
  const size_t First = std::ranges::find(IsDone, false) - IsDone.begin();
  size_t End = First;
  while (End < All.size() && !IsDone[End] &&
         runsOnHost(All[End]) == runsOnHost(All[First]))
    IsDone[End++] = true;
  return All.subspan(First, End - First);
}

void Launch::prepare(Pass Pieces) {
  const bool OnHost = runsOnHost(Pieces.front());
  RangeMap Needs;
  RangeMap Writes;
  for (size_t A = 0; A < Operands.size(); ++A) {
    const Operand &Array = Operands[A];
    for (const Share &Piece : Pieces) {
      for (const Range R : Piece.Touches[A].Needs)
        Needs.assign(R + Array.Base);
      for (const Range R : Piece.Touches[A].Writes)
        Writes.assign(R + Array.Base);
    }
    const Range Rows = rowsOf(Pieces, A, false);
    *Array.First = Rows.Begin / Array.RowBytes;
    *Array.Length = Rows.size() / Array.RowBytes;
  }
  for (const Range R : Needs.all())
    OnHost ? Data.Memory.fetch(R) : Data.Memory.load(R);
  for (const Range R : Writes.all())
    OnHost ? Data.Memory.changedOnHost(R) : Data.Memory.changedOnDevice(R);
  IsOnHost = OnHost && Device != runtime::Host;
  if (IsOnHost)
    omp_set_default_device(omp_get_initial_device());
}

std::optional<Iterations> Launch::next() {
  if (std::exchange(IsOnHost, false))
    omp_set_default_device(Device);
  const Pass Pieces = choose();
  if (Pieces.empty()) {
    Data.launched(Shares, Operands);
    return std::nullopt;
  }
  prepare(Pieces);
  Iterations Runs = Pieces.front().Runs;
  Runs.Count = ((Pieces.back().Runs.high() - Runs.Low) / Runs.Stride) + 1;
  return Runs;
}

} // namespace looplift::mpi
