// Writes functions out where loops call them, so that one time loop holds all
// its nests. A copy is text, which is parsed again and compared with the
// function: a name or a macro may mean something else in its new place.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_INLINING_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_INLINING_H

#include "Syntax/Usage.h"

namespace looplift {

/// For the statements of \p File that run once in each iteration of a loop.
std::vector<Inlining> findInlinings(const ParsedFile &File, const Usage &Uses,
                                    TokenLogs &Tokens);

/// Reports an error unless each copy in \p Inlined, as in ParseInput, means
/// what its function does.
void checkInlined(const ParsedFile &File, const Usage &Uses,
                  const std::map<unsigned, std::string> &Inlined);

} // namespace looplift

#endif
