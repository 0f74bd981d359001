// Writes a kernel several times: for different sizes, or for the tuner to try.
#include "Directives.h"
#include "Writer.h"
#include "looplift/Schedule/Variants.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

int realSize(const Variable &V, const Kernel &K) {
  const ValueType &Type = V.Type;
  const int Bytes = static_cast<int>(Type.Bits / 8);
  if (Type.Is == ValueType::Kind::Floating || Type.IsComplex)
    return Type.IsComplex ? Bytes / 2 : Bytes;
  int Widest = 0;
  if (Type.Is == ValueType::Kind::Other)
    forEach<Access>(K.loop(), [&](const Stmt &, const Access &A) {
      const int Own =
          static_cast<int>(A.Type.Bits / (A.Type.IsComplex ? 16 : 8));
      if ((A.Type.Is == ValueType::Kind::Floating || A.Type.IsComplex) &&
          Bytes % Own == 0)
        Widest = std::max(Widest, Own);
    });
  return -Widest;
}

static std::string lengthsText(const Kernel &K, const char *Between) {
  std::vector<std::string> Lengths;
  for (const Expr &Length : lengthsOf(K))
    Lengths.push_back("(long)(" + toC(Length) + ")");
  return llvm::join(Lengths, Between);
}

Line Writer::copyInShape(const KernelLaunch &L, const KernelShape &Shape) {
  auto Copy = std::make_shared<Editor>(File, /*LineDirectives=*/false);
  Writer Inner(File, Of, R, *Copy, Used);
  Inner.writeShape(L, Shape);
  Spans.merge(Inner.Spans);
  Sized.merge(Inner.Sized);
  Hoisted.merge(Inner.Hoisted);
  ListsSpans |= Inner.ListsSpans;
  return Line(L.Of->loop().spelling().Text, Copy);
}

void Writer::writeSizeTests(const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  Lines Tests;
  for (const SizedShape &Each : K.Smaller) {
    Tests.emplace_back((Tests.empty() ? "if (" : "} else if (") +
                       lengthsText(K, " * ") + " < " +
                       std::to_string(Each.Below) + ") {");
    Tests.push_back(copyInShape(L, Each.Shape));
  }
  Lines Before = definitions(Tests);
  const bool NeedsBraces = !Before.empty();
  llvm::append_range(Before, Tests);
  Before.emplace_back("} else {");
  surround(K.loop(), std::move(Before), {"}"}, NeedsBraces);
}

/// The variables, and not the arrays, that a kernel leaves results in.
static std::vector<const Variable *> resultsOf(const KernelLaunch &L) {
  const LoopFacts Facts = withWholeObjects(L);
  std::vector<const Variable *> Results;
  for (const Reduction &Sum : Facts.Reductions)
    if (Sum.At.isVariable())
      Results.push_back(Sum.At.Var);
  for (const LastValue &Last : Facts.LastPrivate)
    if (Last.Var->Is != Variable::Kind::Array)
      Results.push_back(Last.Var);
  return Results;
}

void Writer::describeMemory(const Variable &V, const Kernel &K,
                            const std::string &Where, Mapped How,
                            const SectionUse &Use, Lines &Into) const {
  Into.emplace_back(
      llvm::formatv("  {{ const looplift_memory looplift_part = {{{0}, {1}, "
                    "{2}, {3}, {4}, {5}, {6}};",
                    literal(Of.inUserTerms(V.Name)), Where, realSize(V, K),
                    Use.IsWritten ? 1 : 0, static_cast<int>(How), Use.Passes,
                    Use.PerIteration)
          .str());
  Into.emplace_back("    looplift_trial_add(&looplift_try, &looplift_part); }");
}

std::string spanArguments(const std::string &Span) {
  return format("{0}.array, {0}.first, {0}.length, {0}.size", Span);
}

std::vector<Writer::KernelMemory> Writer::memoryOf(const KernelLaunch &L,
                                                   TrialCopies &Copies) {
  std::vector<KernelMemory> Result;
  auto Add = [&](const Variable &V, const std::string &Where, bool IsMapped,
                 const SectionUse &Use) {
    Result.push_back({&V, V.Name, Where, IsMapped, Use});
  };
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = R.section(Array))
      Add(*Array, spanArguments(known(*Part)), true, Use);
  for (const Capture &C : L.Captures)
    if (const Variable &V = *C.Var;
        !R.section(C.Section) && C.IsWritten && !L.isInOwnObject(V))
      Add(V,
          V.Within && V.Bounds
              ? llvm::formatv("{0}, {1}, {2}, (long)sizeof *{0}", V.Name,
                              toC(V.Bounds->First), toC(V.Bounds->length()))
                    .str()
              : llvm::formatv("{0}, 0, (long)(sizeof {0} / sizeof *{0}), "
                              "(long)sizeof *{0}",
                              V.Name)
                    .str(),
          false, {true, 1});
  for (const Variable *V : resultsOf(L)) {
    std::string Name = V->Within ? V->Within->Assignable : V->Name;
    // C has no address for a 'register' variable.
    if (!File.IsCxx && !V->Within) {
      Name = identifier("looplift_result_", V->Name);
      Copies.Declarations.emplace_back(
          llvm::formatv("__typeof__({0}) {1} = {0};", V->Name, Name).str());
      Copies.In.emplace_back(V->Name + " = " + Name + ";");
      Copies.Out.emplace_back(Name + " = " + V->Name + ";");
    }
    Add(*V, llvm::formatv("&{0}, 0, 1, (long)sizeof({0})", Name), false,
        {true});
    Result.back().Name = Name;
  }
  return Result;
}

