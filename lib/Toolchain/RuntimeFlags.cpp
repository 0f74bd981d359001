#include "looplift/Toolchain/RuntimeFlags.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {

Error addRuntimeFlags(Words &Flags, bool WithMpi) {
  const std::string Folder = libraryFolder();
  if (Error Failure = checkReadable(Folder + "/liblooplift-runtime.a"))
    return failure(toString(std::move(Failure)) +
                   "; it is part of looplift's installation");
  if (WithMpi) {
    const std::string Libraries = textOrEmpty(Folder + "/mpi-libraries.txt");
    if (Libraries.empty())
      return failure(
          "this looplift was built without MPI; install it (on Debian, "
          "libopenmpi-dev and openmpi-bin) and build looplift again");
    append(Flags,
           {"-Wl,-u,looplift_split_begin", "-L" + Folder, "-llooplift-mpi"});
    for (const StringRef Library : split(StringRef(Libraries).trim(), '\n'))
      Flags.push_back("-Wl," + Library.str());
  }
  // The first makes the linker take the archive before it has seen a call.
  append(Flags, {"-Wl,-u,looplift_trial_begin,-u,looplift_data", "-L" + Folder,
                 "-llooplift-runtime",
                 "-Wl,--push-state,--as-needed,-lstdc++,-lm,-ldl,--pop-state"});
  return Error::success();
}

std::string runtimeHeaderFlag() {
  const std::string Folder = libraryFolder();
  return "-idirafter" +
         sys::path::parent_path(sys::path::parent_path(Folder)).str() +
         "/include";
}

} // namespace looplift
