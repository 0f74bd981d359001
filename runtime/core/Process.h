// The process that the runtime is a guest in: its state, messages and files.
#ifndef LOOPLIFT_RUNTIME_CORE_PROCESS_H
#define LOOPLIFT_RUNTIME_CORE_PROCESS_H

#include <cerrno>
#include <cstdlib>
#include <optional>
#include <pthread.h>
#include <string>
#include <string_view>
#include <utility>

namespace looplift::runtime {

/// The process's one \p T. It is never destroyed, since regions may run in
/// static destructors. If \p T has external linkage, the copies of the runtime
/// in several shared libraries all get the same object.
template <typename T> T &perProcess() {
  static T *const Object = new T;
  return *Object;
}

/// This thread's \p T. Unlike a thread_local, the main thread's outlives exit.
template <typename T> T &perThread() {
  static thread_local T *Object;
  if (!Object) {
    static const pthread_key_t Key = [] {
      pthread_key_t New = 0;
      pthread_key_create(&New,
                         [](void *) { delete std::exchange(Object, nullptr); });
      return New;
    }();
    Object = new T;
    pthread_setspecific(Key, Object);
  }
  return *Object;
}

/// Translations hand over memory with any qualifiers.
inline char *bytesAt(const volatile void *Begin) {
  return static_cast<char *>(const_cast<void *>(Begin));
}

/// Empty if it is not set.
inline std::string environmentVariable(const char *Name) {
  const char *Text = std::getenv(Name);
  return Text ? Text : "";
}

/// The program must not see what the runtime's system calls leave behind.
struct KeepErrno {
  const int Saved = errno;
  ~KeepErrno() { errno = Saved; }
};

/// While one exists, the files that its thread opens are the runtime's own, and
/// so each rank's.
class OwnFiles {
public:
  OwnFiles() { ++Depth; }
  OwnFiles(const OwnFiles &) = delete;
  ~OwnFiles() { --Depth; }
  static bool areInUse() { return Depth > 0; }

private:
  static inline thread_local int Depth = 0;
};

/// Keeps the shared library that holds this copy of the runtime in memory.
void stayLoaded();

/// Sets errno if it cannot.
bool writeAll(int Descriptor, std::string_view Bytes);

/// Each prints one line on standard error.
void warn(std::string_view Message);
void reportError(std::string_view Message);
/// Reports an error and exits with status 1.
[[noreturn]] void fail(std::string_view Message);

/// The MPI rank, if a launcher shows this process to be one of several.
std::optional<unsigned> rankAmongSeveral();

/// \p Path with \p Tag before its extension: "t.json" becomes "t.TAG.json".
std::string taggedPath(const std::string &Path, const std::string &Tag);
/// Where this process writes the file that the user calls \p Path.
std::string outputPath(const std::string &Path);

} // namespace looplift::runtime

#endif
