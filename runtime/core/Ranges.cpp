#include "core/Ranges.h"

namespace looplift::runtime {

void RangeMap::erase(Range R) {
  auto It = Runs.upper_bound(R.Begin);
  while (!R.empty() && It != Runs.end() && It->second.Begin < R.End) {
    if (It->second.Begin < R.Begin)
      Runs.emplace_hint(It, R.Begin, It->second);
    if (It->first > R.End) {
      It->second.Begin = R.End;
      return;
    }
    It = Runs.erase(It);
  }
}

void RangeMap::assign(Range R, int Value) {
  if (R.empty())
    return;
  if (const auto Around = Runs.lower_bound(R.End);
      Around != Runs.end() && Around->second.Begin <= R.Begin &&
      Around->second.Value == Value)
    return;
  erase(R);
  if (const auto Before = Runs.find(R.Begin);
      Before != Runs.end() && Before->second.Value == Value) {
    R.Begin = Before->second.Begin;
    Runs.erase(Before);
  }
  if (const auto After = Runs.upper_bound(R.End);
      After != Runs.end() && After->second.Begin == R.End &&
      After->second.Value == Value)
    After->second.Begin = R.Begin;
  else
    Runs.emplace(R.End, Run{R.Begin, Value});
}

Ranges RangeMap::within(Range R) const {
  Ranges Result;
  forEach(R, [&](Range Part, int) { Result.push_back(Part); });
  return Result;
}

Ranges RangeMap::outside(Range R) const {
  Ranges Result;
  intptr_t Done = R.Begin;
  forEach(R, [&](Range Part, int) {
    if (Done < Part.Begin)
      Result.push_back({Done, Part.Begin});
    Done = Part.End;
  });
  if (Done < R.End)
    Result.push_back({Done, R.End});
  return Result;
}

} // namespace looplift::runtime
