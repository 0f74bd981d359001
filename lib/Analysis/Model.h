// The statements of a run as integer sets.
#ifndef LOOPLIFT_LIB_ANALYSIS_MODEL_H
#define LOOPLIFT_LIB_ANALYSIS_MODEL_H

#include "looplift/Analysis/Solver.h"
#include "looplift/IR/Stmt.h"
#include "llvm/ADT/ArrayRef.h"
#include <deque>
#include <isl/cpp.h>

namespace looplift {

/// Every name in a set is an isl parameter, whatever it stands for, so sets
/// combine without regard to nesting. A name has one of three roles.
enum class Role : std::uint8_t {
  /// Fixed while the run executes.
  Fixed,
  Counter,
  /// Any value: one read from an array, or not affine in the counters.
  Free,
};

struct Name {
  isl::id Id;
  Expr Meaning;
  Role Is = Role::Fixed;
  /// For a counter.
  const Stmt *Loop = nullptr;
};

/// Where a statement executes.
struct Domain {
  isl::set Points;
  /// The innermost statement that made Points more than the truth, or null.
  const Stmt *Doubt = nullptr;
};

/// A condition that answers rest on, and where it must hold.
struct Assumption {
  Expr Condition;
  isl::set Where;
};

/// Functions throw isl::exception when the budget runs out, so they are called
/// under Solver::attempt().
class Model {
public:
  enum class View : std::uint8_t {
    /// What is defined before the run is fixed.
    Run,
    /// The same, but the counters of the loops around it range over those
    /// loops.
    InLoops,
    /// Every symbol but a counter is fixed, and no assumption is taken on
    /// trust.
    Sceptical,
    /// As Run, but a domain holds only points at which its statement certainly
    /// runs.
    Certain,
  };
  Model(Solver &S, StmtRun Root, View How = View::Run);
  /// A model of no code, in which every symbol is fixed.
  explicit Model(Solver &S);

  Solver &solver() const { return S; }
  isl::set everything() const;

  Role role(const Symbol &Sym) const;
  /// Whether \p A, or \p E, has one value throughout the run.
  bool isFixed(const Atom &A) const;
  bool isFixed(const Expr &E) const;
  /// Whether \p E converts without a free name.
  bool isAffine(const Expr &E) const;
  /// An affine condition that implies \p Condition.
  Expr affinePart(const Expr &Condition) const;

  const Domain &domain(const Stmt &Of);
  /// Replaces the assumptions in \p E by their values, and records them as
  /// having to hold in \p D.
  Expr trust(const Expr &E, Domain &D);
  /// The subscripts of the access \p At, with its assumptions recorded.
  std::vector<Expr> subscripts(const Stmt &At);
  const std::vector<Assumption> &assumptions() const { return Assumptions; }

  /// These take expressions without assumptions. What is known of a free name
  /// that they introduce is added to \p Where.
  isl::pw_aff value(const Expr &E, isl::set &Where);
  isl::set holds(const Expr &Condition, isl::set &Where);
  isl::set holds(const Expr &Condition);
  /// The set of \p Indices in \p Where, with one dimension for each.
  isl::set image(llvm::ArrayRef<Expr> Indices, isl::set Where);

  /// Projects out the names that pass \p Test.
  isl::set without(isl::set Set, llvm::function_ref<bool(const Name &)> Test);
  isl::set onlyFixed(const isl::set &Set);
  bool involves(const isl::set &Set,
                llvm::function_ref<bool(const Name &)> Test);
  /// \p Set with the counter of \p L renamed to a second copy, primed(L).
  isl::set withPrimed(isl::set Set, const Stmt &L);
  isl::pw_aff counter(const Stmt &L);
  isl::pw_aff primed(const Stmt &L);
  /// The iterations primed(L) that come before counter(L).
  isl::set earlier(const Stmt &L);
  /// Those that are at least a step away from it, either way.
  isl::set otherIterations(const Stmt &L);
  isl::set withoutPrimed(const isl::set &Set);
  /// The ranges that their types give to the names in \p Set.
  isl::set typeRanges(const isl::set &Set);
  /// The fixed values for which \p At runs at a realistic size: the loops
  /// around it are not short, and \p Long, if given, is very long.
  isl::set realistic(const Stmt &At, const Stmt *Long = nullptr);

  /// These take sets and functions of fixed names and counters.
  Expr toExpr(const isl::set &Set, const isl::set &Given);
  Expr toExpr(const isl::set &Set) { return toExpr(Set, everything()); }
  Expr toExpr(const isl::pw_aff &Function, const isl::set &Given);

private:
  const Name &name(const Expr &Meaning, Role Is, const Stmt *Loop = nullptr);
  const Name *nameAt(const isl::set &Set, unsigned Position) const;
  std::optional<Expr> endOf(const Expr &Flat) const;
  bool isExactDivision(const Atom &A) const;
  Expr expanded(const Expr &E);
  std::optional<Expr> withoutQuotient(const Atom &Test) const;
  isl::pw_aff constant(int64_t Value) const;
  isl::pw_aff variable(const isl::id &Id) const;
  isl::pw_aff value(const AtomRef &A, isl::set &Where);
  isl::pw_aff remainder(const AtomRef &A, isl::set &Where);
  void restrict(Domain &D, const Expr &Condition, const Stmt &By);
  Domain enter(const Stmt &Of);
  void enterLoop(Domain &D, const Stmt &L);
  void enterCertainly(Domain &D, const Stmt &L);
  void cutAtBreaks(Domain &D, const Stmt &L);
  Expr toExpr(const isl::ast_expr &E) const;

  Solver &S;
  isl::ctx Ctx;
  std::optional<StmtRun> Root;
  View How = View::Run;
  /// The loops around the run whose counters range, outermost first.
  std::vector<const Stmt *> Around;
  isl::id Primed;
  std::map<Expr, Name> Names;
  std::map<const Symbol *, std::optional<Expr>> Definitions;
  std::deque<Domain> Domains;
  std::map<const Stmt *, const Domain *> DomainOf;
  std::map<const Stmt *, std::vector<Expr>> SubscriptsOf;
  std::vector<Assumption> Assumptions;
};

} // namespace looplift

#endif
