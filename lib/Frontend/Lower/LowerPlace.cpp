// Expressions that name memory, and reading and writing it.
#include "Lowering.h"
#include "clang/AST/RecordLayout.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

Place Lowering::moved(Place P, const Expr &Offset) {
  if (Offset.isFalse() || P.IsVague)
    return P;
  if (P.isVariable() && P.Var->Within && Routes[P.Var].Index)
    markIndexed(*P.Var->Within->Owner);
  if (!P.isElement() || !P.Field.empty())
    return {};
  P.Subscripts.back() = P.Subscripts.back() + Offset;
  return P;
}

Place Lowering::decayed(Place P, const clang::Expr *E) {
  if (P.isVariable() && P.isWhole())
    access(P, Context.VoidPtrTy, E);
  if (P.Var && P.isWhole() && P.Subscripts.size() < P.Var->rank())
    P.Subscripts.emplace_back(0);
  else
    P.IsVague = true;
  return P;
}

Place Lowering::allElements(const Place &P) {
  const Variable *Array = P.Var;
  if (P.isVariable() && Array->Within && Routes[Array].Index)
    Array = Array->Within->Owner;
  else if (!P.isElement() &&
           !(Array && (Array->Is == Variable::Kind::Array ||
                       (Array->Within && Array->Within->IsEmbedded))))
    return P;
  markIndexed(*Array);
  Place All{Array};
  for (unsigned I = 0; I < Array->rank(); ++I)
    All.Subscripts.push_back(Expr::unknown());
  return All;
}

Expr Lowering::subscript(const clang::Expr *Index) {
  return convert(value(Index), Index->getType(), Context.LongTy).Integer;
}

/// The condition that a pointer to \p Pointee is not null.
Expr Lowering::isSet(const Place &Pointee) {
  const Variable *Pointer = nullptr;
  if (Pointee.isElement() && Pointee == Place{Pointee.Var, {0}})
    Pointer = Pointee.Var;
  else if (Pointee.isVariable() && Pointee.Var->Within &&
           Routes[Pointee.Var].Index == 0)
    Pointer = Pointee.Var->Within->Owner;
  else if (isObject(Pointee))
    return 1;
  if (!Pointer)
    return truth(Expr::unknown());
  if (Pointer->Is == Variable::Kind::Array || Pointer == This)
    return 1;
  if (const Route &Way = Routes[Pointer]; Way.Declared && isSplit(*Pointer))
    Known.Tested.insert(Way.Declared);
  return truth(Pointer->value());
}

Access &Lowering::access(const Place &At, clang::QualType T,
                         const clang::Expr *E) {
  Access A{At, valueType(T, Context)};
  A.IsAtomic = InAtomic;
  if (IsText && T->isCharType())
    A.Type.AliasKey = "text";
  if (isa_and_present<clang::OpaqueValueExpr>(E))
    E = nullptr;
  A.Site = E ? E->getExprLoc().getRawEncoding() : 0;
  // A row that is copied or passed as a whole.
  while (At.isElement() && A.At.Subscripts.size() < At.Var->rank()) {
    A.At.Subscripts.push_back(Expr::unknown());
    A.Type = At.Var->Type;
  }
  // Base classes and unnamed members are in the field's name, but not in the
  // source.
  A.IsNameable = At.Field.empty() || !File.Text.IsCxx ||
                 (E && !inCallee() &&
                  llvm::StringRef(File.spell(E->IgnoreParenImpCasts()))
                      .ends_with(At.Field));
  const Variable *Array = At.Var && !At.Var->IsTemporary ? At.Var : nullptr;
  if (At.isVariable() && Array)
    A.Text = Array->Name + At.Field;
  else if (E && isSpelled() && File.spell(E->IgnoreParenImpCasts()) != ":")
    A.Text = File.spell(E->IgnoreParenImpCasts());
  else if (Array)
    A.Text = Array->Name + "[...]";
  else if (inCallee())
    A.Text = Frames[1].Function->getNameAsString() + "(...)";
  if (E && !inCallee() && E->isLValue() && !At.isVariable() &&
      !T->isArrayType() && E->getObjectKind() == clang::OK_Ordinary &&
      Context.hasSameUnqualifiedType(E->getType(), T)) {
    A.Lvalue = File.Tokens.ownText(E->getSourceRange());
    if (A.Lvalue.empty())
      std::tie(A.InMacro, A.InExpansion) =
          File.Tokens.expandedText(E->getSourceRange());
  }
  if (E) {
    const auto Found = Accumulators.find(E->IgnoreParenImpCasts());
    if (Found != Accumulators.end()) {
      std::tie(A.Reduction, A.Compares) = Found->second;
      A.Update = inCallee() ? nullptr : Updating;
    }
    A.NamedBy =
        isSpelled() ? MemberRefs.lookup(E->IgnoreParenImpCasts()) : nullptr;
  }
  Effect Synchronises;
  Synchronises.IsOpaque = Synchronises.IsUnseen = T->isAtomicType();
  if (T.isVolatileQualified() || T->isAtomicType())
    effect(E, "uses " + quote(A.Text) + ", which is volatile or atomic",
           Synchronises);
  return std::get<Access>(append(std::move(A), position(E)).Node);
}

