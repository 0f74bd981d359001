// Directives that stand ahead of a loop, and their clauses.
#include "Construct.h"
#include "clang/AST/DeclOpenMP.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::isa;
namespace omp = llvm::omp;

bool Construct::refuse(const clang::Stmt *At, const Remark &What) {
  Why = {What, {{File.Tokens.offset(At->getBeginLoc()), "that happens here"}}};
  return false;
}

bool Construct::refuseDirective(const OMPDirective &D) {
  const llvm::StringRef Name =
      omp::getOpenMPDirectiveName(D.getDirectiveKind());
  return refuse(&D, isa<clang::OMPCriticalDirective>(D)
                        ? "it takes a lock, with 'omp critical'"
                        : "it has an 'omp " + Name.str() +
                              "' that is not converted");
}

bool Construct::isFreeOfThreads(const clang::Stmt *Code) {
  const std::optional<Reason> Tie = whyTiedToThreads(Code, File, Answered);
  Why = Tie.value_or(Reason{});
  return !Tie;
}

static std::string onOneLine(llvm::StringRef Text) {
  static const llvm::Regex Break("[ \t]*\\\\?\r?\n[ \t]*");
  std::string Result = Text.str();
  while (Break.match(Result))
    Result = Break.sub(" ", Result);
  return Result;
}

std::string Construct::textOf(const OMPDirective &D) const {
  return onOneLine(
      File.Text.Source.slice(File.Tokens.pragmaText(D.getBeginLoc())));
}

std::string Construct::textOf(const clang::OMPClause &C) const {
  const TokenLog &Tokens = File.Tokens;
  if (C.getBeginLoc().isFileID() && C.getEndLoc().isFileID() &&
      Tokens.isInFile(C.getBeginLoc())) {
    const llvm::StringRef Text = File.Text.Source.slice(
        {Tokens.offset(C.getBeginLoc()), Tokens.offset(C.getEndLoc()) + 1});
    if (Text.ends_with(")"))
      return onOneLine(Text);
  }
  std::string Printed;
  llvm::raw_string_ostream OS(Printed);
  // The printer changes nothing, but does not say so.
  clang::OMPClausePrinter(OS, File.Context.getPrintingPolicy())
      .Visit(const_cast<clang::OMPClause *>(&C));
  return Printed;
}

bool Construct::setAside(const OMPDirective &D, ConvertedDirective::Kind Is,
                         const clang::Stmt *Statement, std::string OnHost) {
  const TokenLog &Tokens = File.Tokens;
  if (!Tokens.isInFile(D.getBeginLoc()))
    return refuse(&D, "its directives are in more than one file");
  ConvertedDirective Own{Is,
                         Tokens.offset(Top.getBeginLoc()),
                         Tokens.pragmaText(D.getBeginLoc()),
                         {},
                         std::move(OnHost)};
  if (Statement)
    if (const auto Range = File.tokensOf(Statement);
        Range && Tokens.standAlone(Range->first, Range->second))
      Own.Statement = Tokens.text(Range->first, Range->second);
  if (Tokens.hasTokensIn(Own.Directive) || (Statement && Own.Statement.empty()))
    return refuse(&D, "its directive shares a macro with other code");
  Result.Directives.push_back(std::move(Own));
  return true;
}

static std::optional<ReductionOp>
operatorOf(const clang::OMPReductionClause &C) {
  const std::string Name = C.getNameInfo().getAsString();
  llvm::StringRef Word = Name;
  Word.consume_front("operator");
  for (unsigned I = 0; I <= static_cast<unsigned>(ReductionOp::BitXor); ++I)
    if (spelling(static_cast<ReductionOp>(I)) == (Word == "-" ? "+" : Word))
      return static_cast<ReductionOp>(I);
  return std::nullopt;
}

