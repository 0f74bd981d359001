// A launch as a link of a chain: the code for one tile, with the values that it
// needs, and what its iterations touch. C++ has a lambda for that. In C it is a
// struct, and a function after the user's own.
#include "Helpers.h"
#include "Kernels.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {
namespace {

constexpr const char *TileParameters =
    "const long *looplift_bounds, looplift_partial *looplift_shares";

const char *memberFor(const Variable &Sum) {
  return Sum.Type.isIntegral() ? "whole" : "real";
}

/// The values that a tile of C takes along.
struct Closure {
  std::vector<std::string> Types, Values;
  /// They give the values their names in the tile's function.
  Code Declarations;

  /// Returns the tile's copy of \p Value.
  std::string add(const std::string &Type, const std::string &Value) {
    Types.push_back(Type);
    Values.push_back(Value);
    return format("looplift_in.looplift_{0}", Values.size());
  }
  void declare(const std::string &Declarator, const std::string &Value) {
    Declarations += Declarator + " __attribute__((unused))" +
                    (Value.empty() ? "" : " = " + Value) + ";";
  }
  std::string addPointer(const std::string &Name) {
    return add("void *", "(void *)(__UINTPTR_TYPE__)" + Name);
  }
  std::string type() const {
    std::string Members;
    for (const auto &[Index, Type] : llvm::enumerate(Types))
      Members += format("{0} looplift_{1}; ", Type, Index + 1);
    return "struct { " + Members + "}";
  }
};

class LinkWriter {
public:
  LinkWriter(const DataContext &In, const KernelLaunch &L)
      : In(In), L(L), K(*L.Of), Link(*L.Queued) {}

  Code queue() const {
    std::vector<std::string> Bounds;
    for (const Stmt *Loop : Link.tiledLoops())
      Bounds.push_back(format("(long)({0}), (long)({1})",
                              toC(positionsOf(*Loop).First),
                              toC(positionsOf(*Loop).Last + 1)));
    Bounds.resize(2, "0, 1");
    Code Body{
        format("const long looplift_all[] = {{{0}, {1}};",
               llvm::join(Bounds, ", "), K.Nest.size()),
        only(!In.R.OverRanks, touches()), results(),
        In.File.IsCxx ? lambda() : values(),
        format("{0}({1}, {2}, &looplift_closure, sizeof looplift_closure, "
               "looplift_all, {3});",
               In.R.OverRanks ? "looplift_split_queue" : "looplift_queue",
               literal(K.Name),
               In.File.IsCxx ? "looplift_call<decltype(looplift_closure)>"
                             : functionName(),
               In.R.OverRanks ? "&looplift_now"
               : K.Facts.Reductions.empty()
                   ? "looplift_needs, looplift_touches, 0"
                   : "looplift_needs, looplift_touches, looplift_results")};
    // A pass has its own locals for the arrays among the subobjects.
    if (In.R.OverRanks)
      return Body;
    return block(quietly({changingSubobjectsFor(In, Body), Body}));
  }

  Code function() const {
    const Code Nest = tile();
    const Closure Own = closure(Nest);
    return quietly(
        block(format("static void {0}(const void *looplift_closure, {1})",
                     functionName(), TileParameters),
              {Own.type() + " looplift_in;",
               "__builtin_memcpy(&looplift_in, looplift_closure, sizeof "
               "looplift_in);",
               Own.Declarations, Nest}));
  }

private:
  std::string functionName() const {
    return format("{0}{1}_{2}_{3}", TilePrefix,
                  K.loop().loop().Outlined->Function,
                  In.File.Source.line(In.Of.At),
                  llvm::StringRef(K.Name).rsplit('#').second);
  }

  Code touches() const {
    Code Items;
    for (const Extent &E : Link.Touches.Each) {
      const std::string Span = span(*E.Array);
      auto Long = [](const Expr &Value) {
        return Value.constant() ? toC(Value) : "(long)(" + toC(Value) + ")";
      };
      Items += format(
          "{{&{0}, {1}, {2}},", Span, E.IsWrite ? 1 : 0,
          E.IsWhole
              ? format("{0}.size, {0}.first, {0}.length, {{0, 0}, {{0, 0}",
                       Span)
              : format("(long)sizeof {0}, {1}, {2}, {{{3}, {4}}, {{{5}, {6}}",
                       firstElement(E.Array->Name, *E.Array), Long(E.First),
                       Long(E.Length), Long(E.Steps[0]), Long(E.Steps[1]),
                       Long(E.Extra[0]), Long(E.Extra[1])));
    }
    return enclosed("const looplift_touch looplift_touches[] = {",
                    {Items, "{0, 0, 0, 0, 0, {0, 0}, {0, 0}}"}, "};");
  }

