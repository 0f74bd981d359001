// What a kernel cannot contain, and which arrays cannot be copied for one.
#include "looplift/Analysis/Footprint.h"
#include "looplift/Analysis/Parallelism.h"
#include "looplift/Analysis/Slice.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static unsigned nestDepth(const Stmt &L) {
  unsigned Depth = loopDepth(L);
  for (const Stmt *S = L.Parent; S; S = S->Parent)
    Depth += S->as<Loop>() ? 1 : 0;
  return Depth;
}

static Reason because(Remark Message, const Stmt &At) {
  return {std::move(Message), {{At.At, "that happens here"}}};
}

bool needsNewHeader(const Stmt &L) {
  const InductionInfo *C = L.counting();
  auto NamesObject = [](const Stmt &S) {
    const MemberRef *M = S.as<MemberRef>();
    return M &&
           (M->Steps.empty() || M->Steps.back().Of->IsObject ||
            M->Steps.back().Of->Within || !M->Steps.back().Of->Parts.empty());
  };
  return L.loop().Range || L.loop().Library || L.loop().IsRebuilt ||
         findIn(L.init(), NamesObject) || findIn(L.test(), NamesObject) ||
         findIn(L.increment(), NamesObject) ||
         (C && !L.loop().IrregularTest.empty() &&
          C->Limit.anySymbol([](const Symbol &S) {
            return S.Var->LoadedFrom || S.Var->Within;
          }));
}

/// Whether a kernel can spell \p First without reading the host's memory.
static bool isPlainStart(const Place &First) {
  const Variable &Array = First.Var->table();
  return !Array.IsTemporary && !Array.IsIterator && !Array.HasClassRows &&
         (!First.Var->Rows ||
          (!Array.Within && Array.Type.Is == ValueType::Kind::Pointer)) &&
         llvm::all_of(First.Subscripts, [](const Expr &E) {
           return isNameable(E) && !isLoaded(E);
         });
}

/// Whether the host can do \p A, a part of the initialiser of \p L, for a
/// kernel.
static bool canRunAhead(const Access &A, const Stmt &L) {
  const Variable *V = A.At.Var;
  if (!A.At.isVariable() || !A.IsWrite || V->IsTemporary)
    return A.At.isVariable();
  return !V->Within &&
         (V->Is == Variable::Kind::Scalar || L.loop().induction(V) ||
          !findIn<Access>(L.body(),
                          [&](const Access &Use) { return Use.At.Var == V; }));
}

static bool canBeRestated(const Induction &Each) {
  return isNameable(Each.Step) && isNameable(Each.Lead) &&
         (!Each.Start.Var ||
          (isPlainStart(Each.Start) && !Each.Start.Var->Rows));
}

std::optional<Reason> headerObstacle(const Stmt &L) {
  const Loop &Form = L.loop();
  const InductionInfo *C = L.counting();
  if (!C || !Form.WhyUncounted.empty())
    return Reason{Form.WhyUncounted};
  if (!Form.WhyNotCanonical.empty() && !Form.IsRebuilt)
    return Reason{Form.WhyNotCanonical};
  if (Form.IsRecounted && !Form.IsRebuilt)
    return Reason{"its header is in a macro, and has no counter"};
  if (C->Counter->Var->IsReference)
    return Reason{"its counter is a reference"};
  auto IsInner = [&](const Symbol &S) {
    return S.DefinedAt && L.contains(*S.DefinedAt);
  };
  if (C->Start.hasUnknown() || C->Start.anySymbol(IsInner))
    return Reason{"its first value is not known before it starts"};
  for (const Stmt *Part : {&L.init(), &L.test(), &L.increment()})
    if (const Stmt *Write = findIn<Access>(*Part, [&](const Access &A) {
          if (Form.IsRebuilt && Part == &L.init())
            return !canRunAhead(A, L);
          return A.IsWrite && A.At.Var != C->Counter->Var &&
                 !(Form.IsRebuilt && Form.induction(A.At.Var)) &&
                 !(A.At.Var && A.At.Var->IsTemporary && !isOuter(*A.At.Var, L));
        }))
      return because("its header changes more than the counter", *Write);
  if (needsNewHeader(L) &&
      ((Form.Header.empty() &&
        (Form.Range || !L.Source || !L.Source->InMacro)) ||
       !isNameable(C->Start) || !isNameable(C->Limit) ||
       !isNameable(C->Stride) ||
       (Form.Range && !llvm::all_of(Form.Range->First.Subscripts, isNameable))))
    return Reason{
        "its header uses objects, and cannot be written without them"};
  for (const Induction &Each : Form.Inductions)
    if (!canBeRestated(Each))
      return Reason{"how " + quote(Each.Var->Name) +
                    " moves cannot be written in a kernel"};
  if (Form.Library && !llvm::all_of(Form.Library->Ranges, isPlainStart))
    return Reason{"where its ranges start cannot be written in a kernel"};
  if (!Form.IrregularTest.empty() && !isNameable(C->Limit))
    return Reason{"its test is not of the form 'counter < bound'"};
  return std::nullopt;
}

