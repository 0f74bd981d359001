// Ranges that host functions touch, and memory that is allocated and freed.
#include "Lowering.h"

namespace looplift::lowering {

/// Notes that \p Count subscripts of the outermost dimension may be used.
static void touchRange(Context &Cx, const Place &First, const Expr &Count,
                       QualType T, bool MayWrite, const clang::Expr *E) {
  markIndexed(Cx, *First.Var);
  sweep(
      Cx, Cx.Code.append(Block{}, E), [&] { return Count; },
      [&](const Expr &Index) {
        const Place At{First.Var, {First.Subscripts.front() + Index}};
        access(Cx, At, T, E);
        if (MayWrite)
          Cx.Code.maybe([&] { access(Cx, At, T, E).IsWrite = true; });
      });
}

bool touchBytes(Context &Cx, const Place &First, const Expr &Bytes, QualType T,
                bool MayWrite, const clang::Expr *E) {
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
  touchRange(Cx, First,
             Exact.Remainder.isFalse() ? Exact.Quotient
             : Row.constant() ? floorDiv(Reach + Row - 1, Row.constantTerm())
                              : truncDiv(Reach + Row - 1, Row),
             T, MayWrite, E);
  return true;
}

/// \p Global, with a name in the region if that is sure to mean it.
static Variable &nameable(Context &Cx, const VarDecl &Global) {
  Variable &V = variable(Cx, Global);
  const SourceManager &SM = Cx.AST.getSourceManager();
  V.IsTemporary = V.IsTemporary &&
                  (Cx.Vars.timesDeclared(Global.getName()) ||
                   !SM.isBeforeInTranslationUnit(
                       Global.getLocation(), Cx.Site.Function->getLocation()));
  V.IsTemporary |=
      Cx.Stack.isSpelled() && Cx.Vars.timesDeclared(Global.getName());
  return V;
}

static Expr evaluate(Context &Cx, const Formula &F, ArrayRef<Value> Arguments) {
  if (const auto *P = dyn_cast_or_null<ParmVarDecl>(F.Name))
    return exact(Cx, Arguments[P->getFunctionScopeIndex()], P->getType());
  if (F.Name)
    return load(Cx, {&nameable(Cx, *F.Name)}, F.Name->getType()).Integer;
  if (F.Operands.empty())
    return F.Number;
  const Expr A = evaluate(Cx, F.Operands.front(), Arguments);
  const Expr B = evaluate(Cx, F.Operands.back(), Arguments);
  return F.Operator == '+'   ? A + B
         : F.Operator == '-' ? A - B
         : F.Operator == '*' ? A * B
                             : truncDiv(A, B);
}

void statedCall(Context &Cx, const CallExpr &Call, const NamedDecl &Callee,
                ArrayRef<StatedUse> Stated) {
  const auto [Object, Arguments] = splitObject(Call);
  if (Object || !Call.getDirectCallee())
    discard(Cx, Object ? Object : Call.getCallee());
  std::vector<Value> Values;
  for (const clang::Expr *Argument : Arguments)
    Values.push_back(
        Argument->isGLValue()
            ? pointingTo(pinned(Cx, place(Cx, Argument)))
            : pinned(Cx, value(Cx, Argument), Argument->getType()));
  for (const StatedUse &Use : Stated) {
    const auto *Parameter = dyn_cast<ParmVarDecl>(Use.Of);
    const unsigned Index = Parameter ? Parameter->getFunctionScopeIndex() : 0;
    const clang::Expr *E = Parameter ? Arguments[Index] : nullptr;
    QualType T = E ? E->getType() : Use.Of->getType();
    Place At = E ? Values[Index].Pointee : Place{&nameable(Cx, *Use.Of)};
    if (E && E->isPRValue() && !T->isPointerType() && !isObjectType(T))
      continue;
    bool IsRange = true;
    if (const std::optional<Container> C = containerOf(T)) {
      At = firstElement(Cx, At, *C);
      T = C->Element;
    } else if (T->isArrayType()) {
      At = decayed(Cx, At);
      T = Cx.AST.getAsArrayType(T)->getElementType();
    } else if (T->isPointerType()) {
      At = E && E->isPRValue() ? At : load(Cx, At, T).Pointee;
      T = T->getPointeeType();
    } else {
      IsRange = false;
    }
    if (holdsAddress(T)) {
      // What its pointers lead to could be anywhere.
      if (Use.Writes)
        Cx.Code.opaque(&Call, calls(Callee) + ", which may change pointers");
      access(Cx, {}, Cx.AST.CharTy, E);
    } else if (Use.Length && At.isElement() && At.isWhole() &&
               At.Subscripts.size() == 1) {
      touchRange(Cx, moved(Cx, At, evaluate(Cx, Use.First, Values)),
                 evaluate(Cx, *Use.Length, Values), T, Use.Writes, E);
    } else {
      touchAll(Cx, IsRange ? allElements(Cx, At) : At, T, Use.Writes, E);
    }
  }
  Cx.Code.throwing(&Call, calls(Callee)).IsStated = true;
}

static std::optional<Expr> allocatedBytes(Context &Cx, const VarDecl &Pointer) {
  const clang::Expr *E = Pointer.getInit()->IgnoreParenCasts();
  std::vector<const clang::Expr *> Factors;
  Expr Bytes = 1;
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    if (!New->getAllocatedType().isTriviallyCopyableType(Cx.AST))
      return std::nullopt;
    Bytes = Cx.AST.getTypeSizeInChars(New->getAllocatedType()).getQuantity();
    if (const std::optional<const clang::Expr *> Count = New->getArraySize())
      Factors = {*Count};
  } else {
    const auto &Call = *cast<CallExpr>(E);
    const bool IsAligned =
        libraryName(*Call.getDirectCallee()) == "aligned_alloc";
    llvm::append_range(Factors,
                       llvm::drop_begin(Call.arguments(), IsAligned ? 1 : 0));
  }
  for (const clang::Expr *Factor : Factors)
    Bytes = Bytes * fixedValue(Cx, Factor).value_or(Expr::unknown());
  return Bytes.hasUnknown() ? std::nullopt : std::optional(Bytes);
}

