// Work is counted in accesses to arrays. An estimate decides only where code
// runs, never what it computes, so a count that cannot be named is guessed.
#include "Draft.h"
#include "looplift/Data/Traffic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

constexpr int64_t LargeSize = 100000;
/// The iterations of a loop around kernels, and of any other.
constexpr int64_t GuessedSteps = 100, GuessedRow = 16;
/// The accesses for each element that is copied, below which code is not worth
/// offloading at any size. A stencil that runs once has fewer than the first.
constexpr double ReuseOnce = 24, ReuseInSteps = 2;
/// What a call of the maths library is worth, in accesses.
constexpr double MathCall = 20;
/// The host's cores are few, and copy into pages that are new.
constexpr Prices OnCores{150000, 16, true}, OnGpu{4096, 0.25, false};

double atLargeSizes(const Amount &Sum) {
  double Total = 0;
  for (const auto &[Factors, Coefficient] : Sum) {
    double Product = Coefficient;
    for (const Expr &Factor : Factors) {
      // A difference of two sizes is a size too.
      const int64_t Number =
          estimate(Factor, LargeSize, LargeSize).value_or(LargeSize);
      Product *= static_cast<double>(Number > 1 ? Number : LargeSize);
    }
    Total += Product;
  }
  return Total;
}

std::string toC(const Amount &Sum) {
  std::vector<std::string> Terms;
  for (const auto &[Factors, Coefficient] : Sum) {
    Terms.push_back(llvm::formatv("{0:F1}", Coefficient));
    for (const Expr &Factor : Factors)
      Terms.back() += " * (double)" + (Factor.atom() && Factor.atom()->Sym
                                           ? toC(Factor)
                                           : "(" + toC(Factor) + ")");
  }
  return Terms.empty() ? "0.0" : llvm::join(Terms, " + ");
}

/// Higher prices are left to the test at run time, where a build can change
/// them.
bool SizeTest::passesAtLargeSizes() const {
  return atLargeSizes(Accesses) >= (atLargeSizes(Launches) * OnGpu.Launch) +
                                       (atLargeSizes(Bytes) * OnGpu.Byte);
}

bool SizeTest::alwaysPasses() const {
  auto IsConstant = [](const auto &Product) { return Product.first.empty(); };
  return !IsAsked && !Costs.SharesCores && llvm::all_of(Accesses, IsConstant) &&
         llvm::all_of(Launches, IsConstant) &&
         llvm::all_of(Bytes, IsConstant) && passesAtLargeSizes();
}

namespace {

/// Counts what happens in a run, by the values at its start.
class Counter {
public:
  Counter(const RegionIndex &Index, StmtRun Run) : Index(Index), Run(Run) {}

  /// Adds \p Times the product of \p Sizes for each time that \p At runs.
  void add(Amount &Into, const Stmt &At, double Times,
           std::vector<Expr> Sizes = {}) const {
    for (const Stmt *S = &At; Run.contains(S->Parent); S = S->Parent)
      if (S->Parent->as<Loop>() && S == &S->Parent->body())
        Sizes.push_back(iterations(*S->Parent));
    std::vector<Expr> Factors;
    for (const Expr &Size : Sizes)
      if (const Expr Known = named(Size).value_or(GuessedRow); Known.constant())
        Times *=
            static_cast<double>(std::max<int64_t>(Known.constantTerm(), 0));
      else
        Factors.push_back(Known);
    llvm::sort(Factors);
    Into[Factors] += Times;
  }

  bool canCount(const Stmt &L) const {
    return L.counting() && named(tripCount(*L.counting()));
  }

private:
  /// \p E with each counter of the run halfway through its loop.
  std::optional<Expr> named(const Expr &E) const {
    constexpr size_t MostText = 80;
    Expr Result = withoutAssumptions(E).rewrite(
        [&](const Atom &A) -> std::optional<Expr> {
          if (!A.Sym || !A.Sym->isCounter() || !Run.contains(A.Sym->DefinedAt))
            return std::nullopt;
          const InductionInfo &C = *A.Sym->DefinedAt->counting();
          return floorDiv(named(C.Start + C.Limit).value_or(Expr::unknown()),
                          2);
        });
    // What is loaded may not be there to read.
    if (Result.hasUnknown() || !Index.isKnownBefore(Result, Run) ||
        isLoaded(Result) || toC(Result).size() > MostText)
      return std::nullopt;
    return Result;
  }

  Expr iterations(const Stmt &L) const {
    if (L.loop().runsOnce())
      return 1;
    const InductionInfo *C = L.counting();
    if (std::optional<Expr> Known = C ? named(tripCount(*C)) : std::nullopt)
      return *Known;
    if (Index.Plan.isKernel(L))
      return LargeSize;
    return Index.Plan.isInKernel(L) ? GuessedRow : GuessedSteps;
  }

  const RegionIndex &Index;
  StmtRun Run;
};

} // namespace

/// A GPU's wavefront takes a launch for each diagonal, which no price covers.
static bool isParallel(const Kernel &K, const Prices &Costs) {
  return K.Shape.Collapse > 0 ||
         (K.Shape.IsRewritten &&
          llvm::all_of(K.LoopNests, [&](const LoopNest &F) {
            return F.Waves ? Costs.SharesCores : !F.isSerial();
          }));
}

