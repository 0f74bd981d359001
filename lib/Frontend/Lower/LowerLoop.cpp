// Loops. A range-based one becomes a loop that counts.
#include "Lowering.h"

namespace looplift::lowering {

static void loopBody(Context &Cx, const clang::Stmt *Body, Stmt &Node) {
  Cx.Code.conditionally(
      [&] { Cx.Stack.breakable(Node, [&] { statement(Cx, Body); }); });
}

static void rangeLoop(Context &Cx, const CXXForRangeStmt &For, Stmt &Node) {
  const VarDecl &Element = *For.getLoopVariable();
  const VarDecl &Begin = *variablesOf(For.getBeginStmt()).front();
  const VarDecl &End = *variablesOf(For.getEndStmt()).front();
  const bool IsContiguous = !pointeeOf(Begin.getType()).isNull() &&
                            !pointeeOf(End.getType()).isNull();
  Loop L;
  if (!Cx.Stack.inCallee())
    L.Pragma = loopClauses(Cx, &For);
  L.IsFrozen = true;
  L.WhyNotCanonical = For.getInit()
                          ? "its header has a statement ahead of the range"
                          : Cx.Here.Frozen;
  Place First;
  Expr Count = Expr::unknown();
  Variable *Counter = nullptr;
  Cx.Code.part(Node, [&] {
    if (For.getInit())
      contents(Cx, For.getInit(), Cx.Code.current());
    const VarDecl &Range = *variablesOf(For.getRangeStmt()).front();
    const Place Whole = place(Cx, Range.getInit());
    Cx.Stack.top().Bound[&Range] =
        Whole.isVariable() ? Whole : pinned(Cx, Whole);
    if (!IsContiguous) {
      declare(Cx, Begin);
      declare(Cx, End);
      return;
    }
    First = value(Cx, Begin.getInit()).Pointee;
    const Place Last = value(Cx, End.getInit()).Pointee;
    if (const std::optional<Container> C =
            containerOf(Range.getType().getNonReferenceType()))
      Count = elementCount(Cx, Whole, *C);
    else if (const auto *Array = Cx.AST.getAsConstantArrayType(
                 Range.getType().getNonReferenceType()))
      Count = Array->getSExtSize();
    else if (First.isElement() && First.Var == Last.Var &&
             First.Subscripts.size() == 1)
      Count = Last.Subscripts.back() - First.Subscripts.back();
    Counter = &temporary(Cx, Cx.AST.LongTy);
    Counter->IsTemporary = Cx.Stack.inCallee();
    Counter->Name = Cx.Vars.freshName(Element.getNameAsString() + "_index");
    store(Cx, {Counter}, {0}, Cx.AST.LongTy);
  });
  Cx.Code.part(Node, [&] {
    L.Condition =
        Counter ? below(Counter->value(), Count) : condition(Cx, For.getCond());
  });
  if (!Counter || Count.hasUnknown() || !First.isElement()) {
    L.WhyUncounted = "its range is not a contiguous array of known length";
  } else if (!Cx.Stack.inCallee()) {
    L.Header = Cx.Tokens.ownText({For.getForLoc(), For.getRParenLoc()});
    const std::optional<unsigned> Start =
        Cx.Tokens.indexOf(Element.getBeginLoc());
    const std::optional<unsigned> Colon = Cx.Tokens.indexOf(For.getColonLoc());
    if (First.Var->IsTemporary ||
        (Cx.Vars.route(*First.Var).Text.empty() &&
         First.Var->Type.Is == ValueType::Kind::Other))
      L.WhyNotCanonical =
          "its elements cannot be reached by a subscript from here";
    else if (Start && Colon && Cx.Tokens.standAlone(*Start, *Colon - 1) &&
             !L.Header.empty())
      L.Range = {Cx.Tokens.text(*Start, *Colon - 1), First};
    else
      L.WhyNotCanonical = "its header is in a macro";
    L.DeclaresCounter = true;
  }
  Node.Node = std::move(L);

  // The element is declared anew in each iteration, ahead of the body.
  Cx.Code.part(Node, [&] {
    Stmt &Iteration = Cx.Code.current();
    const SaveAndRestore Declarations(Cx.Here.DeclarationScope, &Iteration);
    const SaveAndRestore Temporaries(Cx.Here.TemporaryScope, &Iteration);
    Cx.Code.part(Iteration, [&] {
      if (Counter)
        Cx.Stack.top().Bound[&Begin] = moved(Cx, First, Counter->value());
      declarations(Cx, *For.getLoopVarStmt());
    });
    loopBody(Cx, For.getBody(), Node);
    if (const std::optional<Spelling> &Body = Iteration.Children.back()->Source)
      Iteration.Source = Spelling{Body->Text, Body->IsEditable};
  });
  Cx.Code.part(Node, [&] {
    if (Counter)
      store(Cx, {Counter}, {Counter->value() + 1}, Cx.AST.LongTy);
    else
      discard(Cx, For.getInc());
  });
}

void loopStatement(Context &Cx, const clang::Stmt *S, Stmt &Node) {
  const SaveAndRestore End(Cx.Here.BlockEnd, Node.Source ? Node.Source->Text.End
                                                         : Cx.Here.BlockEnd);
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    rangeLoop(Cx, *Range, Node);
    return;
  }
  Loop L;
  const clang::Stmt *Init = nullptr;
  const DeclStmt *Declared = nullptr;
  const clang::Expr *Test = nullptr;
  const clang::Expr *Increment = nullptr;
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    Init = For->getInit();
    Declared = For->getConditionVariableDeclStmt();
    Test = For->getCond();
    Increment = For->getInc();
    if (!Cx.Stack.inCallee())
      describeHeader(*For, Cx.File, L);
    if (Node.Source && L.Header.empty())
      std::tie(Node.Source->InMacro, Node.Source->InExpansion) =
          Cx.Tokens.expandedText({For->getForLoc(), For->getRParenLoc()});
    if (const auto Own = Init ? Cx.File.tokensOf(Init) : std::nullopt;
        Own && !Cx.Stack.inCallee() &&
        Cx.Tokens.standAlone(Own->first, Own->second))
      L.Initializer = Cx.Tokens.text(Own->first, Own->second);
    if (const auto Best = matchBestPosition(For->getBody(), Cx.AST);
        Best && !Cx.Stack.inCallee()) {
      const auto &[Update, Key] = *Best;
      for (const clang::Expr *Use : Update.Uses)
        Cx.Accumulators[Use] = Update;
      L.Key = Cx.Tokens.ownText(Key->getSourceRange());
      L.KeyType = valueType(Key->getType(), Cx.AST);
    }
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Declared = While->getConditionVariableDeclStmt();
    Test = While->getCond();
    L.WhyUncounted = "it is a 'while' loop";
    if (!Cx.Stack.inCallee() && !Declared)
      L.Header =
          Cx.Tokens.ownText({While->getWhileLoc(), While->getRParenLoc()});
  } else {
    Test = cast<DoStmt>(S)->getCond();
    L.TestsLast = true;
    L.WhyUncounted = "it is a 'do' loop";
  }
  if (!Cx.Stack.inCallee())
    L.Pragma = loopClauses(Cx, S);
  if (!Cx.Here.Frozen.empty())
    L.WhyNotCanonical = Cx.Here.Frozen;
  // No header that steps an enumeration is one of OpenMP's.
  auto IsEnumeration = [](const clang::Stmt *Part) {
    const auto *E = dyn_cast<clang::Expr>(Part);
    return E && E->isLValue() && E->getType()->isEnumeralType();
  };
  L.IsFrozen = !Cx.Here.Frozen.empty() || Declared ||
               (Init && L.Initializer.empty()) ||
               (Increment && anyUnder(Increment, IsEnumeration));

  Cx.Code.part(Node, [&] {
    if (const auto *Decls = dyn_cast_or_null<DeclStmt>(Init))
      declarations(Cx, *Decls);
    else if (const auto *E = dyn_cast_or_null<clang::Expr>(Init))
      discard(Cx, E);
  });
  Cx.Code.part(Node, [&] {
    if (Declared)
      declarations(Cx, *Declared);
    L.Condition = Test ? condition(Cx, Test) : Expr(1);
  });
  Node.Node = std::move(L);
  loopBody(Cx, bodyOf(S), Node);
  Cx.Code.part(Node, [&] {
    if (Increment)
      discard(Cx, Increment);
  });
}

} // namespace looplift::lowering
