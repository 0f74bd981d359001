// tools/preload/Shadows.h describes the layout.
#include "looplift/Support/Overlay.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace looplift {

Expected<std::unique_ptr<Overlay>> Overlay::cover(Process &Program,
                                                  const std::string &Folder) {
  const std::string Libraries = libraryFolder();
  if (Error Failure = checkReadable(Libraries + "/" LOOPLIFT_OVERLAY_LIBRARY))
    return failure(toString(std::move(Failure)) +
                   "; looplift needs it to keep the program from your files");
  SmallString<128> Real, Path;
  std::error_code Code = sys::fs::real_path(Folder, Real);
  if (!Code)
    Code = sys::fs::createUniqueDirectory(Real + "/overlay", Path);
  if (Code)
    return failure("cannot create a folder in '" + Folder +
                   "': " + Code.message());
  append(Program.Environment, preloading(LOOPLIFT_OVERLAY_LIBRARY));
  append(Program.Environment,
         {("LOOPLIFT_OVERLAY=" + Path).str(),
          prependTo("ASAN_OPTIONS", "verify_asan_link_order=0"),
          // Open MPI 4 and 5 put sockets there, which no overlay would move.
          "OMPI_MCA_orte_tmpdir_base=" + Folder,
          "PRTE_MCA_prte_tmpdir_base=" + Folder});
  return std::make_unique<Overlay>(Path.str().str());
}

Overlay::~Overlay() {
  std::error_code Ignored;
  fs::remove_all(Path, Ignored);
}

std::map<std::string, std::string> Overlay::written() const {
  std::map<std::string, std::string> Result;
  std::error_code Ignored;
  for (const fs::path &Link : fs::directory_iterator(Path, Ignored)) {
    if (Link.extension() != ".real")
      continue;
    const fs::path Shadow = fs::path(Link).replace_extension();
    const fs::path Original = fs::read_symlink(Link, Ignored);
    for (const fs::directory_entry &Each : fs::recursive_directory_iterator(
             Shadow, fs::directory_options::skip_permission_denied, Ignored))
      if (fs::is_regular_file(Each.symlink_status(Ignored)))
        Result[Original / Each.path().lexically_relative(Shadow)] = Each.path();
  }
  return Result;
}

} // namespace looplift
