// Calls of the C and C++ libraries, which are modelled rather than looked into.
#include "Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

/// Notes that \p Argument, or what it points to, may be used in any way.
void Lowering::libraryArgument(const clang::Expr *Argument, bool MayWrite,
                               const Expr &Bytes) {
  clang::QualType T = Argument->getType();
  if (T->isFunctionType() || T->isFunctionPointerType() ||
      isa<clang::StringLiteral>(Argument->IgnoreParenCasts()))
    return;
  Place P;
  bool IsRange = false;
  if (Argument->isGLValue() && !T->isArrayType()) {
    P = place(Argument);
  } else if (!pointeeOf(T).isNull() || T->isArrayType()) {
    MayWrite &= T->isArrayType() || !pointeeOf(T).isConstQualified();
    const clang::Expr *Bare = Argument->IgnoreParens();
    while (const auto *Cast = dyn_cast<clang::CastExpr>(Bare)) {
      if (Cast->getCastKind() == clang::CK_NullToPointer)
        return;
      if (Cast->getCastKind() != clang::CK_BitCast &&
          Cast->getCastKind() != clang::CK_NoOp)
        break;
      Bare = Cast->getSubExpr()->IgnoreParens();
    }
    T = Bare->getType();
    P = T->isArrayType() ? place(Bare) : value(Bare).Pointee;
    T = T->isArrayType() ? T : pointeeOf(T);
    IsRange = true;
  } else if (containerOf(T)) {
    P = value(Argument).Pointee;
  } else {
    value(Argument);
    return;
  }
  if (!IsRange)
    touchAll(P, T, MayWrite, Argument);
  else if (!touchBytes(P, Bytes, T, MayWrite, Argument))
    touchAll(allElements(P), T, MayWrite, Argument);
}

void Lowering::touchAll(const Place &P, clang::QualType T, bool MayWrite,
                        const clang::Expr *E) {
  if (isSelfContained(T) || !T->isIncompleteOrObjectType())
    return;
  const bool Writes = MayWrite && !T.isConstQualified();
  if (const std::optional<Container> C = containerOf(T)) {
    const Place All = allElements(firstElement(P, *C));
    access(All, C->Element, E);
    if (Writes && !C->Element.isConstQualified())
      branch(
          truth(Expr::unknown()),
          [&] { access(All, C->Element, E).IsWrite = true; }, [] {});
  }
  if (isObjectType(T) && isObject(P)) {
    copy(std::nullopt, P, T, Copy::All);
    if (Writes)
      branch(
          truth(Expr::unknown()), [&] { copy(P, std::nullopt, T, Copy::Used); },
          [] {});
    return;
  }
  access(P, T, E);
  if (Writes)
    branch(truth(Expr::unknown()), [&] { storeLeaf(P, {}, T, E); }, [] {});
}

/// Whether \p F is told how many bytes to use, and so takes any kind of data.
static bool takesBytes(const clang::FunctionDecl &F) {
  return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp", "memchr",
                             "fwrite", "fread", "write", "read"},
                            libraryName(F));
}

Expr Lowering::bytesUsedBy(const clang::CallExpr &Call) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  const llvm::ArrayRef<const clang::Expr *> Arguments =
      splitObject(Call).second;
  if (!takesBytes(F) || Arguments.size() < 2 ||
      !llvm::all_of(Arguments, isPure))
    return Expr::unknown();
  return libraryName(F).starts_with("f") && Arguments.size() == 4
             ? integer(Arguments[1]) * integer(Arguments[2])
             : integer(Arguments.back());
}

