#include "looplift/Support/TemporaryFolder.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace llvm;

namespace looplift {

Error withTemporaryFolder(function_ref<Error(const std::string &)> Use) {
  DeferredInterrupts UntilRemoved;
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  std::string Folder = (Parent + "/looplift-XXXXXX").str();
  if (!mkdtemp(Folder.data()))
    return failure("cannot create a folder in '" + Parent +
                   "': " + sys::StrError());
  auto Remove = make_scope_exit([&] {
    if (std::error_code Code = sys::fs::remove_directories(Folder, false))
      reportWarning("cannot remove '" + Folder + "': " + Code.message());
  });
  return Use(absolutePath(Folder));
}

} // namespace looplift
