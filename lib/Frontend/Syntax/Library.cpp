#include "Library.h"
#include "Containers.h"
#include "Mpi.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace looplift {

bool isListed(StringRef Word, StringRef List) {
  return llvm::is_contained(llvm::split(List, ' '), Word);
}

bool isComplexFunction(StringRef Name) {
  Name.consume_back("f");
  return isListed(Name, "cabs carg cexp clog csqrt cpow csin ccos");
}

bool isMathBuiltin(const FunctionDecl &F) {
  const StringRef Name = libraryName(F);
  return F.getIdentifier() && F.getName().starts_with("__builtin_")
             ? isListed(
                   Name,
                   "llrint llround lrint lround "
                   "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf "
                   "erfc exp exp2 expm1 fdim hypot ilogb lgamma log log10 "
                   "log1p "
                   "log2 logb nextafter pow remainder sin sinh tan tanh tgamma")
             : Name == "nan" || Name == "nanf";
}

static bool isMath(StringRef Name) {
  // These link for NVIDIA and AMD with Clang, and for NVIDIA with GCC.
  constexpr StringRef WithFloatForm =
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
      "erfc exp exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot "
      "ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint "
      "lround modf nearbyint nextafter pow remainder remquo rint round scalbn "
      "scalbln sin sinh sqrt tan tanh tgamma trunc huge_val inf nan signbit "
      "creal cimag conj";
  constexpr StringRef Others =
      "abs labs llabs isnan isinf isinf_sign isfinite isnormal fpclassify "
      "isgreater isgreaterequal isless islessequal islessgreater isunordered "
      "popcount popcountl popcountll clz clzl clzll ctz ctzl ctzll complex "
      "is_constant_evaluated unreachable";
  return isListed(Name, WithFloatForm) || isListed(Name, Others) ||
         isComplexFunction(Name) ||
         (Name.ends_with("f") && isListed(Name.drop_back(), WithFloatForm));
}

bool needsComplexHeader(const clang::Expr &E, const ASTContext &Context) {
  const auto *Op = dyn_cast<BinaryOperator>(&E);
  if (!Op || !Op->getRHS()->getType()->isComplexType())
    return false;
  const bool Calls =
      Op->getOpcode() == BO_Div || Op->getOpcode() == BO_DivAssign ||
      ((Op->getOpcode() == BO_Mul || Op->getOpcode() == BO_MulAssign) &&
       Op->getLHS()->getType()->isComplexType());
  return Calls &&
         llvm::none_of(
             std::array{"_COMPLEX_H", "_GLIBCXX_COMPLEX", "_LIBCPP_COMPLEX"},
             [&](StringRef Guard) {
               return Context.Idents.get(Guard).hasMacroDefinition();
             });
}

/// Whether \p D is in std or in a namespace under it.
static bool isUnderStd(const Decl &D) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (C->isStdNamespace())
      return true;
  return false;
}

bool isLibraryCode(const Decl &D) {
  const auto *Space = dyn_cast<NamespaceDecl>(
      D.getDeclContext()->getEnclosingNamespaceContext());
  return isUnderStd(D) || (Space && Space->getName() == "__gnu_cxx");
}

static bool isChrono(const Decl &D) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(C))
      if (Space->getName() == "chrono")
        return isUnderStd(D);
  return false;
}

StringRef libraryName(const FunctionDecl &F) {
  StringRef Name = F.getIdentifier() ? F.getName() : "";
  Name.consume_front("__builtin_");
  return Name;
}

bool isSelfContained(QualType T) {
  const RecordDecl *Record = T.getNonReferenceType()->getAsRecordDecl();
  if (!Record || !Record->getIdentifier())
    return false;
  const StringRef Name = Record->getName();
  if (!isUnderStd(*Record))
    return Name == "_IO_FILE";
  return isChrono(*Record) || isBitVector(T.getNonReferenceType()) ||
         Name.starts_with("_Bit_") || Name.ends_with("stream") ||
         Name.ends_with("_engine") || Name.ends_with("_distribution") ||
         Name.ends_with("_error") || Name.starts_with("_Set") ||
         isListed(Name, "basic_string basic_ios ios_base allocator");
}

