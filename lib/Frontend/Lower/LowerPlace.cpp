// Expressions that name memory, and reading and writing it.
#include "Lowering.h"
#include "looplift/IR/Fields.h"
#include "clang/AST/RecordLayout.h"

namespace looplift::lowering {

Place moved(Context &Cx, Place P, const Expr &Offset) {
  if (Offset.isFalse() || P.IsVague)
    return P;
  if (P.isVariable() && P.Var->Within && Cx.Vars.route(*P.Var).Index)
    markIndexed(Cx, *P.Var->Within->Owner);
  if (!P.isElement() || !P.Field.empty())
    return {};
  P.Subscripts.back() = P.Subscripts.back() + Offset;
  return P;
}

Place decayed(Context &Cx, Place P, const clang::Expr *E) {
  if (isWholeVariable(P))
    access(Cx, P, Cx.AST.VoidPtrTy, E);
  if (P.Var && P.isWhole() && P.Subscripts.size() < P.Var->rank())
    P.Subscripts.emplace_back(0);
  else
    P.IsVague = true;
  return P;
}

Place allElements(Context &Cx, const Place &P) {
  const Variable *Array = P.Var;
  if (P.isVariable() && Array->Within && Cx.Vars.route(*Array).Index)
    Array = Array->Within->Owner;
  else if (!P.isElement() &&
           !(Array && (Array->Is == Variable::Kind::Array ||
                       (Array->Within && Array->Within->IsEmbedded))))
    return P;
  markIndexed(Cx, *Array);
  return {Array, std::vector<Expr>(Array->rank(), Expr::unknown())};
}

Expr subscript(Context &Cx, const clang::Expr *Index) {
  return convert(Cx, value(Cx, Index), Index->getType(), Cx.AST.LongTy).Integer;
}

Expr isSet(Context &Cx, const Place &Pointee) {
  const Variable *Pointer = nullptr;
  if (Pointee.isElement() && Pointee == Place{Pointee.Var, {0}})
    Pointer = Pointee.Var;
  else if (Pointee.isVariable() && Pointee.Var->Within &&
           Cx.Vars.route(*Pointee.Var).Index == 0)
    Pointer = Pointee.Var->Within->Owner;
  else if (isObject(Pointee))
    return 1;
  if (!Pointer)
    return truth(Expr::unknown());
  if (Pointer->Is == Variable::Kind::Array || Pointer == Cx.Vars.This)
    return 1;
  if (const Route &Way = Cx.Vars.route(*Pointer);
      Way.Declared && isSplit(Cx, *Pointer))
    Cx.Known.Tested.insert(Way.Declared);
  return truth(Pointer->value());
}

/// Text that does this cannot be left out, or repeated.
static bool isUpdate(const clang::Stmt *S) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  return isBuiltinUpdate(S) || (Call && (Call->isAssignmentOp() ||
                                         Call->getOperator() == OO_PlusPlus ||
                                         Call->getOperator() == OO_MinusMinus));
}

