// Which part of each array a data region maps, and in which directions.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

constexpr int64_t SmallTableBytes = 256;

bool checkText(Draft &D) {
  for (const Stmt *End : {D.Run.First, D.Run.Last})
    if (!End->Source || !End->Source->IsEditable)
      return D.fail(End, "it shares a macro with other code");
  if (const Stmt *Barrier = findIn<Effect>(
          D.Run, [](const Effect &E) { return (E.IsBarrier || E.IsLabel); }))
    return D.fail(Barrier, "it " + Barrier->as<Effect>()->What);
  if (!D.Index.File.canRepeat(D.Run.text()))
    return D.fail(nullptr, "it has a preprocessor directive that defines, "
                           "includes, or pairs with one outside it");
  return true;
}

static bool isDeclaredIn(const Variable &V, StmtRun Run) {
  return V.DeclaredAt && Run.contains(V.DeclaredAt);
}

/// Given a section of a pointer that is not a plain local, Clang maps the
/// pointer as well, and never unmaps it.
static bool isMappedItself(const Variable &Pointer) {
  return (Pointer.IsGlobal || Pointer.IsReference) && !Pointer.Within;
}

/// The host statement in \p Run that gives \p Pointer a value that is not
/// known.
static const Stmt *lastChange(const Variable &Pointer, StmtRun Run) {
  const Stmt *Found = nullptr;
  walk(Run, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Effect *E = At.as<Effect>();
    if ((A && A->IsWrite && A->At == Place{&Pointer}) ||
        (E && E->IsOpaque && !Found))
      Found = &At;
  });
  return Found;
}

static bool groupAccesses(Draft &D, std::vector<Group> &Groups) {
  for (const Kernel &K : D.Kernels)
    if (findIn(K.loop(), [&](const Stmt &At) {
          const Access *A = At.as<Access>();
          if (!A || !A->At.isElement() || !isOuter(*A->At.Var, K.loop()) ||
              A->At.Var->Rows || K.Facts.leavesToHost(At) ||
              llvm::is_contained(K.Facts.Private, A->At.Var) ||
              (A->At.Var->Is == Variable::Kind::Array &&
               isDeclaredIn(*A->At.Var, D.Run)))
            return false;
          const std::vector<const Variable *> From =
              D.Pointers.of(*A->At.Var, K.loop());
          Group *Own = nullptr;
          for (const Variable *Origin : From) {
            if (!Origin || isDeclaredIn(*Origin, D.Run) ||
                Origin->RowShape != A->At.Var->RowShape)
              return !D.fail(lastChange(*A->At.Var, D.Run),
                             "where " + quote(A->At.Var->Name) +
                                 " points changes");
            if (!D.Index.isVisible(*Origin, *D.Run.First) ||
                (Origin->Is == Variable::Kind::Array &&
                 D.Index.isHiddenIn(*Origin, D.Run)))
              return !D.fail(nullptr,
                             "another variable hides " + quote(Origin->Name));
            const auto Known = llvm::find_if(Groups, [&](const Group &G) {
              return G.Members.contains(Origin);
            });
            if (Known == Groups.end()) {
              Own = Own ? Own : &Groups.emplace_back();
              Own->Members.insert(Origin);
            } else if (!Own) {
              Own = &*Known;
            } else if (Own != &*Known) {
              Own->Members.merge(Known->Members);
              llvm::append_range(Own->Accesses,
                                 std::exchange(Known->Accesses, {}));
            }
          }
          if (Own)
            Own->Accesses.push_back(&At);
          return false;
        }))
      return false;
  return true;
}

/// The host statement in \p Run on which the range of \p Access depends.
static const Stmt *whatVaries(const Stmt &Access, StmtRun Run) {
  const Stmt *Found = nullptr;
  auto Search = [&](const Expr &E) {
    E.anySymbol([&](const Symbol &Sym) {
      if (!Sym.isCounter() && Run.contains(Sym.DefinedAt))
        Found = Sym.DefinedAt;
      return false;
    });
  };
  Search(Access.as<looplift::Access>()->At.Subscripts.front());
  for (const Stmt *Up = &Access; !Found && Run.contains(Up); Up = Up->Parent)
    if (const InductionInfo *C = Up->counting())
      llvm::for_each(std::array{C->Start, C->Limit, C->Stride}, Search);
  return Found;
}

