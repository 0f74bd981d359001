#include "looplift/Analysis/Parallelism.h"
#include "Dependences.h"
#include "Idioms.h"
#include "MustWrite.h"
#include "Ranges.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool isOuter(const Variable &V, const Stmt &L) {
  return !V.Scope || !L.contains(*V.Scope);
}

bool isPlainNumber(const ValueType &Type) {
  return (Type.isIntegral() || Type.Is == ValueType::Kind::Floating) &&
         !llvm::StringRef(Type.Name).contains('(') &&
         !llvm::StringRef(Type.Name).contains(':');
}

namespace {

// Each thread gets a copy of a private array, on its stack.
constexpr int64_t MaxPrivateBytes = 4096;

Remark quoted(const Stmt *S) { return quote(accessOf(S).Text); }

class LoopAnalysis {
public:
  LoopAnalysis(const Stmt &L, const LoopPragma *Vouched, Liveness &Live,
               Solver &S, const AnalysisOptions &Options)
      : L(L), Vouched(Vouched), Live(Live), Options(Options),
        M(S, L, Model::View::InLoops) {
    Facts.Exits = findExits(L);
    Facts.Inductions = L.loop().Inductions;
    forEach<Access>(L.body(), [&](const Stmt &At, const Access &A) {
      // What an exit reads has to be as its own iteration has left it.
      if (A.At.Var && isOuter(*A.At.Var, L.body()) &&
          (A.At.isElement() || A.At.Var->Is != Variable::Kind::Array) &&
          !(A.IsWrite && Facts.leavesToHost(At)))
        (A.At.isElement() ? Arrays : Scalars)[A.At.Var].push_back(&At);
    });
    Arrays.remove_if([&](const auto &Entry) {
      return llvm::all_of(Entry.second, [&](const Stmt *At) {
        return Facts.leavesToHost(*At);
      });
    });
  }

  LoopFacts run() {
    if (findsIdioms())
      findSelections();
    for (const auto &[V, Uses] : Scalars)
      if (!Facts.Blocker && llvm::any_of(Uses, isWrite) && !isSettled(*V))
        scalar(*V, Uses);
    for (const auto &[V, Uses] : Arrays)
      if (!Facts.Blocker && llvm::any_of(Uses, isWrite) && !isSettled(*V))
        array(*V, Uses);
    if (!Facts.Blocker && Facts.Compacts && !canRunTwice(L, Facts))
      block("it appends at " + quote(Facts.Compacts->Count->Name) +
                ", and changes more than its lists",
            {}, false);
    if (!Facts.Blocker)
      Facts.Blocker = whyNoSearch(L, Facts, M);
    if (Facts.Blocker)
      return Facts;
    aliases();
    M.domain(L.body());
    const std::optional<std::vector<Expr>> Assumptions =
        establishAssumptions(M);
    if (!Assumptions)
      block("its index arithmetic may wrap around", {}, false);
    for (const Expr &Condition : Assumptions.value_or(std::vector<Expr>{}))
      require(Facts.Requires, Condition);
    return Facts;
  }

private:
  void block(Remark Message, std::vector<Note> Notes, bool IsCertain) {
    Facts.Blocker = {std::move(Message), std::move(Notes)};
    Facts.IsDisproved = IsCertain;
  }

  /// Ranks, and the user's own kernels, have only OpenMP's clauses.
  bool findsIdioms() const {
    return !Options.Splits && !L.loop().Library &&
           !L.loop().Pragma.isOwnKernel();
  }

  bool isSettled(const Variable &V) const {
    return L.loop().induction(&V) || llvm::is_contained(Facts.results(), &V) ||
           isList(V);
  }

  bool isList(const Variable &V) const {
    return Facts.Compacts && llvm::is_contained(Facts.Compacts->Lists, &V);
  }

  void findSelections() {
    for (const auto &[V, Uses] : Scalars)
      if (std::optional<Selection> Best = asSelection(*V, Uses, L);
          Best && Live.use(*V, L.body()).Reader && !isNamedPrivate(*V))
        Facts.Selections.push_back(std::move(*Best));
  }

