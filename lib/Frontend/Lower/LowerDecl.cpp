// Makes the variables that declarations and temporaries stand for.
#include "Facts/HeapOrigins.h"
#include "Lowering.h"
#include "clang/AST/Attr.h"

namespace looplift::lowering {

bool neverChanges(Context &Cx, const VarDecl &V) {
  const QualType T = V.getType();
  if (T->isReferenceType() || T.isVolatileQualified())
    return false;
  if (T.isConstant(Cx.AST))
    return true;
  return !Cx.Uses.of(V).IsAssigned &&
         !(V.hasGlobalStorage() && V.hasLinkage() && V.isExternallyVisible());
}

/// Whether a device can make an object of \p Class from nothing.
static bool hasUsableDefault(const CXXRecordDecl &Class) {
  return Class.hasDefaultConstructor() &&
         llvm::all_of(Class.ctors(), [](const CXXConstructorDecl *C) {
           return !C->isDefaultConstructor() ||
                  (C->getAccess() == AS_public && !C->isDeleted() &&
                   (!C->isUserProvided() || C->hasTrivialBody()));
         });
}

static Variable shaped(Context &Cx, QualType T, const std::string &Name) {
  Variable V;
  V.Name = Name;
  auto Length = [&](const ArrayType &Array,
                    const std::string &Text) -> std::optional<Expr> {
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(&Array))
      return Expr(Fixed->getSExtSize());
    const auto *Variable = dyn_cast<VariableArrayType>(&Array);
    if (!Variable || !Variable->getSizeExpr())
      return std::nullopt;
    if (std::optional<Expr> Known = fixedValue(Cx, Variable->getSizeExpr()))
      return Known;
    if (Cx.Stack.inCallee() || Name.empty())
      return Expr::unknown();
    return Expr::opaque("(long)(sizeof " + Text + " / sizeof " + Text + "[0])",
                        {});
  };
  if (const ArrayType *Array = Cx.AST.getAsArrayType(T)) {
    V.Is = Variable::Kind::Array;
    V.IsOwnObject = true;
    if (const std::optional<Expr> Count = Length(*Array, Name))
      V.Bounds = {0, *Count - 1};
    T = Array->getElementType();
  } else if (!pointeeOf(T).isNull()) {
    V.Is = Variable::Kind::Pointer;
    V.IsRestrict = T.isRestrictQualified();
    T = pointeeOf(T);
  } else {
    V.IsObject = isObjectType(T);
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (V.IsObject && T.isTriviallyCopyableType(Cx.AST) &&
        (!Class || hasUsableDefault(*Class))) {
      unsigned Count = 0;
      forEachField(*definitionOf(T),
                   [&](const FieldDecl &, int64_t) { ++Count; });
      V.MemberCount = Count;
    }
    if (const auto Lambda = Cx.Restated.find(Class);
        Lambda != Cx.Restated.end())
      V.Lambda = Lambda->second.second;
    else
      V.NeedsClangLayout = Class && hasUnspecifiedLayout(*Class);
  }
  for (std::string Row = Name + "[0]"; V.Is != Variable::Kind::Scalar;
       Row += "[0]") {
    const std::optional<Container> C = containerOf(T);
    if (const ArrayType *Array = Cx.AST.getAsArrayType(T)) {
      V.RowShape.push_back(Length(*Array, Row).value_or(Expr::unknown()));
      T = Array->getElementType();
    } else if (C && C->IsEmbedded) {
      V.RowShape.emplace_back(C->FixedLength.value_or(0));
      V.HasClassRows = true;
      T = C->Element;
    } else {
      break;
    }
  }
  V.Type = valueType(T, Cx.AST);
  return V;
}

Variable &newVariable(Context &Cx, QualType T, const std::string &Name,
                      const ValueDecl *D) {
  Variable &V = Cx.Vars.add(shaped(Cx, T, Name), {T, D, Name});
  if (!T->isIncompleteType() && T->isObjectType() && T->isConstantSizeType())
    V.Bytes = Cx.AST.getTypeSizeInChars(T).getQuantity();
  V.IsIterator = V.Is == Variable::Kind::Pointer && !T->isPointerType();
  V.IsTestedForNull =
      V.Is == Variable::Kind::Pointer && Cx.Known.Tested.contains(D);
  return V;
}

