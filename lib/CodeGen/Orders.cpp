#include "Orders.h"
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static std::string nameOf(const Reduction &Sum) {
  return subscripted(Sum.At.Var->Name, Sum.At.Subscripts);
}

/// What Clang starts each thread from. It would replace an infinity.
static std::string neutralOf(const Reduction &Sum) {
  const unsigned Bits = Sum.At.Var->Type.Bits;
  return std::string(Sum.Op == ReductionOp::Min ? "" : "-") +
         (Bits == 32   ? "__FLT_MAX__"
          : Bits == 64 ? "__DBL_MAX__"
                       : "__LDBL_MAX__");
}

static const char *beats(const Reduction &Sum) {
  return Sum.Op == ReductionOp::Min ? "<" : ">";
}

OrderWriter::OrderWriter(const Kernel &K, const KernelShape &Shape,
                         const InductionInfo &Outer, const LoopFacts &Facts,
                         Editor &Text, Helpers &Used, Mover Move)
    : K(K), Text(Text), Used(Used), Move(std::move(Move)),
      IsShared(Shape.Collapse > 0 && !Shape.IsRewritten && !K.isOwn()) {
  if (K.SetsErrno || (IsShared && K.isOrdered()))
    declarePositions(Outer);
  if (K.SetsErrno)
    noteErrors();
  for (const auto &[Index, Sum] : llvm::enumerate(K.Facts.Reductions)) {
    const bool IsExtreme =
        Sum.Op == ReductionOp::Min || Sum.Op == ReductionOp::Max;
    if (Sum.IsScaled && IsShared)
      product(Sum, Index + 1);
    else if (!IsExtreme && Sum.MayLoseStart)
      flag(Sum, Index + 1);
    else if (IsExtreme && (Shape.Collapse > 0 || Shape.IsRewritten) &&
             (Sum.MayLoseStart || Sum.isOrdered()))
      extremum(Sum, Index + 1);
  }
  if (!Repeated.empty())
    repeatAfterNaN(Facts);
}

std::string OrderWriter::track(ReductionOp Op, const std::string &Name,
                               const std::string &Start, const char *Type) {
  Variable &V = Locals.emplace_back();
  V.Name = Name;
  V.Type.Name = Type;
  Trackers.push_back({Op, {&V}, Name});
  Around.Open.emplace_back(format("{0} {1} = {2};", Type, Name, Start));
  return Name;
}

/// Iterations are numbered in their serial order.
void OrderWriter::declarePositions(const InductionInfo &Outer) {
  std::string Position;
  std::vector<std::string> Counts;
  for (const auto &[Index, L] : llvm::enumerate(K.Nest)) {
    const InductionInfo &C = Index == 0 ? Outer : *L->counting();
    const std::string Count = format("looplift_count{0}", Index + 1);
    Around.Open.emplace_back(format(
        "const long looplift_from{0} = (long)({1}), {2} "
        "__attribute__((unused)) = (long)({3});",
        Index + 1, toC(withoutAssumptions(C.Start)), Count, toC(tripCount(C))));
    std::string Own = format(C.Downward ? "(looplift_from{0} - (long){1})"
                                        : "((long){1} - looplift_from{0})",
                             Index + 1, counterOf(*L).Name);
    if (withoutAssumptions(C.Stride) != 1) {
      Around.Open.emplace_back(format("const long looplift_stride{0} = {1};",
                                      Index + 1, toC(C.Stride)));
      Own += format(" / looplift_stride{0}", Index + 1);
    }
    Position =
        Index == 0 ? Own : format("({0}) * {1} + {2}", Position, Count, Own);
    Counts.push_back(format("({0} > 0 ? {0} : 0)", Count));
  }
  Around.Open.emplace_back(
      "const long looplift_positions __attribute__((unused)) = " +
      llvm::join(Counts, " * ") + ";");
  Iteration.Open.emplace_back("const long looplift_position = " + Position +
                              ";");
}

void OrderWriter::afterUpdates(const Reduction &Sum, const std::string &Code) {
  forEach<Access>(K.Nest.back()->body(), [&](const Stmt &At, const Access &A) {
    if (A.IsWrite && A.At.Var == Sum.At.Var && canFollow(At))
      Hooks[K.Nest.back()->loop().Library ? &K.Nest.back()->body()
                                          : At.written()]
          .emplace_back(Code);
  });
}

/// Combining would turn a flag that no iteration changes into 0 or 1.
void OrderWriter::flag(const Reduction &Sum, size_t Number) {
  const char *Neutral = Sum.Op == ReductionOp::And ? "1" : "0";
  append(Around.Open, {format("const {0} looplift_start{1} = {2};",
                              Sum.At.Var->Type.Name, Number, nameOf(Sum)),
                       format("{0} = {1};", nameOf(Sum), Neutral)});
  Around.Close.emplace_back(format("if ({0} == {1}) {0} = looplift_start{2};",
                                   nameOf(Sum), Neutral, Number));
}

