// Builds the variants of kernels into programs, and finds those that do not
// compile.
#ifndef LOOPLIFT_LIB_TUNER_VARIANTPROGRAMS_H
#define LOOPLIFT_LIB_TUNER_VARIANTPROGRAMS_H

#include "Subject.h"

namespace looplift {

class VariantPrograms {
public:
  /// \p Plain has the default of each kernel and nothing else.
  VariantPrograms(Subject &Source, Built Plain);

  /// With \p Splits, one kernel's variants may go into several programs, which
  /// compile at once. Going from one to another takes a restart.
  llvm::Error build(const VariantIds &Wanted, bool Splits);

  /// The program to run a variant in, or null. Any has the defaults.
  const Built *programFor(const VariantId &Variant) const;
  /// What the compiler has shown: that it fails, or its registers and its share
  /// of the time.
  tuning::Result factsOf(const VariantId &Variant) const;

private:
  std::vector<VariantIds> shards(const VariantIds &Wanted, bool Splits) const;
  llvm::Error isolate(std::vector<VariantIds> Failing);
  void adopt(const VariantIds &Variants, Built Program);

  Subject &Source;
  std::deque<Built> Programs;
  std::map<VariantId, const Built *> Homes;
  std::map<VariantId, tuning::Result> Facts;
};

} // namespace looplift

#endif