Variable &temporary(Context &Cx, QualType T) {
  Variable &V = newVariable(Cx, T, "");
  V.Name = "temporary";
  V.IsTemporary = true;
  V.Scope = Cx.Here.TemporaryScope;
  return V;
}

static bool isLiveOut(Context &Cx, const VarDecl &V) {
  const VariableUsage &U = Cx.Uses.of(V);
  const Span Text = Cx.Site.Text;
  return llvm::any_of(U.Reads, [&](unsigned At) {
    return (At >= Text.End || (At < Text.Begin && Cx.Result.MayRepeat)) &&
           (Cx.HasLabels || !U.isReassigned(Text, At));
  });
}

static bool isFreshAllocation(const clang::Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0;
  const FunctionDecl *F = directCallee(E);
  return F && libraryRole(*F) == LibraryRole::Host &&
         llvm::is_contained({"malloc", "calloc", "aligned_alloc"},
                            libraryName(*F));
}

static void describe(Context &Cx, const VarDecl &D, Variable &V) {
  V.IsReference = D.getType()->isReferenceType();
  V.IsGlobal = D.hasGlobalStorage();
  V.IsConstant = neverChanges(Cx, D);
  V.IsRegister = D.getStorageClass() == SC_Register;
  if (V.IsRegister && !Cx.Stack.inCallee() && !D.hasAttr<AsmLabelAttr>())
    if (const Span Keyword =
            Cx.Tokens.registerBefore(D.getBeginLoc(), D.getLocation());
        !Keyword.empty())
      Cx.Result.Registers.push_back(Keyword);
  const VariableUsage &U = Cx.Uses.of(D);
  V.IsExposed = V.IsReference || U.Escapes || (U.IsCaptured && !V.IsConstant) ||
                (V.IsGlobal && D.hasLinkage() && D.isExternallyVisible());
  if (V.Is == Variable::Kind::Array) {
    V.IsUsedQualified = U.IsUnseen;
    V.MeasuredAt = U.Measures;
  }
  V.IsLiveOut = V.IsGlobal || V.IsExposed || U.IsCaptured ||
                (Cx.Stack.isSpelled() && isLiveOut(Cx, D));
  V.MayBeInElement = V.IsReference && V.IsObject &&
                     mayBeInElement(Cx, D.getType().getNonReferenceType());
  V.IsFolded = V.Is == Variable::Kind::Pointer &&
               D.getType().isConstQualified() && !isa<ParmVarDecl>(D) &&
               D.hasInit() && D.getInit()->isEvaluatable(Cx.AST);
  if (Cx.File.Heap && V.Is == Variable::Kind::Pointer && !V.Type.HoldsAddress)
    V.FromHeap = Cx.File.Heap->of(D);
  if (V.IsReference)
    V.IsOwnObject = false;
  else if (V.Is == Variable::Kind::Pointer)
    V.IsOwnObject = V.IsConstant && D.isLocalVarDecl() && D.hasInit() &&
                    !Cx.HasLabels && isFreshAllocation(D.getInit());
}

Variable &variable(Context &Cx, const VarDecl &Declared) {
  const VarDecl &D = *Declared.getCanonicalDecl();
  if (Variable *const *Local = Cx.Stack.find(&Frame::Locals, D))
    return **Local;
  Variable *V = Cx.Vars.Outer.lookup(&D);
  if (!V) {
    PrintingPolicy Policy = Cx.AST.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    std::string Name = D.isLocalVarDeclOrParm() ? D.getNameAsString() : "";
    if (llvm::raw_string_ostream OS(Name); !D.isLocalVarDeclOrParm())
      D.printQualifiedName(OS, Policy);
    const VarDecl &Latest = *D.getMostRecentDecl();
    V = &newVariable(Cx, Latest.getType().getNonReferenceType(), Name, &D);
    V->IsTemporary = true;
    describe(Cx, Latest, *V);
    Cx.Vars.Outer[&D] = V;
  }
  if (Cx.Stack.isSpelled() && V->IsTemporary && !V->Name.empty())
    for (Variable &Under : llvm::drop_begin(Cx.Result.variables(), V->Id))
      Under.IsTemporary &= !Under.isUnder(*V);
  return *V;
}

