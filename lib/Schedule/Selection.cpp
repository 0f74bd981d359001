#include "Granularity.h"
#include "Order.h"
#include "Placement.h"
#include "Restructure.h"
#include "Shape.h"
#include "UserAssertions.h"
#include "looplift/Schedule/Schedule.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static Expr lengthOf(const InductionInfo &C) {
  return withoutAssumptions(C.Downward ? C.Start - C.Limit : C.Limit - C.Start);
}

Expr runsAtAll(const InductionInfo &C) { return atLeast(lengthOf(C), 0); }

Expr tripCount(const InductionInfo &C) {
  const Expr Stride = withoutAssumptions(C.Stride);
  return truncDiv(lengthOf(C) + Stride, Stride);
}

Expr lastCounter(const InductionInfo &C) {
  const Expr Stride = withoutAssumptions(C.Stride);
  const Expr Start = withoutAssumptions(C.Start);
  const Expr Travel = truncDiv(lengthOf(C), Stride) * Stride;
  return C.Downward ? Start - Travel : Start + Travel;
}

Expr finalCounter(const InductionInfo &C) {
  const Expr Stride = withoutAssumptions(C.Stride);
  return select(runsAtAll(C), lastCounter(C) + (C.Downward ? -Stride : Stride),
                withoutAssumptions(C.Start));
}

std::optional<int64_t> iterations(const Stmt &L) {
  const InductionInfo *C = L.counting();
  return C ? (truncDiv(lengthOf(*C), C->Stride) + 1).constant() : std::nullopt;
}

bool runsFewerThan(const Stmt &L, int64_t Limit) {
  int64_t Total = 1;
  forEach<Loop>(L, [&](const Stmt &Inner, const Loop &) {
    Total = std::min(Total * std::clamp<int64_t>(
                                 iterations(Inner).value_or(Limit), 1, Limit),
                     Limit);
  });
  return Total < Limit;
}

namespace {

using Verdict = LoopVerdict::Kind;

// A kernel with fewer iterations than this leaves most of a device idle.
constexpr int64_t FewThreads = 32;

bool isMarked(const Stmt &L, LoopPragma::Kind Is) {
  return L.loop().Pragma.Is == Is;
}

bool isDefinedIn(const Expr &E, const Stmt &L) {
  return E.anySymbol(
      [&](const Symbol &S) { return S.DefinedAt && L.contains(*S.DefinedAt); });
}

/// Reordering a floating-point sum changes its rounding, which an iterative
/// algorithm can amplify. That is not worth it for a single loop when each
/// thread of a kernel beside it walks a loop of the same length anyway.
bool gainsLittleFromReordering(const Kernel &K,
                               llvm::ArrayRef<Kernel> Neighbours) {
  auto IsLoop = [](const Stmt &S) { return S.as<Loop>() != nullptr; };
  const Expr Length = lengthOf(*K.loop().counting());
  return llvm::any_of(K.Facts.Reductions,
                      [](const Reduction &Sum) {
                        return Sum.At.Var->Type.Is ==
                                   ValueType::Kind::Floating &&
                               Sum.Op <= ReductionOp::Multiply;
                      }) &&
         !findIn(K.loop().body(), IsLoop) &&
         llvm::any_of(Neighbours, [&](const Kernel &Other) {
           return Other.loop().Parent == K.loop().Parent &&
                  findIn(Other.Nest.back()->body(), [&](const Stmt &S) {
                    return S.counting() && lengthOf(*S.counting()) == Length;
                  });
         });
}

class Planner {
public:
  Planner(const Region &R, const Refusals &Refused, Solver &S,
          const ScheduleOptions &Options)
      : R(R), Refused(Refused), S(S), Options(Options), Live(R, S),
        Analysis{Options.StrictFP, Options.For.Device == Target::Kind::Cpu,
                 Options.restructures(), Options.Splits} {}

