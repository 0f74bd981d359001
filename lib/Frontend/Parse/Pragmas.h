// Reads `#pragma looplift`, `#pragma scop` and `#pragma endscop`.
#ifndef LOOPLIFT_LIB_FRONTEND_PARSE_PRAGMAS_H
#define LOOPLIFT_LIB_FRONTEND_PARSE_PRAGMAS_H

#include "Tokens.h"

namespace clang {
class DiagnosticsEngine;
class Expr;
} // namespace clang

namespace looplift {

struct Clause {
  enum class Kind : std::uint8_t {
    Scratch,
    Extent,
    Private,
    Reduction,
    Collapse,
    Teams,
    Threads
  };
  Kind Is = Kind::Scratch;
  llvm::StringRef Name;
  ReductionOp Op = ReductionOp::Add;
  /// Index into Pragma::Operands. An extent has three: array, first, length.
  unsigned Operand = 0;
  /// The argument of teams() or threads() as the user wrote it.
  std::string Text = {};
};

/// A word of an `effects` pragma, after macros are expanded.
struct Word {
  std::string Text;
  clang::SourceLocation Loc;
};

/// `name` or `name[first:length]` in reads() or writes().
struct StatedAccess {
  bool Writes = false;
  Word Name;
  /// Both are empty for the name alone.
  std::vector<Word> First, Length;
};

/// Clang itself checks the names and expressions in clauses: a pragma that has
/// some is turned into `if ((void)(x), (void)(y), 0) ; else`, ahead of its
/// statement, with the `if` at Loc.
struct Pragma {
  enum class Kind : std::uint8_t {
    Offload,
    Parallel,
    Serial,
    Effects,
    Scop,
    EndScop
  };
  Kind Is = Kind::Offload;
  clang::SourceLocation Loc;
  /// Null in a system header.
  const TokenLog *In = nullptr;
  Span Text;
  /// The index of the token after it.
  unsigned NextToken = 0;
  std::string Name;
  std::vector<Clause> Clauses;
  /// Filled in from the AST of the function, or instantiation, at hand.
  std::vector<const clang::Expr *> Operands;

  std::vector<StatedAccess> Accesses;
  /// Set if it is not in the text.
  std::optional<Inference> Inferred;

  llvm::StringRef spelling() const;
  bool opensRegion() const { return Is == Kind::Offload || Is == Kind::Scop; }
};

/// Makes \p PP append the pragmas that it meets to \p Found.
void collectPragmas(clang::Preprocessor &PP, TokenLogs &Tokens,
                    std::vector<Pragma> &Found);

/// Reports through Clang, which shows the macro expansions behind \p Loc.
void reportError(clang::DiagnosticsEngine &Engine, clang::SourceLocation Loc,
                 const llvm::Twine &Message);

} // namespace looplift

#endif