static std::optional<Reason>
accessObstacle(const Stmt &L, const Stmt &At, const Access &A,
               const llvm::DenseSet<const Variable *> &Assigned,
               const AnalysisOptions &Options) {
  const Variable *V = A.At.Var;
  const Remark Quoted = quote(A.Text);
  if (!V || (A.At.isElement() && V->Is == Variable::Kind::Pointer &&
             (V->IsTemporary || !isOuter(*V, L) ||
              Assigned.contains(&V->table()) || V->IsIterator)))
    return because(V && isOuter(*V, L) && Assigned.contains(&V->table())
                       ? "it changes where " + quote(V->table().Name) +
                             " points"
                       : "the array behind " + Quoted + " cannot be traced",
                   At);
  if ((A.Type.Is == ValueType::Kind::Floating
           ? A.Type.Bits > 64
           : A.Type.IsComplex && A.Type.Bits > 128) &&
      !Options.IsCpuDevice)
    return because(Quoted + " has a floating-point type that GPUs lack", At);
  if (!isOuter(*V, L))
    return std::nullopt;
  if (V->IsReference && V->Scope)
    return because("it uses the reference " + quote(V->Name) +
                       ", which the region declares outside it",
                   At);
  if (A.At.isElement() && A.IsWrite && A.Type.HoldsAddress)
    return because("it stores an address in " + Quoted, At);
  if (!V->Type.IsPlainData &&
      (A.At.isElement() ? !A.Type.IsPlainData
                        : V->Is == Variable::Kind::Scalar))
    return because("it uses " + quote(V->Name) +
                       ", an object that cannot be copied to a device",
                   At);
  if (A.At.isElement() && !V->Rows &&
      llvm::any_of(V->RowShape, [](const Expr &E) { return E.hasUnknown(); }))
    return because("the row length of " + quote(V->Name) + " is unknown", At);
  return std::nullopt;
}

/// What the user's own OpenMP directives at and in \p L rule out.
static std::optional<Reason> directiveObstacle(const Stmt &L) {
  const LoopPragma &Own = L.loop().Pragma;
  if (Own.Left)
    return Own.Left->Why;
  std::optional<Reason> Found;
  walk(L.body(), [&](const Stmt &S) {
    const Access *A = S.as<Access>();
    if (S.as<Loop>() && S.loop().Pragma.isOwnKernel())
      Found = because("it launches a 'target' kernel", S);
    else if (Own.OpenMP && A && A->IsWrite && A->At.isElement() &&
             llvm::is_contained(Own.OpenMP->InOnly, A->At.Var->root().Name))
      Found = because("it writes " + quote(A->At.Var->Name) +
                          ", which its map does not copy back",
                      S);
  });
  return Found;
}

/// Whether the variables that \p L, its callees and its `private` clause give
/// each thread fit on that thread's stack.
static std::optional<Reason> stackObstacle(const Stmt &L,
                                           const AnalysisOptions &Options) {
  // A GPU's driver sets the frame aside for every thread that can be resident,
  // which for 64 KiB is 17 GiB of an H100. AMD's limit is 128 KiB.
  const int64_t LimitKibibytes = Options.IsCpuDevice ? 1024 : 64;
  // The frontend makes a callee's variables anew for each call, but they take
  // turns on the stack.
  std::map<std::pair<std::string, int64_t>, const Stmt *> Frame;
  forEach<Access>(L, [&](const Stmt &At, const Access &A) {
    const Variable *V = A.At.Var;
    while (V && V->Within && V->Within->Is == Subobject::Kind::Member &&
           !V->Within->IsStorage &&
           (V->Is != Variable::Kind::Pointer || V->Within->IsEmbedded))
      V = V->Within->Owner;
    if (V && !V->Within && !V->IsReference &&
        (!isOuter(*V, L) || llvm::is_contained(L.loop().Pragma.Private, V)))
      Frame.try_emplace({V->Name, V->Bytes}, &At);
  });
  int64_t Bytes = 0;
  for (const auto &[Variable, Use] : Frame)
    Bytes += Variable.second;
  if (Bytes <= LimitKibibytes * 1024)
    return std::nullopt;
  const auto &[Largest, Use] = *std::ranges::max_element(
      Frame, {}, [](const auto &Each) { return Each.first.second; });
  return Reason{"each iteration has " + std::to_string((Bytes + 1023) / 1024) +
                    " KiB of variables, and a thread's stack takes " +
                    std::to_string(LimitKibibytes) + " KiB",
                {{Use->At, "the largest is used here, as " +
                               quote(Use->as<Access>()->Text)}}};
}

