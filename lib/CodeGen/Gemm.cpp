// Writes a product. A thread takes a block of columns. For each stretch of the
// sum it packs what follows the columns into panels, which stay in its own
// cache, and takes tiles of sums through them in vector registers.
#include "Nests.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// Twelve sums, two packed vectors and one broadcast fill 15 of 16 registers.
constexpr int TileRows = 6, TileVectors = 2;
/// The panels of one factor take 256 KiB.
constexpr int MostDepth = 256, BlockBytes = 1024;
/// Sums that are not in an array wait beside them.
constexpr int MostRows = 384;

class ProductWriter {
public:
  explicit ProductWriter(const FragmentText &T)
      : T(T), P(*T.F.Tiled), Rows(*T.F.Shared[0]), Columns(*T.F.Shared[1]),
        Sum(*P.Sum.front()), Type(Sum.Type.Name),
        BlockColumns(BlockBytes * 8 / static_cast<int>(Sum.Type.Bits)),
        IsTriangle(boundsFollow(Columns, Rows)) {}

  Lines write() {
    T.Used.add(Helper::Threads);
    T.Used.add(Helper::Vectors);
    T.Used.add(Helper::Panels);
    openBlocks();
    const auto Depth = llvm::find(T.F.Body, P.Depth);
    Statements Setup = T.F.Setup;
    const Statements Before(T.F.Body.begin(),
                            T.F.Serial.empty() ? Depth : T.F.Body.begin());
    everyPoint(Setup, Before);
    const Interval Terms = positionsOf(*P.Depth);
    append(Out,
           {format("for (long looplift_near = {0}; looplift_near < {1}; "
                   "looplift_near += looplift_depth) {{",
                   toC(Terms.First), toC(Terms.Last + 1)),
            format("const long looplift_far = looplift_min(looplift_near + "
                   "looplift_depth, {0});",
                   toC(Terms.Last + 1))});
    pack();
    tiles();
    Out.emplace_back("}");
    llvm::copy_if(Before, std::back_inserter(Setup), [&](const Stmt *S) {
      return T.F.Jammed->Repeated.contains(S);
    });
    if (T.F.Serial.empty())
      everyPoint(Setup, Statements(Depth + 1, T.F.Body.end()));
    append(Out, {"looplift_give(looplift_heap);", "} }"});
    return std::move(Out);
  }

private:
  /// The first column, or the end of them, in the rows [Top, Bottom): those
  /// that any row has, or with \p InAll those that each has.
  std::string bound(bool IsEnd, const Expr &Top, const Expr &Bottom,
                    bool InAll = false) const {
    const Interval Own = positionsOf(Columns);
    const Expr Bound = IsEnd ? Own.Last + 1 : Own.First;
    const bool Grows = stepOf(Bound, Rows).constantTerm() > 0;
    return toC(Bound.substitute(*Rows.counting()->Counter,
                                (Grows == IsEnd) != InAll ? Bottom - 1 : Top));
  }

