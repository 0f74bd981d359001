#include "Syntax.h"
#include "Containers.h"
#include "Library.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

const clang::Stmt *ParsedFile::bare(const clang::Stmt *S) const {
  if (const auto *If = dyn_cast<clang::IfStmt>(S))
    return Carriers.contains(If->getIfLoc()) ? bare(If->getElse()) : S;
  if (const auto *Attributed = dyn_cast<clang::AttributedStmt>(S))
    return bare(Attributed->getSubStmt());
  if (const auto *Simd = dyn_cast<clang::OMPSimdDirective>(S))
    return bare(Simd->getRawStmt());
  return S;
}

/// The statement that \p S ends with, or null if it has an ending of its own.
static const clang::Stmt *trailingStatement(const clang::Stmt *S) {
  if (const auto *If = dyn_cast<clang::IfStmt>(S))
    return If->getElse() ? If->getElse() : If->getThen();
  if (isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt,
          clang::SwitchStmt, clang::SwitchCase, clang::LabelStmt>(S))
    return bodyOf(S);
  const auto *Directive = dyn_cast<clang::OMPExecutableDirective>(S);
  return Directive && !Directive->isStandaloneDirective()
             ? Directive->getRawStmt()
             : nullptr;
}

std::optional<std::pair<unsigned, unsigned>>
ParsedFile::tokensOf(const clang::Stmt *S) const {
  std::optional<unsigned> First = Tokens.indexOf(S->getBeginLoc());
  S = bare(S);
  if (!First)
    First = Tokens.indexOf(isa<clang::OMPExecutableDirective>(S) &&
                                   trailingStatement(S)
                               ? trailingStatement(S)->getBeginLoc()
                               : S->getBeginLoc());
  while (const clang::Stmt *Inner = trailingStatement(S))
    S = bare(Inner);
  std::optional<unsigned> Last = Tokens.indexOf(S->getEndLoc());
  if (!First || !Last)
    return std::nullopt;
  if (!isa<clang::CompoundStmt, clang::DeclStmt, clang::NullStmt,
           clang::CXXTryStmt>(S) &&
      !Tokens.is(++*Last, clang::tok::semi))
    return std::nullopt;
  return std::pair{*First, *Last};
}

std::string ParsedFile::spell(const clang::Expr *E) const {
  const llvm::StringRef Written = clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(E->getSourceRange()),
      Context.getSourceManager(), Context.getLangOpts());
  if (!Written.empty() &&
      Written.find_first_of("\r\n") == llvm::StringRef::npos)
    return Written.str();
  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  E->printPretty(OS, nullptr, Context.getPrintingPolicy());
  return Printed;
}

std::string ParsedFile::macroBehind(const clang::Expr *E) const {
  const clang::SourceManager &SM = Context.getSourceManager();
  auto OutOfArguments = [&](clang::SourceLocation Loc) {
    while (Loc.isMacroID() && SM.isMacroArgExpansion(Loc))
      Loc = SM.getImmediateSpellingLoc(Loc);
    return Loc;
  };
  auto Length = [&](clang::SourceLocation Loc) {
    return clang::Lexer::MeasureTokenLength(SM.getSpellingLoc(Loc), SM,
                                            Context.getLangOpts());
  };
  const clang::SourceLocation Begin = OutOfArguments(E->getBeginLoc());
  const clang::SourceLocation End = OutOfArguments(E->getEndLoc());
  clang::SourceLocation Use;
  clang::SourceLocation UseEnd;
  if (!Begin.isMacroID() || !End.isMacroID() || SM.isInSystemMacro(Begin) ||
      SM.isWrittenInScratchSpace(SM.getSpellingLoc(Begin)) ||
      SM.isWrittenInBuiltinFile(SM.getSpellingLoc(Begin)) ||
      !SM.isAtStartOfImmediateMacroExpansion(Begin, &Use) ||
      !SM.isAtEndOfImmediateMacroExpansion(
          End.getLocWithOffset(static_cast<int>(Length(End))), &UseEnd) ||
      Use != UseEnd)
    return {};
  return {SM.getCharacterData(Use), Length(Use)};
}

void ParsedFile::error(clang::SourceLocation Loc,
                       const llvm::Twine &Message) const {
  reportError(Context.getDiagnostics(), Loc, Message);
}

bool anyUnder(const clang::Stmt *S,
              llvm::function_ref<bool(const clang::Stmt *)> Test) {
  if (!S)
    return false;
  if (const auto *Captured = dyn_cast<clang::CapturedStmt>(S))
    return anyUnder(Captured->getCapturedStmt(), Test);
  return Test(S) || llvm::any_of(S->children(), [&](const clang::Stmt *Child) {
           return anyUnder(Child, Test);
         });
}

void forEachUnder(const clang::Stmt *S,
                  llvm::function_ref<void(const clang::Stmt *)> Visit) {
  anyUnder(S, [&](const clang::Stmt *Inner) {
    Visit(Inner);
    return false;
  });
}

bool isLoop(const clang::Stmt *S) {
  return isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt,
             clang::CXXForRangeStmt>(S);
}

const clang::Stmt *bodyOf(const clang::Stmt *S) {
  if (const auto *Do = dyn_cast<clang::DoStmt>(S))
    return Do->getBody();
  return *std::next(S->child_begin(), llvm::range_size(S->children()) - 1);
}

const clang::Stmt *unbraced(const clang::Stmt *S) {
  const auto *Block = llvm::dyn_cast_or_null<clang::CompoundStmt>(S);
  return Block && Block->size() == 1 ? unbraced(Block->body_front()) : S;
}

