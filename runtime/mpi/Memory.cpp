#include "mpi/Memory.h"
#include "core/DeviceMemory.h"
#include "core/Process.h"
#include "mpi/World.h"
#include <cstring>
#include <list>
#include <unistd.h>

namespace looplift::mpi {

using runtime::EventKind, runtime::Host;

Device &Device::get() { return runtime::perProcess<Device>(); }

void Device::use(const looplift_split_device &New, bool IsTranslatedForCpu) {
  const int Current = tuning::currentDevice();
  if (Current != Number)
    IsCpu.reset();
  const bool IsKnown = Helpers == &New && Current == Number;
  Helpers = &New;
  Number = Current;
  IsDirect = Number == Host || (IsDirect && IsCpu.value_or(false)) ||
             (IsTranslatedForCpu && isCpu());
  if (!IsKnown)
    ForMessages = New.is_mpi_aware > 0 || (New.is_mpi_aware < 0 &&
                                           New.ask_mpi && New.ask_mpi() == 1)
                      ? Number
                      : Host;
}

bool Device::isCpu() {
  if (!IsCpu)
    IsCpu = Number == Host || Helpers->is_cpu() != 0;
  return *IsCpu;
}

void Device::endChain() const {
  if (Helpers)
    Helpers->end_chain();
}

static std::optional<runtime::Block> allocateOnHost(size_t Size) {
  const runtime::OwnFiles NotPaged;
  auto *Base = static_cast<char *>(std::malloc(Size));
  return Base ? std::optional(runtime::Block{
                    .Begin = Base, .Size = Size, .Name = {}, .Base = Base})
              : std::nullopt;
}

Buffer::Buffer(int On, size_t Size, std::string_view Name, intptr_t Like) {
  if (Size == 0)
    return;
  World &Ranks = World::get();
  constexpr size_t LeastPages = 16;
  const size_t Page = sysconf(_SC_PAGESIZE);
  const size_t Period = Device::get().IsDirect && Size >= LeastPages * Page
                            ? Page
                        : On == Host ? runtime::BlockAlignment
                                     : 1;
  const std::optional<runtime::Block> New =
      On == Host
          ? allocateOnHost(Size + Period)
          : runtime::allocate({Name, Ranks.Where.File, Ranks.Where.Line}, On,
                              Size + Period - 1, Range{Like}.bytes());
  if (!New)
    Ranks.abort("its part of '" + std::string(Name) + "' does not fit on its " +
                (On == Host ? "host" : "device") +
                "; more ranks would each have less");
  Memory.reset(new runtime::Block(*New));
  Bytes = runtime::rangeAt(New->Begin + ((Like - New->bytes().Begin) % Period),
                           static_cast<intptr_t>(Size));
  Counts &Own = Ranks.Counted;
  Own.DeviceBytes += On == Host ? 0 : New->Size;
  Own.MostDeviceBytes = std::max(Own.MostDeviceBytes, Own.DeviceBytes);
}

void Buffer::Release::operator()(runtime::Block *Old) const {
  const std::unique_ptr<runtime::Block> Gone(Old);
  if (Old->Device == Host)
    return std::free(Old->Base);
  World::get().Counted.DeviceBytes -= Old->Size;
  release(*Old, World::get().Where, nullptr);
}

void Buffer::reserve(int On, size_t Size, std::string_view Name) {
  if (Size <= size() && On == device())
    return;
  Memory.reset();
  *this = Buffer(On, Size, Name);
}

/// In bytes, with the dimensions joined that continue each other.
static looplift_split_copy describe(const Layout &To, const Layout &From,
                                    const Box &Part) {
  looplift_split_copy Copy{Range{To.address(Part.Low)}.bytes(),
                           Range{From.address(Part.Low)}.bytes(),
                           0,
                           {1, 1, 1, 1, 1},
                           {1},
                           {1}};
  size_t Last = 0;
  for (size_t D = To.Rank; D-- > 0;) {
    if (Part.length(D) == 1)
      continue;
    if (To.Strides[D] != Copy.count[Last] * Copy.to_stride[Last] ||
        From.Strides[D] != Copy.count[Last] * Copy.from_stride[Last]) {
      ++Last;
      Copy.to_stride[Last] = To.Strides[D];
      Copy.from_stride[Last] = From.Strides[D];
    }
    Copy.count[Last] *= Part.length(D);
  }
  return Copy;
}

static void copyOnHost(const looplift_split_copy &Copy, char *To,
                       const char *From, size_t D = MostDimensions - 1) {
  for (long I = 0; I < Copy.count[D];
       ++I, To += Copy.to_stride[D], From += Copy.from_stride[D])
    if (D > 1)
      copyOnHost(Copy, To, From, D - 1);
    else if (Copy.count[0] == sizeof(double))
      std::memcpy(To, From, sizeof(double));
    else
      std::memcpy(To, From, Copy.count[0]);
}

static void cross(int On, bool IsToHost, char *To, const char *From,
                  size_t Size, std::string_view Name) {
  const runtime::Site &Kernel = World::get().Where;
  const runtime::ScopedEvent Timed(
      {Name, Kernel.File, Kernel.Line},
      {IsToHost ? EventKind::FromDevice : EventKind::ToDevice, On,
       static_cast<double>(Size), IsToHost ? To : From, IsToHost ? From : To});
  if (!tuning::tryCopy(On, IsToHost, To, From, Size))
    World::get().abort("the device fails to copy '" + std::string(Name) + "'");
}

namespace {
/// What Copies keeps between its uses.
struct Staging {
  Buffer OnHost, OnDevice;
  /// The same lists of boxes come in each step.
  std::list<std::pair<std::string, Buffer>> Lists;