static LibraryRole standardRole(const FunctionDecl &F) {
  const StringRef Name = libraryName(F);
  if (F.isInStdNamespace() && F.getNumParams() > 0) {
    const bool OnNumbers =
        F.getNumParams() == 2 &&
        F.getParamDecl(1)->getType().getNonReferenceType()->isArithmeticType();
    if ((Name == "min" || Name == "max") &&
        (OnNumbers ||
         (F.getNumParams() == 1 && F.getReturnType()->isArithmeticType())))
      return Name == "min" ? LibraryRole::Min : LibraryRole::Max;
    if (F.getNumParams() == 1 && isListed(Name, "move forward as_const"))
      return LibraryRole::Identity;
    const QualType First = F.getParamDecl(0)->getType().getNonReferenceType();
    if (F.getNumParams() == 3 && Name == "clamp" && First->isArithmeticType())
      return LibraryRole::Clamp;
    if (F.getNumParams() == 2 && Name == "swap" && !isSelfContained(First))
      return LibraryRole::Swap;
  }
  // Complex numbers are values, like the built-in ones.
  const auto *Member = dyn_cast<CXXMethodDecl>(&F);
  auto IsComplex = [](const ParmVarDecl *P) {
    return isStdComplex(P->getType().getNonReferenceType());
  };
  if (Member
          ? isStdComplex(QualType(Member->getParent()->getTypeForDecl(), 0))
          : (isStdComplex(F.getReturnType()) ||
             llvm::any_of(F.parameters(), IsComplex)) &&
                llvm::all_of(F.parameters(), [&](const ParmVarDecl *P) {
                  return IsComplex(P) ||
                         P->getType().getNonReferenceType()->isArithmeticType();
                }))
    return LibraryRole::Math;
  bool UsesLibraryObject = isChrono(F) || isSelfContained(F.getReturnType());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F)) {
    if (!isSelfContained(QualType(Method->getParent()->getTypeForDecl(), 0)))
      return LibraryRole::None;
    UsesLibraryObject = true;
  }
  for (const ParmVarDecl *Parameter : F.parameters()) {
    QualType T = Parameter->getType().getNonReferenceType();
    // A function here is a manipulator such as std::endl.
    const bool IsManipulator =
        T->isFunctionPointerType() && F.getOverloadedOperator() == OO_LessLess;
    if (T->isPointerType() || T->isArrayType())
      T = QualType(T->getPointeeOrArrayElementType(), 0);
    UsesLibraryObject |= isSelfContained(T);
    if (!IsManipulator && !isSelfContained(T) && !isStdComplex(T) &&
        !T->isArithmeticType() && !T->isEnumeralType())
      return LibraryRole::None;
  }
  return UsesLibraryObject ? LibraryRole::Host : LibraryRole::None;
}

LibraryRole libraryRole(const FunctionDecl &F) {
  const SourceManager &SM = F.getASTContext().getSourceManager();
  auto InSystemHeader = [&](const FunctionDecl *D) {
    return SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation()));
  };
  const FunctionDecl *Definition = F.getDefinition();
  if (Definition && !InSystemHeader(Definition))
    return LibraryRole::None;
  if (isUnderStd(F))
    return standardRole(F);
  const bool FromLibc = llvm::any_of(F.redecls(), [&](const FunctionDecl *D) {
    const StringRef Header = llvm::sys::path::filename(
        SM.getFilename(SM.getExpansionLoc(D->getLocation())));
    return D->isExternC() && InSystemHeader(D) &&
           isListed(Header,
                    "stdio.h stdlib.h string.h strings.h time.h "
                    "ctype.h errno.h assert.h mathcalls.h cmathcalls.h");
  });
  const StringRef Name = libraryName(F);
  if (F.isExternC() &&
      isListed(Name,
               "omp_get_wtime omp_get_wtick omp_get_max_threads "
               "omp_get_num_procs omp_set_num_threads omp_set_dynamic "
               "gettimeofday getrusage times getpid sysconf sleep usleep "
               "looplift_push_range_at looplift_pop_range looplift_fence_at"))
    return LibraryRole::Host;
  if (mpiRole(F) == MpiRole::Plain)
    return LibraryRole::Host;
  if (!FromLibc && !F.getBuiltinID())
    return LibraryRole::None;
  if (isMath(Name))
    return LibraryRole::Math;
  if (Name == "__assert_fail")
    return LibraryRole::Assert;
  if (Name == "expect")
    return LibraryRole::Identity;
  if (isListed(Name, "free realloc reallocarray"))
    return LibraryRole::Free;
  if (isListed(Name, "exit quick_exit"))
    return LibraryRole::Exit;
  if (Name.contains("jmp") ||
      (Name.starts_with("v") && !Name.starts_with("va_") &&
       !Name.ends_with("printf")) ||
      llvm::any_of(F.parameters(), [](const ParmVarDecl *P) {
        return P->getType()->isFunctionPointerType();
      }))
    return LibraryRole::None;
  return Name.contains("printf") ? LibraryRole::Print : LibraryRole::Host;
}

bool isPureLibraryFunction(const FunctionDecl &F) {
  switch (libraryRole(F)) {
  case LibraryRole::Math:
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
        Method && !Method->isConst())
      return false;
    return llvm::none_of(F.parameters(), [](const ParmVarDecl *P) {
      return P->getType()->isPointerType() &&
             !P->getType()->getPointeeType().isConstQualified();
    });
  case LibraryRole::Min:
  case LibraryRole::Max:
  case LibraryRole::Clamp:
  case LibraryRole::Identity:
    return true;
  default:
    return false;
  }
}

} // namespace looplift
