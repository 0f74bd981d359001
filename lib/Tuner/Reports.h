// Tuning results for people and for other tools.
#ifndef LOOPLIFT_LIB_TUNER_REPORTS_H
#define LOOPLIFT_LIB_TUNER_REPORTS_H

#include "Campaign.h"

namespace looplift {

/// The table of default against best, and where the tuner's time went.
void printFindings(const Findings &Found, llvm::raw_ostream &OS);
/// The registers and spills of each variant.
void printCompiled(llvm::ArrayRef<tuning::Entry> Entries,
                   llvm::raw_ostream &OS);

/// One page that needs no other file, and no script.
std::string htmlPage(const tuning::Database &Results);
/// The T4 results format, version 1.0.0.
std::string t4Document(const tuning::Database &Results);

/// Such as "12.3 ms" and "45.6 GB/s".
std::string timeText(double Seconds);
std::string bandwidthText(double BytesPerSecond);

} // namespace looplift

#endif
