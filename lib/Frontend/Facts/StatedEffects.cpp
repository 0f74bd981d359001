#include "StatedEffects.h"
#include "Syntax/Containers.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {
namespace {

using llvm::dyn_cast;

/// The first declaration in \p In whose name comes after \p P in the same file.
const clang::DeclaratorDecl *declarationAfter(const Pragma &P,
                                              const clang::DeclContext &In) {
  for (const clang::Decl *D : In.decls()) {
    if (const auto *Generic = dyn_cast<clang::TemplateDecl>(D))
      D = Generic->getTemplatedDecl();
    if (!D || D->isImplicit())
      continue;
    const auto *Found = dyn_cast<clang::DeclaratorDecl>(D);
    if (const auto *Inner = dyn_cast<clang::DeclContext>(D); Inner && !Found)
      Found = declarationAfter(P, *Inner);
    const std::optional<unsigned> Name =
        Found ? P.In->indexOf(Found->getLocation()) : std::nullopt;
    if (Name && *Name >= P.NextToken)
      return Found;
  }
  return nullptr;
}

/// Nothing unless \p D is a function, or a pointer to one.
std::optional<llvm::ArrayRef<clang::ParmVarDecl *>>
parametersOf(const clang::DeclaratorDecl &D) {
  if (const auto *F = dyn_cast<clang::FunctionDecl>(&D))
    return F->parameters();
  if (!D.getType()->isFunctionPointerType())
    return std::nullopt;
  for (clang::TypeLoc Part = D.getTypeSourceInfo()->getTypeLoc(); Part;
       Part = Part.getNextTypeLoc())
    if (const auto Prototype = Part.getAs<clang::FunctionProtoTypeLoc>())
      return Prototype.getParams();
  return llvm::ArrayRef<clang::ParmVarDecl *>();
}

class Resolver {
public:
  Resolver(const clang::DeclaratorDecl &Of,
           llvm::ArrayRef<clang::ParmVarDecl *> Parameters)
      : Of(Of), Parameters(Parameters) {}

  StatedUse resolve(const StatedAccess &A) {
    StatedUse Use{
        A.Writes, llvm::dyn_cast_or_null<clang::VarDecl>(find(A.Name)), {}, {}};
    if (!Use.Of) {
      error(A.Name, "'" + A.Name.Text + "' is not a variable");
      return Use;
    }
    const clang::QualType T = Use.Of->getType().getNonReferenceType();
    const bool IsArray = T->isPointerType() || T->isArrayType();
    if (!A.Length.empty() && !IsArray && !containerOf(T))
      error(A.Name, "'" + A.Name.Text + "' is not an array or a pointer");
    if (!A.First.empty())
      Use.First = whole(A.First);
    if (!A.Length.empty())
      Use.Length = whole(A.Length);
    return Use;
  }

private:
  /// Only the first is reported.
  void error(const Word &At, const std::string &Message) {
    if (!std::exchange(Failed, true))
      reportError(Of.getASTContext().getDiagnostics(), At.Loc, Message);
  }

  const clang::NamedDecl *find(const Word &W) {
    for (const clang::ParmVarDecl *P : Parameters)
      if (P->getName() == W.Text)
        return P;
    const clang::DeclarationName Name(&Of.getASTContext().Idents.get(W.Text));
    for (const clang::DeclContext *In = Of.getDeclContext(); In;
         In = In->getParent())
      if (const auto Found = In->getRedeclContext()->lookup(Name);
          !Found.empty())
        return Found.front();
    error(W, "'" + W.Text + "' is neither a parameter of '" +
                 Of.getNameAsString() + "' nor a global variable");
    return nullptr;
  }

