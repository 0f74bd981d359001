#include "Lowering.h"
#include "clang/AST/StmtOpenMP.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

// Calls that go deeper, or expand to more statements, count as unknown.
constexpr unsigned MaxCallDepth = 12;
constexpr unsigned MaxCallSize = 5000;

/// Notes that \p Argument, or what it points to, may be used in any way.
void Lowering::libraryArgument(const clang::Expr *Argument, bool MayWrite) {
  clang::QualType T = Argument->getType();
  if (T->isFunctionType() || T->isFunctionPointerType() ||
      isa<clang::StringLiteral>(Argument->IgnoreParenCasts()))
    return;
  Place P;
  bool IsRange = false;
  if (Argument->isGLValue() && !T->isArrayType()) {
    P = place(Argument);
  } else if (T->isPointerType() || T->isArrayType()) {
    MayWrite &= !(T->isPointerType() && T->getPointeeType().isConstQualified());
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
    T = T->isPointerType() ? T->getPointeeType() : T;
    IsRange = true;
  } else {
    value(Argument);
    return;
  }
  if (isSelfContained(T) || !T->isIncompleteOrObjectType())
    return;
  const bool IsElements =
      P.isElement() || (P.Var && P.Var->Is == Variable::Kind::Array);
  if (IsRange && IsElements) {
    P = {P.Var};
    for (unsigned I = 0; I < P.Var->rank(); ++I)
      P.Subscripts.push_back(Expr::unknown());
  }
  load(P, T, Argument);
  if (MayWrite && !T.isConstQualified())
    branch(truth(Expr::unknown()), [&] { store(P, {}, T, Argument); }, [] {});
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
  if (Role == LibraryRole::Min || Role == LibraryRole::Max) {
    const Expr A = exact(pinned(read(Call.getArg(0)), T), T);
    const Expr B = exact(read(Call.getArg(1)), T);
    V.Pointee = materialize(
        {Role == LibraryRole::Min ? minimum(A, B) : maximum(A, B)}, T);
    return V;
  }
  if (Role == LibraryRole::Math && T->isIntegerType() &&
      libraryName(F).ends_with("abs")) {
    const Expr A = integer(Call.getArg(0));
    return {maximum(A, -A)};
  }
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(&Call))
    discard(Member->getImplicitObjectArgument());
  for (const auto &[Index, Argument] : llvm::enumerate(Call.arguments())) {
    // frexp() and its kind fill in one element.
    if (Role == LibraryRole::Math && Argument->getType()->isPointerType() &&
        !isPureLibraryFunction(F))
      store(value(Argument).Pointee, {}, Argument->getType()->getPointeeType(),
            Argument);
    else
      libraryArgument(Argument,
                      Role != LibraryRole::Print || Index < F.getNumParams());
  }
  if (Role == LibraryRole::Math && !libraryName(F).starts_with("fabs") &&
      !libraryName(F).starts_with("fm"))
    for (const Frame &Active : Frames)
      for (Stmt *Around : Active.Breakable)
        if (Loop *L = Around->as<Loop>())
          L->CallsMathLibrary = true;
  const std::string What = "calls '" + F.getNameAsString() + "'";
  Effect E;
  E.MayThrow = File.Text.HasExceptions && !F.isExternC();
  E.IsOpaque = E.MayFree = Role == LibraryRole::Free;
  if (Role != LibraryRole::Math)
    effect(&Call, What, E);
  if (Role == LibraryRole::Exit)
    append(Jump{Jump::Kind::Exit}, position(&Call));
  if (Call.isGLValue() && isSelfContained(T))
    V.Pointee = {&temporary(T)};
  return V;
}

void Lowering::construct(const clang::CXXConstructExpr &E) {
  const clang::CXXConstructorDecl &Constructor = *E.getConstructor();
  for (const clang::Expr *Argument : E.arguments())
    libraryArgument(Argument, !Constructor.isTrivial());
  if (Constructor.isTrivial())
    return;
  const std::string What =
      "constructs a '" + Constructor.getParent()->getNameAsString() + "'";
  if (libraryRole(Constructor) != LibraryRole::Host) {
    opaque(&E, What);
    return;
  }
  Effect Allocates;
  Allocates.MayThrow = File.Text.HasExceptions;
  effect(&E, What, Allocates);
}

bool Lowering::canExpand(const clang::FunctionDecl &F) const {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&F);
  if (!isa_and_present<clang::CompoundStmt>(F.getBody()) || F.isVariadic() ||
      F.isWeak() || isa<clang::CXXDestructorDecl>(F) ||
      (Method && (Method->isVirtual() || Method->getParent()->isLambda() ||
                  Method->isExplicitObjectMemberFunction())) ||
      Frames.size() > MaxCallDepth ||
      (inCallee() && Size - SizeAtCall > MaxCallSize) ||
      llvm::any_of(Frames, [&](const Frame &Active) {
        return Active.Function->getCanonicalDecl() == F.getCanonicalDecl();
      }))
    return false;
  // A function with a region of its own maps its own data.
  const clang::SourceManager &SM = Context.getSourceManager();
  const clang::CharSourceRange Body =
      SM.getExpansionRange(F.getBody()->getSourceRange());
  return llvm::none_of(File.AllPragmas,
                       [&](const Pragma &P) {
                         return (P.Is == Pragma::Kind::Offload ||
                                 P.Is == Pragma::Kind::Scop) &&
                                SM.isPointWithin(SM.getExpansionLoc(P.Loc),
                                                 Body.getBegin(),
                                                 Body.getEnd());
                       }) &&
         !anyUnder(
             F.getBody(),
             llvm::IsaPred<clang::LabelStmt, clang::CXXTryStmt,
                           clang::OMPExecutableDirective, clang::AsmStmt>);
}

