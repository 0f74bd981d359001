// Writes a kernel several times: for different sizes, or for the tuner to try.
#include "Kernels.h"
#include "looplift/Schedule/Variants.h"

namespace looplift {

static std::string lengthsText(const Kernel &K, const char *Between) {
  std::vector<std::string> Lengths;
  for (const Expr &Length : lengthsOf(K))
    Lengths.push_back("(long)(" + toC(Length) + ")");
  return llvm::join(Lengths, Between);
}

void addBranch(Code &Branches, const std::string &Test, const Code &Body) {
  Branches += Branches.empty() ? block("if (" + Test + ")", Body)
                               : orElse(Body, "else if (" + Test + ")");
}

Code launchBySize(const DataContext &In, const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  if (K.Smaller.empty())
    return launch(In, L, K.Shape);
  Code Branches;
  for (const SizedShape &Each : K.Smaller)
    addBranch(Branches, format("{0} < {1}", lengthsText(K, " * "), Each.Below),
              launch(In, L, Each.Shape));
  return withChangingSubobjects(In, {Branches, orElse(launch(In, L, K.Shape))});
}

Code listOperands(const DataContext &In, const KernelLaunch &L,
                  llvm::ArrayRef<Operand> List) {
  const DataRegion &R = In.R;
  Code Result = exchangeTwins(R, L);
  // With 2, it is only on the device.
  auto Add = [&](const Operand &Each, int Mapped) {
    Result += block(lines(
        R"(const looplift_memory looplift_part = {{{0}, {1}, {2}, {3}, {4}, {5}, {6}};
        looplift_trial_add(&looplift_try, &looplift_part);)",
        literal(In.Of.inUserTerms(Each.Of->Name)), Each.Where,
        realSize(*Each.Of, *L.Of), Each.Use.IsWritten ? 1 : 0, Mapped,
        Each.Use.Passes, Each.Use.PerIteration));
  };
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = R.section(Array);
        Part && Part->isGuessed() && Use.IsWritten)
      Add({Array, {}, spanArguments(span(*Array)), true, {true}}, 2);
  // The device's copy of a table holds the device's addresses.
  for (const Operand &Each : List)
    if (const Section *Part = R.section(Each.Of); !Part || !Part->IsTable)
      Add(Each, Each.IsMapped ? 1 : 0);
  if (R.Rows.empty())
    return Result;
  int Real = 0;
  for (const RowSection &Part : R.Rows)
    if (const int Own = realSize(*Part.Rows, *L.Of);
        Part.IsWritten && Own != Real)
      Real = Real == 0 ? Own : -std::max(std::abs(Own), std::abs(Real));
  return {
      Result,
      format("looplift_trial_rows(&looplift_try, &looplift_mapped, {0}, {1});",
             Real,
             R.guessesRows() ? "looplift_mapped.care & LOOPLIFT_GUESS ? 2 : 1"
                             : "1")};
}

Code trialLoop(const Kernel &K, const std::string &Lengths, const Code &Memory,
               const Code &Turn) {
  constexpr size_t PieceLength = 64;
  Code Result = lines(R"(const long looplift_lengths[] = {{{0}};
      looplift_trial looplift_try;
      const int looplift_is_tried = looplift_trial_begin(&looplift_try, &looplift_calls,)",
                      Lengths);
  for (llvm::StringRef Rest = K.Tried->Description; !Rest.empty();
       Rest = Rest.substr(PieceLength))
    Result += "    " + literal(Rest.take_front(PieceLength));
  Code Choices =
      lines(R"(const int {0} __attribute__((unused)) = looplift_try.teams;
      const int {1} __attribute__((unused)) = looplift_try.threads;)",
            TrialTeams, TrialThreads);
  for (unsigned I = 0; I < K.Tried->Knobs; ++I)
    Choices += format("const long {0} __attribute__((unused)) = "
                      "looplift_try.knob[{1}];",
                      knobName(I), I);
  return {Result, "    , looplift_lengths);",
          block("if (looplift_is_tried)", Memory),
          block("while (looplift_trial_next(&looplift_try))", {Choices, Turn})};
}

/// The nests that are fused into \p L, which the serial reference has to run.
static void addProducers(const DataRegion &R, const KernelLaunch &L,
                         std::set<size_t> &Into) {
  for (const FusedValue &Value : L.Fused)
    if (Into.insert(Value.Producer).second)
      addProducers(R, R.Launches[Value.Producer], Into);
}

Code generateTrial(const DataContext &In, const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  std::set<size_t> Producers;
  addProducers(In.R, L, Producers);
  Code Reference;
  for (const size_t Producer : Producers)
    Reference += original(In.R.Launches[Producer].Of->loop());
  Code Branches;
  addBranch(Branches, "looplift_try.variant < 0",
            {Reference, original(K.loop())});
  for (const auto &[Number, Shape] : K.Tried->Variants)
    addBranch(Branches, format("looplift_try.variant == {0}", Number),
              launch(In, L, Shape));
  const Operands Used = operandsOf(In, L);
  const Code Again = exchangeTwins(In.R, L);
  // A last value need not have been set before.
  const Code Body{
      Used.Declarations.empty() ? Code() : quietly(Used.Declarations),
      trialLoop(K, lengthsText(K, ", "), listOperands(In, L, Used.List),
                {Used.In, Branches, orElse(launchBySize(In, L)), Used.Out}),
      only(!Again.empty(), block("if (looplift_is_tried)", Again))};
  return block({changingSubobjectsFor(In, Body), Body});
}

} // namespace looplift
