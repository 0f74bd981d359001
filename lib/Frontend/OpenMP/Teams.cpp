// A `parallel` construct is dissolved if one thread alone gives the same
// result: outside its loops, its threads do nothing but keep their own
// variables in step.
#include "Construct.h"
#include "Syntax/Library.h"
#include "ThreadSlots.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;
namespace omp = llvm::omp;

static bool sharesOutLoop(const clang::Stmt *S) {
  return isa<clang::OMPForDirective, clang::OMPForSimdDirective,
             clang::OMPGenericLoopDirective>(S);
}

/// Whether each thread stores the same value in the same place by \p S. Only
/// the variables in \p Partial differ between them.
template <typename Set>
static bool storesAlike(const clang::Stmt *S, const Set &Partial) {
  const auto *Store = dyn_cast<clang::BinaryOperator>(S);
  const clang::VarDecl *Root = Store ? RootOf(Store->getLHS()).Var : nullptr;
  return Root && Store->getOpcode() == clang::BO_Assign &&
         !names(Store->getRHS(), *Root) &&
         llvm::none_of(Partial,
                       [&](const clang::VarDecl *V) { return names(S, *V); });
}

bool Construct::writesOwn(const clang::Expr *Target) {
  const RootOf Root(Target);
  return (Root.Var && !Root.IsBehindPointer && TeamOwn.contains(Root.Var)) ||
         refuse(Target, "each of its threads writes " +
                            quote(File.spell(Target)) + ", outside its loops");
}

bool Construct::teamCall(const clang::CallExpr &Call) {
  const clang::FunctionDecl *F = Call.getDirectCallee();
  if (F && libraryRole(*F) == LibraryRole::Swap)
    return llvm::all_of(Call.arguments(),
                        [&](const clang::Expr *E) { return writesOwn(E); });
  if (F && (isPureLibraryFunction(*F) || libraryName(*F) == "omp_get_wtime" ||
            (isLibraryCode(*F) && isPure(&Call))))
    return true;
  const clang::FunctionDecl *Callee = F ? F->getDefinition() : nullptr;
  if (!Callee || !Callee->getBody() || isLibraryCode(*Callee))
    return refuse(&Call, "each of its threads calls " +
                             quoteCallee(File.spell(Call.getCallee())));
  const bool HasDirectives =
      findUnder(Callee->getBody(), llvm::IsaPred<OMPDirective>);
  if (CallCounts[Callee]++ > 0)
    return true;
  if (HasDirectives)
    Callees.insert(Callee);
  for (const clang::ParmVarDecl *P : Callee->parameters())
    TeamOwn.insert(P);
  const clang::FunctionDecl *Caller = std::exchange(In, Callee);
  const bool Succeeded = onEachThread(Callee->getBody());
  In = Caller;
  return Succeeded;
}

bool Construct::onEachThread(const clang::Stmt *S) {
  bool Succeeded = true;
  descendInto(S, [&](const clang::Stmt *At) {
    if (!Succeeded || At == Answered)
      return false;
    if (const auto *D = dyn_cast<OMPDirective>(At)) {
      Succeeded = teamDirective(*D);
      return false;
    }
    if (llvm::isa<clang::DeclStmt>(At)) {
      for (const clang::VarDecl *V : variablesOf(At))
        if (V->hasLocalStorage())
          TeamOwn.insert(V);
    } else if (const clang::Expr *Target = targetOf(At)) {
      Succeeded = storesAlike(At, Partial) || writesOwn(Target);
    } else if (const auto *Call = dyn_cast<clang::CallExpr>(At)) {
      Succeeded = teamCall(*Call);
    } else if (const auto *New = dyn_cast<clang::CXXConstructExpr>(At);
               (New && !New->getConstructor()->isTrivial()) ||
               isa<clang::CXXNewExpr, clang::CXXDeleteExpr, clang::AsmStmt>(
                   At)) {
      Succeeded = refuse(At, "each of its threads makes an object of its own");
    }
    return Succeeded;
  });
  return Succeeded;
}

