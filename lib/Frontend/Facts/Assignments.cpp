#include "Assignments.h"
#include "clang/AST/ExprCXX.h"

namespace looplift {

using Op = Assignment::Op;

static bool isReal(clang::QualType T) {
  return T->isSpecificBuiltinType(clang::BuiltinType::Float) ||
         T->isSpecificBuiltinType(clang::BuiltinType::Double);
}

static bool isNumber(clang::QualType T, const clang::ASTContext &Context) {
  return !T.isVolatileQualified() &&
         (isReal(T) ||
          (T->isBuiltinType() && T->isIntegerType() &&
           (Context.getTypeSize(T) == 32 || Context.getTypeSize(T) == 64)));
}

static bool hasAddress(const clang::Expr &E, const clang::ASTContext &Context) {
  return E.isLValue() && E.isOrdinaryOrBitFieldObject() &&
         !E.refersToBitField() && isNumber(E.getType(), Context) &&
         !E.HasSideEffects(Context, /*IncludePossibleEffects=*/false);
}

static std::optional<Assignment> describe(Op Is, Span Target, clang::QualType T,
                                          const clang::Expr &Right,
                                          const ParsedFile &File) {
  const clang::Expr &Value = *Right.IgnoreParenImpCasts();
  Assignment Result{Is, Target, File.Tokens.ownText(Value.getSourceRange()),
                    isReal(T)};
  if (!isNumber(T, File.Context) || Result.Value.empty() ||
      (Is != Op::Return && Target.empty()))
    return std::nullopt;
  if (isReal(Right.getType()))
    Result.ValueType =
        Right.getType().getCanonicalType().getUnqualifiedType().getAsString();
  if (!File.Context.hasSameUnqualifiedType(T, Value.getType()))
    return Result;
  Result.Copies = hasAddress(Value, File.Context);
  if (const auto *Call = llvm::dyn_cast<clang::CallExpr>(&Value);
      Call && Call->isPRValue() && Call->getDirectCallee())
    Result.Callee = Call->getDirectCallee()->getNameAsString();
  return Result;
}

std::optional<Assignment> assignmentOf(const clang::Stmt &S,
                                       const ParsedFile &File) {
  if (const auto *Return = llvm::dyn_cast<clang::ReturnStmt>(&S)) {
    const clang::Expr *Value = Return->getRetValue();
    return Value && Value->isPRValue()
               ? describe(Op::Return, {}, Value->getType(), *Value, File)
               : std::nullopt;
  }
  if (const auto *Declares = llvm::dyn_cast<clang::DeclStmt>(&S)) {
    const auto *V =
        Declares->isSingleDecl()
            ? llvm::dyn_cast<clang::VarDecl>(Declares->getSingleDecl())
            : nullptr;
    return V && V->hasInit() && V->hasLocalStorage() &&
                   !V->getType().isConstQualified()
               ? describe(Op::Set, File.Tokens.ownText(V->getLocation()),
                          V->getType(), *V->getInit(), File)
               : std::nullopt;
  }
  const auto *Store = llvm::dyn_cast<clang::BinaryOperator>(&S);
  constexpr std::array Kinds{clang::BO_Assign, clang::BO_AddAssign,
                             clang::BO_SubAssign, clang::BO_MulAssign};
  if (!Store || !llvm::is_contained(Kinds, Store->getOpcode()) ||
      !hasAddress(*Store->getLHS(), File.Context))
    return std::nullopt;
  const clang::Expr &Left = *Store->getLHS()->IgnoreParens();
  return describe(
      static_cast<Op>(llvm::find(Kinds, Store->getOpcode()) - Kinds.begin()),
      File.Tokens.ownText(Left.getSourceRange()), Left.getType(),
      *Store->getRHS(), File);
}

} // namespace looplift
