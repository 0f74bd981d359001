#include "TimeChunks.h"

namespace looplift {

using Kind = TiledStatement::Kind;

std::string sideSpan(const Variable &V) {
  return identifier("looplift_side_", V.Name);
}

std::string exchangeText(const TiledStatement &S) {
  std::string Saves;
  std::string Stores;
  for (const auto &[Index, Move] : llvm::enumerate(S.Moves)) {
    Saves += format("__typeof__({0}) const looplift_moved{1} = {0}; ",
                    Move.second->Name, Index);
    Stores += format("{0} = looplift_moved{1}; ", Move.first->Name, Index);
  }
  return "{ " + Saves + Stores + "}";
}

static ListItem itemOf(const SideArray &Side) {
  return sectionItem(Side.Array->Name, *Side.Array,
                     boundsOf(sideSpan(*Side.Array)));
}

std::vector<std::pair<const Variable *, std::string>>
TimeChunks::sumsOf(const TiledStatement &S) const {
  std::vector<std::pair<const Variable *, std::string>> Result;
  if (S.Is == Kind::Sweep)
    for (const Reduction &Sum : kernelOf(S).Facts.Reductions)
      Result.emplace_back(Sum.At.Var,
                          identifier(format("looplift_sums{0}_", S.Launch + 1),
                                     Sum.At.Var->Name));
  return Result;
}

Code TimeChunks::stepsAndSides() const {
  const Interval Steps = positionsOf(B.loop());
  Code Result = format("const long looplift_from = {0}, looplift_until = {1};",
                       toC(Steps.First), toC(Steps.Last + 1));
  for (const SideArray &Side : B.Sides)
    Result +=
        format("const looplift_span {0} __attribute__((unused)) = {{{4}{1}, "
               "(long)({2}), (long)({3}), (long)sizeof *{1}, 0};",
               sideSpan(*Side.Array), Side.Array->Name, toC(Side.Bounds.First),
               toC(Side.Bounds.length()), Side.Array->IsIterator ? "&*" : "");
  return Result;
}

std::vector<std::string> TimeChunks::testsOfData() const {
  std::vector<std::string> Tests;
  auto AddApart = [&](const Variable &One, const Variable &Other) {
    auto Span = [&](const Variable &V) {
      return R.section(&V) ? span(V) : sideSpan(V);
    };
    Tests.push_back(format("looplift_apart({0}, {1})", Span(One), Span(Other)));
  };
  for (const Expr &Condition : B.Shifts.Requires)
    Tests.push_back("(" + toC(Condition) + ")");
  for (const auto &[One, Other] : B.Apart)
    AddApart(*One, *Other);
  for (const auto &[One, Other] : B.SameOrApart)
    Tests.push_back(
        format("({0}.array == {1}.array || looplift_apart({0}, {1}))",
               span(*One), span(*Other)));
  for (const auto &[Array, Bounds] : B.Inside)
    Tests.push_back(format(
        "{0}.first <= (long)({1}) && (long)({2}) < {0}.first + {0}.length",
        span(*Array), toC(Bounds.First), toC(Bounds.Last)));
  // A guess could take in an array that only the tiles map.
  for (const Section &Part : R.Sections)
    for (const SideArray &Side : B.Sides)
      if (Part.isGuessed() && Side.IsMapped)
        AddApart(*Side.Array, *Part.Array);
  return Tests;
}

Code TimeChunks::withSides(const Code &Chunks) const {
  Code CopiesIn;
  Code CopiesOut;
  ListItems Sent, Allocated, Fetched, Released;
  for (const SideArray &Side : B.Sides) {
    const std::string Span = sideSpan(*Side.Array);
    const bool HasTwin = R.IsShared && Side.IsWritten;
    if (!Side.IsMapped)
      continue;
    (HasTwin ? Allocated : Sent).push_back(itemOf(Side));
    (Side.IsWritten && !HasTwin ? Fetched : Released).push_back(itemOf(Side));
    CopiesIn +=
        only(HasTwin, format("looplift_copy_in({0}, {0}, {1});", Span,
                             twinFlags(WriteBack::Changes, Side.Array->Type)));
    CopiesOut +=
        only(HasTwin, format("looplift_copy_out({0}), looplift_drop_twins("
                             "looplift_range_of(&{0}));",
                             Span));
  }
  const bool Maps = !Sent.empty() || !Allocated.empty();
  return {only(Maps,
               OmpDirective{EnterData, clause("map", Sent, "to") +
                                           clause("map", Allocated, "alloc")}),
          CopiesIn, Chunks, CopiesOut,
          only(Maps,
               OmpDirective{ExitData, clause("map", Fetched, "from") +
                                          clause("map", Released, "release")})};
}

Clauses TimeChunks::captures() const {
  ListItems Sides;
  for (const SideArray &Side : B.Sides)
    if (Side.IsMapped)
      Sides.push_back(itemOf(Side));
  return captureClauses(R, *B.Launch, {}) + clause("map", Sides, "alloc");
}

Code TimeChunks::onCopies(const Code &Steps, bool InTile) const {
  Code Starts;
  Code Copies;
  for (const Variable *V : B.Carried) {
    if (V->Within && !InTile)
      continue;
    const std::string Start = identifier("looplift_start_", V->Name);
    Starts += format("__typeof__({0}) {1} = {0};", V->Name, Start);
    Copies += format("__typeof__({1}) {0} = {1};", V->Name, Start);
  }
  return block({Starts, scope(Copies, Steps)});
}

void TimeChunks::sumBySteps(const TiledStatement &S, Edits &Text) const {
  for (const auto &[Sum, Steps] : sumsOf(S))
    Text.wrap(S.Code->spelling().Text,
              block({format("{0} {1} = 0;", Sum->Type.Name, Sum->Name), hole(),
                     format("{0}[(long){1} - looplift_epoch] += {2};", Steps,
                            Step, Sum->Name)}));
}

Code TimeChunks::withoutHost(Edits Text, const std::string &First,
                             const std::string &End) const {
  Text.replace(B.loop().loop().Header, headerBetween(B.loop(), First, End));
  for (const TiledStatement &S : B.Statements) {
    if (S.Is == Kind::Host)
      Text.replace(S.Code->spelling().Text, "{}");
    sumBySteps(S, Text);
  }
  return onCopies(Text.of(B.loop()), /*InTile=*/false);
}

Code TimeChunks::declareSums(int64_t Steps) const {
  Code Result;
  for (const TiledStatement &S : B.Statements)
    for (const auto &[Sum, Sums] : sumsOf(S))
      Result += format("{0} {1}[{2}] = {{0};", Sum->Type.Name, Sums, Steps);
  return Result;
}

Code TimeChunks::trial(const std::string &Lengths, const Code &Steps,
                       int64_t Most, bool MapsSides) const {
  std::vector<Operand> Memory;
  for (const TiledStatement &S : B.Statements)
    for (const auto &[Sum, Sums] : sumsOf(S))
      Memory.push_back({Sum,
                        Sums,
                        format("{0}, 0, {1}, (long)sizeof *{0}", Sums, Most),
                        false,
                        {true}});
  for (const SideArray &Side : B.Sides)
    if (Side.IsMapped)
      Memory.push_back({Side.Array,
                        {},
                        spanArguments(sideSpan(*Side.Array)),
                        !MapsSides,
                        {Side.IsWritten}});
  llvm::append_range(Memory, operandsOf(In, *B.Launch).List);
  // The reference exchanges the user's own containers. That does no harm,
  // since the tuner ends the program there, and the tiles' pointers are read
  // first.
  return block(
      trialLoop(*B.Whole, Lengths, listOperands(In, *B.Launch, Memory),
                {block("if (looplift_try.variant < 0)",
                       withoutHost({}, "looplift_epoch", "looplift_epoch_end")),
                 orElse(Steps)}));
}

Code TimeChunks::catchUp(bool OwnsCounter) const {
  Edits Text;
  const bool Declares = OwnsCounter || B.loop().loop().DeclaresCounter;
  Text.replace(B.loop().loop().Header,
               headerBetween(B.loop(), "looplift_epoch", "looplift_epoch_end",
                             Declares));
  bool IsNeeded = !Declares;
  for (const TiledStatement &S : B.Statements) {
    std::string Sums;
    for (const auto &[Sum, Steps] : sumsOf(S))
      Sums += format(" {0} += {1}[(long){2} - looplift_epoch]; ", Sum->Name,
                     Steps, Step);
    const bool IsDone = S.isStage() || S.Is == Kind::Fused;
    if (IsDone)
      Text.replace(S.Code->spelling().Text, "{" + Sums + "}");
    IsNeeded |= !IsDone || !Sums.empty();
  }
  return only(IsNeeded, Text.of(B.loop()));
}

std::string TimeChunks::bytesOfChunk() const {
  std::string Each = "0";
  for (const TiledStatement &S : B.Statements)
    if (S.Is == Kind::Sweep)
      Each += " + " + bytesOf(R, R.Launches[S.Launch],
                              /*CountsPoints=*/S.Loops.size() > 1 &&
                                  !llvm::all_of(S.Loops, std::identity()));
  return "(double)(looplift_epoch_end - looplift_epoch) * (" + Each + ")";
}

} // namespace looplift
