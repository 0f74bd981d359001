// Values that never change: constants, template parameters, tables, and the
// globals that a device must have.
#include "Facts/Statics.h"
#include "Lowering.h"
#include "clang/AST/DeclTemplate.h"

namespace looplift::lowering {

// Larger tables give unknown values, as other arrays do.
constexpr size_t MaxTableEntries = 128, MaxTableValues = 32;

static bool usesTemplateParameter(const clang::Stmt *E) {
  return anyUnder(E, [](const clang::Stmt *S) {
    const VarDecl *V = referencedVariable(S);
    return isa<SubstNonTypeTemplateParmExpr>(S) ||
           (V && V->hasInit() && V->getType().isConstQualified() &&
            !V->getDeclContext()->isFileContext() &&
            V->getAccess() != AS_private &&
            V->getInit()->getEndLoc() < S->getBeginLoc() &&
            usesTemplateParameter(V->getInit()));
  });
}

std::optional<Expr> constant(Context &Cx, const clang::Expr *E) {
  if (Cx.Site.In && Cx.Site.In->IsGeneral && Cx.Stack.isSpelled() &&
      usesTemplateParameter(E))
    return std::nullopt;
  clang::Expr::EvalResult Folded;
  if (!valueType(E->getType(), Cx.AST).isIntegral() || E->isValueDependent() ||
      !E->EvaluateAsInt(Folded, Cx.AST) || Folded.HasSideEffects)
    return std::nullopt;
  const std::optional<int64_t> Number = Folded.Val.getInt().tryExtValue();
  return Number ? Expr(*Number) : Expr::unknown();
}

void noteConstant(Context &Cx, const clang::Expr *E) {
  if (Cx.Here.IsData || Cx.Stack.inCallee() ||
      !E->getType()->isIntegralOrEnumerationType())
    return;
  std::string Name = Cx.File.macroBehind(E);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E); Ref && Name.empty()) {
    const ValueDecl &D = *Ref->getDecl();
    const bool IsInside =
        Cx.Tokens.isInFile(D.getLocation()) &&
        Cx.Site.Text.Begin <= Cx.Tokens.offset(D.getLocation()) &&
        Cx.Tokens.offset(D.getLocation()) < Cx.Site.Text.End;
    if (!IsInside &&
        (!Cx.Site.In || Cx.Site.IsOnlyInstance ||
         D.getDeclContext()->isFileContext()) &&
        Cx.Vars.timesDeclared(D.getNameAsString()) <= 1 &&
        D.getType()->isIntegralOrUnscopedEnumerationType() &&
        Ref->getLocation().isFileID())
      Name = Cx.File.spell(Ref);
  }
  if (isa<SubstNonTypeTemplateParmExpr>(E) && Cx.Site.IsOnlyInstance &&
      E->getType()->isIntegerType())
    Name = Cx.File.spell(E);
  if (Name.empty() || !E->isIntegerConstantExpr(Cx.AST))
    return;
  if (const std::optional<Expr> Number = constant(Cx, E);
      Number && Number->constant())
    Cx.Result.Constants[Name] = Number->constantTerm();
}

