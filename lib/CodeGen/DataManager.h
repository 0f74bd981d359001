// Writes what host code tells the data manager.
#ifndef LOOPLIFT_LIB_CODEGEN_DATAMANAGER_H
#define LOOPLIFT_LIB_CODEGEN_DATAMANAGER_H

#include "Writer.h"

namespace looplift {

void writeDynamicData(const Module &File, const Region &Of,
                      const DynamicDataPlan &Kept, Editor &Text, Helpers &Used);

/// The data manager's flag for memory that may hold a \p T.
const char *kindFlag(const ValueType &T);

} // namespace looplift

#endif