static bool isCaptured(Context &Cx, const BindingDecl &Name) {
  return anyUnder(Cx.Site.Function->getBody(), [&](const clang::Stmt *S) {
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    return Use && Use->getDecl() == &Name &&
           Use->refersToEnclosingVariableOrCapture();
  });
}

Variable *binding(Context &Cx, const BindingDecl &Name) {
  const QualType T = Name.getType();
  const auto *Whole = dyn_cast_or_null<VarDecl>(Name.getDecomposedDecl());
  if (Cx.Stack.inCallee() || !Whole || !Whole->hasLocalStorage() ||
      Whole->getType()->isReferenceType() || T.isVolatileQualified() ||
      !(T->isRealType() ||
        (T->isPointerType() && T->getPointeeType()->isRealType())) ||
      Name.getBinding()->refersToBitField() || isCaptured(Cx, Name) ||
      !(Whole->getType()->isArrayType() ||
        Whole->getType()->isStandardLayoutType()))
    return nullptr;
  Variable *&V = Cx.Vars.Bindings[&Name];
  if (!V) {
    V = &newVariable(Cx, T, Name.getNameAsString(), &Name);
    V->IsConstant = T.isConstQualified();
    V->IsExposed = V->IsLiveOut = true;
  }
  return V;
}

static void declareBindings(Context &Cx, const DecompositionDecl &Whole) {
  for (const BindingDecl *Name : Whole.bindings()) {
    if (const VarDecl *Holder = Name->getHoldingVar())
      declare(Cx, *Holder);
    Variable *V = binding(Cx, *Name);
    if (!V)
      continue;
    const Value First = read(Cx, Name->getBinding());
    V->Scope = Cx.Here.DeclarationScope;
    V->DeclaredAt = &Cx.Code.append(Declaration{V, V->Name, Cx.Here.BlockEnd},
                                    Cx.Code.current().At);
    store(Cx, {V}, First, Name->getType().getUnqualifiedType());
  }
}

void declarations(Context &Cx, const DeclStmt &S) {
  for (const Decl *D : S.decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (V && !V->hasGlobalStorage()) {
      declare(Cx, *V);
      if (const auto *Whole = dyn_cast<DecompositionDecl>(V))
        declareBindings(Cx, *Whole);
      continue;
    }
    const auto *Named = dyn_cast<NamedDecl>(D);
    Cx.Code.append(Declaration{nullptr, Named ? Named->getNameAsString() : "",
                               Cx.Here.BlockEnd},
                   &S);
    if (V && !(Cx.Stack.inCallee() && V->getType().isConstant(Cx.AST) &&
               V->hasInit() &&
               V->getInit()->isConstantInitializer(Cx.AST, /*ForRef=*/false))) {
      // A copy of the declaration would be another variable.
      Effect &E = Cx.Code.effect(&S, "declares the static variable " +
                                         quote(V->getName()));
      E.IsBarrier = !Cx.Stack.inCallee();
      E.IsOpaque = V->hasInit() && !V->getInit()->isEvaluatable(Cx.AST);
      E.IsOnce = true;
    }
  }
}

static bool isAheadOfRowUser(Context &Cx, const VarDecl &D) {
  const Span Scope{Cx.Tokens.offset(D.getLocation()), Cx.Here.BlockEnd};
  return llvm::any_of(Cx.File.RowUsers,
                      [&](unsigned At) { return Scope.covers({At, At}); });
}

/// Whether the local name \p D for an element of type \p T, such as one level
/// of a multigrid, is best taken for an object by itself, as a parameter is. No
/// kernel can need to pick the element outside all loops, or ahead of a loop
/// that is in no kernel.
static bool namesPickedObject(Context &Cx, const VarDecl &D, QualType T) {
  return !Cx.Stack.inCallee() && isObjectType(T) && holdsAddress(T) &&
         !containerOf(T) &&
         ((!Cx.Site.Marker && Cx.Stack.top().Breakable.empty()) ||
          isAheadOfRowUser(Cx, D));
}

