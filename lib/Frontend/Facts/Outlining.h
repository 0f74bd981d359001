// C has no closures, so a loop that is to run later needs a function.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_OUTLINING_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_OUTLINING_H

#include "Syntax/Syntax.h"

namespace looplift {

/// Nothing if the loop \p S would mean something else after the function \p In.
std::optional<Outline> outlineOf(const clang::Stmt &S,
                                 const clang::FunctionDecl &In,
                                 const ParsedFile &File);

} // namespace looplift

#endif
