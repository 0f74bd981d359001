// Copies and initialises whole objects part by part.
#include "Lowering.h"

namespace looplift::lowering {

// An array of pointers or objects that is longer is copied as a whole.
constexpr int64_t MaxCopiedElements = 16;

static void copyLeaf(Context &Cx, const std::optional<Place> &To,
                     const std::optional<Place> &From, QualType T, Copy How) {
  // An element has been read as a whole, so only values that are followed
  // matter.
  const bool Reads =
      From &&
      (From->isVariable() ||
       (To && (T->isPointerType() || T->isIntegralOrEnumerationType())));
  const Value V = Reads ? load(Cx, *From, T) : Value{};
  if (!To || !To->Var)
    return;
  Access &Write = storeLeaf(Cx, *To, V, T, nullptr, How == Copy::Rebind);
  Write.CopyOf = Reads && isWholeVariable(*From) ? From->Var : nullptr;
}

static void copyArray(Context &Cx, const std::optional<Place> &To,
                      const std::optional<Place> &From, Copy How) {
  auto IsArray = [](const std::optional<Place> &P) {
    return P && isWholeVariable(*P);
  };
  if (!IsArray(To) && !IsArray(From))
    return;
  const Variable &Array = *(IsArray(To) ? To : From)->Var;
  const int64_t Length =
      Array.Bounds ? Array.Bounds->length().constant().value_or(0) : 0;
  if (IsArray(To) && IsArray(From) &&
      isSplit(Cx, *To->Var) != isSplit(Cx, *From->Var)) {
    markIndexed(Cx, *To->Var);
    markIndexed(Cx, *From->Var);
  } else if (isSplit(Cx, Array) && Length <= MaxCopiedElements) {
    for (int64_t I = 0; I < Length; ++I) {
      auto Element = [&](const std::optional<Place> &P) {
        return IsArray(P) ? std::optional(Place{&elementPart(Cx, *P->Var, I)})
                          : std::nullopt;
      };
      copy(Cx, Element(To), Element(From),
           Cx.Vars.route(elementPart(Cx, Array, I)).Type, How);
    }
    return;
  }
  markIndexed(Cx, Array);
  if (How == Copy::Rebind) {
    if (IsArray(To))
      storeLeaf(Cx, *To, From ? pointingTo(decayed(Cx, *From)) : Value{},
                Cx.AST.VoidPtrTy, nullptr, true);
    return;
  }
  const QualType Element = behindPointer(Cx.Vars.route(Array).Type);
  if (IsArray(From))
    access(Cx, allElements(Cx, decayed(Cx, *From)), Element);
  if (IsArray(To))
    access(Cx, allElements(Cx, decayed(Cx, *To)), Element).IsWrite = true;
}

void copy(Context &Cx, std::optional<Place> To, std::optional<Place> From,
          QualType T, Copy How, const clang::Expr *E) {
  if (T->isArrayType())
    return copyArray(Cx, To, From, How);
  if (!isObjectType(T))
    return copyLeaf(Cx, To, From, T, How);
  // Inside an element, the parts have been accessed with the whole.
  if (From && !isObject(*From) &&
      (E || From->Field.empty() || !From->isElement()))
    access(Cx, *From, T, E);
  if (From && !isObject(*From) && (!From->isElement() || From->IsVague))
    From.reset();
  const std::optional<Place> Whole =
      To && !isObject(*To) ? std::exchange(To, std::nullopt) : std::nullopt;
  auto Each = [&](QualType Type,
                  llvm::function_ref<Place(const Place &)> Select) {
    copy(Cx, To ? std::optional(Select(*To)) : To,
         From ? std::optional(Select(*From)) : From, Type, How);
  };
  if (const std::optional<Container> C = containerOf(T); C && C->IsEmbedded) {
    copyArray(Cx, To ? std::optional(storage(Cx, *To, *C)) : To,
              From ? std::optional(storage(Cx, *From, *C)) : From, How);
  } else if (C) {
    const Value First =
        From ? pointingTo(firstElement(Cx, *From, *C)) : Value{};
    if (To)
      storeLeaf(Cx, storage(Cx, *To, *C), First, Cx.AST.VoidPtrTy, nullptr,
                How == Copy::Rebind);
    if (C->LengthOffset)
      Each(Cx.AST.getSizeType(),
           [&](const Place &P) { return length(Cx, P, *C); });
  } else if (!Cx.Restated.contains(T->getAsCXXRecordDecl())) {
    forEachField(*definitionOf(T), [&](const FieldDecl &F, int64_t) {
      if (!F.isUnnamedBitField() &&
          (How == Copy::All || Cx.Known.UsedFields.contains(&F)))
        Each(storedType(F), [&](const Place &P) { return ownField(Cx, P, F); });
    });
  }
  if (Whole)
    access(Cx, *Whole, T, E).IsWrite = true;
}

void rebind(Context &Cx, const Variable &Pointer, const Place &Target) {
  if (!isSplit(Cx, Pointer)) {
    // The elements of a small array must not be parts as well.
    if (Target.Var && !isObject(Target))
      allElements(Cx, Target);
    return;
  }
  if (const ValueDecl *D = Cx.Vars.route(Pointer).Declared; D && !Pointer.Scope)
    Cx.Known.Assigned.insert(D);
  const Place Own = promoted(Cx, {&Pointer, {0}});
  Place Source = promoted(Cx, Target);
  if (Source.isElement() || (Source.Var && !Source.isWhole()))
    markIndexed(Cx, Pointer);
  if (!Own.isVariable() || Source.isElement())
    return;
  const QualType T = Cx.Vars.route(*Own.Var).Type;
  // In `p = p->next`, the source is among the parts that change.
  if (Source.Var && Source.Var->isUnder(Pointer)) {
    Variable &Held = temporary(Cx, T.getUnqualifiedType());
    Held.IsRebound = true;
    Cx.Vars.route(Held).Hops = Cx.Vars.route(*Source.Var).Hops;
    copy(Cx, Place{&Held}, Source, T, Copy::Rebind);
    Source = {&Held};
  }
  copy(Cx, Own, Source.Var ? std::optional(Source) : std::nullopt, T,
       Copy::Rebind);
}

void initialize(Context &Cx, const Place &Target, QualType T,
                const clang::Expr *Init) {
  if (T->isReferenceType()) {
    storeLeaf(Cx, Target, pointingTo(place(Cx, Init)), Cx.AST.VoidPtrTy);
    return;
  }
  if (!T->isArrayType()) {
    store(Cx, Target, value(Cx, Init), T);
    return;
  }
  const auto *List = dyn_cast<InitListExpr>(Init->IgnoreImplicit());
  if (List && Target.isVariable() && isSplit(Cx, *Target.Var) &&
      !List->hasArrayFiller()) {
    for (const auto &[Index, Item] : llvm::enumerate(List->inits()))
      initialize(Cx,
                 {&elementPart(Cx, *Target.Var, static_cast<int64_t>(Index))},
                 Item->getType(), Item);
    return;
  }
  std::optional<Place> From;
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init))
    From = place(Cx, Loop->getCommonExpr()->getSourceExpr());
  else if (List || !Init->isGLValue())
    value(Cx, Init);
  if (From && !From->isVariable())
    access(Cx, *From, T);
  if (isWholeVariable(Target))
    copyArray(Cx, Target, From, Copy::All);
  else
    access(Cx, Target, T).IsWrite = true;
}

