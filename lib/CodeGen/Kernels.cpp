// A kernel's launch, and what goes before and after it.
#include "Iterations.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

/// One team takes all the loops of a shared launch, so that a barrier between
/// them is enough.
constexpr int SharedThreads = 512;

/// The user's directives, with \p Maps and the clauses that they lack.
static Code ownDirectives(const OpenMPLoop &Own, LoopFacts Facts,
                          const Clauses &Maps) {
  llvm::erase_if(Facts.Private,
                 [&](const Variable *V) { return Own.isPerThread(*V); });
  llvm::erase_if(Facts.Reductions, [&](const Reduction &Sum) {
    return Own.isPerThread(*Sum.At.Var);
  });
  Facts.ArrayReductions.clear();
  Code Result;
  for (const std::string &Text : Own.Directives)
    Result += OmpDirective{
        Text.substr(std::strlen("#pragma omp ")),
        (&Text == &Own.Directives.back() ? copyClauses(Facts) : Clauses{}) +
            (Result.empty() ? Maps : Clauses{})};
  return Result;
}

/// \p Maps are the clauses that belong to the target construct alone.
static OmpDirective directiveOf(const KernelLaunch &L, const KernelShape &Shape,
                                LoopFacts Facts, const Clauses &Maps) {
  const Kernel &K = *L.Of;
  const unsigned Collapse = Shape.IsFlat ? 0 : Shape.Collapse;
  for (const Stmt *Level : llvm::drop_begin(Shape.Order, Collapse))
    if (isOuter(counterOf(*Level), K.loop()))
      Facts.Private.push_back(&counterOf(*Level));
  if (Shape.Collapse == 0) {
    Facts.Reductions.clear();
    Facts.ArrayReductions.clear();
    return {"target", copyClauses(Facts) + Maps, &K.loop(), false, Shape.Line};
  }
  return {Combined + std::string(Shape.Simd && Shape.Collapse == K.Nest.size()
                                     ? " simd"
                                     : ""),
          collapse(Collapse) + clause("schedule", Shape.Schedule) +
              launchSizes(Shape) + copyClauses(Facts) + Maps,
          &K.loop(),
          L.IsOnGpu && !Shape.Simd && K.Facts.Exits.empty() &&
              K.VectorLoops.empty() && Shape.Schedule.empty(),
          Shape.Line};
}

/// OpenMP leaves the counters undefined, so work out where they would end.
static Code setCounters(const DataRegion &R, const Kernel &K) {
  Code Result;
  Expr Reached = 1;
  for (const Stmt *Level : K.Nest) {
    const InductionInfo &C = R.counting(*Level);
    if (llvm::is_contained(K.LiveCounters, Level))
      Result += when(Reached, format("{0} = {1};", C.Counter->Var->Name,
                                     toC(finalCounter(C))));
    Reached = both(Reached, runsAtAll(C));
  }
  return Result;
}

/// A kernel works on locals for the members that it assigns.
static Code storeMembers(const LoopFacts &Facts) {
  Code Result;
  for (const Variable *V : Facts.results())
    if (V->Within)
      Result += V->Within->Assignable + " = " + V->Name + ";";
  return Result;
}

/// Uses the variables that only the user's own headers and subscripts may name.
static Code stillUsed(const Stmt &L) {
  std::set<const Variable *, ById> Read;
  forEach<Access>(L, [&](const Stmt &, const Access &A) {
    const Variable *V = A.At.Var;
    if (A.At.isVariable() && isOuter(*V, L) && A.Type.isIntegral() &&
        !V->Within && !V->IsTemporary && !V->IsGlobal)
      Read.insert(V);
  });
  std::string Text;
  for (const Variable *V : Read)
    Text += (Text.empty() ? "(void)" : ", (void)") + V->Name;
  return Text.empty() ? Text : Text + ";";
}

static Reuse readsOf(const DataRegion &R, const KernelLaunch &L) {
  Reuse Reads = L.Of->Reused.value_or(Reuse{});
  auto IsGone = [&](const Access *A) {
    const Section *Part = R.section(A->At.Var);
    return Part && Part->IsContracted;
  };
  auto IsOfGone = [&](const Window &W) { return IsGone(W.Centre); };
  llvm::erase_if(Reads.Columns, IsOfGone);
  llvm::erase_if(Reads.Planes, IsOfGone);
  llvm::erase_if(Reads.Cached, IsGone);
  Reads.Tables = L.Tables;
  return Reads;
}