  bool tryFirstPrivate(const Variable &V, const Accesses &Uses) {
    const bool IsLive = Live.isLive(V, L);
    if (!isFirstPrivate(V, Uses, L, IsLive, M))
      return false;
    Facts.FirstPrivate.push_back(&V);
    if (IsLive)
      Facts.LastPrivate.push_back({&V, 1});
    return true;
  }

  bool tryCompaction(const Variable &V, const Accesses &Uses) {
    return !Facts.Compacts && (Facts.Compacts = asCompaction(V, Uses, L));
  }

  bool tryWorkArray(const Variable &V, const Accesses &Uses) {
    const bool IsLive = !isNamedPrivate(V) && (V.Is != Variable::Kind::Array ||
                                               V.Within || Live.isLive(V, L));
    const std::optional<WorkArray> Own =
        asWorkArray(V, Uses, L, IsLive, M, Facts.Requires);
    if (Own)
      Facts.WorkArrays.push_back(*Own);
    if (Own && !IsLive)
      Facts.Private.push_back(&V);
    return Own.has_value();
  }

  bool isNamedPrivate(const Variable &V) const {
    return Vouched && llvm::is_contained(Vouched->Private, &V);
  }

  const OpenMPLoop *directive() const {
    return Vouched && Vouched->OpenMP ? &*Vouched->OpenMP : nullptr;
  }

  bool isPerThread(const Variable &V) const {
    return directive() && directive()->isPerThread(V);
  }

  /// Whether the user has said that \p Uses collide, and how they combine.
  bool isCombined(const Variable &V, const Accesses &Uses) const {
    return directive() &&
           (llvm::any_of(Uses,
                         [](const Stmt *S) {
                           return isWrite(S) && accessOf(S).IsAtomic;
                         }) ||
            llvm::any_of(Vouched->Reductions, [&](const ReductionClause &R) {
              return R.Var == &V;
            }));
  }

  /// Whether the user's claim covers \p Uses, the accesses to \p V.
  bool isTrusted(const Variable &V, const Accesses &Uses) const {
    if (!directive())
      return Vouched != nullptr;
    const bool IsOwnCopy =
        isPerThread(V) && (V.Is == Variable::Kind::Array || V.Within);
    return !IsOwnCopy && !isCombined(V, Uses) &&
           (!directive()->IsSimd || llvm::all_of(Uses, [&](const Stmt *S) {
             return S->written() == Uses.front()->written();
           }));
  }

  /// Only a write that is sure to happen could disprove an OpenMP directive.
  bool isTakenOnTrust(const Variable &V, const Accesses &Uses) {
    return directive() && isTrusted(V, Uses) &&
           llvm::all_of(Uses, [&](const Stmt *S) {
             return !isWrite(S) || M.domain(*S).Doubt;
           });
  }

  /// The condition under which the last iteration assigns all of \p V.
  Expr lastIterationAssigns(const Variable &V) {
    if (Live.use(V, L.body()).Overwrites)
      return 1;
    const Domain &Body = M.domain(L.body());
    if (Body.Doubt)
      return 0;
    const isl::set Followed =
        M.withoutPrimed(M.withPrimed(Body.Points, L)
                            .subtract(M.earlier(L))
                            .intersect(M.primed(L).ne_set(M.counter(L))));
    const isl::set Bad = M.onlyFixed(MustWrite::ofValue(M, V).unwrittenIn(
        L.body(), Body.Points.subtract(Followed)));
    if (M.realistic(L.body(), &L).is_subset(Bad) ||
        (!Bad.is_empty() && isConditional(V)))
      return 0;
    return M.toExpr(Bad.complement());
  }

  /// Whether the assignments to \p V depend on more than loops being non-empty.
  bool isConditional(const Variable &V) const {
    return !findIn(L.body(), [&](const Stmt &At) {
      const Access *A = At.as<Access>();
      return A && A->IsWrite && A->At.Var == &V && !isConditional(At);
    });
  }

  bool isConditional(const Stmt &At) const {
    const Stmt *Up = &At;
    while (Up != &L && !Up->as<Branch>())
      Up = Up->Parent;
    return Up != &L;
  }

