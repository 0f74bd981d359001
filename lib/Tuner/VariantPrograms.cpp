#include "VariantPrograms.h"
#include "Ptxas.h"
#include "looplift/Support/Messages.h"

using namespace llvm;

namespace looplift {

/// With fewer, reading the headers again takes longer than the variants do.
constexpr size_t FewestInShard = 6;

static std::vector<VariantIds> divided(const VariantIds &Whole, size_t Parts) {
  std::vector<VariantIds> Result(Parts);
  for (const auto &[Index, Variant] : enumerate(Whole))
    Result[Index * Parts / Whole.size()].insert(Variant);
  return Result;
}

VariantPrograms::VariantPrograms(Subject &Source, Built Plain)
    : Source(Source) {
  Programs.push_back(std::move(Plain));
}

std::vector<VariantIds> VariantPrograms::shards(const VariantIds &Wanted,
                                                bool Splits) const {
  if (Source.parallelBuilds() <= 1)
    return {Wanted};
  std::map<std::string, VariantIds> ByKernel;
  for (const VariantId &Variant : Wanted)
    ByKernel[Variant.first].insert(Variant);
  const size_t Most =
      Splits ? std::max<size_t>(Source.parallelBuilds() / ByKernel.size(), 1)
             : 1;
  std::vector<VariantIds> Result(
      std::min<size_t>(ByKernel.size() * Most, Source.parallelBuilds()));
  size_t Next = 0;
  for (const auto &[Code, Own] : ByKernel)
    for (VariantIds &Part :
         divided(Own, std::clamp<size_t>(Own.size() / FewestInShard, 1, Most)))
      Result[Next++ % Result.size()].merge(Part);
  erase_if(Result, [](const VariantIds &Shard) { return Shard.empty(); });
  return Result;
}

void VariantPrograms::adopt(const VariantIds &Variants, Built Program) {
  const Built &Home = Programs.emplace_back(std::move(Program));
  const std::map<unsigned, RegisterUse> Report = readPtxasReport(Home.Log);
  VariantIds All = Variants;
  for (const VariantId &Variant : Variants)
    All.emplace(Variant.first, 0);
  for (const VariantId &Variant : All) {
    Homes.try_emplace(Variant, &Home);
    tuning::Result &Own = Facts[Variant];
    Own.Spent.Compile = Home.Seconds / static_cast<double>(All.size());
    if (const auto Found =
            Report.find(variantLine(Variant.first, Variant.second));
        Found != Report.end()) {
      Own.Registers = Found->second.Registers;
      Own.SpilledBytes = Found->second.SpilledBytes;
    }
  }
}

/// Halves the sets that do not compile, until the variants at fault stand
/// alone.
Error VariantPrograms::isolate(std::vector<VariantIds> Failing) {
  while (!Failing.empty()) {
    std::vector<VariantIds> Halves;
    for (const VariantIds &Set : std::exchange(Failing, {}))
      append_range(Halves, divided(Set, std::min<size_t>(Set.size(), 2)));
    Expected<std::vector<Built>> Results = Source.build(Halves);
    if (!Results)
      return Results.takeError();
    for (const auto &[Half, Result] : zip_equal(Halves, *Results))
      if (!Result.Succeeded && Half.size() > 1)
        Failing.push_back(Half);
      else if (!Result.Succeeded)
        Facts[*Half.begin()] = {tuning::Status::Compile,
                                {},
                                mostTellingLine(Result.Log).str(),
                                {Result.Seconds}};
  }
  return Error::success();
}

Error VariantPrograms::build(const VariantIds &Wanted, bool Splits) {
  std::vector<VariantIds> Shards =
      Wanted.empty() ? std::vector<VariantIds>{} : shards(Wanted, Splits);
  while (!Shards.empty()) {
    Expected<std::vector<Built>> Results = Source.build(Shards);
    if (!Results)
      return Results.takeError();
    std::vector<VariantIds> Failing;
    std::string Log;
    for (auto [Shard, Result] : zip_equal(Shards, *Results))
      if (Result.Succeeded) {
        adopt(Shard, std::move(Result));
      } else {
        Failing.push_back(Shard);
        Log = Result.Log;
      }
    if (Error Failure = isolate(Failing))
      return Failure;
    Shards = std::move(Failing);
    for (VariantIds &Shard : Shards)
      if (std::erase_if(Shard, [&](const VariantId &Variant) {
            return factsOf(Variant).isFault();
          }) == 0)
        return failure("variants that compile by themselves do not compile "
                       "together: " +
                       mostTellingLine(Log));
  }
  return Error::success();
}

const Built *VariantPrograms::programFor(const VariantId &Variant) const {
  const auto Found = Homes.find(Variant);
  return Found != Homes.end()  ? Found->second
         : Variant.second == 0 ? &Programs.front()
                               : nullptr;
}

tuning::Result VariantPrograms::factsOf(const VariantId &Variant) const {
  const auto Found = Facts.find(Variant);
  return Found == Facts.end() ? tuning::Result() : Found->second;
}

} // namespace looplift
