// Decides what a kernel has in place of the objects that its text names.
#ifndef LOOPLIFT_LIB_DATA_LOCALS_H
#define LOOPLIFT_LIB_DATA_LOCALS_H

#include "Draft.h"

namespace looplift {

/// Fills in the proxy objects, replacements, private objects and globals of \p
/// L.
std::optional<Failure> chooseLocals(const Module &File, const Region &R,
                                    KernelLaunch &L);

} // namespace looplift

#endif
