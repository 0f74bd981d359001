// What all time tiles share. The device takes a chunk of steps, from
// `looplift_epoch` up to `looplift_epoch_end`, and then the host catches up.
#ifndef LOOPLIFT_CODEGEN_TIMECHUNKS_H
#define LOOPLIFT_CODEGEN_TIMECHUNKS_H

#include "Kernels.h"

namespace looplift {

std::string sideSpan(const Variable &V);
/// What a tile does in place of the exchange \p S.
std::string exchangeText(const TiledStatement &S);

class TimeChunks {
public:
  TimeChunks(const DataContext &In, const TiledTimeLoop &B)
      : In(In), R(In.R), B(B), Step(counterOf(B.loop()).Name) {}

protected:
  const Kernel &kernelOf(const TiledStatement &S) const {
    return *R.Launches[S.Launch].Of;
  }
  /// The variables that \p S adds to, each with its array of one sum a step.
  std::vector<std::pair<const Variable *, std::string>>
  sumsOf(const TiledStatement &S) const;

  /// Declares `looplift_from`, `looplift_until` and the spans of side arrays.
  Code stepsAndSides() const;
  /// What the sizes and the arrays have to pass.
  std::vector<std::string> testsOfData() const;
  /// Maps the side arrays around \p Chunks.
  Code withSides(const Code &Chunks) const;
  /// The clauses by which a launch finds its arrays.
  Clauses captures() const;
  /// Runs \p Steps on copies of what they change; of subobjects only \p InTile.
  Code onCopies(const Code &Steps, bool InTile) const;
  /// The steps from \p First up to \p End on such copies, with the changes in
  /// \p Text. They leave out the host's statements, and keep each step's sums.
  Code withoutHost(Edits Text, const std::string &First,
                   const std::string &End) const;
  /// Gives the sweep \p S sums of its own, which the host adds up in its turn.
  void sumBySteps(const TiledStatement &S, Edits &Text) const;
  /// Declares the arrays for those sums.
  Code declareSums(int64_t Steps) const;
  /// Takes as many turns at \p Steps as the tuner asks for. They keep up to \p
  /// Most sums, and with \p MapsSides they map the side arrays by themselves.
  Code trial(const std::string &Lengths, const Code &Steps, int64_t Most,
             bool MapsSides) const;
  /// What the host still has to do for the steps of a chunk; nothing if they
  /// leave no trace on it. With \p OwnsCounter, the user's stays as it is.
  Code catchUp(bool OwnsCounter = false) const;
  std::string bytesOfChunk() const;

  const DataContext &In;
  const DataRegion &R;
  const TiledTimeLoop &B;
  /// The name of the time loop's counter.
  const std::string &Step;
};

} // namespace looplift

#endif
