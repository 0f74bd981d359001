#include "Construct.h"
#include "Facts/Instances.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;

std::string Conversion::blanked() const {
  std::string Text = Original.bytes().str();
  for (const ConvertedDirective &Each : Directives) {
    for (unsigned I = Each.Directive.Begin; I < Each.Directive.End; ++I)
      if (Text[I] != '\n' && Text[I] != '\r')
        Text[I] = ' ';
    Text.replace(Each.Directive.Begin, Each.Answer.size(), Each.Answer);
  }
  return Text;
}

bool Conversion::meetsPrefix(Span Text) const {
  return llvm::any_of(Directives, [&](const ConvertedDirective &Each) {
    return Each.Is == ConvertedDirective::Kind::Prefix &&
           Text.Begin < Each.Statement.End && Each.Statement.Begin < Text.End;
  });
}

namespace {

class Converter {
public:
  Converter(const ParsedFile &File, const Usage &Uses,
            const InferenceFeedback &Learnt, ConstructTest IsUnderRegion)
      : File(File), Uses(Uses), Learnt(Learnt), IsUnderRegion(IsUnderRegion) {}

  Conversion run() {
    Result.Original = File.Text.Source;
    // Teams come first, as they take the directives of their callees along.
    for (const bool IsTeam : {true, false})
      for (const clang::FunctionDecl *F : Uses.Functions)
        if (!isInstantiation(*F) && !Taken.contains(F))
          search(F->getBody(), nullptr, *F, IsTeam);
    return std::move(Result);
  }

private:
  void search(const clang::Stmt *S, const clang::Stmt *Parent,
              const clang::FunctionDecl &F, bool IsTeam) {
    if (!S || isa<clang::LambdaExpr>(S))
      return;
    if (const auto *D = dyn_cast<OMPDirective>(S)) {
      if (isa<clang::OMPParallelDirective>(D) == IsTeam)
        convert(*D, isa<clang::CompoundStmt>(Parent), F);
      return;
    }
    for (const clang::Stmt *Child : S->children())
      search(Child, S, F, IsTeam);
  }

  void convert(const OMPDirective &D, bool IsInBlock,
               const clang::FunctionDecl &F) {
    if (IsUnderRegion &&
        (Uses.HasTargetCode ||
         !IsUnderRegion(F, File.Tokens.offset(D.getBeginLoc()))))
      return;
    const auto Known = Learnt.LeftAlone.find(
        {File.Text.HeaderPath, File.Tokens.offset(D.getBeginLoc())});
    if (Known != Learnt.LeftAlone.end()) {
      Objection Why = Known->second;
      // Nobody has asked for the directive to be judged.
      if (IsUnderRegion && Why.Is == Objection::Kind::Race)
        Why.Is = Objection::Kind::Collision;
      leave(D, Why);
      return;
    }
    Construct Own(File, Uses, F, D);
    if (!Own.convert(IsInBlock)) {
      leave(D, {Objection::Kind::Obstacle, Own.whyNot()});
      return;
    }
    Conversion New = Own.result();
    llvm::append_range(Result.Directives, New.Directives);
    Result.Claims.merge(New.Claims);
    Result.Atomics.merge(New.Atomics);
    Result.Blocks.merge(New.Blocks);
    Taken.insert(Own.callees().begin(), Own.callees().end());
  }

  void leave(const OMPDirective &D, const Objection &Why) {
    // A loop under `simd` alone is analysed like any other.
    if (isa<clang::OMPSimdDirective>(D))
      return;
    const bool Shares = findUnder(&D, llvm::IsaPred<clang::OMPLoopDirective>);
    std::vector<const clang::Stmt *> Loops;
    descendInto(&D, [&](const clang::Stmt *S) {
      const auto *Inner = dyn_cast<clang::OMPLoopDirective>(S);
      if (Shares ? !Inner : !isLoop(S))
        return true;
      Loops.push_back(Inner ? statementOf(*Inner) : S);
      return false;
    });
    auto IsBlamed = [&](const clang::Stmt *Loop) {
      return File.Tokens.offset(Loop->getBeginLoc()) <= Why.At &&
             Why.At <= File.Tokens.offset(Loop->getEndLoc());
    };
    const bool BlamesOne = llvm::any_of(Loops, IsBlamed);
    for (const clang::Stmt *Loop : Loops)
      if (const auto First = File.Tokens.indexOf(Loop->getBeginLoc()))
        Result.Left[*First] =
            !BlamesOne || IsBlamed(Loop) || Why.Is == Objection::Kind::ByChoice
                ? Why
                : Objection{Objection::Kind::Obstacle,
                            {"another loop of its construct does",
                             {{Why.At, "that is this one"}}}};
  }

  const ParsedFile &File;
  const Usage &Uses;
  const InferenceFeedback &Learnt;
  ConstructTest IsUnderRegion;
  llvm::DenseSet<const clang::FunctionDecl *> Taken;
  Conversion Result;
};

} // namespace

Conversion convertOpenMP(const ParsedFile &File, const Usage &Uses,
                         const InferenceFeedback &Learnt,
                         ConstructTest IsUnderRegion) {
  return Converter(File, Uses, Learnt, IsUnderRegion).run();
}

} // namespace looplift
