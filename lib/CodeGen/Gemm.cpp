// Writes a matrix product. A thread takes a block of columns. For each stretch
// of the sum it packs what follows the columns into panels, which stay in its
// own cache, and takes tiles of sums through them in vector registers.
#include "Nests.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

namespace {

/// Twelve sums, two packed vectors and one broadcast fill 15 of 16 registers.
constexpr int TileRows = 6, TileVectors = 2;
/// The panels of one factor take 256 KiB.
constexpr int MostDepth = 256, BlockBytes = 1024;
/// Sums that are not in an array wait beside them.
constexpr int MostRows = 384;

constexpr const char *EachPanel =
    "for (long looplift_column = looplift_left, looplift_panel = 0; "
    "looplift_column < looplift_right; looplift_column += looplift_lanes, "
    "++looplift_panel)";
constexpr const char *EachTerm =
    "for (long looplift_term = looplift_near; "
    "looplift_term < looplift_far; ++looplift_term)";
constexpr const char *EachLane = "for (int looplift_lane = 0; looplift_lane < "
                                 "looplift_lanes; ++looplift_lane)";

class GemmWriter {
public:
  explicit GemmWriter(const NestContext &In)
      : In(In), P(*In.F.Tiled), Rows(*In.F.Shared[0]), Columns(*In.F.Shared[1]),
        Sum(*P.Sum.front()), Type(Sum.Type.Name),
        BlockColumns(BlockBytes * 8 / static_cast<int>(Sum.Type.Bits)),
        IsTriangle(boundsFollow(Columns, Rows)) {}

  Code write() const {
    return block(
        {sizes(), In.directive(collapse(2) + clause("schedule", "dynamic")),
         "for (long looplift_top = looplift_rows_first; looplift_top < "
         "looplift_rows_end; looplift_top += looplift_height)",
         block("for (long looplift_block = looplift_columns_first; "
               "looplift_block "
               "< looplift_columns_end; looplift_block += looplift_width)",
               {workspace(), In.Objects, oneBlock(),
                "looplift_give(looplift_heap);"})});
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

  Code sizes() const {
    const Expr Top = local("looplift_rows_first");
    const Expr Bottom = local("looplift_rows_end");
    auto Limited = [](const std::string &Asked, int Most) {
      return Asked.empty() ? std::to_string(Most)
                           : format("looplift_min({0}, {1})", Asked, Most);
    };
    return {
        lines(
            R"(typedef {0} looplift_vector __attribute__((vector_size(LOOPLIFT_VECTOR_BYTES), may_alias));
        enum {{ looplift_lanes = {1} * LOOPLIFT_VECTOR_BYTES / (int)sizeof({0}) };
        const long looplift_rows_first = {2}, looplift_rows_end = {3};
        const long looplift_columns_first = {4}, looplift_columns_end = {5};
        const long looplift_depth = {6};)",
            Type, TileVectors, toC(P.Rows.First), toC(P.Rows.Last + 1),
            bound(false, Top, Bottom), bound(true, Top, Bottom),
            Limited(In.Shape.Height, MostDepth)),
        lines(
            R"(const long looplift_width = looplift_fair({0}, looplift_lanes, {1});
        const long looplift_height = {0} < 4L * looplift_lanes * looplift_threads() ? looplift_fair({2}, {3}, {4}) : {5};)",
            "looplift_columns_end - looplift_columns_first",
            Limited(In.Shape.Width, BlockColumns),
            "looplift_rows_end - looplift_rows_first", TileRows, MostRows,
            Sum.At.isVariable() || IsTriangle
                ? std::to_string(MostRows)
                : "looplift_max(looplift_rows_end - looplift_rows_first, 1)")};
  }

  Code workspace() const {
    const Expr Top = local("looplift_top");
    const Expr Bottom = local("looplift_bottom");
    return lines(
        R"(const long looplift_bottom = looplift_min(looplift_top + looplift_height, looplift_rows_end);
        const long looplift_left = looplift_max(looplift_block, {0});
        const long looplift_right = looplift_min(looplift_block + looplift_width, {1});
        typedef struct {{ {2} looplift_packed[{3} / looplift_lanes][{4}][{5}][looplift_lanes]{6}; } looplift_workspace;
        char *const looplift_heap = looplift_take(sizeof(looplift_workspace));
        looplift_workspace *const __restrict looplift_work = (looplift_workspace *)LOOPLIFT_AT_LINE(looplift_heap);)",
        bound(false, Top, Bottom), bound(true, Top, Bottom), Type, BlockColumns,
        MostDepth, P.Packed.size(),
        Sum.At.isVariable()
            ? format(", looplift_waiting[{0}][{1}]", MostRows, BlockColumns)
            : "");
  }

