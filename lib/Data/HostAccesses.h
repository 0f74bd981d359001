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

} // namespace looplift

#endif
