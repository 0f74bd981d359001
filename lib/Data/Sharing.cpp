// What keeps a data region from the bytes that are not its own to write.
#include "Draft.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool isShared(const Draft &D, const Variable &V) {
  return D.Index.File.MayShareMemory && !V.escapeInfo() && !V.IsScratch;
}

WriteBack findWriteBack(Draft &D, const Variable &Origin,
                        const Expr &WhenMapped,
                        llvm::ArrayRef<const Stmt *> Accesses) {
  std::vector<const Stmt *> Writes;
  llvm::copy_if(Accesses, std::back_inserter(Writes),
                [](const Stmt *At) { return At->as<Access>()->IsWrite; });
  // Under a data manager, a later kernel may write it.
  if (isShared(D, Origin) &&
      (!Writes.empty() || D.Result.Is != DataRegion::Kind::Own))
    return WriteBack::Changes;
  const bool IsWritable =
      (Origin.IsOwnObject &&
       (Origin.Is == Variable::Kind::Pointer || !Origin.IsConstant)) ||
      (Origin.Within && Origin.Within->IsStorage) || Origin.IsScratch ||
      isWholeBlock(D, Origin);
  if (Writes.empty() || IsWritable)
    return WriteBack::All;
  Expr IsWritten = 0;
  for (const Occasion &Each : occasionsOf(D, Origin, Writes)) {
    IsWritten = either(IsWritten, D.Analysis.whenCertain(Each));
    if (D.S.implies(both(D.Entered, WhenMapped), IsWritten)) {
      require(D.Requires, D.Entered);
      return WriteBack::All;
    }
  }
  return WriteBack::Differences;
}

void settleSharing(Draft &D) {
  const bool Pauses = llvm::any_of(D.Result.Steps, [](const HostStep &Step) {
    return llvm::any_of(Step.After, [](const Transfer &T) {
      return T.Is == Transfer::Kind::Resume;
    });
  });
  for (Section &Part : D.Result.Sections) {
    D.Result.IsShared |= isShared(D, *Part.Array);
    // All of it is the region's own, until others get to run.
    if (D.Result.Is == DataRegion::Kind::Own && !Part.CopiesIn && !Pauses &&
        Part.Returns == WriteBack::Changes)
      Part.Returns = WriteBack::All;
  }
  for (RowSection &Part : D.Result.Rows)
    if (D.Result.Is == DataRegion::Kind::Own && !Part.IsWritten)
      Part.Returns = WriteBack::All;

  auto Note = [&](const Variable &V) {
    if (V.Within || !(V.IsGlobal || V.IsReference))
      D.Result.MapsLocals = true;
    else if (D.Index.isVisible(V, *D.Run.First))
      D.Result.MappedVariables.insert(&V);
  };
  D.Result.MapsLocals = !D.Result.Rows.empty();
  for (const KernelLaunch &L : D.Result.Launches) {
    D.Result.MapsLocals |= L.Of->isOrdered() || !L.Of->isPlain();
    for (const Reduction &Sum : L.Of->Facts.Reductions) {
      D.Result.MapsLocals |= Sum.IsScaled;
      if (Sum.At.isVariable())
        Note(*Sum.At.Var);
    }
    for (const LastValue &Last : L.Of->Facts.LastPrivate) {
      D.Result.MapsLocals = true;
      Note(*Last.Var);
    }
    for (const Capture &C : L.Captures)
      if (!C.Section && C.Var->Is != Variable::Kind::Pointer)
        Note(*C.Var);
    for (const LinkedGlobal &Global : L.Globals)
      Note(*Global.Var);
    D.Result.IsShared |= D.Index.File.MayShareMemory && !L.Globals.empty();
  }
  for (const Variable *Global : D.Result.Globals)
    Note(*Global);
}

} // namespace looplift
