#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <array>
#include <climits>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace looplift {
namespace {

Error cannot(StringRef Verb, StringRef Path, std::error_code Why) {
  return failure("cannot " + Verb + " '" + Path + "': " + Why.message());
}

/// These lead to a regular file when the shell redirects to one, and renaming
/// over that file would cut it off from the descriptor.
bool namesDescriptor(StringRef Path) {
  return Path == "/dev/stdout" || Path == "/dev/stderr" ||
         Path.starts_with("/dev/fd/") || Path.starts_with("/proc/self/fd/");
}

/// Unlike realpath, accepts a link to a file that does not exist yet. The
/// caller has ruled out a cycle.
fs::path followLinks(fs::path Path) {
  while (!namesDescriptor(Path.native())) {
    std::error_code NotALink;
    fs::path Target = fs::read_symlink(Path, NotALink);
    if (NotALink)
      break;
    Path = Path.parent_path() / Target;
  }
  return Path;
}

std::error_code writeAndClose(int Descriptor, StringRef Text) {
  std::error_code Code;
  if (!writeAll(Descriptor, Text))
    Code = errnoAsErrorCode();
  if (close(Descriptor) != 0 && !Code)
    Code = errnoAsErrorCode();
  return Code;
}

std::error_code writeInPlace(const fs::path &Path, StringRef Text) {
  int Descriptor = open(Path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  return Descriptor < 0 ? errnoAsErrorCode() : writeAndClose(Descriptor, Text);
}

/// Writes \p Text to a new file beside \p Path, and names it in \p Temporary.
std::error_code writeBeside(const fs::path &Path, StringRef Text,
                            mode_t Permissions, std::string &Temporary) {
  std::string Name = Path.parent_path() / ".looplift-XXXXXX";
  int Descriptor = mkstemp(Name.data());
  if (Descriptor < 0)
    return errnoAsErrorCode();
  // Some file systems have no permissions, which is no reason to fail.
  fchmod(Descriptor, Permissions);
  std::error_code Code = writeAndClose(Descriptor, Text);
  if (Code)
    unlink(Name.c_str());
  else
    Temporary = Name;
  return Code;
}

std::error_code writeByRename(const fs::path &Path, StringRef Text,
                              mode_t Permissions) {
  DeferredInterrupts UntilRenamed;
  std::string Temporary;
  std::error_code Code = writeBeside(Path, Text, Permissions, Temporary);
  if (Code)
    return Code;
  fs::rename(Temporary, Path, Code);
  if (Code)
    unlink(Temporary.c_str());
  return Code;
}

/// A file with both its texts written beside it, so that going either way takes
/// only a rename.
struct StagedEdit {
  fs::path File;
  std::string Old, New;
};

Error stage(const FileEdit &Edit, StagedEdit &Into) {
  struct stat Status = {};
  if (stat(Edit.Path.c_str(), &Status) != 0 ||
      access(Edit.Path.c_str(), W_OK) != 0)
    return cannot("write", Edit.Path, errnoAsErrorCode());
  if (!S_ISREG(Status.st_mode))
    return failure("cannot edit '" + Edit.Path + "': it is not a regular file");
  Expected<std::string> Text = readFile(Edit.Path);
  if (!Text)
    return Text.takeError();
  if (*Text != Edit.Old)
    return failure("'" + Edit.Path + "' has changed since it was read");
  Into.File = followLinks(Edit.Path);
  for (const auto &[Bytes, Name] :
       {std::tie(Edit.Old, Into.Old), std::tie(Edit.New, Into.New)}) {
    if (std::error_code Code =
            writeBeside(Into.File, Bytes, Status.st_mode & ALLPERMS, Name))
      return cannot("write", Edit.Path, Code);
    // Only root may keep another user's ownership.
    std::ignore = chown(Name.c_str(), Status.st_uid, Status.st_gid);
  }
  return Error::success();
}

Error rollBack(MutableArrayRef<StagedEdit> Made, Error Failure) {
  for (StagedEdit &Each : Made)
    if (const std::string Old = std::exchange(Each.Old, {});
        rename(Old.c_str(), Each.File.c_str()) != 0)
      Failure = joinErrors(std::move(Failure),
                           failure("cannot restore '" + Each.File.string() +
                                   "'; its text is in '" + Old + "'"));
  return Failure;
}

std::error_code write(const std::string &Path, StringRef Text) {
  struct stat Old = {};
  if (stat(Path.c_str(), &Old) != 0) {
    if (errno != ENOENT)
      return errnoAsErrorCode();
    mode_t Mask = umask(0);
    umask(Mask);
    return writeByRename(followLinks(Path), Text, DEFFILEMODE & ~Mask);
  }
  fs::path File = followLinks(Path);
  if (!S_ISREG(Old.st_mode) || namesDescriptor(File.native()))
    return writeInPlace(Path, Text);
  // A rename would succeed on a read-only file.
  if (access(Path.c_str(), W_OK) != 0)
    return errnoAsErrorCode();
  return writeByRename(File, Text, Old.st_mode & ALLPERMS);
}

} // namespace

std::string absolutePath(StringRef Path) {
  std::error_code NoCurrentFolder;
  fs::path Absolute = fs::absolute(Path.str(), NoCurrentFolder);
  return NoCurrentFolder ? Path.str() : Absolute.string();
}

std::string libraryFolder() {
  const fs::path Own = sys::fs::getMainExecutable(nullptr, nullptr);
  return Own.parent_path().parent_path() / LOOPLIFT_LIBRARY_FOLDER;
}

std::optional<std::string> cachePath(const Twine &Name) {
  SmallString<128> Path;
  if (!sys::path::cache_directory(Path))
    return std::nullopt;
  sys::path::append(Path, "looplift", Name);
  return Path.str().str();
}

Error checkReadable(const std::string &Path) {
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) != 0 || access(Path.c_str(), R_OK) != 0)
    return cannot("read", Path, errnoAsErrorCode());
  if (S_ISDIR(Status.st_mode))
    return cannot("read", Path, make_error_code(std::errc::is_a_directory));
  return Error::success();
}