  Schedule run() {
    Plan.Of = &R;
    Plan.Options = Options;
    visit(*R.Body);
    Placed = placeByData(R, Plan.Kernels, Verdicts);
    if (!Placed.OnHost.empty() || !Placed.OnDevice.empty()) {
      Plan.Kernels.clear();
      Verdicts.clear();
      visit(*R.Body);
    }
    for (const auto &[Index, K] : llvm::enumerate(Plan.Kernels))
      K.Name = R.Name + "#" + std::to_string(Index + 1);
    for (const Kernel &K : Plan.Kernels)
      warnOfSerialWork(K);
    Plan.Root = {*R.Body, ScheduleNode::Sequence{}, nodesIn(*R.Body)};
    forEach<Loop>(*R.Body, [&](const Stmt &L, const Loop &) {
      if (!L.Source)
        return;
      if (L.loop().Pragma.OpenMP)
        checkDirective(L, facts(L), Plan);
      else if (isMarked(L, LoopPragma::Kind::Parallel))
        checkClaim(L);
      Plan.Verdicts.push_back(Verdicts.at(&L));
      Plan.Verdicts.back().IsByChoice |= Placed.OnHost.contains(&L);
      const LoopVerdict &V = Plan.Verdicts.back();
      if (L.loop().Pragma.Left)
        reportLeftAlone(Plan.Verdicts.back(), Plan);
      else if (V.Why && deservesWarning(V))
        complain(L.At, "loop stays on the host: ", *V.Why).IsVerdict = true;
    });
    if (R.Unsupported)
      complain(R.At, "region stays on the host: ", *R.Unsupported);
    else if (Plan.Verdicts.empty() && !R.BodyOf && !R.Inferred &&
             !launchesByCall(*R.Body))
      complain(R.At, "region stays on the host: ",
               {"it has no loop, and calls none that becomes a kernel"});
    else if (!Plan.Kernels.empty() && Deepest < R.Pinned.Collapse)
      Plan.Diagnostics.push_back({Diagnostic::Level::Warning, R.At,
                                  "no nest of the region allows 'collapse(" +
                                      std::to_string(R.Pinned.Collapse) +
                                      ")'; the most is " +
                                      std::to_string(Deepest)});
    return std::move(Plan);
  }

private:
  Diagnostic &complain(unsigned At, const std::string &Lead,
                       const Reason &Why) {
    return Plan.Diagnostics.emplace_back(Diagnostic{
        Diagnostic::Level::Warning, At, Lead + Why.Message, Why.Notes, true});
  }

  std::vector<ScheduleNode> nodesIn(const Stmt &Code) const {
    std::vector<ScheduleNode> Nodes;
    descend(Code, [&](const Stmt &At) {
      const llvm::ArrayRef<Kernel> Inside = Plan.kernelsIn(At);
      if (&At == &Code || Inside.empty() || !At.as<Loop>())
        return !Inside.empty();
      if (Plan.isKernel(At))
        Nodes.push_back(
            {At, ScheduleNode::Launch{Plan.indexOf(Inside.front())}});
      else
        Nodes.push_back({At, ScheduleNode::Sequence{}, nodesIn(At)});
      return false;
    });
    return Nodes;
  }

  void warnOfSerialWork(const Kernel &K) {
    const std::optional<Reason> &Why = facts(K.loop()).Blocker;
    for (const LoopNest &F : K.LoopNests)
      if (Why && F.isSerial() && F.depth() == loopDepth(K.loop()))
        complain(F.Body.front()->At,
                 "statement is split off, and runs serially: ", *Why);
  }

  /// A loop that launches kernels is doing its job, unless it is parallel or is
  /// said to be.
  bool deservesWarning(const LoopVerdict &V) {
    const bool HasWork =
        R.BodyOf || !Plan.Kernels.empty() || launchesByCall(*R.Body);
    if (!isMarked(*V.Loop, LoopPragma::Kind::Parallel))
      return !(HasWork && V.Loop->loop().runsOnce()) &&
             !isMarked(*V.Loop, LoopPragma::Kind::Serial) &&
             !(HasWork && Placed.OnHost.contains(V.Loop)) &&
             !(R.BodyOf && isPartOfElement(*V.Loop)) &&
             !leavesWorkToCalls(*V.Loop) && !(HasWork && onlyPrints(*V.Loop)) &&
             !(V.Is == Verdict::Launches && loopsOverPatches(*V.Loop)) &&
             (V.Is == Verdict::Host ||
              (V.Is == Verdict::Launches && !facts(*V.Loop).Blocker));
    return (V.Is == Verdict::Host || V.Is == Verdict::Launches) &&
           !facts(*V.Loop).IsDisproved;
  }

