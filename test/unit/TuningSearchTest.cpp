#include "looplift/Runtime/Database.h"
#include "looplift/Runtime/Tuning.h"
#include "gtest/gtest.h"
#include <filesystem>
#include <random>

namespace looplift::tuning {
namespace {

Config config(const char *Text) { return *Config::parse(Text); }

const Device Gpu{"sm_90", "GPU", 100, 512, 5000, 65536};
const KernelInfo Kernel{"code",
                        "name",
                        "a.c",
                        "",
                        "sm_90",
                        {"i", "j"},
                        config("collapse=2"),
                        {config("collapse=1"), config("collapse=2"),
                         config("chunk=2|8 collapse=2 schedule=static")}};

/// Takes its times from a function, so that no test depends on a clock.
class FakeBench : public Measurer {
public:
  explicit FakeBench(std::function<double(const Config &)> Time)
      : Time(std::move(Time)) {}
  Result prepare(const Config &) override { return {}; }
  Sample run(const Config &C, bool Checks) override {
    // The warm-up is slow.
    return {Status::Correct, {}, {.Kernel = Time(C) * (Checks ? 50 : 1)}};
  }
  bool isLost() const override { return false; }

private:
  std::function<double(const Config &)> Time;
};

/// Between 1 and 1 + \p Width.
double jitter(std::mt19937 &Generator, double Width) {
  return 1 + (Width * static_cast<double>(Generator() % 1000) / 1000);
}

Entry tuned(Measurer &On, const SearchOptions &Options = {},
            const Allowance &Limit = {}) {
  Entry E{Kernel.Code, "", Gpu, {1000, 1000}, "", "", Kernel.Default};
  Tuning(On, Kernel, E, [](const Config *) {
    return true;
  }).search(Options, Limit);
  return E;
}

/// Runs a search against the exhaustive results \p Recorded, for at most
/// \p Evaluations. Returns the time that it finds over the best there is.
double replay(const Entry &Recorded, const SearchOptions &Options,
              size_t Evaluations) {
  std::vector<Config> Space{Recorded.Default};
  for (const auto &[C, R] : Recorded.Measured)
    if (R.Is != Status::Constraints && C != Recorded.Default)
      Space.push_back(C);
  Entry Seen = Recorded;
  Seen.Measured.clear();
  while (Seen.Measured.size() < Evaluations) {
    const std::optional<Config> Next =
        nextConfig(Space, Seen.Measured, Options);
    if (!Next)
      break;
    Seen.Measured[*Next] = Recorded.Measured.at(*Next);
  }
  auto BestOf = [](const Entry &E) {
    return E.Measured.at(E.ranking().front()).seconds();
  };
  return BestOf(Seen) / BestOf(Recorded);
}

TEST(Space, CoversTheLoopsThatAreCollapsed) {
  auto Teams = [](const char *Text) {
    return launchOf(config(Text), Kernel, Gpu, {1000, 30}).Teams;
  };
  EXPECT_EQ(Teams("collapse=2 teams=cover threads=128"), 235);
  EXPECT_EQ(Teams("collapse=1 teams=cover threads=128"), 8);
  EXPECT_EQ(Teams("collapse=2 teams=4p"), 400);
  EXPECT_EQ(
      launchOf(config("chunk=8 collapse=2 schedule=static"), Kernel, Gpu, {})
          .Knobs,
      std::vector<long>{8});
}

TEST(Space, LeavesPinnedSizesAlone) {
  KernelInfo Pinned = Kernel;
  Pinned.PinsThreads = true;
  for (const Config &C : spaceOf(Pinned, Gpu))
    EXPECT_EQ(C["threads"], "");
  EXPECT_FALSE(Pinned.variantOf(config("collapse=2 threads=64")));
  EXPECT_FALSE(Kernel.variantOf(config("collapse=2 threads=64);abort(")));
}

TEST(Space, NamesTheLimitThatIsExceeded) {
  EXPECT_EQ(brokenLimit({1, 5000, 512}, Gpu, 128), "");
  EXPECT_EQ(brokenLimit({1, 5001, 512}, Gpu),
            "5001 teams exceed the device's 5000");
  EXPECT_EQ(brokenLimit({1, 0, 512}, Gpu, 129),
            "66048 registers for a team exceed the device's 65536");
}

TEST(Measure, DropsTheWarmUpAndRepeatsUntilTheSpreadIsSmall) {
  std::mt19937 Generator; // NOLINT(bugprone-random-generator-seed)
  FakeBench Quiet([](const Config &) { return 1e-3; });
  FakeBench Noisy(
      [&](const Config &) { return 1e-3 * jitter(Generator, 0.5); });
  EXPECT_EQ(measure(Quiet, {}, 0).Times, std::vector<double>(5, 1e-3));
  EXPECT_GT(measure(Noisy, {}, 0).Times.size(), 20U);
  EXPECT_EQ(measure(Quiet, {}, /*Best=*/1e-4).Times.size(), 1U);
}

TEST(Measure, CorrectsForTheMachinesDrift) {
  FakeBench Slowed(
      [](const Config &C) { return C == Kernel.Default ? 6.0 : 3.0; });
  const Result R = measure(Slowed, {}, 0, Pacer{Kernel.Default, 2});
  EXPECT_EQ(R.Times.front(), 3);
  EXPECT_EQ(R.seconds(), 1);
}

TEST(Tuning, KeepsTheDefaultWhereThereIsOnlyNoise) {
  int Changed = 0;
  for (unsigned Seed = 1; Seed <= 50; ++Seed) {
    std::mt19937 Generator(Seed);
    FakeBench On([&](const Config &) { return 1e-3 * jitter(Generator, 0.3); });
    Changed += *tuned(On, {Strategy::Random}, {.Evaluations = 20}).winner() !=
               Kernel.Default;
  }
  EXPECT_LE(Changed, 2);
}

TEST(Tuning, ConfirmsAGainAboveTheNoise) {
  std::mt19937 Generator; // NOLINT(bugprone-random-generator-seed)
  FakeBench On([&](const Config &C) {
    return (C["threads"] == "256" ? 0.9e-3 : 1e-3) * jitter(Generator, 0.05);
  });
  const Entry E = tuned(On, {Strategy::Exhaustive});
  EXPECT_EQ((*E.winner())["threads"], "256");
  EXPECT_EQ(E.Measured.size(), spaceOf(Kernel, Gpu).size());
  EXPECT_EQ(E.Measured.at(config("collapse=1 teams=p threads=1024")).Is,
            Status::Constraints);
}

TEST(Tuning, StopsAtItsCount) {
  FakeBench On([](const Config &) { return 1e-3; });
  EXPECT_EQ(tuned(On, {}, {.Evaluations = 7}).ranking().size(), 7U);
}

// The recordings come from 'benchmarks/tuning --record'.
TEST(Search, ComesNearTheBestOfRecordedSearchesAndBeatsChance) {
  constexpr unsigned GuidedSeeds = 5, RandomSeeds = 200;
  double GuidedSum = 0, RandomSum = 0;
  for (const auto &File :
       std::filesystem::directory_iterator(LOOPLIFT_SEARCHES)) {
    Database Recorded;
    ASSERT_EQ(Recorded.load(File.path()), "");
    const Entry &E = Recorded.Entries.at(0);
    const size_t Quarter = E.Measured.size() / 4;
    auto Mean = [&](Strategy By, unsigned Seeds) {
      double Sum = 0;
      for (unsigned Seed = 1; Seed <= Seeds; ++Seed)
        Sum += replay(E, {By, Seed}, Quarter);
      return Sum / Seeds;
    };
    const double Guided = Mean(Strategy::Guided, GuidedSeeds);
    const double Random = Mean(Strategy::Random, RandomSeeds);
    std::printf("%s: %zu of %zu, guided %.4f, random %.4f\n",
                File.path().stem().c_str(), Quarter, E.Measured.size(), Guided,
                Random);
    EXPECT_LE(Guided, 1.03) << File.path();
    GuidedSum += Guided;
    RandomSum += Random;
  }
  EXPECT_LT(GuidedSum, RandomSum);
}

} // namespace
} // namespace looplift::tuning
