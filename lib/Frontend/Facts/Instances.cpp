#include "Instances.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace looplift {
namespace {

struct Binding {
  /// As the definition names the parameter; empty if it does not.
  std::string Name;
  TemplateArgument Value;
};

void addBindings(const TemplateParameterList &Parameters,
                 ArrayRef<TemplateArgument> Arguments,
                 std::vector<Binding> &Into) {
  for (const auto &[Parameter, Argument] : llvm::zip(Parameters, Arguments))
    Into.push_back({Parameter->isImplicit() ? "" : Parameter->getNameAsString(),
                    Argument});
}

/// The template arguments of \p F and of all that it is inside.
std::vector<Binding> bindingsOf(const FunctionDecl &F) {
  std::vector<Binding> Result;
  // A member defined outside its class names the class's parameters anew.
  const FunctionDecl *Member = nullptr;
  unsigned Renamed = 0;
  for (const DeclContext *C = &F; C; C = C->getParent()) {
    if (const auto *Function = dyn_cast<FunctionDecl>(C)) {
      Member = Function->getTemplateInstantiationPattern();
      Renamed = Member ? Member->getNumTemplateParameterLists() : 0;
      if (Member && Member->getDescribedFunctionTemplate() &&
          Function->getTemplateSpecializationArgs())
        addBindings(
            *Member->getDescribedFunctionTemplate()->getTemplateParameters(),
            Function->getTemplateSpecializationArgs()->asArray(), Result);
      continue;
    }
    const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(C);
    const CXXRecordDecl *Pattern =
        Class ? Class->getTemplateInstantiationPattern() : nullptr;
    if (!Pattern)
      continue;
    const TemplateParameterList *Parameters =
        Renamed ? Member->getTemplateParameterList(--Renamed)
                : Pattern->getDescribedTemplateParams();
    if (Parameters)
      addBindings(*Parameters, Class->getTemplateInstantiationArgs().asArray(),
                  Result);
  }
  return Result;
}

/// Whether code that sees only its template can spell \p T. A class of the
/// user's may be declared later than the template, and may be private.
bool canSpell(QualType T, const FunctionDecl &In) {
  if (!T->getPointeeType().isNull())
    return canSpell(T->getPointeeType(), In);
  const auto *Tag = T->getAsTagDecl();
  if (!Tag)
    return T->isBuiltinType() || T->isAnyComplexType();
  const auto *Specialization = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  const Decl *First =
      Specialization
          ? static_cast<const Decl *>(
                Specialization->getSpecializedTemplate()->getCanonicalDecl())
          : Tag->getCanonicalDecl();
  if (!Tag->getIdentifier() || !Tag->getDeclContext()->isFileContext() ||
      !In.getASTContext().getSourceManager().isBeforeInTranslationUnit(
          First->getLocation(), In.getBody()->getBeginLoc()))
    return false;
  return !Specialization ||
         llvm::all_of(Specialization->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &A) {
                        return A.getKind() == TemplateArgument::Type
                                   ? canSpell(A.getAsType(), In)
                                   : A.getKind() ==
                                             TemplateArgument::Integral &&
                                         A.getIntegralType()->isBuiltinType();
                      });
}

/// A condition that is true if the parameter has its value, or nothing.
std::string testFor(const Binding &B, const FunctionDecl &F) {
  const ASTContext &Context = F.getASTContext();
  if (B.Name.empty())
    return {};
  if (B.Value.getKind() == TemplateArgument::Integral)
    return "(long long)" + B.Name + " == " +
           std::to_string(
               B.Value.getAsIntegral().extOrTrunc(64).getSExtValue());
  if (B.Value.getKind() != TemplateArgument::Type ||
      !canSpell(B.Value.getAsType(), F))
    return {};
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  return "__is_same(" + B.Name + ", " +
         B.Value.getAsType().getCanonicalType().getAsString(Policy) + ")";
}

} // namespace

bool isInstantiation(const FunctionDecl &F) {
  for (const DeclContext *C = &F; C; C = C->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(C);
        Function && Function->isTemplateInstantiation())
      return true;
  return false;
}

std::vector<const FunctionDecl *>
instantiationsOf(const FunctionDecl &Written,
                 ArrayRef<const FunctionDecl *> Candidates) {
  std::vector<const FunctionDecl *> Result;
  llvm::copy_if(
      Candidates, std::back_inserter(Result), [&](const FunctionDecl *F) {
        return !F->isDependentContext() &&
               F->getBody()->getBeginLoc() == Written.getBody()->getBeginLoc();
      });
  return Result;
}

bool hasIntegerParameter(const FunctionDecl &F) {
  return llvm::any_of(bindingsOf(F), [](const Binding &B) {
    return B.Value.getKind() == TemplateArgument::Integral;
  });
}

Instance describeInstance(const FunctionDecl &F,
                          ArrayRef<const FunctionDecl *> Siblings) {
  const std::vector<Binding> Own = bindingsOf(F);
  std::vector<std::string> Arguments;
  for (const Binding &B : Own) {
    llvm::raw_string_ostream OS(
        Arguments.emplace_back(B.Name.empty() ? "" : B.Name + " = "));
    B.Value.print(F.getASTContext().getPrintingPolicy(), OS,
                  /*IncludeType=*/false);
  }
  Instance Result{llvm::join(Arguments, ", "), {}};
  std::vector<std::string> Tests;
  for (const FunctionDecl *Other : Siblings) {
    if (Other == &F)
      continue;
    std::string Differs;
    for (const auto &[A, B] : llvm::zip(Own, bindingsOf(*Other)))
      if (Differs.empty() &&
          !F.getASTContext()
               .getCanonicalTemplateArgument(A.Value)
               .structurallyEquals(
                   F.getASTContext().getCanonicalTemplateArgument(B.Value)))
        Differs = testFor(A, F);
    if (Differs.empty())
      return Result;
    if (!llvm::is_contained(Tests, Differs))
      Tests.push_back(Differs);
  }
  Result.Test = llvm::join(Tests, " && ");
  return Result;
}

std::string parameterFor(QualType T, const FunctionDecl &F) {
  for (const Binding &B : bindingsOf(F))
    if (!B.Name.empty() && B.Value.getKind() == TemplateArgument::Type &&
        F.getASTContext().hasSameType(B.Value.getAsType(), T))
      return B.Name;
  return {};
}

} // namespace looplift
