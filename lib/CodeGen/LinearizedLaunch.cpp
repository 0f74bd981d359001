// A GPU kernel with one 32-bit counter. Its lowest digit is the innermost loop,
// so neighbouring threads touch neighbouring addresses.
#include "Kernels.h"

namespace looplift {

namespace {

using Patch = KernelShape::Patch;

/// A warp takes one row of a patch.
constexpr int64_t PatchWidth = 32, MostPlanes = 32;

int64_t patchHeight(const KernelShape &Shape) {
  return Shape.Patches == Patch::Staged ? 8 : 4;
}

std::string slotName(size_t Column, const Window &W, int64_t Offset) {
  return format("looplift_held{0}_{1}", Column + 1, Offset - W.Low[0]);
}

std::string planeName(size_t Plane) {
  return format("looplift_plane{0}", Plane + 1);
}

std::string load(std::string Element, const Access &A, const KernelShape &Shape,
                 const Reuse &Reads) {
  return Shape.CachesReads && llvm::is_contained(Reads.Cached, &A)
             ? format("LOOPLIFT_CACHED{0}({1})", A.Type.Bits, Element)
             : std::move(Element);
}

class LaunchWriter {
public:
  LaunchWriter(llvm::ArrayRef<const Stmt *> Loops, const KernelShape &Shape,
               const Reuse &Reads, Cursors Addresses)
      : Loops(Loops), Shape(Shape), Reads(Reads),
        Addresses(std::move(Addresses)), Rank(Loops.size()) {}

  Code write(const OmpDirective &Directive, const Code &Body) {
    const Code Launch = Shape.Patches == Patch::Staged
                            ? staged(Directive, Body)
                            : perThread(Directive, Body);
    return block({measure(llvm::any_of(Directive.With,
                                       [](const OmpClause &Each) {
                                         return Each.Name == "reduction";
                                       })),
                  block("while (looplift_next_box(&looplift_launch))",
                        {describeBox(), Addresses.distances(), Launch})});
  }

private:
  static std::string name(const char *Role, size_t Level) {
    return format("looplift_{0}{1}", Role, Level + 1);
  }

  /// How many iterations of a loop one digit stands for; empty for one.
  std::string unit(size_t Level) const {
    if (Shape.Patches != Patch::None && Level + 2 >= Rank)
      return std::to_string(Level + 1 == Rank ? PatchWidth
                                              : patchHeight(Shape));
    return Shape.Streams && Level == 0 ? "looplift_march" : "";
  }

  /// \p Value, which the host works out, as the kernel has it.
  static Expr fromHost(const Expr &Value, const char *Role, size_t Level) {
    const Expr Plain = withoutAssumptions(Value);
    return Plain.constant() ? Plain : local(name(Role, Level));
  }

  Code measure(bool Reduces) const {
    Code Result;
    std::vector<std::string> Digits;
    std::vector<std::string> Points;
    for (const auto &[Level, L] : llvm::enumerate(Loops)) {
      const InductionInfo &C = *L->counting();
      for (const auto &[Role, Value] :
           {std::pair{"origin", C.Start}, {"stride", C.Stride}})
        if (!withoutAssumptions(Value).constant())
          Result += format("const long {0} = {1};", name(Role, Level),
                           toC(withoutAssumptions(Value)));
      const std::string Count = name("count", Level);
      Result += format("const long {0} = {1};", Count,
                       toC(withoutAssumptions(C.Stride) == 1
                               ? tripCount(C)
                               : select(runsAtAll(C), tripCount(C), 0)));
      Points.push_back("(double)" + Count);
      Digits.push_back(unit(Level).empty() ? Count
                                           : format("looplift_pieces({0}, {1})",
                                                    Count, unit(Level)));
    }
    // A thread first fills its columns and last combines its sums, and much of
    // either needs a longer march.
    constexpr int64_t ManyLoads = 8;
    int64_t Loads = 0;
    for (const Window &W : Reads.Columns)
      Loads += W.High[0] - W.Low[0];
    if (Loads >= ManyLoads || Reduces)
      Points.emplace_back("2");
    if (Shape.Streams)
      Result +=
          format("const long looplift_march = {0};",
                 !Shape.Height.empty()
                     ? Shape.Height
                     : format("looplift_max(1, looplift_min({0}, (long)({1} / "
                              "LOOPLIFT_BUSY_THREADS)))",
                              MostPlanes, llvm::join(Points, " * ")));
    return {Result, format("looplift_box looplift_launch = {{{0}, {1}, 0, "
                           "{{{2}}, {{0}, {{0}};",
                           Rank, threadsEach(), llvm::join(Digits, ", "))};
  }

