// Writes a call such as std::transform or memcpy as a loop.
#include "Kernels.h"

namespace looplift {

/// The element of the range that starts at \p First, in one iteration of \p L.
static std::string element(const Stmt &L, const Place &First,
                           const Algorithm &Call) {
  const Expr Counter(*L.counting()->Counter);
  std::vector<Expr> Subscripts = First.Subscripts;
  const std::string &Name = First.Var->table().Name;
  if (Call.RowLength != 1 && Subscripts.size() > 1)
    return llvm::formatv("(&{0})[{1}]", subscripted(Name, Subscripts),
                         toC(Counter));
  Subscripts.back() = Subscripts.back() + Counter;
  return subscripted(Name, Subscripts);
}

void editAlgorithm(const Stmt &L, Edits &Text, Code &Before) {
  const Algorithm &Call = *L.loop().Library;
  const InductionInfo &C = *L.counting();
  Expr End = withoutAssumptions(C.Limit + 1) * Call.RowLength;
  if (isLoaded(End)) {
    Before += "const long looplift_count = " + toC(End) + ";";
    End = local("looplift_count");
  }
  Text.replace(L.loop().Header,
               format("for (long {0} = {2}; {0} < {1}; ++{0}) ",
                      C.Counter->Var->Name, toC(End),
                      toC(C.Start * Call.RowLength)));
  const Span Body = L.body().spelling().Text;
  for (const auto &[I, Piece] : llvm::enumerate(Call.Pieces)) {
    std::string New;
    for (size_t At = 0; At < Piece.size(); ++At)
      New += Piece[At] == '$' ? element(L, Call.Ranges[Piece[++At] - '0'], Call)
                              : std::string{Piece[At]};
    Text.replace(
        {I == 0 ? Body.Begin : Call.Operands[I - 1].End,
         I == Call.Operands.size() ? Body.End : Call.Operands[I].Begin},
        New);
  }
}

Code asExpression(const Module &File, const Stmt &L, const Code &Statement) {
  const Algorithm &Call = *L.loop().Library;
  const Variable &Sum = *Call.Result;
  return enclosed(
      "__extension__ ({",
      {format("{0} {1} = {2};", Sum.Type.Name, Sum.Name,
              Call.Start.empty() ? "0" : File.Source.slice(Call.Start)),
       Statement, Sum.Name + ";"},
      "})");
}

} // namespace looplift
