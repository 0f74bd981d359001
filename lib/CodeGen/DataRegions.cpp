// A data region as a whole: its guard, its mappings, and the code between them.
#include "Kernels.h"
#include "llvm/Support/Path.h"

namespace looplift {

/// Sections and guards hold the values of macros as numbers, so a build with
/// other values must stop.
static bool holdsNumbers(const DataRegion &R) {
  return R.isGuarded() || R.OverRanks || R.IsShared || !R.TimeTiled.empty() ||
         llvm::any_of(
             R.Steps,
             [](const HostStep &Step) {
               return llvm::any_of(
                   llvm::concat<const Transfer>(Step.Before, Step.After),
                   [](const Transfer &T) { return T.Range.has_value(); });
             }) ||
         llvm::any_of(R.Sections,
                      [](const Section &Part) {
                        return !Part.isWholeArray() || !Part.CopiesIn;
                      }) ||
         llvm::any_of(R.Launches, [](const KernelLaunch &L) {
           return !L.Of->LiveCounters.empty() || !L.Of->isPlain() ||
                  findIn<Branch>(
                      L.Of->loop(),
                      [](const Branch &B) { return B.HasDeadArm; }) ||
                  !L.Of->Facts.LastPrivate.empty() || L.Of->Reused ||
                  L.Of->HasWideCounters || L.Of->Aligned ||
                  !L.Of->LoopNests.empty() || L.Produces;
         });
}

static std::string allOf(llvm::ArrayRef<GuardTest> Tests) {
  return llvm::join(llvm::map_range(Tests, std::mem_fn(&GuardTest::Code)),
                    " && ");
}

void addLaunches(const DataContext &In, Span Within, bool HasTrials,
                 Edits &Text) {
  const DataRegion &R = In.R;
  for (llvm::ArrayRef<KernelLaunch> Rest = R.Launches; !Rest.empty();) {
    const auto Group = Rest.take_front(
        Rest.take_while(std::mem_fn(&KernelLaunch::JoinsNext)).size() + 1);
    Rest = Rest.drop_front(Group.size());
    const Stmt &First = Group.front().Of->loop();
    if (!Within.covers(First.spelling().Text))
      continue;
    const Code Launch = Group.size() == 1
                            ? generateKernel(In, Group.front(), HasTrials)
                            : generateSharedLaunch(In, Group);
    if (First.spelling().IsExpression)
      Text.wrap(First.spelling().Text,
                &First == R.Code.First ? Launch
                                       : asExpression(In.File, First, Launch));
    else
      Text.wrapStatement({First, Group.back().Of->loop()}, Launch);
  }
  for (const HostStep &Step : llvm::reverse(R.Steps))
    if (Within.covers(Step.Code.text()))
      Text.wrapStatement(Step.Code,
                         {keepingErrno(In, transfers(In, Step.Before)), hole(),
                          keepingErrno(In, transfers(In, Step.After))});
}

static Code onDevice(const DataContext &In) {
  const DataRegion &R = In.R;
  Edits Text = In.Base.inside(R.Code.text());
  addLaunches(In, R.Code.text(), /*HasTrials=*/true, Text);
  for (const TiledTimeLoop &B : R.TimeTiled)
    if (B.Overlapped)
      generateTiledPasses(In, B, Text);
    else
      Text.wrap(B.loop().spelling().Text, generateTimeTiles(In, B));
  return Text.of(R.Code.text());
}

static Code restoreErrno(const Region &Of) {
  return only(Of.KeepsErrno, "LOOPLIFT_ERRNO = looplift_errno_at_start;");
}

Code leaveDataRegion(const DataContext &In) {
  return keepingErrno(In, {exitData(In, nullptr),
                           only(In.R.Is == DataRegion::Kind::Kept,
                                In.R.OverRanks ? "looplift_renew_loans();"
                                               : "looplift_launched();")});
}

/// Whether the one kernel of \p R may have to run again on the host, which can
/// then wait until nothing is mapped.
static bool mayRunAgainAfter(const DataRegion &R) {
  const Kernel &K = *R.Launches.front().Of;
  return R.Code.First == &K.loop() && R.Code.Last == &K.loop() &&
         llvm::any_of(K.Facts.Exits, std::mem_fn(&EarlyExit::IsMessage));
}

Code onHostAgain(const DataContext &In, const Stmt &Loop) {
  const Transfer Pause{Transfer::Kind::Suspend};
  if (mayRunAgainAfter(In.R))
    return "looplift_again = 1;";
  return {exitData(In, &Pause), asWritten(In.File, Loop),
          enterData(In, &Pause)};
}

static Code mapped(const DataContext &In) {
  const Code Exit = leaveDataRegion(In);
  Code Body = onDevice(In);
  if (In.R.MayThrow)
    Body = {block("try", Body), orElse({Exit, "throw;"}, "catch (...)")};
  Body = {enterData(In, nullptr), attachTables(In.R), restoreErrno(In.Of), Body,
          Exit};
  if (!mayRunAgainAfter(In.R))
    return Body;
  return scope("int looplift_again = 0;",
               {Body, block("if (looplift_again)",
                            {only(In.R.Is == DataRegion::Kind::Kept,
                                  "looplift_borrow_all(LOOPLIFT_EVICT);"),
                             asWritten(In.File, In.R.Code)})});
}

/// Tells the user which of \p Tests has failed.
static Code warnOfFallback(const DataContext &In,
                           llvm::ArrayRef<GuardTest> Tests) {
  const DataRegion &R = In.R;
  Code Reasons;
  auto Add = [&](const std::string &Failed, const std::string &Why) {
    // With no folder, a translation is the same wherever it is made.
    Reasons +=
        format("{0}if ({1}) looplift_warn_of_guard({2}, {3}, {4});",
               Reasons.empty() ? "" : "else ", Failed,
               literal(llvm::sys::path::filename(In.File.Source.path()).str()),
               In.File.Source.line(R.Code.First->At), literal(Why));
  };
  for (const GuardTest &Test : Tests)
    if (!Test.IsQuiet)
      Add("!(" + Test.Code + ")", In.Of.inUserTerms(Test.Failure));
  if (!R.Rows.empty())
    Add("looplift_mapped.room < 0", "its rows overlap");
  // Outside a region, a called function is meant to run on the host.
  const Expr IsMeant =
      both(R.HasData,
           R.Is == DataRegion::Kind::Own ? 1 : truth(local("looplift_kept3")));
  return Reasons.empty() || IsMeant.isTrue()
             ? Reasons
             : block("if (" + toC(IsMeant) + ")", Reasons);
}

/// What runs if the guard fails.
static Code onHost(const DataContext &In, llvm::ArrayRef<GuardTest> Tests) {
  const DataRegion &R = In.R;
  const char *OfRows = R.TestsRoom
                           ? "rows overlap or do not fit, or there are none"
                           : "rows overlap, or there are none";
  const Code Body{
      warnOfFallback(In, Tests),
      only(R.isGuarded() || !R.Rows.empty(),
           fallbackEvent(In, Tests, R.Rows.empty() ? "" : OfRows,
                         *R.Code.First)),
      only(R.Is == DataRegion::Kind::Kept &&
               (!R.Sections.empty() || !R.Rows.empty()),
           when(R.MayUseData, "looplift_borrow_all(LOOPLIFT_EVICT);")),
      only(R.TestsRoom && takesClaims(R), "looplift_end_claims();"),
      restoreErrno(In.Of),
      asWritten(In.File, R.Code)};
  return CodeNode{
      CodeNode::Block{"else { /* The original code, on the host. */", "}",
                      true},
      Body};
}

static Code guarded(const DataContext &In) {
  const DataRegion &R = In.R;
  const bool IsKept = R.Is == DataRegion::Kind::Kept;
  const std::vector<GuardTest> Tests = guardTests(In);
  std::string Test = allOf(Tests);
  const Code Labels = only(IsKept, labelSections(In));
  if (isQueued(In) && !R.OverRanks)
    return {Labels,
            "const int looplift_may_launch = " + (Test.empty() ? "1" : Test) +
                ";",
            block("if (looplift_may_launch && " + queueTest(R) + ")",
                  queueLaunches(In)),
            orElse({awaitResults(R),
                    block("if (looplift_may_launch && " + managerCall(R) + ")",
                          mapped(In)),
                    onHost(In, Tests)})};
  if (IsKept)
    Test += (Test.empty() ? "" : " && ") + managerCall(R);
  if (R.Rows.empty() && Test.empty())
    return mapped(In);
  if (R.Rows.empty())
    return {Labels, block("if (" + Test + ")", mapped(In)), onHost(In, Tests)};
  return {Labels,
          Test.empty() ? listRows(R) : block("if (" + Test + ")", listRows(R)),
          block("if (" + rowsTest(In) + ")",
                {only(IsKept && !R.OverRanks,
                      {labelRows(In), "looplift_keep_rows(&looplift_mapped);"}),
                 mapped(In)}),
          onHost(In, Tests)};
}

Code definitionsFor(const DataContext &In, const Code &Users) {
  const Code Spans = spansFor(In, Users);
  return {subobjectsFor(In, {Spans, Users}), Spans};
}

void generateDataRegion(const DataContext &In, Edits &Text) {
  const DataRegion &R = In.R;
  if (R.Is == DataRegion::Kind::Announced) {
    const std::string Test = allOf(guardTests(In));
    const Code Call{labelSections(In),
                    (Test.empty() ? "" : "if (" + Test + ") ") + "(void)" +
                        managerCall(R) + ";"};
    Text.wrapStatement(R.Code,
                       {block({definitionsFor(In, Call), Call}), hole()});
    return;
  }
  if (R.onlyTiles()) {
    std::vector<GuardTest> Tests = guardTests(In);
    Tests.push_back({managerCall(R), ""});
    return generateSplitTiles(In, allOf(Tests), Text);
  }
  outlineLaunches(In, Text);
  const Code Rows = declareRows(R);
  const Code Body = guarded(In);
  // A data manager checks the constants once, if its code has a start.
  const bool IsChecked = R.Is != DataRegion::Kind::Own && !In.Of.Text.empty();
  const Code Whole = CodeNode{
      CodeNode::Origin{&In.Of, &R},
      scope({only(!IsChecked && holdsNumbers(R), constantsCheck(In)),
             only(In.Of.KeepsErrno,
                  "const int looplift_errno_at_start = LOOPLIFT_ERRNO;"),
             definitionsFor(In, {Rows, Body}), Rows},
            Body)};
  if (R.Code.First->spelling().IsExpression)
    Text.wrap(R.Code.text(), asExpression(In.File, *R.Code.First, Whole));
  else
    Text.wrapStatement(R.Code, Whole);
}

} // namespace looplift
