// How 'looplift tune' and the 'looplift cc' in a project's build find each
// other: through a folder that the environment names.
#ifndef LOOPLIFT_PROJECT_TUNEDBUILD_H
#define LOOPLIFT_PROJECT_TUNEDBUILD_H

#include "looplift/Pipeline/Pipeline.h"
#include "looplift/Support/Words.h"

namespace looplift {

inline constexpr const char *TunedBuildVariable = "LOOPLIFT_TUNE_BUILD";

/// The folder of the tuner that runs this build, if one does.
std::optional<std::string> tunerFolder();

/// Asks the next build for \p Variants, and forgets what the last one noted.
llvm::Error orderVariants(const std::string &Folder,
                          const VariantIds &Variants);
llvm::Expected<VariantIds> orderedVariants(const std::string &Folder);

/// All that is needed to translate a source of the build again.
struct BuiltSource {
  SourceJob Job;
  TranslateOptions Options;
};
llvm::Error noteSource(const std::string &Folder, const BuiltSource &Source);
std::vector<BuiltSource> notedSources(const std::string &Folder);

/// Makes Clang's link for an NVIDIA GPU report registers and spills.
inline const Words PtxasReportFlags = {"-Xcuda-ptxas", "-v"};

} // namespace looplift

#endif