  int64_t threadsEach() const {
    return Shape.Patches == Patch::Tiled ? PatchWidth * patchHeight(Shape) : 1;
  }

  Code describeBox() const {
    Code Result =
        format("const int looplift_items = looplift_launch.items{0};",
               threadsEach() > 1 ? format(" * {0}", threadsEach()) : "");
    for (size_t Level = 0; Level < Rank; ++Level)
      Result += {
          format("const long {0} = looplift_launch.first[{1}];",
                 name("first", Level), Level),
          only(
              Level > 0,
              format(
                  "const unsigned {0} = (unsigned)looplift_launch.length[{1}];",
                  name("length", Level), Level))};
    for (const Table &Small : Reads.Tables)
      for (int64_t I = Small.First; I <= Small.Last; ++I)
        Result += format("const {0} looplift_{1}_{2} = {1}[{2}];",
                         Small.Array->Type.Name, Small.Array->Name, I);
    return Result;
  }

  /// The number of the iteration at which \p Item starts, along \p Level.
  std::string position(size_t Level, std::string Item) const {
    for (size_t Inner = Rank - 1; Inner > Level; --Inner)
      Item += " / " + name("length", Inner);
    if (Level > 0)
      Item += " % " + name("length", Level);
    const std::string Digit =
        format("{0} + (long)({1})", name("first", Level), Item);
    return unit(Level).empty() ? Digit
                               : format("({0}) * {1}", Digit, unit(Level));
  }

  Expr counter(size_t Level, const Expr &Position) const {
    const InductionInfo &C = *Loops[Level]->counting();
    return fromHost(C.Start, "origin", Level) +
           Position * fromHost(C.Stride, "stride", Level) *
               (C.Downward ? -1 : 1);
  }

  Code setCounter(size_t Level, const Expr &Position) const {
    const Stmt &L = *Loops[Level];
    const std::string Value = toC(counter(Level, Position));
    return L.loop().DeclaresCounter || !isOuter(counterOf(L), L)
               ? counterAt(L, Value)
               : format("{0} = ({1})({2});", counterOf(L).Name,
                        counterOf(L).Type.Name, Value);
  }

  Code shadowTables() const {
    Code Result;
    for (const Table &Small : Reads.Tables) {
      std::vector<std::string> Values(Small.First, "0");
      for (int64_t I = Small.First; I <= Small.Last; ++I)
        Values.push_back(format("looplift_{0}_{1}", Small.Array->Name, I));
      Result += format("{0} {1}[] = {{{2}};", Small.Array->Type.Name,
                       Small.Array->Name, llvm::join(Values, ", "));
    }
    return Result;
  }

