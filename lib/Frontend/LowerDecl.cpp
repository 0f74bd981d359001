#include "Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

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

std::optional<Expr> Lowering::constant(const clang::Expr *E) const {
  clang::Expr::EvalResult Folded;
  if (!valueType(E->getType(), Context).isIntegral() || E->isValueDependent() ||
      !E->EvaluateAsInt(Folded, Context) || Folded.HasSideEffects)
    return std::nullopt;
  const std::optional<int64_t> Number = Folded.Val.getInt().tryExtValue();
  return Number ? Expr(*Number) : Expr::unknown();
}

/// Records \p E in the region's constants if it is a name for one.
void Lowering::noteConstant(const clang::Expr *E) {
  if (IsData || inCallee() || !E->getType()->isIntegralOrEnumerationType())
    return;
  std::string Name = File.macroBehind(E);
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E); Ref && Name.empty()) {
    const clang::ValueDecl &D = *Ref->getDecl();
    const bool IsInside =
        File.Tokens.isInFile(D.getLocation()) &&
        Site.Text.Begin <= File.Tokens.offset(D.getLocation()) &&
        File.Tokens.offset(D.getLocation()) < Site.Text.End;
    if (!IsInside && NameCounts.lookup(D.getNameAsString()) <= 1 &&
        D.getType()->isIntegralOrUnscopedEnumerationType() &&
        Ref->getLocation().isFileID())
      Name = File.spell(Ref);
  }
  if (Name.empty() || !E->isIntegerConstantExpr(Context))
    return;
  if (const std::optional<Expr> Number = constant(E);
      Number && Number->constant())
    Result.Constants[Name] = Number->constantTerm();
}

std::optional<Expr> Lowering::fixedValue(const clang::Expr *E) {
  if (std::optional<Expr> Folded = constant(E))
    return Folded;
  E = E->IgnoreParens();
  const ValueType Type = valueType(E->getType(), Context);
  if (Type.Is != ValueType::Kind::Integer)
    return std::nullopt;
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E)) {
    const ValueType From = valueType(Cast->getSubExpr()->getType(), Context);
    const bool Keeps =
        From.Bits < Type.Bits || Type.Bits == 64 ||
        (From.Bits == Type.Bits && From.IsSigned == Type.IsSigned);
    return Keeps && (Type.IsSigned || Type.Bits == 64 || !From.IsSigned)
               ? fixedValue(Cast->getSubExpr())
               : std::nullopt;
  }
  if (const clang::VarDecl *V = namedVariable(E)) {
    // The name must mean this variable throughout the function.
    if (inCallee() || !neverChanges(*V) ||
        NameCounts.lookup(V->getName()) !=
            (V->isLocalVarDeclOrParm() ? 1 : 0) ||
        (!V->isLocalVarDeclOrParm() &&
         !V->getDeclContext()->isTranslationUnit()) ||
        (V->isLocalVarDeclOrParm() && V->getDeclContext() != Site.Function))
      return std::nullopt;
    const bool IsOutside = !Frames.front().Locals.contains(V);
    if (IsOutside && V->isLocalVarDecl() && V->hasInit() && !HasLabels &&
        !V->isStaticLocal() &&
        !anyUnder(V->getInit(), [&](const clang::Stmt *S) {
          return isa<clang::DeclRefExpr>(S) &&
                 namedVariable(llvm::cast<clang::Expr>(S)) == V;
        }))
      if (std::optional<Expr> Initial = fixedValue(V->getInit());
          Initial && !Initial->constant())
        return Initial;
    return variable(*V).value();
  }
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  if (!Binary || (!Type.IsSigned && Type.Bits < 64) ||
      (!Binary->isAdditiveOp() && Binary->getOpcode() != clang::BO_Mul))
    return std::nullopt;
  const std::optional<Expr> A = fixedValue(Binary->getLHS());
  const std::optional<Expr> B = fixedValue(Binary->getRHS());
  if (!A || !B)
    return std::nullopt;
  return arithmetic(Binary->getOpcode(), {*A}, {*B}, E->getType()).Integer;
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
  } else if (T->isPointerType()) {
    V.Is = Variable::Kind::Pointer;
    V.IsRestrict = T.isRestrictQualified();
    T = T->getPointeeType();
  }
  std::string Row = Name + "[0]";
  while (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
    V.RowShape.push_back(Length(*Array, Row).value_or(Expr::unknown()));
    Row += "[0]";
    T = Array->getElementType();
  }
  V.Type = valueType(T, Context);
  return V;
}

