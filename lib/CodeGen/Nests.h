// Loops of ours around the user's statements.
#ifndef LOOPLIFT_CODEGEN_NESTS_H
#define LOOPLIFT_CODEGEN_NESTS_H

#include "Kernels.h"

namespace looplift {

/// One loop nest, and what its code is made of.
struct NestContext {
  const LoopNest &F;
  const KernelShape &Shape;
  /// What the user's statements need on the device.
  const Edits &Text;
  /// Declarations that each thread needs for those.
  Code Objects = {};
  /// The private and reduction clauses, and those of the target construct.
  Clauses Copies = {}, Maps = {};
  bool IsGpu = false;

  Code copy(llvm::ArrayRef<const Stmt *> Statements) const;
  /// The combined directive, with \p OfLoop for its loop.
  OmpDirective directive(const Clauses &OfLoop = {}) const;
};

// LoopNests.cpp
/// The headers of \p Loops.
Code headersOf(llvm::ArrayRef<const Stmt *> Loops);
/// The setup and the body of the nest, inside its serial loops.
Code serialPart(const NestContext &In);

// Strips.cpp
Code jammedNest(const NestContext &In);
/// One iteration's turn at \p Run, with the declarations in \p Setup made again
/// and the expanded scalars in \p Storage.
Code laneOf(const NestContext &In, llvm::ArrayRef<const Stmt *> Setup,
            llvm::ArrayRef<const Stmt *> Run,
            llvm::function_ref<std::string(const Variable &)> Storage);

// Gemm.cpp
Code gemmNest(const NestContext &In);

// Wavefronts.cpp
Code wavefrontNest(const NestContext &In);

} // namespace looplift

#endif
