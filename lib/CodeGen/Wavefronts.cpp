// Writes a wavefront. Inside a tile the user's order holds, but for a CPU a
// band of rows advances together, each a little behind the one above, so that a
// core need not wait for the point that it has just written.
#include "Nests.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// Enough to cover the latency of a store and a few sums after it.
constexpr int BandRows = 12;

class WaveWriter {
public:
  explicit WaveWriter(const FragmentText &T)
      : T(T), W(*T.F.Waves), Rows(*T.F.Serial.front()) {}

  Lines write() {
    T.Used.add(Helper::Extremes);
    T.Used.addIf(!T.IsGpu, Helper::Threads);
    measure();
    if (T.IsGpu)
      append(
          Out,
          {("for (long looplift_wave = 0; looplift_wave < looplift_down + "
            "looplift_across - 1; ++looplift_wave) {"),
           ("const long looplift_first = looplift_max(0, looplift_wave - "
            "looplift_down + 1), looplift_end = looplift_min(looplift_across, "
            "looplift_wave + 1);"),
           T.directive(""),
           ("for (long looplift_strip = looplift_first; looplift_strip < "
            "looplift_end; ++looplift_strip) {"),
           "const long looplift_level = looplift_wave - looplift_strip;"});
    else
      // A thread keeps its columns, and follows its neighbour down them.
      append(
          Out,
          {"#pragma omp target parallel for ordered(2) schedule(static, 1)" +
               T.Copies + T.Maps,
           ("for (long looplift_strip = 0; looplift_strip < looplift_across; "
            "++looplift_strip)"),
           ("for (long looplift_level = 0; looplift_level < looplift_down; "
            "++looplift_level) {"),
           ("#pragma omp ordered depend(sink: looplift_strip - 1, "
            "looplift_level)")});
    append(Out,
           {("const long looplift_top = looplift_rows_first + looplift_level * "
             "looplift_height;"),
            ("const long looplift_bottom = looplift_min(looplift_top + "
             "looplift_height, looplift_rows_end);"),
            ("const long looplift_left = looplift_columns_first + "
             "looplift_strip * "
             "looplift_width;")});
    append(Out, T.Objects);
    if (!T.IsGpu && W.Cells.size() == 1 && !W.IsHeavy)
      inBands();
    else
      rowByRow();
    append(Out, T.IsGpu ? Lines{"} } }"}
                        : Lines{"#pragma omp ordered depend(source)", "} }"});
    return std::move(Out);
  }

private:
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

  void measure() {
    const std::string AllColumns =
        "looplift_columns_end - looplift_columns_first";
    std::string Height =
        T.IsGpu ? (W.IsHeavy ? "1" : "4") : std::to_string(BandRows);
    std::string Width = T.IsGpu ? Height : "16";
    if (!T.IsGpu && !W.IsHeavy)
      Width = W.IsRectangular && W.Skew == 0
                  ? format("looplift_max(64, looplift_pieces({0}, "
                           "looplift_threads()))",
                           AllColumns)
                  : "256";
    const Interval All = positionsOf(Rows);
    Out = {
        "{",
        format("const long looplift_rows_first = {0}, looplift_rows_end = {1};",
               toC(All.First), toC(All.Last + 1)),
        format("const long looplift_columns_first = {0}, looplift_columns_end "
               "= {1};",
               reach(false), reach(true)),
        format("const long looplift_height = {0}, looplift_width = {1};",
               T.Shape.Height.empty() ? Height : T.Shape.Height,
               T.Shape.Width.empty() ? Width : T.Shape.Width),
        ("const long looplift_down = looplift_pieces(looplift_rows_end - "
         "looplift_rows_first, looplift_height);"),
        format(
            "const long looplift_across = looplift_down ? looplift_pieces({0}, "
            "looplift_width) : 0;",
            AllColumns)};
  }

  /// Defines the counter of the current row, and what the tile has of it.
  void openRow(const std::string &Header) {
    append(
        Out,
        {Header + " {", counterFor(Rows, local("looplift_row")),
         format("const long looplift_low = {0}, looplift_high = looplift_low + "
                "looplift_width;",
                toC(local("looplift_left") - local("looplift_row") * W.Skew))});
  }

