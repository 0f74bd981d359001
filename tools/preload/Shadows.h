// Where a path leads for a program whose writes are kept from the user's files.
//
// A folder in which the program changes anything gets a shadow:
// $LOOPLIFT_OVERLAY/DEVICE-INODE, beside a link DEVICE-INODE.real to the folder
// itself. A shadow starts with a link to each entry of its folder, and from
// then on stands for it. A file is copied over its link before it is written.
// lib/Support/Overlay.cpp reads the result.
#ifndef LOOPLIFT_TOOLS_PRELOAD_SHADOWS_H
#define LOOPLIFT_TOOLS_PRELOAD_SHADOWS_H

#include <limits.h>
#include <stdbool.h>

typedef enum {
  Read,
  /// The same, but a symbolic link is not followed.
  Inspect,
  List,
  Write,
  /// Only its mode, owner or times change.
  Touch,
  /// The old contents are not needed.
  Truncate,
  /// These three concern the entry in its folder.
  Create,
  Remove,
  Move
} Use;

/// The path to use in place of \p Path, which starts from the open folder
/// \p From. It is empty if a copy could not be made, so that the call fails.
const char *redirect(int From, const char *Path, Use For, char Into[PATH_MAX]);

/// Whether \p Entry, of a shadow, is only the link to its original.
bool isUntouched(const char *Entry);

#endif
