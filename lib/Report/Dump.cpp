#include "looplift/Report/Dump.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static std::string countersOf(llvm::ArrayRef<const Stmt *> Loops) {
  return llvm::join(
      llvm::map_range(Loops, [](const Stmt *L) { return counterOf(*L).Name; }),
      " ");
}

static std::vector<std::string> linesOf(const Kernel &K) {
  std::vector<std::string> Lines;
  if (!K.Shape.IsRewritten)
    Lines.push_back(format(
        "order {0}, collapse {1}{2}{3}{4}{5}{6}", countersOf(K.Shape.Order),
        K.Shape.Collapse, K.Shape.Simd ? ", simd" : "",
        K.Shape.IsFlat ? ", linearized" : "",
        K.Shape.Streams ? ", streaming" : "", K.HasWideCounters ? ", wide" : "",
        K.Aligned ? ", aligned" : ""));
  for (const LoopNest &Nest :
       K.Shape.IsRewritten ? K.LoopNests : std::vector<LoopNest>{})
    Lines.push_back(format("nest: parallel ({0}), serial ({1}){2}",
                           countersOf(Nest.Shared), countersOf(Nest.Serial),
                           Nest.Tiled      ? ", gemm"
                           : Nest.Jammed   ? ", unroll and jam"
                           : Nest.Waves    ? ", wavefront"
                           : Nest.HasTiles ? ", tiled"
                                           : ""));
  if (K.Produces)
    Lines.push_back("contracts " + K.Produces->At.Var->Name);
  for (const Variable *V : K.Facts.Private)
    Lines.push_back("private " + V->Name);
  for (const Reduction &Sum : K.Facts.Reductions)
    Lines.push_back(format("reduction {0} {1}", spelling(Sum.Op), Sum.Text));
  for (const Expr &Condition : K.Facts.Requires)
    Lines.push_back("assumes " + toFormula(Condition));
  for (const AliasPair &Pair : K.Facts.Aliases)
    Lines.push_back(format("assumes {0} apart from {1}{2}", Pair.Written->Name,
                           Pair.Other->Name,
                           Pair.MayBeSame.isFalse() ? "" : ", or the same"));
  return Lines;
}

static std::string titleOf(const ScheduleNode &Node, const Schedule &Plan) {
  if (const auto *Launch = Node.as<ScheduleNode::Launch>())
    return "kernel " + Plan.Kernels[Launch->Kernel].Name;
  if (const TimeTiling *Tiles = Node.as<TimeTiling>())
    return Tiles->Overlapped ? format("overlapped tiles of {0} steps",
                                      Tiles->Overlapped->Steps)
                             : format("time tiles with slope {0}",
                                      Tiles->Shifts.Levels.front().Slope);
  return Node.as<ScheduleNode::Fusion>()         ? "fusion"
         : Node.as<ScheduleNode::SharedLaunch>() ? "shared launch"
                                                 : "host loop";
}

static std::string dumpChildren(const SourceText &Source, const Schedule &Plan,
                                const ScheduleNode &Parent,
                                const std::string &Indent) {
  std::string Text;
  for (const ScheduleNode &Node : Parent.Children) {
    Text += format("{0}{1} at line {2}\n", Indent, titleOf(Node, Plan),
                   Source.line(Node.Code.First->At));
    if (const auto *Launch = Node.as<ScheduleNode::Launch>())
      for (const std::string &Line : linesOf(Plan.Kernels[Launch->Kernel]))
        Text += Indent + "  " + Line + "\n";
    Text += dumpChildren(Source, Plan, Node, Indent + "  ");
  }
  return Text;
}

std::string dumpSchedule(const SourceText &Source, const Schedule &Plan) {
  return "region " + Plan.Of->Name + "\n" +
         dumpChildren(Source, Plan, Plan.Root, "  ");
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

std::string dumpData(const SourceText &Source, const RegionPlan &Plan) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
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
  return Text;
}

} // namespace looplift
