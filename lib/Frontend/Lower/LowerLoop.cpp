// Loops. A range-based one becomes a loop that counts.
#include "Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;

void Lowering::loopBody(const clang::Stmt *Body, Stmt &Node) {
  const llvm::SaveAndRestore Under(Uncertainty, Uncertainty + 1);
  Frames.back().Breakable.push_back(&Node);
  statement(Body, /*IsInBlock=*/false);
  Frames.back().Breakable.pop_back();
}

void Lowering::loopStatement(const clang::Stmt *S, Stmt &Node) {
  if (const auto *Range = dyn_cast<clang::CXXForRangeStmt>(S)) {
    rangeLoop(*Range, Node);
    return;
  }
  Loop L;
  const clang::Stmt *Init = nullptr;
  const clang::DeclStmt *Declared = nullptr;
  const clang::Expr *Test = nullptr;
  const clang::Expr *Increment = nullptr;
  const clang::Stmt *Body = nullptr;
  if (const auto *For = dyn_cast<clang::ForStmt>(S)) {
    Init = For->getInit();
    Declared = For->getConditionVariableDeclStmt();
    Test = For->getCond();
    Increment = For->getInc();
    Body = For->getBody();
    if (!inCallee())
      describeHeader(*For, File, L);
  } else if (const auto *While = dyn_cast<clang::WhileStmt>(S)) {
    Declared = While->getConditionVariableDeclStmt();
    Test = While->getCond();
    Body = While->getBody();
    L.WhyUncounted = "it is a 'while' loop";
  } else {
    const auto &Do = *llvm::cast<clang::DoStmt>(S);
    Test = Do.getCond();
    Body = Do.getBody();
    L.TestsLast = true;
    L.WhyUncounted = "it is a 'do' loop";
  }
  if (!inCallee())
    L.Pragma = loopClauses(S);
  if (!Frozen.empty())
    L.WhyNotCanonical = Frozen;

  part(Node, [&] {
    if (isa_and_present<clang::DeclStmt>(Init))
      declarations(*llvm::cast<clang::DeclStmt>(Init));
    else if (const auto *E = llvm::dyn_cast_or_null<clang::Expr>(Init))
      discard(E);
  });
  part(Node, [&] {
    if (Declared)
      declarations(*Declared);
    L.Condition = Test ? condition(Test) : Expr(1);
  });
  Node.Node = std::move(L);
  loopBody(Body, Node);
  part(Node, [&] {
    if (Increment)
      discard(Increment);
  });
}

static const clang::VarDecl &declaredBy(const clang::DeclStmt *S) {
  return *llvm::cast<clang::VarDecl>(S->getSingleDecl());
}

void Lowering::rangeLoop(const clang::CXXForRangeStmt &For, Stmt &Node) {
  const clang::VarDecl &Element = *For.getLoopVariable();
  const clang::VarDecl &Begin = declaredBy(For.getBeginStmt());
  const clang::VarDecl &End = declaredBy(For.getEndStmt());
  const bool IsContiguous = !pointeeOf(Begin.getType()).isNull() &&
                            !pointeeOf(End.getType()).isNull();
  Loop L;
  if (!inCallee())
    L.Pragma = loopClauses(&For);
  L.WhyNotCanonical =
      For.getInit() ? "its header has a statement ahead of the range" : Frozen;
  Place First;
  Expr Count = Expr::unknown();
  Variable *Counter = nullptr;
  part(Node, [&] {
    if (For.getInit())
      contents(For.getInit(), *Current);
    const clang::VarDecl &Range = declaredBy(For.getRangeStmt());
    const Place Whole = place(Range.getInit());
    Frames.back().Bound[&Range] = Whole.isVariable() ? Whole : pinned(Whole);
    if (!IsContiguous) {
      declare(Begin);
      declare(End);
      return;
    }
    First = value(Begin.getInit()).Pointee;
    const Place Last = value(End.getInit()).Pointee;
    if (const std::optional<Container> C =
            containerOf(Range.getType().getNonReferenceType()))
      Count = elementCount(Whole, *C);
    else if (const auto *Array = Context.getAsConstantArrayType(
                 Range.getType().getNonReferenceType()))
      Count = Array->getSExtSize();
    else if (First.isElement() && First.Var == Last.Var &&
             First.Subscripts.size() == 1)
      Count = Last.Subscripts.back() - First.Subscripts.back();
    Counter = &temporary(Context.LongTy);
    Counter->IsTemporary = inCallee();
    Counter->Name = freshName(Element.getNameAsString() + "_index");
    store({Counter}, {0}, Context.LongTy, nullptr);
  });
  part(Node, [&] {
    L.Condition =
        Counter ? below(Counter->value(), Count) : condition(For.getCond());
  });
  if (!Counter || Count.hasUnknown() || !First.isElement()) {
    L.WhyUncounted = "its range is not a contiguous array of known length";
  } else if (!inCallee()) {
    L.Header = File.Tokens.ownText({For.getForLoc(), For.getRParenLoc()});
    const std::optional<unsigned> Start =
        File.Tokens.indexOf(Element.getBeginLoc());
    const std::optional<unsigned> Colon =
        File.Tokens.indexOf(For.getColonLoc());
    if (First.Var->IsTemporary ||
        (Routes[First.Var].Text.empty() &&
         First.Var->Type.Is == ValueType::Kind::Other))
      L.WhyNotCanonical =
          "its elements cannot be reached by a subscript from here";
    else if (Start && Colon && File.Tokens.standAlone(*Start, *Colon - 1) &&
             !L.Header.empty())
      L.Range = {File.Tokens.text(*Start, *Colon - 1), First};
    else
      L.WhyNotCanonical = "its header is in a macro";
    L.DeclaresCounter = true;
  }
  Node.Node = std::move(L);

  // The element is declared anew in each iteration, ahead of the body.
  part(Node, [&] {
    Stmt &Iteration = *Current;
    const llvm::SaveAndRestore Declarations(DeclarationScope, &Iteration);
    const llvm::SaveAndRestore Temporaries(TemporaryScope, &Iteration);
    part(Iteration, [&] {
      if (Counter)
        Frames.back().Bound[&Begin] = moved(First, Counter->value());
      declarations(*For.getLoopVarStmt());
    });
    loopBody(For.getBody(), Node);
    if (const std::optional<Spelling> &Body = Iteration.Children.back()->Source)
      Iteration.Source = Spelling{Body->Text, Body->IsEditable};
  });
  part(Node, [&] {
    if (Counter)
      store({Counter}, {Counter->value() + 1}, Context.LongTy, nullptr);
    else
      discard(For.getInc());
  });
}

} // namespace looplift
