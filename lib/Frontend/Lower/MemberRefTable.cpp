#include "MemberRefTable.h"
#include "clang/Lex/Lexer.h"

namespace looplift::lowering {

MemberRef::Step MemberRefTable::stepFor(clang::SourceRange Range,
                                        const Variable &Of) {
  const clang::SourceManager &SM = File.Context.getSourceManager();
  MemberRef::Step Step;
  Step.Of = &Of;
  const clang::CharSourceRange Text = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(Range), SM,
      File.Context.getLangOpts());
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
    FirstTokens.insert(*Token);
  }
  return Step;
}

void MemberRefTable::start(const clang::Expr *E, const Variable &Named,
                           const Place &Is) {
  if (!Stack.isSpelled())
    return;
  const auto *Self = llvm::dyn_cast<clang::CXXThisExpr>(E);
  const MemberRef::Step First = Self && Self->isImplicit()
                                    ? MemberRef::Step{Is.Var, {}, "this"}
                                    : stepFor(E->getSourceRange(), *Is.Var);
  Ends[E] = &Code.append(MemberRef{&Named, {First}}, E);
}

MemberRef::Step *MemberRefTable::extend(const clang::Expr *Base,
                                        const clang::Expr *E, const Place &Is) {
  Stmt *Shorter = Stack.isSpelled() ? find(Base) : nullptr;
  if (!Shorter || !Is.isVariable() || !Is.Var->Within)
    return nullptr;
  std::vector<MemberRef::Step> &Steps = Shorter->as<MemberRef>()->Steps;
  if (!Is.Var->isUnder(*Steps.back().Of))
    return nullptr;
  Ends[E] = Shorter;
  return &Steps.emplace_back(stepFor(E->getSourceRange(), *Is.Var));
}

void MemberRefTable::forward(const clang::Expr *Base, const clang::Expr *E) {
  if (Stmt *Through = find(Base))
    Ends[E] = Through;
}

void MemberRefTable::noteImplied(const clang::Expr *Object,
                                 const clang::CallExpr &Call) {
  const auto *Self =
      llvm::dyn_cast<clang::CXXThisExpr>(Object->IgnoreParenImpCasts());
  if (!Self || !Self->isImplicit() || !Stack.isSpelled() || !find(Self))
    return;
  MemberRef::Step &Step = find(Self)->as<MemberRef>()->Steps.front();
  Step = stepFor(Call.getCallee()->getSourceRange(), *Step.Of);
  Step.IsIdentifier = false;
  Step.IsImplied = true;
}

void MemberRefTable::findUnseenUses(clang::SourceRange Range,
                                    Region &Into) const {
  if (FirstTokens.empty())
    return;
  const TokenLog &Tokens = File.Tokens;
  const unsigned Last = Tokens.indexOf(Range.getEnd()).value_or(0);
  for (unsigned I = Tokens.indexOf(Range.getBegin()).value_or(1); I <= Last;
       ++I)
    if (Tokens.word(I) && !FirstTokens.contains(I) &&
        !Tokens.is(I - 1, clang::tok::period) &&
        !Tokens.is(I - 1, clang::tok::arrow))
      Into.UnseenUses.insert(Tokens.word(I)->getName().str());
}

} // namespace looplift::lowering