/// The directive that gives the loop of \p D threads of its own, if one does.
std::string Construct::hostDirective(const OMPDirective &D) const {
  std::string Text = isa<clang::OMPForSimdDirective>(D)
                         ? "#pragma omp parallel for simd"
                         : "#pragma omp parallel for";
  Variables Listed;
  const clang::Stmt *Loop = statementOf(D);
  for (const clang::OMPClause *C : D.clauses())
    if (!C->isImplicit() &&
        !isa<clang::OMPNowaitClause, clang::OMPBindClause>(C))
      Text += " " + textOf(*C);
  for (const omp::Clause Kind : {omp::OMPC_private, omp::OMPC_firstprivate,
                                 omp::OMPC_lastprivate, omp::OMPC_reduction})
    for (const clang::VarDecl *V : listedIn(D, Kind))
      Listed.insert(V);
  for (unsigned I = llvm::cast<clang::OMPLoopDirective>(D).getLoopsNumber();
       I > 0 && isLoop(Loop); --I, Loop = unbraced(bodyOf(Loop)))
    Listed.insert(steppedBy(Loop));
  for (const clang::VarDecl *V : TeamOwn) {
    if (Listed.contains(V) || !assigns(statementOf(D), *V))
      continue;
    // A thread may start from a value, or leave one for later.
    bool IsUsedOutside =
        !llvm::is_contained(ForTeam.Private, V->getName()) &&
        (V->hasInit() || isa<clang::ParmVarDecl>(V) ||
         llvm::is_contained(listedIn(Top, omp::OMPC_firstprivate), V));
    descendInto(Callees.contains(In) ? In->getBody() : &Top,
                [&](const clang::Stmt *At) {
                  IsUsedOutside |= isa<clang::DeclRefExpr>(At) && names(At, *V);
                  return !sharesOutLoop(At);
                });
    if (IsUsedOutside || V->getType()->isVariableArrayType())
      return {};
    Text += " private(" + V->getNameAsString() + ")";
  }
  return Text;
}

bool Construct::sharedLoop(const OMPDirective &D) {
  Claim Own = ForTeam;
  const std::string OnHost = hostDirective(D);
  Own.Private.clear();
  for (const clang::VarDecl *V : TeamOwn) {
    Own.Loop.PerThread.push_back(V->getNameAsString());
    if (!assigns(statementOf(D), *V))
      continue;
    Partial.insert(V);
    if (llvm::StringRef(OnHost).contains(" private(" + V->getNameAsString() +
                                         ")"))
      Own.Private.push_back(V->getNameAsString());
  }
  std::string Sums;
  for (const clang::VarDecl *V : listedIn(Top, omp::OMPC_reduction))
    for (const auto &[Op, Name] : ForTeam.Reductions)
      if (Name == V->getName() && names(statementOf(D), *V) &&
          !llvm::is_contained(listedIn(D, omp::OMPC_reduction), V)) {
        if (!V->getType().getNonReferenceType()->isArithmeticType())
          return refuse(&Top, "its whole team reduces an array");
        Sums += " reduction(" + spelling(Op).str() + ": " + Name + ")";
      }
  return loop(&D, Own, ConvertedDirective::Kind::Loop,
              OnHost.empty() ? "" : OnHost + Sums);
}

bool Construct::onOneThread(const OMPDirective &D) {
  Claim Unused;
  if (const clang::Stmt *Inner =
          findUnder(statementOf(D), llvm::IsaPred<OMPDirective>))
    return refuseDirective(*llvm::cast<OMPDirective>(Inner));
  return (isa<clang::OMPAtomicDirective, clang::OMPCriticalDirective>(D) ||
          addClauses(D, Unused)) &&
         setAside(D, ConvertedDirective::Kind::Team);
}

bool Construct::teamDirective(const OMPDirective &D) {
  if (sharesOutLoop(&D))
    return sharedLoop(D);
  if (isa<clang::OMPBarrierDirective, clang::OMPFlushDirective>(D))
    return setAside(D, ConvertedDirective::Kind::Team);
  if (isa<clang::OMPSingleDirective, clang::OMPMasterDirective,
          clang::OMPMaskedDirective>(D))
    return onOneThread(D);
  if (!isa<clang::OMPAtomicDirective, clang::OMPCriticalDirective>(D))
    return refuseDirective(D);
  // Threads that combine their shares give the same for any number of them.
  const clang::Stmt *Call = findUnder(&D, [](const clang::Stmt *S) {
    const auto *E = dyn_cast<clang::CallExpr>(S);
    return E && !isPure(E);
  });
  const bool Combines = !Call && !findUnder(&D, [&](const clang::Stmt *S) {
    return targetOf(S) && llvm::none_of(Partial, [&](const clang::VarDecl *V) {
             return names(S, *V);
           });
  });
  return Combines ? onOneThread(D)
                  : refuse(&D, "what it does here depends on the number of "
                               "its threads");
}

