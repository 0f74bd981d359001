// Changes to the user's text, from which excerpts of it are made.
#ifndef LOOPLIFT_CODEGEN_EDITS_H
#define LOOPLIFT_CODEGEN_EDITS_H

#include "looplift/CodeGen/Code.h"

namespace looplift {

/// The spans of two edits are apart, or one covers the other. Of two for the
/// same span, the later is the outer.
class Edits {
public:
  /// Within a line, and inside all that is wrapped around the same text.
  void replace(Span Text, std::string With);
  void remove(Span Text) { replace(Text, {}); }
  /// Puts \p With in place of \p Text. Its hole() is that text, with the edits
  /// inside it.
  void wrap(Span Text, Code With);
  /// The same, with braces where only one statement can stand.
  void wrapStatement(StmtRun Run, Code With);

  Edits inside(Span Text) const;
  /// \p Text with the edits inside it, and \p Suffix on its last line.
  Code of(Span Text, std::string Suffix = {}) const;
  Code of(const Stmt &S) const { return of(S.spelling().Text); }

private:
  /// The start, the end negated, and then the outermost first.
  using Key = std::tuple<unsigned, int64_t, bool, int64_t>;
  using Map = std::map<Key, CodeNode>;

  void add(CodeNode Change);
  Map::const_iterator firstIn(Span Text) const;
  CodeNode excerptOf(Span Text, Map::const_iterator &Next) const;

  Map Changes;
  int64_t Count = 0;
};

} // namespace looplift

#endif
