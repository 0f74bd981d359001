// Which accesses the host can follow ahead of their kernels.
#include "DataRegionBuilder.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether the element that \p A reads has, when the run starts, the value that
/// a kernel is going to find.
bool DataRegionBuilder::canLoadFirst(const Access &A) const {
  const Variable &V = *A.At.Var;
  const Variable &Named = V.table();
  // A data manager does not hear of changes to text, nor to what holds
  // pointers.
  if (Result.Is != DataRegion::Kind::Own &&
      (V.Rows || V.Type.HoldsAddress || V.Type.Name == "char"))
    return false;
  if (!A.Type.isIntegral() || A.Type.Bits % 8 != 0 || Named.IsIterator ||
      Named.IsScratch || llvm::StringRef(A.At.Field).ends_with(")") ||
      !Index.isVisible(Named, *Run.First) || Index.isHiddenIn(Named, Run) ||
      Pointers.moves(Named) ||
      (!V.Rows && !llvm::all_of(V.RowShape, [&](const Expr &Length) {
        return Index.isKnownBefore(Length, Run);
      })))
    return false;
  return !findIn(Run, [&](const Stmt &At) {
    if (const Effect *E = At.as<Effect>())
      return E->IsOpaque && !(E->IsUnseen && V.escapeInfo());
    const Access *Other = At.as<Access>();
    if (!Other || !Other->IsWrite || Other->At.isVariable())
      return false;
    const Variable *Written = Other->At.Var;
    if (Written == &V)
      return fieldsOverlap(Other->At.Field, A.At.Field);
    // The guard keeps it apart from what kernels write.
    return Other->Type.mayAlias(A.Type) &&
           (!Written || Pointers.moves(*Written) || !Index.isInKernel(At)) &&
           (!Written || llvm::any_of(Pointers.of(*Written, At),
                                     [&](const Variable *Origin) {
                                       return !Origin || Origin == &V ||
                                              (!Index.isInKernel(At) &&
                                               mayOverlap(*Origin, V));
                                     }));
  });
}

void DataRegionBuilder::inspect(const Group &G,
                                llvm::MutableArrayRef<Section> Parts) {
  const Footprint &Mapped = Parts.front().Mapped;
  auto IsKnown = [&](const Symbol &Sym) {
    return Index.isKnownBefore(Expr(Sym), Run);
  };
  auto CanLoad = [&](const Access &A) { return canLoadFirst(A); };
  std::vector<Inspection> Found = Result.Inspections;
  unsigned Results = 0;
  for (const Inspection &Each : Found)
    for (const auto &[At, Number] : Each.Sees)
      Results = std::max(Results, Number + 1);
  std::map<std::pair<const Stmt *, const Variable *>, unsigned> Numbers;
  std::vector<const Stmt *> Others;
  for (llvm::ArrayRef<const Stmt *> Rest = G.Accesses; !Rest.empty();) {
    const Kernel &K = kernelAround(*Rest.front());
    const auto Accesses =
        Rest.take_while([&](const Stmt *At) { return K.loop().contains(*At); });
    Rest = Rest.drop_front(Accesses.size());
    auto IsPrivate = [&](const Variable &V) {
      return llvm::is_contained(K.Facts.Private, &V) ||
             llvm::any_of(K.Facts.LastPrivate, [&](const LastValue &Last) {
               return Last.Var == &V;
             });
    };
    const Expr When = Analysis.whenCertain({&K.loop()});
    const bool IsReached =
        Index.isKnownBefore(When, Run) &&
        S.implies(both(Entered, Analysis.whenPossible(K.loop())), When);
    RunAnalysis OneLaunch(S, K.loop());
    for (const Stmt *At : Accesses) {
      std::optional<Slice> Code =
          IsReached && !OneLaunch.isExact(*At)
              ? sliceFor(*At, K.loop(), {IsKnown, CanLoad, IsPrivate})
              : std::nullopt;
      if (!Code) {
        Others.push_back(At);
        continue;
      }
      auto Own = llvm::find_if(
          Found, [&](const Inspection &I) { return I.Loop == &K.loop(); });
      Inspection &Into =
          Own != Found.end() ? *Own : Found.emplace_back(&K.loop(), When);
      Into.Code.merge(std::move(*Code));
      Into.Sees[At] = Numbers
                          .try_emplace({&K.loop(), At->as<Access>()->At.Var},
                                       Results + Numbers.size())
                          .first->second;
    }
  }
  const std::optional<Footprint> Rest =
      Numbers.empty() ? std::nullopt : Analysis.footprint(Others, std::nullopt);
  if (!Rest || Rest->covers(Mapped, S, Entered) ||
      llvm::any_of(Rest->Pieces, [&](const Piece &P) {
        return !Index.isKnownBefore(P.When, Run) ||
               !Index.isKnownBefore(P.Touched.length(), Run);
      }))
    return;
  Result.Inspections = std::move(Found);
  Expr Given = Entered;
  for (const Expr &Condition : Rest->Requires) {
    require(Requires, Condition);
    Given = both(Given, Condition);
  }
  for (Section &Part : Parts) {
    Existence &How = *Part.Doubt;
    How.Uninspected = *Rest;
    // A data manager gives up on inspections whose results do not last.
    if (Result.Is == DataRegion::Kind::Own)
      How.IsGuessed = !How.Certain.covers(*Rest, S, Given);
    for (const auto &[Where, Number] : Numbers) {
      const auto &[L, Name] = Where;
      const std::optional<Expr> Turn =
          Pointers.firstTurn(*Name, *L, *Part.Array);
      Expr IsOwn = Turn ? Analysis.whenCertain({L, *Turn}) : 0;
      IsOwn = Index.isKnownBefore(IsOwn, Run)
                  ? S.simplify(IsOwn, both(Entered, Analysis.whenPossible(*L)))
                  : 0;
      How.IsGuessed |= !IsOwn.isTrue();
      How.Seen[Number] = IsOwn;
    }
  }
}

} // namespace looplift
