#include "tuning/Compare.h"
#include "core/Text.h"
#include <algorithm>
#include <cmath>
#include <cstring>

namespace looplift::tuning {

using runtime::numberAt, runtime::textAt;

Comparison::Comparison(Bytes Reference, Bytes Before, int RealSize,
                       bool IsMixed, const Method &How)
    : Reference(Reference), Before(Before),
      RealSize(How.IsExact ? 0 : RealSize), IsMixed(IsMixed), How(How) {}

/// The largest number that the reference wrote. Elements that it left alone may
/// never have been set.
template <typename Real> double Comparison::scale() {
  const auto [It, IsNew] = Scales.try_emplace(sizeof(Real));
  for (size_t I = 0; IsNew && I + sizeof(Real) <= Reference.size();
       I += sizeof(Real))
    if (const double Value = numberAt<Real>(&Reference[I]);
        std::isfinite(Value) &&
        std::memcmp(&Reference[I], &Before[I], sizeof(Real)) != 0)
      It->second = std::max(It->second, std::abs(Value));
  return It->second;
}

template <typename Real>
bool Comparison::isClose(const char *Found, size_t Offset) {
  const Real Got = numberAt<Real>(Found);
  const Real Wanted = numberAt<Real>(&Reference[Offset]);
  if (!std::isfinite(Got) || !std::isfinite(Wanted))
    return Got == Wanted || (std::isnan(Got) && std::isnan(Wanted));
  const double Usual = sizeof(Real) == sizeof(float) ? 1e-4 : 1e-9;
  const double Relative = How.Relative < 0 ? Usual : How.Relative;
  // Where terms cancel, rounding is relative to them and not to what is left.
  const double Absolute = How.Absolute < 0
                              ? std::min(Relative, Usual) * scale<Real>()
                              : How.Absolute;
  return std::abs(Got - Wanted) <= Absolute + (Relative * std::abs(Wanted));
}

template <typename Real>
std::optional<Mismatch> Comparison::checkAs(Bytes Found, size_t Offset) {
  for (size_t I = 0; I + sizeof(Real) <= Found.size(); I += sizeof(Real)) {
    auto IsCloseFloat = [&](size_t At) {
      return isClose<float>(&Found[At], Offset + At);
    };
    if (!isClose<Real>(&Found[I], Offset + I) &&
        !(IsMixed && sizeof(Real) == sizeof(double) && IsCloseFloat(I) &&
          IsCloseFloat(I + sizeof(float))))
      return Mismatch{Offset + I, "is " + textAt<Real>(&Found[I]) + ", not " +
                                      textAt<Real>(&Reference[Offset + I])};
  }
  return std::nullopt;
}

std::optional<Mismatch> Comparison::check(Bytes Found, size_t Offset) {
  const Bytes Wanted = Reference.subspan(Offset, Found.size());
  if (std::memcmp(Found.data(), Wanted.data(), Found.size()) == 0)
    return std::nullopt;
  if (RealSize == sizeof(float))
    return checkAs<float>(Found, Offset);
  if (RealSize == sizeof(double))
    return checkAs<double>(Found, Offset);
  if (RealSize == sizeof(long double))
    return checkAs<long double>(Found, Offset);
  return Mismatch{
      Offset + (std::ranges::mismatch(Found, Wanted).in1 - Found.begin()),
      "differs"};
}

} // namespace looplift::tuning
