// Writes a wavefront. Inside a tile the user's order holds, but for a CPU a
// band of rows advances together, each a little behind the one above, so that a
// core need not wait for the point that it has just written.
#include "Nests.h"

namespace looplift {

namespace {

class WaveWriter {
public:
  explicit WaveWriter(const NestContext &In)
      : In(In), W(*In.F.Waves), Rows(*In.F.Serial.front()),
        BandRows(W.Carried ? 10 : 12) {}

  Code write() const {
    const Code Tile{
        lines(
            R"(const long looplift_top = looplift_rows_first + looplift_level * looplift_height;
        const long looplift_bottom = looplift_min(looplift_top + looplift_height, looplift_rows_end);
        const long looplift_left = looplift_columns_first + looplift_strip * looplift_width;)"),
        In.Objects,
        !In.IsGpu && W.Cells.size() == 1 && !W.IsHeavy ? inBands()
                                                       : rowByRow()};
    return block({sizes(), In.IsGpu ? byDiagonals(Tile) : pipelined(Tile)});
  }

private:
  Code byDiagonals(const Code &Tile) const {
    return block(
        "for (long looplift_wave = 0; looplift_wave < looplift_down + "
        "looplift_across - 1; ++looplift_wave)",
        {"const long looplift_first = looplift_max(0, looplift_wave - "
         "looplift_down "
         "+ 1), looplift_end = looplift_min(looplift_across, looplift_wave + "
         "1);",
         In.directive(),
         block("for (long looplift_strip = looplift_first; looplift_strip < "
               "looplift_end; ++looplift_strip)",
               {"const long looplift_level = looplift_wave - looplift_strip;",
                Tile})});
  }

  /// A thread keeps its columns, and follows its neighbour down them.
  Code pipelined(const Code &Tile) const {
    return {
        OmpDirective{"target parallel for",
                     clause("ordered", "2") + clause("schedule", "static, 1") +
                         In.Copies + In.Maps,
                     nullptr, false, In.Shape.Line},
        "for (long looplift_strip = 0; looplift_strip < looplift_across; "
        "++looplift_strip)",
        block("for (long looplift_level = 0; looplift_level < looplift_down; "
              "++looplift_level)",
              {OmpDirective{"ordered",
                            clause("depend",
                                   "sink: looplift_strip - 1, looplift_level")},
               Tile, OmpDirective{"ordered", clause("depend", "source")}})};
  }

  std::string counterFor(const Stmt &L, const Expr &Position) const {
    return counterAt(L, toC(L.counting()->Downward ? -Position : Position),
                     W.HasWideCounters);
  }

  /// The least, or greatest, skewed column in the first and the last row.
  std::string reach(bool IsEnd) const {
    std::vector<Expr> Bounds;
    for (const Wavefront::Cell &C : W.Cells)
      for (const Expr &Row :
           {local("looplift_rows_first"), local("looplift_rows_end") - 1}) {
        const Expr Bound =
            (IsEnd ? C.Columns.Last + 1 : C.Columns.First)
                .substitute(*Rows.counting()->Counter,
                            Rows.counting()->Downward ? -Row : Row) +
            Row * W.Skew;
        if (!llvm::is_contained(Bounds, Bound))
          Bounds.push_back(Bound);
      }
    std::string Text = toC(Bounds.front());
    for (const Expr &Bound : llvm::drop_begin(Bounds))
      Text = format("looplift_{0}({1}, {2})", IsEnd ? "max" : "min", Text,
                    toC(Bound));
    return Text;
  }

  Code sizes() const {
    const char *AllColumns = "looplift_columns_end - looplift_columns_first";
    const std::string Height =
        In.IsGpu ? (W.IsHeavy ? "1" : "4") : std::to_string(BandRows);
    std::string Width = In.IsGpu ? Height : "16";
    if (!In.IsGpu && !W.IsHeavy)
      Width = W.IsRectangular && W.Skew == 0
                  ? format("looplift_max(64, looplift_pieces({0}, "
                           "looplift_threads()))",
                           AllColumns)
                  : "256";
    const Interval All = positionsOf(Rows);
    return lines(
        R"(const long looplift_rows_first = {0}, looplift_rows_end = {1};
        const long looplift_columns_first = {2}, looplift_columns_end = {3};
        const long looplift_height = {4}, looplift_width = {5};
        const long looplift_down = looplift_pieces(looplift_rows_end - looplift_rows_first, looplift_height);
        const long looplift_across = looplift_down ? looplift_pieces({6}, looplift_width) : 0;)",
        toC(All.First), toC(All.Last + 1), reach(false), reach(true),
        In.Shape.Height.empty() ? Height
        : W.Carried             ? format("looplift_max(({0}) / {1}, 1) * {1}",
                                         In.Shape.Height, BandRows)
                                : In.Shape.Height,
        In.Shape.Width.empty() ? Width : In.Shape.Width, AllColumns);
  }

  /// \p Body has the counter of the row, and what the tile holds of it.
  Code eachRow(const char *First, const char *End, const Code &Body) const {
    return block(
        format(
            "for (long looplift_row = {0}; looplift_row < {1}; ++looplift_row)",
            First, End),
        {counterFor(Rows, local("looplift_row")),
         format("const long looplift_low = {0}, looplift_high = "
                "looplift_low + looplift_width;",
                toC(local("looplift_left") - local("looplift_row") * W.Skew)),
         Body});
  }

