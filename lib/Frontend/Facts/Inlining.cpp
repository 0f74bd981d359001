#include "Inlining.h"
#include "CallGraph.h"
#include "Syntax/OpenMPSyntax.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace looplift {
namespace {

using clang::CallExpr;
using clang::CompoundStmt;
using clang::FunctionDecl;
using clang::ParmVarDecl;
using clang::QualType;
using llvm::dyn_cast;
using llvm::isa;

/// The call that \p S makes before it does anything else with effects.
const CallExpr *leadingCall(const clang::Stmt *S) {
  const auto *E = dyn_cast<clang::Expr>(S);
  if (const auto Declared = variablesOf(S); declsOf(S).size() == 1 &&
                                            Declared.size() == 1 &&
                                            Declared[0]->hasLocalStorage())
    E = Declared[0]->getInit();
  else if (const auto *Assignment = dyn_cast<clang::BinaryOperator>(S);
           Assignment && Assignment->isAssignmentOp() &&
           isPure(Assignment->getLHS()))
    E = Assignment->getRHS();
  return E ? dyn_cast<CallExpr>(E->IgnoreParenImpCasts()) : nullptr;
}

const clang::ReturnStmt *finalReturn(const FunctionDecl &F) {
  return llvm::dyn_cast_or_null<clang::ReturnStmt>(
      llvm::cast<CompoundStmt>(F.getBody())->body_back());
}

/// Whether a second copy of \p S would be another thing than the first, or
/// hides expressions in a type.
bool staysInFunction(const clang::Stmt *S) {
  const auto *Cast = dyn_cast<clang::ExplicitCastExpr>(S);
  return isa<clang::ReturnStmt, clang::LabelStmt, clang::LambdaExpr,
             clang::PredefinedExpr, clang::SourceLocExpr, clang::AsmStmt>(S) ||
         (Cast && Cast->getType()->isVariablyModifiedType()) ||
         llvm::any_of(declsOf(S), [](const clang::Decl *D) {
           const auto *V = dyn_cast<clang::VarDecl>(D);
           return !V || !V->hasLocalStorage() ||
                  V->getType()->isVariablyModifiedType();
         });
}

bool canBeCopied(const FunctionDecl &F) {
  const clang::Stmt *Last = finalReturn(F);
  return !F.isVariadic() && !F.isTemplateInstantiation() && F.getIdentifier() &&
         !F.getType()->castAs<clang::FunctionType>()->getNoReturnAttr() &&
         llvm::all_of(F.attrs(),
                      llvm::IsaPred<clang::AlwaysInlineAttr, clang::HotAttr,
                                    clang::UnusedAttr>) &&
         (F.getReturnType()->isVoidType()
              ? !Last
              : Last && F.getReturnType()->isArithmeticType()) &&
         !anyUnder(F.getBody(), [&](const clang::Stmt *S) {
           return S != Last && staysInFunction(S);
         });
}

/// Another directive may not mean the same a second time.
bool hasOnlyPragmas(llvm::StringRef Text) {
  return llvm::all_of(llvm::drop_begin(llvm::split(Text, '#')),
                      [](llvm::StringRef After) {
                        return After.ltrim().starts_with("pragma omp") ||
                               After.ltrim().starts_with("pragma looplift");
                      });
}

/// One call, and the function that it arrives at.
class Inliner {
public:
  Inliner(const ParsedFile &File, const Usage &Uses, const CallExpr &Call,
          const FunctionDecl &Callee, const TokenLog &Home)
      : File(File), Uses(Uses), Call(Call), Callee(Callee), Home(Home),
        SM(File.Context.getSourceManager()),
        Body(Home.ownText(Callee.getBody()->getSourceRange())) {}

