// Writes a kernel beside its serial loop, for the runtime to compare them.
#include "Kernels.h"
#include "looplift/Schedule/Variants.h"

namespace looplift {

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

static Code declareLayout(const Region &Of, const Variable &V,
                          const std::string &Name, int Real) {
  const std::string Layout = identifier("looplift_layout_", V.Name);
  return declaration(Layout,
                     format("const looplift_layout {0} = {1};", Layout,
                            layoutText(Of, V, firstElement(Name, V), Real)));
}

Code sectionLayouts(const DataContext &In) {
  Code Result;
  for (const Section &Part : In.R.Sections) {
    int Widest = 0;
    for (const KernelLaunch &L : In.R.Launches)
      if (In.checks() && L.Uses.contains(Part.Array))
        Widest = std::max(Widest, std::abs(realSize(*Part.Array, *L.Of)));
    if (In.checks())
      Result += declareLayout(In.Of, *Part.Array, Part.Array->Name, Widest);
  }
  return Result;
}

static Code describe(const DataContext &In, const Kernel &K,
                     const Operand &Each) {
  const Variable &V = *Each.Of;
  const Section *Part = Each.IsMapped ? In.R.section(&V) : nullptr;
  std::string How = Each.IsMapped ? "LOOPLIFT_IS_MAPPED" : "0";
  if (Part && Part->IsTable)
    How += " | LOOPLIFT_IS_TABLE";
  else if (Each.Use.IsWritten && Part && Part->Returns != WriteBack::All)
    How += " | (looplift_is_writable(" + knownSpan(*Part) +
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
  return scope(Part ? Code()
                    : declareLayout(In.Of, V, Each.Name, realSize(V, K)),
               format("looplift_check_add(&{0}, {1}, {2}, 0);",
                      identifier("looplift_layout_", V.Name), Each.Where, How));
}

static Code describeRows(const DataContext &In, const Kernel &K) {
  const DataRegion &R = In.R;
  const auto Written =
      llvm::find_if(R.Rows, std::mem_fn(&RowSection::IsWritten));
  const Variable &Rows =
      *(Written == R.Rows.end() ? R.Rows.front() : *Written).Rows;
  return block(lines(
      R"(const looplift_layout looplift_of_rows = {0};
      {1}looplift_check_rows(&looplift_of_rows, &looplift_mapped);)",
      layoutText(In.Of, Rows, "", realSize(Rows, K)),
      R.guessesRows() ? "if (!(looplift_mapped.care & LOOPLIFT_GUESS)) " : ""));
}

Code generateCheck(const DataContext &In, const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  const bool IsVouched = llvm::any_of(K.Nest, [](const Stmt *Level) {
    return Level->loop().Pragma.Is == LoopPragma::Kind::Parallel;
  });
  std::string How = IsVouched ? "LOOPLIFT_IS_VOUCHED" : "0";
  if (!K.Facts.ArrayReductions.empty() ||
      llvm::any_of(K.Facts.Reductions,
                   [](const Reduction &Sum) { return Sum.At.isElement(); }))
    How += " | LOOPLIFT_SHARES_UPDATES";
  const bool HasSerial = !assignsBitField(K);
  if (!HasSerial)
    How += " | LOOPLIFT_HAS_NO_SERIAL";
  const Operands Used = operandsOf(In, L);
  Code Calls =
      format("looplift_check_begin({0}, {1}, {2}, looplift_run, {3});",
             literal(K.Name), literal(In.File.Source.path()), K.loop().At, How);
  for (const Operand &Each : Used.List)
    if (HasSerial || Each.IsMapped)
      Calls += describe(In, K, Each);
  for (const Capture &C : L.Captures)
    if (C.Section && !C.Base && C.Var->Is == Variable::Kind::Pointer &&
        !C.Var->IsIterator && !C.Var->IsTemporary)
      Calls += format("looplift_check_name({0}, {1});",
                      literal(In.Of.inUserTerms(C.Var->Name)), C.Var->Name);
  if (!In.R.Rows.empty())
    Calls += describeRows(In, K);
  // Neighbouring iterations go to different threads.
  const Code Kernel =
      IsVouched && K.isPlain() && K.Shape.Collapse > 0 && !K.Shape.IsRewritten
          ? launch(In, L,
                   {K.Nest,
                    static_cast<unsigned>(K.Nest.size()),
                    false,
                    {},
                    {},
                    "static, 1"},
                   /*Reverses=*/K.Facts.LastPrivate.empty())
          : launch(In, L, K.Shape);
  return block({changingSubobjectsFor(In, Calls), Used.Declarations,
                "int looplift_turn;", exchangeTwins(In.R, L), Calls,
                block("while ((looplift_turn = looplift_check_next()))",
                      {Used.In,
                       block("if (looplift_turn == LOOPLIFT_SERIAL_TURN)",
                             original(K.loop())),
                       orElse(Kernel), Used.Out}),
                exchangeTwins(In.R, L)});
}

} // namespace looplift
