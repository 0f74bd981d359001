// Finds the pointers that only ever hold what malloc() returned.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_HEAPORIGINS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_HEAPORIGINS_H

#include "CallGraph.h"
#include "Syntax/Usage.h"

namespace looplift {

/// Of one source file with its headers. It does not follow the order of
/// statements: every value that a variable is ever given must qualify.
class HeapOrigins {
public:
  HeapOrigins(const Usage &Uses, CallGraph &Calls, const CrossTUInfo &Others,
              bool GivesBounds);

  /// What holds of \p Pointer whenever a kernel may use it.
  std::optional<HeapOrigin> of(const clang::VarDecl &Pointer);

private:
  struct Given {
    /// Null for a value that is not followed.
    const clang::Expr *Value = nullptr;
    const clang::FunctionDecl *In = nullptr;
  };
  struct Query;

  void collect(const clang::FunctionDecl &F);
  void noteCall(const clang::CallExpr &Call, const clang::FunctionDecl &In);
  /// With \p IsOutside, the code at hand may run before any region has started.
  bool qualifies(const clang::Decl &D, bool IsOutside, Query &Q);
  bool qualifies(const clang::Expr *E, bool IsOutside, Query &Q);

  const Usage &Uses;
  CallGraph &Calls;
  const CrossTUInfo &Others;
  bool GivesBounds;
  /// For variables, and for what functions return.
  llvm::DenseMap<const clang::Decl *, std::vector<Given>> Values;
  /// The uses of variables that Values accounts for.
  llvm::DenseSet<const clang::Expr *> Understood;
  llvm::DenseMap<const clang::Decl *, std::optional<HeapOrigin>> Known;
};

} // namespace looplift

#endif
