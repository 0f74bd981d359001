// Holds a program at one launch, and runs it as often as a search asks.
#ifndef LOOPLIFT_RUNTIME_TUNING_REPLAYSERVER_H
#define LOOPLIFT_RUNTIME_TUNING_REPLAYSERVER_H

#include "looplift/Runtime/Channel.h"
#include "tuning/Snapshot.h"

namespace looplift::tuning {

constexpr unsigned SerialVariant = -1U;

class ReplayServer {
public:
  ReplayServer(Channel &Line, const looplift_device &Calls, Device On,
               Size Lengths)
      : Line(Line), Calls(Calls), On(std::move(On)),
        Lengths(std::move(Lengths)), Data(Calls) {}

  void add(const looplift_memory &Memory);
  /// Reports on the last run, and serves requests until one is for another.
  Launch next();
  /// What next() returned is the program's own launch, on its own data.
  bool hasResumed() const { return Doing == Step::Resumed; }

private:
  enum class Step : std::uint8_t { Arriving, Reference, Run, Resumed };

  void report(double Seconds);
  void flush();
  Record calibrate();

  Channel &Line;
  const looplift_device &Calls;
  const Device On;
  const Size Lengths;
  Snapshot Data;
  bool LacksMemory = false;
  Method How;
  DeviceBlock FlushBuffer;
  Step Doing = Step::Arriving;
  bool Checks = false;
  Sample Current;
  double Start = 0;
};

} // namespace looplift::tuning

#endif