  /// Gives each iteration its own \p V, if that leaves the right final value.
  bool privatize(const Variable &V) {
    const bool IsLive =
        !(directive() && isNamedPrivate(V)) && Live.isLive(V, L);
    const Expr Assigns =
        IsLive && V.Is != Variable::Kind::Pointer ? lastIterationAssigns(V) : 0;
    if (!Assigns.isFalse())
      Facts.LastPrivate.push_back({&V, Assigns});
    else if (!IsLive || isNamedPrivate(V))
      Facts.Private.push_back(&V);
    return !IsLive || !Assigns.isFalse() || isNamedPrivate(V);
  }

  static std::optional<ReductionOp> commonOperator(const Accesses &Uses) {
    const std::optional<ReductionOp> Op = accessOf(Uses.front()).Reduction;
    return llvm::all_of(Uses,
                        [&](const Stmt *S) {
                          return accessOf(S).Reduction == Op &&
                                 accessOf(S).At.isWhole();
                        })
               ? Op
               : std::nullopt;
  }

  bool mayReorder(ReductionOp Op, const Stmt *Write) {
    const ValueType &Type = accessOf(Write).Type;
    if (!Options.StrictFP || Type.isIntegral() || Op > ReductionOp::Multiply)
      return true;
    block("--strict-fp keeps the order of a floating-point reduction",
          {{Write->At, quoted(Write) + " is accumulated here"}}, false);
    return false;
  }

  void reduce(ReductionOp Op, const Accesses &Uses) {
    const Stmt *Write = *llvm::find_if(Uses, isWrite);
    const Access &A = accessOf(Write);
    if (!mayReorder(Op, Write))
      return;
    Accesses Writes;
    llvm::copy_if(Uses, std::back_inserter(Writes), isWrite);
    std::optional<Reduction> Sum = reductionOf(Op, Writes, startsFinite(A.At));
    // The user's own clause leaves the order open.
    if (isCombined(*A.At.Var, Uses) || (Vouched && !A.Reduction) ||
        (directive() && !Sum)) {
      Sum = {
          Op, A.At, A.Text, !Sum || Sum->MayLoseStart, {.IsSymmetric = true}};
    }
    if (!Sum) {
      block("where a NaN or a zero comes decides the value of " + quoted(Write),
            {{Write->At, "write each update as 'if (x < m) m = x' or "
                         "'m = fmin(m, x)', or the same for a maximum"}},
            false);
      return;
    }
    if (Op == ReductionOp::And || Op == ReductionOp::Or)
      reduceFlag(*Sum, Uses);
    Facts.Reductions.push_back(*Sum);
  }

  /// Combining turns any value into 0 or 1, even if no iteration updates it.
  void reduceFlag(Reduction &Sum, const Accesses &Uses) {
    const Stmt *Write = *llvm::find_if(Uses, isWrite);
    const Access &A = accessOf(Write);
    if (A.Type.Is == ValueType::Kind::Bool)
      return;
    auto IsTruthValue = [](const Expr &E) {
      return both(atLeast(E, 0), atMost(E, 1));
    };
    const auto Start = L.loop().EntryValues.find(A.At.Var->Id);
    Expr Safe = A.At.isVariable() && Start != L.loop().EntryValues.end()
                    ? withoutAssumptions(IsTruthValue(Start->second))
                    : 0;
    if (A.Stored && A.Stored->constant() &&
        llvm::all_of(Uses, [&](const Stmt *S) {
          return accessOf(S).Stored == A.Stored;
        })) {
      const bool IsCode = IsTruthValue(*A.Stored).isFalse();
      Sum.Op = IsCode ? ReductionOp::BitOr : Sum.Op;
      Sum.MayLoseStart = IsCode || !Safe.isTrue();
      return;
    }
    if (!Safe.isTrue() && !M.domain(*Write).Doubt && launchOnlyFor(*Write))
      Safe = 1;
    if (Safe.isFalse() || !M.isFixed(Safe) ||
        llvm::any_of(Uses, [&](const Stmt *S) {
          return IsTruthValue(accessOf(S).Stored.value_or(0)).isFalse();
        }))
      block(quoted(Write) + " is a flag that may hold more than 0 or 1",
            {{Write->At, "it is updated here; a 'bool' would be reduced"}},
            false);
    else
      require(Facts.Requires, Safe);
  }