  void openBlocks() {
    const Expr Top = local("looplift_rows_first");
    const Expr Bottom = local("looplift_rows_end");
    const std::string AllRows = "looplift_rows_end - looplift_rows_first";
    const std::string AllColumns =
        "looplift_columns_end - looplift_columns_first";
    const bool Waits = Sum.At.isVariable();
    auto Limited = [](const std::string &Asked, int Most) {
      return Asked.empty() ? std::to_string(Most)
                           : format("looplift_min({0}, {1})", Asked, Most);
    };
    Out = {
        "{",
        format("typedef {0} looplift_vector __attribute__((vector_size("
               "LOOPLIFT_VECTOR_BYTES), may_alias));",
               Type),
        format("enum {{ looplift_lanes = {0} * LOOPLIFT_VECTOR_BYTES / "
               "(int)sizeof({1}) };",
               TileVectors, Type),
        format("const long looplift_rows_first = {0}, looplift_rows_end = {1};",
               toC(P.Rows.First), toC(P.Rows.Last + 1)),
        format("const long looplift_columns_first = {0}, looplift_columns_end "
               "= {1};",
               bound(false, Top, Bottom), bound(true, Top, Bottom)),
        format("const long looplift_depth = {0};",
               Limited(T.Shape.Height, MostDepth)),
        format("const long looplift_width = looplift_fair({0}, looplift_lanes, "
               "{1});",
               AllColumns, Limited(T.Shape.Width, BlockColumns)),
        format("const long looplift_height = {0} < 4L * looplift_lanes * "
               "looplift_threads() ? looplift_fair({1}, {2}, {3}) : {4};",
               AllColumns, AllRows, TileRows, MostRows,
               Waits || IsTriangle ? std::to_string(MostRows)
                                   : format("looplift_max({0}, 1)", AllRows)),
        T.directive(" collapse(2) schedule(dynamic)"),
        ("for (long looplift_top = looplift_rows_first; looplift_top < "
         "looplift_rows_end; looplift_top += looplift_height)"),
        ("for (long looplift_block = looplift_columns_first; looplift_block < "
         "looplift_columns_end; looplift_block += looplift_width) {"),
        ("const long looplift_bottom = looplift_min(looplift_top + "
         "looplift_height, looplift_rows_end);"),
        format("const long looplift_left = looplift_max(looplift_block, {0});",
               bound(false, local("looplift_top"), local("looplift_bottom"))),
        format("const long looplift_right = looplift_min(looplift_block + "
               "looplift_width, {0});",
               bound(true, local("looplift_top"), local("looplift_bottom"))),
        format(
            "typedef struct {{ {0} looplift_packed[{1} / looplift_lanes][{2}]"
            "[{3}][looplift_lanes]{4}; } looplift_workspace;",
            Type, BlockColumns, MostDepth, P.Packed.size(),
            Waits
                ? format(", looplift_waiting[{0}][{1}]", MostRows, BlockColumns)
                : ""),
        ("char *const looplift_heap = "
         "looplift_take(sizeof(looplift_workspace));"),
        ("looplift_workspace *const __restrict looplift_work = "
         "(looplift_workspace *)LOOPLIFT_AT_LINE(looplift_heap);")};
    append(Out, T.Objects);
  }

  std::string sumText() const {
    return Sum.At.isElement()
               ? elementAt(Sum)
               : format("looplift_work->looplift_waiting[(long){0} - "
                        "looplift_top][(long){1} - "
                        "looplift_left]",
                        counterOf(Rows).Name, counterOf(Columns).Name);
  }

  /// The columns of the current row within [First, End).
  std::string ownColumns(const std::string &First,
                         const std::string &End) const {
    const Interval Own = positionsOf(Columns);
    return IsTriangle
               ? headerBetween(
                     Columns,
                     format("looplift_max({0}, {1})", First, toC(Own.First)),
                     format("looplift_min({0}, {1})", End, toC(Own.Last + 1)))
               : headerBetween(Columns, First, End);
  }

  void everyPoint(const Statements &Setup, const Statements &Code) {
    if (llvm::all_of(Code, [&](const Stmt *S) {
          return T.F.Jammed->Repeated.contains(S);
        }))
      return;
    Out.emplace_back(headerBetween(Rows, "looplift_top", "looplift_bottom"));
    if (llvm::none_of(Code, [](const Stmt *S) { return hasLoop(*S); }))
      Out.emplace_back("#pragma omp simd");
    Out.emplace_back(ownColumns("looplift_left", "looplift_right") + " {");
    append(Out, laneText(T, Setup, Code,
                         [&](const Variable &) { return sumText(); }));
    Out.emplace_back("}");
  }

