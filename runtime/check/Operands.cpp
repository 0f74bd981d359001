#include "check/Operands.h"
#include "core/Text.h"
#include <algorithm>
#include <cstdint>
#include <cstring>

namespace looplift::runtime {

static long floorDivide(long A, long B) {
  return (A / B) - (A % B < 0 ? 1 : 0);
}

const char *Operand::elementAt(const char *At) const {
  return Array + (floorDivide(At - Array, Layout.size) * Layout.size);
}

static long rowElements(const looplift_layout &Layout) {
  long Count = 1;
  for (int I = 0; I + 1 < Layout.rank; ++I)
    Count *= std::max(Layout.row[I], 1L);
  return Count;
}

std::string elementName(const Operand &Of, const char *At,
                        std::span<const Operand> All) {
  std::string Name = Of.Name;
  const char *Start = Of.Array;
  const auto Table = std::ranges::find_if(All, [&](const Operand &Other) {
    return Of.Slot && &Other != &Of && Other.holds(Of.Slot);
  });
  if (Table != All.end()) {
    Operand Pointers{Table->Name, Table->Layout, Table->Array};
    Pointers.Slot = Table->Slot;
    if (Table->Slot)
      Pointers.Layout = {"", sizeof(void *), 'u', 1, {}};
    Name = elementName(Pointers, Of.Slot, All);
    std::memcpy(static_cast<void *>(&Start), Of.Slot, sizeof Start);
  }
  long Index = floorDivide(At - Start, Of.Layout.size);
  long Stride = rowElements(Of.Layout);
  for (int Level = 0; Level < Of.Layout.rank; ++Level) {
    const long Subscript = floorDivide(Index, Stride);
    Name += "[" + std::to_string(Subscript) + "]";
    Index -= Subscript * Stride;
    if (Level + 1 < Of.Layout.rank)
      Stride /= std::max(Of.Layout.row[Level], 1L);
  }
  return Name;
}

std::string sectionName(const Operand &Of) {
  const long Row = rowElements(Of.Layout) * Of.Layout.size;
  return Of.Name + "[" + std::to_string((Of.Begin - Of.Array) / Row) + ":" +
         std::to_string(static_cast<long>(Of.Size) / Row) + "]";
}

long realSize(const looplift_layout &Layout) {
  return Layout.kind == 'f'   ? Layout.size
         : Layout.kind == 'c' ? Layout.size / 2
         : Layout.kind < 'a'  ? Layout.kind
                              : 0;
}

static std::string realAt(const char *Bytes, long Size) {
  return Size == sizeof(float)    ? textAt<float>(Bytes)
         : Size == sizeof(double) ? textAt<double>(Bytes)
                                  : textAt<long double>(Bytes);
}

template <typename Signed>
static std::string integerAt(const char *Bytes, bool IsSigned) {
  return IsSigned ? textAt<Signed>(Bytes)
                  : textAt<std::make_unsigned_t<Signed>>(Bytes);
}

std::string valueText(const looplift_layout &Layout, const char *Bytes) {
  constexpr long MostShown = 64;
  const long Size = Layout.size;
  const bool IsSigned = Layout.kind == 'i';
  if (Layout.kind == 'f' && Size >= static_cast<long>(sizeof(float)))
    return realAt(Bytes, Size);
  if ((IsSigned || Layout.kind == 'u') &&
      Size <= static_cast<long>(sizeof(int64_t)))
    return Size == sizeof(int8_t)    ? integerAt<int8_t>(Bytes, IsSigned)
           : Size == sizeof(int16_t) ? integerAt<int16_t>(Bytes, IsSigned)
           : Size == sizeof(int32_t) ? integerAt<int32_t>(Bytes, IsSigned)
                                     : integerAt<int64_t>(Bytes, IsSigned);
  const long Real = realSize(Layout);
  const bool HasReals = Real >= static_cast<long>(sizeof(float));
  std::string Text = "{";
  long At = 0;
  for (; At < std::min(Size, MostShown); At += HasReals ? Real : 1)
    Text += (At == 0 ? "" : ", ") +
            (HasReals ? realAt(Bytes + At, Real) : textAt<uint8_t>(Bytes + At));
  return Text + (At < Size ? ", ...}" : "}");
}

} // namespace looplift::runtime