  /// Whether the statement before the loop that last uses \p Sum, in the same
  /// block, sets it to a finite constant.
  bool startsFinite(const Place &Sum) const {
    if (!L.Parent->as<Block>())
      return false;
    for (const auto &Sibling : llvm::reverse(L.Parent->Children)) {
      const Stmt *Latest = nullptr;
      if (Sibling->Id < L.Id)
        walk(*Sibling, [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          if (At.as<Effect>() ||
              (A && A->IsWrite && (A->At == Sum || Sum.Var->IsExposed)))
            Latest = &At;
        });
      if (Latest)
        return Latest->Parent == Sibling.get() && Latest->as<Access>() &&
               accessOf(Latest).At == Sum && accessOf(Latest).StoresFinite &&
               Sum.isVariable();
    }
    return false;
  }

  void scalar(const Variable &V, const Accesses &Uses) {
    std::optional<ReductionOp> Op = commonOperator(Uses);
    const Stmt *Write = *llvm::find_if(Uses, isWrite);
    for (const ReductionClause &Named :
         Vouched ? Vouched->Reductions : std::vector<ReductionClause>{}) {
      if (Named.Var != &V)
        continue;
      if (Op && Op != Named.Op && Op <= ReductionOp::Max) {
        block(quote(V.Name) + " is reduced with " + quote(spelling(*Op).str()) +
                  ", not " + quote(spelling(Named.Op).str()),
              {{Write->At, "it is updated here"}}, true);
        return;
      }
      reduce(Op.value_or(Named.Op), Uses);
      return;
    }
    const Stmt *Reader = Live.use(V, L.body()).Reader;
    const bool CertainlyReads = Reader == Uses.front() &&
                                !M.domain(*Reader).Doubt &&
                                !M.domain(*Write).Doubt && !isConditional(V);
    if ((!Reader || (isNamedPrivate(V) && !CertainlyReads)) && privatize(V)) {
      if (Reader)
        Facts.Unset.push_back(Reader);
      return;
    }
    if (Op && !isNamedPrivate(V)) {
      reduce(*Op, Uses);
      return;
    }
    if (findsIdioms() && !isNamedPrivate(V) &&
        (tryCompaction(V, Uses) || tryFirstPrivate(V, Uses)))
      return;
    std::vector<Note> Notes{{Write->At, quote(V.Name) + " is written here"}};
    if (!Reader) {
      block(V.Is == Variable::Kind::Pointer
                ? "the pointer " + quote(V.Name) + " is read after the loop"
                : quote(V.Name) + " is read after the loop, and the last "
                                  "iteration may not assign it",
            Notes, false);
      Facts.Blocker->Notes.push_back(
          {L.At, "if its value is not needed, add '#pragma looplift parallel "
                 "private(" +
                     V.Name + ")'"});
      return;
    }
    Notes.push_back({Reader->At, "and read here, where this iteration may not "
                                 "have written it"});
    // A variable that is updated from its own value has to carry it.
    if (!CertainlyReads && !directive() && Reader != Uses.front())
      Notes.push_back({L.At, "if each iteration does write it first, add "
                             "'#pragma looplift parallel private(" +
                                 V.Name + ")'"});
    block(quote(V.Name) + " carries its value from one iteration to the next",
          Notes, CertainlyReads && !isPerThread(V) && !isCombined(V, Uses));
  }

  bool tryPrivateArray(const Variable &V) {
    // Clang cannot link a `private` copy of a static array.
    if (V.Is != Variable::Kind::Array || !V.Bounds || V.IsReference ||
        (V.IsGlobal && findsIdioms() && !isNamedPrivate(V)) ||
        (V.Within && Live.isLive(V, L)))
      return false;
    const std::optional<int64_t> Bytes =
        (V.Bounds->length() * V.rowBytes()).constant();
    if (!Bytes || (!isNamedPrivate(V) &&
                   (*Bytes > MaxPrivateBytes || Live.use(V, L.body()).Reader)))
      return false;
    // A pointer set up outside would still lead to the shared array.
    const bool IsPointedTo = findIn<Access>(L, [&](const Access &A) {
      return !A.IsWrite && A.Pointee.Var == &V && isOuter(*A.At.Var, L);
    });
    return !IsPointedTo && privatize(V);
  }