Access &access(Context &Cx, const Place &At, QualType T, const clang::Expr *E) {
  Access A{At, valueType(T, Cx.AST)};
  A.IsAtomic = Cx.Here.InAtomic;
  if (Cx.Here.IsText && T->isCharType())
    A.Type.AliasKey = "text";
  if (isa_and_present<OpaqueValueExpr>(E))
    E = nullptr;
  A.Site = E ? E->getExprLoc().getRawEncoding() : 0;
  // A row that is copied or passed as a whole.
  while (At.isElement() && A.At.Subscripts.size() < At.Var->rank()) {
    A.At.Subscripts.push_back(Expr::unknown());
    A.Type = At.Var->Type;
  }
  // Base classes and unnamed members are in the field's name, but not in the
  // source.
  A.IsNameable =
      At.Field.empty() || !Cx.File.Text.IsCxx ||
      (E && !Cx.Stack.inCallee() &&
       !anyUnder(E,
                 [](const clang::Stmt *S) {
                   return isa<ExplicitCastExpr>(S) &&
                          behindPointer(cast<clang::Expr>(S)->getType())
                              ->isRecordType();
                 }) &&
       StringRef(Cx.File.spell(E->IgnoreParenImpCasts())).ends_with(At.Field));
  const Variable *Array = At.Var && !At.Var->IsTemporary ? At.Var : nullptr;
  if (At.isVariable() && Array)
    A.Text = Array->Name + At.Field;
  else if (E && Cx.Stack.isSpelled() &&
           Cx.File.spell(E->IgnoreParenImpCasts()) != ":")
    A.Text = Cx.File.spell(E->IgnoreParenImpCasts());
  else if (Array)
    A.Text = Array->Name + "[...]";
  else if (Cx.Stack.inCallee())
    A.Text = Cx.Stack.firstCall().Function->getNameAsString() + "(...)";
  if (E && !Cx.Stack.inCallee() && E->isLValue() && !At.isVariable() &&
      !T->isArrayType() && E->getObjectKind() == OK_Ordinary &&
      Cx.AST.hasSameUnqualifiedType(E->getType(), T) &&
      !anyUnder(E, isUpdate)) {
    A.Lvalue = Cx.Tokens.ownText(E->getSourceRange());
    if (A.Lvalue.empty())
      std::tie(A.InMacro, A.InExpansion) =
          Cx.Tokens.expandedText(E->getSourceRange());
  }
  if (E) {
    const auto Found = Cx.Accumulators.find(E->IgnoreParenImpCasts());
    if (Found != Cx.Accumulators.end()) {
      (Found->second.HasCompanions ? A.Selects : A.Reduction) =
          Found->second.Op;
      A.Compares = Found->second.Compares;
      A.Update = Cx.Stack.inCallee() ? nullptr : Cx.Here.Updating;
    }
    A.NamedBy = Cx.Stack.isSpelled() ? Cx.Refs.find(E) : nullptr;
  }
  if (T.isVolatileQualified() || T->isAtomicType()) {
    Effect &Synchronises = Cx.Code.effect(
        E, "uses " + quote(A.Text) + ", which is volatile or atomic");
    Synchronises.IsOpaque = Synchronises.IsUnseen = T->isAtomicType();
  }
  return std::get<Access>(Cx.Code.append(std::move(A), E).Node);
}

Value load(Context &Cx, const Place &From, QualType T, const clang::Expr *E) {
  if (isObjectType(T)) {
    const Place Own{&temporary(Cx, T.getUnqualifiedType())};
    copy(Cx, Own, From, T, Copy::All, E);
    return pointingTo(Own);
  }
  const ValueType Type = valueType(T, Cx.AST);
  const bool IsNamed = isWholeVariable(From);
  const bool IsRow = T->isPointerType() && From.isElement() && !From.IsVague &&
                     T->getPointeeType()->isObjectType();
  const Variable *Loaded =
      (Type.isIntegral() && !IsNamed) || IsRow ? &temporary(Cx, T) : nullptr;
  Access &A = access(Cx, From, T, E);
  A.Result = Loaded;
  A.Slot.Offset = From.FieldOffset;
  if (IsRow)
    markIndexed(Cx, *Loaded);
  if (T.isVolatileQualified())
    return {};
  if (IsRow || (IsNamed && From.Var->Is == Variable::Kind::Pointer))
    return pointingTo({IsRow ? Loaded : From.Var, {0}});
  if (!Type.isIntegral())
    return {};
  if (const std::optional<Expr> Entry = tableValue(Cx, From))
    return {*Entry};
  return {(Loaded ? Loaded : From.Var)->value(),
          !Type.IsSigned && Type.Bits == 64};
}

void store(Context &Cx, const Place &To, const Value &V, QualType T,
           const clang::Expr *E) {
  if (isObjectType(T))
    copy(Cx, To, V.Pointee.Var ? std::optional(V.Pointee) : std::nullopt, T,
         Copy::All, E);
  else
    storeLeaf(Cx, To, V, T, E);
}

static bool holdsOnlyFloats(QualType T) {
  T = QualType(T->getBaseElementTypeUnsafe(), 0);
  bool Result = isObjectType(T) ? !containerOf(T) : T->isRealFloatingType();
  if (Result && isObjectType(T))
    forEachField(*definitionOf(T), [&](const FieldDecl &F, int64_t) {
      Result &= holdsOnlyFloats(F.getType());
    });
  return Result;
}

/// An expression template holds the address of a small vector, whose class is
/// also that of an array's elements. Such a \p Pointer has no parts, so all
/// uses of \p Object are noted here, and it is made to lead to memory of no
/// account.
static Place standInFor(Context &Cx, const Variable &Pointer,
                        const Place &Object) {
  const QualType T = Cx.Vars.route(*Object.Var).Type;
  if (!Pointer.root().IsTemporary || !Pointer.root().Scope ||
      Pointer.root().Scope != Cx.Here.TemporaryScope || isSplit(Cx, Pointer) ||
      !holdsOnlyFloats(T))
    return Object;
  const QualType Pointee = pointeeOf(Cx.Vars.route(Pointer).Type);
  touchAll(Cx, Object, T, Pointee.isNull() || !Pointee.isConstQualified(),
           nullptr);
  Variable &Unused =
      temporary(Cx, Cx.AST.getConstantArrayType(T, llvm::APInt(32, 1), nullptr,
                                                ArraySizeModifier::Normal, 0));
  markIndexed(Cx, Unused);
  // It may be a base of that.
  return {&Unused, {0}, ToBase.str()};
}

