// Calls of MPI. Their wrappers ask the data manager for their buffers, so the
// effects here are for the analyses, and for code that turns out to have no
// data manager.
#include "Lowering.h"
#include "Syntax/Mpi.h"
#include "looplift/IR/MpiCalls.h"

namespace looplift {

/// Whether no kernel's array can be behind \p P, or else the wrapper sees to
/// it.
static bool isLeftToWrapper(const clang::ParmVarDecl &P) {
  const clang::QualType Pointee = P.getType()->getPointeeType();
  return !Pointee.isNull() &&
         (Pointee->isVoidType() || Pointee.isConstQualified() ||
          llvm::is_contained({"MPI_Status", "MPI_Request"},
                             Pointee.getAsString()));
}

Lowering::Value Lowering::mpiCall(const clang::CallExpr &Call) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  const std::string Name = F.getNameAsString();
  std::vector<std::tuple<Place, const clang::Expr *, bool>> Buffers;
  for (const auto &[P, Argument] :
       llvm::zip(F.parameters(), Call.arguments())) {
    const std::string Type = P->getType().getAsString();
    const clang::Expr *Typed = Argument->IgnoreParenCasts();
    if (Type == "MPI_Datatype" && !inCallee() &&
        !isDenseDatatype(Argument, Uses) && Typed->getType()->isScalarType())
      Result.Warnings.push_back(
          {Diagnostic::Level::Warning,
           position(Argument),
           "the datatype " + quote(File.spell(Argument)) +
               " may have gaps: all of the array that it spans crosses "
               "between "
               "host and device",
           {{position(Argument),
             "a loop that packs a buffer would become a kernel"}}});
    if (llvm::StringRef(Type).starts_with("MPI_") &&
        !llvm::StringRef(Type).ends_with("*")) {
      // A handle is the address of an object of MPI's own, or a number.
      if (!Argument->isEvaluatable(Context))
        discard(Argument);
    } else if (!isLeftToWrapper(*P)) {
      libraryArgument(Argument, /*MayWrite=*/true);
    } else if (Typed->getType()->isArrayType()) {
      Buffers.emplace_back(pinned(place(Typed)), Typed,
                           !P->getType()->getPointeeType().isConstQualified());
    } else if (Typed->getType()->isPointerType()) {
      Buffers.emplace_back(pinned(value(Typed).Pointee), Typed,
                           !P->getType()->getPointeeType().isConstQualified());
    }
  }
  Stmt &Whole = append(Block{}, position(&Call));
  looplift::Call &Marked = Whole.Calls.emplace();
  Marked.Name = Name;
  Marked.IsOfMpi = Marked.IsIdle = true;
  Marked.IsDirect = !inCallee();
  inside(Whole, [&] {
    for (const auto &[At, Typed, Writes] : Buffers) {
      const clang::QualType T = Typed->getType();
      const clang::QualType Element =
          T->isArrayType() ? T : T->getPointeeType();
      touchAll(allElements(At),
               Element->isVoidType() ? Context.CharTy : Element, Writes, Typed);
    }
    // What a wait completes may be anywhere.
    if (findMpiCall(Name)->hasRequests())
      opaque(&Call, "calls " + quoteCallee(Name));
    else
      effect(&Call, "calls " + quoteCallee(Name));
  });
  return {};
}

} // namespace looplift
