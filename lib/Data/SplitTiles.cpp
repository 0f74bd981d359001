// Decides whether the overlapped tiles of a time loop can run on the blocks of
// ranks.
#include "Draft.h"
#include "HostAccesses.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool splitTiles(Draft &D) {
  DataRegion &R = D.Result;
  if (!R.onlyTiles() || R.TimeTiled.empty())
    return true;
  TiledTimeLoop &B = R.TimeTiled.front();
  for (const SideArray &Side : B.Sides)
    if (Side.IsMapped && Side.IsWritten)
      return D.fail(nullptr, "only one rank would get what a probe writes to " +
                                 quote(Side.Array->Name));
  for (const TiledStatement &S : B.Statements)
    for (const Capture &C : B.Launch->Captures)
      if (S.Is != TiledStatement::Kind::Host && C.Section &&
          needsOwnName(*C.Var, *S.Code))
        return D.fail(S.Code, "it names " + quote(C.Var->Name) +
                                  " with its scope, or takes its size");
  if (const Stmt *Unsuited = findViews(D, B, *R.OverRanks))
    return D.fail(Unsuited, "its tiles cannot find " +
                                quote(Unsuited->as<Access>()->Text) +
                                " in a rank's block");
  R.OverRanks->Divided = llvm::find_if(B.Overlapped->Of.Stages,
                                       std::mem_fn(&StencilStage::isSweep))
                             ->Loops;
  B.IsRepeated = D.Index.R.BodyOf.has_value();
  for (const Stmt *Up = B.loop().Parent; Up; Up = Up->Parent)
    B.IsRepeated |= Up->as<Loop>() != nullptr;
  return true;
}

/// Between two passes, the host can have only variables and side arrays.
static bool needsMore(const RegionIndex &Index, const TiledTimeLoop &B,
                      const TiledStatement &S) {
  if (S.Is == TiledStatement::Kind::Sweep ||
      S.Is == TiledStatement::Kind::Fused)
    return false;
  auto IsProvided = [&](const HostAccess &Need) {
    return S.isStage() || Need.Where == HostAccess::Form::Variable ||
           (Need.Is < HostAccess::Use::Evict &&
            std::ranges::count(B.Sides, Need.Var, &SideArray::Array) > 0);
  };
  const ManagerStep Host = needsOfHost(Index, *S.Code);
  return Host.hasEnd() || Host.Allocates ||
         !llvm::all_of(Host.HostAccesses, IsProvided);
}

std::variant<DataRegion, Reason>
planSplitTiles(const RegionIndex &Index, StmtRun Time,
               llvm::ArrayRef<DataRegion> Steps) {
  // The tiles then write nothing that may not exist, whatever the loop's
  // sections guess.
  for (const DataRegion &Each : Steps)
    if (Each.OverRanks->WhyNotBlocks)
      return Reason{"one of its kernels is not split over the ranks",
                    {{Each.splitLoop().At, "that is this one"}}};
  std::variant<DataRegion, Failure> Found =
      buildDataRegion(Index, Time, DataRegion::Kind::Kept);
  if (const Failure *Why = std::get_if<Failure>(&Found))
    return Why->reason();
  DataRegion &R = std::get<DataRegion>(Found);
  if (R.TimeTiled.empty())
    return R.NotTimeTiled.back().second;
  const TiledTimeLoop &B = R.TimeTiled.front();
  if (needsOfLaunch(Index, R).Pauses != ManagerStep::Pause::None ||
      llvm::any_of(
          B.Statements,
          [&](const TiledStatement &S) { return needsMore(Index, B, S); }) ||
      findIn(Time,
             [](const Stmt &At) { return At.isFollowedCall() || owns(At); }))
    return Reason{"the host may need the ranks' arrays between its steps"};
  return std::move(R);
}

} // namespace looplift
