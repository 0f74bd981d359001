// Loops of ours around the user's statements.
#ifndef LOOPLIFT_LIB_CODEGEN_NESTS_H
#define LOOPLIFT_LIB_CODEGEN_NESTS_H

#include "Editor.h"
#include "Helpers.h"
#include "looplift/Data/DataPlan.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

template <typename... Types>
std::string format(const char *Pattern, const Types &...Values) {
  return llvm::formatv(Pattern, Values...);
}
inline void append(Lines &To, const Lines &More) {
  To.insert(To.end(), More.begin(), More.end());
}
/// A value of type `long` that the translation has defined.
inline Expr local(const std::string &Name) { return Expr::opaque(Name, {}); }

// LoopHeaders.cpp. With IsWide, each declares the counter as a `long`.
/// A header for \p L that names no object. Adds what it needs to \p Before.
std::string newHeader(const Stmt &L, Lines &Before, bool IsWide = false);
/// A header for \p L, which counts up by one, over [First, End).
std::string headerBetween(const Stmt &L, const std::string &First,
                          const std::string &End, bool Declares = true,
                          bool IsWide = false);
/// Declares the counter of \p L.
std::string counterAt(const Stmt &L, const std::string &Value,
                      bool IsWide = false);

// Respelling.cpp
using Respellings = std::vector<std::pair<const Access *, std::string>>;
/// Puts other text in place of elements, and writes out the macros that spell
/// them.
void respell(Editor &Text, const Respellings &Elements);
/// The element of \p A, with a value in place of each of some counters.
std::string
elementAt(const Access &A,
          llvm::ArrayRef<std::pair<const Stmt *, Expr>> Counters = {});
/// These go around code that copies statements, or leaves some of their uses
/// out.
Lines quietly();
inline constexpr const char *EndQuietly = "#pragma GCC diagnostic pop";
/// Indents \p Code by its braces.
Lines indented(Lines Code);

// Boxes.cpp
struct Wrapping {
  Lines Open, Close;
};
/// What goes around a body for one 32-bit counter to run \p Loops. Counters
/// from outside are assigned, so \p Directives have to make them private.
Wrapping flatLaunch(llvm::ArrayRef<const Stmt *> Loops,
                    const KernelShape &Shape, const Reuse &Reads,
                    const Lines &Directives, Helpers &Used);
/// What makes the body read the values that flatLaunch() has loaded.
Respellings useReads(const KernelShape &Shape, const Reuse &Reads,
                     Helpers &Used);

/// One loop nest, and what its text is made of.
struct FragmentText {
  const LoopNest &F;
  const KernelShape &Shape;
  /// It has the edits that the user's statements need on the device.
  const Editor &Edited;
  /// Declarations that each thread needs for those.
  Lines Objects;
  /// The private and reduction clauses, and those of the target construct.
  std::string Copies, Maps;
  bool IsGpu = false;
  Helpers &Used;

  Lines copy(llvm::ArrayRef<const Stmt *> Code) const;
  /// The combined directive, with \p Clauses for its loop.
  std::string directive(const std::string &Clauses) const;
};

// Fragments.cpp
/// The headers of \p Loops.
Lines headersOf(llvm::ArrayRef<const Stmt *> Loops);

// Strips.cpp
Lines jammedNest(const FragmentText &T);
/// One iteration's turn at \p Code, with the declarations in \p Setup made
/// again and the expanded scalars in \p Storage.
Lines laneText(const FragmentText &T, llvm::ArrayRef<const Stmt *> Setup,
               llvm::ArrayRef<const Stmt *> Code,
               llvm::function_ref<std::string(const Variable &)> Storage);

// Products.cpp
Lines productNest(const FragmentText &T);

// Wavefronts.cpp
Lines wavefrontNest(const FragmentText &T);

} // namespace looplift

#endif
