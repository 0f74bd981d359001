#include "mpi/Plan.h"
#include <cstdlib>
#include <utility>

namespace looplift::mpi {

/// So many iterations at each end of a share can wait for their halos, or wrap
/// around a periodic edge, without holding up the rest.
constexpr long EdgeIterations = 8;

std::vector<Iterations> Cuts::divide(Iterations All, int Ranks) {
  constexpr size_t MostKnown = 16;
  if (All.Count <= 0)
    return std::vector<Iterations>(Ranks);
  const long Slack = std::max(4L, All.Count * All.Stride / (8L * Ranks));
  auto Found = std::ranges::find_if(Recent, [&](const Known &Old) {
    return std::abs(Old.Low - All.Low) <= Slack &&
           std::abs(Old.High - All.high()) <= Slack;
  });
  if (Found == Recent.end()) {
    if (Recent.size() == MostKnown)
      Recent.erase(Recent.begin());
    Found = Recent.insert(Recent.end(), {All.Low, All.high(), {}});
    for (long I = 1; I < Ranks; ++I)
      Found->Starts.push_back(
          All.part((All.Count / Ranks * I) + std::min(I, All.Count % Ranks), 0)
              .Low);
  }
  std::vector<Iterations> Result;
  long First = 0;
  for (const long Start : Found->Starts) {
    const long End = std::clamp((Start - All.Low + All.Stride - 1) / All.Stride,
                                First, All.Count);
    Result.push_back(All.part(First, End));
    First = End;
  }
  Result.push_back(All.part(First, All.Count));
  return Result;
}

Plan::Plan(Iterations All, const std::vector<Iterations> &Parts, int Rank,
           size_t Operands)
    : Rank(Rank) {
  auto Blank = [&](Iterations Runs) {
    return Share{Runs, std::vector<Touch>(Operands)};
  };
  for (const Iterations Each : Parts)
    OfRanks.push_back(Blank(Each));
  Typical =
      Blank(All.part(All.Count / 2, std::min(All.Count / 2 + 1, All.Count)));
  const Iterations Own = Parts[Rank];
  const bool IsShared = Own.Count < All.Count;
  const long Edge =
      IsShared ? std::min(EdgeIterations, (Own.Count + 1) / 2) : 0;
  const long Inner = std::max(Own.Count - (2 * Edge), 0L);
  std::vector<long> Ends;
  for (long I = 1; I <= Edge; ++I)
    Ends.push_back(I);
  // Messages mostly arrive soon, so the first slices are thin.
  if (IsShared)
    Ends.insert(Ends.end(),
                {Edge + (Inner / 16), Edge + (Inner / 4), Edge + (Inner / 2)});
  for (long I = Edge + Inner; I <= Own.Count; ++I)
    Ends.push_back(I);
  long First = 0;
  for (const long End : Ends)
    if (End > First)
      Pieces.push_back(Blank(Own.part(std::exchange(First, End), End)));
}

Share *Plan::asked(size_t Index) {
  if (Index < OfRanks.size())
    return &OfRanks[Index];
  Index -= OfRanks.size();
  return Index < Pieces.size()    ? &Pieces[Index]
         : Index == Pieces.size() ? &Typical
                                  : nullptr;
}

static void tidy(Ranges &List, Range Limit) {
  RangeMap Set;
  for (const Range R : List)
    Set.assign(common(R, Limit));
  List = Set.all();
}

static intptr_t spreadOf(const Ranges &List) {
  return List.empty() ? 0 : List.back().End - List.front().Begin;
}

static bool dwarfs(intptr_t Spread, intptr_t Bytes) {
  constexpr intptr_t Negligible = 4096;
  return Spread > (4 * Bytes) + Negligible;
}

bool Plan::settle(const std::vector<Operand> &Operands) {
  for (size_t I = 0; Share *Each = asked(I); ++I)
    for (size_t A = 0; A < Operands.size(); ++A) {
      tidy(Each->Touches[A].Needs, Operands[A].Whole);
      tidy(Each->Touches[A].Writes, Operands[A].Whole);
    }
  RangeMap Writers;
  bool Collides = false;
  for (size_t A = 0; A < Operands.size(); ++A) {
    RangeMap Needed;
    RangeMap Changed;
    for (int Other = 0; std::cmp_less(Other, OfRanks.size()); ++Other) {
      const Touch &Own = OfRanks[Other].Touches[A];
      for (const Range R : Own.Needs)
        Needed.assign(R);
      for (const Range R : Own.Writes) {
        Changed.assign(R);
        Writers.forEach(R + Operands[A].Base, [&](Range, int Writer) {
          Collides |= Writer != Other;
        });
        Writers.assign(R + Operands[A].Base, Other);
      }
    }
    Written.push_back(Changed.all());
    Bytes += sizeOf(OfRanks[Rank].Touches[A].Needs);
    // The two faces of a grid; or the iteration that wraps around its edge.
    const Ranges All = Needed.all();
    for (Share &Each : Pieces)
      Each.IsScattered |=
          OfRanks.size() > 1 && (dwarfs(spreadOf(All), sizeOf(All)) ||
                                 (Each.Runs.Count == 1 &&
                                  dwarfs(spreadOf(Each.Touches[A].Needs),
                                         spreadOf(Typical.Touches[A].Needs))));
  }
  return !Collides;
}

} // namespace looplift::mpi
