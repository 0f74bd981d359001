#include "Printer.h"
#include "Hygiene.h"

namespace looplift {

using llvm::StringRef;

constexpr llvm::StringLiteral Blanks = " \t\f\v";
constexpr size_t MaxColumns = 100;

unsigned startOfCode(const SourceText &Source, Span Text) {
  unsigned At = Text.Begin;
  while (Source.bytes()[At] == '#' && Source.lineAround(At).End < Text.End)
    At = Source.bytes().find_first_not_of(" \t\r\n", Source.lineAround(At).End);
  return At;
}

/// The last and least nested gap between clauses or operands that leaves
/// \p Text within \p Room, or else the first; 0 if there is none.
static size_t findGap(StringRef Text, size_t Room, bool IsDirective) {
  size_t Best = 0;
  int BestDepth = std::numeric_limits<int>::max();
  int Depth = 0;
  bool IsQuoted = false;
  for (size_t I = 1; I + 1 < Text.size() && Text[I] != '\\'; ++I) {
    IsQuoted ^= Text[I - 1] == '"';
    if (IsQuoted)
      continue;
    Depth += StringRef("([{").contains(Text[I]) ? 1 : 0;
    Depth -= StringRef(")]}").contains(Text[I]) ? 1 : 0;
    const bool IsGap =
        Text[I] == ' ' &&
        (StringRef(",&|").contains(Text[I - 1]) ||
         (IsDirective && Depth <= 0 && (I > 40 || Text[I - 1] == ')')));
    if (IsGap &&
        (Best == 0 || (I + 2 <= Room && (Depth <= BestDepth || Best < 30)))) {
      Best = I;
      BestDepth = Depth;
    }
  }
  return Best;
}

namespace {

class Printer {
public:
  Printer(const Module &File, const Definitions &Added, bool LineDirectives)
      : File(File), Source(File.Source), Added(Added),
        Clean(File, Added.InScope), LineDirectives(LineDirectives) {
    if (!Added.First.empty())
      Insertions.emplace(placeOfPreamble(), Added.First);
    if (!Added.AfterMpi.empty())
      Insertions.emplace(endOfLine(*File.MpiDeclaredAt), Added.AfterMpi);
  }

  std::string run(const CodeNode &Whole) {
    const unsigned Start = Source.lineAround(0).Begin;
    Out = Source.slice({0, Start});
    printExcerpt({Start, Whole.text().End}, Whole.Children);
    if (!Added.Last.empty())
      printDefinitions("\n" + Added.Last);
    return std::move(Out);
  }

private:
  bool startsLine(unsigned Offset) const {
    const unsigned Begin = Source.lineAround(Offset).Begin;
    return Source.slice({Begin, Offset}).ltrim(Blanks).empty() &&
           !Source.slice({0, Begin})
                .drop_back(Begin ? 1 : 0)
                .rtrim('\r')
                .ends_with("\\");
  }

  std::string indentOf(unsigned Offset) const {
    const StringRef Text = Source.slice(Source.lineAround(Offset));
    return Text.take_front(Text.find_first_not_of(Blanks)).str();
  }

  /// The start of the next line, if only a comment lies between; else \p
  /// Offset.
  unsigned endOfLine(unsigned Offset) const {
    const unsigned End = Source.lineAround(Offset).End;
    StringRef Rest = Source.slice({Offset, End}).trim(Blanks);
    while (Rest.starts_with("/*") && Rest.drop_front(2).contains("*/"))
      Rest = Rest.drop_front(2).split("*/").second.ltrim(Blanks);
    if (End == Source.bytes().size() ||
        (!Rest.empty() && (!Rest.starts_with("//") || Rest.ends_with("\\"))))
      return Offset;
    return End + (Source.bytes().substr(End).starts_with("\r\n") ? 2 : 1);
  }

  bool endsLine(unsigned Offset) const {
    return Source.slice({Offset, Source.lineAround(Offset).End})
        .ltrim(Blanks)
        .empty();
  }

  /// After the comment that heads the file, but not between a comment and the
  /// code that it describes.
  unsigned placeOfPreamble() const {
    const unsigned At = File.PreambleEnd;
    // That is the line of an `omp requires`.
    if (Source.lineAround(At).End == At)
      return endOfLine(At);
    const std::string Gap = (Source.newline() + Source.newline()).str();
    const bool IsApart = Source.slice({0, At}).rtrim(Blanks).ends_with(Gap) ||
                         Source.bytes()[At] == '#';
    return Source.lineAround(startsLine(At) && IsApart ? At : 0).Begin;
  }

