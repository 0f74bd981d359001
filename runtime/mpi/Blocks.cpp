#include "mpi/Blocks.h"
#include "mpi/Settings.h"
#include <cmath>
#include <span>

namespace looplift::mpi {

Box Blocks::of(int Rank, const Box &Bounds) const {
  Box Result = Bounds;
  size_t Rest = Rank;
  for (size_t D = MostDimensions; D-- > 0;) {
    const size_t At = Rest % (Cuts[D].size() + 1);
    Rest /= Cuts[D].size() + 1;
    if (At > 0)
      Result.Low[D] = Cuts[D][At - 1];
    if (At < Cuts[D].size())
      Result.High[D] = Cuts[D][At];
  }
  return Rest == 0 ? Result : Box::none();
}

std::vector<int> Blocks::near(const Box &Part, const Reach &Halo) const {
  std::vector<int> Found(Part.empty() ? 0 : 1);
  for (size_t D = 0; D < MostDimensions; ++D) {
    if (!isCut(D))
      continue;
    const std::vector<long> &At = Cuts[D];
    const long First =
        std::ranges::upper_bound(At, Part.Low[D] - Halo.Above[D]) - At.begin();
    const long Last =
        std::ranges::lower_bound(At, Part.High[D] + Halo.Below[D]) - At.begin();
    std::vector<int> Longer;
    for (const int Start : Found)
      for (long I = First; I <= Last; ++I)
        Longer.push_back(static_cast<int>((Start * (std::ssize(At) + 1)) + I));
    Found = std::move(Longer);
  }
  return Found;
}

namespace {
struct Grid {
  /// The area of all cuts, over the volume.
  double Surface = INFINITY;
  std::vector<long> Parts;
};
} // namespace

/// Of equal grids, it takes the one that leaves the longest rows.
static Grid leastSurface(std::span<const Axis> Axes, long Ranks) {
  if (Axes.empty())
    return {Ranks == 1 ? 0 : INFINITY, {}};
  const auto Length = static_cast<double>(Axes[0].High - Axes[0].Low);
  Grid Best;
  for (long Parts = Ranks; Parts >= (Axes.size() == 1 ? Ranks : 1); --Parts) {
    if (Ranks % Parts != 0)
      continue;
    Grid Each = leastSurface(Axes.subspan(1), Ranks / Parts);
    Each.Surface += static_cast<double>(Parts - 1) / Length;
    Each.Parts.insert(Each.Parts.begin(), Parts);
    constexpr double WorthShorterRows = 0.95;
    if (Each.Surface < WorthShorterRows * Best.Surface)
      Best = std::move(Each);
  }
  return Best;
}

/// The user's grid may have more dimensions than an array, or fewer.
static std::vector<long> partsOf(const std::vector<Axis> &Axes, int Ranks) {
  std::vector<long> Parts = settings().Grid;
  if (Parts.empty())
    return leastSurface(Axes, Ranks).Parts;
  for (size_t I = Axes.size(); I < Parts.size(); ++I)
    Parts[0] *= Parts[I];
  Parts.resize(Axes.size(), 1);
  return Parts;
}

static long slackOf(const Axis &Along, size_t Cuts) {
  return std::max(4L, (Along.High - Along.Low) /
                          (8 * (static_cast<long>(Cuts) + 1)));
}

std::vector<std::vector<long>> Cutter::cut(const std::vector<Axis> &Axes,
                                           int Ranks) {
  constexpr size_t MostKnown = 16;
  auto Found = std::ranges::find_if(Recent, [&](const Known &Old) {
    bool IsAlike = Old.Axes.size() == Axes.size();
    for (size_t I = 0; IsAlike && I < Axes.size(); ++I)
      IsAlike = std::abs(Old.Axes[I].High - Old.Axes[I].Low -
                         (Axes[I].High - Axes[I].Low)) <=
                slackOf(Axes[I], Old.Cuts[I].size());
    return IsAlike;
  });
  if (Found == Recent.end()) {
    if (Recent.size() == MostKnown)
      Recent.erase(Recent.begin());
    Found = Recent.insert(Recent.end(), {Axes, {}});
    const std::vector<long> Parts = partsOf(Axes, Ranks);
    for (size_t I = 0; I < Axes.size(); ++I) {
      const long Length = Axes[I].High - Axes[I].Low;
      std::vector<long> &Cuts = Found->Cuts.emplace_back();
      for (long Part = 1; Part < Parts[I]; ++Part)
        Cuts.push_back(Axes[I].Low + (Length / Parts[I] * Part) +
                       std::min(Part, Length % Parts[I]));
    }
  }
  // A window further along its array has its cuts further along.
  std::vector<std::vector<long>> Result = Found->Cuts;
  for (size_t I = 0; I < Axes.size(); ++I)
    if (const long Shift = Axes[I].Low - Found->Axes[I].Low;
        std::abs(Shift) > slackOf(Axes[I], Result[I].size()))
      for (long &Cut : Result[I])
        Cut += Shift;
  return Result;
}

} // namespace looplift::mpi
