#include "looplift/Runtime/Database.h"
#include "core/Process.h"
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace looplift::tuning {
namespace {

class File {
public:
  File(const std::string &Path, int Mode)
      : Descriptor(open(Path.c_str(), Mode | O_CLOEXEC, DEFFILEMODE)) {}
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() {
    if (Descriptor >= 0)
      close(Descriptor);
  }

  std::optional<std::string> readAll() const {
    std::string Text;
    std::array<char, 1 << 16> Buffer;
    for (;;) {
      const ssize_t Size = read(Descriptor, Buffer.data(), Buffer.size());
      if (Size == 0)
        return Text;
      if (Size > 0)
        Text.append(Buffer.data(), Size);
      else if (errno != EINTR)
        return std::nullopt;
    }
  }

  const int Descriptor;
};

std::string cannot(const char *Verb, const std::string &Path) {
  return std::string("cannot ") + Verb + " the tuning database '" + Path +
         "': " + std::strerror(errno);
}

/// Replaces the locked file \p Path, which has the permissions \p Mode.
std::string replace(const std::string &Path, mode_t Mode,
                    const std::string &Text) {
  std::error_code Ignored;
  const std::string Real = std::filesystem::canonical(Path, Ignored);
  // Only the holder of the lock uses this name, so a tuner that is killed
  // leaves one file behind at most, until the next.
  const std::string Temporary = Real + ".new~";
  unlink(Temporary.c_str());
  const File New(Temporary, O_WRONLY | O_CREAT | O_EXCL);
  if (New.Descriptor >= 0) {
    fchmod(New.Descriptor, Mode & ALLPERMS);
    if (runtime::writeAll(New.Descriptor, Text) && fsync(New.Descriptor) == 0 &&
        rename(Temporary.c_str(), Real.c_str()) == 0)
      return {};
  }
  std::string Problem = cannot("write", Path);
  unlink(Temporary.c_str());
  return Problem;
}

} // namespace

const Entry *Database::find(const Entry &Like) const {
  const auto Found = std::ranges::find_if(
      Entries, [&](const Entry &E) { return E.hasSameKey(Like); });
  return Found == Entries.end() ? nullptr : &*Found;
}

void Database::merge(const Entry &New) {
  const Entry *Found = find(New);
  if (!Found) {
    Entries.push_back(New);
    return;
  }
  Entry &Own = Entries[Found - Entries.data()];
  Entry Merged = New;
  if (Own.How == New.How) {
    for (const auto &[C, R] : Own.Measured)
      // One tuner's luck does not clear a variant that failed for another.
      if ((R.isFault() && C != New.Default) || !Merged.Measured.contains(C))
        Merged.Measured[C] = R;
    if (!New.Confirmed && Own.Default == New.Default)
      Merged.Confirmed = Own.Confirmed;
  }
  Own = std::move(Merged);
}

std::string Database::load(const std::string &Path) {
  const File Stored(Path, O_RDONLY);
  const std::optional<std::string> Text =
      Stored.Descriptor < 0 ? std::nullopt : Stored.readAll();
  return Text ? parse(*Text, Path) : cannot("read", Path);
}

std::string store(const std::string &Path, const std::vector<Entry> &New) {
  const runtime::OwnFiles OfThisRank;
  for (;;) {
    const File Locked(Path, O_RDWR | O_CREAT);
    struct stat Held = {}, Named = {};
    if (Locked.Descriptor < 0 || fstat(Locked.Descriptor, &Held) != 0)
      return cannot("write", Path);
    if (!S_ISREG(Held.st_mode))
      return "the tuning database '" + Path + "' is not a regular file";
    // Some cluster file systems have no locks. The file still stays whole.
    if (flock(Locked.Descriptor, LOCK_EX) != 0 && errno == EINTR)
      continue;
    // The holder before may have replaced the file that was opened.
    if (stat(Path.c_str(), &Named) != 0 || Named.st_ino != Held.st_ino)
      continue;
    const std::optional<std::string> Old = Locked.readAll();
    Database All;
    if (std::string Problem =
            Old ? All.parse(*Old, Path) : cannot("read", Path);
        !Problem.empty())
      return Problem;
    for (const Entry &E : New)
      All.merge(E);
    const std::string Text = All.text();
    return Text == *Old ? "" : replace(Path, Held.st_mode, Text);
  }
}

} // namespace looplift::tuning
