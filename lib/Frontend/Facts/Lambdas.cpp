#include "Lambdas.h"
#include "clang/AST/ASTLambda.h"

namespace looplift {
namespace {

using llvm::dyn_cast;

class Finder {
public:
  Finder(const ParsedFile &File, const Usage &Uses, Span Region)
      : File(File), Uses(Uses), Region(Region) {}

  Lambdas run(const clang::Stmt *Body, const ClosureTypes &Except) {
    collect(Body, 0, nullptr);
    Lambdas Result;
    for (const Candidate &C : Candidates) {
      const LambdaText Text{
          File.Tokens.ownText(C.Lambda->getSourceRange()),
          File.Tokens.ownText(C.Lambda->getIntroducerRange())};
      if (!Except.contains(C.Lambda->getLambdaClass()) && !Text.Whole.empty() &&
          !Text.Captures.empty() && Text.Whole.Begin < Region.End &&
          Region.Begin < C.ScopeEnd &&
          (!C.Around || Result.contains(C.Around->getLambdaClass())) &&
          capturesKeepValues(C, Text.Whole) && namesKeepMeanings(C, Text.Whole))
        Result[C.Lambda->getLambdaClass()] = {C.Lambda, Text};
    }
    return Result;
  }

private:
  struct Candidate {
    const clang::LambdaExpr *Lambda, *Around;
    unsigned ScopeEnd;
  };

  void collect(const clang::Stmt *S, unsigned ScopeEnd,
               const clang::LambdaExpr *Around) {
    if (!S)
      return;
    if (const auto *Block = dyn_cast<clang::CompoundStmt>(S))
      ScopeEnd = File.Tokens.offset(Block->getRBracLoc());
    if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(S)) {
      Candidates.push_back({Lambda, Around, ScopeEnd});
      Around = Lambda;
    }
    for (const clang::Decl *D : declsOf(S))
      if (const auto *Named = dyn_cast<clang::NamedDecl>(D); Named && !Around)
        Declared.emplace_back(Named, ScopeEnd);
    for (const clang::Stmt *Child : S->children())
      collect(Child, ScopeEnd, Around);
  }

  bool capturesKeepValues(const Candidate &C, Span Text) const {
    return !C.Lambda->isMutable() &&
           llvm::all_of(
               C.Lambda->captures(), [&](const clang::LambdaCapture &Capture) {
                 if (!Capture.capturesVariable())
                   return Capture.getCaptureKind() != clang::LCK_StarThis;
                 const auto *V =
                     dyn_cast<clang::VarDecl>(Capture.getCapturedVar());
                 if (!V || V->isInitCapture())
                   return false;
                 if (Capture.getCaptureKind() == clang::LCK_ByRef)
                   return true;
                 const clang::QualType T = V->getType();
                 const VariableUsage &U = Uses.of(*V);
                 return !T->isReferenceType() &&
                        T.isTriviallyCopyableType(File.Context) &&
                        (T.isConstant(File.Context) ||
                         (!U.Escapes &&
                          llvm::none_of(U.Writes, [&](unsigned At) {
                            return Text.Begin <= At && At < C.ScopeEnd;
                          })));
               });
  }

  /// Whether nothing that is declared after the lambda hides a name in it.
  bool namesKeepMeanings(const Candidate &C, Span Text) const {
    return !anyUnder(C.Lambda->getBody(), [&](const clang::Stmt *S) {
      const clang::NamedDecl *Used = nullptr;
      if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(S))
        Used = Ref->getDecl();
      else if (const auto *Member = dyn_cast<clang::MemberExpr>(S);
               Member && Member->isImplicitAccess())
        Used = Member->getMemberDecl();
      if (const auto *V = llvm::dyn_cast_or_null<clang::VarDecl>(Used);
          Used && Text.Begin <= File.Tokens.offset(Used->getLocation()) &&
          File.Tokens.offset(Used->getLocation()) < Text.End)
        // A copy of the text would have static variables of its own.
        return V && V->isStaticLocal() &&
               !V->getType().isConstant(File.Context);
      return Used && llvm::any_of(Declared, [&](const auto &Entry) {
               const unsigned At =
                   File.Tokens.offset(Entry.first->getLocation());
               return Entry.first->getDeclName() == Used->getDeclName() &&
                      Text.End <= At && At < Region.End &&
                      Region.Begin < Entry.second;
             });
    });
  }

  const ParsedFile &File;
  const Usage &Uses;
  Span Region;
  std::vector<Candidate> Candidates;
  /// With the ends of their scopes.
  std::vector<std::pair<const clang::NamedDecl *, unsigned>> Declared;
};

} // namespace

Lambdas findRestatableLambdas(const ParsedFile &File, const Usage &Uses,
                              const clang::FunctionDecl &Function, Span Region,
                              const ClosureTypes &Except) {
  return Finder(File, Uses, Region).run(Function.getBody(), Except);
}

bool hasUnspecifiedLayout(const clang::CXXRecordDecl &Class) {
  return Class.isLambda() &&
         Class.getLambdaCaptureDefault() != clang::LCD_None &&
         Class.capture_size() > 0;
}

// Clang finds kernels by searching the bodies of functions, where it also meets
// the pattern of a generic lambda, and crashes on that.
std::string whyNoKernelIn(const clang::FunctionDecl &F) {
  const clang::DeclContext *Around = &F;
  for (; clang::isLambdaCallOperator(Around);
       Around = Around->getParent()->getParent())
    if (llvm::cast<clang::CXXMethodDecl>(Around)
            ->getParent()
            ->isGenericLambda())
      return "Clang cannot compile a kernel in a generic lambda; give its "
             "parameters types";
  return Around->isFunctionOrMethod()
             ? ""
             : "Clang cannot compile a kernel in a lambda outside a function";
}

} // namespace looplift
