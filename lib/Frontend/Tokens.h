// The main file as the parser saw it, token by token. This tells which
// statements have text of their own, whatever macros they come from.
#ifndef LOOPLIFT_LIB_FRONTEND_TOKENS_H
#define LOOPLIFT_LIB_FRONTEND_TOKENS_H

#include "looplift/IR/Region.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Preprocessor;
class SourceManager;
} // namespace clang

namespace looplift {

class TokenLog {
public:
  /// Starts recording what \p PP produces.
  explicit TokenLog(clang::Preprocessor &PP);

  unsigned size() const { return Tokens.size(); }
  unsigned braceDepth() const { return Depth; }
  bool is(unsigned Index, clang::tok::TokenKind Kind) const {
    return Index < size() && Tokens[Index].Kind == Kind;
  }
  std::optional<unsigned> indexOf(clang::SourceLocation Loc) const;
  /// The text of the tokens [First, Last], widened to whole macro uses.
  Span text(unsigned First, unsigned Last) const;
  /// Whether that text holds no other token.
  bool standAlone(unsigned First, unsigned Last) const;
  /// The text from one token to another if they stand alone, or else empty.
  Span ownText(clang::SourceRange Range) const;

  bool isInMainFile(clang::SourceLocation Loc) const;
  /// Where \p Loc, or the macro use that gave it, is in the main file.
  unsigned offset(clang::SourceLocation Loc) const;
  /// The text of the pragma that \p Introducer begins, comments after it apart.
  Span pragmaText(clang::SourceLocation Introducer) const;
  /// Loop hints, such as `#pragma unroll`, just before the token \p Index.
  std::vector<Span> hintsBefore(unsigned Index) const {
    return Hints.lookup(Index);
  }

  /// Fills in what \p M records of the file's text.
  void describeFile(Module &M) const;

private:
  class Callbacks;
  struct Entry {
    clang::tok::TokenKind Kind;
    Span Text;
  };
  Span expansion(clang::SourceLocation Loc) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  std::vector<Entry> Tokens;
  llvm::DenseMap<clang::SourceLocation, unsigned> Indices;
  llvm::DenseMap<unsigned, std::vector<Span>> Hints;
  unsigned Depth = 0;
  bool InOpenMP = false;
  bool UsesLineNumbers = false;
};

} // namespace looplift

#endif
