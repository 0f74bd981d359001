// Statements, and how the user wrote them.
#include "Facts/Assignments.h"
#include "Facts/Fingerprint.h"
#include "Facts/Outlining.h"
#include "Lowering.h"
#include "OpenMP/Conversion.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

namespace looplift::lowering {

/// The condition of a loop or a branch, unless it declares a variable.
static const clang::Expr *testOf(const clang::Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getConditionVariable() || If->getInit() || If->isConstexpr()
               ? nullptr
               : If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getConditionVariable() ? nullptr : For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getConditionVariable() ? nullptr : While->getCond();
  const auto *Do = dyn_cast<DoStmt>(S);
  return Do ? Do->getCond() : nullptr;
}

/// The text of the tokens [First, Last]. A statement whose start and end are
/// each under an `#if` of their own takes those along.
static Span balancedText(const ParsedFile &File, unsigned First,
                         unsigned Last) {
  const Span Text = File.Tokens.text(First, Last);
  const std::vector<Directive> &All = File.Text.Directives;
  auto FirstAfter = [&](unsigned At) {
    return llvm::partition_point(All, [&](Directive D) { return D.At < At; });
  };
  const auto Inside = FirstAfter(Text.Begin);
  const auto After = FirstAfter(Text.End);
  if (File.Text.canRepeat(Text) || Inside == All.begin() || After == All.end())
    return Text;
  const Span Wider{std::prev(Inside)->At,
                   File.Text.Source.lineAround(After->At).End};
  return File.Text.canRepeat(Wider) &&
                 !File.Tokens.hasTokensIn({Wider.Begin, Text.Begin}) &&
                 !File.Tokens.hasTokensIn({Text.End, Wider.End})
             ? Wider
             : Text;
}

static Spelling spellingOf(Context &Cx, const clang::Stmt *S, bool IsInBlock) {
  using namespace clang::tok;
  Spelling Own{.Text = {Cx.Code.position(S), Cx.Code.position(S)},
               .IsInBlock = IsInBlock};
  const auto Range = Cx.File.tokensOf(S);
  if (!Range)
    return Own;
  const auto [First, Last] = *Range;
  const TokenLog &Tokens = Cx.Tokens;
  Own.Text = isLoop(Cx.File.bare(S)) ? balancedText(Cx.File, First, Last)
                                     : Tokens.text(First, Last);
  const bool FollowsStatement = llvm::any_of(
      std::array{semi, l_brace, r_brace, r_paren, kw_else, kw_do, colon},
      [&, First = First](TokenKind Kind) {
        return Tokens.is(First - 1, Kind);
      });
  const clang::Stmt *Bare = Cx.File.bare(S);
  const bool StandsAlone = Cx.Here.Frozen.empty() && FollowsStatement &&
                           Tokens.standAlone(First, Last);
  Own.IsEditable = StandsAlone && !isa<OMPExecutableDirective>(Bare);
  if (StandsAlone && isa<OMPExecutableDirective>(S) &&
      S->getBeginLoc().isFileID()) {
    Own.Text.Begin = std::min(Own.Text.Begin, Tokens.offset(S->getBeginLoc()));
    Own.IsEnclosable = Cx.File.Text.Source.slice(Own.Text).starts_with("#");
  }
  if (const clang::Expr *Test = testOf(Bare))
    Own.Test = Tokens.ownText(Test->getSourceRange());
  const QualType Returned = Cx.Site.Function->getReturnType();
  Own.ReturnsStorage = isa<ReturnStmt>(Bare) && Returned.isDestructedType() &&
                       !isSelfContained(Returned);
  Own.IsBraced = Own.IsEditable && Tokens.is(First, l_brace) &&
                 Tokens.standAlone(First, First) &&
                 Tokens.standAlone(Last, Last);
  if (Own.IsEditable)
    Own.Assigns = assignmentOf(*Bare, Cx.File);
  return Own;
}

void statement(Context &Cx, const clang::Stmt *S, bool IsInBlock) {
  const clang::Stmt *Bare = Cx.File.bare(S);
  Stmt &Node = Cx.Code.append(Block{}, Bare);
  if (!Cx.Stack.inCallee() && !Cx.Here.InNestedRegion) {
    Node.Source = spellingOf(Cx, S, IsInBlock);
    if (llvm::any_of(Cx.Site.Nested, [&, Own = Node.Source->Text](Span Inner) {
          return Inner.covers(Own);
        })) {
      Node.Calls.emplace().IsDirect = true;
      const SaveAndRestore Nested(Cx.Here.InNestedRegion, true);
      Cx.Code.inside(Node, [&] { statement(Cx, S, IsInBlock); });
      return;
    }
    for (const Pragma *P : Cx.File.Marks.lookup(Bare))
      if (P->Is == Pragma::Kind::Offload)
        regionClauses(Cx, *P);
  }
  const SaveAndRestore Temporaries(Cx.Here.TemporaryScope,
                                   Cx.Stack.inCallee() ? Cx.Here.TemporaryScope
                                                       : &Node);
  const std::optional<unsigned> First =
      Cx.File.Converted ? Cx.Tokens.indexOf(S->getBeginLoc()) : std::nullopt;
  const SaveAndRestore Atomic(
      Cx.Here.InAtomic, First && Cx.File.Converted->Atomics.contains(*First));
  Cx.Code.inside(Node, [&] { contents(Cx, Bare, Node); });

  Loop *L = Node.as<Loop>();
  if (!L || !Node.Source)
    return;
  if (Cx.File.Text.HasFingerprints)
    L->Fingerprint = fingerprintOf(*Bare, *Cx.Site.Function, Cx.File);
  if (!Cx.File.Text.IsCxx)
    L->Outlined = outlineOf(*Bare, *Cx.Site.Function, Cx.File);
  const auto Range = Cx.File.tokensOf(S);
  if (!Range)
    return;
  for (const Span Hint : Cx.Tokens.hintsBefore(Range->first))
    if (llvm::none_of(Cx.File.Pragmas,
                      [&](const Pragma &P) { return P.Text == Hint; })) {
      L->Hints.push_back(Hint);
      Node.Source->Text.Begin = std::min(Node.Source->Text.Begin, Hint.Begin);
    }
  // GCC takes no attribute, such as [[likely]], between a directive and a loop.
  if (const std::optional<unsigned> Keyword =
          Cx.Tokens.indexOf(Bare->getBeginLoc());
      Keyword && *Keyword > Range->first && isa<AttributedStmt>(S) &&
      Cx.Tokens.is(*Keyword - 1, clang::tok::r_square) &&
      Cx.Tokens.standAlone(Range->first, *Keyword - 1))
    L->Hints.push_back(Cx.Tokens.text(Range->first, *Keyword - 1));
}

/// Returns whether \p Arm, which never runs, can be left out of a loop.
static bool dropDeadArm(Context &Cx, const IfStmt &If, const clang::Stmt *Arm,
                        Branch &Into) {
  bool IsInLoop = false;
  Cx.Stack.forEachLoop([&](const Loop &) { IsInLoop = true; });
  if (!IsInLoop || !If.getCond()->isEvaluatable(Cx.AST) ||
      anyUnder(Arm,
               llvm::IsaPred<LabelStmt, SwitchCase, OMPExecutableDirective>))
    return false;
  // A kernel maps what even dead text names, and GCC compiles what that calls.
  const bool IsHarmless = !anyUnder(Arm, [&](const clang::Stmt *S) {
    const VarDecl *V = referencedVariable(S);
    const FunctionDecl *F = directCallee(S);
    return isa<CXXThisExpr>(S) || (F && F->getDefinition()) ||
           (V && !V->getType()->isScalarType());
  });
  if (!IsHarmless) {
    const Spelling Text =
        Cx.Stack.inCallee() ? Spelling{} : spellingOf(Cx, Arm, false);
    if (!Text.IsEditable || !Cx.File.Text.canRepeat(Text.Text))
      return false;
    Into.Dead = Text.Text;
  }
  return Into.HasDeadArm = true;
}

static void ifStatement(Context &Cx, const IfStmt &If, Stmt &Node,
                        ArrayRef<const clang::Stmt *> Rest = {}) {
  if (const auto Update = matchReduction(&If, Cx.AST))
    for (const clang::Expr *Use : Update->Uses)
      Cx.Accumulators[Use] = *Update;
  Expr Condition = truth(Expr::unknown());
  Cx.Code.part(Node, [&] {
    if (If.getInit())
      contents(Cx, If.getInit(), Cx.Code.current());
    if (const DeclStmt *Decl = If.getConditionVariableDeclStmt())
      declarations(Cx, *Decl);
    if (If.getCond())
      Condition = condition(Cx, If.getCond());
  });
  Branch &Own = Node.Node.emplace<Branch>(Condition);
  auto Arm = [&](const clang::Stmt *S, int NeverIf,
                 ArrayRef<const clang::Stmt *> Instead) {
    // What 'if constexpr' discards is not compiled.
    if (!S || (Condition == Expr(NeverIf) &&
               (If.isConstexpr() || dropDeadArm(Cx, If, S, Own)))) {
      Cx.Code.part(Node, [&] { statements(Cx, Instead); });
      return;
    }
    Cx.Code.inside(Node, [&] { statement(Cx, S); });
    if (std::optional<Spelling> &Text = Node.Children.back()->Source;
        Text && !Text->IsEditable && isa<CompoundStmt, clang::Expr>(S))
      std::tie(Text->InMacro, Text->InExpansion) =
          Cx.Tokens.expandedText(S->getSourceRange());
  };
  Cx.Code.conditionally([&] {
    Arm(If.getThen(), 0, {});
    Arm(If.getElse(), 1, Rest);
  });
}

/// The condition that the switch goes to \p Label, if it is on \p Chosen.
static Expr selects(Context &Cx, const SwitchStmt &Switch,
                    const SwitchCase &Label, const Expr &Chosen) {
  if (const auto *Case = dyn_cast<CaseStmt>(&Label)) {
    const std::optional<Expr> Own = constant(Cx, Case->getLHS());
    noteConstant(Cx, Case->getLHS()->IgnoreImplicit());
    return Own && !Case->getRHS() ? equal(Chosen, *Own)
                                  : truth(Expr::unknown());
  }
  Expr IsOther = 1;
  for (const SwitchCase *Other = Switch.getSwitchCaseList(); Other;
       Other = Other->getNextSwitchCase())
    if (Other != &Label)
      IsOther = both(IsOther, negation(selects(Cx, Switch, *Other, Chosen)));
  return IsOther;
}

/// The statements between two labels run if the switch has gone to one of the
/// labels so far, and no `break` has come since.
static void switchStatement(Context &Cx, const SwitchStmt &Switch, Stmt &Node) {
  // Each label is one more case for the solver.
  constexpr size_t MostLabels = 8;
  Expr Chosen;
  Cx.Code.part(Node, [&] {
    if (Switch.getInit())
      contents(Cx, Switch.getInit(), Cx.Code.current());
    if (const DeclStmt *Decl = Switch.getConditionVariableDeclStmt())
      declarations(Cx, *Decl);
    Chosen = materialize(Cx, {integer(Cx, Switch.getCond())}, Cx.AST.LongTy)
                 .Var->value();
  });
  std::vector<const clang::Stmt *> List{Switch.getBody()};
  if (const auto *Compound = dyn_cast<CompoundStmt>(List.front()))
    List.assign(Compound->body_begin(), Compound->body_end());
  size_t Labels = 0;
  for (const SwitchCase *Each = Switch.getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase())
    ++Labels;
  Cx.Stack.breakable(Node, [&] {
    Expr IsEntered = 0;
    for (size_t I = 0; I < List.size();) {
      const clang::Stmt *S = List[I++];
      for (; isa<SwitchCase>(S); S = cast<SwitchCase>(S)->getSubStmt())
        IsEntered = either(IsEntered,
                           selects(Cx, Switch, *cast<SwitchCase>(S), Chosen));
      const bool IsKnown = Labels <= MostLabels && !IsEntered.isFalse();
      const clang::Stmt *Last = S;
      Cx.Code.branch(
          IsKnown ? IsEntered : truth(Expr::unknown()),
          [&] {
            statement(Cx, S);
            while (I < List.size() && !isa<SwitchCase>(List[I]))
              statement(Cx, Last = List[I++], /*IsInBlock=*/true);
          },
          [] {});
      if (isa<BreakStmt>(Last))
        IsEntered = 0;
    }
  });
}

static bool jumpStatement(Context &Cx, const clang::Stmt *S) {
  Jump J;
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    if (Return->getRetValue())
      returnValue(Cx, Return->getRetValue());
    J = {Jump::Kind::Return, Cx.Stack.top().Whole};
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    J.Is = isa<BreakStmt>(S) ? Jump::Kind::Break : Jump::Kind::Continue;
    for (const Stmt *Candidate : Cx.Stack.top().Breakable)
      if (J.Is == Jump::Kind::Break || Candidate->as<Loop>())
        J.Target = Candidate;
  } else if (isa<GotoStmt>(S)) {
    J.Is = Jump::Kind::Goto;
  } else {
    return false;
  }
  Cx.Code.append(J, S);
  return true;
}