void noteFreed(Context &Cx, const clang::Expr *Pointer, Effect &Into) {
  const VarDecl *D = namedVariable(Pointer->IgnoreParenCasts());
  if (!D || Cx.Stack.inCallee() || !variable(Cx, *D).IsOwnObject ||
      !D->getType()->isPointerType())
    return;
  if (const std::optional<Expr> Bytes = allocatedBytes(Cx, *D)) {
    Into.Freed = &variable(Cx, *D);
    Into.FreedBytes = *Bytes;
  }
}

bool allocation(Context &Cx, const clang::Expr *E) {
  Effect Host;
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E)) {
    noteFreed(Cx, Delete->getArgument(), Host);
    if (!Host.Freed)
      return false;
    Host.IsOpaque = Host.MayFree = true;
    discard(Cx, Delete->getArgument());
  } else {
    const auto *New = dyn_cast<CXXNewExpr>(E);
    if (!New || !New->getAllocatedType()->isArithmeticType() ||
        New->getNumPlacementArgs() > 0 ||
        !New->getOperatorNew()->isReplaceableGlobalAllocationFunction())
      return false;
    for (const clang::Stmt *Operand : New->children())
      if (Operand)
        discard(Cx, cast<clang::Expr>(Operand));
    Host.MayThrow = Cx.File.Text.HasExceptions;
    Host.Allocates = New->hasInitializer();
  }
  Cx.Code.effect(E, "allocates or frees memory", Host);
  return true;
}

void findOwned(Context &Cx, const Place &Object, QualType T,
               Declaration &Into) {
  if (T->isReferenceType() || !T.isDestructedType() || isSelfContained(T))
    return;
  const std::optional<Container> C = containerOf(T);
  if (C && isObject(Object) && C->OwnsStorage && C->LengthOffset &&
      !C->Element.isDestructedType() &&
      !storage(Cx, Object, *C).Var->IsTemporary)
    Into.Owns.push_back(storage(Cx, Object, *C).Var);
  else if (C || !isObject(Object))
    Into.OwnsMore = true;
  else
    forEachField(*definitionOf(T), [&](const FieldDecl &F, int64_t) {
      if (F.getType().isDestructedType())
        findOwned(Cx, ownField(Cx, Object, F), F.getType(), Into);
    });
}

} // namespace looplift::lowering
