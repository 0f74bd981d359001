#include "Outlining.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {
namespace {

bool isLocal(const clang::Decl &D) {
  return D.getParentFunctionOrMethod(/*LexicalParent=*/true) != nullptr;
}

/// Finds the variables that a loop takes from outside, and stops at any other
/// name that only its function knows.
// NOLINTBEGIN(readability-identifier-naming,*-shadowing-base-method)
class NameFinder : public clang::RecursiveASTVisitor<NameFinder> {
public:
  bool VisitDecl(clang::Decl *D) {
    Own.insert(D);
    return true;
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc T) {
    return isShared(*T.getTypedefNameDecl());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc T) { return isShared(*T.getDecl()); }
  bool VisitPredefinedExpr(clang::PredefinedExpr *) { return false; }
  bool VisitImplicitCastExpr(clang::ImplicitCastExpr *Cast) {
    if (Cast->getCastKind() == clang::CK_ArrayToPointerDecay)
      Decayed.insert(Cast->getSubExpr()->IgnoreParens());
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *Ref) {
    const auto *V = llvm::dyn_cast<clang::VarDecl>(Ref->getDecl());
    if (!V || Own.contains(V))
      return isShared(*Ref->getDecl());
    const bool IsArray = V->getType()->isArrayType();
    if (isLocal(*V) || (!IsArray && !V->getType().isConstQualified()))
      Inputs.insert(V);
    // A pointer is going to stand for it.
    return !IsArray || !isLocal(*V) || Decayed.contains(Ref);
  }

  llvm::SetVector<const clang::VarDecl *> Inputs;

private:
  bool isShared(const clang::Decl &D) const {
    return D.isImplicit() || Own.contains(&D) || !isLocal(D);
  }

  llvm::DenseSet<const void *> Own, Decayed;
};
// NOLINTEND(readability-identifier-naming,*-shadowing-base-method)

bool hasNameAtFileScope(clang::QualType T) {
  if (const clang::TagDecl *Tag = T->getAsTagDecl())
    return !isLocal(*Tag) && Tag->hasNameForLinkage();
  return T->isPointerType() ? hasNameAtFileScope(T->getPointeeType())
                            : T->isArithmeticType() || T->isVoidType();
}

std::optional<Outline::Input> inputOf(const clang::VarDecl &V,
                                      const clang::ASTContext &Context) {
  Outline::Input Result{V.getNameAsString(), {}, {}, !isLocal(V)};
  clang::QualType T = V.getType();
  if (T->isPointerType() || T->isArrayType()) {
    T = T->isPointerType() ? T->getPointeeType()
                           : Context.getAsArrayType(T)->getElementType();
    Result.RowShape.emplace();
    while (const clang::ArrayType *Row = Context.getAsArrayType(T)) {
      const auto *Fixed = llvm::dyn_cast<clang::ConstantArrayType>(Row);
      Result.RowShape->push_back(Fixed ? Fixed->getSExtSize() : 0);
      T = Row->getElementType();
    }
  } else if (!Result.IsGlobal &&
             Context.getTypeSizeInChars(T).getQuantity() > MostCopiedBytes) {
    return std::nullopt;
  }
  if (!hasNameAtFileScope(T))
    return std::nullopt;
  Result.Type = T.getCanonicalType().getUnqualifiedType().getAsString(
      Context.getPrintingPolicy());
  return Result;
}

} // namespace

std::optional<Outline> outlineOf(const clang::Stmt &S,
                                 const clang::FunctionDecl &In,
                                 const ParsedFile &File) {
  const clang::SourceLocation End = In.getBody()->getEndLoc();
  Outline Result{{}, In.getNameAsString(), File.Tokens.ownText({End, End})};
  const unsigned Start = File.Tokens.offset(S.getBeginLoc());
  NameFinder Finder;
  if (!End.isFileID() || Result.Brace.empty() ||
      In.hasAttr<clang::TargetAttr>() ||
      !File.Text.canRepeat({Start, Result.Brace.End}) ||
      !Finder.TraverseStmt(const_cast<clang::Stmt *>(&S)))
    return std::nullopt;
  for (const clang::VarDecl *V : Finder.Inputs) {
    std::optional<Outline::Input> Input = inputOf(*V, File.Context);
    if (!Input)
      return std::nullopt;
    Result.Inputs.push_back(std::move(*Input));
  }
  return Result;
}

} // namespace looplift