bool Construct::addCopy(const clang::VarDecl &V, const OMPDirective &D,
                        Claim &Into) {
  if (assigns(statementOf(D), V) && isReadPast(V, D, *In, File, Uses))
    return refuse(&D, "it has its own " + quote(V.getName()) +
                          ", and the value from before it is read afterwards");
  Into.Loop.PerThread.push_back(V.getNameAsString());
  return true;
}

bool Construct::addClause(const OMPDirective &D, const clang::OMPClause &C,
                          Claim &Into) {
  const omp::Clause Kind = C.getClauseKind();
  const bool IsOnDevice =
      clang::isOpenMPTargetExecutionDirective(D.getDirectiveKind()) ||
      clang::isOpenMPTargetDataManagementDirective(D.getDirectiveKind());
  auto Unconverted = [&] {
    return refuse(&D, "its clause " + quote(textOf(C)) + " is not converted");
  };
  if (const auto *Map = dyn_cast<clang::OMPMapClause>(&C)) {
    if (llvm::any_of(Map->getMapTypeModifiers(), [](auto Modifier) {
          return Modifier != clang::OMPC_MAP_MODIFIER_unknown;
        }))
      return Unconverted();
    for (const clang::Expr *Item : Map->varlists())
      if (const clang::VarDecl *V = RootOf(Item).Var;
          V && Map->getMapType() == clang::OMPC_MAP_to)
        Into.Loop.InOnly.push_back(V->getNameAsString());
    return true;
  }
  // These choose how iterations are run, and change no result.
  if (llvm::is_contained(
          {omp::OMPC_shared, omp::OMPC_default, omp::OMPC_collapse,
           omp::OMPC_schedule, omp::OMPC_dist_schedule, omp::OMPC_num_threads,
           omp::OMPC_num_teams, omp::OMPC_thread_limit, omp::OMPC_proc_bind,
           omp::OMPC_simdlen, omp::OMPC_aligned, omp::OMPC_nontemporal,
           omp::OMPC_order, omp::OMPC_bind, omp::OMPC_copyprivate},
          Kind) ||
      (!IsOnDevice &&
       llvm::is_contained({omp::OMPC_if, omp::OMPC_nowait}, Kind)))
    return true;
  const auto *Sum = dyn_cast<clang::OMPReductionClause>(&C);
  const auto *Last = dyn_cast<clang::OMPLastprivateClause>(&C);
  const std::optional<ReductionOp> Op = Sum ? operatorOf(*Sum) : std::nullopt;
  if (Sum    ? !Op || Sum->getModifier() != clang::OMPC_REDUCTION_unknown
      : Last ? Last->getKind() != clang::OMPC_LASTPRIVATE_unknown
             : Kind != omp::OMPC_private && Kind != omp::OMPC_firstprivate)
    return Unconverted();
  for (const clang::Stmt *Child : C.children()) {
    const auto *Item = llvm::cast<clang::Expr>(Child);
    const clang::VarDecl *V = RootOf(Item).Var;
    const bool IsNumber =
        Item->getType().getNonReferenceType()->isArithmeticType();
    // The analysis finds a member's reduction by itself.
    if (!V || isa<clang::OMPCapturedExprDecl>(V)) {
      if (!Op || !IsNumber || IsOnDevice)
        return Unconverted();
      continue;
    }
    if ((Op && V->getType().getNonReferenceType()->isRecordType() &&
         !valueType(V->getType(), File.Context).IsComplex) ||
        (IsOnDevice && Kind == omp::OMPC_firstprivate && !IsNumber))
      return Unconverted();
    if (Op || Last)
      Into.Loop.PerThread.push_back(V->getNameAsString());
    else if (!llvm::is_contained(listedIn(D, omp::OMPC_lastprivate), V) &&
             !addCopy(*V, D, Into))
      return false;
    if (Op)
      Into.Reductions.emplace_back(*Op, V->getNameAsString());
    else if (Kind == omp::OMPC_private)
      Into.Private.push_back(V->getNameAsString());
  }
  return true;
}

bool Construct::addClauses(const OMPDirective &D, Claim &Into) {
  return llvm::all_of(D.clauses(), [&](const clang::OMPClause *C) {
    return C->isImplicit() || addClause(D, *C, Into);
  });
}

