// A kernel under --mpi: it tells the runtime what its iterations touch, and
// runs the passes that it is given.
#include "Kernels.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

static std::string flags(llvm::ArrayRef<std::pair<bool, const char *>> All) {
  std::vector<std::string> Set;
  for (const auto &[IsSet, Name] : All)
    if (IsSet)
      Set.emplace_back(Name);
  return Set.empty() ? "0" : llvm::join(Set, " | ");
}

static size_t numberOf(const DataRegion &R, const Variable &Array) {
  return std::count_if(R.Sections.data(), R.section(&Array),
                       std::not_fn(&Section::IsContracted));
}

namespace {
/// The calls that describe the views, and the values that those depend on.
struct Description {
  Code Calls;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Key;

  Expr noted(const Expr &E) {
    E.rewrite([&](const Atom &A) -> std::optional<Expr> {
      if (A.Sym)
        Key.insert("(long)" + toC(Expr(*A.Sym)));
      else if (A.Is == Atom::Kind::Opaque)
        Key.insert("(long)" + A.Text);
      return std::nullopt;
    });
    return E;
  }
  std::string text(const Interval &I) {
    return toC(noted(I.First)) + ", " + toC(noted(I.Last));
  }

  void add(const Subscript &S) {
    Calls += format("looplift_split_dimension({0}, {1}, {2});",
                    toC(noted(S.Stride)), isFixedStride(S.Stride) ? 1 : 0,
                    S.Values ? text(*S.Values) : "LOOPLIFT_ANY_INDEX");
    for (const IndexCase &C : S.Cases)
      Calls +=
          when(noted(C.When), format("looplift_split_index({0}, {1}, {2});",
                                     C.Loop, C.Slope, text(C.Offsets)));
  }
  void add(const DataRegion &R, const BlockView &View) {
    Calls += format("looplift_split_view({0}, (long)sizeof {1}, {2});",
                    numberOf(R, *View.Array),
                    firstElement(View.Array->Name, *View.Array),
                    flags({{View.IsAsWritten, "LOOPLIFT_AS_WRITTEN"}}));
    for (const BlockView::Use &Use : View.Uses) {
      Calls += format("looplift_split_access({0});",
                      flags({{Use.IsWrite, "LOOPLIFT_WRITES"},
                             {Use.IsCertain, "LOOPLIFT_IS_CERTAIN"}}));
      for (const Subscript &S : Use.Dimensions)
        add(S);
    }
  }
};
} // namespace

std::vector<PassLocal> passLocals(const DataRegion &R, bool InScope) {
  std::vector<PassLocal> Result;
  if (!R.runsInPasses())
    return Result;
  for (size_t Level = 0; Level < R.OverRanks->Divided.size(); ++Level)
    Result.insert(
        Result.end(),
        {{"long", passLow(Level), format("looplift_now.low[{0}]", Level)},
         {"long", passHigh(Level), format("looplift_now.high[{0}]", Level)}});
  for (const auto &[Number, View] : llvm::enumerate(R.OverRanks->Views)) {
    if (View.IsAsWritten)
      continue;
    const std::string Own = format("looplift_now.views[{0}]", Number);
    // The instantiations of a template may share this text.
    const std::string Type =
        InScope ? format("__typeof__(&{0})",
                         firstElement(View.Array->Name, *View.Array))
                : View.Pointer.Type.Name + " *";
    Result.push_back({Type, View.Pointer.Name,
                      InScope ? format("({0}){1}.at", Type, Own)
                              : format("({0}){1}", Type, View.Pointer.Name)});
    for (const auto &[Index, S] : llvm::enumerate(View.Uses.front().Dimensions))
      if (!isFixedStride(S.Stride))
        Result.push_back({"long", viewStride(Number, Index),
                          format("{0}.stride[{1}]", Own, Index)});
  }
  return Result;
}

bool leadsToBlock(const DataRegion &R, const Capture &C) {
  return R.runsInPasses() && R.section(C.Section) &&
         !R.OverRanks->OnHost.contains(C.Section);
}

