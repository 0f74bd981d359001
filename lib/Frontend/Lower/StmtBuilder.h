// Grows the tree of a region's statements.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_STMTBUILDER_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_STMTBUILDER_H

#include "CallStack.h"
#include "Syntax/Syntax.h"

namespace looplift::lowering {

class StmtBuilder {
public:
  using Filler = llvm::function_ref<void()>;

  StmtBuilder(const ParsedFile &File, const CallStack &Stack, Stmt &Root)
      : File(File), Stack(Stack), Current(&Root) {}

  /// The block that statements are appended to.
  Stmt &current() const { return *Current; }
  /// Where messages about \p S point: in a called function, to the call.
  unsigned position(const clang::Stmt *S) const;
  /// Whether the code at hand is under a loop or a branch.
  bool isConditional() const { return IsConditional; }
  /// How many statements were appended since restartCount().
  unsigned count() const { return Count; }
  void restartCount() { Count = 0; }

  Stmt &append(decltype(Stmt::Node) Node, unsigned At);
  Stmt &append(decltype(Stmt::Node) Node, const clang::Stmt *For) {
    return append(std::move(Node), position(For));
  }
  Effect &effect(const clang::Stmt *S, const Remark &What, Effect E = {});
  /// An effect that may throw, if the language has exceptions.
  Effect &throwing(const clang::Stmt *S, const Remark &What);
  /// One that may also touch anything.
  Effect &opaque(const clang::Stmt *S, const Remark &What);
  /// One that only GPUs cannot run.
  void notOnGpus(const clang::Stmt *S, const Remark &What) {
    effect(S, What).RunsOnCpuDevice = true;
  }

  /// Runs \p Fill with \p S as the current block.
  void inside(Stmt &S, Filler Fill);
  /// Adds a block to \p Parent and fills it.
  void part(Stmt &Parent, Filler Fill);
  /// Runs \p Fill for code that may not be reached.
  void conditionally(Filler Fill);
  void branch(const Expr &Condition, Filler Then, Filler Else);
  /// A branch on a condition that is not known.
  void maybe(Filler Then);

private:
  const ParsedFile &File;
  const CallStack &Stack;
  Stmt *Current;
  unsigned Count = 0;
  bool IsConditional = false;
};

/// "calls 'name'", for Effect::What.
inline Remark calls(const clang::NamedDecl &Callee) {
  return "calls " + quoteCallee(Callee.getNameAsString());
}

} // namespace looplift::lowering

#endif
