// Sums events by name and place, and prints the sums at exit.
#include "core/Process.h"
#include "core/Settings.h"
#include "core/Text.h"
#include "profile/Observers.h"
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <mutex>
#include <unistd.h>
#include <unordered_map>
#include <vector>

namespace looplift::runtime {
namespace {

/// A program may give each of its ranges a new name.
constexpr size_t MostRows = 10'000;

struct RowKey {
  EventKind Kind;
  int Device, Line;
  std::string_view Name, File, Reason;
  bool operator==(const RowKey &) const = default;
};

struct HashRowKey {
  size_t operator()(const RowKey &Key) const {
    return std::hash<std::string_view>()(Key.Name) + Key.Line * size_t(8) +
           static_cast<size_t>(Key.Kind);
  }
};

struct Row {
  /// Owns the text of the row's key.
  Event First;
  uint64_t Calls = 0, CacheUses = 0;
  int64_t Nanoseconds = 0;
  double Bytes = 0;
};

RowKey keyOf(const Event &E) {
  return {E.Kind, E.Device, E.Line, E.Name, E.File, E.Reason};
}

std::string millisecondsText(int64_t Nanoseconds) {
  return decimalText(Nanoseconds / 1e6, 3);
}

using Cells = std::vector<std::string>;

struct Section {
  const char *Title;
  EventKind Kind;
  /// The heading of the column after the bytes. Null if there is neither.
  const char *Figure;
};

constexpr std::array<Section, 8> Sections = {{
    {"Kernels", EventKind::Kernel, "GB/s"},
    {"Copies to the device", EventKind::ToDevice, "GB/s"},
    {"Copies from the device", EventKind::FromDevice, "GB/s"},
    {"Allocations", EventKind::Allocate, "cache hits"},
    {"Frees", EventKind::Free, "cached"},
    {"Fences", EventKind::Fence, nullptr},
    {"Ranges", EventKind::Range, nullptr},
    {"Serial fallbacks", EventKind::Fallback, nullptr},
}};

Cells cellsOf(const Row &R, const Section &In) {
  const Event &E = R.First;
  Cells Line = {std::to_string(R.Calls), millisecondsText(R.Nanoseconds)};
  if (In.Figure) {
    Line.push_back(R.Bytes > 0 ? bytesText(R.Bytes) : "-");
    if (E.Kind == EventKind::Allocate || E.Kind == EventKind::Free)
      Line.push_back(std::to_string(R.CacheUses));
    else if (R.Bytes > 0 && R.Nanoseconds > 0)
      Line.push_back(decimalText(R.Bytes / R.Nanoseconds, 2));
    else
      Line.emplace_back("-");
  }
  Line.push_back(E.Device == Host ? "host" : std::to_string(E.Device));
  std::string Name = E.Name;
  if (!E.File.empty())
    Name += " (" + E.File + ":" + std::to_string(E.Line) + ")";
  if (!E.Reason.empty())
    Name += ": " + E.Reason;
  Line.push_back(printable(Name));
  return Line;
}

/// The name comes last, so that no column depends on how wide it is drawn.
std::string columnsText(const std::vector<Cells> &Lines) {
  std::vector<size_t> Widths(Lines.front().size() - 1);
  for (const Cells &Line : Lines)
    for (size_t I = 0; I < Widths.size(); ++I)
      Widths[I] = std::max(Widths[I], Line[I].size());
  std::string Text;
  for (const Cells &Line : Lines) {
    for (size_t I = 0; I < Widths.size(); ++I)
      Text.append(2 + Widths[I] - Line[I].size(), ' ').append(Line[I]);
    Text += "  " + Line.back() + "\n";
  }
  return Text;
}

class Table : public Observer {
public:
  void end(const Event &E) override {
    const std::lock_guard Guard(Lock);
    Row &R = rowFor(E);
    ++R.Calls;
    R.CacheUses += E.UsesCache;
    R.Nanoseconds += E.End - E.Start;
    R.Bytes += E.Bytes;
  }

  void finish() override {
    const std::lock_guard Guard(Lock);
    std::string Text = "looplift: profile";
    if (Rank)
      Text += " of rank " + std::to_string(*Rank);
    Text += ", " + millisecondsText(nanoseconds() - Start) + " ms in all\n";
    for (const Section &S : Sections)
      Text += sectionText(S);
    if (Rows.empty())
      Text += "No instrumented code ran.\n";
    // The program's output comes first, and one write keeps ranks apart.
    std::fflush(stdout);
    dprintf(STDERR_FILENO, "%s", Text.c_str());
  }

private:
  Row &rowFor(const Event &E) {
    if (const auto Found = Index.find(keyOf(E)); Found != Index.end())
      return *Found->second;
    if (Rows.size() >= MostRows && E.Name != Others) {
      Event Rest;
      Rest.Kind = E.Kind;
      Rest.Device = E.Device;
      Rest.Name = Others;
      return rowFor(Rest);
    }
    Row &New = Rows.emplace_back(Row{E});
    Index.emplace(keyOf(New.First), &New);
    return New;
  }

  std::string sectionText(const Section &S) const {
    std::vector<const Row *> Chosen;
    int64_t Total = 0;
    for (const Row &R : Rows)
      if (R.First.Kind == S.Kind) {
        Chosen.push_back(&R);
        Total += R.Nanoseconds;
      }
    if (Chosen.empty())
      return "";
    std::ranges::sort(Chosen, std::greater(), &Row::Nanoseconds);
    std::vector<Cells> Lines = {
        S.Figure ? Cells{"calls", "ms", "bytes", S.Figure, "device", "name"}
                 : Cells{"calls", "ms", "device", "name"}};
    for (const Row *R : Chosen)
      Lines.push_back(cellsOf(*R, S));
    // Ranges nest, so their sum means nothing.
    const std::string Sum = S.Kind == EventKind::Range
                                ? ""
                                : ", " + millisecondsText(Total) + " ms";
    return "\n" + (S.Title + Sum) + "\n" + columnsText(Lines);
  }

  static constexpr std::string_view Others = "(all others)";
  const int64_t Start = nanoseconds();
  const std::optional<unsigned> Rank = rankAmongSeveral();
  std::mutex Lock;
  std::deque<Row> Rows;
  std::unordered_map<RowKey, Row *, HashRowKey> Index;
};

} // namespace

Observer *makeTable() { return settings().PrintsTable ? new Table : nullptr; }

} // namespace looplift::runtime
