// Fusion with contraction. A nest that only fills a scratch array is not
// launched: the nests that read the array work out each element where they need
// it, and the array never reaches the device.
#include "DataRegionBuilder.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace looplift {
namespace {

/// What working out an element several times may add to an iteration.
constexpr size_t MaxRepeatedLoads = 12;

class Fuser {
public:
  Fuser(DataRegion &Data, const PointsTo &Pointers, const RegionIndex &Index)
      : Data(Data), Launches(Data.Launches), Pointers(Pointers), Index(Index),
        Copies(Launches.size(), 1),
        LastUse(llvm::to_vector(llvm::seq(Launches.size()))) {}

  /// Returns why the array that \p Producer fills has to stay, or null.
  const char *fuse(size_t Producer, const Stmt &Write) {
    Array = Write.as<Access>()->At.Var;
    if (!isOnlyInKernels())
      return "the host may use it, or it changes names";
    if (!isExpression(Producer, Write))
      return "the nest that fills it does more than work out one element";
    std::map<size_t, std::vector<FusedValue>> Values;
    for (size_t Consumer = 0; Consumer < Launches.size(); ++Consumer)
      if (Consumer != Producer && accesses(loopOf(Consumer), *Array) &&
          !findValues(Producer, Write, Consumer, Values[Consumer]))
        return "a nest uses more of it than fixed neighbours of what was just "
               "written";
    size_t Total = 0;
    size_t Last = Producer;
    for (const auto &[Consumer, Own] : Values) {
      Total += Own.size() * Copies[Consumer];
      Last = std::max(Last, LastUse[Consumer]);
    }
    if (Total == 0)
      return "nothing reads it";
    if (!inputsHold(Producer, Last))
      return "what it is made from changes before its last use";
    if (Total > 1 &&
        (Total * loadsOf(Producer) > MaxRepeatedLoads ||
         Launches[Producer].Of->Nest.back()->loop().CallsMathLibrary))
      return "working its elements out again would cost more than storing them";
    Copies[Producer] = Total;
    LastUse[Producer] = Last;
    Launches[Producer].Produces = Write.as<Access>();
    for (const auto &[Consumer, Own] : Values)
      llvm::append_range(Launches[Consumer].Fused, Own);
    return nullptr;
  }

  /// Gives each kernel the data of the bodies that it has taken in.
  void finish() {
    for (KernelLaunch &L : Launches)
      for (const FusedValue &Value : L.Fused)
        takeInputs(Launches[Value.Producer], L);
  }

private:
  const Stmt &loopOf(size_t Launch) const {
    return Launches[Launch].Of->loop();
  }

  bool isOnlyInKernels() const {
    return !Pointers.moves(*Array) &&
           !findIn(*Index.R.Body, [&](const Stmt &At) {
             const Access *A = At.as<Access>();
             const Effect *E = At.as<Effect>();
             if (Data.Code.contains(&At) && Index.isInKernel(At))
               return false;
             return (E && E->IsOpaque) || At.isFollowedCall() ||
                    (A && (!A->At.Var || A->At.Var == Array ||
                           (A->At.isElement() && !Data.section(A->At.Var) &&
                            mayOverlap(*A->At.Var, *Array))));
           });
  }

  /// Whether the body of \p L can take, or be, another's.
  static bool isPlain(const KernelLaunch &L) {
    const Kernel &K = *L.Of;
    return K.Shape.Collapse > 0 && !K.isOwn() && K.LoopNests.empty() &&
           L.Globals.empty() && L.OwnObjects.empty() &&
           L.ProxyObjects.empty() &&
           llvm::all_of(K.Nest, [&](const Stmt *Level) {
             return canRebuild(*Level, K.loop(), {}, /*KeepsBody=*/true) &&
                    countsUpByOne(*Level);
           });
  }