  Code oneBlock() const {
    const LoopNest &F = In.F;
    const auto Depth = llvm::find(F.Body, P.Depth);
    const Statements Before(F.Body.begin(),
                            F.Serial.empty() ? Depth : F.Body.begin());
    const Statements After(F.Serial.empty() ? Depth + 1 : F.Body.end(),
                           F.Body.end());
    Statements LaterSetup = F.Setup;
    llvm::copy_if(Before, std::back_inserter(LaterSetup), [&](const Stmt *S) {
      return F.Jammed->Repeated.contains(S);
    });
    const Interval Terms = positionsOf(*P.Depth);
    return {
        everyPoint(F.Setup, Before),
        block(format("for (long looplift_near = {0}; looplift_near < {1}; "
                     "looplift_near += looplift_depth)",
                     toC(Terms.First), toC(Terms.Last + 1)),
              {format("const long looplift_far = looplift_min(looplift_near + "
                      "looplift_depth, {0});",
                      toC(Terms.Last + 1)),
               pack(),
               format("for (long looplift_row = looplift_top; looplift_row < "
                      "looplift_bottom; looplift_row += {0})",
                      TileRows),
               block(EachPanel, tile())}),
        everyPoint(LaterSetup, After)};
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

  Code everyPoint(const Statements &Setup, const Statements &Run) const {
    if (llvm::all_of(Run, [&](const Stmt *S) {
          return In.F.Jammed->Repeated.contains(S);
        }))
      return {};
    return {headerBetween(Rows, "looplift_top", "looplift_bottom"),
            only(llvm::none_of(Run, [](const Stmt *S) { return hasLoop(*S); }),
                 OmpDirective{"simd"}),
            block(ownColumns("looplift_left", "looplift_right"),
                  laneOf(In, Setup, Run,
                         [&](const Variable &) { return sumText(); }))};
  }

  static std::string packed(size_t Factor) {
    return format("looplift_work->looplift_packed[looplift_panel][looplift_"
                  "term - looplift_near][{0}]",
                  Factor);
  }

  /// The last column fills up the last panel, so that its lanes do no harm.
  Code pack() const {
    auto Fill = [&](const Expr &Column) {
      Code Result;
      for (const auto &[Factor, A] : llvm::enumerate(P.Packed))
        Result += format("{0}[looplift_lane] = {1};", packed(Factor),
                         elementAt(*A, {{P.Depth, local("looplift_term")},
                                        {&Columns, Column}}));
      return block(EachLane, Result);
    };
    const bool WalksRows = llvm::all_of(P.Packed, [&](const Access *A) {
      return stepOf(A->At.Subscripts.back(), Columns) == 1;
    });
    return {WalksRows ? EachTerm : EachPanel, WalksRows ? EachPanel : EachTerm,
            block("if (looplift_column + looplift_lanes <= looplift_right)",
                  {OmpDirective{"simd"},
                   Fill(local("looplift_column") + local("looplift_lane"))}),
            orElse(Fill(local("looplift_min(looplift_column + looplift_lane, "
                              "looplift_right - 1)")))};
  }

  /// Moves the sums of a tile into looplift_edge, or back.
  Code move(bool Loads) const {
    const std::string Edge = format(
        "looplift_edge[(long){0} - looplift_row][(long){1} - looplift_column]",
        counterOf(Rows).Name, counterOf(Columns).Name);
    const std::string Move =
        format(Loads ? "{0} = {1};" : "{1} = {0};", Edge, sumText());
    const std::string EachRow =
        headerBetween(Rows, "looplift_row", "looplift_row_end",
                      /*Declares=*/true, /*IsWide=*/true);
    return {
        block(
            "if (looplift_is_whole)",
            block(EachRow,
                  {OmpDirective{"simd"},
                   block(EachLane,
                         {counterAt(Columns, "looplift_column + looplift_lane",
                                    /*IsWide=*/true),
                          Move})})),
        orElse(
            {only(Loads,
                  "__builtin_memset(looplift_edge, 0, sizeof looplift_edge);"),
             EachRow,
             block(ownColumns("looplift_column",
                              "looplift_min(looplift_column + looplift_lanes, "
                              "looplift_right)"),
                   Move)})};
  }

  Code tile() const {
    const Expr Top = local("looplift_row");
    const Expr Bottom = local("looplift_row_end");
    auto EachVector = [](const Code &Body) -> Code {
      return {
          format("#pragma GCC unroll {0}", TileRows * TileVectors),
          block(
              format("for (int looplift_v = 0; looplift_v < {0}; ++looplift_v)",
                     TileRows * TileVectors),
              Body)};
    };
    return {
        lines(
            R"(const long looplift_row_end = looplift_min(looplift_row + {0}, looplift_bottom);
        const int looplift_is_whole = looplift_row_end == looplift_row + {0} && looplift_column >= {1} && looplift_column + looplift_lanes <= looplift_min(looplift_right, {2});
        {3} looplift_edge[{0}][looplift_lanes] __attribute__((aligned(64)));
        looplift_vector looplift_held[{4}];)",
            TileRows, bound(false, Top, Bottom, true),
            bound(true, Top, Bottom, true), Type, TileRows * TileVectors),
        only(IsTriangle,
             format("if (looplift_column + looplift_lanes <= {0} || "
                    "looplift_column >= {1}) continue;",
                    bound(false, Top, Bottom), bound(true, Top, Bottom))),
        move(/*Loads=*/true),
        prefetch(),
        EachVector("looplift_held[looplift_v] = ((looplift_vector "
                   "*)looplift_edge)[looplift_v];"),
        "#pragma GCC unroll 4",
        block(EachTerm,
              EachVector(
                  {format("const long looplift_own = looplift_min(looplift_row "
                          "+ looplift_v / {0}, looplift_row_end - 1);",
                          TileVectors),
                   update()})),
        EachVector("((looplift_vector *)looplift_edge)[looplift_v] = "
                   "looplift_held[looplift_v];"),
        move(/*Loads=*/false)};
  }

