#include "Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

Expr Lowering::exact(const Value &V, clang::QualType T) {
  const ValueType Type = valueType(T, Context);
  if (!V.MayWrap)
    return V.Integer;
  // Values of 64 bits are taken to be small enough for a long.
  if (Type.Bits >= 64)
    return Type.IsSigned ? V.Integer
                         : provided(V.Integer, atLeast(V.Integer, 0));
  const int64_t Count = int64_t{1} << Type.Bits;
  const int64_t Lowest = Type.IsSigned ? -Count / 2 : 0;
  return provided(V.Integer, both(atLeast(V.Integer, Lowest),
                                  below(V.Integer, Lowest + Count)));
}

Lowering::Value Lowering::convert(Value V, clang::QualType From,
                                  clang::QualType To) {
  const ValueType Old = valueType(From, Context);
  const ValueType New = valueType(To, Context);
  if (!Old.isIntegral() || !New.isIntegral())
    return {};
  if (New.Is == ValueType::Kind::Bool)
    return {truth(exact(V, From))};
  if (New.Bits > Old.Bits)
    return {exact(V, From), Old.IsSigned && !New.IsSigned};
  V.MayWrap |= New.Bits < Old.Bits || New.IsSigned != Old.IsSigned;
  return V;
}

Lowering::Value Lowering::arithmetic(clang::BinaryOperatorKind Op,
                                     const Value &A, const Value &B,
                                     clang::QualType T) {
  const ValueType Type = valueType(T, Context);
  if (!Type.isIntegral())
    return {};
  const bool Wraps = !Type.IsSigned;
  const Expr X = Wraps ? A.Integer : exact(A, T);
  const Expr Y = Wraps ? B.Integer : exact(B, T);
  const int64_t Small = Y.constant().value_or(-1);
  switch (Op) {
  case clang::BO_Add:
    return {X + Y, Wraps};
  case clang::BO_Sub:
    return {X - Y, Wraps};
  case clang::BO_Mul:
    return {X * Y, Wraps};
  case clang::BO_Div:
    return {truncDiv(exact(A, T), exact(B, T))};
  case clang::BO_Rem:
    return {truncRem(exact(A, T), exact(B, T))};
  case clang::BO_Shl:
    if (Small >= 0 && Small < 31)
      return {X * (int64_t{1} << Small), true};
    return {};
  case clang::BO_Shr:
    if (Small >= 0 && Small < 31)
      return {floorDiv(exact(A, T), int64_t{1} << Small)};
    return {};
  case clang::BO_And:
    if (X.constant() && !Y.constant())
      return arithmetic(Op, B, A, T);
    if (Small >= 0 && llvm::isPowerOf2_64(Small + 1))
      return {X - floorDiv(X, Small + 1) * (Small + 1)};
    [[fallthrough]];
  case clang::BO_Or:
    if (X == truth(X) && Y == truth(Y))
      return {Op == clang::BO_And ? both(X, Y) : either(X, Y)};
    return {};
  default:
    return {};
  }
}

Expr Lowering::asText(const clang::Expr *E, llvm::StringRef Suffix) {
  std::vector<Expr> Operands;
  auto IsUnsafe = [&](const clang::Stmt *S) {
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(S)) {
      const clang::VarDecl *V = namedVariable(Ref);
      if (!V)
        return !isa<clang::FunctionDecl>(Ref->getDecl()) &&
               !constant(Ref).has_value();
      if (!Ref->getType()->isRealType() ||
          Ref->getType().isVolatileQualified() || boundTo(*V))
        return true;
      Operands.push_back(variable(*V).value());
      return false;
    }
    if (const auto *Call = dyn_cast<clang::CallExpr>(S))
      return !Call->getDirectCallee() ||
             !(isPureLibraryFunction(*Call->getDirectCallee()) ||
               (Call->getDirectCallee()->isInStdNamespace() && isPure(Call)));
    // The text may be evaluated where the user's division would not be.
    if (const auto *Binary = dyn_cast<clang::BinaryOperator>(S))
      return Binary->isAssignmentOp() ||
             (Binary->isMultiplicativeOp() &&
              Binary->getOpcode() != clang::BO_Mul &&
              Binary->getType()->isIntegerType() &&
              !constant(Binary->getRHS()));
    if (const auto *Unary = dyn_cast<clang::UnaryOperator>(S))
      return !Unary->isArithmeticOp();
    return !isa<clang::ParenExpr, clang::CastExpr, clang::IntegerLiteral,
                clang::FloatingLiteral, clang::ConditionalOperator,
                clang::MaterializeTemporaryExpr>(S);
  };
  if (inCallee() || anyUnder(E, IsUnsafe))
    return Expr::unknown();
  const std::string Text = "(" + File.spell(E) + ")";
  return Expr::opaque(Suffix.empty() ? "(long)" + Text
                                     : "(" + Text + Suffix.str() + ")",
                      std::move(Operands));
}

