#include "Editor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

constexpr llvm::StringLiteral Blanks = " \t\f\v";
constexpr size_t MaxColumns = 100;

Editor::Editor(const Module &File, bool LineDirectives)
    : File(File), Source(File.Source), LineDirectives(LineDirectives) {
  for (const Span Pragma : File.Pragmas)
    Removals.push_back(removal(Pragma));
  Edits = Removals;
}

bool Editor::startsLine(unsigned Offset) const {
  const unsigned Begin = Source.lineAround(Offset).Begin;
  return Source.slice({Begin, Offset}).ltrim(Blanks).empty() &&
         !Source.slice({0, Begin})
              .drop_back(Begin ? 1 : 0)
              .rtrim('\r')
              .ends_with("\\");
}

std::string Editor::indentOf(unsigned Offset) const {
  const llvm::StringRef Text = Source.slice(Source.lineAround(Offset));
  return Text.take_front(Text.find_first_not_of(Blanks)).str();
}

/// The start of the next line, if only a comment lies between; else \p Offset.
unsigned Editor::endOfLine(unsigned Offset) const {
  const unsigned End = Source.lineAround(Offset).End;
  llvm::StringRef Rest = Source.slice({Offset, End}).trim(Blanks);
  while (Rest.starts_with("/*") && Rest.drop_front(2).contains("*/"))
    Rest = Rest.drop_front(2).split("*/").second.ltrim(Blanks);
  if (End == Source.bytes().size() ||
      (!Rest.empty() && (!Rest.starts_with("//") || Rest.ends_with("\\"))))
    return Offset;
  return End + (Source.bytes().substr(End).starts_with("\r\n") ? 2 : 1);
}

Editor::Edit Editor::removal(Span Text) const {
  const Span Last = Source.lineAround(Text.End);
  const llvm::StringRef Rest = Source.slice({Text.End, Last.End});
  if (startsLine(Text.Begin) && Rest.ltrim(Blanks).empty())
    Text = {Source.lineAround(Text.Begin).Begin, endOfLine(Text.End)};
  else
    Text.End += Rest.size() - Rest.ltrim(Blanks).size();
  return {Text, {2, 0, 0}};
}

void Editor::remove(Span Text) { Edits.push_back(removal(Text)); }

Editor::Edit Editor::insertion(unsigned At, llvm::StringRef Text) const {
  Edit E{{At, At}, {-1, 0, 0}};
  const std::string Whole = Hygiene(File, "").block(Text);
  for (const llvm::StringRef Part : llvm::split(Whole, '\n'))
    E.Text += (Part + Source.newline()).str();
  return E;
}

void Editor::insertAfterLine(unsigned Offset, llvm::StringRef Text) {
  Edits.push_back(insertion(endOfLine(Offset), Text));
}

void Editor::replace(Span Text, std::string With) {
  Edits.push_back({Text, {2, 0, 0}, {}, {}, std::move(With)});
}

void Editor::overwrite(Span Text, std::string With) {
  llvm::erase_if(Edits, [&](const Edit &E) {
    return !E.Replaced.empty() && Text.covers(E.Replaced);
  });
  replace(Text, std::move(With));
}

std::shared_ptr<Editor> Editor::part(Span Text) const {
  auto Result = std::make_shared<Editor>(*this);
  llvm::erase_if(Result->Edits,
                 [&](const Edit &E) { return !Text.covers(E.Replaced); });
  return Result;
}

