// Calls and constructions, which are expanded in place where they can be.
#include "Facts/CallGraph.h"
#include "Lowering.h"
#include "Syntax/Errno.h"
#include "Syntax/Mpi.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtOpenMP.h"

namespace looplift::lowering {

// Calls that go deeper, or expand to more statements, count as unknown.
constexpr unsigned MaxCallDepth = 64;
constexpr unsigned MaxCallSize = 20000;

Value construct(Context &Cx, const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  const QualType T = E.getType().getUnqualifiedType();
  const ArrayRef<const clang::Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const bool Copies =
      Constructor.isCopyOrMoveConstructor() &&
      (Constructor.isTrivial() || E.isElidable() || isStdComplex(T));
  if (Copies || (!pointeeOf(T).isNull() && Arguments.size() == 1))
    return read(Cx, Arguments.front());
  if (const std::optional<Container> C = containerOf(T); C && !C->IsEmbedded)
    return constructContainer(Cx, E, *C);
  if (Constructor.isTrivial() || !pointeeOf(T).isNull())
    return {};
  const FunctionDecl *Definition = Constructor.getDefinition();
  if (isObjectType(T) && Definition && canExpand(Cx, *Definition) &&
      T->getAsCXXRecordDecl()->getNumVBases() == 0) {
    const Place Own{&temporary(Cx, T)};
    copy(Cx, Own, std::nullopt, T, Copy::Used);
    expand(Cx, E, *Definition, Own, Arguments);
    return pointingTo(Own);
  }
  for (const clang::Expr *Argument : Arguments)
    libraryArgument(Cx, Argument, /*MayWrite=*/true);
  const LibraryRole Role = libraryRole(Constructor);
  const Remark What =
      "constructs a " + quote(Constructor.getParent()->getNameAsString());
  if (Role == LibraryRole::Host)
    Cx.Code.throwing(&E, What);
  else if (Role != LibraryRole::Math)
    Cx.Code.opaque(&E, What);
  return {};
}

bool canExpand(Context &Cx, const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!isa_and_present<CompoundStmt>(F.getBody()) || F.isVariadic() ||
      F.isWeak() || isa<CXXDestructorDecl>(F) ||
      (Method &&
       (Method->isVirtual() || Method->isLambdaStaticInvoker() ||
        (Method->getParent()->isLambda() && isa<CXXConversionDecl>(F)) ||
        Method->isExplicitObjectMemberFunction())) ||
      Cx.Stack.frames().size() > MaxCallDepth ||
      (Cx.Stack.inCallee() && Cx.Code.count() > MaxCallSize) ||
      llvm::any_of(Cx.Stack.frames(), [&](const Frame &Active) {
        return Active.Function->getCanonicalDecl() == F.getCanonicalDecl();
      }))
    return false;
  // A function with a region of its own maps its own data.
  return !Cx.File.Calls.hasRegion(F) && !Cx.File.Calls.fansOut(F) &&
         !anyUnder(F.getBody(), llvm::IsaPred<LabelStmt, CXXTryStmt,
                                              OMPExecutableDirective, AsmStmt>);
}

/// Whether \p F does nothing with \p Parameter but read it.
static bool isOnlyRead(const VarDecl &Parameter, const FunctionDecl &F) {
  int OtherUses = 0;
  auto Count = [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    const auto *Ref =
        dyn_cast<DeclRefExpr>(Cast && Cast->getCastKind() == CK_LValueToRValue
                                  ? Cast->getSubExpr()->IgnoreParens()
                                  : S);
    if (Ref && Ref->getDecl() == &Parameter)
      OtherUses += Cast ? -1 : 1;
  };
  forEachUnder(F.getBody(), Count);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      forEachUnder(Init->getInit(), Count);
  return OtherUses == 0;
}

/// Whether \p F gives a constant reference to one of several numbers, as a
/// `max` does.
static bool choosesReference(const FunctionDecl &F) {
  const QualType T = F.getReturnType().getNonReferenceType();
  unsigned Returns = 0;
  return T.isConstQualified() && T->isArithmeticType() &&
         anyUnder(F.getBody(), [&](const clang::Stmt *S) {
           return isa<ReturnStmt>(S) && ++Returns > 1;
         });
}

static void initializeMembers(Context &Cx,
                              const CXXConstructorDecl &Constructor) {
  const Place Own = Cx.Stack.top().This;
  const SaveAndRestore Self(Cx.Here.Initializing, Own);
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    if (!Init->isAnyMemberInitializer()) {
      initialize(Cx, Own, Init->getInit()->getType(), Init->getInit());
      continue;
    }
    Place Target = Own;
    if (const IndirectFieldDecl *Inner = Init->getIndirectMember())
      for (const NamedDecl *Link : Inner->chain().drop_back())
        Target = ownField(Cx, Target, *cast<FieldDecl>(Link));
    initialize(Cx, ownField(Cx, Target, *Init->getAnyMember()),
               Init->getAnyMember()->getType(), Init->getInit());
  }
}

