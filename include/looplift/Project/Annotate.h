// Writes inferred pragmas into the text that they were inferred from.
#ifndef LOOPLIFT_PROJECT_ANNOTATE_H
#define LOOPLIFT_PROJECT_ANNOTATE_H

#include "looplift/Pipeline/Pipeline.h"
#include "llvm/Support/Error.h"

namespace looplift {

/// \p Text with each of \p Pragmas on a line of its own, indented and ended
/// like the line that it goes ahead of. They are for this one file, and in the
/// order of their places. Fails if the text has no such place.
llvm::Expected<std::string> annotate(llvm::StringRef Text,
                                     llvm::ArrayRef<Annotation> Pragmas);

} // namespace looplift

#endif