bool isBuiltinUpdate(const clang::Stmt *S) {
  const auto *Binary = dyn_cast<clang::BinaryOperator>(S);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(S);
  return (Binary && Binary->isAssignmentOp()) ||
         (Unary && Unary->isIncrementDecrementOp());
}

llvm::ArrayRef<const clang::Decl *> declsOf(const clang::Stmt *S) {
  if (const auto *Decls = dyn_cast<clang::DeclStmt>(S))
    return {Decls->decl_begin(), Decls->decl_end()};
  return {};
}

std::vector<const clang::VarDecl *> variablesOf(const clang::Stmt *S) {
  std::vector<const clang::VarDecl *> Result;
  for (const clang::Decl *D : declsOf(S))
    if (const auto *V = dyn_cast<clang::VarDecl>(D))
      Result.push_back(V);
  return Result;
}

const clang::FunctionDecl *directCallee(const clang::Stmt *S) {
  const auto *Call = dyn_cast<clang::CallExpr>(S);
  return Call ? Call->getDirectCallee() : nullptr;
}

std::string displayName(const clang::FunctionDecl &F) {
  return clang::isLambdaCallOperator(&F) ? "lambda" : F.getNameAsString();
}

bool mustStayConstexpr(const clang::FunctionDecl &F) {
  return F.isConstexprSpecified() && !clang::isLambdaCallOperator(&F);
}

const clang::VarDecl *referencedVariable(const clang::Stmt *S) {
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
  const auto *V = Ref ? dyn_cast<clang::VarDecl>(Ref->getDecl()) : nullptr;
  return V ? V->getCanonicalDecl() : nullptr;
}

const clang::VarDecl *namedVariable(const clang::Expr *E) {
  return referencedVariable(E->IgnoreParenImpCasts());
}

std::pair<const clang::Expr *, llvm::ArrayRef<const clang::Expr *>>
splitObject(const clang::CallExpr &Call) {
  const llvm::ArrayRef<const clang::Expr *> Arguments(Call.getArgs(),
                                                      Call.getNumArgs());
  const auto *Method =
      llvm::dyn_cast_or_null<clang::CXXMethodDecl>(Call.getDirectCallee());
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(&Call);
      Member && Method)
    return {Member->getImplicitObjectArgument(), Arguments};
  if (Method && isa<clang::CXXOperatorCallExpr>(Call))
    return {Arguments.front(), Arguments.drop_front()};
  return {nullptr, Arguments};
}

bool sameExpression(const clang::Expr *A, const clang::Expr *B,
                    const clang::ASTContext &Context) {
  llvm::FoldingSetNodeID X;
  llvm::FoldingSetNodeID Y;
  A->IgnoreParenImpCasts()->Profile(X, Context, true);
  B->IgnoreParenImpCasts()->Profile(Y, Context, true);
  return X == Y;
}

static bool hasEffects(const clang::Stmt *E, unsigned Depth) {
  return anyUnder(E, [&](const clang::Stmt *S) {
    if (isBuiltinUpdate(S))
      return true;
    if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(S)) {
      const clang::FunctionDecl *Defined =
          Construct->getConstructor()->getDefinition();
      return !Construct->getConstructor()->isTrivial() &&
             !isStdComplex(Construct->getType()) &&
             (!Defined || Depth == 0 ||
              hasEffects(Defined->getBody(), Depth - 1));
    }
    const auto *Call = dyn_cast<clang::CallExpr>(S);
    if (!Call)
      return isa<clang::AsmStmt, clang::StmtExpr, clang::CXXThrowExpr,
                 clang::CXXNewExpr, clang::CXXDeleteExpr,
                 clang::CXXBindTemporaryExpr, clang::VAArgExpr,
                 clang::AtomicExpr>(S);
    const clang::FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return true;
    if (isPureLibraryFunction(*Callee) || isContainerQuery(*Callee) ||
        libraryRole(*Callee) == LibraryRole::Assert)
      return false;
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(Callee);
    return !Callee->getBody() || Depth == 0 ||
           (Method && Method->isVirtual()) ||
           hasEffects(Callee->getBody(), Depth - 1);
  });
}

bool isPure(const clang::Expr *E) { return !hasEffects(E, 4); }

ValueType valueType(clang::QualType T, const clang::ASTContext &Context) {
  using Kind = ValueType::Kind;
  T = Context.getBaseElementType(T).getCanonicalType().getUnqualifiedType();
  ValueType Result;
  if (T->isDependentType() || T->isIncompleteType() || !T->isObjectType()) {
    Result.IsPlainData = false;
    return Result;
  }
  Result.Name = T.getAsString(Context.getPrintingPolicy());
  Result.Bits = Context.getTypeSize(T);
  Result.IsComplex = T->isAnyComplexType() || isStdComplex(T);
  Result.HoldsAddress = holdsAddress(T);
  Result.HasStaticMember = hasStaticMember(T);
  Result.IsTrivial = T.isTriviallyCopyableType(Context);
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  Result.IsPlainData =
      Result.IsTrivial ||
      (!Result.HoldsAddress && !(Class && Class->isDynamicClass()));
  if (T->isIntegralOrEnumerationType() && Result.Bits <= 64 &&
      !T->isBitIntType()) {
    Result.Is = T->isBooleanType() ? Kind::Bool : Kind::Integer;
    Result.IsSigned = T->isSignedIntegerOrEnumerationType();
    if (Result.Bits > 8)
      Result.AliasKey = "int" + std::to_string(Result.Bits);
  } else if (T->isRealFloatingType()) {
    Result.Is = Kind::Floating;
    Result.AliasKey = Result.Name;
  } else if (T->isPointerType()) {
    Result.Is = Kind::Pointer;
    Result.AliasKey = "pointer";
  }
  return Result;
}

} // namespace looplift
