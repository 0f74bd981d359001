// What `explain` reports: each loop's verdict, and each transfer with its size.
#ifndef LOOPLIFT_LIB_DRIVER_EXPLAIN_H
#define LOOPLIFT_LIB_DRIVER_EXPLAIN_H

#include "looplift/Emit/Emit.h"
#include "llvm/Support/JSON.h"

namespace looplift {

llvm::json::Object explain(const Module &File,
                           llvm::ArrayRef<RegionPlan> Plans);
/// The same facts for people, from what explain() returned.
std::string explanationText(const llvm::json::Object &File);

} // namespace looplift

#endif