std::optional<Expr> fixedValue(Context &Cx, const clang::Expr *E) {
  if (std::optional<Expr> Folded = constant(Cx, E))
    return Folded;
  E = E->IgnoreParens();
  if (std::optional<Expr> General = generalConstant(Cx, E))
    return General;
  const ValueType Type = valueType(E->getType(), Cx.AST);
  if (Type.Is != ValueType::Kind::Integer)
    return std::nullopt;
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    const ValueType From = valueType(Cast->getSubExpr()->getType(), Cx.AST);
    const bool Keeps =
        From.Bits < Type.Bits || Type.Bits == 64 ||
        (From.Bits == Type.Bits && From.IsSigned == Type.IsSigned);
    return Keeps && (Type.IsSigned || Type.Bits == 64 || !From.IsSigned)
               ? fixedValue(Cx, Cast->getSubExpr())
               : std::nullopt;
  }
  if (const VarDecl *V = namedVariable(E)) {
    // The name must mean this variable throughout the function.
    if (!Cx.Stack.isSpelled() || !neverChanges(Cx, *V) ||
        Cx.Vars.timesDeclared(V->getName()) !=
            (V->isLocalVarDeclOrParm() ? 1 : 0) ||
        (!V->isLocalVarDeclOrParm() &&
         !V->getDeclContext()->isTranslationUnit()) ||
        (V->isLocalVarDeclOrParm() && V->getDeclContext() != Cx.Site.Function))
      return std::nullopt;
    const bool IsOutside = !Cx.Stack.isDeclaredInRegion(*V);
    if (IsOutside && V->isLocalVarDecl() && V->hasInit() && !Cx.HasLabels &&
        !V->isStaticLocal() &&
        !anyUnder(V->getInit(), [&](const clang::Stmt *S) {
          return referencedVariable(S) == V;
        }))
      if (std::optional<Expr> Initial = fixedValue(Cx, V->getInit());
          Initial && !Initial->constant())
        return Initial;
    return variable(Cx, *V).value();
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Minus && Type.IsSigned) {
    const std::optional<Expr> Operand = fixedValue(Cx, Unary->getSubExpr());
    return Operand ? std::optional(-*Operand) : std::nullopt;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary || (!Type.IsSigned && Type.Bits < 64) ||
      (!Binary->isAdditiveOp() && Binary->getOpcode() != BO_Mul))
    return std::nullopt;
  const std::optional<Expr> A = fixedValue(Cx, Binary->getLHS());
  const std::optional<Expr> B = fixedValue(Cx, Binary->getRHS());
  if (!A || !B)
    return std::nullopt;
  return arithmetic(Cx, Binary->getOpcode(), {*A}, {*B}, E->getType()).Integer;
}

/// In a general lowering a template's integers are variables that never change.
std::optional<Expr> generalConstant(Context &Cx, const clang::Expr *E) {
  const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E);
  if (!Parameter || !Cx.Stack.isSpelled() || !Cx.Site.In ||
      !Cx.Site.In->IsGeneral || !E->getType()->isIntegerType())
    return std::nullopt;
  const std::string Name = Cx.File.spell(E);
  Variable *&V = Cx.Vars.TemplateParameters[Name];
  if (!V) {
    V = &newVariable(Cx, E->getType(), Name);
    V->IsConstant = true;
  }
  return V->value();
}

static bool tableEntries(Context &Cx, const clang::Expr *Init,
                         std::vector<Expr> &Entries) {
  Init = Init->IgnoreImplicit();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return Construct->isStdInitListInitialization() &&
           tableEntries(Cx, Construct->getArg(0), Entries);
  if (const auto *Library = dyn_cast<CXXStdInitializerListExpr>(Init))
    return tableEntries(Cx, Library->getSubExpr(), Entries);
  const auto *List = dyn_cast<InitListExpr>(Init);
  if (!List)
    return false;
  for (const clang::Expr *Item : List->inits()) {
    const std::optional<Expr> Number =
        Item->getType()->isIntegerType() ? fixedValue(Cx, Item) : std::nullopt;
    if (Number)
      Entries.push_back(*Number);
    else if (!tableEntries(Cx, Item, Entries))
      return false;
  }
  const auto *Array = Cx.AST.getAsConstantArrayType(List->getType());
  const uint64_t Missing =
      Array ? Array->getZExtSize() - List->getNumInits() : 0;
  if (Missing > MaxTableEntries ||
      (Missing && !Array->getElementType()->isIntegerType()))
    return false;
  Entries.resize(Entries.size() + Missing);
  return Entries.size() <= MaxTableEntries;
}

