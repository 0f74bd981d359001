// Which accesses the host can follow ahead of their kernels.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// A data manager does not hear of changes to text, nor to records that hold
/// pointers.
static bool isWatched(const Variable &V) {
  return !V.Type.HoldsAddress && V.Type.Name != "char" &&
         (!V.Rows || (!V.Rows->Table->Rows &&
                      V.Rows->Table->Type.Is == ValueType::Kind::Pointer));
}

/// Whether the element that \p A reads has, when the run starts, the value that
/// a kernel is going to find.
static bool canLoadFirst(const Draft &D, const Access &A) {
  const Variable &V = *A.At.Var;
  const Variable &Named = V.table();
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

Piece pieceToBeSeen(Draft &D, const Stmt &At) {
  return {D.Analysis.whenPossible(kernelAround(D, At).loop()),
          {Expr::opaque("0L", {}), Expr::opaque("(0L)", {})}};
}

/// Adds the slice of \p At to the inspection of its kernel among \p All, if the
/// host can run that first. Unless it \p IsRequired, its results have to last.
static Inspection *addSlice(Draft &D, const Stmt &At, bool IsRequired,
                            std::vector<Inspection> &All,
                            bool *IsSpeculative = nullptr) {
  const Kernel &K = kernelAround(D, At);
  auto IsKnown = [&](const Symbol &Sym) {
    return D.Index.isKnownBefore(Expr(Sym), D.Run);
  };
  auto CanLoad = [&](const Access &A) {
    return (IsRequired || D.Result.Is == DataRegion::Kind::Own ||
            (isWatched(*A.At.Var) && !A.At.Var->Rows)) &&
           canLoadFirst(D, A);
  };
  auto IsPrivate = [&](const Variable &V) {
    return llvm::is_contained(K.Facts.Private, &V) ||
           (llvm::any_of(
                K.Facts.LastPrivate,
                [&](const LastValue &Last) { return Last.Var == &V; }) &&
            !llvm::is_contained(K.Facts.FirstPrivate, &V));
  };
  std::optional<Slice> Code =
      sliceFor(At, K.loop(), {IsKnown, CanLoad, IsPrivate, IsRequired});
  if (!Code || D.Index.Plan.Options.Splits)
    return nullptr;
  auto Own = std::ranges::find(All, &K.loop(), &Inspection::Loop);
  if (Own == All.end()) {
    const Expr When = D.Analysis.whenCertain({&K.loop()});
    if (!D.Index.isKnownBefore(When, D.Run) ||
        !D.S.implies(both(D.Entered, D.Analysis.whenPossible(K.loop())), When))
      return nullptr;
    Own = All.insert(All.end(), {&K.loop(), When});
    Own->Innermost = K.Nest.back();
  }
  if (IsSpeculative)
    *IsSpeculative = Code->IsSpeculative;
  Own->Code.merge(std::move(*Code));
  Own->IsRequired |= IsRequired;
  return &*Own;
}

bool inspectRows(Draft &D, llvm::ArrayRef<const Stmt *> Accesses) {
  std::vector<Inspection> Found = D.Result.Inspections;
  for (const Stmt *At : Accesses) {
    const Variable &Rows = *At->as<Access>()->At.Var;
    Inspection *Into = Rows.Rows->Table->Rows || Rows.Rows->LengthOffset ||
                               Rows.Type.HoldsAddress ||
                               D.Pointers.moves(Rows.table())
                           ? nullptr
                           : addSlice(D, *At, /*IsRequired=*/true, Found);
    if (!Into)
      return false;
    Into->Lists.insert(At);
  }
  D.Result.Inspections = std::move(Found);
  return true;
}

bool inspectIterations(Draft &D) {
  for (const Kernel &K : D.Kernels)
    for (const Variable *V : K.Facts.Inspected) {
      const unsigned Number = D.Result.inspectionResults();
      for (const Stmt *At : K.Summary.Arrays.at(V).Accesses) {
        Inspection *Into =
            addSlice(D, *At, /*IsRequired=*/true, D.Result.Inspections);
        if (!Into)
          return D.fail(At, "which elements of " + quote(V->Name) +
                                " its iterations use is not known in advance");
        Into->Separates[At] = Number;
      }
    }
  return true;
}

void settleInspections(Draft &D) {
  DataRegion &R = D.Result;
  R.Remembers =
      R.Is != DataRegion::Kind::Own &&
      (!R.inspectsRows() || llvm::all_of(R.Rows, [](const RowSection &Part) {
        return Part.IsInspected && isWatched(*Part.Rows);
      }));
  for (const Inspection &Each : R.Inspections)
    for (const Stmt *Load : Each.Code.Loads) {
      const Access &A = *Load->as<Access>();
      R.Remembers &=
          isWatched(*A.At.Var) && (!A.At.Var->Rows || R.inspectsRows());
      // An inspection reads ahead of the kernels, so none may write there.
      for (const Section &Part : R.Sections)
        if (Part.IsWritten && R.section(A.At.Var) && Part.Array != A.At.Var &&
            A.Type.mayAlias(Part.Array->Type) &&
            mayOverlap(*A.At.Var, *Part.Array))
          D.separate(*A.At.Var, *Part.Array, 0);
    }
}

void inspect(Draft &D, const Group &G, llvm::MutableArrayRef<Section> Parts) {
  const Footprint &Mapped = Parts.front().Mapped;
  std::vector<Inspection> Found = D.Result.Inspections;
  const unsigned Results = D.Result.inspectionResults();
  // By kernel and name, and apart if the kernel may not make the access.
  std::map<std::tuple<const Stmt *, const Variable *, bool>, unsigned> Numbers;
  std::vector<const Stmt *> Others;
  std::map<const Stmt *, RunAnalysis> OneLaunch;
  for (const Stmt *At : G.Accesses) {
    const Stmt &L = kernelAround(D, *At).loop();
    bool IsSpeculative = false;
    Inspection *Into =
        OneLaunch.try_emplace(&L, D.S, L).first->second.isExact(*At)
            ? nullptr
            : addSlice(D, *At, G.IsUnbounded, Found, &IsSpeculative);
    if (!Into) {
      Others.push_back(At);
      continue;
    }
    Into->Sees[At] =
        Numbers
            .try_emplace({&L, At->as<Access>()->At.Var, IsSpeculative},
                         Results + Numbers.size())
            .first->second;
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
    How.IsUnbounded = G.IsUnbounded;
    if (D.Result.Is == DataRegion::Kind::Own || G.IsUnbounded)
      How.IsGuessed = !How.Certain.covers(*Rest, D.S, Given);
    for (const auto &[Where, Number] : Numbers) {
      const auto &[L, Name, IsSpeculative] = Where;
      const std::optional<Expr> Turn =
          D.Pointers.firstTurn(*Name, *L, *Part.Array);
      Expr IsOwn =
          Turn && !IsSpeculative ? D.Analysis.whenCertain({L, *Turn}) : 0;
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
