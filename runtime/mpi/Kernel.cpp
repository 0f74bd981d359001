#include "mpi/Kernel.h"
#include "mpi/World.h"
#include <span>

namespace looplift::mpi {

/// Keeps the iterations k of one loop for which Slope * k is in [Least, Most].
static void narrow(Box &Some, size_t Loop, long Slope, long Least, long Most) {
  if (Slope < 0)
    return narrow(Some, Loop, -Slope, -Most, -Least);
  Some.Low[Loop] = std::max(Some.Low[Loop], ceilDiv(Least, Slope));
  Some.High[Loop] = std::min(Some.High[Loop], floorDiv(Most, Slope) + 1);
}

Box Image::unclipped(const Box &Some) const {
  Box Result = AtZero;
  for (size_t L = 0; L < MostDimensions; ++L)
    for (size_t D = 0; D < MostDimensions; ++D) {
      const long First = Steps[L][D] * Some.Low[L];
      const long Last = Steps[L][D] * (Some.High[L] - 1);
      Result.Low[D] += std::min(First, Last);
      Result.High[D] += std::max(First, Last);
    }
  return Result;
}

Box Image::of(const Box &Some) const {
  const Box Own = common(Some, Iterations);
  return Own.empty() ? Box::none() : common(unclipped(Own), Bounds);
}

/// \p Some, with \p Loop at its iteration 0.
static Box withoutLoop(Box Some, size_t Loop) {
  Some.Low[Loop] = 0;
  Some.High[Loop] = 1;
  return Some;
}

Box Image::reaching(const Box &Part) const {
  const Box Target = common(Part, Bounds);
  Box Some = Target.empty() ? Box::none() : Iterations;
  for (size_t L = 0; L < MostDimensions; ++L)
    for (size_t D = 0; D < MostDimensions && !Some.empty(); ++D)
      if (Steps[L][D] != 0) {
        const Box Rest = unclipped(withoutLoop(Some, L));
        narrow(Some, L, Steps[L][D], Target.Low[D] - Rest.High[D] + 1,
               Target.High[D] - 1 - Rest.Low[D]);
      }
  return Some;
}

std::optional<size_t> Image::loopAlong(size_t D) const {
  std::optional<size_t> Best;
  for (size_t L = 0; L < MostDimensions; ++L)
    if (std::abs(Steps[L][D]) > (Best ? std::abs(Steps[*Best][D]) : 0))
      Best = L;
  return Best;
}

Box Image::staying(Box Some, const Box &Part) const {
  for (size_t D = 0; D < MostDimensions && !Part.holds(of(Some)); ++D)
    if (const std::optional<size_t> L = loopAlong(D)) {
      const Box Rest = unclipped(withoutLoop(Some, *L));
      narrow(Some, *L, Steps[*L][D],
             Part.Low[D] <= Bounds.Low[D] ? -Endless
                                          : Part.Low[D] - Rest.Low[D],
             Part.High[D] >= Bounds.High[D] ? Endless
                                            : Part.High[D] - Rest.High[D]);
    }
  return Part.holds(of(Some)) ? Some : Box::none();
}

Box Image::startingIn(const Box &Block, const Blocks &In, Box All) const {
  const Box Whole = All;
  std::array<bool, MostDimensions> IsTaken = {};
  for (size_t D = 0; D < MostDimensions; ++D) {
    if (!In.isCut(D))
      continue;
    const std::optional<size_t> L = loopAlong(D);
    if (L && !std::exchange(IsTaken[*L], true)) {
      const long Start = unclipped(withoutLoop(Whole, *L)).Low[D];
      narrow(All, *L, Steps[*L][D], Block.Low[D] - Start,
             Block.High[D] - 1 - Start);
    } else if (Bounds.Low[D] < Block.Low[D] || Bounds.Low[D] >= Block.High[D]) {
      return Box::none();
    }
  }
  return All;
}

/// Completes \p Start with each case of the dimensions \p Rest.
static void addCases(std::span<const Dimension> Rest, Case Start,
                     size_t &Number, std::vector<Case> &Into) {
  if (Rest.empty()) {
    Start.Number = Number++;
    if (!Start.Iterations.empty())
      Into.push_back(std::move(Start));
    return;
  }
  for (const Index &I : Rest.front().Cases) {
    Case Next = Start;
    Dimension &D = Next.Dimensions.emplace_back(Rest.front());
    D.Cases = {I};
    if (I.Slope != 0)
      narrow(Next.Iterations, I.Loop, I.Slope, D.Least - I.Last,
             D.Greatest - I.First);
    addCases(Rest.subspan(1), std::move(Next), Number, Into);
  }
}

static Box indicesOf(const Case &C) {
  Box All;
  for (size_t D = 0; D < C.Dimensions.size(); ++D) {
    const Dimension &Own = C.Dimensions[D];
    const Index &I = Own.Cases.front();
    const long First = I.Slope * C.Iterations.Low[I.Loop];
    const long Last = I.Slope * (C.Iterations.High[I.Loop] - 1);
    All.Low[D] = std::max(Own.Least, I.First + std::min(First, Last));
    All.High[D] = std::min(Own.Greatest, I.Last + std::max(First, Last)) + 1;
  }
  return All;
}

static bool moves(const Case &C, size_t D) {
  return C.Dimensions[D].Cases.front().Slope != 0 && C.Indices.length(D) > 1;
}

static long weightOf(const Case &C) {
  long Product = 0;
  for (size_t D = 0; D < C.Dimensions.size(); ++D)
    if (moves(C, D))
      Product = std::max(Product, 1L) * C.Indices.length(D);
  return Product;
}

static Range bytesOf(const Case &C, intptr_t Base, long Size) {
  Range All{Base, Base + Size};
  for (size_t D = 0; D < C.Dimensions.size(); ++D) {
    All.Begin += C.Indices.Low[D] * C.Dimensions[D].Stride * Size;
    All.End += (C.Indices.High[D] - 1) * C.Dimensions[D].Stride * Size;
  }
  return All;
}

/// Turns the dimensions around whose strides are negative.
static void faceForwards(Access &A) {
  for (Dimension &D : A.Dimensions) {
    if (D.Stride >= 0)
      continue;
    D = {-D.Stride, D.IsFixed, -D.Greatest, -D.Least, D.Cases, true};
    for (Index &I : D.Cases)
      I = {I.Loop, -I.Slope, -I.Last, -I.First};
  }
}

size_t View::axes() const {
  size_t Most = 0;
  for (const Case &C : Cases) {
    size_t Own = 0;
    for (size_t D = 0; D < C.Dimensions.size(); ++D)
      Own += moves(C, D) ? 1 : 0;
    Most = std::max(Most, Own);
  }
  return Most;
}

void View::settle(const Operand &Of, const Box &Iterations) {
  Base = Of.Base;
  for (Access &A : Accesses) {
    size_t Number = 0;
    faceForwards(A);
    addCases(A.Dimensions, {A.How, 0, {}, Iterations, {}}, Number, Cases);
  }
  for (Case &C : Cases)
    C.Indices = indicesOf(C);
  std::erase_if(Cases, [](const Case &C) { return C.Indices.empty(); });
  for (const Case &C : Cases) {
    Bytes = hull(Bytes, C.Dimensions.empty()
                            ? Of.Whole
                            : common(Of.Whole, bytesOf(C, Base, ElementSize)));
    Weight = std::max(Weight, weightOf(C));
  }
  if (Bytes.empty())
    Cases.clear();
}

/// In equal parts of whole cells. One rank owns a small table.
static Shape linear(intptr_t Origin, Range Bytes, long Cell, long Weight,
                    Cutter &Cuts) {
  constexpr long SmallTable = 1 << 16;
  const Axis All{floorDiv(Bytes.Begin - Origin, Cell),
                 ceilDiv(Bytes.End - Origin, Cell)};
  Shape Result{{Origin}, {}, {Cell}, {All.High - All.Low}, 0, Weight};
  if (Weight == 0 && Bytes.size() <= SmallTable)
    Result.Owners.Cuts[0].assign(World::get().size() - 1, All.High);
  else
    Result.Owners.Cuts[0] = Cuts.cut({All}, World::get().size()).front();
  for (long &Cut : Result.Owners.Cuts[0])
    Cut *= Cell;
  return Result;
}

Shape linearized(const Shape &Form, Range Bytes, Cutter &Cuts) {
  const size_t D =
      std::ranges::find_if(Form.Cell, std::identity()) - Form.Cell.begin();
  return linear(Form.OnHost.Origin, Bytes,
                Form.Cell[D] * Form.OnHost.Strides[D], Form.Weight, Cuts);
}

/// The strides of \p C, from the first dimension on that has several indices.
static Layout layoutOf(const Case &C, intptr_t Base, long Size) {
  Layout Result{Base, 0, {}};
  for (size_t D = 0; D + 1 < C.Dimensions.size(); ++D) {
    const long Stride = C.Dimensions[D].Stride * Size;
    if (Result.Rank == 0 && C.Indices.length(D) == 1)
      Result.Origin += C.Indices.Low[D] * Stride;
    else if (!C.Dimensions[D].IsFixed && Stride > Size &&
             (Result.Rank == 0 ||
              (Result.Strides[Result.Rank - 1] > Stride &&
               Result.Strides[Result.Rank - 1] % Stride == 0)))
      Result.Strides[Result.Rank++] = Stride;
  }
  Result.Strides[Result.Rank++] = 1;
  return Result;
}

Shape View::shape(Cutter &Cuts, size_t MostAxes) const {
  if (Weight == 0)
    return linear(Base, Bytes, ElementSize, 0, Cuts);
  const Case &Main = *std::ranges::max_element(Cases, {}, weightOf);
  Shape Result{
      layoutOf(Main, Base, ElementSize), {}, {}, {}, ElementSize, Weight};
  View Alone = *this;
  std::erase_if(Alone.Cases,
                [&](const Case &C) { return weightOf(C) < Weight; });
  std::optional<Mapping> Own = Alone.map(Result);
  // What looked like the start of a plane may be the end of some ghost cells.
  if (!Own && std::exchange(Result.OnHost.Origin, Base) != Base)
    Own = Alone.map(Result);
  if (!Own)
    return linear(Base, Bytes,
                  std::max(Main.Dimensions.front().Stride, 1L) * ElementSize,
                  Weight, Cuts);
  // The middle of a stencil is where the iterations are.
  Box All = Box::none();
  for (const Image &Each : Own->Images)
    All = hull(All, Each.Bounds);
  const Image &Seen = Own->Images.front();
  std::vector<size_t> Along;
  std::vector<Axis> Axes;
  for (size_t D = 0; D < Result.OnHost.Rank; ++D) {
    const std::optional<size_t> L = Seen.loopAlong(D);
    if (!L || Seen.Iterations.length(*L) == 1 || Axes.size() == MostAxes)
      continue;
    const long Cell =
        D + 1 == Result.OnHost.Rank ? std::abs(Seen.Steps[*L][D]) : 1;
    Result.Cell[D] = Cell;
    Along.push_back(D);
    const long Length = ceilDiv(Seen.Bounds.length(D), Cell);
    const long Low =
        floorDiv(All.Low[D] + All.High[D] - (Length * Cell), 2 * Cell);
    Axes.push_back({Low, Low + Length});
    Result.Extent[D] = Length;
  }
  if (Axes.empty())
    return linear(Base, Bytes, ElementSize, Weight, Cuts);
  const auto Found = Cuts.cut(Axes, World::get().size());
  for (size_t I = 0; I < Along.size(); ++I)
    for (const long Cut : Found[I])
      Result.Owners.Cuts[Along[I]].push_back(Cut * Result.Cell[Along[I]]);
  return Result;
}

/// The dimension of \p In that a step of \p D goes along, and how far.
static std::pair<size_t, long> moveOf(const Dimension &D, long Size,
                                      const Layout &In) {
  size_t Along = D.IsFixed ? In.Rank - 1 : 0;
  while (D.Stride * Size % In.Strides[Along] != 0)
    ++Along;
  return {Along, D.Stride * Size / In.Strides[Along]};
}

/// \p Corner is the point for the indices \p Start.
static Image imageOf(const Case &C, long Size, const Layout &In,
                     const Point &Corner, const Point &Start) {
  Image Result{(C.How & LOOPLIFT_WRITES) != 0,
               false,
               C.Number,
               C.Iterations,
               {Corner, Corner},
               {}};
  for (size_t D = 0; D < MostDimensions; ++D)
    Result.AtZero.High[D] += D + 1 == In.Rank ? Size : 1;
  Result.Bounds = Result.AtZero;
  long Written = Size;
  for (size_t D = 0; D < C.Dimensions.size(); ++D) {
    const Index &I = C.Dimensions[D].Cases.front();
    const auto [Along, Far] = moveOf(C.Dimensions[D], Size, In);
    Result.AtZero.Low[Along] += Far * (I.First - Start[D]);
    Result.AtZero.High[Along] += Far * (I.Last - Start[D]);
    Result.Bounds.Low[Along] += Far * (C.Indices.Low[D] - Start[D]);
    Result.Bounds.High[Along] += Far * (C.Indices.High[D] - 1 - Start[D]);
    Result.Steps[I.Loop][Along] += Far * I.Slope;
  }
  // Parallel iterations write different elements, so these fill the box.
  for (size_t L = 0; L < MostDimensions; ++L)
    if (Result.Steps[L] != Point{})
      Written *= C.Iterations.length(L);
  Result.IsDense = (C.How & LOOPLIFT_IS_CERTAIN) != 0 &&
                   Result.AtZero.volume() == Size &&
                   Written == Result.Bounds.volume();
  return Result;
}

std::optional<View::Mapping> View::map(const Shape &In) const {
  const Layout &Points = In.OnHost;
  if (!In.isLinear() && (ElementSize != In.ElementSize ||
                         (Base - Points.Origin) % ElementSize != 0))
    return std::nullopt;
  // Rewritten subscripts share a pointer, and so a corner.
  Box All = Box::none();
  for (const Case &C : Cases)
    All = hull(All, C.Indices);
  Mapping Result;
  for (const Case &C : Cases) {
    if (C.Dimensions.empty()) {
      Box Around = Box::none();
      for (const Box &Each : Points.boxesOf(Bytes))
        Around = hull(Around, Each);
      Result.Images.push_back({(C.How & LOOPLIFT_WRITES) != 0, false, 0,
                               C.Iterations, Around, Around});
      continue;
    }
    Case Start = C;
    Start.Indices = IsAsWritten ? C.Indices : All;
    Result.Corner = Points.pointAt(bytesOf(Start, Base, ElementSize).Begin);
    Result.Indices = Start.Indices.Low;
    Result.Images.push_back(
        imageOf(C, ElementSize, Points, Result.Corner, Result.Indices));
    if (!Points.bounds().holds(Result.Images.back().Bounds))
      return std::nullopt;
    Result.Moves.clear();
    for (const Dimension &D : C.Dimensions)
      Result.Moves.push_back(moveOf(D, ElementSize, Points));
  }
  return Result;
}

looplift_split_pointer View::pointer(const Mapping &By, const Layout &OnHost,
                                     const Layout &Own) const {
  looplift_split_pointer Result = {};
  // Whole rows have the same strides everywhere.
  intptr_t At = Base - OnHost.Origin + Own.Origin;
  if (!IsAsWritten)
    At = Own.address(By.Corner);
  for (size_t D = 0; !IsAsWritten && D < By.Moves.size(); ++D) {
    const long Stride = By.Moves[D].second * Own.Strides[By.Moves[D].first];
    At -= By.Indices[D] * Stride;
    Result.stride[D] =
        (Cases.front().Dimensions[D].IsTurned ? -Stride : Stride) / ElementSize;
  }
  Result.at = Range{At}.bytes();
  return Result;
}

} // namespace looplift::mpi