/// Whether the rows \p Given have the type \p Taken of a parameter of \p F, as
/// in `f(n, u)` for `void f(int n, double (*u)[n])`.
static bool passesRows(Context &Cx, const FunctionDecl &F,
                       llvm::ArrayRef<const clang::Expr *> Arguments,
                       QualType Taken, QualType Given) {
  const auto *Inner = Cx.AST.getAsVariableArrayType(Taken);
  const auto *Outer =
      Given.isNull() ? nullptr : Cx.AST.getAsVariableArrayType(Given);
  if (!Inner || !Outer || !Inner->getSizeExpr() || !Outer->getSizeExpr())
    return !Given.isNull() && Cx.AST.hasSameUnqualifiedType(Taken, Given);
  auto Name = [](const clang::Expr *E) {
    return namedVariable(E->IgnoreParenImpCasts());
  };
  const VarDecl *Length = Name(Outer->getSizeExpr());
  return Length && neverChanges(Cx, *Length) &&
         llvm::any_of(llvm::zip(F.parameters(), Arguments),
                      [&](const auto &Pair) {
                        const auto [Parameter, Argument] = Pair;
                        return Parameter == Name(Inner->getSizeExpr()) &&
                               Name(Argument) == Length &&
                               Cx.AST.hasSameUnqualifiedType(
                                   Parameter->getType(), Length->getType());
                      }) &&
         passesRows(Cx, F, Arguments, Inner->getElementType(),
                    Outer->getElementType());
}

Value expand(Context &Cx, const clang::Expr &Call, const FunctionDecl &F,
             const Place &Object, ArrayRef<const clang::Expr *> Arguments) {
  Frame Callee;
  Callee.Function = &F;
  Callee.CallAt = Cx.Code.position(&Call);
  Callee.This = Object;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
      Method && Method->getParent()->isLambda()) {
    Callee.IsRestated = Cx.Restated.contains(Method->getParent());
    Callee.Closure = Object;
    llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
    FieldDecl *Self = nullptr;
    Method->getParent()->getCaptureFields(Captures, Self);
    if (Self && !Callee.IsRestated) {
      Cx.Known.UsedFields.insert(Self);
      Callee.This = field(Cx, Object, *Self);
      if (Self->getType()->isPointerType())
        Callee.This =
            promoted(Cx, load(Cx, Callee.This, Self->getType()).Pointee);
    }
  }
  for (const auto &[Parameter, Argument] :
       llvm::zip(F.parameters(), Arguments)) {
    const QualType T = Parameter->getType().getUnqualifiedType();
    if (T->isReferenceType()) {
      Callee.Bound[Parameter] = pinned(Cx, place(Cx, Argument));
      continue;
    }
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Argument);
    const bool KeepsRows =
        Cast && Cast->getCastKind() == CK_BitCast && T->isPointerType() &&
        passesRows(Cx, F, Arguments, T->getPointeeType(),
                   Cast->getSubExpr()->getType()->getPointeeType());
    const Value Passed = value(Cx, KeepsRows ? Cast->getSubExpr() : Argument);
    if (T->isPointerType() && isOnlyRead(*Parameter, F)) {
      Callee.Bound[Parameter] = pinned(Cx, Passed.Pointee);
    } else if (T->isIntegralOrEnumerationType() &&
               exact(Cx, Passed, T).constant() && isOnlyRead(*Parameter, F)) {
      Callee.Constants[Parameter] = exact(Cx, Passed, T);
    } else if (isObjectType(T)) {
      if (hasStaticMember(T))
        Cx.Code
            .effect(Argument, "passes an object with static members by value")
            .NeedsNewGcc = true;
      Callee.Bound[Parameter] = materialize(Cx, Passed, T);
    } else {
      Variable &Own = temporary(Cx, T);
      Own.IsExposed =
          !isOnlyRead(*Parameter, F) && Cx.Uses.of(*Parameter).Escapes;
      store(Cx, {&Own}, Passed, T);
      Callee.Locals[Parameter] = &Own;
    }
  }
  const QualType T =
      F.getReturnType().getNonReferenceType().getUnqualifiedType();
  if (Call.isGLValue() ? choosesReference(F)
                       : T->isIntegralOrEnumerationType() || isObjectType(T))
    Callee.Result = &temporary(Cx, T);
  Block Inlined;
  Inlined.PassesAddress =
      isLambdaCallOperator(&F) ||
      llvm::any_of(Callee.Bound, [](const auto &Parameter) {
        const Place &At = Parameter.second;
        return At.isVariable() && !At.Var->IsObject && !At.Var->Within;
      });
  Callee.Whole = &Cx.Code.append(Inlined, Callee.CallAt);
  if (const auto *Written = dyn_cast<CallExpr>(&Call))
    Callee.Whole->Calls =
        Cx.File.Calls.describe(*Written, !Cx.Stack.inCallee());
  else if (!isa<CXXConstructorDecl>(F) && Cx.File.Calls.hasWork(F))
    Callee.Whole->Calls = looplift::Call{F.getNameAsString(), keyOf(F)};
  if (!Cx.Stack.inCallee())
    Cx.Code.restartCount();
  auto Body = [&] {
    const SaveAndRestore Scope(Cx.Here.DeclarationScope,
                               Cx.Here.TemporaryScope);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
      initializeMembers(Cx, *Constructor);
    statement(Cx, F.getBody());
  };
  const Frame Done = Cx.Stack.call(
      std::move(Callee), [&] { Cx.Code.inside(*Cx.Stack.top().Whole, Body); });

  if (Done.Result)
    return Call.isGLValue() || Done.Result->IsObject
               ? pointingTo({Done.Result})
               : load(Cx, {Done.Result}, T);
  if (Done.Returned.size() == 1 ||
      (!Done.Returned.empty() && Done.Returned.front().isVariable() &&
       llvm::all_equal(Done.Returned)))
    return pointingTo(Done.Returned.front());
  if (llvm::any_of(Done.Returned,
                   [](const Place &P) { return P.isVariable(); }))
    Cx.Code.opaque(&Call,
                   calls(F) + ", which returns one of several references");
  return {};
}

