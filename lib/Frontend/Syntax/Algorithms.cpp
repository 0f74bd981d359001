#include "Algorithms.h"
#include "Containers.h"
#include "Library.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace looplift {

using clang::FunctionDecl;
using clang::QualType;
using llvm::dyn_cast;
using llvm::isa;

/// A letter for each argument: Output, Input, End, couNt, Bytes, Value,
/// Function, Start and Combiner.
constexpr std::array<std::pair<llvm::StringRef, llvm::StringRef>, 20> Forms{{
    {"fill", "oev"},
    {"fill_n", "onv"},
    {"copy", "ieo"},
    {"copy_n", "ino"},
    {"transform", "ieof"},
    {"transform", "ieiof"},
    {"for_each", "ief"},
    {"for_each_n", "inf"},
    {"accumulate", "ies"},
    {"accumulate", "iesc"},
    {"reduce", "ie"},
    {"reduce", "ies"},
    {"reduce", "iesc"},
    {"inner_product", "ieis"},
    {"inner_product", "ieiscf"},
    {"transform_reduce", "ieis"},
    {"transform_reduce", "iescf"},
    {"transform_reduce", "ieiscf"},
    {"memcpy", "oib"},
    {"memset", "ovb"},
}};

const clang::Expr *typedPointer(const clang::Expr *E) {
  E = E->IgnoreParens();
  const auto *Cast = dyn_cast<clang::CastExpr>(E);
  return Cast && (Cast->getCastKind() == clang::CK_BitCast ||
                  Cast->getCastKind() == clang::CK_NoOp)
             ? typedPointer(Cast->getSubExpr())
             : E;
}

QualType elementAt(const clang::Expr *Start) {
  const QualType T = pointeeOf(Start->getType());
  return T.isNull() ? T : QualType(T->getBaseElementTypeUnsafe(), 0);
}

/// \p E without the copy that passing it by value makes.
static const clang::Expr *uncopied(const clang::Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  const auto *Copy = dyn_cast<clang::CXXConstructExpr>(E);
  return Copy && Copy->getConstructor()->isCopyOrMoveConstructor()
             ? uncopied(Copy->getArg(0))
             : E;
}

static bool takes(const FunctionDecl &F, llvm::ArrayRef<QualType> Arguments) {
  return F.getNumParams() == Arguments.size() &&
         llvm::all_of(llvm::zip(F.parameters(), Arguments), [&](auto Pair) {
           const QualType Own =
               std::get<0>(Pair)->getType().getNonReferenceType();
           return F.getASTContext().hasSameUnqualifiedType(Own,
                                                           std::get<1>(Pair)) ||
                  (!F.getPrimaryTemplate() && Own->isArithmeticType() &&
                   std::get<1>(Pair)->isArithmeticType());
         });
}

const FunctionDecl *calledBy(const clang::Expr *Callable,
                             llvm::ArrayRef<QualType> Arguments) {
  std::vector<const FunctionDecl *> Candidates;
  const auto *Ref =
      dyn_cast<clang::DeclRefExpr>(Callable->IgnoreParenImpCasts());
  if (const auto *F = Ref ? dyn_cast<FunctionDecl>(Ref->getDecl()) : nullptr)
    Candidates = {F};
  const clang::CXXRecordDecl *Class = Callable->getType()->getAsCXXRecordDecl();
  if (Class) {
    const auto Members = Class->lookup(
        Class->getASTContext().DeclarationNames.getCXXOperatorName(
            clang::OO_Call));
    if (!Members.isSingleResult())
      return nullptr;
    if (const auto *Generic =
            dyn_cast<clang::FunctionTemplateDecl>(Members.front()))
      llvm::append_range(Candidates, Generic->specializations());
    else if (const auto *F = dyn_cast<FunctionDecl>(Members.front()))
      Candidates = {F};
  }
  for (const FunctionDecl *F : Candidates)
    if (takes(*F, Arguments) &&
        (!Class || llvm::cast<clang::CXXMethodDecl>(F)->isConst()) &&
        (F->getDefinition() || libraryRole(*F) == LibraryRole::Math))
      return F->getDefinition() ? F->getDefinition() : F;
  return nullptr;
}

std::optional<ReductionOp> reductionBy(const FunctionDecl &Combiner,
                                       QualType Result, Comparison &Compares) {
  clang::ASTContext &Context = Combiner.getASTContext();
  clang::ParmVarDecl *Sum = Combiner.parameters().front();
  if (!Context.hasSameUnqualifiedType(
          Combiner.getReturnType().getNonReferenceType(), Result) ||
      !Context.hasSameUnqualifiedType(Sum->getType().getNonReferenceType(),
                                      Result))
    return std::nullopt;
  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(Combiner.getParent());
      Class && Class->isInStdNamespace())
    return llvm::StringSwitch<std::optional<ReductionOp>>(
               Result->isBooleanType() ? "" : Class->getName())
        .Case("plus", ReductionOp::Add)
        .Case("multiplies", ReductionOp::Multiply)
        .Case("bit_and", ReductionOp::BitAnd)
        .Case("bit_or", ReductionOp::BitOr)
        .Case("bit_xor", ReductionOp::BitXor)
        .Default(std::nullopt);
  auto *Body = llvm::dyn_cast_or_null<clang::CompoundStmt>(Combiner.getBody());
  auto *Return = Body && !Body->body_empty()
                     ? dyn_cast<clang::ReturnStmt>(Body->body_back())
                     : nullptr;
  if (!Return || !Return->getRetValue())
    return std::nullopt;
  // Judge it as the statement `sum = returned`.
  const clang::SourceLocation Loc = Return->getBeginLoc();
  auto *Target = clang::DeclRefExpr::Create(Context, {}, {}, Sum, false, Loc,
                                            Result, clang::VK_LValue);
  const std::optional<ReductionUpdate> Update = matchReduction(
      clang::BinaryOperator::Create(Context, Target, Return->getRetValue(),
                                    clang::BO_Assign, Result, clang::VK_LValue,
                                    clang::OK_Ordinary, Loc, {}),
      Context);
  Compares = Update ? Update->Compares : Comparison{};
  size_t Uses = 1;
  const bool ReturnsEarly = anyUnder(Body, [&](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    Uses += Ref && Ref->getDecl() == Sum ? 1 : 0;
    return isa<clang::ReturnStmt>(S) && S != Return;
  });
  return Update && !ReturnsEarly && Uses > 1 && Uses == Update->Uses.size()
             ? std::optional(Update->Op)
             : std::nullopt;
}