  /// \p Text with the blanks after it, or with its line if that is all there
  /// is.
  Span withBlanks(Span Text) const {
    if (startsLine(Text.Begin) && endsLine(Text.End))
      return {Source.lineAround(Text.Begin).Begin, endOfLine(Text.End)};
    return {Text.Begin,
            static_cast<unsigned>(
                Source.bytes().substr(Text.End).ltrim(Blanks).data() -
                Source.bytes().data())};
  }

  bool atLineStart() const {
    return Out.empty() || Out.back() == '\n' || Out.back() == '\r' ||
           Out == "\xEF\xBB\xBF";
  }

  void write(StringRef Text) {
    Out += Text;
    Unfinished = 0;
    if (PresumedLine)
      PresumedLine += Text.count(Source.newline().back());
  }

  /// A comment after the user's statement stays with it, unless GCC wants it
  /// right before the next case.
  void endLine() {
    const StringRef Rest = Source.slice({Unfinished, endOfLine(Unfinished)});
    if (Unfinished && !atLineStart() && !Rest.contains_insensitive("fall")) {
      Finished = Unfinished;
      write(Rest);
    }
    Out.resize(StringRef(Out).rtrim(Blanks).size());
    if (!atLineStart())
      write(Source.newline());
  }

  void printDefinitions(StringRef Text) {
    const std::string Guarded = Clean.block(Text);
    for (const StringRef Each : llvm::split(Guarded, '\n'))
      write((Each + Source.newline()).str());
  }

  void printLine(const std::string &Line, const std::string &Indent) {
    endLine();
    for (const std::string &Text : Clean.line(Line)) {
      const bool IsDirective = Text.starts_with("#");
      std::string Lead = Indent;
      StringRef Rest = Text;
      while (Lead.size() + Rest.size() > MaxColumns) {
        const size_t Gap = findGap(
            Rest, MaxColumns - std::min(Lead.size(), MaxColumns), IsDirective);
        if (Gap == 0)
          break;
        write(Lead + Rest.take_front(Gap).str() + (IsDirective ? " \\" : "") +
              Source.newline().str());
        Rest = Rest.drop_front(Gap + 1);
        Lead = Indent + "    ";
      }
      write(Lead + Rest.str() + Source.newline().str());
    }
  }

  /// Gets ready to write at the place \p At of the user's text.
  void moveTo(unsigned At) {
    if (LineDirectives && PresumedLine != Source.line(At)) {
      endLine();
      Out += "#line " + std::to_string(Source.line(At)) + " \"";
      for (const char C : Source.path())
        Out += C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
      Out += "\"" + Source.newline().str();
      PresumedLine = Source.line(At);
    }
    if (atLineStart() && Source.column(At) > 1 && !endsLine(At))
      write(startsLine(At) ? indentOf(At) : Margin);
  }

  void copy(Span Text) {
    const auto Next = Insertions.begin();
    if (Next != Insertions.end() && Next->first <= Text.End) {
      const auto [At, Definitions] = *Next;
      Insertions.erase(Next);
      copy({Text.Begin, At});
      printDefinitions(Definitions);
      Text.Begin = std::max(Text.Begin, At);
      return copy(Text);
    }
    for (auto Pragma = llvm::partition_point(
             File.Pragmas, [&](Span Each) { return Each.End <= Text.Begin; });
         Pragma != File.Pragmas.end() && Pragma->Begin < Text.End; ++Pragma) {
      const auto Query = std::ranges::find(File.Converted, *Pragma,
                                           &ConvertedDirective::Directive);
      const StringRef Answer =
          Query == File.Converted.end() ? "" : Query->Answer;
      const Span Gone = Answer.empty() ? withBlanks(*Pragma) : *Pragma;
      copyAll({Text.Begin, Gone.Begin});
      if (!Answer.empty())
        write(Answer);
      Text.Begin = std::max(Text.Begin, Gone.End);
    }
    copyAll(Text);
  }

