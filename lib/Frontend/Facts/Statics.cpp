#include "Statics.h"
#include "looplift/IR/Region.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace looplift {

static bool isMainFileHeader(const clang::SourceManager &SM) {
  return llvm::sys::path::extension(
             SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())))
      .starts_with_insensitive(".h");
}

bool isHeaderStatic(const clang::NamedDecl &D) {
  const clang::SourceManager &SM = D.getASTContext().getSourceManager();
  return !D.isExternallyVisible() &&
         (isMainFileHeader(SM) || !SM.isWrittenInMainFile(SM.getExpansionLoc(
                                      D.getCanonicalDecl()->getLocation())));
}

/// Whether the linker gets to see \p Name from something in \p Scope.
static bool isLinkedIn(const clang::DeclContext &Scope,
                       const clang::IdentifierInfo *Name) {
  return llvm::any_of(Scope.decls(), [&](const clang::Decl *D) {
    if (const auto *Template = llvm::dyn_cast<clang::TemplateDecl>(D);
        Template && Template->getTemplatedDecl())
      D = Template->getTemplatedDecl();
    const auto *Named = llvm::dyn_cast<clang::NamedDecl>(D);
    if (Named && Named->getIdentifier() == Name &&
        !llvm::isa<clang::FieldDecl>(D) && Named->isExternallyVisible())
      return true;
    return llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl,
                     clang::RecordDecl>(D) &&
           isLinkedIn(*llvm::cast<clang::DeclContext>(D), Name);
  });
}

bool canRename(const clang::NamedDecl &D) {
  const clang::ASTContext &Context = D.getASTContext();
  const clang::SourceManager &SM = Context.getSourceManager();
  const clang::IdentifierInfo *Name = D.getIdentifier();
  return Name && !Name->hadMacroDefinition() &&
         !isOpenMPKeyword(Name->getName()) && !isMainFileHeader(SM) &&
         SM.isBeforeInTranslationUnit(
             SM.getLocForStartOfFile(SM.getMainFileID()),
             SM.getExpansionLoc(D.getCanonicalDecl()->getLocation())) &&
         !isLinkedIn(*Context.getTranslationUnitDecl(), Name);
}

} // namespace looplift
