// What tuning asks of a translation, and of a build that goes through 'cc'.
#ifndef LOOPLIFT_PIPELINE_TUNINGOPTIONS_H
#define LOOPLIFT_PIPELINE_TUNINGOPTIONS_H

#include "looplift/Runtime/Database.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <set>

namespace looplift {

/// A kernel's code, and the number of one of its variants.
using VariantId = std::pair<std::string, unsigned>;
using VariantIds = std::set<VariantId>;

struct FixedShape {
  std::string Code;
  tuning::Config Use;
  long Processors = 0;
};

struct TuningOptions {
  /// Kernels get the winners in here.
  std::shared_ptr<const tuning::Database> Stored = {};
  /// One kernel gets this, in plain pragmas.
  std::optional<FixedShape> Fixed = {};
  /// Kernels get their variants, and calls of the runtime that tries them.
  bool HasVariants = false;
  /// Set in the tuner's own builds, which have only these.
  std::optional<VariantIds> Only = {};
  /// The target that is built for, if that is known.
  std::string Device = {};

  bool isUsed() const { return Stored || Fixed || HasVariants; }
};

/// The line that the tuner's builds give a variant. Clang names a kernel after
/// it, which is how ptxas's report finds its way back.
unsigned variantLine(llvm::StringRef Code, unsigned Variant);

} // namespace looplift

#endif
