// What a piece of host code has to ask of the keeper.
#ifndef LOOPLIFT_LIB_MAPPING_LOANS_H
#define LOOPLIFT_LIB_MAPPING_LOANS_H

#include "RegionIndex.h"

namespace looplift {

/// For \p Code as a whole, apart from its kernels and followed calls. The
/// step's place is left unset.
KeeperStep needsOfHost(const RegionIndex &Index, const Stmt &Code);

/// For what the host reads and writes to launch the kernels of \p R.
KeeperStep needsOfLaunch(const RegionIndex &Index, const Residency &R);

} // namespace looplift

#endif
