// Keeps the tuner's object files from one run to the next.
#ifndef LOOPLIFT_LIB_TUNER_OBJECTCACHE_H
#define LOOPLIFT_LIB_TUNER_OBJECTCACHE_H

#include "looplift/Commands/Preparation.h"

namespace looplift {

/// It only saves time, so nothing here fails. It lives in the user's cache
/// folder, and drops what was used longest ago when it grows large.
class ObjectCache {
public:
  explicit ObjectCache(const PreparedProgram &Program);
  ObjectCache(const ObjectCache &) = delete;
  ObjectCache &operator=(const ObjectCache &) = delete;
  ~ObjectCache();

  /// The file for a source of the program with the translations \p Texts, which
  /// need not exist; or empty.
  std::string entryFor(size_t Source, llvm::ArrayRef<Replacement> Texts) const;
  /// These two may run on any thread.
  static bool fetch(const std::string &Entry, const std::string &Object);
  static void keep(const std::string &Object, const std::string &Entry);

private:
  std::string Folder;
  /// For each source, all but its translation that decides its object file.
  std::vector<std::optional<std::string>> Circumstances;
};

} // namespace looplift

#endif
