// Values that never change: constants, template parameters, tables, and the
// globals that a device must have.
#include "Facts/Statics.h"
#include "Lowering.h"
#include "clang/AST/DeclTemplate.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

// Larger tables give unknown values, as other arrays do.
constexpr size_t MaxTableEntries = 128, MaxTableValues = 32;

static bool usesTemplateParameter(const clang::Stmt *E) {
  return anyUnder(E, [](const clang::Stmt *S) {
    const clang::VarDecl *V = isa<clang::DeclRefExpr>(S)
                                  ? namedVariable(llvm::cast<clang::Expr>(S))
                                  : nullptr;
    return isa<clang::SubstNonTypeTemplateParmExpr>(S) ||
           (V && V->hasInit() && V->getType().isConstQualified() &&
            !V->getDeclContext()->isFileContext() &&
            V->getAccess() != clang::AS_private &&
            V->getInit()->getEndLoc() < S->getBeginLoc() &&
            usesTemplateParameter(V->getInit()));
  });
}

std::optional<Expr> Lowering::constant(const clang::Expr *E) const {
  if (Site.In && Site.In->IsGeneral && isSpelled() && usesTemplateParameter(E))
    return std::nullopt;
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
    if (!IsInside &&
        (!Site.In || Site.IsOnlyInstance ||
         D.getDeclContext()->isFileContext()) &&
        NameCounts.lookup(D.getNameAsString()) <= 1 &&
        D.getType()->isIntegralOrUnscopedEnumerationType() &&
        Ref->getLocation().isFileID())
      Name = File.spell(Ref);
  }
  if (isa<clang::SubstNonTypeTemplateParmExpr>(E) && Site.IsOnlyInstance &&
      E->getType()->isIntegerType())
    Name = File.spell(E);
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
  if (std::optional<Expr> General = generalConstant(E))
    return General;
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
    if (!isSpelled() || !neverChanges(*V) ||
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
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
      Unary && Unary->getOpcode() == clang::UO_Minus && Type.IsSigned) {
    const std::optional<Expr> Operand = fixedValue(Unary->getSubExpr());
    return Operand ? std::optional(-*Operand) : std::nullopt;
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

/// In a general lowering a template's integers are variables that never change.
std::optional<Expr> Lowering::generalConstant(const clang::Expr *E) {
  const auto *Parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(E);
  if (!Parameter || !isSpelled() || !Site.In || !Site.In->IsGeneral ||
      !E->getType()->isIntegerType())
    return std::nullopt;
  const std::string Name = File.spell(E);
  Variable *&V = Parameters[Name];
  if (!V) {
    V = &newVariable(E->getType(), Name);
    V->IsConstant = true;
  }
  return V->value();
}

bool Lowering::tableEntries(const clang::Expr *Init,
                            std::vector<Expr> &Entries) {
  Init = Init->IgnoreImplicit();
  if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(Init))
    return Construct->isStdInitListInitialization() &&
           tableEntries(Construct->getArg(0), Entries);
  if (const auto *Library = dyn_cast<clang::CXXStdInitializerListExpr>(Init))
    return tableEntries(Library->getSubExpr(), Entries);
  const auto *List = dyn_cast<clang::InitListExpr>(Init);
  if (!List)
    return false;
  for (const clang::Expr *Item : List->inits()) {
    const std::optional<Expr> Number =
        Item->getType()->isIntegerType() ? fixedValue(Item) : std::nullopt;
    if (Number)
      Entries.push_back(*Number);
    else if (!tableEntries(Item, Entries))
      return false;
  }
  const auto *Array = Context.getAsConstantArrayType(List->getType());
  const uint64_t Missing =
      Array ? Array->getZExtSize() - List->getNumInits() : 0;
  if (Missing > MaxTableEntries ||
      (Missing && !Array->getElementType()->isIntegerType()))
    return false;
  Entries.resize(Entries.size() + Missing);
  return Entries.size() <= MaxTableEntries;
}

