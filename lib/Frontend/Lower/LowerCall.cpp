#include "Facts/CallGraph.h"
#include "Lowering.h"
#include "Syntax/Errno.h"
#include "Syntax/Mpi.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

// Calls that go deeper, or expand to more statements, count as unknown.
constexpr unsigned MaxCallDepth = 12;
constexpr unsigned MaxCallSize = 20000;

Lowering::Value Lowering::construct(const clang::CXXConstructExpr &E) {
  const clang::CXXConstructorDecl &Constructor = *E.getConstructor();
  const clang::QualType T = E.getType().getUnqualifiedType();
  const llvm::ArrayRef<const clang::Expr *> Arguments(E.getArgs(),
                                                      E.getNumArgs());
  const bool Copies =
      Constructor.isCopyOrMoveConstructor() &&
      (Constructor.isTrivial() || E.isElidable() || isStdComplex(T));
  if (Copies || (!pointeeOf(T).isNull() && Arguments.size() == 1))
    return read(Arguments.front());
  if (const std::optional<Container> C = containerOf(T); C && !C->IsEmbedded)
    return constructContainer(E, *C);
  if (Constructor.isTrivial() || !pointeeOf(T).isNull())
    return {};
  const clang::FunctionDecl *Definition = Constructor.getDefinition();
  if (isObjectType(T) && Definition && canExpand(*Definition) &&
      T->getAsCXXRecordDecl()->getNumVBases() == 0) {
    const Place Own{&temporary(T)};
    copy(Own, std::nullopt, T, Copy::Used);
    expand(E, *Definition, Own, Arguments);
    return pointingTo(Own);
  }
  for (const clang::Expr *Argument : Arguments)
    libraryArgument(Argument, /*MayWrite=*/true);
  const LibraryRole Role = libraryRole(Constructor);
  const Remark What =
      "constructs a " + quote(Constructor.getParent()->getNameAsString());
  Effect Allocates;
  Allocates.MayThrow = File.Text.HasExceptions;
  if (Role == LibraryRole::Host)
    effect(&E, What, Allocates);
  else if (Role != LibraryRole::Math)
    opaque(&E, What);
  return {};
}

bool Lowering::canExpand(const clang::FunctionDecl &F) const {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&F);
  if (!isa_and_present<clang::CompoundStmt>(F.getBody()) || F.isVariadic() ||
      F.isWeak() || isa<clang::CXXDestructorDecl>(F) ||
      (Method &&
       (Method->isVirtual() || Method->isLambdaStaticInvoker() ||
        (Method->getParent()->isLambda() && isa<clang::CXXConversionDecl>(F)) ||
        Method->isExplicitObjectMemberFunction())) ||
      Frames.size() > MaxCallDepth ||
      (inCallee() && Size - SizeAtCall > MaxCallSize) ||
      llvm::any_of(Frames, [&](const Frame &Active) {
        return Active.Function->getCanonicalDecl() == F.getCanonicalDecl();
      }))
    return false;
  // A function with a region of its own maps its own data.
  return !File.Calls.hasRegion(F) && !File.Calls.fansOut(F) &&
         !anyUnder(
             F.getBody(),
             llvm::IsaPred<clang::LabelStmt, clang::CXXTryStmt,
                           clang::OMPExecutableDirective, clang::AsmStmt>);
}

/// Whether \p F does nothing with \p Parameter but read it.
static bool isOnlyRead(const clang::VarDecl &Parameter,
                       const clang::FunctionDecl &F) {
  int OtherUses = 0;
  auto Count = [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(
        Cast && Cast->getCastKind() == clang::CK_LValueToRValue
            ? Cast->getSubExpr()->IgnoreParens()
            : S);
    if (Ref && Ref->getDecl() == &Parameter)
      OtherUses += Cast ? -1 : 1;
    return false;
  };
  anyUnder(F.getBody(), Count);
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&F))
    for (const clang::CXXCtorInitializer *Init : Constructor->inits())
      anyUnder(Init->getInit(), Count);
  return OtherUses == 0;
}