Variable &Lowering::temporary(clang::QualType T) {
  Variable V = shaped(T, "");
  V.Name = "temporary";
  V.IsTemporary = true;
  V.Scope = TemporaryScope;
  return Result.addVariable(std::move(V));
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
  // Inside a lambda, a captured variable is a reference or a member.
  const bool IsCaptured = !V.IsGlobal && !inCallee() &&
                          D.getParentFunctionOrMethod() != Site.Function &&
                          isa<clang::CXXMethodDecl>(Site.Function);
  V.IsExposed = V.IsReference || Uses.of(D).Escapes ||
                (V.IsGlobal && D.hasLinkage() && D.isExternallyVisible());
  V.IsLiveOut =
      V.IsGlobal || V.IsExposed || IsCaptured || (!inCallee() && isLiveOut(D));
  if (V.IsReference)
    V.IsOwnObject = false;
  else if (V.Is == Variable::Kind::Pointer)
    V.IsOwnObject = V.IsConstant && D.isLocalVarDecl() && D.hasInit() &&
                    !HasLabels && isFreshAllocation(D.getInit());
}

Variable &Lowering::variable(const clang::VarDecl &Declared) {
  const clang::VarDecl &D = *Declared.getCanonicalDecl();
  if (Variable *Local = Frames.back().Locals.lookup(&D))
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
    V = &Result.addVariable(
        shaped(Latest.getType().getNonReferenceType(), Name));
    V->IsTemporary = true;
    describe(Latest, *V);
    Outer[&D] = V;
  }
  V->IsTemporary &= inCallee();
  return *V;
}

