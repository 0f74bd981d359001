// The values of expressions.
#include "Lowering.h"

namespace looplift::lowering {

Expr exact(Context &Cx, const Value &V, QualType T) {
  const ValueType Type = valueType(T, Cx.AST);
  if (!V.MayWrap)
    return V.Integer;
  // Values of 64 bits are taken to be small enough for a long.
  if (Type.Bits >= 64)
    return Type.IsSigned ? V.Integer
                         : provided(V.Integer, atLeast(V.Integer, 0));
  return withinType(V.Integer, Type);
}

Value convert(Context &Cx, Value V, QualType From, QualType To) {
  const ValueType Old = valueType(From, Cx.AST);
  const ValueType New = valueType(To, Cx.AST);
  if (!Old.isIntegral() || !New.isIntegral())
    return {};
  if (New.Is == ValueType::Kind::Bool)
    return {truth(exact(Cx, V, From))};
  if (New.Bits > Old.Bits)
    return {exact(Cx, V, From), Old.IsSigned && !New.IsSigned};
  V.MayWrap |= New.Bits < Old.Bits || New.IsSigned != Old.IsSigned;
  return V;
}

Value arithmetic(Context &Cx, BinaryOperatorKind Op, const Value &A,
                 const Value &B, QualType T) {
  const ValueType Type = valueType(T, Cx.AST);
  if (!Type.isIntegral())
    return {};
  const bool Wraps = !Type.IsSigned;
  const Expr X = Wraps ? A.Integer : exact(Cx, A, T);
  const Expr Y = Wraps ? B.Integer : exact(Cx, B, T);
  const int64_t Small = Y.constant().value_or(-1);
  if ((Op == BO_Div || Op == BO_Rem) && Small <= 0)
    Cx.Stack.forEachLoop([](Loop &L) { L.MayTrap = true; });
  switch (Op) {
  case BO_Add:
    return {X + Y, Wraps};
  case BO_Sub:
    return {X - Y, Wraps};
  case BO_Mul:
    return {X * Y, Wraps};
  case BO_Div:
    return {truncDiv(exact(Cx, A, T), exact(Cx, B, T))};
  case BO_Rem:
    return {truncRem(exact(Cx, A, T), exact(Cx, B, T))};
  case BO_Shl:
    if (Small >= 0 && Small < 31)
      return {X * (int64_t{1} << Small), true};
    return {};
  case BO_Shr:
    if (Small >= 0 && Small < 31)
      return {floorDiv(exact(Cx, A, T), int64_t{1} << Small)};
    return {};
  case BO_And:
    if (X.constant() && !Y.constant())
      return arithmetic(Cx, Op, B, A, T);
    if (Small >= 0 && llvm::isPowerOf2_64(Small + 1))
      return {X - floorDiv(X, Small + 1) * (Small + 1)};
    // The flags in a table decide what an inspection sees.
    if (Small > 0 && Small < (1 << 30) &&
        llvm::popcount(uint64_t(Small)) <= 4 && X.atom() && X.atom()->Sym &&
        X.atom()->Sym->Var->IsTemporary) {
      Expr Sum;
      for (int64_t Bit = 1; Bit <= Small; Bit *= 2)
        if (Small & Bit)
          Sum = Sum + (floorDiv(X, Bit) - floorDiv(X, 2 * Bit) * 2) * Bit;
      return {Sum};
    }
    [[fallthrough]];
  case BO_Or:
    if (X == truth(X) && Y == truth(Y))
      return {Op == BO_And ? both(X, Y) : either(X, Y)};
    return {};
  default:
    return {};
  }
}

/// Keeps an integer that is not a polynomial as text, where that is safe.
static Expr asText(Context &Cx, const clang::Expr *E, StringRef Suffix) {
  std::vector<Expr> Operands;
  auto IsUnsafe = [&](const clang::Stmt *S) {
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S)) {
      const VarDecl *V = namedVariable(Ref);
      if (!V)
        return !isa<FunctionDecl>(Ref->getDecl()) &&
               !constant(Cx, Ref).has_value();
      if (!Ref->getType()->isRealType() ||
          Ref->getType().isVolatileQualified() || Cx.Stack.boundTo(*V))
        return true;
      Operands.push_back(variable(Cx, *V).value());
      return false;
    }
    if (const auto *Call = dyn_cast<CallExpr>(S))
      return !Call->getDirectCallee() ||
             !(isPureLibraryFunction(*Call->getDirectCallee()) ||
               (Call->getDirectCallee()->isInStdNamespace() && isPure(Call)));
    // The text may be evaluated where the user's division would not be.
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return Binary->isAssignmentOp() ||
             (Binary->isMultiplicativeOp() && Binary->getOpcode() != BO_Mul &&
              Binary->getType()->isIntegerType() &&
              !constant(Cx, Binary->getRHS()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return !Unary->isArithmeticOp();
    return !isa<ParenExpr, CastExpr, IntegerLiteral, FloatingLiteral,
                ConditionalOperator, MaterializeTemporaryExpr>(S);
  };
  if (Cx.Stack.inCallee() || anyUnder(E, IsUnsafe))
    return Expr::unknown();
  const std::string Text = "(" + Cx.File.spell(E) + ")";
  return Expr::opaque(Suffix.empty() ? "(long)" + Text
                                     : "(" + Text + Suffix.str() + ")",
                      std::move(Operands));
}

static void statementExpression(Context &Cx, const StmtExpr &E, bool IsUsed) {
  const SaveAndRestore<std::string> Keep(Cx.Here.Frozen,
                                         "it is inside an expression");
  const auto *Last =
      IsUsed ? dyn_cast<ValueStmt>(E.getSubStmt()->getStmtExprResult())
             : nullptr;
  const SaveAndRestore<const clang::Stmt *> Result(
      Cx.Here.GivesValue, Last ? Last->getExprStmt() : nullptr);
  statement(Cx, E.getSubStmt());
}

void discard(Context &Cx, const clang::Expr *E) {
  if (const auto *Full = dyn_cast<FullExpr>(E))
    E = Full->getSubExpr();
  // C++ reads the variable that ends a statement expression, used or not.
  if (const auto *Read = dyn_cast<ImplicitCastExpr>(E);
      Read && Read->getCastKind() == CK_LValueToRValue &&
      isBuiltinUpdate(Read->getSubExpr()->IgnoreParens()))
    E = Read->getSubExpr();
  E = E->IgnoreParens();
  if (const auto *Braces = dyn_cast<StmtExpr>(E))
    return statementExpression(Cx, *Braces, /*IsUsed=*/false);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->isCommaOp()) {
    discard(Cx, Binary->getLHS());
    discard(Cx, Binary->getRHS());
    return;
  }
  if (const auto Update = matchReduction(E, Cx.AST))
    for (const clang::Expr *Use : Update->Uses)
      Cx.Accumulators.try_emplace(Use, *Update);
  if (E->isGLValue())
    place(Cx, E);
  else
    value(Cx, E);
}