  static std::string first(const Wavefront::Cell &C) {
    return format("looplift_max(looplift_low, {0})", toC(C.Columns.First));
  }
  static std::string end(const Wavefront::Cell &C) {
    return format("looplift_min(looplift_high, {0})", toC(C.Columns.Last + 1));
  }

  void point(const Wavefront::Cell &C, const Expr &Column) {
    if (C.Loop)
      Out.emplace_back(counterFor(*C.Loop, Column));
    append(Out, T.copy(C.Body));
  }

  void columns(const Wavefront::Cell &C, const std::string &First,
               const std::string &End) {
    Out.emplace_back(
        format("for (long looplift_column = {0}, looplift_stop = {1}; "
               "looplift_column < looplift_stop; ++looplift_column) {{",
               First, End));
    point(C, local("looplift_column"));
    Out.emplace_back("}");
  }

  void rowByRow() {
    openRow("for (long looplift_row = looplift_top; looplift_row < "
            "looplift_bottom; "
            "++looplift_row)");
    append(Out, T.copy(T.F.Setup));
    for (const Wavefront::Cell &C : W.Cells)
      columns(C, first(C), end(C));
    Out.emplace_back("}");
  }

  /// At one step, row r of the band is at the column step - lag(r). All its
  /// rows are busy from looplift_enter up to looplift_leave.
  void inBands() {
    const Wavefront::Cell &C = W.Cells.front();
    const std::string Lag =
        toC((local("looplift_row") - local("looplift_band")) * (W.Skew + 1));
    const std::string EachRow =
        "for (long looplift_row = looplift_band; looplift_row < "
        "looplift_band_end; ++looplift_row)";
    append(
        Out,
        {format("for (long looplift_band = looplift_top; looplift_band < "
                "looplift_bottom; looplift_band += {0}) {{",
                BandRows),
         format(
             "const long looplift_band_end = looplift_min(looplift_band + {0}, "
             "looplift_bottom);",
             BandRows),
         format("long looplift_enter = {0};",
                toC(local("looplift_left") - local("looplift_band") * W.Skew)),
         format("const long looplift_past = looplift_enter + looplift_width + "
                "{0};",
                BandRows),
         "long looplift_leave = looplift_past;"});
    openRow(EachRow);
    append(
        Out,
        {format("looplift_enter = looplift_max(looplift_enter, {0} + ({1}));",
                first(C), Lag),
         format("looplift_leave = looplift_min(looplift_leave, {0} + ({1}));",
                end(C), Lag),
         "}",
         format(
             "if (looplift_band_end - looplift_band < {0} || looplift_enter > "
             "looplift_leave) looplift_enter = looplift_leave = looplift_past;",
             BandRows),
         ("for (int looplift_after = 0; looplift_after < 2; ++looplift_after) "
          "{")});
    openRow(EachRow);
    append(Out, T.copy(T.F.Setup));
    columns(
        C,
        format("looplift_after ? looplift_leave - ({0}) : {1}", Lag, first(C)),
        format(
            "looplift_after ? {0} : looplift_min({0}, looplift_enter - ({1}))",
            end(C), Lag));
    // In the counter's own type, the compiler can step the addresses.
    const bool IsInt = !W.HasWideCounters &&
                       counterOf(*C.Loop).Type.Name == "int" &&
                       !C.Loop->counting()->Downward;
    append(
        Out,
        {"}", "if (!looplift_after)",
         format("for ({0} looplift_step = ({0})looplift_enter; looplift_step < "
                "({0})looplift_leave; ++looplift_step) {{",
                IsInt ? "int" : "long"),
         format("#pragma GCC unroll {0}", BandRows),
         format("for (int looplift_r = {0}; looplift_r >= 0; --looplift_r) {{",
                BandRows - 1),
         counterFor(Rows, local("looplift_band") + local("looplift_r"))});
    append(Out, T.copy(T.F.Setup));
    point(C, local(format("(looplift_step - {0} * looplift_r)", W.Skew + 1)));
    Out.emplace_back("} } } }");
  }

  const FragmentText &T;
  const Wavefront &W;
  const Stmt &Rows;
  Lines Out;
};

} // namespace

Lines wavefrontNest(const FragmentText &T) { return WaveWriter(T).write(); }

} // namespace looplift
