// How to build a program for a device, and how to start it there.
#ifndef LOOPLIFT_TOOLCHAIN_OFFLOADFLAGS_H
#define LOOPLIFT_TOOLCHAIN_OFFLOADFLAGS_H

#include "looplift/IR/Target.h"
#include "looplift/Support/Words.h"
#include "looplift/Toolchain/Toolchain.h"

namespace looplift {

struct OffloadSetup {
  /// For compiling and for linking alike.
  Words Flags;
  /// NAME=VALUE settings under which a kernel cannot quietly run on the host.
  Words Environment;
  /// Where the kernels run, in words.
  std::string Description;
};

/// \p Device is a GPU or the CPU, and not "portable". With \p NoCopies, the CPU
/// runs kernels in the host's own memory, as it always does with GCC. Fails,
/// with the remedy, unless \p With can build an image that \p Device loads.
llvm::Expected<OffloadSetup>
offloadSetup(const Compiler &With, const Target &Device, bool NoCopies = false);

/// These keep a compiler from fusing and reordering floating-point operations.
Words strictFPFlags(Compiler::Kind Of);

} // namespace looplift

#endif