/// Whether the host repeats a launch of \p D, and counts of accesses miss
/// little of the work.
static bool mayHaveShortLaunches(const Draft &D) {
  return D.Index.Plan.Options.SkipsShortLaunches &&
         D.Result.Is == DataRegion::Kind::Own &&
         llvm::any_of(D.Kernels,
                      [&](const Kernel &K) {
                        return D.Run.contains(repetitionOf(K.loop()).Loop);
                      }) &&
         !findIn(D.Run, [&](const Stmt &At) {
           return At.as<Loop>() && (At.loop().CallsMathLibrary ||
                                    !Counter(D.Index, D.Run).canCount(At));
         });
}

bool findSizeTest(Draft &D) {
  const bool IsAsked = !D.Index.Plan.Options.TestsSizes ||
                       !(D.Index.R.Inferred || D.Index.R.BodyOf);
  if (IsAsked && (D.Index.R.Inferred || !mayHaveShortLaunches(D)))
    return true;
  const Counter Count(D.Index, D.Run);
  SizeTest &Test = D.Result.Worth.emplace();
  Test.IsAsked = IsAsked;
  Test.Costs =
      D.Index.Plan.Options.For.Device == Target::Kind::Cpu ? OnCores : OnGpu;
  for (const Kernel &K : D.Kernels) {
    Count.add(Test.Launches, K.loop(), 1);
    Test.Repeats |= D.Run.contains(repetitionOf(K.loop()).Loop);
    if (isParallel(K, Test.Costs))
      for (const auto &[Array, Use] : K.Summary.Arrays)
        for (const Stmt *At : Use.Accesses)
          Count.add(Test.Accesses, *At, 1);
  }
  if (Test.Repeats || D.Result.Is != DataRegion::Kind::Own)
    for (const Kernel &K : D.Kernels)
      if (const Stmt &Row = *K.Nest.back(); Row.loop().CallsMathLibrary)
        Count.add(Test.Accesses, Row.body(), MathCall);
  auto Copy = [&](const Stmt &At, const Variable &Array, const Interval &Range,
                  int Times) {
    const std::vector<Expr> Sizes = Array.rows(Range).lengths();
    Count.add(Test.Elements, At, Times, Sizes);
    Count.add(Test.Bytes, At, Times * (Array.Type.Bits / 8.0), Sizes);
  };
  for (const Section &Part : D.Result.Sections)
    if (!Part.IsContracted)
      Copy(*D.Run.First, *Part.Array, hull(Part.Mapped),
           (Part.CopiesIn ? 1 : 0) + (Part.CopiesOut ? 1 : 0));
  // Rows have no one range, so take them to be as large as a kernel that runs.
  for (const RowSection &Part : D.Result.Rows) {
    std::vector<Expr> Sizes;
    for (const Stmt *L : D.Kernels.front().Nest)
      Sizes.push_back(tripCount(*L->counting()));
    Count.add(Test.Elements, *D.Run.First, 1, Sizes);
    Count.add(Test.Bytes, *D.Run.First, Part.Rows->Type.Bits / 8.0, Sizes);
  }
  for (const HostStep &Step : D.Result.Steps)
    for (const Transfer &T :
         llvm::concat<const Transfer>(Step.Before, Step.After)) {
      const Stmt &At = *Step.Code.First;
      if (repetitionOf(At).IsConditional || T.Is == Transfer::Kind::Leave ||
          (T.Range && isOccasional(T.Range->When)))
        continue;
      for (const Section &Part : D.Result.Sections)
        if (T.Element.empty() && (!T.Array || T.Array == Part.Array) &&
            !llvm::is_contained(T.Spared, Part.Array))
          Copy(At, *Part.Array, T.Range ? T.Range->Touched : hull(Part.Mapped),
               1);
    }
  return true;
}

Amount expectedRepeats(const RegionIndex &Index) {
  Amount Most;
  const Counter Count(Index, *Index.R.Body);
  walk(*Index.R.Body, [&](const Stmt &At) {
    const bool Calls = At.isFollowedCall() && At.Calls->Launches;
    if (!Index.Plan.isKernel(At) && (!Calls || Index.Plan.isInKernel(At)))
      return;
    Amount Own;
    Count.add(Own, At,
              Calls && Index.R.Inferred->CallsTimeLoop ? GuessedSteps : 1);
    if (atLargeSizes(Own) > atLargeSizes(Most))
      Most = Own;
  });
  return Most;
}

std::optional<Reason> whyNoGain(const DataPlan &Plan) {
  std::optional<Reason> Why;
  for (const DataRegion &R : Plan.DataRegions) {
    if (!R.Worth || R.Is != DataRegion::Kind::Own)
      return std::nullopt;
    const SizeTest &Test = *R.Worth;
    if (atLargeSizes(Test.Accesses) <
        atLargeSizes(Test.Elements) * (Test.Repeats ? ReuseInSteps : ReuseOnce))
      Why = Reason{Test.Repeats || R.WhyRepeated
                       ? "the copies on each step would cost more than its work"
                       : "it runs once, and the copies would cost more than "
                         "its work"};
    else if (!Test.passesAtLargeSizes())
      Why = Reason{"it is too small to pay for its launches and copies"};
    else
      return std::nullopt;
  }
  return Why;
}

} // namespace looplift
