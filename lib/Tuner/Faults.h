// Tells of variants that fail, and keeps their source.
#ifndef LOOPLIFT_LIB_TUNER_FAULTS_H
#define LOOPLIFT_LIB_TUNER_FAULTS_H

#include "Subject.h"

namespace looplift {

class FaultLog {
public:
  /// Sources go into a folder beside \p Database.
  FaultLog(const Subject &Source, const std::string &Database)
      : Source(Source), Folder(Database + ".failed") {}

  /// Warns of the result \p R of \p C, and adds to its note where the source
  /// is. Launch sizes share their variant's source, and its one warning.
  void report(const tuning::KernelInfo &Kernel, long Processors,
              const tuning::Config &C, tuning::Result &R);

private:
  std::string keepSource(const FixedShape &Shape,
                         const std::string &File) const;

  const Subject &Source;
  const std::string Folder;
  std::map<std::pair<VariantId, tuning::Status>, std::string> Kept;
};

} // namespace looplift

#endif
