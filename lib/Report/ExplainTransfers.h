// The part of `explain` that says what moves, and when.
#ifndef LOOPLIFT_LIB_REPORT_EXPLAINTRANSFERS_H
#define LOOPLIFT_LIB_REPORT_EXPLAINTRANSFERS_H

#include "looplift/CodeGen/CodeGen.h"
#include "llvm/Support/JSON.h"

namespace looplift {

/// \p Code in the user's terms. Source text may be in any encoding; JSON must
/// be UTF-8.
llvm::json::Value userText(const Region &Of, const Remark &Code);

llvm::json::Array explainTransfers(const SourceText &Source, const Region &Of,
                                   const DataRegion &R);
llvm::json::Array explainTransfers(const SourceText &Source, const Region &Of,
                                   const DynamicDataPlan &Kept);

} // namespace looplift

#endif