void Lowering::discard(const clang::Expr *E) {
  if (const auto *Full = dyn_cast<clang::FullExpr>(E))
    E = Full->getSubExpr();
  E = E->IgnoreParens();
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  if (Binary && Binary->isCommaOp()) {
    discard(Binary->getLHS());
    discard(Binary->getRHS());
    return;
  }
  if (const auto Update = matchReduction(E, Context))
    for (const clang::Expr *Use : Update->Uses)
      Accumulators.try_emplace(Use, Update->Op, Update->Compares);
  if (E->isGLValue())
    place(E);
  else
    value(E);
}

Expr Lowering::integer(const clang::Expr *E) {
  return exact(value(E), E->getType());
}

Expr Lowering::condition(const clang::Expr *E) {
  const clang::QualType T = E->getType();
  if (T->isIntegralOrEnumerationType())
    return truth(integer(E));
  const Place Pointee = value(E).Pointee;
  if (!T->isPointerType())
    return truth(asText(E, " != 0"));
  return isSet(Pointee);
}

/// Reads the lvalue \p E.
Lowering::Value Lowering::read(const clang::Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(E);
      Cast && Cast->getCastKind() == clang::CK_NoOp && Cast->isGLValue() &&
      !E->getType().isVolatileQualified())
    return read(Cast->getSubExpr());
  if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E))
    return choice(*Choice);
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(E);
  const clang::VarDecl *V = Ref ? namedVariable(Ref) : nullptr;
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E); Member && inCallee())
    if (std::optional<Expr> Known = constant(E))
      return {*Known};
  if (V) {
    if (const Place *Bound = boundTo(*V);
        Bound && !pointeeOf(V->getType()).isNull())
      return pointingTo(*Bound);
    for (const Frame &Active : Frames)
      if (const auto Given = Active.Constants.find(V);
          Given != Active.Constants.end())
        return {Given->second};
    noteConstant(E);
    if (std::optional<Expr> Known = constant(E))
      return {*Known};
    if (std::optional<Expr> General =
            V->getType().isConstQualified() && V->hasInit() &&
                    Ref->isNonOdrUse() == clang::NOUR_Constant &&
                    V->isLocalVarDecl()
                ? fixedValue(V->getInit())
                : std::nullopt)
      return {*General};
    if (Ref->isNonOdrUse() == clang::NOUR_Constant &&
        E->getType()->isRealType() && !V->getType()->isReferenceType() &&
        (!E->getType()->isIntegerType() || !Site.In || !Site.In->IsGeneral))
      return {};
  }
  Value Loaded = load(place(E), E->getType(), E);
  if (V && !Loaded.Integer.hasUnknown())
    Loaded.Integer = fixedValue(E).value_or(Loaded.Integer);
  return Loaded;
}

Lowering::Value Lowering::value(const clang::Expr *E) {
  if (!isa<clang::ImplicitCastExpr>(E))
    noteConstant(E);
  E = E->IgnoreParens();
  if (E->isGLValue())
    return read(E);
  if (std::optional<Expr> General = generalConstant(E))
    return {*General};
  const clang::QualType T = E->getType();
  if (T->isRealFloatingType() && Context.getTypeSize(T) > 64 &&
      !E->isEvaluatable(Context)) {
    Effect Wide;
    Wide.RunsOnCpuDevice = true;
    effect(E, "computes in '" + T.getAsString() + "', which GPUs lack", Wide);
  }
  if (needsComplexHeader(*E, Context)) {
    Effect Product;
    Product.RunsOnCpuDevice = true;
    effect(E,
           "multiplies or divides complex numbers, which Clang does on a GPU "
           "only after '#include <complex.h>'",
           Product);
  }
  Value V;
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    V = cast(*Cast);
  else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
    V = unary(*Unary);
  else if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E))
    V = binary(*Binary);
  else if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E))
    V = choice(*Choice);
  else if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    V = call(*Call);
  else
    V = other(E);
  if (llvm::APFloat Number(0.0);
      T->isRealFloatingType() && !isa<clang::BinaryOperator>(E))
    V.IsFinite = E->EvaluateAsFloat(Number, Context) && Number.isFinite();
  if (!valueType(T, Context).isIntegral() || !V.Integer.hasUnknown())
    return V;
  if (std::optional<Expr> Known = constant(E))
    return {*Known};
  const bool IsTest = E->isKnownToHaveBooleanValue();
  const Expr Text = asText(E, IsTest ? " != 0" : "");
  if (Text.hasUnknown())
    return V;
  return IsTest ? Value{truth(Text)}
                : Value{Text, T->isUnsignedIntegerType() &&
                                  Context.getTypeSize(T) == 64};
}

