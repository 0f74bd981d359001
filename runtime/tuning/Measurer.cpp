#include "looplift/Runtime/Measurer.h"
#include <algorithm>
#include <chrono>
#include <cmath>

namespace looplift::tuning {
namespace {

constexpr size_t FewestRepetitions = 5, MostRepetitions = 40;
/// A noisy configuration gets no more time than this, restoring included.
constexpr double MostSeconds = 0.4;
/// The standard error of the median, over the median.
constexpr double Settled = 0.01;
/// A smaller gain is not worth changing a kernel for.
constexpr double LeastGain = 0.02;

/// It goes by the median deviation, which a stray interruption does not move.
double relativeError(const std::vector<double> &Times) {
  constexpr double ErrorPerDeviation = 1.86;
  const double Middle = median(Times);
  std::vector<double> Deviations;
  for (const double Seconds : Times)
    Deviations.push_back(std::abs(Seconds - Middle));
  return ErrorPerDeviation * median(Deviations) / Middle /
         std::sqrt(Times.size());
}

bool isEnough(const std::vector<double> &Times, double Best, double Spent) {
  if (Times.empty())
    return false;
  const double Behind = Best > 0 ? std::ranges::min(Times) / Best : 0;
  return Behind > 3 || (Times.size() >= 3 && Behind > 1.5) ||
         Times.size() >= MostRepetitions ||
         (Times.size() >= FewestRepetitions &&
          (relativeError(Times) < Settled || Spent > MostSeconds));
}

/// The chance of at least \p Wins in \p Rounds between equals.
double chanceOf(size_t Wins, size_t Rounds) {
  double Sum = 0;
  double Ways = 1;
  for (size_t Losses = 0; Losses + Wins <= Rounds; ++Losses) {
    Sum += Ways;
    Ways = Ways * static_cast<double>(Rounds - Losses) /
           static_cast<double>(Losses + 1);
  }
  return std::ldexp(Sum, -static_cast<int>(Rounds));
}

double chanceOfWins(const Duel &D) {
  size_t Wins = 0;
  for (size_t I = 0; I < D.Default.size(); ++I)
    Wins += D.Challenger[I] < D.Default[I] ? 1 : 0;
  return chanceOf(Wins, D.Default.size());
}

} // namespace

double now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

Result measure(Measurer &On, const Config &C, double Best,
               const std::optional<Pacer> &Beside) {
  Result R = On.prepare(C);
  auto GoesOn = [&] { return R.Is == Status::Correct && !On.isLost(); };
  auto Run = [&](const Config &Which, bool Checks) {
    if (!GoesOn())
      return 0.0;
    const Sample S = On.run(Which, Checks);
    R.Is = S.Is;
    R.Note = S.Note;
    R.Read = S.Read;
    R.Spent += S.Spent;
    return S.Spent.Kernel;
  };
  auto Seconds = [&] {
    return R.Spent.Kernel + R.Spent.Flush + R.Spent.Framework;
  };
  Run(C, /*Checks=*/true);
  const double WarmUp = Seconds();
  std::vector<double> Paced;
  while (GoesOn() && !isEnough(Paced, Best, Seconds() - WarmUp)) {
    const double Pace = Beside ? Run(Beside->Runs, false) / Beside->Seconds : 1;
    R.Times.push_back(Run(C, false));
    Paced.push_back(R.Times.back() / Pace);
  }
  if (!GoesOn())
    R.Times.clear();
  else if (Beside)
    R.Pace = median(R.Times) / median(Paced);
  return R;
}

double Duel::ratio() const {
  std::vector<double> Ratios;
  for (size_t I = 0; I < Default.size(); ++I)
    Ratios.push_back(Challenger[I] / Default[I]);
  return median(Ratios);
}

bool Duel::isClearWin() const {
  return chanceOfWins(*this) < 0.02 && ratio() < 1 - LeastGain;
}

Duel alternate(Measurer &On, const Config &Challenger, const Config &Default,
               unsigned Rounds) {
  Duel D;
  auto Run = [&](const Config &C, bool Checks) {
    if (D.Last.Is == Status::Correct && !On.isLost()) {
      D.Last = On.run(C, Checks);
      D.Spent += D.Last.Spent;
    }
    return D.Last.Spent.Kernel;
  };
  // A second check may catch a race that the first one missed.
  Run(Challenger, true);
  Run(Default, false);
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const bool Leads = Round % 2 == 0;
    const double First = Run(Leads ? Challenger : Default, false);
    const double Second = Run(Leads ? Default : Challenger, false);
    if (D.Last.Is != Status::Correct || On.isLost())
      break;
    D.Challenger.push_back(Leads ? First : Second);
    D.Default.push_back(Leads ? Second : First);
    // Looking after every round needs a stricter test than looking once.
    if (chanceOfWins(D) < (D.ratio() < 0.5 ? 0.02 : 0.001) && D.isClearWin())
      break;
  }
  return D;
}

} // namespace looplift::tuning