  static std::string eachPanel() {
    return "for (long looplift_column = looplift_left, looplift_panel = 0; "
           "looplift_column < looplift_right; looplift_column += "
           "looplift_lanes, "
           "++looplift_panel)";
  }
  static std::string eachTerm() {
    return "for (long looplift_term = looplift_near; looplift_term < "
           "looplift_far; ++looplift_term)";
  }
  static std::string eachLane() {
    return "for (int looplift_lane = 0; looplift_lane < looplift_lanes; "
           "++looplift_lane)";
  }
  static std::string packed(size_t Factor) {
    return format("looplift_work->looplift_packed[looplift_panel][looplift_"
                  "term - looplift_near][{0}]",
                  Factor);
  }

  /// The last column fills up the last panel, so that its lanes do no harm.
  void pack() {
    auto Fill = [&](const Expr &Column) {
      Out.emplace_back(eachLane() + " {");
      for (const auto &[Factor, A] : llvm::enumerate(P.Packed))
        Out.emplace_back(
            format("{0}[looplift_lane] = {1};", packed(Factor),
                   elementAt(*A, {{P.Depth, local("looplift_term")},
                                  {&Columns, Column}})));
      Out.emplace_back("}");
    };
    const bool WalksRows = llvm::all_of(P.Packed, [&](const Access *A) {
      return stepOf(A->At.Subscripts.back(), Columns) == 1;
    });
    append(Out, {WalksRows ? eachTerm() : eachPanel(),
                 WalksRows ? eachPanel() : eachTerm(),
                 "if (looplift_column + looplift_lanes <= looplift_right) {",
                 "#pragma omp simd"});
    Fill(local("looplift_column") + local("looplift_lane"));
    Out.emplace_back("} else {");
    Fill(local(
        "looplift_min(looplift_column + looplift_lane, looplift_right - 1)"));
    Out.emplace_back("}");
  }

  /// Moves the sums of a tile into looplift_edge, or back.
  void move(bool Loads) {
    const std::string Edge = format(
        "looplift_edge[(long){0} - looplift_row][(long){1} - looplift_column]",
        counterOf(Rows).Name, counterOf(Columns).Name);
    const std::string Move = Loads ? format("  {0} = {1};", Edge, sumText())
                                   : format("  {0} = {1};", sumText(), Edge);
    const std::string EachRow =
        headerBetween(Rows, "looplift_row", "looplift_row_end",
                      /*Declares=*/true, /*IsWide=*/true);
    append(Out, {"if (looplift_is_whole) {", EachRow + " {", "#pragma omp simd",
                 eachLane() + " {",
                 counterAt(Columns, "looplift_column + looplift_lane",
                           /*IsWide=*/true),
                 Move, "} }", "} else {"});
    if (Loads)
      Out.emplace_back(
          "__builtin_memset(looplift_edge, 0, sizeof looplift_edge);");
    append(Out,
           {EachRow,
            ownColumns("looplift_column", "looplift_min(looplift_column + "
                                          "looplift_lanes, looplift_right)"),
            Move, "}"});
  }

