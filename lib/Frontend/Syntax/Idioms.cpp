// Recognises loop headers and reduction updates by their syntax.
#include "Containers.h"
#include "Library.h"
#include "Syntax.h"

namespace looplift {

using clang::BinaryOperator;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

static const BinaryOperator *asBinary(const clang::Expr *E) {
  return dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
}

static bool isComplex(clang::QualType T) {
  return T->isAnyComplexType() || isStdComplex(T);
}

/// \p S if it is a binary operator of std::complex.
static const clang::CXXOperatorCallExpr *
asComplexOperator(const clang::Stmt *S) {
  const auto *Call = dyn_cast<clang::CXXOperatorCallExpr>(S);
  return Call && Call->isInfixBinaryOp() && isStdComplex(Call->getType()) &&
                 Call->getDirectCallee() &&
                 libraryRole(*Call->getDirectCallee()) == LibraryRole::Math
             ? Call
             : nullptr;
}

static bool isCanonicalIncrement(const clang::Expr *E,
                                 const clang::VarDecl *Counter) {
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
    return Unary->isIncrementDecrementOp() &&
           namedVariable(Unary->getSubExpr()) == Counter;
  const auto *Assign = dyn_cast<BinaryOperator>(E);
  if (!Assign || namedVariable(Assign->getLHS()) != Counter)
    return false;
  if (Assign->getOpcode() != clang::BO_Assign)
    return Assign->getOpcode() == clang::BO_AddAssign ||
           Assign->getOpcode() == clang::BO_SubAssign;
  const BinaryOperator *Sum = asBinary(Assign->getRHS());
  return Sum && Sum->isAdditiveOp() &&
         (namedVariable(Sum->getLHS()) == Counter ||
          (Sum->getOpcode() == clang::BO_Add &&
           namedVariable(Sum->getRHS()) == Counter));
}

static bool isCanonicalTest(const clang::Expr *E, const clang::VarDecl *Counter,
                            bool StepsByOne) {
  const auto *Test = dyn_cast<BinaryOperator>(E->IgnoreImplicit());
  if (!Test || !(Test->isRelationalOp() ||
                 (Test->getOpcode() == clang::BO_NE && StepsByOne)))
    return false;
  auto Compares = [&](const clang::Expr *Side, const clang::Expr *Bound) {
    // Clang miscounts the steps of a counter that is compared as another,
    // unsigned, type.
    const clang::QualType Own =
        Counter->getType().getCanonicalType().getUnqualifiedType();
    const bool IsConverted =
        Side->getType().getCanonicalType().getUnqualifiedType() != Own &&
        (Own->isUnsignedIntegerType() ||
         Side->getType()->isUnsignedIntegerType());
    return namedVariable(Side) == Counter && (StepsByOne || !IsConverted) &&
           !llvm::isa<clang::ParenExpr>(Side->IgnoreImplicit()) &&
           !anyUnder(Bound, [&](const clang::Stmt *S) {
             return referencedVariable(S) == Counter;
           });
  };
  return Compares(Test->getLHS(), Test->getRHS()) ||
         Compares(Test->getRHS(), Test->getLHS());
}

void describeHeader(const clang::ForStmt &For, const ParsedFile &File,
                    Loop &L) {
  L.Header = File.Tokens.ownText({For.getForLoc(), For.getRParenLoc()});
  const clang::VarDecl *Counter = nullptr;
  if (const auto *Decl = dyn_cast_or_null<clang::DeclStmt>(For.getInit())) {
    L.DeclaresCounter = true;
    if (Decl->isSingleDecl())
      Counter = dyn_cast<clang::VarDecl>(Decl->getSingleDecl());
    if (Counter && Counter->hasInit() &&
        (Counter->getInitStyle() != clang::VarDecl::CInit ||
         llvm::isa<clang::InitListExpr>(Counter->getInit()))) {
      const auto *List = dyn_cast<clang::InitListExpr>(Counter->getInit());
      if (List && Counter->getInitStyle() == clang::VarDecl::ListInit)
        L.BracedStart = File.Tokens.ownText(List->getSourceRange());
      if (L.BracedStart.empty())
        Counter = nullptr;
    }
  } else if (const auto *Init = dyn_cast_or_null<clang::Expr>(For.getInit())) {
    const auto *Assign = dyn_cast<BinaryOperator>(Init->IgnoreImplicit());
    if (Assign && Assign->getOpcode() == clang::BO_Assign)
      Counter = namedVariable(Assign->getLHS());
  }
  if (!Counter || !For.getCond() || !For.getInc()) {
    L.WhyNotCanonical =
        "its header does not start with 'counter = value' alone";
  } else if (!Counter->getType()->isIntegerType() ||
             Counter->getType()->isEnumeralType()) {
    L.WhyNotCanonical = "its counter is not a plain integer";
  } else if (!isCanonicalIncrement(For.getInc()->IgnoreImplicit(), Counter)) {
    L.WhyNotCanonical = "its increment does more than step the counter";
  } else if (!isCanonicalTest(For.getCond(), Counter,
                              llvm::isa<clang::UnaryOperator>(For.getInc()))) {
    L.IrregularTest = File.Tokens.ownText(For.getCond()->getSourceRange());
    if (L.IrregularTest.empty())
      L.WhyNotCanonical = "its test is in a macro, and is not of the form "
                          "'counter < bound'";
  } else if (const auto *Test =
                 dyn_cast<BinaryOperator>(For.getCond()->IgnoreParens());
             Test && Test->getOpcode() == clang::BO_LT &&
             namedVariable(Test->getLHS()) == Counter &&
             Test->getRHS()->getType()->isIntegerType()) {
    L.Bound = File.Tokens.ownText(Test->getRHS()->getSourceRange());
  }
}

/// Whether \p E, by its form, is never a negative zero.
static bool isMagnitude(const clang::Expr *E,
                        const clang::ASTContext &Context) {
  E = E->IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Call = dyn_cast<clang::CallExpr>(E)) {
    const clang::FunctionDecl *F = Call->getDirectCallee();
    const llvm::StringRef Name = F ? libraryName(*F) : "";
    return F && (isLibraryCode(*F) || libraryRole(*F) == LibraryRole::Math) &&
           (Name.starts_with("fabs") || Name == "abs" ||
            Name.starts_with("hypot") ||
            (Name.starts_with("sqrt") &&
             isMagnitude(Call->getArg(0), Context)));
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->getOpcode() == clang::BO_Add
               ? isMagnitude(Binary->getLHS(), Context) ||
                     isMagnitude(Binary->getRHS(), Context)
               : Binary->getOpcode() == clang::BO_Mul &&
                     sameExpression(Binary->getLHS(), Binary->getRHS(),
                                    Context);
  const clang::VarDecl *V = namedVariable(E);
  return E->getType()->isIntegerType() ||
         (V && V->isLocalVarDecl() && V->getType().isConstQualified() &&
          V->hasInit() && isMagnitude(V->getInit(), Context));
}

namespace {

/// Matches the ways of updating one accumulator.
class UpdateMatcher {
public:
  UpdateMatcher(const clang::Expr *Target, const clang::ASTContext &Context)
      : Target(Target), Context(Context), Uses{Target->IgnoreParenImpCasts()} {}

