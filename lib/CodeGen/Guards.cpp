// The tests that a data region makes before it starts.
#include "DataRegions.h"

namespace looplift {

std::string managerCall(const DataRegion &R) {
  return !R.OverRanks       ? "looplift_keep(looplift_needs)"
         : R.runsInPasses() ? "looplift_on_ranks(0)"
                            : "looplift_on_ranks(1)";
}

/// \p Asks is the start of a call that finds out whether something fits.
static std::string roomTest(const DataContext &In, const char *Asks) {
  const std::string Call =
      format("{0}, {1})", Asks, siteText(In.File, In.R.Code.First->At));
  if (In.R.Is != DataRegion::Kind::Own)
    return "LOOPLIFT_KEEPS(" + Call + ")";
  // The test takes room for a moment, which another thread may have counted on.
  return In.R.IsShared ? "(looplift_claim_spans(0), " + Call + ")" : Call;
}

/// The arguments that say what a guess must not take in.
static const char *guessLimits(const DataRegion &R) {
  return R.MapsLocals ? "looplift_others, __builtin_frame_address(0)"
                      : "looplift_others, 0";
}

std::string rowsTest(const DataContext &In) {
  std::string Test = "looplift_rows_apart(&looplift_mapped)";
  if (In.R.guessesRows())
    Test += format(" && looplift_may_guess_rows(&looplift_mapped, {0})",
                   guessLimits(In.R));
  if (In.R.TestsRoom)
    Test += " && " + roomTest(In, "looplift_rows_fit(&looplift_mapped");
  return Test;
}

static std::string asOperandOfAnd(const Expr &Test) {
  return Test.atom() && Test.atom()->Is == Atom::Kind::Or
             ? "(" + toC(Test) + ")"
             : toC(Test);
}

static GuardTest noAliasTest(const NoAliasCheck &Pair) {
  const Variable &A = *Pair.A, &B = *Pair.B;
  std::string Test = format("looplift_apart({0}, {1})", span(A), span(B));
  if (!Pair.MayBeSame.isFalse()) {
    const bool ByName =
        A.RowShape.empty() && !A.Within && !B.Within &&
        (A.Is == Variable::Kind::Pointer || B.Is == Variable::Kind::Pointer);
    std::string Same = ByName ? A.Name + " == " + B.Name
                              : span(A) + ".array == " + span(B) + ".array";
    if (!Pair.MayBeSame.isTrue())
      Same = format("({0} && {1})", Same, asOperandOfAnd(Pair.MayBeSame));
    Test = format("({0} || {1})", Same, Test);
  }
  return {Test, format("'{0}' and '{1}' overlap", A.Name, B.Name)};
}

static void testMemory(const DataRegion &R, std::vector<GuardTest> &Tests) {
  for (const Section &Part : R.Sections) {
    const std::string &Name = Part.Array->Name;
    if (Part.Doubt && Part.Doubt->Blocks.size() > 1)
      Tests.push_back(
          {format("({0}.length <= 0 || {0}.first + {0}.length <= "
                  "LOOPLIFT_ELEMENTS({1}))",
                  span(*Part.Array), Name),
           format("'{0}' is shorter than an array that it is swapped with",
                  Name)});
    const Interval Mapped = boundsOf(span(*Part.Array));
    for (const Piece &P : Part.Ahead)
      Tests.push_back(
          {asOperandOfAnd(either(negation(P.When),
                                 both(atMost(Mapped.First, P.Touched.First),
                                      atMost(P.Touched.Last, Mapped.Last)))),
           format("'{0}' ends before a loop that may stop early does", Name)});
    if (Part.hasTwins() && Part.isGuessed() && R.runsInPasses())
      Tests.push_back(
          {format("{0}.length <= {1}.length", span(*Part.Array),
                  knownSpan(Part)),
           format("where '{0}' ends is not known; an 'extent' would say",
                  Name)});
    else if (Part.hasTwins() && Part.isGuessed())
      Tests.push_back(
          {format("looplift_may_guess({0}, {1}, {2})", span(*Part.Array),
                  knownSpan(Part), guessLimits(R)),
           format("'{0}' may end where other data starts; an 'extent' would "
                  "say where",
                  Name)});
    else if (Part.hasTwins() && R.runsInPasses())
      Tests.push_back({"looplift_is_writable(" + span(*Part.Array) + ")",
                       format("'{0}' is read-only", Name)});
  }
}

std::vector<GuardTest> guardTests(const DataContext &In) {
  const DataRegion &R = In.R;
  std::vector<GuardTest> Tests;
  if (R.TestsAtRegionStart)
    Tests.push_back(
        {"looplift_alike", "grids that trade places differ in size"});
  for (const Expr &Test : R.Guard)
    Tests.push_back({asOperandOfAnd(Test), toC(Test) + " does not hold",
                     llvm::is_contained(conjuncts(R.HasData), Test) ||
                         llvm::is_contained(conjuncts(R.Entered), Test)});
  auto AddressOf = [](const Variable *V) {
    return "(const void *)(" +
           (V->Within ? V->Within->Address : "&" + V->Name) + ")";
  };
  for (const auto &[A, B] : R.Distinct)
    Tests.push_back(
        {AddressOf(A) + " != " + AddressOf(B),
         format("'{0}' and '{1}' are one variable", A->Name, B->Name)});
  llvm::append_range(Tests, llvm::map_range(R.NoAliasChecks, noAliasTest));
  for (const Inspection &Each : R.Inspections) {
    std::set<unsigned> Done;
    for (const auto &[At, Number] : Each.Separates)
      if (Done.insert(Number).second)
        Tests.push_back({format("looplift_seen[{0}][0]", Number),
                         format("iterations share an element of '{0}'",
                                At->as<Access>()->At.Var->Name)});
  }
  testMemory(R, Tests);
  if (R.testsSize() && R.Worth->IsAsked)
    Tests.push_back({format("{0} >= ({1}) * LOOPLIFT_SHORT_LAUNCH",
                            toC(R.Worth->Accesses), toC(R.Worth->Launches)),
                     TooSmallToGain, true});
  else if (R.testsSize())
    Tests.push_back({format("looplift_{0}gains({1}, {2}, {3})",
                            R.Is == DataRegion::Kind::Own ? "" : "kept_",
                            toC(R.Worth->Accesses), toC(R.Worth->Launches),
                            toC(R.Worth->Bytes)),
                     TooSmallToGain, true});
  if (R.OverRanks && R.OverRanks->SuitsHosts)
    Tests.push_back({"!(looplift_kept3 && looplift_split_pages_any())",
                     TooLargeToGather, true});
  if (R.TestsRoom)
    Tests.push_back({roomTest(In, "looplift_fits(looplift_to_map"),
                     "its data does not fit on the device", true});
  if (Tests.size() == 1 && R.Guard.size() == 1 &&
      R.Is != DataRegion::Kind::Kept)
    Tests.front().Code = toC(R.Guard.front());
  return Tests;
}

} // namespace looplift
