// Recognises the nests that can run as a matrix product does: in panels that
// fit the caches, with a tile of sums in vector registers. Each sum keeps its
// order.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

/// Each takes a panel on the stack.
constexpr size_t MaxPacked = 2;

/// The rows that have a column, if the columns are a rectangle or a triangle.
static std::optional<Interval> rowsWithColumns(const Stmt &Rows,
                                               const Stmt &Columns) {
  Interval Result = positionsOf(Rows);
  const Interval Own = positionsOf(Columns);
  if (!stepOf(Own.First, Rows).isFalse() && !stepOf(Own.Last, Rows).isFalse())
    return std::nullopt;
  const Expr Spare = Own.Last - Own.First;
  const Expr Step = stepOf(Spare, Rows);
  const Expr AtZero = Spare - Step * positionIn(Rows);
  if (Step == 1)
    Result.First = maximum(Result.First, -AtZero);
  else if (Step == -1)
    Result.Last = minimum(Result.Last, AtZero);
  else if (!Step.isFalse())
    return std::nullopt;
  return Result;
}

/// Whether what is left of the update without its elements also works on
/// vectors of \p Type, with the same rounding.
static bool isPlainArithmetic(const Stmt &Update, const ValueType &Type,
                              const SourceText &Source) {
  const Span Whole = Update.spelling().Text;
  std::string Text = Source.slice(Whole).str();
  std::set<std::string> Scalars;
  forEach<Access>(Update, [&](const Stmt &, const Access &A) {
    if (A.At.isElement() && Whole.covers(A.Lvalue))
      std::fill_n(Text.begin() + (A.Lvalue.Begin - Whole.Begin),
                  A.Lvalue.End - A.Lvalue.Begin, ' ');
    else if (A.Type.Name == Type.Name && A.At.Var->Is == Variable::Kind::Scalar)
      Scalars.insert(A.At.Var->Within ? A.At.Var->Within->Label
                                      : A.At.Var->Name);
  });
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words, " \t\r\n+-*/=();");
  return llvm::all_of(Words, [&](llvm::StringRef Word) {
    constexpr size_t ExactDigits = 7;
    if (Scalars.contains(Word.str()))
      return true;
    const bool IsSingle = Word.consume_back("f");
    return !Word.empty() &&
           Word.find_first_not_of("0123456789.") == llvm::StringRef::npos &&
           (Word.contains('.') ? IsSingle || Type.Bits == 64
                               : Word.size() <= ExactDigits);
  });
}

/// Sorts the accesses of the update.
static bool classify(Gemm &P, const LoopNest &F, const Subject &In) {
  const Stmt *Write = findIn<Access>(*P.Update, [](const Access &A) {
    return A.IsWrite && !A.At.Var->IsTemporary;
  });
  if (!Write)
    return false;
  const Access &Sum = *Write->as<Access>();
  auto Follows = [](const Access &A, const Stmt &L) {
    return llvm::any_of(A.At.Subscripts,
                        [&](const Expr &E) { return !stepOf(E, L).isFalse(); });
  };
  const Stmt &Rows = *F.Shared.front();
  const Stmt &Columns = *F.Shared.back();
  return Sum.Type.Is == ValueType::Kind::Floating &&
         (Sum.Type.Bits == 32 || Sum.Type.Bits == 64) &&
         !Follows(Sum, *P.Depth) &&
         !findIn(*P.Update,
                 [&](const Stmt &At) {
                   const Access *A = At.as<Access>();
                   if (!A)
                     return At.as<Branch>() || At.as<Loop>() || At.as<Effect>();
                   if (A->At.isElement() &&
                       (A->Lvalue.empty() || A->Type.Name != Sum.Type.Name ||
                        !canRespell(At, In.Whole)))
                     return true;
                   if (A->At == Sum.At)
                     P.Sum.push_back(A);
                   else if (!A->At.isElement())
                     return A->IsWrite && !A->At.Var->IsTemporary;
                   else if (llvm::any_of(F.Body, [&](const Stmt *S) {
                              return storesTo(*S, *A->At.Var);
                            }))
                     return true;
                   else if (Follows(*A, Columns))
                     P.Packed.push_back(A);
                   else
                     P.Broadcast.push_back(A);
                   return false;
                 }) &&
         !P.Packed.empty() && P.Packed.size() <= MaxPacked &&
         llvm::none_of(P.Packed,
                       [&](const Access *A) { return Follows(*A, Rows); });
}

std::optional<Gemm> findProduct(const LoopNest &F, const UnrollAndJam &Lanes,
                                const Subject &In) {
  if (F.Shared.size() != 2 || F.Serial.size() + Lanes.Uniform.size() != 1)
    return std::nullopt;
  const Stmt &Rows = *F.Shared.front();
  Gemm P;
  P.Depth = F.Serial.empty() ? *Lanes.Uniform.begin() : F.Serial.front();
  const Statements Body = F.Serial.empty() ? statementsOf(*P.Depth) : F.Body;
  const std::optional<Interval> Filled = rowsWithColumns(Rows, *F.Shared[1]);
  if (Body.size() != 1 || !Filled || boundsFollow(*P.Depth, Rows) ||
      !countsUpByOne(Rows) || !countsUpByOne(*P.Depth))
    return std::nullopt;
  P.Update = Body.front();
  P.Rows = *Filled;
  if (!classify(P, F, In))
    return std::nullopt;
  const Access &Sum = *P.Sum.front();
  const std::vector<const Variable *> Passing =
      Sum.At.isVariable() ? std::vector{Sum.At.Var}
                          : std::vector<const Variable *>{};
  // The update names nothing but the sum that differs between iterations.
  const bool UsesLocals = findIn<Access>(*P.Update, [&](const Access &A) {
    return A.At.isVariable() && A.At != Sum.At &&
           A.Type.Is == ValueType::Kind::Floating &&
           !isOuter(*A.At.Var, In.Whole);
  });
  if (Lanes.Expanded != Passing || UsesLocals ||
      !isPlainArithmetic(*P.Update, Sum.Type, In.Options.File->Source))
    return std::nullopt;
  return P;
}

} // namespace looplift
