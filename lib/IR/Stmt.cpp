#include "looplift/IR/Stmt.h"
#include "looplift/IR/Fields.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include <array>

namespace looplift {

bool OpenMPLoop::isPerThread(const Variable &V) const {
  return llvm::is_contained(PerThread, V.root().Name);
}

llvm::StringRef spelling(ReductionOp Op) {
  static constexpr std::array Names{"+",  "*", "min", "max", "&&",
                                    "||", "&", "|",   "^"};
  return Names[static_cast<unsigned>(Op)];
}

Expr distance(const Place &First, const Place &End) {
  if (!First.isElement() || First.Var != End.Var || !End.isElement() ||
      !End.isWhole() ||
      !llvm::equal(llvm::drop_end(First.Subscripts),
                   llvm::drop_end(End.Subscripts)))
    return Expr::unknown();
  return End.Subscripts.back() - First.Subscripts.back();
}

bool fieldsOverlap(llvm::StringRef A, llvm::StringRef B) {
  A.consume_back(ToBase);
  B.consume_back(ToBase);
  if (A.size() > B.size())
    std::swap(A, B);
  return B.consume_front(A) && (B.empty() || B.front() == '.');
}

const Induction *Loop::induction(const Variable *V) const {
  const auto Found = std::ranges::find(Inductions, V, &Induction::Var);
  return Found == Inductions.end() ? nullptr : &*Found;
}

const InductionInfo *Stmt::counting() const {
  const Loop *L = as<Loop>();
  return L && L->Count ? &*L->Count : nullptr;
}

bool Symbol::isCounter() const {
  const InductionInfo *C = DefinedAt ? DefinedAt->counting() : nullptr;
  return C && C->Counter == this;
}

const Spelling &Stmt::spelling() const {
  if (!Source)
    llvm::report_fatal_error("a statement that the user did not write");
  return *Source;
}

std::vector<const Stmt *> StmtRun::statements() const {
  if (First == Last)
    return {First};
  std::vector<const Stmt *> Result;
  const auto &All = First->Parent->Children;
  for (auto It = llvm::partition_point(
           All, [&](const auto &S) { return S->Id < First->Id; });
       It != All.end() && contains(It->get()); ++It)
    Result.push_back(It->get());
  return Result;
}

static const Stmt *findUnder(const Stmt &S,
                             llvm::function_ref<bool(const Stmt &)> Test) {
  if (Test(S))
    return &S;
  for (const auto &Child : S.Children)
    if (const Stmt *Found = findUnder(*Child, Test))
      return Found;
  return nullptr;
}

const Stmt *findIn(StmtRun Run, llvm::function_ref<bool(const Stmt &)> Test) {
  for (const Stmt *S : Run.statements())
    if (const Stmt *Found = findUnder(*S, Test))
      return Found;
  return nullptr;
}

void walk(StmtRun Run, llvm::function_ref<void(const Stmt &)> Visit) {
  findIn(Run, [&](const Stmt &S) {
    Visit(S);
    return false;
  });
}

void descend(StmtRun Run, llvm::function_ref<bool(const Stmt &)> Visit) {
  for (const Stmt *S : Run.statements())
    if (Visit(*S))
      for (const auto &Child : S->Children)
        descend(*Child, Visit);
}

bool mayReachMember(const Access &A, const Variable &V) {
  return V.MayBeInElement && A.At.isElement() &&
         (!A.At.isWhole() || A.Type.AliasKey.empty()) &&
         A.Type.mayAlias(V.ownType()) &&
         (V.Is == Variable::Kind::Scalar || A.Type.HoldsAddress);
}

bool jumpsOutOf(const Stmt &S, StmtRun Run) {
  const Jump *J = S.as<Jump>();
  return J && !Run.contains(J->Target);
}

bool mayNotReturn(StmtRun Code) {
  return findIn(Code, [](const Stmt &S) {
    const Effect *E = S.as<Effect>();
    return E && E->IsOpaque && !E->MayFree;
  });
}

bool mayEndEarly(const Stmt &L) {
  return findIn(L.body(), [&](const Stmt &S) {
    if (const Effect *E = S.as<Effect>())
      return E->MayThrow;
    return jumpsOutOf(S, L.body()) &&
           (S.as<Jump>()->Is != Jump::Kind::Continue ||
            S.as<Jump>()->Target != &L);
  });
}

bool endsProgram(const Stmt &S) {
  if (const Jump *J = S.as<Jump>())
    return J->Is == Jump::Kind::Exit;
  if (const Effect *E = S.as<Effect>())
    return E->Aborts;
  if (S.as<Branch>())
    return endsProgram(S.thenBranch()) && endsProgram(S.elseBranch());
  if (S.as<Loop>())
    return S.loop().runsOnce() && endsProgram(S.body());
  for (const auto &Child : S.Children) {
    if (endsProgram(*Child))
      return true;
    if (findIn(*Child, [&](const Stmt &J) {
          return jumpsOutOf(J, *Child) && J.as<Jump>()->Is != Jump::Kind::Exit;
        }))
      return false;
  }
  return false;
}

std::vector<const Stmt *> statementsOf(const Stmt &L) {
  std::vector<const Stmt *> Found{&L.body()};
  while (Found.size() == 1) {
    const Stmt &Only = *Found.front();
    if (!Only.as<Block>() || (Only.Source && !Only.Source->IsBraced))
      break;
    Found.clear();
    for (const auto &Child : Only.Children)
      Found.push_back(Child.get());
  }
  return Found;
}

bool hasLoop(StmtRun Code) {
  return findIn(Code, [](const Stmt &S) { return S.as<Loop>() != nullptr; });
}

unsigned loopDepth(const Stmt &S) {
  unsigned Deepest = 0;
  for (const auto &Child : S.Children)
    Deepest = std::max(Deepest, loopDepth(*Child));
  return Deepest + (S.as<Loop>() ? 1 : 0);
}

const Stmt *perfectlyNestedLoop(const Stmt &L) {
  const Stmt *S = &L.body();
  while (S->as<Block>() && S->Children.size() == 1)
    S = S->Children.front().get();
  return S->as<Loop>() && S->Source && !S->loop().Library ? S : nullptr;
}

bool needsOwnName(const Variable &V, const Stmt &Code) {
  // Of a call such as memcpy(), only the operands are still in its loop.
  const Algorithm *Call =
      Code.as<Loop>() && Code.loop().Library ? &*Code.loop().Library : nullptr;
  return V.IsUsedQualified || llvm::any_of(V.MeasuredAt, [&](unsigned At) {
           auto Holds = [&](Span Text) { return Text.covers({At, At + 1}); };
           return Call ? llvm::any_of(Call->Operands, Holds)
                       : !Code.Source || Code.spelling().Text.empty() ||
                             Holds(Code.spelling().Text);
         });
}

} // namespace looplift
