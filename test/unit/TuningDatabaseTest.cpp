#include "looplift/Runtime/Choice.h"
#include "gmock/gmock.h"

namespace looplift::tuning {
namespace {

using testing::HasSubstr;

Config config(const char *Text) { return *Config::parse(Text); }

const KernelInfo Kernel{"code",
                        "solve:4#1",
                        "a.c",
                        "-O2",
                        "cpu",
                        {"i"},
                        config("collapse=1"),
                        {config("collapse=1")}};
const Device Cpu{"cpu", "Some CPU", 8};
const Config A = config("collapse=1 teams=1"), B = config("collapse=1 teams=p"),
             C = config("collapse=1 threads=p");

/// The first of \p Times has won, and the default takes 100.
Entry entry(long Length, const std::vector<std::pair<Config, double>> &Times,
            const Device &On = Cpu) {
  Entry E{Kernel.Code, Kernel.Flags,  On, {Length}, Kernel.Name,
          Kernel.File, Kernel.Default};
  for (const auto &[Own, Seconds] : Times)
    E.Measured[Own].Times = {Seconds};
  E.Confirmed = {Times.front().first, Times.front().second, 100};
  return E;
}

std::string chosen(std::vector<Entry> Entries, const Device &For = Cpu) {
  std::string Text;
  for (const SizeRange &R : choose({std::move(Entries)}, Kernel, For).Ranges)
    Text +=
        R.Use.text() + (R.Below > 0 ? " <" + numberText(R.Below) + ", " : "");
  return Text;
}

TEST(Record, KeepsEveryByte) {
  std::string Bytes;
  for (int Byte = 0; Byte < 256; ++Byte)
    Bytes += static_cast<char>(Byte);
  const std::string Line = Record{"word"}.add("a", Bytes).add("b", "").line();
  EXPECT_EQ(Line.find('\n'), std::string::npos);
  EXPECT_EQ(Record::parse(Line)->text("a"), Bytes);
  EXPECT_TRUE(Record::parse(Line)->has("b"));
  for (const char *Bad :
       {"w a", "w =1", "w a=\"open", "w a=\"\\xZZ\"", "w a=\"\\"})
    EXPECT_FALSE(Record::parse(Bad)) << Bad;
}

// Users hold files like this one, so every later version has to pass this test.
TEST(Database, ReadsAllOfVersion1) {
  const std::string Text = R"(looplift-tuning version=1

kernel name="a \"b\"#1" file=a.c code=0123 flags="-O3 -DN=4"
  device target=sm_90 name="Some GPU" processors=132
  problem size=10x20 default=collapse=2 cache=warm rtol=0.001 atol=0 exact=1 bytes=3200 copy=2500000000000
  best config="collapse=2 teams=4p" seconds=0.001 default=0.002
  compile config=collapse=1 note="error: no"
  runtime config="collapse=1 simd=on"
  timeout config="collapse=1 teams=p"
  correctness config="collapse=1 threads=32"
  only-compiled config=collapse=2 registers=30
  correct config="collapse=2 teams=4p" times=0.001,0.003,0.002 pace=2 registers=32 spilled=8 mhz=1755 memory-mhz=2619 watts=312.5 compile=0.5 verify=0.25 flush=0.125 framework=1e-05
  constraints config="collapse=2 threads=2048" note="too many"

end
)";
  Database Read;
  ASSERT_EQ(Read.parse(Text, "db"), "");
  EXPECT_EQ(Read.text(), Text);
  EXPECT_EQ(
      Read.Entries.at(0).Measured.at(config("collapse=2 teams=4p")).seconds(),
      0.001);
}

TEST(Database, NoticesEveryCut) {
  const std::string Text = Database{{entry(5, {{A, 1}, {B, 2}})}}.text();
  for (size_t Length = 1; Length + 1 < Text.size(); ++Length)
    EXPECT_NE(Database().parse(Text.substr(0, Length), "db"), "") << Length;
  EXPECT_THAT(Database().parse(Text + "<<<<<<< ours\n", "db"),
              HasSubstr("merge conflict"));
}

TEST(Database, MergesWhatWasMeasuredAlike) {
  Database All{{entry(5, {{A, 1}, {B, 2}})}};
  All.Entries[0].Measured[B] = {Status::Runtime};
  All.merge(entry(5, {{C, 1}, {B, 2}}));
  EXPECT_EQ(All.Entries.at(0).Measured.size(), 3U);
  EXPECT_EQ(All.Entries.at(0).Measured.at(B).Is, Status::Runtime);
  Entry Warm = entry(5, {{C, 1}});
  Warm.How.IsCold = false;
  All.merge(Warm);
  EXPECT_EQ(All.Entries.at(0).Measured.size(), 1U);
}

TEST(Choice, TakesWhatIsMostOftenAmongTheBest) {
  EXPECT_EQ(chosen({entry(10, {{A, 10}, {B, 10.2}, {C, 11}}),
                    entry(100, {{C, 10}, {A, 11}, {B, 10.1}}),
                    entry(1000, {{A, 10}, {B, 10.1}, {C, 10.5}})}),
            B.text());
}

TEST(Choice, BreaksTiesByTheTotal) {
  EXPECT_EQ(
      chosen({entry(10, {{A, 1}, {B, 1.1}}), entry(100, {{B, 50}, {A, 55}})}),
      B.text());
}

TEST(Choice, SelectsBySizeWhereSizesClearlyDisagree) {
  EXPECT_EQ(
      chosen({entry(1000, {{B, 10}, {A, 20}}), entry(10, {{A, 1}, {B, 2}})}),
      A.text() + " <101, " + B.text());
}

TEST(Choice, NeverTakesWhatFailedAtAnySize) {
  Entry Large = entry(1000, {{B, 10}});
  Large.Measured[A] = {Status::Correctness};
  EXPECT_EQ(chosen({entry(10, {{A, 1}, {B, 2}}), Large}), B.text());
}

TEST(Choice, KeepsTheDefaultUnlessAWinnerIsConfirmed) {
  Entry Noise = entry(10, {{A, 90}, {Kernel.Default, 100}});
  Noise.Confirmed = {Kernel.Default, 100, 100};
  EXPECT_EQ(chosen({Noise}), "");
  Noise.Confirmed.reset();
  EXPECT_EQ(chosen({Noise}), "");
}

TEST(Choice, LetsOtherDevicesOfTheKindVote) {
  const std::vector<Entry> All{entry(10, {{A, 1}}),
                               entry(10, {{B, 1}}, {"cpu", "2", 4}),
                               entry(10, {{B, 1}}, {"cpu", "3", 4})};
  EXPECT_EQ(chosen(All), A.text());
  EXPECT_EQ(chosen(All, {"cpu", "New", 64}), B.text());
  EXPECT_EQ(choose({All}, Kernel, {"cpu", "New", 64}).Processors, 64);
  EXPECT_EQ(chosen(All, {"sm_90"}), "");
}

} // namespace
} // namespace looplift::tuning
