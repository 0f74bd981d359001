#include "Usage.h"
#include "Containers.h"
#include "Errno.h"
#include "ExitHandlers.h"
#include "Library.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// What an expression does with the object that its operand names.
enum class Use : std::uint8_t { None, Read, Write, Update, Escape };

class Collector {
public:
  Collector(const ParsedFile &File, Usage &Result)
      : File(File), Result(Result) {}

  void declaration(const clang::Decl *D) {
    const clang::SourceManager &SM = File.Context.getSourceManager();
    if (!D || SM.isInSystemHeader(D->getLocation()) || !Seen.insert(D).second)
      return;
    if (const auto *F = dyn_cast<clang::FunctionDecl>(D)) {
      function(*F);
    } else if (const auto *V = dyn_cast<clang::VarDecl>(D)) {
      if (V->hasGlobalStorage())
        Result.Statics.push_back(V);
      visit(V->getInit());
    } else if (const auto *Field = dyn_cast<clang::FieldDecl>(D)) {
      visit(Field->getInClassInitializer());
    } else if (const auto *Template = dyn_cast<clang::TemplateDecl>(D)) {
      declaration(Template->getTemplatedDecl());
      if (const auto *Function = dyn_cast<clang::FunctionTemplateDecl>(D))
        for (const clang::FunctionDecl *Instance : Function->specializations())
          for (const clang::FunctionDecl *Each : Instance->redecls())
            declaration(Each);
      if (const auto *Class = dyn_cast<clang::ClassTemplateDecl>(D))
        for (const clang::CXXRecordDecl *Instance : Class->specializations())
          declaration(Instance);
    } else if (const auto *Friend = dyn_cast<clang::FriendDecl>(D)) {
      declaration(Friend->getFriendDecl());
    } else if (const auto *Context = dyn_cast<clang::DeclContext>(D)) {
      for (const clang::Decl *Member : Context->decls())
        declaration(Member);
    }
  }

private:
  void function(const clang::FunctionDecl &F) {
    for (const clang::ParmVarDecl *P : F.parameters())
      if (P->hasDefaultArg() && !P->hasUninstantiatedDefaultArg())
        visit(P->getDefaultArg());
    if (!F.doesThisDeclarationHaveABody() || F.isImplicit() || !F.getBody())
      return;
    Result.AllFunctions.push_back(&F);
    if (File.Tokens.isInFile(F.getBody()->getBeginLoc()))
      Result.Functions.push_back(&F);
    if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&F))
      for (const clang::CXXCtorInitializer *Init : Constructor->inits())
        visit(Init->getInit());
    visit(F.getBody());
  }

  void reference(const clang::DeclRefExpr &Ref, Use How) {
    if (const auto *F = dyn_cast<clang::FunctionDecl>(Ref.getDecl());
        F && !Called.contains(&Ref))
      Result.PointedTo.insert(F->getCanonicalDecl());
    const clang::VarDecl *V = namedVariable(&Ref);
    if (!V)
      return;
    VariableUsage &U = Result.Variables[V];
    const unsigned At = File.Tokens.offset(Ref.getLocation());
    U.LastUse = std::max(U.LastUse, At);
    U.IsAssigned |= How >= Use::Write;
    // A lambda may run at any time.
    const bool IsCaptured = Ref.refersToEnclosingVariableOrCapture() && Closure;
    U.Escapes |= How == Use::Escape || (IsCaptured && How >= Use::Write);
    U.IsCaptured |= IsCaptured;
    U.IsQualified |= Ref.hasQualifier();
    if (How >= Use::Write)
      U.Writes.push_back(At);
    if (How != Use::None && How != Use::Write)
      U.Reads.push_back(At);
  }

  /// Notes what \p S assigns, for the code from its end up to \p Until.
  void assignments(const clang::Stmt *S, clang::SourceLocation Until) {
    const auto *Binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(S);
    if (Binary && Binary->isCommaOp()) {
      assignments(Binary->getLHS(), Until);
      assignments(Binary->getRHS(), Until);
    } else if (Binary && Binary->getOpcode() == clang::BO_Assign) {
      if (const clang::VarDecl *V = namedVariable(Binary->getLHS()))
        Result.Variables[V].Assigned.push_back(
            {File.Tokens.offset(S->getEndLoc()) + 1,
             File.Tokens.offset(Until) + 1});
    }
  }

  /// Visits \p E, a pointer that is followed but not kept.
  void visitPointee(const clang::Expr *E, Use How) {
    const clang::Expr *Bare = E->IgnoreParenCasts();
    const auto *Unary = dyn_cast<clang::UnaryOperator>(Bare);
    if (Unary && Unary->getOpcode() == clang::UO_AddrOf)
      visit(Unary->getSubExpr(), How);
    else if (Bare->getType()->isArrayType())
      visit(Bare, How);
    else
      visit(E);
  }

  /// The members of containers and complex numbers do not keep their object's
  /// address.
  bool visitMemberCall(const clang::CallExpr &Call, Use How) {
    const auto [Object, Arguments] = splitObject(Call);
    const std::optional<Container> C =
        Object ? containerOf(Object->getType()) : std::nullopt;
    if (!Object || (!C && !isStdComplex(Object->getType())))
      return false;
    const clang::FunctionDecl &F = *Call.getDirectCallee();
    const bool Reads =
        isContainerQuery(F) || llvm::cast<clang::CXXMethodDecl>(F).isConst();
    Use Own = Reads ? Use::Read : Use::Update;
    if (C && Reads && (Call.isGLValue() || !Call.getType()->isIntegerType()) &&
        (C->IsEmbedded || C->OwnsStorage)) {
      // The elements may be written, or be left to a pointer.
      if (C->IsEmbedded)
        Own = Call.isGLValue() ? How : Use::Escape;
      else if (const clang::VarDecl *V = namedVariable(Object);
               V && (!Call.isGLValue() || How > Use::Read))
        Result.Variables[V].ElementsChange = true;
    }
    visit(Object, Own);
    for (const clang::Expr *Argument : Arguments)
      visit(Argument, libraryName(F) == "swap" || Argument->isXValue()
                          ? Use::Update
                          : Use::Read);
    return true;
  }

  /// An iterator is taken by reference, and acts as a pointer does.
  bool visitIteratorCall(const clang::CallExpr &Call) {
    const auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(&Call);
    const clang::FunctionDecl *F = Call.getDirectCallee();
    if (!Operator || !F || !isLibraryCode(*F) ||
        !Call.getArg(0)->getType()->isRecordType() ||
        pointeeOf(Call.getArg(0)->getType()).isNull())
      return false;
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
    const bool Moves = Method && !Method->isConst();
    visit(Call.getArg(0), Moves ? Use::Update : Use::Read);
    for (const clang::Expr *Argument : llvm::drop_begin(Call.arguments()))
      visit(Argument, Use::Read);
    return true;
  }

  bool visitLibraryCall(const clang::CallExpr &Call) {
    const clang::FunctionDecl *F = Call.getDirectCallee();
    if (!F || isa<clang::CXXMemberCallExpr>(Call))
      return false;
    const LibraryRole Role = libraryRole(*F);
    const bool Swaps = Role == LibraryRole::Swap;
    const bool Compares =
        Role == LibraryRole::Min || Role == LibraryRole::Max ||
        Role == LibraryRole::Clamp ||
        (Role == LibraryRole::Math && isPureLibraryFunction(*F));
    // A returned pointer may lead into an argument.
    if (!Swaps && !Compares &&
        ((Role != LibraryRole::Math && Role != LibraryRole::Host &&
          Role != LibraryRole::Print) ||
         F->getReturnType()->isPointerType()))
      return false;
    for (const clang::Expr *Argument : Call.arguments()) {
      const Use How =
          Compares || Role == LibraryRole::Print ? Use::Read : Use::Update;
      if (Argument->isGLValue())
        visit(Argument, How);
      else
        visitPointee(Argument, Use::Update);
    }
    return true;
  }

  /// Returns false for an expression that gives its operands no special role.
  bool visitExpression(const clang::Expr *E, Use How) {
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E)) {
      reference(*Ref, How);
    } else if (const auto *Paren = dyn_cast<clang::ParenExpr>(E)) {
      visit(Paren->getSubExpr(), How);
    } else if (const auto *Cast = dyn_cast<clang::CastExpr>(E)) {
      if (Cast->getCastKind() == clang::CK_LValueToRValue)
        How = Use::Read;
      else if (Cast->getCastKind() == clang::CK_ToVoid)
        How = Use::None;
      else if (Cast->getCastKind() != clang::CK_NoOp)
        How = Use::Escape;
      visit(Cast->getSubExpr(), How);
    } else if (const auto *Member = dyn_cast<clang::MemberExpr>(E)) {
      visit(Member->getBase(),
            Member->isArrow() || !isa<clang::FieldDecl>(Member->getMemberDecl())
                ? Use::Escape
                : How);
    } else if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(E)) {
      visitPointee(Element->getBase(), How);
      visit(Element->getIdx());
    } else if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E)) {
      visit(Choice->getCond());
      visit(Choice->getTrueExpr(), How);
      visit(Choice->getFalseExpr(), How);
    } else if (const auto *Size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(E);
               Size && !Size->isArgumentType()) {
      visit(Size->getArgumentExpr(), Use::None);
      if (const clang::VarDecl *V = namedVariable(Size->getArgumentExpr()))
        Result.Variables[V].Measures.push_back(
            File.Tokens.offset(Size->getOperatorLoc()));
    } else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
               Unary && Unary->isIncrementDecrementOp()) {
      visit(Unary->getSubExpr(), Use::Update);
    } else if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
               Binary && Binary->isAssignmentOp()) {
      visit(Binary->getLHS(),
            Binary->isCompoundAssignmentOp() ? Use::Update : Use::Write);
      visit(Binary->getRHS());
    } else if (const auto *Copy = dyn_cast<clang::CXXConstructExpr>(E);
               Copy && Copy->getNumArgs() == 1 &&
               !pointeeOf(E->getType()).isNull()) {
      visit(Copy->getArg(0), Use::Read);
    } else if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(E)) {
      // A reference that is captured only to be read changes nothing.
      for (const clang::Expr *Init : Lambda->capture_inits())
        visit(Init, isa_and_present<clang::DeclRefExpr>(Init) ? Use::Read
                                                              : Use::Escape);
      const llvm::SaveAndRestore<const clang::CXXMethodDecl *> Inside(
          Closure, Lambda->getCallOperator());
      declaration(Lambda->getCallOperator());
      declaration(Lambda->getDependentCallOperator());
    } else {
      const auto *Call = dyn_cast<clang::CallExpr>(E);
      if (Call)
        Called.insert(Call->getCallee()->IgnoreParenImpCasts());
      return Call && (visitIteratorCall(*Call) || visitMemberCall(*Call, How) ||
                      visitLibraryCall(*Call));
    }
    return true;
  }

  void visit(const clang::Stmt *S, Use How = Use::Escape) {
    const auto *E = llvm::dyn_cast_or_null<clang::Expr>(S);
    if (!S || (E && visitExpression(E, How)))
      return;
    if (const auto *Directive = dyn_cast<clang::OMPExecutableDirective>(S))
      Result.HasTargetCode |= clang::isOpenMPTargetExecutionDirective(
          Directive->getDirectiveKind());
    if (const auto *Captured = dyn_cast<clang::CapturedStmt>(S)) {
      visit(Captured->getCapturedStmt());
      return;
    }
    for (const clang::Decl *D : declsOf(S))
      if (const auto *V = dyn_cast<clang::VarDecl>(D); !V)
        declaration(D);
      else if (V->isStaticLocal())
        Result.Statics.push_back(V);
    if (const auto *For = dyn_cast<clang::ForStmt>(S))
      assignments(For->getInit(), For->getEndLoc());
    const bool IsPlainBlock =
        isa<clang::CompoundStmt>(S) &&
        llvm::none_of(S->children(), llvm::IsaPred<clang::SwitchCase>);
    for (const clang::Stmt *Child : S->children()) {
      if (IsPlainBlock)
        assignments(Child, S->getEndLoc());
      visit(Child);
    }
  }

  const ParsedFile &File;
  Usage &Result;
  llvm::DenseSet<const clang::Decl *> Seen;
  llvm::DenseSet<const clang::Expr *> Called;
  const clang::CXXMethodDecl *Closure = nullptr;
};

} // namespace

const VariableUsage &Usage::of(const clang::VarDecl &V) const {
  // System headers are not searched, so assume the worst of their variables.
  static const VariableUsage Unseen{true, true, true, true, true, true,
                                    {},   {},   {},   0,    {}};
  static const VariableUsage Unused;
  const auto Found = Variables.find(V.getCanonicalDecl());
  if (V.getASTContext().getSourceManager().isInSystemHeader(V.getLocation()) ||
      (Found == Variables.end() && V.isStaticLocal()))
    return Unseen;
  return Found == Variables.end() ? Unused : Found->second;
}

Usage collectUsage(const ParsedFile &File) {
  Usage Result;
  Collector(File, Result).declaration(File.Context.getTranslationUnitDecl());
  Result.ReadsMathErrors = readsMathErrors(Result.AllFunctions);
  Result.HasExitHandlers = hasExitHandlers(Result);
  return Result;
}

} // namespace looplift