void OrderWriter::product(const Reduction &Sum, size_t Number) {
  Used.add(Helper::Scaled);
  const std::string Own =
      track(ReductionOp::Multiply, format("looplift_product{0}", Number),
            "looplift_scale(1, 0)", ScaledType);
  afterUpdates(Sum, format("{0} = looplift_times({0}, looplift_scale({1}, 0)), "
                           "{1} = 1;",
                           Own, nameOf(Sum)));
  // The variable is 1 between updates, and LLVM 19 may miscompile a reduction
  // of a constant for a GPU.
  if (const Variable &V = *Sum.At.Var;
      Sum.At.isWhole() && !V.IsGlobal && !V.IsReference && !V.IsTemporary &&
      !K.Nest.back()->loop().Library &&
      writtenBody(*K.Nest.back()).spelling().IsEditable) {
    Private.push_back(&V);
    Resets.emplace_back(nameOf(Sum) + " = 1;");
  }
  if (Sum.At.isElement())
    Around.Close.push_back(Move(Sum, /*ToDevice=*/false));
  Around.Close.emplace_back(format(
      "{0} = (__typeof__({0}))looplift_unscale({1}, {0});", nameOf(Sum), Own));
  if (Sum.At.isElement())
    Around.Close.push_back(Move(Sum, /*ToDevice=*/true));
}

/// The threads find the extreme of the iterations' values, and the host puts
/// the value from before the loop in its place.
void OrderWriter::extremum(const Reduction &Sum, size_t Number) {
  const std::string Name = nameOf(Sum);
  const std::string Neutral = neutralOf(Sum);
  const std::string Start = format("looplift_start{0}", Number);
  const Comparison &How = Sum.Compares;
  if (Sum.At.isElement())
    Around.Open.push_back(Move(Sum, /*ToDevice=*/false));
  append(Around.Open, {format("const __typeof__({0}) {1} = {0};", Name, Start),
                       format("{0} = {1};", Name, Neutral)});
  if (Sum.At.isElement()) {
    Around.Open.push_back(Move(Sum, /*ToDevice=*/true));
    Around.Close.push_back(Move(Sum, /*ToDevice=*/false));
  }
  Lines Final{format("if ({0} == {1} || {2}) {0} = {3};", Name, Neutral,
                     How.IsSymmetric
                         ? format("{0} {1} {2}", Start, beats(Sum), Name)
                         : format("!({0} {1}{2} {3})", Name, beats(Sum),
                                  How.TakesTies ? "=" : "", Start),
                     Start)};
  if (IsShared && Sum.isOrdered()) {
    const std::string Held = format("looplift_held{0}", Number);
    append(Iteration.Open,
           {format("const __typeof__({0}) {1} = {0};", Name, Held)});
    Resets.emplace_back(format("{0} = {1};", Name, Neutral));
    if (Sum.OrdersZeros) {
      const std::string Zero =
          track(ReductionOp::Max, format("looplift_zero{0}", Number), "-1");
      Around.Close.emplace_back(format(
          "if ({0} == 0 && {1} % 2) {0} = -0.0f; else if ({0} == 0) {0} = 0;",
          Name, Zero));
    }
    if (Sum.OrdersNaN)
      orderNaN(Sum, Number, Final);
    if (Sum.OrdersZeros)
      Iteration.Close.emplace_back(
          format("if ({0} == 0) LOOPLIFT_RAISE(looplift_zero{1}, 2 * {2} + "
                 "!!__builtin_signbit({0}));",
                 Name, Number,
                 How.TakesTies ? "looplift_position"
                               : "(looplift_positions - looplift_position)"));
    Iteration.Close.emplace_back(
        format("if (!({0} {1} {2})) {0} = {2};", Name, beats(Sum), Held));
    Used.add(Helper::Raise);
  }
  append(Around.Close, Final);
  if (Sum.At.isElement())
    Around.Close.push_back(Move(Sum, /*ToDevice=*/true));
}

