// Writes a kernel beside its serial loop, for the runtime to compare them.
#include "Directives.h"
#include "Writer.h"
#include "looplift/Schedule/Rewriting.h"
#include "looplift/Schedule/Variants.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

Lines noteScratch(const Module &File, const Region &Of, const Variable &Array,
                  const Helpers &Used) {
  if (!Used.checks() || !Array.IsScratch)
    return {};
  return {format("looplift_check_scratch({0}, {1}, {2});",
                 literal(File.Source.path()), Of.At, Array.Name)};
}

/// The initialiser of a looplift_layout. The instantiations of a template share
/// it, so it asks the compiler about \p Element, unless that is empty.
static std::string layoutText(const Region &Of, const Variable &V,
                              const std::string &Element, int Real) {
  constexpr size_t MostRows = 8;
  const bool IsNumber =
      V.Type.isIntegral() || V.Type.Is == ValueType::Kind::Floating;
  std::string Kind = V.Type.IsComplex       ? "'c'"
                     : !IsNumber            ? std::to_string(std::abs(Real))
                     : !V.Type.isIntegral() ? "'f'"
                     : V.Type.IsSigned      ? "'i'"
                                            : "'u'";
  if (IsNumber && Of.In && !Element.empty())
    Kind = "LOOPLIFT_KIND(" + Element + ")";
  std::vector<std::string> Row;
  if (!V.Rows && V.RowShape.size() <= MostRows &&
      llvm::all_of(V.RowShape, isNameable))
    for (const Expr &Length : V.RowShape)
      Row.push_back("(long)(" + toC(Length) + ")");
  return format("{{{0}, {1}, {2}, {3}, {{{4}}}",
                literal(Of.inUserTerms(V.Name)),
                Element.empty() ? std::to_string(V.Type.Bits / 8)
                                : "(long)sizeof(" + Element + ")",
                Kind, V.Is == Variable::Kind::Scalar ? 0 : Row.size() + 1,
                Row.empty() ? "0" : llvm::join(Row, ", "));
}

Lines Writer::layoutDefinitions() const {
  Lines Result;
  for (const auto &[V, Real] : Layouts)
    Result.emplace_back(
        format("const looplift_layout {0} = {1};",
               identifier("looplift_layout_", V->Name),
               layoutText(Of, *V, firstElement(V->Name, *V), Real)));
  return Result;
}

Lines Writer::describeForCheck(const Kernel &K, const KernelMemory &Each) {
  const Variable &V = *Each.Of;
  const Section *Part = Each.IsMapped ? R.section(&V) : nullptr;
  std::string How = Each.IsMapped ? "LOOPLIFT_IS_MAPPED" : "0";
  if (Part && Part->IsTable)
    How += " | LOOPLIFT_IS_TABLE";
  else if (Each.Use.IsWritten && Part && Part->Returns != WriteBack::All)
    How += " | (looplift_is_writable(" + known(*Part) +
           ") ? LOOPLIFT_IS_WRITTEN : 0)";
  else if (Each.Use.IsWritten)
    How += " | LOOPLIFT_IS_WRITTEN";
  if (V.HasExtent)
    How += " | LOOPLIFT_HAS_EXTENT";
  if (llvm::any_of(K.Facts.Reductions, [&](const Reduction &Sum) {
        return Sum.At.isVariable() && Sum.At.Var->isUnder(V) &&
               Sum.Op <= ReductionOp::Multiply;
      }))
    How += " | LOOPLIFT_IS_SUM";
  const std::string Layout = identifier("looplift_layout_", V.Name);
  const Line Call =
      format("looplift_check_add(&{0}, {1}, {2}, 0);", Layout, Each.Where, How);
  const int Real = realSize(V, K);
  if (Part) {
    Layouts[&V] = std::max(Layouts[&V], std::abs(Real));
    return {Call};
  }
  return inBlockWith(
      {format("const looplift_layout {0} = {1};", Layout,
              layoutText(Of, V, firstElement(Each.Name, V), Real))},
      {Call});
}

static bool isVouched(const Kernel &K) {
  return llvm::any_of(K.Nest, [](const Stmt *L) {
    return L->loop().Pragma.Is == LoopPragma::Kind::Parallel;
  });
}

