#include "HostAnalysis.h"

namespace looplift {

std::optional<std::vector<Expr>> HostAnalysis::element(const Stmt &At) const {
  std::vector<Expr> Subscripts;
  for (const Expr &Each : At.as<Access>()->At.Subscripts)
    if (!Index.isKnownBefore(Subscripts.emplace_back(withoutAssumptions(Each)),
                             Code))
      return std::nullopt;
  return Subscripts;
}

std::optional<HostAnalysis::Rows>
HostAnalysis::rows(const Stmt &At, const std::optional<Interval> &Bounds) {
  const std::optional<Footprint> Found = Analysis.footprint(&At, Bounds);
  const std::optional<std::vector<Expr>> Assumptions =
      Found ? Analysis.assumptions() : std::nullopt;
  if (!Assumptions || !llvm::all_of(Found->Pieces, [&](const Piece &P) {
        return P.allOf(
            [&](const Expr &E) { return Index.isKnownBefore(E, Code); });
      }))
    return std::nullopt;
  return Rows{*Found, *Assumptions};
}

bool HostAnalysis::overwrites(const Variable &Array, const Rows &Touched) {
  return Touched.Assumptions.empty() &&
         Analysis.overwrites(Array, Touched, [&](const Stmt &At) {
           const Effect *E = At.as<Effect>();
           return E ? E->IsOpaque || E->MayThrow : jumpsOutOf(At, Code);
         });
}

} // namespace looplift