  void copyAll(Span Text) {
    if (Text.Begin >= Text.End)
      return;
    if (const unsigned Seam = Source.nextSeam(Text.Begin); Seam < Text.End) {
      copyAll({Text.Begin, Seam});
      return copyAll({Seam, Text.End});
    }
    const bool IsMoved =
        Source.column(Text.Begin) > 1 &&
        (atLineStart() ||
         (LineDirectives && PresumedLine != Source.line(Text.Begin)));
    moveTo(Text.Begin);
    write(Source.slice(Text).ltrim(IsMoved ? StringRef(Blanks) : ""));
  }

  void printReplacement(const CodeNode::Replacement &Change) {
    const std::vector<std::string> Guarded = Clean.line(Change.With);
    moveTo(Change.Text.Begin);
    if (Guarded.size() == 1)
      return write(Change.With);
    for (const std::string &Each : Guarded)
      write((atLineStart() ? "" : Source.newline().str()) + Each +
            Source.newline().str());
  }

  void printExcerpt(Span Text, const Code &Changes) {
    unsigned Done = Text.Begin;
    for (const CodeNode &Change : Changes.nodes()) {
      Span Own = Change.text();
      const auto *Inline = Change.as<CodeNode::Replacement>();
      if (Inline && Inline->With.empty())
        Own = withBlanks(Own);
      else if (!Inline && startsLine(Own.Begin))
        Own.Begin = Source.lineAround(Own.Begin).Begin;
      copy({Done, Own.Begin});
      if (!Inline) {
        const std::string Indent = indentOf(startOfCode(Source, Change.text()));
        printNodes(Change.Children, Change.text(), Indent, /*IsFirst=*/true);
        Margin = Indent;
        if (atLineStart() && (Finished == Own.End || endsLine(Own.End)))
          Own.End = endOfLine(Own.End);
      } else if (!Inline->With.empty()) {
        printReplacement(*Inline);
      }
      Done = std::max(Done, Own.End);
    }
    copy({Done, Text.End});
  }

  /// The user's statement \p Old is not indented, so nor is the code around it.
  void printNodes(const Code &Tree, Span Old, const std::string &Indent,
                  bool IsFirst) {
    std::string Closing;
    for (const CodeNode &Node : Tree.nodes()) {
      const auto *Block = Node.as<CodeNode::Block>();
      if (!Closing.empty() && !(Block && Block->Continues))
        printLine(std::exchange(Closing, {}), Indent);
      if (const auto *Line = Node.as<CodeNode::Line>()) {
        printLine(Line->Text, Indent);
      } else if (const auto *Directive = Node.as<OmpDirective>()) {
        if (Directive->Line) {
          printLine("#line " + std::to_string(Directive->Line), Indent);
          PresumedLine = 0;
        }
        printLine(Directive->text(), Indent);
      } else if (Block) {
        printLine((Closing.empty() ? "" : Closing + " ") + Block->Open, Indent);
        const bool HoldsOld = anyNode(Node.Children, [&](const CodeNode &Each) {
          return Each.text() == Old;
        });
        printNodes(Node.Children, Old, HoldsOld ? Indent : Indent + "  ",
                   false);
        Closing = Block->Close;
      } else if (const auto *Excerpt = Node.as<CodeNode::Excerpt>()) {
        if (!IsFirst || Excerpt->Text.Begin != Old.Begin)
          endLine();
        Margin = Indent;
        printExcerpt(Excerpt->Text, Node.Children);
        write(Excerpt->Suffix);
        Unfinished = Excerpt->Suffix.empty() ? Excerpt->Text.End : 0;
      } else {
        printNodes(Node.Children, Old, Indent, IsFirst);
      }
      IsFirst = false;
    }
    if (!Closing.empty())
      printLine(Closing, Indent);
  }

  const Module &File;
  const SourceText &Source;
  const Definitions &Added;
  const Hygiene Clean;
  const bool LineDirectives;
  std::multimap<unsigned, StringRef> Insertions;
  std::string Out;
  /// The line that the compiler takes the end of Out to be on; 0 if unset.
  unsigned PresumedLine = 0;
  /// What to indent the rest of a line by, once lines were put in front of it.
  std::string Margin;
  /// The end of the excerpt that Out ends with, and of the last one whose line
  /// was copied to its end.
  unsigned Unfinished = 0, Finished = 0;
};

} // namespace

std::string print(const Module &File, const Code &Tree,
                  const Definitions &Added, bool LineDirectives) {
  return Printer(File, Added, LineDirectives).run(*Tree.nodes().begin());
}

} // namespace looplift
