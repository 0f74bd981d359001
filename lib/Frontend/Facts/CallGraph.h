// Which functions a region calls, and which of them are worth translating.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_CALLGRAPH_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_CALLGRAPH_H

#include "StatedEffects.h"
#include "Syntax/Syntax.h"
#include "looplift/IR/Calls.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/MapVector.h"

namespace looplift {

/// Identifies the text of \p Definition.
std::string keyOf(const clang::FunctionDecl &Definition);

/// Of one source file with its headers.
class CallGraph {
public:
  CallGraph(clang::ASTContext &Context, const std::vector<Pragma> &Pragmas,
            const CrossTUInfo &Others)
      : Context(Context), Pragmas(Pragmas), Others(Others), Names(Context) {}

  /// Definitions, and the first declarations of functions that have none.
  using Reached = llvm::MapVector<const clang::FunctionDecl *, Frequency>;
  /// Adds what \p Code calls, at any depth, if it is itself run \p Runs.
  void reach(const clang::Stmt *Code, Frequency Runs, Reached &Into);
  OutgoingCalls outgoing(const Reached &Functions);

  /// The definitions that other source files can call but do not have.
  std::vector<const clang::FunctionDecl *> exported() const;
  std::string symbolOf(const clang::FunctionDecl &F) {
    return Names.getName(&F);
  }

  bool hasRegion(const clang::FunctionDecl &Definition) const;
  /// Whether translating \p Definition may gain anything: it has loops or
  /// regions, or makes calls that have them or cannot be seen into.
  bool hasWork(const clang::FunctionDecl &Definition);
  /// Whether its calls that have work, written out at every depth, are many
  /// times those in the text. Each level of such a tree would double the
  /// analysis.
  bool fansOut(const clang::FunctionDecl &Definition);
  /// Nothing unless the function that \p E calls may be translated.
  std::optional<Call> describe(const clang::CallExpr &E, bool IsDirect) {
    return describe(E, E.getDirectCallee(), IsDirect);
  }

  /// Whether \p F is one of the program's, and a call of it is sure to arrive
  /// there.
  bool isOwn(const clang::FunctionDecl &F) const;

  /// The functions with work that \p E, a call through a pointer, may be of and
  /// could name.
  std::vector<const clang::FunctionDecl *> targetsOf(const clang::CallExpr &E);
  /// As describe(), for a call \p E that arrives at \p F.
  std::optional<Call> describe(const clang::CallExpr &E,
                               const clang::FunctionDecl *F, bool IsDirect);

  StatedEffects Stated;
  /// The functions whose addresses are taken, in the order of their text.
  std::vector<const clang::FunctionDecl *> PointedTo;

private:
  /// One for each call in its text that has work.
  std::vector<const clang::FunctionDecl *>
  workingCallees(const clang::FunctionDecl &Definition);
  size_t callsWrittenOut(const clang::FunctionDecl &Definition);

  clang::ASTContext &Context;
  const std::vector<Pragma> &Pragmas;
  const CrossTUInfo &Others;
  clang::ASTNameGenerator Names;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Work;
  llvm::DenseMap<const clang::FunctionDecl *, size_t> WrittenOut;
};

} // namespace looplift

#endif
