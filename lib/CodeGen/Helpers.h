// The C functions that a translation needs, which go once at its top.
#ifndef LOOPLIFT_CODEGEN_HELPERS_H
#define LOOPLIFT_CODEGEN_HELPERS_H

#include "Printer.h"
#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

/// What \p Users need, which are one file and the headers that cannot hold
/// definitions. \p Program is all files if that one includes them, and else
/// empty. With \p Guarded, each helper is skipped if another file has given it.
Definitions definitionsFor(llvm::ArrayRef<const FileCode *> Users,
                           llvm::ArrayRef<FileCode> Program, bool Guarded);

/// The functions for tiles of C start with this, and are declared at the top.
inline constexpr const char *TilePrefix = "looplift_tile_of_";

/// The function whose presence says that \p Symbol uses the data manager.
std::string markerName(const std::string &Symbol);

} // namespace looplift

#endif
