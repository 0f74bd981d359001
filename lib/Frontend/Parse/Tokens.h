// The project's files as the parser saw them, token by token. This tells which
// statements have text of their own, whatever macros they come from.
#ifndef LOOPLIFT_LIB_FRONTEND_PARSE_TOKENS_H
#define LOOPLIFT_LIB_FRONTEND_PARSE_TOKENS_H

#include "looplift/IR/Region.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class IdentifierInfo;
class Preprocessor;
class SourceManager;
} // namespace clang

namespace looplift {

/// One inclusion of one file.
class TokenLog {
public:
  TokenLog(clang::Preprocessor &PP, clang::FileID File);

  clang::FileID file() const { return File; }
  /// Module::HeaderPath.
  std::string headerPath() const;
  unsigned size() const { return Tokens.size(); }
  /// Null unless the token is an identifier or a keyword.
  const clang::IdentifierInfo *word(unsigned Index) const {
    return Tokens[Index].Word;
  }
  bool is(unsigned Index, clang::tok::TokenKind Kind) const {
    return Index < size() && Tokens[Index].Kind == Kind;
  }
  std::optional<unsigned> indexOf(clang::SourceLocation Loc) const;
  /// The text of the tokens [First, Last], widened to whole macro uses.
  Span text(unsigned First, unsigned Last) const;
  /// Whether that text holds no other token.
  bool standAlone(unsigned First, unsigned Last) const;
  bool hasTokensIn(Span Text) const;
  /// The text from one token to another if they stand alone, or else empty.
  Span ownText(clang::SourceRange Range) const;
  /// The one use of a macro that gives all of \p Range, and that part of it.
  /// Null if there is none, or if it would mean something else written out.
  std::pair<std::shared_ptr<const Expansion>, Span>
  expandedText(clang::SourceRange Range) const;

  bool isInFile(clang::SourceLocation Loc) const;
  /// Where \p Loc, or the macro use or `#include` that gave it, is in the file.
  unsigned offset(clang::SourceLocation Loc) const;
  /// The text of the pragma that \p Introducer begins, comments after it apart.
  Span pragmaText(clang::SourceLocation Introducer) const;
  /// Loop hints, such as `#pragma unroll`, just before the token \p Index.
  std::vector<Span> hintsBefore(unsigned Index) const {
    return Hints.lookup(Index);
  }

  /// The `register` among the specifiers that end at \p Name; empty if none.
  Span registerBefore(clang::SourceLocation Begin,
                      clang::SourceLocation Name) const;

  /// Fills in what \p M records of the file's text.
  void describeFile(Module &M) const;

private:
  friend class TokenLogs;
  struct Entry {
    clang::tok::TokenKind Kind;
    const clang::IdentifierInfo *Word;
    Span Text;
    clang::SourceLocation At;
  };
  /// A macro's use, and where each of its tokens is in the text.
  struct WrittenOut {
    std::shared_ptr<const Expansion> Whole;
    std::vector<Span> Tokens;
  };
  WrittenOut writeOut(unsigned First) const;
  Span expansion(clang::SourceLocation Loc) const;
  unsigned endOfRequirement(const Module &M) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  clang::FileID File;
  std::vector<Entry> Tokens;
  llvm::DenseMap<clang::SourceLocation, unsigned> Indices;
  llvm::DenseMap<unsigned, std::vector<Span>> Hints;
  /// By first token.
  mutable std::map<unsigned, WrittenOut> Expansions;
  /// Text whose directives do nothing that a copy could not do again.
  std::vector<Span> Harmless;
  /// The last `omp requires`, or the `#include` that gives it, and the number
  /// of tokens ahead of it.
  std::optional<std::pair<unsigned, unsigned>> Requirement;
  bool UsesLineNumbers = false, IncludesHeaders = false;
  bool StartsInBraces = false;
};

class TokenLogs {
public:
  /// Starts recording what \p PP produces.
  explicit TokenLogs(clang::Preprocessor &PP);

  /// The file that holds \p Loc, or the macro use that gave it. Null for a
  /// system header.
  TokenLog *of(clang::SourceLocation Loc);
  TokenLog &main();
  /// Whether the file of \p Log gave tokens in another inclusion too.
  bool isRepeated(const TokenLog &Log) const;
  unsigned braceDepth() const { return Depth; }
  /// Whether one of the user's files has an OpenMP directive.
  bool hasOpenMP() const { return HasOpenMP; }

private:
  class Callbacks;

  clang::Preprocessor &PP;
  llvm::DenseMap<clang::FileID, std::unique_ptr<TokenLog>> Files;
  unsigned Depth = 0;
  bool InOpenMP = false, HasOpenMP = false;
};

} // namespace looplift

#endif
