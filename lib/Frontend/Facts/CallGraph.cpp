#include "CallGraph.h"
#include "Syntax/Algorithms.h"
#include "Syntax/Containers.h"
#include "Syntax/Library.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

using clang::FunctionDecl;
using llvm::dyn_cast;
using llvm::isa;

std::string keyOf(const FunctionDecl &Definition) {
  return std::to_string(Definition.getBody()->getBeginLoc().getRawEncoding());
}

bool CallGraph::isOwn(const FunctionDecl &F) const {
  const clang::SourceManager &SM = Context.getSourceManager();
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&F);
  const FunctionDecl &Latest = F.getDefinition() ? *F.getDefinition() : F;
  return !SM.isInSystemHeader(SM.getExpansionLoc(Latest.getLocation())) &&
         libraryRole(F) == LibraryRole::None && !Stated.of(F) &&
         !(Method && (Method->isVirtual() || Method->isDefaulted())) &&
         !isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(F);
}

std::vector<const FunctionDecl *>
CallGraph::targetsOf(const clang::CallExpr &E) {
  const clang::QualType T = E.getCallee()->getType()->getPointeeType();
  std::vector<const FunctionDecl *> Found;
  for (const FunctionDecl *F : PointedTo)
    if (!T.isNull() && Context.hasSameType(T, F->getType()) && isOwn(*F) &&
        F->getIdentifier() && !F->isCXXClassMember() &&
        !F->isTemplateInstantiation() &&
        Context.getSourceManager().isBeforeInTranslationUnit(
            F->getFirstDecl()->getLocation(), E.getBeginLoc()) &&
        (!F->getDefinition() || hasWork(*F->getDefinition())))
      Found.push_back(F);
  return Found;
}

void CallGraph::reach(const clang::Stmt *Code, Frequency Runs, Reached &Into) {
  if (!Code)
    return;
  std::vector<const FunctionDecl *> Callees{directCallee(Code)};
  if (const auto *E = dyn_cast<clang::CallExpr>(Code); E && !Callees.front())
    Callees = targetsOf(*E);
  for (const FunctionDecl *F : Callees) {
    if (!F || !isOwn(*F))
      continue;
    const FunctionDecl *Definition = F->getDefinition();
    const auto [Known, IsNew] =
        Into.insert({Definition ? Definition : F->getCanonicalDecl(), Runs});
    if (IsNew || Known->second < Runs) {
      Known->second = Runs;
      reach(Definition ? Definition->getBody() : nullptr, Runs, Into);
    }
  }
  const auto *If = dyn_cast<clang::IfStmt>(Code);
  // The branch that carries a pragma's operands decides nothing.
  const bool Chooses =
      If ? llvm::none_of(Pragmas,
                         [&](const Pragma &P) {
                           return !P.Inferred && P.Loc == If->getIfLoc();
                         })
         : isa<clang::SwitchStmt, clang::ConditionalOperator,
               clang::LambdaExpr>(Code);
  for (const clang::Stmt *Child : Code->children())
    reach(Child,
          Chooses && !(If && Child == If->getCond()) ? Frequency::Sometimes
          : isLoop(Code) ? within(Runs, Frequency::Repeatedly)
                         : Runs,
          Into);
}

OutgoingCalls CallGraph::outgoing(const Reached &Functions) {
  OutgoingCalls Result;
  for (const auto &[F, Runs] : Functions)
    if (!F->getDefinition())
      Result[symbolOf(*F)] = {
          F->getIdentifier() ? F->getNameAsString() : "operator", Runs};
  return Result;
}

static void
forEachFunction(const clang::DeclContext &In, const clang::SourceManager &SM,
                llvm::function_ref<void(const FunctionDecl &)> Visit) {
  for (const clang::Decl *D : In.decls()) {
    if (SM.isInSystemHeader(D->getLocation()))
      continue;
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      Visit(*F);
    else if (const auto *Generic = dyn_cast<clang::FunctionTemplateDecl>(D))
      for (const FunctionDecl *Instance : Generic->specializations())
        Visit(*Instance);
    else if (const auto *Class = dyn_cast<clang::ClassTemplateDecl>(D))
      for (const clang::CXXRecordDecl *Instance : Class->specializations())
        forEachFunction(*Instance, SM, Visit);
    else if (const auto *Inner = dyn_cast<clang::DeclContext>(D))
      forEachFunction(*Inner, SM, Visit);
  }
}

std::vector<const FunctionDecl *> CallGraph::exported() const {
  const clang::SourceManager &SM = Context.getSourceManager();
  llvm::SetVector<const FunctionDecl *> Result;
  forEachFunction(*Context.getTranslationUnitDecl(), SM,
                  [&](const FunctionDecl &F) {
                    const FunctionDecl *Definition = F.getDefinition();
                    if (Definition && Definition->getBody() && isOwn(F) &&
                        !F.isMain() && !Definition->isDependentContext() &&
                        F.isExternallyVisible() && !Definition->isInlined() &&
                        SM.isInMainFile(Definition->getBody()->getBeginLoc()))
                      Result.insert(Definition);
                  });
  return {Result.begin(), Result.end()};
}

