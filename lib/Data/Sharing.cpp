// What keeps a data region from the bytes that are not its own to write.
#include "DataRegionBuilder.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

bool DataRegionBuilder::isShared(const Variable &V) const {
  return Index.File.MayShareMemory && !V.escapeInfo() && !V.IsScratch;
}

WriteBack
DataRegionBuilder::findWriteBack(const Variable &Origin, const Expr &WhenMapped,
                                 llvm::ArrayRef<const Stmt *> Accesses) {
  std::vector<const Stmt *> Writes;
  llvm::copy_if(Accesses, std::back_inserter(Writes),
                [](const Stmt *At) { return At->as<Access>()->IsWrite; });
  // Under a data manager, a later kernel may write it.
  if (isShared(Origin) &&
      (!Writes.empty() || Result.Is != DataRegion::Kind::Own))
    return WriteBack::Changes;
  const bool IsWritable =
      (Origin.IsOwnObject &&
       (Origin.Is == Variable::Kind::Pointer || !Origin.IsConstant)) ||
      (Origin.Within && Origin.Within->IsStorage) || Origin.IsScratch ||
      isWholeBlock(Origin);
  if (Writes.empty() || IsWritable)
    return WriteBack::All;
  Expr IsWritten = 0;
  for (const Occasion &Each : occasionsOf(Origin, Writes)) {
    IsWritten = either(IsWritten, Analysis.whenCertain(Each));
    if (S.implies(both(Entered, WhenMapped), IsWritten)) {
      require(Requires, Entered);
      return WriteBack::All;
    }
  }
  return WriteBack::Differences;
}

void DataRegionBuilder::settleSharing() {
  const bool Pauses = llvm::any_of(Result.Steps, [](const HostStep &Step) {
    return llvm::any_of(Step.After, [](const Transfer &T) {
      return T.Is == Transfer::Kind::Resume;
    });
  });
  for (Section &Part : Result.Sections) {
    Result.IsShared |= isShared(*Part.Array);
    // All of it is the region's own, until others get to run.
    if (Result.Is == DataRegion::Kind::Own && !Part.CopiesIn && !Pauses &&
        Part.Returns == WriteBack::Changes)
      Part.Returns = WriteBack::All;
  }
  for (RowSection &Part : Result.Rows)
    if (Result.Is == DataRegion::Kind::Own && !Part.IsWritten)
      Part.Returns = WriteBack::All;

  auto Note = [&](const Variable &V) {
    if (V.Within || !(V.IsGlobal || V.IsReference))
      Result.MapsLocals = true;
    else if (Index.isVisible(V, *Run.First))
      Result.MappedVariables.insert(&V);
  };
  Result.MapsLocals = !Result.Rows.empty();
  for (const KernelLaunch &L : Result.Launches) {
    Result.MapsLocals |= L.Of->isOrdered();
    for (const Reduction &Sum : L.Of->Facts.Reductions) {
      Result.MapsLocals |= Sum.IsScaled;
      if (Sum.At.isVariable())
        Note(*Sum.At.Var);
    }
    for (const LastValue &Last : L.Of->Facts.LastPrivate) {
      Result.MapsLocals = true;
      Note(*Last.Var);
    }
    for (const Capture &C : L.Captures)
      if (!C.Section && C.Var->Is != Variable::Kind::Pointer)
        Note(*C.Var);
    for (const LinkedGlobal &Global : L.Globals)
      Note(*Global.Var);
    Result.IsShared |= Index.File.MayShareMemory && !L.Globals.empty();
  }
  for (const Variable *Global : Result.Globals)
    Note(*Global);
}

} // namespace looplift