  bool isExpression(size_t Producer, const Stmt &Write) const {
    const KernelLaunch &L = Launches[Producer];
    const Kernel &K = *L.Of;
    const Stmt &Body = K.Nest.back()->body();
    const Stmt *Up = Write.Parent;
    while (Up != &Body && Up->as<Block>())
      Up = Up->Parent;
    return isPlain(L) && Up == &Body && Body.as<Block>() && Body.Source &&
           K.LiveCounters.empty() && assignedIn(Body).empty() &&
           canTakeApart(K.loop(), Index.File) && canRespell(Write, K.loop()) &&
           llvm::none_of(L.Captures,
                         [](const Capture &C) {
                           return C.Base ||
                                  (C.Var->IsGlobal &&
                                   C.Var->Is == Variable::Kind::Pointer);
                         }) &&
           !findIn(Body, [&](const Stmt &At) {
             const Access *A = At.as<Access>();
             const Jump *J = At.as<Jump>();
             if (!A || !A->At.isElement() || &At == &Write)
               return At.as<Loop>() || At.as<Effect>() ||
                      (J && jumpsOutOf(At, Body));
             return A->IsWrite || A->At.Var == Array || A->At.Var->Rows ||
                    (!Data.section(A->At.Var) && !Pointers.moves(*A->At.Var));
           });
  }

  bool findValues(size_t Producer, const Stmt &Write, size_t Consumer,
                  std::vector<FusedValue> &Into) const {
    const Kernel &From = *Launches[Producer].Of;
    const Kernel &To = *Launches[Consumer].Of;
    if (Consumer < Producer || !isPlain(Launches[Consumer]) ||
        From.Nest.size() != To.Nest.size() || !hasClearNames(To.loop()))
      return false;
    std::vector<Expr> Written = Write.as<Access>()->At.Subscripts;
    for (Expr &Subscript : Written)
      for (const auto &[Old, New] : llvm::zip(From.Shape.Order, To.Shape.Order))
        Subscript = withoutAssumptions(Subscript).substitute(
            *Old->counting()->Counter, Expr(*New->counting()->Counter));
    return !findIn(To.loop(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      if (!A || !A->At.isElement() || A->At.Var != Array)
        return false;
      const auto Offsets =
          A->IsWrite || !canRespell(At, To.loop())
              ? std::nullopt
              : offsetsBetween(Written, A->At.Subscripts, To.Shape.Order);
      if (!Offsets || !isInside(From, To, *Offsets))
        return true;
      auto Same = llvm::find_if(
          Into, [&](const FusedValue &V) { return V.Offsets == *Offsets; });
      (Same == Into.end()
           ? Into.emplace_back(FusedValue{Producer, *Offsets, {}})
           : *Same)
          .Reads.push_back(A);
      return false;
    });
  }

  /// Whether each iteration of \p To, moved by \p Offsets, is one of \p From.
  static bool isInside(const Kernel &From, const Kernel &To,
                       llvm::ArrayRef<int64_t> Offsets) {
    return llvm::all_of(
        llvm::zip(From.Shape.Order, To.Shape.Order, Offsets),
        [](const auto &Level) {
          const auto &[Outer, Inner, Offset] = Level;
          const Interval Made = positionsOf(*Outer);
          const Interval Used = positionsOf(*Inner);
          return atLeast(Used.First + Offset, Made.First).isTrue() &&
                 atMost(Used.Last + Offset, Made.Last).isTrue();
        });
  }

  size_t loadsOf(size_t Producer) const {
    size_t Count = 0;
    forEach<Access>(loopOf(Producer), [&](const Stmt &, const Access &A) {
      Count += A.At.isElement() && !A.IsWrite ? 1 : 0;
    });
    return Count;
  }

  /// Whether the body of \p Producer means the same in each kernel up to
  /// \p Last.
  bool inputsHold(size_t Producer, size_t Last) const {
    const Kernel &From = *Launches[Producer].Of;
    const Stmt &Block = *From.loop().Parent;
    for (size_t Next = Producer + 1; Next <= Last; ++Next) {
      const Kernel &K = *Launches[Next].Of;
      const std::vector<const Variable *> Assigned = assignedIn(K.loop());
      if (!Block.as<looplift::Block>() || K.loop().Parent != &Block ||
          K.loop().Id != loopOf(Next - 1).EndId ||
          findIn(From.Nest.back()->body(), [&](const Stmt &At) {
            const Access *A = At.as<Access>();
            return A && !A->IsWrite && isChangedBy(*A, From, K, Assigned);
          }))
        return false;
    }
    return true;
  }

