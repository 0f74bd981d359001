// Tells whether a loop is still the one that was tuned.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_FINGERPRINT_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_FINGERPRINT_H

#include "Syntax/Syntax.h"

namespace looplift {

/// A hash of \p S in the function \p In that ignores its place, layout and
/// comments. It covers macros, types and the user's called functions, except in
/// a template, whose instantiations share one text and so one hash. Tuning
/// databases hold these, so a change to the method makes their entries stale.
uint64_t fingerprintOf(const clang::Stmt &S, const clang::FunctionDecl &In,
                       const ParsedFile &File);

} // namespace looplift

#endif
