// Compares a function with a copy of its body, node by node.
#include "CallGraph.h"
#include "Inlining.h"
#include "Syntax/Library.h"
#include "Syntax/OpenMPSyntax.h"

namespace looplift {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// What tells \p S from others of its class, its children and names apart.
llvm::FoldingSetNodeID identityOf(const clang::Stmt &S,
                                  const clang::ASTContext &Context) {
  llvm::FoldingSetNodeID Id;
  auto Add = [&](clang::QualType T) {
    Id.AddPointer(T.getCanonicalType().getTypePtr());
  };
  const auto *E = dyn_cast<clang::Expr>(&S);
  Id.AddInteger(static_cast<int>(S.getStmtClass()));
  // An argument may lead to what is not constant, or be an array.
  if (E && (isa<clang::ExplicitCastExpr>(E) ||
            E->getType()->isArithmeticType() || E->getType()->isRecordType()))
    Add(E->getType());
  for (const clang::VarDecl *V : variablesOf(&S))
    Add(V->getType());
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(&S))
    Id.AddInteger(static_cast<int>(Binary->getOpcode()));
  else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(&S))
    Id.AddInteger(static_cast<int>(Unary->getOpcode()));
  else if (E && !isa<clang::CXXThisExpr, clang::DeclRefExpr>(E) &&
           S.children().empty())
    S.Profile(Id, Context, /*Canonical=*/true);
  return Id;
}

const clang::ValueDecl *namedBy(const clang::Stmt *S) {
  if (const auto *Member = dyn_cast<clang::MemberExpr>(S))
    return Member->getMemberDecl();
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
  return Ref ? Ref->getDecl() : nullptr;
}

class Comparer {
public:
  Comparer(const ParsedFile &File, const clang::FunctionDecl &Inlined)
      : File(File), Inlined(Inlined) {}

  bool same(const clang::Stmt *Own, const clang::Stmt *Copy) {
    Own = written(Own);
    Copy = written(Copy);
    if (!Own || !Copy)
      return Own == Copy;
    if (llvm::is_contained(Inlined.parameters(), namedBy(Own)))
      return true;
    if (const auto *Assignment = dyn_cast<clang::BinaryOperator>(Copy);
        Assignment && isa<clang::ReturnStmt>(Own))
      return Assignment->getOpcode() == clang::BO_Assign &&
             same(llvm::cast<clang::ReturnStmt>(Own)->getRetValue(),
                  Assignment->getRHS());
    const std::vector<const clang::Stmt *> Parts(Own->child_begin(),
                                                 Own->child_end()),
        Copies(Copy->child_begin(), Copy->child_end());
    return identityOf(*Own, File.Context) == identityOf(*Copy, File.Context) &&
           (!namedBy(Own) || same(*namedBy(Own), *namedBy(Copy))) &&
           std::ranges::equal(Parts, Copies,
                              [&](const clang::Stmt *A, const clang::Stmt *B) {
                                return same(A, B);
                              });
  }

private:
  const clang::Stmt *written(const clang::Stmt *S) const {
    S = S ? File.bare(S) : nullptr;
    if (const auto *Directive = llvm::dyn_cast_or_null<OMPDirective>(S);
        Directive && Directive->hasAssociatedStmt())
      return written(statementOf(*Directive));
    const auto *E = llvm::dyn_cast_or_null<clang::Expr>(S);
    return E ? E->IgnoreImplicit() : S;
  }

  bool same(const clang::ValueDecl &Own, const clang::ValueDecl &Copy) {
    if (Own.getCanonicalDecl() == Copy.getCanonicalDecl())
      return true;
    if (Own.getDeclName() != Copy.getDeclName())
      return false;
    if (const auto *V = dyn_cast<clang::VarDecl>(&Own))
      return V->hasLocalStorage() && isa<clang::VarDecl>(Copy) &&
             llvm::cast<clang::VarDecl>(Copy).hasLocalStorage();
    const auto *A = dyn_cast<clang::CXXMethodDecl>(&Own);
    const auto *B = dyn_cast<clang::CXXMethodDecl>(&Copy);
    return A && B && areTwins(*A, *B);
  }

  /// An object that is not constant calls the other overload of an accessor.
  bool areTwins(const clang::CXXMethodDecl &A, const clang::CXXMethodDecl &B) {
    auto Alike = [&](const clang::ParmVarDecl *P, const clang::ParmVarDecl *Q) {
      return P->getName() == Q->getName() &&
             File.Context.hasSameType(P->getType(), Q->getType());
    };
    if (A.getParent() != B.getParent() || A.isVirtual() || B.isVirtual())
      return false;
    if (isLibraryCode(A))
      return A.getOverloadedOperator() == clang::OO_Subscript ||
             isListed(libraryName(A), "at data");
    return A.hasBody() && B.hasBody() &&
           std::ranges::equal(A.getDefinition()->parameters(),
                              B.getDefinition()->parameters(), Alike) &&
           (!Compared.insert({&A, &B}).second ||
            same(A.getBody(), B.getBody()));
  }

  const ParsedFile &File;
  const clang::FunctionDecl &Inlined;
  llvm::DenseSet<std::pair<const void *, const void *>> Compared;
};

} // namespace

void checkInlined(const ParsedFile &File, const Usage &Uses,
                  const std::map<unsigned, std::string> &Inlined) {
  if (Inlined.empty())
    return;
  llvm::StringMap<const clang::FunctionDecl *> Functions;
  for (const clang::FunctionDecl *F : Uses.AllFunctions)
    if (F->getIdentifier() && !F->isTemplated())
      Functions[File.Calls.symbolOf(*F)] = F;
  std::set<unsigned> Same;
  for (const clang::FunctionDecl *F : Uses.Functions)
    forEachUnder(F->getBody(), [&](const clang::Stmt *S) {
      const auto Found =
          isa<clang::CompoundStmt>(S)
              ? Inlined.find(File.Tokens.offset(S->getBeginLoc()))
              : Inlined.end();
      const clang::FunctionDecl *Own =
          Found == Inlined.end() ? nullptr : Functions.lookup(Found->second);
      if (Own && Comparer(File, *Own).same(Own->getBody(), S))
        Same.insert(Found->first);
    });
  if (Same.size() < Inlined.size())
    File.error({}, "a function means something else where it is called");
}

} // namespace looplift