void Editor::surround(Span Text, Lines Before, Lines After, Layer At) {
  const int64_t Count = (static_cast<int64_t>(At) * (int64_t{1} << 32)) +
                        static_cast<int64_t>(Edits.size());
  // Where a hint starts the text, the code after it shows the indentation.
  unsigned Code = Text.Begin;
  while (Source.bytes()[Code] == '#' && Source.lineAround(Code).End < Text.End)
    Code = Source.bytes().find_first_not_of(" \t\r\n",
                                            Source.lineAround(Code).End);
  const std::string Indent = indentOf(Code);
  const unsigned Open =
      startsLine(Text.Begin) ? Source.lineAround(Text.Begin).Begin : Text.Begin;
  // GCC wants a "falls through" comment right before the next case.
  const unsigned Next = endOfLine(Text.End);
  const unsigned Close =
      Source.slice({Text.End, Next}).contains_insensitive("fall") ? Text.End
                                                                  : Next;
  if (!Before.empty())
    Edits.push_back({{Open, Open},
                     {1, -int64_t{Text.End}, Count},
                     std::move(Before),
                     Indent,
                     {},
                     Code});
  if (!After.empty())
    Edits.push_back({{Close, Close},
                     {0, -int64_t{Text.Begin}, -Count},
                     std::move(After),
                     Indent,
                     {},
                     Code});
}

void Editor::write(llvm::StringRef Text) {
  Out += Text;
  if (PresumedLine)
    PresumedLine += Text.count(Source.newline().back());
}

static bool atLineStart(llvm::StringRef Out) {
  return Out.empty() || Out.back() == '\n' || Out.back() == '\r' ||
         Out == "\xEF\xBB\xBF";
}

void Editor::writeLine(const Line &L, const std::string &Indent) {
  if (L.HasDirectives) {
    Line Own = L;
    Own.HasDirectives = false;
    for (const ConvertedDirective &Each : File.Converted)
      if (L.Copy.covers(Each.Statement) && !Each.OnHost.empty()) {
        if (!Own.With)
          Own.With = std::make_shared<Editor>(File, /*LineDirectives=*/false);
        Own.With->surround(Each.Statement, {Each.OnHost}, {});
      }
    writeLine(Own, Indent);
    return;
  }
  if (!L.Copy.empty()) {
    Span Text = L.Copy;
    // Lines that go around the text are outside it.
    if (L.With && L.Text.empty())
      Text = {startsLine(Text.Begin) ? Source.lineAround(Text.Begin).Begin
                                     : Text.Begin,
              endOfLine(Text.End)};
    PendingIndent = Indent;
    apply(Text, L.With ? L.With->sortedEdits() : llvm::ArrayRef(Removals));
    write(L.Text);
    if (!atLineStart(Out))
      write(Source.newline());
    return;
  }
  for (const std::string &Text :
       Clean ? Clean->line(L.Text) : std::vector{L.Text})
    writeWrapped(Text, Indent);
}

void Editor::writeWrapped(const std::string &Text, const std::string &Indent) {
  const bool IsDirective = Text.starts_with("#");
  if (Text.starts_with("#line "))
    PresumedLine = 0;
  const size_t Own = Text.find_first_not_of(' ');
  std::string Lead = Indent;
  llvm::StringRef Rest = Text;
  while (Lead.size() + Rest.size() > MaxColumns) {
    // Break at the last and least nested gap between clauses or operands.
    size_t Best = 0;
    int BestDepth = std::numeric_limits<int>::max();
    int Depth = 0;
    for (size_t I = 1; I + 1 < Rest.size(); ++I) {
      Depth += llvm::StringRef("([{").contains(Rest[I]) ? 1 : 0;
      Depth -= llvm::StringRef(")]}").contains(Rest[I]) ? 1 : 0;
      const bool Fits = Lead.size() + I + 2 <= MaxColumns;
      const bool IsGap =
          Rest[I] == ' ' && (llvm::StringRef(",&|").contains(Rest[I - 1]) ||
                             (IsDirective && Depth <= 0 && I > 40) ||
                             (IsDirective && Depth <= 0 && Rest[I - 1] == ')'));
      if (IsGap && (Best == 0 || (Fits && (Depth <= BestDepth || Best < 30)))) {
        Best = I;
        BestDepth = Depth;
      }
    }
    if (Best == 0 || Rest.take_front(Best).contains('"'))
      break;
    write(Lead + Rest.take_front(Best).str() + (IsDirective ? " \\" : ""));
    write(Source.newline());
    Rest = Rest.drop_front(Best + 1);
    Lead = Indent + std::string(Own + 4, ' ');
  }
  write(Lead + Rest.str());
  write(Source.newline());
}

