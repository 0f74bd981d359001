// Calls of MPI. Their wrappers ask the data manager for their buffers, so the
// effects here are for the analyses, and for code that turns out to have no
// data manager.
#include "Lowering.h"
#include "Syntax/Mpi.h"
#include "looplift/IR/MpiCalls.h"

namespace looplift::lowering {

/// Whether no kernel's array can be behind \p P, or else the wrapper sees to
/// it.
static bool isLeftToWrapper(const ParmVarDecl &P) {
  const QualType Pointee = P.getType()->getPointeeType();
  return !Pointee.isNull() &&
         (Pointee->isVoidType() || Pointee.isConstQualified() ||
          llvm::is_contained({"MPI_Status", "MPI_Request"},
                             Pointee.getAsString()));
}

Value mpiCall(Context &Cx, const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  const std::string Name = F.getNameAsString();
  std::vector<std::tuple<Place, const clang::Expr *, bool>> Buffers;
  for (const auto &[P, Argument] :
       llvm::zip(F.parameters(), Call.arguments())) {
    const std::string Type = P->getType().getAsString();
    const clang::Expr *Typed = Argument->IgnoreParenCasts();
    if (StringRef(Type).starts_with("MPI_") &&
        !StringRef(Type).ends_with("*")) {
      // A handle is the address of an object of MPI's own, or a number.
      if (!Argument->isEvaluatable(Cx.AST))
        discard(Cx, Argument);
    } else if (!isLeftToWrapper(*P)) {
      libraryArgument(Cx, Argument, /*MayWrite=*/true);
    } else if (const QualType T = Typed->getType();
               T->isArrayType() || T->isPointerType()) {
      Buffers.emplace_back(
          pinned(Cx, T->isArrayType() ? place(Cx, Typed)
                                      : value(Cx, Typed).Pointee),
          Typed, !P->getType()->getPointeeType().isConstQualified());
    }
  }
  Stmt &Whole = Cx.Code.append(Block{}, &Call);
  looplift::Call &Marked = Whole.Calls.emplace();
  Marked.Name = Name;
  Marked.IsOfMpi = Marked.IsIdle = true;
  Marked.IsDirect = !Cx.Stack.inCallee();
  Cx.Code.inside(Whole, [&] {
    for (const auto &[At, Typed, Writes] : Buffers) {
      const QualType Element = behindPointer(Typed->getType());
      touchAll(Cx, allElements(Cx, At),
               Element->isVoidType() ? Cx.AST.CharTy : Element, Writes, Typed);
    }
    // What a wait completes may be anywhere.
    if (findMpiCall(Name)->hasRequests())
      Cx.Code.opaque(&Call, calls(F));
    else
      Cx.Code.effect(&Call, calls(F));
  });
  return {};
}

} // namespace looplift::lowering