Expr integer(Context &Cx, const clang::Expr *E) {
  return exact(Cx, value(Cx, E), E->getType());
}

Expr condition(Context &Cx, const clang::Expr *E) {
  const QualType T = E->getType();
  if (T->isIntegralOrEnumerationType())
    return truth(integer(Cx, E));
  const Place Pointee = value(Cx, E).Pointee;
  if (!T->isPointerType())
    return truth(asText(Cx, E, " != 0"));
  return isSet(Cx, Pointee);
}

Value read(Context &Cx, const clang::Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp && Cast->isGLValue() &&
      !E->getType().isVolatileQualified())
    return read(Cx, Cast->getSubExpr());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return choice(Cx, *Choice);
  const VarDecl *V = referencedVariable(E);
  if (isa<MemberExpr>(E) && Cx.Stack.inCallee())
    if (std::optional<Expr> Known = constant(Cx, E))
      return {*Known};
  if (V) {
    if (const Place *Bound = Cx.Stack.boundTo(*V);
        Bound && !pointeeOf(V->getType()).isNull())
      return pointingTo(*Bound);
    if (const Expr *Given = Cx.Stack.find(&Frame::Constants, *V))
      return {*Given};
    noteConstant(Cx, E);
    if (std::optional<Expr> Known = constant(Cx, E))
      return {*Known};
    const bool IsFolded = cast<DeclRefExpr>(E)->isNonOdrUse() == NOUR_Constant;
    if (IsFolded && V->getType().isConstQualified() && V->hasInit() &&
        V->isLocalVarDecl())
      if (std::optional<Expr> General = fixedValue(Cx, V->getInit()))
        return {*General};
    if (IsFolded && E->getType()->isRealType() &&
        !V->getType()->isReferenceType() &&
        (!E->getType()->isIntegerType() || !Cx.Site.In ||
         !Cx.Site.In->IsGeneral))
      return {};
  }
  Value Loaded = load(Cx, place(Cx, E), E->getType(), E);
  if (V && !Loaded.Integer.hasUnknown())
    Loaded.Integer = fixedValue(Cx, E).value_or(Loaded.Integer);
  return Loaded;
}

