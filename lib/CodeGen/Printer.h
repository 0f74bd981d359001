// Lays out a tree of code. The user's text keeps every byte, and its layout.
#ifndef LOOPLIFT_CODEGEN_PRINTER_H
#define LOOPLIFT_CODEGEN_PRINTER_H

#include "looplift/CodeGen/Code.h"

namespace looplift {

/// Text that holds nothing of the user's, with \\n for line endings.
struct Definitions {
  /// These go ahead of all code, after `mpi.h`, and after all code.
  std::string First, AfterMpi, Last;
  /// All that the code relies on, some of which another file may hold.
  std::string InScope;
};

/// \p Tree is an excerpt of all of \p File. Our own pragmas are left out.
std::string print(const Module &File, const Code &Tree,
                  const Definitions &Added = {}, bool LineDirectives = false);
/// Where the code in \p Text starts, after any hints such as `#pragma unroll`.
unsigned startOfCode(const SourceText &Source, Span Text);

} // namespace looplift

#endif