  /// Whether each iteration of \p L prints, and stores no
  /// element. Nobody expects that on a device.
  static bool onlyPrints(const Stmt &L) {
    return findIn(L.body(),
                  [&](const Stmt &At) {
                    const Effect *E = At.as<Effect>();
                    const Stmt *Up = &At;
                    while (Up != &L && !Up->as<Branch>())
                      Up = Up->Parent;
                    return E && E->Prints && Up == &L;
                  }) &&
           !findIn<Access>(L, [](const Access &A) {
             return A.IsWrite && !A.At.isVariable() &&
                    A.Type.AliasKey != "text";
           });
  }

  /// Whether the loops that \p L calls make better kernels than it does.
  static bool leavesWorkToCalls(const Stmt &L) {
    return iterations(L).value_or(FewThreads) < FewThreads &&
           !perfectlyNestedLoop(L) &&
           !isMarked(L, LoopPragma::Kind::Parallel) && !isTiny(L) &&
           launchesByCall(L);
  }

  /// The pragma that vouches for \p L: its own, or one with a collapse clause
  /// that reaches it.
  static const LoopPragma *voucher(const Stmt &L) {
    if (isMarked(L, LoopPragma::Kind::Parallel))
      return &L.loop().Pragma;
    unsigned Depth = 1;
    const Stmt *Inner = &L;
    for (const Stmt *Outer = L.Parent; Outer; Outer = Outer->Parent) {
      if (!Outer->as<Loop>())
        continue;
      if (perfectlyNestedLoop(*Outer) != Inner)
        break;
      if (Outer->loop().Pragma.Pinned.Collapse >= ++Depth)
        return &Outer->loop().Pragma;
      Inner = Outer;
    }
    return nullptr;
  }

  const LoopFacts &facts(const Stmt &L) {
    const auto [It, IsNew] = Facts.try_emplace(&L);
    LoopFacts &Result = It->second;
    if (!IsNew)
      return Result;
    if (isMarked(L, LoopPragma::Kind::Serial))
      Result.Blocker = {"it is marked 'serial'"};
    else
      Result.Blocker = findObstacle(L, Analysis);
    if (!Result.Blocker)
      Result = analyzeLoop(L, voucher(L), Live, S, Analysis);
    // The user has no name for what an algorithm accumulates.
    if (const std::optional<Algorithm> &Call = L.loop().Library;
        Call && Call->Result && Result.Blocker &&
        Result.Blocker->Message.replace(Call->Result->Name, "its result"))
      Result.Blocker = {Result.Blocker->Message};
    return Result;
  }

  void checkClaim(const Stmt &L) {
    const unsigned Wanted = L.loop().Pragma.Pinned.Collapse;
    const Stmt *Level = &L;
    for (unsigned Depth = 1; Depth <= std::max(Wanted, 1U); ++Depth) {
      if (!Level ||
          (Depth > 1 && Level->counting() && !isRectangular(*Level, L))) {
        Plan.Diagnostics.push_back(
            {Diagnostic::Level::Error, L.loop().Pragma.At,
             "'collapse(" + std::to_string(Wanted) + ")' needs that many " +
                 "perfectly nested loops with independent bounds, but there " +
                 (Depth == 2 ? "is " : "are ") + std::to_string(Depth - 1)});
        return;
      }
      if (const LoopFacts &F = facts(*Level); F.IsDisproved && F.Blocker)
        Plan.Diagnostics.push_back(
            {Diagnostic::Level::Error, Level->At,
             "loop is marked 'parallel', but " + F.Blocker->Message,
             F.Blocker->Notes});
      Level = perfectlyNestedLoop(*Level);
    }
  }