/// Whether \p F gives a constant reference to one of several numbers, as a
/// `max` does.
static bool choosesReference(const clang::FunctionDecl &F) {
  const clang::QualType T = F.getReturnType().getNonReferenceType();
  unsigned Returns = 0;
  return T.isConstQualified() && T->isArithmeticType() &&
         anyUnder(F.getBody(), [&](const clang::Stmt *S) {
           return isa<clang::ReturnStmt>(S) && ++Returns > 1;
         });
}

void Lowering::initializeMembers(const clang::CXXConstructorDecl &Constructor) {
  const Place Own = Frames.back().This;
  const llvm::SaveAndRestore Self(Initializing, Own);
  for (const clang::CXXCtorInitializer *Init : Constructor.inits()) {
    if (!Init->isAnyMemberInitializer()) {
      initialize(Own, Init->getInit()->getType(), Init->getInit());
      continue;
    }
    Place Target = Own;
    if (const clang::IndirectFieldDecl *Inner = Init->getIndirectMember())
      for (const clang::NamedDecl *Link : Inner->chain().drop_back())
        Target = ownField(Target, *llvm::cast<clang::FieldDecl>(Link));
    initialize(ownField(Target, *Init->getAnyMember()),
               Init->getAnyMember()->getType(), Init->getInit());
  }
}

Lowering::Value
Lowering::expand(const clang::Expr &Call, const clang::FunctionDecl &F,
                 const Place &Object,
                 llvm::ArrayRef<const clang::Expr *> Arguments) {
  Frame Callee;
  Callee.Function = &F;
  Callee.CallAt = position(&Call);
  Callee.This = Object;
  if (const auto *Method = dyn_cast<clang::CXXMethodDecl>(&F);
      Method && Method->getParent()->isLambda()) {
    Callee.IsRestated = Restated.contains(Method->getParent());
    Callee.Closure = Object;
    llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
    clang::FieldDecl *Self = nullptr;
    Method->getParent()->getCaptureFields(Captures, Self);
    if (Self && !Callee.IsRestated) {
      Known.UsedFields.insert(Self);
      Callee.This = field(Object, *Self);
      if (Self->getType()->isPointerType())
        Callee.This =
            promoted(load(Callee.This, Self->getType(), nullptr).Pointee);
    }
  }
  for (const auto &[Parameter, Argument] :
       llvm::zip(F.parameters(), Arguments)) {
    const clang::QualType T = Parameter->getType().getUnqualifiedType();
    if (T->isReferenceType()) {
      Callee.Bound[Parameter] = pinned(place(Argument));
      continue;
    }
    const Value Passed = value(Argument);
    if (T->isPointerType() && isOnlyRead(*Parameter, F)) {
      Callee.Bound[Parameter] = pinned(Passed.Pointee);
    } else if (T->isIntegralOrEnumerationType() &&
               exact(Passed, T).constant() && isOnlyRead(*Parameter, F)) {
      Callee.Constants[Parameter] = exact(Passed, T);
    } else if (isObjectType(T)) {
      Effect ByValue;
      ByValue.NeedsNewGcc = true;
      if (hasStaticMember(T))
        effect(Argument, "passes an object with static members by value",
               ByValue);
      Callee.Bound[Parameter] = materialize(Passed, T);
    } else {
      Variable &Own = temporary(T);
      Own.IsExposed = !isOnlyRead(*Parameter, F) && Uses.of(*Parameter).Escapes;
      store({&Own}, Passed, T, nullptr);
      Callee.Locals[Parameter] = &Own;
    }
  }
  const clang::QualType T =
      F.getReturnType().getNonReferenceType().getUnqualifiedType();
  if (Call.isGLValue() ? choosesReference(F)
                       : T->isIntegralOrEnumerationType() || isObjectType(T))
    Callee.Result = &temporary(T);
  Block Inlined;
  Inlined.PassesAddress =
      isLambdaCallOperator(&F) ||
      llvm::any_of(Callee.Bound, [](const auto &Parameter) {
        const Place &At = Parameter.second;
        return At.isVariable() && !At.Var->IsObject && !At.Var->Within;
      });
  Callee.Whole = &append(Inlined, Callee.CallAt);
  if (const auto *Written = dyn_cast<clang::CallExpr>(&Call))
    Callee.Whole->Calls = File.Calls.describe(*Written, !inCallee());
  else if (!isa<clang::CXXConstructorDecl>(F) && File.Calls.hasWork(F))
    Callee.Whole->Calls = looplift::Call{F.getNameAsString(), keyOf(F)};
  if (!inCallee())
    SizeAtCall = Size;
  Frame &Active = Frames.emplace_back(std::move(Callee));
  inside(*Active.Whole, [&] {
    const llvm::SaveAndRestore Scope(DeclarationScope, TemporaryScope);
    if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&F))
      initializeMembers(*Constructor);
    statement(F.getBody(), /*IsInBlock=*/false);
  });
  const Frame Done = std::move(Active);
  Frames.pop_back();

  if (Done.Result)
    return Call.isGLValue() || Done.Result->IsObject
               ? pointingTo({Done.Result})
               : load({Done.Result}, T, nullptr);
  Value V;
  if (Done.Returned.size() == 1 ||
      (!Done.Returned.empty() && Done.Returned.front().isVariable() &&
       llvm::all_equal(Done.Returned)))
    V.Pointee = Done.Returned.front();
  else if (llvm::any_of(Done.Returned,
                        [](const Place &P) { return P.isVariable(); }))
    opaque(&Call, "calls " + quoteCallee(F.getNameAsString()) +
                      ", which returns one of several references");
  return V;
}

