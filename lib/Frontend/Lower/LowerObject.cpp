// Copies and initialises whole objects part by part, and records the text that
// names them.
#include "Lowering.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;

// An array of pointers or objects that is longer is copied as a whole.
constexpr int64_t MaxCopiedElements = 16;

void Lowering::copyLeaf(const std::optional<Place> &To,
                        const std::optional<Place> &From, clang::QualType T,
                        Copy How) {
  // An element has been read as a whole, so only values that are followed
  // matter.
  const bool Reads =
      From &&
      (From->isVariable() ||
       (To && (T->isPointerType() || T->isIntegralOrEnumerationType())));
  const Value V = Reads ? load(*From, T, nullptr) : Value{};
  if (!To || !To->Var)
    return;
  Access &Write = storeLeaf(*To, V, T, nullptr, How == Copy::Rebind);
  Write.CopyOf =
      Reads && From->isVariable() && From->isWhole() ? From->Var : nullptr;
}

void Lowering::copyArray(const std::optional<Place> &To,
                         const std::optional<Place> &From, Copy How) {
  auto IsArray = [](const std::optional<Place> &P) {
    return P && P->isVariable() && P->isWhole();
  };
  if (!IsArray(To) && !IsArray(From))
    return;
  const Variable &Array = *(IsArray(To) ? To : From)->Var;
  const int64_t Length =
      Array.Bounds ? Array.Bounds->length().constant().value_or(0) : 0;
  if (IsArray(To) && IsArray(From) &&
      isSplit(*To->Var) != isSplit(*From->Var)) {
    markIndexed(*To->Var);
    markIndexed(*From->Var);
  } else if (isSplit(Array) && Length <= MaxCopiedElements) {
    for (int64_t I = 0; I < Length; ++I) {
      auto Element = [&](const std::optional<Place> &P) {
        return IsArray(P) ? std::optional(Place{&elementPart(*P->Var, I)})
                          : std::nullopt;
      };
      copy(Element(To), Element(From), Routes[&elementPart(Array, I)].Type,
           How);
    }
    return;
  }
  markIndexed(Array);
  if (How == Copy::Rebind) {
    if (IsArray(To))
      storeLeaf(*To, From ? pointingTo(decayed(*From)) : Value{},
                Context.VoidPtrTy, nullptr, true);
    return;
  }
  const clang::QualType Own = Routes[&Array].Type;
  const clang::QualType Element =
      Own->isPointerType() ? Own->getPointeeType() : Own;
  if (IsArray(From))
    access(allElements(decayed(*From)), Element, nullptr);
  if (IsArray(To))
    access(allElements(decayed(*To)), Element, nullptr).IsWrite = true;
}

void Lowering::copy(std::optional<Place> To, std::optional<Place> From,
                    clang::QualType T, Copy How, const clang::Expr *E) {
  if (T->isArrayType())
    return copyArray(To, From, How);
  if (!isObjectType(T))
    return copyLeaf(To, From, T, How);
  // Inside an element, the parts have been accessed with the whole.
  if (From && !isObject(*From) &&
      (E || From->Field.empty() || !From->isElement()))
    access(*From, T, E);
  if (From && !isObject(*From) && (!From->isElement() || From->IsVague))
    From.reset();
  const std::optional<Place> Whole =
      To && !isObject(*To) ? std::exchange(To, std::nullopt) : std::nullopt;
  auto Each = [&](clang::QualType Type,
                  llvm::function_ref<Place(const Place &)> Select) {
    copy(To ? std::optional(Select(*To)) : To,
         From ? std::optional(Select(*From)) : From, Type, How);
  };
  if (const std::optional<Container> C = containerOf(T); C && C->IsEmbedded) {
    copyArray(To ? std::optional(storage(*To, *C)) : To,
              From ? std::optional(storage(*From, *C)) : From, How);
  } else if (C) {
    const Value First = From ? pointingTo(firstElement(*From, *C)) : Value{};
    if (To)
      storeLeaf(storage(*To, *C), First, Context.VoidPtrTy, nullptr,
                How == Copy::Rebind);
    if (C->LengthOffset)
      Each(Context.getSizeType(),
           [&](const Place &P) { return length(P, *C); });
  } else if (!Restated.contains(T->getAsCXXRecordDecl())) {
    forEachField(
        *T->getAsRecordDecl()->getDefinition(),
        [&](const clang::FieldDecl &F, int64_t) {
          const clang::QualType Type = F.getType();
          if (!F.isUnnamedBitField() &&
              (How == Copy::All || Known.UsedFields.contains(&F)))
            Each(Type->isReferenceType()
                     ? Context.getPointerType(Type.getNonReferenceType())
                     : Type,
                 [&](const Place &P) { return ownField(P, F); });
        });
  }
  if (Whole)
    access(*Whole, T, E).IsWrite = true;
}