  bool take(llvm::StringRef Text) {
    if (Rest.empty() || Rest.front().Text != Text)
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  void unexpected() {
    error(Rest.empty() ? Last : Rest.front(),
          "the bounds in 'effects' take integers, parameters and global "
          "variables, with + - * / and parentheses");
    Rest = {};
  }

  Formula leaf() {
    if (take("-"))
      return {'-', {{}, leaf()}};
    Formula Result;
    if (take("(")) {
      Result = chain("+-");
      if (!take(")"))
        unexpected();
      return Result;
    }
    const llvm::StringRef Text = Rest.empty() ? "" : Rest.front().Text.c_str();
    if (Text.empty() || !(llvm::isAlnum(Text.front()) || Text.front() == '_')) {
      unexpected();
      return Result;
    }
    if (Text.rtrim("uUlL").getAsInteger(0, Result.Number)) {
      const clang::NamedDecl *D = find(Rest.front());
      Result.Name = llvm::dyn_cast_or_null<clang::VarDecl>(D);
      if (const auto *Known =
              llvm::dyn_cast_or_null<clang::EnumConstantDecl>(D))
        Result.Number = Known->getInitVal().getExtValue();
      else if (!Result.Name || !Result.Name->getType()->isIntegerType())
        error(Rest.front(), "'" + Text.str() + "' is not an integer");
    }
    Rest = Rest.drop_front();
    return Result;
  }

  /// Operands joined by either of the two \p Operators.
  Formula chain(llvm::StringRef Operators) {
    auto Operand = [&] { return Operators == "+-" ? chain("*/") : leaf(); };
    Formula Result = Operand();
    for (;;)
      if (take(Operators.take_front()))
        Result = {Operators.front(), {Result, Operand()}};
      else if (take(Operators.take_back()))
        Result = {Operators.back(), {Result, Operand()}};
      else
        return Result;
  }

  Formula whole(llvm::ArrayRef<Word> Words) {
    Rest = Words;
    Last = Words.back();
    Formula Result = chain("+-");
    if (!Rest.empty())
      unexpected();
    return Result;
  }

  const clang::DeclaratorDecl &Of;
  llvm::ArrayRef<clang::ParmVarDecl *> Parameters;
  llvm::ArrayRef<Word> Rest;
  Word Last;
  bool Failed = false;
};

} // namespace

void StatedEffects::resolve(clang::ASTContext &Context,
                            const std::vector<Pragma> &Pragmas) {
  for (const Pragma &P : Pragmas) {
    if (P.Is != Pragma::Kind::Effects || !P.In)
      continue;
    const clang::DeclaratorDecl *D =
        declarationAfter(P, *Context.getTranslationUnitDecl());
    const auto Parameters = D ? parametersOf(*D) : std::nullopt;
    const unsigned Name = D ? P.In->indexOf(D->getLocation()).value_or(0) : 0;
    bool IsNext = true;
    for (unsigned I = P.NextToken; I < Name; ++I)
      IsNext &= !P.In->is(I, clang::tok::semi) &&
                !P.In->is(I, clang::tok::r_brace) &&
                !P.In->is(I, clang::tok::l_brace);
    if (!Parameters || !IsNext) {
      reportError(Context.getDiagnostics(), P.Loc,
                  "'#pragma looplift effects' is not followed by the "
                  "declaration of a function or a function pointer, outside "
                  "any function");
      continue;
    }
    std::vector<StatedUse> &Own = Uses[D->getCanonicalDecl()];
    for (const StatedAccess &A : P.Accesses)
      Own.push_back(Resolver(*D, *Parameters).resolve(A));
  }
}

const std::vector<StatedUse> *StatedEffects::of(const clang::Decl &D) const {
  const clang::Decl *Written = &D;
  if (const auto *F = dyn_cast<clang::FunctionDecl>(&D))
    if (const clang::FunctionDecl *Pattern =
            F->getTemplateInstantiationPattern(/*ForDefinition=*/false))
      Written = Pattern;
  const auto Found = Uses.find(Written->getCanonicalDecl());
  return Found == Uses.end() ? nullptr : &Found->second;
}

} // namespace looplift