std::optional<Reason> findObstacle(const Stmt &L,
                                   const AnalysisOptions &Options) {
  if (std::optional<Reason> Why = directiveObstacle(L))
    return Why;
  if (nestDepth(L) > MaxNestDepth)
    return Reason{"its nest is more than " + std::to_string(MaxNestDepth) +
                  " loops deep"};
  std::optional<Reason> Found;
  LoopFacts Own;
  if (!Options.Splits)
    Own.Exits = findExits(L);
  // An effect often explains a header that seems not to count.
  findIn(L, [&](const Stmt &S) {
    const Effect *E = S.as<Effect>();
    const bool IsDropped =
        E && E->Compares && L.loop().IsRebuilt && L.test().contains(S);
    if (E && !IsDropped && !Own.leavesToHost(S) && !E->NeedsNewGcc &&
        !E->NeedsSplitDirective && !(E->RunsOnCpuDevice && Options.IsCpuDevice))
      Found = because("it " + E->What, S);
    return Found.has_value();
  });
  if (!Found)
    Found = headerObstacle(L);
  if (!Found && Options.Splits && !L.loop().isPlain())
    Found = Reason{"--mpi splits only loops that move nothing but a counter"};
  llvm::DenseSet<const Variable *> Assigned;
  forEach<Access>(L, [&](const Stmt &, const Access &A) {
    if (A.IsWrite && A.At.isVariable())
      Assigned.insert(A.At.Var);
  });
  forEach<MemberRef>(L, [&](const Stmt &S, const MemberRef &M) {
    if (!Found && M.Steps.empty() &&
        llvm::any_of(Assigned,
                     [&](const Variable *V) { return V->isUnder(*M.Named); }))
      Found = because("it changes the global variable " + quote(M.Named->Name) +
                          ", which a called function uses",
                      S);
  });
  findIn(L, [&](const Stmt &S) {
    if (Found || Own.leavesToHost(S))
      return Found.has_value();
    if (const Access *A = S.as<Access>())
      Found = accessObstacle(L, S, *A, Assigned, Options);
    else if (const Jump *J = S.as<Jump>();
             J && (jumpsOutOf(S, L) ||
                   (J->Target == &L && J->Is == Jump::Kind::Break)))
      Found = because("it may end early", S);
    return Found.has_value();
  });
  return Found ? Found : stackObstacle(L, Options);
}

static Reason needsExtent(const Variable &V, const Stmt &At,
                          const std::string &Why) {
  return {"the extent of " + quote(V.Name) + " is unknown",
          {{At.At, quote(At.as<Access>()->Text) + " " + Why},
           {At.At, "add 'extent(" + V.Name +
                       "[first:length])' to the region's pragma"}},
          &V};
}

std::optional<Reason> checkExtents(const Stmt &L, const LoopFacts &Facts,
                                   Solver &S, const AnalysisOptions &Options) {
  RunAnalysis Run(S, L);
  llvm::MapVector<const Variable *, std::vector<const Stmt *>> Unbounded;
  forEach<Access>(L, [&](const Stmt &At, const Access &A) {
    if (!A.At.isElement() || !isOuter(*A.At.Var, L) ||
        llvm::is_contained(Facts.Private, A.At.Var) || Facts.leavesToHost(At))
      return;
    // This notes the assumptions of the loops around it.
    Run.doubtAbout(At);
    if (!A.At.Var->Bounds && !A.At.Var->Rows)
      Unbounded[A.At.Var].push_back(&At);
  });
  for (const auto &[V, Uses] : Unbounded) {
    if (Run.footprint(Uses, std::nullopt))
      continue;
    // The size of a block from malloc() costs less than an inspection.
    const bool Inspects =
        !Options.Splits && !(V->FromHeap && V->FromHeap->GivesBounds &&
                             V->FromHeap->Unless.empty() && !V->IsTemporary);
    const auto Culprit = llvm::find_if(Uses, [&](const Stmt *At) {
      return !Run.footprint(At, std::nullopt) &&
             !(Inspects && canBeInspected(*At, L));
    });
    if (Inspects && Culprit == Uses.end())
      continue;
    const Stmt &At = Culprit == Uses.end() ? *Uses.front() : **Culprit;
    return needsExtent(
        *V, At,
        At.as<Access>()->LeavesRow
            ? "runs past the end of its row"
            : "has a subscript whose range cannot be worked out");
  }
  if (!Run.assumptions())
    return Reason{"its index arithmetic may wrap around"};
  return std::nullopt;
}

} // namespace looplift
