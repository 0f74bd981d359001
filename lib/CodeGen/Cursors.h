// Strength reduction of a GPU kernel's subscripts, which LLVM would multiply
// out in 64 bits at each point. Accesses that are as far apart in every
// iteration share a pointer, their cursor, and the host works out the
// distances.
#ifndef LOOPLIFT_CODEGEN_CURSORS_H
#define LOOPLIFT_CODEGEN_CURSORS_H

#include "Context.h"

namespace looplift {

class Cursors {
public:
  Cursors() = default;
  /// Those of \p L, and of the nests that are fused into it.
  Cursors(const DataRegion &R, const KernelLaunch &L, const KernelShape &Shape);

  bool empty() const { return All.empty(); }
  /// What the host declares ahead of the launch.
  const Code &distances() const { return Distances; }
  /// Sets the cursors, once the counters are set.
  Code start() const;
  /// Moves them on by one iteration of the outermost loop, each after a comma.
  std::string advance();
  /// The element of the kernel's own \p A, as many iterations of that loop \p
  /// Ahead.
  std::string element(const Access &A, int64_t Ahead = 0);
  /// Adds the accesses of \p K that have a cursor, and are not yet in \p Into.
  /// Its iteration is at \p Offsets from the kernel's own.
  void respell(const Kernel &K, llvm::ArrayRef<int64_t> Offsets,
               Respellings &Into);

private:
  using Subscripts = std::vector<Expr>;
  struct Cursor {
    const Variable *Array = nullptr;
    Subscripts At;
    bool Writes = false;
    /// It does more than reach along one row.
    bool Gains = false;
  };

  void collect(const DataRegion &R, const KernelLaunch &L, const Offsets &From);
  Subscripts subscriptsOf(const Access &A, const Kernel &In,
                          llvm::ArrayRef<int64_t> Offsets) const;
  /// The index in All of the cursor for an element; All.size() if it has none.
  size_t find(const Variable &Array, const Subscripts &At) const;
  /// A pointer near the element, and the constant subscript that is left.
  std::pair<std::string, int64_t> reach(size_t Index, const Subscripts &At);

  const Kernel *Own = nullptr;
  std::vector<const Stmt *> Order;
  std::vector<Cursor> All;
  /// The names of the distances, by the text of their values.
  std::map<std::string, std::string> Names;
  Code Distances;
};

} // namespace looplift

#endif
