// A region goes around each outermost loop, unless another region calls its
// function: that one then keeps the data on the device for both.
#include "Inference.h"
#include "OpenMP/Conversion.h"
#include "Syntax/Library.h"
#include "Syntax/OpenMPSyntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

using clang::FunctionDecl;
using llvm::dyn_cast;
using llvm::isa;

const clang::Stmt *findOwnMapping(const Usage &Uses) {
  for (const FunctionDecl *F : Uses.AllFunctions)
    if (const clang::Stmt *Found =
            findUnder(F->getBody(), [](const clang::Stmt *S) {
              const auto *D = dyn_cast<OMPDirective>(S);
              return D && clang::isOpenMPTargetDataManagementDirective(
                              D->getDirectiveKind());
            }))
      return Found;
  return nullptr;
}

namespace {

using Statements = std::vector<const clang::Stmt *>;
/// Definitions, and the first declarations of functions that have none.
using Functions = llvm::SetVector<const FunctionDecl *>;

const FunctionDecl *calleeOf(const clang::Stmt *S) {
  const FunctionDecl *F = directCallee(S);
  return !F                   ? nullptr
         : F->getDefinition() ? F->getDefinition()
                              : F->getCanonicalDecl();
}

/// The `do ... while (0)` of a macro is none.
bool isRealLoop(const clang::Stmt *S) {
  const auto *Do = dyn_cast<clang::DoStmt>(S);
  const auto *Test =
      Do ? dyn_cast<clang::IntegerLiteral>(Do->getCond()->IgnoreParenImpCasts())
         : nullptr;
  return isLoop(S) && !(Test && Test->getValue().isZero());
}

unsigned depthOf(const clang::Stmt *S) {
  unsigned Deepest = 0;
  descendInto(S, [&](const clang::Stmt *Inner) {
    if (!isRealLoop(Inner))
      return true;
    Deepest = std::max(Deepest, 1 + depthOf(bodyOf(Inner)));
    return false;
  });
  return Deepest;
}

struct Candidate {
  const FunctionDecl *In = nullptr;
  const ParsedFile *File = nullptr;
  Statements Code;
  /// It has a time loop or a converted one.
  bool IsImportant = false;
  bool IsLarge = false;
};

class Finder {
public:
  /// With \p IsSummary, nothing is known yet of other files.
  Finder(const WrittenUnit &Unit, bool IsSummary)
      : Unit(Unit), IsSummary(IsSummary) {
    for (const FunctionDecl *F : Unit.Uses.AllFunctions)
      if (const TokenLog *Log = Unit.Tokens.of(F->getBody()->getBeginLoc());
          Log && isEligible(*F, *Log)) {
        const WrittenFile Own = Unit.FileOf(*Log);
        In = F;
        File = &Own.File;
        Written = &Own.Written;
        search(F->getBody());
      }
    findThreaded();
  }

  std::vector<Pragma> pragmas() {
    Functions Reached = reachedFromOutside();
    for (const Candidate &C : Found)
      if (!Unit.Learnt.Unfollowed.contains(placeOf(C)) &&
          !Threaded.contains(C.In))
        for (const clang::Stmt *S : C.Code)
          reach(S, Reached);
    const Functions Loose = calledOutsideRegions(Reached);
    auto IsHidden = [&](const Candidate &C) {
      return Reached.contains(C.In) &&
             (!C.IsImportant || !Loose.contains(C.In) ||
              Threaded.contains(C.In) || isHoisted(*C.In));
    };
    std::vector<Pragma> Result;
    std::set<std::pair<const TokenLog *, unsigned>> Marked;
    for (const Candidate &C : Found) {
      if (IsHidden(C))
        continue;
      Inference How;
      Functions Own;
      for (const clang::Stmt *S : C.Code)
        reach(S, Own);
      How.IsRun = C.Code.size() > 1;
      for (const Candidate &Other : Found)
        if (Own.contains(Other.In)) {
          How.HidesRegions |= Other.IsLarge && IsHidden(Other);
          How.CallsTimeLoop |= llvm::any_of(
              Other.Code, [&](const auto *S) { return hasTimeLoop(S); });
        }
      How.CallsTimeLoop |= llvm::any_of(Own, [&](const FunctionDecl *F) {
        return !F->hasBody() && isBusy(*F);
      });
      if (Threaded.contains(C.In))
        How.WhyFrozen = "several threads may call its function at once";
      // The instantiations of a template share their text.
      const auto Tokens = tokensOf(C);
      const auto Next = Marked.lower_bound({&C.File->Tokens, Tokens.first});
      if (Next != Marked.end() &&
          *Next <= std::pair(&C.File->Tokens, Tokens.second))
        continue;
      for (unsigned I = Tokens.first; I <= Tokens.second; ++I)
        Marked.emplace(&C.File->Tokens, I);
      mark(C, How, Result);
    }
    return Result;
  }

