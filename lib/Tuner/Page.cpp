#include "Reports.h"
#include "looplift/Report/Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {
namespace {

using namespace tuning;

constexpr const char *Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>looplift tuning results</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; margin: 2em auto;
       max-width: 76em; padding: 0 1em; }
h2 { margin: 2.2em 0 0; overflow-wrap: anywhere; }
p { margin: .4em 0 .8em; }
.quiet { color: #566173; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25em .7em; text-align: left; }
.list tr { border-bottom: 1px solid #dde2ea; }
.number { text-align: right; white-space: nowrap; }
.bars { margin-bottom: 1em; }
.bars td:last-child { width: 26em; }
.bars div { height: 1em; min-width: 1px; background: #9aa5b5; }
.bars .best div { background: #1b5fa8; }
.map { font-size: 12px; border-collapse: separate; border-spacing: 2px; }
.map th { font-weight: normal; white-space: nowrap; padding: .1em .5em; }
.map thead th { text-align: center; background: #eef1f5; }
.map td { text-align: center; padding: .1em .25em; min-width: 2.6em; }
.open { box-shadow: inset 0 0 0 1px #e6eaf0; }
.skipped { background: repeating-linear-gradient(45deg, #fff 0 3px, #dde2ea 3px 5px); }
.fault { background: #b3261e; color: #fff; }
.map .winner { outline: 2px solid #e07b00; }
.map .default { font-weight: bold; text-decoration: underline; }
code { overflow-wrap: anywhere; }
</style>
<h1>looplift tuning results</h1>
)";

std::string escaped(const std::string &Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  printHTMLEscaped(validUTF8(Text), OS);
  return Result;
}

/// Open sizes first, then by size, then words.
struct SizeOrder {
  using Key = std::pair<std::string, std::string>;
  static auto rank(const std::string &Text) {
    const long Size = resolveSize(Text, 64);
    return std::tuple(!Text.empty() && Size == 0, Size, Text);
  }
  bool operator()(const Key &A, const Key &B) const {
    return std::pair(rank(A.first), rank(A.second)) <
           std::pair(rank(B.first), rank(B.second));
  }
};

std::string sizeLabel(const std::string &Text) {
  return Text.empty() ? "auto" : escaped(Text);
}

std::string detailsOf(const Config &C, const Result &R) {
  std::string Text = C.text() + "\n" +
                     (R.isTimed() ? timeText(R.seconds()) + ", the median of " +
                                        std::to_string(R.Times.size())
                                  : nameOf(R.Is) + (": " + R.Note));
  if (R.Registers > 0)
    Text += formatv("\n{0} registers, {1} bytes spilled", R.Registers,
                    R.SpilledBytes);
  if (R.Read.Clock > 0)
    Text += formatv("\n{0:f0} MHz, {1:f0} W", R.Read.Clock, R.Read.Power);
  return escaped(Text);
}

std::string cellOf(const Entry &E, const Config &C, double Fastest) {
  const auto Found = E.Measured.find(C);
  if (Found == E.Measured.end())
    return "<td class=open></td>";
  const Result &R = Found->second;
  const std::string Title = " title=\"" + detailsOf(C, R) + "\"";
  if (!R.isTimed())
    return R.isFault() ? "<td class=fault" + Title + ">&times;</td>"
           : R.Is == Status::Constraints
               ? "<td class=skipped" + Title + "></td>"
               : formatv("<td class=open{0}>{1} reg</td>", Title, R.Registers)
                     .str();
  const double Speed = Fastest / std::max(R.seconds(), 1e-12);
  const double Lightness = 97 - (67 * Speed * Speed);
  return formatv(
      "<td class=\"{0} {1}\" style=\"background:hsl(211 70% {2:f0}%);"
      "color:{3}\"{4}>{5}</td>",
      E.winner() && *E.winner() == C ? "winner" : "",
      C == E.Default ? "default" : "", Lightness,
      Lightness < 52 ? "#fff" : "#000", Title,
      formatv(Speed > 0.1 ? "{0:f2}" : "{0:f0}", 1 / Speed));
}

/// A row for each variant, and a column for each launch size.
void writeMap(const Entry &E, raw_ostream &OS) {
  std::map<std::vector<std::string>, Config> Rows;
  std::set<SizeOrder::Key, SizeOrder> Columns;
  for (const auto &[C, R] : E.Measured) {
    Config Variant = C;
    Variant.Values.erase("teams");
    Variant.Values.erase("threads");
    Rows[{C["collapse"], C["simd"], C["schedule"], Variant.text()}] = Variant;
    Columns.emplace(C["threads"], C["teams"]);
  }
  OS << "<div class=scroll><table class=map><thead><tr><th>threads</th>";
  for (auto It = Columns.begin(); It != Columns.end();) {
    const auto Count =
        std::ranges::count(Columns, It->first, &SizeOrder::Key::first);
    OS << formatv("<th colspan={0}>{1}</th>", Count, sizeLabel(It->first));
    std::advance(It, Count);
  }
  OS << "</tr><tr><th>teams</th>";
  for (const auto &[Threads, Teams] : Columns)
    OS << "<th>" << sizeLabel(Teams) << "</th>";
  OS << "</tr></thead>\n";
  const std::vector<Config> Ranking = E.ranking();
  const double Fastest =
      Ranking.empty() ? 0 : E.Measured.at(Ranking.front()).seconds();
  for (const auto &[Order, Variant] : Rows) {
    Config Rest = Variant;
    Rest.Values.erase("collapse");
    OS << "<tr><th>"
       << escaped(
              (Order.front().empty() ? "" : "collapse=" + Order.front() + " ") +
              Rest.text())
       << "</th>";
    for (const auto &[Threads, Teams] : Columns) {
      Config C = Variant;
      C.Values.insert({{"threads", Threads}, {"teams", Teams}});
      std::erase_if(C.Values,
                    [](const auto &Item) { return Item.second.empty(); });
      OS << cellOf(E, C, Fastest);
    }
    OS << "</tr>\n";
  }
  OS << "</table></div>\n";
}

void writeBars(const Entry &E, const Verdict &V, raw_ostream &OS) {
  const std::array<std::pair<const char *, double>, 3> Bars{
      {{"default", E.Bytes / V.DefaultSeconds},
       {"best", E.Bytes / V.Seconds},
       {"copy", E.CopyBandwidth}}};
  const double Most =
      std::max({Bars[0].second, Bars[1].second, Bars[2].second});
  OS << "<table class=bars>";
  for (const auto &[Name, Bandwidth] : Bars)
    if (Bandwidth > 0)
      OS << formatv(
          "<tr class={0}><th>{0}</th><td class=number>{1}</td><td "
          "class=number>{2}</td><td><div style=\"width:{3:f1}%\"></div>"
          "</td></tr>\n",
          Name, bandwidthText(Bandwidth),
          E.CopyBandwidth > 0
              ? formatv("{0:P0}", Bandwidth / E.CopyBandwidth).str()
              : "",
          100 * Bandwidth / Most);
  OS << "</table>\n";
}

void writeEntry(const Entry &E, size_t Number, raw_ostream &OS) {
  OS << formatv(
      "<h2 id=k{0}>{1}</h2>\n<p class=quiet>{2} &middot; {3} &middot; "
      "{4} &middot; {5} cache &middot; <code>{6}</code></p>\n",
      Number, escaped(E.Name), escaped(E.File),
      E.Lengths.empty() ? "only compiled" : sizeText(E.Lengths),
      escaped(E.On.describe()), E.How.IsCold ? "cold" : "warm",
      escaped(E.Flags));
  if (E.Confirmed && E.Confirmed->Seconds > 0)
    writeBars(E, *E.Confirmed, OS);
  writeMap(E, OS);
  std::set<std::string> Notes;
  for (const auto &[C, R] : E.Measured)
    if (R.isFault() && Notes.insert(R.Note).second)
      OS << formatv(
          "<p><span class=fault>&nbsp;{0}&nbsp;</span> <code>{1}</code>: "
          "{2}</p>\n",
          nameOf(R.Is), escaped(C.text()), escaped(R.Note));
}

void writeOverview(ArrayRef<Entry> Entries, raw_ostream &OS) {
  OS << "<div class=scroll><table class=list><tr><th>Kernel<th>Size<th>Device"
        "<th class=number>Default<th class=number>Best<th class=number>Speed-up"
        "<th>Configuration</tr>\n";
  for (const auto &[Number, E] : enumerate(Entries)) {
    OS << formatv("<tr><td><a href=\"#k{0}\">{1}</a><td>{2}<td>{3}", Number,
                  escaped(E.Name), sizeText(E.Lengths), escaped(E.On.Target));
    if (const std::optional<Verdict> &V = E.Confirmed; V && V->Seconds > 0)
      OS << formatv("<td class=number>{0}<td class=number>{1}<td class=number>"
                    "{2:f2}&times;<td><code>{3}</code>{4}",
                    timeText(V->DefaultSeconds), timeText(V->Seconds),
                    V->DefaultSeconds / V->Seconds, escaped(V->Best.text()),
                    V->Best == E.Default ? " (the default)" : "");
    else
      OS << "<td><td><td><td class=quiet>no winner is confirmed";
    OS << "</tr>\n";
  }
  OS << "</table></div>\n<p class=quiet>In the maps, a number is a "
        "configuration's time over the fastest, and darker is faster. The "
        "default "
        "is underlined, and the confirmed winner has an orange frame. Hatched "
        "cells exceed the device's limits, red ones failed, and empty ones "
        "were "
        "not tried. Point at a cell for more. <code>p</code> is the device's "
        "number of processors. Bandwidth counts each array once for reading "
        "and "
        "once for writing, beside a copy measured on the same device.</p>\n";
}

} // namespace

std::string htmlPage(const Database &Results) {
  std::string Text = Head;
  raw_string_ostream OS(Text);
  if (Results.Entries.empty())
    OS << "<p>There are no results yet.</p>\n";
  else
    writeOverview(Results.Entries, OS);
  for (const auto &[Number, E] : enumerate(Results.Entries))
    writeEntry(E, Number, OS);
  return Text + "</html>\n";
}

} // namespace looplift
