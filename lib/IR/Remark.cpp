#include "looplift/IR/Remark.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

Remark::Remark(std::string Words) {
  if (!Words.empty())
    Pieces.push_back({Piece::Kind::Words, std::move(Words)});
}

Remark quote(llvm::StringRef Name) {
  Remark Result;
  Result.Pieces.push_back({Remark::Piece::Kind::Argument, Name.str()});
  return Result;
}

Remark quoteCallee(llvm::StringRef Function) {
  Remark Result;
  Result.Pieces.push_back({Remark::Piece::Kind::Callee, Function.str()});
  return Result;
}

Remark operator+(Remark First, const Remark &Second) {
  llvm::append_range(First.Pieces, Second.Pieces);
  return First;
}

std::string Remark::text() const {
  std::string Result;
  for (const Piece &Each : Pieces)
    Result += Each.Is == Piece::Kind::Words ? Each.Text : "'" + Each.Text + "'";
  return Result;
}

std::string Remark::kind() const {
  std::string Result;
  for (const Piece &Each : Pieces) {
    if (Each.Is == Piece::Kind::Callee)
      return "it calls '" + Each.Text + "'";
    Result += Each.Is == Piece::Kind::Words ? Each.Text : "'...'";
  }
  return Result;
}

Remark
Remark::mapped(llvm::function_ref<std::string(llvm::StringRef)> Change) const {
  Remark Result = *this;
  for (Piece &Each : Result.Pieces)
    Each.Text = Change(Each.Text);
  return Result;
}

bool Remark::replace(llvm::StringRef Name, llvm::StringRef Words) {
  const auto Found = llvm::find_if(Pieces, [&](const Piece &Each) {
    return Each.Is == Piece::Kind::Argument && Each.Text == Name;
  });
  if (Found == Pieces.end())
    return false;
  *Found = {Piece::Kind::Words, Words.str()};
  return true;
}

} // namespace looplift
