#include "Layouts.h"
#include "Syntax/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

static bool isNameable(clang::QualType T);

static bool isNameable(const clang::TemplateArgument &Argument) {
  using Kind = clang::TemplateArgument;
  switch (Argument.getKind()) {
  case Kind::Type:
    return isNameable(Argument.getAsType());
  case Kind::Integral:
    return !Argument.getIntegralType()->isEnumeralType();
  case Kind::Pack:
    return llvm::all_of(Argument.pack_elements(),
                        [](const Kind &Each) { return isNameable(Each); });
  default:
    return false;
  }
}

static bool isNameable(clang::QualType T) {
  T = T.getCanonicalType();
  if (T->isPointerType() || T->isConstantArrayType())
    return isNameable(clang::QualType(T->getPointeeOrArrayElementType(), 0));
  const clang::TagDecl *Tag = T->getAsTagDecl();
  if (!Tag)
    return T->isBuiltinType() || T->isAnyComplexType();
  const auto *Instance =
      llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(Tag);
  const auto *Outer = llvm::dyn_cast<clang::RecordDecl>(Tag->getDeclContext());
  return Tag->hasNameForLinkage() && !Tag->getParentFunctionOrMethod() &&
         (!Outer || isNameable(clang::QualType(Outer->getTypeForDecl(), 0))) &&
         (!Instance || llvm::all_of(Instance->getTemplateArgs().asArray(),
                                    [](const clang::TemplateArgument &Each) {
                                      return isNameable(Each);
                                    }));
}

/// Whether `offsetof` finds \p F from \p Class.
static bool isFoundIn(const clang::RecordDecl &Record,
                      const clang::FieldDecl &F) {
  const auto *Class = llvm::dyn_cast<clang::CXXRecordDecl>(&Record);
  return F.getParent() == &Record ||
         (Class && Class->getNumVBases() == 0 &&
          Class->lookup(F.getDeclName()).empty() &&
          llvm::count_if(
              Class->bases(),
              [&](const clang::CXXBaseSpecifier &Base) {
                const clang::RecordDecl *Own =
                    Base.getType()->getAsRecordDecl();
                return !Own->lookup(F.getDeclName()).empty() ||
                       llvm::cast<clang::CXXRecordDecl>(Own)->getNumBases() > 0;
              }) == 1 &&
          llvm::any_of(
              Class->bases(), [&](const clang::CXXBaseSpecifier &Base) {
                return Base.getAccessSpecifier() == clang::AS_public &&
                       isFoundIn(*Base.getType()->getAsRecordDecl(), F);
              }));
}

void describeLayout(const clang::RecordDecl &Class, const clang::FieldDecl &F,
                    int64_t Offset, std::set<std::string> &Into) {
  const clang::ASTContext &Context = Class.getASTContext();
  const clang::QualType T = Context.getRecordType(&Class);
  if (isLibraryCode(Class) || !isNameable(T))
    return;
  clang::PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  // A function or a variable may hide the name of a class.
  const std::string Name =
      (Class.getIdentifier() && Context.getLangOpts().CPlusPlus &&
               !llvm::isa<clang::ClassTemplateSpecializationDecl>(Class)
           ? Class.getKindName().str() + " "
           : "") +
      T.getAsString(Policy);
  Into.insert(llvm::formatv("sizeof({0}) == {1}", Name,
                            Context.getTypeSizeInChars(T).getQuantity()));
  if (!F.getIdentifier() || F.isBitField() || !isFoundIn(Class, F))
    return;
  Into.insert(llvm::formatv("__builtin_offsetof({0}, {1}) == {2}", Name,
                            F.getName(), Offset));
  if (F.getType()->isBuiltinType() && Context.getLangOpts().CPlusPlus11)
    Into.insert(llvm::formatv(
        "__is_same(decltype({0}::{1}), {2})", T.getAsString(Policy),
        F.getName(), F.getType().getCanonicalType().getAsString(Policy)));
}

} // namespace looplift
