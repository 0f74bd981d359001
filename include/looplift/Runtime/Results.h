// What has been measured of one kernel, on one device, at one size.
#ifndef LOOPLIFT_RUNTIME_RESULTS_H
#define LOOPLIFT_RUNTIME_RESULTS_H

#include "looplift/Runtime/Space.h"
#include <cstdint>

namespace looplift::tuning {

/// All but the last are T4's, and nameOf() spells them as it does.
enum class Status : std::uint8_t {
  Correct,
  Compile,
  Runtime,
  Timeout,
  Correctness,
  Constraints,
  /// It was compiled, and has not run.
  Compiled,
};
const char *nameOf(Status Is);
std::optional<Status> parseStatus(std::string_view Name);

/// Seconds, by what they were spent on.
struct Costs {
  double Compile = 0, Verify = 0, Flush = 0, Framework = 0, Kernel = 0;
  Costs &operator+=(const Costs &Other);
};

double median(std::vector<double> Values);

struct Result {
  Status Is = Status::Correct;
  /// Seconds for each repetition after the warm-up.
  std::vector<double> Times = {};
  /// What went wrong.
  std::string Note = {};
  Costs Spent = {};
  /// From ptxas; no registers means that neither is known.
  long Registers = 0, SpilledBytes = 0;
  Sensors Read = {};
  /// How slow the machine was meanwhile, going by the default's runs in between
  /// over its own result; 0 if it had none.
  double Pace = 0;

  bool isTimed() const { return Is == Status::Correct && !Times.empty(); }
  /// It did something that a variant must never do.
  bool isFault() const {
    return Is != Status::Correct && Is < Status::Constraints;
  }
  double seconds() const { return median(Times) / (Pace > 0 ? Pace : 1); }
};
using Results = std::map<Config, Result>;

/// Results that were taken by different methods cannot be compared.
struct Method {
  bool IsCold = true;
  /// Negative for the defaults, which depend on the type and the data.
  double Relative = -1, Absolute = -1;
  /// Output is held to the default variant's, bit for bit, instead.
  bool IsExact = false;
  friend bool operator==(const Method &, const Method &) = default;
};

/// The outcome of alternating runs. Best is the default unless it clearly won.
struct Verdict {
  Config Best;
  double Seconds = 0, DefaultSeconds = 0;
};

struct Entry {
  /// The key is the kernel's code and flags, the device and the size.
  std::string Code, Flags;
  Device On;
  Size Lengths;

  std::string Name = {}, File = {};
  Config Default = {};
  Method How = {};
  /// What one launch must move at least, and what a copy moves in a second.
  double Bytes = 0, CopyBandwidth = 0;
  Results Measured = {};
  std::optional<Verdict> Confirmed = {};

  bool hasSameKey(const Entry &Other) const;
  /// The timed configurations, fastest first.
  std::vector<Config> ranking() const;
  /// The confirmed winner; nothing if the search never got that far.
  const Config *winner() const {
    return Confirmed ? &Confirmed->Best : nullptr;
  }
};

} // namespace looplift::tuning

#endif
