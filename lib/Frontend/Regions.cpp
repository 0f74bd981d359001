#include "Regions.h"
#include "Instances.h"
#include "Lowering.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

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
      File.Carriers[P.Loc] = &P;
      if (P.Is != Pragma::Kind::EndScop)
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
    if (const auto *Do = dyn_cast<clang::DoStmt>(Parent))
      return S == Do->getBody();
    if (isLoop(Parent) ||
        isa<clang::SwitchStmt, clang::SwitchCase, clang::LabelStmt>(Parent))
      return S == *std::next(Parent->child_begin(),
                             llvm::range_size(Parent->children()) - 1);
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

std::unique_ptr<Region> unsupported(std::string Name, unsigned At,
                                    std::string Why) {
  auto R = std::make_unique<Region>();
  R->Name = std::move(Name);
  R->At = At;
  R->Unsupported = {std::move(Why)};
  R->number();
  return R;
}

bool opensRegion(const Pragma &P) {
  return P.Is == Pragma::Kind::Offload || P.Is == Pragma::Kind::Scop;
}

/// Lowers the region at \p Written once for each instantiation of its template.
void lowerInstances(ParsedFile &File, std::vector<Pragma> &Pragmas,
                    const Usage &Uses, const RegionSite &Written,
                    Module &Result) {
  const Pragma &P = *Written.Marker;
  const std::vector<const clang::FunctionDecl *> Functions =
      instantiationsOf(*Written.Function, Uses.Functions);
  // Other source files may well use a header's template.
  if (Functions.empty() && Result.HeaderPath.empty()) {
    const unsigned At = File.Tokens.offset(P.Loc);
    Result.Regions.push_back(unsupported(
        Written.Function->getNameAsString() + ":" +
            std::to_string(Result.Source.line(At)),
        At, "it is in a template that this file does not instantiate"));
  }
  for (const bool IsGeneral : {false, true})
    for (const clang::FunctionDecl *F : Functions) {
      Matcher Found(File, Pragmas);
      Found.function(*F);
      // 'if constexpr' may have discarded it.
      const auto Site = Found.Sites.find(&P);
      if (Site == Found.Sites.end() ||
          (IsGeneral && (Functions.size() == 1 || !hasIntegerParameter(*F))))
        continue;
      if (P.Is == Pragma::Kind::Scop)
        closeScop(File, Site->second,
                  *std::find_if(&P, &std::as_const(Pragmas).back() + 1,
                                [](const Pragma &End) {
                                  return End.Is == Pragma::Kind::EndScop;
                                }));
      Site->second.In = describeInstance(*F, Functions);
      Site->second.In->IsGeneral = IsGeneral;
      Site->second.IsOnlyInstance = Functions.size() == 1;
      Result.Regions.push_back(lowerRegion(File, Uses, Site->second));
      if (File.Context.getDiagnostics().hasErrorOccurred())
        return;
    }
}

void lowerFile(clang::ASTContext &Context, const TokenLog &Tokens,
               const std::vector<Pragma> &All, Module &Result) {
  std::vector<Pragma> Pragmas;
  llvm::copy_if(All, std::back_inserter(Pragmas),
                [&](const Pragma &P) { return P.In == &Tokens; });
  if (Pragmas.empty())
    return;
  Tokens.describeFile(Result);
  ParsedFile File(Context, Tokens, Pragmas, All, Result);
  for (const char *Macro : {"_GLIBCXX_ASSERTIONS", "_GLIBCXX_DEBUG"})
    File.HasCheckedLibrary |= Context.Idents.get(Macro).hasMacroDefinition();
  const Usage Uses = collectUsage(File);
  Matcher Found(File, Pragmas);
  for (const clang::FunctionDecl *F : Uses.Functions)
    if (!isInstantiation(*F))
      Found.function(*F);
  checkPragmas(File, Found.Sites);
  if (Context.getDiagnostics().hasErrorOccurred())
    return;

  std::vector<const RegionSite *> Lowered;
  auto Encloses = [&](const RegionSite &Site) {
    return llvm::any_of(Lowered, [&](const RegionSite *Outer) {
      return Outer->Function == Site.Function && Outer->Text.covers(Site.Text);
    });
  };
  for (const Pragma &P : Pragmas) {
    // A macro that gives code as well as the pragma has to stay.
    if (P.NextToken == 0 || Tokens.text(0, P.NextToken - 1).End <= P.Text.Begin)
      if (P.NextToken == Tokens.size() ||
          P.Text.End <= Tokens.text(P.NextToken, P.NextToken).Begin)
        Result.Pragmas.push_back(P.Text);
    // A region inside another is part of it.
    if (!opensRegion(P) || Encloses(Found.Sites.at(&P)))
      continue;
    const RegionSite &Site = *Lowered.emplace_back(&Found.Sites.at(&P));
    if (Site.Function->isDependentContext())
      lowerInstances(File, Pragmas, Uses, Site, Result);
    else
      Result.Regions.push_back(lowerRegion(File, Uses, Site));
  }
  for (const auto &[P, Site] : Found.Sites)
    if (P->Is == Pragma::Kind::Parallel && !Encloses(Site))
      Result.Warnings.push_back(
          {Diagnostic::Level::Warning,
           Site.Text.Begin,
           "loop stays on the host: it is in no region",
           {{Tokens.offset(P->Loc),
             "add '#pragma looplift offload' here or further out"}},
           true});
}

/// Declaring a global for the device changes how every region has to map it.
void markLinkedGlobals(std::vector<Module> &Files) {
  llvm::StringSet<> Linked;
  for (const bool Marks : {false, true})
    for (const Module &File : Files)
      for (const std::unique_ptr<Region> &R : File.Regions)
        for (Variable &V : R->variables())
          if (Marks)
            V.IsLinked = V.IsGlobal && Linked.contains(V.Name);
          else if (V.OnDevice && !V.OnDevice->IsConstant)
            Linked.insert(V.Name);
}

} // namespace

void findRegions(clang::ASTContext &Context, TokenLogs &Tokens,
                 const std::vector<Pragma> &Pragmas,
                 std::vector<Module> &Result) {
  lowerFile(Context, Tokens.main(), Pragmas, Result.front());
  llvm::DenseSet<const TokenLog *> Done{&Tokens.main()};
  for (const Pragma &P : Pragmas) {
    if (P.In && Done.insert(P.In).second)
      lowerFile(Context, *P.In, Pragmas, Result.emplace_back());
    if (P.In || !opensRegion(P))
      continue;
    const clang::PresumedLoc Where =
        Context.getSourceManager().getPresumedLoc(P.Loc);
    const std::string Name =
        Where.getFilename() + (":" + std::to_string(Where.getLine()));
    Result.front().Regions.push_back(
        unsupported(Name, Tokens.main().offset(P.Loc),
                    "it is in a system header (" + Name +
                        "); name its folder with -I, not -isystem"));
  }
  markLinkedGlobals(Result);
}

} // namespace looplift
