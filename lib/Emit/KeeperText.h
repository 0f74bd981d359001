// The keeper, as C text for the top of a translation.
#ifndef LOOPLIFT_LIB_EMIT_KEEPERTEXT_H
#define LOOPLIFT_LIB_EMIT_KEEPERTEXT_H

namespace looplift {

/// The list of mapped blocks, and what host code asks of it.
extern const char *const KeeperText;
/// What kernels ask of it, without and with rows.
extern const char *const LaunchText, *const LaunchRowsText;
/// What comes after the copy of a container.
extern const char *const MirrorText;
/// What comes before free(), and before code that may call exit().
extern const char *const FreeText, *const ExitText;
/// The ends of variables that own memory, in C and in C++.
extern const char *const OwnerText, *const OwnerCxxText;

} // namespace looplift

#endif