  std::optional<ReductionUpdate> result(std::optional<ReductionOp> Op,
                                        bool HasCompanions = false) const {
    const clang::QualType T = Target->getType();
    if (!Op || !(T->isRealType() || isComplex(T)) || T->isEnumeralType() ||
        !isPure(Target))
      return std::nullopt;
    // With -ffast-math, the serial program makes no promise either.
    const clang::LangOptions &Language = Context.getLangOpts();
    return ReductionUpdate{*Op, Uses,
                           Language.NoHonorNaNs && !HasCompanions
                               ? Comparison{.IsSymmetric = true}
                               : Compares.value_or(Comparison{}),
                           HasCompanions};
  }

  /// An operator that combines values of type \p Computed into the target.
  std::optional<ReductionOp> arithmetic(clang::BinaryOperatorKind Kind,
                                        clang::QualType Computed) const {
    const clang::QualType T = Target->getType();
    // Rounding to an integer, or to a truth value, at each step is not
    // associative.
    if (!(Computed->isRealType() || (isComplex(Computed) && isComplex(T))) ||
        (T->isIntegerType() && !Computed->isIntegerType()))
      return std::nullopt;
    switch (Kind) {
    case clang::BO_Add:
    case clang::BO_Sub:
      return T->isBooleanType() ? std::nullopt
                                : std::optional(ReductionOp::Add);
    case clang::BO_Mul:
      return T->isBooleanType() ? ReductionOp::And : ReductionOp::Multiply;
    case clang::BO_And:
      return T->isBooleanType() ? ReductionOp::And : ReductionOp::BitAnd;
    case clang::BO_Or:
      return T->isBooleanType() ? ReductionOp::Or : ReductionOp::BitOr;
    case clang::BO_Xor:
      return T->isBooleanType() ? std::nullopt
                                : std::optional(ReductionOp::BitXor);
    case clang::BO_LAnd:
      return T->isIntegerType() ? std::optional(ReductionOp::And)
                                : std::nullopt;
    case clang::BO_LOr:
      return T->isIntegerType() ? std::optional(ReductionOp::Or) : std::nullopt;
    default:
      return std::nullopt;
    }
  }