void Editor::copy(Span Text) {
  if (Text.Begin >= Text.End)
    return;
  if (LineDirectives && PresumedLine != Source.line(Text.Begin)) {
    if (!atLineStart(Out))
      Out += Source.newline();
    Out += "#line " + std::to_string(Source.line(Text.Begin)) + " \"";
    for (const char C : Source.path())
      Out += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
    Out += "\"" + Source.newline().str();
    PresumedLine = Source.line(Text.Begin);
  }
  llvm::StringRef Bytes = Source.slice(Text);
  if (atLineStart(Out) && Source.column(Text.Begin) > 1) {
    Bytes = Bytes.ltrim(Blanks);
    write(PendingIndent);
  }
  write(Bytes);
}

void Editor::apply(Span Text, llvm::ArrayRef<Edit> Changes) {
  unsigned Done = Text.Begin;
  const auto *First = llvm::partition_point(
      Changes, [&](const Edit &E) { return E.Replaced.End < Text.Begin; });
  for (const Edit &E : llvm::make_range(First, Changes.end())) {
    if (E.Replaced.Begin > Text.End)
      break;
    copy({Done, E.Replaced.Begin});
    Done = std::max(Done, E.Replaced.End);
    if (!E.Text.empty() && atLineStart(Out) &&
        Source.column(E.Replaced.Begin) > 1)
      write(PendingIndent);
    if (const std::vector<std::string> Guarded = Clean && !E.Replaced.empty()
                                                     ? Clean->line(E.Text)
                                                     : std::vector{E.Text};
        Guarded.size() > 1)
      for (const std::string &Each : Guarded)
        write((atLineStart(Out) ? "" : Source.newline().str()) + Each +
              Source.newline().str());
    else
      write(E.Text);
    if (E.Added.empty())
      continue;
    Out.resize(llvm::StringRef(Out).rtrim(Blanks).size());
    if (!atLineStart(Out))
      write(Source.newline());
    for (const Line &L : E.Added)
      for (const Line &Own : Lowers ? Lowers(L, E.For) : Lines{L})
        writeLine(Own, E.Indent);
    PendingIndent = E.Indent;
  }
  copy({Done, Text.End});
}

llvm::ArrayRef<Editor::Edit> Editor::sortedEdits() {
  llvm::stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.Replaced.Begin, A.Order) <
           std::tie(B.Replaced.Begin, B.Order);
  });
  return Edits;
}

std::string Editor::result() {
  const unsigned Start = Source.lineAround(0).Begin;
  Out = Source.slice({0, Start});
  if (!Preamble.empty() &&
      Source.lineAround(File.PreambleEnd).End == File.PreambleEnd) {
    // That is the line of an `omp requires`.
    insertAfterLine(File.PreambleEnd, Preamble);
  } else if (!Preamble.empty()) {
    // After the comment that heads the file, but not between a comment and the
    // code that it describes.
    unsigned At = Start;
    const llvm::StringRef Head = Source.slice({0, File.PreambleEnd});
    const std::string Gap = (Source.newline() + Source.newline()).str();
    if (startsLine(File.PreambleEnd) &&
        (Head.rtrim(Blanks).ends_with(Gap) ||
         Source.bytes()[File.PreambleEnd] == '#'))
      At = Source.lineAround(File.PreambleEnd).Begin;
    Edits.push_back(insertion(At, Preamble));
  }
  apply({Start, static_cast<unsigned>(Source.bytes().size())}, sortedEdits());
  if (!Postscript.empty())
    Out += insertion(0, "\n" + Postscript).Text;
  return std::move(Out);
}

} // namespace looplift
