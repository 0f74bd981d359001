// Memory that pointers in other memory lead to: rows, and the storage of
// containers.
#include "Draft.h"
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

/// Fills in the Levels of \p Part with formulas.
static bool findLevels(Draft &D, RowSection &Part,
                       llvm::ArrayRef<const Stmt *> Accesses) {
  const Variable &Rows = *Part.Rows;
  std::vector<Expr> Row;
  for (unsigned Dim = 0; Rows.Rows && Dim <= Rows.Rows->Table->rank();
       Row.push_back(rowCounter(Dim++))) {
    const Variable *Starts = rowsStartingAt(Rows, Dim);
    if (Starts && Starts->Rows && Starts->Rows->LengthOffset) {
      Part.Levels.emplace_back();
      continue;
    }
    std::optional<Interval> Bounds = Part.Table->Bounds;
    if (Dim > 0)
      Bounds = Starts ? std::nullopt
                      : std::optional(Interval{0, Rows.RowShape[Dim - 1] - 1});
    std::optional<Footprint> Range =
        D.Analysis.footprint(Accesses, Bounds, Row);
    if (!Range || (Dim > 0 && !Starts && !Rows.RowShape[Dim - 1].constant()))
      return D.fail(Accesses.front(),
                    "the part of each row of " + quote(Part.Table->Name) +
                        " that is used is not known in advance");
    for (Piece &P : Range->Pieces)
      if (!canEvaluateFirst(D, P))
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
      require(D.Requires, Everywhere.any(IsCounter) ? 0 : Everywhere);
    }
    Part.Levels.push_back(std::move(Range));
  }
  Row.pop_back();
  findExistence(D, Part, Accesses, Row);
  return true;
}

static bool mapRows(Draft &D, RowSection Part,
                    llvm::ArrayRef<const Stmt *> Accesses,
                    bool PrefersInspection) {
  const Variable &Rows = *Part.Rows;
  const std::vector<Expr> Before = D.Requires;
  Part.IsInspected = PrefersInspection && inspectRows(D, Accesses);
  if (!Part.IsInspected && !findLevels(D, Part, Accesses)) {
    D.Requires = Before;
    if (!inspectRows(D, Accesses))
      return false;
    Part.IsInspected = true;
  }
  if (Part.IsInspected) {
    require(D.Requires, D.Entered);
    Footprint Any;
    for (const Stmt *At : Accesses)
      Any.add(pieceToBeSeen(D, *At), D.S);
    Part.Levels = {Any};
  }
  // A pointer that the host has taken is looked up by the row's first element.
  Part.NeedsFirst = llvm::any_of(D.Kernels, [&](const Kernel &K) {
    return findIn<Access>(K.loop(), [&](const Access &A) {
      return !A.IsWrite && A.Pointee.Var && A.Pointee.Var->Rows &&
             isOuter(*A.At.Var, K.loop());
    });
  });
  if (std::optional<Footprint> &Last = Part.Levels.back();
      Last && Part.NeedsFirst)
    for (Piece &P : Last->Pieces)
      P.Touched.First = minimum(P.Touched.First, 0);
  Part.IsWritten = llvm::any_of(
      Accesses, [](const Stmt *At) { return At->as<Access>()->IsWrite; });
  if (!Rows.Type.HoldsAddress && isShared(D, Rows.table()))
    Part.Returns = WriteBack::Changes;
  else if (Part.IsWritten && !Rows.IsOwnObject &&
           llvm::any_of(Accesses, [&](const Stmt *At) {
             return !At->as<Access>()->IsWrite || !D.Analysis.isExact(*At);
           }))
    Part.Returns = WriteBack::Differences;
  if (!Part.Exists.isTrue() &&
      !llvm::all_of(Part.Levels, [](const auto &L) { return L.has_value(); }))
    return D.fail(Accesses.front(), "some of the containers in " +
                                        quote(Part.Table->Name) +
                                        " may not exist");
  D.Result.Rows.push_back(std::move(Part));
  return true;
}

/// Identifies the way from a table to \p Rows.
static std::string wayTo(const Variable &Rows) {
  return Rows.Rows ? wayTo(*Rows.Rows->Table) + "/" +
                         std::to_string(Rows.Rows->Offset)
                   : "";
}