  void summarize(FileCalls &Into) {
    for (const Candidate &C : Found) {
      CallGraph::Reached Own;
      for (const clang::Stmt *S : C.Code)
        Unit.Calls.reach(S, Frequency::Once, Own);
      if (OutgoingCalls Calls = Unit.Calls.outgoing(Own);
          !Calls.empty() && !Threaded.contains(C.In))
        Into.Possible.push_back({isSure(C), std::move(Calls)});
    }
    IsSummary = false;
    Busy.clear();
    for (const FunctionDecl *F : Unit.Calls.exported())
      if (isBusy(*F))
        Into.Busy.push_back(Unit.Calls.symbolOf(*F));
    CallGraph::Reached All;
    for (const FunctionDecl *F : Threaded)
      All[F] = Frequency::Sometimes;
    Into.FromThreads = Unit.Calls.outgoing(All);
  }

private:
  bool isEligible(const FunctionDecl &F, const TokenLog &Log) {
    if (F.isDependentContext() || F.isConstexprSpecified() ||
        F.hasAttr<clang::OMPDeclareTargetDeclAttr>() ||
        !isa<clang::CompoundStmt>(F.getBody()))
      return false;
    // Headers and lambdas are mostly helpers, whose loops run in their callers.
    return (&Log == &Unit.Tokens.main() && !clang::isLambdaCallOperator(&F)) ||
           (F.isUsed() && findUnder(F.getBody(), isLoop) &&
            (Unit.Adopts.FromOpenMP || depthOf(F.getBody()) > 2 ||
             hasTimeLoop(F.getBody())));
  }

  void reach(const clang::Stmt *Code, Functions &Into) const {
    descendInto(Code, [&](const clang::Stmt *S) {
      if (const FunctionDecl *F = calleeOf(S);
          F && Unit.Calls.isOwn(*F) && Into.insert(F))
        reach(F->getBody(), Into);
      return true;
    });
  }

  const Conversion *conversionAt(const clang::Stmt *S, unsigned &First) const {
    const TokenLog *Log =
        Unit.Adopts.FromOpenMP ? Unit.Tokens.of(S->getBeginLoc()) : nullptr;
    const std::optional<unsigned> Index =
        Log ? Log->indexOf(S->getBeginLoc()) : std::nullopt;
    First = Index.value_or(0);
    return Index ? Unit.FileOf(*Log).File.Converted : nullptr;
  }

  bool isConverted(const clang::Stmt *S) const {
    unsigned First = 0;
    const Conversion *Own = isLoop(S) ? conversionAt(S, First) : nullptr;
    return Own && Own->Claims.contains(First);
  }

  /// Whether \p S is a loop that may be worth a kernel, or a call of one.
  bool isWork(const clang::Stmt *S) {
    if (const FunctionDecl *F = calleeOf(S))
      return Unit.Calls.isOwn(*F) && isBusy(*F);
    return isConverted(S) ||
           (Unit.Adopts.Auto && isRealLoop(S) &&
            findUnder(S, llvm::IsaPred<clang::ArraySubscriptExpr,
                                       clang::CXXOperatorCallExpr,
                                       clang::CXXMemberCallExpr>));
  }

  bool hasWork(const clang::Stmt *Code) {
    return findUnder(Code, [&](const clang::Stmt *S) { return isWork(S); });
  }