void Lowering::rebind(const Variable &Pointer, const Place &Target) {
  if (!isSplit(Pointer)) {
    // The elements of a small array must not be parts as well.
    if (Target.Var && !isObject(Target))
      allElements(Target);
    return;
  }
  if (const clang::ValueDecl *D = Routes[&Pointer].Declared;
      D && !Pointer.Scope)
    Known.Assigned.insert(D);
  const Place Own = promoted({&Pointer, {0}});
  Place Source = promoted(Target);
  if (Source.isElement() || (Source.Var && !Source.isWhole()))
    markIndexed(Pointer);
  if (!Own.isVariable() || Source.isElement())
    return;
  const clang::QualType T = Routes[Own.Var].Type;
  // In `p = p->next`, the source is among the parts that change.
  if (Source.Var && Source.Var->isUnder(Pointer)) {
    Variable &Held = temporary(T.getUnqualifiedType());
    Held.IsRebound = true;
    Routes[&Held].Hops = Routes[Source.Var].Hops;
    copy(Place{&Held}, Source, T, Copy::Rebind);
    Source = {&Held};
  }
  copy(Own, Source.Var ? std::optional(Source) : std::nullopt, T, Copy::Rebind);
}

void Lowering::initialize(const Place &Target, clang::QualType T,
                          const clang::Expr *Init) {
  if (T->isReferenceType()) {
    storeLeaf(Target, pointingTo(place(Init)), Context.VoidPtrTy, nullptr);
    return;
  }
  if (!T->isArrayType()) {
    store(Target, value(Init), T, nullptr);
    return;
  }
  const auto *List = dyn_cast<clang::InitListExpr>(Init->IgnoreImplicit());
  if (List && Target.isVariable() && isSplit(*Target.Var) &&
      !List->hasArrayFiller()) {
    for (const auto &[Index, Item] : llvm::enumerate(List->inits()))
      initialize({&elementPart(*Target.Var, static_cast<int64_t>(Index))},
                 Item->getType(), Item);
    return;
  }
  std::optional<Place> From;
  if (const auto *Loop = dyn_cast<clang::ArrayInitLoopExpr>(Init))
    From = place(Loop->getCommonExpr()->getSourceExpr());
  else if (List || !Init->isGLValue())
    value(Init);
  if (From && !From->isVariable())
    access(*From, T, nullptr);
  if (Target.isVariable() && Target.isWhole())
    copyArray(Target, From, Copy::All);
  else
    access(Target, T, nullptr).IsWrite = true;
}