/// Tells the runtime what to save, restore and compare.
Lines Writer::listMemory(const KernelLaunch &L, TrialCopies &Copies) {
  const Kernel &K = *L.Of;
  Lines Result = exchanges(L);
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = R.section(Array);
        Part && Part->isGuessed() && Use.IsWritten)
      describeMemory(*Array, K, spanArguments(span(*Array)),
                     Mapped::OnlyOnDevice, {true}, Result);
  // The device's copy of a table holds the device's addresses.
  for (const KernelMemory &Each : memoryOf(L, Copies))
    if (!Each.IsMapped || !R.section(Each.Of)->IsTable)
      describeMemory(*Each.Of, K, Each.Where,
                     Each.IsMapped ? Mapped::Yes : Mapped::No, Each.Use,
                     Result);
  if (!R.Rows.empty()) {
    Used.add(Helper::TrialRows);
    int Real = 0;
    for (const RowSection &Part : R.Rows)
      if (const int Own = realSize(*Part.Rows, K);
          Part.IsWritten && Own != Real)
        Real = Real == 0 ? Own : -std::max(std::abs(Own), std::abs(Real));
    Result.emplace_back(format(
        "  looplift_trial_rows(&looplift_try, &looplift_mapped, {0}, {1});",
        Real,
        R.guessesRows() ? "looplift_mapped.care & LOOPLIFT_GUESS ? 2 : 1"
                        : "1"));
  }
  return Result;
}

Lines Writer::openTrial(const Kernel &K, const std::string &Lengths,
                        const Lines &Memory, const Lines &Declarations) {
  constexpr size_t PieceLength = 64;
  Used.add(Helper::Trial);
  const Lines Head{"const long looplift_lengths[] = {" + Lengths + "};",
                   "looplift_trial looplift_try;", "int looplift_is_tried;"};
  Lines Using = Head;
  llvm::append_range(Using, Memory);
  Lines Before = definitions(Using);
  llvm::append_range(Before, Head);
  if (!Declarations.empty()) {
    // A last value need not have been set before.
    Before.insert(Before.end(),
                  {"#pragma GCC diagnostic push",
                   "#pragma GCC diagnostic ignored \"-Wuninitialized\""});
    llvm::append_range(Before, Declarations);
    Before.emplace_back("#pragma GCC diagnostic pop");
  }
  Before.emplace_back("looplift_is_tried = looplift_trial_begin(&looplift_try, "
                      "&looplift_calls,");
  for (llvm::StringRef Rest = K.Tried->Description; !Rest.empty();
       Rest = Rest.substr(PieceLength))
    Before.emplace_back("    " + literal(Rest.take_front(PieceLength)));
  append(Before, {"    , looplift_lengths);", "if (looplift_is_tried) {"});
  llvm::append_range(Before, Memory);
  Before.insert(Before.end(),
                {"}", "while (looplift_trial_next(&looplift_try)) {",
                 llvm::formatv("const int {0} __attribute__((unused)) = "
                               "looplift_try.teams;",
                               TrialTeams)
                     .str(),
                 llvm::formatv("const int {0} __attribute__((unused)) = "
                               "looplift_try.threads;",
                               TrialThreads)
                     .str()});
  for (unsigned I = 0; I < K.Tried->Knobs; ++I)
    Before.emplace_back(
        llvm::formatv("const long {0} __attribute__((unused)) = "
                      "looplift_try.knob[{1}];",
                      knobName(I), I)
            .str());
  return Before;
}

/// The nests that are fused into \p L, which the serial reference has to run.
static void addProducers(const DataRegion &R, const KernelLaunch &L,
                         std::set<size_t> &Into) {
  for (const FusedValue &Value : L.Fused)
    if (Into.insert(Value.Producer).second)
      addProducers(R, R.Launches[Value.Producer], Into);
}

void Writer::writeTrial(const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  TrialCopies Copies;
  const Lines Memory = listMemory(L, Copies);
  Lines Before =
      openTrial(K, lengthsText(K, ", "), Memory, Copies.Declarations);
  llvm::append_range(Before, Copies.In);
  Before.emplace_back("if (looplift_try.variant < 0) {");
  std::set<size_t> Producers;
  addProducers(R, L, Producers);
  for (const size_t Producer : Producers)
    llvm::append_range(Before, original(R.Launches[Producer].Of->loop()));
  llvm::append_range(Before, original(K.loop()));
  for (const auto &[Number, Shape] : K.Tried->Variants) {
    Before.emplace_back(
        "} else if (looplift_try.variant == " + std::to_string(Number) + ") {");
    Before.push_back(copyInShape(L, Shape));
  }
  Before.emplace_back("} else {");
  Lines After{"}"};
  llvm::append_range(After, Copies.Out);
  After.emplace_back("}");
  if (const Lines Again = exchanges(L); !Again.empty()) {
    After.emplace_back("if (looplift_is_tried) {");
    append(After, Again);
    After.emplace_back("}");
  }
  surround(K.loop(), std::move(Before), std::move(After), /*NeedsBraces=*/true);
}

} // namespace looplift
