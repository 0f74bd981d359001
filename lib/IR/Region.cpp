#include "looplift/IR/Region.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

Variable &Region::addVariable(Variable V) {
  V.Id = Variables.size();
  Variable &Added = Variables.emplace_back(std::move(V));
  Added.Initial = &addSymbol(Added, nullptr);
  return Added;
}

Symbol &Region::addSymbol(const Variable &V, const Stmt *DefinedAt) {
  Symbols.push_back({static_cast<unsigned>(Symbols.size()), &V, DefinedAt});
  return Symbols.back();
}

bool isOpenMPKeyword(llvm::StringRef Word) {
  return llvm::is_contained(
      {"alloc",    "atomic",    "cleanup", "collapse", "data",   "distribute",
       "dynamic",  "enter",     "from",    "link",     "map",    "nowait",
       "parallel", "reduction", "release", "schedule", "simd",   "single",
       "target",   "teams",     "to",      "tofrom",   "unused", "update"},
      Word);
}

void forEachWord(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef)> Visit) {
  auto IsLetter = [](char C) {
    return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
  };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    const llvm::StringRef Word = Text.take_while(IsLetter);
    Visit(Word);
    Text = Text.drop_front(Word.size());
  }
}

std::string Region::inUserTerms(llvm::StringRef Text) const {
  std::string Result;
  const char *Done = Text.begin();
  forEachWord(Text, [&](llvm::StringRef Word) {
    const auto Found = llvm::find_if(Variables, [&](const Variable &V) {
      return (V.Within || V.StartOf) && !V.IsTemporary && V.Name == Word;
    });
    if (Found != Variables.end()) {
      Result.append(Done, Word.begin())
          .append(Found->Within ? Found->Within->Label : Found->StartOf->Name);
      Done = Word.end();
    }
  });
  return Result.append(Done, Text.end());
}

Remark Region::respell(const Remark &Said) const {
  return Said.mapped([&](llvm::StringRef Text) { return inUserTerms(Text); });
}

static void numberFrom(Stmt &S, unsigned &Next) {
  S.Id = Next++;
  for (const auto &Child : S.Children) {
    Child->Parent = &S;
    numberFrom(*Child, Next);
  }
  S.EndId = Next;
}

void Region::number() {
  unsigned Next = 0;
  numberFrom(*Body, Next);
}

bool Module::canRepeat(Span Text) const {
  unsigned Depth = 0;
  for (auto It = llvm::partition_point(
           Directives, [&](Directive D) { return D.At < Text.Begin; });
       It != Directives.end() && It->At < Text.End; ++It) {
    if (It->Is == Directive::Kind::If)
      ++Depth;
    else if (It->Is == Directive::Kind::Other || Depth == 0)
      return false;
    else if (It->Is == Directive::Kind::Endif)
      --Depth;
  }
  return Depth == 0;
}

static std::string describe(const Place &P) {
  std::string Text = P.Var ? P.Var->Name : "?";
  for (const Expr &Subscript : P.Subscripts)
    Text += "[" + toFormula(Subscript) + "]";
  return Text + P.Field;
}

static bool isInHeader(const Stmt &S) {
  const Stmt *Up = S.Parent;
  return Up && (Up->as<Loop>() ? &S != &Up->body() : isInHeader(*Up));
}

/// One line for \p S, or none if it would only be noise.
static std::string describe(const Stmt &S) {
  if (const InductionInfo *C = S.counting())
    return "for " + C->Counter->Var->Name + " from " + toFormula(C->Start) +
           (C->Downward ? " down to " : " to ") + toFormula(C->Limit) + " by " +
           toFormula(C->Stride);
  if (const Loop *L = S.as<Loop>())
    return "while " + toFormula(L->Condition);
  if (const Branch *B = S.as<Branch>())
    return "if " + toFormula(B->Condition);
  if (const Effect *E = S.as<Effect>())
    return "effect: " + E->What.text();
  if (S.as<Jump>())
    return "jump";
  const Access *A = S.as<Access>();
  if (!A || (A->At.isVariable() &&
             (A->At.Var->IsTemporary || !A->IsWrite || isInHeader(S))))
    return {};
  std::string Text = (A->IsWrite ? "write " : "read ") + describe(A->At);
  if (A->Reduction)
    Text += " (reduction " + spelling(*A->Reduction).str() + ")";
  return Text;
}

static void print(const Stmt &S, unsigned Depth, llvm::raw_ostream &OS) {
  const std::string Line = describe(S);
  if (!Line.empty())
    OS.indent(2 * Depth++) << Line << '\n';
  for (const auto &Child : S.Children) {
    if (S.as<Branch>() && Child.get() == &S.elseBranch() &&
        !Child->Children.empty())
      OS.indent(2 * (Depth - 1)) << "else\n";
    print(*Child, Depth, OS);
  }
}

void print(const Region &R, llvm::raw_ostream &OS) {
  OS << "region " << R.Name << '\n';
  print(*R.Body, 1, OS);
}

} // namespace looplift
