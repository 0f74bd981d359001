#include "ExitHandlers.h"
#include "Library.h"
#include "OpenMPSyntax.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include <csignal>

namespace looplift {

using llvm::dyn_cast;

static bool registersHandler(const clang::Stmt *S) {
  const clang::FunctionDecl *F = directCallee(S);
  if (!F)
    return false;
  if (isListed(libraryName(*F), "atexit on_exit at_quick_exit __cxa_atexit"))
    return true;
  const auto *Call = dyn_cast<clang::CallExpr>(S);
  if (!Call || !F->isExternC() || Call->getNumArgs() == 0 ||
      !isListed(libraryName(*F), "signal sigaction"))
    return false;
  const auto Signal =
      Call->getArg(0)->getIntegerConstantExpr(F->getASTContext());
  return !Signal || *Signal == SIGABRT;
}

static bool onlyFrees(const clang::CXXDestructorDecl &Destructor) {
  return Destructor.isDefaulted() ||
         (Destructor.hasBody() &&
          !anyUnder(Destructor.getBody(), [](const clang::Stmt *S) {
            const clang::FunctionDecl *F = directCallee(S);
            return llvm::isa<clang::CallExpr>(S) &&
                   !(F && libraryRole(*F) == LibraryRole::Free);
          }));
}

/// Whether the end of a \p T, or of what it holds, runs code of the user's.
static bool endIsSeen(clang::QualType T,
                      llvm::DenseSet<const clang::Decl *> &Seen) {
  const clang::CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Seen.insert(Class).second)
    return false;
  auto Holds = [&](clang::QualType Part) { return endIsSeen(Part, Seen); };
  if (isLibraryCode(*Class)) {
    const auto *Instance =
        dyn_cast<clang::ClassTemplateSpecializationDecl>(Class);
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(),
                        [&](const clang::TemplateArgument &Argument) {
                          return Argument.getKind() ==
                                     clang::TemplateArgument::Type &&
                                 Holds(Argument.getAsType());
                        });
  }
  const clang::CXXDestructorDecl *Destructor = Class->getDestructor();
  return (Destructor && !onlyFrees(*Destructor)) ||
         llvm::any_of(Class->fields(),
                      [&](const clang::FieldDecl *Field) {
                        return Holds(Field->getType());
                      }) ||
         llvm::any_of(Class->bases(), [&](const clang::CXXBaseSpecifier &Base) {
           return Holds(Base.getType());
         });
}

bool hasExitHandlers(const Usage &Uses) {
  llvm::DenseSet<const clang::Decl *> Seen;
  return llvm::any_of(Uses.AllFunctions,
                      [](const clang::FunctionDecl *F) {
                        return F->hasAttr<clang::DestructorAttr>() ||
                               (!F->isDependentContext() &&
                                anyUnder(F->getBody(), registersHandler));
                      }) ||
         llvm::any_of(Uses.Statics, [&](const clang::VarDecl *V) {
           return !V->isTemplated() &&
                  (endIsSeen(V->getType(), Seen) ||
                   anyUnder(V->getInit(), registersHandler));
         });
}

bool exitsInLoop(const Usage &Uses) {
  llvm::DenseSet<const clang::FunctionDecl *> Seen;
  std::function<bool(const clang::Stmt *)> Exits = [&](const clang::Stmt *S) {
    const clang::FunctionDecl *F = directCallee(S);
    return F && (libraryRole(*F) == LibraryRole::Exit ||
                 libraryName(*F) == "abort" ||
                 (!isLibraryCode(*F) && Seen.insert(F).second &&
                  anyUnder(F->getBody(), Exits)));
  };
  bool Found = false;
  for (const clang::FunctionDecl *F : Uses.AllFunctions)
    descendInto(F->getBody(), [&](const clang::Stmt *S) {
      Found |= isLoop(S) && anyUnder(S, Exits);
      return !Found && !isLoop(S);
    });
  return Found;
}

} // namespace looplift