void Lowering::writtenElsewhere(const clang::Expr *E,
                                llvm::function_ref<void()> Lower) {
  Frame Elsewhere;
  const auto *Argument = dyn_cast<clang::CXXDefaultArgExpr>(E);
  const auto *Owner = Argument ? dyn_cast<clang::FunctionDecl>(
                                     Argument->getParam()->getDeclContext())
                               : nullptr;
  Elsewhere.Function = Owner ? Owner : Frames.back().Function;
  Elsewhere.CallAt = position(E);
  Elsewhere.This = Initializing;
  Frames.push_back(std::move(Elsewhere));
  Lower();
  Frames.pop_back();
}

void Lowering::returnValue(const clang::Expr *E) {
  const clang::QualType T = Frames.back().Function->getReturnType();
  if (!inCallee())
    discard(E);
  else if (const Variable *Into = Frames.back().Result)
    store({Into}, value(E), E->getType().getUnqualifiedType(), nullptr);
  else if (T->isReferenceType() || !pointeeOf(T).isNull()) {
    const Place P = T->isReferenceType() ? place(E) : value(E).Pointee;
    Frames.back().Returned.push_back(P);
  } else
    value(E);
}

/// Where the object is whose member \p Call calls.
Place Lowering::objectOf(const clang::Expr *Object,
                         const clang::CallExpr &Call) {
  const Place P = Object->getType()->isPointerType()
                      ? promoted(value(Object).Pointee)
                      : place(Object);
  const auto *Self =
      dyn_cast<clang::CXXThisExpr>(Object->IgnoreParenImpCasts());
  if (Stmt *Implied = Self && Self->isImplicit() && isSpelled()
                          ? MemberRefs.lookup(Self)
                          : nullptr) {
    MemberRef::Step &Step = Implied->as<MemberRef>()->Steps.front();
    Step = stepFor(Call.getCallee()->getSourceRange(), *Step.Of);
    Step.IsIdentifier = false;
    Step.IsImplied = true;
  }
  return P;
}