bool Construct::loop(Directives Chain, Claim Own, ConvertedDirective::Kind Is,
                     const std::string &OnHost) {
  const OMPDirective &D = *Chain.back();
  const clang::Stmt *Loop = statementOf(D);
  for (const OMPDirective *Each : Chain)
    if (!addClauses(*Each, Own) ||
        !setAside(*Each, Is, Loop,
                  Each == Chain.front() || OnHost.empty() ? OnHost
                                                          : textOf(*Each)))
      return false;
  if (!isFreeOfThreads(Loop))
    return false;
  Own.At = File.Tokens.offset(D.getBeginLoc());
  Own.Loop.Construct = File.Tokens.offset(Top.getBeginLoc());
  Own.Loop.IsSimd = isa<clang::OMPSimdDirective>(D);
  const unsigned Depth =
      llvm::cast<clang::OMPLoopDirective>(D).getLoopsNumber();
  std::vector<const clang::Stmt *> Nest{Loop};
  for (; Nest.size() < Depth; Nest.push_back(unbraced(bodyOf(Nest.back()))))
    if (!isLoop(unbraced(bodyOf(Nest.back()))))
      return refuse(&D, "the loops that it collapses are not perfectly nested");
  for (const clang::Stmt *Level : Nest) {
    const clang::VarDecl *Counter = steppedBy(Level);
    if (!Counter || llvm::is_contained(Own.Loop.PerThread, Counter->getName()))
      continue;
    // After `simd`, a counter has its last value.
    if (clang::isOpenMPSimdDirective(D.getDirectiveKind()))
      Own.Loop.PerThread.push_back(Counter->getNameAsString());
    else if (addCopy(*Counter, D, Own))
      Own.Private.push_back(Counter->getNameAsString());
    else
      return false;
  }
  if (!Own.Loop.Directives.empty())
    Own.Collapse = Depth;
  if (!insideLoop(bodyOf(Nest.back()), Own))
    return false;
  for (const clang::Stmt *Level : Nest) {
    const std::optional<unsigned> First =
        File.Tokens.indexOf(Level->getBeginLoc());
    if (!First)
      return refuse(Level, "its loops are in more than one file");
    Result.Claims[*First] = Own;
    Own.Loop.Directives.clear();
    Own.Collapse = 0;
  }
  return true;
}

static bool isUpdate(const clang::OMPAtomicDirective &D) {
  return llvm::all_of(D.clauses(), [](const clang::OMPClause *C) {
    return llvm::is_contained({omp::OMPC_update, omp::OMPC_relaxed,
                               omp::OMPC_seq_cst, omp::OMPC_hint},
                              C->getClauseKind());
  });
}

bool Construct::insideLoop(const clang::Stmt *Body, const Claim &Outer) {
  const bool IsInKernel =
      clang::isOpenMPTargetExecutionDirective(Top.getDirectiveKind()) ||
      isa<clang::OMPTargetDataDirective>(Top);
  const auto Is = IsInKernel ? ConvertedDirective::Kind::InKernel
                             : ConvertedDirective::Kind::Inner;
  bool Succeeded = true;
  descendInto(Body, [&](const clang::Stmt *S) {
    const auto *D = dyn_cast<OMPDirective>(S);
    if (!D || !Succeeded)
      return Succeeded;
    const auto *Atomic = dyn_cast<clang::OMPAtomicDirective>(D);
    if (Atomic && isUpdate(*Atomic)) {
      Succeeded = setAside(*D, Is, statementOf(*D), textOf(*D));
      if (const auto Range = File.tokensOf(statementOf(*D)))
        Result.Atomics.insert(Range->first);
    } else if (isa<clang::OMPSimdDirective, clang::OMPParallelForDirective,
                   clang::OMPParallelForSimdDirective,
                   clang::OMPGenericLoopDirective>(D)) {
      Claim Own;
      Own.Loop.PerThread = Outer.Loop.PerThread;
      Succeeded = loop(D, Own, Is, textOf(*D));
    } else {
      Succeeded = Atomic ? refuse(D, "its 'omp atomic' is more than an update")
                         : refuseDirective(*D);
    }
    return false;
  });
  return Succeeded;
}