/// Threads may happen to keep the serial order. Backwards, no dependence
/// survives, and a loop that is parallel does not notice.
static void reverse(const Kernel &K, Edits &Text) {
  Code Mirrors;
  Code Counters;
  for (const auto &[Index, L] : llvm::enumerate(K.Nest)) {
    if (!canRebuild(*L, K.loop(), {}, /*KeepsBody=*/true))
      return;
    const InductionInfo &C = *L->counting();
    const Expr Start = withoutAssumptions(C.Start);
    const Expr Travel = (tripCount(C) - 1) * withoutAssumptions(C.Stride);
    const std::string Name = format("looplift_mirror{0}", Index + 1);
    Mirrors += format("const long {0} = (long)({1}) - (long){2};", Name,
                      toC(Start * 2 + (C.Downward ? -Travel : Travel)),
                      counterOf(*L).Name);
    Counters += counterAt(*L, Name);
  }
  Text.wrap(K.Nest.back()->body().spelling().Text,
            block({Mirrors, block({Counters, hole()})}));
}

/// The loops of \p L under their directives. Adds what they need to \p Before.
static Code loopsOf(const DataContext &In, const KernelLaunch &L,
                    const KernelShape &Shape, const OrderWriter &Order,
                    const IterationWriter &Each, bool Reverses, Code &Before) {
  const Kernel &K = *L.Of;
  if (!In.R.isGuarded() && (Shape.IsRewritten || Shape.IsFlat ||
                            K.HasWideCounters || K.alignsRowsIn(Shape)))
    Before += stillUsed(K.loop());
  if (Shape.IsRewritten)
    return block(quietly(generateLoopNests(In, L, Shape)));
  Headers Given;
  if (Shape.IsFlat || K.Facts.needsChunks())
    for (const Stmt *Level : K.Nest)
      Given[Level] = "";
  else if (K.alignsRowsIn(Shape))
    Given[K.Aligned->Loop] = alignedHeader(K, K.HasWideCounters);
  const Reuse Reads = readsOf(In.R, L);
  Cursors Addresses(In.R, L, Shape);
  const Respellings Elements =
      Shape.IsFlat ? useReads(Shape, Reads, Addresses) : Respellings{};

  Edits Text = In.Base.inside(K.loop().spelling().Text);
  Order.editBody(In.File.Source, Text);
  Before += editBody(In, L, Shape, Text, Given, Elements, &Addresses);
  if (!Shape.IsFlat && K.alignsRowsIn(Shape))
    Text.wrap(K.Nest.back()->spelling().Text,
              {alignedParts(K, positionsOf(*K.Aligned->Loop)), hole()});
  LoopFacts Facts = Order.facts();
  const LastValues Last = passLastValues(K, Shape, Facts, Text);
  Each.editBody(Text);
  if (Reverses)
    reverse(K, Text);

  const Clauses Maps =
      captureClauses(In.R, L, Facts, Shape.Collapse == 0 || K.isOwn()) +
      Last.Maps + Order.Maps + Each.Maps;
  Each.editClauses(Facts);
  Code Loops = Text.of(K.loop());
  if (K.isOwn())
    Loops = {ownDirectives(*K.loop().loop().Pragma.OpenMP, Facts, Maps), Loops};
  else if (K.Facts.needsChunks())
    Loops = Each.inChunks(
        {Combined, launchSizes(Shape) + copyClauses(Facts) + Maps, &K.loop()},
        Loops);
  else if (!Shape.IsFlat)
    Loops = {directiveOf(L, Shape, Facts, Maps), Loops};
  else
    Loops = linearizedLaunch(Shape.Order, Shape, Reads, Addresses,
                             directiveOf(L, Shape, Facts, Maps), Loops);
  if (Shape.IsFlat &&
      (!Elements.empty() || !Addresses.empty() || !Reads.Tables.empty()))
    Loops = block(quietly(Loops));
  return scope(Last.Before, {Loops, Last.After});
}

/// Local pointers in place of those that the kernel cannot map.
static Code shadowsOf(const KernelLaunch &L) {
  Code Result;
  for (const Capture &C : L.Captures)
    if (C.IsShadowed)
      Result +=
          format("__typeof__(&*{0}) {1} = {0}, {2}{3} = {1};", C.Var->Name,
                 identifier("looplift_outer_", C.Var->Name), localName(*C.Var),
                 C.Var->IsLinked ? " __attribute__((unused))" : "");
  for (const LocalUse &Each : L.LocalUses)
    if (Each.Use.Of->Lambda && Each.Shadows)
      Result += "(void)" + Each.Use.Spelled + ";";
  return Result;
}