  Code perThread(OmpDirective Directive, const Code &Body) {
    const std::string Thread = "(unsigned)looplift_item";
    const bool IsTiled = Shape.Patches == Patch::Tiled;
    Code Counters;
    for (size_t Level = 0; Level < Rank; ++Level) {
      const std::string At = name("at", Level);
      const bool InPatch = IsTiled && Level + 2 >= Rank;
      Counters +=
          {format("const long {0} = {1}{2};", At,
                  position(Level,
                           IsTiled ? format("{0} / {1}", Thread, threadsEach())
                                   : Thread),
                  !InPatch ? ""
                  : Level + 1 == Rank
                      ? format(" + {0} % {1}", Thread, PatchWidth)
                      : format(" + {0} / {1} % {2}", Thread, PatchWidth,
                               patchHeight(Shape))),
           only(InPatch,
                format("if ({0} >= {1}) continue;", At, name("count", Level))),
           setCounter(Level, local(At))};
    }
    const Code Item{Counters, shadowTables(), Addresses.start(),
                    Shape.Streams ? stream(Body) : Body};
    const Code Bare = only(Shape.IsBare, bareLaunch(Directive, Item));
    // The runtime would give a short loop smaller teams, which split the
    // patches.
    if (IsTiled && Shape.Threads.empty())
      Directive.With =
          clause("thread_limit", "looplift_at_launch(128)") + Directive.With;
    const Code Standard{
        Directive,
        block("for (int looplift_item = 0; looplift_item < looplift_items; "
              "++looplift_item)",
              Item)};
    return Shape.IsBare ? Code{Bare, block(Standard)} : Standard;
  }

  Code stream(const Code &Body) {
    const Stmt &Outer = *Loops.front();
    auto Element = [&](const Window &W, int64_t Offset) {
      return load(Addresses.element(*W.Centre, Offset), *W.Centre, Shape,
                  Reads);
    };
    Code Slots;
    Code Shifts;
    for (const auto &[Index, W] : llvm::enumerate(Reads.Columns))
      for (int64_t Offset = W.Low[0]; Offset <= W.High[0]; ++Offset) {
        const std::string Slot = slotName(Index, W, Offset);
        Slots += format("{0} {1} = {2};", W.Centre->Type.Name, Slot,
                        Offset == W.Low[0] ? "0" : Element(W, Offset - 1));
        Shifts += format("{0} = {1};", Slot,
                         Offset == W.High[0] ? Element(W, Offset)
                                             : slotName(Index, W, Offset + 1));
      }
    return {
        Slots, forClang("#pragma nounroll"),
        block(
            format("for (int looplift_left = (int)looplift_min(looplift_march, "
                   "{0} - {1}); looplift_left > 0; --looplift_left, ++{2}{3})",
                   name("count", 0), name("at", 0), counterOf(Outer).Name,
                   Addresses.advance()),
            {Shifts, Body})};
  }

  static Code eachCell(int64_t Cells, bool Waits, const Code &Body) {
    return {OmpDirective{Waits ? "for" : "for nowait",
                         clause("schedule", "static, 1")},
            block(format("for (int looplift_cell = 0; looplift_cell < {0}; "
                         "++looplift_cell)",
                         Cells),
                  Body)};
  }

  /// Loads the cells of one plane that some iteration reads.
  Code stage(size_t Index, const Window &W) const {
    const size_t Rows = Rank - 2;
    const size_t Columns = Rank - 1;
    const int64_t Width = PatchWidth + W.High[1] - W.Low[1];
    const int64_t Height = patchHeight(Shape) + W.High[0] - W.Low[0];
    const Expr Y = local("looplift_y");
    const Expr X = local("looplift_x");
    const Expr EndY = local(name("count", Rows));
    const Expr EndX = local(name("count", Columns));
    Expr IsRead = both(below(Y, EndY + W.High[0]), below(X, EndX + W.High[1]));
    if (!W.HasCorners)
      IsRead = both(IsRead, either(both(atLeast(Y, 0), below(Y, EndY)),
                                   both(atLeast(X, 0), below(X, EndX))));
    const std::string Element =
        elementAt(*W.Centre, {{Loops[Rows], counter(Rows, Y)},
                              {Loops[Columns], counter(Columns, X)}});
    return eachCell(
        Width * Height, Index + 1 == Reads.Planes.size(),
        lines(
            R"(const long looplift_y = {0} + looplift_cell / {1}, looplift_x = {2} + looplift_cell % {1};
            if ({3}) {4}[looplift_cell / {1}][looplift_cell % {1}] = {5};)",
            toC(local(name("at", Rows)) + W.Low[0]), Width,
            toC(local(name("at", Columns)) + W.Low[1]), toC(IsRead),
            planeName(Index), load(Element, *W.Centre, Shape, Reads)));
  }

