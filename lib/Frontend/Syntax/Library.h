// What functions of the C and C++ libraries do.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_LIBRARY_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_LIBRARY_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace clang {
class ASTContext;
class Expr;
class Decl;
class FunctionDecl;
class QualType;
} // namespace clang

namespace looplift {

enum class LibraryRole : std::uint8_t {
  /// Not known: look at its body, or assume the worst.
  None,
  /// Runs on a device, and touches only what its pointer arguments point to.
  Math,
  /// Runs on the host, and touches only what its arguments lead to.
  Host,
  /// The same, but only reads through variadic arguments.
  Print,
  Min,
  Max,
  Clamp,
  Swap,
  /// Ends the program, on a device too.
  Assert,
  /// Returns its first argument, as std::move does.
  Identity,
  Free,
  Exit,
};

/// Whether \p Word is in \p List, whose words have spaces between them.
bool isListed(llvm::StringRef Word, llvm::StringRef List);
/// Whether \p D belongs to the C++ library: to std, or to a namespace of its
/// own.
bool isLibraryCode(const clang::Decl &D);
LibraryRole libraryRole(const clang::FunctionDecl &F);
bool isPureLibraryFunction(const clang::FunctionDecl &F);
/// The name without `__builtin_`; empty for operators.
llvm::StringRef libraryName(const clang::FunctionDecl &F);
/// Whether \p T is a library class that never refers to the user's arrays, such
/// as a string, a stream or a clock.
bool isSelfContained(clang::QualType T);

/// Whether \p Name is one of C's complex functions that a translation supplies
/// for GPUs.
bool isComplexFunction(llvm::StringRef Name);
/// The same for the maths function \p F, if it is one of the builtins.
bool isMathBuiltin(const clang::FunctionDecl &F);

/// Whether \p E calls __muldc3 or its kin, which on a GPU come with a header
/// that the file does not include.
bool needsComplexHeader(const clang::Expr &E, const clang::ASTContext &Context);

} // namespace looplift

#endif
