#include "Reports.h"
#include "looplift/Report/Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {

using namespace tuning;

/// The format names no unit. Its other writers use milliseconds.
static double milliseconds(double Seconds) { return 1000 * Seconds; }

/// Every configuration of an entry has the same keys, as other tools expect.
static json::Object configurationOf(const Entry &E, const Config &C,
                                    const std::set<std::string> &Names) {
  json::Object Fields{{"kernel", validUTF8(E.Name)},
                      {"device", validUTF8(E.On.describe())},
                      {"size", sizeText(E.Lengths)}};
  for (const std::string &Name : Names)
    if (int64_t Number = 0; to_integer(C[Name], Number, 10))
      Fields[validUTF8(Name)] = Number;
    else
      Fields[validUTF8(Name)] = !C[Name].empty() ? validUTF8(C[Name])
                                : Name == "simd" ? "off"
                                                 : "auto";
  return Fields;
}

static json::Array measurementsOf(const Entry &E, const Result &R) {
  json::Array List;
  auto Add = [&](bool IsKnown, const char *Name, double Value,
                 const char *Unit) {
    if (IsKnown)
      List.push_back(
          json::Object{{"name", Name}, {"value", Value}, {"unit", Unit}});
  };
  Add(R.isTimed(), "time", milliseconds(R.seconds()), "ms");
  Add(R.seconds() > 0, "bandwidth", E.Bytes / R.seconds() / 1e9, "GB/s");
  Add(R.Registers > 0, "registers", R.Registers, "");
  Add(R.Registers > 0, "spills", R.SpilledBytes, "B");
  Add(R.Read.Clock > 0, "clock", R.Read.Clock, "MHz");
  Add(R.Read.MemoryClock > 0, "memory_clock", R.Read.MemoryClock, "MHz");
  Add(R.Read.Power > 0, "power", R.Read.Power, "W");
  return List;
}

static json::Object timesOf(const Result &R) {
  json::Array Runs;
  for (const double Seconds : R.Times)
    Runs.push_back(milliseconds(Seconds));
  return json::Object{{"compilation_time", milliseconds(R.Spent.Compile)},
                      {"validation", milliseconds(R.Spent.Verify)},
                      {"flush", milliseconds(R.Spent.Flush)},
                      {"framework", milliseconds(R.Spent.Framework)},
                      {"runtimes", std::move(Runs)}};
}

std::string t4Document(const Database &Results) {
  json::Array List;
  for (const Entry &E : Results.Entries) {
    std::set<std::string> Names;
    for (const auto &[C, R] : E.Measured)
      for (const auto &[Name, Value] : C.Values)
        Names.insert(Name);
    // The format has no word for what was only compiled.
    for (const auto &[C, R] : E.Measured)
      if (R.Is != Status::Compiled)
        List.push_back(
            json::Object{{"configuration", configurationOf(E, C, Names)},
                         {"objectives", json::Array{"time"}},
                         {"times", timesOf(R)},
                         {"correctness", R.isTimed() ? 1 : 0},
                         {"invalidity", nameOf(R.Is)},
                         {"measurements", measurementsOf(E, R)}});
  }
  return formatv("{0:2}\n",
                 json::Value(json::Object{{"schema_version", "1.0.0"},
                                          {"results", std::move(List)}}));
}

} // namespace looplift
