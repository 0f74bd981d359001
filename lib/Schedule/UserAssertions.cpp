#include "UserAssertions.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Warns of a variable that the directive shares, and that a kernel does not.
static void checkSharing(const Stmt &L, const Variable &V, const char *Remedy,
                         Schedule &Plan) {
  const Stmt *Write = findIn<Access>(L.body(), [&](const Access &A) {
    return A.IsWrite && A.At.Var == &V && !A.IsAtomic;
  });
  if (Write && !V.Within && !L.loop().Pragma.OpenMP->isPerThread(V))
    Plan.Diagnostics.push_back(
        {Diagnostic::Level::Warning,
         L.At,
         "race in an OpenMP loop: its threads share " + quote(V.Name),
         {{Write->At,
           std::string("it is written here; the kernel ") + Remedy}}});
}

void checkDirective(const Stmt &L, const LoopFacts &Facts, Schedule &Plan) {
  const OpenMPLoop &Own = *L.loop().Pragma.OpenMP;
  if (Own.IsSimd)
    return;
  if (Facts.Blocker) {
    if (Facts.IsDisproved)
      Plan.Races.try_emplace(Own.Construct,
                             Objection{Facts.OnlyWritesCollide
                                           ? Objection::Kind::Collision
                                           : Objection::Kind::Race,
                                       *Facts.Blocker, L.At});
    return;
  }
  for (const Stmt *Up = L.Parent; Up; Up = Up->Parent)
    if (Up->as<Loop>() && Up->loop().Pragma.OpenMP)
      return;
  for (const Stmt *Read : Facts.Unset)
    Plan.Diagnostics.push_back(
        {Diagnostic::Level::Warning,
         Read->At,
         "the private " + quote(Read->as<Access>()->At.Var->Name) +
             " may be read before its iteration writes it",
         {{L.At,
           "the result would then depend on how threads share this loop"}}});
  for (const Variable *V : Facts.Private)
    checkSharing(L, *V, "makes it private", Plan);
  for (const LastValue &Last : Facts.LastPrivate)
    checkSharing(L, *Last.Var, "makes it lastprivate", Plan);
  for (const Reduction &Sum : Facts.Reductions)
    checkSharing(L, *Sum.At.Var, "makes a reduction of it", Plan);
}

void reportLeftAlone(LoopVerdict &V, Schedule &Plan) {
  const Objection &Left = *V.Loop->loop().Pragma.Left;
  V.IsByChoice = Left.Is == Objection::Kind::ByChoice;
  if (V.IsByChoice)
    return;
  Plan.Diagnostics.push_back(
      {Left.Is == Objection::Kind::Race ? Diagnostic::Level::Error
                                        : Diagnostic::Level::Warning,
       V.Loop->At,
       (Left.Is == Objection::Kind::Obstacle ? "OpenMP loop stays as it is: "
                                             : "race in an OpenMP loop: ") +
           Left.Why.Message,
       Left.Why.Notes, true});
}

} // namespace looplift
