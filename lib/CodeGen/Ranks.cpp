// A kernel under --mpi: it tells the runtime what its iterations touch, and
// runs the passes that it is given.
#include "Directives.h"
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

bool Writer::isNarrowed(const Stmt &L) const {
  return R.OverRanks && R.OverRanks->Is == Decomposition::Kind::Slabs &&
         R.Code.First == &L;
}

Lines Writer::describeReaches(const Decomposition &Own) {
  Lines Result;
  for (const RankAccessRegion &Each : Own.Reaches) {
    const size_t Index = R.section(Each.Array) - R.Sections.data();
    auto How = [&](const std::string &More) {
      return !Each.IsWrite  ? (More.empty() ? "0" : More)
             : More.empty() ? "LOOPLIFT_WRITES"
                            : "LOOPLIFT_WRITES | " + More;
    };
    auto At = [&](const Expr &E, const char *Value) {
      return toC(E.substitute(*Own.Whole.Counter, Expr::opaque(Value, {})));
    };
    if (!Each.Touches) {
      Result.emplace_back(looplift::format(
          "looplift_split_reach({0}, {1}.first, {1}.first + {1}.length - 1, "
          "{1}.size, {2});",
          Index, span(*Each.Array), How("")));
      continue;
    }
    const Piece &P = *Each.Touches;
    auto Reach = [&](const char *Value, const char *More) {
      return looplift::format("looplift_split_reach({0}, {1}, {2}, {3}, {4})",
                              Index, At(P.Touched.First, Value),
                              At(P.Touched.Last, Value), toC(Each.Unit),
                              How(More));
    };
    const std::string Test =
        P.When.isTrue() ? "" : "if (" + At(P.When, "looplift_at") + ") ";
    if (Each.IsLinear) {
      Result.emplace_back(Test + Reach(SlabLow, "") + ", " +
                          Reach(SlabHigh, "LOOPLIFT_JOINS") + ";");
      continue;
    }
    Result.emplace_back(looplift::format(
        "for (looplift_at = {0}; looplift_at <= {1}; looplift_at += {2})",
        SlabLow, SlabHigh, toC(withoutAssumptions(Own.Whole.Stride))));
    Result.emplace_back("  " + Test + Reach("looplift_at", "LOOPLIFT_FOLLOWS") +
                        ";");
  }
  return Result;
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
/// result.
Lines Writer::combineResults(const LoopFacts &Facts, Lines &Before) const {
  Lines After;
  auto Pass = [&](const Variable &V) {
    if (V.Is != Variable::Kind::Array)
      After.emplace_back(looplift::format(
          "looplift_split_result(&{0}, (long)sizeof {0});", V.Name));
  };
  for (const LastValue &Last : Facts.LastPrivate)
    Pass(*Last.Var);
  for (const Reduction &Sum : Facts.Reductions) {
    const std::string &Name = Sum.At.Var->Name;
    if (Sum.At.isElement())
      continue;
    if (R.OverRanks->Is != Decomposition::Kind::Slabs) {
      Pass(*Sum.At.Var);
      continue;
    }
    const bool IsScaled = Sum.At.Var->Type.Name == ScaledType;
    if (!IsScaled &&
        (Sum.Op <= ReductionOp::Multiply || Sum.Op == ReductionOp::BitXor))
      Before.emplace_back(
          looplift::format("if (looplift_rank() > 0) {0} = {1};", Name,
                           Sum.Op == ReductionOp::Multiply ? 1 : 0));
    const std::string Next = "looplift_all[looplift_at]";
    const bool IsExtreme =
        Sum.Op == ReductionOp::Min || Sum.Op == ReductionOp::Max;
    append(
        After,
        {"{",
         looplift::format(
             "  const __typeof__({0}) *const looplift_all = (const "
             "__typeof__({0}) *)looplift_split_shares(&{0}, (long)sizeof {0});",
             Name),
         looplift::format(
             "  for ({0} = looplift_all[0], looplift_at = 1; looplift_at < "
             "looplift_ranks(); ++looplift_at)",
             Name),
         IsScaled ? looplift::format("    {0} = looplift_times({0}, {1});",
                                     Name, Next)
         : IsExtreme
             ? looplift::format("    if ({1} {2} {0}) {0} = {1};", Name, Next,
                                Sum.Op == ReductionOp::Min ? "<" : ">")
             : looplift::format("    {0} = {0} {2} {1};", Name, Next,
                                spelling(Sum.Op)),
         "}"});
  }
  return After;
}

Wrapping Writer::passes(const KernelLaunch &L, const LoopFacts &Facts) {
  if (!R.OverRanks)
    return {};
  const Decomposition &Own = *R.OverRanks;
  Wrapping Result;
  Lines Starts;
  const Lines Results = combineResults(Facts, Starts);
  if (!R.runsInPasses())
    return {{}, Results};
  const bool IsWhole = Own.Is == Decomposition::Kind::OneRank;
  const InductionInfo &C = Own.Whole;
  const Expr Stride = withoutAssumptions(C.Stride);
  const Expr Low = withoutAssumptions(C.Start) -
                   (C.Downward ? (tripCount(C) - 1) * Stride : Expr(0));
  std::vector<std::string> Key = keyOf(Own);
  const size_t Keys = Key.size();
  Key.emplace_back("0");
  Result.Open = {
      "{",
      "static char looplift_site;",
      "const long looplift_key[] = {" + llvm::join(Key, ", ") + "};",
      looplift::format("long {0}, {1}, looplift_at __attribute__((unused));",
                       SlabLow, SlabHigh),
      looplift::format("looplift_split_begin(&looplift_site, {0}, {1},",
                       literal(L.Of->Name), siteText(File, L.Of->loop().At)),
      looplift::format("    {0}, {1}, {2}, {3}, looplift_key, {4});", toC(Low),
                       toC(tripCount(C)), toC(Stride),
                       IsWhole                     ? "LOOPLIFT_ON_ONE_RANK"
                       : Facts.LastPrivate.empty() ? "0"
                                                   : "LOOPLIFT_IN_ORDER",
                       Keys)};
  for (const Section &Part : R.Sections)
    Result.Open.emplace_back(
        looplift::format("looplift_split_span({0}, &{1}, {2});",
                         literal(Of.inUserTerms(Part.Array->Name)),
                         span(*Part.Array), needOf(Part)));
  const std::string Bounds =
      looplift::format("(&{0}, &{1})) {{", SlabLow, SlabHigh);
  Result.Open.emplace_back("while (looplift_split_asks" + Bounds);
  for (const Line &Each : describeReaches(Own))
    Result.Open.emplace_back("  " + Each.Text);
  Result.Open.emplace_back("}");
  append(Result.Open, Starts);
  Result.Open.emplace_back("while (looplift_split_pass" + Bounds);
  Result.Close = {"}"};
  append(Result.Close, Results);
  Result.Close.emplace_back("}");
  return Result;
}

} // namespace looplift