  bool isBusy(const FunctionDecl &F) {
    if (const auto [Known, IsNew] = Busy.try_emplace(&F, false); !IsNew)
      return Known->second;
    const std::string Symbol = F.hasBody() ? "" : Unit.Calls.symbolOf(F);
    const bool Result =
        F.hasBody()
            ? Unit.Calls.hasRegion(F) || hasWork(F.getBody())
            : IsSummary || (Unit.Others.Defined.contains(Symbol) &&
                            !llvm::is_contained(Unit.Others.Idle, Symbol));
    return Busy[&F] = Result;
  }

  /// Whether a loop in \p Code does work again that does not depend on its
  /// counter, as far as the text shows.
  bool hasTimeLoop(const clang::Stmt *Code) {
    return findUnder(Code, [&](const clang::Stmt *Loop) {
      if (!isRealLoop(Loop))
        return false;
      const clang::VarDecl *Counter = steppedBy(Loop);
      return findUnder(bodyOf(Loop), [&](const clang::Stmt *S) {
               return isWork(S) &&
                      (!Counter || !findUnder(S, [&](const clang::Stmt *Use) {
                        return indexesBy(Use, *Counter);
                      }));
             }) != nullptr;
    });
  }

  /// Whether \p S is a subscript, or declares one, that moves with \p Counter.
  static bool indexesBy(const clang::Stmt *S, const clang::VarDecl &Counter) {
    auto Moves = [&](const clang::Expr *Index) {
      return Index && names(Index, Counter) && !findUnder(Index, isParity);
    };
    if (const auto *E = dyn_cast<clang::ArraySubscriptExpr>(S))
      return Moves(E->getIdx());
    return llvm::any_of(variablesOf(S), [&](const clang::VarDecl *V) {
      return V->getType()->isIntegerType() && Moves(V->getInit());
    });
  }

  static bool isParity(const clang::Stmt *S) {
    const auto *E = dyn_cast<clang::BinaryOperator>(S);
    return E &&
           (E->getOpcode() == clang::BO_Rem || E->getOpcode() == clang::BO_And);
  }

  /// Whether \p C is worth a region by what is in this file alone.
  bool isSure(const Candidate &C) {
    const bool Was = std::exchange(IsSummary, false);
    auto Known = std::exchange(Busy, decltype(Busy)());
    const bool Result = llvm::any_of(
        C.Code, [&](const clang::Stmt *S) { return hasTimeLoop(S); });
    IsSummary = Was;
    Busy = std::move(Known);
    return Result;
  }

  bool isHoisted(const FunctionDecl &F) const {
    const TokenLog &Main = Unit.Tokens.main();
    return F.hasBody() && Main.isInFile(F.getBody()->getBeginLoc()) &&
           Unit.Learnt.Hoisted.contains(
               {"", Main.offset(F.getBody()->getBeginLoc())});
  }

  static std::pair<unsigned, unsigned> tokensOf(const Candidate &C) {
    const std::pair<unsigned, unsigned> None(0, 0);
    return {C.File->tokensOf(C.Code.front()).value_or(None).first,
            C.File->tokensOf(C.Code.back()).value_or(None).second};
  }

  static FilePlace placeOf(const Candidate &C) {
    return {C.File->Text.HeaderPath,
            C.File->Tokens.offset(C.File->bare(C.Code.front())->getBeginLoc())};
  }

  static void mark(const Candidate &C, const Inference &How,
                   std::vector<Pragma> &Into) {
    Pragma P;
    P.Is = How.IsRun ? Pragma::Kind::Scop : Pragma::Kind::Offload;
    P.Loc = C.File->bare(C.Code.front())->getBeginLoc();
    P.In = &C.File->Tokens;
    P.NextToken = tokensOf(C).first;
    P.Inferred = How;
    Into.push_back(P);
    P.Is = Pragma::Kind::EndScop;
    P.NextToken = tokensOf(C).second + 1;
    if (How.IsRun)
      Into.push_back(P);
  }

  enum class Room : std::uint8_t { Free, Taken, Crossed };

  /// Whether the user's regions, or threads that stay, are at \p S.
  Room roomAt(const clang::Stmt *S) const {
    const auto Range = File->tokensOf(S);
    if (!Range)
      return Room::Crossed;
    const Span Text = File->Tokens.text(Range->first, Range->second);
    Room Result = File->Converted && File->Converted->meetsPrefix(Text)
                      ? Room::Crossed
                      : Room::Free;
    for (const auto &[P, Site] : *Written)
      if (P->opensRegion() && Site.Text.covers(Text))
        return Room::Taken;
      else if (P->opensRegion() && Text.covers(Site.Text))
        Result = Room::Crossed;
    return Result;
  }