Access &storeLeaf(Context &Cx, const Place &To, const Value &V, QualType T,
                  const clang::Expr *E, bool IsRebinding) {
  const bool IsPointer =
      isWholeVariable(To) && To.Var->Is == Variable::Kind::Pointer;
  if (IsPointer && isObject(V.Pointee))
    if (const Place Other = standInFor(Cx, *To.Var, V.Pointee);
        Other != V.Pointee)
      return storeLeaf(Cx, To, pointingTo(Other), T, E, IsRebinding);
  if (To.isVariable() && To.Var->IsRebound && !IsRebinding)
    Cx.Code
        .effect(E, "assigns a member through a pointer that is itself assigned")
        .IsOpaque = IsPointer;
  Access &A = access(Cx, To, T, E);
  A.IsWrite = true;
  A.IsRebinding = IsRebinding;
  if (!isWholeVariable(To))
    return A;
  A.StoresFinite = V.IsFinite;
  if (A.Type.isIntegral())
    A.Stored = A.Type.Bits == 64 ? V.Integer : exact(Cx, V, T);
  // One may lead to a field if it has no name, so that no kernel captures it.
  else if (IsPointer && V.Pointee.isElement() &&
           (V.Pointee.isWhole()
                ? V.Pointee.Var->rank() - V.Pointee.Subscripts.size() ==
                      To.Var->RowShape.size()
                : To.Var->root().IsTemporary && To.Var->root().Scope))
    A.Pointee = V.Pointee;
  if (IsPointer)
    rebind(Cx, *To.Var, V.Pointee);
  return A;
}

Place materialize(Context &Cx, const Value &V, QualType T) {
  if (isObjectType(T) && isObject(V.Pointee))
    return V.Pointee;
  const Place Home{&temporary(Cx, T.getUnqualifiedType())};
  store(Cx, Home, V, T.getUnqualifiedType());
  return Home;
}

Place pinned(Context &Cx, Place P) {
  P = promoted(Cx, P);
  for (Expr &Subscript : P.Subscripts)
    if (!Subscript.constant())
      Subscript = materialize(Cx, {Subscript}, Cx.AST.LongTy).Var->value();
  if (P.isElement() && P.Var->Is == Variable::Kind::Pointer &&
      !P.Var->IsConstant) {
    const QualType T = Cx.Vars.route(*P.Var).Type;
    Variable &Copy = temporary(Cx, T.getUnqualifiedType());
    Copy.RowShape = P.Var->RowShape;
    storeLeaf(Cx, {&Copy}, pointingTo({P.Var, {0}}), Cx.AST.VoidPtrTy);
    P.Var = &Copy;
  }
  return P;
}

Value pinned(Context &Cx, const Value &V, QualType T) {
  Value Kept = V;
  Kept.Pointee = pinned(Cx, V.Pointee);
  if (T->isIntegralOrEnumerationType() && !V.Integer.constant())
    Kept.Integer = materialize(Cx, {V.Integer}, Cx.AST.LongTy).Var->value();
  return Kept;
}

/// Whether \p E is a variable, or is reached from one by members and subscripts
/// alone.
static bool isPlainPath(const clang::Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isPlainPath(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return isPlainPath(Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Deref)
    return isPlainPath(Unary->getSubExpr());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Subscript)
    return isPlainPath(Call->getArg(0));
  return isa<CXXThisExpr>(E) || namedVariable(E);
}