bool CallGraph::hasRegion(const FunctionDecl &Definition) const {
  const clang::SourceManager &SM = Context.getSourceManager();
  const clang::CharSourceRange Body =
      SM.getExpansionRange(Definition.getBody()->getSourceRange());
  return llvm::any_of(Pragmas, [&](const Pragma &P) {
    return P.opensRegion() && SM.isPointWithin(SM.getExpansionLoc(P.Loc),
                                               Body.getBegin(), Body.getEnd());
  });
}

bool CallGraph::hasWork(const FunctionDecl &Definition) {
  if (!isa_and_present<clang::CompoundStmt>(Definition.getBody()))
    return false;
  // Meeting it again on the way means that it is recursive.
  if (const auto [Known, IsNew] = Work.try_emplace(&Definition, true); !IsNew)
    return Known->second;
  const bool Result =
      hasRegion(Definition) ||
      anyUnder(Definition.getBody(), [&](const clang::Stmt *S) {
        const auto *E = dyn_cast<clang::CallExpr>(S);
        if (!E)
          return isLoop(S) || isa<clang::CXXDeleteExpr>(S);
        const FunctionDecl *F = E->getDirectCallee();
        const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(F);
        if (!F || (Method && Method->isVirtual()) || algorithmForm(*E) ||
            libraryRole(*F) == LibraryRole::Exit ||
            libraryRole(*F) == LibraryRole::Free)
          return true;
        if (!F->getDefinition())
          return libraryRole(*F) == LibraryRole::None && !isLibraryCode(*F) &&
                 !Stated.of(*F);
        return isOwn(*F) && hasWork(*F->getDefinition());
      });
  return Work[&Definition] = Result;
}

std::vector<const FunctionDecl *>
CallGraph::workingCallees(const FunctionDecl &Definition) {
  std::vector<const FunctionDecl *> Result;
  forEachUnder(Definition.getBody(), [&](const clang::Stmt *S) {
    const FunctionDecl *F = directCallee(S);
    if (F && F->getDefinition() && isOwn(*F) && hasWork(*F->getDefinition()))
      Result.push_back(F->getDefinition());
  });
  return Result;
}

size_t CallGraph::callsWrittenOut(const FunctionDecl &Definition) {
  // A recursive call is not written out.
  if (const auto [Known, IsNew] = WrittenOut.try_emplace(&Definition, 0);
      !IsNew)
    return Known->second;
  size_t Result = 0;
  for (const FunctionDecl *F : workingCallees(Definition))
    Result = llvm::SaturatingAdd(Result, callsWrittenOut(*F), size_t{1});
  return WrittenOut[&Definition] = Result;
}

bool CallGraph::fansOut(const FunctionDecl &Definition) {
  constexpr size_t Few = 128, MostCopies = 8;
  const size_t All = callsWrittenOut(Definition);
  if (All <= Few)
    return false;
  size_t InText = 0;
  llvm::SetVector<const FunctionDecl *> Functions;
  Functions.insert(&Definition);
  for (size_t I = 0; I < Functions.size(); ++I) {
    const std::vector<const FunctionDecl *> Callees =
        workingCallees(*Functions[I]);
    InText += Callees.size();
    Functions.insert(Callees.begin(), Callees.end());
  }
  return All / MostCopies > InText;
}

static bool makesArrays(const clang::Stmt *Argument) {
  return anyUnder(Argument, [](const clang::Stmt *S) {
    if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(S))
      return makesArrays(Default->getExpr());
    const auto *E = dyn_cast<clang::Expr>(S);
    if (isa<clang::CXXBindTemporaryExpr>(S))
      return !isSelfContained(E->getType());
    // An object that is passed by value is a temporary too.
    return E && (E->isPRValue() || isa<clang::CompoundLiteralExpr>(E)) &&
           holdsArray(E->getType());
  });
}

std::optional<Call> CallGraph::describe(const clang::CallExpr &E,
                                        const FunctionDecl *F, bool IsDirect) {
  if (!F || !isOwn(*F))
    return std::nullopt;
  Call Result{displayName(*F), {}};
  if (const auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(&E))
    if (const clang::VarDecl *Closure = namedVariable(Operator->getArg(0));
        Closure && clang::isLambdaCallOperator(F))
      Result.Name = Closure->getNameAsString();
  if (const FunctionDecl *Definition = F->getDefinition()) {
    if (!hasWork(*Definition))
      return std::nullopt;
    Result.Key = keyOf(*Definition);
  } else {
    Result.Key = symbolOf(*F);
    const auto Found = Others.Defined.find(Result.Key);
    if (Found == Others.Defined.end())
      return std::nullopt;
    Result.File = Found->second;
    Result.IsIdle = llvm::is_contained(Others.Idle, Result.Key);
  }
  Result.IsDirect = IsDirect;
  Result.PassesTemporary = llvm::any_of(E.children(), makesArrays);
  return Result;
}

} // namespace looplift