  bool startsRegion(const clang::Stmt *Bare) {
    if (const auto *D = dyn_cast<OMPDirective>(Bare))
      return findUnder(statementOf(*D), isLoop);
    if (isa<clang::Expr>(Bare))
      return findUnder(Bare, [&](const clang::Stmt *S) {
        return calleeOf(S) && isHoisted(*calleeOf(S));
      });
    if (Unit.Adopts.Auto)
      return isRealLoop(Bare);
    unsigned First = 0;
    const Conversion *Own =
        isa<clang::CompoundStmt>(Bare) ? conversionAt(Bare, First) : nullptr;
    return (isRealLoop(Bare) && hasWork(Bare)) ||
           (Own && Own->Blocks.contains(First));
  }

  /// Adds \p S if it is a region, and else searches it. Returns whether it is
  /// one that its neighbours may join.
  bool consider(const clang::Stmt *S) {
    if (!S)
      return false;
    const Room Has = roomAt(S);
    const clang::Stmt *Bare = File->bare(S);
    if (Has != Room::Free || !startsRegion(Bare)) {
      if (Has != Room::Taken)
        search(Bare);
      return false;
    }
    Candidate Own{In, File, {S}};
    const bool HasConverted =
        findUnder(S, [&](const clang::Stmt *At) { return isConverted(At); });
    const bool IsLeft = isa<OMPDirective>(Bare);
    Own.IsImportant =
        !IsLeft && (HasConverted || isa<clang::Expr>(Bare) || hasTimeLoop(S));
    Own.IsLarge = Own.IsImportant || (!IsLeft && depthOf(S) > 2);
    Found.push_back(Own);
    return Unit.Adopts.Auto ? !IsLeft && (hasTimeLoop(S) || depthOf(S) > 2) &&
                                  isWorthSharing(S)
                            : Own.IsImportant;
  }

  /// A deep nest that only fills an array is best left on its own.
  bool isWorthSharing(const clang::Stmt *S) {
    return hasTimeLoop(S) || findUnder(S, [](const clang::Stmt *At) {
             const auto *Sum = dyn_cast<clang::CompoundAssignOperator>(At);
             return Sum && findUnder(Sum->getRHS(),
                                     llvm::IsaPred<clang::ArraySubscriptExpr>);
           });
  }

  /// Large neighbours share a region, and so their data.
  void searchBlock(const clang::CompoundStmt &Block) {
    std::optional<size_t> Open;
    Statements Between;
    for (const clang::Stmt *S : Block.body()) {
      const size_t Before = Found.size();
      if (!consider(S)) {
        if (Found.size() == Before && isa<clang::Expr>(S) &&
            roomAt(S) == Room::Free &&
            !findUnder(S, [](const clang::Stmt *At) { return calleeOf(At); }))
          Between.push_back(S);
        else
          Open.reset();
      } else if (Open && canJoin(Found[*Open], S)) {
        llvm::append_range(Found[*Open].Code, std::exchange(Between, {}));
        Found[*Open].Code.push_back(S);
        Found[*Open].IsImportant |= Found.back().IsImportant;
        Found.pop_back();
      } else {
        Open = Before;
        Between.clear();
      }
    }
  }

  bool canJoin(Candidate Run, const clang::Stmt *Next) const {
    Run.Code.push_back(Next);
    const auto [First, Last] = tokensOf(Run);
    return File->Text.canRepeat(File->Tokens.text(First, Last));
  }

  void search(const clang::Stmt *S) {
    if (const auto *Block = dyn_cast<clang::CompoundStmt>(S)) {
      searchBlock(*Block);
    } else if (const auto *If = dyn_cast<clang::IfStmt>(S)) {
      consider(If->getThen());
      consider(If->getElse());
    } else if (isLoop(S) || isa<clang::SwitchCase, clang::LabelStmt>(S)) {
      consider(bodyOf(S));
    } else if (const auto *Switch = dyn_cast<clang::SwitchStmt>(S)) {
      search(Switch->getBody());
    } else if (isa<clang::CXXTryStmt>(S)) {
      search(*S->child_begin());
    }
  }

