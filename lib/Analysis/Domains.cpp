// Where each statement of a Model executes.
#include "Model.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// \p E with `x / n * n + x % n` as x, which is how a flat counter is put
/// together again.
static Expr rejoined(const Expr &E) {
  for (const Term &T : E.terms()) {
    const Atom *Rest =
        T.Factors.size() == 1 ? T.Factors.front().get() : nullptr;
    if (!Rest || Rest->Is != Atom::Kind::Rem || Rest->Args[1].constant())
      continue;
    const Expr Quotient = truncDiv(Rest->Args[0], Rest->Args[1]);
    const Expr Joined = E + (Rest->Args[0] - Quotient * Rest->Args[1] -
                             Expr(T.Factors.front())) *
                                T.Coefficient;
    if (!Joined.any([&](const Atom &A) {
          return Quotient.atom() &&
                 compare(A, *Quotient.atom()) == std::strong_ordering::equal;
        }))
      return Joined;
  }
  return E;
}

/// \p E with definitions in place of free symbols, where those say more.
Expr Model::expanded(const Expr &E) {
  return E.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (!A.Sym || !A.Sym->Equals || role(*A.Sym) != Role::Free ||
        !Root->contains(A.Sym->DefinedAt))
      return std::nullopt;
    if (const auto Known = Definitions.find(A.Sym); Known != Definitions.end())
      return Known->second;
    const Expr Own = expanded(*A.Sym->Equals);
    const bool SaysMore =
        !Own.hasUnknown() && !hasNestedChoices(Own) &&
        !Own.anySymbol([&](const Symbol &Sym) {
          return role(Sym) == Role::Fixed
                     ? Sym.Var->IsTemporary
                     : role(Sym) == Role::Free && !Sym.Between;
        });
    return Definitions[A.Sym] = SaysMore ? std::optional(Own) : std::nullopt;
  });
}

Expr Model::trust(const Expr &E, Domain &D) {
  const Expr Plain =
      How == View::Sceptical ? E : expanded(E).rewrite([&](const Atom &A) {
        return A.isCondition() && A.Args.size() == 1 ? withoutQuotient(A)
                                                     : std::nullopt;
      });
  return Plain.rewrite([&](const Atom &A) -> std::optional<Expr> {
    if (A.Is == Atom::Kind::Div && !A.Args[1].constant() &&
        How != View::Sceptical && endOf(truncDiv(A.Args[0], A.Args[1])))
      Assumptions.push_back({atLeast(A.Args[1], 1), D.Points});
    if (A.Is != Atom::Kind::Provided)
      return std::nullopt;
    const Expr &Condition = A.Args[1];
    if (How == View::Sceptical)
      return select(Condition, A.Args[0], Expr::unknown());
    if (Condition.hasUnknown() || Condition.anySymbol([&](const Symbol &Sym) {
          return role(Sym) == Role::Free;
        }))
      return Expr::unknown();
    Assumptions.push_back({Condition, D.Points});
    return A.Args[0];
  });
}

std::vector<Expr> Model::subscripts(const Stmt &At) {
  if (const auto Found = SubscriptsOf.find(&At); Found != SubscriptsOf.end())
    return Found->second;
  const Access &A = std::get<Access>(At.Node);
  Domain D = domain(At);
  std::vector<Expr> Result;
  Result.reserve(A.At.Subscripts.size());
  for (const Expr &Subscript : A.At.Subscripts)
    Result.push_back(rejoined(trust(Subscript, D)));
  // Where this cannot be tested, it is left to C's own rule.
  for (const Expr &Part : conjuncts(A.StaysInRows))
    trust(provided(0, Part), D);
  return SubscriptsOf[&At] = Result;
}

Expr Model::affinePart(const Expr &Condition) const {
  const Atom *A = Condition.atom();
  if (isAffine(Condition))
    return Condition;
  if (!A || (A->Is != Atom::Kind::And && A->Is != Atom::Kind::Or))
    return 0;
  const bool IsAnd = A->Is == Atom::Kind::And;
  Expr Result = IsAnd ? 1 : 0;
  for (const Expr &Part : A->Args)
    Result = (IsAnd ? both : either)(Result, affinePart(Part));
  return Result;
}

void Model::restrict(Domain &D, const Expr &Condition, const Stmt &By) {
  if (Condition.isTrue())
    return;
  const Expr Test = How == View::Certain ? affinePart(trust(Condition, D))
                                         : trust(Condition, D);
  const isl::set Holds = holds(Test, D.Points);
  D.Points = D.Points.intersect(Holds).coalesce();
  if (!isAffine(Test))
    D.Doubt = &By;
}

