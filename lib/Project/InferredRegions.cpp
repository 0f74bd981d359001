#include "InferredRegions.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

InferredRegions::InferredRegions(llvm::ArrayRef<FileCalls> Files)
    : Files(Files) {
  for (const FileCalls &File : Files) {
    Busy.insert(File.Busy.begin(), File.Busy.end());
    for (const auto &[Symbol, Call] : File.FromThreads)
      Threaded.insert(Symbol);
  }
  for (size_t Before = 0; Before != Busy.size() + Threaded.size();) {
    Before = Busy.size() + Threaded.size();
    for (const FileCalls &File : Files)
      for (const auto &[Symbol, Calls] : File.Functions) {
        if (callsBusy(Calls))
          Busy.insert(Symbol);
        if (Threaded.contains(Symbol))
          for (const auto &[Callee, Call] : Calls)
            Threaded.insert(Callee);
      }
  }
}

bool InferredRegions::callsBusy(const OutgoingCalls &Calls) const {
  return llvm::any_of(
      Calls, [&](const auto &Entry) { return Busy.contains(Entry.first); });
}

bool InferredRegions::isRegion(const PossibleRegion &Each) const {
  return Each.IsSure || callsBusy(Each.Calls);
}

void InferredRegions::describe(
    llvm::ArrayRef<SourceJob> Sources,
    llvm::MutableArrayRef<CrossTUInfo> Others) const {
  const auto *Mapper = llvm::find_if(Files, std::mem_fn(&FileCalls::MapsData));
  for (const auto &[File, Own] : llvm::zip_equal(Files, Others)) {
    for (const auto &[Symbol, Path] : Own.Defined)
      if (!Busy.contains(Symbol))
        Own.Idle.push_back(Symbol);
    for (const auto &[Symbol, Calls] : File.Functions)
      if (Threaded.contains(Symbol))
        Own.Threaded.push_back(Symbol);
    if (Mapper != Files.end())
      Own.MapsData = Sources[Mapper - Files.begin()].Path;
  }
}

} // namespace looplift