  /// Two threads that map overlapping sections would end the program.
  void findThreaded() {
    bool StartsThreads = false;
    for (const FunctionDecl *F : Unit.Uses.AllFunctions)
      descendInto(F->getBody(), [&](const clang::Stmt *S) {
        if (isa<OMPDirective>(S) || isConverted(S))
          reach(S, Threaded);
        StartsThreads |= startsThread(S);
        return true;
      });
    for (const FunctionDecl *F : Unit.Uses.AllFunctions) {
      const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
      const bool IsIndirect =
          Unit.Uses.PointedTo.contains(F->getCanonicalDecl()) ||
          (Method && (Method->isVirtual() ||
                      Method->getOverloadedOperator() == clang::OO_Call));
      if (((StartsThreads && IsIndirect) ||
           (!Unit.Others.Threaded.empty() && !F->isDependentContext() &&
            Unit.Calls.isOwn(*F) &&
            llvm::is_contained(Unit.Others.Threaded,
                               Unit.Calls.symbolOf(*F)))) &&
          Threaded.insert(F))
        reach(F->getBody(), Threaded);
    }
    if (StartsThreads)
      for (const FunctionDecl *F : Unit.Uses.PointedTo)
        if (!F->hasBody() && Unit.Calls.isOwn(*F))
          Threaded.insert(F);
  }

  static bool startsThread(const clang::Stmt *S) {
    const auto *New = dyn_cast<clang::CXXConstructExpr>(S);
    const FunctionDecl *F = New ? New->getConstructor() : calleeOf(S);
    if (!F || !(isLibraryCode(*F) || F->isExternC()))
      return false;
    const std::string Name = F->getNameAsString();
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
    return llvm::is_contained(
               {"pthread_create", "thrd_create", "async", "thread", "jthread"},
               Name) ||
           (Method && Name == "join");
  }

  /// What the user's regions call, in this file and in others.
  Functions reachedFromOutside() const {
    Functions Result;
    for (const FunctionDecl *F : Unit.Calls.exported())
      if (Unit.Others.Called.contains(Unit.Calls.symbolOf(*F)) &&
          Result.insert(F))
        reach(F->getBody(), Result);
    for (const auto &[P, Site] : Unit.FileOf(Unit.Tokens.main()).Written)
      if (P->opensRegion())
        for (const clang::Stmt *S : Site.Statements)
          reach(S, Result);
    return Result;
  }

  /// The functions that may also run with no region around them.
  Functions calledOutsideRegions(const Functions &Reached) const {
    llvm::DenseSet<const clang::Stmt *> Covered;
    for (const Candidate &C : Found)
      Covered.insert(C.Code.begin(), C.Code.end());
    Functions Result;
    for (const FunctionDecl *F : Unit.Uses.AllFunctions)
      if (!Reached.contains(F) ||
          (!F->isDependentContext() && Unit.Calls.isOwn(*F) &&
           Unit.Others.Called.contains(Unit.Calls.symbolOf(*F))))
        Result.insert(F);
    for (size_t I = 0; I < Result.size(); ++I)
      descendInto(Result[I]->getBody(), [&](const clang::Stmt *S) {
        if (const FunctionDecl *F = calleeOf(S); F && Reached.contains(F))
          Result.insert(F);
        return !Covered.contains(S);
      });
    return Result;
  }

  const WrittenUnit &Unit;
  bool IsSummary;
  /// The function that is being searched.
  const FunctionDecl *In = nullptr;
  const ParsedFile *File = nullptr;
  const Sites *Written = nullptr;
  std::vector<Candidate> Found;
  Functions Threaded;
  llvm::DenseMap<const FunctionDecl *, bool> Busy;
};

} // namespace

std::vector<Pragma> inferRegions(const WrittenUnit &Unit) {
  return Finder(Unit, /*IsSummary=*/false).pragmas();
}

void summarizeInference(const WrittenUnit &Unit, FileCalls &Into) {
  Finder(Unit, /*IsSummary=*/true).summarize(Into);
}

} // namespace looplift