  std::optional<Inlining> run(const clang::Stmt *S) {
    const auto Range = File.tokensOf(S);
    const Span Own = File.Tokens.ownText(Call.getSourceRange());
    if (!Range || !File.Tokens.standAlone(Range->first, Range->second) ||
        Own.empty() || Body.empty() || !bindParameters())
      return std::nullopt;
    const SourceText &Source = File.Text.Source;
    const Span Whole = File.Tokens.text(Range->first, Range->second);
    const std::string Newline = Source.newline().str();
    const std::string Value = "looplift_value" + std::to_string(Whole.Begin);
    const std::optional<std::string> Copy = bodyWith(Value);
    if (!Copy)
      return std::nullopt;
    std::string Before = "{ " + declarations() + "{" + Newline;
    std::string After = "} }";
    if (finalReturn(Callee)) {
      Before = declare(Callee.getReturnType(), Value) + "; " + Before;
      After += " " + Source.slice({Whole.Begin, Own.Begin}).str() +
               (S == &Call ? "(void)" : "") + Value +
               Source.slice({Own.End, Whole.End}).str();
    }
    const bool IsHere = &Home == &File.Tokens;
    Inlining Result{
        Whole,
        {Before, Whole.Begin, false},
        {*Copy + Newline, IsHere ? Body.Begin : Whole.Begin, IsHere},
        {After, Whole.End, false},
        File.Calls.symbolOf(Callee)};
    if (IsHere && !Callee.isExternallyVisible() &&
        !Callee.hasAttr<clang::UnusedAttr>())
      Result.MayBeUnusedAt = Home.offset(Callee.getBeginLoc());
    return Result;
  }

private:
  struct Binding {
    const ParmVarDecl *Parameter = nullptr;
    std::string Argument;
    /// The argument takes the parameter's place, at these offsets if its text
    /// differs. If not, the parameter is declared.
    std::optional<std::set<unsigned>> Replaces;
  };

  std::string declare(QualType T, llvm::StringRef Name) const {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    T.getCanonicalType().getUnqualifiedType().print(
        OS, File.Context.getPrintingPolicy(), Name);
    return Text;
  }

  /// Whether \p Argument has the value of \p P for as long as the call lasts.
  bool standsFor(const clang::Expr *Argument, const ParmVarDecl &P) const {
    const clang::Expr *E = Argument->IgnoreParenImpCasts();
    QualType Own = P.getType().getNonReferenceType(), Given = E->getType();
    if (P.getType()->isReferenceType()) {
      for (const clang::MemberExpr *M = nullptr;
           (M = dyn_cast<clang::MemberExpr>(E)) &&
           (!M->isArrow() || isa<clang::CXXThisExpr>(M->getBase()));)
        E = M->getBase()->IgnoreParenImpCasts();
      return isa<clang::DeclRefExpr, clang::CXXThisExpr>(E) &&
             File.Context.hasSameUnqualifiedType(Own, Given);
    }
    const clang::VarDecl *V = referencedVariable(E);
    const VariableUsage &Use = Uses.of(P);
    if (!V || Use.IsAssigned || Use.Escapes || !Use.Measures.empty() ||
        V->getType()->isReferenceType())
      return false;
    const bool IsSteady = Given->isArrayType() || Given.isConstQualified() ||
                          (V->hasLocalStorage() && !Uses.of(*V).Escapes);
    if (Given->isArrayType())
      Given = File.Context.getArrayDecayedType(Given);
    if (Own->isPointerType() && Given->isPointerType()) {
      clang::Qualifiers Dropped;
      Own =
          File.Context.getUnqualifiedArrayType(Own->getPointeeType(), Dropped);
      Given = File.Context.getUnqualifiedArrayType(Given->getPointeeType(),
                                                   Dropped);
    }
    return IsSteady &&
           File.Context.typesAreCompatible(Own.getUnqualifiedType(),
                                           Given.getUnqualifiedType());
  }