Code launch(const DataContext &In, const KernelLaunch &L,
            const KernelShape &Shape, bool Reverses) {
  const Kernel &K = *L.Of;
  const LoopFacts Facts = withWholeObjects(L);
  const OrderWriter Order(In.R, K, Shape, Facts);
  const IterationWriter Each(In, L);
  Code Before;
  for (const auto &[Name, Value] : Shape.SetAtLaunch)
    Before +=
        format("const {0} {1} = looplift_at_launch({2});",
               Name == TrialTeams || Name == TrialThreads ? "int" : "long",
               Name, Value);
  Code Body = loopsOf(In, L, Shape, Order, Each, Reverses, Before);
  Body = kernelEvent(
      In, K.Name, K.loop(),
      !K.Facts.Reductions.empty() || !K.Facts.ArrayReductions.empty(),
      [&] { return bytesOf(In.R, L); }, Body);
  Body = Order.around(overRanks(In, L, Order.facts(), Body));
  // The globals are unmapped by their own names, which the shadows hide.
  Body =
      scope({Before, shadowsOf(L), declareReductions(In.File, K, Facts)}, Body);
  Body = Each.around(
      scope(linkGlobals(In.R, L), {Body,
                                   only(In.Of.KeepsErrno && !K.SetsErrno,
                                        "LOOPLIFT_ERRNO = looplift_earlier;"),
                                   keepingErrno(In, unlinkGlobals(L))}),
      {storeMembers(Facts), setCounters(In.R, K)});
  Body = scope(
      only(In.Of.KeepsErrno, "const int looplift_earlier = LOOPLIFT_ERRNO;"),
      Body);
  if (const Expr &Test = K.Facts.LaunchIf; !Test.isTrue())
    Body = {block("if (" + toC(Test) + ")", Body),
            orElse({fallbackEvent(
                        In, {}, In.Of.inUserTerms(toC(Test)) + " does not hold",
                        K.loop()),
                    original(K.loop())})};
  return scope(changingSubobjectsFor(In, Body, &K), Body);
}

Code generateKernel(const DataContext &In, const KernelLaunch &L,
                    bool HasTrial) {
  if (L.Produces) {
    const Variable &Array = *L.Produces->At.Var;
    return {only(!In.R.isGuarded(),
                 {stillUsed(L.Of->loop()),
                  only(!Array.Within, "(void)" + Array.Name + ";")}),
            format("/* '{0}' is worked out where it is read. */",
                   In.Of.inUserTerms(Array.Name))};
  }
  return CodeNode{CodeNode::Origin{&In.Of, &In.R, &L},
                  !L.Of->canBeReplayed()    ? launchBySize(In, L)
                  : In.checks()             ? generateCheck(In, L)
                  : HasTrial && L.Of->Tried ? generateTrial(In, L)
                                            : launchBySize(In, L)};
}

Code generateSharedLaunch(const DataContext &In,
                          llvm::ArrayRef<KernelLaunch> Group) {
  KernelLaunch All{Group.front().Of, {}};
  const Span Whole = StmtRun(All.Of->loop(), Group.back().Of->loop()).text();
  Edits Text = In.Base.inside(Whole);
  std::vector<std::string> Bytes;
  for (const KernelLaunch &L : Group) {
    All.addCaptures(L);
    editBody(In, L, L.Of->Shape, Text);
    Text.wrap(
        L.Of->loop().spelling().Text,
        {OmpDirective{"for", copyClauses(L.Of->Facts), &L.Of->loop(), true},
         hole()});
    Bytes.push_back(bytesOf(In.R, L));
  }
  return withChangingSubobjects(
      In, kernelEvent(
              In, format("{0} and {1} more", All.Of->Name, Group.size() - 1),
              All.Of->loop(), /*Reduces=*/false,
              [&] { return llvm::join(Bytes, " + "); },
              {OmpDirective{
                   "target teams",
                   clause("num_teams", "1") +
                       clause("thread_limit", std::to_string(SharedThreads)) +
                       captureClauses(In.R, All, {})},
               OmpDirective{"parallel"}, block(Text.of(Whole))}));
}

} // namespace looplift