  /// The points of the loops around this one at which \p At runs.
  isl::set whereRuns(const Stmt &At) {
    return M.without(M.domain(At).Points, [&](const Name &N) {
      return N.Is == Role::Free || (N.Loop && L.contains(*N.Loop));
    });
  }

  /// Combining touches the accumulator even if no iteration does. Arranges for
  /// a launch only when \p Update runs, if nothing else needs one otherwise.
  bool launchOnlyFor(const Stmt &Update) {
    const isl::set Runs = whereRuns(Update);
    if (findIn(L, [&](const Stmt &S) {
          const Access *A = S.as<Access>();
          return A && A->At.isElement() && L.body().contains(S) &&
                 !whereRuns(S).is_subset(Runs);
        }))
      return false;
    Facts.LaunchIf = both(Facts.LaunchIf, M.toExpr(Runs, M.domain(L).Points));
    return true;
  }

  /// Handles `field[cell[p]] += x`, where data decides which updates collide.
  bool tryScatter(const Variable &V, const Accesses &Uses) {
    const Access &First = accessOf(Uses.front());
    auto IsData = [&](const Expr &E) { return isData(E, M); };
    if (!First.Reduction ||
        llvm::any_of(Uses,
                     [&](const Stmt *S) {
                       return accessOf(S).Reduction != First.Reduction ||
                              accessOf(S).LeavesRow;
                     }) ||
        (!isCombined(V, Uses) && llvm::none_of(Uses, [&](const Stmt *S) {
          return llvm::any_of(accessOf(S).At.Subscripts, IsData);
        })))
      return false;
    const ReductionOp Op = *First.Reduction;
    const bool IsArithmetic =
        Op <= ReductionOp::Multiply || Op >= ReductionOp::BitAnd;
    const bool CanBeAtomic =
        IsArithmetic && llvm::all_of(Uses, [](const Stmt *S) {
          return accessOf(S).Update && !accessOf(S).At.IsVague &&
                 accessOf(S).Type.Bits >= 32;
        });
    const bool CanReduce =
        canShadow(V, L) && V.Type.Is != ValueType::Kind::Other && V.Bounds &&
        V.Bounds->First.constant() &&
        atMost(V.Bounds->length() * V.rowBytes(), MaxPrivateBytes).isTrue() &&
        (IsArithmetic || (V.Type.isIntegral() && Op <= ReductionOp::Max));
    if (!CanBeAtomic && !CanReduce)
      return false;
    if (!mayReorder(Op, *llvm::find_if(Uses, isWrite)))
      return true;
    // GPUs have fast atomics; a CPU's threads would fight over a few cache
    // lines.
    if (CanReduce && (Options.IsCpuDevice || !CanBeAtomic)) {
      Facts.ArrayReductions.push_back({Op, &V, *V.Bounds});
      return true;
    }
    for (const Stmt *S : Uses)
      if (!llvm::is_contained(Facts.Atomics, accessOf(S).Update))
        Facts.Atomics.push_back(accessOf(S).Update);
    Scattered.push_back(&V);
    return true;
  }

  /// Reduces `total[0] += x`, where the loop touches no other element.
  bool tryElementReduction(const Accesses &Uses) {
    const std::optional<ReductionOp> Op = commonOperator(Uses);
    const Place &At = accessOf(Uses.front()).At;
    auto IsInvariant = [&](const Expr &E) {
      return !E.hasUnknown() && !E.anySymbol([&](const Symbol &S) {
        return S.DefinedAt && L.contains(*S.DefinedAt);
      });
    };
    if (!Op || !canShadow(*At.Var, L) || At.Var->Type.IsComplex ||
        !llvm::all_of(At.Subscripts, IsInvariant) ||
        !llvm::all_of(Uses,
                      [&](const Stmt *S) { return accessOf(S).At == At; }) ||
        !launchOnlyFor(*Uses.front()))
      return false;
    reduce(*Op, Uses);
    return true;
  }

