// The memory that a checked kernel uses, and how to show it to a user.
#ifndef LOOPLIFT_RUNTIME_CHECK_OPERANDS_H
#define LOOPLIFT_RUNTIME_CHECK_OPERANDS_H

#include "core/Ranges.h"
#include "profile/Events.h"
// It needs the interface that the one above includes.
#include "interface/Check.inc"
#include <span>
#include <string>
#include <vector>

namespace looplift::runtime {

struct SourcePlace {
  std::string File;
  long Offset = 0;
};

struct Operand {
  std::string Name;
  looplift_layout Layout = {};
  /// Where its subscripts count from, and the bytes that the kernel has.
  char *Array = nullptr, *Begin = nullptr;
  size_t Size = 0;
  int How = 0;
  const char *Slot = nullptr;
  /// The region that has named it in `scratch`, if one has.
  const SourcePlace *Scratch = nullptr;
  /// What the serial loop starts from and leaves. Only for a scratch array does
  /// the device start from something else.
  std::vector<char> Before = {}, Reference = {}, OnDevice = {};

  bool has(int Flag) const { return (How & Flag) != 0; }
  Range bytes() const { return rangeAt(Begin, Size); }
  bool holds(const char *At) const { return bytes().holds(rangeAt(At)); }
  /// The start of the element that \p At is in, which may lie outside.
  const char *elementAt(const char *At) const;
};

/// Such as `u[3][7]`, for the host address \p At. Rows look for their tables in
/// \p All.
std::string elementName(const Operand &Of, const char *At,
                        std::span<const Operand> All = {});
/// Such as `u[0:100]`.
std::string sectionName(const Operand &Of);
/// The size of the floating-point numbers in an element, or 0.
long realSize(const looplift_layout &Layout);
/// The value of the element that starts at \p Bytes.
std::string valueText(const looplift_layout &Layout, const char *Bytes);

} // namespace looplift::runtime

#endif