bool Construct::teamStatements(llvm::ArrayRef<const clang::Stmt *> List) {
  for (const omp::Clause Kind : {omp::OMPC_private, omp::OMPC_firstprivate})
    for (const clang::VarDecl *V : listedIn(Top, Kind))
      TeamOwn.insert(V);
  if (!addClauses(Top, ForTeam) ||
      !llvm::all_of(List, [&](const clang::Stmt *S) {
        return isFreeOfThreads(S) && onEachThread(S);
      }))
    return false;
  if (Result.Claims.empty())
    return refuse(&Top, "its 'parallel' shares out no loop");
  // Without its directives, a function suits no other team.
  for (const clang::FunctionDecl *Callee : Callees) {
    unsigned References = 0;
    for (const clang::FunctionDecl *F : Uses.Functions)
      descendInto(F->getBody(), [&](const clang::Stmt *S) {
        const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
        References += Ref && Ref->getDecl()->getCanonicalDecl() ==
                                 Callee->getCanonicalDecl();
        return true;
      });
    if (Callee->isExternallyVisible() || Callee->isTemplateInstantiation() ||
        References != CallCounts[Callee])
      return refuse(Callee->getBody(),
                    "other threads may call " +
                        quote(Callee->getNameAsString()) +
                        " too; it would have to be 'static', and theirs alone");
  }
  return true;
}

/// Programs often start a team by printing how large it is. Those statements
/// keep their threads.
bool Construct::splitTeam(const clang::CompoundStmt &Block) {
  const std::vector<const clang::Stmt *> List(Block.body_begin(),
                                              Block.body_end());
  std::vector<const clang::VarDecl *> Own;
  for (const omp::Clause Kind :
       {omp::OMPC_private, omp::OMPC_firstprivate, omp::OMPC_reduction})
    llvm::append_range(Own, listedIn(Top, Kind));
  const TokenLog &Tokens = File.Tokens;
  const Span Opening = Tokens.ownText(Block.getLBracLoc());
  for (const auto &[Index, S] : llvm::enumerate(List)) {
    if (Opening.empty() || isa<clang::DeclStmt>(S) ||
        findUnder(S, llvm::IsaPred<clang::OMPLoopDirective, clang::LabelStmt,
                                   clang::GotoStmt>) ||
        llvm::any_of(Own, [&, S = S](const clang::VarDecl *V) {
          return assigns(S, *V);
        }))
      return false;
    const auto Range = File.tokensOf(S);
    const Span Prefix{Opening.Begin,
                      Range ? Tokens.text(Range->first, Range->second).End : 0};
    Construct Rest(File, Uses, *In, Top);
    if (Range && Tokens.standAlone(Range->first, Range->second) &&
        File.Text.canRepeat(Prefix) &&
        Rest.teamStatements(llvm::ArrayRef(List).drop_front(Index + 1)) &&
        Rest.setAside(Top, ConvertedDirective::Kind::Prefix)) {
      Result = Rest.Result;
      Result.Directives.back().Statement = Prefix;
      Callees = Rest.Callees;
      return true;
    }
  }
  return false;
}

bool Construct::answer(const clang::Expr &Query, llvm::StringRef With) {
  const Span Text = File.Tokens.ownText(Query.getSourceRange());
  if (!Query.getBeginLoc().isFileID() || Text.empty() ||
      !File.Text.Source.slice(Text).starts_with("omp_") ||
      File.Text.Source.slice(Text).contains('\n'))
    return false;
  Result.Directives.push_back(
      {.Is = ConvertedDirective::Kind::Query,
       .Construct = File.Tokens.offset(Top.getBeginLoc()),
       .Directive = Text,
       .Statement = {},
       .Answer = With});
  return true;
}

bool Construct::team(bool IsInBlock) {
  const clang::Stmt *Body = statementOf(Top);
  if (const std::optional<ThreadSlots> Slots = findThreadSlots(Top, *In)) {
    if (!answer(*Slots->Count, "(1)") || !answer(*Slots->Number, "(0)"))
      return refuse(Slots->Number, "a macro asks about its threads");
    Answered = Slots->Number;
    TeamOwn.insert(Slots->Arrays.begin(), Slots->Arrays.end());
  }
  if (teamStatements(Body) && setAside(Top, ConvertedDirective::Kind::Team)) {
    if (const auto Range = File.tokensOf(Body))
      Result.Blocks.insert(Range->first);
    return true;
  }
  const auto *Block = dyn_cast<clang::CompoundStmt>(Body);
  return IsInBlock && Block && splitTeam(*Block);
}

} // namespace looplift
