#include "tuning/ReplayServer.h"
#include <utility>

namespace looplift::tuning {

template <typename Work> static double secondsOf(Work Do) {
  const double Start = now();
  Do();
  return now() - Start;
}

/// Twice the cache, since caches do not simply drop their oldest lines.
static long flushWords(const Device &On) {
  return 2 * On.CacheBytes / static_cast<long>(sizeof(long));
}

void ReplayServer::add(const looplift_memory &Memory) {
  try {
    Data.add(Memory);
  } catch (const std::bad_alloc &) {
    LacksMemory = true;
  }
}

void ReplayServer::flush() {
  if (FlushBuffer)
    Calls.fill(FlushBuffer.get(), flushWords(On));
}

Record ReplayServer::calibrate() {
  constexpr int Rounds = 5;
  const long Words = 2 * flushWords(On);
  Record Reply{"done"};
  const DeviceBlock Block = allocateOnDevice(2 * Words);
  if (!Block)
    return Reply;
  Calls.fill(Block.get(), 2 * Words);
  // Bytes read and written in a second.
  auto Bandwidth = [&](long Count, bool Flushes) {
    std::vector<double> Times;
    for (int Round = 0; Round < Rounds; ++Round) {
      if (Flushes)
        flush();
      Times.push_back(secondsOf(
          [&] { Calls.copy(Block.get(), Block.get() + Count, Count); }));
    }
    return 2.0 * static_cast<double>(Count) * sizeof(long) / median(Times);
  };
  Reply.add("copy", Bandwidth(Words, false));
  if (FlushBuffer) {
    const long Few = flushWords(On) / 32;
    Reply.add("flush", flushWords(On) * sizeof(long))
        .add("small", 2 * Few * sizeof(long))
        .add("warm", Bandwidth(Few, false))
        .add("cold", Bandwidth(Few, true));
  }
  return Reply;
}

void ReplayServer::report(double Seconds) {
  Current.Spent.Kernel = Seconds;
  if (Doing == Step::Arriving) {
    Line.send(Record{"ready"}
                  .add("size", sizeText(Lengths))
                  .add("bytes", Data.bytesMoved(pointsIn(Lengths)))
                  .add("lacks-memory", LacksMemory));
    return;
  }
  if (Doing == Step::Reference) {
    // The flush gets the device's memory first: restoring can do without.
    if (How.IsCold)
      FlushBuffer = allocateOnDevice(flushWords(On));
    if (How.IsCold && !FlushBuffer)
      Current = {Status::Runtime, "the device has no room for the buffer that "
                                  "flushes its cache; try --cache=warm"};
    Current.Spent.Verify +=
        secondsOf([&] { Data.keepReference(!How.IsExact, How); });
  } else {
    Current.Read = readSensors(On);
    if (Checks)
      Current.Spent.Verify = secondsOf([&] { Current.Note = Data.check(); });
    if (!Current.Note.empty())
      Current.Is = Status::Correctness;
  }
  Line.send(sampleReply(Current));
}

Launch ReplayServer::next() {
  report(now() - Start);
  Current = {};
  std::optional<Record> Request = Line.receive();
  for (; Request && Request->Word == "calibrate"; Request = Line.receive())
    Line.send(calibrate());
  Launch Next = Request ? launchIn(*Request) : Launch();
  if (Request && Request->Word == "reference") {
    Doing = Step::Reference;
    How = methodIn(*Request);
    if (!How.IsExact) {
      Current.Spent.Verify = secondsOf([&] { Data.bringToHost(); });
      Next.Variant = SerialVariant;
    }
  } else if (Request && Request->Word == "run") {
    Doing = Step::Run;
    Checks = Request->number("check") != 0;
    Current.Spent.Framework = secondsOf([&] { Data.restore(false); });
    Current.Spent.Flush = Checks ? 0 : secondsOf([&] { flush(); });
  } else if (std::exchange(Doing, Step::Resumed) != Step::Arriving) {
    Data.restore(true);
  }
  Start = now();
  return Next;
}

} // namespace looplift::tuning