  /// The operator by which \p Value combines the target with other values.
  std::optional<ReductionOp> combination(const clang::Expr *Value) {
    Value = Value->IgnoreImplicit()->IgnoreParenImpCasts();
    if (const auto *Binary = dyn_cast<BinaryOperator>(Value)) {
      const std::optional<ReductionOp> Op =
          arithmetic(Binary->getOpcode(), Binary->getType());
      if (!Op || (Binary->isLogicalOp() && !isPure(Binary)))
        return std::nullopt;
      const bool Found = leadsToTarget(Binary->getLHS(), *Op) ||
                         (Binary->getOpcode() != clang::BO_Sub &&
                          leadsToTarget(Binary->getRHS(), *Op));
      return Found ? Op : std::nullopt;
    }
    if (const clang::CXXOperatorCallExpr *Call = asComplexOperator(Value)) {
      const auto Kind =
          BinaryOperator::getOverloadedOpcode(Call->getOperator());
      const std::optional<ReductionOp> Op = arithmetic(Kind, Call->getType());
      return Op && (leadsToTarget(Call->getArg(0), *Op) ||
                    (Kind != clang::BO_Sub &&
                     leadsToTarget(Call->getArg(1), *Op)))
                 ? Op
                 : std::nullopt;
    }
    if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(Value)) {
      if (isTarget(Choice->getFalseExpr()))
        return replacement(Choice->getCond(), Choice->getTrueExpr(), true);
      if (isTarget(Choice->getTrueExpr()))
        return replacement(Choice->getCond(), Choice->getFalseExpr(), false);
      return std::nullopt;
    }
    const auto *Call = dyn_cast<clang::CallExpr>(Value);
    const std::optional<Extremum> Own = Call ? extremum(*Call) : std::nullopt;
    if (!Own || !keepsOrder(Call->getType()))
      return std::nullopt;
    for (const unsigned I : {0U, 1U})
      if (leadsToTarget(Call->getArg(I), Own->Op)) {
        Comparison How = Own->OfFirst;
        if (I == 1 && !How.IsSymmetric)
          How = {!How.TakesNaN, !How.TakesTies};
        compare(How, Call->getArg(1 - I));
        return Own->Op;
      }
    return std::nullopt;
  }

  /// The target takes \p Value when \p Test gives \p When.
  std::optional<ReductionOp> replacement(const clang::Expr *Test,
                                         const clang::Expr *Value, bool When) {
    const BinaryOperator *Compare = asBinary(Test);
    if (!Compare || !isPure(Test))
      return std::nullopt;
    if (Compare->getOpcode() == clang::BO_LAnd && When) {
      const auto Op = replacement(Compare->getRHS(), Value, When);
      return Op ? Op : replacement(Compare->getLHS(), Value, When);
    }
    if (!Compare->isRelationalOp() || !keepsOrder(Compare->getLHS()->getType()))
      return std::nullopt;
    const bool LeftIsGreater = (Compare->getOpcode() == clang::BO_GT ||
                                Compare->getOpcode() == clang::BO_GE) == When;
    const bool IsLeft = sameExpression(Compare->getLHS(), Value, Context) &&
                        isTarget(Compare->getRHS());
    if (!IsLeft && !(sameExpression(Compare->getRHS(), Value, Context) &&
                     isTarget(Compare->getLHS())))
      return std::nullopt;
    const bool HoldsOnTies = Compare->getOpcode() == clang::BO_LE ||
                             Compare->getOpcode() == clang::BO_GE;
    compare({!When, HoldsOnTies == When}, Value);
    return LeftIsGreater == IsLeft ? ReductionOp::Max : ReductionOp::Min;
  }

private:
  struct Extremum {
    ReductionOp Op;
    /// If the target is the first argument.
    Comparison OfFirst;
  };

