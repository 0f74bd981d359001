#include "looplift/Runtime/Search.h"
#include "tuning/Model.h"
#include <algorithm>
#include <cmath>
#include <random>

namespace looplift::tuning {

/// Small spaces are not worth guessing in.
constexpr size_t FewEvaluations = 8;
/// A restart has to promise this many times the gain of staying.
constexpr double RestartPenalty = 20;

size_t mostEvaluations(Strategy By, size_t Count) {
  return By == Strategy::Guided
             ? std::min(Count, std::max(Count / 4, FewEvaluations))
             : Count;
}

static bool isFar(const Config &C, const SearchOptions &Options) {
  return Options.IsFar && Options.IsFar(C);
}

/// The indices of a space in an order that depends on nothing but the seed, on
/// any standard library.
static std::vector<size_t> shuffled(size_t Count, unsigned Seed) {
  std::mt19937 Generator(Seed);
  std::vector<size_t> Order;
  for (size_t I = 0; I < Count; ++I) {
    Order.push_back(I);
    std::swap(Order.back(), Order[Generator() % (I + 1)]);
  }
  return Order;
}

/// The other collapse depths, with all else as it is by default. The depth
/// matters most on every device.
static std::optional<Config> nextDepth(const std::vector<Config> &Space,
                                       const Results &Known) {
  for (const Config &C : Space) {
    Config Same = C;
    Same.Values["collapse"] = Space.front()["collapse"];
    if (Same == Space.front() && !Known.contains(C))
      return C;
  }
  return std::nullopt;
}

static Config mostPromising(const std::vector<Config> &Space,
                            const Results &Known,
                            const std::vector<size_t> &Open,
                            const SearchOptions &Options) {
  const std::vector<double> Gains = expectedGains(Space, Known);
  // While little is known, configurations that leave much to the compiler and
  // the runtime are the better bet.
  const double Caution = 4.0 / static_cast<double>(Space.size() - Open.size());
  return Space[std::ranges::max(Open, {}, [&](size_t I) {
    const auto Choices = static_cast<double>(Space[I].Values.size());
    return Gains[I] / (isFar(Space[I], Options) ? RestartPenalty : 1) /
           std::pow(Choices, Caution);
  })];
}

std::optional<Config> nextConfig(const std::vector<Config> &Space,
                                 const Results &Known,
                                 const SearchOptions &Options) {
  if (!Space.empty() && !Known.contains(Space.front()))
    return Space.front();
  std::vector<size_t> Open = shuffled(Space.size(), Options.Seed);
  std::erase_if(Open, [&](size_t I) { return Known.contains(Space[I]); });
  if (Space.size() - Open.size() >= mostEvaluations(Options.By, Space.size()))
    return std::nullopt;
  if (Options.By == Strategy::Guided) {
    if (std::optional<Config> Depth = nextDepth(Space, Known))
      return Depth;
    return mostPromising(Space, Known, Open, Options);
  }
  // A random search looks only a little ahead, and so stays a fair sample.
  if (Options.By == Strategy::Random)
    Open.resize(std::min(Open.size(), FewEvaluations));
  const auto Near = std::ranges::find_if(
      Open, [&](size_t I) { return !isFar(Space[I], Options); });
  return Space[Near == Open.end() ? Open.front() : *Near];
}

} // namespace looplift::tuning
