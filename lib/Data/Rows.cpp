// Memory that pointers in other memory lead to: rows, and the storage of
// containers.
#include "DataRegionBuilder.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

Expr rowCounter(unsigned Dimension) {
  return Expr::opaque("looplift_i" + std::to_string(Dimension), {});
}

/// The rows, among \p Rows and the tables above them, that \p Dimension is the
/// first of.
static const Variable *rowsStartingAt(const Variable &Rows,
                                      unsigned Dimension) {
  for (const Variable *V = &Rows; V->Rows; V = V->Rows->Table)
    if (V->Rows->Table->rank() == Dimension)
      return V;
  return nullptr;
}

bool DataRegionBuilder::mapRows(RowSection Part,
                                llvm::ArrayRef<const Stmt *> Accesses) {
  const Variable &Rows = *Part.Rows;
  std::vector<Expr> Row;
  for (unsigned D = 0; Rows.Rows && D <= Rows.Rows->Table->rank();
       Row.push_back(rowCounter(D++))) {
    const Variable *Starts = rowsStartingAt(Rows, D);
    if (Starts && Starts->Rows && Starts->Rows->LengthOffset) {
      Part.Levels.emplace_back();
      continue;
    }
    std::optional<Interval> Bounds = Part.Table->Bounds;
    if (D > 0)
      Bounds = Starts ? std::nullopt
                      : std::optional(Interval{0, Rows.RowShape[D - 1] - 1});
    std::optional<Footprint> Range = Analysis.footprint(Accesses, Bounds, Row);
    if (!Range || (D > 0 && !Starts && !Rows.RowShape[D - 1].constant()))
      return fail(Accesses.front(),
                  "the part of each row of " + quote(Part.Table->Name) +
                      " that is used is not known in advance");
    for (Piece &P : Range->Pieces)
      if (!canEvaluateFirst(P.When) || !canEvaluateFirst(P.Touched.First) ||
          !canEvaluateFirst(P.Touched.Last))
        return false;
    // What the range rests on must hold in every row.
    for (const Expr &Condition : Range->Requires) {
      auto IsCounter = [&](const Atom &A) {
        return llvm::any_of(
            Row, [&](const Expr &E) { return E.atom()->Text == A.Text; });
      };
      Expr Everywhere = Condition;
      if (const Atom *Choice = Condition.atom();
          Choice && Choice->Is == Atom::Kind::Or) {
        Everywhere = 0;
        for (const Expr &Option : Choice->Args)
          Everywhere =
              Option.any(IsCounter) ? Everywhere : either(Everywhere, Option);
      }
      require(Requires, Everywhere.any(IsCounter) ? 0 : Everywhere);
    }
    Part.Levels.push_back(std::move(Range));
  }
  Row.pop_back();
  findExistence(Part, Accesses, Row);
  // A pointer that the host has taken is looked up by the row's first element.
  const bool IsCaptured = llvm::any_of(Kernels, [&](const Kernel &K) {
    return findIn(K.loop(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return A && !A->IsWrite && A->Pointee.Var && A->Pointee.Var->Rows &&
             isOuter(*A->At.Var, K.loop());
    });
  });
  if (std::optional<Footprint> &Last = Part.Levels.back(); Last && IsCaptured)
    for (Piece &P : Last->Pieces)
      P.Touched.First = minimum(P.Touched.First, 0);
  Part.IsWritten = llvm::any_of(
      Accesses, [](const Stmt *At) { return At->as<Access>()->IsWrite; });
  if (!Rows.Type.HoldsAddress && isShared(Rows.table()))
    Part.Returns = WriteBack::Changes;
  else if (Part.IsWritten && !Rows.IsOwnObject &&
           llvm::any_of(Accesses, [&](const Stmt *At) {
             return !At->as<Access>()->IsWrite || !Analysis.isExact(*At);
           }))
    Part.Returns = WriteBack::Differences;
  if (!Part.Exists.isTrue() &&
      !llvm::all_of(Part.Levels, [](const auto &L) { return L.has_value(); }))
    return fail(Accesses.front(), "some of the containers in " +
                                      quote(Part.Table->Name) +
                                      " may not exist");
  Result.Rows.push_back(std::move(Part));
  return true;
}

