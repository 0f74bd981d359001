// The statements that a chain of launches can carry out later.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_ASSIGNMENTS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_ASSIGNMENTS_H

#include "Syntax/Syntax.h"

namespace looplift {

std::optional<Assignment> assignmentOf(const clang::Stmt &S,
                                       const ParsedFile &File);

} // namespace looplift

#endif
