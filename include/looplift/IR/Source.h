// The text of the file being translated, and diagnostics that point into it.
#ifndef LOOPLIFT_IR_SOURCE_H
#define LOOPLIFT_IR_SOURCE_H

#include "looplift/IR/Remark.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdint>
#include <string>
#include <vector>

namespace looplift {

struct Variable;

/// The bytes [Begin, End) of the source file.
struct Span {
  unsigned Begin = 0, End = 0;
  bool empty() const { return Begin == End; }
  bool covers(Span Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  friend bool operator==(Span, Span) = default;
};

class SourceText {
public:
  SourceText() = default;
  SourceText(std::string Path, std::string Bytes);

  const std::string &path() const { return Path; }
  llvm::StringRef bytes() const { return Bytes; }
  llvm::StringRef slice(Span S) const { return bytes().slice(S.Begin, S.End); }
  /// Lines and columns count from 1. A line that was moved keeps its number.
  unsigned line(unsigned Offset) const;
  unsigned column(unsigned Offset) const;
  /// The line around \p Offset, without its line ending.
  Span lineAround(unsigned Offset) const;
  /// The line ending that the file uses.
  llvm::StringRef newline() const;
  /// The start of the first line after \p Offset whose number is out of turn,
  /// or else the end of the text.
  unsigned nextSeam(unsigned Offset) const;

  /// Text that stands for what is at From. Its lines follow those there, or all
  /// have the number of the first.
  struct Piece {
    std::string Text;
    unsigned From = 0;
    bool Follows = true;
  };
  /// Another text for the same file.
  SourceText rearranged(llvm::ArrayRef<Piece> Pieces) const;

private:
  size_t indexOfLine(unsigned Offset) const;

  std::string Path, Bytes;
  std::vector<unsigned> LineStarts;
  /// The number of each line; empty if they count up from 1.
  std::vector<unsigned> Numbers;
};

struct Note {
  unsigned At = 0;
  Remark Message;
};

/// Why something cannot be done: a phrase that can follow a colon, and the
/// places that cause it.
struct Reason {
  Remark Message;
  std::vector<Note> Notes = {};
  /// An array whose bounds would remove the cause.
  const Variable *Lacks = nullptr;
};

struct Diagnostic {
  enum class Level : std::uint8_t { Warning, Error };
  Level Severity = Level::Warning;
  unsigned At = 0;
  Remark Message;
  std::vector<Note> Notes = {};
  /// It says that code stays on the host, which --require-offload forbids.
  bool KeepsOnHost = false;
  /// It gives the verdict on the loop at At.
  bool IsVerdict = false;
};

/// Prints \p D as Clang would, with the source line and a caret.
void print(const Diagnostic &D, const SourceText &Source,
           llvm::raw_ostream &OS);
void print(const Note &N, const SourceText &Source, llvm::raw_ostream &OS);

} // namespace looplift

#endif
