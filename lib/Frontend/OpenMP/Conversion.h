// --from-omp. A file is parsed again with blanks in place of the directives
// that are converted, so its offsets and its tokens' indices stay as they are.
#ifndef LOOPLIFT_LIB_FRONTEND_OPENMP_CONVERSION_H
#define LOOPLIFT_LIB_FRONTEND_OPENMP_CONVERSION_H

#include "looplift/IR/Region.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace looplift {

struct ParsedFile;
struct Usage;

/// A LoopPragma by names, which outlast the AST.
struct Claim {
  OpenMPLoop Loop;
  unsigned At = 0;
  std::vector<std::string> Private;
  std::vector<std::pair<ReductionOp, std::string>> Reductions;
  /// Set for a kernel of the user's.
  unsigned Collapse = 0;
};

/// Of one file. A statement is known by the index of its first token.
struct Conversion {
  SourceText Original;
  std::vector<ConvertedDirective> Directives;
  std::map<unsigned, Claim> Claims;
  std::map<unsigned, Objection> Left;
  std::set<unsigned> Atomics;
  /// The statements of `parallel` and `target data` constructs.
  std::set<unsigned> Blocks;

  /// The text to parse.
  std::string blanked() const;
  /// Whether \p Text overlaps code that all threads of a team still run.
  bool meetsPrefix(Span Text) const;
};
/// By Module::HeaderPath.
using Conversions = std::map<std::string, Conversion>;

/// Converts each construct of \p File that means the same on one thread, and
/// that \p Learnt has nothing against. With \p IsUnderRegion, those are only
/// the host's constructs that pass that test.
using ConstructTest =
    llvm::function_ref<bool(const clang::FunctionDecl &, unsigned Offset)>;
Conversion convertOpenMP(const ParsedFile &File, const Usage &Uses,
                         const InferenceFeedback &Learnt,
                         ConstructTest IsUnderRegion);

} // namespace looplift

#endif
