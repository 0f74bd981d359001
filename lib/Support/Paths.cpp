#include "looplift/Support/Paths.h"
#include "looplift/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace looplift {

std::string realPath(StringRef Path) {
  const std::string Absolute = absolutePath(Path);
  std::error_code Code;
  const std::string Real = std::filesystem::weakly_canonical(Absolute, Code);
  return Code ? Absolute : Real;
}

bool isWithin(StringRef Path, StringRef Folder) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

StringRef pathFrom(StringRef Folder, StringRef Path) {
  return isWithin(Path, Folder) ? Path.substr(Folder.size()).ltrim('/') : Path;
}

std::string workTreeOf(StringRef Path) {
  while (!Path.empty() && !sys::fs::exists(Path + "/.git"))
    Path = sys::path::parent_path(Path);
  return Path.str();
}

} // namespace looplift