  /// One team's patch.
  Code patch(const Code &Body) const {
    Code Result;
    Code Cell =
        format("const int looplift_y = looplift_cell / {0}, looplift_x = "
               "looplift_cell % {0};",
               PatchWidth);
    for (size_t Level = 0; Level < Rank; ++Level) {
      Expr At = local(name("at", Level));
      Result += format("const long {0} = {1};", toC(At),
                       position(Level, "(unsigned)looplift_item"));
      if (Level + 2 < Rank) {
        Result += setCounter(Level, At);
        continue;
      }
      At = At + local(Level + 1 == Rank ? "looplift_x" : "looplift_y");
      Cell +=
          {format("if ({0} >= {1}) continue;", toC(At), name("count", Level)),
           setCounter(Level, At)};
    }
    for (const auto &[Index, W] : llvm::enumerate(Reads.Planes))
      Result += stage(Index, W);
    return {Result, eachCell(PatchWidth * patchHeight(Shape), /*Waits=*/true,
                             {Cell, shadowTables(), Body})};
  }

  Code staged(const OmpDirective &Directive, const Code &Body) const {
    // Clang would pass an array in shared memory to the threads in the wrong
    // address space, so they declare it themselves.
    auto Declare = [&](const char *Test, const char *Storage) -> Code {
      Code Planes;
      for (const auto &[Index, W] : llvm::enumerate(Reads.Planes))
        Planes +=
            format("{0}{1} {2}[{3}][{4}];", Storage, W.Centre->Type.Name,
                   planeName(Index), patchHeight(Shape) + W.High[0] - W.Low[0],
                   PatchWidth + W.High[1] - W.Low[1]);
      return {format("#{0} LOOPLIFT_SHARED_MEMORY", Test), Planes, "#endif"};
    };
    const auto [Teams, Threads] = Directive.split("parallel");
    return {Teams, block({Declare("ifndef", ""), Threads,
                          block({Declare("ifdef", "LOOPLIFT_SHARED_MEMORY "),
                                 block("for (long looplift_item = "
                                       "looplift_team(); looplift_item "
                                       "< looplift_items; looplift_item += "
                                       "looplift_all_teams())",
                                       patch(Body))})})};
  }

  llvm::ArrayRef<const Stmt *> Loops;
  const KernelShape &Shape;
  const Reuse &Reads;
  Cursors Addresses;
  const size_t Rank;
};

} // namespace

Code linearizedLaunch(llvm::ArrayRef<const Stmt *> Loops,
                      const KernelShape &Shape, const Reuse &Reads,
                      Cursors Addresses, const OmpDirective &Directive,
                      const Code &Body) {
  return LaunchWriter(Loops, Shape, Reads, std::move(Addresses))
      .write(Directive, Body);
}

Respellings useReads(const KernelShape &Shape, const Reuse &Reads,
                     Cursors &Addresses) {
  Respellings Elements;
  for (const auto &[Index, W] : llvm::enumerate(Reads.Columns))
    for (const Window::Neighbour &N : W.Reads)
      if (Shape.Streams)
        Elements.emplace_back(N.Read, slotName(Index, W, N.Offsets[0]));
  for (const auto &[Index, W] : llvm::enumerate(Reads.Planes))
    for (const Window::Neighbour &N : W.Reads)
      if (Shape.Patches == Patch::Staged)
        Elements.emplace_back(N.Read,
                              format("{0}[looplift_y + {1}][looplift_x + {2}]",
                                     planeName(Index), N.Offsets[0] - W.Low[0],
                                     N.Offsets[1] - W.Low[1]));
  for (const Access *A : Reads.Cached)
    if (Shape.CachesReads && !hasText(Elements, *A))
      Elements.emplace_back(A, load(Addresses.element(*A), *A, Shape, Reads));
  return Elements;
}

} // namespace looplift