  /// Notes one more comparison of the target, with \p Value.
  void compare(Comparison How, const clang::Expr *Value) {
    How.IsOfMagnitudes = isMagnitude(Value, Context);
    if (Compares) {
      How.HidesNaN = Compares->HidesNaN || Compares->TakesNaN || How.TakesNaN;
      How.TakesNaN |= Compares->TakesNaN;
      How.IsOfMagnitudes &= Compares->IsOfMagnitudes;
      How.TakesTies = How.IsSymmetric ? Compares->TakesTies : How.TakesTies;
      How.IsSymmetric &= Compares->IsSymmetric;
    }
    Compares = How;
  }

  bool isTarget(const clang::Expr *E) {
    if (!sameExpression(E, Target, Context))
      return false;
    Uses.push_back(E->IgnoreParenImpCasts());
    return true;
  }

  bool leadsToTarget(const clang::Expr *E, ReductionOp Op) {
    const size_t Before = Uses.size();
    const std::optional<Comparison> Earlier = Compares;
    if (isTarget(E) || combination(E) == Op)
      return true;
    Compares = Earlier;
    Uses.resize(Before);
    return false;
  }

  /// Whether storing a value compared as \p Compared keeps the order of values.
  bool keepsOrder(clang::QualType Compared) const {
    const clang::QualType T = Target->getType();
    return T->isRealFloatingType()
               ? Compared->isRealFloatingType()
               : Context.hasSameUnqualifiedType(T, Compared);
  }

  static std::optional<Extremum> extremum(const clang::CallExpr &Call) {
    const clang::FunctionDecl *F = Call.getDirectCallee();
    if (!F || Call.getNumArgs() != 2)
      return std::nullopt;
    const LibraryRole Role = libraryRole(*F);
    const bool IsMath = Role == LibraryRole::Math || F->isInStdNamespace();
    if (Role == LibraryRole::Min ||
        (IsMath && libraryName(*F).starts_with("fmin")))
      return Extremum{ReductionOp::Min,
                      {.IsSymmetric = Role != LibraryRole::Min}};
    if (Role == LibraryRole::Max ||
        (IsMath && libraryName(*F).starts_with("fmax")))
      return Extremum{ReductionOp::Max,
                      {.IsSymmetric = Role != LibraryRole::Max}};
    // The user's own `return a > b ? a : b;`.
    const auto *Body = dyn_cast_or_null<clang::CompoundStmt>(F->getBody(F));
    const auto *Return = Body && Body->size() == 1
                             ? dyn_cast<clang::ReturnStmt>(Body->body_front())
                             : nullptr;
    const auto *Choice = Return && Return->getRetValue()
                             ? dyn_cast<clang::ConditionalOperator>(
                                   Return->getRetValue()->IgnoreParenImpCasts())
                             : nullptr;
    if (!Choice || llvm::isa<clang::CXXMethodDecl>(F))
      return std::nullopt;
    const clang::Expr *Kept = Choice->getFalseExpr()->IgnoreParenImpCasts();
    const clang::VarDecl *A = namedVariable(Choice->getTrueExpr());
    const clang::VarDecl *B = namedVariable(Kept);
    const BinaryOperator *Compare = asBinary(Choice->getCond());
    if (!Compare || !Compare->isRelationalOp() || A == B ||
        !llvm::isa_and_present<clang::ParmVarDecl>(A) ||
        !llvm::isa_and_present<clang::ParmVarDecl>(B) ||
        llvm::any_of(F->parameters(), [&](const clang::ParmVarDecl *P) {
          return !F->getASTContext().hasSameUnqualifiedType(
              P->getType().getNonReferenceType(), Call.getType());
        }))
      return std::nullopt;
    UpdateMatcher Inner(Kept, F->getASTContext());
    const std::optional<ReductionOp> Op = Inner.combination(Choice);
    const Comparison How = Inner.Compares.value_or(Comparison{});
    if (!Op)
      return std::nullopt;
    const bool KeepsFirst =
        llvm::cast<clang::ParmVarDecl>(B)->getFunctionScopeIndex() == 0;
    return Extremum{
        *Op, KeepsFirst ? How : Comparison{!How.TakesNaN, !How.TakesTies}};
  }

