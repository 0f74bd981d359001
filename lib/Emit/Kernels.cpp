#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static std::string localName(const Variable &V) {
  return V.Name.substr(V.Name.rfind(':') + 1);
}

static std::string itemText(const Reduction &R) {
  const Variable &V = *R.At.Var;
  return R.At.isElement()
             ? elementText(V.IsUsedQualified ? V.Name : localName(V),
                           R.At.Subscripts)
             : R.At.Var->Name;
}

static std::string reductionClauses(const LoopFacts &Facts) {
  std::map<ReductionOp, std::vector<std::string>> ByOperator;
  for (const Reduction &R : Facts.Reductions)
    ByOperator[R.Op].push_back(itemText(R));
  std::string Text;
  for (const auto &[Op, Items] : ByOperator)
    Text += clause("reduction(" + spelling(Op).str() + ": ", Items);
  return Text;
}

static std::vector<std::string> namesOf(llvm::ArrayRef<const Variable *> List) {
  std::vector<std::string> Names;
  for (const Variable *V : List)
    Names.push_back(V->Name);
  return Names;
}

std::string Writer::captureClauses(const Launch &L) {
  std::vector<std::string> ByValue;
  std::vector<std::string> To;
  std::vector<std::string> ToFrom;
  std::vector<std::string> Present;
  // Without a map, the last value of a scalar would stay on the device.
  for (const LastValue &Last : L.Of->Facts.LastPrivate)
    if (Last.Var->Is != Variable::Kind::Array)
      ToFrom.push_back(Last.Var->Name);
  for (const Reduction &Sum : L.Of->Facts.Reductions)
    if (L.Of->Shape.Collapse == 0 && Sum.At.isVariable())
      ToFrom.push_back(Sum.At.Var->Name);
  for (const Capture &C : L.Captures) {
    const std::string Name = C.IsShadowed ? localName(*C.Var) : C.Var->Name;
    const Section *Part = R.section(C.Section);
    const bool IsPointer = C.Var->Is == Variable::Kind::Pointer;
    if (!Part) {
      (IsPointer ? ByValue : C.IsWritten ? ToFrom : To).push_back(Name);
    } else if (C.Base) {
      // An empty section at any address inside the mapping finds it.
      Present.push_back(llvm::join_items(
          "", Name, "[(__typeof__(&*", Name, "))&", C.Base->Name, "[",
          firstIndex(*Part), "] - ", Name, ":0]"));
    } else if (C.IsExplicit) {
      Present.push_back(section(*Part, Name));
    }
  }
  return clause("firstprivate(", ByValue) + clause("map(to: ", To) +
         clause("map(tofrom: ", ToFrom) + clause("map(alloc: ", Present);
}

/// The header of \p L in the form that OpenMP wants.
std::string Writer::headerText(const Stmt &L, Span Part) const {
  const Loop &Form = L.loop();
  const Counting &C = *L.counting();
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
  // An unsigned counter must not be compared with a negative number.
  const Variable &Counter = *C.Counter->Var;
  Expr Bound = withoutProvisos(C.Downward ? C.Limit : C.Limit + 1);
  if (!Counter.Type.IsSigned)
    Bound = maximum(Bound, 0);
  std::string Limit = toC(Bound);
  if (!Counter.Type.IsSigned && !Bound.constant())
    Limit = "(unsigned long)(" + Limit + ")";
  Replace(Form.IrregularTest,
          Counter.Name + (C.Downward ? " >= " : " < ") + Limit);
  return Result + File.Source.slice({Done, Part.End}).str();
}

/// Gives the loop \p At the header of \p As.
void Writer::rewriteHeader(const Stmt &At, const Stmt &As) {
  for (const Span Hint : At.loop().Hints)
    Text.remove(Hint);
  if (&At != &As) {
    Text.replace(At.loop().Header, headerText(As, As.loop().Header));
    return;
  }
  for (const Span Part : {At.loop().BracedStart, At.loop().IrregularTest})
    if (!Part.empty())
      Text.replace(Part, headerText(At, Part));
}