void writtenElsewhere(Context &Cx, const clang::Expr *E,
                      llvm::function_ref<void()> Lower) {
  Frame Elsewhere;
  const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E);
  const auto *Owner =
      Argument ? dyn_cast<FunctionDecl>(Argument->getParam()->getDeclContext())
               : nullptr;
  Elsewhere.Function = Owner ? Owner : Cx.Stack.top().Function;
  Elsewhere.CallAt = Cx.Code.position(E);
  Elsewhere.This = Cx.Here.Initializing;
  Cx.Stack.call(std::move(Elsewhere), Lower);
}

void returnValue(Context &Cx, const clang::Expr *E) {
  const QualType T = Cx.Stack.top().Function->getReturnType();
  if (!Cx.Stack.inCallee())
    discard(Cx, E);
  else if (const Variable *Into = Cx.Stack.top().Result)
    store(Cx, {Into}, value(Cx, E), E->getType().getUnqualifiedType());
  else if (T->isReferenceType() || !pointeeOf(T).isNull()) {
    const Place P = T->isReferenceType() ? place(Cx, E) : value(Cx, E).Pointee;
    Cx.Stack.top().Returned.push_back(P);
  } else
    value(Cx, E);
}

Place objectOf(Context &Cx, const clang::Expr *Object, const CallExpr &Call) {
  const Place P = Object->getType()->isPointerType()
                      ? promoted(Cx, value(Cx, Object).Pointee)
                      : place(Cx, Object);
  Cx.Refs.noteImplied(Object, Call);
  return P;
}

static void noteFallible(Context &Cx, const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  // std::log() has been seen to.
  if (Cx.Stack.inCallee() && setsErrno(*Cx.Stack.top().Function))
    return;
  const std::optional<unsigned> First = Cx.Tokens.indexOf(Call.getBeginLoc());
  const std::optional<unsigned> Last =
      Cx.Tokens.indexOf(Call.getCallee()->getEndLoc());
  // A comma between angle brackets would end a macro's argument.
  if (Cx.Stack.inCallee() || !First || !Last || Call.getNumArgs() > 2 ||
      !Call.getBeginLoc().isFileID() || !Call.getRParenLoc().isFileID() ||
      !Cx.Tokens.standAlone(*First, *Last + 1) ||
      (Cx.File.Text.IsCxx && Call.getNumArgs() == 2 &&
       StringRef(Cx.File.spell(Call.getArg(0))).contains('<'))) {
    Cx.Code.effect(
        &Call, calls(F) + " where its errors cannot be noted, and the program "
                          "reads 'errno'");
    return;
  }
  Cx.Code.append(Block{.Fallible = Cx.Tokens.text(*First, *Last + 1),
                       .Arguments = Call.getNumArgs(),
                       .Underflows = reportsUnderflow(F)},
                 &Call);
}