/// Each declaration with a variable length has a type of its own, so even
/// `double (*old)[n] = u` converts.
static bool haveSameRows(Context &Cx, QualType A, QualType B) {
  const auto *One = Cx.AST.getAsVariableArrayType(A);
  const auto *Other = Cx.AST.getAsVariableArrayType(B);
  if (!One || !Other)
    return Cx.AST.hasSameUnqualifiedType(A, B);
  return One->getSizeExpr() && Other->getSizeExpr() &&
         sameExpression(One->getSizeExpr(), Other->getSizeExpr(), Cx.AST) &&
         fixedValue(Cx, Other->getSizeExpr()) &&
         haveSameRows(Cx, One->getElementType(), Other->getElementType());
}

static Value castValue(Context &Cx, const CastExpr &E) {
  const clang::Expr *Operand = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    return read(Cx, Operand);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return value(Cx, Operand);
  case CK_IntegralCast:
    return convert(Cx, value(Cx, Operand), Operand->getType(), E.getType());
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return {condition(Cx, Operand)};
  case CK_ArrayToPointerDecay:
    return pointingTo(decayed(Cx, place(Cx, Operand), Operand));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return pointingTo(
        castPlace(Cx, E, promoted(Cx, value(Cx, Operand).Pointee)));
  case CK_BitCast:
    if (E.getType()->isPointerType() && Operand->getType()->isPointerType() &&
        (Cx.AST.hasSimilarType(E.getType(), Operand->getType()) ||
         haveSameRows(Cx, E.getType()->getPointeeType(),
                      Operand->getType()->getPointeeType())))
      return value(Cx, Operand);
    break;
  case CK_IntegralToFloating: {
    const SaveAndRestore Data(
        Cx.Here.IsData, Cx.Here.IsData || constant(Cx, Operand).has_value());
    value(Cx, Operand);
    return {};
  }
  case CK_PointerToIntegral:
    Cx.Code.effect(&E, "uses an address as a number");
    break;
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return {};
  default:
    break;
  }
  discard(Cx, Operand);
  return {};
}

static Value unary(Context &Cx, const UnaryOperator &E) {
  const clang::Expr *Operand = E.getSubExpr();
  Place Target;
  if (E.isIncrementDecrementOp())
    return step(Cx, E, Target);
  switch (E.getOpcode()) {
  case UO_AddrOf:
    if (Operand->getType()->isObjectType())
      Target = place(Cx, Operand);
    return pointingTo(Target);
  case UO_LNot:
    return {negation(condition(Cx, Operand))};
  case UO_Plus:
  case UO_Extension:
    return value(Cx, Operand);
  case UO_Minus:
    return arithmetic(Cx, BO_Sub, {0}, value(Cx, Operand), E.getType());
  case UO_Not:
    return arithmetic(Cx, BO_Sub, {-1}, value(Cx, Operand), E.getType());
  default:
    value(Cx, Operand);
    return {};
  }
}

