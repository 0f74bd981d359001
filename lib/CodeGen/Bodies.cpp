// Edits what is inside a kernel: its headers, and the user's statements.
#include "Kernels.h"

namespace looplift {

/// Puts \p Declarations at the start of the body of \p Level.
static void declareIn(const KernelLaunch &L, const Stmt &Level,
                      const Code &Declarations, Edits &Text) {
  if (Declarations.empty())
    return;
  const Stmt &Body = writtenBody(Level);
  // The user's own braces will do, unless a declaration in them takes one of
  // the names.
  if (Body.spelling().IsBraced && !Body.Children.empty() &&
      Body.Children.front()->spelling().IsEditable &&
      !findIn<Declaration>(Body, [&](const Declaration &D) {
        return llvm::any_of(L.LocalUses, [&](const LocalUse &Each) {
          return Each.Use.Spelled == D.Name;
        });
      }))
    Text.wrap({Body.Children.front()->spelling().Text.Begin,
               Body.spelling().Text.End - 1},
              {Declarations, hole()});
  else
    Text.wrap(Body.spelling().Text, block({Declarations, hole()}));
}

/// Works out the elements that \p L would have read from a contracted array,
/// and adds the reads of them to \p Into. It is at \p Here from the iteration
/// of the kernel that has \p Addresses.
static Code fusedValues(const DataContext &In, const KernelLaunch &L,
                        Respellings &Into, Cursors *Addresses,
                        const Offsets &Here) {
  Code Result;
  for (const auto &[Index, Value] : llvm::enumerate(L.Fused)) {
    const KernelLaunch &From = In.R.Launches[Value.Producer];
    const Variable &Array = *From.Produces->At.Var;
    const std::string Name =
        format("{0}_{1}_{2}", identifier("looplift_", Array.Name),
               &L - In.R.Launches.data() + 1, Index + 1);
    Code Positions;
    Code Inner;
    for (const auto &[Level, Offset] : llvm::enumerate(Value.Offsets)) {
      const Stmt &Own = *L.Of->Shape.Order[Level];
      const Stmt &Other = *From.Of->Shape.Order[Level];
      const bool IsWide = From.Of->HasWideCounters;
      const std::string At = format("looplift_there{0}", Level + 1);
      Positions += format(
          "const {0} {1} = ({0})(({0}){2}{3});",
          IsWide ? "long" : counterOf(Other).Type.Name, At, counterOf(Own).Name,
          Offset == 0
              ? ""
              : format(" {0} {1}", Offset > 0 ? '+' : '-', std::abs(Offset)));
      Inner += counterAt(Other, At, IsWide);
    }
    Edits Body;
    Inner += replaceObjects(In.File, From, Body);
    Respellings Elements{{From.Produces, Name}};
    Inner += fusedValues(In, From, Elements, Addresses, Value.from(Here));
    respell(Body, Elements);
    Result += {format("{0} {1};", Array.Type.Name, Name),
               block({Positions,
                      block({Inner, Body.of(From.Of->Nest.back()->body())})})};
    for (const Access *Read : Value.Reads)
      Into.emplace_back(Read, Name);
  }
  if (Addresses)
    Addresses->respell(*L.Of, Here, Into);
  useViews(In.R, L.Of->loop(), Into);
  return Result;
}

/// Gives \p L, whose header is in a macro, another one. \p Declarations go at
/// the start of a body that starts in the macro too.
static void writeOutHeader(const Stmt &L, const std::string &Header,
                           const Code &Declarations, MacroEdits &InMacros,
                           Edits &Text) {
  const Spelling &Own = L.spelling();
  InMacros[Own.InMacro.get()][Own.InExpansion.Begin] = {
      Own.InExpansion.End, Declarations.empty() ? Header : ""};
  if (!Declarations.empty())
    Text.wrap(Own.Text, block(Header, {Declarations, hole()}));
}

static Code editHeaders(const DataContext &In, const Kernel &K,
                        const KernelShape &Shape, const Headers &Given,
                        const Code &Declarations, Edits &Text) {
  MacroEdits InMacros;
  Code Before;
  for (const auto &[At, As] : llvm::zip(K.Nest, Shape.Order))
    if (At->loop().Library)
      editAlgorithm(*At, Text, Before);
    else if (const auto Own = Given.find(As); Own != Given.end())
      replaceHeader(Text, *At, Own->second);
    else if (At->loop().Header.empty() && needsNewHeader(*At))
      writeOutHeader(*At, newHeader(*At, Before), Declarations, InMacros, Text);
    else if (K.HasWideCounters || needsNewHeader(*As) ||
             (In.R.OverRanks &&
              llvm::is_contained(In.R.OverRanks->Divided, As)))
      replaceHeader(Text, *At, newHeader(*As, Before, K.HasWideCounters));
    else
      moveHeader(In.File.Source, Text, *At, *As);
  writeOut(Text, InMacros);
  return Before;
}

static void addInnerDirectives(const Module &File, const KernelLaunch &L,
                               const KernelShape &Shape, Edits &Text) {
  const Kernel &K = *L.Of;
  for (const ConvertedDirective &Each : llvm::reverse(File.Converted))
    if (K.isOwn() && Each.Is == ConvertedDirective::Kind::InKernel &&
        K.loop().spelling().Text.covers(Each.Statement))
      Text.wrap(Each.Statement, {Each.OnHost, hole()});
  for (const Stmt *Update : K.Facts.Atomics)
    if (!K.isOwn())
      Text.wrap(Update->spelling().Text, {OmpDirective{"atomic"}, hole()});
  auto Vectorise = [&](const Stmt &Inner, const LoopFacts &Facts) {
    Text.wrap(Inner.spelling().Text,
              {OmpDirective{"simd", copyClauses(Facts)}, hole()});
  };
  if (Shape.Simd && Shape.Collapse < K.Nest.size())
    Vectorise(*K.Nest.back(), withWholeObjects(L));
  for (const VectorLoop &V : K.VectorLoops)
    if (Shape.InnerSimd) {
      Vectorise(*V.Loop, V.Facts);
      moveHeader(File.Source, Text, *V.Loop, *V.Loop);
    }
}

Code editBody(const DataContext &In, const KernelLaunch &L,
              const KernelShape &Shape, Edits &Text, const Headers &Given,
              Respellings Elements, Cursors *Addresses) {
  const Kernel &K = *L.Of;
  const Stmt &Innermost = *K.Nest.back();
  const Code Objects = replaceObjects(In.File, L, Text);
  const Code Values =
      fusedValues(In, L, Elements, Addresses, Offsets(K.Nest.size()));
  respell(Text, Elements);
  addInnerDirectives(In.File, L, Shape, Text);
  if (const std::optional<RangeElement> &Range = Innermost.loop().Range) {
    std::vector<Expr> Subscripts = Range->First.Subscripts;
    Subscripts.back() =
        Subscripts.back() + Expr(*Innermost.counting()->Counter);
    declareIn(L, Innermost,
              format("{0} = {1};", In.File.Source.slice(Range->Declaration),
                     subscripted(Range->First.Var->Name, Subscripts)),
              Text);
  }
  if (!Values.empty())
    Text.wrap(Innermost.body().spelling().Text,
              block(quietly({Values, hole()})));
  // GCC does not vectorise proxy objects, so they stay outside a simd loop.
  // References to what each lane has its own copy of cannot.
  const bool RefersToLanes =
      !K.isPlain() || llvm::any_of(L.LocalUses, [&](const LocalUse &Each) {
        return Each.Use.Of->Lambda ||
               llvm::any_of(K.Facts.Reductions, [&](const Reduction &Sum) {
                 return Sum.At.Var == Each.Use.Of;
               });
      });
  if (K.bodyStartsInMacro())
    return editHeaders(In, K, Shape, Given, Objects, Text);
  declareIn(
      L, RefersToLanes ? Innermost : *K.Nest[std::max(Shape.Collapse, 1U) - 1],
      Objects, Text);
  if (const Variable *V = L.Unaliased;
      V && Shape.Simd && Shape.Collapse > 0 &&
      Shape.Collapse + 1 == K.Nest.size() &&
      Shape.Order.back()->loop().DeclaresCounter)
    Text.wrap(K.Nest[Shape.Collapse - 1]->body().spelling().Text,
              block({forClang(format("[&](decltype({0}) __restrict {0}) {{",
                                     V->Name)),
                     hole(), forClang("}(" + V->Name + ");")}));
  return editHeaders(In, K, Shape, Given, {}, Text);
}

} // namespace looplift
