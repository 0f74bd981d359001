#include "PassLog.h"
#include "Verifier.h"
#include "looplift/Report/Dump.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace looplift {

static void require(const char *Broken, llvm::StringRef Pass, const Region &R) {
  if (Broken)
    llvm::report_fatal_error("after the pass '" + Pass + "' on '" + R.Name +
                             "', " + Broken);
}

PassLog::PassLog(llvm::StringRef DumpAfter)
    : DumpAfter(DumpAfter),
      Verifies(std::getenv("LOOPLIFT_VERIFY") != nullptr) {}

void PassLog::after(llvm::StringRef Pass, const Region &R) {
  llvm::raw_string_ostream OS(Dump);
  if (Pass == DumpAfter)
    print(R, OS);
  if (Verifies)
    require(findBrokenInvariant(R), Pass, R);
}

void PassLog::afterPlanning(const FilePlan &File) {
  llvm::raw_string_ostream OS(Dump);
  for (const RegionPlan &Plan : File.Regions) {
    if (DumpAfter == "kernels")
      dumpKernels(File.Of->Source, Plan, OS);
    if (DumpAfter == "data")
      dumpData(File.Of->Source, Plan, OS);
    if (!Verifies)
      continue;
    require(findBrokenInvariant(Plan.Kernels), "kernels", *Plan.Of);
    require(findBrokenInvariant(Plan.Data, Plan.Kernels), "data", *Plan.Of);
  }
}

} // namespace looplift
