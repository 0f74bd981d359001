// Calls of the C and C++ libraries, which are modelled rather than looked into.
#include "Lowering.h"
#include "Syntax/Algorithms.h"

namespace looplift::lowering {

void libraryArgument(Context &Cx, const clang::Expr *Argument, bool MayWrite,
                     const Expr &Bytes) {
  QualType T = Argument->getType();
  if (T->isFunctionType() || T->isFunctionPointerType() ||
      isa<StringLiteral>(Argument->IgnoreParenCasts()))
    return;
  Place P;
  bool IsRange = false;
  if (Argument->isGLValue() && !T->isArrayType()) {
    P = place(Cx, Argument);
  } else if (!pointeeOf(T).isNull() || T->isArrayType()) {
    MayWrite &= T->isArrayType() || !pointeeOf(T).isConstQualified();
    const clang::Expr *Bare = typedPointer(Argument);
    if (const auto *Cast = dyn_cast<CastExpr>(Bare);
        Cast && Cast->getCastKind() == CK_NullToPointer)
      return;
    T = Bare->getType();
    P = T->isArrayType() ? place(Cx, Bare) : value(Cx, Bare).Pointee;
    T = T->isArrayType() ? T : pointeeOf(T);
    IsRange = true;
  } else if (containerOf(T)) {
    P = value(Cx, Argument).Pointee;
  } else {
    value(Cx, Argument);
    return;
  }
  if (!IsRange || !touchBytes(Cx, P, Bytes, T, MayWrite, Argument))
    touchAll(Cx, IsRange ? allElements(Cx, P) : P, T, MayWrite, Argument);
}

void touchAll(Context &Cx, const Place &P, QualType T, bool MayWrite,
              const clang::Expr *E) {
  if (isSelfContained(T) || !T->isIncompleteOrObjectType())
    return;
  const bool Writes = MayWrite && !T.isConstQualified();
  if (const std::optional<Container> C = containerOf(T)) {
    const Place All = allElements(Cx, firstElement(Cx, P, *C));
    access(Cx, All, C->Element, E);
    if (Writes && !C->Element.isConstQualified())
      Cx.Code.maybe([&] { access(Cx, All, C->Element, E).IsWrite = true; });
  }
  if (isObjectType(T) && isObject(P)) {
    copy(Cx, std::nullopt, P, T, Copy::All);
    if (Writes)
      Cx.Code.maybe([&] { copy(Cx, P, std::nullopt, T, Copy::Used); });
    return;
  }
  access(Cx, P, T, E);
  if (Writes)
    Cx.Code.maybe([&] { storeLeaf(Cx, P, {}, T, E); });
}

/// Whether \p F is told how many bytes to use, and so takes any kind of data.
static bool takesBytes(const FunctionDecl &F) {
  return llvm::is_contained({"memcpy", "memmove", "memset", "memcmp", "memchr",
                             "fwrite", "fread", "write", "read"},
                            libraryName(F));
}

/// How many bytes \p Call uses behind each pointer, if it is told.
static Expr bytesUsedBy(Context &Cx, const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  const ArrayRef<const clang::Expr *> Arguments = splitObject(Call).second;
  if (!takesBytes(F) || Arguments.size() < 2 ||
      !llvm::all_of(Arguments, isPure))
    return Expr::unknown();
  return libraryName(F).starts_with("f") && Arguments.size() == 4
             ? integer(Cx, Arguments[1]) * integer(Cx, Arguments[2])
             : integer(Cx, Arguments.back());
}

static Value extremum(Context &Cx, const CallExpr &Call, LibraryRole Role) {
  const QualType T = Call.getType();
  ArrayRef<const clang::Expr *> Operands(Call.getArgs(), Call.getNumArgs());
  if (Operands.size() == 1) {
    const auto *Library =
        dyn_cast<CXXStdInitializerListExpr>(Operands.front()->IgnoreImplicit());
    const auto *List =
        Library
            ? dyn_cast<InitListExpr>(Library->getSubExpr()->IgnoreImplicit())
            : nullptr;
    if (!List) {
      libraryArgument(Cx, Operands.front(), /*MayWrite=*/false);
      return {};
    }
    Operands = List->inits();
  }
  Expr Best = Expr::unknown();
  for (const auto &[Index, Operand] : llvm::enumerate(Operands)) {
    const Expr Next = exact(Cx, pinned(Cx, value(Cx, Operand), T), T);
    const bool TakesLess =
        Role == LibraryRole::Min || (Role == LibraryRole::Clamp && Index == 2);
    Best = Index == 0  ? Next
           : TakesLess ? minimum(Best, Next)
                       : maximum(Best, Next);
  }
  return Call.isGLValue() ? pointingTo(materialize(Cx, {Best}, T))
                          : Value{Best};
}

Value libraryCall(Context &Cx, const CallExpr &Call, LibraryRole Role) {
  const FunctionDecl &F = *Call.getDirectCallee();
  const QualType T = Call.getType();
  Value V;
  if (Role == LibraryRole::Identity)
    return Call.isGLValue() ? pointingTo(place(Cx, Call.getArg(0)))
                            : value(Cx, Call.getArg(0));
  if (Role == LibraryRole::Min || Role == LibraryRole::Max ||
      Role == LibraryRole::Clamp)
    return extremum(Cx, Call, Role);
  if (Role == LibraryRole::Assert) {
    Cx.Code.append(Block{.Asserts = true}, &Call);
    return V;
  }
  if (Role == LibraryRole::Swap) {
    swapPlaces(Cx, Call.getArg(0), pinned(Cx, place(Cx, Call.getArg(0))),
               Call.getArg(1), Call.getArg(0)->getType());
    return V;
  }
  if (Role == LibraryRole::Math && T->isIntegerType() &&
      libraryName(F).ends_with("abs")) {
    Cx.Result.CallsAbs = true;
    const Expr A = integer(Cx, Call.getArg(0));
    return {maximum(A, -A)};
  }
  Cx.Result.CallsMathBuiltin |= Role == LibraryRole::Math && isMathBuiltin(F);
  Cx.Result.CallsComplexLibrary |=
      Role == LibraryRole::Math && isComplexFunction(libraryName(F));
  const auto [Object, Arguments] = splitObject(Call);
  const Expr Bytes = bytesUsedBy(Cx, Call);
  for (const auto &[Index, Argument] : llvm::enumerate(Arguments)) {
    const QualType Pointee =
        typedPointer(Argument)->getType()->getPointeeType();
    const SaveAndRestore Text(Cx.Here.IsText, !takesBytes(F) &&
                                                  !Pointee.isNull() &&
                                                  Pointee->isCharType());
    if (Role == LibraryRole::Free && Argument->getType()->isPointerType())
      discard(Cx, Argument);
    // frexp() and its kind fill in one element.
    else if (Role == LibraryRole::Math &&
             Argument->getType()->isPointerType() && !isPureLibraryFunction(F))
      store(Cx, value(Cx, Argument).Pointee, {},
            Argument->getType()->getPointeeType(), Argument);
    else
      libraryArgument(Cx, Argument,
                      Role != LibraryRole::Print || Index < F.getNumParams(),
                      Bytes);
  }
  if (Object && Role == LibraryRole::Math) {
    // A member of std::complex.
    const QualType Own = behindPointer(Object->getType());
    V.Pointee = objectOf(Cx, Object, Call);
    if (F.getOverloadedOperator() != OO_Equal)
      load(Cx, V.Pointee, Own, Object);
    if (!isPureLibraryFunction(F))
      store(Cx, V.Pointee, {}, Own, Object);
  } else if (Object) {
    discard(Cx, Object);
  }
  if (Role == LibraryRole::Math && !libraryName(F).starts_with("fabs") &&
      !libraryName(F).starts_with("fm"))
    Cx.Stack.forEachLoop([](Loop &L) { L.CallsMathLibrary = true; });
  const bool UsesBits =
      Object && (isBitVector(Object->getType()) ||
                 isBitVector(Object->IgnoreImpCasts()->getType()));
  const Remark What =
      UsesBits ? "uses a 'std::vector<bool>', whose elements share bytes"
               : calls(F);
  Effect E;
  E.MayThrow = Cx.File.Text.HasExceptions && !F.isExternC();
  E.RunsExitHandlers = Cx.Uses.HasExitHandlers &&
                       (Role == LibraryRole::Exit || libraryName(F) == "abort");
  E.Aborts = !E.RunsExitHandlers && isListed(libraryName(F), "abort _Exit");
  E.Prints = F.getOverloadedOperator() == OO_LessLess ||
             isListed(libraryName(F),
                      "printf fprintf puts fputs putchar fputc fwrite fflush");
  E.ReadsClock = isListed(
      libraryName(F),
      "clock clock_gettime gettimeofday getrusage time times timespec_get now "
      "omp_get_wtime MPI_Wtime looplift_push_range_at looplift_pop_range "
      "looplift_fence_at");
  E.MayFree = Role == LibraryRole::Free;
  // Other threads hand memory over by these.
  E.IsOpaque = E.MayFree || libraryName(F).starts_with("__sync_") ||
               libraryName(F).contains("atomic_");
  E.Allocates = libraryName(F) == "calloc" || libraryName(F) == "realloc";
  if (libraryName(F) == "free")
    noteFreed(Cx, Arguments.front(), E);
  E.KeepsContents = libraryName(F) == "realloc";
  if ((libraryName(F) == "free" || E.KeepsContents) && !Cx.Stack.inCallee())
    E.FreedPointer = Cx.Tokens.ownText(Arguments.front()->getSourceRange());
  // A translation supplies it for GPUs, as std::equal calls it.
  if (libraryName(F) == "memcmp")
    Cx.Result.CallsMathBuiltin = true;
  else if (Role != LibraryRole::Math)
    Cx.Code.effect(&Call, What, E);
  if (Role == LibraryRole::Exit || E.RunsExitHandlers)
    Cx.Code.append(Jump{Jump::Kind::Exit}, &Call);
  if (Call.isGLValue() && isSelfContained(T) && !V.Pointee.Var)
    V.Pointee = {&temporary(Cx, T)};
  return V;
}

/// Whether std::swap does no more to a \p T than exchange its members.
static bool swapsByMembers(QualType T, const ASTContext &AST) {
  T = AST.getBaseElementType(T);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (const std::optional<Container> C = containerOf(T))
    return !C->IsEmbedded || swapsByMembers(C->Element, AST);
  if (!Class || T.isTriviallyCopyableType(AST) || isSelfContained(T) ||
      isStdComplex(T))
    return true;
  return isObjectType(T) && Class->hasMoveConstructor() &&
         Class->hasMoveAssignment() &&
         llvm::none_of(
             Class->methods(),
             [](const CXXMethodDecl *M) {
               const auto *Constructor = dyn_cast<CXXConstructorDecl>(M);
               return M->isUserProvided() &&
                      (M->isMoveAssignmentOperator() ||
                       isa<CXXDestructorDecl>(M) ||
                       (Constructor && Constructor->isMoveConstructor()));
             }) &&
         llvm::all_of(Class->bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        return swapsByMembers(Base.getType(), AST);
                      }) &&
         llvm::all_of(Class->fields(), [&](const FieldDecl *F) {
           return swapsByMembers(F->getType(), AST);
         });
}