/// Whether \p L only cuts the range of one loop inside it into tiles. Tiles
/// that start in between its steps then add no points.
static bool isTileLoop(const Stmt &L) {
  const InductionInfo &Tile = *L.counting();
  const Expr Start(*Tile.Counter);
  const Expr End = minimum(Start + withoutAssumptions(Tile.Stride) - 1,
                           withoutAssumptions(Tile.Limit));
  auto Uses = [&](const Expr &E) {
    return withoutAssumptions(E).mentions(*Tile.Counter);
  };
  unsigned PointLoops = 0;
  return !Tile.Downward && !findIn(L.body(), [&](const Stmt &S) {
    if (const InductionInfo *C = S.counting()) {
      const Expr Limit = withoutAssumptions(C->Limit);
      const bool IsPoints =
          !C->Downward && C->Stride == 1 &&
          withoutAssumptions(C->Start) == Start &&
          (Limit == End ||
           Limit == minimum(Start + withoutAssumptions(Tile.Stride),
                            withoutAssumptions(Tile.Limit) + 1) -
                        1);
      PointLoops += IsPoints ? 1 : 0;
      return !IsPoints && (Uses(C->Start) || Uses(C->Limit));
    }
    if (const Access *A = S.as<Access>())
      return llvm::any_of(A->At.Subscripts, Uses);
    return (S.as<Branch>() && S.Source && Uses(S.as<Branch>()->Condition)) ||
           (S.as<Loop>() && Uses(S.loop().Condition));
  }) && PointLoops == 1;
}

void Model::enterLoop(Domain &D, const Stmt &L) {
  const InductionInfo *C = L.counting();
  if (!C) {
    if (!L.loop().TestsLast)
      restrict(D, L.loop().Condition, L);
    D.Doubt = &L;
    return;
  }
  const int Sign = C->Downward ? -1 : 1;
  const Expr Start = trust(C->Start, D);
  const Expr Limit = trust(C->Limit, D);
  const Expr Travelled = (Expr(*C->Counter) - Start) * Sign;
  const Expr Length = (Limit - Start) * Sign;
  restrict(D, atLeast(Travelled, 0), L);
  restrict(D, atMost(Travelled, Length), L);
  const Expr Stride = trust(C->Stride, D);
  if (!Stride.constant()) {
    // The values in between are left in, but the last one is exact.
    if (isFixed(Length) && isFixed(Stride) && !isTileLoop(L))
      restrict(D, atMost(Travelled, truncDiv(Length, Stride) * Stride), L);
    D.Doubt = isTileLoop(L) ? D.Doubt : &L;
  } else if (const int64_t Step = Stride.constantTerm(); Step > 1) {
    restrict(D, equal(floorDiv(Travelled, Step) * Step, Travelled), L);
  }
  if (trust(C->Next, D).hasUnknown() && How != View::Sceptical)
    throw isl::exception("the counter may wrap");
}

/// Of a loop that may stop at any time, only the first iteration is certain.
void Model::enterCertainly(Domain &D, const Stmt &L) {
  const InductionInfo *C = L.counting();
  const bool IsBounded = C && isAffine(withoutAssumptions(C->Limit));
  if (IsBounded)
    enterLoop(D, L);
  else if (!L.loop().TestsLast)
    restrict(D, L.loop().EntryCondition, L);
  const bool HasKnownEnd =
      IsBounded && (C->Stride.constant() || isTileLoop(L) ||
                    (isFixed(C->Limit - C->Start) && isFixed(C->Stride)));
  if (C && (!HasKnownEnd || mayEndEarly(L) || mayNotReturn(L)))
    restrict(D, equal(Expr(*C->Counter), C->Start), L);
}

/// Removes the iterations that follow one which certainly leaves the loop.
void Model::cutAtBreaks(Domain &D, const Stmt &L) {
  const bool Continues = findIn<Jump>(L.body(), [&](const Jump &J) {
    return J.Is == Jump::Kind::Continue && J.Target == &L;
  });
  Domain Stays = D;
  Stays.Doubt = nullptr;
  if (!Continues && L.counting() && L.counting()->Stride.constant()) {
    restrict(Stays, L.body().FallsThrough, L);
    auto IsFree = [](const Name &N) { return N.Is == Role::Free; };
    if (!involves(D.Points, IsFree)) {
      const isl::set Leaves = D.Points.subtract(without(Stays.Points, IsFree));
      D.Points = D.Points
                     .subtract(withoutPrimed(
                         withPrimed(Leaves, L).intersect(earlier(L))))
                     .coalesce();
      if (!Stays.Doubt && !L.body().FallsThrough.isTrue())
        return;
    }
  }
  D.Doubt = &L;
}

