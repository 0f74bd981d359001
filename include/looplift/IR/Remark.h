// What looplift tells the user, in a form that code can examine without reading
// English.
#ifndef LOOPLIFT_IR_REMARK_H
#define LOOPLIFT_IR_REMARK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace looplift {

/// Fixed words with arguments from the user's program between them, as in
/// `"it changes where " + quote(Name) + " points"`.
class Remark {
public:
  Remark() = default;
  Remark(const char *Words) : Remark(std::string(Words)) {}
  Remark(std::string Words);

  bool empty() const { return Pieces.empty(); }
  std::string text() const;
  /// What it has in common with others of its kind: the first function that it
  /// says is called, or else its words without the arguments.
  std::string kind() const;
  /// Puts \p Words in place of the argument \p Name, and returns whether it has
  /// one.
  bool replace(llvm::StringRef Name, llvm::StringRef Words);
  /// With \p Change applied to its words and to each argument.
  Remark mapped(llvm::function_ref<std::string(llvm::StringRef)> Change) const;

  friend Remark operator+(Remark First, const Remark &Second);
  friend bool operator==(const Remark &A, const Remark &B) {
    return A.text() == B.text();
  }
  friend Remark quote(llvm::StringRef Name);
  friend Remark quoteCallee(llvm::StringRef Function);

private:
  struct Piece {
    enum class Kind : std::uint8_t { Words, Argument, Callee };
    Kind Is = Kind::Words;
    std::string Text;
  };
  std::vector<Piece> Pieces;
};

/// Text of the user's, which is shown in quotes.
Remark quote(llvm::StringRef Name);
/// The same for a function whose call is the cause.
Remark quoteCallee(llvm::StringRef Function);

} // namespace looplift

#endif