/// Restores an accumulator that no iteration changed, where combining alters
/// it. Clang starts a floating-point minimum from the largest finite number,
/// which would replace an infinity, and a flag would come back as 0 or 1.
void Writer::keepStartValues(const LoopFacts &Facts, Lines &Before,
                             Lines &After) {
  for (const auto &[Index, Sum] : llvm::enumerate(Facts.Reductions)) {
    const ValueType &Type = Sum.At.Var->Type;
    if (!Sum.MayLoseStart)
      continue;
    std::string Name = Sum.At.Var->Name;
    for (const Expr &Subscript : Sum.At.Subscripts)
      Name += "[" + toC(Subscript) + "]";
    const std::string Saved = "looplift_start" + std::to_string(Index + 1);
    const char *Largest = Type.Bits == 32   ? "__FLT_MAX__"
                          : Type.Bits == 64 ? "__DBL_MAX__"
                                            : "__LDBL_MAX__";
    auto Update = [&, &Sum = Sum](Lines &Into, const char *Way) {
      if (Sum.At.isElement())
        Into.emplace_back("#pragma omp target update" +
                          clause(Way, itemText(Sum)));
    };
    std::string Neutral =
        (Sum.Op == ReductionOp::Min ? "" : "-") + std::string(Largest);
    Update(Before, "from(");
    Before.emplace_back(llvm::join_items("", "const ", Type.Name, " ", Saved,
                                         " = ", Name, ";"));
    if (Type.isIntegral()) {
      Neutral = Sum.Op == ReductionOp::And ? "1" : "0";
      Before.emplace_back(llvm::join_items("", Name, " = ", Neutral, ";"));
    }
    Update(After, "from(");
    After.emplace_back(llvm::join_items("", "if (", Name, " == ", Neutral, ") ",
                                        Name, " = ", Saved, ";"));
    Update(After, "to(");
  }
}

static std::string directive(const Kernel &K) {
  const KernelShape &Shape = K.Shape;
  std::vector<std::string> Private = namesOf(K.Facts.Private);
  for (const Stmt *Level : llvm::drop_begin(Shape.Order, Shape.Collapse))
    if (const Variable &Counter = *Level->counting()->Counter->Var;
        isOuter(Counter, K.loop()))
      Private.push_back(Counter.Name);
  if (Shape.Collapse == 0)
    return "#pragma omp target" + clause("private(", Private);
  std::vector<std::string> Last;
  Last.reserve(K.Facts.LastPrivate.size());
  for (const LastValue &Value : K.Facts.LastPrivate)
    Last.push_back(Value.Var->Name);
  auto Optional = [](const char *Opening, const std::string &Value) {
    return Value.empty() ? "" : clause(Opening, Value);
  };
  return std::string("#pragma omp target teams distribute parallel for") +
         (Shape.Simd && Shape.Collapse == K.Nest.size() ? " simd" : "") +
         Optional("collapse(",
                  Shape.Collapse > 1 ? std::to_string(Shape.Collapse) : "") +
         Optional("num_teams(", Shape.Teams) +
         Optional("thread_limit(", Shape.Threads) +
         clause("private(", Private) + clause("lastprivate(", Last) +
         reductionClauses(K.Facts);
}

void Writer::writeKernel(const Launch &L) {
  const Kernel &K = *L.Of;
  const KernelShape &Shape = K.Shape;
  Lines Before;
  Lines After;
  for (const Capture &C : L.Captures)
    if (C.IsShadowed) {
      const std::string Outer = identifier("looplift_outer_", C.Var->Name);
      Before.emplace_back(llvm::join_items(
          "", "__typeof__(&*", C.Var->Name, ") const ", Outer, " = ",
          C.Var->Name, ", ", localName(*C.Var), " = ", Outer, ";"));
    }
  keepStartValues(K.Facts, Before, After);
  const bool HasDeclarations = !Before.empty();
  // OpenMP leaves the counters undefined, so work out where they would end.
  Expr Reached = 1;
  for (const Stmt *Level : K.Nest) {
    const Counting &C = *Level->counting();
    if (llvm::is_contained(K.LiveCounters, Level))
      After.emplace_back(
          (Reached.isTrue() ? "" : "if (" + toC(Reached) + ") ") +
          C.Counter->Var->Name + " = " + toC(finalCounter(C)) + ";");
    Reached = both(Reached, runsAtAll(C));
  }
  if (!K.Facts.LaunchIf.isTrue()) {
    Before.insert(Before.begin(), "if (" + toC(K.Facts.LaunchIf) + ") {");
    After.insert(After.end(),
                 {"} else {", Line(K.loop().spelling().Text), "}"});
  }
  surround(K.loop(), Before, After,
           HasDeclarations && K.Facts.LaunchIf.isTrue());
  Text.surround(K.loop().spelling().Text, {directive(K) + captureClauses(L)},
                {});
  for (const auto &[At, As] : llvm::zip(K.Nest, Shape.Order))
    rewriteHeader(*At, *As);

  auto Vectorise = [&](const Stmt &Inner, const LoopFacts &Facts) {
    Text.surround(Inner.spelling().Text,
                  {"#pragma omp simd" +
                   clause("private(", namesOf(Facts.Private)) +
                   reductionClauses(Facts)},
                  {});
  };
  if (Shape.Simd && Shape.Collapse < K.Nest.size())
    Vectorise(*K.Nest.back(), K.Facts);
  for (const VectorLoop &V : K.VectorLoops) {
    Vectorise(*V.Loop, V.Facts);
    rewriteHeader(*V.Loop, *V.Loop);
  }
}

} // namespace looplift
