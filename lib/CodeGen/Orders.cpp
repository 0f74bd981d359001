#include "Orders.h"

namespace looplift {

std::string firstOf(const Variable &V) {
  return identifier("looplift_first_", V.Name);
}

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

OrderWriter::OrderWriter(const DataRegion &R, const Kernel &K,
                         const KernelShape &Shape, LoopFacts Facts)
    : R(R), K(K), Facts(std::move(Facts)),
      IsShared(Shape.Collapse > 0 && !Shape.IsRewritten && !K.isOwn()) {
  if (K.SetsErrno || (IsShared && K.isOrdered())) {
    const Positions Own(R, K);
    Before += Own.Declarations;
    Entry += "const long looplift_position = " + Own.Overall + ";";
  }
  if (K.SetsErrno)
    track(ReductionOp::Max, "looplift_error", "-1");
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
}

std::string OrderWriter::track(ReductionOp Op, const std::string &Name,
                               const std::string &Start, const char *Type) {
  Variable &V = Locals.emplace_back();
  V.Name = Name;
  V.Type.Name = Type;
  Facts.Reductions.push_back({Op, {&V}, Name});
  Before += format("{0} {1} = {2};", Type, Name, Start);
  return Name;
}

/// Moves the element that \p Sum is into, if it is into one.
Code OrderWriter::move(const Reduction &Sum, bool ToDevice) const {
  const Variable &V = *Sum.At.Var;
  return Sum.At.isElement()
             ? updateElement(R, reducedName(V), V, Sum.At.Subscripts, ToDevice)
             : Code();
}

Positions::Positions(const DataRegion &R, const Kernel &K) {
  std::vector<std::string> Counts;
  for (const auto &[Index, L] : llvm::enumerate(K.Nest)) {
    const InductionInfo &C = R.counting(*L);
    const std::string Count = format("looplift_count{0}", Index + 1);
    Declarations += format("const long looplift_from{0} = (long)({1}), {2} "
                           "__attribute__((unused)) = (long)({3});",
                           Index + 1, toC(withoutAssumptions(C.Start)), Count,
                           toC(tripCount(C)));
    std::string Own = format(C.Downward ? "(looplift_from{0} - (long){1})"
                                        : "((long){1} - looplift_from{0})",
                             Index + 1, counterOf(*L).Name);
    if (withoutAssumptions(C.Stride) != 1) {
      Declarations += format("const long looplift_stride{0} = {1};", Index + 1,
                             toC(C.Stride));
      Own += format(" / looplift_stride{0}", Index + 1);
    }
    OfLevel.push_back(Own);
    Overall =
        Index == 0 ? Own : format("({0}) * {1} + {2}", Overall, Count, Own);
    Counts.push_back(format("({0} > 0 ? {0} : 0)", Count));
  }
  Declarations += "const long looplift_positions __attribute__((unused)) = " +
                  llvm::join(Counts, " * ") + ";";
}

void OrderWriter::afterUpdates(const Reduction &Sum,
                               const std::string &Statement) {
  const Stmt &Innermost = *K.Nest.back();
  forEach<Access>(Innermost.body(), [&](const Stmt &At, const Access &A) {
    if (A.IsWrite && A.At.Var == Sum.At.Var && canFollow(At))
      Hooks[Innermost.loop().Library ? &Innermost.body() : At.written()] +=
          Statement;
  });
}

/// Combining would turn a flag that no iteration changes into 0 or 1.
void OrderWriter::flag(const Reduction &Sum, size_t Number) {
  const char *Neutral = Sum.Op == ReductionOp::And ? "1" : "0";
  Before += lines("const {0} looplift_start{1} = {2};\n{2} = {3};",
                  Sum.At.Var->Type.Name, Number, nameOf(Sum), Neutral);
  After += format("if ({0} == {1}) {0} = looplift_start{2};", nameOf(Sum),
                  Neutral, Number);
}

void OrderWriter::product(const Reduction &Sum, size_t Number) {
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
    if (std::erase_if(Facts.Reductions,
                      [&](const Reduction &Each) { return Each.At.Var == &V; }))
      Facts.Private.push_back(&V);
    Resets += nameOf(Sum) + " = 1;";
  }
  After += {move(Sum, /*ToDevice=*/false),
            format("{0} = (__typeof__({0}))looplift_unscale({1}, {0});",
                   nameOf(Sum), Own),
            move(Sum, /*ToDevice=*/true)};
}