/// The serial program may leave a loop just where an array ends, which the
/// other iterations of a kernel know nothing of.
static bool findAhead(Draft &D, const Group &G,
                      llvm::MutableArrayRef<Section> Parts) {
  Footprint Ahead;
  for (const Stmt *At : G.Accesses) {
    const Kernel &K = kernelAround(D, *At);
    if (llvm::all_of(K.Facts.Exits, std::mem_fn(&EarlyExit::IsMessage)))
      continue;
    if (const std::optional<Footprint> Own =
            D.Analysis.footprint(At, std::nullopt))
      Ahead.add(*Own, D.S);
    else if (RunAnalysis(D.S, K.loop()).footprint(At, std::nullopt))
      return D.fail(At, "how far a search may get in " +
                            quote(Parts.front().Array->Name) +
                            " is not known in advance");
  }
  for (Section &Part : Parts)
    if (Part.mayShrink() || !Part.Mapped.covers(Ahead, D.S, D.Entered))
      Part.Ahead = Ahead.Pieces;
  return true;
}

static bool mapGroup(Draft &D, Group &G) {
  const Variable &First = **G.Members.begin();
  const bool SameBounds = llvm::all_of(
      G.Members, [&](const Variable *V) { return V->Bounds == First.Bounds; });
  const std::optional<Interval> Bounds =
      SameBounds ? First.Bounds : std::nullopt;
  std::optional<Footprint> Mapped = D.Analysis.footprint(G.Accesses, Bounds);
  const Stmt *Culprit = nullptr;
  auto FailAsUnknown = [&] {
    const Stmt *Cause = Culprit ? whatVaries(*Culprit, D.Run) : nullptr;
    return D.fail(Cause ? Cause : Culprit,
                  "the part of " + quote(First.Name) +
                      " that is used is not known in advance");
  };
  if (!Mapped) {
    G.IsUnbounded = true;
    Mapped.emplace();
    for (const Stmt *At : G.Accesses) {
      const std::optional<Footprint> Own = D.Analysis.footprint(At, Bounds);
      Culprit = Culprit || Own ? Culprit : At;
      if (!Own && !canBeInspected(*At, kernelAround(D, *At).loop()))
        return FailAsUnknown();
      Mapped->add(Own.value_or(Footprint{{pieceToBeSeen(D, *At)}, {}}), D.S);
    }
  }
  if (Mapped->Pieces.empty())
    return true;
  for (const Expr &Condition : Mapped->Requires)
    require(D.Requires, Condition);
  const bool IsWritten = llvm::any_of(
      G.Accesses, [](const Stmt *At) { return At->as<Access>()->IsWrite; });
  // A pointer that is used only under some test may well be null.
  const bool MayBeUnused = llvm::all_of(G.Accesses, [&](const Stmt *At) {
    const Stmt *Doubt = D.Analysis.doubtAbout(*At);
    return Doubt && !Doubt->as<Loop>();
  });
  for (const Variable *V : G.Members) {
    Section Part;
    Part.Array = V;
    Part.Mapped = *Mapped;
    // A formula for part of a small table would save nothing.
    if (!IsWritten && V->Is == Variable::Kind::Array && Bounds &&
        atMost(Bounds->length() * V->rowBytes(), SmallTableBytes).isTrue())
      Part.Mapped.Pieces = {{1, *Bounds}};
    // GCC misplaces a section of a linked array that does not start at its
    // beginning.
    if (V->IsLinked && V->Is == Variable::Kind::Array && V->Bounds)
      Part.Mapped.Pieces = {{1, *V->Bounds}};
    for (const Kernel &K : D.Kernels)
      for (const ReductionClause &Sum : K.Facts.ArrayReductions)
        if (llvm::is_contained(D.Pointers.of(*Sum.Var, K.loop()), V) &&
            Sum.Var->Bounds)
          Part.Mapped.Pieces = {{1, *Sum.Var->Bounds}};
    Part.IsWritten = IsWritten;
    Part.CopiesOut = IsWritten;
    Part.UsesCopy = V->Is == Variable::Kind::Pointer &&
                    (isMappedItself(*V) || D.Index.changesIn(*V, D.Run));
    D.Result.Sections.push_back(std::move(Part));
  }
  const auto Parts =
      llvm::MutableArrayRef(D.Result.Sections).take_back(G.Members.size());
  if (!findExistence(D, G, Parts) || !findAhead(D, G, Parts))
    return false;
  if (G.IsUnbounded &&
      !(Parts.front().Doubt && Parts.front().Doubt->IsUnbounded))
    return FailAsUnknown();
  for (Section &Part : Parts) {
    const Variable &V = *Part.Array;
    if (MayBeUnused && !Part.Doubt && V.Is == Variable::Kind::Pointer &&
        (V.Within || !V.IsOwnObject))
      for (const Piece &P : Mapped->Pieces)
        require(D.Requires, either(negation(P.When), truth(Expr(*V.Initial))));
    Part.Returns = findWriteBack(D, V, Mapped->whenTouched(), G.Accesses);
  }
  dropUnneededCopies(D, G, Parts);
  return true;
}

