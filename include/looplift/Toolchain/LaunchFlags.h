// The offload flags that a build's own command still lacks.
#ifndef LOOPLIFT_TOOLCHAIN_LAUNCHFLAGS_H
#define LOOPLIFT_TOOLCHAIN_LAUNCHFLAGS_H

#include "looplift/IR/Target.h"
#include "looplift/Support/Words.h"
#include <optional>

namespace looplift {

/// The device that \p Flags build for, if they choose one: portable if they
/// name a GPU but not its architecture.
std::optional<Target> deviceChosenBy(const Words &Flags);

/// The folder of the last --cuda-path.
std::optional<std::string> cudaPathIn(const Words &Flags);

bool turnsOpenMPOff(const Words &Flags);
bool turnsOpenMPOn(const Words &Flags);

/// Those of the offload flags \p Needed that the user's \p Flags neither hold
/// nor overrule. They go first, so that the user's have the last word.
Words missingFlags(const Words &Needed, const Words &Flags, bool Links);

/// \p Flags less those that choose outputs, link, offload, or change what the
/// preprocessor prints.
Words flagsForReading(const Words &Flags);

} // namespace looplift

#endif