Lowering::Value Lowering::load(const Place &From, clang::QualType T,
                               const clang::Expr *E) {
  if (isObjectType(T)) {
    const Place Own{&temporary(T.getUnqualifiedType())};
    copy(Own, From, T, Copy::All, E);
    return pointingTo(Own);
  }
  const ValueType Type = valueType(T, Context);
  const bool IsNamed = From.isVariable() && From.isWhole();
  const bool IsRow = T->isPointerType() && From.isElement() && !From.IsVague &&
                     T->getPointeeType()->isObjectType();
  const Variable *Loaded =
      (Type.isIntegral() && !IsNamed) || IsRow ? &temporary(T) : nullptr;
  Access &A = access(From, T, E);
  A.Result = Loaded;
  A.Slot.Offset = From.FieldOffset;
  if (IsRow)
    markIndexed(*Loaded);
  Value V;
  if (T.isVolatileQualified())
    return V;
  if (IsRow || (IsNamed && From.Var->Is == Variable::Kind::Pointer))
    V.Pointee = {IsRow ? Loaded : From.Var, {0}};
  else if (const std::optional<Expr> Entry =
               Type.isIntegral() ? tableValue(From) : std::nullopt)
    V = {*Entry};
  else if (Type.isIntegral())
    V = {(Loaded ? Loaded : From.Var)->value(),
         !Type.IsSigned && Type.Bits == 64};
  return V;
}

void Lowering::store(const Place &To, const Value &V, clang::QualType T,
                     const clang::Expr *E) {
  if (isObjectType(T))
    copy(To, V.Pointee.Var ? std::optional(V.Pointee) : std::nullopt, T,
         Copy::All, E);
  else
    storeLeaf(To, V, T, E);
}

Access &Lowering::storeLeaf(const Place &To, const Value &V, clang::QualType T,
                            const clang::Expr *E, bool IsRebinding) {
  const bool IsPointer =
      To.isVariable() && To.isWhole() && To.Var->Is == Variable::Kind::Pointer;
  if (To.isVariable() && To.Var->IsRebound && !IsRebinding) {
    Effect Hidden;
    Hidden.IsOpaque = IsPointer;
    effect(E, "assigns a member through a pointer that is itself assigned",
           Hidden);
  }
  Access &A = access(To, T, E);
  A.IsWrite = true;
  A.IsRebinding = IsRebinding;
  if (!To.isVariable() || !To.isWhole())
    return A;
  A.StoresFinite = V.IsFinite;
  if (A.Type.isIntegral())
    A.Stored = A.Type.Bits == 64 ? V.Integer : exact(V, T);
  else if (IsPointer && V.Pointee.isElement() && V.Pointee.isWhole() &&
           V.Pointee.Var->rank() - V.Pointee.Subscripts.size() ==
               To.Var->RowShape.size())
    A.Pointee = V.Pointee;
  if (IsPointer)
    rebind(*To.Var, V.Pointee);
  return A;
}

Place Lowering::materialize(const Value &V, clang::QualType T) {
  if (isObjectType(T) && isObject(V.Pointee))
    return V.Pointee;
  const Place Home{&temporary(T.getUnqualifiedType())};
  store(Home, V, T.getUnqualifiedType(), nullptr);
  return Home;
}

Place Lowering::pinned(Place P) {
  P = promoted(P);
  for (Expr &Subscript : P.Subscripts)
    if (!Subscript.constant())
      Subscript = materialize({Subscript}, Context.LongTy).Var->value();
  if (P.isElement() && P.Var->Is == Variable::Kind::Pointer &&
      !P.Var->IsConstant) {
    const clang::QualType T = Routes[P.Var].Type;
    Variable &Copy = temporary(T.getUnqualifiedType());
    Copy.RowShape = P.Var->RowShape;
    storeLeaf({&Copy}, pointingTo({P.Var, {0}}), Context.VoidPtrTy, nullptr);
    P.Var = &Copy;
  }
  return P;
}

Lowering::Value Lowering::pinned(const Value &V, clang::QualType T) {
  Value Kept = V;
  Kept.Pointee = pinned(V.Pointee);
  if (T->isIntegralOrEnumerationType() && !V.Integer.constant())
    Kept.Integer = materialize({V.Integer}, Context.LongTy).Var->value();
  return Kept;
}

