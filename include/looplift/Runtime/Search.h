// Which configuration to measure next.
#ifndef LOOPLIFT_RUNTIME_SEARCH_H
#define LOOPLIFT_RUNTIME_SEARCH_H

#include "looplift/Runtime/Results.h"
#include <functional>

namespace looplift::tuning {

enum class Strategy : std::uint8_t { Guided, Random, Exhaustive };

struct SearchOptions {
  Strategy By = Strategy::Guided;
  unsigned Seed = 1;
  /// Whether measuring it would take a restart of the program. May be empty.
  std::function<bool(const Config &)> IsFar = {};
};

/// The next of \p Space, which starts with the default, or nothing once the
/// strategy is done. It depends only on its arguments, so a search resumes
/// where it stopped, and can be replayed.
std::optional<Config> nextConfig(const std::vector<Config> &Space,
                                 const Results &Known,
                                 const SearchOptions &Options);

/// The most that \p By measures of \p Count configurations.
size_t mostEvaluations(Strategy By, size_t Count);

} // namespace looplift::tuning

#endif