Clauses viewClauses(const DataRegion &R, const KernelLaunch &L) {
  ListItems Pointers;
  for (const Capture &C : L.Captures)
    if (leadsToBlock(R, C))
      Pointers.emplace_back(localName(*C.Var));
  for (const PassLocal &Each : passLocals(R))
    if (Each.Type != "long")
      Pointers.emplace_back(Each.Name);
  return clause("is_device_ptr", Pointers);
}

void useViews(const DataRegion &R, const Stmt &Within, Respellings &Into) {
  if (!R.runsInPasses())
    return;
  for (const auto &[Number, View] : llvm::enumerate(R.OverRanks->Views))
    for (const Stmt *At : llvm::make_first_range(View.Indices))
      if (const Access &A = *At->as<Access>();
          Within.contains(*At) && !hasText(Into, A))
        Into.emplace_back(
            &A, format("{0}[{1}]", View.Pointer.Name,
                       toC(withoutAssumptions(View.elementOf(*At, Number)))));
}

Code declarePass(const DataRegion &R, const KernelLaunch &L) {
  const std::vector<BlockView> &Views = R.OverRanks->Views;
  Code Result;
  for (const PassLocal &Each : passLocals(R))
    Result += format("{0}{1} {2} = {3};", Each.Type == "long" ? "const " : "",
                     Each.Type, Each.Name, Each.Value);
  for (const Capture &C : L.Captures) {
    if (!leadsToBlock(R, C))
      continue;
    const auto View = llvm::find_if(Views, [&](const BlockView &Each) {
      return Each.Array == C.Section && Each.IsAsWritten;
    });
    Result += format(
        "__typeof__(&*{0}) {1} = {2}, {3} = {1};", C.Var->Name,
        identifier("looplift_moved_", C.Var->Name),
        View == Views.end()
            ? C.Var->Name
            : format("(__typeof__(&*{0}))((__UINTPTR_TYPE__)&*{0} + "
                     "(__UINTPTR_TYPE__)looplift_now.views[{1}].at - "
                     "(__UINTPTR_TYPE__){2}.array)",
                     C.Var->Name, View - Views.begin(), span(*C.Section)),
        localName(*C.Var));
  }
  return Result;
}

namespace {
/// What goes ahead of all passes, around each, and after them.
struct Results {
  Code Starts, Saves, Restores, Ends;

  void share(const std::string &Bytes) {
    Ends += format("looplift_split_result({0});", Bytes);
  }
  void share(const Variable &V) {
    share(format("&{0}, (long)sizeof {0}", V.Name));
  }

  /// The shares are combined in the order of the ranks.
  void combine(const Reduction &Sum) {
    const Variable &V = *Sum.At.Var;
    const bool IsScaled = V.Type.Name == ScaledType;
    // The first value must not count twice.
    if (!IsScaled &&
        (Sum.Op <= ReductionOp::Multiply || Sum.Op == ReductionOp::BitXor))
      Starts += format("if (looplift_rank() > 0) {0} = {1};", V.Name,
                       Sum.Op == ReductionOp::Multiply ? 1 : 0);
    const std::string Earlier = identifier("looplift_before_", V.Name);
    Saves += format("const __typeof__({0}) {1} = {0};", V.Name, Earlier);
    Restores += format("{0} = {1};", V.Name, Earlier);
    const char *Combine =
        IsScaled                     ? "{0} = looplift_times({0}, {1});"
        : Sum.Op == ReductionOp::Min ? "if ({1} < {0}) {0} = {1};"
        : Sum.Op == ReductionOp::Max ? "if ({1} > {0}) {0} = {1};"
                                     : "{0} = {0} {2} {1};";
    Ends += block(
        {format("__typeof__({0}) looplift_other = {0};", V.Name),
         block(format("while (looplift_split_reduce(&{0}, &looplift_other, "
                      "(long)sizeof {0}))",
                      V.Name),
               format(Combine, V.Name, "looplift_other", spelling(Sum.Op)))});
  }
};
} // namespace