/// Whether \p E is a variable, or is reached from one by members and subscripts
/// alone.
static bool isPlainPath(const clang::Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
    return isPlainPath(Member->getBase());
  if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(E))
    return isPlainPath(Element->getBase());
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
      Unary && Unary->getOpcode() == clang::UO_Deref)
    return isPlainPath(Unary->getSubExpr());
  if (const auto *Call = dyn_cast<clang::CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == clang::OO_Subscript)
    return isPlainPath(Call->getArg(0));
  return isa<clang::CXXThisExpr>(E) || namedVariable(E);
}

Place Lowering::member(const clang::MemberExpr &E) {
  const clang::Expr *Base = E.getBase();
  if (const auto *Static = dyn_cast<clang::VarDecl>(E.getMemberDecl())) {
    discard(Base);
    if (!isSpelled())
      return calleeGlobal(*Static, &E);
    Variable &V = variable(*Static);
    V.IsUsedQualified = true;
    mention(&E, V, {&V});
    return {&V};
  }
  const Place Of = E.isArrow() ? promoted(value(Base).Pointee) : place(Base);
  const auto *Field = dyn_cast<clang::FieldDecl>(E.getMemberDecl());
  if (!Field)
    return {};
  if (isSpelled() && !isPlainPath(Base)) {
    Effect Unusual;
    Unusual.NeedsSplitDirective = true;
    effect(&E, "takes a member of a computed object", Unusual);
  }
  if (isObject(Of)) {
    Known.UsedFields.insert(Field);
    if (isSpelled())
      Known.NamedFields.insert(Field);
  }
  Place P = field(Of, *Field);
  if (Field->getIdentifier())
    mention(Base, &E, P);
  else if (Stmt *Through = MemberRefs.lookup(Base->IgnoreParenImpCasts()))
    MemberRefs[&E] = Through;
  return P;
}

Place Lowering::named(const clang::DeclRefExpr &E) {
  if (const auto *Binding = dyn_cast<clang::BindingDecl>(E.getDecl())) {
    if (!inCallee() && Binding->getHoldingVar())
      Result.Bindings.push_back({Binding->getNameAsString(),
                                 File.Tokens.offset(Binding->getLocation()),
                                 position(&E)});
    return Binding->getBinding() ? place(Binding->getBinding()) : Place{};
  }
  const clang::VarDecl *D = namedVariable(&E);
  if (!D)
    return {};
  if (const auto *Method =
          dyn_cast<clang::CXXMethodDecl>(Frames.back().Function);
      !isSpelled() && Method && Method->getParent()->isLambda()) {
    llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
    clang::FieldDecl *Unused = nullptr;
    Method->getParent()->getCaptureFields(Captures, Unused);
    if (const clang::FieldDecl *Capture = Captures.lookup(E.getDecl())) {
      Known.UsedFields.insert(Capture);
      return field(Frames.back().Closure, *Capture);
    }
  }
  if (const Place *Bound = boundTo(*D)) {
    const Place P = *Bound;
    const bool HasName = Frames.front().Locals.contains(D) && !D->isImplicit();
    if (HasName && P.isVariable() && (P.Var->IsObject || P.Var->Within))
      mention(&E, variable(*D), P);
    // OpenMP finds a struct or a row by itself, inside the mapped array.
    else if (HasName && (!P.isElement() || P.IsVague ||
                         !(E.getType()->isRecordType() ||
                           E.getType()->isConstantArrayType()) ||
                         isStdComplex(E.getType())))
      access({&variable(*D)}, Context.VoidPtrTy, &E);
    return P;
  }
  if (D->getTLSKind() != clang::VarDecl::TLS_None)
    effect(&E, "uses the thread-local variable " + quote(D->getName()));
  else if (D->hasGlobalStorage() &&
           (!isSpelled() || (inCallee() && D->isStaticLocal() &&
                             D->getDeclContext() != Site.Function)))
    return calleeGlobal(*D, &E);
  if (D->hasGlobalStorage() && D->getType()->isReferenceType() &&
      E.isNonOdrUse() == clang::NOUR_Constant)
    effect(&E, "uses the global reference " + quote(D->getName()) +
                   "; a local one would do");
  Variable &V = variable(*D);
  V.IsUsedQualified |= E.hasQualifier() && isSpelled();
  if (V.IsObject || isSplit(V) ||
      (inCallee() && V.IsGlobal && V.Is == Variable::Kind::Array &&
       !E.hasQualifier()))
    mention(&E, V, {&V});
  return {&V};
}

Place Lowering::element(const clang::ArraySubscriptExpr &E) {
  const clang::Expr *Base = E.getBase();
  Place P = Base->getType()->isPointerType() ? value(Base).Pointee
                                             : decayed(place(Base));
  const bool IsPure = isPure(E.getIdx());
  if (!IsPure)
    P = pinned(P);
  P = promoted(moved(P, subscript(E.getIdx())));
  if (IsPure)
    mention(Base, &E, P);
  return P;
}

