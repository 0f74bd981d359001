// What the host's code for overlapped tiles has in common, on one device and on
// the blocks of ranks.
#ifndef LOOPLIFT_CODEGEN_PASSES_H
#define LOOPLIFT_CODEGEN_PASSES_H

#include "StreamingKernel.h"

namespace looplift {

class Passes : protected TimeChunks {
public:
  Passes(const DataContext &In, const TiledTimeLoop &B)
      : TimeChunks(In, B), Of(B.Overlapped->Of), Fields(Of.Fields) {}

protected:
  /// Leaves \p Body out of the builds that have no tiles.
  static Code ifTiled(const Code &Body);
  /// Declares `looplift_fields`.
  Code describeFields() const;
  /// The tests of the data, and of whether the loop earns its spares.
  std::vector<std::string> testsOfPasses() const;
  /// How many fit between `looplift_epoch` and the steps that have to be left.
  std::string passCount(const OverlappedTiles &T) const;
  /// Declares the locals that \p Teams uses. \p Height is PassShape::Rows.
  static Code sizes(const OverlappedTiles &T, const std::string &Height,
                    const StreamingKernel &Teams);

  const Stencil &Of;
  const std::vector<Field> &Fields;
};

} // namespace looplift

#endif
