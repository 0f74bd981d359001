#include "Nests.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

void respell(Editor &Text, const Respellings &Elements) {
  using Changes = std::map<unsigned, std::pair<unsigned, std::string>>;
  std::map<const Expansion *, Changes> InMacros;
  for (const auto &[A, New] : Elements)
    if (A->InMacro)
      InMacros[A->InMacro.get()].try_emplace(A->InExpansion.Begin,
                                             A->InExpansion.End, New);
    else
      Text.overwrite(A->Lvalue, New);
  for (const auto &[Macro, Own] : InMacros) {
    std::string Written;
    unsigned Done = 0;
    for (const auto &[Begin, Change] : Own)
      if (Begin >= Done) {
        Written += Macro->Text.substr(Done, Begin - Done) + Change.second;
        Done = Change.first;
      }
    // Its first and last tokens must not join their neighbours.
    Text.overwrite(Macro->Use, " " + Written + Macro->Text.substr(Done) + " ");
  }
}

std::string elementAt(const Access &A,
                      llvm::ArrayRef<std::pair<const Stmt *, Expr>> Counters) {
  std::string Text = A.At.Var->Name;
  for (Expr Subscript : A.At.Subscripts) {
    Subscript = withoutAssumptions(Subscript);
    for (const auto &[L, Value] : Counters)
      Subscript = Subscript.substitute(*L->counting()->Counter, Value);
    Text += "[" + toC(Subscript) + "]";
  }
  return Text;
}

Lines quietly() {
  Lines Result{"#pragma GCC diagnostic push"};
  for (const char *Warning : {"unused-variable", "unused-but-set-variable",
                              "uninitialized", "shadow"})
    Result.emplace_back(
        format("#pragma GCC diagnostic ignored \"-W{0}\"", Warning));
  return Result;
}

Lines indented(Lines Code) {
  ptrdiff_t Depth = 0;
  for (Line &L : Code) {
    const llvm::StringRef Text = L.Text;
    if (!L.Copy.empty() || Text.starts_with("#"))
      continue;
    const ptrdiff_t Own = Depth - (Text.starts_with("}") ? 1 : 0);
    Depth += llvm::count(Text, '{') - llvm::count(Text, '}');
    L.Text.insert(0, 2 * std::max<ptrdiff_t>(Own, 0), ' ');
  }
  return Code;
}

} // namespace looplift