static Expr comparison(BinaryOperatorKind Op, const Expr &A, const Expr &B) {
  switch (Op) {
  case BO_LT:
    return below(A, B);
  case BO_GT:
    return below(B, A);
  case BO_LE:
    return atMost(A, B);
  case BO_GE:
    return atLeast(A, B);
  case BO_EQ:
    return equal(A, B);
  case BO_NE:
    return negation(equal(A, B));
  default:
    return Expr::unknown();
  }
}

Value comparePointers(Context &Cx, const clang::Expr *E, BinaryOperatorKind Op,
                      const Place &Left, const Place &Right) {
  const Variable &Result = temporary(Cx, Cx.AST.LongTy);
  Cx.Code.effect(E, "compares addresses").Compares = {Left, Right, &Result};
  return {Op == BO_Sub ? Result.value() : comparison(Op, Result.value(), 0)};
}

static Value binary(Context &Cx, const BinaryOperator &E) {
  const clang::Expr *Left = E.getLHS();
  const clang::Expr *Right = E.getRHS();
  if (Place Target; E.isAssignmentOp())
    return assignment(Cx, E, Target);
  if (E.isCommaOp()) {
    discard(Cx, Left);
    return value(Cx, Right);
  }
  if (E.isLogicalOp()) {
    const bool IsAnd = E.getOpcode() == BO_LAnd;
    const Expr First = condition(Cx, Left);
    const Expr GoesOn = IsAnd ? First : negation(First);
    Expr Second;
    Cx.Code.branch(
        GoesOn, [&] { Second = evaluatedOnlyIf(condition(Cx, Right), GoesOn); },
        [] {});
    if (!isPure(Right))
      return {truth(Expr::unknown())};
    return {IsAnd ? both(First, Second) : either(First, Second)};
  }
  if (E.isEqualityOp() && Left->getType()->isPointerType())
    for (const auto &[Pointer, Null] : {std::pair{Left, Right}, {Right, Left}})
      if (Null->IgnoreImpCasts()->isNullPointerConstant(
              Cx.AST, clang::Expr::NPC_ValueDependentIsNotNull)) {
        const Expr IsSet = condition(Cx, Pointer->IgnoreParens());
        return {E.getOpcode() == BO_NE ? IsSet : negation(IsSet)};
      }
  Value A = value(Cx, Left);
  if (!Left->getType()->isRealFloatingType() && !isPure(Right))
    A = pinned(Cx, A, Left->getType());
  const Value B = value(Cx, Right);
  auto Offset = [&](const Value &V, const clang::Expr *Of) {
    return convert(Cx, V, Of->getType(), Cx.AST.LongTy).Integer;
  };
  if (E.getType()->isPointerType()) {
    const int Sign = E.getOpcode() == BO_Sub ? -1 : 1;
    return pointingTo(Left->getType()->isPointerType()
                          ? moved(Cx, A.Pointee, Offset(B, Right) * Sign)
                          : moved(Cx, B.Pointee, Offset(A, Left)));
  }
  if (Left->getType()->isPointerType())
    return comparePointers(Cx, &E, E.getOpcode(), A.Pointee, B.Pointee);
  if (!valueType(Left->getType(), Cx.AST).isIntegral())
    return {};
  if (E.isComparisonOp())
    return {comparison(E.getOpcode(), exact(Cx, A, Left->getType()),
                       exact(Cx, B, Right->getType()))};
  return arithmetic(Cx, E.getOpcode(), A, B, E.getType());
}

