// Finds the kernels that a run spends its time in.
#ifndef LOOPLIFT_LIB_TUNER_PROFILE_H
#define LOOPLIFT_LIB_TUNER_PROFILE_H

#include "Contact.h"
#include "Subject.h"

namespace looplift {

/// One kernel at one size, and the launch of it that is measured.
struct Site {
  tuning::KernelInfo Kernel;
  tuning::Device On;
  tuning::Size Lengths;
  Problem Input;
  /// Makes a program stop at that launch.
  tuning::Record Order;
  /// Of the time in all kernels of its problem.
  double Share = 0;
  /// From the program's start to the kernel's first launch.
  double SecondsToReach = 0;

  /// With no results.
  tuning::Entry entry(const tuning::Method &How) const;
};

/// Runs \p Program to its end, or for \p Seconds after its first kernel.
llvm::Expected<std::vector<Site>> profile(const Built &Program,
                                          const Problem &Input, double Seconds);

} // namespace looplift

#endif
