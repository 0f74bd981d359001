#include "Facts/HeapOrigins.h"
#include "Lowering.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

bool Lowering::neverChanges(const clang::VarDecl &V) const {
  const clang::QualType T = V.getType();
  if (T->isReferenceType() || T.isVolatileQualified())
    return false;
  if (T.isConstant(Context))
    return true;
  return !Uses.of(V).IsAssigned &&
         !(V.hasGlobalStorage() && V.hasLinkage() && V.isExternallyVisible());
}

/// Whether a device can make an object of \p Class from nothing.
static bool hasUsableDefault(const clang::CXXRecordDecl &Class) {
  return Class.hasDefaultConstructor() &&
         llvm::all_of(Class.ctors(), [](const clang::CXXConstructorDecl *C) {
           const auto *Body =
               llvm::dyn_cast_or_null<clang::CompoundStmt>(C->getBody());
           return !C->isDefaultConstructor() ||
                  (C->getAccess() == clang::AS_public && !C->isDeleted() &&
                   (!C->isUserProvided() || (Body && Body->body_empty())));
         });
}

Variable Lowering::shaped(clang::QualType T, const std::string &Name) {
  Variable V;
  V.Name = Name;
  auto Length = [&](const clang::ArrayType &Array,
                    const std::string &Text) -> std::optional<Expr> {
    if (const auto *Fixed = dyn_cast<clang::ConstantArrayType>(&Array))
      return Expr(Fixed->getSExtSize());
    const auto *Variable = dyn_cast<clang::VariableArrayType>(&Array);
    if (!Variable || !Variable->getSizeExpr())
      return std::nullopt;
    if (std::optional<Expr> Known = fixedValue(Variable->getSizeExpr()))
      return Known;
    if (inCallee() || Name.empty())
      return Expr::unknown();
    return Expr::opaque("(long)(sizeof " + Text + " / sizeof " + Text + "[0])",
                        {});
  };
  if (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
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
    const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (V.IsObject && T.isTriviallyCopyableType(Context) &&
        (!Class || hasUsableDefault(*Class))) {
      unsigned Count = 0;
      forEachField(*T->getAsRecordDecl()->getDefinition(),
                   [&](const clang::FieldDecl &, int64_t) { ++Count; });
      V.MemberCount = Count;
    }
    if (const auto Lambda = Restated.find(Class); Lambda != Restated.end())
      V.Lambda = Lambda->second.second;
    else
      V.NeedsClangLayout = Class && hasUnspecifiedLayout(*Class);
  }
  for (std::string Row = Name + "[0]"; V.Is != Variable::Kind::Scalar;
       Row += "[0]") {
    const std::optional<Container> C = containerOf(T);
    if (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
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
  V.Type = valueType(T, Context);
  return V;
}

Variable &Lowering::newVariable(clang::QualType T, const std::string &Name,
                                const clang::ValueDecl *D) {
  Variable &V = Result.addVariable(shaped(T, Name));
  if (!T->isIncompleteType() && T->isObjectType() && T->isConstantSizeType())
    V.Bytes = Context.getTypeSizeInChars(T).getQuantity();
  V.IsIterator = V.Is == Variable::Kind::Pointer && !T->isPointerType();
  V.IsTestedForNull =
      V.Is == Variable::Kind::Pointer && Known.Tested.contains(D);
  Routes[&V] = {T, D, Name};
  return V;
}

Variable &Lowering::temporary(clang::QualType T) {
  Variable &V = newVariable(T, "");
  V.Name = "temporary";
  V.IsTemporary = true;
  V.Scope = TemporaryScope;
  return V;
}

std::string Lowering::freshName(llvm::StringRef Wanted) {
  std::string Stem;
  forEachWord(Wanted, [&](llvm::StringRef Word) {
    Stem += (Stem.empty() ? "" : "_") + Word.trim('_').str();
  });
  if (Stem.empty() || llvm::isDigit(Stem.front()))
    Stem.insert(0, "part");
  std::string Name = Stem;
  for (unsigned N = 2; Context.Idents.find(Name) != Context.Idents.end() ||
                       !FreshNames.insert(Name).second;
       ++N)
    Name = Stem + "_" + std::to_string(N);
  return Name;
}

const Place *Lowering::boundTo(const clang::VarDecl &V) const {
  for (const Frame &Active : llvm::reverse(Frames))
    if (const auto Found = Active.Bound.find(&V); Found != Active.Bound.end())
      return &Found->second;
  return nullptr;
}

bool Lowering::isLiveOut(const clang::VarDecl &V) const {
  const VariableUsage &U = Uses.of(V);
  return llvm::any_of(U.Reads, [&](unsigned At) {
    if (At < Site.Text.End && (At >= Site.Text.Begin || !Result.MayRepeat))
      return false;
    return HasLabels || llvm::none_of(U.Assigned, [&](Span Fresh) {
             return Fresh.covers({At, At + 1}) &&
                    (Fresh.Begin >= Site.Text.End ||
                     Fresh.End <= Site.Text.Begin);
           });
  });
}

static bool isFreshAllocation(const clang::Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *New = dyn_cast<clang::CXXNewExpr>(E))
    return New->getNumPlacementArgs() == 0;
  const auto *Call = dyn_cast<clang::CallExpr>(E);
  const clang::FunctionDecl *F = Call ? Call->getDirectCallee() : nullptr;
  return F && libraryRole(*F) == LibraryRole::Host &&
         llvm::is_contained({"malloc", "calloc", "aligned_alloc"},
                            libraryName(*F));
}

void Lowering::describe(const clang::VarDecl &D, Variable &V) {
  V.IsReference = D.getType()->isReferenceType();
  V.IsGlobal = D.hasGlobalStorage();
  V.IsConstant = neverChanges(D);
  if (const Span Keyword =
          D.getStorageClass() == clang::SC_Register && !inCallee() &&
                  !D.hasAttr<clang::AsmLabelAttr>()
              ? File.Tokens.registerBefore(D.getBeginLoc(), D.getLocation())
              : Span{};
      !Keyword.empty())
    Result.Registers.push_back(Keyword);
  const VariableUsage &U = Uses.of(D);
  V.IsExposed = V.IsReference || U.Escapes || (U.IsCaptured && !V.IsConstant) ||
                (V.IsGlobal && D.hasLinkage() && D.isExternallyVisible());
  V.IsUsedQualified = V.Is == Variable::Kind::Array && U.IsMeasured;
  V.IsLiveOut = V.IsGlobal || V.IsExposed || U.IsCaptured ||
                (isSpelled() && isLiveOut(D));
  V.MayBeInElement = V.IsReference && V.IsObject &&
                     mayBeInElement(D.getType().getNonReferenceType());
  V.IsFolded = V.Is == Variable::Kind::Pointer &&
               D.getType().isConstQualified() && !isa<clang::ParmVarDecl>(D) &&
               D.hasInit() && D.getInit()->isEvaluatable(Context);
  if (File.Heap && V.Is == Variable::Kind::Pointer && !V.Type.HoldsAddress)
    V.FromHeap = File.Heap->of(D);
  if (V.IsReference)
    V.IsOwnObject = false;
  else if (V.Is == Variable::Kind::Pointer)
    V.IsOwnObject = V.IsConstant && D.isLocalVarDecl() && D.hasInit() &&
                    !HasLabels && isFreshAllocation(D.getInit());
}

Variable &Lowering::variable(const clang::VarDecl &Declared) {
  const clang::VarDecl &D = *Declared.getCanonicalDecl();
  for (const Frame &Active : llvm::reverse(Frames))
    if (Variable *Local = Active.Locals.lookup(&D))
      return *Local;
  Variable *V = Outer.lookup(&D);
  if (!V) {
    const std::string Name =
        D.isLocalVarDeclOrParm() ? D.getNameAsString() : [&] {
          clang::PrintingPolicy Policy = Context.getPrintingPolicy();
          Policy.SuppressUnwrittenScope = true;
          std::string Text;
          llvm::raw_string_ostream OS(Text);
          D.printQualifiedName(OS, Policy);
          return Text;
        }();
    const clang::VarDecl &Latest = *D.getMostRecentDecl();
    V = &newVariable(Latest.getType().getNonReferenceType(), Name, &D);
    V->IsTemporary = true;
    describe(Latest, *V);
    Outer[&D] = V;
  }
  if (isSpelled() && V->IsTemporary && !V->Name.empty())
    for (Variable &Under : llvm::drop_begin(Result.variables(), V->Id))
      Under.IsTemporary &= !Under.isUnder(*V);
  return *V;
}

void Lowering::declarations(const clang::DeclStmt &S) {
  for (const clang::Decl *D : S.decls()) {
    const auto *V = dyn_cast<clang::VarDecl>(D);
    if (V && !V->hasGlobalStorage()) {
      declare(*V);
      if (const auto *Whole = dyn_cast<clang::DecompositionDecl>(V))
        for (const clang::BindingDecl *Binding : Whole->bindings())
          if (const clang::VarDecl *Holder = Binding->getHoldingVar())
            declare(*Holder);
      continue;
    }
    const auto *Named = dyn_cast<clang::NamedDecl>(D);
    append(
        Declaration{nullptr, Named ? Named->getNameAsString() : "", BlockEnd},
        position(&S));
    if (V &&
        !(inCallee() && V->getType().isConstant(Context) && V->hasInit() &&
          V->getInit()->isConstantInitializer(Context, /*ForRef=*/false))) {
      // A copy of the declaration would be another variable.
      Effect E;
      E.IsBarrier = !inCallee();
      E.IsOpaque = V->hasInit() && !V->getInit()->isEvaluatable(Context);
      effect(&S, "declares the static variable " + quote(V->getName()), E);
    }
  }
}

void Lowering::declare(const clang::VarDecl &D) {
  const clang::Expr *Init = D.getInit();
  clang::QualType T = D.getType();
  if (Init && T->isReferenceType())
    if (const auto *Extended = dyn_cast<clang::MaterializeTemporaryExpr>(
            isa<clang::FullExpr>(Init)
                ? llvm::cast<clang::FullExpr>(Init)->getSubExpr()
                : Init)) {
      Init = Extended->getSubExpr();
      T = T.getNonReferenceType();
    }
  for (clang::QualType Part = T; Part->isVariablyModifiedType();) {
    const auto *Array = Context.getAsVariableArrayType(Part);
    if (Array && Array->getSizeExpr())
      discard(Array->getSizeExpr());
    Part = Part->isArrayType() ? Context.getAsArrayType(Part)->getElementType()
                               : Part->getPointeeType();
    if (Part.isNull())
      break;
  }
  if (T->isVariableArrayType())
    effect(nullptr, "declares the variable-length array " + quote(D.getName()));

  const bool IsBound =
      T->isReferenceType() ||
      (inCallee() && Init && T->isPointerType() && neverChanges(D));
  if (IsBound) {
    declareReference(D, !Init                  ? Place{}
                        : T->isReferenceType() ? place(Init)
                                               : value(Init).Pointee);
    return;
  }
  const Place Own{&declareName(D, T, /*IsOwner=*/true)};
  if (Init && T->isPointerType() && namesPickedObject(T->getPointeeType())) {
    const Value First = value(Init);
    store(Own, First.Pointee.isElement() ? Value{} : First, T, nullptr);
  } else if (Init) {
    initialize(Own, T, Init);
  }
}

/// Whether a local name for an element of type \p T, such as one level of a
/// multigrid, is best taken for an object by itself, as a parameter is. Outside
/// all loops, no kernel can need to pick the element.
bool Lowering::namesPickedObject(clang::QualType T) const {
  return !Site.Marker && !inCallee() && Frames.back().Breakable.empty() &&
         isObjectType(T) && holdsAddress(T) && !containerOf(T);
}

Variable &Lowering::declareName(const clang::VarDecl &D, clang::QualType T,
                                bool IsOwner) {
  Variable &V = newVariable(T, D.getNameAsString(), &D);
  describe(D, V);
  V.IsReference = false;
  V.IsTemporary = inCallee() || D.isImplicit() || V.Name.empty();
  V.Scope = DeclarationScope;
  if (inCallee())
    V.IsLiveOut = V.IsConstant = false;
  Frames.back().Locals[D.getCanonicalDecl()] = &V;
  const bool Outlives = V.IsExposed || D.needsDestruction(Context);
  Stmt &At = append(Declaration{&V, inCallee() ? "" : V.Name,
                                Outlives ? BlockEnd : Uses.of(D).LastUse},
                    Current->At);
  V.DeclaredAt = &At;
  if (Declaration &Own = std::get<Declaration>(At.Node);
      !inCallee() && IsOwner) {
    if (holdsArray(T))
      Own.Owns.push_back(&V);
    findOwned({&V}, T, Own);
    Own.OwnsMore |= V.IsTemporary && !Own.Owns.empty();
    Own.HasDestructor = D.hasAttr<clang::CleanupAttr>() ||
                        (D.needsDestruction(Context) && !hasPlainDestructor(T));
  }
  return V;
}

void Lowering::declareReference(const clang::VarDecl &D, const Place &Target) {
  const clang::QualType T = D.getType().getNonReferenceType();
  const std::optional<Container> C = containerOf(T);
  // Which object this is depends on the run, so the name gets parts of its own.
  const bool IsChosen = isObject(Target)
                            ? Target.Var->IsRebound
                            : Target.isElement() && C && !C->IsEmbedded &&
                                  !holdsAddress(C->Element);
  const bool IsPicked = Target.isElement() && namesPickedObject(T);
  if ((IsChosen || IsPicked) && !inCallee() && !D.isImplicit()) {
    Variable &V = declareName(D, T);
    V.IsReference = V.IsRebound = true;
    V.MayBeInElement |= IsPicked;
    copy(Place{&V}, IsPicked ? std::nullopt : std::optional(Target), T,
         Copy::Rebind);
    return;
  }
  const Place Fixed = pinned(Target);
  // The reference itself is held as a pointer, so that its uses can be seen.
  declareName(D, Context.VoidPtrTy).IsReference = true;
  Frames.back().Bound[D.getCanonicalDecl()] = Fixed;
}

} // namespace looplift