Value value(Context &Cx, const clang::Expr *E) {
  if (!isa<ImplicitCastExpr>(E))
    noteConstant(Cx, E);
  E = E->IgnoreParens();
  if (E->isGLValue())
    return read(Cx, E);
  if (std::optional<Expr> General = generalConstant(Cx, E))
    return {*General};
  const QualType T = E->getType();
  if (T->isRealFloatingType() && Cx.AST.getTypeSize(T) > 64 &&
      !E->isEvaluatable(Cx.AST))
    Cx.Code.notOnGpus(E,
                      "computes in '" + T.getAsString() + "', which GPUs lack");
  if (needsComplexHeader(*E, Cx.AST))
    Cx.Code.notOnGpus(E, "multiplies or divides complex numbers, which Clang "
                         "does on a GPU only after '#include <complex.h>'");
  Value V;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    V = castValue(Cx, *Cast);
  else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    V = unary(Cx, *Unary);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    V = binary(Cx, *Binary);
  else if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    V = choice(Cx, *Choice);
  else if (const auto *Call = dyn_cast<CallExpr>(E))
    V = call(Cx, *Call);
  else
    V = otherValue(Cx, E);
  if (llvm::APFloat Number(0.0);
      T->isRealFloatingType() && !isa<BinaryOperator>(E))
    V.IsFinite = E->EvaluateAsFloat(Number, Cx.AST) && Number.isFinite();
  if (!valueType(T, Cx.AST).isIntegral() || !V.Integer.hasUnknown())
    return V;
  if (std::optional<Expr> Known = constant(Cx, E))
    return {*Known};
  const bool IsTest = E->isKnownToHaveBooleanValue();
  const Expr Text = asText(Cx, E, IsTest ? " != 0" : "");
  if (Text.hasUnknown())
    return V;
  return IsTest ? Value{truth(Text)}
                : Value{Text, T->isUnsignedIntegerType() &&
                                  Cx.AST.getTypeSize(T) == 64};
}

Value step(Context &Cx, const UnaryOperator &E, Place &Target) {
  const clang::Expr *Operand = E.getSubExpr();
  const QualType T = Operand->getType();
  Target = place(Cx, Operand);
  const Value Old = load(Cx, Target, T, Operand);
  Value Before = E.isPostfix() ? pinned(Cx, Old, T) : Value{};
  const int Delta = E.isIncrementOp() ? 1 : -1;
  const ValueType Type = valueType(T, Cx.AST);
  const Value New{Type.Is == ValueType::Kind::Bool ? 1 : Old.Integer + Delta,
                  !Type.IsSigned || Type.Bits < 32,
                  moved(Cx, Old.Pointee, Delta)};
  store(Cx, Target, New, T, Operand);
  if (E.isPostfix())
    return Before;
  return isWholeVariable(Target) && !E.isGLValue()
             ? load(Cx, Target, T, Operand)
             : Value{};
}

Value assignment(Context &Cx, const BinaryOperator &E, Place &Target) {
  const clang::Expr *Left = E.getLHS();
  const QualType T = Left->getType();
  Value New = value(Cx, E.getRHS());
  if (!isPure(Left))
    New = pinned(Cx, New, E.getRHS()->getType());
  Target = place(Cx, Left);
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&E)) {
    const Value Old = load(Cx, Target, T, Left);
    const auto Op = BinaryOperator::getOpForCompoundAssignment(E.getOpcode());
    const QualType Wide = Update->getComputationResultType();
    const QualType From = E.getRHS()->getType();
    New.IsFinite = false;
    if (T->isPointerType()) {
      New.Pointee = moved(Cx, Old.Pointee,
                          exact(Cx, New, From) * (Op == BO_Add ? 1 : -1));
    } else {
      New = arithmetic(Cx, Op, convert(Cx, Old, T, Wide),
                       convert(Cx, New, From, Wide), Wide);
      New = convert(Cx, New, Wide, T);
    }
  }
  store(Cx, Target, New, T, Left);
  // The stored expression may mention the variable's old value.
  if (!isWholeVariable(Target))
    return {};
  if (Target.Var->Is == Variable::Kind::Pointer)
    return pointingTo({Target.Var, {0}});
  return {Target.Var->Type.isIntegral() ? Target.Var->value() : Expr::unknown(),
          !Target.Var->Type.IsSigned && Target.Var->Type.Bits == 64};
}

Value choice(Context &Cx, const ConditionalOperator &E) {
  const QualType T = E.getType();
  const Expr Test = condition(Cx, E.getCond());
  const Variable *Chosen =
      T->isPointerType() || T->isIntegralOrEnumerationType() || isObjectType(T)
          ? &temporary(Cx, T.getUnqualifiedType())
          : nullptr;
  auto Arm = [&](const clang::Expr *Operand) {
    const Value V = value(Cx, Operand);
    if (Chosen)
      store(Cx, {Chosen}, V, T.getUnqualifiedType());
  };
  Cx.Code.branch(
      Test, [&] { Arm(E.getTrueExpr()); }, [&] { Arm(E.getFalseExpr()); });
  return Chosen ? load(Cx, {Chosen}, T.getUnqualifiedType()) : Value{};
}

