// Whether a variant's output is the reference's.
#ifndef LOOPLIFT_RUNTIME_TUNING_COMPARE_H
#define LOOPLIFT_RUNTIME_TUNING_COMPARE_H

#include "looplift/Runtime/Results.h"
#include <span>

namespace looplift::tuning {

using Bytes = std::span<const char>;

struct Mismatch {
  size_t Offset = 0;
  /// Such as "is 3, not 2".
  std::string What;
};

class Comparison {
public:
  /// \p RealSize is that of the floating-point numbers in \p Reference, or 0 if
  /// it must match exactly. With \p IsMixed, other data may lie between them.
  /// Both references must outlive this.
  Comparison(Bytes Reference, Bytes Before, int RealSize, bool IsMixed,
             const Method &How);

  /// \p Found stands for the part of the reference at \p Offset, which is a
  /// multiple of 16.
  std::optional<Mismatch> check(Bytes Found, size_t Offset);

private:
  template <typename Real> bool isClose(const char *Found, size_t Offset);
  template <typename Real> double scale();
  template <typename Real>
  std::optional<Mismatch> checkAs(Bytes Found, size_t Offset);

  Bytes Reference, Before;
  int RealSize;
  bool IsMixed;
  Method How;
  /// By the size of a number.
  std::map<size_t, double> Scales;
};

} // namespace looplift::tuning

#endif
