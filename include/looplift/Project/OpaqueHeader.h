// A proxy object for a translated header that is cheap to analyse.
#ifndef LOOPLIFT_PROJECT_OPAQUEHEADER_H
#define LOOPLIFT_PROJECT_OPAQUEHEADER_H

#include "looplift/Pipeline/Pipeline.h"

namespace looplift {

/// \p Original, the text of the header at the real path \p Path, in which no
/// kernel can call the functions that \p Result translates for \p Job. Lines
/// keep their numbers.
std::string opaqueHeader(const std::string &Path, std::string Original,
                         const SourceJob &Job, const Translation &Result);

} // namespace looplift

#endif