/// A statement that is not modelled. The loops in it are still lowered, so that
/// each gets a verdict.
static void foreignStatement(Context &Cx, const clang::Stmt *S) {
  Effect E;
  E.IsBarrier = true;
  E.IsOpaque = !isa<LabelStmt, SwitchCase>(S);
  // A handler is entered from anywhere in its `try` block, as a label is.
  E.IsLabel = !isa<OMPExecutableDirective>(S);
  if (!E.IsOpaque) {
    Cx.Code.effect(S, "contains a label", E);
    statement(Cx, bodyOf(S));
  } else if (const auto *D = dyn_cast<OMPExecutableDirective>(S)) {
    Cx.Code.effect(S, "contains an OpenMP directive", E);
    const SaveAndRestore<std::string> Keep(
        Cx.Here.Frozen, "it is already under an OpenMP directive");
    if (!D->isStandaloneDirective())
      Cx.Code.maybe([&] { statement(Cx, D->getRawStmt()); });
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    for (unsigned I = 0; I <= Try->getNumHandlers(); ++I) {
      Cx.Code.effect(S, "contains a 'try' block", E);
      statement(Cx, I == 0 ? Try->getTryBlock()
                           : Try->getHandler(I - 1)->getHandlerBlock());
    }
    Cx.Code.effect(S, "contains a 'try' block", E);
  } else if (isa<AsmStmt>(S)) {
    Cx.Code.effect(S, "contains assembly code", E);
  } else {
    Cx.Code.effect(S, "contains a statement of an unusual kind", E);
  }
}