/// Adds a call of each function that the pointer in \p Call may lead to, and
/// returns the condition that it is one of those.
static std::string knownTargets(Context &Cx, const CallExpr &Call) {
  const clang::Expr *Pointer = Call.getCallee();
  if (Cx.Stack.inCallee() || !isPure(Pointer) ||
      Cx.Tokens.ownText(Pointer->getSourceRange()).empty())
    return {};
  PrintingPolicy Policy = Cx.AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Tests;
  for (const FunctionDecl *F : Cx.File.Calls.targetsOf(Call)) {
    std::optional<looplift::Call> Own = Cx.File.Calls.describe(Call, F, true);
    if (!Own || Cx.Vars.timesDeclared(F->getName()))
      continue;
    Stmt &Whole = Cx.Code.append(Block{}, &Call);
    Whole.Calls = std::move(Own);
    Cx.Code.inside(Whole, [&] {
      Cx.Code.opaque(&Call, "calls through a function pointer").IsUnseen = true;
    });
    llvm::raw_string_ostream OS(Tests);
    OS << (Tests.empty() ? "(" : " || (") << Cx.File.spell(Pointer) << ") == "
       << (Cx.File.Text.IsCxx
               ? "(__typeof__(&*(" + Cx.File.spell(Pointer) + ")))::"
               : "");
    F->printQualifiedName(OS, Policy);
  }
  return Tests;
}

static Value unknownCall(Context &Cx, const CallExpr &Call) {
  const FunctionDecl *F = Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  std::vector<std::pair<Place, const clang::Expr *>> Referred;
  auto Pass = [&](const clang::Expr *Argument) {
    if (Argument->isGLValue() && !Argument->getType()->isFunctionType())
      Referred.emplace_back(pinned(Cx, place(Cx, Argument)), Argument);
    else
      discard(Cx, Argument);
  };
  if (Object)
    Pass(Object);
  else if (!F)
    discard(Cx, Call.getCallee());
  llvm::for_each(Arguments, Pass);

  const std::string IsKnown =
      F || !Referred.empty() ? "" : knownTargets(Cx, Call);
  Stmt &Whole = Cx.Code.append(Block{}, &Call);
  Whole.Calls = Cx.File.Calls.describe(Call, !Cx.Stack.inCallee());
  Cx.Code.inside(Whole, [&] {
    for (const auto &[At, Argument] : Referred) {
      const QualType T = Argument->getType();
      touchAll(Cx, T->isArrayType() ? allElements(Cx, At) : At, T,
               /*MayWrite=*/true, Argument);
    }
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
    const bool IsVirtual = Method && Method->isVirtual();
    const Remark What = !F          ? "calls through a function pointer"
                        : IsVirtual ? "calls the virtual function " +
                                          quoteCallee(F->getNameAsString())
                                    : calls(*F) + ", whose effects are unknown";
    Effect &Unknown = Cx.Code.opaque(&Call, What);
    Unknown.IsUnseen = !F || IsVirtual || !F->getDefinition();
    Unknown.Unless = IsKnown;
    Unknown.Tested = Cx.Tokens.ownText(Call.getCallee()->getSourceRange());
  });
  return {};
}

Value call(Context &Cx, const CallExpr &Call) {
  const FunctionDecl *F = Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  if (const auto *Callee = dyn_cast_or_null<NamedDecl>(Call.getCalleeDecl()))
    if (const std::vector<StatedUse> *Stated =
            Cx.File.Calls.Stated.of(*Callee)) {
      statedCall(Cx, Call, *Callee, *Stated);
      return {};
    }
  if (!F)
    return unknownCall(Cx, Call);
  if (Cx.Uses.ReadsMathErrors && setsErrno(*F))
    noteFallible(Cx, Call);
  if (mpiRole(*F) == MpiRole::Wrapped)
    return mpiCall(Cx, Call);
  if (std::optional<Value> Modelled = algorithm(Cx, Call))
    return *Modelled;
  if (const LibraryRole Role = libraryRole(*F); Role != LibraryRole::None)
    return libraryCall(Cx, Call, Role);
  if (Object && Method->isTrivial() && F->getOverloadedOperator() == OO_Equal) {
    const Value New = read(Cx, Arguments.front());
    const Place Target = objectOf(Cx, Object, Call);
    store(Cx, Target, New, Call.getType(), Object);
    return pointingTo(Target);
  }
  if (std::optional<Value> Modelled = containerCall(Cx, Call))
    return *Modelled;
  if (std::optional<Value> Modelled = iteratorCall(Cx, Call))
    return *Modelled;
  if (const FunctionDecl *Definition = F->getDefinition();
      Definition && canExpand(Cx, *Definition) &&
      Arguments.size() >= Definition->getNumParams())
    return expand(Cx, Call, *Definition,
                  Object ? pinned(Cx, objectOf(Cx, Object, Call)) : Place{},
                  Arguments);
  return unknownCall(Cx, Call);
}

} // namespace looplift::lowering
