// How a build compiles a file, according to its compile_commands.json.
#ifndef LOOPLIFT_DRIVER_COMPILEDATABASE_H
#define LOOPLIFT_DRIVER_COMPILEDATABASE_H

#include "looplift/Driver/Pipeline.h"
#include "llvm/Support/Error.h"

namespace looplift {

/// The job for \p Source in the database \p BuildPath, which is the file or its
/// folder. Fails if that is missing or damaged, or does not list the source.
llvm::Expected<SourceJob> jobFromDatabase(const std::string &Source,
                                          const std::string &BuildPath);

/// The job in the nearest database that lists \p Source, looking in each folder
/// above it and in that folder's build/; or a job with no flags. Warns of a
/// damaged database, and looks further.
SourceJob jobFromNearestDatabase(const std::string &Source);

} // namespace looplift

#endif
