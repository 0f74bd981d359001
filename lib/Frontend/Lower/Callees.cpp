#include "Facts/CallGraph.h"
#include "Facts/Instances.h"
#include "Facts/Lambdas.h"
#include "Lower.h"
#include "OpenMP/Conversion.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

namespace looplift {

using clang::FunctionDecl;

/// A caller relies on the translation of a header's function, so the linker
/// must not take another source file's copy for it. Returns what prevents that.
static std::string rename(const FunctionDecl &F, const ParsedFile &File,
                          const Usage &Uses, Function &Into) {
  if (clang::isLambdaCallOperator(&F)) {
    const auto *Around =
        llvm::dyn_cast_or_null<FunctionDecl>(F.getParentFunctionOrMethod());
    return Around && File.Calls.hasRegion(*Around)
               ? ""
               : "it is a lambda in a header, in a function with no region";
  }
  if (!File.Text.IsCxx || F.isExternC())
    return "it is defined in a header, and is not 'static'";
  const FunctionDecl &First = *F.getFirstDecl();
  if (File.Tokens.ownText(First.getInnerLocStart()).empty())
    return "it is first declared in a macro or in another header";
  auto IsShared = [](const FunctionDecl *Instance) {
    return Instance->getTemplateSpecializationKind() >
           clang::TSK_ImplicitInstantiation;
  };
  if (const clang::FunctionTemplateDecl *Generic =
          F.getDescribedFunctionTemplate();
      (Generic && llvm::any_of(Generic->specializations(), IsShared)) ||
      llvm::any_of(instantiationsOf(F, Uses.Functions), IsShared) ||
      IsShared(&F))
    return "it is in a header, and is instantiated or specialised explicitly";
  if (anyUnder(F.getBody(), [&](const clang::Stmt *S) {
        return llvm::any_of(variablesOf(S), [](const clang::VarDecl *V) {
          return V->isStaticLocal() && !V->getType().isConstQualified();
        });
      }))
    return "it is in a header, and has a static variable";
  Into.RenameAt = File.Tokens.offset(First.getInnerLocStart());
  return {};
}

Function describeCallee(const FunctionDecl &Written, const ParsedFile &File,
                        const Usage &Uses, bool IsRepeated) {
  Function Result;
  Result.Key = keyOf(Written);
  Result.Name = displayName(Written);
  std::string Why;
  if (Written.isWeak())
    Why = "the linker may replace it";
  else if (mustStayConstexpr(Written))
    Why = "it is constexpr";
  else if (File.Tokens.ownText(Written.getBody()->getBeginLoc()).empty())
    Why = "a macro defines it";
  else if (!whyNoKernelIn(Written).empty())
    Why = whyNoKernelIn(Written);
  else if (Uses.HasTargetCode)
    Why = "the file's own 'target' constructs may call it";
  else if (File.Converted && File.Converted->meetsPrefix(File.Tokens.ownText(
                                 Written.getBody()->getSourceRange())))
    Why = "it starts threads of its own";
  else if (IsRepeated)
    Why = "its header is included more than once";
  else if (anyUnder(Written.getBody(), llvm::IsaPred<clang::LabelStmt>))
    Why = "it contains a label";
  else if (!File.Text.HeaderPath.empty() && Written.isExternallyVisible() &&
           (Written.isInlined() || Written.isTemplated()))
    Why = rename(Written, File, Uses, Result);
  if (!Why.empty())
    Result.WhyFixed = Reason{Why};
  return Result;
}

} // namespace looplift
