#include "Sites.h"
#include "Instances.h"
#include "clang/AST/StmtOpenMP.h"

namespace looplift {
namespace {

using llvm::dyn_cast;
using llvm::isa;

void collectOperands(const clang::Expr *List, Pragma &P) {
  const auto *Comma = dyn_cast<clang::BinaryOperator>(List->IgnoreImplicit());
  if (Comma && Comma->isCommaOp()) {
    collectOperands(Comma->getLHS(), P);
    collectOperands(Comma->getRHS(), P);
  } else if (const auto *Cast =
                 dyn_cast<clang::CStyleCastExpr>(List->IgnoreImplicit())) {
    P.Operands.push_back(Cast->getSubExprAsWritten()->IgnoreParens());
  }
}

/// Finds the statement after each pragma.
class Matcher {
public:
  Matcher(ParsedFile &File, std::vector<Pragma> &Pragmas) : File(File) {
    for (Pragma &P : Pragmas) {
      if (!P.Inferred)
        File.Carriers[P.Loc] = &P;
      if (P.Is != Pragma::Kind::EndScop && P.Is != Pragma::Kind::Effects)
        Waiting[P.NextToken].push_back(&P);
    }
  }

  void function(const clang::FunctionDecl &F) {
    RegionSite Site;
    Site.Function = &F;
    for (const clang::Stmt *Child : F.getBody()->children())
      visit(Child, F.getBody(), Site);
  }

  /// Keyed by pragma, and so in source order.
  std::map<const Pragma *, RegionSite> Sites;

private:
  static bool isStatementOf(const clang::Stmt *S, const clang::Stmt *Parent) {
    if (const auto *If = dyn_cast<clang::IfStmt>(Parent))
      return S == If->getThen() || S == If->getElse();
    if (isLoop(Parent) ||
        isa<clang::SwitchStmt, clang::SwitchCase, clang::LabelStmt>(Parent))
      return S == bodyOf(Parent);
    return isa<clang::CompoundStmt, clang::OMPExecutableDirective>(Parent);
  }

  void visit(const clang::Stmt *S, const clang::Stmt *Parent, RegionSite Site) {
    if (!S || isa<clang::LambdaExpr>(S))
      return;
    if (const auto *If = dyn_cast<clang::IfStmt>(S))
      if (Pragma *P = File.Carriers.lookup(If->getIfLoc())) {
        P->Operands.clear();
        collectOperands(If->getCond(), *P);
      }
    if (isStatementOf(S, Parent))
      match(S, Parent, Site);
    Site.IsInLoop |= isLoop(S);
    if (const auto *Directive = dyn_cast<clang::OMPExecutableDirective>(S)) {
      if (!Directive->isStandaloneDirective())
        visit(Directive->getRawStmt(), S, Site);
      return;
    }
    for (const clang::Stmt *Child : S->children())
      visit(Child, S, Site);
  }

  void match(const clang::Stmt *S, const clang::Stmt *Parent, RegionSite Site) {
    const auto Range = File.tokensOf(S);
    const auto Found = Range ? Waiting.find(Range->first) : Waiting.end();
    if (!Range || Found == Waiting.end())
      return;
    Site.Statements = {S};
    Site.Block = dyn_cast<clang::CompoundStmt>(Parent);
    Site.Text = File.Tokens.text(Range->first, Range->second);
    for (const Pragma *P : Found->second) {
      Site.Marker = P;
      Sites[P] = Site;
      if (auto &Marks = File.Marks[File.bare(S)]; !llvm::is_contained(Marks, P))
        Marks.push_back(P);
    }
    Waiting.erase(Found);
  }