/// Notes that \p E may do anything.
static void unmodelled(Context &Cx, const clang::Expr *E) {
  const char *What = "has an expression of an unusual kind";
  if (E->getType()->isVectorType())
    What = "uses the host's vector instructions, as Eigen does without "
           "-DEIGEN_DONT_VECTORIZE";
  else if (isa<CXXThrowExpr>(E))
    What = "throws an exception";
  else if (isa<CXXNewExpr, CXXDeleteExpr>(E))
    What = "allocates or frees memory";
  Cx.Code.opaque(E, What);
  // Scalars that it assigns are not seen, so nothing may be assumed after it.
  if (anyUnder(E, isBuiltinUpdate))
    Cx.Code.effect(E, What).IsLabel = true;
  if (isa<CXXThrowExpr>(E))
    Cx.Code.append(Jump{Jump::Kind::Exit}, E);
  // Keep the variables that it reads alive.
  forEachUnder(E, [&](const clang::Stmt *S) {
    if (const VarDecl *V = referencedVariable(S); V && !Cx.Stack.inCallee())
      variable(Cx, *V).IsLiveOut = true;
  });
}

Value otherValue(Context &Cx, const clang::Expr *E) {
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return value(Cx, Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E);
      Default || isa<CXXDefaultInitExpr>(E)) {
    Value V;
    writtenElsewhere(Cx, E, [&] {
      V = value(Cx, Default ? Default->getExpr()
                            : cast<CXXDefaultInitExpr>(E)->getExpr());
    });
    return V;
  }
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return value(Cx, Literal->getInitializer());
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return initializerList(Cx, *List);
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return newView(Cx, E->getType(), decayed(Cx, place(Cx, List->getSubExpr())),
                   Cx.AST.getAsConstantArrayType(List->getSubExpr()->getType())
                       ->getSExtSize());
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Cx, *Construct);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return closure(Cx, *Lambda);
  if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E)) {
    Value V = value(Cx, Bind->getSubExpr());
    if (!hasPlainDestructor(E->getType()))
      Cx.Code.opaque(E, "destroys a temporary object");
    return V;
  }
  if (isa<CXXThisExpr>(E)) {
    if (!Cx.Stack.isSpelled())
      return pointingTo(Cx.Stack.top().This);
    if (!Cx.Vars.This) {
      Cx.Vars.This = &newVariable(Cx, E->getType(), "this");
      Cx.Vars.This->IsConstant = true;
    }
    Cx.Refs.start(E, *Cx.Vars.This, {Cx.Vars.This});
    return pointingTo(promoted(Cx, {Cx.Vars.This, {0}}));
  }
  // In C, a member of a function's result is no lvalue.
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && isa<FieldDecl>(Member->getMemberDecl()) && !Member->isArrow() &&
      !E->getType()->isArrayType()) {
    const auto &Field = *cast<FieldDecl>(Member->getMemberDecl());
    const Place Whole = place(Cx, Member->getBase());
    if (isObject(Whole))
      Cx.Known.UsedFields.insert(&Field);
    if (Cx.Stack.isSpelled())
      Cx.Code.effect(E, "takes a member of a computed object")
          .NeedsSplitDirective = true;
    return load(Cx, field(Cx, Whole, Field), E->getType());
  }
  if (const auto *Braces = dyn_cast<StmtExpr>(E)) {
    statementExpression(Cx, *Braces, !E->getType()->isVoidType());
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    discard(Cx, Member->getBase());
  } else if (!allocation(Cx, E) &&
             !isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
                  ImaginaryLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
                  GNUNullExpr, DeclRefExpr, UnaryExprOrTypeTraitExpr,
                  ImplicitValueInitExpr, CXXScalarValueInitExpr>(E) &&
             !E->isEvaluatable(Cx.AST)) {
    unmodelled(Cx, E);
  }
  return {};
}

} // namespace looplift::lowering
