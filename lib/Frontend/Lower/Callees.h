// Whether the text of a called function can be translated.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_CALLEES_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_CALLEES_H

#include "Syntax/Usage.h"

namespace looplift {

/// What all instantiations of \p Written share. \p IsRepeated says that its
/// file is included more than once.
Function describeCallee(const clang::FunctionDecl &Written,
                        const ParsedFile &File, const Usage &Uses,
                        bool IsRepeated);

} // namespace looplift

#endif