  /// Reduces `total[k] += x`, where the loop touches only a few elements.
  bool trySectionReduction(const Variable &V, const Accesses &Uses) {
    constexpr int64_t MostElements = 32;
    const std::optional<ReductionOp> Op = commonOperator(Uses);
    if (!Op || !canShadow(V, L) || !findsIdioms() ||
        !(*Op == ReductionOp::Add ||
          (V.Type.isIntegral() && *Op != ReductionOp::And &&
           *Op != ReductionOp::Or)))
      return false;
    RunAnalysis Run(M.solver(), L);
    const std::optional<Footprint> Used = Run.footprint(Uses, V.Bounds);
    if (!Used || Used->Pieces.size() != 1)
      return false;
    const Interval Part = Used->Pieces.front().Touched;
    const Expr Elements =
        Part.length() * truncDiv(V.rowBytes(), V.Type.Bits / 8);
    if (!Part.First.constant() || !atMost(Elements, MostElements).isTrue() ||
        (!V.Bounds &&
         !llvm::all_of(Uses,
                       [&](const Stmt *At) { return Run.isExact(*At); })) ||
        !launchOnlyFor(*Uses.front()))
      return false;
    if (mayReorder(*Op, *llvm::find_if(Uses, isWrite)))
      Facts.ArrayReductions.push_back({*Op, &V, Part});
    return true;
  }

  void array(const Variable &V, const Accesses &Uses) {
    if (isNamedPrivate(V) && tryPrivateArray(V))
      return;
    if (isTakenOnTrust(V, Uses))
      return;
    const bool Trusts = isTrusted(V, Uses);
    const Independence Test = testIndependence(L, Uses, M);
    if (!Test.When.isFalse()) {
      if (!Trusts)
        require(Facts.Requires, Test.When);
      return;
    }
    if (tryPrivateArray(V) || tryElementReduction(Uses) ||
        (Trusts && !Test.IsCertain) || tryScatter(V, Uses) ||
        trySectionReduction(V, Uses) ||
        (findsIdioms() && tryWorkArray(V, Uses)))
      return;
    if (findsIdioms() && !Test.IsCertain && isWorthInspecting(Uses, L)) {
      Facts.Inspected.push_back(&V);
      return;
    }
    const std::string Maybe = Test.IsCertain ? "" : "may ";
    const std::string Ending = Test.IsCertain ? "s" : "";
    std::vector<Note> Notes{
        {Test.Write->At, quoted(Test.Write) + " is written here"}};
    Remark Message = "different iterations " + Maybe + "write the same element";
    if (!isWrite(Test.Other)) {
      Message = Test.WriteIsFirst ? "an iteration " + Maybe + "read" + Ending +
                                        " what an earlier one wrote"
                                  : "an iteration " + Maybe + "overwrite" +
                                        Ending + " what an earlier one read";
      Notes.push_back(
          {Test.Other->At, "and read here as " + quoted(Test.Other)});
    } else if (Test.Other != Test.Write) {
      Notes.push_back({Test.Other->At, "and here as " + quoted(Test.Other)});
    }
    for (const Stmt *S : {Test.Write, Test.Other})
      if (accessOf(S).LeavesRow) {
        Notes.push_back({S->At, quoted(S) + " runs past the end of its row"});
        break;
      }
    if (!Test.IsCertain && !directive())
      Notes.push_back({L.At, "if the iterations are independent, add '#pragma "
                             "looplift parallel'"});
    block(Message, Notes, Test.IsCertain && (Trusts || !directive()));
    Facts.OnlyWritesCollide = isWrite(Test.Other);
  }

  bool isReplicated(const Variable &V) const {
    return llvm::is_contained(Scattered, &V) || Facts.Compacts ||
           llvm::any_of(Facts.Exits, std::mem_fn(&EarlyExit::IsMessage)) ||
           llvm::is_contained(Facts.Inspected, &V) ||
           llvm::any_of(Facts.WorkArrays,
                        [&](const WorkArray &W) { return W.Var == &V; }) ||
           llvm::any_of(
               Facts.ArrayReductions,
               [&](const ReductionClause &R) { return R.Var == &V; }) ||
           llvm::any_of(
               Facts.LastPrivate,
               [&](const LastValue &Last) { return Last.Var == &V; }) ||
           llvm::any_of(Facts.Reductions,
                        [&](const Reduction &R) { return R.At.Var == &V; });
  }

