// A run of the program in which each kernel is held against its serial loop.
#ifndef LOOPLIFT_LIB_COMMANDS_KERNELCHECK_H
#define LOOPLIFT_LIB_COMMANDS_KERNELCHECK_H

#include "looplift/Commands/Preparation.h"
#include "looplift/Runtime/Record.h"

namespace looplift {

/// A record of the program's report, and then its notes.
using KernelFinding = std::vector<tuning::Record>;

struct KernelReport {
  std::optional<KernelFinding> Fault, Doubt;
  std::vector<KernelFinding> Scratches;
  size_t Launches = 0;
  /// The program got to its end, or else ran out of time.
  bool HasEnded = false, WasStopped = false;
};

class KernelCheck {
public:
  /// Translates \p Program again, and builds it under \p Folder.
  static llvm::Expected<KernelCheck> build(const Invocation &Call,
                                           PreparedProgram Program,
                                           const std::string &Folder);

  /// The way to start it for at most \p Seconds, unless that is 0. The one
  /// scratch array that is junked is that of the finding \p Junked.
  Process process(double Seconds, const KernelFinding *Junked = nullptr) const;
  /// What the last run has found.
  KernelReport takeReport() const;
  /// As an error at its place in the source.
  void print(const KernelFinding &Found) const;

  bool isStrict() const { return IsStrict; }

private:
  Process Built;
  tuning::Method Tolerances;
  std::vector<SourceJob> Sources;
  bool IsStrict = false;
};

} // namespace looplift

#endif
