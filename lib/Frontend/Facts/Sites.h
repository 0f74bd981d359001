// Finds the statement that each pragma marks.
#ifndef LOOPLIFT_LIB_FRONTEND_FACTS_SITES_H
#define LOOPLIFT_LIB_FRONTEND_FACTS_SITES_H

#include "Syntax/Syntax.h"
#include <map>

namespace looplift {

/// Where a region is in the AST.
struct RegionSite {
  /// Null for the body of a called function.
  const Pragma *Marker = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  std::vector<const clang::Stmt *> Statements;
  /// The compound statement that holds them directly, if one does.
  const clang::CompoundStmt *Block = nullptr;
  Span Text;
  bool IsInLoop = false;
  std::optional<Instance> In;
  bool IsOnlyInstance = false;
  /// In a called function: the regions that it has of its own.
  std::vector<Span> Nested;
};

/// Keyed by pragma, and so in source order.
using Sites = std::map<const Pragma *, RegionSite>;

/// The sites in \p Functions as they are written. Reports misplaced pragmas.
Sites findSites(ParsedFile &File, std::vector<Pragma> &Pragmas,
                llvm::ArrayRef<const clang::FunctionDecl *> Functions);
/// Those in \p F, which may be an instantiation. From then on the pragmas'
/// operands are those of \p F.
Sites findSitesIn(ParsedFile &File, std::vector<Pragma> &Pragmas,
                  const clang::FunctionDecl &F);

} // namespace looplift

#endif