Lowering::Value Lowering::initializerList(const clang::InitListExpr &List) {
  const clang::QualType T = List.getType();
  if (List.getNumInits() == 1 && (T->isScalarType() || List.isTransparent()))
    return value(List.getInit(0));
  if (!isObjectType(T)) {
    for (const clang::Expr *Init : List.inits())
      if (Init)
        value(Init);
    return T->isIntegerType() ? Value{0} : Value{};
  }
  const Place Own{&temporary(T.getUnqualifiedType())};
  copy(Own, std::nullopt, T, Copy::Used);
  // A default member initialiser may use the members before it.
  const llvm::SaveAndRestore Self(Initializing, Own);
  llvm::ArrayRef<clang::Expr *> Inits = List.inits();
  if (const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    for (const clang::CXXBaseSpecifier &Base : Class->bases())
      if (!Inits.empty()) {
        initialize(Own, Base.getType(), Inits.front());
        Inits = Inits.drop_front();
      }
  for (const clang::FieldDecl *F :
       T->getAsRecordDecl()->getDefinition()->fields())
    if (!F->isUnnamedBitField() && !Inits.empty()) {
      initialize(ownField(Own, *F), F->getType(), Inits.front());
      Inits = Inits.drop_front();
    }
  return pointingTo(Own);
}

Lowering::Value Lowering::closure(const clang::LambdaExpr &Lambda) {
  const Place Own{&temporary(Lambda.getType())};
  if (const std::optional<LambdaText> &Text = Own.Var->Lambda) {
    append(MemberRef{Own.Var, {{Own.Var, Text->Captures, {}}}},
           position(&Lambda));
    return pointingTo(Own);
  }
  // The body has names that no kernel could replace.
  if (isSpelled() &&
      llvm::any_of(Lambda.captures(), [&](const clang::LambdaCapture &Capture) {
        return !Capture.capturesVariable() ||
               isObjectType(
                   Capture.getCapturedVar()->getType().getNonReferenceType());
      }))
    effect(&Lambda, "defines a lambda that copies or changes what it captures");
  for (const auto &[F, Init] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    if (Init)
      initialize(ownField(Own, *F), F->getType(), Init);
  return pointingTo(Own);
}

MemberRef::Step Lowering::stepFor(clang::SourceRange Range,
                                  const Variable &Of) {
  const clang::SourceManager &SM = Context.getSourceManager();
  MemberRef::Step Step;
  Step.Of = &Of;
  const clang::CharSourceRange Text = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(Range), SM, Context.getLangOpts());
  if (Text.isValid() && File.Tokens.isInFile(Text.getBegin())) {
    Step.Text = {File.Tokens.offset(Text.getBegin()),
                 File.Tokens.offset(Text.getEnd())};
    Step.Spelled = File.Text.Source.slice(Step.Text);
  }
  if (Step.Spelled.find_first_of("\r\n") != std::string::npos)
    Step = {&Of, {}, {}};
  const std::optional<unsigned> Token = File.Tokens.indexOf(Range.getBegin());
  if (Range.getBegin() == Range.getEnd() && Token &&
      File.Tokens.is(*Token, clang::tok::identifier)) {
    Step.IsIdentifier = true;
    Step.Spelled = File.Tokens.word(*Token)->getName();
    MentionedTokens.insert(*Token);
  }
  return Step;
}

void Lowering::mention(const clang::Expr *E, const Variable &Named,
                       const Place &Is) {
  if (!isSpelled())
    return;
  const auto *Self = dyn_cast<clang::CXXThisExpr>(E);
  const MemberRef::Step First = Self && Self->isImplicit()
                                    ? MemberRef::Step{Is.Var, {}, "this"}
                                    : stepFor(E->getSourceRange(), *Is.Var);
  MemberRefs[E] = &append(MemberRef{&Named, {First}}, position(E));
}

MemberRef::Step *Lowering::mention(const clang::Expr *Base,
                                   const clang::Expr *E, const Place &Is) {
  Stmt *Shorter =
      isSpelled() ? MemberRefs.lookup(Base->IgnoreParenImpCasts()) : nullptr;
  if (!Shorter || !Is.isVariable() || !Is.Var->Within)
    return nullptr;
  std::vector<MemberRef::Step> &Steps = Shorter->as<MemberRef>()->Steps;
  if (!Is.Var->isUnder(*Steps.back().Of))
    return nullptr;
  MemberRefs[E] = Shorter;
  return &Steps.emplace_back(stepFor(E->getSourceRange(), *Is.Var));
}

} // namespace looplift