  /// The sums of the tile below, and a share of its factors, should be on their
  /// way: their rows are too short for the hardware to notice.
  Code prefetch() const {
    const Expr Row = local("looplift_below");
    Code Body;
    if (Sum.At.isElement())
      Body = format(
          "__builtin_prefetch(&{0}, 1);",
          elementAt(Sum, {{&Rows, Row}, {&Columns, local("looplift_column")}}));
    for (const Access *A : P.Broadcast)
      for (const int Line : {0, 1}) {
        const Expr Term =
            local(format("looplift_min(looplift_near + (2 * "
                         "looplift_panel + {0}) * {1}, looplift_far - 1)",
                         Line, 512 / Sum.Type.Bits));
        Body += format("__builtin_prefetch(&{0});",
                       elementAt(*A, {{&Rows, Row}, {P.Depth, Term}}));
      }
    return block(
        format("for (long looplift_below = looplift_row_end; looplift_below < "
               "looplift_min(looplift_row_end + {0}, looplift_bottom); "
               "++looplift_below)",
               TileRows),
        Body);
  }

  /// The user's statement, on vectors.
  Code update() const {
    Edits Text = In.Text.inside(P.Update->spelling().Text);
    Respellings Elements;
    for (const Access *A : P.Sum)
      if (Sum.At.isElement())
        Elements.emplace_back(A, "looplift_held[looplift_v]");
    for (const auto &[Factor, A] : llvm::enumerate(P.Packed))
      Elements.emplace_back(A,
                            format("((looplift_vector *){0})[looplift_v % {1}]",
                                   packed(Factor), TileVectors));
    for (const Access *A : P.Broadcast)
      Elements.emplace_back(A, elementAt(*A, {{P.Depth, local("looplift_term")},
                                              {&Rows, local("looplift_own")}}));
    respell(Text, Elements);
    if (Sum.At.isElement())
      return Text.of(*P.Update);
    return {format("looplift_vector {0} = looplift_held[looplift_v];",
                   Sum.At.Var->Name),
            Text.of(*P.Update),
            format("looplift_held[looplift_v] = {0};", Sum.At.Var->Name)};
  }

  const NestContext &In;
  const Gemm &P;
  const Stmt &Rows, &Columns;
  const Access &Sum;
  const std::string Type;
  const int BlockColumns;
  const bool IsTriangle;
};

} // namespace

Code gemmNest(const NestContext &In) { return GemmWriter(In).write(); }

} // namespace looplift
