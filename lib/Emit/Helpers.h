// The few C functions that a translation may need, emitted once at its top.
#ifndef LOOPLIFT_LIB_EMIT_HELPERS_H
#define LOOPLIFT_LIB_EMIT_HELPERS_H

#include <string>

namespace looplift {

struct Helpers {
  bool Span = false, Apart = false, Cover = false, Join = false, Borrow = false;
  bool Rows = false, BorrowRows = false, Point = false;
  /// These are C++.
  bool Member = false, StandIn = false, Zero = false, Capture = false,
       Untrivial = false;

  /// The definitions of those in use, valid as C89 and as C++. With \p Guarded,
  /// each is skipped if another file has given it.
  std::string text(bool Guarded) const;
};

} // namespace looplift

#endif
