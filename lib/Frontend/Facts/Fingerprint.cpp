#include "Fingerprint.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace looplift {

static std::string writtenText(const clang::Stmt &S, const ParsedFile &File) {
  std::string Text;
  if (const auto Range = File.tokensOf(&S))
    for (unsigned I = Range->first; I <= Range->second; ++I)
      Text += File.Text.Source.slice(File.Tokens.text(I, I));
  llvm::erase_if(Text, llvm::isSpace);
  return Text;
}

static std::string meaning(const clang::Stmt &S, const ParsedFile &File) {
  clang::PrintingPolicy Policy = File.Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  llvm::SetVector<const clang::Stmt *> Bodies;
  Bodies.insert(&S);
  for (size_t I = 0; I < Bodies.size(); ++I) {
    Bodies[I]->printPretty(OS, nullptr, Policy);
    forEachUnder(Bodies[I], [&](const clang::Stmt *Inner) {
      if (llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(Inner))
        llvm::cast<clang::Expr>(Inner)->getType().getCanonicalType().print(
            OS, Policy);
      const clang::FunctionDecl *F = directCallee(Inner);
      if (F && F->getBody() &&
          !File.Context.getSourceManager().isInSystemHeader(F->getLocation()))
        Bodies.insert(F->getBody());
    });
  }
  return Text;
}

uint64_t fingerprintOf(const clang::Stmt &S, const clang::FunctionDecl &In,
                       const ParsedFile &File) {
  return llvm::xxh3_64bits(In.getTemplateInstantiationPattern()
                               ? writtenText(S, File)
                               : meaning(S, File));
}

} // namespace looplift
