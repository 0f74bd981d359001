// Writes what host code tells the keeper.
#ifndef LOOPLIFT_LIB_EMIT_KEEPER_H
#define LOOPLIFT_LIB_EMIT_KEEPER_H

#include "Writer.h"

namespace looplift {

void writeKeeping(const Module &File, const Region &Of, const Keeping &Kept,
                  Editor &Text, Helpers &Used);

/// The keeper's flag for memory that may hold a \p T.
const char *kindFlag(const ValueType &T);

} // namespace looplift

#endif
