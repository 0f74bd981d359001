// The paths in Place::Field. A base class has no name there, as casts lead up
// and down again: a path only ends in a mark for "some base of this".
#ifndef LOOPLIFT_IR_FIELDS_H
#define LOOPLIFT_IR_FIELDS_H

#include "llvm/ADT/Twine.h"
#include <optional>
#include <string>

namespace looplift {

inline constexpr llvm::StringLiteral ToBase = ".~";
/// It starts a path from a pointer that is known to lead to a base.
inline constexpr llvm::StringLiteral FromBase = ".^";

inline void appendField(std::string &Path, llvm::StringRef Member) {
  llvm::StringRef Whole = Path;
  Whole.consume_back(ToBase);
  Path = (Whole + "." + Member).str();
}

/// The path \p Inner from the end of \p Outer. Nothing if that may leave the
/// object.
inline std::optional<std::string> joinFields(llvm::StringRef Outer,
                                             llvm::StringRef Inner) {
  if (Inner.empty())
    return Outer.str();
  const bool IsBase = Outer.consume_back(ToBase);
  if (Inner.consume_front(FromBase) && !IsBase)
    return std::nullopt;
  return (Outer + Inner).str();
}

} // namespace looplift

#endif
