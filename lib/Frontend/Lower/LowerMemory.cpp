// Ranges that host functions touch, and memory that is allocated and freed.
#include "Facts/CallGraph.h"
#include "Lowering.h"

namespace looplift {

using llvm::dyn_cast;

void Lowering::touchRange(const Place &First, const Expr &Count,
                          clang::QualType T, bool MayWrite,
                          const clang::Expr *E) {
  markIndexed(*First.Var);
  sweep(
      append(Block{}, position(E)), [&] { return Count; },
      [&](const Expr &Index) {
        const Place At{First.Var, {First.Subscripts.front() + Index}};
        access(At, T, E);
        if (MayWrite)
          branch(
              truth(Expr::unknown()), [&] { access(At, T, E).IsWrite = true; },
              [] {});
      });
}

bool Lowering::touchBytes(const Place &First, const Expr &Bytes,
                          clang::QualType T, bool MayWrite,
                          const clang::Expr *E) {
  if (!First.isElement() || !First.isWhole() || Bytes.hasUnknown() ||
      First.Var->Type.Bits == 0 || First.Var->Type.HoldsAddress ||
      First.Var->Rows)
    return false;
  // The bytes from the start of the row to the end of the range.
  Expr Offset = 0;
  for (const auto &[D, Length] : llvm::enumerate(First.Var->RowShape))
    Offset = Offset * Length +
             (D + 1 < First.Subscripts.size() ? First.Subscripts[D + 1] : 0);
  const Expr Reach = Offset * (First.Var->Type.Bits / 8) + Bytes;
  const Expr Row = First.Var->rowBytes();
  const Division Exact = divide(withoutAssumptions(Reach), Row);
  touchRange(First,
             Exact.Remainder.isFalse() ? Exact.Quotient
             : Row.constant() ? floorDiv(Reach + Row - 1, Row.constantTerm())
                              : truncDiv(Reach + Row - 1, Row),
             T, MayWrite, E);
  return true;
}

Expr Lowering::evaluate(const Formula &F, llvm::ArrayRef<Value> Arguments) {
  if (const auto *P = llvm::dyn_cast_or_null<clang::ParmVarDecl>(F.Name))
    return exact(Arguments[P->getFunctionScopeIndex()], P->getType());
  if (F.Name)
    return load({&nameable(*F.Name)}, F.Name->getType(), nullptr).Integer;
  if (F.Operands.empty())
    return F.Number;
  const Expr A = evaluate(F.Operands.front(), Arguments);
  const Expr B = evaluate(F.Operands.back(), Arguments);
  return F.Operator == '+'   ? A + B
         : F.Operator == '-' ? A - B
         : F.Operator == '*' ? A * B
                             : truncDiv(A, B);
}

Variable &Lowering::nameable(const clang::VarDecl &Global) {
  Variable &V = variable(Global);
  const clang::SourceManager &SM = Context.getSourceManager();
  V.IsTemporary = V.IsTemporary &&
                  (NameCounts.lookup(Global.getName()) ||
                   !SM.isBeforeInTranslationUnit(Global.getLocation(),
                                                 Site.Function->getLocation()));
  V.IsTemporary |= isSpelled() && NameCounts.lookup(Global.getName());
  return V;
}

void Lowering::statedCall(const clang::CallExpr &Call,
                          const clang::NamedDecl &Callee,
                          llvm::ArrayRef<StatedUse> Stated) {
  const auto [Object, Arguments] = splitObject(Call);
  if (Object || !Call.getDirectCallee())
    discard(Object ? Object : Call.getCallee());
  std::vector<Value> Values;
  for (const clang::Expr *Argument : Arguments)
    Values.push_back(Argument->isGLValue()
                         ? pointingTo(pinned(place(Argument)))
                         : pinned(value(Argument), Argument->getType()));
  for (const StatedUse &Use : Stated) {
    const auto *Parameter = dyn_cast<clang::ParmVarDecl>(Use.Of);
    const unsigned Index = Parameter ? Parameter->getFunctionScopeIndex() : 0;
    const clang::Expr *E = Parameter ? Arguments[Index] : nullptr;
    clang::QualType T = E ? E->getType() : Use.Of->getType();
    Place At = E ? Values[Index].Pointee : Place{&nameable(*Use.Of)};
    if (E && E->isPRValue() && !T->isPointerType() && !isObjectType(T))
      continue;
    bool IsRange = true;
    if (const std::optional<Container> C = containerOf(T)) {
      At = firstElement(At, *C);
      T = C->Element;
    } else if (T->isArrayType()) {
      At = decayed(At);
      T = Context.getAsArrayType(T)->getElementType();
    } else if (T->isPointerType()) {
      At = E && E->isPRValue() ? At : load(At, T, nullptr).Pointee;
      T = T->getPointeeType();
    } else {
      IsRange = false;
    }
    if (holdsAddress(T)) {
      // What its pointers lead to could be anywhere.
      if (Use.Writes)
        opaque(&Call, "calls " + quoteCallee(Callee.getNameAsString()) +
                          ", which may change pointers");
      access({}, Context.CharTy, E);
    } else if (Use.Length && At.isElement() && At.isWhole() &&
               At.Subscripts.size() == 1) {
      touchRange(moved(At, evaluate(Use.First, Values)),
                 evaluate(*Use.Length, Values), T, Use.Writes, E);
    } else {
      touchAll(IsRange ? allElements(At) : At, T, Use.Writes, E);
    }
  }
  Effect Host;
  Host.MayThrow = File.Text.HasExceptions;
  Host.IsStated = true;
  effect(&Call, "calls " + quoteCallee(Callee.getNameAsString()), Host);
}

std::optional<Expr> Lowering::allocatedBytes(const clang::VarDecl &Pointer) {
  const clang::Expr *E = Pointer.getInit()->IgnoreParenCasts();
  std::vector<const clang::Expr *> Factors;
  Expr Bytes = 1;
  if (const auto *New = dyn_cast<clang::CXXNewExpr>(E)) {
    if (!New->getAllocatedType().isTriviallyCopyableType(Context))
      return std::nullopt;
    Bytes = Context.getTypeSizeInChars(New->getAllocatedType()).getQuantity();
    if (const std::optional<const clang::Expr *> Count = New->getArraySize())
      Factors = {*Count};
  } else {
    const auto &Call = *llvm::cast<clang::CallExpr>(E);
    const bool IsAligned =
        libraryName(*Call.getDirectCallee()) == "aligned_alloc";
    llvm::append_range(Factors,
                       llvm::drop_begin(Call.arguments(), IsAligned ? 1 : 0));
  }
  for (const clang::Expr *Factor : Factors)
    Bytes = Bytes * fixedValue(Factor).value_or(Expr::unknown());
  return Bytes.hasUnknown() ? std::nullopt : std::optional(Bytes);
}

void Lowering::noteFreed(const clang::Expr *Pointer, Effect &Into) {
  const clang::VarDecl *D = namedVariable(Pointer->IgnoreParenCasts());
  if (!D || inCallee() || !variable(*D).IsOwnObject ||
      !D->getType()->isPointerType())
    return;
  if (const std::optional<Expr> Bytes = allocatedBytes(*D)) {
    Into.Freed = &variable(*D);
    Into.FreedBytes = *Bytes;
  }
}

bool Lowering::allocation(const clang::Expr *E) {
  Effect Host;
  if (const auto *Delete = dyn_cast<clang::CXXDeleteExpr>(E)) {
    noteFreed(Delete->getArgument(), Host);
    if (!Host.Freed)
      return false;
    Host.IsOpaque = Host.MayFree = true;
    discard(Delete->getArgument());
  } else {
    const auto *New = dyn_cast<clang::CXXNewExpr>(E);
    if (!New || !New->getAllocatedType()->isArithmeticType() ||
        New->getNumPlacementArgs() > 0 ||
        !New->getOperatorNew()->isReplaceableGlobalAllocationFunction())
      return false;
    for (const clang::Stmt *Operand : New->children())
      if (Operand)
        discard(llvm::cast<clang::Expr>(Operand));
    Host.MayThrow = File.Text.HasExceptions;
    Host.Allocates = New->hasInitializer();
  }
  effect(E, "allocates or frees memory", Host);
  return true;
}

void Lowering::findOwned(const Place &Object, clang::QualType T,
                         Declaration &Into) {
  if (T->isReferenceType() || !T.isDestructedType() || isSelfContained(T))
    return;
  const std::optional<Container> C = containerOf(T);
  if (C && isObject(Object) && C->OwnsStorage && C->LengthOffset &&
      !C->Element.isDestructedType() && !storage(Object, *C).Var->IsTemporary)
    Into.Owns.push_back(storage(Object, *C).Var);
  else if (C || !isObject(Object))
    Into.OwnsMore = true;
  else
    forEachField(*T->getAsRecordDecl()->getDefinition(),
                 [&](const clang::FieldDecl &F, int64_t) {
                   if (F.getType().isDestructedType())
                     findOwned(ownField(Object, F), F.getType(), Into);
                 });
}

} // namespace looplift