  const looplift_split_copy *
  listOn(int On, const std::vector<looplift_split_copy> &All) {
    constexpr size_t MostLists = 256;
    const std::string_view Bytes(reinterpret_cast<const char *>(All.data()),
                                 All.size() * sizeof All.front());
    const auto Found = std::ranges::find_if(Lists, [&](const auto &Old) {
      return Old.first == Bytes && Old.second.device() == On;
    });
    if (Found != Lists.end()) {
      Lists.splice(Lists.begin(), Lists, Found);
    } else {
      Lists.emplace_front(Bytes, Buffer(On, Bytes.size(), "boxes"));
      cross(On, false, Lists.front().second.bytes(), Bytes.data(), Bytes.size(),
            "boxes");
    }
    if (Lists.size() > MostLists)
      Lists.pop_back();
    return reinterpret_cast<looplift_split_copy *>(
        Lists.front().second.bytes());
  }
};
} // namespace

static void copyOnDevice(int On, std::vector<looplift_split_copy> All) {
  if (All.empty())
    return;
  long Bits = sizeof(long);
  for (const looplift_split_copy &Each : All) {
    Bits |= runtime::rangeAt(Each.to).Begin |
            runtime::rangeAt(Each.from).Begin | Each.count[0];
    for (size_t D = 1; D < MostDimensions; ++D)
      Bits |= Each.to_stride[D] | Each.from_stride[D];
  }
  const long Size = Bits % 4 != 0 ? 1 : Bits & -Bits;
  long Words = 0;
  for (looplift_split_copy &Each : All) {
    Each.first = Words;
    Each.count[0] /= Size;
    Each.to_stride[0] = Each.from_stride[0] = Size;
    long Own = 1;
    for (const long Count : Each.count)
      Own *= Count;
    Words += Own;
  }
  Device::get().Helpers->copy(runtime::perProcess<Staging>().listOn(On, All),
                              std::ssize(All), Words, Size);
  ++World::get().Counted.Packs;
}

constexpr long MostStagedBytes = 1 << 22;

/// The addresses in the staging buffers are offsets until finish().
void Copies::stage(const Place &To, const Place &From, const Box &Part) {
  if (Part.volume() > MostStagedBytes) {
    size_t D = 0;
    while (Part.length(D) == 1)
      ++D;
    Box Left = Part, Right = Part;
    Left.High[D] = Right.Low[D] = Part.Low[D] + (Part.length(D) / 2);
    stage(To, From, Left);
    stage(To, From, Right);
    return;
  }
  const bool IsToHost = To.Device == Host;
  if (!Crossing.empty() && (IsToHost != CrossesToHost ||
                            CrossingBytes + Part.volume() > MostStagedBytes))
    finish();
  CrossesToHost = IsToHost;
  const Layout Packed = Layout::packed(
      Part, To.In.Rank, Range{static_cast<intptr_t>(CrossingBytes)}.bytes());
  const looplift_split_copy In = describe(Packed, From.In, Part);
  const looplift_split_copy Out = describe(To.In, Packed, Part);
  Crossing.push_back(IsToHost ? Staged{Out, In} : Staged{In, Out});
  CrossingBytes += ceilDiv(Part.volume(), sizeof(long)) * sizeof(long);
}

void Copies::add(const Place &To, const Place &From, const Box &Part,
                 std::string_view Name) {
  if (Part.empty())
    return;
  const looplift_split_copy Copy = describe(To.In, From.In, Part);
  const int On = std::max(To.Device, From.Device);
  if (On == Host)
    return copyOnHost(Copy, Copy.to, Copy.from);
  OnDevice = On;
  Label = Name;
  if (To.Device == From.Device)
    WithinDevice.push_back(Copy);
  else if (Copy.count[0] == Part.volume())
    cross(On, To.Device == Host, Copy.to, Copy.from, Part.volume(), Name);
  else
    stage(To, From, Part);
}

void Copies::finish() {
  if (OnDevice == Host)
    return;
  auto &Room = runtime::perProcess<Staging>();
  if (!Crossing.empty()) {
    Room.OnHost.reserve(Host, CrossingBytes, "staging");
    Room.OnDevice.reserve(OnDevice, CrossingBytes, "staging");
  }
  char *Here = Room.OnHost.bytes(), *There = Room.OnDevice.bytes();
  auto Offset = [](const char *At) { return runtime::rangeAt(At).Begin; };
  for (auto &[OnHost, Other] : Crossing) {
    if (CrossesToHost) {
      Other.to = There + Offset(Other.to);
    } else {
      Other.from = There + Offset(Other.from);
      copyOnHost(OnHost, Here + Offset(OnHost.to), OnHost.from);
    }
    WithinDevice.push_back(Other);
  }
  if (!Crossing.empty() && !CrossesToHost)
    cross(OnDevice, false, There, Here, CrossingBytes, Label);
  copyOnDevice(OnDevice, std::exchange(WithinDevice, {}));
  if (!Crossing.empty() && CrossesToHost) {
    cross(OnDevice, true, Here, There, CrossingBytes, Label);
    for (const auto &[OnHost, Other] : Crossing)
      copyOnHost(OnHost, OnHost.to, Here + Offset(OnHost.from));
  }
  Crossing.clear();
  CrossingBytes = 0;
}

} // namespace looplift::mpi
