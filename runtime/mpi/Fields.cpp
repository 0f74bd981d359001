#include "mpi/Fields.h"
#include "mpi/Pager.h"
#include "mpi/World.h"
#include <numeric>

namespace looplift::mpi {

std::vector<Field *> Fields::meeting(Range R) const {
  std::vector<Field *> Found;
  for (const auto &Each : All)
    if (meet(Each->Used, R))
      Found.push_back(Each.get());
  return Found;
}

size_t Fields::bytes() const {
  size_t Sum = 0;
  for (const auto &Each : All)
    Sum += Each->bytes();
  return Sum;
}

static Users usersOf(const Operand &Of) {
  return {{Of.Base}, Of.Kind, Of.Kind, (Of.How & LOOPLIFT_IS_GUESSED) != 0};
}

Field *Fields::add(Shape Form, const Operand &Of, Range Used) {
  Field &New =
      *All.emplace_back(std::make_shared<Field>(std::move(Form), Of.Name));
  New.UsedBy = usersOf(Of);
  New.Used = Used;
  return &New;
}

/// For a view that meets no field: one whose edge it is, or one that an earlier
/// region has left with the pager.
Field *Fields::find(const View &V) {
  for (const auto &Each : All)
    if (const Range Both = hull(Each->Used, V.Bytes);
        Each->UsedBy.has(V.Base) && 2 * V.Weight < Each->Weight &&
        2 * Both.size() < 3 * Each->Used.size() && meeting(Both).size() == 1)
      return Each.get();
  std::shared_ptr<Field> Old = Pager::get().fieldBehind(V.Bytes);
  return Old && meeting(Old->Used).empty()
             ? All.emplace_back(std::move(Old)).get()
             : nullptr;
}

void Fields::limitAxes(size_t Most) {
  MostAxes = Most;
  for (const auto &Each : All)
    ++Each->Generation;
}

Field *Fields::place(const View &V, const Operand &Of, size_t Axes) {
  std::vector<Field *> Old = meeting(V.Bytes);
  if (Field *Near = Old.empty() ? find(V) : nullptr)
    Old = {Near};
  if (Old.empty())
    Old = {add(V.shape(Cuts, MostAxes), Of, V.Bytes)};
  Field &F = *Old.front();
  Range Used = V.Bytes;
  for (const Field *Each : Old)
    Used = hull(Used, Each->Used);
  std::optional<Shape> Better;
  if (Old.size() > 1 || V.Weight > 2 * F.Weight || F.axes() > MostAxes ||
      (F.UsedBy.HasGuess && !F.UsedBy.has(Of.Base))) {
    Better = V.shape(Cuts, MostAxes);
  } else if (const std::optional<View::Mapping> Seen = V.map(F); !Seen) {
    if (F.axes() > 1)
      limitAxes(1);
    Better = linearized(F, Used, Cuts);
  } else if (const size_t Allowed = V.IsAsWritten ? 1 : Axes;
             V.Weight > 0 && F.axes() > Allowed &&
             (V.IsAsWritten ||
              2 * Seen->Images.front().Bounds.volume() > Used.size())) {
    limitAxes(Allowed);
    Better = V.shape(Cuts, MostAxes);
  } else {
    F.Generation += std::exchange(F.Used, Used) == Used ? 0 : 1;
    F.UsedBy.include(usersOf(Of));
    return &F;
  }
  Users Earlier;
  for (Field *Each : Old) {
    Earlier.include(Each->UsedBy);
    retire(*Each);
  }
  add(std::move(*Better), Of, Used)->UsedBy.include(Earlier);
  return nullptr;
}

std::vector<Field *> Fields::place(const Kernel &K) {
  std::vector<size_t> Order(K.Views.size());
  std::iota(Order.begin(), Order.end(), 0);
  std::ranges::stable_sort(Order, std::greater(),
                           [&](size_t I) { return K.Views[I].Weight; });
  size_t Axes = 1;
  for (const View &V : K.Views)
    Axes = std::max(Axes, V.axes());
  std::vector<Field *> Found(Order.size());
  for (size_t Next = 0; Next < Order.size();) {
    const View &V = K.Views[Order[Next]];
    Field *&Own = Found[Order[Next++]];
    if (V.Cases.empty())
      continue;
    Own = place(V, K.Operands[V.Array], Axes);
    Next = Own ? Next : 0;
  }
  return Found;
}

/// Takes \p R from the hosts, where it is right.
static void copyIn(Field &F, Range R) {
  if (!F.Seen.within(R).empty())
    Device::get().endChain();
  F.Seen.assign(R);
  F.dropSpare();
  if (!F.Pinned.outside(R).empty())
    Pager::get().handOver(R, F);
  Copies Batch;
  for (const Range Ordinary : F.Paged.outside(R))
    F.copyIn(Ordinary, Ordinary.bytes(), Batch);
  Batch.finish();
  F.Newer.erase(R);
}

void Fields::load(Field &F, Range R) {
  F.Visits = 0;
  if (std::exchange(F.IsLent, false))
    for (const Range Each : F.Paged.all())
      copyIn(F, Each);
  for (const Range Each : F.Loaded.outside(R)) {
    copyIn(F, Each);
    F.Loaded.assign(Each);
    F.noteLoaded(Each);
  }
}

/// Makes the hosts' copies of \p R right, but for those of the pager.
static void gather(Field &F, Range R) {
  // A rank packs all of a part at once.
  constexpr intptr_t MostBytes = 1 << 24;
  for (const Range Stale : F.Newer.within(R))
    for (const Range Each : F.Paged.outside(Stale)) {
      Device::get().endChain();
      for (intptr_t At = Each.Begin; At < Each.End; At += MostBytes)
        F.gather(common(Each, {At, At + MostBytes}), Range{At}.bytes());
      F.Newer.erase(Each);
    }
}

/// No rank may fault on a page until all have run the kernels that write it.
static void lendAllPages(Field &F) {
  if (!std::exchange(F.IsLent, true) && !F.Paged.empty())
    World::get().meet("pages");
}

void Fields::retire(Field &F) {
  Device::get().endChain();
  F.dropSpare();
  gather(F, F.Used);
  Pager::get().unpin(F);
  F.Loaded = F.Paged;
  ++F.Generation;
  // Unknown code may fault on a page from within the device's driver.
  if (!F.Paged.empty() && !Device::get().isCpu())
    F.moveTo(runtime::Host);
  lendAllPages(F);
  std::erase_if(All, [&](const auto &Each) { return Each.get() == &F; });
}

/// The host is about to use \p Part. A probe gets pages of its own, and more
/// than that is fetched as it is touched.
static void lendPages(Field &F, Range Part) {
  if (F.IsLent || F.Paged.within(Part).empty())
    return;
  Device::get().endChain();
  if (!Pager::get().pinFew(Part, F))
    lendAllPages(F);
}

bool Fields::lend(Range R, int Kinds, int Spared, int How) {
  // So many small broadcasts cost more than one of the whole array.
  constexpr unsigned MostVisits = 256;
  bool IsMeant = false;
  for (Field *F : meeting(R)) {
    if (!(F->UsedBy.AnyKind & Kinds) || (F->UsedBy.EachKind & Spared))
      continue;
    IsMeant = true;
    const Range Part = common(F->Used, R);
    if (!(How & LOOPLIFT_HOST_TAKES))
      lendPages(*F, Part);
    if (!(How & LOOPLIFT_HOST_READS))
      F->Newer.erase(Part);
    if (How & LOOPLIFT_HOST_TAKES) {
      retire(*F);
      continue;
    }
    gather(*F, ++F->Visits > MostVisits ? F->Used : Part);
    if ((How & LOOPLIFT_HOST_WRITES) || !(How & LOOPLIFT_HOST_READS))
      for (const Range Each : F->Paged.outside(Part))
        F->Loaded.erase(Each);
  }
  return IsMeant;
}

void Fields::dropSpares() {
  for (const auto &Each : All)
    Each->dropSpare();
}

void Fields::discard(intptr_t Base) {
  // Another name may lead to a part that is still needed.
  for (const auto &Each : All)
    if (Each->UsedBy.Bases == std::vector{Base})
      Each->Newer = {};
}

} // namespace looplift::mpi