static Place member(Context &Cx, const MemberExpr &E) {
  const clang::Expr *Base = E.getBase();
  if (const auto *Static = dyn_cast<VarDecl>(E.getMemberDecl())) {
    discard(Cx, Base);
    if (!Cx.Stack.isSpelled())
      return calleeGlobal(Cx, *Static, &E);
    Variable &V = variable(Cx, *Static);
    V.IsUsedQualified = true;
    Cx.Refs.start(&E, V, {&V});
    return {&V};
  }
  const Place Of =
      E.isArrow() ? promoted(Cx, value(Cx, Base).Pointee) : place(Cx, Base);
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field)
    return {};
  if (Cx.Stack.isSpelled() && !isPlainPath(Base))
    Cx.Code.effect(&E, "takes a member of a computed object")
        .NeedsSplitDirective = true;
  if (isObject(Of)) {
    Cx.Known.UsedFields.insert(Field);
    // A clause may name a private member, which the region's code cannot.
    if (Cx.Stack.isSpelled() &&
        llvm::none_of(Cx.File.Pragmas, [&](const Pragma &P) {
          return P.Text.covers(
              {Cx.Code.position(&E), Cx.Code.position(&E) + 1});
        }))
      Cx.Known.NamedFields.insert(Field);
  }
  Place P = field(Cx, Of, *Field);
  if (Field->getIdentifier())
    Cx.Refs.extend(Base, &E, P);
  else
    Cx.Refs.forward(Base, &E);
  return P;
}

static Place named(Context &Cx, const DeclRefExpr &E) {
  if (const auto *Binding = dyn_cast<BindingDecl>(E.getDecl())) {
    const Variable *Own = binding(Cx, *Binding);
    if (Own || (!Cx.Stack.inCallee() && Binding->getHoldingVar()))
      Cx.Result.Bindings.push_back({Binding->getNameAsString(),
                                    Cx.Tokens.offset(Binding->getLocation()),
                                    Cx.Code.position(&E)});
    if (Own)
      return {Own};
    return Binding->getBinding() ? place(Cx, Binding->getBinding()) : Place{};
  }
  const VarDecl *D = namedVariable(&E);
  if (!D)
    return {};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Cx.Stack.top().Function);
      !Cx.Stack.isSpelled() && Method && Method->getParent()->isLambda()) {
    llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
    FieldDecl *Unused = nullptr;
    Method->getParent()->getCaptureFields(Captures, Unused);
    if (const FieldDecl *Capture = Captures.lookup(E.getDecl())) {
      Cx.Known.UsedFields.insert(Capture);
      return field(Cx, Cx.Stack.top().Closure, *Capture);
    }
  }
  if (const Place *Bound = Cx.Stack.boundTo(*D)) {
    const Place P = *Bound;
    const bool HasName = Cx.Stack.isDeclaredInRegion(*D) && !D->isImplicit();
    if (HasName && P.isVariable() && (P.Var->IsObject || P.Var->Within))
      Cx.Refs.start(&E, variable(Cx, *D), P);
    // OpenMP finds a struct or a row by itself, inside the mapped array.
    else if (HasName && (!P.isElement() || P.IsVague ||
                         !(E.getType()->isRecordType() ||
                           E.getType()->isConstantArrayType()) ||
                         isStdComplex(E.getType())))
      access(Cx, {&variable(Cx, *D)}, Cx.AST.VoidPtrTy, &E);
    return P;
  }
  if (D->getTLSKind() != VarDecl::TLS_None)
    Cx.Code.effect(&E, "uses the thread-local variable " + quote(D->getName()));
  else if (D->hasGlobalStorage() &&
           (!Cx.Stack.isSpelled() ||
            (Cx.Stack.inCallee() && D->isStaticLocal() &&
             D->getDeclContext() != Cx.Site.Function)))
    return calleeGlobal(Cx, *D, &E);
  if (D->hasGlobalStorage() && D->getType()->isReferenceType() &&
      E.isNonOdrUse() == NOUR_Constant)
    Cx.Code.effect(&E, "uses the global reference " + quote(D->getName()) +
                           "; a local one would do");
  Variable &V = variable(Cx, *D);
  V.IsUsedQualified |= E.hasQualifier() && Cx.Stack.isSpelled();
  if (V.IsObject || isSplit(Cx, V) ||
      (Cx.Stack.inCallee() && V.IsGlobal && V.Is == Variable::Kind::Array &&
       !E.hasQualifier()))
    Cx.Refs.start(&E, V, {&V});
  return {&V};
}

static Place element(Context &Cx, const ArraySubscriptExpr &E) {
  const clang::Expr *Base = E.getBase();
  Place P = Base->getType()->isPointerType() ? value(Cx, Base).Pointee
                                             : decayed(Cx, place(Cx, Base));
  const bool IsPure = isPure(E.getIdx());
  if (!IsPure)
    P = pinned(Cx, P);
  P = promoted(Cx, moved(Cx, P, subscript(Cx, E.getIdx())));
  if (IsPure)
    Cx.Refs.extend(Base, &E, P);
  return P;
}