static Variable &declareName(Context &Cx, const VarDecl &D, QualType T,
                             bool IsOwner = false) {
  Variable &V = newVariable(Cx, T, D.getNameAsString(), &D);
  describe(Cx, D, V);
  V.IsReference = false;
  V.IsTemporary = Cx.Stack.inCallee() || D.isImplicit() || V.Name.empty();
  V.Scope = Cx.Here.DeclarationScope;
  if (Cx.Stack.inCallee())
    V.IsLiveOut = V.IsConstant = false;
  Cx.Stack.top().Locals[D.getCanonicalDecl()] = &V;
  const bool Outlives = V.IsExposed || D.needsDestruction(Cx.AST);
  Stmt &At = Cx.Code.append(
      Declaration{&V, Cx.Stack.inCallee() ? "" : V.Name,
                  Outlives ? Cx.Here.BlockEnd : Cx.Uses.of(D).LastUse},
      Cx.Code.current().At);
  V.DeclaredAt = &At;
  if (Declaration &Own = std::get<Declaration>(At.Node);
      !Cx.Stack.inCallee() && IsOwner) {
    if (holdsArray(T))
      Own.Owns.push_back(&V);
    findOwned(Cx, {&V}, T, Own);
    Own.OwnsMore |= V.IsTemporary && !Own.Owns.empty();
    Own.HasDestructor = D.hasAttr<CleanupAttr>() ||
                        (D.needsDestruction(Cx.AST) && !hasPlainDestructor(T));
  }
  return V;
}

static void declareReference(Context &Cx, const VarDecl &D,
                             const Place &Target) {
  const QualType T = D.getType().getNonReferenceType();
  const std::optional<Container> C = containerOf(T);
  // Which object this is depends on the run, so the name gets parts of its own.
  const bool IsChosen = isObject(Target)
                            ? Target.Var->IsRebound
                            : Target.isElement() && C && !C->IsEmbedded &&
                                  !holdsAddress(C->Element);
  const bool IsPicked = Target.isElement() && namesPickedObject(Cx, D, T);
  if ((IsChosen || IsPicked) && !Cx.Stack.inCallee() && !D.isImplicit()) {
    Variable &V = declareName(Cx, D, T);
    V.IsReference = V.IsRebound = true;
    V.MayBeInElement |= IsPicked;
    copy(Cx, Place{&V}, IsPicked ? std::nullopt : std::optional(Target), T,
         Copy::Rebind);
    return;
  }
  const Place Fixed = pinned(Cx, Target);
  // The reference itself is held as a pointer, so that its uses can be seen.
  declareName(Cx, D, Cx.AST.VoidPtrTy).IsReference = true;
  Cx.Stack.top().Bound[D.getCanonicalDecl()] = Fixed;
}

void declare(Context &Cx, const VarDecl &D) {
  const clang::Expr *Init = D.getInit();
  QualType T = D.getType();
  if (Init && T->isReferenceType())
    if (const auto *Extended = dyn_cast<MaterializeTemporaryExpr>(
            isa<FullExpr>(Init) ? cast<FullExpr>(Init)->getSubExpr() : Init)) {
      Init = Extended->getSubExpr();
      T = T.getNonReferenceType();
    }
  for (QualType Part = T; Part->isVariablyModifiedType();) {
    const auto *Array = Cx.AST.getAsVariableArrayType(Part);
    if (Array && Array->getSizeExpr())
      discard(Cx, Array->getSizeExpr());
    Part = Part->isArrayType() ? Cx.AST.getAsArrayType(Part)->getElementType()
                               : Part->getPointeeType();
    if (Part.isNull())
      break;
  }
  if (T->isVariableArrayType())
    Cx.Code.effect(nullptr,
                   "declares the variable-length array " + quote(D.getName()));

  const bool IsBound =
      T->isReferenceType() || (Cx.Stack.inCallee() && Init &&
                               T->isPointerType() && neverChanges(Cx, D));
  if (IsBound) {
    declareReference(Cx, D,
                     !Init                  ? Place{}
                     : T->isReferenceType() ? place(Cx, Init)
                                            : value(Cx, Init).Pointee);
    return;
  }
  const Place Own{&declareName(Cx, D, T, /*IsOwner=*/true)};
  if (Init && T->isPointerType() &&
      namesPickedObject(Cx, D, T->getPointeeType())) {
    const Value First = value(Cx, Init);
    Cx.Vars.route(*Own.Var).IsPicked =
        First.Pointee.isElement() && isAheadOfRowUser(Cx, D);
    store(Cx, Own, First.Pointee.isElement() ? Value{} : First, T);
  } else if (Init) {
    initialize(Cx, Own, T, Init);
  }
}

} // namespace looplift::lowering
