#include "looplift/Report/Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace looplift {
namespace {

constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>looplift survey</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; margin: 2em auto;
       max-width: 96em; padding: 0 1em; }
h2 { margin: 1.8em 0 .4em; font-size: 1.15em; overflow-wrap: anywhere; }
a { color: #1a56a8; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; }
.list th, .list td { padding: .25em .7em; border-bottom: 1px solid #dde2ea; }
.list .number { text-align: right; }
.total { display: inline-block; margin: 0 .4em .4em 0; padding: .2em .7em; }
.offloaded { --ink: #17692f; --tint: #e4f5e8; }
.launches { --ink: #1a56a8; --tint: #e6effc; }
.by_choice { --ink: #566173; --tint: #eef0f4; }
.blocked { --ink: #955000; --tint: #fff1dc; }
.race { --ink: #b3202c; --tint: #fde7e9; }
.total, .verdict, .note { border-left: 4px solid var(--ink); background: var(--tint); }
.verdict, .note { padding: 0 .5em; }
.verdict b { color: var(--ink); }
.note { background: none; border-left-style: dotted; color: #566173; }
.source { width: 100%; table-layout: fixed; font-size: 13px; border: 1px solid #dde2ea; }
.source td { padding: 0; overflow-wrap: anywhere; }
.source td:nth-child(1) { width: 36%; border-right: 1px solid #dde2ea; user-select: none; }
.source td:nth-child(2) { width: 3.5em; padding-right: 1em; text-align: right; color: #6b7585;
                          user-select: none; }
.source td:nth-child(3) { font-family: ui-monospace, monospace; white-space: pre-wrap; tab-size: 4;
                          background: var(--tint); }
.source tr { scroll-margin-top: 6em; }
.source tr:target { outline: 2px solid #1c2430; }
</style>
</head>
<body>
<h1>looplift survey</h1>
)";

/// Control characters become their pictures, which a browser does not drop.
std::string escaped(StringRef Bytes) {
  constexpr unsigned FirstPicture = 0x2400;
  std::string Text;
  raw_string_ostream OS(Text);
  for (const char C : validUTF8(Bytes))
    if (C != '\t' && static_cast<unsigned char>(C) < ' ')
      OS << "&#" << FirstPicture + C << ';';
    else
      printHTMLEscaped(StringRef(&C, 1), OS);
  return Text;
}

class PageWriter {
public:
  PageWriter(const Survey &Of, StringRef Base, raw_ostream &OS)
      : Of(Of), Base(Base), OS(OS) {
    for (const SurveyedLoop &Loop : Of.Loops)
      Files.try_emplace(Loop.Path, File{Files.size()})
          .first->second.Loops.push_back(&Loop);
  }

  void write() {
    OS << Head;
    totals();
    failures();
    blockers();
    contents();
    for (const auto &[Path, Each] : Files)
      source(Path, Each);
    OS << "</body>\n</html>\n";
  }

private:
  struct File {
    size_t Number = 0;
    std::vector<const SurveyedLoop *> Loops = {};
  };

  void totals() {
    OS << "<p>" << counted(Of.Loops.size(), "loop") << " in "
       << counted(Of.Sources - Of.Failures.size(), "source") << "</p>\n<p>";
    for (const FateWords &Each : fates())
      if (const size_t Count = Of.count(Each.Is))
        OS << formatv("<span class=\"total {0}\"><b>{1}</b> {2}</span>\n",
                      Each.Key, Count, Each.Label);
    OS << "</p>\n";
  }

  void failures() {
    if (Of.Failures.empty())
      return;
    OS << "<h2>Not surveyed</h2>\n<table class=\"list\">\n";
    for (const FailedSource &Each : Of.Failures)
      OS << "<tr><td>" << escaped(pathFrom(Base, Each.Path)) << "<td>"
         << escaped(Each.Message) << '\n';
    OS << "</table>\n";
  }

  void links(ArrayRef<size_t> Loops) {
    ListSeparator Comma;
    for (const size_t I : Loops)
      OS << Comma
         << formatv("<a href=\"#f{0}-{1}\">{2}</a>",
                    Files.at(Of.Loops[I].Path).Number, Of.Loops[I].Line,
                    escaped(placeOf(Of.Loops[I], Base)));
  }

  void blockers() {
    constexpr size_t Shown = 3;
    if (Of.Blockers.empty())
      return;
    OS << "<h2>Blockers</h2>\n<table class=\"list\">\n"
          "<tr><th class=\"number\">Loops<th>Reason<th>Where\n";
    for (const Blocker &Each : Of.Blockers) {
      const ArrayRef<size_t> Loops = Each.Loops;
      OS << "<tr><td class=\"number\">" << Loops.size() << "<td>"
         << escaped(Each.Kind) << "<td>";
      links(Loops.take_front(Shown));
      if (Loops.size() > Shown) {
        OS << "<details><summary>" << Loops.size() - Shown << " more</summary>";
        links(Loops.drop_front(Shown));
        OS << "</details>";
      }
      OS << '\n';
    }
    OS << "</table>\n";
  }

  void contents() {
    if (Files.size() < 2)
      return;
    OS << "<h2>Files</h2>\n<table class=\"list\">\n"
          "<tr><th>File<th>Loops<th>Offloaded<th>Held back\n";
    for (const auto &[Path, Each] : Files) {
      OS << formatv("<tr><td><a href=\"#f{0}\">{1}</a><td class=\"number\">{2}",
                    Each.Number, escaped(pathFrom(Base, Path)),
                    Each.Loops.size());
      for (const Fate Is : {Fate::Offloaded, Fate::Blocked})
        OS << "<td class=\"number\">"
           << count_if(Each.Loops, [&](auto *L) { return L->Is == Is; });
      OS << '\n';
    }
    OS << "</table>\n";
  }

  struct Margin {
    std::string Verdicts, Notes;
    /// That of the line's first loop.
    StringRef Class;
  };

  static std::map<size_t, Margin> marginsOf(const File &In) {
    std::map<size_t, Margin> Margins;
    for (const SurveyedLoop *Loop : In.Loops) {
      const StringRef Class = wordsFor(Loop->Is).Key;
      Margin &Own = Margins[Loop->Line];
      if (Own.Class.empty())
        Own.Class = Class;
      Own.Verdicts +=
          formatv("<div class=\"verdict {0}\"><b>{1}</b>{2} {3}</div>", Class,
                  escaped(Loop->Name), Loop->Is == Fate::Race ? " (race)" : "",
                  escaped(Loop->verdictWithReason()));
      if (Loop->Is != Fate::Blocked && Loop->Is != Fate::Race)
        continue;
      for (const SurveyedNote &Note : Loop->Notes) {
        const std::string Text = formatv("<div class=\"note {0}\">{1}</div>",
                                         Class, escaped(Note.Message));
        if (std::string &Notes = Margins[Note.Line].Notes;
            !StringRef(Notes).contains(Text))
          Notes += Text;
      }
    }
    return Margins;
  }

  void source(const std::string &Path, const File &Each) {
    OS << formatv("<h2 id=\"f{0}\">{1}</h2>\n", Each.Number,
                  escaped(pathFrom(Base, Path)));
    std::string Text;
    if (Error Failure = readFile(Path).moveInto(Text))
      OS << "<p>" << escaped(toString(std::move(Failure))) << "</p>\n";
    std::map<size_t, Margin> Margins = marginsOf(Each);
    std::vector<StringRef> Lines = sourceLines(Text);
    Lines.resize(std::max(Lines.size(), Margins.rbegin()->first));
    OS << "<table class=\"source\">\n";
    for (const auto &[I, Line] : enumerate(Lines)) {
      const Margin &Beside = Margins[I + 1];
      OS << "<tr";
      if (!Beside.Class.empty())
        OS << formatv(" id=\"f{0}-{1}\" class=\"{2}\"", Each.Number, I + 1,
                      Beside.Class);
      OS << "><td>" << Beside.Verdicts << Beside.Notes << "<td>" << I + 1
         << "<td>" << escaped(Line) << "</td>\n";
    }
    OS << "</table>\n";
  }

  const Survey &Of;
  StringRef Base;
  raw_ostream &OS;
  std::map<std::string, File> Files;
};

} // namespace

std::string surveyPage(const Survey &Of, StringRef Base) {
  std::string Page;
  raw_string_ostream OS(Page);
  PageWriter(Of, Base, OS).write();
  return Page;
}

} // namespace looplift