Lowering::Value Lowering::libraryCall(const clang::CallExpr &Call,
                                      LibraryRole Role) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  const clang::QualType T = Call.getType();
  Value V;
  if (Role == LibraryRole::Identity) {
    if (!Call.isGLValue())
      return value(Call.getArg(0));
    V.Pointee = place(Call.getArg(0));
    return V;
  }
  if (Role == LibraryRole::Min || Role == LibraryRole::Max ||
      Role == LibraryRole::Clamp)
    return extremum(Call, Role);
  if (Role == LibraryRole::Assert) {
    Block Fails;
    Fails.Asserts = true;
    append(Fails, position(&Call));
    return V;
  }
  if (Role == LibraryRole::Swap) {
    swap(Call.getArg(0), pinned(place(Call.getArg(0))), Call.getArg(1),
         Call.getArg(0)->getType());
    return V;
  }
  if (Role == LibraryRole::Math && T->isIntegerType() &&
      libraryName(F).ends_with("abs")) {
    Result.CallsAbs = true;
    const Expr A = integer(Call.getArg(0));
    return {maximum(A, -A)};
  }
  Result.CallsMathBuiltin |= Role == LibraryRole::Math && isMathBuiltin(F);
  Result.CallsComplexLibrary |=
      Role == LibraryRole::Math && isComplexFunction(libraryName(F));
  const auto [Object, Arguments] = splitObject(Call);
  const Expr Bytes = bytesUsedBy(Call);
  for (const auto &[Index, Argument] : llvm::enumerate(Arguments)) {
    const clang::QualType Pointee =
        typedPointer(Argument)->getType()->getPointeeType();
    const llvm::SaveAndRestore Text(
        IsText, !takesBytes(F) && !Pointee.isNull() && Pointee->isCharType());
    if (Role == LibraryRole::Free && Argument->getType()->isPointerType())
      discard(Argument);
    // frexp() and its kind fill in one element.
    else if (Role == LibraryRole::Math &&
             Argument->getType()->isPointerType() && !isPureLibraryFunction(F))
      store(value(Argument).Pointee, {}, Argument->getType()->getPointeeType(),
            Argument);
    else
      libraryArgument(Argument,
                      Role != LibraryRole::Print || Index < F.getNumParams(),
                      Bytes);
  }
  if (Object && Role == LibraryRole::Math) {
    // A member of std::complex.
    const clang::QualType Own = Object->getType()->isPointerType()
                                    ? Object->getType()->getPointeeType()
                                    : Object->getType();
    V.Pointee = objectOf(Object, Call);
    if (F.getOverloadedOperator() != clang::OO_Equal)
      load(V.Pointee, Own, Object);
    if (!isPureLibraryFunction(F))
      store(V.Pointee, {}, Own, Object);
  } else if (Object) {
    discard(Object);
  }
  if (Role == LibraryRole::Math && !libraryName(F).starts_with("fabs") &&
      !libraryName(F).starts_with("fm"))
    for (const Frame &Active : Frames)
      for (Stmt *Around : Active.Breakable)
        if (Loop *L = Around->as<Loop>())
          L->CallsMathLibrary = true;
  const bool UsesBits =
      Object && (isBitVector(Object->getType()) ||
                 isBitVector(Object->IgnoreImpCasts()->getType()));
  const Remark What =
      UsesBits ? "uses a 'std::vector<bool>', whose elements share bytes"
               : "calls " + quoteCallee(F.getNameAsString());
  Effect E;
  E.MayThrow = File.Text.HasExceptions && !F.isExternC();
  E.MayFree = Role == LibraryRole::Free;
  // Other threads hand memory over by these.
  E.IsOpaque = E.MayFree || libraryName(F).starts_with("__sync_") ||
               libraryName(F).contains("atomic_");
  E.Allocates = libraryName(F) == "calloc" || libraryName(F) == "realloc";
  if (libraryName(F) == "free")
    noteFreed(Arguments.front(), E);
  E.KeepsContents = libraryName(F) == "realloc";
  if ((libraryName(F) == "free" || E.KeepsContents) && !inCallee())
    E.FreedPointer = File.Tokens.ownText(Arguments.front()->getSourceRange());
  if (Role != LibraryRole::Math)
    effect(&Call, What, E);
  if (Role == LibraryRole::Exit)
    append(Jump{Jump::Kind::Exit}, position(&Call));
  if (Call.isGLValue() && isSelfContained(T) && !V.Pointee.Var)
    V.Pointee = {&temporary(T)};
  return V;
}

