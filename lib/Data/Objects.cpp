// What a data region maps for the sake of the objects and globals that its
// kernels use.
#include "Locals.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether \p Run may store into the member \p V, whichever object it is in by
/// then.
static bool isAssignedIn(const Variable &V, StmtRun Run) {
  return findIn<Access>(Run, [&](const Access &A) {
    return A.IsWrite && !A.IsRebinding &&
           (!A.At.Var || (A.At.isVariable() && mayBeSame(V, *A.At.Var)));
  });
}

/// Maps the objects that are used where they are, and checks the arrays that
/// proxy objects copy.
static bool placeObjects(Draft &D, KernelLaunch &L) {
  const Stmt &Loop = L.Of->loop();
  for (const ProxyObject &Object : L.ProxyObjects) {
    for (const ProxyObject::Field &F : Object.Fields) {
      const Variable &V = *F.Value;
      const bool IsArray = V.Within && V.Within->IsEmbedded;
      if (Object.Around && !IsArray && isAssignedIn(V, D.Run))
        return D.fail(&Loop,
                      quote(V.Name) +
                          " changes, and its object is mapped as a whole");
      if (const auto Part = llvm::find_if(
              D.Result.Sections,
              [&](const Section &Each) { return Each.Array == &V; });
          IsArray && !Object.Around && Part != D.Result.Sections.end() &&
          V.Bounds) {
        Part->Mapped.Pieces = {{1, *V.Bounds}};
        Part->CopiesIn = true;
      }
    }
    if (!Object.Around)
      continue;
    for (const Variable *Origin : D.Pointers.of(*Object.Around->Value, Loop))
      if (const Enclosure New{Origin, Object.Around->Offset, Object.Bytes};
          !llvm::is_contained(D.Result.Enclosures, New))
        D.Result.Enclosures.push_back(New);
  }
  return true;
}

static bool linkGlobals(Draft &D, KernelLaunch &L) {
  for (const LinkedGlobal &Global : L.Globals)
    for (Section &Part : D.Result.Sections) {
      const Variable &Array = *Part.Array;
      if (!Array.Within || !Array.Within->IsEmbedded ||
          !Array.isUnder(*Global.Var))
        continue;
      if (Array.Bytes != Global.Var->Bytes || !Array.Bounds)
        return D.fail(&L.Of->loop(), "a called function uses the global " +
                                         quote(Global.Var->Name) +
                                         ", which holds the array " +
                                         quote(Array.Name));
      // The global's own mapping then finds all of it there.
      Part.Mapped.Pieces = {{1, *Array.Bounds}};
      Part.CopiesIn = true;
    }
  for (const LinkedGlobal &Global : L.Globals)
    for (const ProxyObject::Field &F : Global.Pointers)
      if (llvm::any_of(L.Captures, [&](const Capture &C) {
            return C.Var == F.Value && C.Base;
          }))
        return D.fail(&L.Of->loop(), "a called function uses " +
                                         quote(F.Value->Name) +
                                         ", which points into another array");
  llvm::erase_if(L.Globals, [&](const LinkedGlobal &Global) {
    const bool IsSteady = Global.Var->Is == Variable::Kind::Scalar &&
                          !Global.Var->IsObject &&
                          !D.Index.changesIn(*Global.Var, D.Run);
    if (IsSteady && !llvm::is_contained(D.Result.Globals, Global.Var))
      D.Result.Globals.push_back(Global.Var);
    return IsSteady;
  });
  return true;
}

/// LLVM forgets that a loop is `simd` for the loads of some inlined helpers,
/// and then tests each row for overlap. Finds the one array that such a loop
/// writes, if it is known to be apart from the others, and all is plain enough
/// for the loop to go in a lambda.
static const Variable *findUnaliased(const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  const LoopFacts &Facts = K.Facts;
  if (!Facts.Reductions.empty() || !Facts.Private.empty() ||
      !L.Globals.empty() || !L.OwnObjects.empty() ||
      llvm::any_of(L.LocalUses, [](const LocalUse &Each) {
        return Each.Use.Of->Lambda.has_value();
      }))
    return nullptr;
  std::set<const Variable *, ById> Written;
  std::set<const Variable *, ById> Used;
  const bool IsUnusual = findIn(K.loop(), [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Variable *V = A ? A->At.Var : nullptr;
    if (V && A->At.isElement())
      (A->IsWrite ? Written : Used).insert(V);
    return At.as<Effect>() ||
           (V && isOuter(*V, K.loop()) &&
            (V->IsGlobal || V->Rows || V->Is == Variable::Kind::Array ||
             (!V->Within &&
              (V->IsReference || V->Type.Is == ValueType::Kind::Other))));
  });
  const Variable *Target =
      IsUnusual || Written.size() != 1 ? nullptr : *Written.begin();
  auto IsApart = [&](const Variable *Other) {
    auto IsPair = [&](const AliasPair &P) {
      return P.Written == Target && P.Other == Other;
    };
    return Other == Target || !mayOverlap(*Target, *Other) ||
           llvm::any_of(Facts.Aliases, [&](const AliasPair &P) {
             return IsPair(P) && P.MayBeSame.isFalse();
           });
  };
  const bool IsInStandIn =
      llvm::any_of(L.ProxyObjects, [&](const ProxyObject &Object) {
        return !Object.Around &&
               llvm::any_of(Object.Fields, [&](const ProxyObject::Field &F) {
                 return F.Value == Target;
               });
      });
  return IsInStandIn && llvm::all_of(Used, IsApart) ? Target : nullptr;
}

bool findLocals(Draft &D) {
  for (KernelLaunch &L : D.Result.Launches) {
    // The locals are set just ahead of the kernel.
    const Stmt &Loop = L.Of->loop();
    auto IsHidden = [&](const Variable *V) {
      return V && V->Within && !V->IsTemporary && isOuter(*V, Loop) &&
             !D.Index.isVisible(*V, Loop) &&
             !D.fail(nullptr,
                     "another variable hides " + quote(V->root().Name));
    };
    if (findIn<Access>(Loop, [&](const Access &A) {
          return A.At.isVariable() &&
                 (IsHidden(A.At.Var) || IsHidden(A.At.Var->EqualTo));
        }))
      return false;
    if (std::optional<Failure> Why = chooseLocals(D.Index.File, D.Index.R, L))
      return D.fail(Why->At, Why->Message);
    if (D.Index.File.IsCxx11)
      L.Unaliased = findUnaliased(L);
    if (!placeObjects(D, L) || !linkGlobals(D, L))
      return false;
  }
  llvm::stable_sort(
      D.Result.Enclosures,
      [](const Enclosure &A, const Enclosure &B) { return A.Bytes > B.Bytes; });
  return true;
}

} // namespace looplift