/// Identifies the way from a table to \p Rows.
static std::string wayTo(const Variable &Rows) {
  return Rows.Rows ? wayTo(*Rows.Rows->Table) + "/" +
                         std::to_string(Rows.Rows->Offset)
                   : "";
}

bool DataRegionBuilder::findRows() {
  using Key = std::pair<const Variable *, std::string>;
  llvm::MapVector<Key, std::vector<const Stmt *>, std::map<Key, unsigned>>
      Groups;
  for (const Kernel &K : Kernels)
    if (findIn(K.loop(), [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          if (!A || !A->At.isElement() || !A->At.Var->Rows)
            return false;
          const Variable &Table = A->At.Var->table();
          for (const Variable *Origin : Pointers.of(Table, K.loop())) {
            if (!Origin || Origin->RowShape != Table.RowShape ||
                !Index.isVisible(*Origin, *Run.First) ||
                (Origin->DeclaredAt && Run.contains(Origin->DeclaredAt)))
              return !fail(Origin ? Origin->DeclaredAt : nullptr,
                           "where " + quote(Table.Name) + " points changes");
            Groups[{Origin, wayTo(*A->At.Var)}].push_back(&At);
          }
          return false;
        }))
      return false;
  for (const auto &[Way, Accesses] : Groups)
    if (!mapRows({Way.first, Accesses.front()->as<Access>()->At.Var, {}},
                 Accesses))
      return false;
  for (const RowSection &Rows : Result.Rows) {
    for (Section &Part : Result.Sections)
      Part.IsTable |= Part.Array == Rows.Table;
    if (llvm::any_of(Result.Sections,
                     [](const Section &Part) {
                       return Part.IsTable && Part.IsWritten;
                     }) ||
        (Rows.IsWritten && Rows.Rows->Type.HoldsAddress))
      return fail(nullptr, "it changes elements of " + quote(Rows.Table->Name) +
                               ", which also hold pointers that it follows");
  }
  return true;
}

bool DataRegionBuilder::mayTouchRows(const Access &A) const {
  return !A.At.isVariable() && !Detached.contains(A.At.Var) &&
         llvm::any_of(Result.Rows, [&](const RowSection &Part) {
           return !Part.Rows->Type.HoldsAddress && !A.Type.HoldsAddress &&
                  A.Type.mayAlias(Part.Rows->Type) &&
                  (!A.At.Var || (mayOverlap(*A.At.Var, *Part.Rows) &&
                                 !A.At.Var->Type.HoldsAddress));
         });
}

bool DataRegionBuilder::checkStorage() {
  return !findIn(Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite)
      return false;
    const Variable *V = A->At.Var;
    if (!A->At.isVariable() && !Result.Rows.empty() &&
        (!V || A->Type.HoldsAddress || V->Type.HoldsAddress))
      return !fail(&At, "the host may change the rows of " +
                            quote(Result.Rows.front().Table->Name));
    // What is made inside the run cannot have been mapped at its start.
    if (!A->Frees || (V->IsTemporary && V->Scope) ||
        (V->DeclaredAt && Run.contains(V->DeclaredAt)))
      return false;
    if (Pointers.moves(*V) || Result.section(V) ||
        !Index.isVisible(*V, *Run.First) ||
        (!Result.Rows.empty() && !V->IsOwnObject))
      return !fail(&At, quote(V->Name) + " may be reallocated");
    for (const Section &Part : Result.Sections)
      if (mayOverlap(*V, *Part.Array))
        separate(*V, *Part.Array, 0);
    Detached.insert(V);
    return false;
  });
}

} // namespace looplift
