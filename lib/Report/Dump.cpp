#include "looplift/Report/Dump.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static std::string countersOf(llvm::ArrayRef<const Stmt *> Loops) {
  return llvm::join(
      llvm::map_range(Loops, [](const Stmt *L) { return counterOf(*L).Name; }),
      " ");
}

static void dumpKernel(const SourceText &Source, const Kernel &K,
                       llvm::raw_ostream &OS) {
  OS << "  kernel " << K.Name << " at line " << Source.line(K.loop().At)
     << '\n';
  if (!K.Shape.IsRewritten)
    OS << "    order " << countersOf(K.Shape.Order) << ", collapse "
       << K.Shape.Collapse << (K.Shape.Simd ? ", simd" : "")
       << (K.Shape.IsFlat ? ", linearized" : "")
       << (K.Shape.Streams ? ", streaming" : "") << '\n';
  for (const LoopNest &Nest :
       K.Shape.IsRewritten ? K.LoopNests : std::vector<LoopNest>{})
    OS << "    nest: parallel (" << countersOf(Nest.Shared) << "), serial ("
       << countersOf(Nest.Serial) << ")"
       << (Nest.Tiled    ? ", gemm"
           : Nest.Jammed ? ", unroll and jam"
                         : "")
       << (Nest.Waves ? ", wavefront" : "") << (Nest.HasTiles ? ", tiled" : "")
       << '\n';
  for (const Variable *V : K.Facts.Private)
    OS << "    private " << V->Name << '\n';
  for (const Reduction &Sum : K.Facts.Reductions)
    OS << "    reduction " << spelling(Sum.Op) << ' ' << Sum.Text << '\n';
  for (const Expr &Condition : K.Facts.Requires)
    OS << "    assumes " << toFormula(Condition) << '\n';
  for (const AliasPair &Pair : K.Facts.Aliases)
    OS << "    assumes " << Pair.Written->Name << " apart from "
       << Pair.Other->Name << (Pair.MayBeSame.isFalse() ? "" : ", or the same")
       << '\n';
}

void dumpKernels(const SourceText &Source, const RegionPlan &Plan,
                 llvm::raw_ostream &OS) {
  OS << "region " << Plan.Of->Name << '\n';
  for (const LoopVerdict &V : Plan.Kernels.Verdicts)
    if (V.Is >= LoopVerdict::Kind::Launches && V.Why)
      OS << "  host loop at line " << Source.line(V.Loop->At) << ": "
         << V.Why->Message.text() << '\n';
  for (const Kernel &K : Plan.Kernels.Kernels)
    dumpKernel(Source, K, OS);
}

static void dumpSection(const Section &Part, llvm::raw_ostream &OS) {
  const char *Way = Part.IsContracted ? "contracted"
                    : Part.CopiesIn   ? (Part.CopiesOut ? "tofrom" : "to")
                                      : (Part.CopiesOut ? "from" : "alloc");
  for (const Piece &P : Part.Mapped.Pieces)
    OS << "    " << Way << ' '
       << sectionText(Part.Array->Name, *Part.Array, P.Touched, toFormula)
       << (P.When.isTrue() ? "" : " if " + toFormula(P.When))
       << (Part.Doubt ? ", as far as it exists" : "") << '\n';
}

void dumpData(const SourceText &Source, const RegionPlan &Plan,
              llvm::raw_ostream &OS) {
  OS << "region " << Plan.Of->Name
     << (Plan.Data.Kept ? ", with a data manager\n" : "\n");
  for (const DataRegion &R : Plan.Data.DataRegions) {
    OS << "  data region from line " << Source.line(R.Code.text().Begin)
       << " to " << Source.line(R.Code.text().End) << '\n';
    for (const Expr &Test : R.Guard)
      OS << "    guard " << toFormula(Test) << '\n';
    for (const NoAliasCheck &Pair : R.NoAliasChecks)
      OS << "    guard " << Pair.A->Name << " apart from " << Pair.B->Name
         << (Pair.MayBeSame.isFalse() ? "" : ", or the same") << '\n';
    for (const Section &Part : R.Sections)
      dumpSection(Part, OS);
    for (const RowSection &Part : R.Rows)
      OS << "    " << (Part.IsWritten ? "tofrom" : "to") << " the rows of "
         << Part.Table->Name << '\n';
    for (const KernelLaunch &L : R.Launches)
      OS << (L.Produces ? "    fused " : "    launch ") << L.Of->Name << '\n';
    for (const HostStep &Step : R.Steps)
      OS << "    transfers for the host at line "
         << Source.line(Step.Code.First->At) << '\n';
    for (const TiledTimeLoop &Time : R.TimeTiled)
      OS << "    time tiling at line " << Source.line(Time.loop().At) << '\n';
  }
}

} // namespace looplift