void swapPlaces(Context &Cx, const clang::Expr *Left, const Place &A,
                const clang::Expr *Right, QualType T) {
  const Place B = place(Cx, Right);
  if (T->isArrayType()) {
    for (const Place &P : {A, B}) {
      const Place All = allElements(Cx, decayed(Cx, P));
      access(Cx, All, T);
      access(Cx, All, T).IsWrite = true;
    }
    return;
  }
  if (!swapsByMembers(T, Cx.AST)) {
    for (const Place &P : {A, B})
      store(Cx, P, {}, T);
    Cx.Code.opaque(
        Left,
        "swaps objects whose class has copy or move operations of its own");
    return;
  }
  const Place Held{&temporary(Cx, T)};
  // Only the sizes of like members are worth assuming equal.
  if (!isObjectType(T) &&
      !(A.isVariable() && B.isVariable() && A.Var->Within && B.Var->Within &&
        A.Var->Within->Key == B.Var->Within->Key)) {
    store(Cx, Held, load(Cx, A, T, Left), T);
    store(Cx, A, load(Cx, B, T, Right), T, Left);
    store(Cx, B, load(Cx, Held, T), T, Right);
    return;
  }
  copy(Cx, Held, A, T, Copy::Used, Left);
  copy(Cx, A, B, T, Copy::Used, Right);
  copy(Cx, B, Held, T, Copy::Used, Right);
  // Members that code does not name change as well.
  if (llvm::any_of(std::array{A, B},
                   [](const Place &P) { return isObject(P) && !P.Var->Scope; }))
    Cx.Code.effect(Left, "swaps objects that all its iterations share");
}

} // namespace looplift::lowering
