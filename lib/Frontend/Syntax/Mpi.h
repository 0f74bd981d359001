// What a source file has to do with MPI.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_MPI_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_MPI_H

#include "looplift/IR/Region.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace looplift {

struct ParsedFile;
struct Usage;

enum class MpiRole : std::uint8_t {
  /// It is not one of MPI's, or may do anything.
  None,
  /// It touches only what its arguments lead to, and no message.
  Plain,
  /// It has an MpiCall.
  Wrapped,
};
MpiRole mpiRole(const clang::FunctionDecl &F);

/// See Module::MpiDeclaredAt.
std::optional<unsigned> whereMpiIsDeclared(const ParsedFile &File);

/// For --mpi: a warning at each call that is meant to happen once, or that
/// would differ between ranks. A program that starts MPI itself is an error.
std::vector<Diagnostic> findRepeatedCalls(const ParsedFile &File,
                                          const Usage &Uses);

} // namespace looplift

#endif
