// What a piece of host code has to ask of the data manager.
#ifndef LOOPLIFT_LIB_DATA_HOSTACCESSES_H
#define LOOPLIFT_LIB_DATA_HOSTACCESSES_H

#include "RegionIndex.h"

namespace looplift {

/// For \p Code as a whole, apart from its kernels and followed calls. The
/// step's place is left unset.
ManagerStep needsOfHost(const RegionIndex &Index, const Stmt &Code);

/// For what the host reads and writes to launch the kernels of \p R.
ManagerStep needsOfLaunch(const RegionIndex &Index, const DataRegion &R);

// Deferrals.cpp
/// The variables that are given the results of calls with kernels.
std::vector<const Variable *> findReceivers(const RegionIndex &Index);
/// Sets the Deferral of \p Step, which is for \p At, if it can have one.
/// \p AreOwnersNoted says that the data manager hears when local arrays end.
void findDeferral(const RegionIndex &Index, const Stmt &At,
                  llvm::function_ref<bool()> AreOwnersNoted, ManagerStep &Step);

} // namespace looplift

#endif