  /// Goes by the text, since that is what the compiler sees.
  static bool isRectangular(const Stmt &Inner, const Stmt &Outermost) {
    return llvm::none_of(
        std::array{&Inner.init(), &Inner.test(), &Inner.increment()},
        [&](const Stmt *Part) {
          return findIn(*Part, [&](const Stmt &At) {
            const Access *A = At.as<Access>();
            if (!A || A->IsWrite || A->At.Var == &counterOf(Inner) ||
                !A->At.Var || A->At.Var->IsTemporary)
              return false;
            return findIn<Access>(Outermost, [&](const Access &W) {
                     return W.IsWrite && W.At.Var == A->At.Var;
                   }) != nullptr;
          });
        });
  }

  static bool isPrivate(const Variable *V, const LoopFacts &F) {
    return llvm::is_contained(F.Private, V) ||
           llvm::any_of(F.LastPrivate,
                        [&](const LastValue &L) { return L.Var == V; });
  }

  /// Whether code in \p Level, a loop of \p K, can tell its last iteration, and
  /// so hand on the values that the kernel leaves behind.
  static bool canPassLastValues(const Stmt &Level, const Kernel &K) {
    const bool HasAny =
        llvm::any_of(K.Facts.LastPrivate, [&](const auto &Last) {
          return Last.Var != &counterOf(Level) &&
                 llvm::none_of(K.Nest, [&](const Stmt *Outer) {
                   return Last.Var == &counterOf(*Outer);
                 });
        });
    return !HasAny || (isNameable(lastCounter(*Level.counting())) &&
                       (Level.loop().Library ||
                        writtenBody(Level).spelling().IsEditable) &&
                       llvm::none_of(K.Nest, [&](const Stmt *Outer) {
                         return counterOf(*Outer).Name == counterOf(Level).Name;
                       }));
  }

  /// Whether what a kernel does for \p Outer also serves the loop inside it.
  static bool hasNoMoreIdioms(const LoopFacts &Inner, const LoopFacts &Outer) {
    auto Includes = [](const auto &All, const auto &Some, auto Key) {
      return llvm::all_of(Some, [&](const auto &Each) {
        return std::ranges::find(All, std::invoke(Key, Each), Key) != All.end();
      });
    };
    auto AreAlike = [&](const auto &A, const auto &B, auto Key) {
      return A.size() == B.size() && Includes(A, B, Key);
    };
    return Includes(Outer.Inductions, Inner.Inductions, &Induction::Var) &&
           AreAlike(Outer.FirstPrivate, Inner.FirstPrivate, std::identity()) &&
           AreAlike(Outer.Selections, Inner.Selections, &Selection::Var) &&
           AreAlike(Outer.WorkArrays, Inner.WorkArrays, &WorkArray::Var) &&
           AreAlike(Outer.Exits, Inner.Exits, &EarlyExit::Code) &&
           Includes(Outer.Inspected, Inner.Inspected, std::identity()) &&
           !Inner.Compacts;
  }

  /// Why the iterations of \p Inner cannot be shared out with those of \p K.
  std::optional<Reason> whyNotCollapsed(const Stmt &Inner, const Kernel &K) {
    const LoopFacts &F = facts(Inner);
    if (F.Blocker)
      return F.Blocker;
    if (!isRectangular(Inner, K.loop()))
      return Reason{"its bounds depend on an outer loop"};
    if (Inner.loop().IsRebuilt)
      return Reason{"only the outermost loop can get a new header"};
    if (!hasNoMoreIdioms(F, K.Facts))
      return Reason{"its iterations share more than those of the outer loop"};
    if (!canPassLastValues(Inner, K))
      return Reason{"its last iteration cannot be told from the others"};
    for (const Reduction &Own : F.Reductions)
      if (llvm::none_of(K.Facts.Reductions, [&](const Reduction &Outer) {
            return Outer.At == Own.At;
          }))
        return Reason{"it accumulates " + quote(Own.Text) +
                      " for one outer iteration"};
    if (!llvm::all_of(F.Atomics,
                      [&](const Stmt *Update) {
                        return llvm::is_contained(K.Facts.Atomics, Update);
                      }) ||
        !llvm::all_of(F.ArrayReductions, [&](const ReductionClause &Own) {
          return llvm::any_of(
              K.Facts.ArrayReductions,
              [&](const ReductionClause &R) { return R.Var == Own.Var; });
        }))
      return Reason{"only its own iterations update the same elements"};
    std::vector<const Variable *> Copies = F.Private;
    for (const LastValue &Last : F.LastPrivate)
      Copies.push_back(Last.Var);
    for (const Variable *V : Copies)
      if (!isPrivate(V, K.Facts))
        return Reason{quote(V->Name) + " is private to it alone"};
    if (llvm::any_of(F.Requires,
                     [&](const Expr &E) { return isDefinedIn(E, K.loop()); }) ||
        llvm::any_of(F.LastPrivate, [&](const LastValue &Last) {
          return isDefinedIn(Last.Requires, K.loop());
        }))
      return Reason{"whether it is parallel depends on an outer iteration"};
    return std::nullopt;
  }

