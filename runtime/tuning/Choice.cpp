#include "looplift/Runtime/Choice.h"
#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace looplift::tuning {
namespace {

// Times over that of a size's winner.
constexpr double AmongTheBest = 1.03;
constexpr double ClearlyWorse = 1.15;
constexpr double Never = std::numeric_limits<double>::infinity();

using Entries = std::vector<const Entry *>;

template <typename Test> Entries those(const Entries &From, Test Passes) {
  Entries Result;
  std::ranges::copy_if(From, std::back_inserter(Result),
                       [&](const Entry *E) { return Passes(*E); });
  return Result;
}

/// The time of \p C over that of the winner. The alternating runs count for
/// more than the search, whose fastest times are partly luck.
double slowdown(const Entry &E, const Config &C) {
  const Verdict &V = *E.Confirmed;
  if (C == V.Best)
    return 1;
  if (C == E.Default)
    return std::max(V.DefaultSeconds / V.Seconds, 1.0);
  const auto Own = E.Measured.find(C);
  const auto Best = E.Measured.find(V.Best);
  if (Own == E.Measured.end() || !Own->second.isTimed() ||
      Best == E.Measured.end() || !Best->second.isTimed())
    return Never;
  return std::max(Own->second.seconds() / Best->second.seconds(), 1.0);
}

/// Of \p Candidates, that which is most often among the best, and then has the
/// best total.
Config mostOftenBest(const Entries &Sizes,
                     const std::vector<Config> &Candidates) {
  return std::ranges::min(Candidates, {}, [&](const Config &C) {
    int Misses = 0;
    int Losses = 0;
    double Total = 0;
    for (const Entry *E : Sizes) {
      Misses += slowdown(*E, C) > AmongTheBest ? 1 : 0;
      Losses += *E->winner() == C ? 0 : 1;
      Total += slowdown(*E, C) * E->Confirmed->Seconds;
    }
    return std::tuple(Misses, Total, Losses);
  });
}

/// The default, and what was timed at a size where the default has clearly
/// lost, and has failed at none.
std::vector<Config> candidatesIn(const Entries &Sizes,
                                 const KernelInfo &Kernel) {
  std::set<Config> Timed;
  for (const Entry *E : Sizes)
    for (const auto &[C, R] : E->Measured)
      if (R.isTimed() && *E->winner() != E->Default && Kernel.variantOf(C))
        Timed.insert(C);
  for (const Entry *E : Sizes)
    for (const auto &[C, R] : E->Measured)
      if (R.isFault())
        Timed.erase(C);
  std::vector<Config> Result{Kernel.Default};
  Result.insert(Result.end(), Timed.begin(), Timed.end());
  return Result;
}

/// \p Sizes are the confirmed entries of one device.
std::vector<SizeRange> rangesFor(Entries Sizes,
                                 const std::vector<Config> &Candidates) {
  std::ranges::stable_sort(Sizes, {},
                           [](const Entry *E) { return pointsIn(E->Lengths); });
  const Config Common = mostOftenBest(Sizes, Candidates);
  std::vector<SizeRange> Ranges;
  double Previous = 0;
  for (const Entry *E : Sizes) {
    const double Points = pointsIn(E->Lengths);
    // One size may be the same as another, to a test of the iterations.
    if (!Ranges.empty() && Points == Previous)
      continue;
    const Config Use = slowdown(*E, Common) > ClearlyWorse
                           ? mostOftenBest({E}, Candidates)
                           : Common;
    if (Ranges.empty() || Ranges.back().Use != Use) {
      if (!Ranges.empty())
        Ranges.back().Below = std::floor(std::sqrt(Previous * Points)) + 1;
      Ranges.push_back({Use});
    }
    Previous = Points;
  }
  return Ranges;
}

/// Default names hold a line, which edits elsewhere change.
std::string withoutLine(const std::string &Name) {
  const size_t Mark = Name.rfind('#');
  const size_t Colon = Name.find_last_not_of("0123456789", Mark - 1);
  if (Mark == std::string::npos || Colon == std::string::npos ||
      Name[Colon] != ':')
    return Name;
  return Name.substr(0, Colon) + Name.substr(Mark);
}

std::string whyStale(const Entries &OfKind, const KernelInfo &Kernel,
                     const std::vector<std::string> &Current) {
  for (const Entry *E : OfKind)
    if (E->Code == Kernel.Code && E->Flags != Kernel.Flags)
      return "it was tuned with the flags '" + E->Flags + "', and now has '" +
             Kernel.Flags + "'";
  for (const Entry *E : OfKind)
    if (E->Code != Kernel.Code && E->File == Kernel.File &&
        withoutLine(E->Name) == withoutLine(Kernel.Name) &&
        std::ranges::count(Current, E->Code) == 0)
      return "its code has changed";
  return {};
}

} // namespace

Choice choose(const Database &From, const KernelInfo &Kernel, const Device &For,
              const std::vector<std::string> &Current) {
  Entries OfKind;
  for (const Entry &E : From.Entries)
    if (kindOf(E.On.Target) == kindOf(For.Target) && E.Confirmed &&
        E.Confirmed->Seconds > 0)
      OfKind.push_back(&E);
  Entries Fresh = those(OfKind, [&](const Entry &E) {
    return E.Code == Kernel.Code && E.Flags == Kernel.Flags;
  });
  if (Fresh.empty())
    return {{}, 0, false, whyStale(OfKind, Kernel, Current)};
  const Entries Own =
      those(Fresh, [&](const Entry &E) { return E.On.isSame(For); });
  const Entries Alike =
      those(Fresh, [&](const Entry &E) { return E.On.Target == For.Target; });
  Fresh = !Own.empty() ? Own : !Alike.empty() ? Alike : Fresh;

  // Each device has one vote.
  std::vector<Choice> Votes;
  for (const Entry *First : Fresh)
    if (const Entries Sizes = those(
            Fresh, [&](const Entry &E) { return E.On.isSame(First->On); });
        Sizes.front() == First)
      Votes.push_back({rangesFor(Sizes, candidatesIn(Sizes, Kernel)),
                       For.Processors ? For.Processors : First->On.Processors,
                       Own.empty()});
  const std::vector<SizeRange> Untuned{{Kernel.Default}};
  Choice Chosen = std::ranges::max(Votes, {}, [&](const Choice &Vote) {
    return std::pair(std::ranges::count(Votes, Vote.Ranges, &Choice::Ranges),
                     Vote.Ranges == Untuned);
  });
  if (Chosen.Ranges == Untuned)
    Chosen.Ranges.clear();
  return Chosen;
}

std::string likelyTarget(const Database &From) {
  std::map<std::string, std::pair<bool, int>> Scores;
  for (const Entry &E : From.Entries)
    if (E.Confirmed) {
      auto &[IsHere, Count] = Scores[E.On.Target];
      IsHere = IsHere || E.On.isSame(findDevice(E.On.Target));
      ++Count;
    }
  const auto Best = std::ranges::max_element(
      Scores, {}, [](const auto &Item) { return Item.second; });
  return Best == Scores.end() ? "" : Best->first;
}

} // namespace looplift::tuning
