// What is known of each source's calls, kept in a file between runs.
#ifndef LOOPLIFT_LIB_PROJECT_CALLCACHE_H
#define LOOPLIFT_LIB_PROJECT_CALLCACHE_H

#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

/// While one exists, others for the same folder wait. A file that is damaged,
/// or is from another release, counts as empty.
class CallCache {
public:
  CallCache(const std::string &Folder, AutoOffload Adopts);
  CallCache(const CallCache &) = delete;
  CallCache &operator=(const CallCache &) = delete;
  ~CallCache();

  /// Nothing if the flags of \p Job or any of its inputs have changed.
  std::optional<FileCalls> find(const SourceJob &Job);
  void store(const SourceJob &Job, const FileCalls &Calls);
  void save();

private:
  std::string fingerprint(const SourceJob &Job,
                          llvm::ArrayRef<std::string> Inputs);

  AutoOffload Adopts;
  std::string Path;
  int Lock = -1;
  llvm::json::Object Entries;
  std::map<std::string, std::string> States;
  bool IsChanged = false;
};

} // namespace looplift

#endif