  static void absorb(LoopFacts &Outer, const LoopFacts &Inner) {
    for (const Expr &Condition : Inner.Requires)
      require(Outer.Requires, Condition);
    // The last value now has to come from the last iteration of both.
    for (LastValue &Last : Outer.LastPrivate)
      for (const LastValue &Own : Inner.LastPrivate)
        if (Own.Var == Last.Var)
          Last.Requires = both(Last.Requires, Own.Requires);
    llvm::append_range(Outer.Aliases, Inner.Aliases);
  }

  /// Whether what \p K tests at run time also makes \p F hold.
  bool isCovered(const LoopFacts &F, const Kernel &K) {
    auto IsShared = [&](const Variable *V) {
      return isOuter(*V, K.loop()) && !llvm::is_contained(K.Facts.Private, V);
    };
    return llvm::all_of(F.Requires,
                        [&](const Expr &E) {
                          return llvm::is_contained(K.Facts.Requires, E);
                        }) &&
           llvm::all_of(F.Aliases, [&](const AliasPair &Own) {
             return !IsShared(Own.Written) || !IsShared(Own.Other) ||
                    llvm::any_of(K.Facts.Aliases, [&](const AliasPair &P) {
                      return std::minmax(P.Written, P.Other) ==
                                 std::minmax(Own.Written, Own.Other) &&
                             S.implies(P.MayBeSame, Own.MayBeSame);
                    });
           });
  }

  void judgeInside(Kernel &K) {
    for (const Stmt *L : K.Nest)
      Verdicts[L] = {L, verdictIn(K.Shape, *L)};
    forEach<Loop>(K.Nest.back()->body(), [&](const Stmt &L, const Loop &) {
      if (!L.Source)
        return;
      LoopVerdict &V = Verdicts[&L];
      V.Loop = &L;
      V.Is = Verdict::InKernel;
      if (Options.For.Device != Target::Kind::Cpu || K.isOwn() ||
          !L.counting() || !L.loop().isPlain() || K.Facts.leavesToHost(L) ||
          !K.Facts.Atomics.empty() || L.loop().Range || L.loop().Library ||
          (!L.loop().IrregularTest.empty() && needsNewHeader(L)) ||
          contiguity(L, L.body()) <= 0 || gathers(L) || isTiny(L) ||
          !suitsVectorUnits(L, {}))
        return;
      // A lambda would see the variables outside the loop, not each lane's
      // copies.
      if (findIn<MemberRef>(L, [](const MemberRef &M) {
            return M.Named->Lambda.has_value();
          }))
        return;
      // A counter of a simd loop is not sure to be set if the loop is empty.
      const LoopFacts &F = facts(L);
      auto IsPart = [](const Variable *V) { return V->Within.has_value(); };
      if (F.Blocker || !F.LaunchIf.isTrue() ||
          llvm::any_of(F.Private, IsPart) ||
          llvm::any_of(
              F.Reductions,
              [&](const Reduction &Sum) { return IsPart(Sum.At.Var); }) ||
          !suitsVectorUnits(L, F) || !isCovered(F, K) ||
          (isOuter(counterOf(L), L) && Live.isLive(counterOf(L), L)))
        return;
      V = {&L, Verdict::Vectorised};
      K.VectorLoops.push_back({&L, F});
    });
  }

  bool canRunAsItIs(const Stmt &L) const {
    return L.loop().isPlain() && !findObstacle(L, Analysis) &&
           findExits(L).empty();
  }