static Results resultsOf(const Decomposition &Own, const LoopFacts &Facts) {
  Results All;
  for (const LastValue &Last : Facts.LastPrivate)
    if (Last.Var->Is != Variable::Kind::Array)
      All.share(*Last.Var);
  for (const Reduction &Sum : Facts.Reductions)
    if (Own.Is == Decomposition::Kind::Blocks)
      All.combine(Sum);
    else if (!Sum.At.isElement())
      All.share(*Sum.At.Var);
  for (const Variable *Array : Own.OnHost)
    All.share(format("(void *)looplift_begin({0}), {0}.length * {0}.size",
                     span(*Array)));
  return All;
}

Code announceLaunch(const DataContext &In, const Kernel &K,
                    llvm::ArrayRef<Expr> Loops, llvm::ArrayRef<BlockView> All,
                    const std::string &How, const Code &Tiles) {
  const DataRegion &R = In.R;
  Description Views;
  for (const BlockView &View : All)
    Views.add(R, View);
  std::vector<std::string> Key;
  for (const Expr &E : Loops)
    Key.push_back(E.constant() ? toC(E) : "(long)(" + toC(E) + ")");
  llvm::append_range(Key, Views.Key);
  Key.emplace_back("0");
  Code Start = lines(
      R"(static char looplift_site;
      const long looplift_key[] = {{{0}};
      looplift_split_share looplift_now;
      looplift_split_begin(&looplift_site, &looplift_split_helpers, {1}, {2}, {3}, {4}, looplift_key, {5});)",
      llvm::join(Key, ", "), literal(K.Name), siteText(In.File, K.loop().At),
      R.OverRanks->Divided.size(), How, Key.size() - 1);
  for (const Section &Part : R.Sections)
    if (!Part.IsContracted)
      Start += format("looplift_split_span({0}, &{1}, {2}, {3});",
                      literal(In.Of.inUserTerms(Part.Array->Name)),
                      span(*Part.Array), needOf(In, Part),
                      flags({{R.OverRanks->OnHost.contains(Part.Array),
                              "LOOPLIFT_STAYS_ON_HOST"},
                             {Part.isGuessed(), "LOOPLIFT_IS_GUESSED"}}));
  return {Start, block("if (looplift_split_asks())", {Views.Calls, Tiles})};
}

Code overRanks(const DataContext &In, const KernelLaunch &L,
               const LoopFacts &Facts, const Code &Launch) {
  const DataRegion &R = In.R;
  if (!R.OverRanks)
    return Launch;
  const Decomposition &Own = *R.OverRanks;
  const Results Combined = resultsOf(Own, Facts);
  if (!R.runsInPasses())
    return {Launch, Combined.Ends};
  std::vector<Expr> Loops;
  for (const Stmt *Loop : Own.Divided) {
    const InductionInfo &C = R.counting(*Loop);
    const Expr Stride = withoutAssumptions(C.Stride);
    const Expr Count =
        Stride == 1 ? tripCount(C) : select(runsAtAll(C), tripCount(C), 0);
    Loops.insert(Loops.end(),
                 {withoutAssumptions(C.Start) -
                      (C.Downward ? (Count - 1) * Stride : Expr(0)),
                  Count, Stride});
  }
  const bool MayQueue = L.Queued && !In.checks();
  const Code Start =
      announceLaunch(In, *L.Of, Loops, Own.Views,
                     flags({{!Combined.Ends.empty(), "LOOPLIFT_HAS_RESULTS"},
                            {!Facts.LastPrivate.empty(), "LOOPLIFT_IN_ORDER"},
                            {MayQueue, "LOOPLIFT_MAY_QUEUE"}}));
  const Code Run = MayQueue
                       ? Code{block("if (looplift_split_queues(&looplift_now))",
                                    queueLaunches(In)),
                              orElse(Launch)}
                       : Launch;
  return block(quietly(
      {Start, Combined.Starts,
       block("while (looplift_split_pass(&looplift_now))",
             {declarePass(R, L), Combined.Saves, Run,
              only(!Combined.Restores.empty(),
                   block("if (!looplift_now.counts)", Combined.Restores))}),
       Combined.Ends}));
}

} // namespace looplift