  Code results() const {
    std::string Items;
    for (const Reduction &Sum : K.Facts.Reductions)
      Items += format("{{&{0}, {1}, (int)sizeof {0}, {2}}, ", Sum.At.Var->Name,
                      Sum.Op == ReductionOp::Add   ? "LOOPLIFT_SUM"
                      : Sum.Op == ReductionOp::Min ? "LOOPLIFT_LEAST"
                                                   : "LOOPLIFT_GREATEST",
                      Sum.At.Var->Type.isIntegral() ? 0 : 1);
    return only(!Items.empty(), "const looplift_result looplift_results[] = {" +
                                    Items + "{0, 0, 0, 0}};");
  }

  /// The nest, within the bounds that the chain gives it.
  Code tile() const {
    Code Before{"(void)looplift_shares;"};
    Code After;
    for (const auto &[Index, Sum] : llvm::enumerate(K.Facts.Reductions)) {
      const Variable &V = *Sum.At.Var;
      const std::string Share =
          format("looplift_shares[{0}].{1}", Index, memberFor(V));
      Before += format("{0} {1} = ({0}){2};", V.Type.Name, V.Name, Share);
      After += format("{0} = ({1}){2};", Share,
                      V.Type.isIntegral() ? "long" : "double", V.Name);
    }
    Tile Cut{.IsWide =
                 K.Nest.size() > 1 && canWiden(K.Nest, &K.Nest.back()->body())};
    for (const auto &[Level, Loop] : llvm::enumerate(Link.tiledLoops())) {
      const std::string First = format("looplift_from{0}", Level + 1);
      const std::string End = format("looplift_until{0}", Level + 1);
      Before += format(
          "const long {0} = looplift_bounds[{1}], {2} = looplift_bounds[{3}];",
          First, 2 * Level, End, 2 * Level + 1);
      Cut.Bounds[Loop] = {local(First), local(End) - 1};
    }
    auto Nest = [&](bool Aligns) {
      Edits Text = In.Base.inside(K.loop().spelling().Text);
      Cut.Aligns = Aligns;
      const Code Declarations = editForTile(In, L, Cut, Text);
      return Code{Declarations, Text.of(K.loop())};
    };
    // The test in each row costs a fifth of the short rows of a 3-D grid.
    if (K.Nest.size() < 3 || !K.alignsRowsIn(shapeInTile(K)))
      return block({Before, block(Nest(true)), After});
    return block({Before,
                  block(format("if ((long)({0}) < LOOPLIFT_ALIGNED_ROW)",
                               toC(positionsOf(*K.Aligned->Loop).length())),
                        Nest(false)),
                  orElse(Nest(true)), After});
  }

  /// A lambda would copy a local array, and would not copy a global.
  Code lambda() const {
    Code Copies;
    for (const Variable *V : Link.Inputs) {
      const bool IsArray = V->Is == Variable::Kind::Array;
      if (!V->Within &&
          (IsArray ? !V->IsGlobal : V->IsGlobal && !V->IsConstant))
        Copies += format("const auto {1} = {2}{0}, {3} = {1};", V->Name,
                         identifier("looplift_outer_", V->Name),
                         IsArray ? "&*" : "", localName(*V));
    }
    Code Own;
    for (const Variable *V : Link.Private)
      Own += format("__typeof__({0}) {1};", V->Name, localName(*V));
    return {Copies,
            enclosed(format("auto looplift_closure = [=]({0}) mutable {{",
                            TileParameters),
                     {Own, tile()}, "};")};
  }

  Code values() const {
    const Closure Own = closure(tile());
    return format("const {0} looplift_closure = {{{1}};", Own.type(),
                  llvm::join(Own.Values, ", "));
  }