  std::optional<Reason> makeKernel(const Stmt &L) {
    if (const auto Found = Refused.find(&L); Found != Refused.end())
      return Found->second;
    if (const auto Found = Placed.OnHost.find(&L); Found != Placed.OnHost.end())
      return Found->second;
    if (loopsOverPatches(L) && !findObstacle(L, Analysis))
      return Reason{"it has fewer iterations than the loops inside it"};
    Kernel K;
    K.Summary = KernelSummary(&L);
    const bool IsSerial = Placed.OnDevice.contains(&L) && canRunAsItIs(L);
    K.Facts = IsSerial ? serialFacts(L) : facts(L);
    if (K.Facts.Blocker)
      return K.Facts.Blocker;
    if (leavesWorkToCalls(L))
      return Reason{"it has fewer iterations than the loops that it calls"};
    if (R.BodyOf && !IsSerial && isPartOfElement(L))
      return Reason{"it is too short to launch on each call"};
    if (!L.spelling().IsEditable)
      return Reason{"it comes from a macro that also holds other code"};
    if (auto Why = checkExtents(L, K.Facts, S, Analysis)) {
      if (R.BodyOf && !Why->Notes.empty())
        Why->Notes.push_back(
            {L.At, "in a called function, that takes a '#pragma looplift "
                   "offload' of its own here"});
      return Why;
    }
    if (!IsSerial && !canPassLastValues(L, K))
      return Reason{quote(K.Facts.LastPrivate.front().Var->Name) +
                    " is read after it, and a macro or its bound hides which "
                    "iteration is the last"};
    K.Nest = {&L};
    const unsigned OwnDepth = K.isOwn() ? L.loop().Pragma.Pinned.Collapse : 0;
    while (const Stmt *Inner = perfectlyNestedLoop(*K.Nest.back())) {
      if (K.Nest.size() == OwnDepth)
        break;
      if (std::optional<Reason> Why = whyNotCollapsed(*Inner, K)) {
        Verdicts[Inner].Why = std::move(Why);
        break;
      }
      absorb(K.Facts, facts(*Inner));
      K.Nest.push_back(Inner);
    }
    if (K.Nest.size() < OwnDepth)
      return Reason{"the loops that it collapses are not rectangular"};
    for (const Stmt *Level : K.Nest) {
      const Variable *Counter = &counterOf(*Level);
      if (isOuter(*Counter, L) && Live.isLive(*Counter, L) &&
          !llvm::is_contained(Level->loop().Pragma.Private, Counter))
        K.LiveCounters.push_back(Level);
      llvm::erase(K.Facts.Private, Counter);
      llvm::erase_if(K.Facts.LastPrivate, [&](const LastValue &Last) {
        return Last.Var == Counter;
      });
    }
    if (!isNameable(K.Facts.LaunchIf) ||
        (!K.LiveCounters.empty() && llvm::any_of(K.Nest, [](const Stmt *Level) {
          return !isNameable(finalCounter(*Level->counting()));
        })))
      return Reason{"its bounds cannot be named outside it"};
    for (const LastValue &Last : K.Facts.LastPrivate)
      require(K.Facts.Requires, Last.Requires);
    if (std::optional<Reason> Why = settleOrder(K))
      return Why;

    LaunchClauses Pinned = R.Pinned;
    for (const Stmt *Level : llvm::reverse(K.Nest)) {
      const LaunchClauses &Own = Level->loop().Pragma.Pinned;
      Pinned = {Own.Collapse && Level == &L ? Own.Collapse : Pinned.Collapse,
                Own.Teams.empty() ? Pinned.Teams : Own.Teams,
                Own.Threads.empty() ? Pinned.Threads : Own.Threads};
    }
    Deepest = std::max<unsigned>(Deepest, K.Nest.size());
    Pinned.Collapse = std::min<unsigned>(Pinned.Collapse, K.Nest.size());
    K.Pinned = Pinned;
    K.Shape = chooseShape(K, K.isOwn() ? Target{} : Options.For);
    if (IsSerial)
      K.Shape = {K.Nest, 0, false, {}, {}};
    else if (K.Facts.needsChunks())
      K.Shape = {K.Nest, static_cast<unsigned>(K.Nest.size()), false,
                 Pinned.Teams, Pinned.Threads};
    judgeInside(K);
    if (IsSerial)
      Verdicts[&L].Why = {"one thread runs it, so that a whole array need not "
                          "move for a few of its elements"};
    else if (!K.isOwn())
      Verdicts[&L].Is = Verdict::Kernel;
    Plan.Kernels.push_back(std::move(K));
    return std::nullopt;
  }