  const clang::Expr *Target;
  const clang::ASTContext &Context;
  std::vector<const clang::Expr *> Uses;
  std::optional<Comparison> Compares;
};

} // namespace

static bool isMemberOfThis(const clang::Expr *E) {
  const auto *Member = dyn_cast<clang::MemberExpr>(E->IgnoreParens());
  return Member && llvm::isa<clang::CXXThisExpr>(
                       Member->getBase()->IgnoreParenImpCasts());
}

/// Returns whether \p S is nothing but assignments.
static bool listAssignments(const clang::Stmt *S,
                            std::vector<const BinaryOperator *> &Into) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (Binary && Binary->getOpcode() == clang::BO_Assign) {
    Into.push_back(Binary);
    return true;
  }
  return (Binary ? Binary->isCommaOp() : llvm::isa<clang::CompoundStmt>(S)) &&
         llvm::all_of(S->children(), [&](const clang::Stmt *Part) {
           return listAssignments(Part, Into);
         });
}

static std::optional<ReductionUpdate>
matchGuardedUpdate(const clang::IfStmt &If, const clang::ASTContext &Context) {
  std::vector<const BinaryOperator *> All;
  if (If.getElse() || !If.getCond() || !listAssignments(If.getThen(), All))
    return std::nullopt;
  for (const BinaryOperator *Assign : All) {
    UpdateMatcher Matcher(Assign->getLHS(), Context);
    if (std::optional<ReductionUpdate> Found = Matcher.result(
            Matcher.replacement(If.getCond(), Assign->getRHS(), true),
            /*HasCompanions=*/All.size() > 1))
      return Found;
  }
  return std::nullopt;
}

/// Whether \p Candidate is \p Key with the value that \p Assign stores in place
/// of its variable. Lists where \p Key has that.
static bool isKeyOf(const clang::Stmt *Key, const clang::Stmt *Candidate,
                    const BinaryOperator &Assign,
                    const clang::ASTContext &Context,
                    std::vector<const clang::Expr *> &Uses) {
  const auto *A = cast<clang::Expr>(Key)->IgnoreParenImpCasts();
  const auto *B = cast<clang::Expr>(Candidate)->IgnoreParenImpCasts();
  auto Has = [&](const clang::Expr *Name) {
    return anyUnder(A, [&](const clang::Stmt *S) {
      const auto *Use = dyn_cast<clang::DeclRefExpr>(S);
      return Use && Use->getDecl() == namedVariable(Name);
    });
  };
  if (Has(Assign.getRHS()))
    return false;
  if (!Has(Assign.getLHS()))
    return sameExpression(A, B, Context);
  if (namedVariable(A)) {
    Uses.push_back(A);
    return sameExpression(B, Assign.getRHS(), Context);
  }
  if (A->getStmtClass() != B->getStmtClass() ||
      !Context.hasSameType(A->getType(), B->getType()))
    return false;
  const auto *Binary = dyn_cast<BinaryOperator>(A);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(A);
  const auto *Member = dyn_cast<clang::MemberExpr>(A);
  const bool IsAlike =
      Binary  ? Binary->getOpcode() == cast<BinaryOperator>(B)->getOpcode()
      : Unary ? Unary->getOpcode() == cast<clang::UnaryOperator>(B)->getOpcode()
      : Member ? Member->getMemberDecl() ==
                     cast<clang::MemberExpr>(B)->getMemberDecl()
               : llvm::isa<clang::ArraySubscriptExpr, clang::CallExpr>(A);
  return IsAlike &&
         std::ranges::equal(A->children(), B->children(),
                            [&](const clang::Stmt *X, const clang::Stmt *Y) {
                              return isKeyOf(X, Y, Assign, Context, Uses);
                            });
}