bool findRows(Draft &D) {
  using Key = std::pair<const Variable *, std::string>;
  llvm::MapVector<Key, std::vector<const Stmt *>, std::map<Key, unsigned>>
      Groups;
  for (const Kernel &K : D.Kernels)
    if (findIn(K.loop(), [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          if (!A || !A->At.isElement() || !A->At.Var->Rows ||
              K.Facts.leavesToHost(At))
            return false;
          const Variable &Table = A->At.Var->table();
          for (const Variable *Origin : D.Pointers.of(Table, K.loop())) {
            if (!Origin || Origin->RowShape != Table.RowShape ||
                !D.Index.isVisible(*Origin, *D.Run.First) ||
                (Origin->DeclaredAt && D.Run.contains(Origin->DeclaredAt)))
              return !D.fail(Origin ? Origin->DeclaredAt : nullptr,
                             "where " + quote(Table.Name) + " points changes");
            Groups[{Origin, wayTo(*A->At.Var)}].push_back(&At);
          }
          return false;
        }))
      return false;
  // A data manager can remember what is read from rows only with all the rows.
  const bool PrefersInspection =
      D.Result.Is == DataRegion::Kind::Kept &&
      llvm::any_of(D.Result.Inspections, [](const Inspection &Each) {
        return llvm::any_of(Each.Code.Loads, [](const Stmt *Load) {
          return Load->as<Access>()->At.Var->Rows.has_value();
        });
      });
  for (const auto &[Way, Accesses] : Groups)
    if (!mapRows(D, {Way.first, Accesses.front()->as<Access>()->At.Var, {}},
                 Accesses, PrefersInspection))
      return false;
  for (const Kernel &K : D.Kernels)
    for (const EarlyExit &Each : K.Facts.Exits)
      if (Each.IsMessage && !Groups.empty() &&
          (D.Run.First != &K.loop() || D.Run.Last != &K.loop()))
        return D.fail(Each.Code, "it prints, and uses a table of rows");
  for (const RowSection &Rows : D.Result.Rows) {
    for (Section &Part : D.Result.Sections)
      Part.IsTable |= Part.Array == Rows.Table;
    if (llvm::any_of(D.Result.Sections,
                     [](const Section &Part) {
                       return Part.IsTable && Part.IsWritten;
                     }) ||
        (Rows.IsWritten && Rows.Rows->Type.HoldsAddress))
      return D.fail(nullptr, "it changes elements of " +
                                 quote(Rows.Table->Name) +
                                 ", which also hold pointers that it follows");
  }
  return true;
}

bool mayTouchRows(const Draft &D, const Access &A) {
  return !A.At.isVariable() && !D.Detached.contains(A.At.Var) &&
         llvm::any_of(D.Result.Rows, [&](const RowSection &Part) {
           return !Part.Rows->Type.HoldsAddress && !A.Type.HoldsAddress &&
                  A.Type.mayAlias(Part.Rows->Type) &&
                  (!A.At.Var || (mayOverlap(*A.At.Var, *Part.Rows) &&
                                 !A.At.Var->Type.HoldsAddress));
         });
}

bool checkStorage(Draft &D) {
  return !findIn(D.Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    if (!A || !A->IsWrite)
      return false;
    const Variable *V = A->At.Var;
    if (!A->At.isVariable() && !D.Result.Rows.empty() &&
        (!V || A->Type.HoldsAddress || V->Type.HoldsAddress))
      return !D.fail(&At, "the host may change the rows of " +
                              quote(D.Result.Rows.front().Table->Name));
    // What is made inside the run cannot have been mapped at its start.
    if (!A->Frees || (V->IsTemporary && V->Scope) ||
        (V->DeclaredAt && D.Run.contains(V->DeclaredAt)))
      return false;
    if (D.Pointers.moves(*V) || D.Result.section(V) ||
        !D.Index.isVisible(*V, *D.Run.First) ||
        (!D.Result.Rows.empty() && !V->IsOwnObject))
      return !D.fail(&At, quote(V->Name) + " may be reallocated");
    for (const Section &Part : D.Result.Sections)
      if (mayOverlap(*V, *Part.Array))
        D.separate(*V, *Part.Array, 0);
    D.Detached.insert(V);
    return false;
  });
}

} // namespace looplift
