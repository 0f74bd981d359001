// The calls of MPI that translations wrap, and the memory that each uses.
#ifndef LOOPLIFT_IR_MPICALLS_H
#define LOOPLIFT_IR_MPICALLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace looplift {

struct MpiCall {
  /// Without `MPI_`.
  llvm::StringRef Name;
  /// As C declares them.
  llvm::StringRef Parameters;
  /// C statements for before and after the call, with the helpers of
  /// runtime/embedded/Messages.inc. They may assign the parameters.
  llvm::StringRef Before, After = {};

  /// Whether it starts or ends an operation that goes on in between.
  bool hasRequests() const { return Parameters.contains("MPI_Request"); }
};

/// Null for any other function. \p Name has its `MPI_`.
const MpiCall *findMpiCall(llvm::StringRef Name);

} // namespace looplift

#endif
