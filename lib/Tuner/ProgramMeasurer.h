// Measures in another process, so that a variant which crashes or hangs costs
// only a restart.
#ifndef LOOPLIFT_LIB_TUNER_PROGRAMMEASURER_H
#define LOOPLIFT_LIB_TUNER_PROGRAMMEASURER_H

#include "Profile.h"
#include "VariantPrograms.h"

namespace looplift {

class ProgramMeasurer : public tuning::Measurer {
public:
  /// \p Calibration is filled in at the first start, if it is still blank.
  ProgramMeasurer(const Site &At, const VariantPrograms &Programs,
                  const TuneRequest &Asked, tuning::Record &Calibration)
      : At(At), Programs(Programs), Asked(Asked), Calibration(Calibration) {}

  tuning::Result prepare(const tuning::Config &C) override;
  tuning::Sample run(const tuning::Config &C, bool Checks) override;
  bool isFar(const tuning::Config &C) const override;
  bool isLost() const override;

  /// Why the kernel cannot be measured, if it cannot.
  const std::string &problem() const { return WhyLost; }
  /// The least that a launch moves; 0 before the first start.
  double bytes() const { return Bytes; }
  /// On the serial loop.
  double referenceSeconds() const { return ReferenceSeconds; }

private:
  VariantId variantOf(const tuning::Config &C) const;
  void start(const Built &Program);
  /// Nothing, with the reason in problem(), unless an answer comes.
  std::optional<tuning::Record> await(const char *During, double Seconds = -1);

  const Site &At;
  const VariantPrograms &Programs;
  const TuneRequest &Asked;
  tuning::Record &Calibration;
  std::unique_ptr<Contact> Running;
  const Built *Current = nullptr;
  std::string WhyLost;
  double Bytes = 0, ReferenceSeconds = 0, Timeout = 0;
};

} // namespace looplift

#endif
