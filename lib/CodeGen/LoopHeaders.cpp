// Writes the headers of a kernel's loops in the form that OpenMP accepts.
#include "Kernels.h"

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

std::string newHeader(const Stmt &L, Code &Before, bool IsWide) {
  const InductionInfo &C = *L.counting();
  const Variable &Counter = *C.Counter->Var;
  auto Spell = [&](const Expr &E, const char *Role) {
    if (!isLoaded(E) && (!L.loop().IsRebuilt || E.constant()))
      return toC(E);
    // The host reads its own memory, which the device may not have.
    std::string Name = identifier(Role, Counter.Name);
    Before += "const long " + Name + " = " + toC(E) + ";";
    return Name;
  };
  const std::string Start = Spell(C.Start, "looplift_start_of_");
  const std::string Test =
      testText(L, [&](const Expr &E) { return Spell(E, "looplift_end_of_"); });
  const std::string Step = withoutAssumptions(C.Stride) == 1
                               ? (C.Downward ? "--" : "++") + Counter.Name
                               : Counter.Name + (C.Downward ? " -= " : " += ") +
                                     Spell(C.Stride, "looplift_step_of_");
  return llvm::formatv("for ({0}{1} = {2}; {3}; {4})",
                       IsWide                 ? "long "
                       : !isOuter(Counter, L) ? Counter.Type.Name + " "
                                              : "",
                       Counter.Name, Start, Test, Step);
}

/// The header of \p L in the form that OpenMP wants.
static std::string headerText(const SourceText &Source, const Stmt &L,
                              Span Part) {
  const Loop &Form = L.loop();
  std::string Result;
  unsigned Done = Part.Begin;
  auto Replace = [&](Span Old, const std::string &New) {
    if (Old.empty() || !Part.covers(Old))
      return;
    Result += Source.slice({Done, Old.Begin}).str() + New;
    Done = Old.End;
  };
  const llvm::StringRef Braced = Source.slice(Form.BracedStart);
  const llvm::StringRef Start =
      Braced.drop_front(Braced.empty() ? 0 : 1).rsplit('}').first.trim();
  Replace(Form.BracedStart, " = " + (Start.empty() ? "0" : Start.str()));
  Replace(Form.IrregularTest,
          testText(L, [](const Expr &E) { return toC(E); }));
  return Result + Source.slice({Done, Part.End}).str();
}

void replaceHeader(Edits &Text, const Stmt &L, const std::string &Header) {
  for (const Span Hint : L.loop().Hints)
    Text.remove(Hint);
  Text.replace(L.loop().Header, Header);
}

void moveHeader(const SourceText &Source, Edits &Text, const Stmt &At,
                const Stmt &As) {
  if (&At != &As)
    return replaceHeader(Text, At, headerText(Source, As, As.loop().Header));
  for (const Span Hint : At.loop().Hints)
    Text.remove(Hint);
  for (const Span Part : {At.loop().BracedStart, At.loop().IrregularTest})
    if (!Part.empty())
      Text.replace(Part, headerText(Source, At, Part));
}

std::string alignedHeader(const Kernel &K, bool IsWide) {
  const Stmt &Row = *K.Aligned->Loop;
  return headerBetween(Row, "looplift_left", "looplift_right",
                       Row.loop().DeclaresCounter, IsWide);
}

std::string alignedParts(const Kernel &K, const Interval &Row) {
  const auto [Along, Store] = *K.Aligned;
  return format(
      "for (long looplift_left = {0}, looplift_right = "
      "LOOPLIFT_ALIGNED({2}, looplift_left, {1}); looplift_left < "
      "(long)({1}); looplift_left = looplift_right, looplift_right = {1})",
      toC(Row.First), toC(Row.Last + 1),
      elementAt(*Store, {{Along, local("looplift_left")}}));
}

} // namespace looplift