/// Threads may happen to keep the serial order. Backwards, no dependence
/// survives, and a loop that is parallel does not notice.
void Writer::reverse(const Kernel &K) {
  Lines Mirrored{"{"};
  Lines Counters{"{"};
  for (const auto &[Index, L] : llvm::enumerate(K.Nest)) {
    if (!canRebuild(*L, K.loop(), {}, /*KeepsBody=*/true))
      return;
    const InductionInfo &C = *L->counting();
    const Expr Start = withoutAssumptions(C.Start);
    const Expr Travel = (tripCount(C) - 1) * withoutAssumptions(C.Stride);
    const std::string Name = format("looplift_mirror{0}", Index + 1);
    Mirrored.emplace_back(format(
        "const long {0} = (long)({1}) - (long){2};", Name,
        toC(Start * 2 + (C.Downward ? -Travel : Travel)), counterOf(*L).Name));
    Counters.emplace_back(counterAt(*L, Name));
  }
  append(Mirrored, Counters);
  Text.surround(K.Nest.back()->body().spelling().Text, Mirrored, {"} }"});
  append(Reversal, Mirrored);
}

KernelShape Writer::writeCheck(const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  std::string How = isVouched(K) ? "LOOPLIFT_IS_VOUCHED" : "0";
  if (!K.Facts.ArrayReductions.empty() ||
      llvm::any_of(K.Facts.Reductions,
                   [](const Reduction &Sum) { return Sum.At.isElement(); }))
    How += " | LOOPLIFT_SHARES_UPDATES";
  const bool HasSerial = !assignsBitField(K);
  if (!HasSerial)
    How += " | LOOPLIFT_HAS_NO_SERIAL";
  TrialCopies Copies;
  Lines Calls{format("looplift_check_begin({0}, {1}, {2}, looplift_run, {3});",
                     literal(K.Name), literal(File.Source.path()), K.loop().At,
                     How)};
  for (const KernelMemory &Each : memoryOf(L, Copies))
    if (HasSerial || Each.IsMapped)
      append(Calls, describeForCheck(K, Each));
  for (const Capture &C : L.Captures)
    if (C.Section && !C.Base && C.Var->Is == Variable::Kind::Pointer &&
        !C.Var->IsIterator && !C.Var->IsTemporary)
      Calls.emplace_back(format("looplift_check_name({0}, {1});",
                                literal(Of.inUserTerms(C.Var->Name)),
                                C.Var->Name));
  if (!R.Rows.empty()) {
    Used.add(Helper::CheckRows);
    const auto Written =
        llvm::find_if(R.Rows, std::mem_fn(&RowSection::IsWritten));
    const Variable &Rows =
        *(Written == R.Rows.end() ? R.Rows.front() : *Written).Rows;
    append(
        Calls,
        inBlockWith(
            {"const looplift_layout looplift_of_rows = " +
             layoutText(Of, Rows, "", realSize(Rows, K)) + ";"},
            {std::string(R.guessesRows()
                             ? "if (!(looplift_mapped.care & LOOPLIFT_GUESS)) "
                             : "") +
             "looplift_check_rows(&looplift_of_rows, &looplift_mapped);"}));
  }
  Lines Before = definitions(Calls);
  append(Before, Copies.Declarations);
  Before.emplace_back("int looplift_turn;");
  append(Before, exchanges(L));
  append(Before, Calls);
  Before.emplace_back("while ((looplift_turn = looplift_check_next())) {");
  append(Before, Copies.In);
  Before.emplace_back("if (looplift_turn == LOOPLIFT_SERIAL_TURN) {");
  append(Before, original(K.loop()));
  Before.emplace_back("} else {");
  Lines After{"}"};
  append(After, Copies.Out);
  After.emplace_back("}");
  append(After, exchanges(L));
  surround(K.loop(), std::move(Before), std::move(After), /*NeedsBraces=*/true);

  KernelShape Shape = K.Shape;
  if (isVouched(K) && Shape.Collapse > 0 && !Shape.IsRewritten) {
    // Neighbouring iterations go to different threads.
    Shape = {K.Nest,     static_cast<unsigned>(K.Nest.size()), false, {}, {},
             "static, 1"};
    if (K.Facts.LastPrivate.empty())
      reverse(K);
  }
  return Shape;
}

} // namespace looplift