  bool isChangedBy(const Access &Read, const Kernel &From, const Kernel &K,
                   llvm::ArrayRef<const Variable *> Assigned) const {
    const Variable &V = *Read.At.Var;
    if (Read.At.isElement())
      return findIn(K.loop(), [&](const Stmt &At) {
        const Access *W = At.as<Access>();
        return W && W->IsWrite && W->At.isElement() &&
               isOuter(*W->At.Var, K.loop()) &&
               (W->At.Var->Rows || W->At.Var == &V ||
                llvm::any_of(Pointers.of(V, *W->At.Var, K.loop()),
                             [](const auto &Pair) {
                               return Pair.first == Pair.second;
                             }));
      });
    auto IsCounter = [&](const Stmt *L) { return &counterOf(*L) == &V; };
    auto Hides = [&](const Stmt *L) {
      return counterOf(*L).Name == V.root().Name;
    };
    return isOuter(V, From.loop()) && llvm::none_of(From.Nest, IsCounter) &&
           (llvm::any_of(K.Nest, Hides) ||
            llvm::any_of(Assigned, [&](const Variable *W) {
              return W == &V || mayChangeWith(V, *W);
            }));
  }

  static void takeInputs(const KernelLaunch &From, KernelLaunch &To) {
    for (const Capture &C : From.Captures)
      if (llvm::none_of(To.Captures,
                        [&](const Capture &Old) { return Old.Var == C.Var; }))
        To.Captures.push_back(C);
    for (const auto &[Section, Use] : From.Uses)
      To.Uses.try_emplace(Section, Use);
    const Variable *Gone = From.Produces->At.Var;
    llvm::erase_if(To.Captures,
                   [&](const Capture &C) { return C.Var == Gone; });
    To.Uses.erase(Gone);
  }

  DataRegion &Data;
  std::vector<KernelLaunch> &Launches;
  const PointsTo &Pointers;
  const RegionIndex &Index;
  /// For each launch: how often its body appears in kernels, and the last of
  /// those.
  std::vector<size_t> Copies;
  llvm::SmallVector<size_t> LastUse;
  const Variable *Array = nullptr;
};

} // namespace

/// Later nests go first, since contracting a chain from its end repeats least.
bool DataRegionBuilder::fuseLaunches() {
  if (!Index.Plan.Options.restructures() ||
      Index.Plan.Options.KeepsKernelsApart ||
      Result.Is != DataRegion::Kind::Own || !Result.Enclosures.empty())
    return true;
  Fuser Search(Result, Pointers, Index);
  for (size_t Producer = Kernels.size(); Producer-- > 0;) {
    const Stmt *Write = findIn(Kernels[Producer].loop(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return A && A->IsWrite && A->At.isElement() && A->At.Var->IsScratch &&
             Result.section(A->At.Var);
    });
    if (!Write)
      continue;
    const Variable &Array = *Write->as<Access>()->At.Var;
    if (const char *Why = Search.fuse(Producer, *Write)) {
      Result.NotContracted.try_emplace(&Array, Why);
      continue;
    }
    // The guard then tests that none of these subscripts wraps around.
    forEach<Access>(Run, [&](const Stmt &At, const Access &A) {
      if (A.At.isElement() &&
          (A.At.Var == &Array || Kernels[Producer].loop().contains(At)))
        Analysis.footprint(&At, std::nullopt);
    });
    for (Section &Part : Result.Sections) {
      Part.IsContracted |= Part.Array == &Array;
      // What the body reads is now read later, and beside other writes.
      for (const Section &Other : Result.Sections)
        if (&Other != &Part && (Part.IsWritten || Other.IsWritten) &&
            Result.Launches[Producer].Uses.contains(Part.Array) &&
            mayOverlap(*Part.Array, *Other.Array))
          separate(*Part.Array, *Other.Array, 0);
    }
  }
  Search.finish();
  return true;
}

} // namespace looplift
