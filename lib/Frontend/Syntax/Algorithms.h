// Recognises the calls of the C and C++ libraries that are loops over arrays.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_ALGORITHMS_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_ALGORITHMS_H

#include "Syntax.h"

namespace looplift {

/// A call, with its arguments sorted by what they are for.
struct AlgorithmForm {
  std::string Name;
  /// Where the ranges start: the one that is assigned, and the others.
  const clang::Expr *Output = nullptr;
  std::vector<const clang::Expr *> Inputs;
  /// One of these gives the length. End goes with the first argument.
  const clang::Expr *End = nullptr, *Count = nullptr, *Bytes = nullptr;
  /// What the output is filled with.
  const clang::Expr *Value = nullptr;
  /// What is applied to the inputs' elements.
  const clang::Expr *Function = nullptr;
  /// For a reduction; these may be absent.
  const clang::Expr *Start = nullptr, *Combiner = nullptr;
  bool Reduces = false;
};

/// Nothing unless \p Call is such an algorithm, on contiguous ranges of plain
/// values, with functions that are known and keep no state.
std::optional<AlgorithmForm> algorithmForm(const clang::CallExpr &Call);

/// The type of the elements at \p Start; for an array of arrays, the innermost.
clang::QualType elementAt(const clang::Expr *Start);
/// \p E without conversions to `void *`.
const clang::Expr *typedPointer(const clang::Expr *E);

/// The function that calling \p Callable with values of \p Arguments runs.
const clang::FunctionDecl *calledBy(const clang::Expr *Callable,
                                    llvm::ArrayRef<clang::QualType> Arguments);
/// The reduction that `x = Combiner(x, y)` is, if it is one.
std::optional<ReductionOp> reductionBy(const clang::FunctionDecl &Combiner,
                                       clang::QualType Result,
                                       Comparison &Compares);

} // namespace looplift

#endif