  ParsedFile &File;
  llvm::DenseMap<unsigned, std::vector<const Pragma *>> Waiting;
};

/// Extends \p Site over the statements up to \p End.
void closeScop(const ParsedFile &File, RegionSite &Site, const Pragma &End) {
  std::vector<const clang::Stmt *> Candidates = Site.Statements;
  if (Site.Block)
    Candidates.assign(llvm::find(Site.Block->body(), Site.Statements.front()),
                      Site.Block->body_end());
  Site.Statements.clear();
  for (const clang::Stmt *S : Candidates) {
    Site.Statements.push_back(S);
    const auto Range = File.tokensOf(S);
    if (Range && Range->second + 1 == End.NextToken) {
      Site.Text.End = File.Tokens.text(Range->first, Range->second).End;
      return;
    }
  }
  File.error(End.Loc, "'#pragma endscop' is not in the same block as its "
                      "'#pragma scop'");
}

void checkPlacement(const ParsedFile &File, const Pragma &P,
                    const RegionSite *Site) {
  const std::string Quoted = ("'#pragma " + P.spelling() + "'").str();
  const clang::Stmt *S = Site ? File.bare(Site->Statements.front()) : nullptr;
  if (!S || (P.Is != Pragma::Kind::Scop &&
             isa<clang::DeclStmt, clang::NullStmt, clang::SwitchCase>(S))) {
    File.error(P.Loc, Quoted + " is not followed by a loop or a block");
  } else if (P.Is == Pragma::Kind::Parallel || P.Is == Pragma::Kind::Serial) {
    if (!isLoop(S))
      File.error(P.Loc, Quoted + " is not followed by a loop");
    for (const Pragma *Other : File.Marks.lookup(S))
      if (Other < &P && (Other->Is == Pragma::Kind::Parallel ||
                         Other->Is == Pragma::Kind::Serial))
        File.error(P.Loc,
                   "the loop is already marked '" + Other->spelling() + "'");
  }
}

/// Pairs scops with their ends, and reports pragmas that mark nothing.
void checkPragmas(const ParsedFile &File,
                  std::map<const Pragma *, RegionSite> &Sites) {
  const Pragma *Open = nullptr;
  auto SiteOf = [&](const Pragma *P) {
    const auto Found = Sites.find(P);
    return Found == Sites.end() ? nullptr : &Found->second;
  };
  auto Unclosed = [&] {
    if (Open)
      File.error(Open->Loc, "'#pragma scop' has no '#pragma endscop'");
  };
  for (const Pragma &P : File.Pragmas) {
    if (P.Is == Pragma::Kind::Scop) {
      Unclosed();
      Open = &P;
    } else if (P.Is == Pragma::Kind::Effects) {
      continue;
    } else if (P.Is != Pragma::Kind::EndScop) {
      checkPlacement(File, P, SiteOf(&P));
    } else if (!Open) {
      File.error(P.Loc, "'#pragma endscop' has no '#pragma scop'");
    } else {
      RegionSite *Site =
          Open->NextToken == P.NextToken ? nullptr : SiteOf(Open);
      checkPlacement(File, *Open, Site);
      if (Site)
        closeScop(File, *Site, P);
      Open = nullptr;
    }
  }
  Unclosed();
}

} // namespace

Sites findSites(ParsedFile &File, std::vector<Pragma> &Pragmas,
                llvm::ArrayRef<const clang::FunctionDecl *> Functions) {
  Matcher Found(File, Pragmas);
  for (const clang::FunctionDecl *F : Functions)
    if (!isInstantiation(*F))
      Found.function(*F);
  checkPragmas(File, Found.Sites);
  return std::move(Found.Sites);
}

Sites findSitesIn(ParsedFile &File, std::vector<Pragma> &Pragmas,
                  const clang::FunctionDecl &F) {
  Matcher Found(File, Pragmas);
  Found.function(F);
  for (auto &[P, Site] : Found.Sites)
    if (P->Is == Pragma::Kind::Scop)
      closeScop(File, Site,
                *std::find_if(P, &std::as_const(Pragmas).back() + 1,
                              [](const Pragma &End) {
                                return End.Is == Pragma::Kind::EndScop;
                              }));
  return std::move(Found.Sites);
}

} // namespace looplift
