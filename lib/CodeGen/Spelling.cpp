// Names, elements and small statements, as generated code has them.
#include "Context.h"

namespace looplift {

std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name) {
  std::string Result = Prefix.str();
  for (const char C : Name)
    Result += llvm::isASCII(C) && !llvm::isAlnum(C) ? '_' : C;
  return Result;
}

std::string literal(llvm::StringRef Text) {
  std::string Result = "\"";
  for (const unsigned char C : Text)
    if (llvm::isPrint(C) && !llvm::StringRef("\"\\?").contains(C))
      Result += static_cast<char>(C);
    else
      Result += format("\\{0}{1}{2}", C / 64, C / 8 % 8, C % 8);
  return Result + '"';
}

std::string siteText(const Module &File, unsigned At) {
  return format("{0}, {1}", literal(File.Source.path()), File.Source.line(At));
}

std::string localName(const Variable &V) {
  return V.Name.substr(V.Name.rfind(':') + 1);
}

std::string subscripted(std::string Name, llvm::ArrayRef<Expr> Subscripts,
                        ExprPrinter Print) {
  for (const Expr &Subscript : Subscripts)
    Name += "[" + Print(Subscript) + "]";
  return Name;
}

std::string firstElement(const std::string &Name, const Variable &V) {
  return subscripted(Name, std::vector<Expr>(V.rank()));
}

ListItem sectionItem(const std::string &Name, const Variable &Array,
                     const Interval &Bounds, ExprPrinter Print) {
  ListItem Item(Name, &Array);
  Item.Dimensions = {{Print(Bounds.First), Print(Bounds.length())}};
  for (const Expr &Length :
       Array.HasClassRows ? std::vector<Expr>{} : Array.RowShape)
    Item.Dimensions.emplace_back("0", Print(Length));
  return Item;
}

std::string sectionText(const std::string &Name, const Variable &Array,
                        const Interval &Bounds, ExprPrinter Print) {
  return sectionItem(Name, Array, Bounds, Print).text();
}

ListItem elementItem(const std::string &Name, const Variable &Array,
                     llvm::ArrayRef<Expr> Subscripts) {
  ListItem Item(Name, &Array);
  for (const Expr &Subscript : Subscripts)
    Item.Dimensions.emplace_back(toC(withoutAssumptions(Subscript)), "1");
  return Item;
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

bool hasText(const Respellings &Elements, const Access &A) {
  return llvm::any_of(llvm::make_first_range(Elements), [&](const Access *Old) {
    return Old == &A || (!A.InMacro && Old->Lvalue == A.Lvalue);
  });
}

void respell(Edits &Text, const Respellings &Elements) {
  MacroEdits InMacros;
  for (const auto &[A, New] : Elements)
    if (A->InMacro)
      InMacros[A->InMacro.get()].try_emplace(A->InExpansion.Begin,
                                             A->InExpansion.End, New);
    else
      Text.replace(A->Lvalue, New);
  writeOut(Text, InMacros);
}

void writeOut(Edits &Text, const MacroEdits &InMacros) {
  for (const auto &[Macro, Own] : InMacros) {
    std::string Written;
    unsigned Done = 0;
    for (const auto &[Begin, Change] : Own)
      if (Begin >= Done) {
        Written += Macro->Text.substr(Done, Begin - Done) + Change.second;
        Done = Change.first;
      }
    // Its first and last tokens must not join their neighbours.
    Text.replace(Macro->Use, " " + Written + Macro->Text.substr(Done) + " ");
  }
}

Code quietly(const Code &Body) {
  Code Result = "#pragma GCC diagnostic push";
  for (const char *Warning :
       {"unused-variable", "unused-but-set-variable", "uninitialized", "shadow",
        "missing-field-initializers", "pedantic", "conversion"})
    Result += format("#pragma GCC diagnostic ignored \"-W{0}\"", Warning);
  return {Result, Body, "#pragma GCC diagnostic pop"};
}

Code original(StmtRun Run, const Edits &Text) {
  if (!Run.First->spelling().IsExpression)
    return Text.of(Run.text());
  return {Run.First->loop().Library->Result->Name + " =",
          Edits().of(Run.text(), ";")};
}

Code asWritten(const Module &File, StmtRun Run) {
  Edits Text;
  for (const ConvertedDirective &Each : llvm::reverse(File.Converted))
    if (Run.text().covers(Each.Statement) && !Each.OnHost.empty())
      Text.wrap(Each.Statement, {Each.OnHost, hole()});
  return original(Run, Text);
}

Code constantsCheck(const RegionContext &In) {
  std::vector<std::string> Tests;
  for (const auto &[Name, Number] : In.Of.Constants)
    Tests.push_back(format("({0}) == {1}", Name, Number));
  return only(
      !Tests.empty(),
      format("{0}({1}, \"run looplift again for these values\");",
             In.File.IsCxx ? "static_assert" : "__extension__ _Static_assert",
             llvm::join(Tests, " && ")));
}

Code keepingErrno(const RegionContext &In, const Code &Body) {
  if (!In.Of.KeepsErrno || Body.empty())
    return Body;
  return block({"const int looplift_errno_before = LOOPLIFT_ERRNO;", Body,
                "LOOPLIFT_ERRNO = looplift_errno_before;"});
}

} // namespace looplift