/// Each declaration with a variable length has a type of its own, so even
/// `double (*old)[n] = u` converts.
bool Lowering::haveSameRows(clang::QualType A, clang::QualType B) {
  const auto *One = Context.getAsVariableArrayType(A);
  const auto *Other = Context.getAsVariableArrayType(B);
  if (!One || !Other)
    return Context.hasSameUnqualifiedType(A, B);
  return One->getSizeExpr() && Other->getSizeExpr() &&
         sameExpression(One->getSizeExpr(), Other->getSizeExpr(), Context) &&
         fixedValue(Other->getSizeExpr()) &&
         haveSameRows(One->getElementType(), Other->getElementType());
}

Lowering::Value Lowering::cast(const clang::CastExpr &E) {
  const clang::Expr *Operand = E.getSubExpr();
  Value V;
  switch (E.getCastKind()) {
  case clang::CK_LValueToRValue:
    return read(Operand);
  case clang::CK_NoOp:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion:
    return value(Operand);
  case clang::CK_IntegralCast:
    return convert(value(Operand), Operand->getType(), E.getType());
  case clang::CK_IntegralToBoolean:
  case clang::CK_FloatingToBoolean:
  case clang::CK_PointerToBoolean:
    return {condition(Operand)};
  case clang::CK_ArrayToPointerDecay:
    return pointingTo(decayed(place(Operand), Operand));
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_BaseToDerived:
    return pointingTo(castPlace(E, promoted(value(Operand).Pointee)));
  case clang::CK_BitCast:
    if (E.getType()->isPointerType() && Operand->getType()->isPointerType() &&
        (Context.hasSimilarType(E.getType(), Operand->getType()) ||
         haveSameRows(E.getType()->getPointeeType(),
                      Operand->getType()->getPointeeType())))
      return value(Operand);
    break;
  case clang::CK_IntegralToFloating: {
    const llvm::SaveAndRestore Data(IsData,
                                    IsData || constant(Operand).has_value());
    value(Operand);
    return V;
  }
  case clang::CK_PointerToIntegral:
    effect(&E, "uses an address as a number");
    break;
  case clang::CK_FunctionToPointerDecay:
  case clang::CK_BuiltinFnToFnPtr:
    return V;
  default:
    break;
  }
  discard(Operand);
  return V;
}

Lowering::Value Lowering::step(const clang::UnaryOperator &E, Place &Target) {
  const clang::Expr *Operand = E.getSubExpr();
  const clang::QualType T = Operand->getType();
  Target = place(Operand);
  const Value Old = load(Target, T, Operand);
  Value Before = E.isPostfix() ? pinned(Old, T) : Value{};
  const int Delta = E.isIncrementOp() ? 1 : -1;
  const ValueType Type = valueType(T, Context);
  const Value New{Type.Is == ValueType::Kind::Bool ? 1 : Old.Integer + Delta,
                  !Type.IsSigned || Type.Bits < 32, moved(Old.Pointee, Delta)};
  store(Target, New, T, Operand);
  if (E.isPostfix())
    return Before;
  return Target.isVariable() && Target.isWhole() && !E.isGLValue()
             ? load(Target, T, Operand)
             : Value{};
}

Lowering::Value Lowering::unary(const clang::UnaryOperator &E) {
  const clang::Expr *Operand = E.getSubExpr();
  Place Target;
  if (E.isIncrementDecrementOp())
    return step(E, Target);
  switch (E.getOpcode()) {
  case clang::UO_AddrOf:
    if (Operand->getType()->isObjectType())
      Target = place(Operand);
    return {Expr::unknown(), false, Target};
  case clang::UO_LNot:
    return {negation(condition(Operand))};
  case clang::UO_Plus:
  case clang::UO_Extension:
    return value(Operand);
  case clang::UO_Minus:
    return arithmetic(clang::BO_Sub, {0}, value(Operand), E.getType());
  case clang::UO_Not:
    return arithmetic(clang::BO_Sub, {-1}, value(Operand), E.getType());
  default:
    value(Operand);
    return {};
  }
}

