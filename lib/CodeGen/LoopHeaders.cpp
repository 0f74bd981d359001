// Writes the headers of a kernel's loops in the form that OpenMP accepts.
#include "Writer.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

/// The test of \p L, with \p Spell applied to its bound.
static std::string
testText(const Stmt &L, llvm::function_ref<std::string(const Expr &)> Spell) {
  const InductionInfo &C = *L.counting();
  const Variable &Counter = *C.Counter->Var;
  // An unsigned counter must not be compared with a negative number.
  Expr Bound = withoutAssumptions(C.Downward ? C.Limit : C.Limit + 1);
  if (const Atom *Only = Bound.atom();
      !Counter.Type.IsSigned && Only && Only->Sym &&
      Only->Sym->Var->Type.Name == Counter.Type.Name &&
      !Only->Sym->Var->LoadedFrom)
    return Counter.Name + (C.Downward ? " >= " : " < ") + Only->Sym->Var->Name;
  if (!Counter.Type.IsSigned)
    Bound = maximum(Bound, 0);
  std::string Limit = Spell(Bound);
  if (!Counter.Type.IsSigned && !Bound.constant())
    Limit = "(" + (Counter.Type.Bits < 32 ? "int" : Counter.Type.Name) + ")(" +
            Limit + ")";
  return Counter.Name + (C.Downward ? " >= " : " < ") + Limit;
}

std::string headerBetween(const Stmt &L, const std::string &First,
                          const std::string &End, bool Declares, bool IsWide) {
  const Variable &Counter = counterOf(L);
  if (IsWide)
    return format("for (long {0} = {1}; {0} < {2}; ++{0})", Counter.Name, First,
                  End);
  // An empty range may lie outside the counter's type.
  const std::string Last = Counter.Type.IsSigned && Counter.Type.Bits >= 32
                               ? End
                               : format("looplift_max({0}, {1})", First, End);
  return format("for ({0}{1} = ({2})({3}); {1} < ({2})({4}); ++{1})",
                Declares ? Counter.Type.Name + " " : "", Counter.Name,
                Counter.Type.Name, First, Last);
}

std::string counterAt(const Stmt &L, const std::string &Value, bool IsWide) {
  return format("{0} {1} __attribute__((unused)) = ({0})({2});",
                IsWide ? "long" : counterOf(L).Type.Name, counterOf(L).Name,
                Value);
}

std::string newHeader(const Stmt &L, Lines &Before, bool IsWide) {
  const InductionInfo &C = *L.counting();
  const Variable &Counter = *C.Counter->Var;
  auto Spell = [&](const Expr &E, const char *Role) {
    if (!E.anySymbol([](const Symbol &S) { return S.Var->LoadedFrom; }))
      return toC(E);
    // The host reads its own memory, which the device may not have.
    std::string Name = identifier("looplift_", Counter.Name) + Role;
    Before.emplace_back("const long " + Name + " = " + toC(E) + ";");
    return Name;
  };
  const std::string Start = Spell(C.Start, "_start");
  const std::string Test =
      testText(L, [&](const Expr &E) { return Spell(E, "_end"); });
  const std::string Step = withoutAssumptions(C.Stride) == 1
                               ? (C.Downward ? "--" : "++") + Counter.Name
                               : Counter.Name + (C.Downward ? " -= " : " += ") +
                                     Spell(C.Stride, "_step");
  return llvm::formatv("for ({0}{1} = {2}; {3}; {4})",
                       IsWide                     ? "long "
                       : L.loop().DeclaresCounter ? Counter.Type.Name + " "
                                                  : "",
                       Counter.Name, Start, Test, Step);
}

/// The header of \p L in the form that OpenMP wants.
std::string Writer::headerText(const Stmt &L, Span Part) const {
  const Loop &Form = L.loop();
  std::string Result;
  unsigned Done = Part.Begin;
  auto Replace = [&](Span Old, const std::string &New) {
    if (Old.empty() || !Part.covers(Old))
      return;
    Result += File.Source.slice({Done, Old.Begin}).str() + New;
    Done = Old.End;
  };
  const llvm::StringRef Braced = File.Source.slice(Form.BracedStart);
  const llvm::StringRef Start =
      Braced.drop_front(Braced.empty() ? 0 : 1).rsplit('}').first.trim();
  Replace(Form.BracedStart, " = " + (Start.empty() ? "0" : Start.str()));
  Replace(Form.IrregularTest,
          testText(L, [](const Expr &E) { return toC(E); }));
  return Result + File.Source.slice({Done, Part.End}).str();
}

void Writer::replaceHeader(const Stmt &L, const std::string &Header) {
  for (const Span Hint : L.loop().Hints)
    Text.remove(Hint);
  if (Header.empty())
    Text.remove(L.loop().Header);
  else
    Text.replace(L.loop().Header, Header);
}

std::string Writer::alignRows(const Kernel &K, const Expr &First,
                              const Expr &End, bool IsWide, Lines &Using) {
  Used.add(Helper::Aligned);
  const auto [Row, Store] = *K.Aligned;
  Using.emplace_back(format(
      "for (long looplift_left = {0}, looplift_right = LOOPLIFT_ALIGNED({2}, "
      "looplift_left, {1}); looplift_left < (long)({1}); looplift_left = "
      "looplift_right, looplift_right = {1})",
      toC(First), toC(End),
      elementAt(*Store, {{Row, local("looplift_left")}})));
  Text.surround(K.Nest.back()->spelling().Text, {Using.back()}, {});
  return headerBetween(*Row, "looplift_left", "looplift_right",
                       Row->loop().DeclaresCounter, IsWide);
}

/// Gives the loop \p At the header of \p As. Without \p Before, it is inside a
/// kernel's body.
std::string Writer::rewriteHeader(const Stmt &At, const Stmt &As,
                                  Lines *Before) {
  if (Before && (needsNewHeader(As) || isNarrowed(As))) {
    std::string Header = newHeader(As, *Before);
    replaceHeader(At, Header);
    return Header;
  }
  for (const Span Hint : At.loop().Hints)
    Text.remove(Hint);
  if (&At != &As)
    Text.replace(At.loop().Header, headerText(As, As.loop().Header));
  else
    for (const Span Part : {At.loop().BracedStart, At.loop().IrregularTest})
      if (!Part.empty())
        Text.replace(Part, headerText(At, Part));
  return {};
}

} // namespace looplift