/// \p P, an object or what a pointer leads to, as a base or a derived class.
Place Lowering::castPlace(const clang::CastExpr &E, Place P) {
  const clang::CastKind Kind = E.getCastKind();
  const bool ToBase = Kind == clang::CK_DerivedToBase ||
                      Kind == clang::CK_UncheckedDerivedToBase;
  if (Kind == clang::CK_NoOp ||
      (isObject(P) && (ToBase || Kind == clang::CK_BaseToDerived)))
    return P;
  if (Kind == clang::CK_LValueBitCast || Kind == clang::CK_BaseToDerived ||
      isObject(P))
    return {};
  const clang::QualType From = E.getSubExpr()->getType();
  const clang::CXXRecordDecl *Derived =
      (From->isPointerType() ? From->getPointeeType() : From)
          ->getAsCXXRecordDecl();
  P.IsVague |= !ToBase;
  for (const clang::CXXBaseSpecifier *Step : E.path()) {
    const clang::CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    if (Step->isVirtual())
      return {};
    if (!P.IsVague) {
      P.Field += "." + Base->getNameAsString();
      P.FieldOffset += Context.getASTRecordLayout(Derived)
                           .getBaseClassOffset(Base)
                           .getQuantity();
    }
    Derived = Base;
  }
  return P;
}

Place Lowering::eitherPlace(const clang::ConditionalOperator &E) {
  const clang::QualType T = E.getType();
  if (T.isConstQualified() && T->isArithmeticType())
    return materialize(choice(E), T);
  const Expr Test = condition(E.getCond());
  if (const std::optional<int64_t> Known = Test.constant())
    return place(*Known ? E.getTrueExpr() : E.getFalseExpr());
  // The address of either is held in a pointer.
  const clang::QualType Address = Context.getPointerType(T);
  if (!isObjectType(T)) {
    branch(
        Test, [&] { libraryArgument(E.getTrueExpr(), true); },
        [&] { libraryArgument(E.getFalseExpr(), true); });
    return {};
  }
  const Variable &Chosen = temporary(Address);
  auto Arm = [&](const clang::Expr *Operand) {
    storeLeaf({&Chosen}, pointingTo(place(Operand)), Address, nullptr);
  };
  branch(Test, [&] { Arm(E.getTrueExpr()); }, [&] { Arm(E.getFalseExpr()); });
  return promoted({&Chosen, {0}});
}

Place Lowering::place(const clang::Expr *E) {
  E = E->IgnoreParens();
  Place P;
  if (!E->isGLValue()) {
    if (!E->getType()->isArrayType())
      return materialize(value(E), E->getType());
    P = {&temporary(E->getType())};
    initialize(P, E->getType(), E);
    return P;
  }
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E))
    return named(*Ref);
  if (const auto Found = Placeholders.find(E); Found != Placeholders.end())
    return Found->second;
  if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(E))
    return element(*Element);
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
    return member(*Member);
  if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    return call(*Call).Pointee;
  if (const auto *Full = dyn_cast<clang::FullExpr>(E))
    return place(Full->getSubExpr());
  if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(E)) {
    writtenElsewhere(E, [&] { P = place(Default->getExpr()); });
    return P;
  }
  if (const auto *Temporary = dyn_cast<clang::MaterializeTemporaryExpr>(E))
    return place(Temporary->getSubExpr());
  if (const auto *Literal = dyn_cast<clang::CompoundLiteralExpr>(E))
    return place(Literal->getInitializer());
  if (const auto *List = dyn_cast<clang::InitListExpr>(E);
      List && List->isTransparent())
    return place(List->getInit(0));
  if (isa<clang::StringLiteral, clang::PredefinedExpr>(E))
    return {&temporary(E->getType())};
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    return Cast->getCastKind() == clang::CK_UserDefinedConversion
               ? place(Cast->getSubExpr())
               : castPlace(*Cast, place(Cast->getSubExpr()));
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E)) {
    if (Unary->getOpcode() == clang::UO_Deref) {
      P = promoted(value(Unary->getSubExpr()).Pointee);
      mention(Unary->getSubExpr(), E, P);
    } else if (Unary->isIncrementDecrementOp()) {
      step(*Unary, P);
    } else {
      P = place(Unary->getSubExpr());
      P.IsVague |= Unary->getOpcode() != clang::UO_Extension;
    }
    return P;
  }
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E)) {
    if (Binary->isAssignmentOp()) {
      assignment(*Binary, P);
      return P;
    }
    if (Binary->isCommaOp()) {
      discard(Binary->getLHS());
      return place(Binary->getRHS());
    }
  }
  if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E))
    return eitherPlace(*Choice);
  other(E);
  return P;
}

} // namespace looplift
