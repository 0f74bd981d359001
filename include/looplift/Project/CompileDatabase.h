// How a build compiles a file, according to its compile_commands.json.
#ifndef LOOPLIFT_PROJECT_COMPILEDATABASE_H
#define LOOPLIFT_PROJECT_COMPILEDATABASE_H

#include "looplift/Pipeline/Pipeline.h"
#include "llvm/Support/Error.h"

namespace looplift {

/// The database that \p BuildPath is, or holds.
std::string databaseAt(const std::string &BuildPath);

/// \p Source as databases spell it: absolute, and without dots.
std::string normalPath(const std::string &Source);

/// Each C and C++ source of \p Database, once. If the CMake function has marked
/// some as offloaded, only those.
llvm::Expected<std::vector<SourceJob>> allJobs(const std::string &Database);

/// A source whose entry gives no job.
struct UnusableSource {
  std::string Path, Why;
};

/// Each C and C++ source of \p Database, once, whether it is marked or not.
llvm::Expected<std::vector<SourceJob>>
everyJob(const std::string &Database, std::vector<UnusableSource> &Unusable);

/// The job for \p Source in \p Database. Fails if that is missing or damaged,
/// or does not list the source.
llvm::Expected<SourceJob> jobFromDatabase(const std::string &Source,
                                          const std::string &Database);

/// The job in the nearest database that lists \p Source, looking in each folder
/// above it and in that folder's build/; or a job with no flags. Warns of a
/// damaged database, and looks further. Sets \p Found to the one that it used.
SourceJob jobFromNearestDatabase(const std::string &Source, std::string &Found);

} // namespace looplift

#endif