Domain Model::enter(const Stmt &Of) {
  const Stmt &Parent = *Of.Parent;
  Domain D = domain(Parent);
  if (const Branch *B = Parent.as<Branch>()) {
    restrict(
        D, &Of == &Parent.thenBranch() ? B->Condition : negation(B->Condition),
        Parent);
  } else if (How == View::Certain) {
    enterCertainly(D, Parent);
  } else {
    enterLoop(D, Parent);
    if (mayEndEarly(Parent))
      cutAtBreaks(D, Parent);
  }
  return D;
}

const Domain &Model::domain(const Stmt &Of) {
  if (const auto Found = DomainOf.find(&Of); Found != DomainOf.end())
    return *Found->second;
  const StmtRun Top = Root.value_or(Of);
  const Stmt *Parent = Of.Parent;
  const Domain *Result = nullptr;
  if (&Of == Top.First) {
    Domain D{everything()};
    for (const Stmt *L : Around)
      enterLoop(D, *L);
    D.Doubt = nullptr;
    Result = &Domains.emplace_back(D);
  } else if (Parent->as<Block>()) {
    // A statement runs where those before it in the block fall through.
    const Stmt &First =
        Parent == Top.First->Parent ? *Top.First : *Parent->Children.front();
    const Domain *D = &domain(&First == Top.First ? First : *Parent);
    for (const auto &Sibling : Parent->Children) {
      if (!Top.contains(Sibling.get()))
        continue;
      DomainOf[Sibling.get()] = D;
      if (findIn<Effect>(*Sibling, [](const Effect &E) { return E.IsLabel; })) {
        D = DomainOf[Sibling.get()] = &Domains.emplace_back(Domain{
            How == View::Certain ? everything().complement() : everything(),
            Parent});
      } else if (!Sibling->FallsThrough.isTrue() &&
                 Sibling != Parent->Children.back()) {
        Domain Next = *D;
        restrict(Next, Sibling->FallsThrough, *Sibling);
        D = &Domains.emplace_back(Next);
      }
    }
    return *DomainOf[&Of];
  } else if (&Of == Parent->Children.front().get()) {
    Result = &domain(*Parent);
  } else if (How == View::Certain && Parent->as<Loop>() &&
             &Of != &Parent->body() &&
             (&Of == &Parent->increment() || Parent->loop().TestsLast)) {
    Result = &Domains.emplace_back(Domain{everything().complement()});
  } else if (Parent->as<Loop>() && &Of == &Parent->test()) {
    // The test also sees the value that ends the loop, so say nothing of it.
    Result = &Domains.emplace_back(Domain{domain(*Parent).Points, Parent});
  } else if (Parent->as<Loop>() && &Of == &Parent->increment()) {
    Result = &domain(Parent->body());
  } else {
    Result = &Domains.emplace_back(enter(Of));
  }
  return *(DomainOf[&Of] = Result);
}

isl::set Model::realistic(const Stmt &At, const Stmt *Long) {
  const isl::set Points = domain(At).Points;
  isl::set Result = onlyFixed(Points);
  std::vector<const Stmt *> Loops;
  for (const Stmt *L = At.Parent; L; L = L->Parent)
    if (L->counting() && role(*L->counting()->Counter) == Role::Counter)
      Loops.insert(L == Long ? Loops.begin() : Loops.end(), L);
  for (const Stmt *L : Loops) {
    // A long loop is long by its steps, not by one stride.
    if (const Expr Stride = withoutAssumptions(L->counting()->Stride);
        !Stride.constant() && isFixed(Stride))
      if (const isl::set Short = Result.intersect(holds(atMost(Stride, 16)));
          !Short.is_empty())
        Result = Short;
    const isl::set Values = without(Points, [&](const Name &N) {
      return N.Is != Role::Fixed && N.Loop != L;
    });
    const isl::set Pairs = Values.intersect(withPrimed(Values, *L));
    for (const int64_t Distance : {1 << 20, 1 << 10, 32, 4, 1}) {
      if (Distance > 4 && L != Long)
        continue;
      const isl::set Spread = Result.intersect(onlyFixed(Pairs.intersect(
          counter(*L).ge_set(primed(*L).add_constant(Distance)))));
      if (!Spread.is_empty()) {
        Result = Spread.coalesce();
        break;
      }
    }
  }
  return Result;
}

} // namespace looplift
