// A kernel under --mpi: it tells the runtime what its iterations touch, and
// runs the passes that it is given.
#include "Kernels.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

static Code describeReach(const DataRegion &R, const RankAccessRegion &Each) {
  const InductionInfo &Whole = R.OverRanks->Whole;
  auto Call = [&](const std::string &Range, const std::string &More) {
    return format("looplift_split_reach({0}, {1}, {2})",
                  std::count_if(R.Sections.data(), R.section(Each.Array),
                                std::not_fn(&Section::IsContracted)),
                  Range,
                  !Each.IsWrite  ? (More.empty() ? "0" : More)
                  : More.empty() ? "LOOPLIFT_WRITES"
                                 : "LOOPLIFT_WRITES | " + More);
  };
  if (!Each.Touches)
    return Call(format("{0}.first, {0}.first + {0}.length - 1, {0}.size",
                       span(*Each.Array)),
                "") +
           ";";
  const Piece &P = *Each.Touches;
  auto At = [&](const Expr &E, const char *Value) {
    return E.substitute(*Whole.Counter, local(Value));
  };
  auto Reach = [&](const char *Value, const char *More) {
    return Call(format("{0}, {1}, {2}", toC(At(P.Touched.First, Value)),
                       toC(At(P.Touched.Last, Value)), toC(Each.Unit)),
                More);
  };
  const Expr When = At(P.When, "looplift_at");
  if (Each.IsLinear)
    return when(When, Reach(SlabLow, "") + ", " +
                          Reach(SlabHigh, "LOOPLIFT_JOINS") + ";");
  return block(
      format("for (looplift_at = {0}; looplift_at <= {1}; looplift_at += {2})",
             SlabLow, SlabHigh, toC(withoutAssumptions(Whole.Stride))),
      when(When, Reach("looplift_at", "LOOPLIFT_FOLLOWS") + ";"));
}

/// The values that the reaches depend on.
static std::vector<std::string> keyOf(const Decomposition &Own) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Key;
  auto Add = [&](const Expr &E) {
    E.rewrite([&](const Atom &A) -> std::optional<Expr> {
      if (A.Sym && A.Sym != Own.Whole.Counter)
        Key.insert("(long)" + toC(Expr(*A.Sym)));
      else if (A.Is == Atom::Kind::Opaque)
        Key.insert("(long)" + A.Text);
      return std::nullopt;
    });
  };
  for (const RankAccessRegion &Each : Own.Reaches)
    if (const std::optional<Piece> &P = Each.Touches)
      llvm::for_each(
          std::array{P->When, P->Touched.First, P->Touched.Last, Each.Unit},
          Add);
  return Key.takeVector();
}

/// Every rank combines the same shares in the same order, so all get one
/// result. Adds to \p Starts what keeps the first value from counting twice.
static Code combineResults(const Decomposition &Own, const LoopFacts &Facts,
                           Code &Starts) {
  Code Result;
  auto Pass = [&](const Variable &V) {
    if (V.Is != Variable::Kind::Array)
      Result +=
          format("looplift_split_result(&{0}, (long)sizeof {0});", V.Name);
  };
  for (const LastValue &Last : Facts.LastPrivate)
    Pass(*Last.Var);
  for (const Reduction &Sum : Facts.Reductions) {
    const Variable &V = *Sum.At.Var;
    if (Sum.At.isElement())
      continue;
    if (Own.Is != Decomposition::Kind::Slabs) {
      Pass(V);
      continue;
    }
    const bool IsScaled = V.Type.Name == ScaledType;
    if (!IsScaled &&
        (Sum.Op <= ReductionOp::Multiply || Sum.Op == ReductionOp::BitXor))
      Starts += format("if (looplift_rank() > 0) {0} = {1};", V.Name,
                       Sum.Op == ReductionOp::Multiply ? 1 : 0);
    const char *Combine =
        IsScaled                     ? "{0} = looplift_times({0}, {1});"
        : Sum.Op == ReductionOp::Min ? "if ({1} < {0}) {0} = {1};"
        : Sum.Op == ReductionOp::Max ? "if ({1} > {0}) {0} = {1};"
                                     : "{0} = {0} {2} {1};";
    Result += block(
        {lines(
             R"(const __typeof__({0}) *const looplift_all = (const __typeof__({0}) *)looplift_split_shares(&{0}, (long)sizeof {0});
            for ({0} = looplift_all[0], looplift_at = 1; looplift_at < looplift_ranks(); ++looplift_at))",
             V.Name),
         "  " + format(Combine, V.Name, "looplift_all[looplift_at]",
                       spelling(Sum.Op))});
  }
  return Result;
}

Code overRanks(const DataContext &In, const KernelLaunch &L,
               const LoopFacts &Facts, const Code &Launch) {
  const DataRegion &R = In.R;
  if (!R.OverRanks)
    return Launch;
  const Decomposition &Own = *R.OverRanks;
  Code Starts;
  const Code Results = combineResults(Own, Facts, Starts);
  if (!R.runsInPasses())
    return {Launch, Results};
  const InductionInfo &C = Own.Whole;
  const Expr Stride = withoutAssumptions(C.Stride);
  const Expr Low = withoutAssumptions(C.Start) -
                   (C.Downward ? (tripCount(C) - 1) * Stride : Expr(0));
  std::vector<std::string> Key = keyOf(Own);
  Key.emplace_back("0");
  Code Result = lines(
      R"(static char looplift_site;
      const long looplift_key[] = {{{0}};
      long {1}, {2}, looplift_at __attribute__((unused));
      looplift_split_begin(&looplift_site, {3}, {4}, {5}, {6}, {7}, {8}, looplift_key, {9});)",
      llvm::join(Key, ", "), SlabLow, SlabHigh, literal(L.Of->Name),
      siteText(In.File, L.Of->loop().At), toC(Low), toC(tripCount(C)),
      toC(Stride),
      Own.Is == Decomposition::Kind::OneRank ? "LOOPLIFT_ON_ONE_RANK"
      : Facts.LastPrivate.empty()            ? "0"
                                             : "LOOPLIFT_IN_ORDER",
      Key.size() - 1);
  for (const Section &Part : R.Sections)
    if (!Part.IsContracted)
      Result += format("looplift_split_span({0}, &{1}, {2});",
                       literal(In.Of.inUserTerms(Part.Array->Name)),
                       span(*Part.Array), needOf(In, Part));
  Code Reaches;
  for (const RankAccessRegion &Each : Own.Reaches)
    Reaches += describeReach(R, Each);
  auto While = [](const char *Asks) {
    return format("while ({0}(&{1}, &{2}))", Asks, SlabLow, SlabHigh);
  };
  return block({Result, block(While("looplift_split_asks"), Reaches), Starts,
                block(While("looplift_split_pass"), Launch), Results});
}

} // namespace looplift