static void findUses(const Draft &D, KernelLaunch &L) {
  const Kernel &K = *L.Of;
  const bool HasLoops = findIn<Loop>(K.Nest.back()->body());
  for (const auto &[V, Own] : K.Summary.Arrays) {
    const auto &[All, Writes] = Own;
    unsigned Passes = (Writes > 0 ? 1 : 0) + (Writes < All.size() ? 1 : 0);
    for (const Variable *Origin : D.Pointers.of(*V, K.loop())) {
      if (!D.Result.section(Origin))
        continue;
      SectionUse &Use = L.Uses[Origin];
      Use.IsWritten |= Writes > 0;
      Use.PerIteration += HasLoops || Passes == 0 ? 0 : All.size();
      Use.Passes += std::exchange(Passes, 0);
    }
  }
}

static bool findCaptures(Draft &D, const Kernel &K) {
  KernelLaunch Own{&K, {}};
  auto IsPrivate = [&](const Variable *V) {
    return llvm::is_contained(K.Facts.Private, V);
  };
  auto IsWritten = [&](const Variable *V) {
    return findIn<Access>(K.loop(), [&](const Access &A) {
             return A.IsWrite && A.At.Var == V;
           }) != nullptr;
  };
  const bool Fails = findIn(K.loop(), [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Variable *V =
        A && !A->IsWrite && A->At.isVariable() ? A->At.Var : nullptr;
    // A pointer that moves is worked out from its array.
    const Induction *Moves = K.loop().loop().induction(V);
    const Place Pointee = Moves ? Place{} : A ? A->Pointee : Place{};
    V = Moves ? Moves->Start.Var : V;
    if (!V || !isOuter(*V, K.loop()) || IsPrivate(V) ||
        K.Facts.leavesToHost(At) ||
        llvm::any_of(Own.Captures,
                     [&](const Capture &C) { return C.Var == V; }))
      return false;
    if (V->Is == Variable::Kind::Scalar) {
      if (V->Type.Is == ValueType::Kind::Other && !IsWritten(V) && !V->OnDevice)
        Own.Captures.push_back({V});
      return false;
    }
    if (!V->Parts.empty() && !V->IsTestedForNull)
      return false;
    const Variable *Base = Pointee.Var ? Pointee.Var : V;
    // The runtime finds a row by the address of its first element.
    if (Base->Rows)
      return !Pointee.Subscripts.back().isFalse() &&
             !D.fail(&At, quote(V->Name) + " points into the middle of a row");
    if (Base->Is == Variable::Kind::Array && isDeclaredIn(*Base, D.Run)) {
      if (Base != V)
        return !D.fail(Base->DeclaredAt,
                       quote(Base->Name) + " is declared in it");
      Own.Captures.push_back({V, nullptr, nullptr, IsWritten(V)});
      return false;
    }
    const std::vector<const Variable *> From = D.Pointers.of(*Base, K.loop());
    const bool IsAtStart =
        !Pointee.Var || Pointee.Subscripts == std::vector<Expr>{0};
    const bool IsMapped = !From.empty() && D.Result.section(From.front());
    // Left to itself, OpenMP would copy a table that only dead code reads back
    // into read-only memory.
    if (IsMapped || V->Is == Variable::Kind::Pointer ||
        (V->IsConstant && !V->Within && !V->OnDevice))
      Own.Captures.push_back(
          {V, IsMapped ? From.front() : nullptr, IsAtStart ? nullptr : Base});
    return false;
  });
  findUses(D, Own);
  Own.IsOnGpu = D.Index.Plan.Options.RunsOnGpu;
  D.Result.Launches.push_back(std::move(Own));
  return !Fails;
}