std::optional<std::pair<ReductionUpdate, const clang::Expr *>>
matchBestPosition(const clang::Stmt *S, const clang::ASTContext &Context) {
  if (const auto *Braces = dyn_cast<clang::CompoundStmt>(S))
    return Braces->size() == 1
               ? matchBestPosition(Braces->body_front(), Context)
               : std::nullopt;
  const auto *If = dyn_cast<clang::IfStmt>(S);
  const BinaryOperator *Test =
      If && If->getCond() && !If->getElse() && !If->getInit()
          ? asBinary(If->getCond())
          : nullptr;
  std::vector<const BinaryOperator *> All;
  if (!Test || !Test->isRelationalOp() ||
      !listAssignments(If->getThen(), All) || All.size() != 1)
    return std::nullopt;
  const BinaryOperator &Assign = *All.front();
  const clang::VarDecl *Position = namedVariable(Assign.getLHS());
  const clang::VarDecl *Counter = namedVariable(Assign.getRHS());
  if (!Position || !Counter || !Position->getType()->isIntegerType() ||
      !Counter->getType()->isIntegerType() ||
      !Test->getLHS()->getType()->isRealType() ||
      Context.getIntWidth(Position->getType()) <
          Context.getIntWidth(Context.IntTy))
    return std::nullopt;
  const clang::BinaryOperatorKind Op = Test->getOpcode();
  for (const bool IsLeft : {true, false}) {
    const clang::Expr *Key = IsLeft ? Test->getLHS() : Test->getRHS();
    ReductionUpdate Found{
        (Op == clang::BO_GT || Op == clang::BO_GE) == IsLeft ? ReductionOp::Min
                                                             : ReductionOp::Max,
        {Assign.getLHS()->IgnoreParenImpCasts()},
        {.TakesTies = Op == clang::BO_LE || Op == clang::BO_GE,
         .IsOfKeys = true},
        /*HasCompanions=*/true};
    if (isKeyOf(Key, IsLeft ? Test->getRHS() : Test->getLHS(), Assign, Context,
                Found.Uses) &&
        Found.Uses.size() > 1)
      return {{Found, Key}};
  }
  return std::nullopt;
}

bool isAtomicForm(const clang::Expr *E, const clang::ASTContext &Context) {
  if (!E->getType()->isRealType())
    return false;
  if (llvm::isa<clang::UnaryOperator, clang::CompoundAssignOperator>(E))
    return true;
  const auto *Assign = dyn_cast<BinaryOperator>(E);
  const auto *Sum =
      Assign ? dyn_cast<BinaryOperator>(Assign->getRHS()->IgnoreImpCasts())
             : nullptr;
  return Sum && !Sum->isLogicalOp() &&
         sameExpression(Sum->getLHS(), Assign->getLHS(), Context);
}

std::optional<ReductionUpdate>
matchReduction(const clang::Stmt *S, const clang::ASTContext &Context) {
  if (const auto *If = dyn_cast<clang::IfStmt>(S))
    return matchGuardedUpdate(*If, Context);
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(S)) {
    if (!Unary->isIncrementDecrementOp())
      return std::nullopt;
    const UpdateMatcher Matcher(Unary->getSubExpr(), Context);
    return Matcher.result(Matcher.arithmetic(clang::BO_Add, Unary->getType()));
  }
  if (const clang::CXXOperatorCallExpr *Call = asComplexOperator(S);
      Call && Call->isAssignmentOp()) {
    UpdateMatcher Matcher(Call->getArg(0), Context);
    const auto Kind = BinaryOperator::getOverloadedOpcode(Call->getOperator());
    return Matcher.result(
        Kind == clang::BO_Assign
            ? Matcher.combination(Call->getArg(1))
            : Matcher.arithmetic(
                  BinaryOperator::getOpForCompoundAssignment(Kind),
                  Call->getType()));
  }
  const auto *Assign = dyn_cast<BinaryOperator>(S);
  if (!Assign || !Assign->isAssignmentOp())
    return std::nullopt;
  UpdateMatcher Matcher(Assign->getLHS(), Context);
  if (const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(Assign))
    return Matcher.result(Matcher.arithmetic(
        BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode()),
        Compound->getComputationResultType()));
  // Raising or clearing a flag.
  clang::Expr::EvalResult Constant;
  if ((namedVariable(Assign->getLHS()) || isMemberOfThis(Assign->getLHS())) &&
      Assign->getType()->isIntegerType() &&
      Assign->getRHS()->EvaluateAsInt(Constant, Context))
    return Matcher.result(Constant.Val.getInt().isZero() ? ReductionOp::And
                                                         : ReductionOp::Or);
  return Matcher.result(Matcher.combination(Assign->getRHS()));
}

} // namespace looplift
