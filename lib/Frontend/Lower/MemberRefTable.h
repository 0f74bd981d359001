// Records the text in a region that names objects and their parts.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_MEMBERREFTABLE_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_MEMBERREFTABLE_H

#include "StmtBuilder.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift::lowering {

class MemberRefTable {
public:
  MemberRefTable(const ParsedFile &File, const CallStack &Stack,
                 StmtBuilder &Code)
      : File(File), Stack(Stack), Code(Code) {}

  /// Appends the MemberRef for \p E, which is the name of \p Named and means \p
  /// Is.
  void start(const clang::Expr *E, const Variable &Named, const Place &Is);
  /// Lengthens that of \p Base to \p E, if \p Is is one of its parts.
  MemberRef::Step *extend(const clang::Expr *Base, const clang::Expr *E,
                          const Place &Is);
  /// Lets \p E, which adds no name to \p Base, share its MemberRef.
  void forward(const clang::Expr *Base, const clang::Expr *E);
  /// If \p Object is an implicit `this`, gives it the text of \p Call's callee.
  void noteImplied(const clang::Expr *Object, const clang::CallExpr &Call);
  /// The MemberRef that ends with \p E, or null.
  Stmt *find(const clang::Expr *E) const {
    return Ends.lookup(E->IgnoreParenImpCasts());
  }
  /// Forgets all of them, for when their statements are thrown away.
  void clear() { Ends.clear(); }

  /// Adds the words in \p Range that are not members and start no MemberRef.
  void findUnseenUses(clang::SourceRange Range, Region &Into) const;

private:
  MemberRef::Step stepFor(clang::SourceRange Range, const Variable &Of);

  const ParsedFile &File;
  const CallStack &Stack;
  StmtBuilder &Code;
  llvm::DenseMap<const clang::Expr *, Stmt *> Ends;
  llvm::DenseSet<unsigned> FirstTokens;
};

} // namespace looplift::lowering

#endif