/// A NaN replaces the value so far, and the next value replaces the NaN. So
/// only the iterations from the last NaN on count.
void OrderWriter::orderNaN(const Reduction &Sum, size_t Number, Lines &Final) {
  const std::string Name = nameOf(Sum);
  const std::string Neutral = neutralOf(Sum);
  const std::string Restart =
      track(ReductionOp::Max, format("looplift_restart{0}", Number), "-1");
  const std::string Latest =
      track(ReductionOp::Max, format("looplift_latest{0}", Number), "-1");
  const std::string Updated = format("looplift_updated{0}", Number);
  Iteration.Open.emplace_back("int " + Updated + " = 0;");
  afterUpdates(Sum, format("{0} = 1; if ({1} != {1}) LOOPLIFT_RAISE({2}, "
                           "looplift_position);",
                           Updated, Name, Restart));
  Iteration.Close.emplace_back(
      format("if ({0}) LOOPLIFT_RAISE({1}, 4 * looplift_position + ({2} != {2} "
             "? 2 + !!__builtin_signbit({2}) : 0));",
             Updated, Latest, Name));
  if (K.IsRepeatable) {
    Repeated.push_back(Number);
    Around.Open.emplace_back(format("long looplift_after{0} = -1;", Number));
    Iteration.Close.emplace_back(
        format("if (looplift_position < looplift_after{0}) {1} = {2};", Number,
               Name, Neutral));
  } else {
    const size_t All =
        llvm::count_if(K.Facts.Reductions, std::mem_fn(&Reduction::OrdersNaN));
    const std::string Values = format("looplift_values{0}", Number);
    Used.add(Helper::Values);
    Around.Open.emplace_back(format(
        "double *const {0} = looplift_values({1} * looplift_positions) + "
        "{2} * looplift_positions;",
        Values, All, Buffers++));
    Clauses += " is_device_ptr(" + Values + ")";
    Iteration.Close.emplace_back(
        format("{0}[looplift_position] = {1};", Values, Name));
    Around.Close.emplace_back(format(
        "if ({0} >= 0) {1} = (__typeof__({1}))looplift_least_of({2}, {0}, "
        "looplift_positions, {3}, {4}, {5});",
        Restart, Name, Values, Sum.Op == ReductionOp::Min ? 1 : -1,
        Sum.Compares.TakesTies ? 1 : 0, Neutral));
  }
  const std::string Start = format("looplift_start{0}", Number);
  Final = {
      format("if ({0} < 0) {1} = {2};", Latest, Name, Start),
      format(
          "else if ({0} % 4) {1} = __builtin_copysignf(__builtin_nanf(\"\"), "
          "{0} % 2 ? -1.0f : 1.0f);",
          Latest, Name),
      format("else if ({0} < 0 && {1} == {1}) {{ {2} }", Restart, Start,
             Final.front().Text),
      format("else if ({0} == {1}) {0} = {2}__builtin_inff();", Name, Neutral,
             Sum.Op == ReductionOp::Min ? "" : "-")};
}

void OrderWriter::repeatAfterNaN(const LoopFacts &Facts) {
  std::vector<std::string> Tests;
  Lines Again;
  for (const size_t Number : Repeated) {
    Tests.push_back(format("looplift_restart{0} == looplift_after{0}", Number));
    Again.emplace_back(
        format("looplift_after{0} = looplift_restart{0};", Number));
  }
  for (const auto &[Index, Sum] : llvm::enumerate(
           llvm::concat<const Reduction>(Facts.Reductions, Trackers))) {
    Around.Open.emplace_back(
        format("const __typeof__({0}) looplift_first{1} = {0};", nameOf(Sum),
               Index + 1));
    Again.emplace_back(
        format("{0} = looplift_first{1};", nameOf(Sum), Index + 1));
  }
  Around.Open.emplace_back("for (;;) { /* Twice, if there is a NaN. */");
  Again.insert(Again.begin(), "if (" + llvm::join(Tests, " && ") + ") break;");
  Again.emplace_back("}");
  Around.Close.insert(Around.Close.begin(), Again.begin(), Again.end());
}

void OrderWriter::noteErrors() {
  track(ReductionOp::Max, "looplift_error", "-1");
  forEach<Block>(K.Nest.back()->body(), [&](const Stmt &, const Block &Call) {
    if (!Call.Fallible.empty())
      Calls.push_back(&Call);
  });
}

void OrderWriter::writeBody(const SourceText &Source) {
  const Stmt &Body = writtenBody(*K.Nest.back());
  if (!Iteration.Open.empty() || !Resets.empty()) {
    Lines Before{"{"};
    append(Before, Iteration.Open);
    append(Before, Resets);
    Before.emplace_back("do {");
    Lines After{"} while (0);"};
    append(After, Iteration.Close);
    After.emplace_back("}");
    Text.surround(Body.spelling().Text, std::move(Before), std::move(After));
  }
  for (auto [At, Code] : Hooks) {
    Code.emplace_back("}");
    Text.surround(At->spelling().Text, {"{"}, std::move(Code));
  }
  for (const Block *Call : Calls)
    Text.replace(Call->Fallible,
                 format("LOOPLIFT_FALLIBLE{0}({1}, {2}, ", Call->Arguments,
                        Call->Underflows ? 1 : 0,
                        Source.slice(Call->Fallible).drop_back().str()));
}

} // namespace looplift