Place castPlace(Context &Cx, const CastExpr &E, Place P) {
  const CastKind Kind = E.getCastKind();
  const bool GoesUp =
      Kind == CK_DerivedToBase || Kind == CK_UncheckedDerivedToBase;
  const bool GoesDown = Kind == CK_BaseToDerived;
  if (Kind == CK_NoOp || (isObject(P) && (GoesUp || GoesDown)))
    return P;
  const bool IsBase = StringRef(P.Field).ends_with(ToBase);
  // Where a temporary points shows only once values are known.
  if (Kind == CK_LValueBitCast || isObject(P) ||
      (GoesDown && !IsBase &&
       !(P.isElement() && P.isWhole() && P.Var->root().IsTemporary)))
    return {};
  const CXXRecordDecl *Derived =
      behindPointer(GoesDown ? E.getType() : E.getSubExpr()->getType())
          ->getAsCXXRecordDecl();
  P.IsVague |= !GoesUp && !GoesDown;
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E.path()) {
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    if (Step->isVirtual())
      return {};
    Offset += Cx.AST.getASTRecordLayout(Derived)
                  .getBaseClassOffset(Base)
                  .getQuantity();
    Derived = Base;
  }
  if (!P.IsVague && !IsBase)
    P.Field += ((GoesDown ? StringRef(FromBase) : "") + ToBase).str();
  if (!P.IsVague)
    P.FieldOffset += GoesDown ? -Offset : Offset;
  return P;
}

static Place eitherPlace(Context &Cx, const ConditionalOperator &E) {
  const QualType T = E.getType();
  if (T.isConstQualified() && T->isArithmeticType())
    return materialize(Cx, choice(Cx, E), T);
  const Expr Test = condition(Cx, E.getCond());
  if (const std::optional<int64_t> Known = Test.constant())
    return place(Cx, *Known ? E.getTrueExpr() : E.getFalseExpr());
  // The address of either object is held in a pointer.
  const QualType Address = Cx.AST.getPointerType(T);
  const Variable *Chosen = isObjectType(T) ? &temporary(Cx, Address) : nullptr;
  auto Arm = [&](const clang::Expr *Operand) {
    if (Chosen)
      storeLeaf(Cx, {Chosen}, pointingTo(place(Cx, Operand)), Address);
    else
      libraryArgument(Cx, Operand, /*MayWrite=*/true);
  };
  Cx.Code.branch(
      Test, [&] { Arm(E.getTrueExpr()); }, [&] { Arm(E.getFalseExpr()); });
  return Chosen ? promoted(Cx, {Chosen, {0}}) : Place{};
}

Place place(Context &Cx, const clang::Expr *E) {
  E = E->IgnoreParens();
  Place P;
  if (!E->isGLValue()) {
    if (!E->getType()->isArrayType())
      return materialize(Cx, value(Cx, E), E->getType());
    P = {&temporary(Cx, E->getType())};
    initialize(Cx, P, E->getType(), E);
    return P;
  }
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
    return named(Cx, *Ref);
  if (const auto Found = Cx.Placeholders.find(E);
      Found != Cx.Placeholders.end())
    return Found->second;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return element(Cx, *Element);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return member(Cx, *Member);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Cx, *Call).Pointee;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return place(Cx, Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E)) {
    writtenElsewhere(Cx, E, [&] { P = place(Cx, Default->getExpr()); });
    return P;
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return place(Cx, Temporary->getSubExpr());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return place(Cx, Literal->getInitializer());
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->isTransparent())
    return place(Cx, List->getInit(0));
  if (isa<StringLiteral, PredefinedExpr>(E))
    return {&temporary(Cx, E->getType())};
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->getCastKind() == CK_UserDefinedConversion
               ? place(Cx, Cast->getSubExpr())
               : castPlace(Cx, *Cast, place(Cx, Cast->getSubExpr()));
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref) {
      P = promoted(Cx, value(Cx, Unary->getSubExpr()).Pointee);
      Cx.Refs.extend(Unary->getSubExpr(), E, P);
    } else if (Unary->isIncrementDecrementOp()) {
      step(Cx, *Unary, P);
    } else {
      P = place(Cx, Unary->getSubExpr());
      P.IsVague |= Unary->getOpcode() != UO_Extension;
    }
    return P;
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isAssignmentOp()) {
      assignment(Cx, *Binary, P);
      return P;
    }
    if (Binary->isCommaOp()) {
      discard(Cx, Binary->getLHS());
      return place(Cx, Binary->getRHS());
    }
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return eitherPlace(Cx, *Choice);
  otherValue(Cx, E);
  return P;
}

} // namespace looplift::lowering
