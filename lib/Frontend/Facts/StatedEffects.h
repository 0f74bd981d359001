// What `#pragma looplift effects` says that a function reads and writes.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_STATEDEFFECTS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_STATEDEFFECTS_H

#include "Parse/Pragmas.h"
#include "clang/AST/ASTContext.h"

namespace looplift {

/// Integers, parameters and globals under + - * and /.
struct Formula {
  /// Zero for a leaf, which is Name if that is set, and otherwise Number.
  char Operator = 0;
  std::vector<Formula> Operands = {};
  int64_t Number = 0;
  const clang::VarDecl *Name = nullptr;
};

struct StatedUse {
  bool Writes = false;
  /// A parameter or a global.
  const clang::VarDecl *Of = nullptr;
  Formula First;
  /// Nothing for all that it leads to.
  std::optional<Formula> Length;
};

class StatedEffects {
public:
  /// Gives each `effects` pragma to the declaration after it. Reports errors.
  void resolve(clang::ASTContext &Context, const std::vector<Pragma> &Pragmas);
  /// For a function or a pointer to one; null if nothing is stated.
  const std::vector<StatedUse> *of(const clang::Decl &D) const;

private:
  llvm::DenseMap<const clang::Decl *, std::vector<StatedUse>> Uses;
};

} // namespace looplift

#endif
