// Remembers what "native" means here, since a build asks once for every file.
#ifndef LOOPLIFT_TOOLCHAIN_NATIVECACHE_H
#define LOOPLIFT_TOOLCHAIN_NATIVECACHE_H

#include "looplift/IR/Target.h"
#include "looplift/Toolchain/Toolchain.h"

namespace looplift {

/// The answer of nativeTarget, kept in the user's cache folder until the
/// machine restarts, or its compiler or visible devices change. Of several
/// processes that ask at once, one probes and the others wait.
Target rememberedNativeTarget(const Compiler &With);

void forgetNativeTargets();

} // namespace looplift

#endif
