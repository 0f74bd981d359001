#include "Facts/CallGraph.h"
#include "Facts/EscapeAnalysis.h"
#include "Facts/Fingerprint.h"
#include "Lowering.h"
#include "OpenMP/Conversion.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;
using llvm::SaveAndRestore;

Lowering::Lowering(const ParsedFile &File, const Usage &Uses,
                   const RegionSite &Site, LoweringFacts &Known, Region &Result)
    : File(File), Context(File.Context), Uses(Uses), Site(Site), Known(Known),
      Result(Result), Restated(findRestatableLambdas(File, Uses, *Site.Function,
                                                     Site.Text, Known.Copied)),
      Frames(1), Current(Result.Body.get()), DeclarationScope(Current),
      TemporaryScope(Current) {}

std::unique_ptr<Region> lowerRegion(const ParsedFile &File, const Usage &Uses,
                                    const RegionSite &Site) {
  for (LoweringFacts Known;;) {
    const size_t Before = Known.size();
    auto Result = std::make_unique<Region>();
    Lowering(File, Uses, Site, Known, *Result).run();
    if (Known.size() == Before ||
        File.Context.getDiagnostics().hasErrorOccurred())
      return Result;
  }
}

void Lowering::run() {
  const clang::FunctionDecl &F = *Site.Function;
  Frames.front().Function = &F;
  Result.At =
      File.Tokens.offset(Site.Marker ? Site.Marker->Loc : F.getLocation());
  Result.Inside = keyOf(F);
  Result.Name =
      (clang::isLambdaCallOperator(&F) ? "lambda" : F.getNameAsString()) + ":" +
      std::to_string(File.Text.Source.line(Result.At));
  for (const clang::ParmVarDecl *P : F.parameters())
    ++NameCounts[P->getName()];
  anyUnder(F.getBody(), [&](const clang::Stmt *S) {
    HasLabels |= isa<clang::LabelStmt>(S);
    if (const auto *Decls = dyn_cast<clang::DeclStmt>(S))
      for (const clang::Decl *D : Decls->decls())
        if (const auto *Named = dyn_cast<clang::NamedDecl>(D))
          ++NameCounts[Named->getNameAsString()];
    return false;
  });
  Result.MayRepeat = Site.IsInLoop || HasLabels;
  BlockEnd = Site.Block ? File.Tokens.offset(Site.Block->getRBracLoc())
                        : Site.Text.End;
  Result.In = Site.In;
  Result.KeepsErrno = Uses.ReadsMathErrors;
  // A lambda is constexpr only as long as its body allows.
  if ((F.isConstexprSpecified() && !clang::isLambdaCallOperator(&F)) ||
      F.isConsteval())
    Frozen = "it is in a constexpr function";
  else
    Frozen = whyNoKernelIn(F);
  if (Site.Marker)
    Result.Inferred = Site.Marker->Inferred;
  if (Result.Inferred && Frozen.empty())
    Frozen = Result.Inferred->WhyFrozen;
  if (Site.Marker)
    for (const clang::Stmt *S : Site.Statements)
      statement(S, Site.Block != nullptr);
  else
    statements(Site.Statements);
  // Braces around the body of a function end no declaration too soon.
  const auto &Top = Result.Body->Children;
  auto IsEditable = [](const Stmt &S) {
    return S.Source && S.Source->IsEditable;
  };
  if (!Top.empty() && IsEditable(*Top.front()) && IsEditable(*Top.back()) &&
      (!Site.Marker ||
       llvm::none_of(Site.Statements, llvm::IsaPred<clang::DeclStmt>)))
    Result.Text = StmtRun(*Top.front(), *Top.back()).text();
  // A macro that the region itself defines is not known throughout it.
  if (!File.Text.canRepeat(Site.Text))
    Result.Constants.clear();
  findUnseenUses();
  noteConfined();
  ClosureTypes Named;
  for (const Variable &V : Result.variables())
    if (const clang::CXXRecordDecl *Closure =
            V.Lambda && !V.IsTemporary ? Routes[&V].Type->getAsCXXRecordDecl()
                                       : nullptr)
      if (V.Within || V.IsReference || !Named.insert(Closure).second)
        Known.Copied.insert(Closure);
  Result.number();
}

