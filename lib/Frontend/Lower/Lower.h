// Turns a region's AST into IR, by evaluating it symbolically.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_LOWER_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_LOWER_H

#include "Facts/Sites.h"
#include "Syntax/Usage.h"

namespace looplift {

std::unique_ptr<Region> lowerRegion(const ParsedFile &File, const Usage &Uses,
                                    const RegionSite &Site);

/// Whether the text of a called function can be translated, and what else all
/// instantiations of \p Written share. \p IsRepeated says that its file is
/// included more than once.
Function describeCallee(const clang::FunctionDecl &Written,
                        const ParsedFile &File, const Usage &Uses,
                        bool IsRepeated);

} // namespace looplift

#endif