  /// Tries other loops for \p L, whose kernels so far start at \p First.
  bool rewrite(const Stmt &L, size_t First) {
    if (!Options.restructures() || Options.Splits || Refused.contains(&L) ||
        Placed.OnHost.contains(&L) || loopsOverPatches(L) ||
        !facts(L).Blocker || isPinned(R.Pinned) || launchesByCall(L) ||
        !canRunAsItIs(L))
      return false;
    const bool LeavesWork = findIn(L.body(), [&](const Stmt &At) {
      return At.as<Loop>() && At.Source && Verdicts[&At].Is == Verdict::Host;
    });
    std::optional<Kernel> K =
        restructure(L, llvm::ArrayRef(Plan.Kernels).drop_front(First),
                    LeavesWork, Options, Live, S);
    if (!K)
      return false;
    forEach<Loop>(L, [&](const Stmt &Inner, const Loop &) {
      Verdicts[&Inner] = {&Inner, verdictIn(K->LoopNests, Inner)};
    });
    Verdicts[&L].Is = Verdict::Kernel;
    Plan.Kernels.resize(First);
    Plan.Kernels.push_back(std::move(*K));
    return true;
  }

  void visit(const Stmt &At) {
    const bool IsCandidate = At.as<Loop>() && At.Source;
    const std::optional<Reason> Why =
        IsCandidate ? makeKernel(At) : std::nullopt;
    if (IsCandidate && !Why)
      return;
    const size_t Before = Plan.Kernels.size();
    for (const auto &Child : At.Children)
      visit(*Child);
    if (!Why || rewrite(At, Before))
      return;
    const auto Inside = llvm::drop_begin(Plan.Kernels, Before);
    if (llvm::all_of(Inside, [&](const Kernel &K) {
          return (isTiny(K.loop()) || isRowOf(K, At)) && K.Shape.Collapse > 0 &&
                 !isMarked(K.loop(), LoopPragma::Kind::Parallel);
        })) {
      for (const Kernel &K : Inside)
        forEach<Loop>(K.loop(), [&](const Stmt &L, const Loop &) {
          Verdicts[&L] = {&L, Verdict::Host,
                          Reason{"it is too short to launch on each iteration "
                                 "of the loop around it"},
                          true};
        });
      Plan.Kernels.resize(Before);
      Verdicts[&At] = {
          &At, launchesByCall(At) ? Verdict::Launches : Verdict::Host, Why};
    } else {
      Verdicts[&At] = {&At, Verdict::Launches, Why};
      for (Kernel &K : Inside)
        if (gainsLittleFromReordering(
                K, {&*Inside.begin(), Plan.Kernels.size() - Before}) &&
            !isMarked(K.loop(), LoopPragma::Kind::Parallel) &&
            K.Shape.Teams.empty() && K.Shape.Threads.empty() &&
            K.LoopNests.empty() && K.isPlain()) {
          K.Shape = {K.Nest, 0, false, {}, {}};
          Verdicts[&K.loop()].Why = {
              "one thread keeps the order of its sum, in no more time than a "
              "thread of a neighbouring kernel takes"};
        }
    }
  }

  const Region &R;
  const Refusals &Refused;
  Solver &S;
  const ScheduleOptions &Options;
  Liveness Live;
  AnalysisOptions Analysis;
  std::map<const Stmt *, LoopFacts> Facts;
  std::map<const Stmt *, LoopVerdict> Verdicts;
  Placement Placed;
  unsigned Deepest = 0;
  Schedule Plan;
};

} // namespace

Schedule selectKernels(const Region &R, const Refusals &Refused, Solver &S,
                       const ScheduleOptions &Options) {
  return Planner(R, Refused, S, Options).run();
}

} // namespace looplift
