// Compares a function with a copy of its body, node by node.
#include "CallGraph.h"
#include "Inlining.h"
#include "Syntax/OpenMPSyntax.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

static bool isLocal(const clang::ValueDecl &D) {
  const auto *V = dyn_cast<clang::VarDecl>(&D);
  return V && V->hasLocalStorage();
}

/// What tells \p S from others of its class, its children apart.
static llvm::FoldingSetNodeID identityOf(const clang::Stmt &S,
                                         const clang::ASTContext &Context) {
  llvm::FoldingSetNodeID Id;
  auto AddType = [&](clang::QualType T) {
    // A parameter's rows may have had another name for their length.
    if (!T->isVariablyModifiedType() && !T->isPointerType() &&
        !T->isArrayType())
      Id.AddPointer(T.getCanonicalType().getTypePtr());
  };
  Id.AddInteger(static_cast<int>(S.getStmtClass()));
  if (const auto *E = dyn_cast<clang::Expr>(&S))
    AddType(E->getType());
  for (const clang::VarDecl *V : variablesOf(&S))
    Id.AddPointer(V->getType().getCanonicalType().getTypePtr());
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(&S))
    isLocal(*Ref->getDecl())
        ? Id.AddString(Ref->getDecl()->getName())
        : Id.AddPointer(Ref->getDecl()->getCanonicalDecl());
  else if (const auto *Member = dyn_cast<clang::MemberExpr>(&S))
    Id.AddPointer(Member->getMemberDecl()->getCanonicalDecl());
  else if (const auto *Binary = dyn_cast<clang::BinaryOperator>(&S))
    Id.AddInteger(static_cast<int>(Binary->getOpcode()));
  else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(&S))
    Id.AddInteger(static_cast<int>(Unary->getOpcode()));
  else if (const auto *Cast = dyn_cast<clang::ExplicitCastExpr>(&S))
    Id.AddPointer(Cast->getType().getCanonicalType().getTypePtr());
  else if (isa<clang::Expr>(S) && !isa<clang::CXXThisExpr>(S) &&
           S.children().empty())
    S.Profile(Id, Context, /*Canonical=*/true);
  return Id;
}

static const clang::Stmt *written(const clang::Stmt *S,
                                  const ParsedFile &File) {
  S = S ? File.bare(S) : nullptr;
  if (const auto *Directive = llvm::dyn_cast_or_null<OMPDirective>(S);
      Directive && Directive->hasAssociatedStmt())
    return written(statementOf(*Directive), File);
  const auto *E = llvm::dyn_cast_or_null<clang::Expr>(S);
  return E ? E->IgnoreImplicit() : S;
}

static bool meanTheSame(const clang::Stmt *Own, const clang::Stmt *Copy,
                        const ParsedFile &File) {
  Own = written(Own, File);
  Copy = written(Copy, File);
  if (!Own || !Copy)
    return Own == Copy;
  if (llvm::isa_and_present<clang::ParmVarDecl>(referencedVariable(Own)))
    return true;
  if (const auto *Return = dyn_cast<clang::ReturnStmt>(Own)) {
    const auto *Assignment = dyn_cast<clang::BinaryOperator>(Copy);
    return Assignment && Assignment->getOpcode() == clang::BO_Assign &&
           meanTheSame(Return->getRetValue(), Assignment->getRHS(), File);
  }
  const std::vector<const clang::Stmt *> Parts(Own->child_begin(),
                                               Own->child_end()),
      Copies(Copy->child_begin(), Copy->child_end());
  return identityOf(*Own, File.Context) == identityOf(*Copy, File.Context) &&
         std::ranges::equal(Parts, Copies,
                            [&](const clang::Stmt *A, const clang::Stmt *B) {
                              return meanTheSame(A, B, File);
                            });
}

void checkInlined(const ParsedFile &File, const Usage &Uses,
                  const std::map<unsigned, std::string> &Inlined) {
  if (Inlined.empty())
    return;
  llvm::StringMap<const clang::Stmt *> Bodies;
  for (const clang::FunctionDecl *F : Uses.AllFunctions)
    if (F->getIdentifier() && !F->isTemplated())
      Bodies[File.Calls.symbolOf(*F)] = F->getBody();
  std::set<unsigned> Same;
  for (const clang::FunctionDecl *F : Uses.Functions)
    forEachUnder(F->getBody(), [&](const clang::Stmt *S) {
      const auto Found =
          isa<clang::CompoundStmt>(S)
              ? Inlined.find(File.Tokens.offset(S->getBeginLoc()))
              : Inlined.end();
      if (Found != Inlined.end() &&
          meanTheSame(Bodies.lookup(Found->second), S, File))
        Same.insert(Found->first);
    });
  if (Same.size() < Inlined.size())
    File.error({}, "a function means something else where it is called");
}

} // namespace looplift
