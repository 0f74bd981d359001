#include "Sharing.h"
#include "Syntax/Library.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/Path.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::StringRef;

static bool isExecutionPolicy(const clang::ParmVarDecl *P) {
  const clang::CXXRecordDecl *Class =
      P->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         Class->getName().ends_with("_policy");
}

static bool startsThreads(const clang::FunctionDecl &F) {
  const auto *Made = dyn_cast<clang::CXXConstructorDecl>(&F);
  return libraryName(F) == "async" ||
         (Made && Made->getParent()->getIdentifier() &&
          Made->getParent()->getName().ends_with("thread")) ||
         llvm::any_of(F.parameters(), isExecutionPolicy);
}

static bool isSerial(const clang::FunctionDecl &F) {
  const clang::SourceManager &SM = F.getASTContext().getSourceManager();
  if (isLibraryCode(F))
    return !startsThreads(F);
  if (F.isDefaulted() || F.isPureVirtual() || F.isImplicit() ||
      F.isReplaceableGlobalAllocationFunction() ||
      F.isReservedGlobalPlacementOperator() ||
      libraryName(F).starts_with("looplift_"))
    return F.getBuiltinID() != 0 || !F.isImplicit() || !F.isExternC();
  const clang::FunctionDecl *Definition = F.getDefinition();
  const clang::SourceLocation At = SM.getExpansionLoc(
      (Definition ? Definition : F.getCanonicalDecl())->getLocation());
  if (!SM.isInSystemHeader(At))
    return Definition != nullptr;
  const StringRef Header = llvm::sys::path::stem(SM.getFilename(At));
  return libraryRole(F) == LibraryRole::Math ||
         llvm::is_contained(
             {"assert",   "ctype",       "errno",      "fcntl",
              "fenv",     "getopt_core", "getopt_ext", "inttypes",
              "malloc",   "mathcalls",   "cmathcalls", "omp",
              "resource", "setjmp",      "stat",       "stdio",
              "stdio2",   "stdlib",      "string",     "string_fortified",
              "strings",  "time",        "times",      "unistd"},
             Header);
}

static bool mayShare(const clang::Stmt *Code) {
  return anyUnder(Code, [](const clang::Stmt *S) {
    const clang::Decl *Named = nullptr;
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(S))
      Named = Ref->getDecl();
    else if (const auto *Member = dyn_cast<clang::MemberExpr>(S))
      Named = Member->getMemberDecl();
    else if (const auto *Made = dyn_cast<clang::CXXConstructExpr>(S))
      Named = Made->getConstructor();
    else if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(S))
      return mayShare(Default->getExpr());
    const auto *F = llvm::dyn_cast_or_null<clang::FunctionDecl>(Named);
    // A container of threads constructs them in the library's own code.
    const auto *E = dyn_cast<clang::Expr>(S);
    const clang::CXXRecordDecl *Class = E && !E->getType().isNull()
                                            ? E->getType()->getAsCXXRecordDecl()
                                            : nullptr;
    const auto *Holder =
        llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(Class);
    if (Holder && Holder->getTemplateArgs().size() > 0 &&
        Holder->getTemplateArgs()[0].getKind() == clang::TemplateArgument::Type)
      Class = Holder->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
    return llvm::isa<clang::OMPExecutableDirective>(S) ||
           (F && !isSerial(*F)) ||
           (Class && isLibraryCode(*Class) && Class->getIdentifier() &&
            Class->getName().ends_with("thread"));
  });
}

static bool initializersMayShare(const clang::DeclContext &Scope) {
  const clang::SourceManager &SM =
      Scope.getParentASTContext().getSourceManager();
  return llvm::any_of(Scope.decls(), [&](const clang::Decl *D) {
    if (SM.isInSystemHeader(D->getLocation()))
      return false;
    if (const auto *V = dyn_cast<clang::VarDecl>(D))
      return mayShare(V->getInit());
    return llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl,
                     clang::RecordDecl>(D) &&
           initializersMayShare(*llvm::cast<clang::DeclContext>(D));
  });
}

bool mayShareMemory(const clang::ASTContext &Context, const Usage &Uses) {
  return llvm::none_of(Uses.AllFunctions,
                       std::mem_fn(&clang::FunctionDecl::isMain)) ||
         initializersMayShare(*Context.getTranslationUnitDecl()) ||
         llvm::any_of(Uses.AllFunctions, [](const clang::FunctionDecl *F) {
           const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(F);
           return !F->isDependentContext() &&
                  (mayShare(F->getBody()) ||
                   (Constructor &&
                    llvm::any_of(Constructor->inits(), [](const auto *Init) {
                      return mayShare(Init->getInit());
                    })));
         });
}

} // namespace looplift
