#include "looplift/Runtime/Results.h"
#include <algorithm>
#include <array>

namespace looplift::tuning {

constexpr std::array StatusNames{"correct",      "compile",     "runtime",
                                 "timeout",      "correctness", "constraints",
                                 "only-compiled"};

const char *nameOf(Status Is) { return StatusNames[static_cast<size_t>(Is)]; }

std::optional<Status> parseStatus(std::string_view Name) {
  const auto *Found = std::ranges::find(StatusNames, Name);
  if (Found == StatusNames.end())
    return std::nullopt;
  return static_cast<Status>(Found - StatusNames.begin());
}

Costs &Costs::operator+=(const Costs &Other) {
  Compile += Other.Compile;
  Verify += Other.Verify;
  Flush += Other.Flush;
  Framework += Other.Framework;
  Kernel += Other.Kernel;
  return *this;
}

double median(std::vector<double> Values) {
  if (Values.empty())
    return 0;
  std::ranges::sort(Values);
  return (Values[Values.size() / 2] + Values[(Values.size() - 1) / 2]) / 2;
}

bool Entry::hasSameKey(const Entry &Other) const {
  return Code == Other.Code && Flags == Other.Flags && On.isSame(Other.On) &&
         Lengths == Other.Lengths;
}

std::vector<Config> Entry::ranking() const {
  std::multimap<double, const Config *> Sorted;
  for (const auto &[C, R] : Measured)
    if (R.isTimed())
      Sorted.emplace(R.seconds(), &C);
  std::vector<Config> Ranking;
  for (const auto &[Seconds, C] : Sorted)
    Ranking.push_back(*C);
  return Ranking;
}

} // namespace looplift::tuning
