#include "Reports.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {

using namespace tuning;

std::string timeText(double Seconds) {
  for (const auto &[Unit, Name] :
       {std::pair{1.0, "s"}, {1e-3, "ms"}, {1e-6, "us"}})
    if (const double Count = Seconds / Unit; Count >= 1 || Unit == 1e-6)
      return formatv(Count < 10    ? "{0:f2} {1}"
                     : Count < 100 ? "{0:f1} {1}"
                                   : "{0:f0} {1}",
                     Count, Name);
  return {};
}

std::string bandwidthText(double BytesPerSecond) {
  return formatv("{0:f1} GB/s", BytesPerSecond / 1e9);
}

/// The first and the last column are text, and the others are numbers.
static void printTable(ArrayRef<Words> Rows, raw_ostream &OS) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const Words &Row : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const Words &Row : Rows) {
    std::string Line;
    for (const auto &[Index, Cell] : enumerate(Row)) {
      const std::string Gap(Widths[Index] - Cell.size(), ' ');
      Line +=
          (Index == 0 || Index + 1 == Row.size() ? Cell + Gap : Gap + Cell) +
          "  ";
    }
    OS << StringRef(Line).rtrim() << '\n';
  }
}

static Words rowOf(const Findings::Row &R) {
  const Entry &E = R.Results;
  Words Cells{fieldText(E.Name), sizeText(E.Lengths),
              formatv("{0:f0}%", 100 * R.At.Share)};
  if (!E.Confirmed) {
    append(Cells, {"-", "-", "-", "-", "not tuned: " + R.WhyUntuned});
    return Cells;
  }
  const Verdict &V = *E.Confirmed;
  append(Cells,
         {timeText(V.DefaultSeconds), timeText(V.Seconds),
          formatv("{0:f2}x", V.DefaultSeconds / V.Seconds),
          bandwidthText(E.Bytes / V.Seconds),
          V.Best.text() + (V.Best == E.Default ? " (the default)" : "")});
  return Cells;
}

static void printCounts(const Findings &Found, raw_ostream &OS) {
  std::map<Status, size_t> Counts;
  std::string Reason;
  for (const Findings::Row &R : Found.Rows)
    for (const auto &[C, Own] : R.Results.Measured) {
      ++Counts[Own.isFault() ? Status::Runtime : Own.Is];
      if (Own.Is == Status::Constraints)
        Reason = Own.Note;
    }
  OS << "configurations: " << Found.Evaluations << " measured now, "
     << Counts[Status::Correct] << " correct in all, "
     << Counts[Status::Runtime] << " failed, " << Counts[Status::Constraints]
     << " skipped" << (Reason.empty() ? "" : " (such as: " + Reason + ")")
     << '\n';
  if (Found.Minor > 0)
    OS << "left alone:     " << Found.Minor
       << " kernels or sizes with under 1% of the time each\n";
}

void printFindings(const Findings &Found, raw_ostream &OS) {
  std::vector<Words> Rows{{"kernel", "size", "share", "default", "best",
                           "speed-up", "bandwidth", "configuration"}};
  for (const Findings::Row &R : Found.Rows)
    Rows.push_back(rowOf(R));
  printTable(Rows, OS);
  const Entry &First = Found.Rows.front().Results;
  OS << "\ndevice:         " << First.On.describe();
  if (First.CopyBandwidth > 0)
    OS << "; a copy reaches " << bandwidthText(First.CopyBandwidth);
  OS << "\ncache:          " << (First.How.IsCold ? "cold" : "warm");
  if (const Record &Seen = Found.Calibration; Seen.has("flush"))
    OS << formatv(
        "; writing {0:f0} MiB slows a copy of {1:f1} MiB from {2} to {3}",
        Seen.number("flush") / (1 << 20), Seen.number("small") / (1 << 21),
        bandwidthText(Seen.number("warm")), bandwidthText(Seen.number("cold")));
  OS << '\n';
  printCounts(Found, OS);
  const Costs &Spent = Found.Spent;
  OS << formatv("seconds:        {0:f1} compiling, {1:f1} in kernels, {2:f1} "
                "verifying, {3:f1} flushing, {4:f1} in the framework\n",
                Spent.Compile, Spent.Kernel, Spent.Verify, Spent.Flush,
                Spent.Framework);
}

void printCompiled(ArrayRef<Entry> Entries, raw_ostream &OS) {
  std::vector<Words> Rows{{"kernel", "registers", "spilled bytes", "variant"}};
  for (const Entry &E : Entries)
    for (const auto &[C, R] : E.Measured)
      if (R.Is != Status::Constraints)
        Rows.push_back({fieldText(E.Name),
                        R.Registers ? std::to_string(R.Registers) : "-",
                        R.Registers ? std::to_string(R.SpilledBytes) : "-",
                        C.text() + (C == E.Default ? " (the default)"
                                    : R.isFault()  ? " (does not compile)"
                                                   : "")});
  printTable(Rows, OS);
  OS << "\ncompiled for " << Entries.front().On.describe() << "; nothing ran\n";
}

} // namespace looplift