/// A sum over the table's values, each times the condition that selects it.
std::optional<Expr> tableValue(Context &Cx, const Place &At) {
  if (!At.Var || !At.isWhole())
    return std::nullopt;
  const Variable *Table = At.Var;
  std::vector<Expr> Subscripts = At.Subscripts;
  if (const std::optional<int64_t> Index = Cx.Vars.route(*Table).Index;
      Index && At.isVariable() && Table->Within) {
    Subscripts = {*Index};
    Table = Table->Within->Owner;
  }
  const auto *D = dyn_cast_or_null<VarDecl>(Cx.Vars.route(*Table).Declared);
  const clang::Expr *Init =
      D && !isa<ParmVarDecl>(D) ? D->getAnyInitializer() : nullptr;
  std::vector<Expr> Entries;
  if (Subscripts.empty() || Subscripts.size() != Table->rank() || !Init ||
      !Table->IsOwnObject || !neverChanges(Cx, *D) ||
      (!D->getType().isConstant(Cx.AST) && Cx.Uses.of(*D).ElementsChange) ||
      !tableEntries(Cx, Init, Entries))
    return std::nullopt;
  Expr Position = Subscripts.front();
  for (const auto &[Subscript, Length] :
       llvm::zip(llvm::drop_begin(Subscripts), Table->RowShape))
    Position = Position * Length + Subscript;
  std::map<Expr, Expr> Selects;
  for (size_t I = 0, Next = 0; I < Entries.size(); I = Next) {
    while (Next < Entries.size() && Entries[Next] == Entries[I])
      ++Next;
    const auto Low = static_cast<int64_t>(I);
    const auto High = static_cast<int64_t>(Next) - 1;
    Expr &When = Selects[Entries[I]];
    When = either(When, Low == High ? equal(Position, Low)
                                    : both(atLeast(Position, Low),
                                           atMost(Position, High)));
  }
  if (Selects.empty() || Selects.size() > MaxTableValues)
    return std::nullopt;
  // The first value also stands for positions outside the table.
  Expr Sum = Entries.front();
  for (const auto &[Number, When] : Selects)
    Sum = Sum + (Number - Entries.front()) * When;
  return Sum;
}

static std::optional<DeviceGlobal> whereToDeclare(Context &Cx,
                                                  const VarDecl &D) {
  const SourceManager &SM = Cx.AST.getSourceManager();
  const TokenLog &Tokens = Cx.Tokens;
  const VarDecl *Defined =
      D.getDefinition() ? D.getDefinition() : D.getActingDefinition();
  const VarDecl *First = D.isStaticDataMember() ? Defined : D.getFirstDecl();
  // A static member is best declared in its class, ahead of the methods that
  // use it.
  const std::optional<unsigned> Own =
      Defined && D.isStaticDataMember()
          ? Tokens.indexOf(D.getFirstDecl()->getEndLoc())
          : std::nullopt;
  if (Own && Tokens.is(*Own + 1, clang::tok::semi) &&
      Tokens.standAlone(*Own + 1, *Own + 1) &&
      (D.getType().isConstant(Cx.AST) ||
       (D.getAccess() == AS_public &&
        D.getTemplateSpecializationKind() == TSK_Undeclared)))
    return DeviceGlobal{Tokens.text(*Own + 1, *Own + 1), D.getNameAsString(),
                        false, true,
                        D.getTemplateSpecializationKind() != TSK_Undeclared};
  if (!Defined || D.getAccess() == AS_private ||
      D.getAccess() == AS_protected ||
      D.getTemplateSpecializationKind() != TSK_Undeclared ||
      !SM.isBeforeInTranslationUnit(
          SM.getExpansionLoc(First->getLocation()),
          SM.getExpansionLoc(Cx.Site.Function->getBeginLoc())))
    return std::nullopt;
  if (std::optional<unsigned> End = Tokens.indexOf(First->getEndLoc());
      End &&
      First->getLexicalDeclContext()->getRedeclContext()->isFileContext()) {
    while (
        *End + 1 < Tokens.size() &&
        !(Tokens.is(*End, clang::tok::semi) &&
          Tokens.text(*End, *End).End <= Tokens.text(*End + 1, *End + 1).Begin))
      ++*End;
    return DeviceGlobal{Tokens.text(*End, *End), {}};
  }
  // It is in another file or in a class, so go ahead of what holds the region.
  const Decl *Holder = Cx.Site.Function->getTemplateInstantiationPattern();
  Holder = Holder ? Holder : Cx.Site.Function;
  while (!Holder->getLexicalDeclContext()->getRedeclContext()->isFileContext())
    Holder = cast<Decl>(Holder->getLexicalDeclContext());
  const SourceLocation Begin =
      Holder->getDescribedTemplate()
          ? Holder->getDescribedTemplate()->getBeginLoc()
          : Holder->getBeginLoc();
  const std::optional<unsigned> Start = Tokens.indexOf(Begin);
  if (!Start || SM.isBeforeInTranslationUnit(Begin, First->getLocation()) ||
      (*Start > 0 && !Tokens.is(*Start - 1, clang::tok::semi) &&
       !Tokens.is(*Start - 1, clang::tok::r_brace) &&
       !Tokens.is(*Start - 1, clang::tok::l_brace)))
    return std::nullopt;
  return DeviceGlobal{Tokens.text(*Start, *Start), {}, true};
}

