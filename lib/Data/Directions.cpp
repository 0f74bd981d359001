// Which sections need not be copied to the device, and which need not come
// back.
#include "Draft.h"
#include "Lifetimes.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether all that the region does with \p Array is in one pass of this run.
static bool isOnlyUser(const Draft &D, const Variable &Array) {
  for (const Stmt *Up = D.Run.First->Parent; Up; Up = Up->Parent)
    if (Up->as<Loop>())
      return false;
  const std::optional<EscapeInfo> &Own = Array.escapeInfo();
  return !findIn(*D.Index.R.Body, [&](const Stmt &At) {
    if (D.Run.contains(&At))
      return false;
    if (const Effect *E = At.as<Effect>())
      return (E->IsOpaque && !(Own && E->IsUnseen)) || E->IsLabel;
    const Access *A = At.as<Access>();
    if (!A || !A->At.Var)
      return A != nullptr;
    const Variable &V = *A->At.Var;
    const std::optional<EscapeInfo> &Other = V.escapeInfo();
    return &V == &Array ||
           (V.Is != Variable::Kind::Scalar && Own && Other &&
            Own->Group == Other->Group) ||
           (A->At.isElement() && V.Scope && V.Is == Variable::Kind::Pointer);
  });
}

/// Whether \p At may see any part of \p Array, as far as the analysis can tell.
static bool seesAllOf(const Draft &D, const Variable &Array, const Stmt &At) {
  if (const Effect *E = At.as<Effect>())
    return E->IsOpaque || E->MayThrow;
  const Access *A = At.as<Access>();
  if (!A)
    return jumpsOutOf(At, D.Run);
  if (A->At.isVariable())
    return false;
  if (!A->At.Var || (A->At.Var != &Array && D.Pointers.moves(*A->At.Var)))
    return true;
  return (A->At.Var == &Array || mayOverlap(*A->At.Var, Array)) &&
         !D.Index.Plan.isInKernel(At);
}

static bool isOverwritten(Draft &D, const Section &Part) {
  // A kernel runs all its iterations before the host ends the program for one.
  const Kernel &First = D.Kernels.front();
  const llvm::ArrayRef<EarlyExit> Exits = First.Facts.Exits;
  const bool IsUnbroken =
      !Exits.empty() && !Part.isGuessed() && First.Summary.writes(Part.Array) &&
      D.Kernels.size() == 1 && D.Run.First == &First.loop() &&
      llvm::all_of(Exits, std::mem_fn(&EarlyExit::IsFatal));
  return D.Analysis.overwrites(
      *Part.Array, Part.Mapped,
      [&](const Stmt &At) {
        return !(IsUnbroken && llvm::any_of(Exits,
                                            [&](const EarlyExit &Exit) {
                                              return Exit.Code->contains(At);
                                            })) &&
               seesAllOf(D, *Part.Array, At);
      },
      IsUnbroken ? &First.loop() : nullptr);
}

void dropUnneededCopies(Draft &D, const Group &G,
                        llvm::MutableArrayRef<Section> Parts) {
  const bool KnowsLifetimes = D.Result.Is == DataRegion::Kind::Own &&
                              llvm::all_of(G.Members, [&](const Variable *V) {
                                return isOnlyUser(D, *V);
                              });
  std::vector<DeadOnExit> Dead;
  for (const Variable *V : G.Members)
    if (const std::optional<DeadOnExit> Own =
            KnowsLifetimes ? deadOnExit(*V, D.Index.R) : std::nullopt)
      Dead.push_back(*Own);
  const bool AllDie =
      Dead.size() == Parts.size() &&
      (!D.Pointers.moves(*Parts.front().Array) ||
       llvm::all_of(Dead, [](const DeadOnExit &L) { return L.Live.empty(); }));
  llvm::erase_if(Dead, [&](const DeadOnExit &L) {
    auto IsLost = [&](const Variable *V) {
      return !D.Index.isVisible(*V, *D.Run.First) ||
             D.Index.isHiddenIn(*V, D.Run);
    };
    return AllDie || !Parts.front().IsWritten || IsLost(L.Dead) ||
           llvm::any_of(L.Live, IsLost);
  });
  llvm::append_range(D.Result.DeadOnExits, Dead);

  for (Section &Part : Parts) {
    const Variable &V = *Part.Array;
    Part.CopiesOut &= !AllDie;
    Part.MayBeDeadOnExit = !Dead.empty();
    const bool StandsStill = Parts.size() == 1 && !D.Pointers.moves(V) &&
                             Part.IsWritten &&
                             D.Result.Is != DataRegion::Kind::Announced;
    if (KnowsLifetimes && startsUninitialized(V))
      Part.WhyNotCopied =
          V.IsScratch ? "it is scratch" : "nothing has been stored in it";
    else if (StandsStill && AllDie &&
             D.Analysis.ignoresContents(V, Part.Mapped, [&](const Stmt &At) {
               const Effect *E = At.as<Effect>();
               return E ? E->IsOpaque && !E->IsUnseen
                        : At.as<Access>() && seesAllOf(D, V, At);
             }))
      Part.WhyNotCopied = "kernels read only what they have written, and "
                          "nothing reads it later";
    else if (StandsStill && isOverwritten(D, Part))
      Part.WhyNotCopied = "kernels write all of it first";
    Part.CopiesIn = Part.WhyNotCopied.empty();
  }
}

} // namespace looplift
