// Runs work in copies of this process, so that a crash ends only its own part.
#ifndef LOOPLIFT_SUPPORT_ISOLATION_H
#define LOOPLIFT_SUPPORT_ISOLATION_H

#include "looplift/Support/Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace looplift {

/// Calls \p Work with each index below \p Count, in up to \p Jobs processes at
/// once. As each ends, \p Done gets what it returned, or an error that says how
/// it ended. Fails if no process can be started. No other thread may be
/// running.
llvm::Error
runIsolated(size_t Count, unsigned Jobs,
            llvm::function_ref<std::string(size_t)> Work,
            llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace looplift

#endif
