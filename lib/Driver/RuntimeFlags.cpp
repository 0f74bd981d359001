#include "looplift/Driver/RuntimeFlags.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Report.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {

Expected<Words> runtimeFlags() {
  const std::string Folder = libraryFolder();
  if (Error Failure = checkReadable(Folder + "/liblooplift-runtime.a"))
    return failure(toString(std::move(Failure)) +
                   "; it is part of looplift's installation");
  // The first makes the linker take the archive before it has seen a call.
  return Words{"-Wl,-u,looplift_trial_begin,-u,looplift_data", "-L" + Folder,
               "-llooplift-runtime",
               "-Wl,--push-state,--as-needed,-lstdc++,-lm,-ldl,--pop-state"};
}

std::string runtimeHeaderFlag() {
  const std::string Folder = libraryFolder();
  return "-idirafter" +
         sys::path::parent_path(sys::path::parent_path(Folder)).str() +
         "/include";
}

} // namespace looplift