Expected<std::string> readFile(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return cannot("read", Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

std::string textOrEmpty(const std::string &Path) {
  return expectedToOptional(readFile(Path)).value_or("");
}

Error createFolders(StringRef Path) {
  std::error_code Code;
  fs::create_directories(Path.str(), Code);
  return Code ? cannot("create", Path, Code) : Error::success();
}

Error writeFile(const std::string &Path, StringRef Text) {
  if (std::error_code Code = write(Path, Text))
    return cannot("write", Path, Code);
  return Error::success();
}

Error replaceFiles(ArrayRef<FileEdit> Edits) {
  DeferredInterrupts UntilDone;
  std::vector<StagedEdit> Staged(Edits.size());
  auto Clean = make_scope_exit([&] {
    for (const StagedEdit &Each : Staged) {
      unlink(Each.Old.c_str());
      unlink(Each.New.c_str());
    }
  });
  for (size_t I = 0; I < Edits.size(); ++I)
    if (Error Failure = stage(Edits[I], Staged[I]))
      return Failure;
  for (size_t I = 0; I < Edits.size(); ++I)
    if (rename(Staged[I].New.c_str(), Staged[I].File.c_str()) != 0)
      return rollBack(MutableArrayRef(Staged).take_front(I),
                      cannot("write", Edits[I].Path, errnoAsErrorCode()));
  return Error::success();
}

StringRef readSome(int Descriptor, std::string &Text) {
  std::array<char, PIPE_BUF> Buffer;
  ssize_t Size = sys::RetryAfterSignal(-1, ::read, Descriptor, Buffer.data(),
                                       Buffer.size());
  if (Size <= 0)
    return {};
  Text.append(Buffer.data(), Size);
  return StringRef(Text).take_back(Size);
}

bool writeAll(int Descriptor, StringRef Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = sys::RetryAfterSignal(-1, ::write, Descriptor,
                                            Bytes.data(), Bytes.size());
    if (Written < 0)
      return false;
    Bytes = Bytes.drop_front(Written);
  }
  return true;
}

} // namespace looplift
