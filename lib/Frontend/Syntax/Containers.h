// The classes of the C++ library that are modelled rather than looked into.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_CONTAINERS_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_CONTAINERS_H

#include "clang/AST/Decl.h"

namespace looplift {

/// A class that comes down to a pointer or an array, and perhaps a length.
struct Container {
  clang::QualType Element;
  /// The member function that gives the first element's address; empty for
  /// valarray.
  llvm::StringRef Accessor;
  int64_t DataOffset = 0;
  std::optional<int64_t> LengthOffset;
  /// It holds a pointer to its end, and not a count.
  bool LengthIsEnd = false;
  std::optional<int64_t> FixedLength;
  /// The elements are inside it, as in std::array.
  bool IsEmbedded = false;
  /// No other container has the same elements.
  bool OwnsStorage = false;
};

/// The definition of the class \p T, or null.
const clang::RecordDecl *definitionOf(clang::QualType T);
/// What \p T points to, or else \p T itself.
inline clang::QualType behindPointer(clang::QualType T) {
  return T->isPointerType() ? T->getPointeeType() : T;
}
/// The type of \p F; a reference is held as a pointer.
clang::QualType storedType(const clang::FieldDecl &F);

/// For vector, array, span, valarray, initializer_list and the smart pointers.
std::optional<Container> containerOf(clang::QualType T);
/// The element type if \p T is a pointer, or an iterator that wraps one; else
/// null.
clang::QualType pointeeOf(clang::QualType T);
/// Whether \p F is a member of a container that gives its size or a way to its
/// elements.
bool isContainerQuery(const clang::FunctionDecl &F);
bool isStdComplex(clang::QualType T);
bool isBitVector(clang::QualType T);
/// Whether the members of \p T are followed one by one.
bool isObjectType(clang::QualType T);
bool hasStaticMember(clang::QualType T);
/// Whether there is a pointer or a reference anywhere in \p T.
bool holdsAddress(clang::QualType T);
/// Whether \p T is an array, or has one among its own bytes.
bool holdsArray(clang::QualType T);
/// Whether destroying a \p T does no more than free the memory of its
/// containers.
bool hasPlainDestructor(clang::QualType T);

/// Calls \p Visit on the fields of \p Record and of its bases, with their
/// offsets in bytes. Virtual bases are left out.
void forEachField(
    const clang::RecordDecl &Record,
    llvm::function_ref<void(const clang::FieldDecl &, int64_t)> Visit);

} // namespace looplift

#endif
