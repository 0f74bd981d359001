// Code that runs after `exit` or `abort`, and may look at the program's data.
#ifndef LOOPLIFT_LIB_FRONTEND_SYNTAX_EXITHANDLERS_H
#define LOOPLIFT_LIB_FRONTEND_SYNTAX_EXITHANDLERS_H

#include "Usage.h"

namespace looplift {

/// Whether the source registers such code, or has a static object whose
/// destructor does more than give memory back.
bool hasExitHandlers(const Usage &Uses);
/// Whether a loop of the source may end the program.
bool exitsInLoop(const Usage &Uses);

} // namespace looplift

#endif
