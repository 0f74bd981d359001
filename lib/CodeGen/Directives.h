// Turns the data directives that a translation adds into calls of the runtime.
// It works on their final text, so that none can escape it.
#ifndef LOOPLIFT_LIB_CODEGEN_DIRECTIVES_H
#define LOOPLIFT_LIB_CODEGEN_DIRECTIVES_H

#include "Editor.h"
#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

/// \p Text as a string literal, whatever bytes it holds.
std::string literal(llvm::StringRef Text);
/// The arguments `file, line` for the offset \p At.
std::string siteText(const Module &File, unsigned At);

/// The filter for the editor of \p File.
Editor::Filter directiveLowering(const FilePlan &File);

/// The same for helpers, whose own kernels become events too.
std::string lowerHelpers(llvm::StringRef Text);

} // namespace looplift

#endif
