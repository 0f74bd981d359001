// Which sections may be longer than their arrays, and what finds that out.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// No kernel runs unless a `while` loop around all of them starts, so the guard
/// may as well test that.
void assumeEntered(Draft &D) {
  for (const Stmt *At : D.Run.statements())
    if (const Loop *L = At->as<Loop>();
        L && !L->TestsLast && (!L->Count || L->Count->Limit.hasUnknown()) &&
        D.Index.Plan.kernelsIn(At->body()).size() == D.Kernels.size())
      for (const Expr &Test : conjuncts(L->EntryCondition))
        if (D.Index.isKnownBefore(Test, D.Run))
          D.Entered = both(D.Entered, Test);
  if (D.Entered.isFalse())
    D.Entered = 1;
}

const Kernel &kernelAround(const Draft &D, const Stmt &At) {
  return *llvm::partition_point(
      D.Kernels, [&](const Kernel &K) { return K.loop().EndId <= At.Id; });
}

std::vector<Occasion> occasionsOf(const Draft &D, const Variable &Origin,
                                  llvm::ArrayRef<const Stmt *> Accesses) {
  std::vector<Occasion> Found;
  for (const Stmt *At : Accesses)
    if (const std::optional<Expr> Turn =
            D.Pointers.firstTurn(At->as<Access>()->At.Var->table(),
                                 kernelAround(D, *At).loop(), Origin))
      Found.push_back({At, *Turn});
  return Found;
}

/// Whether \p V leads to the start of a block from malloc().
bool isWholeBlock(const Draft &D, const Variable &V) {
  return V.FromHeap &&
         (V.FromHeap->Unless.empty() ||
          (!D.Index.File.MayShareMemory && !D.Index.Plan.Options.Splits));
}

/// Whether the host's loops take \p At along its array.
static bool movesWithTime(Draft &D, const Stmt &At) {
  const Stmt &L = kernelAround(D, At).loop();
  auto Moves = [&](const Expr &E) {
    return E.anySymbol([&](const Symbol &Sym) {
      return Sym.isCounter() && D.Run.contains(Sym.DefinedAt);
    });
  };
  return llvm::any_of(RunAnalysis(D.S, L)
                          .footprint(&At, std::nullopt)
                          .value_or(Footprint{})
                          .Pieces,
                      [&](const Piece &P) {
                        return Moves(P.Touched.First) || Moves(P.Touched.Last);
                      });
}

static Expr conjunction(Expr First, llvm::ArrayRef<Expr> Others) {
  for (const Expr &Each : Others)
    First = both(First, Each);
  return First;
}