  /// Where the body names \p P; nothing if a macro's own text does.
  std::optional<std::set<unsigned>> usesOf(const ParmVarDecl &P) const {
    std::set<unsigned> Offsets, Tokens;
    bool IsHidden = false;
    forEachUnder(Callee.getBody(), [&](const clang::Stmt *S) {
      const auto *Member = dyn_cast<clang::MemberExpr>(S);
      if (!Member && referencedVariable(S) != &P)
        return;
      const clang::SourceLocation At =
          Member ? Member->getMemberLoc() : S->getBeginLoc();
      Tokens.insert(Home.indexOf(At).value_or(0));
      const auto [In, Offset] = SM.getDecomposedSpellingLoc(At);
      if (!Member) {
        Offsets.insert(Offset);
        IsHidden |= In != Home.file() || !Body.covers({Offset, Offset + 1});
      }
    });
    for (unsigned I = *Home.indexOf(Callee.getBody()->getBeginLoc());
         I < *Home.indexOf(Callee.getBody()->getEndLoc()); ++I)
      IsHidden |= Home.word(I) == P.getIdentifier() && !Tokens.contains(I);
    return IsHidden ? std::nullopt : std::optional(Offsets);
  }

  static bool mentions(llvm::StringRef Text, const llvm::StringSet<> &Names) {
    bool Found = false;
    forEachWord(Text,
                [&](llvm::StringRef Word) { Found |= Names.contains(Word); });
    return Found;
  }

  bool bindParameters() {
    if (Call.getNumArgs() != Callee.getNumParams())
      return false;
    for (const auto &[P, Argument] :
         llvm::zip_equal(Callee.parameters(), Call.arguments())) {
      const Span Text = File.Tokens.ownText(Argument->getSourceRange());
      const QualType T = P->getType();
      if (Text.empty() || !isPure(Argument) || !P->getIdentifier() ||
          !(T->isScalarType() ||
            (T->isReferenceType() && Argument->IgnoreImplicit()->isLValue())))
        return false;
      Binding &New = Bindings.emplace_back(
          Binding{P, File.Text.Source.slice(Text).str(), std::nullopt});
      if (standsFor(Argument, *P))
        New.Replaces =
            New.Argument == P->getName() ? std::set<unsigned>() : usesOf(*P);
    }
    while (declareHidden()) {
    }
    return true;
  }

  /// A name that the copy declares hides an argument, and the type of a
  /// parameter that is declared needs the names of others. Returns whether that
  /// makes more declarations.
  bool declareHidden() {
    llvm::StringSet<> Declared, InTypes;
    forEachUnder(Callee.getBody(), [&](const clang::Stmt *S) {
      for (const clang::VarDecl *V : variablesOf(S))
        Declared.insert(V->getName());
    });
    for (const Binding &Each : Bindings)
      if (!Each.Replaces) {
        Declared.insert(Each.Parameter->getName());
        forEachWord(declare(Each.Parameter->getType(), ""),
                    [&](llvm::StringRef Word) { InTypes.insert(Word); });
      }
    bool Changed = false;
    for (Binding &Each : Bindings)
      if (const llvm::StringRef Name = Each.Parameter->getName();
          Each.Replaces &&
          (mentions(Each.Argument, Declared) ||
           (Each.Argument != Name && InTypes.contains(Name)))) {
        Each.Replaces.reset();
        Changed = true;
      }
    return Changed;
  }

  /// All arguments are worked out before a parameter can hide what they name.
  std::string declarations() const {
    std::string Arguments, Parameters;
    for (const Binding &Each : Bindings) {
      if (Each.Replaces)
        continue;
      const QualType T = Each.Parameter->getType();
      const std::string Name = Each.Parameter->getNameAsString();
      const std::string Held = "looplift_argument_" + Name;
      Arguments += (T->isVariablyModifiedType()
                        ? "__typeof__(&*(" + Each.Argument + ")) " + Held
                        : declare(T, Held)) +
                   " = " + Each.Argument + "; ";
      Parameters +=
          declare(T, Name) + " __attribute__((unused)) = " + Held + "; ";
    }
    return Arguments + Parameters;
  }