/// Whether \p Body does nothing with \p Parameter but read it.
static bool isOnlyRead(const clang::VarDecl &Parameter,
                       const clang::Stmt *Body) {
  int OtherUses = 0;
  anyUnder(Body, [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(
        Cast && Cast->getCastKind() == clang::CK_LValueToRValue
            ? Cast->getSubExpr()->IgnoreParens()
            : S);
    if (Ref && Ref->getDecl() == &Parameter)
      OtherUses += Cast ? -1 : 1;
    return false;
  });
  return OtherUses == 0;
}

Lowering::Value Lowering::expand(const clang::CallExpr &Call,
                                 const clang::FunctionDecl &F) {
  Frame Callee;
  Callee.Function = &F;
  Callee.CallAt = position(&Call);
  llvm::ArrayRef<const clang::Expr *> Arguments(Call.getArgs(),
                                                Call.getNumArgs());
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(&Call)) {
    const clang::Expr *Object = Member->getImplicitObjectArgument();
    Callee.This =
        pinned(Object->getType()->isPointerType() ? value(Object).Pointee
                                                  : place(Object));
  } else if (isa<clang::CXXOperatorCallExpr>(Call) &&
             isa<clang::CXXMethodDecl>(F)) {
    Callee.This = pinned(place(Arguments.front()));
    Arguments = Arguments.drop_front();
  }
  for (const auto &[Parameter, Argument] :
       llvm::zip(F.parameters(), Arguments)) {
    const clang::QualType T = Parameter->getType();
    if (T->isReferenceType())
      Callee.Bound[Parameter] = pinned(place(Argument));
    else if (T->isPointerType() && isOnlyRead(*Parameter, F.getBody()))
      Callee.Bound[Parameter] = pinned(value(Argument).Pointee);
    else {
      const Value Passed = value(Argument);
      Variable &Copy = temporary(T.getUnqualifiedType());
      store({&Copy}, Passed, T.getUnqualifiedType(), nullptr);
      Callee.Locals[Parameter] = &Copy;
    }
  }
  const clang::QualType T = Call.getType();
  if (!Call.isGLValue() && T->isIntegralOrEnumerationType())
    Callee.Result = &temporary(T);
  Callee.Whole = &append(Block{}, Callee.CallAt);
  if (!inCallee())
    SizeAtCall = Size;
  Frame &Active = Frames.emplace_back(std::move(Callee));
  inside(*Active.Whole, [&] { statement(F.getBody(), /*IsInBlock=*/false); });
  const Frame Done = std::move(Active);
  Frames.pop_back();

  if (Done.Result)
    return load({Done.Result}, T, nullptr);
  Value V;
  if (Done.Returned.size() == 1)
    V.Pointee = Done.Returned.front();
  else if (llvm::any_of(Done.Returned,
                        [](const Place &P) { return P.isVariable(); }))
    opaque(&Call, "calls '" + F.getNameAsString() +
                      "', which returns one of several references");
  return V;
}

void Lowering::returnValue(const clang::Expr *E) {
  const clang::QualType T = Frames.back().Function->getReturnType();
  if (!inCallee())
    discard(E);
  else if (const Variable *Into = Frames.back().Result)
    store({Into}, value(E), E->getType(), nullptr);
  else if (T->isReferenceType() || T->isPointerType()) {
    const Place P = T->isPointerType() ? value(E).Pointee : place(E);
    Frames.back().Returned.push_back(P);
  } else
    value(E);
}

Lowering::Value Lowering::call(const clang::CallExpr &Call) {
  const clang::FunctionDecl *F = Call.getDirectCallee();
  if (F) {
    if (const LibraryRole Role = libraryRole(*F); Role != LibraryRole::None)
      return libraryCall(Call, Role);
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
    if (Method && Method->isTrivial() &&
        isa<clang::CXXOperatorCallExpr>(Call) &&
        F->getOverloadedOperator() == clang::OO_Equal) {
      read(Call.getArg(1));
      const Place Target = place(Call.getArg(0));
      store(Target, {}, Call.getType(), Call.getArg(0));
      return {Expr::unknown(), false, Target};
    }
    if (const clang::FunctionDecl *Definition = F->getDefinition())
      if (canExpand(*Definition) &&
          Call.getNumArgs() >= Definition->getNumParams())
        return expand(Call, *Definition);
  }
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(&Call))
    discard(Member->getImplicitObjectArgument());
  else if (!F)
    discard(Call.getCallee());
  for (const clang::Expr *Argument : Call.arguments())
    if (Argument->isGLValue())
      libraryArgument(Argument, /*MayWrite=*/true);
    else
      value(Argument);
  opaque(&Call,
         F ? "calls '" + F->getNameAsString() + "', whose effects are unknown"
           : "calls through a function pointer");
  return {};
}

} // namespace looplift
