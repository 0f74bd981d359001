// Which accesses the host can follow ahead of their kernels.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether the element that \p A reads has, when the run starts, the value that
/// a kernel is going to find.
static bool canLoadFirst(const Draft &D, const Access &A) {
  const Variable &V = *A.At.Var;
  const Variable &Named = V.table();
  // A data manager does not hear of changes to text, nor to what holds
  // pointers.
  if (D.Result.Is != DataRegion::Kind::Own &&
      (V.Rows || V.Type.HoldsAddress || V.Type.Name == "char"))
    return false;
  if (!A.Type.isIntegral() || A.Type.Bits % 8 != 0 || Named.IsIterator ||
      Named.IsScratch || llvm::StringRef(A.At.Field).ends_with(")") ||
      !D.Index.isVisible(Named, *D.Run.First) ||
      D.Index.isHiddenIn(Named, D.Run) || D.Pointers.moves(Named) ||
      (!V.Rows && !llvm::all_of(V.RowShape, [&](const Expr &Length) {
        return D.Index.isKnownBefore(Length, D.Run);
      })))
    return false;
  return !findIn(D.Run, [&](const Stmt &At) {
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
           (!Written || D.Pointers.moves(*Written) ||
            !D.Index.Plan.isInKernel(At)) &&
           (!Written || llvm::any_of(D.Pointers.of(*Written, At),
                                     [&](const Variable *Origin) {
                                       return !Origin || Origin == &V ||
                                              (!D.Index.Plan.isInKernel(At) &&
                                               mayOverlap(*Origin, V));
                                     }));
  });
}

void inspect(Draft &D, const Group &G, llvm::MutableArrayRef<Section> Parts) {
  const Footprint &Mapped = Parts.front().Mapped;
  auto IsKnown = [&](const Symbol &Sym) {
    return D.Index.isKnownBefore(Expr(Sym), D.Run);
  };
  auto CanLoad = [&](const Access &A) { return canLoadFirst(D, A); };
  std::vector<Inspection> Found = D.Result.Inspections;
  unsigned Results = 0;
  for (const Inspection &Each : Found)
    for (const auto &[At, Number] : Each.Sees)
      Results = std::max(Results, Number + 1);
  std::map<std::pair<const Stmt *, const Variable *>, unsigned> Numbers;
  std::vector<const Stmt *> Others;
  for (llvm::ArrayRef<const Stmt *> Rest = G.Accesses; !Rest.empty();) {
    const Kernel &K = kernelAround(D, *Rest.front());
    const auto Accesses =
        Rest.take_while([&](const Stmt *At) { return K.loop().contains(*At); });
    Rest = Rest.drop_front(Accesses.size());
    auto IsPrivate = [&](const Variable &V) {
      return llvm::is_contained(K.Facts.Private, &V) ||
             llvm::any_of(K.Facts.LastPrivate, [&](const LastValue &Last) {
               return Last.Var == &V;
             });
    };
    const Expr When = D.Analysis.whenCertain({&K.loop()});
    const bool IsReached =
        D.Index.isKnownBefore(When, D.Run) &&
        D.S.implies(both(D.Entered, D.Analysis.whenPossible(K.loop())), When);
    RunAnalysis OneLaunch(D.S, K.loop());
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
      Numbers.empty() ? std::nullopt
                      : D.Analysis.footprint(Others, std::nullopt);
  if (!Rest || Rest->covers(Mapped, D.S, D.Entered) ||
      llvm::any_of(Rest->Pieces, [&](const Piece &P) {
        return !D.Index.isKnownBefore(P.When, D.Run) ||
               !D.Index.isKnownBefore(P.Touched.length(), D.Run);
      }))
    return;
  D.Result.Inspections = std::move(Found);
  Expr Given = D.Entered;
  for (const Expr &Condition : Rest->Requires) {
    require(D.Requires, Condition);
    Given = both(Given, Condition);
  }
  for (Section &Part : Parts) {
    Existence &How = *Part.Doubt;
    How.Uninspected = *Rest;
    // A data manager gives up on inspections whose results do not last.
    if (D.Result.Is == DataRegion::Kind::Own)
      How.IsGuessed = !How.Certain.covers(*Rest, D.S, Given);
    for (const auto &[Where, Number] : Numbers) {
      const auto &[L, Name] = Where;
      const std::optional<Expr> Turn =
          D.Pointers.firstTurn(*Name, *L, *Part.Array);
      Expr IsOwn = Turn ? D.Analysis.whenCertain({L, *Turn}) : 0;
      IsOwn = D.Index.isKnownBefore(IsOwn, D.Run)
                  ? D.S.simplify(IsOwn,
                                 both(D.Entered, D.Analysis.whenPossible(*L)))
                  : 0;
      How.IsGuessed |= !IsOwn.isTrue();
      How.Seen[Number] = IsOwn;
    }
  }
}

} // namespace looplift