Value initializerList(Context &Cx, const InitListExpr &List) {
  const QualType T = List.getType();
  if (List.getNumInits() == 1 && (T->isScalarType() || List.isTransparent()))
    return value(Cx, List.getInit(0));
  if (!isObjectType(T)) {
    for (const clang::Expr *Init : List.inits())
      if (Init)
        value(Cx, Init);
    return T->isIntegerType() ? Value{0} : Value{};
  }
  const Place Own{&temporary(Cx, T.getUnqualifiedType())};
  copy(Cx, Own, std::nullopt, T, Copy::Used);
  // A default member initialiser may use the members before it.
  const SaveAndRestore Self(Cx.Here.Initializing, Own);
  ArrayRef<clang::Expr *> Inits = List.inits();
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Inits.empty()) {
        initialize(Cx, Own, Base.getType(), Inits.front());
        Inits = Inits.drop_front();
      }
  for (const FieldDecl *F : definitionOf(T)->fields())
    if (!F->isUnnamedBitField() && !Inits.empty()) {
      initialize(Cx, ownField(Cx, Own, *F), F->getType(), Inits.front());
      Inits = Inits.drop_front();
    }
  return pointingTo(Own);
}

Value closure(Context &Cx, const LambdaExpr &Lambda) {
  const Place Own{&temporary(Cx, Lambda.getType())};
  if (const std::optional<LambdaText> &Text = Own.Var->Lambda) {
    Cx.Code.append(MemberRef{Own.Var, {{Own.Var, Text->Captures, {}}}},
                   &Lambda);
    return pointingTo(Own);
  }
  // The body has names that no kernel could replace.
  if (Cx.Stack.isSpelled() &&
      llvm::any_of(Lambda.captures(), [&](const LambdaCapture &Capture) {
        return !Capture.capturesVariable() ||
               isObjectType(
                   Capture.getCapturedVar()->getType().getNonReferenceType());
      }))
    Cx.Code.effect(&Lambda,
                   "defines a lambda that copies or changes what it captures");
  for (const auto &[F, Init] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    if (Init)
      initialize(Cx, ownField(Cx, Own, *F), F->getType(), Init);
  return pointingTo(Own);
}

} // namespace looplift::lowering
