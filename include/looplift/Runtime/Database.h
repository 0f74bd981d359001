// The tuning database. docs/tuning.md describes its format.
#ifndef LOOPLIFT_RUNTIME_DATABASE_H
#define LOOPLIFT_RUNTIME_DATABASE_H

#include "looplift/Runtime/Results.h"

namespace looplift::tuning {

/// Functions that return a string return what went wrong, or nothing.
struct Database {
  static constexpr int Version = 1;
  std::vector<Entry> Entries;

  /// Null if there is no entry with the key of \p Like.
  const Entry *find(const Entry &Like) const;
  /// Adds \p New. The results of an older entry with its key stay, unless they
  /// were taken by another method.
  void merge(const Entry &New);

  /// Sorted, so that the same results always give the same text.
  std::string text() const;
  /// An empty text is an empty database. Messages start with \p Path.
  [[nodiscard]] std::string parse(std::string_view Text,
                                  const std::string &Path);
  [[nodiscard]] std::string load(const std::string &Path);
};

/// Merges \p New into the file \p Path, which is created if need be. It takes
/// a lock and replaces the file in one step, so tuners may share it and may be
/// killed at any time. A file that does not load is left as it is.
[[nodiscard]] std::string store(const std::string &Path,
                                const std::vector<Entry> &New);

} // namespace looplift::tuning

#endif
