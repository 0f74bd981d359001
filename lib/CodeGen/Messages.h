// Wraps the calls of MPI that regions make.
#ifndef LOOPLIFT_LIB_CODEGEN_MESSAGES_H
#define LOOPLIFT_LIB_CODEGEN_MESSAGES_H

#include "Editor.h"
#include "Helpers.h"

namespace looplift {

/// Returns the text that has to follow the other helpers, if it is not in \p
/// Text.
std::string wrapMpiCalls(const FilePlan &File, bool IsGpuAware, Editor &Text,
                         Helpers &Used);

} // namespace looplift

#endif
