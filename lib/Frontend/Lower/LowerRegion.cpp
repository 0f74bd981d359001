#include "Facts/CallGraph.h"
#include "Facts/EscapeAnalysis.h"
#include "Lower.h"
#include "Lowering.h"

namespace looplift {

using namespace lowering;

static void describeRegion(const RegionSite &Site, const ParsedFile &File,
                           Region &Result) {
  const FunctionDecl &F = *Site.Function;
  Result.At =
      File.Tokens.offset(Site.Marker ? Site.Marker->Loc : F.getLocation());
  Result.Inside = keyOf(F);
  Result.Name =
      displayName(F) + ":" + std::to_string(File.Text.Source.line(Result.At));
  Result.In = Site.In;
  if (Site.Marker)
    Result.Inferred = Site.Marker->Inferred;
}

static std::string whyFrozen(const FunctionDecl &F, const Region &Result) {
  if (mustStayConstexpr(F) || F.isConsteval())
    return "it is in a constexpr function";
  std::string Why = whyNoKernelIn(F);
  return Why.empty() && Result.Inferred ? Result.Inferred->WhyFrozen : Why;
}

static void lowerBody(Context &Cx) {
  const RegionSite &Site = Cx.Site;
  Region &Result = Cx.Result;
  Result.MayRepeat = Site.IsInLoop || Cx.HasLabels;
  Result.KeepsErrno = Cx.Uses.ReadsMathErrors;
  Cx.Here.BlockEnd =
      Site.Block ? Cx.Tokens.offset(Site.Block->getRBracLoc()) : Site.Text.End;
  Cx.Here.Frozen = whyFrozen(*Site.Function, Result);
  if (Site.Marker)
    for (const clang::Stmt *S : Site.Statements)
      statement(Cx, S, Site.Block != nullptr);
  else
    statements(Cx, Site.Statements);
  // Braces around the body of a function end no declaration too soon.
  const auto &Top = Result.Body->Children;
  auto IsEditable = [](const Stmt &S) {
    return S.Source && S.Source->IsEditable;
  };
  if (!Top.empty() && IsEditable(*Top.front()) && IsEditable(*Top.back()) &&
      (!Site.Marker || llvm::none_of(Site.Statements, llvm::IsaPred<DeclStmt>)))
    Result.Text = StmtRun(*Top.front(), *Top.back()).text();
  // A macro that the region itself defines is not known throughout it.
  if (!Cx.File.Text.canRepeat(Site.Text))
    Result.Constants.clear();
}

static void noteUnseenUses(Context &Cx) {
  if (const auto &All = Cx.Site.Statements; !All.empty())
    Cx.Refs.findUnseenUses(
        {Cx.File.bare(All.front())->getBeginLoc(), All.back()->getEndLoc()},
        Cx.Result);
  for (const auto &[Type, Lambda] : Cx.Restated)
    Cx.Refs.findUnseenUses(
        {Lambda.first->getBody()->getBeginLoc(), Lambda.first->getEndLoc()},
        Cx.Result);
}

static void noteConfined(Context &Cx) {
  if (!Cx.Site.Marker || Cx.HasLabels)
    return;
  llvm::DenseSet<const VarDecl *> Named;
  for (const auto &[D, V] : Cx.Vars.Outer)
    Named.insert(D);
  for (const auto &[D, How] :
       findConfined(*Cx.Site.Function, Cx.Site.Statements, Named))
    Cx.Vars.Outer[D]->Confined = How;
}

static void noteCopiedClosures(Context &Cx) {
  ClosureTypes Named;
  for (const Variable &V : Cx.Result.variables())
    if (const CXXRecordDecl *Closure =
            V.Lambda && !V.IsTemporary
                ? Cx.Vars.route(V).Type->getAsCXXRecordDecl()
                : nullptr)
      if (V.Within || V.IsReference || !Named.insert(Closure).second)
        Cx.Known.Copied.insert(Closure);
}

std::unique_ptr<Region> lowerRegion(const ParsedFile &File, const Usage &Uses,
                                    const RegionSite &Site) {
  for (LoweringFacts Known;;) {
    const size_t Before = Known.size();
    auto Result = std::make_unique<Region>();
    describeRegion(Site, File, *Result);
    Context Cx{File, Uses, Site, Known, *Result};
    lowerBody(Cx);
    noteUnseenUses(Cx);
    noteConfined(Cx);
    noteCopiedClosures(Cx);
    Result->number();
    if (Known.size() == Before ||
        File.Context.getDiagnostics().hasErrorOccurred())
      return Result;
  }
}

} // namespace looplift
