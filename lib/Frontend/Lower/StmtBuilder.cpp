#include "StmtBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift::lowering {

unsigned StmtBuilder::position(const clang::Stmt *S) const {
  if (Stack.inCallee())
    return Stack.firstCall().CallAt;
  if (!S || S->getBeginLoc().isInvalid())
    return Current->At;
  return File.Tokens.offset(
      File.Context.getSourceManager().getFileLoc(S->getBeginLoc()));
}

Stmt &StmtBuilder::append(decltype(Stmt::Node) Node, unsigned At) {
  Stmt &S = *Current->Children.emplace_back(std::make_unique<Stmt>());
  S.Node = std::move(Node);
  S.At = At;
  ++Count;
  return S;
}

Effect &StmtBuilder::effect(const clang::Stmt *S, const Remark &What,
                            Effect E) {
  E.What = Stack.inCallee()
               ? calls(*Stack.firstCall().Function) + ", which " + What
               : What;
  return std::get<Effect>(append(std::move(E), S).Node);
}

Effect &StmtBuilder::throwing(const clang::Stmt *S, const Remark &What) {
  Effect &E = effect(S, What);
  E.MayThrow = File.Text.HasExceptions;
  return E;
}

Effect &StmtBuilder::opaque(const clang::Stmt *S, const Remark &What) {
  Effect &E = throwing(S, What);
  E.IsOpaque = true;
  E.MayFree = llvm::isa<clang::CXXDeleteExpr>(S);
  return E;
}

void StmtBuilder::inside(Stmt &S, Filler Fill) {
  const llvm::SaveAndRestore Block(Current, &S);
  Fill();
}

void StmtBuilder::part(Stmt &Parent, Filler Fill) {
  inside(Parent, [&] { inside(append(Block{}, Parent.At), Fill); });
}

void StmtBuilder::conditionally(Filler Fill) {
  const llvm::SaveAndRestore Under(IsConditional, true);
  Fill();
}

void StmtBuilder::branch(const Expr &Condition, Filler Then, Filler Else) {
  Stmt &Node = append(Branch{Condition}, Current->At);
  part(Node, [] {});
  for (const Filler Arm : {Then, Else})
    conditionally([&] { part(Node, Arm); });
}

void StmtBuilder::maybe(Filler Then) {
  branch(truth(Expr::unknown()), Then, [] {});
}

} // namespace looplift::lowering
