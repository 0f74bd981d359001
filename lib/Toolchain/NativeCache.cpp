#include "looplift/Toolchain/NativeCache.h"
#include "looplift/Support/Files.h"
#include "looplift/Toolchain/Devices.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <unistd.h>

using namespace llvm;

namespace looplift {
namespace {

std::string digest(StringRef Text) { return utohexstr(xxh3_64bits(Text)); }

/// The nodes of a cluster share a home folder, but not their GPUs.
std::string entryName(const Compiler &With) {
  std::array<char, 256> Host = {};
  gethostname(Host.data(), Host.size() - 1);
  return digest(Host.data() + With.Path);
}

/// Changes with whatever may change the answer and is cheap to look at.
std::string circumstances(const Compiler &With) {
  std::string Text = With.Version + With.CudaPath;
  if (auto Boot =
          MemoryBuffer::getFileAsStream("/proc/sys/kernel/random/boot_id"))
    Text += (*Boot)->getBuffer();
  for (StringRef Variable : {"PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES",
                             "ROCR_VISIBLE_DEVICES", "CUDA_HOME", "ROCM_PATH"})
    Text += "\n" + sys::Process::GetEnv(Variable).value_or("");
  for (StringRef Driver : {"/proc/driver/nvidia", "/dev/kfd", "/dev/dxg"})
    Text += sys::fs::exists(Driver) ? '1' : '0';
  return digest(Text);
}

} // namespace

// The cache only saves time, so without it the devices are probed each time.
Target rememberedNativeTarget(const Compiler &With) {
  std::optional<std::string> Folder = cachePath("native");
  if (!Folder || sys::fs::create_directories(*Folder))
    return nativeTarget(With);
  std::string Entry = *Folder + "/" + entryName(With);
  int Lock = -1;
  if (sys::fs::openFileForWrite(Entry + ".lock", Lock))
    return nativeTarget(With);
  auto Unlock = make_scope_exit([&] { close(Lock); });
  std::ignore = sys::fs::lockFile(Lock);

  std::string Key = circumstances(With) + " ";
  std::string Stored = textOrEmpty(Entry);
  if (StringRef Name = Stored; Name.consume_front(Key))
    if (std::optional<Target> Known = parseTarget(Name.trim()))
      return *Known;
  Target Found = nativeTarget(With);
  consumeError(writeFile(Entry, Key + Found.Name + "\n"));
  return Found;
}

void forgetNativeTargets() {
  if (std::optional<std::string> Folder = cachePath("native"))
    std::ignore = sys::fs::remove_directories(*Folder);
}

} // namespace looplift
