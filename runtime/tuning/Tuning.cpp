#include "looplift/Runtime/Tuning.h"
#include <algorithm>

namespace looplift::tuning {

/// The fastest few of a search meet the default in heats. The winner's time in
/// them is still partly luck, so only two finals in a row decide.
constexpr size_t Finalists = 4;
constexpr unsigned HeatRounds = 5, FinalRounds = 21;

/// Between equals, the plainer configuration is the more likely to stay fast on
/// other data.
static double handicapOf(const Config &C) {
  return 1 + (0.01 * static_cast<double>(C.Values.size()));
}

std::vector<Config> feasibleSpace(const KernelInfo &Kernel, Entry &Into) {
  std::vector<Config> Space = spaceOf(Kernel, Into.On);
  std::erase_if(Space, [&](const Config &C) {
    const std::string Why =
        brokenLimit(launchOf(C, Kernel, Into.On, Into.Lengths), Into.On);
    if (!Why.empty())
      Into.Measured[C] = {Status::Constraints, {}, Why};
    const auto Known = Into.Measured.find(C);
    return !Why.empty() ||
           (Known != Into.Measured.end() && C != Kernel.Default &&
            Known->second.Is == Status::Compile);
  });
  return Space;
}

Tuning::Tuning(Measurer &On, const KernelInfo &Kernel, Entry &Into,
               Listener Changed)
    : On(On), Into(Into), Changed(std::move(Changed)),
      Space(feasibleSpace(Kernel, Into)) {}

void Tuning::record(const Config &C, Result R) {
  Spent += R.Spent;
  // The compiler's time was counted when it ran.
  Spent.Compile -= R.Spent.Compile;
  IsStopped |= On.isLost();
  if (IsStopped)
    return;
  if (R.isTimed())
    Overhead = (R.Spent.Flush + R.Spent.Framework) /
               static_cast<double>((R.Times.size() * (R.Pace > 0 ? 2 : 1)) + 1);
  Into.Measured[C] = std::move(R);
  IsStopped |= !Changed(&C);
}

void Tuning::evaluate(const Config &C) {
  if (IsStopped || Into.Measured.contains(C) ||
      std::ranges::count(Space, C) == 0)
    return;
  const std::vector<Config> Ranking = Into.ranking();
  const double Best =
      Ranking.empty() ? 0 : Into.Measured[Ranking.front()].seconds();
  // A default that is far slower has other limits, and would take too long.
  std::optional<Pacer> Beside;
  if (const auto Default = Into.Measured.find(Into.Default);
      Default != Into.Measured.end() && Default->second.isTimed() &&
      Default->second.seconds() < 2 * Best)
    Beside = {Into.Default, Default->second.seconds()};
  Result R = measure(On, C, Best, Beside);
  Evaluations += R.Is == Status::Constraints ? 0 : 1;
  record(C, std::move(R));
}

double Tuning::confirmationSeconds() const {
  const std::vector<Config> Ranking = Into.ranking();
  if (Ranking.empty())
    return 0;
  const double Round = Into.Measured[Ranking.front()].seconds() +
                       Into.Measured[Into.Default].seconds() + (2 * Overhead);
  return Round * ((Finalists * (HeatRounds + 2)) + (2 * FinalRounds));
}

void Tuning::search(SearchOptions Options, const Allowance &Limit,
                    const std::vector<Config> &First) {
  Options.IsFar = [&](const Config &C) { return On.isFar(C); };
  const double Start = now();
  auto HasRoom = [&] {
    const double Reserve =
        std::min(confirmationSeconds(), (Limit.Deadline - Start) * 0.4);
    return !IsStopped && Evaluations < Limit.Evaluations &&
           now() + Reserve < Limit.Deadline;
  };
  evaluate(Into.Default);
  // Without a default that works, no variant could be shown to be better.
  if (IsStopped || !Into.Measured[Into.Default].isTimed())
    return;
  for (const Config &C : First)
    if (HasRoom())
      evaluate(C);
  while (HasRoom()) {
    const double Before = now();
    const std::optional<Config> Next =
        nextConfig(Space, Into.Measured, Options);
    Spent.Framework += now() - Before;
    if (!Next)
      break;
    // A search that is cut off after this has to be confirmed again.
    Into.Confirmed.reset();
    evaluate(*Next);
  }
  if (!IsStopped && !Into.Confirmed)
    confirm(Limit.Deadline);
}

std::optional<Duel> Tuning::duel(const Config &C, unsigned Rounds) {
  Result Prepared = On.prepare(C);
  if (Prepared.Is == Status::Correct) {
    Duel D = alternate(On, C, Into.Default, Rounds);
    Spent += D.Spent;
    if (D.Last.Is == Status::Correct && !On.isLost())
      return D;
    Prepared = {D.Last.Is, {}, D.Last.Note};
  }
  record(C, std::move(Prepared));
  return std::nullopt;
}

void Tuning::confirm(double Deadline) {
  const double Untuned = Into.Measured[Into.Default].seconds();
  std::multimap<double, Config> Heats;
  std::vector<Config> Ranking = Into.ranking();
  std::ranges::stable_sort(Ranking, {}, [&](const Config &C) {
    return Into.Measured[C].seconds() * handicapOf(C);
  });
  size_t Entered = 0;
  for (const Config &C : Ranking) {
    // The default's own time may have been luck, too.
    if (IsStopped || Entered == Finalists ||
        Into.Measured[C].seconds() > 1.1 * Untuned ||
        (!Heats.empty() && now() > Deadline))
      break;
    if (C == Into.Default || std::ranges::count(Space, C) == 0)
      continue;
    ++Entered;
    if (const std::optional<Duel> Heat = duel(C, HeatRounds);
        Heat && Heat->ratio() < 1)
      Heats.emplace(Heat->ratio() * handicapOf(C), C);
  }
  Verdict Outcome{Into.Default, Untuned, Untuned};
  for (const auto &[Ratio, C] : Heats) {
    if (IsStopped)
      break;
    std::optional<Duel> Final = duel(C, FinalRounds);
    // Among many kernels, some win a final by chance, and none wins two.
    if (Final && Final->isClearWin())
      Final = duel(C, FinalRounds);
    if (!Final)
      continue;
    const double Default = median(Final->Default);
    Outcome = Final->isClearWin()
                  ? Verdict{C, Default * Final->ratio(), Default}
                  : Verdict{Into.Default, Default, Default};
    break;
  }
  if (IsStopped)
    return;
  Into.Confirmed = Outcome;
  Changed(nullptr);
}

} // namespace looplift::tuning
