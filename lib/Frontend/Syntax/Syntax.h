// Questions about Clang's AST that need no state of the lowering.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_SYNTAX_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_SYNTAX_H

#include "Parse/Pragmas.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"

namespace looplift {

class CallGraph;
class HeapOrigins;
struct Conversion;

/// One parsed file, with our pragmas in it.
struct ParsedFile {
  ParsedFile(clang::ASTContext &Context, const TokenLog &Tokens,
             const std::vector<Pragma> &Pragmas, CallGraph &Calls,
             const Module &Text)
      : Context(Context), Tokens(Tokens), Pragmas(Pragmas), Calls(Calls),
        Text(Text) {}

  clang::ASTContext &Context;
  const TokenLog &Tokens;
  const std::vector<Pragma> &Pragmas;
  CallGraph &Calls;
  const Module &Text;
  /// Null unless regions are inferred.
  const Conversion *Converted = nullptr;
  HeapOrigins *Heap = nullptr;
  /// Those of ParseInput::RowUsers that are in this file.
  std::vector<unsigned> RowUsers;
  /// The C++ library checks subscripts, as with _GLIBCXX_ASSERTIONS.
  bool HasCheckedLibrary = false;
  /// By the location of the `if` that carries a pragma's operands.
  llvm::DenseMap<clang::SourceLocation, Pragma *> Carriers;
  /// The pragmas ahead of each statement, keyed by bare(statement).
  llvm::DenseMap<const clang::Stmt *, std::vector<const Pragma *>> Marks;

  /// \p S without what pragmas and attributes have wrapped around it.
  const clang::Stmt *bare(const clang::Stmt *S) const;
  /// The indices of the first and last token of \p S, its semicolon included.
  std::optional<std::pair<unsigned, unsigned>>
  tokensOf(const clang::Stmt *S) const;
  /// \p E as the user wrote it where that is one line, or as Clang prints it.
  std::string spell(const clang::Expr *E) const;
  /// The user's macro, without parameters, that expands to just \p E; or empty.
  std::string macroBehind(const clang::Expr *E) const;
  void error(clang::SourceLocation Loc, const llvm::Twine &Message) const;
};

/// Whether \p Test holds for \p S or anything under it.
bool anyUnder(const clang::Stmt *S,
              llvm::function_ref<bool(const clang::Stmt *)> Test);
void forEachUnder(const clang::Stmt *S,
                  llvm::function_ref<void(const clang::Stmt *)> Visit);
bool isLoop(const clang::Stmt *S);
/// The statement under the loop, switch or label \p S.
const clang::Stmt *bodyOf(const clang::Stmt *S);
/// \p S without braces that hold nothing else.
const clang::Stmt *unbraced(const clang::Stmt *S);
/// Whether \p S is an assignment, `++` or `--` that is not overloaded.
bool isBuiltinUpdate(const clang::Stmt *S);
/// What \p S declares; nothing unless it is a declaration.
llvm::ArrayRef<const clang::Decl *> declsOf(const clang::Stmt *S);
std::vector<const clang::VarDecl *> variablesOf(const clang::Stmt *S);
/// The function that \p S calls by name, or null.
const clang::FunctionDecl *directCallee(const clang::Stmt *S);
/// What messages call \p F.
std::string displayName(const clang::FunctionDecl &F);
/// A lambda is constexpr only as long as its body allows.
bool mustStayConstexpr(const clang::FunctionDecl &F);
/// The variable of which \p S is just the name, or null.
const clang::VarDecl *referencedVariable(const clang::Stmt *S);
/// The variable that \p E names, through parentheses and implicit casts.
const clang::VarDecl *namedVariable(const clang::Expr *E);
/// The object of a call of a member function or operator, if it is one, and the
/// other arguments.
std::pair<const clang::Expr *, llvm::ArrayRef<const clang::Expr *>>
splitObject(const clang::CallExpr &Call);
/// Whether the two are written alike.
bool sameExpression(const clang::Expr *A, const clang::Expr *B,
                    const clang::ASTContext &Context);
/// Whether evaluating \p E certainly changes nothing.
bool isPure(const clang::Expr *E);
ValueType valueType(clang::QualType T, const clang::ASTContext &Context);

/// Fills in how OpenMP takes the header of \p For.
void describeHeader(const clang::ForStmt &For, const ParsedFile &File, Loop &L);

/// An update such as `s += x`, and the expressions in it that name `s`.
struct ReductionUpdate {
  ReductionOp Op;
  std::vector<const clang::Expr *> Uses;
  Comparison Compares = {};
  /// Other variables are assigned along with it; see Access::Selects.
  bool HasCompanions = false;
};
/// Whether `omp atomic` accepts the update \p E.
bool isAtomicForm(const clang::Expr *E, const clang::ASTContext &Context);
/// Matches a whole statement, or an expression whose value is not used.
std::optional<ReductionUpdate> matchReduction(const clang::Stmt *S,
                                              const clang::ASTContext &Context);
/// Matches `if (v[i] < v[where]) where = i;`, and gives `v[where]` too.
std::optional<std::pair<ReductionUpdate, const clang::Expr *>>
matchBestPosition(const clang::Stmt *S, const clang::ASTContext &Context);

} // namespace looplift

#endif
