// Names, and the conversion of expressions to and from isl.
#include "Model.h"
#include "llvm/ADT/STLExtras.h"
#include <isl/ast_build.h>

namespace looplift {

using Kind = Atom::Kind;

Model::Model(Solver &S)
    : S(S), Ctx(S.context()),
      Primed(isl::manage(isl_id_alloc(S.context(), "primed", nullptr))) {}

Model::Model(Solver &S, StmtRun Root, View How) : Model(S) {
  this->Root = Root;
  this->How = How;
  for (const Stmt *Inner = Root.First; How == View::InLoops && Inner->Parent;
       Inner = Inner->Parent)
    if (const InductionInfo *C = Inner->Parent->counting();
        C && C->StartIsStable && Inner == &Inner->Parent->body())
      Around.insert(Around.begin(), Inner->Parent);
}

isl::set Model::everything() const {
  return isl::set::universe(isl::space::unit(Ctx));
}

Role Model::role(const Symbol &Sym) const {
  if (!Root)
    return Role::Fixed;
  const bool IsInside = Root->contains(Sym.DefinedAt);
  if (Sym.isCounter() &&
      (IsInside || llvm::is_contained(Around, Sym.DefinedAt)))
    return Role::Counter;
  // What is worked out ahead of the run has to have a name there.
  const bool IsLost =
      Sym.Var->IsTemporary && Sym.Var->Scope && How != View::InLoops;
  return (IsInside || IsLost) && How != View::Sceptical ? Role::Free
                                                        : Role::Fixed;
}

bool Model::isFixed(const Atom &A) const {
  if (A.Sym)
    return role(*A.Sym) == Role::Fixed;
  return A.Is != Kind::Unknown &&
         llvm::all_of(A.Args, [&](const Expr &Arg) { return isFixed(Arg); });
}

bool Model::isFixed(const Expr &E) const {
  return llvm::all_of(E.terms(), [&](const Term &T) {
    return llvm::all_of(T.Factors,
                        [&](const AtomRef &A) { return isFixed(*A); });
  });
}

/// The product that \p Flat stays below, if it is a counter from 0 or a
/// quotient of one by some of the factors.
std::optional<Expr> Model::endOf(const Expr &Flat) const {
  const Atom *A = Flat.atom();
  if (A && A->Sym && role(*A->Sym) == Role::Counter) {
    const InductionInfo &C = *A->Sym->DefinedAt->counting();
    const Expr End = withoutAssumptions(C.Limit) + 1;
    return !C.Downward && C.Start.constant() >= 0 && isFixed(End)
               ? std::optional(End)
               : std::nullopt;
  }
  const std::optional<Expr> Whole =
      A && A->Is == Kind::Div && isFixed(A->Args[1]) ? endOf(A->Args[0])
                                                     : std::nullopt;
  if (!Whole)
    return std::nullopt;
  const Division Parts = divide(*Whole, A->Args[1]);
  return Parts.Remainder.isFalse() ? std::optional(Parts.Quotient)
                                   : std::nullopt;
}

/// A remainder that depends on both a counter and a size has as many cases as
/// its divisor is large, and isl multiplies those of several.
bool Model::isExactDivision(const Atom &A) const {
  constexpr int64_t MaxCases = 8;
  return A.Args[1].constant() &&
         (A.Is == Kind::Div || std::abs(A.Args[1].constantTerm()) <= MaxCases ||
          isFixed(A) || !A.Args[0].anySymbol([&](const Symbol &Sym) {
            return role(Sym) == Role::Fixed;
          }));
}

bool Model::isAffine(const Expr &E) const {
  return llvm::all_of(E.terms(), [&](const Term &T) {
    if (llvm::all_of(T.Factors, [&](const AtomRef &A) { return isFixed(*A); }))
      return true;
    const Atom &A = *T.Factors.front();
    if (T.Factors.size() > 1 || A.Is == Kind::Unknown || A.Is == Kind::Opaque ||
        ((A.Is == Kind::Div || A.Is == Kind::Rem) && !isExactDivision(A)))
      return false;
    return A.Sym ? role(*A.Sym) == Role::Counter
                 : llvm::all_of(A.Args,
                                [&](const Expr &Arg) { return isAffine(Arg); });
  });
}

const Name &Model::name(const Expr &Meaning, Role Is, const Stmt *Loop) {
  const auto [It, IsNew] = Names.try_emplace(Meaning);
  Name &N = It->second;
  if (IsNew || N.Id.is_null()) {
    const std::string Text = "n" + std::to_string(Names.size());
    N.Meaning = Meaning;
    N.Is = Is;
    N.Loop = Loop;
    N.Id = isl::manage(isl_id_alloc(Ctx.get(), Text.c_str(), &N));
  }
  return N;
}

const Name *Model::nameAt(const isl::set &Set, unsigned Position) const {
  const isl::id Id =
      isl::manage(isl_set_get_dim_id(Set.get(), isl_dim_param, Position));
  return static_cast<const Name *>(isl_id_get_user(Id.get()));
}

isl::pw_aff Model::constant(int64_t Value) const {
  return everything().pw_aff_on_domain(isl::val(Ctx, Value));
}

isl::pw_aff Model::variable(const isl::id &Id) const {
  return everything().param_pw_aff_on_domain(Id);
}

isl::pw_aff Model::counter(const Stmt &L) {
  return variable(name(Expr(*L.counting()->Counter), Role::Counter, &L).Id);
}

isl::pw_aff Model::primed(const Stmt &) { return variable(Primed); }

isl::set Model::earlier(const Stmt &L) {
  return L.counting()->Downward ? primed(L).gt_set(counter(L))
                                : primed(L).lt_set(counter(L));
}

isl::set Model::otherIterations(const Stmt &L) {
  const Expr Stride = withoutAssumptions(L.counting()->Stride);
  const isl::set Others = primed(L).ne_set(counter(L));
  if (Stride.constant() || !isFixed(Stride))
    return Others;
  isl::set Where = everything();
  const isl::pw_aff Step = value(Stride, Where);
  return Others.intersect(primed(L)
                              .ge_set(counter(L).add(Step))
                              .unite(counter(L).ge_set(primed(L).add(Step))));
}

isl::set Model::withPrimed(isl::set Set, const Stmt &L) {
  const isl::id Own = name(Expr(*L.counting()->Counter), Role::Counter, &L).Id;
  const int At = isl_set_find_dim_by_id(Set.get(), isl_dim_param, Own.get());
  if (At < 0)
    return Set;
  return isl::manage(
      isl_set_set_dim_id(Set.release(), isl_dim_param, At, Primed.copy()));
}

isl::set Model::withoutPrimed(const isl::set &Set) {
  return Set.project_out_param(Primed);
}

/// `x % n` with a run-time n is exact while x is within a period of [0, n).
isl::pw_aff Model::remainder(const AtomRef &A, isl::set &Where) {
  const isl::pw_aff R = variable(name(Expr(A), Role::Free).Id);
  const isl::pw_aff X = value(A->Args[0], Where);
  const isl::pw_aff N = value(A->Args[1], Where);
  const isl::pw_aff Zero = constant(0);
  const isl::set Up = X.ge_set(Zero).intersect(R.ge_set(Zero));
  const isl::set Down = X.lt_set(Zero).intersect(R.le_set(Zero));
  const isl::set Small = R.lt_set(N).intersect(R.gt_set(N.neg()));
  const isl::set Near = X.eq_set(R).unite(X.sub(N).eq_set(R));
  const isl::set Far = X.ge_set(N.add(N)).unite(X.le_set(N.neg()));
  const isl::set Negative =
      N.lt_set(Zero).intersect(R.gt_set(N)).intersect(R.lt_set(N.neg()));
  Where = Where
              .intersect(Up.unite(Down).intersect(
                  Small.intersect(Near.unite(Far)).unite(Negative)))
              .coalesce();
  return R;
}

isl::pw_aff Model::value(const AtomRef &A, isl::set &Where) {
  if (A->Sym) {
    const Role Is = role(*A->Sym);
    const isl::pw_aff Own = variable(
        name(Expr(A), Is, Is == Role::Counter ? A->Sym->DefinedAt : nullptr)
            .Id);
    if (const std::optional<Interval> &Range = A->Sym->Between;
        Range && Is == Role::Free) {
      const isl::pw_aff First =
          value(expanded(withoutAssumptions(Range->First)), Where);
      const isl::pw_aff Last =
          value(expanded(withoutAssumptions(Range->Last)), Where);
      Where = Where.intersect(Own.ge_set(First)).intersect(Own.le_set(Last));
    }
    return Own;
  }
  if (A->isCondition())
    return holds(Expr(A), Where).indicator_function();
  auto Arg = [&](unsigned I) { return value(A->Args[I], Where); };
  switch (A->Is) {
  case Kind::FloorDiv:
    return Arg(0).scale_down(A->Args[1].constantTerm()).floor();
  case Kind::Div:
  case Kind::Rem:
    if (isExactDivision(*A))
      return A->Is == Kind::Div ? Arg(0).tdiv_q(Arg(1)) : Arg(0).tdiv_r(Arg(1));
    if (A->Is == Kind::Rem && !isFixed(*A))
      return remainder(A, Where);
    // trust() has seen to it that the divisor is positive.
    if (const std::optional<Expr> End = endOf(Expr(A));
        End && How != View::Sceptical) {
      const isl::pw_aff Own = variable(name(Expr(A), Role::Free).Id);
      Where = Where.intersect(Own.ge_set(constant(0)))
                  .intersect(Own.lt_set(value(*End, Where)));
      return Own;
    }
    break;
  case Kind::Min:
    return Arg(0).min(Arg(1));
  case Kind::Max:
    return Arg(0).max(Arg(1));
  case Kind::Select:
    return Arg(0).cond(Arg(1), Arg(2));
  default:
    break;
  }
  return variable(name(Expr(A), isFixed(*A) ? Role::Fixed : Role::Free).Id);
}

isl::pw_aff Model::value(const Expr &E, isl::set &Where) {
  std::optional<isl::pw_aff> Sum;
  for (const Term &T : E.terms()) {
    if (T.Factors.empty())
      continue;
    isl::pw_aff Part;
    if (T.Factors.size() == 1) {
      Part = value(T.Factors.front(), Where);
    } else {
      const Expr Product(std::vector{Term{1, T.Factors}});
      Part = variable(
          name(Product, isFixed(Product) ? Role::Fixed : Role::Free).Id);
    }
    if (T.Coefficient != 1)
      Part = Part.scale(T.Coefficient);
    Sum = Sum ? Sum->add(Part) : Part;
  }
  return Sum ? Sum->add_constant(E.constantTerm()) : constant(E.constantTerm());
}

/// Whether \p E is the test of a pointer or is a condition kept as text.
static bool isFlag(const Expr &E) {
  const Atom *A = E.atom();
  return A && ((A->Sym && A->Sym->Var->Is == Variable::Kind::Pointer) ||
               (A->Is == Kind::Opaque && A->Text.ends_with("!= 0)")));
}

/// A test of `x / n` against a fixed value, as a test of x. It is the same
/// where x is not negative and n is positive.
std::optional<Expr> Model::withoutQuotient(const Atom &Test) const {
  for (const Term &T : Test.Args[0].terms()) {
    const Atom *Q = T.Factors.size() == 1 && std::abs(T.Coefficient) == 1
                        ? T.Factors.front().get()
                        : nullptr;
    const Expr Own(std::vector{T});
    const Expr Other = (Own - Test.Args[0]) * T.Coefficient;
    if (!Q || Q->Is != Kind::Div || Q->Args[1].constant() || isFixed(*Q) ||
        !isAffine(Q->Args[0]) || !isFixed(Q->Args[1]) || !isFixed(Other))
      continue;
    const Expr NotLess = atLeast(Q->Args[0], Other * Q->Args[1]);
    const Expr NotMore = below(Q->Args[0], (Other + 1) * Q->Args[1]);
    Expr Same = Test.Is == Kind::NonNegative
                    ? (T.Coefficient > 0 ? NotLess : NotMore)
                    : both(NotLess, NotMore);
    if (Test.Is == Kind::NonZero)
      Same = negation(Same);
    return provided(Same, both(atLeast(Q->Args[0], 0), atLeast(Q->Args[1], 1)));
  }
  return std::nullopt;
}

isl::set Model::holds(const Expr &Condition, isl::set &Where) {
  const Expr Test = truth(Condition);
  const Atom *A = Test.atom();
  if (!A)
    return Test.isTrue() ? everything() : everything().complement();
  if (A->Is == Kind::And || A->Is == Kind::Or) {
    isl::set Result = holds(A->Args.front(), Where);
    for (const Expr &Arg : llvm::drop_begin(A->Args))
      Result = (A->Is == Kind::And ? Result.intersect(holds(Arg, Where))
                                   : Result.unite(holds(Arg, Where)))
                   .coalesce();
    return Result;
  }
  const isl::pw_aff X = value(A->Args[0], Where);
  if (A->Is == Kind::NonNegative)
    return X.ge_set(constant(0));
  // A flag is 0 or 1, so one side of zero is enough, and keeps sets convex.
  if (isFlag(A->Args[0]))
    return A->Is == Kind::Zero ? X.le_set(constant(0)) : X.gt_set(constant(0));
  return A->Is == Kind::Zero ? X.eq_set(constant(0)) : X.ne_set(constant(0));
}

isl::set Model::holds(const Expr &Condition) {
  isl::set Where = everything();
  const isl::set Result = holds(Condition, Where);
  return Result.intersect(Where);
}

isl::set Model::image(llvm::ArrayRef<Expr> Indices, isl::set Where) {
  isl::set Result = isl::manage(isl_set_from_params(everything().release()));
  for (const Expr &Index : Indices)
    Result = isl::manage(isl_set_flat_product(
        Result.release(), isl_set_from_pw_aff(value(Index, Where).release())));
  return Result.intersect_params(Where);
}

isl::set Model::without(isl::set Set,
                        llvm::function_ref<bool(const Name &)> Test) {
  for (int I = isl_set_dim(Set.get(), isl_dim_param) - 1; I >= 0; --I)
    if (const Name *N = nameAt(Set, I); N && Test(*N))
      Set =
          isl::manage(isl_set_project_out(Set.release(), isl_dim_param, I, 1));
  return Set.coalesce();
}

isl::set Model::onlyFixed(const isl::set &Set) {
  return without(withoutPrimed(Set),
                 [](const Name &N) { return N.Is != Role::Fixed; });
}

bool Model::involves(const isl::set &Set,
                     llvm::function_ref<bool(const Name &)> Test) {
  for (int I = 0; I < isl_set_dim(Set.get(), isl_dim_param); ++I)
    if (const Name *N = nameAt(Set, I);
        N && Test(*N) &&
        isl_set_involves_dims(Set.get(), isl_dim_param, I, 1) != isl_bool_false)
      return true;
  return false;
}

isl::set Model::typeRanges(const isl::set &Set) {
  isl::set Ranges = everything();
  for (int I = 0; I < isl_set_dim(Set.get(), isl_dim_param); ++I) {
    const Name *N = nameAt(Set, I);
    const Atom *A = N ? N->Meaning.atom() : nullptr;
    if (!A || !A->Sym || A->Sym->Var->Is != Variable::Kind::Scalar ||
        !A->Sym->Var->Type.isIntegral() || A->Sym->Var->Type.Bits >= 64)
      continue;
    const ValueType &Type = A->Sym->Var->Type;
    const int64_t Count =
        Type.Is == ValueType::Kind::Bool ? 2 : int64_t{1} << Type.Bits;
    const int64_t Lowest = Type.IsSigned ? -Count / 2 : 0;
    Ranges = Ranges.intersect(variable(N->Id).ge_set(constant(Lowest)))
                 .intersect(variable(N->Id).lt_set(constant(Lowest + Count)));
  }
  return Ranges;
}

Expr Model::toExpr(const isl::ast_expr &E) const {
  if (E.isa<isl::ast_expr_int>()) {
    const isl::val Number = E.as<isl::ast_expr_int>().val();
    return Number.abs().gt(int64_t{1} << 62) ? Expr::unknown()
                                             : Expr(Number.num_si());
  }
  if (E.isa<isl::ast_expr_id>())
    return static_cast<const Name *>(
               isl_id_get_user(E.as<isl::ast_expr_id>().id().get()))
        ->Meaning;
  const auto Op = E.as<isl::ast_expr_op>();
  Expr A = toExpr(Op.arg(0));
  const isl_ast_expr_op_type Type = isl_ast_expr_op_get_type(Op.get());
  if (Type == isl_ast_expr_op_minus)
    return -A;
  const Expr B = toExpr(Op.arg(1));
  switch (Type) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return both(A, B);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return either(A, B);
  case isl_ast_expr_op_min:
  case isl_ast_expr_op_max:
    for (int I = 1; I < static_cast<int>(Op.n_arg()); ++I)
      A = (Type == isl_ast_expr_op_min ? minimum : maximum)(A,
                                                            toExpr(Op.arg(I)));
    return A;
  case isl_ast_expr_op_add:
    return A + B;
  case isl_ast_expr_op_sub:
    return A - B;
  case isl_ast_expr_op_mul:
    return A * B;
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_pdiv_q:
    return truncDiv(A, B);
  case isl_ast_expr_op_fdiv_q:
    return B.constant() ? floorDiv(A, B.constantTerm()) : Expr::unknown();
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return truncRem(A, B);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return select(A, B, toExpr(Op.arg(2)));
  case isl_ast_expr_op_eq:
    return equal(A, B);
  case isl_ast_expr_op_le:
    return atMost(A, B);
  case isl_ast_expr_op_lt:
    return below(A, B);
  case isl_ast_expr_op_ge:
    return atLeast(A, B);
  case isl_ast_expr_op_gt:
    return below(B, A);
  default:
    return Expr::unknown();
  }
}

static Expr known(Expr E) {
  if (E.hasUnknown())
    throw isl::exception("the expression is too large");
  return E;
}

Expr Model::toExpr(const isl::set &Set, const isl::set &Given) {
  if (Given.is_subset(Set))
    return 1;
  const isl::set Simple = Set.coalesce().gist(Given).coalesce();
  if (Simple.is_empty())
    return 0;
  const isl::set All = isl::set::universe(Simple.space());
  return known(
      truth(toExpr(isl::ast_build::from_context(All).expr_from(Simple))));
}

Expr Model::toExpr(const isl::pw_aff &Function, const isl::set &Given) {
  const isl::set Context = isl::manage(
      isl_set_align_params(Given.copy(), Function.space().release()));
  return known(toExpr(
      isl::ast_build::from_context(Context).expr_from(Function.coalesce())));
}

} // namespace looplift