void contents(Context &Cx, const clang::Stmt *S, Stmt &Node) {
  if (const auto *Decls = dyn_cast<DeclStmt>(S)) {
    const bool Extends = llvm::any_of(variablesOf(S), [&](const VarDecl *V) {
      return V->getType()->isReferenceType() || V->getType()->isPointerType();
    });
    const SaveAndRestore Temporaries(Cx.Here.TemporaryScope,
                                     Extends ? Cx.Here.DeclarationScope
                                             : Cx.Here.TemporaryScope);
    declarations(Cx, *Decls);
    return;
  }
  if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    foreignStatement(Cx, Label);
    return;
  }
  const SaveAndRestore Scope(Cx.Here.DeclarationScope,
                             Cx.Stack.inCallee() ? Cx.Here.TemporaryScope
                                                 : &Node);
  if (const auto *Compound = dyn_cast<CompoundStmt>(S)) {
    const SaveAndRestore End(Cx.Here.BlockEnd,
                             Cx.Tokens.offset(Compound->getRBracLoc()));
    statements(Cx, {Compound->body_begin(), Compound->body_end()});
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    ifStatement(Cx, *If, Node);
  } else if (isLoop(S)) {
    loopStatement(Cx, S, Node);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    switchStatement(Cx, *Switch, Node);
  } else if (S == Cx.Here.GivesValue) {
    value(Cx, cast<clang::Expr>(S));
  } else if (const auto *E = dyn_cast<clang::Expr>(S)) {
    const bool CanBeAtomic = Node.Source && Node.Source->IsEditable &&
                             isAtomicForm(E->IgnoreImplicit(), Cx.AST);
    const SaveAndRestore<const Stmt *> Update(Cx.Here.Updating,
                                              CanBeAtomic ? &Node : nullptr);
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit());
    if (!Call || !Node.Source || !algorithm(Cx, *Call, &Node))
      discard(Cx, E);
    if (Node.Source && Call && Call->getDirectCallee())
      Node.Source->IsJump =
          libraryRole(*Call->getDirectCallee()) == LibraryRole::Exit;
  } else if (jumpStatement(Cx, S)) {
    if (Node.Source)
      Node.Source->IsJump = true;
  } else if (!isa<NullStmt>(S)) {
    foreignStatement(Cx, S);
  }
}

