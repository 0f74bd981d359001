#include "VariantPrograms.h"
#include "Ptxas.h"
#include "looplift/Driver/Report.h"

using namespace llvm;

namespace looplift {

/// With fewer, reading the headers again takes longer than the variants do.
constexpr size_t FewestInShard = 6;

static std::vector<VariantSet> divided(const VariantSet &Whole, size_t Parts) {
  std::vector<VariantSet> Result(Parts);
  for (const auto &[Index, Variant] : enumerate(Whole))
    Result[Index * Parts / Whole.size()].insert(Variant);
  return Result;
}

VariantPrograms::VariantPrograms(Subject &Source, Built Plain)
    : Source(Source) {
  Programs.push_back(std::move(Plain));
}

std::vector<VariantSet> VariantPrograms::shards(const VariantSet &Wanted,
                                                bool Splits) const {
  if (Source.parallelBuilds() <= 1)
    return {Wanted};
  std::map<std::string, VariantSet> ByKernel;
  for (const VariantId &Variant : Wanted)
    ByKernel[Variant.first].insert(Variant);
  const size_t Most =
      Splits ? std::max<size_t>(Source.parallelBuilds() / ByKernel.size(), 1)
             : 1;
  std::vector<VariantSet> Result(
      std::min<size_t>(ByKernel.size() * Most, Source.parallelBuilds()));
  size_t Next = 0;
  for (const auto &[Code, Own] : ByKernel)
    for (VariantSet &Part :
         divided(Own, std::clamp<size_t>(Own.size() / FewestInShard, 1, Most)))
      Result[Next++ % Result.size()].merge(Part);
  erase_if(Result, [](const VariantSet &Shard) { return Shard.empty(); });
  return Result;
}

void VariantPrograms::adopt(const VariantSet &Variants, Built Program) {
  const Built &Home = Programs.emplace_back(std::move(Program));
  const std::map<unsigned, RegisterUse> Report = readPtxasReport(Home.Log);
  VariantSet All = Variants;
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
Error VariantPrograms::isolate(std::vector<VariantSet> Failing) {
  while (!Failing.empty()) {
    std::vector<VariantSet> Halves;
    for (const VariantSet &Set : std::exchange(Failing, {}))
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

Error VariantPrograms::build(const VariantSet &Wanted, bool Splits) {
  std::vector<VariantSet> Shards =
      Wanted.empty() ? std::vector<VariantSet>{} : shards(Wanted, Splits);
  while (!Shards.empty()) {
    Expected<std::vector<Built>> Results = Source.build(Shards);
    if (!Results)
      return Results.takeError();
    std::vector<VariantSet> Failing;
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
    for (VariantSet &Shard : Shards)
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