bool findExistence(Draft &D, const Group &G,
                   llvm::MutableArrayRef<Section> Parts) {
  const Footprint &Mapped = Parts.front().Mapped;
  auto HasBounds = [&](const Variable *V) {
    return V->Bounds && D.Index.isKnownBefore(V->Bounds->length(), D.Run);
  };
  auto IsExact = [&](const Stmt *At) { return D.Analysis.isExact(*At); };
  if (llvm::all_of(G.Members,
                   [&](const Variable *V) {
                     return HasBounds(V) &&
                            V->Bounds == Parts.front().Array->Bounds;
                   }) ||
      (Parts.size() == 1 && llvm::all_of(G.Accesses, IsExact)))
    return true;

  const Expr Given = conjunction(D.Entered, Mapped.Requires);
  std::vector<Footprint> Certain;
  for (const Section &Part : Parts) {
    Footprint &Own = Certain.emplace_back(
        D.Analysis.certainFootprint(occasionsOf(D, *Part.Array, G.Accesses)));
    if (HasBounds(Part.Array))
      Own.add({atLeast(Part.Array->Bounds->length(), 1), *Part.Array->Bounds},
              D.S);
    llvm::erase_if(Own.Pieces, [&](const Piece &P) {
      return !D.Index.isKnownBefore(P.When, D.Run) ||
             !D.Index.isKnownBefore(P.Touched.First, D.Run) ||
             !D.Index.isKnownBefore(P.Touched.Last, D.Run);
    });
  }
  require(D.Requires, D.Entered);
  auto IsCovered = [&](const Footprint &Part) {
    return llvm::all_of(Certain, [&](const Footprint &Own) {
      return Own.covers(Part, D.S, Given);
    });
  };
  if (IsCovered(Mapped))
    return true;

  // The C library may be asked only about a block that is in use.
  const bool AreBlocks =
      !D.Index.Plan.Options.Splits && !G.IsUnbounded &&
      llvm::all_of(
          Parts, [&](const Section &P) { return isWholeBlock(D, *P.Array); }) &&
      llvm::all_of(Certain, [&](const Footprint &Own) {
        return D.S.implies(both(Given, Mapped.whenTouched()),
                           Own.whenTouched());
      });
  // Mapping the window of each step is exact, which leaves it to a data
  // manager.
  if (!AreBlocks || Parts.size() > 1)
    for (const Stmt *At : G.Accesses)
      if ((Parts.size() > 1 ||
           !D.Analysis.isExact(kernelAround(D, *At).loop())) &&
          movesWithTime(D, *At) &&
          !IsCovered(D.Analysis.footprint(At, std::nullopt).value_or(Mapped)))
        return D.fail(At, "how much of " + quote(Parts.front().Array->Name) +
                              " is used depends on how long it runs");
  if (D.Result.Is == DataRegion::Kind::Announced)
    return D.fail(nullptr, "not all of its data is sure to exist");

  for (auto [Part, Own] : llvm::zip_equal(Parts, Certain)) {
    Existence &How = Part.Doubt.emplace();
    How.Uninspected = Mapped;
    if (AreBlocks)
      How.Blocks.assign(G.Members.begin(), G.Members.end());
    else
      How.IsGuessed = !Own.covers(Mapped, D.S, Given);
    How.Certain = std::move(Own);
  }
  if (!AreBlocks && !D.Index.Plan.Options.Splits)
    inspect(D, G, Parts);
  for (Section &Part : Parts)
    if (!Part.Doubt->mayShrink() && !Part.Doubt->IsGuessed)
      Part.Doubt.reset();
  return true;
}

void findExistence(Draft &D, RowSection &Part,
                   llvm::ArrayRef<const Stmt *> Accesses,
                   llvm::ArrayRef<Expr> Row) {
  const Section *Table = D.Result.section(Part.Table);
  const bool IsSwapped = D.Pointers.moves(*Part.Table);
  // A container in a table that exists knows its own length.
  if (!Part.Levels.back() && Table && !Table->Doubt)
    return;
  if (!IsSwapped && Part.Levels.back() &&
      llvm::all_of(Accesses, [&](const Stmt *At) {
        return D.Analysis.isExact(*At) &&
               llvm::all_of(At->as<Access>()->At.Subscripts,
                            [&](const Expr &E) {
                              return D.Analysis.isAffine(withoutAssumptions(E));
                            });
      }))
    return;
  const std::vector<Occasion> Occasions = occasionsOf(D, *Part.Table, Accesses);
  std::set<std::pair<const Stmt *, Expr>> Turns;
  for (const Occasion &Each : Occasions)
    if (IsSwapped)
      Turns.emplace(&kernelAround(D, *Each.At).loop(), Each.Given);
  for (const auto &[L, Given] : Turns)
    Part.Exists =
        both(Part.Exists, either(negation(D.Analysis.whenPossible(*L)),
                                 D.Analysis.whenCertain({L, Given})));
  require(D.Requires, D.Entered);
  // Of containers, it takes only that the table's elements exist.
  const size_t Level = Part.Levels.back() ? Row.size() : size_t{0};
  const Footprint Wanted = Part.Levels[Level].value_or(Footprint{});
  if (!D.Index.isKnownBefore(Part.Exists, D.Run) ||
      !D.Analysis.certainFootprint(Occasions, Row.take_front(Level))
           .covers(Wanted, D.S,
                   conjunction(both(D.Entered, Part.Exists), Wanted.Requires)))
    Part.Exists = 0;
}

} // namespace looplift
