// Which sections may be longer than their arrays, and what finds that out.
#include "DataRegionBuilder.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// No kernel runs unless a `while` loop around all of them starts, so the guard
/// may as well test that.
void DataRegionBuilder::assumeEntered() {
  for (const Stmt *At : Run.statements())
    if (const Loop *L = At->as<Loop>();
        L && !L->TestsLast && (!L->Count || L->Count->Limit.hasUnknown()) &&
        Index.kernelsIn(At->body()).size() == Kernels.size())
      for (const Expr &Test : conjuncts(L->EntryCondition))
        if (Index.isKnownBefore(Test, Run))
          Entered = both(Entered, Test);
  if (Entered.isFalse())
    Entered = 1;
}

const Kernel &DataRegionBuilder::kernelAround(const Stmt &At) const {
  return *llvm::partition_point(
      Kernels, [&](const Kernel &K) { return K.loop().EndId <= At.Id; });
}

/// When those of \p Accesses that get to \p Origin first do so.
std::vector<Occasion>
DataRegionBuilder::occasionsOf(const Variable &Origin,
                               llvm::ArrayRef<const Stmt *> Accesses) const {
  std::vector<Occasion> Found;
  for (const Stmt *At : Accesses)
    if (const std::optional<Expr> Turn =
            Pointers.firstTurn(At->as<Access>()->At.Var->table(),
                               kernelAround(*At).loop(), Origin))
      Found.push_back({At, *Turn});
  return Found;
}

/// Whether \p V leads to the start of a block from malloc().
bool DataRegionBuilder::isWholeBlock(const Variable &V) const {
  return V.FromHeap &&
         (V.FromHeap->Unless.empty() ||
          (!Index.File.MayShareMemory && !Index.Plan.Options.Splits));
}

/// Whether the host's loops take \p At along its array.
bool DataRegionBuilder::movesWithTime(const Stmt &At) {
  const Stmt &L = kernelAround(At).loop();
  auto Moves = [&](const Expr &E) {
    return E.anySymbol([&](const Symbol &Sym) {
      return Sym.isCounter() && Run.contains(Sym.DefinedAt);
    });
  };
  return llvm::any_of(RunAnalysis(S, L)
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

bool DataRegionBuilder::findExistence(const Group &G,
                                      llvm::MutableArrayRef<Section> Parts) {
  const Footprint &Mapped = Parts.front().Mapped;
  auto HasBounds = [&](const Variable *V) {
    return V->Bounds && Index.isKnownBefore(V->Bounds->length(), Run);
  };
  auto IsExact = [&](const Stmt *At) { return Analysis.isExact(*At); };
  if (llvm::all_of(G.Members,
                   [&](const Variable *V) {
                     return HasBounds(V) &&
                            V->Bounds == Parts.front().Array->Bounds;
                   }) ||
      (Parts.size() == 1 && llvm::all_of(G.Accesses, IsExact)))
    return true;

  const Expr Given = conjunction(Entered, Mapped.Requires);
  std::vector<Footprint> Certain;
  for (const Section &Part : Parts) {
    Footprint &Own = Certain.emplace_back(
        Analysis.certainFootprint(occasionsOf(*Part.Array, G.Accesses)));
    if (HasBounds(Part.Array))
      Own.add({atLeast(Part.Array->Bounds->length(), 1), *Part.Array->Bounds},
              S);
    llvm::erase_if(Own.Pieces, [&](const Piece &P) {
      return !Index.isKnownBefore(P.When, Run) ||
             !Index.isKnownBefore(P.Touched.First, Run) ||
             !Index.isKnownBefore(P.Touched.Last, Run);
    });
  }
  require(Requires, Entered);
  auto IsCovered = [&](const Footprint &Part) {
    return llvm::all_of(Certain, [&](const Footprint &Own) {
      return Own.covers(Part, S, Given);
    });
  };
  if (IsCovered(Mapped))
    return true;

  // The C library may be asked only about a block that is in use.
  const bool AreBlocks =
      !Index.Plan.Options.Splits &&
      llvm::all_of(Parts,
                   [&](const Section &P) { return isWholeBlock(*P.Array); }) &&
      llvm::all_of(Certain, [&](const Footprint &Own) {
        return S.implies(both(Given, Mapped.whenTouched()), Own.whenTouched());
      });
  // Mapping the window of each step is exact, which leaves it to a data
  // manager.
  if (!AreBlocks || Parts.size() > 1)
    for (const Stmt *At : G.Accesses)
      if ((Parts.size() > 1 || !Analysis.isExact(kernelAround(*At).loop())) &&
          movesWithTime(*At) &&
          !IsCovered(Analysis.footprint(At, std::nullopt).value_or(Mapped)))
        return fail(At, "how much of " + quote(Parts.front().Array->Name) +
                            " is used depends on how long it runs");
  if (Result.Is == DataRegion::Kind::Announced)
    return fail(nullptr, "not all of its data is sure to exist");

  for (auto [Part, Own] : llvm::zip_equal(Parts, Certain)) {
    Existence &How = Part.Doubt.emplace();
    How.Uninspected = Mapped;
    if (AreBlocks)
      How.Blocks.assign(G.Members.begin(), G.Members.end());
    else
      How.IsGuessed = !Own.covers(Mapped, S, Given);
    How.Certain = std::move(Own);
  }
  if (!AreBlocks && !Index.Plan.Options.Splits)
    inspect(G, Parts);
  for (Section &Part : Parts)
    if (!Part.Doubt->mayShrink() && !Part.Doubt->IsGuessed)
      Part.Doubt.reset();
  return true;
}

void DataRegionBuilder::findExistence(RowSection &Part,
                                      llvm::ArrayRef<const Stmt *> Accesses,
                                      llvm::ArrayRef<Expr> Row) {
  const Section *Table = Result.section(Part.Table);
  const bool IsSwapped = Pointers.moves(*Part.Table);
  // A container in a table that exists knows its own length.
  if (!Part.Levels.back() && Table && !Table->Doubt)
    return;
  if (!IsSwapped && Part.Levels.back() &&
      llvm::all_of(Accesses, [&](const Stmt *At) {
        return Analysis.isExact(*At) &&
               llvm::all_of(At->as<Access>()->At.Subscripts,
                            [&](const Expr &E) {
                              return Analysis.isAffine(withoutAssumptions(E));
                            });
      }))
    return;
  const std::vector<Occasion> Occasions = occasionsOf(*Part.Table, Accesses);
  std::set<std::pair<const Stmt *, Expr>> Turns;
  for (const Occasion &Each : Occasions)
    if (IsSwapped)
      Turns.emplace(&kernelAround(*Each.At).loop(), Each.Given);
  for (const auto &[L, Given] : Turns)
    Part.Exists = both(Part.Exists, either(negation(Analysis.whenPossible(*L)),
                                           Analysis.whenCertain({L, Given})));
  require(Requires, Entered);
  // Of containers, it takes only that the table's elements exist.
  const size_t Level = Part.Levels.back() ? Row.size() : size_t{0};
  const Footprint Wanted = Part.Levels[Level].value_or(Footprint{});
  if (!Index.isKnownBefore(Part.Exists, Run) ||
      !Analysis.certainFootprint(Occasions, Row.take_front(Level))
           .covers(Wanted, S,
                   conjunction(both(Entered, Part.Exists), Wanted.Requires)))
    Part.Exists = 0;
}

} // namespace looplift