/// Returns whether this source has a \p D of its own on the device.
/// Kernels are named after their functions, and would be shared as well.
static bool makeOwn(Context &Cx, const VarDecl &D) {
  if (!isHeaderStatic(D))
    return true;
  std::vector<const NamedDecl *> Names{&D};
  if (isHeaderStatic(*Cx.Site.Function))
    Names.push_back(Cx.Site.Function);
  if (!llvm::all_of(Names, [&](const NamedDecl *Each) {
        return Cx.Result.HeaderStatics.contains(Each->getNameAsString()) ||
               canRename(*Each);
      }))
    return false;
  for (const NamedDecl *Each : Names)
    Cx.Result.HeaderStatics.insert(Each->getNameAsString());
  return true;
}

Place calleeGlobal(Context &Cx, const VarDecl &D, const clang::Expr *E) {
  const QualType T = D.getMostRecentDecl()->getType();
  const VarDecl *Initialized = nullptr;
  const clang::Expr *Init = D.getAnyInitializer(Initialized);
  const bool IsConstant = T.isConstant(Cx.AST) && !holdsAddress(T) && Init &&
                          !Init->isValueDependent() &&
                          Init->isConstantInitializer(Cx.AST, /*ForRef=*/false);
  // Compilers give these to the device by themselves.
  const auto *Ref = dyn_cast<DeclRefExpr>(E);
  const bool IsCopied =
      (Ref ? Ref->isNonOdrUse() : cast<MemberExpr>(E)->isNonOdrUse()) ==
      NOUR_Constant;
  const bool IsImplicit = IsConstant && (D.isStaticLocal() || IsCopied);
  const Remark Quoted = quote(D.getNameAsString());
  Variable &V = variable(Cx, D);
  // Compilers put the address that these hold straight into the device's code.
  const bool IsFolded = T->isReferenceType() ||
                        (!IsConstant && T.isConstQualified() && Init &&
                         Init->isConstantInitializer(Cx.AST, /*ForRef=*/false));
  if (!IsImplicit && !IsFolded && !V.OnDevice && !D.isStaticLocal() &&
      (IsConstant || (!Cx.Vars.timesDeclared(D.getName()) && makeOwn(Cx, D))))
    V.OnDevice = whereToDeclare(Cx, D);
  if (V.OnDevice) {
    V.OnDevice->IsConstant = IsConstant;
    const std::optional<Container> Holds = containerOf(T);
    V.OnDevice->IsForClangOnly |=
        hasStaticMember(T) || (!IsConstant && Holds && Holds->IsEmbedded);
    V.OnDevice->IsStaticMember = D.isStaticDataMember();
    V.IsTemporary &= IsConstant;
    Cx.Code.append(MemberRef{&V, {}}, E);
  }
  if (D.isStaticLocal() && !IsImplicit)
    Cx.Code.effect(E, "keeps state in the static variable " + Quoted);
  else if (!V.OnDevice && !IsImplicit)
    Cx.Code.effect(
        E, "uses the global variable " + Quoted +
               (D.hasDefinition()
                    ? ", which cannot be declared for the device from here"
                    : ", which another file defines"));
  // Code that names the pointer itself would get the device's copy.
  else if (holdsAddress(T) &&
           (Cx.Uses.HasTargetCode ||
            (T->isPointerType() && Cx.Uses.of(D).IsQualified)))
    Cx.Code.effect(E, "uses the global pointer " + Quoted +
                          ", which other device code may use as well");
  if (!IsConstant)
    return {&V};
  Variable &Own = temporary(Cx, T);
  Cx.Vars.route(Own).Declared = &D;
  if (Own.IsObject)
    copy(Cx, Place{&Own}, std::nullopt, T, Copy::Used);
  return {&Own};
}

} // namespace looplift::lowering
