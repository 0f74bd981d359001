#include "looplift/Analysis/Solver.h"
#include "Ranges.h"
#include "Watchdog.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <isl/options.h>

namespace looplift {

// About ten times what an operation usually takes.
constexpr unsigned long MicrosecondsPerOperation = 5;

Solver::Solver(unsigned long Budget)
    : Context(isl_ctx_alloc(), isl_ctx_free), Budget(Budget),
      Floor(std::min(Budget, DefaultBudget / 16)) {
  isl_options_set_on_error(context(), ISL_ON_ERROR_CONTINUE);
  Symbols = std::make_unique<Model>(*this);
  Clock = std::make_unique<Watchdog>(context());
}

Solver::~Solver() = default;

bool Solver::attempt(llvm::function_ref<void()> Question) {
  return attempt(Question, /*IsOptional=*/false);
}

/// Proofs come by the hundred, and one that fails only costs a longer guard.
bool Solver::attempt(llvm::function_ref<void()> Question, bool IsOptional) {
  const bool IsOutermost = !IsBusy;
  const llvm::SaveAndRestore Busy(IsBusy, true);
  if (IsOutermost) {
    isl_ctx_reset_operations(context());
    isl_ctx_set_max_operations(context(), IsOptional ? Floor : Budget);
    Clock->start(std::chrono::microseconds(Budget * MicrosecondsPerOperation));
  }
  bool Finished = true;
  try {
    Question();
  } catch (const isl::exception &) {
    Finished = false;
  }
  if (IsOutermost) {
    // An exhausted budget fails even the smallest allocation.
    if (!Finished && !IsOptional &&
        !std::unique_ptr<isl_val, isl_val *(*)(isl_val *)>(
            isl_val_zero(context()), isl_val_free))
      Budget = std::max(Budget / 2, Floor);
    if (Clock->stop())
      Budget = Floor;
    isl_ctx_set_max_operations(context(), 0);
    isl_ctx_reset_error(context());
  }
  return Finished;
}

/// Proves a polynomial non-negative by writing each factor as its least value
/// plus something non-negative, and finding no negative coefficient.
bool Solver::provesByGrowth(const Expr &Given, const Expr &NonNegative) {
  const isl::set Context = Symbols->holds(Given);
  Expr Shifted;
  for (const Term &T : NonNegative.terms()) {
    Expr Product = T.Coefficient;
    for (const AtomRef &Factor : T.Factors) {
      const isl::val Least = Symbols->image({Expr(Factor)}, Context)
                                 .project_out_all_params()
                                 .dim_min_val(0);
      if (!Least.is_int())
        return false;
      Product = Product * (Expr(Factor) + Least.num_si());
    }
    Shifted = Shifted + Product;
  }
  return !Shifted.hasUnknown() &&
         llvm::all_of(Shifted.terms(),
                      [](const Term &T) { return T.Coefficient > 0; });
}

static bool hasProduct(const Expr &E) {
  return llvm::any_of(E.terms(),
                      [](const Term &T) { return T.Factors.size() > 1; });
}

/// The alternatives of \p Condition, if they are too many for isl, whose work
/// grows with a high power of their number.
static llvm::ArrayRef<Expr> manyCases(const Expr &Condition) {
  constexpr size_t Most = 8;
  const Atom *A = Condition.atom();
  if (A && A->Is == Atom::Kind::Or && A->Args.size() > Most)
    return A->Args;
  return {};
}

/// What each of \p Cases says.
static Expr commonPart(llvm::ArrayRef<Expr> Cases) {
  Expr Result = 1;
  for (const Expr &Test : conjuncts(Cases.front()))
    if (llvm::all_of(Cases, [&](const Expr &Case) {
          return llvm::is_contained(conjuncts(Case), Test);
        }))
      Result = both(Result, Test);
  return Result;
}

/// \p Given, with only what they have in common in place of many cases.
static Expr weakened(const Expr &Given) {
  std::vector<Expr> Parts = conjuncts(Given);
  if (llvm::all_of(Parts, [](const Expr &P) { return manyCases(P).empty(); }))
    return Given;
  Expr Result = 1;
  for (const Expr &Part : Parts)
    Result = both(Result,
                  manyCases(Part).empty() ? Part : commonPart(manyCases(Part)));
  return Result;
}

bool Solver::implies(const Expr &Known, const Expr &Claim) {
  if (!manyCases(Claim).empty() && llvm::is_contained(conjuncts(Known), Claim))
    return true;
  const Expr Given = weakened(Known);
  if (Claim.isTrue() || Given.isFalse() || Given == Claim)
    return true;
  if (const std::vector<Expr> Parts = conjuncts(Claim); Parts.size() > 1)
    return llvm::all_of(Parts,
                        [&](const Expr &P) { return implies(Given, P); });
  if (!manyCases(Claim).empty())
    return llvm::any_of(manyCases(Claim),
                        [&](const Expr &P) { return implies(Given, P); });
  const auto [It, IsNew] = Proofs.try_emplace({Given, Claim}, false);
  bool &Proved = It->second;
  if (IsNew)
    attempt(
        [&] {
          const isl::set Wanted = Symbols->holds(Claim);
          const isl::set Context = Symbols->holds(Given);
          const Atom *A = Claim.atom();
          Proved =
              Context.intersect(Symbols->typeRanges(Wanted))
                  .is_subset(Wanted) ||
              (A && A->Is == Atom::Kind::NonNegative &&
               hasProduct(A->Args[0]) && provesByGrowth(Given, A->Args[0]));
        },
        /*IsOptional=*/true);
  return Proved;
}

Expr Solver::reduce(const Expr &Value, const Expr &Given) {
  return Value.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (A.Is == Atom::Kind::Select)
      return select(simplify(A.Args[0], Given), A.Args[1], A.Args[2]);
    if (A.Is == Atom::Kind::Min || A.Is == Atom::Kind::Max)
      return provenExtreme(A.Args[0], A.Args[1], A.Is == Atom::Kind::Max, Given,
                           *this);
    if (A.Is == Atom::Kind::FloorDiv && implies(Given, atLeast(A.Args[0], 0)))
      return truncDiv(A.Args[0], A.Args[1]);
    return std::nullopt;
  });
}

Expr Solver::simplify(const Expr &Condition, const Expr &Given) {
  if (implies(Given, Condition))
    return 1;
  const Atom *A = Condition.atom();
  if (!A || (A->Is != Atom::Kind::And && A->Is != Atom::Kind::Or))
    return implies(Given, negation(Condition)) ? Expr(0) : Condition;
  // Each part is simplified given what the others leave open.
  const bool IsAnd = A->Is == Atom::Kind::And;
  std::vector<Expr> Parts = A->Args;
  for (Expr &Part : Parts) {
    Expr Context = Given;
    if (Parts.size() <= 8)
      for (const Expr &Other : Parts)
        if (&Other != &Part)
          Context = both(Context, IsAnd ? Other : negation(Other));
    Part = implies(Context, negation(Part)) ? Expr(0) : simplify(Part, Context);
  }
  Expr Result = IsAnd ? 1 : 0;
  for (const Expr &Part : Parts)
    Result = IsAnd ? both(Result, Part) : either(Result, Part);
  return Result;
}

} // namespace looplift
