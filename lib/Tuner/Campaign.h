// One run of 'looplift tune': from the profile to confirmed winners.
#ifndef LOOPLIFT_LIB_TUNER_CAMPAIGN_H
#define LOOPLIFT_LIB_TUNER_CAMPAIGN_H

#include "Profile.h"

namespace looplift {

struct Findings {
  struct Row {
    Site At;
    tuning::Entry Results;
    /// Why it has no winner, if it has none.
    std::string WhyUntuned = {};
    bool HasFailed = false;
  };
  /// The largest share first.
  std::vector<Row> Rows;
  /// Kernels and sizes that take too little time to matter.
  size_t Minor = 0;
  size_t Evaluations = 0;
  tuning::Costs Spent;
  /// What the runtime measured of a copy and of the flush.
  tuning::Record Calibration;
};

/// Stores each result in the database of \p Call as it comes. \p Start is when
/// the budget began.
llvm::Expected<Findings> runCampaign(const Invocation &Call, Subject &Source,
                                     const std::string &Folder, double Start);

/// Builds every variant of \p Kernels for \p On, and runs none.
llvm::Expected<std::vector<tuning::Entry>>
compileVariants(const Invocation &Call, Subject &Source,
                llvm::ArrayRef<tuning::KernelInfo> Kernels,
                const tuning::Device &On);

/// The program with no variants but the defaults. Shows why, if it fails.
llvm::Expected<Built> buildPlain(Subject &Source);

/// Merges \p Entries into the database of \p Call.
llvm::Error save(const Invocation &Call,
                 const std::vector<tuning::Entry> &Entries);

} // namespace looplift

#endif