static bool isAlwaysValid(const Section &Part) {
  const Variable &V = *Part.Array;
  return llvm::all_of(Part.Mapped.Pieces, [&](const Piece &P) {
    return P.When.isTrue() ||
           (V.Is == Variable::Kind::Array && (V.IsOwnObject || !V.Within) &&
            V.Bounds && (Part.CopiesIn || !Part.CopiesOut) &&
            atLeast(P.Touched.First, V.Bounds->First).isTrue() &&
            atMost(P.Touched.Last, V.Bounds->Last).isTrue() &&
            atLeast(P.Touched.length(), 1).isTrue());
  });
}

/// Decides how kernels name their sections, once the bounds are settled.
bool settleCaptures(Draft &D) {
  for (KernelLaunch &L : D.Result.Launches)
    for (Capture &C : L.Captures) {
      const Section *Part = D.Result.section(C.Section);
      if (!Part)
        continue;
      const bool IsPointer = C.Var->Is == Variable::Kind::Pointer;
      const bool LeadsInside = IsPointer ? !C.Base && Part->constantFirst() == 0
                                         : Part->isWholeArray();
      const bool IsReduced =
          llvm::any_of(
              L.Of->Facts.ArrayReductions,
              [&](const ReductionClause &Sum) { return Sum.Var == C.Var; }) ||
          llvm::any_of(L.Of->Facts.Reductions, [&](const Reduction &Sum) {
            return Sum.At.Var == C.Var;
          });
      C.IsExplicit = !LeadsInside || IsReduced ||
                     (IsPointer && (C.Var->IsLinked || C.Var->IsFolded));
      // Clang cannot link a reduction into a global array.
      C.IsShadowed = IsPointer ? C.IsExplicit &&
                                     (isMappedItself(*C.Var) || C.Var->IsFolded)
                               : IsReduced && C.Var->IsGlobal && !C.Var->Within;
      if (C.IsShadowed && C.Var->needsOwnName())
        return D.fail(&L.Of->loop(),
                      "it names the global pointer " + quote(C.Var->Name) +
                          " with its scope; a local copy would do");
    }
  return true;
}

bool findSections(Draft &D) {
  std::vector<Group> Groups;
  if (!groupAccesses(D, Groups))
    return false;
  assumeEntered(D);
  for (Group &G : Groups)
    if (!G.Members.empty() && !mapGroup(D, G))
      return false;
  if (!inspectIterations(D) || !findRows(D))
    return false;
  settleInspections(D);
  // With nothing to do, pointers may be null and lengths negative. A fixed part
  // of a declared array can be copied regardless.
  Expr AnyPiece = 0;
  for (Section &Part : D.Result.Sections)
    AnyPiece = either(AnyPiece, Part.Mapped.whenTouched());
  for (const RowSection &Part : D.Result.Rows)
    AnyPiece = either(AnyPiece,
                      Part.Levels.front().value_or(Footprint{}).whenTouched());
  if (D.Result.Rows.empty() && llvm::all_of(D.Result.Sections, isAlwaysValid))
    for (Section &Part : D.Result.Sections)
      for (Piece &P : Part.Mapped.Pieces)
        P.When = 1;
  else if (const Expr Any = D.S.simplify(AnyPiece, 1); !Any.hasUnknown())
    D.Result.HasData = Any;
  llvm::sort(D.Result.Sections, [](const Section &A, const Section &B) {
    return A.Array->Name < B.Array->Name;
  });
  return llvm::all_of(D.Kernels,
                      [&](const Kernel &K) { return findCaptures(D, K); });
}

} // namespace looplift
