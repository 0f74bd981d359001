// A Gaussian process over the speed of a configuration relative to the best.
// Two configurations are alike by the choices that they share, so one slow
// result speaks against all that share its cause, and choices may still
// interact.
#include "tuning/Model.h"
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace looplift::tuning {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

/// The fit is cubic in the results, so it takes only the fastest of many.
constexpr size_t MostResults = 120;
/// Timing noise, as a share of the variance of all speeds.
constexpr double Noise = 0.01;

/// A place on each dimension. Sizes lie in order, a doubling apart; other
/// values are all equally far from each other.
struct Coordinate {
  int Label = 0;
  std::optional<double> Order;
};
using Point = std::vector<Coordinate>;

std::vector<Point> pointsOf(const std::vector<Config> &Space) {
  constexpr long ManyProcessors = 64;
  std::map<std::string, std::map<std::string, int>> Labels;
  for (const Config &C : Space)
    for (const auto &[Name, Value] : C.Values)
      Labels[Name].try_emplace(Value, Labels[Name].size() + 1);
  std::vector<Point> Points;
  for (const Config &C : Space) {
    Point &P = Points.emplace_back();
    for (auto &[Name, Values] : Labels) {
      const long Size = resolveSize(C[Name], ManyProcessors);
      P.push_back({C[Name].empty() ? 0 : Values[C[Name]],
                   Size > 0 && Name != "collapse"
                       ? std::optional(std::log2(Size))
                       : std::nullopt});
    }
  }
  return Points;
}

/// \p Weights say how much each dimension matters.
double likeness(const Point &A, const Point &B, const Vector &Weights) {
  double Distance = 0;
  for (size_t D = 0; D < A.size(); ++D)
    if (A[D].Label != B[D].Label)
      Distance +=
          Weights[D] * (A[D].Order && B[D].Order
                            ? 1 - std::exp(-std::abs(*A[D].Order - *B[D].Order))
                            : 1);
  return std::exp(-Distance);
}

double dot(const Vector &A, const Vector &B, size_t Count) {
  return std::inner_product(A.data(), A.data() + Count, B.data(), 0.0);
}

/// The process, given \p Values with mean 0 and variance 1 at \p Points.
class Fit {
public:
  Fit(const std::vector<Point> &Points, const Vector &Values, Vector Weights)
      : Points(Points), Weights(std::move(Weights)) {
    for (const Point &P : Points) {
      Vector Row = solved(P);
      const double Rest = 1 + Noise - dot(Row, Row, Row.size());
      Row.push_back(std::sqrt(std::max(Rest, Noise)));
      const size_t I = Factor.size();
      Whitened.push_back((Values[I] - dot(Row, Whitened, I)) / Row[I]);
      Likelihood -= std::log(Row[I]) + (Whitened[I] * Whitened[I] / 2);
      Factor.push_back(std::move(Row));
    }
  }

  /// The mean and the standard deviation.
  std::pair<double, double> predict(const Point &P) const {
    const Vector Row = solved(P);
    return {dot(Row, Whitened, Row.size()),
            std::sqrt(std::max(1 - dot(Row, Row, Row.size()), 1e-9))};
  }

  double Likelihood = 0;

private:
  /// The likeness of \p P to each point so far, divided by the Cholesky factor.
  Vector solved(const Point &P) const {
    Vector Row;
    for (size_t I = 0; I < Factor.size(); ++I)
      Row.push_back((likeness(P, Points[I], Weights) - dot(Factor[I], Row, I)) /
                    Factor[I][I]);
    return Row;
  }

  const std::vector<Point> &Points;
  Vector Weights;
  Matrix Factor;
  Vector Whitened;
};

/// Learns which dimensions matter, one at a time, with a pull to the middle.
Vector fitWeights(const std::vector<Point> &Points, const Vector &Values) {
  constexpr double Middle = 0.3;
  Vector Weights(Points.front().size(), Middle);
  for (double &Weight : Weights)
    Weight = std::ranges::max({0.03, 0.1, Middle, 1.0}, {}, [&](double Tried) {
      Weight = Tried;
      return Fit(Points, Values, Weights).Likelihood -
             (std::pow(std::log(Tried / Middle), 2) / 2);
    });
  return Weights;
}

void standardize(Vector &Values) {
  const auto Count = static_cast<double>(Values.size());
  const double Mean =
      std::accumulate(Values.begin(), Values.end(), 0.0) / Count;
  for (double &Value : Values)
    Value -= Mean;
  const double Deviation =
      std::sqrt(dot(Values, Values, Values.size()) / Count);
  for (double &Value : Values)
    Value /= std::max(Deviation, 1e-9);
}

} // namespace

std::vector<double> expectedGains(const std::vector<Config> &Space,
                                  const Results &Known) {
  const std::vector<Point> All = pointsOf(Space);
  // A failure counts as no speed at all.
  std::multimap<double, size_t, std::greater<>> Speeds;
  for (size_t I = 0; I < Space.size(); ++I)
    if (const auto Found = Known.find(Space[I]); Found != Known.end())
      Speeds.emplace(Found->second.isTimed()
                         ? 1 / std::max(Found->second.seconds(), 1e-12)
                         : 0,
                     I);
  std::vector<Point> Points;
  Vector Values;
  for (const auto &[Speed, Index] : Speeds)
    if (Points.size() < MostResults) {
      Points.push_back(All[Index]);
      Values.push_back(Speed);
    }
  standardize(Values);
  const Fit Process(Points, Values, fitWeights(Points, Values));
  double Best = Process.predict(Points.front()).first;
  for (const Point &P : Points)
    Best = std::max(Best, Process.predict(P).first);
  Vector Gains;
  for (const Point &P : All) {
    const auto [Mean, Deviation] = Process.predict(P);
    const double Z = (Mean - Best) / Deviation;
    Gains.push_back(Deviation *
                    ((Z * std::erfc(-Z / std::numbers::sqrt2) / 2) +
                     (std::exp(-Z * Z / 2) / std::sqrt(2 * std::numbers::pi))));
  }
  return Gains;
}

} // namespace looplift::tuning
