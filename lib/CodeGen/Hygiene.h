// Keeps the user's names from changing what generated code means.
#ifndef LOOPLIFT_LIB_CODEGEN_HYGIENE_H
#define LOOPLIFT_LIB_CODEGEN_HYGIENE_H

#include "looplift/IR/Region.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace looplift {

class Hygiene {
public:
  /// \p Helpers are the definitions that the file's generated lines rely on.
  Hygiene(const Module &File, llvm::StringRef Helpers);

  /// The generated \p Line, with the directives that it needs around it.
  std::vector<std::string> line(const std::string &Line) const;
  /// The same for \p Definitions, which hold nothing of the user's.
  std::string block(llvm::StringRef Definitions) const;

private:
  bool isMacro(llvm::StringRef Word) const;
  void define(llvm::StringRef Definition);
  void hideExpansion(llvm::StringRef Name, std::set<std::string> &Into) const;

  const Module &File;
  /// The user's macros that the helpers name.
  std::set<std::string> InHelpers;
  /// For each macro of the helpers, the macros that its definition names.
  llvm::StringMap<std::set<std::string>> Expansions;
};

} // namespace looplift

#endif
