// Lowers the regions of a parsed file, and the functions that they call.
#ifndef LOOPLIFT_LIB_FRONTEND_REGIONS_H
#define LOOPLIFT_LIB_FRONTEND_REGIONS_H

#include "OpenMP/Conversion.h"
#include "Parse/Pragmas.h"
#include "looplift/Frontend/Frontend.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace looplift {

/// A source file that Clang has parsed without errors. Those that come up later
/// go through Clang too.
struct ParsedUnit {
  clang::ASTContext &Context;
  TokenLogs &Tokens;
  const std::vector<Pragma> &Pragmas;
  const ParseInput &Input;
  /// The directives that it was parsed without, and those that stay.
  const Conversions &Converted;
  /// Of the main file.
  const SourceText &Text;
};

Conversions findConversions(const ParsedUnit &Parsed);

/// A module for the main file, and one for each header that needs one.
std::vector<Module> findRegions(const ParsedUnit &Parsed);

/// Fills in the calls of \p Into.
void findCalls(const ParsedUnit &Parsed, FileCalls &Into);

} // namespace looplift

#endif
