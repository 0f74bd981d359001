// Writes a call such as std::transform or memcpy as a loop.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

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

Lines Writer::writeAlgorithm(const Stmt &L, Lines &Before) {
  const Algorithm &Call = *L.loop().Library;
  const InductionInfo &C = *L.counting();
  Expr End = withoutAssumptions(C.Limit + 1) * Call.RowLength;
  if (End.anySymbol([](const Symbol &S) { return S.Var->LoadedFrom; })) {
    Before.emplace_back("const long looplift_count = " + toC(End) + ";");
    End = Expr::opaque("looplift_count", {});
  }
  Lines Added{llvm::formatv("for (long {0} = {2}; {0} < {1}; ++{0}) ",
                            C.Counter->Var->Name, toC(End),
                            toC(C.Start * Call.RowLength))
                  .str()};
  Text.replace(L.loop().Header, Added.back().Text);
  const Span Body = L.body().spelling().Text;
  for (const auto &[I, Piece] : llvm::enumerate(Call.Pieces)) {
    std::string Code;
    for (size_t At = 0; At < Piece.size(); ++At)
      Code += Piece[At] == '$'
                  ? element(L, Call.Ranges[Piece[++At] - '0'], Call)
                  : std::string{Piece[At]};
    Text.replace(
        {I == 0 ? Body.Begin : Call.Operands[I - 1].End,
         I == Call.Operands.size() ? Body.End : Call.Operands[I].Begin},
        Code);
    Added.emplace_back(Code);
  }
  return Added;
}

void Writer::encloseExpression(const Stmt &L) {
  const Algorithm &Call = *L.loop().Library;
  const Variable &Sum = *Call.Result;
  const std::string Start =
      Call.Start.empty() ? "0" : File.Source.slice(Call.Start).str();
  Text.surround(L.spelling().Text,
                {"__extension__ ({",
                 Sum.Type.Name + " " + Sum.Name + " = " + Start + ";"},
                {Sum.Name + "; })"}, Editor::Layer::Expression);
}

Lines original(StmtRun Code) {
  Lines Result{Line(Code.text())};
  if (Code.First->spelling().IsExpression) {
    Result.back().Text = ";";
    Result.insert(Result.begin(),
                  Code.First->loop().Library->Result->Name + " =");
  }
  return Result;
}

Lines asWritten(StmtRun Code) {
  Lines Result = original(Code);
  Result.back().HasDirectives = true;
  return Result;
}

} // namespace looplift
