// A kernel's nest within one tile on a CPU, of a time loop or of a chain.
#include "Kernels.h"

namespace looplift {

namespace {

class NestInTile {
public:
  NestInTile(const DataContext &In, const KernelLaunch &L, const Tile &Cut)
      : In(In), L(L), K(*L.Of), Cut(Cut), Shape(shapeInTile(K)),
        Aligns(Cut.Aligns && K.alignsRowsIn(Shape)) {}

  Code edit(Edits &Text) const {
    const Stmt *Rows =
        K.Jammed && L.Fused.empty() && Shape.Simd && Shape.Order == K.Nest
            ? K.Nest[K.Nest.size() - 2]
            : nullptr;
    const Code Jammed =
        Rows ? jammed(*Rows, Text.inside(K.loop().spelling().Text)) : Code();
    Headers Given;
    for (const auto &[Loop, Range] : Cut.Bounds)
      Given[Loop] = header(*Loop, Range);
    if (Rows)
      Given[Rows] =
          header(*Rows, {local("looplift_row"), boundsOf(*Rows).Last});
    if (Aligns)
      Given[K.Aligned->Loop] = alignedHeader(K, isWide());
    if (Cut.Interleaves && Shape.Simd)
      Text.wrap(K.Nest.back()->spelling().Text,
                {forClang("#pragma clang loop interleave_count(4)"), hole()});
    const Code Before = editBody(In, L, Shape, Text, Given);
    if (Aligns)
      Text.wrap(K.Nest.back()->spelling().Text,
                {alignedParts(K, boundsOf(*K.Aligned->Loop)), hole()});
    if (Rows)
      Text.wrap(Rows->spelling().Text, block({Jammed, hole()}));
    return Before;
  }

private:
  Interval boundsOf(const Stmt &Loop) const {
    return Cut.Bounds.contains(&Loop) ? Cut.Bounds.at(&Loop)
                                      : positionsOf(Loop);
  }
  bool isWide() const { return Cut.IsWide || K.HasWideCounters; }
  std::string header(const Stmt &Loop, const Interval &Range) const {
    return headerBetween(Loop, toC(Range.First), toC(Range.Last + 1),
                         Loop.loop().DeclaresCounter, isWide());
  }

  /// Takes all of \p Rows but for the last few, which start at looplift_row.
  Code jammed(const Stmt &Rows, Edits Text) const {
    const Stmt &Columns = *K.Nest.back();
    const Code Objects = replaceObjects(In.File, L, Text);
    Respellings Elements{{K.Jammed, "looplift_held"}};
    useViews(In.R, K.loop(), Elements);
    respell(Text, Elements);
    auto InRow = [&](int64_t Row, const Code &Body) {
      return block(
          {counterAt(Rows, toC(local("looplift_row") + Row), isWide()), Body});
    };
    Code Point{K.Jammed->Type.Name + " looplift_held;"};
    Code Stores;
    for (int64_t Row = 0; Row < JammedRows; ++Row) {
      Point += {InRow(Row, Text.of(Columns.body())),
                format("const {0} looplift_held{1} = looplift_held;",
                       K.Jammed->Type.Name, Row)};
      Stores += InRow(Row, format("{0} = looplift_held{1};",
                                  elementAt(*K.Jammed, {}), Row));
    }
    return {
        format("long looplift_row = {0};", toC(boundsOf(Rows).First)),
        block(
            format("for (; looplift_row + {0} <= {1}; looplift_row += {0})",
                   JammedRows, toC(boundsOf(Rows).Last + 1)),
            InRow(0, {Objects, Aligns ? alignedParts(K, boundsOf(Columns)) : "",
                      OmpDirective{"simd", copyClauses(withWholeObjects(L))},
                      block(Aligns ? alignedHeader(K, isWide())
                                   : header(Columns, boundsOf(Columns)),
                            {Point, Stores})}))};
  }

  const DataContext &In;
  const KernelLaunch &L;
  const Kernel &K;
  const Tile &Cut;
  const KernelShape Shape;
  const bool Aligns;
};

} // namespace

KernelShape shapeInTile(const Kernel &K) {
  KernelShape Shape = K.Shape;
  Shape.Collapse = K.Nest.size() - 1;
  return Shape;
}

Code editForTile(const DataContext &In, const KernelLaunch &L, const Tile &Cut,
                 Edits &Text) {
  return NestInTile(In, L, Cut).edit(Text);
}

} // namespace looplift