/// A sum over the table's values, each times the condition that selects it.
std::optional<Expr> Lowering::tableValue(const Place &At) {
  if (!At.Var || !At.isWhole())
    return std::nullopt;
  const Variable *Table = At.Var;
  std::vector<Expr> Subscripts = At.Subscripts;
  if (const std::optional<int64_t> Index = Routes.lookup(Table).Index;
      Index && At.isVariable() && Table->Within) {
    Subscripts = {*Index};
    Table = Table->Within->Owner;
  }
  const auto *D =
      llvm::dyn_cast_or_null<clang::VarDecl>(Routes.lookup(Table).Declared);
  const clang::Expr *Init =
      D && !isa<clang::ParmVarDecl>(D) ? D->getAnyInitializer() : nullptr;
  std::vector<Expr> Entries;
  if (Subscripts.empty() || Subscripts.size() != Table->rank() || !Init ||
      !Table->IsOwnObject || !neverChanges(*D) ||
      (!D->getType().isConstant(Context) && Uses.of(*D).ElementsChange) ||
      !tableEntries(Init, Entries))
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

std::optional<DeviceGlobal>
Lowering::whereToDeclare(const clang::VarDecl &D) const {
  const clang::SourceManager &SM = Context.getSourceManager();
  const TokenLog &Tokens = File.Tokens;
  const clang::VarDecl *Defined =
      D.getDefinition() ? D.getDefinition() : D.getActingDefinition();
  const clang::VarDecl *First =
      D.isStaticDataMember() ? Defined : D.getFirstDecl();
  // A static member is best declared in its class, ahead of the methods that
  // use it.
  const std::optional<unsigned> Own =
      Defined && D.isStaticDataMember()
          ? Tokens.indexOf(D.getFirstDecl()->getEndLoc())
          : std::nullopt;
  if (Own && Tokens.is(*Own + 1, clang::tok::semi) &&
      Tokens.standAlone(*Own + 1, *Own + 1) &&
      (D.getType().isConstant(Context) ||
       (D.getAccess() == clang::AS_public &&
        D.getTemplateSpecializationKind() == clang::TSK_Undeclared)))
    return DeviceGlobal{
        Tokens.text(*Own + 1, *Own + 1), D.getNameAsString(), false, true,
        D.getTemplateSpecializationKind() != clang::TSK_Undeclared};
  if (!Defined || D.getAccess() == clang::AS_private ||
      D.getAccess() == clang::AS_protected ||
      D.getTemplateSpecializationKind() != clang::TSK_Undeclared ||
      !SM.isBeforeInTranslationUnit(
          SM.getExpansionLoc(First->getLocation()),
          SM.getExpansionLoc(Site.Function->getBeginLoc())))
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
  const clang::Decl *Holder = Site.Function->getTemplateInstantiationPattern();
  Holder = Holder ? Holder : Site.Function;
  while (!Holder->getLexicalDeclContext()->getRedeclContext()->isFileContext())
    Holder = llvm::cast<clang::Decl>(Holder->getLexicalDeclContext());
  const clang::SourceLocation Begin =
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

/// Kernels are named after their functions, and would be shared as well.
bool Lowering::makeOwn(const clang::VarDecl &D) {
  if (!isHeaderStatic(D))
    return true;
  std::vector<const clang::NamedDecl *> Names{&D};
  if (isHeaderStatic(*Site.Function))
    Names.push_back(Site.Function);
  if (!llvm::all_of(Names, [&](const clang::NamedDecl *Each) {
        return Result.HeaderStatics.contains(Each->getNameAsString()) ||
               canRename(*Each);
      }))
    return false;
  for (const clang::NamedDecl *Each : Names)
    Result.HeaderStatics.insert(Each->getNameAsString());
  return true;
}

Place Lowering::calleeGlobal(const clang::VarDecl &D, const clang::Expr *E) {
  const clang::QualType T = D.getMostRecentDecl()->getType();
  const clang::VarDecl *Initialized = nullptr;
  const clang::Expr *Init = D.getAnyInitializer(Initialized);
  const bool IsConstant =
      T.isConstant(Context) && !holdsAddress(T) && Init &&
      !Init->isValueDependent() &&
      Init->isConstantInitializer(Context, /*ForRef=*/false);
  // Compilers give these to the device by themselves.
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(E);
  const bool IsCopied =
      (Ref ? Ref->isNonOdrUse()
           : llvm::cast<clang::MemberExpr>(E)->isNonOdrUse()) ==
      clang::NOUR_Constant;
  const bool IsImplicit = IsConstant && (D.isStaticLocal() || IsCopied);
  const Remark Quoted = quote(D.getNameAsString());
  Variable &V = variable(D);
  // Compilers put the address that these hold straight into the device's code.
  const bool IsFolded =
      T->isReferenceType() ||
      (!IsConstant && T.isConstQualified() && Init &&
       Init->isConstantInitializer(Context, /*ForRef=*/false));
  if (!IsImplicit && !IsFolded && !V.OnDevice && !D.isStaticLocal() &&
      (IsConstant || (!NameCounts.lookup(D.getName()) && makeOwn(D))))
    V.OnDevice = whereToDeclare(D);
  if (V.OnDevice) {
    V.OnDevice->IsConstant = IsConstant;
    V.OnDevice->IsForClangOnly |= hasStaticMember(T);
    V.OnDevice->IsStaticMember = D.isStaticDataMember();
    V.IsTemporary &= IsConstant;
    append(MemberRef{&V, {}}, position(E));
  }
  if (D.isStaticLocal() && !IsImplicit)
    effect(E, "keeps state in the static variable " + Quoted);
  else if (!V.OnDevice && !IsImplicit)
    effect(E, "uses the global variable " + Quoted +
                  (D.hasDefinition()
                       ? ", which cannot be declared for the device from here"
                       : ", which another file defines"));
  // Code that names the pointer itself would get the device's copy.
  else if (holdsAddress(T) && (Uses.HasTargetCode ||
                               (T->isPointerType() && Uses.of(D).IsQualified)))
    effect(E, "uses the global pointer " + Quoted +
                  ", which other device code may use as well");
  if (!IsConstant)
    return {&V};
  Variable &Own = temporary(T);
  Routes[&Own].Declared = &D;
  if (Own.IsObject)
    copy(Place{&Own}, std::nullopt, T, Copy::Used);
  return {&Own};
}

} // namespace looplift
