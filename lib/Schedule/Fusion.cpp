// Fusion with contraction. A nest that only fills a scratch array is not
// launched: the nests that read the array work out each element where they need
// it, and the array never reaches the device.
#include "looplift/Schedule/Rewriting.h"
#include "looplift/Schedule/Schedule.h"
#include "llvm/ADT/Sequence.h"

namespace looplift {

namespace {

using Variables = std::set<const Variable *, ById>;

/// What working out an element several times may add to an iteration.
constexpr size_t MaxRepeatedLoads = 12;

/// Whether the effect or the untraced access \p At may reach \p Array.
bool mayReachUnseen(const Stmt &At, const Variable &Array) {
  const Effect *E = At.as<Effect>();
  return E ? E->IsOpaque && !(E->IsUnseen && Array.escapeInfo())
           : At.as<Access>() && !At.as<Access>()->At.Var;
}

/// The arrays of \p Code that may share memory with \p Array.
Variables overlapping(const Variable &Array, const Stmt &Code) {
  Variables Found;
  forEach<Access>(Code, [&](const Stmt &, const Access &A) {
    if (A.At.isElement() && A.At.Var != &Array && mayOverlap(*A.At.Var, Array))
      Found.insert(A.At.Var);
  });
  return Found;
}

class Fuser {
public:
  explicit Fuser(Schedule &Plan)
      : Plan(Plan), Kernels(Plan.Kernels), Copies(Kernels.size(), 1),
        LastUse(llvm::to_vector(llvm::seq(Kernels.size()))) {}

  /// Returns why the array that \p Producer fills has to stay, or null.
  const char *fuse(size_t Producer, const Stmt &Write) {
    Kernel &From = Kernels[Producer];
    Array = Write.as<Access>()->At.Var;
    if (!isOnlyInKernels())
      return "the host may use it, or it changes names";
    if (!isExpression(From, Write))
      return "the nest that fills it does more than work out one element";
    std::map<size_t, std::vector<FusedValue>> Values;
    for (const auto &[Consumer, To] : llvm::enumerate(Kernels))
      if (Consumer != Producer && accesses(To.loop(), *Array) &&
          (Consumer < Producer ||
           !findValues(From, Write, To, Values[Consumer])))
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
    if (Total > 1 && (Total * loadsOf(From) > MaxRepeatedLoads ||
                      From.Nest.back()->loop().CallsMathLibrary))
      return "working its elements out again would cost more than storing them";
    Copies[Producer] = Total;
    LastUse[Producer] = Last;
    From.Produces = Write.as<Access>();
    for (const auto &[Consumer, Own] : Values)
      llvm::append_range(Kernels[Consumer].Fused, Own);
    return nullptr;
  }

  /// Puts a node over each producer of \p Parent and the kernels up to its last
  /// use.
  void group(ScheduleNode &Parent) const {
    for (size_t First = 0; First < Parent.Children.size(); ++First) {
      const auto *Launch = Parent.Children[First].as<ScheduleNode::Launch>();
      if (!Launch || !Kernels[Launch->Kernel].Produces)
        continue;
      ScheduleNode::Fusion Node;
      size_t Last = Launch->Kernel;
      for (size_t Each = Last; Each <= Last; ++Each) {
        Last = std::max(Last, LastUse[Each]);
        if (const Access *Store = Kernels[Each].Produces)
          Node.Others.merge(overlapping(*Store->At.Var, *Plan.Of->Body));
      }
      Parent.group(First, Last - Launch->Kernel + 1, std::move(Node));
    }
  }

private:
  bool isOnlyInKernels() const {
    return !findIn(*Plan.Of->Body, [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return (mayReachUnseen(At, *Array) || (A && A->At.Var == Array)) &&
             !Plan.isInKernel(At);
    });
  }

  /// Whether the body of \p K can take, or be, another's.
  static bool isPlain(const Kernel &K) {
    return K.canBeShaped() && K.LoopNests.empty() &&
           llvm::all_of(K.Nest,
                        [&](const Stmt *Level) {
                          return canRebuild(*Level, K.loop(), {},
                                            /*KeepsBody=*/true) &&
                                 countsUpByOne(*Level);
                        }) &&
           !findIn<MemberRef>(K.Nest.back()->body(), [&](const MemberRef &M) {
             return !M.Steps.empty() && isOuter(*M.Named, K.loop()) &&
                    M.Steps.back().Of->IsObject;
           });
  }

  bool isExpression(const Kernel &K, const Stmt &Write) const {
    const Stmt &Body = K.Nest.back()->body();
    const Stmt *Up = Write.Parent;
    while (Up != &Body && Up->as<Block>())
      Up = Up->Parent;
    return isPlain(K) && Up == &Body && Body.as<Block>() && Body.Source &&
           K.LiveCounters.empty() && assignedIn(Body).empty() &&
           canTakeApart(K.loop(), *Plan.Options.File) &&
           canRespell(Write, K.loop()) && !findIn(Body, [&](const Stmt &At) {
             const Access *A = At.as<Access>();
             if (!A || !A->At.isElement() || &At == &Write)
               return At.as<Loop>() || At.as<Effect>() || jumpsOutOf(At, Body);
             const Variable &V = *A->At.Var;
             return A->IsWrite || &V == Array || V.Rows ||
                    !isOuter(V, K.loop()) ||
                    (V.IsGlobal && V.Is == Variable::Kind::Pointer);
           });
  }