/// Whether \p Operand may be evaluated for each element instead of once.
static bool canRepeat(const clang::Expr *Operand) {
  const auto *Lambda = dyn_cast<clang::LambdaExpr>(Operand);
  return Lambda ? llvm::all_of(Lambda->capture_inits(),
                               [](const clang::Expr *Init) {
                                 return !Init || isPure(Init);
                               })
                : isPure(Operand);
}

static bool isPlainRange(const clang::Expr *Start, bool MayBeRows) {
  const QualType T = pointeeOf(Start->getType());
  if (T.isNull() || (T->isArrayType() && !MayBeRows) || T.isVolatileQualified())
    return false;
  const QualType Element = elementAt(Start);
  const clang::CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  return Element->isArithmeticType() || isStdComplex(Element) ||
         (isObjectType(Element) && !holdsAddress(Element) &&
          !containerOf(Element) && (!Class || Class->isTriviallyCopyable()));
}

static bool isUsable(const AlgorithmForm &Form,
                     const clang::ASTContext &Context) {
  std::vector<QualType> Elements;
  for (const clang::Expr *Start : Form.Inputs) {
    if (!isPlainRange(Start, Form.Bytes))
      return false;
    Elements.push_back(elementAt(Start));
  }
  if (Form.Output && !isPlainRange(Form.Output, Form.Bytes))
    return false;
  // Converting to a class would run code that is not seen.
  const QualType Output = Form.Output ? elementAt(Form.Output) : QualType();
  auto Converts = [&](QualType From) {
    return Context.hasSameUnqualifiedType(From, Output) ||
           (!Form.Bytes && From->isArithmeticType() &&
            (Output->isArithmeticType() || isStdComplex(Output)));
  };
  if (llvm::any_of(
          std::array{Form.Value, Form.Function, Form.Combiner, Form.Start},
          [](const clang::Expr *E) { return E && !canRepeat(E); }))
    return false;
  const FunctionDecl *F =
      Form.Function ? calledBy(Form.Function, Elements) : nullptr;
  if (Form.Function && !F)
    return false;
  if (Form.Value && Form.Bytes) {
    const auto Byte = Form.Value->getIntegerConstantExpr(Context);
    return Output->isArithmeticType() && !Output->isEnumeralType() &&
           (Output->isCharType() || (Byte && Byte->isZero()));
  }
  if (Form.Output)
    return Converts(Form.Value ? Form.Value->getType()
                    : F        ? F->getReturnType().getNonReferenceType()
                               : Elements.front());
  return true;
}

std::optional<AlgorithmForm> algorithmForm(const clang::CallExpr &Call) {
  const FunctionDecl *F = Call.getDirectCallee();
  const llvm::StringRef Name = F ? libraryName(*F) : "";
  const bool IsC = Name.starts_with("mem");
  for (const auto &[Known, Roles] : Forms) {
    if (Name != Known || Roles.size() != Call.getNumArgs() ||
        !(IsC ? libraryRole(*F) == LibraryRole::Host : F->isInStdNamespace()))
      continue;
    AlgorithmForm Form;
    Form.Name = (IsC ? "" : "std::") + Name.str();
    for (const auto &[Role, Argument] : llvm::zip(Roles, Call.arguments()))
      switch (Role) {
      case 'o':
        Form.Output = IsC ? typedPointer(Argument) : Argument;
        break;
      case 'i':
        Form.Inputs.push_back(IsC ? typedPointer(Argument) : Argument);
        break;
      case 'f':
      case 'c':
        (Role == 'f' ? Form.Function : Form.Combiner) = uncopied(Argument);
        break;
      default:
        (Role == 'e'   ? Form.End
         : Role == 'n' ? Form.Count
         : Role == 'b' ? Form.Bytes
         : Role == 'v' ? Form.Value
                       : Form.Start) = Argument;
      }
    Form.Reduces = !Form.Output && !Name.starts_with("for_each");
    auto IsNumber = [](QualType T) {
      return !T.isNull() && (T->isArithmeticType() || isStdComplex(T));
    };
    // Adding or multiplying objects would run operators that are not seen.
    if (Form.Reduces &&
        (!IsNumber(Call.getType()) ||
         (!Form.Function && (!Form.Combiner || Form.Inputs.size() > 1) &&
          !llvm::all_of(Form.Inputs, [&](const clang::Expr *Start) {
            return IsNumber(elementAt(Start));
          }))))
      continue;
    if (isUsable(Form, F->getASTContext()))
      return Form;
  }
  return std::nullopt;
}

} // namespace looplift
