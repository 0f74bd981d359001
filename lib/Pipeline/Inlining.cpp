#include "Inlining.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Loops are known by their lines, which inlining keeps.
using Lines = std::set<unsigned>;

/// What takes the place of every call in \p Time that leads to kernels; nothing
/// if one has to stay, or the loop cannot be tiled for another reason.
static std::vector<const Inlining *> inliningsOf(const Module &File,
                                                 const Stmt &Time) {
  std::vector<const Inlining *> Found;
  const bool Stays = findIn(Time, [&](const Stmt &At) {
    if ((At.as<Jump>() && jumpsOutOf(At, Time)) ||
        (At.as<Effect>() && At.as<Effect>()->IsOpaque))
      return true;
    if (!At.isFollowedCall() || !At.Calls->Launches)
      return false;
    const auto Own = llvm::find_if(File.Inlinings, [&](const Inlining &Each) {
      return Each.Statement.covers({At.At, At.At + 1});
    });
    if (Own != File.Inlinings.end() && !llvm::is_contained(Found, &*Own))
      Found.push_back(&*Own);
    return Own == File.Inlinings.end();
  });
  return Stays ? std::vector<const Inlining *>() : Found;
}

/// By their lines: the loops of \p Main that have calls to write out, and no
/// such loop inside.
static std::map<unsigned, std::vector<const Inlining *>>
candidatesIn(const FilePlan &Main) {
  std::map<unsigned, std::vector<const Inlining *>> Found;
  for (const RegionPlan &Plan : Main.Regions)
    for (const LoopVerdict &V : Plan.Kernels.Verdicts)
      if (const Stmt &Time = *V.Loop;
          Plan.Data.Kept && Time.counting() && !Plan.Kernels.isInKernel(Time) &&
          !findIn(Time.body(), [](const Stmt &At) {
            return At.as<Loop>() && At.Source && launchesByCall(At);
          }))
        if (std::vector<const Inlining *> Calls = inliningsOf(*Main.Of, Time);
            !Calls.empty())
          Found[Main.Of->Source.line(Time.At)] = std::move(Calls);
  return Found;
}

/// A kernel by itself finds out what it reads under a test. For a whole loop
/// that is a guess, and if the guess fails no kernel runs.
static bool guessesUnderTest(const DataRegion &R, const Stmt &Time) {
  return llvm::any_of(R.Sections, [&](const Section &Part) {
    auto MayBeOfPart = [&](const Access &A) {
      return A.At.isElement() &&
             (A.At.Var == Part.Array || !isOuter(*A.At.Var, Time));
    };
    return Part.isGuessed() && findIn(Time, [&](const Stmt &At) {
             return At.as<Branch>() &&
                    (findIn<Access>(At.thenBranch(), MayBeOfPart) ||
                     findIn<Access>(At.elseBranch(), MayBeOfPart));
           });
  });
}

static Lines tiledIn(const FilePlan &Main) {
  Lines Found;
  for (const RegionPlan &Plan : Main.Regions)
    for (const DataRegion &R : Plan.Data.DataRegions)
      for (const TiledTimeLoop &B : R.TimeTiled)
        if (!guessesUnderTest(R, B.loop()))
          Found.insert(Main.Of->Source.line(B.loop().At));
  return Found;
}

static ParseInput withInlined(ParseInput Input, const SourceText &Source,
                              llvm::ArrayRef<const Inlining *> Calls) {
  std::map<unsigned, const Inlining *> Changes;
  for (const Inlining *Each : Calls) {
    Changes[Each->Statement.Begin] = Each;
    if (Each->MayBeUnusedAt)
      Changes[*Each->MayBeUnusedAt] = nullptr;
  }
  std::vector<SourceText::Piece> Pieces;
  unsigned Done = 0, Length = 0;
  auto Add = [&](SourceText::Piece New) {
    Length += New.Text.size();
    Pieces.push_back(std::move(New));
  };
  Input.Inlined.clear();
  for (const auto &[At, Call] : Changes) {
    Add({Source.slice({Done, At}).str(), Done});
    Done = Call ? Call->Statement.End : At;
    Add(Call ? Call->Before
             : SourceText::Piece{"__attribute__((unused)) ", At});
    if (!Call)
      continue;
    Input.Inlined[Length] = Call->Symbol;
    Add(Call->Body);
    Add(Call->After);
  }
  Add({Source.bytes().substr(Done).str(), Done});
  Input.Text = Source.rearranged(Pieces);
  return Input;
}

/// Writes out the calls of the loops \p Wanted, and then those that they make.
static std::optional<PlannedSource> inlineAll(const PlannedSource &Written,
                                              const ParseInput &Input,
                                              const Lines &Wanted,
                                              Planner Plan) {
  constexpr int MostDepth = 3;
  std::optional<PlannedSource> Result;
  for (int Depth = 0; Depth < MostDepth; ++Depth) {
    const FilePlan &Main = (Result ? *Result : Written).Plans.front();
    std::vector<const Inlining *> Calls;
    for (const auto &[Line, Own] : candidatesIn(Main))
      if (Wanted.contains(Line))
        llvm::append_range(Calls, Own);
    if (Calls.empty())
      break;
    Result = Plan(withInlined(Input, Main.Of->Source, Calls));
    if (!Result)
      break;
  }
  return Result;
}

PlannedSource inlineSteps(PlannedSource Written, const ParseInput &Input,
                          Planner Plan) {
  Lines Wanted;
  for (const auto &[Line, Calls] : candidatesIn(Written.Plans.front()))
    Wanted.insert(Line);
  while (std::optional<PlannedSource> Inlined =
             inlineAll(Written, Input, Wanted, Plan)) {
    const Lines Tiled = tiledIn(Inlined->Plans.front());
    if (std::erase_if(
            Wanted, [&](unsigned Line) { return !Tiled.contains(Line); }) == 0)
      return std::move(*Inlined);
  }
  return Written;
}

} // namespace looplift