Lowering::Value Lowering::assignment(const clang::BinaryOperator &E,
                                     Place &Target) {
  const clang::Expr *Left = E.getLHS();
  const clang::QualType T = Left->getType();
  Value New = value(E.getRHS());
  if (!isPure(Left))
    New = pinned(New, E.getRHS()->getType());
  Target = place(Left);
  if (const auto *Update = dyn_cast<clang::CompoundAssignOperator>(&E)) {
    const Value Old = load(Target, T, Left);
    const auto Op =
        clang::BinaryOperator::getOpForCompoundAssignment(E.getOpcode());
    const clang::QualType Wide = Update->getComputationResultType();
    New.IsFinite = false;
    if (T->isPointerType())
      New.Pointee = moved(Old.Pointee, exact(New, E.getRHS()->getType()) *
                                           (Op == clang::BO_Add ? 1 : -1));
    else
      New = convert(arithmetic(Op, convert(Old, T, Wide),
                               convert(New, E.getRHS()->getType(), Wide), Wide),
                    Wide, T);
  }
  store(Target, New, T, Left);
  // The stored expression may mention the variable's old value.
  if (!Target.isVariable() || !Target.isWhole())
    return {};
  if (Target.Var->Is == Variable::Kind::Pointer)
    return {Expr::unknown(), false, {Target.Var, {0}}};
  return {Target.Var->Type.isIntegral() ? Target.Var->value() : Expr::unknown(),
          !Target.Var->Type.IsSigned && Target.Var->Type.Bits == 64};
}

static Expr comparison(clang::BinaryOperatorKind Op, const Expr &A,
                       const Expr &B) {
  switch (Op) {
  case clang::BO_LT:
    return below(A, B);
  case clang::BO_GT:
    return below(B, A);
  case clang::BO_LE:
    return atMost(A, B);
  case clang::BO_GE:
    return atLeast(A, B);
  case clang::BO_EQ:
    return equal(A, B);
  case clang::BO_NE:
    return negation(equal(A, B));
  default:
    return Expr::unknown();
  }
}

Lowering::Value Lowering::binary(const clang::BinaryOperator &E) {
  const clang::Expr *Left = E.getLHS();
  const clang::Expr *Right = E.getRHS();
  if (Place Target; E.isAssignmentOp())
    return assignment(E, Target);
  if (E.isCommaOp()) {
    discard(Left);
    return value(Right);
  }
  if (E.isLogicalOp()) {
    const bool IsAnd = E.getOpcode() == clang::BO_LAnd;
    const Expr First = condition(Left);
    const Expr GoesOn = IsAnd ? First : negation(First);
    Expr Second;
    branch(
        GoesOn, [&] { Second = evaluatedOnlyIf(condition(Right), GoesOn); },
        [] {});
    if (!isPure(Right))
      return {truth(Expr::unknown())};
    return {IsAnd ? both(First, Second) : either(First, Second)};
  }
  if (E.isEqualityOp() && Left->getType()->isPointerType())
    for (const auto &[Pointer, Null] : {std::pair{Left, Right}, {Right, Left}})
      if (Null->IgnoreImpCasts()->isNullPointerConstant(
              Context, clang::Expr::NPC_ValueDependentIsNotNull)) {
        const Expr IsSet = condition(Pointer->IgnoreParens());
        return {E.getOpcode() == clang::BO_NE ? IsSet : negation(IsSet)};
      }
  Value A = value(Left);
  if (!Left->getType()->isRealFloatingType() && !isPure(Right))
    A = pinned(A, Left->getType());
  const Value B = value(Right);
  auto Offset = [&](const Value &V, const clang::Expr *Of) {
    return convert(V, Of->getType(), Context.LongTy).Integer;
  };
  if (E.getType()->isPointerType()) {
    const int Sign = E.getOpcode() == clang::BO_Sub ? -1 : 1;
    return {Expr::unknown(), false,
            Left->getType()->isPointerType()
                ? moved(A.Pointee, Offset(B, Right) * Sign)
                : moved(B.Pointee, Offset(A, Left))};
  }
  if (Left->getType()->isPointerType()) {
    effect(&E, "compares addresses");
    return {};
  }
  if (!valueType(Left->getType(), Context).isIntegral())
    return {};
  if (E.isComparisonOp())
    return {comparison(E.getOpcode(), exact(A, Left->getType()),
                       exact(B, Right->getType()))};
  return arithmetic(E.getOpcode(), A, B, E.getType());
}

