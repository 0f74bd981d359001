// Conditions by which a compiler tells that a class is still as it was.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_LAYOUTS_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_LAYOUTS_H

#include "clang/AST/Decl.h"
#include <set>

namespace looplift {

/// Adds those for the member \p F, at \p Offset in \p Class, if the end of the
/// file can name them.
void describeLayout(const clang::RecordDecl &Class, const clang::FieldDecl &F,
                    int64_t Offset, std::set<std::string> &Into);

} // namespace looplift

#endif
