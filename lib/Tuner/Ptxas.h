// Reads what 'ptxas -v' says of each kernel.
#ifndef LOOPLIFT_LIB_TUNER_PTXAS_H
#define LOOPLIFT_LIB_TUNER_PTXAS_H

#include "llvm/ADT/StringRef.h"
#include <map>

namespace looplift {

struct RegisterUse {
  long Registers = 0, SpilledBytes = 0;
};

/// By the line in the name that Clang has given the kernel.
std::map<unsigned, RegisterUse> readPtxasReport(llvm::StringRef Log);

} // namespace looplift

#endif
