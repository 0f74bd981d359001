#include "Messages.h"
#include "looplift/IR/MpiCalls.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static std::string statements(llvm::StringRef Code) {
  std::string Text;
  for (const llvm::StringRef Each : llvm::split(Code, ';'))
    Text += Each.empty() ? "" : "  " + Each.str() + ";\n";
  return Text;
}

/// A macro takes the calls to it, those in the user's own macros too.
static std::string wrapper(const MpiCall &Call) {
  std::vector<llvm::StringRef> Arguments;
  for (const llvm::StringRef Each : llvm::split(Call.Parameters, ','))
    Arguments.push_back(Each.drop_front(Each.find_last_of(" *") + 1));
  const std::string Name = "MPI_" + Call.Name.str();
  return "#ifndef LOOPLIFT_HAS_" + Name + "\n#define LOOPLIFT_HAS_" + Name +
         "\nLOOPLIFT_HELPER int looplift_" + Name + "(" +
         Call.Parameters.str() + ") {\n  int result;\n" +
         statements(Call.Before) + "  result = " + Name + "(" +
         llvm::join(Arguments, ", ") + ");\n" + statements(Call.After) +
         "  return result;\n}\n#undef " + Name + "\n#define " + Name +
         " looplift_" + Name + "\n#endif\n";
}

std::string wrapMpiCalls(const FilePlan &File, bool IsGpuAware, Editor &Text,
                         Helpers &Used) {
  const std::optional<unsigned> At = File.Of->MpiDeclaredAt;
  std::set<std::string> Names;
  for (const RegionPlan &Plan : File.Regions) {
    Used.addIf(At && !Used.Splits &&
                   (Plan.Data.Kept || !Plan.Data.DataRegions.empty()),
               Helper::RankDevice);
    if (Plan.Data.Kept)
      for (const Stmt *Call : callsOnHost(*Plan.Of, Plan.Kernels, true))
        if (Call->Calls->IsOfMpi)
          Names.insert(Call->Calls->Name);
  }
  if (Names.empty() || !At)
    return {};
  Used.add(Helper::Launch);
  std::string All =
      std::string(
          "#ifndef LOOPLIFT_GPU_AWARE_MPI\n#define LOOPLIFT_GPU_AWARE_MPI ") +
      (IsGpuAware ? "1" : "0") +
      "\n#endif\n#ifndef LOOPLIFT_HAS_MESSAGES\n#define "
      "LOOPLIFT_HAS_MESSAGES\n" +
      textOf(Helper::Messages) + "#endif\n";
  for (const std::string &Name : Names)
    All += wrapper(*findMpiCall(Name));
  if (*At <= File.Of->PreambleEnd)
    return All;
  Text.insertAfterLine(*At, All);
  return {};
}

} // namespace looplift