  bool findValues(const Kernel &From, const Stmt &Write, const Kernel &To,
                  std::vector<FusedValue> &Into) const {
    if (!isPlain(To) || From.Nest.size() != To.Nest.size() ||
        !hasClearNames(To.loop()))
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
      if (!Offsets ||
          !From.domain().holds(To.domain().shifted(*Offsets)).isTrue())
        return true;
      auto Same = llvm::find_if(
          Into, [&](const FusedValue &V) { return V.Offsets == *Offsets; });
      (Same == Into.end()
           ? Into.emplace_back(FusedValue{Plan.indexOf(From), *Offsets, {}})
           : *Same)
          .Reads.push_back(A);
      return false;
    });
  }

  static size_t loadsOf(const Kernel &Producer) {
    return Producer.Summary.accesses() - 1;
  }

  /// Whether the body of \p Producer means the same in each kernel up to
  /// \p Last.
  bool inputsHold(size_t Producer, size_t Last) const {
    const Kernel &From = Kernels[Producer];
    const Stmt &Block = *From.loop().Parent;
    const PointsTo Pointers = Plan.pointersIn(Block);
    for (size_t Next = Producer + 1; Next <= Last; ++Next) {
      const Kernel &K = Kernels[Next];
      const std::vector<const Variable *> Assigned = assignedIn(K.loop());
      if (!Block.as<looplift::Block>() || K.loop().Parent != &Block ||
          K.loop().Id != Kernels[Next - 1].loop().EndId ||
          findIn(From.Nest.back()->body(), [&](const Stmt &At) {
            const Access *A = At.as<Access>();
            if (!A || A->IsWrite)
              return false;
            return A->At.isElement() ? isStoredTo(*A->At.Var, K, Pointers)
                                     : isChanged(*A->At.Var, From, K, Assigned);
          }))
        return false;
    }
    return true;
  }

  static bool isStoredTo(const Variable &V, const Kernel &K,
                         const PointsTo &Pointers) {
    return llvm::any_of(llvm::make_first_range(K.Summary.Arrays),
                        [&](const Variable *W) {
                          return K.Summary.writes(W) &&
                                 (W->Rows || Pointers.mayMeet(V, *W, K.loop()));
                        });
  }

  static bool isChanged(const Variable &V, const Kernel &From, const Kernel &K,
                        llvm::ArrayRef<const Variable *> Assigned) {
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

  Schedule &Plan;
  std::vector<Kernel> &Kernels;
  /// For each kernel: how often its body appears in kernels, and the last of
  /// those.
  std::vector<size_t> Copies;
  llvm::SmallVector<size_t> LastUse;
  const Variable *Array = nullptr;
};

/// Whether \p Caller has a scratch array for the accesses \p Sites of the
/// function
/// \p Key, in each call of it, and uses that array for nothing else.
bool isScratchIn(const Region &Caller, const std::string &Key,
                 const std::set<unsigned> &Sites) {
  const Stmt &Body = *Caller.Body;
  const PointsTo Pointers(Body, [](const Stmt &) { return false; });
  return !findIn(Body, [&](const Stmt &Call) {
    if (!Call.Calls || Call.Calls->Key != Key)
      return false;
    Variables Given;
    Variables Used;
    forEach<Access>(Call, [&](const Stmt &At, const Access &A) {
      if (!A.At.isElement())
        return;
      const std::vector<const Variable *> From = Pointers.of(*A.At.Var, At);
      Used.insert(A.At.Var);
      if (Sites.contains(A.Site) || llvm::is_contained(From, nullptr))
        Given.insert(A.At.Var);
    });
    if (Given.size() != 1 || !(*Given.begin())->IsScratch)
      return true;
    const Variable &Array = **Given.begin();
    // The function's guard can test only the arrays that this call gives it.
    return Pointers.moves(Array) || findIn(Body, [&](const Stmt &At) {
             const Access *A = At.as<Access>();
             if (!A || !A->At.isElement())
               return mayReachUnseen(At, Array);
             if (A->At.Var == &Array)
               return !Sites.contains(A->Site);
             return llvm::any_of(
                 Pointers.of(*A->At.Var, At), [&](const Variable *From) {
                   return !From || From == &Array ||
                          (mayOverlap(*From, Array) && !Used.contains(From));
                 });
           });
  });
}

} // namespace

void inheritScratch(Region &Callee, llvm::ArrayRef<const Region *> Callers) {
  auto HasScratch = [](const Region *R) {
    return llvm::any_of(R->variables(), std::mem_fn(&Variable::IsScratch));
  };
  if (!Callee.BodyOf->Symbol.empty() || llvm::none_of(Callers, HasScratch))
    return;
  std::map<const Variable *, std::set<unsigned>> Sites;
  forEach<Access>(*Callee.Body, [&](const Stmt &, const Access &A) {
    if (A.At.isElement())
      Sites[A.At.Var].insert(A.Site);
  });
  for (Variable &V : Callee.variables())
    V.IsScratchOfCallers =
        Sites.contains(&V) && !Sites[&V].contains(0) &&
        llvm::all_of(Callers, [&](const Region *Caller) {
          return isScratchIn(*Caller, Callee.BodyOf->Key, Sites[&V]);
        });
}

/// Later nests go first, since contracting a chain from its end repeats least.
void fuseProducers(Schedule &Plan, Solver &) {
  if (!Plan.Options.restructures() || Plan.Options.KeepsKernelsApart)
    return;
  Fuser Search(Plan);
  for (const Kernel &K : llvm::reverse(Plan.Kernels))
    if (const Stmt *Write = findIn<Access>(K.loop(), [&](const Access &A) {
          return A.IsWrite && A.At.isElement() && A.At.Var->mayBeContracted();
        }))
      if (const char *Why = Search.fuse(Plan.indexOf(K), *Write))
        Plan.NotContracted.try_emplace(Write->as<Access>()->At.Var, Why);
  forEachNode(Plan.Root, [&](ScheduleNode &Node) { Search.group(Node); });
}

} // namespace looplift