  /// It assigns its result to \p Value.
  std::optional<std::string> bodyWith(const std::string &Value) const {
    std::map<unsigned, std::pair<size_t, std::string>> Changes;
    for (const Binding &Each : Bindings)
      for (const unsigned At : Each.Replaces.value_or(std::set<unsigned>()))
        Changes[At] = {Each.Parameter->getName().size(), Each.Argument};
    if (const clang::ReturnStmt *Last = finalReturn(Callee)) {
      const Span Keyword = Home.ownText(Last->getReturnLoc());
      if (Keyword.empty() ||
          isa<clang::InitListExpr>(Last->getRetValue()->IgnoreImplicit()))
        return std::nullopt;
      Changes[Keyword.Begin] = {Keyword.End - Keyword.Begin, Value + " ="};
    }
    std::string Text =
        SM.getBufferData(Home.file()).slice(Body.Begin, Body.End).str();
    for (const auto &[At, Change] : llvm::reverse(Changes))
      Text.replace(At - Body.Begin, Change.first, Change.second);
    return hasOnlyPragmas(Text) ? std::optional(Text) : std::nullopt;
  }

  const ParsedFile &File;
  const Usage &Uses;
  const CallExpr &Call;
  const FunctionDecl &Callee;
  const TokenLog &Home;
  const clang::SourceManager &SM;
  const Span Body;
  std::vector<Binding> Bindings;
};

class InliningFinder {
public:
  InliningFinder(const ParsedFile &File, const Usage &Uses, TokenLogs &Tokens)
      : File(File), Uses(Uses), Tokens(Tokens) {}

  std::vector<Inlining> run() {
    for (const FunctionDecl *F : Uses.Functions)
      if (!F->isDependentContext() && !F->isTemplateInstantiation())
        forEachUnder(F->getBody(), [&](const clang::Stmt *S) {
          if (const auto *For = dyn_cast<clang::ForStmt>(S))
            visit(For->getBody(), *F, /*IsAlone=*/true);
        });
    std::vector<Inlining> Result;
    for (auto &[At, Each] : Found)
      Result.push_back(std::move(Each));
    return Result;
  }

private:
  const FunctionDecl *calleeOf(const CallExpr &Call,
                               const FunctionDecl &In) const {
    const FunctionDecl *Named = Call.getDirectCallee();
    const FunctionDecl *F = Named ? Named->getDefinition() : nullptr;
    const auto *Method = dyn_cast<clang::CXXMemberCallExpr>(&Call);
    if (!F || F == &In || !isa<CompoundStmt>(F->getBody()) ||
        isa<clang::CXXOperatorCallExpr>(Call) ||
        (Method &&
         !isa<clang::CXXThisExpr>(
             Method->getImplicitObjectArgument()->IgnoreParenImpCasts())))
      return nullptr;
    return File.Calls.isOwn(*F) && File.Calls.hasWork(*F) &&
                   !File.Calls.hasRegion(*F) && canBeCopied(*F)
               ? F
               : nullptr;
  }

  void visit(const clang::Stmt *S, const FunctionDecl &In, bool IsAlone) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      for (const clang::Stmt *Child : Block->body())
        visit(Child, In, /*IsAlone=*/false);
      return;
    }
    const CallExpr *Call = leadingCall(S);
    const FunctionDecl *F = Call ? calleeOf(*Call, In) : nullptr;
    const TokenLog *Home = F ? Tokens.of(F->getBody()->getBeginLoc()) : nullptr;
    // Nothing can tell a compiler that a header's function may go unused.
    if (!Home ||
        (Home != &File.Tokens && !F->isInlined() && !F->isExternallyVisible()))
      return;
    std::optional<Inlining> New = Inliner(File, Uses, *Call, *F, *Home).run(S);
    if (New && IsAlone) {
      New->Before.Text.insert(0, "{ ");
      New->After.Text += " }";
    }
    if (New)
      Found.try_emplace(New->Statement.Begin, std::move(*New));
  }

  const ParsedFile &File;
  const Usage &Uses;
  TokenLogs &Tokens;
  std::map<unsigned, Inlining> Found;
};

} // namespace

std::vector<Inlining> findInlinings(const ParsedFile &File, const Usage &Uses,
                                    TokenLogs &Tokens) {
  return InliningFinder(File, Uses, Tokens).run();
}

} // namespace looplift