void Lowering::noteConfined() {
  if (!Site.Marker || HasLabels)
    return;
  llvm::DenseSet<const clang::VarDecl *> Named;
  for (const auto &[D, V] : Outer)
    Named.insert(D);
  for (const auto &[D, How] :
       findConfined(*Site.Function, Site.Statements, Named))
    Outer[D]->Confined = How;
}

void Lowering::findUnseenUses() {
  if (MentionedTokens.empty())
    return;
  const TokenLog &Tokens = File.Tokens;
  auto Scan = [&](clang::SourceLocation From, clang::SourceLocation To) {
    const unsigned Last = Tokens.indexOf(To).value_or(0);
    for (unsigned I = Tokens.indexOf(From).value_or(1); I <= Last; ++I)
      if (Tokens.word(I) && !MentionedTokens.contains(I) &&
          !Tokens.is(I - 1, clang::tok::period) &&
          !Tokens.is(I - 1, clang::tok::arrow))
        Result.UnseenUses.insert(Tokens.word(I)->getName().str());
  };
  Scan(File.bare(Site.Statements.front())->getBeginLoc(),
       Site.Statements.back()->getEndLoc());
  for (const auto &[Type, Lambda] : Restated)
    Scan(Lambda.first->getBody()->getBeginLoc(), Lambda.first->getEndLoc());
}

void Lowering::inside(Stmt &S, llvm::function_ref<void()> Fill) {
  const SaveAndRestore Block(Current, &S);
  Fill();
}

void Lowering::part(Stmt &Parent, llvm::function_ref<void()> Fill) {
  inside(Parent, [&] { inside(append(Block{}, Parent.At), Fill); });
}

void Lowering::branch(const Expr &Condition, llvm::function_ref<void()> Then,
                      llvm::function_ref<void()> Else) {
  Stmt &Node = append(Branch{Condition}, Current->At);
  part(Node, [] {});
  const SaveAndRestore Under(Uncertainty, Uncertainty + 1);
  part(Node, Then);
  part(Node, Else);
}

void Lowering::effect(const clang::Stmt *S, const Remark &What, Effect E) {
  E.What = What;
  if (inCallee())
    E.What = "calls " + quoteCallee(Frames[1].Function->getNameAsString()) +
             ", which " + E.What;
  append(std::move(E), position(S));
}

void Lowering::opaque(const clang::Stmt *S, const Remark &What) {
  Effect E;
  E.IsOpaque = true;
  E.MayThrow = File.Text.HasExceptions;
  E.MayFree = isa<clang::CXXDeleteExpr>(S);
  effect(S, What, E);
}

unsigned Lowering::position(const clang::Stmt *S) const {
  if (inCallee())
    return Frames[1].CallAt;
  if (!S || S->getBeginLoc().isInvalid())
    return Current->At;
  return File.Tokens.offset(
      Context.getSourceManager().getFileLoc(S->getBeginLoc()));
}

