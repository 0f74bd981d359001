#include "looplift/IR/Source.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

namespace looplift {

SourceText::SourceText(std::string Path, std::string Bytes)
    : Path(std::move(Path)), Bytes(std::move(Bytes)) {
  const llvm::StringRef All = bytes();
  LineStarts.push_back(All.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (unsigned I = 0; I < All.size(); ++I)
    if (All[I] == '\n' ||
        (All[I] == '\r' && !All.substr(I).starts_with("\r\n")))
      LineStarts.push_back(I + 1);
}

size_t SourceText::indexOfLine(unsigned Offset) const {
  return std::max<size_t>(1, llvm::upper_bound(LineStarts, Offset) -
                                 LineStarts.begin()) -
         1;
}

unsigned SourceText::line(unsigned Offset) const {
  return Numbers.empty() ? indexOfLine(Offset) + 1
                         : Numbers[indexOfLine(Offset)];
}

unsigned SourceText::nextSeam(unsigned Offset) const {
  for (size_t I = indexOfLine(Offset) + 1; I < Numbers.size(); ++I)
    if (Numbers[I] != Numbers[I - 1] + 1)
      return LineStarts[I];
  return Bytes.size();
}

SourceText SourceText::rearranged(llvm::ArrayRef<Piece> Pieces) const {
  std::string All;
  std::vector<unsigned> Starts;
  for (const Piece &Each : Pieces) {
    Starts.push_back(All.size());
    All += Each.Text;
  }
  SourceText Result(Path, std::move(All));
  for (const auto &[Index, Start] : llvm::enumerate(Result.LineStarts)) {
    const size_t In = llvm::upper_bound(Starts, Start) - Starts.begin() - 1;
    const size_t Further =
        Pieces[In].Follows ? Index - Result.indexOfLine(Starts[In]) : 0;
    Result.Numbers.push_back(line(LineStarts[std::min(
        indexOfLine(Pieces[In].From) + Further, LineStarts.size() - 1)]));
  }
  return Result;
}

unsigned SourceText::column(unsigned Offset) const {
  return Offset - lineAround(Offset).Begin + 1;
}

Span SourceText::lineAround(unsigned Offset) const {
  const unsigned Begin = LineStarts[indexOfLine(Offset)];
  const size_t End = std::min(Bytes.find_first_of("\r\n", Begin), Bytes.size());
  return {Begin, static_cast<unsigned>(End)};
}

llvm::StringRef SourceText::newline() const {
  if (LineStarts.size() < 2)
    return "\n";
  return slice({lineAround(0).End, LineStarts[1]});
}

static void printCaret(const SourceText &Source, unsigned At,
                       llvm::raw_ostream &OS) {
  const Span Line = Source.lineAround(At);
  const llvm::StringRef Bytes = Source.bytes();
  std::string Shown;
  unsigned Width = 0;
  unsigned Caret = 0;
  for (unsigned I = Line.Begin; I < Line.End;) {
    const size_t Before = Shown.size();
    const auto *Next = Bytes.bytes_begin() + I;
    unsigned Length = 1;
    if (I <= At)
      Caret = Width;
    if (*Next == '\t') {
      Shown.append(8 - (Width % 8), ' ');
    } else if (llvm::isLegalUTF8Sequence(Next, Bytes.bytes_end())) {
      Length = llvm::getNumBytesForUTF8(*Next);
      Shown += Bytes.substr(I, Length);
    } else {
      llvm::raw_string_ostream(Shown) << llvm::format("<%02X>", *Next);
    }
    Width += Length > 1 ? 1 : Shown.size() - Before;
    I += Length;
  }
  OS << llvm::format("%5u | ", Source.line(At)) << Shown << "\n      | ";
  llvm::WithColor(OS.indent(Caret), llvm::raw_ostream::GREEN, true) << '^';
  OS << '\n';
}

static llvm::raw_ostream &locate(const SourceText &Source, unsigned At,
                                 llvm::raw_ostream &OS) {
  return OS << Source.path() << ':' << Source.line(At) << ':'
            << Source.column(At) << ": ";
}

void print(const Note &N, const SourceText &Source, llvm::raw_ostream &OS) {
  llvm::WithColor::note(locate(Source, N.At, OS)) << N.Message.text() << '\n';
  printCaret(Source, N.At, OS);
}

void print(const Diagnostic &D, const SourceText &Source,
           llvm::raw_ostream &OS) {
  if (D.Severity == Diagnostic::Level::Error)
    llvm::WithColor::error(locate(Source, D.At, OS))
        << D.Message.text() << '\n';
  else
    llvm::WithColor::warning(locate(Source, D.At, OS))
        << D.Message.text() << '\n';
  printCaret(Source, D.At, OS);
  for (const Note &N : D.Notes)
    print(N, Source, OS);
}

} // namespace looplift
