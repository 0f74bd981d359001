#include "looplift/Runtime/Space.h"
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace looplift::tuning {

std::string Config::operator[](const std::string &Name) const {
  const auto Found = Values.find(Name);
  return Found == Values.end() ? "" : Found->second;
}

std::string Config::text() const {
  std::string Text;
  for (const auto &[Name, Value] : Values)
    Text += (Text.empty() ? "" : " ") + Name + "=" + Value;
  return Text;
}

std::optional<Config> Config::parse(std::string_view Text) {
  Config Result;
  for (const std::string &Item : splitAt(Text, ' ')) {
    const size_t Sign = Item.find('=');
    if (Sign == 0 || Sign == std::string::npos || Sign + 1 == Item.size())
      return std::nullopt;
    Result.Values[Item.substr(0, Sign)] = Item.substr(Sign + 1);
  }
  return Result;
}

std::string sizeText(const Size &Lengths) {
  std::string Text;
  for (const long Length : Lengths)
    Text += (Text.empty() ? "" : "x") + std::to_string(Length);
  return Text;
}

static std::optional<long> parseCount(std::string_view Text) {
  const std::optional<double> Value = parseNumber(Text);
  if (!Value || *Value < 0 || *Value > 1e18 || *Value != std::floor(*Value))
    return std::nullopt;
  return static_cast<long>(*Value);
}

std::optional<Size> parseSize(std::string_view Text) {
  Size Lengths;
  for (const std::string &Part : splitAt(Text, 'x'))
    if (const std::optional<long> Length = parseCount(Part))
      Lengths.push_back(*Length);
    else
      return std::nullopt;
  return Lengths;
}

double pointsIn(const Size &Lengths) {
  return std::accumulate(Lengths.begin(), Lengths.end(), 1.0,
                         std::multiplies<double>());
}

Record KernelInfo::record() const {
  Record R{"kernel"};
  R.add("code", Code).add("name", Name).add("file", File);
  R.add("flags", Flags).add("target", Target);
  for (const std::string &Counter : Counters)
    R.add("counter", Counter);
  for (const auto &[Holds, Fact] : {std::pair{PinsTeams, "pins-teams"},
                                    {PinsThreads, "pins-threads"},
                                    {Reorders, "reorders"}})
    if (Holds)
      R.add(Fact, 1);
  R.add("default", Default.text());
  for (const Config &Variant : Variants)
    R.add("variant", Variant.text());
  return R;
}

KernelInfo KernelInfo::from(const Record &R) {
  KernelInfo Kernel{R.text("code"),  R.text("name"),   R.text("file"),
                    R.text("flags"), R.text("target"), R.all("counter")};
  Kernel.Default = Config::parse(R.text("default")).value_or(Config());
  for (const std::string &Variant : R.all("variant"))
    Kernel.Variants.push_back(Config::parse(Variant).value_or(Config()));
  Kernel.PinsTeams = R.has("pins-teams");
  Kernel.PinsThreads = R.has("pins-threads");
  Kernel.Reorders = R.has("reorders");
  return Kernel;
}

long resolveSize(std::string_view Text, long Processors) {
  if (Text.starts_with("p/")) {
    const long Divisor = parseCount(Text.substr(2)).value_or(0);
    return Divisor == 0 ? 0 : std::max(Processors / Divisor, 1L);
  }
  if (Text == "p")
    return Processors;
  const bool IsMultiple = Text.ends_with('p');
  Text.remove_suffix(IsMultiple ? 1 : 0);
  constexpr long Most = 1L << 31;
  return std::min(parseCount(Text).value_or(0), Most) *
         (IsMultiple ? Processors : 1);
}

std::optional<unsigned> KernelInfo::variantOf(const Config &C) const {
  if (C == Default)
    return 0;
  Config Rest = C;
  const bool Covers = C["teams"] == "cover" && !C["threads"].empty();
  for (const auto &[Name, IsPinned] :
       {std::pair{"teams", PinsTeams}, {"threads", PinsThreads}})
    if (Rest.Values.erase(Name) &&
        (IsPinned || (resolveSize(C[Name], 1) == 0 &&
                      !(Covers && std::string_view(Name) == "teams"))))
      return std::nullopt;
  for (size_t I = 0; I < Variants.size(); ++I)
    if (Variants[I].Values.size() == Rest.Values.size() &&
        std::ranges::all_of(Variants[I].Values, [&](const auto &Item) {
          return std::ranges::count(splitAt(Item.second, '|'),
                                    Rest[Item.first]) > 0;
        }))
      return I + 1;
  return std::nullopt;
}

using Choices = std::vector<std::string>;

/// Each of \p Configs with each of \p Values, of which an empty one sets none.
static std::vector<Config> crossed(const std::vector<Config> &Configs,
                                   const std::string &Name,
                                   const Choices &Values) {
  std::vector<Config> Result;
  for (const Config &C : Configs)
    for (const std::string &Value : Values) {
      Result.push_back(C);
      if (!Value.empty())
        Result.back().Values[Name] = Value;
    }
  return Result;
}

/// Drops the sizes that come to the same number as an earlier one.
static Choices distinct(const Choices &Sizes, long Processors) {
  Choices Result;
  for (const std::string &Text : Sizes)
    if (Text == "cover" || std::ranges::none_of(Result, [&](const auto &Old) {
          return resolveSize(Old, Processors) == resolveSize(Text, Processors);
        }))
      Result.push_back(Text);
  return Result;
}

std::vector<Config> spaceOf(const KernelInfo &Kernel, const Device &On) {
  Choices Teams{"", "1", "p", "p/2", "p/4", "2p", "cover"};
  Choices Threads{"", "1", "p", "p/2", "p/4"};
  // Without its clause, a GPU's kernel would be compiled for the default size,
  // and so not be the one that is timed.
  if (!On.isCpu()) {
    Teams = {"p", "2p", "4p", "8p", "16p", "32p", "cover"};
    Threads = {"32", "64", "128", "256", "512", "1024"};
    if (On.Processors == 0)
      Teams = {"128", "256", "512", "1024", "2048", "4096", "cover"};
    // AMD's wavefronts have 64 lanes.
    if (kindOf(On.Target) == "gfx")
      std::erase(Threads, "32");
  }
  std::vector<Config> Space{Kernel.Default};
  for (const Config &Variant : Kernel.Variants) {
    // A GPU's threads cannot wait for a queue.
    if (!On.isCpu() && Variant["schedule"] == "dynamic")
      continue;
    std::vector<Config> Own(1);
    for (const auto &[Name, Values] : Variant.Values)
      Own = crossed(Own, Name, splitAt(Values, '|'));
    if (!Kernel.PinsTeams)
      Own = crossed(Own, "teams", distinct(Teams, On.Processors));
    if (!Kernel.PinsThreads)
      Own = crossed(Own, "threads", distinct(Threads, On.Processors));
    for (const Config &C : Own)
      if (C != Kernel.Default &&
          (C["teams"] != "cover" ||
           (!C["threads"].empty() && !C["collapse"].empty())))
        Space.push_back(C);
  }
  return Space;
}

/// The iterations that the threads share out.
static double sharedIterations(const Config &C, const KernelInfo &Kernel,
                               Size Lengths) {
  const auto Last = std::ranges::find(Kernel.Counters, C["innermost"]);
  if (const size_t At = Last - Kernel.Counters.begin(); At < Lengths.size())
    std::rotate(Lengths.begin() + At, Lengths.begin() + At + 1, Lengths.end());
  Lengths.resize(
      std::min<size_t>(Lengths.size(), resolveSize(C["collapse"], 0)));
  return pointsIn(Lengths);
}

long teamsToCover(double Iterations, long Threads) {
  constexpr double MostCovered = 1L << 30, ThreadsBeyond = 1L << 18;
  const double Covered = Iterations > MostCovered ? ThreadsBeyond : Iterations;
  return static_cast<long>(
      std::max(std::ceil(Covered / static_cast<double>(Threads)), 1.0));
}

Launch launchOf(const Config &C, const KernelInfo &Kernel, const Device &On,
                const Size &Lengths) {
  Launch L{Kernel.variantOf(C).value_or(0)};
  if (L.Variant == 0)
    return L;
  L.Threads = resolveSize(C["threads"], On.Processors);
  L.Teams = resolveSize(C["teams"], On.Processors);
  // OpenMP has no number for "as you like", so these are what LLVM likes.
  constexpr long GpuThreads = 128, GpuTeams = 3200;
  if (L.Threads == 0)
    L.Threads = On.isCpu() ? std::max(On.Processors / std::max(L.Teams, 1L), 1L)
                           : GpuThreads;
  if (C["teams"] == "cover")
    L.Teams = teamsToCover(sharedIterations(C, Kernel, Lengths), L.Threads);
  else if (L.Teams == 0)
    L.Teams = On.isCpu() ? 1 : GpuTeams;
  for (const auto &[Name, Values] : Kernel.Variants[L.Variant - 1].Values)
    if (Values.find('|') != std::string::npos)
      L.Knobs.push_back(resolveSize(C[Name], On.Processors));
  return L;
}

std::string brokenLimit(const Launch &L, const Device &On, long Registers) {
  auto Exceeds = [](long Count, const char *What, long Limit) {
    return std::to_string(Count) + " " + What + " exceed the device's " +
           std::to_string(Limit);
  };
  if (L.Threads > On.MaxThreads)
    return Exceeds(L.Threads, "threads in a team", On.MaxThreads);
  if (L.Teams > On.MaxTeams)
    return Exceeds(L.Teams, "teams", On.MaxTeams);
  // A CPU runs all its teams at once.
  if (On.isCpu() && L.Teams * L.Threads > On.Processors)
    return Exceeds(L.Teams * L.Threads, "threads in all", On.Processors);
  if (On.RegistersPerTeam > 0 && L.Threads * Registers > On.RegistersPerTeam)
    return Exceeds(L.Threads * Registers, "registers for a team",
                   On.RegistersPerTeam);
  return {};
}

} // namespace looplift::tuning