/// The condition of a loop or a branch, unless it declares a variable.
static const clang::Expr *testOf(const clang::Stmt *S) {
  if (const auto *If = dyn_cast<clang::IfStmt>(S))
    return If->getConditionVariable() || If->getInit() || If->isConstexpr()
               ? nullptr
               : If->getCond();
  if (const auto *For = dyn_cast<clang::ForStmt>(S))
    return For->getConditionVariable() ? nullptr : For->getCond();
  if (const auto *While = dyn_cast<clang::WhileStmt>(S))
    return While->getConditionVariable() ? nullptr : While->getCond();
  const auto *Do = dyn_cast<clang::DoStmt>(S);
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

Spelling Lowering::spellingOf(const clang::Stmt *S, bool IsInBlock) const {
  using namespace clang::tok;
  Spelling Own{.Text = {position(S), position(S)}, .IsInBlock = IsInBlock};
  const auto Range = File.tokensOf(S);
  if (!Range)
    return Own;
  const auto [First, Last] = *Range;
  const TokenLog &Tokens = File.Tokens;
  Own.Text = isLoop(File.bare(S)) ? balancedText(File, First, Last)
                                  : Tokens.text(First, Last);
  const bool FollowsStatement = llvm::any_of(
      std::array{semi, l_brace, r_brace, r_paren, kw_else, kw_do, colon},
      [&, First = First](TokenKind Kind) {
        return Tokens.is(First - 1, Kind);
      });
  Own.IsEditable = Frozen.empty() && FollowsStatement &&
                   Tokens.standAlone(First, Last) &&
                   !isa<clang::OMPExecutableDirective>(File.bare(S));
  const clang::Stmt *Bare = File.bare(S);
  if (isa<clang::OMPExecutableDirective>(S) && Frozen.empty() &&
      FollowsStatement && Tokens.standAlone(First, Last) &&
      S->getBeginLoc().isFileID()) {
    Own.Text.Begin = std::min(Own.Text.Begin, Tokens.offset(S->getBeginLoc()));
    Own.IsEnclosable = File.Text.Source.slice(Own.Text).starts_with("#");
  }
  if (const clang::Expr *Test = testOf(Bare))
    Own.Test = Tokens.ownText(Test->getSourceRange());
  const clang::QualType Returned = Site.Function->getReturnType();
  Own.ReturnsStorage = isa<clang::ReturnStmt>(Bare) &&
                       Returned.isDestructedType() &&
                       !isSelfContained(Returned);
  Own.IsBraced = Own.IsEditable && Tokens.is(First, l_brace) &&
                 Tokens.standAlone(First, First) &&
                 Tokens.standAlone(Last, Last);
  return Own;
}

void Lowering::statement(const clang::Stmt *S, bool IsInBlock) {
  const clang::Stmt *Bare = File.bare(S);
  Stmt &Node = append(Block{}, position(Bare));
  if (!inCallee() && !InNestedRegion) {
    Node.Source = spellingOf(S, IsInBlock);
    if (llvm::any_of(Site.Nested, [&, Own = Node.Source->Text](Span Inner) {
          return Inner.covers(Own);
        })) {
      Node.Calls.emplace().IsDirect = true;
      const SaveAndRestore Nested(InNestedRegion, true);
      inside(Node, [&] { statement(S, IsInBlock); });
      return;
    }
    for (const Pragma *P : File.Marks.lookup(Bare))
      if (P->Is == Pragma::Kind::Offload)
        regionClauses(*P);
  }
  const SaveAndRestore Temporaries(TemporaryScope,
                                   inCallee() ? TemporaryScope : &Node);
  const std::optional<unsigned> First =
      File.Converted ? File.Tokens.indexOf(S->getBeginLoc()) : std::nullopt;
  const SaveAndRestore Atomic(
      InAtomic, First && File.Converted->Atomics.contains(*First));
  inside(Node, [&] { contents(Bare, Node); });

  if (Loop *L = Node.as<Loop>(); L && Node.Source && File.Text.HasFingerprints)
    L->Fingerprint = fingerprintOf(*Bare, *Site.Function, File);
  const auto Range = inCallee() ? std::nullopt : File.tokensOf(S);
  Loop *L = Node.as<Loop>();
  if (!L || !Range || !Node.Source)
    return;
  for (const Span Hint : File.Tokens.hintsBefore(Range->first))
    if (llvm::none_of(File.Pragmas,
                      [&](const Pragma &P) { return P.Text == Hint; })) {
      L->Hints.push_back(Hint);
      Node.Source->Text.Begin = std::min(Node.Source->Text.Begin, Hint.Begin);
    }
  // GCC takes no attribute, such as [[likely]], between a directive and a loop.
  if (const std::optional<unsigned> Keyword =
          File.Tokens.indexOf(Bare->getBeginLoc());
      Keyword && *Keyword > Range->first && isa<clang::AttributedStmt>(S) &&
      File.Tokens.is(*Keyword - 1, clang::tok::r_square) &&
      File.Tokens.standAlone(Range->first, *Keyword - 1))
    L->Hints.push_back(File.Tokens.text(Range->first, *Keyword - 1));
}

void Lowering::contents(const clang::Stmt *S, Stmt &Node) {
  if (const auto *Decls = dyn_cast<clang::DeclStmt>(S)) {
    const SaveAndRestore Temporaries(
        TemporaryScope,
        llvm::any_of(Decls->decls(),
                     [&](const clang::Decl *D) {
                       const auto *V = dyn_cast<clang::VarDecl>(D);
                       return V &&
                              (V->getType()->isReferenceType() ||
                               (inCallee() && V->getType()->isPointerType()));
                     })
            ? DeclarationScope
            : TemporaryScope);
    declarations(*Decls);
    return;
  }
  if (const auto *Label = dyn_cast<clang::LabelStmt>(S)) {
    foreignStatement(Label);
    return;
  }
  const SaveAndRestore Scope(DeclarationScope,
                             inCallee() ? TemporaryScope : &Node);
  if (const auto *Compound = dyn_cast<clang::CompoundStmt>(S)) {
    const SaveAndRestore End(BlockEnd,
                             File.Tokens.offset(Compound->getRBracLoc()));
    statements({Compound->body_begin(), Compound->body_end()});
  } else if (const auto *If = dyn_cast<clang::IfStmt>(S)) {
    ifStatement(*If, Node);
  } else if (isLoop(S)) {
    loopStatement(S, Node);
  } else if (const auto *Switch = dyn_cast<clang::SwitchStmt>(S)) {
    switchStatement(*Switch, Node);
  } else if (const auto *E = dyn_cast<clang::Expr>(S)) {
    const bool CanBeAtomic = Node.Source && Node.Source->IsEditable &&
                             isAtomicForm(E->IgnoreImplicit(), Context);
    const SaveAndRestore<const Stmt *> Update(Updating,
                                              CanBeAtomic ? &Node : nullptr);
    const auto *Call = dyn_cast<clang::CallExpr>(E->IgnoreImplicit());
    if (!Call || !Node.Source || !algorithm(*Call, &Node))
      discard(E);
    if (Node.Source && Call && Call->getDirectCallee())
      Node.Source->IsJump =
          libraryRole(*Call->getDirectCallee()) == LibraryRole::Exit;
  } else if (jumpStatement(S)) {
    if (Node.Source)
      Node.Source->IsJump = true;
  } else if (!isa<clang::NullStmt>(S)) {
    foreignStatement(S);
  }
}

static bool endsWithReturn(const clang::Stmt *S) {
  const auto *Compound = dyn_cast<clang::CompoundStmt>(S);
  return Compound
             ? !Compound->body_empty() && endsWithReturn(Compound->body_back())
             : isa<clang::ReturnStmt>(S);
}

void Lowering::statements(llvm::ArrayRef<const clang::Stmt *> List) {
  for (const auto &[Index, S] : llvm::enumerate(List)) {
    // After `if (c) return x;` the rest is the else branch. That keeps the
    // function's result a formula.
    const auto *If = dyn_cast<clang::IfStmt>(S);
    if (inCallee() && If && !If->getElse() && endsWithReturn(If->getThen())) {
      ifStatement(*If, append(Block{}, position(S)),
                  List.drop_front(Index + 1));
      break;
    }
    statement(S, /*IsInBlock=*/true);
  }
  for (const clang::Stmt *S : List)
    if (const auto *Decls = dyn_cast<clang::DeclStmt>(S))
      for (const clang::Decl *D : Decls->decls())
        if (const auto *V = dyn_cast<clang::VarDecl>(D)) {
          if (V->hasAttr<clang::CleanupAttr>())
            opaque(S, "destroys " + quote(V->getName()));
          else if (V->needsDestruction(Context))
            destroy(V->getType(), S, "destroys " + quote(V->getName()));
        }
}

/// Whatever made a container has already kept the code on the host.
void Lowering::destroy(clang::QualType T, const clang::Stmt *S,
                       const Remark &What) {
  if (!hasPlainDestructor(T))
    opaque(S, What);
}

void Lowering::ifStatement(const clang::IfStmt &If, Stmt &Node,
                           llvm::ArrayRef<const clang::Stmt *> Rest) {
  if (const auto Update = matchReduction(&If, Context))
    for (const clang::Expr *Use : Update->Uses)
      Accumulators[Use] = {Update->Op, Update->Compares};
  Expr Condition = truth(Expr::unknown());
  part(Node, [&] {
    if (If.getInit())
      contents(If.getInit(), *Current);
    if (const clang::DeclStmt *Decl = If.getConditionVariableDeclStmt())
      declarations(*Decl);
    if (If.getCond())
      Condition = condition(If.getCond());
  });
  Node.Node = Branch{Condition};
  const SaveAndRestore Under(Uncertainty, Uncertainty + 1);
  inside(Node, [&] {
    // What 'if constexpr' discards is not compiled.
    auto IsKept = [&](bool Arm) {
      return !If.isConstexpr() || Condition != Expr(Arm ? 0 : 1);
    };
    if (IsKept(true))
      statement(If.getThen(), /*IsInBlock=*/false);
    else
      part(Node, [] {});
    if (If.getElse() && IsKept(false))
      statement(If.getElse(), /*IsInBlock=*/false);
    else
      part(Node, [&] { statements(Rest); });
  });
}

/// Each run of statements between labels may or may not execute.
void Lowering::switchStatement(const clang::SwitchStmt &Switch, Stmt &Node) {
  part(Node, [&] {
    if (Switch.getInit())
      contents(Switch.getInit(), *Current);
    if (const clang::DeclStmt *Decl = Switch.getConditionVariableDeclStmt())
      declarations(*Decl);
    discard(Switch.getCond());
  });
  std::vector<const clang::Stmt *> List{Switch.getBody()};
  if (const auto *Compound = dyn_cast<clang::CompoundStmt>(List.front()))
    List.assign(Compound->body_begin(), Compound->body_end());
  Frames.back().Breakable.push_back(&Node);
  for (size_t I = 0; I < List.size();)
    branch(
        truth(Expr::unknown()),
        [&] {
          const clang::Stmt *S = List[I++];
          while (const auto *Case = dyn_cast<clang::SwitchCase>(S))
            S = Case->getSubStmt();
          statement(S, /*IsInBlock=*/false);
          while (I < List.size() && !isa<clang::SwitchCase>(List[I]))
            statement(List[I++], /*IsInBlock=*/true);
        },
        [] {});
  Frames.back().Breakable.pop_back();
}

bool Lowering::jumpStatement(const clang::Stmt *S) {
  Jump J;
  if (const auto *Return = dyn_cast<clang::ReturnStmt>(S)) {
    if (Return->getRetValue())
      returnValue(Return->getRetValue());
    J = {Jump::Kind::Return, Frames.back().Whole};
  } else if (isa<clang::BreakStmt, clang::ContinueStmt>(S)) {
    J.Is = isa<clang::BreakStmt>(S) ? Jump::Kind::Break : Jump::Kind::Continue;
    for (const Stmt *Candidate : Frames.back().Breakable)
      if (J.Is == Jump::Kind::Break || Candidate->as<Loop>())
        J.Target = Candidate;
  } else if (isa<clang::GotoStmt>(S)) {
    J.Is = Jump::Kind::Goto;
  } else {
    return false;
  }
  append(J, position(S));
  return true;
}

/// A statement that is not modelled. The loops in it are still lowered, so that
/// each gets a verdict.
void Lowering::foreignStatement(const clang::Stmt *S) {
  Effect E;
  E.IsOpaque = true;
  E.IsBarrier = true;
  if (isa<clang::LabelStmt, clang::SwitchCase>(S)) {
    E.IsOpaque = false;
    E.IsLabel = true;
    effect(S, "contains a label", E);
    const auto *Label = dyn_cast<clang::LabelStmt>(S);
    statement(Label ? Label->getSubStmt()
                    : llvm::cast<clang::SwitchCase>(S)->getSubStmt(),
              /*IsInBlock=*/false);
  } else if (const auto *Directive =
                 dyn_cast<clang::OMPExecutableDirective>(S)) {
    effect(S, "contains an OpenMP directive", E);
    const SaveAndRestore<std::string> Keep(
        Frozen, "it is already under an OpenMP directive");
    if (!Directive->isStandaloneDirective())
      branch(
          truth(Expr::unknown()),
          [&] { statement(Directive->getRawStmt(), /*IsInBlock=*/false); },
          [] {});
  } else if (const auto *Try = dyn_cast<clang::CXXTryStmt>(S)) {
    // A handler is entered from anywhere in the block, as a label is.
    E.IsLabel = true;
    effect(S, "contains a 'try' block", E);
    statement(Try->getTryBlock(), /*IsInBlock=*/false);
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
      effect(S, "contains a 'try' block", E);
      statement(Try->getHandler(I)->getHandlerBlock(), /*IsInBlock=*/false);
    }
    effect(S, "contains a 'try' block", E);
  } else {
    E.IsLabel = true;
    effect(S,
           isa<clang::AsmStmt>(S) ? "contains assembly code"
                                  : "contains a statement of an unusual kind",
           E);
  }
}

} // namespace looplift