/// The threads find the extreme of the iterations' values, and the host puts
/// the value from before the loop in its place.
void OrderWriter::extremum(const Reduction &Sum, size_t Number) {
  const std::string Name = nameOf(Sum);
  const std::string Neutral = neutralOf(Sum);
  const std::string Start = format("looplift_start{0}", Number);
  const Comparison &How = Sum.Compares;
  Before += {move(Sum, /*ToDevice=*/false),
             lines("const __typeof__({0}) {1} = {0};\n{0} = {2};", Name, Start,
                   Neutral),
             move(Sum, /*ToDevice=*/true)};
  After += move(Sum, /*ToDevice=*/false);
  const std::string Merge =
      format("if ({0} == {1} || {2}) {0} = {3};", Name, Neutral,
             How.IsSymmetric ? format("{0} {1} {2}", Start, beats(Sum), Name)
                             : format("!({0} {1}{2} {3})", Name, beats(Sum),
                                      How.TakesTies ? "=" : "", Start),
             Start);
  Code Final = Merge;
  if (IsShared && Sum.isOrdered()) {
    const std::string Held = format("looplift_held{0}", Number);
    Entry += format("const __typeof__({0}) {1} = {0};", Name, Held);
    Resets += format("{0} = {1};", Name, Neutral);
    if (Sum.OrdersZeros)
      After += format(
          "if ({0} == 0 && {1} % 2) {0} = -0.0f; else if ({0} == 0) {0} = 0;",
          Name,
          track(ReductionOp::Max, format("looplift_zero{0}", Number), "-1"));
    if (Sum.OrdersNaN)
      Final = orderNaN(Sum, Number, Merge);
    if (Sum.OrdersZeros)
      Exit +=
          format("if ({0} == 0) LOOPLIFT_RAISE(looplift_zero{1}, 2 * {2} + "
                 "!!__builtin_signbit({0}));",
                 Name, Number,
                 How.TakesTies ? "looplift_position"
                               : "(looplift_positions - looplift_position)");
    Exit += format("if (!({0} {1} {2})) {0} = {2};", Name, beats(Sum), Held);
  }
  After += {Final, move(Sum, /*ToDevice=*/true)};
}

/// A NaN replaces the value so far, and the next value replaces the NaN. So
/// only the iterations from the last NaN on count. Returns what takes the place
/// of \p Merge.
Code OrderWriter::orderNaN(const Reduction &Sum, size_t Number,
                           const std::string &Merge) {
  const std::string Name = nameOf(Sum);
  const std::string Neutral = neutralOf(Sum);
  const std::string Restart =
      track(ReductionOp::Max, format("looplift_restart{0}", Number), "-1");
  const std::string Latest =
      track(ReductionOp::Max, format("looplift_latest{0}", Number), "-1");
  const std::string Updated = format("looplift_updated{0}", Number);
  Entry += "int " + Updated + " = 0;";
  afterUpdates(Sum, format("{0} = 1; if ({1} != {1}) LOOPLIFT_RAISE({2}, "
                           "looplift_position);",
                           Updated, Name, Restart));
  Exit += format("if ({0}) LOOPLIFT_RAISE({1}, 4 * looplift_position + ({2} != "
                 "{2} ? 2 + !!__builtin_signbit({2}) : 0));",
                 Updated, Latest, Name);
  if (K.IsRepeatable) {
    Repeated.push_back(Number);
    Before += format("long looplift_after{0} = -1;", Number);
    Exit += format("if (looplift_position < looplift_after{0}) {1} = {2};",
                   Number, Name, Neutral);
  } else {
    const std::string Values = format("looplift_values{0}", Number);
    Before += format(
        "double *const {0} = looplift_values({1} * looplift_positions) + "
        "{2} * looplift_positions;",
        Values,
        llvm::count_if(K.Facts.Reductions, std::mem_fn(&Reduction::OrdersNaN)),
        Buffers++);
    Maps = Maps + clause("is_device_ptr", Values);
    Exit += format("{0}[looplift_position] = {1};", Values, Name);
    After += format(
        "if ({0} >= 0) {1} = (__typeof__({1}))looplift_least_of({2}, {0}, "
        "looplift_positions, {3}, {4}, {5});",
        Restart, Name, Values, Sum.Op == ReductionOp::Min ? 1 : -1,
        Sum.Compares.TakesTies ? 1 : 0, Neutral);
  }
  return lines(R"(if ({0} < 0) {1} = looplift_start{2};
      else if ({0} % 4) {1} = __builtin_copysignf(__builtin_nanf(""), {0} % 2 ? -1.0f : 1.0f);
      else if ({3} < 0 && looplift_start{2} == looplift_start{2}) {{ {4} }
      else if ({1} == {5}) {1} = {6}__builtin_inff();)",
               Latest, Name, Number, Restart, Merge, Neutral,
               Sum.Op == ReductionOp::Min ? "" : "-");
}