  Expr mayBeSame(const Variable &A, const Variable &B) {
    if (isReplicated(A) || isReplicated(B) || A.Rows ||
        A.RowShape != B.RowShape || A.Type.Name != B.Type.Name ||
        isTakenOnTrust(A, Arrays[&A]))
      return 0;
    // The usual stencil needs no solver: it reads a neighbour of what it
    // writes.
    const Symbol &Counter = *L.counting()->Counter;
    for (const Stmt *Write : llvm::make_filter_range(Arrays[&A], isWrite))
      for (const int Step : {-1, 1}) {
        Place Neighbour = accessOf(Write).At;
        Neighbour.Var = &B;
        for (Expr &Subscript : Neighbour.Subscripts)
          Subscript = Subscript.substitute(
              Counter, Expr(Counter) + L.counting()->Stride * Step);
        if (llvm::any_of(Arrays[&B],
                         [&](const Stmt *Other) {
                           return accessOf(Other).At == Neighbour &&
                                  &M.domain(*Other) == &M.domain(*Write);
                         }) &&
            !isConditional(*Write))
          return 0;
      }
    // Among many arrays, only an update in place is worth the solver's time.
    constexpr size_t Few = 8;
    if (Arrays.size() > Few && llvm::any_of(Arrays[&A], [&](const Stmt *Write) {
          return isWrite(Write) &&
                 llvm::none_of(Arrays[&B], [&](const Stmt *Other) {
                   return accessOf(Other).At.Subscripts ==
                          accessOf(Write).At.Subscripts;
                 });
        }))
      return 0;
    Accesses Joint = Arrays[&A];
    llvm::append_range(Joint, Arrays[&B]);
    // One array under two names does not have two pitches.
    if (strides(Joint) > std::max(strides(Arrays[&A]), strides(Arrays[&B])))
      return 0;
    return testIndependence(L, Joint, M).When;
  }

  size_t strides(const Accesses &Uses) {
    std::vector<Expr> Flat;
    for (const Stmt *At : Uses)
      Flat.push_back(M.subscripts(*At).back());
    return Delinearization::of(Flat, M).Strides.size();
  }

  void aliases() {
    std::vector<std::pair<const Variable *, bool>> Shared;
    for (const auto &[V, Uses] : Arrays)
      if (!llvm::is_contained(Facts.Private, V))
        Shared.emplace_back(V, llvm::any_of(Uses, isWrite));
    for (const auto &[A, WritesA] : Shared)
      for (const auto &[B, WritesB] : Shared) {
        if (!WritesA || A == B || (WritesB && B->Id < A->Id) ||
            !mayOverlap(*A, *B))
          continue;
        const bool Trusts = directive() ? !directive()->IsSimd &&
                                              !Options.Restructures &&
                                              isTrusted(*A, Arrays[A])
                                        : Vouched != nullptr;
        const bool NeedsTest = (!Trusts && !A->IsRestrict && !B->IsRestrict) ||
                               isReplicated(*A) || isReplicated(*B);
        if (NeedsTest)
          Facts.Aliases.push_back({A, B, mayBeSame(*A, *B)});
      }
  }

  const Stmt &L;
  const LoopPragma *Vouched;
  Liveness &Live;
  const AnalysisOptions &Options;
  Model M;
  llvm::MapVector<const Variable *, Accesses> Scalars, Arrays;
  std::vector<const Variable *> Scattered;
  LoopFacts Facts;
};

} // namespace

LoopFacts analyzeLoop(const Stmt &L, const LoopPragma *Vouched, Liveness &Live,
                      Solver &S, const AnalysisOptions &Options) {
  LoopFacts Facts;
  if (!S.attempt(
          [&] { Facts = LoopAnalysis(L, Vouched, Live, S, Options).run(); }))
    Facts.Blocker = {"its analysis exceeds the limit on effort"};
  return Facts;
}

} // namespace looplift
