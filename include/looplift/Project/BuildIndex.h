// The files by which a build learns that a change in one source matters to the
// translation of another. Each source has a plan: a header with only a comment
// in it, which is rewritten only when it changes.
#ifndef LOOPLIFT_PROJECT_BUILDINDEX_H
#define LOOPLIFT_PROJECT_BUILDINDEX_H

#include "looplift/Project/Project.h"

namespace looplift {

/// The folder of our own files, beside \p Database.
std::string indexFolder(const std::string &Database);

/// Brings the plans of all sources up to date. Also writes index.stamp, and
/// index.d with what that depends on.
llvm::Expected<ProjectCalls> writeIndex(const std::string &Database,
                                        AutoOffload Adopts);

/// The text of a plan, and its inverse.
std::string planText(const CrossTUInfo &Others);
std::optional<CrossTUInfo> parsePlan(llvm::StringRef Text);

struct SourcePlan {
  /// Empty if the database does not list the source.
  std::string Path;
  CrossTUInfo Others;
};

/// With \p IsFresh, the build has written the index just now.
llvm::Expected<SourcePlan> planFor(const std::string &Source,
                                   const std::string &Database, bool IsFresh,
                                   AutoOffload Adopts);

} // namespace looplift

#endif