Code OrderWriter::around(const Code &Launch) const {
  const Code End{After,
                 only(K.SetsErrno,
                      "LOOPLIFT_SET_ERRNO(looplift_error, looplift_earlier);")};
  if (Repeated.empty())
    return scope(Before, {Launch, End});
  std::vector<std::string> Tests;
  Code Saves;
  Code Again;
  for (const size_t Number : Repeated) {
    Tests.push_back(format("looplift_restart{0} == looplift_after{0}", Number));
    Again += format("looplift_after{0} = looplift_restart{0};", Number);
  }
  for (const auto &[Index, Sum] : llvm::enumerate(Facts.Reductions)) {
    Saves += format("const __typeof__({0}) looplift_first{1} = {0};",
                    nameOf(Sum), Index + 1);
    Again += format("{0} = looplift_first{1};", nameOf(Sum), Index + 1);
  }
  return block(
      {Before, Saves,
       enclosed(
           "for (;;) { /* Twice, if there is a NaN. */",
           {Launch, "if (" + llvm::join(Tests, " && ") + ") break;", Again},
           "}"),
       End});
}

void OrderWriter::editBody(const SourceText &Source, Edits &Text) const {
  for (const auto &[At, Statements] : Hooks)
    Text.wrap(At->spelling().Text, block({hole(), Statements}));
  if (!Entry.empty() || !Resets.empty())
    Text.wrap(writtenBody(*K.Nest.back()).spelling().Text,
              block({Entry, Resets, once(hole()), Exit}));
  forEach<Block>(K.Nest.back()->body(), [&](const Stmt &, const Block &Call) {
    if (!Call.Fallible.empty() && K.SetsErrno)
      Text.replace(Call.Fallible,
                   format("LOOPLIFT_FALLIBLE{0}({1}, {2}, ", Call.Arguments,
                          Call.Underflows ? 1 : 0,
                          Source.slice(Call.Fallible).drop_back()));
  });
}

/// `lastprivate` would do, but under a teams construct Clang has every thread
/// of the last team store its copy. So the last iteration stores the values
/// itself.
LastValues passLastValues(const Kernel &K, const KernelShape &Shape,
                          LoopFacts &Facts, Edits &Text) {
  LastValues Result;
  if (K.isOwn())
    llvm::erase_if(Facts.LastPrivate, [&](const LastValue &Last) {
      return K.loop().loop().Pragma.OpenMP->isPerThread(*Last.Var);
    });
  if (Facts.LastPrivate.empty() || Shape.Collapse == 0)
    return Result;
  std::vector<std::string> Tests;
  Expr Runs = 1;
  for (const auto &[Index, L] : llvm::enumerate(
           llvm::ArrayRef(Shape.Order).take_front(Shape.Collapse))) {
    const std::string Name = format("looplift_final{0}", Index + 1);
    Result.Before += format("const long {0} = (long)({1});", Name,
                            toC(lastCounter(*L->counting())));
    Tests.push_back(format("(long){0} == {1}", counterOf(*L).Name, Name));
    Runs = both(Runs, runsAtAll(*L->counting()));
  }
  ListItems Values;
  ListItems Arrays;
  Code Starts;
  Code Stores;
  for (const LastValue &Last : std::exchange(Facts.LastPrivate, {})) {
    const std::string &Name = Last.Var->Name;
    const std::string Out = identifier("looplift_last_", Name);
    Facts.Private.push_back(Last.Var);
    if (Last.Var->Is == Variable::Kind::Array) {
      // An array may be on the device already, and then stays there.
      Result.Before += format("char *const {1} = (char *)&{0};", Name, Out);
      Arrays.emplace_back(Out).Dimensions = {{"0", "sizeof " + Name}};
      Stores += format("__builtin_memcpy({1}, &{0}, sizeof {0});", Name, Out);
      continue;
    }
    Result.Before += format("__typeof__({0}) {1};", Name, Out);
    Values.emplace_back(Out);
    if (llvm::is_contained(Facts.FirstPrivate, Last.Var))
      Starts += format("{0} = {1};", Name, firstOf(*Last.Var));
    Stores += format("{1} = {0};", Name, Out);
    Result.After += when(Runs, format("{0} = {1};", Name, Out));
  }
  Result.Maps = clause("map", Values, "from") + clause("map", Arrays, "tofrom");
  Text.wrap(writtenBody(*K.Nest[Shape.Collapse - 1]).spelling().Text,
            block({Starts, once(hole()),
                   block("if (" + llvm::join(Tests, " && ") + ")", Stores)}));
  return Result;
}

} // namespace looplift