void Lowering::declarations(const clang::DeclStmt &S) {
  for (const clang::Decl *D : S.decls()) {
    const auto *V = dyn_cast<clang::VarDecl>(D);
    if (V && !V->hasGlobalStorage() && !isa<clang::DecompositionDecl>(V)) {
      declare(*V);
      continue;
    }
    const auto *Named = dyn_cast<clang::NamedDecl>(D);
    append(
        Declaration{nullptr, Named ? Named->getNameAsString() : "", BlockEnd},
        position(&S));
    if (isa<clang::DecompositionDecl>(D)) {
      opaque(&S, "has a structured binding");
    } else if (V) {
      // A copy of the declaration would be another variable.
      Effect E;
      E.IsBarrier = !inCallee();
      E.IsOpaque = V->hasInit() && !V->getInit()->isEvaluatable(Context);
      effect(&S, "declares the static variable '" + V->getName() + "'", E);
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
    effect(nullptr, "declares the variable-length array '" + D.getName() + "'");

  // A reference is held as a pointer, so that its uses can be seen.
  Variable &V = Result.addVariable(shaped(
      T->isReferenceType() ? Context.VoidPtrTy : T, D.getNameAsString()));
  describe(D, V);
  V.IsReference = T->isReferenceType();
  V.IsTemporary = inCallee();
  V.Scope = DeclarationScope;
  if (inCallee())
    V.IsExposed = V.IsLiveOut = V.IsConstant = false;
  Frames.back().Locals[D.getCanonicalDecl()] = &V;
  const bool Outlives = V.IsExposed || D.needsDestruction(Context);
  V.DeclaredAt = &append(Declaration{&V, inCallee() ? "" : V.Name,
                                     Outlives ? BlockEnd : Uses.of(D).LastUse},
                         Current->At);
  if (T->isReferenceType()) {
    const Place Target = Init ? pinned(place(Init)) : Place{};
    Frames.back().Bound[D.getCanonicalDecl()] = Target;
  } else if (Init && V.Is == Variable::Kind::Array) {
    discard(Init);
    store({&V, std::vector(V.rank(), Expr::unknown())}, {}, T, nullptr);
  } else if (Init) {
    store({&V}, value(Init), T, nullptr);
  }
}

Variable *Lowering::clauseVariable(const Pragma &P, const Clause &C) {
  const clang::Expr *E = P.Operands[C.Operand];
  const clang::VarDecl *D = namedVariable(E);
  if (!D) {
    File.error(E->getExprLoc(),
               "expected the name of a variable in '" + C.Name + "'");
    return nullptr;
  }
  Variable &V = variable(*D);
  const bool NeedsArray =
      C.Is == Clause::Kind::Scratch || C.Is == Clause::Kind::Extent;
  if (NeedsArray && V.Is == Variable::Kind::Scalar) {
    File.error(E->getExprLoc(), "'" + V.Name + "' in '" + C.Name +
                                    "' is not an array or a pointer");
    return nullptr;
  }
  if (C.Is == Clause::Kind::Reduction &&
      !D->getType().getNonReferenceType()->isRealType()) {
    File.error(E->getExprLoc(),
               "'" + V.Name + "' in 'reduction' is not a number");
    return nullptr;
  }
  return &V;
}

void Lowering::pin(const Pragma &P, const Clause &C, Pins &Pinned) {
  const clang::Expr *E = P.Operands[C.Operand];
  const bool IsCollapse = C.Is == Clause::Kind::Collapse;
  const int64_t Number =
      constant(E).value_or(IsCollapse ? 0 : 1).constantTerm();
  if (!E->getType()->isIntegerType() || !isPure(E) || Number < 1 ||
      Number > std::numeric_limits<int>::max())
    File.error(E->getExprLoc(), "'" + C.Name + "' needs a positive integer" +
                                    (IsCollapse ? " constant" : ""));
  else if (IsCollapse)
    Pinned.Collapse = Number;
  else
    (C.Is == Clause::Kind::Teams ? Pinned.Teams : Pinned.Threads) = C.Text;
}

void Lowering::regionClauses(const Pragma &P) {
  if (&P != Site.Marker) {
    if (!P.Clauses.empty() || !P.Name.empty())
      File.error(P.Loc, "this region is part of the one around it, so its "
                        "clauses belong there");
    return;
  }
  if (!P.Name.empty())
    Result.Name = P.Name;
  for (const Clause &C : P.Clauses) {
    if (C.Is >= Clause::Kind::Collapse) {
      pin(P, C, Result.Pinned);
      continue;
    }
    Variable *V = clauseVariable(P, C);
    if (!V)
      continue;
    if (C.Is == Clause::Kind::Scratch) {
      V->IsScratch = true;
      continue;
    }
    auto Bound = [&](const clang::Expr *E) {
      Stmt Effects;
      const llvm::SaveAndRestore Elsewhere(Current, &Effects);
      Expr Number = Expr::unknown();
      if (E->getType()->isIntegerType() && isPure(E))
        Number = withoutProvisos(value(E).Integer);
      else
        File.error(E->getExprLoc(), "the bounds in 'extent' must be integers, "
                                    "without side effects");
      if (Number.hasUnknown() ||
          Number.anySymbol([](const Symbol &S) { return S.Var->IsTemporary; }))
        return Expr::opaque("(long)(" + File.spell(E) + ")", {});
      return Number;
    };
    const Expr First = Bound(P.Operands[C.Operand + 1]);
    const Interval Stated{First, First + Bound(P.Operands[C.Operand + 2]) - 1};
    V->HasExtent = V->Bounds != Stated;
    V->Bounds = Stated;
  }
}

LoopPragma Lowering::loopClauses(const clang::Stmt *Loop) {
  LoopPragma Marked;
  for (const Pragma *P : File.Marks.lookup(Loop)) {
    if (P->Is != Pragma::Kind::Parallel && P->Is != Pragma::Kind::Serial)
      continue;
    Marked.Is = P->Is == Pragma::Kind::Parallel ? LoopPragma::Kind::Parallel
                                                : LoopPragma::Kind::Serial;
    Marked.At = File.Tokens.offset(P->Loc);
    for (const Clause &C : P->Clauses) {
      if (C.Is >= Clause::Kind::Collapse) {
        pin(*P, C, Marked.Pinned);
        continue;
      }
      const Variable *V = clauseVariable(*P, C);
      if (!V)
        continue;
      if (llvm::is_contained(Marked.Private, V) ||
          llvm::any_of(Marked.Reductions,
                       [&](const ReductionClause &R) { return R.Var == V; }))
        File.error(P->Operands[C.Operand]->getExprLoc(),
                   "'" + V->Name + "' is already named in a clause");
      else if (C.Is == Clause::Kind::Private)
        Marked.Private.push_back(V);
      else
        Marked.Reductions.push_back({C.Op, V});
    }
  }
  return Marked;
}

} // namespace looplift
