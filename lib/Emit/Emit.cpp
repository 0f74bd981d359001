#include "Writer.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name) {
  std::string Result = Prefix.str();
  for (const char C : Name)
    Result += llvm::isASCII(C) && !llvm::isAlnum(C) ? '_' : C;
  return Result;
}

std::string clause(llvm::StringRef Opening, llvm::ArrayRef<std::string> Items) {
  return Items.empty() ? ""
                       : " " + Opening.str() + llvm::join(Items, ", ") + ")";
}

static std::string dimension(const Expr &First, const Expr &Length) {
  return "[" + toC(First) + ":" + toC(Length) + "]";
}

std::string sectionText(const std::string &Name, const Variable &Array,
                        const Interval &Bounds) {
  std::string Result = Name + dimension(Bounds.First, Bounds.length());
  for (const Expr &Length : Array.RowShape)
    Result += dimension(0, Length);
  return Result;
}

std::string elementText(const std::string &Name,
                        llvm::ArrayRef<Expr> Subscripts) {
  std::string Result = Name;
  for (const Expr &Subscript : Subscripts)
    Result += dimension(withoutProvisos(Subscript), 1);
  return Result;
}

std::string emit(const Module &File, llvm::ArrayRef<RegionPlan> Plans,
                 bool LineDirectives) {
  Editor Text(File, LineDirectives || File.UsesLineNumbers);
  Helpers Used;
  for (const RegionPlan &Plan : Plans)
    for (const Residency &R : Plan.Data.Residencies)
      Writer(File, *Plan.Of, R, Text, Used).write();
  Text.prepend(Used.text());
  return Text.result();
}

} // namespace looplift