  void addInput(const Outline::Input &Input, Closure &Into) const {
    auto IsIt = [&](const Variable *V) { return V->Name == Input.Name; };
    const bool IsPrivate =
        llvm::any_of(Link.Private, IsIt) ||
        llvm::any_of(K.Facts.Reductions,
                     [&](const Reduction &Sum) { return IsIt(Sum.At.Var); });
    if (!Input.RowShape) {
      // The parts of a global struct have locals of their own.
      if (IsPrivate || !Input.IsGlobal || llvm::any_of(Link.Inputs, IsIt))
        Into.declare(Input.Type + " " + Input.Name,
                     IsPrivate ? "" : Into.add(Input.Type, Input.Name));
      return;
    }
    std::string Rows;
    std::string Row = Input.Name + "[0]";
    for (const int64_t Length : *Input.RowShape) {
      Rows +=
          "[" +
          (Length > 0 ? std::to_string(Length)
                      : Into.add("__SIZE_TYPE__",
                                 format("sizeof {0} / sizeof {0}[0]", Row))) +
          "]";
      Row += "[0]";
    }
    Into.declare(Input.Type + (Rows.empty() ? " *" + Input.Name
                                            : " (*" + Input.Name + ")" + Rows),
                 IsPrivate ? "" : Into.addPointer(Input.Name));
  }

  Closure closure(const Code &Nest) const {
    Closure Result;
    llvm::StringSet<> Done;
    for (const KernelLaunch &Each : In.R.Launches)
      if (&Each == &L || Each.Produces)
        for (const Outline::Input &Input :
             Each.Of->loop().loop().Outlined->Inputs)
          if (Done.insert(Input.Name).second)
            addInput(Input, Result);
    // Generated code may name what the user's text does not.
    const llvm::StringSet<> Names = freeNames(Nest);
    for (const Variable &V : In.Of.variables()) {
      if (!Names.contains(V.Name) || V.IsObject || V.IsTemporary ||
          !(V.Within || (Link.Inputs.contains(&V) && isPlainNumber(V.Type) &&
                         V.Is == Variable::Kind::Scalar)) ||
          !Done.insert(V.Name).second)
        continue;
      if (V.Is == Variable::Kind::Scalar)
        Result.declare(V.Type.Name + " " + V.Name,
                       Result.add(V.Type.Name, V.Name));
      else
        Result.declare(
            format("__typeof__(&*({0})) {1}", V.Within->Value, V.Name),
            Result.addPointer(V.Name));
    }
    for (const PassLocal &Each : passLocals(In.R, /*InScope=*/false))
      Result.declare(
          Each.Type + " " + Each.Name,
          Result.add(Each.Type, Each.Type == "long" ? Each.Name : Each.Value));
    if (Result.Values.empty())
      Result.add("char", "0");
    return Result;
  }

  const DataContext &In;
  const KernelLaunch &L;
  const Kernel &K;
  const QueuedLaunch &Link;
};

} // namespace

bool isQueued(const DataContext &In) {
  return In.R.mayBeQueued() && !In.checks();
}

std::string queueTest(const DataRegion &R) {
  std::vector<Expr> Conditions;
  for (const KernelLaunch &L : R.Launches)
    for (const Expr &Each :
         L.Queued ? L.Queued->Touches.Requires : std::vector<Expr>{})
      require(Conditions, Each);
  std::string Test;
  for (const Expr &Each : Conditions)
    Test += "(" + toC(Each) + ") && ";
  const std::vector<const Stmt *> &Loops = R.Launches.back().Queued->Order;
  std::string Points = "1.0";
  for (const Stmt *Loop : Loops)
    Points += " * (double)(" + toC(tripCount(*Loop->counting())) + ")";
  return format("{0}looplift_may_queue(looplift_needs, (long)({1}), {2})", Test,
                toC(tripCount(*Loops.front()->counting())), Points);
}

Code queueLaunches(const DataContext &In) {
  Code Result;
  for (const KernelLaunch &L : In.R.Launches)
    if (L.Queued)
      Result += LinkWriter(In, L).queue();
  return Result;
}

Code awaitResults(const DataRegion &R) {
  Code Result;
  for (const Reduction &Sum : R.Launches.front().Of->Facts.Reductions)
    Result += "LOOPLIFT_BORROW(" + Sum.At.Var->Name + ", LOOPLIFT_READ);";
  return Result;
}

void outlineLaunches(const DataContext &In, Edits &Text) {
  for (const KernelLaunch &L : In.R.Launches)
    if (L.Queued && !In.File.IsCxx && isQueued(In))
      Text.wrap(L.Of->loop().loop().Outlined->Brace,
                {hole(), LinkWriter(In, L).function()});
}

} // namespace looplift
