// How the user's code, in regions and outside them, uses each variable.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_USAGE_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_USAGE_H

#include "Syntax.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift {

struct VariableUsage {
  bool IsAssigned = false;
  /// Its address is taken, or a reference is bound to it.
  bool Escapes = false;
  /// Some code writes it as `scope::name`.
  bool IsQualified = false;
  /// Its uses are not known, so the lists below are empty.
  bool IsUnseen = false;
  /// A lambda uses it.
  bool IsCaptured = false;
  /// For a container: code may write its elements.
  bool ElementsChange = false;
  /// Offsets in the file. A measure is a `sizeof` of it.
  std::vector<unsigned> Reads, Writes, Measures;
  unsigned LastUse = 0;
  /// Stretches of code that are entered only through an assignment to it.
  std::vector<Span> Assigned;

  /// Whether a read at \p At is in one of those, and that is apart from \p
  /// Code.
  bool isReassigned(Span Code, unsigned At) const {
    return llvm::any_of(Assigned, [&](Span Fresh) {
      return Fresh.covers({At, At + 1}) &&
             (Fresh.Begin >= Code.End || Fresh.End <= Code.Begin);
    });
  }
};

struct Usage {
  llvm::DenseMap<const clang::VarDecl *, VariableUsage> Variables;
  /// The functions and lambdas defined in the file, with their instantiations.
  std::vector<const clang::FunctionDecl *> Functions;
  /// Those of all files, the system's headers apart.
  std::vector<const clang::FunctionDecl *> AllFunctions;
  /// The variables that last until the program ends, those apart too.
  std::vector<const clang::VarDecl *> Statics;
  /// The functions that are named other than to be called.
  llvm::DenseSet<const clang::FunctionDecl *> PointedTo;

  /// The user has OpenMP target constructs of their own.
  bool HasTargetCode = false;
  bool ReadsMathErrors = false, HasExitHandlers = false;

  const VariableUsage &of(const clang::VarDecl &V) const;
};

Usage collectUsage(const ParsedFile &File);

} // namespace looplift

#endif
