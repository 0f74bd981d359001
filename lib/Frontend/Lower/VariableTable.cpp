#include "VariableTable.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift::lowering {

VariableTable::VariableTable(const clang::FunctionDecl &Function,
                             Region &Result)
    : Identifiers(Function.getASTContext().Idents), Result(Result) {
  for (const clang::ParmVarDecl *P : Function.parameters())
    ++NameCounts[P->getName()];
  forEachUnder(Function.getBody(), [&](const clang::Stmt *S) {
    for (const clang::Decl *D : declsOf(S))
      if (const auto *Named = llvm::dyn_cast<clang::NamedDecl>(D))
        ++NameCounts[Named->getNameAsString()];
  });
}

Variable *VariableTable::findPart(const Variable &Owner, llvm::StringRef Key) {
  for (const Variable *V : Owner.Parts)
    if (V->Within && V->Within->Key == Key)
      return &edit(*V);
  return nullptr;
}

std::string VariableTable::freshName(llvm::StringRef Wanted) {
  std::string Stem;
  forEachWord(Wanted, [&](llvm::StringRef Word) {
    Stem += (Stem.empty() ? "" : "_") + Word.trim('_').str();
  });
  if (Stem.empty() || llvm::isDigit(Stem.front()))
    Stem.insert(0, "part");
  std::string Name = Stem;
  for (unsigned N = 2; Identifiers.find(Name) != Identifiers.end() ||
                       !FreshNames.insert(Name).second;
       ++N)
    Name = Stem + "_" + std::to_string(N);
  return Name;
}

} // namespace looplift::lowering