Lowering::Value Lowering::extremum(const clang::CallExpr &Call,
                                   LibraryRole Role) {
  const clang::QualType T = Call.getType();
  llvm::ArrayRef<const clang::Expr *> Operands(Call.getArgs(),
                                               Call.getNumArgs());
  if (Operands.size() == 1) {
    const auto *Library = dyn_cast<clang::CXXStdInitializerListExpr>(
        Operands.front()->IgnoreImplicit());
    const auto *List = Library ? dyn_cast<clang::InitListExpr>(
                                     Library->getSubExpr()->IgnoreImplicit())
                               : nullptr;
    if (!List) {
      libraryArgument(Operands.front(), /*MayWrite=*/false);
      return {};
    }
    Operands = List->inits();
  }
  Expr Best = Expr::unknown();
  for (const auto &[Index, Operand] : llvm::enumerate(Operands)) {
    const Expr Next = exact(pinned(value(Operand), T), T);
    const bool TakesLess =
        Role == LibraryRole::Min || (Role == LibraryRole::Clamp && Index == 2);
    Best = Index == 0  ? Next
           : TakesLess ? minimum(Best, Next)
                       : maximum(Best, Next);
  }
  return Call.isGLValue() ? pointingTo(materialize({Best}, T)) : Value{Best};
}

/// Whether std::swap does no more to a \p T than exchange its members.
static bool swapsByMembers(clang::QualType T,
                           const clang::ASTContext &Context) {
  T = Context.getBaseElementType(T);
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (const std::optional<Container> C = containerOf(T))
    return !C->IsEmbedded || swapsByMembers(C->Element, Context);
  if (!Class || T.isTriviallyCopyableType(Context) || isSelfContained(T) ||
      isStdComplex(T))
    return true;
  return isObjectType(T) && Class->hasMoveConstructor() &&
         Class->hasMoveAssignment() &&
         llvm::none_of(
             Class->methods(),
             [](const clang::CXXMethodDecl *M) {
               const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(M);
               return M->isUserProvided() &&
                      (M->isMoveAssignmentOperator() ||
                       isa<clang::CXXDestructorDecl>(M) ||
                       (Constructor && Constructor->isMoveConstructor()));
             }) &&
         llvm::all_of(Class->bases(),
                      [&](const clang::CXXBaseSpecifier &Base) {
                        return swapsByMembers(Base.getType(), Context);
                      }) &&
         llvm::all_of(Class->fields(), [&](const clang::FieldDecl *F) {
           return swapsByMembers(F->getType(), Context);
         });
}

void Lowering::swap(const clang::Expr *Left, const Place &A,
                    const clang::Expr *Right, clang::QualType T) {
  const Place B = place(Right);
  if (T->isArrayType()) {
    for (const Place &P : {A, B}) {
      const Place All = allElements(decayed(P));
      access(All, T, nullptr);
      access(All, T, nullptr).IsWrite = true;
    }
    return;
  }
  if (!swapsByMembers(T, Context)) {
    for (const Place &P : {A, B})
      store(P, {}, T, nullptr);
    opaque(Left,
           "swaps objects whose class has copy or move operations of its own");
    return;
  }
  const Place Held{&temporary(T)};
  // Only the sizes of like members are worth assuming equal.
  if (!isObjectType(T) &&
      !(A.isVariable() && B.isVariable() && A.Var->Within && B.Var->Within &&
        A.Var->Within->Key == B.Var->Within->Key)) {
    store(Held, load(A, T, Left), T, nullptr);
    store(A, load(B, T, Right), T, Left);
    store(B, load(Held, T, nullptr), T, Right);
    return;
  }
  copy(Held, A, T, Copy::Used, Left);
  copy(A, B, T, Copy::Used, Right);
  copy(B, Held, T, Copy::Used, Right);
  // Members that code does not name change as well.
  if (llvm::any_of(std::array{A, B},
                   [](const Place &P) { return isObject(P) && !P.Var->Scope; }))
    effect(Left, "swaps objects that all its iterations share");
}

} // namespace looplift