void Lowering::noteFallible(const clang::CallExpr &Call) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  // std::log() has been seen to.
  if (inCallee() && setsErrno(*Frames.back().Function))
    return;
  const std::optional<unsigned> First = File.Tokens.indexOf(Call.getBeginLoc());
  const std::optional<unsigned> Last =
      File.Tokens.indexOf(Call.getCallee()->getEndLoc());
  // A comma between angle brackets would end a macro's argument.
  if (inCallee() || !First || !Last || Call.getNumArgs() > 2 ||
      !Call.getBeginLoc().isFileID() || !Call.getRParenLoc().isFileID() ||
      !File.Tokens.standAlone(*First, *Last + 1) ||
      (File.Text.IsCxx && Call.getNumArgs() == 2 &&
       llvm::StringRef(File.spell(Call.getArg(0))).contains('<'))) {
    effect(&Call, "calls " + quoteCallee(F.getNameAsString()) +
                      " where its errors cannot be noted, and the program "
                      "reads 'errno'");
    return;
  }
  append(Block{.Fallible = File.Tokens.text(*First, *Last + 1),
               .Arguments = Call.getNumArgs(),
               .Underflows = reportsUnderflow(F)},
         position(&Call));
}

Lowering::Value Lowering::call(const clang::CallExpr &Call) {
  const clang::FunctionDecl *F = Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(F);
  if (const auto *Callee =
          llvm::dyn_cast_or_null<clang::NamedDecl>(Call.getCalleeDecl()))
    if (const std::vector<StatedUse> *Stated = File.Calls.Stated.of(*Callee)) {
      statedCall(Call, *Callee, *Stated);
      return {};
    }
  if (F && Uses.ReadsMathErrors && setsErrno(*F))
    noteFallible(Call);
  if (F) {
    if (mpiRole(*F) == MpiRole::Wrapped)
      return mpiCall(Call);
    if (std::optional<Value> Modelled = algorithm(Call))
      return *Modelled;
    if (const LibraryRole Role = libraryRole(*F); Role != LibraryRole::None)
      return libraryCall(Call, Role);
    if (Object && Method->isTrivial() &&
        F->getOverloadedOperator() == clang::OO_Equal) {
      const Value New = read(Arguments.front());
      const Place Target = objectOf(Object, Call);
      store(Target, New, Call.getType(), Object);
      return pointingTo(Target);
    }
    if (std::optional<Value> Modelled = containerCall(Call))
      return *Modelled;
    if (std::optional<Value> Modelled = iteratorCall(Call))
      return *Modelled;
    if (const clang::FunctionDecl *Definition = F->getDefinition();
        Definition && canExpand(*Definition) &&
        Arguments.size() >= Definition->getNumParams())
      return expand(Call, *Definition,
                    Object ? pinned(objectOf(Object, Call)) : Place{},
                    Arguments);
  }
  return unknownCall(Call);
}

Lowering::Value Lowering::unknownCall(const clang::CallExpr &Call) {
  const clang::FunctionDecl *F = Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  std::vector<std::pair<Place, const clang::Expr *>> Referred;
  auto Pass = [&](const clang::Expr *Argument) {
    if (Argument->isGLValue() && !Argument->getType()->isFunctionType())
      Referred.emplace_back(pinned(place(Argument)), Argument);
    else
      discard(Argument);
  };
  if (Object)
    Pass(Object);
  else if (!F)
    discard(Call.getCallee());
  llvm::for_each(Arguments, Pass);

  Stmt &Whole = append(Block{}, position(&Call));
  Whole.Calls = File.Calls.describe(Call, !inCallee());
  inside(Whole, [&] {
    for (const auto &[At, Argument] : Referred) {
      const clang::QualType T = Argument->getType();
      touchAll(T->isArrayType() ? allElements(At) : At, T, /*MayWrite=*/true,
               Argument);
    }
    const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(F);
    const bool IsVirtual = Method && Method->isVirtual();
    opaque(&Call, !F          ? "calls through a function pointer"
                  : IsVirtual ? "calls the virtual function " +
                                    quoteCallee(F->getNameAsString())
                              : "calls " + quoteCallee(F->getNameAsString()) +
                                    ", whose effects are unknown");
    std::get<Effect>(Whole.Children.back()->Node).IsUnseen =
        !F || IsVirtual || !F->getDefinition();
  });
  return {};
}

} // namespace looplift