Lowering::Value Lowering::choice(const clang::ConditionalOperator &E) {
  const clang::QualType T = E.getType();
  const Expr Test = condition(E.getCond());
  const Variable *Chosen =
      T->isPointerType() || T->isIntegralOrEnumerationType() || isObjectType(T)
          ? &temporary(T.getUnqualifiedType())
          : nullptr;
  auto Arm = [&](const clang::Expr *Operand) {
    const Value V = value(Operand);
    if (Chosen)
      store({Chosen}, V, T.getUnqualifiedType(), nullptr);
  };
  branch(Test, [&] { Arm(E.getTrueExpr()); }, [&] { Arm(E.getFalseExpr()); });
  return Chosen ? load({Chosen}, T.getUnqualifiedType(), nullptr) : Value{};
}

Lowering::Value Lowering::other(const clang::Expr *E) {
  if (const auto *Full = dyn_cast<clang::FullExpr>(E))
    return value(Full->getSubExpr());
  if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(E);
      Default || isa<clang::CXXDefaultInitExpr>(E)) {
    Value V;
    writtenElsewhere(E, [&] {
      V = value(Default ? Default->getExpr()
                        : llvm::cast<clang::CXXDefaultInitExpr>(E)->getExpr());
    });
    return V;
  }
  if (const auto *List = dyn_cast<clang::InitListExpr>(E))
    return initializerList(*List);
  if (const auto *List = dyn_cast<clang::CXXStdInitializerListExpr>(E))
    return newView(
        E->getType(), decayed(place(List->getSubExpr())),
        Context.getAsConstantArrayType(List->getSubExpr()->getType())
            ->getSExtSize());
  if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(E))
    return construct(*Construct);
  if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(E))
    return closure(*Lambda);
  if (const auto *Bind = dyn_cast<clang::CXXBindTemporaryExpr>(E)) {
    Value V = value(Bind->getSubExpr());
    destroy(E->getType(), E, "destroys a temporary object");
    return V;
  }
  if (isa<clang::CXXThisExpr>(E)) {
    if (!isSpelled())
      return pointingTo(Frames.back().This);
    if (!This) {
      This = &newVariable(E->getType(), "this");
      This->IsConstant = true;
    }
    mention(E, *This, {This});
    return pointingTo(promoted({This, {0}}));
  }
  if (const auto *Braces = dyn_cast<clang::StmtExpr>(E)) {
    const llvm::SaveAndRestore<std::string> Keep(Frozen,
                                                 "it is inside an expression");
    statement(Braces->getSubStmt(), /*IsInBlock=*/false);
  } else if (const auto *Member = dyn_cast<clang::MemberExpr>(E)) {
    discard(Member->getBase());
  } else if (!allocation(E) &&
             !isa<clang::IntegerLiteral, clang::FloatingLiteral,
                  clang::CharacterLiteral, clang::ImaginaryLiteral,
                  clang::CXXBoolLiteralExpr, clang::CXXNullPtrLiteralExpr,
                  clang::GNUNullExpr, clang::DeclRefExpr,
                  clang::UnaryExprOrTypeTraitExpr, clang::ImplicitValueInitExpr,
                  clang::CXXScalarValueInitExpr>(E) &&
             !E->isEvaluatable(Context)) {
    // Scalars that it assigns are not seen, so nothing may be assumed after it.
    Effect Unknown;
    Unknown.IsLabel = anyUnder(E, [](const clang::Stmt *S) {
      const auto *Binary = dyn_cast<clang::BinaryOperator>(S);
      const auto *Unary = dyn_cast<clang::UnaryOperator>(S);
      return (Binary && Binary->isAssignmentOp()) ||
             (Unary && Unary->isIncrementDecrementOp());
    });
    llvm::StringRef What = "has an expression of an unusual kind";
    if (isa<clang::CXXThrowExpr>(E))
      What = "throws an exception";
    else if (isa<clang::CXXNewExpr, clang::CXXDeleteExpr>(E))
      What = "allocates or frees memory";
    opaque(E, What.str());
    if (Unknown.IsLabel)
      effect(E, What.str(), Unknown);
    if (isa<clang::CXXThrowExpr>(E))
      append(Jump{Jump::Kind::Exit}, position(E));
    // Keep the variables that it reads alive.
    anyUnder(E, [&](const clang::Stmt *S) {
      const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
      if (const clang::VarDecl *V = Ref ? namedVariable(Ref) : nullptr)
        if (Variable *Known = inCallee() ? nullptr : &variable(*V))
          Known->IsLiveOut = true;
      return false;
    });
  }
  return {};
}

} // namespace looplift