static bool endsWithReturn(const clang::Stmt *S) {
  const auto *Compound = dyn_cast<CompoundStmt>(S);
  return Compound
             ? !Compound->body_empty() && endsWithReturn(Compound->body_back())
             : isa<ReturnStmt>(S);
}

void statements(Context &Cx, ArrayRef<const clang::Stmt *> List) {
  for (const auto &[Index, S] : llvm::enumerate(List)) {
    // After `if (c) return x;` the rest is the else branch. That keeps the
    // function's result a formula.
    const auto *If = dyn_cast<IfStmt>(S);
    if (Cx.Stack.inCallee() && If && !If->getElse() &&
        endsWithReturn(If->getThen())) {
      ifStatement(Cx, *If, Cx.Code.append(Block{}, S),
                  List.drop_front(Index + 1));
      break;
    }
    statement(Cx, S, /*IsInBlock=*/true);
  }
  // Whatever made a container has already kept the code on the host.
  for (const clang::Stmt *S : List)
    for (const VarDecl *V : variablesOf(S))
      if (V->hasAttr<CleanupAttr>() ||
          (V->hasLocalStorage() && V->needsDestruction(Cx.AST) &&
           !hasPlainDestructor(V->getType())))
        Cx.Code.opaque(S, "destroys " + quote(V->getName()));
}

} // namespace looplift::lowering
