// The kernel of overlapped tiles. It has no OpenMP runtime under it, so all its
// threads run the same text, and know themselves by their numbers.
#ifndef LOOPLIFT_CODEGEN_STREAMINGKERNEL_H
#define LOOPLIFT_CODEGEN_STREAMINGKERNEL_H

#include "TimeChunks.h"

namespace looplift {

/// It uses these locals of the host's: `looplift_fields`, `looplift_epoch`,
/// `looplift_height`, `looplift_tiles`, and `looplift_acrossD` for each inner
/// dimension D.
class StreamingKernel : TimeChunks {
public:
  StreamingKernel(const DataContext &In, const TiledTimeLoop &B,
                  const OverlappedTiles &T);

  /// \p Line is as in KernelShape.
  Code launch(unsigned Line);
  /// The rows that a team goes through before and after those that it owns.
  int64_t rowsBefore() const;
  int64_t rowsAfter() const;

private:
  using Point = std::vector<std::string>;
  /// Versions whose rings have the same type and length share one array.
  using RingKind = std::pair<std::string, int64_t>;

  /// \p Value, which the host works out, as the kernel has it.
  std::string argument(const Expr &Value, const char *Type = "int");
  std::string pointer(size_t Field, const char *Role);
  const std::string &typeOf(const Version &V) const;
  RingKind ringOf(const Version &V) const { return {typeOf(V), V.Slots}; }
  std::string slot(const RingKind &Kind, int64_t Age) const;
  std::string inRing(size_t Index, int64_t Age, int64_t Lanes) const;
  std::string valueOf(const StageInstance &I, const FieldAccess &A) const;
  Point pointAt(int64_t Lag) const;
  std::string isIn(const Box &Points, int64_t Lag);
  std::string isOwned(int64_t Lag) const;
  std::string indexOf(size_t Field, int64_t Lag);
  std::string ifExists(size_t Field, const std::string &Index);

  Code readHome(size_t Index);
  Code load(size_t Index);
  Code store(size_t Index);
  Code atPoint(const StageInstance &I);
  Code stage(const StageInstance &I);
  Code step(unsigned Number);
  Code row();
  Code tile();
  Code team();

  const OverlappedTiles &T;
  std::vector<RingKind> Rings;
  /// What the host declares for the launch, and the pointers among it.
  Code Arguments;
  std::map<std::string, std::string> Names;
  ListItems Pointers;
};

} // namespace looplift

#endif
