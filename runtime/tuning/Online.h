// LOOPLIFT_TUNE=online: a program chooses among its own variants.
#ifndef LOOPLIFT_RUNTIME_TUNING_ONLINE_H
#define LOOPLIFT_RUNTIME_TUNING_ONLINE_H

#include "looplift/Runtime/Channel.h"

namespace looplift::tuning {

/// The winner that the database of LOOPLIFT_TUNING has for the key of \p Like.
std::optional<Config> storedWinner(const KernelInfo &Kernel, const Entry &Like);

/// Searches for \p Seconds on the kernel that stands at the other end of
/// \p Line, lets it resume, and returns the winner. \p Blank has only its key.
Config tuneOnline(Channel &Line, const KernelInfo &Kernel, Entry Blank,
                  double Seconds);

/// Prints one line to standard error.
void tell(const std::string &Message);

} // namespace looplift::tuning

#endif