  static std::string first(const Wavefront::Cell &C) {
    return format("looplift_max(looplift_low, {0})", toC(C.Columns.First));
  }
  static std::string end(const Wavefront::Cell &C) {
    return format("looplift_min(looplift_high, {0})", toC(C.Columns.Last + 1));
  }

  Code point(const Wavefront::Cell &C, const Expr &Column) const {
    return {C.Loop ? counterFor(*C.Loop, Column) : "", In.copy(C.Body)};
  }

  Code columns(const Wavefront::Cell &C, const std::string &First,
               const std::string &End) const {
    return block(format("for (long looplift_column = {0}, looplift_stop = {1}; "
                        "looplift_column < looplift_stop; ++looplift_column)",
                        First, End),
                 point(C, local("looplift_column")));
  }

  Code rowByRow() const {
    Code Row = In.copy(In.F.Setup);
    for (const Wavefront::Cell &C : W.Cells)
      Row += columns(C, first(C), end(C));
    return eachRow("looplift_top", "looplift_bottom", Row);
  }

  /// The steps at which all rows of the band are busy.
  Code inStep(const Wavefront::Cell &C) const {
    // In the counter's own type, the compiler can step the addresses.
    const bool IsInt = !W.HasWideCounters &&
                       counterOf(*C.Loop).Type.Name == "int" &&
                       !C.Loop->counting()->Downward;
    auto InEachRow = [&](const char *Step, const Code &Body) {
      return Code{
          format("#pragma GCC unroll {0}", BandRows),
          block(format(
                    "for (int looplift_r = {0}; looplift_r >= 0; --looplift_r)",
                    BandRows - 1),
                {counterFor(Rows, local("looplift_band") + local("looplift_r")),
                 In.copy(In.F.Setup),
                 counterFor(*C.Loop, local(format("({0} - {1} * looplift_r)",
                                                  Step, W.Skew + 1))),
                 Body})};
    };
    const std::string Header =
        format("for ({0} looplift_step = ({0})looplift_enter; looplift_step < "
               "({0})looplift_leave; ++looplift_step)",
               IsInt ? "int" : "long");
    if (!W.Carried)
      return block(Header, InEachRow("looplift_step", In.copy(C.Body)));
    auto Keep = [](const Access &A) {
      return "looplift_last[looplift_r] = " + elementAt(A, {}) + ";";
    };
    return block(
        "if (looplift_enter < looplift_leave)",
        {format("{0} looplift_last[{1}];", W.Carried->Type.Name, BandRows),
         InEachRow("looplift_enter", Keep(*W.FromLeft.front())),
         block(Header, InEachRow("looplift_step",
                                 {fromRegisters(C), Keep(*W.Carried)}))});
  }

  Code fromRegisters(const Wavefront::Cell &C) const {
    Respellings Reads;
    for (const Access *A : W.FromLeft)
      Reads.emplace_back(A, "looplift_last[looplift_r]");
    for (const Access *A : W.FromAbove)
      Reads.emplace_back(
          A, format("(looplift_r > 0 ? looplift_last[looplift_r - 1] : {0})",
                    elementAt(*A, {})));
    Edits Text = In.Text;
    respell(Text, Reads);
    return NestContext{In.F, In.Shape, Text}.copy(C.Body);
  }

  /// At one step, row r of the band is at the column step - lag(r). All its
  /// rows are busy from looplift_enter up to looplift_leave.
  Code inBands() const {
    const Wavefront::Cell &C = W.Cells.front();
    const std::string Lag =
        toC((local("looplift_row") - local("looplift_band")) * (W.Skew + 1));
    const Code Ends = columns(
        C,
        format("looplift_after ? looplift_leave - ({0}) : {1}", Lag, first(C)),
        format(
            "looplift_after ? {0} : looplift_min({0}, looplift_enter - ({1}))",
            end(C), Lag));
    return block(
        format("for (long looplift_band = looplift_top; looplift_band < "
               "looplift_bottom; looplift_band += {0})",
               BandRows),
        {lines(
             R"(const long looplift_band_end = looplift_min(looplift_band + {0}, looplift_bottom);
            long looplift_enter = {1};
            const long looplift_past = looplift_enter + looplift_width + {0};
            long looplift_leave = looplift_past;)",
             BandRows,
             toC(local("looplift_left") - local("looplift_band") * W.Skew)),
         eachRow(
             "looplift_band", "looplift_band_end",
             lines(
                 R"(looplift_enter = looplift_max(looplift_enter, {0} + ({2}));
                     looplift_leave = looplift_min(looplift_leave, {1} + ({2}));)",
                 first(C), end(C), Lag)),
         format(
             "if (looplift_band_end - looplift_band < {0} || looplift_enter > "
             "looplift_leave) looplift_enter = looplift_leave = looplift_past;",
             BandRows),
         block("for (int looplift_after = 0; looplift_after < 2; "
               "++looplift_after)",
               {eachRow("looplift_band", "looplift_band_end",
                        {In.copy(In.F.Setup), Ends}),
                "if (!looplift_after)", inStep(C)})});
  }

  const NestContext &In;
  const Wavefront &W;
  const Stmt &Rows;
  /// Enough to cover the latency of a few sums, and of a store unless results
  /// stay in registers.
  const int BandRows;
};

} // namespace

Code wavefrontNest(const NestContext &In) { return WaveWriter(In).write(); }

} // namespace looplift
