// What `explain` reports: each loop's verdict, and each transfer with its size.
#ifndef LOOPLIFT_REPORT_EXPLAIN_H
#define LOOPLIFT_REPORT_EXPLAIN_H

#include "looplift/CodeGen/CodeGen.h"
#include "llvm/Support/JSON.h"

namespace looplift {

/// \p Files are a source file and then its headers.
llvm::json::Object explain(llvm::ArrayRef<FilePlan> Files);
/// The same facts for people, from what explain() returned.
std::string explanationText(const llvm::json::Object &File);

} // namespace looplift

#endif
