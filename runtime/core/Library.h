// A vendor's library that is opened at run time, so that one build works with
// and without it.
#ifndef LOOPLIFT_RUNTIME_CORE_LIBRARY_H
#define LOOPLIFT_RUNTIME_CORE_LIBRARY_H

#include <dlfcn.h>

namespace looplift::tuning {

/// It stays loaded: no driver can be unloaded safely.
class Library {
public:
  explicit Library(const char *Name) : Handle(dlopen(Name, RTLD_NOW)) {}

  /// Whether there is such a function, and it returns 0.
  template <typename... Types>
  bool call(const char *Name, Types... Arguments) const {
    void *Function = Handle ? dlsym(Handle, Name) : nullptr;
    return Function &&
           reinterpret_cast<int (*)(Types...)>(Function)(Arguments...) == 0;
  }

private:
  void *Handle;
};

} // namespace looplift::tuning

#endif
