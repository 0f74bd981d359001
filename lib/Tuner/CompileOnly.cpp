// What can be learnt of variants without their device.
#include "Campaign.h"
#include "Faults.h"
#include "VariantPrograms.h"
#include "looplift/Runtime/Tuning.h"

using namespace llvm;

namespace looplift {

using namespace tuning;

Expected<std::vector<Entry>> compileVariants(const Invocation &Call,
                                             Subject &Source,
                                             ArrayRef<KernelInfo> Kernels,
                                             const Device &On) {
  Expected<Built> Plain = buildPlain(Source);
  if (!Plain)
    return Plain.takeError();
  VariantIds Wanted;
  for (const KernelInfo &Kernel : Kernels)
    for (unsigned Number = 1; Number <= Kernel.Variants.size(); ++Number)
      Wanted.emplace(Kernel.Code, Number);
  VariantPrograms Programs(Source, std::move(*Plain));
  if (Error Failure = Programs.build(Wanted, /*Splits=*/true))
    return Failure;
  FaultLog Faults(Source, Call.TuningPath);
  std::vector<Entry> Entries;
  for (const KernelInfo &Kernel : Kernels) {
    Entry E = Site{Kernel, On, {}, {}, {}}.entry(Call.Tune.How);
    if (any_of(Entries, [&](const Entry &Old) { return Old.hasSameKey(E); }))
      continue;
    std::set<unsigned> Listed;
    for (const Config &C : feasibleSpace(Kernel, E)) {
      const Launch L = launchOf(C, Kernel, On, {});
      Result Facts = Programs.factsOf({Kernel.Code, L.Variant});
      if (const std::string Why = brokenLimit(L, On, Facts.Registers);
          !Why.empty())
        E.Measured[C] = {Status::Constraints, {}, Why};
      if (!Listed.insert(L.Variant).second)
        continue;
      if (Facts.isFault())
        Faults.report(Kernel, On.Processors, C, Facts);
      else
        Facts.Is = Status::Compiled;
      E.Measured[C] = std::move(Facts);
    }
    Entries.push_back(std::move(E));
  }
  if (Error Failure = save(Call, Entries))
    return Failure;
  return Entries;
}

} // namespace looplift