bool Construct::kernel(const OMPDirective &First, const OMPDirective *Data) {
  std::vector<const OMPDirective *> Chain{&First};
  while (!isa<clang::OMPLoopDirective>(Chain.back())) {
    const auto *Next = llvm::dyn_cast_or_null<OMPDirective>(
        unbraced(statementOf(*Chain.back())));
    if (!Next)
      return refuse(Chain.back(), "its 'target' construct is more than a loop");
    Chain.push_back(Next);
  }
  Claim Own;
  std::vector<const clang::VarDecl *> Spelled;
  for (const OMPDirective *D : Chain) {
    std::string Text = "#pragma omp " +
                       omp::getOpenMPDirectiveName(D->getDirectiveKind()).str();
    for (const clang::OMPClause *C : D->clauses())
      if (!C->isImplicit() &&
          !isa<clang::OMPMapClause, clang::OMPDefaultClause>(C))
        Text += " " + textOf(*C);
    Own.Loop.Directives.push_back(std::move(Text));
    for (const omp::Clause Kind :
         {omp::OMPC_reduction, omp::OMPC_lastprivate, omp::OMPC_map})
      llvm::append_range(Spelled, listedIn(*D, Kind));
  }
  // What a kernel assigns without a map stays on the device.
  const clang::Stmt *Loop = statementOf(*Chain.back());
  if (findUnder(Loop,
                [&](const clang::Stmt *S) {
                  const clang::VarDecl *V =
                      targetOf(S) ? namedVariable(targetOf(S)) : nullptr;
                  Claim Unused;
                  return V && V != steppedBy(Loop) &&
                         V->getType()->isScalarType() &&
                         !llvm::is_contained(Spelled, V) &&
                         !addCopy(*V, First, Unused);
                }) ||
      (Data && !addClauses(*Data, Own)))
    return false;
  // Under `target data`, the directives alone would not find their arrays.
  return loop(Chain, Own, ConvertedDirective::Kind::Loop,
              Data ? "" : textOf(First));
}

bool Construct::dataRegion() {
  const clang::Stmt *Body = statementOf(Top);
  std::vector<const clang::Stmt *> List{Body};
  if (const auto *Block = dyn_cast<clang::CompoundStmt>(Body))
    List.assign(Block->body_begin(), Block->body_end());
  if (const auto Range = File.tokensOf(Body))
    Result.Blocks.insert(Range->first);
  return setAside(Top, ConvertedDirective::Kind::Team) &&
         llvm::all_of(List, [&](const clang::Stmt *S) {
           const auto *D = dyn_cast<OMPDirective>(S);
           return D && clang::isOpenMPTargetExecutionDirective(
                           D->getDirectiveKind())
                      ? kernel(*D, &Top)
                      : refuse(S, "its 'target data' holds host code too");
         });
}

bool Construct::convert(bool IsInBlock) {
  if (isa<clang::OMPParallelForDirective, clang::OMPParallelForSimdDirective,
          clang::OMPParallelGenericLoopDirective, clang::OMPSimdDirective>(Top))
    return loop(&Top, {}, ConvertedDirective::Kind::Loop, textOf(Top));
  if (isa<clang::OMPParallelDirective>(Top))
    return team(IsInBlock);
  if (isa<clang::OMPTargetDataDirective>(Top))
    return dataRegion();
  if (clang::isOpenMPTargetExecutionDirective(Top.getDirectiveKind()))
    return kernel(Top, nullptr);
  if (isa<clang::OMPForDirective, clang::OMPForSimdDirective>(Top))
    return refuse(&Top, "its threads are those of a caller, which is not "
                        "converted");
  return refuseDirective(Top);
}

} // namespace looplift
