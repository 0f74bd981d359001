// The locals that hold the values of members and of containers' pointers.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace looplift {

Lines defineParts(const Module &File, const Region &Of,
                  llvm::ArrayRef<Line> Code, Helpers &Used,
                  llvm::function_ref<bool(const Variable &)> Test,
                  llvm::function_ref<bool(const Variable &)> IsAssigned) {
  llvm::StringSet<> Words;
  for (const Line &L : Code)
    forEachWord(L.Text, [&](llvm::StringRef Word) { Words.insert(Word); });
  Used.addIf(Words.contains("looplift_member"), Helper::Member);
  Lines Result;
  std::set<std::string> Layouts;
  for (const Variable &V : Of.variables()) {
    if (!V.Within || V.IsObject || !Words.contains(V.Name) || V.IsTemporary ||
        !Test(V))
      continue;
    const Subobject &How = *V.Within;
    Used.addIf(llvm::StringRef(How.Value).contains("looplift_"),
               Helper::Member);
    if (!How.Layout.empty() && Layouts.insert(How.Layout).second)
      Result.emplace_back("static_assert(" + How.Layout +
                          ", \"run looplift again for this class\");");
    // Clang would put the address in a constant pointer straight into a kernel.
    Result.emplace_back(llvm::join_items(
        "", IsAssigned(V) || V.Is != Variable::Kind::Scalar ? "" : "const ",
        File.IsCxx ? "auto " : "__auto_type ", V.Name, " = ", How.Value, ";"));
  }
  return Result;
}

Lines Writer::definitions(llvm::ArrayRef<Line> Code, const Kernel *Assigner) {
  return defineParts(
      File, Of, Code, Used,
      [&](const Variable &V) {
        if (R.Steady.contains(&V))
          Hoisted.insert(&V);
        return !R.Steady.contains(&V);
      },
      [&](const Variable &V) {
        return Assigner && findIn(Assigner->loop(), [&](const Stmt &At) {
                 const Access *A = At.as<Access>();
                 return A && A->IsWrite && A->At.isVariable() &&
                        A->At.Var == &V;
               });
      });
}

Lines defineParts(const Module &File, const Region &Of,
                  llvm::ArrayRef<Line> Code, Helpers &Used) {
  return defineParts(
      File, Of, Code, Used, [](const Variable &) { return true; },
      [](const Variable &) { return false; });
}

Lines rebind(const Region &Of, Span Code, Span Within) {
  std::set<std::string> Names;
  for (const Region::Binding &Each : Of.Bindings)
    if (const Span Declared{Each.DeclaredAt, Each.DeclaredAt + 1};
        Code.covers({Each.UsedAt, Each.UsedAt + 1}) && !Code.covers(Declared) &&
        Within.covers(Declared))
      Names.insert(Each.Name);
  Lines Result;
  for (const std::string &Name : Names)
    Result.emplace_back(format(
        "auto &looplift_bound_{0} = {0}; auto &{0} = looplift_bound_{0};",
        Name));
  return Result;
}

Lines inBlockWith(Lines Definitions, Lines Code) {
  if (Definitions.empty())
    return Code;
  Definitions.insert(Definitions.begin(), "{");
  llvm::append_range(Definitions, Code);
  Definitions.emplace_back("}");
  return Definitions;
}

Lines Writer::withDefinitions(const Lines &Code) {
  return inBlockWith(definitions(Code), Code);
}

} // namespace looplift