  void tiles() {
    const Expr Top = local("looplift_row");
    const Expr Bottom = local("looplift_row_end");
    append(
        Out,
        {format("for (long looplift_row = looplift_top; looplift_row < "
                "looplift_bottom; looplift_row += {0})",
                TileRows),
         eachPanel() + " {",
         format(
             "const long looplift_row_end = looplift_min(looplift_row + {0}, "
             "looplift_bottom);",
             TileRows),
         format(
             "const int looplift_is_whole = looplift_row_end == looplift_row + "
             "{0} "
             "&& looplift_column >= {1} && looplift_column + looplift_lanes <= "
             "looplift_min(looplift_right, {2});",
             TileRows, bound(false, Top, Bottom, true),
             bound(true, Top, Bottom, true)),
         format("{0} looplift_edge[{1}][looplift_lanes] "
                "__attribute__((aligned(64)));",
                Type, TileRows),
         format("looplift_vector looplift_held[{0}];",
                TileRows * TileVectors)});
    if (IsTriangle)
      Out.emplace_back(format("if (looplift_column + looplift_lanes <= {0} || "
                              "looplift_column >= {1}) continue;",
                              bound(false, Top, Bottom),
                              bound(true, Top, Bottom)));
    const Lines EachVector{
        format("#pragma GCC unroll {0}", TileRows * TileVectors),
        format("for (int looplift_v = 0; looplift_v < {0}; ++looplift_v)",
               TileRows * TileVectors)};
    move(/*Loads=*/true);
    prefetch();
    append(Out, EachVector);
    append(Out, {("  looplift_held[looplift_v] = ((looplift_vector "
                  "*)looplift_edge)[looplift_v];"),
                 "#pragma GCC unroll 4", eachTerm() + " {"});
    append(Out, EachVector);
    append(Out, {"{",
                 format("const long looplift_own = looplift_min(looplift_row + "
                        "looplift_v / "
                        "{0}, looplift_row_end - 1);",
                        TileVectors),
                 update(), "} }"});
    append(Out, EachVector);
    Out.emplace_back("  ((looplift_vector *)looplift_edge)[looplift_v] = "
                     "looplift_held[looplift_v];");
    move(/*Loads=*/false);
    Out.emplace_back("}");
  }

  /// The sums of the tile below, and a share of its factors, should be on their
  /// way: their rows are too short for the hardware to notice.
  void prefetch() {
    const Expr Row = local("looplift_below");
    append(
        Out,
        {format("for (long looplift_below = looplift_row_end; looplift_below < "
                "looplift_min(looplift_row_end + {0}, looplift_bottom); "
                "++looplift_below) {{",
                TileRows)});
    if (Sum.At.isElement())
      Out.emplace_back(
          format("__builtin_prefetch(&{0}, 1);",
                 elementAt(Sum, {{&Rows, Row},
                                 {&Columns, local("looplift_column")}})));
    for (const Access *A : P.Broadcast)
      for (const char *Line : {"0", "1"})
        Out.emplace_back(format(
            "__builtin_prefetch(&{0});",
            elementAt(
                *A,
                {{&Rows, Row},
                 {P.Depth,
                  local(format("looplift_min(looplift_near + (2 * "
                               "looplift_panel + {0}) * {1}, looplift_far - 1)",
                               Line, 512 / Sum.Type.Bits))}})));
    Out.emplace_back("}");
  }

  /// The user's statement, on vectors.
  Line update() {
    const Span Text = P.Update->spelling().Text;
    const std::shared_ptr<Editor> Own = T.Edited.part(Text);
    Respellings Elements;
    if (Sum.At.isElement())
      for (const Access *A : P.Sum)
        Elements.emplace_back(A, "looplift_held[looplift_v]");
    else
      Own->surround(
          Text,
          {format("looplift_vector {0} = looplift_held[looplift_v];",
                  Sum.At.Var->Name)},
          {format("looplift_held[looplift_v] = {0};", Sum.At.Var->Name)});
    for (const auto &[Factor, A] : llvm::enumerate(P.Packed))
      Elements.emplace_back(A,
                            format("((looplift_vector *){0})[looplift_v % {1}]",
                                   packed(Factor), TileVectors));
    for (const Access *A : P.Broadcast)
      Elements.emplace_back(A, elementAt(*A, {{P.Depth, local("looplift_term")},
                                              {&Rows, local("looplift_own")}}));
    respell(*Own, Elements);
    return Line(Text, Own);
  }

  const FragmentText &T;
  const Gemm &P;
  const Stmt &Rows, &Columns;
  const Access &Sum;
  const std::string Type;
  const int BlockColumns;
  const bool IsTriangle;
  Lines Out;
};

} // namespace

Lines productNest(const FragmentText &T) { return ProductWriter(T).write(); }

} // namespace looplift
