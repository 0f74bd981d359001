// A GPU kernel with one 32-bit counter. Its lowest digit is the innermost loop,
// so neighbouring threads touch neighbouring addresses.
#include "Nests.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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

class BoxWriter {
public:
  BoxWriter(llvm::ArrayRef<const Stmt *> Loops, const KernelShape &Shape,
            const Reuse &Reads)
      : Loops(Loops), Shape(Shape), Reads(Reads), Rank(Loops.size()) {}

  Wrapping write(const Lines &Directives) {
    Out = {"{"};
    measure();
    Out.emplace_back("while (looplift_next_box(&looplift_launch)) {");
    describeBox();
    Lines Close = Shape.Patches == Patch::Staged ? staged(Directives)
                                                 : perThread(Directives);
    Close.emplace_back("} }");
    return {indented(std::move(Out)), std::move(Close)};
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
  Expr fromHost(const Expr &Value, const char *Role, size_t Level) {
    Expr Plain = withoutAssumptions(Value);
    if (Plain.constant())
      return Plain;
    Out.emplace_back(
        format("const long {0} = {1};", name(Role, Level), toC(Plain)));
    return local(name(Role, Level));
  }

  void measure() {
    std::vector<std::string> Digits;
    std::string Points = "1.0";
    for (const auto &[Level, L] : llvm::enumerate(Loops)) {
      const InductionInfo &C = *L->counting();
      Starts.push_back(fromHost(C.Start, "origin", Level));
      Steps.push_back(fromHost(C.Stride, "stride", Level) *
                      (C.Downward ? -1 : 1));
      const std::string Count = name("count", Level);
      Out.emplace_back(
          format("const long {0} = {1};", Count,
                 toC(withoutAssumptions(C.Stride) == 1
                         ? tripCount(C)
                         : select(runsAtAll(C), tripCount(C), 0))));
      Points += " * (double)" + Count;
      Digits.push_back(unit(Level).empty() ? Count
                                           : format("looplift_pieces({0}, {1})",
                                                    Count, unit(Level)));
    }
    if (Shape.Streams)
      Out.emplace_back(
          Shape.Height.empty()
              ? format(
                    "const long looplift_march = looplift_max(1, "
                    "looplift_min({0}, (long)({1} / LOOPLIFT_BUSY_THREADS)));",
                    MostPlanes, Points.substr(6))
              : format("const long looplift_march = {0};", Shape.Height));
    Out.emplace_back(format(
        "looplift_box looplift_launch = {{{0}, {1}, 0, {{{2}}, {{0}, {{0}};",
        Rank, threadsEach(), llvm::join(Digits, ", ")));
  }

  int64_t threadsEach() const {
    return Shape.Patches == Patch::Tiled ? PatchWidth * patchHeight(Shape) : 1;
  }

  void describeBox() {
    Out.emplace_back(
        format("const int looplift_items = looplift_launch.items{0};",
               threadsEach() > 1 ? format(" * {0}", threadsEach()) : ""));
    for (size_t Level = 0; Level < Rank; ++Level) {
      Out.emplace_back(format("const long {0} = looplift_launch.first[{1}];",
                              name("first", Level), Level));
      if (Level > 0)
        Out.emplace_back(format(
            "const unsigned {0} = (unsigned)looplift_launch.length[{1}];",
            name("length", Level), Level));
    }
    for (const Table &Small : Reads.Tables)
      for (int64_t I = Small.First; I <= Small.Last; ++I)
        Out.emplace_back(format("const {0} looplift_{1}_{2} = {1}[{2}];",
                                Small.Array->Type.Name, Small.Array->Name, I));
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
    return Starts[Level] + Position * Steps[Level];
  }

  void setCounter(size_t Level, const Expr &Position) {
    const Stmt &L = *Loops[Level];
    const std::string Value = toC(counter(Level, Position));
    Out.emplace_back(L.loop().DeclaresCounter || !isOuter(counterOf(L), L)
                         ? counterAt(L, Value)
                         : format("{0} = ({1})({2});", counterOf(L).Name,
                                  counterOf(L).Type.Name, Value));
  }

  void shadowTables() {
    for (const Table &Small : Reads.Tables) {
      std::vector<std::string> Values(Small.First, "0");
      for (int64_t I = Small.First; I <= Small.Last; ++I)
        Values.push_back(format("looplift_{0}_{1}", Small.Array->Name, I));
      Out.emplace_back(format("{0} {1}[] = {{{2}};", Small.Array->Type.Name,
                              Small.Array->Name, llvm::join(Values, ", ")));
    }
  }

  Lines perThread(const Lines &Directives) {
    append(Out, Directives);
    Out.emplace_back(
        "for (int looplift_item = 0; looplift_item < looplift_items; "
        "++looplift_item) {");
    const std::string Thread = "(unsigned)looplift_item";
    const bool IsTiled = Shape.Patches == Patch::Tiled;
    for (size_t Level = 0; Level < Rank; ++Level) {
      const std::string At = name("at", Level);
      const bool InPatch = IsTiled && Level + 2 >= Rank;
      Out.emplace_back(format(
          "const long {0} = {1}{2};", At,
          position(Level, IsTiled ? format("{0} / {1}", Thread, threadsEach())
                                  : Thread),
          !InPatch            ? ""
          : Level + 1 == Rank ? format(" + {0} % {1}", Thread, PatchWidth)
                              : format(" + {0} / {1} % {2}", Thread, PatchWidth,
                                       patchHeight(Shape))));
      if (InPatch)
        Out.emplace_back(
            format("if ({0} >= {1}) continue;", At, name("count", Level)));
      setCounter(Level, local(At));
    }
    shadowTables();
    if (!Shape.Streams)
      return {"}"};
    march();
    return {"} }"};
  }

  void march() {
    const Stmt &Outer = *Loops.front();
    auto Element = [&](const Window &W, int64_t Offset) {
      return load(elementAt(*W.Centre, {{&Outer, positionIn(Outer) + Offset}}),
                  *W.Centre, Shape, Reads);
    };
    Lines Shifts;
    for (const auto &[Index, W] : llvm::enumerate(Reads.Columns))
      for (int64_t Offset = W.Low[0]; Offset <= W.High[0]; ++Offset) {
        const std::string Slot = slotName(Index, W, Offset);
        Out.emplace_back(
            format("{0} {1} = {2};", W.Centre->Type.Name, Slot,
                   Offset == W.Low[0] ? "0" : Element(W, Offset - 1)));
        Shifts.emplace_back(format("{0} = {1};", Slot,
                                   Offset == W.High[0]
                                       ? Element(W, Offset)
                                       : slotName(Index, W, Offset + 1)));
      }
    Out.insert(
        Out.end(),
        {"#ifdef __clang__", "#pragma nounroll", "#endif",
         format("for (int looplift_left = (int)looplift_min(looplift_march, "
                "{0} - {1}); looplift_left > 0; --looplift_left, ++{2}) {{",
                name("count", 0), name("at", 0), counterOf(Outer).Name)});
    append(Out, Shifts);
  }

  /// Loads the cells of one plane that some iteration reads.
  void stage(size_t Index, const Window &W) {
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
    append(Out,
           {"#pragma omp for schedule(static, 1)" +
                std::string(Index + 1 < Reads.Planes.size() ? " nowait" : ""),
            format("for (int looplift_cell = 0; looplift_cell < {0}; "
                   "++looplift_cell) {{",
                   Width * Height),
            format("const long looplift_y = {0} + looplift_cell / {1}, "
                   "looplift_x = {2} + looplift_cell % {1};",
                   toC(local(name("at", Rows)) + W.Low[0]), Width,
                   toC(local(name("at", Columns)) + W.Low[1])),
            format("if ({0})", toC(IsRead)),
            format("  {0}[looplift_cell / {1}][looplift_cell % {1}] = {2};",
                   planeName(Index), Width,
                   load(Element, *W.Centre, Shape, Reads)),
            "}"});
  }

  /// The last of \p Directives starts a team's threads.
  Lines staged(const Lines &Directives) {
    Out.insert(Out.end(), Directives.begin(), Directives.end() - 1);
    Out.emplace_back("{");
    // Clang would pass an array in shared memory to the threads in the wrong
    // address space, so they declare it themselves.
    auto Declare = [&](const char *Test, const char *Storage) {
      Out.emplace_back(format("#{0} LOOPLIFT_SHARED_MEMORY", Test));
      for (const auto &[Index, W] : llvm::enumerate(Reads.Planes))
        Out.emplace_back(format("{0}{1} {2}[{3}][{4}];", Storage,
                                W.Centre->Type.Name, planeName(Index),
                                patchHeight(Shape) + W.High[0] - W.Low[0],
                                PatchWidth + W.High[1] - W.Low[1]));
      Out.emplace_back("#endif");
    };
    Declare("ifndef", "");
    append(Out, {Directives.back(), "{"});
    Declare("ifdef", "LOOPLIFT_SHARED_MEMORY ");
    append(Out, {"for (long looplift_item = looplift_team(); looplift_item < "
                 "looplift_items; looplift_item += looplift_all_teams()) {"});
    for (size_t Level = 0; Level < Rank; ++Level) {
      Out.emplace_back(format("const long {0} = {1};", name("at", Level),
                              position(Level, "(unsigned)looplift_item")));
      if (Level + 2 < Rank)
        setCounter(Level, local(name("at", Level)));
    }
    for (const auto &[Index, W] : llvm::enumerate(Reads.Planes))
      stage(Index, W);
    append(Out,
           {"#pragma omp for schedule(static, 1)",
            format("for (int looplift_cell = 0; looplift_cell < {0}; "
                   "++looplift_cell) {{",
                   PatchWidth * patchHeight(Shape)),
            format("const int looplift_y = looplift_cell / {0}, looplift_x = "
                   "looplift_cell % {0};",
                   PatchWidth)});
    for (size_t Level = Rank - 2; Level < Rank; ++Level) {
      const Expr At = local(name("at", Level)) +
                      local(Level + 1 == Rank ? "looplift_x" : "looplift_y");
      Out.emplace_back(
          format("if ({0} >= {1}) continue;", toC(At), name("count", Level)));
      setCounter(Level, At);
    }
    shadowTables();
    return {"} } } }"};
  }

  llvm::ArrayRef<const Stmt *> Loops;
  const KernelShape &Shape;
  const Reuse &Reads;
  const size_t Rank;
  std::vector<Expr> Starts, Steps;
  Lines Out;
};

} // namespace

Wrapping flatLaunch(llvm::ArrayRef<const Stmt *> Loops,
                    const KernelShape &Shape, const Reuse &Reads,
                    const Lines &Directives, Helpers &Used) {
  Used.add(Helper::Boxes);
  Used.addIf(Shape.Patches == Patch::Staged, Helper::TeamNumbers);
  return BoxWriter(Loops, Shape, Reads).write(Directives);
}

Respellings useReads(const KernelShape &Shape, const Reuse &Reads,
                     Helpers &Used) {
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
  Used.addIf(Shape.CachesReads, Helper::Cached);
  for (const Access *A : Reads.Cached)
    if (Shape.CachesReads &&
        !llvm::is_contained(llvm::make_first_range(Elements), A))
      Elements.emplace_back(A, load(elementAt(*A), *A, Shape, Reads));
  return Elements;
}

} // namespace looplift
