#include "ProgramMeasurer.h"
#include "looplift/Support/Interrupts.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

using namespace tuning;

VariantId ProgramMeasurer::variantOf(const Config &C) const {
  return {At.Kernel.Code, At.Kernel.variantOf(C).value_or(0)};
}

bool ProgramMeasurer::isLost() const {
  return !WhyLost.empty() || DeferredInterrupts::pending();
}

bool ProgramMeasurer::isFar(const Config &C) const {
  return Running && variantOf(C).second != 0 &&
         Programs.programFor(variantOf(C)) != Current;
}

std::optional<Record> ProgramMeasurer::await(const char *During,
                                             double Seconds) {
  std::optional<Record> Answer = Running->receive(Seconds);
  if (!Answer && !isLost())
    WhyLost = During + (", the program " + (Running->hasEnded()
                                                ? Running->describeEnd()
                                                : "did not answer in time"));
  return Answer;
}

void ProgramMeasurer::start(const Built &Program) {
  constexpr double LeastTimeout = 5, TimesTheReference = 30, LeastWait = 60;
  // Two at once might not fit in memory.
  Running.reset();
  Current = &Program;
  if (llvm::Error Failure =
          Contact::open(Program.Start, At.Input, At.Order).moveInto(Running)) {
    WhyLost = llvm::toString(std::move(Failure));
    return;
  }
  const std::optional<Record> Ready =
      await("before the launch that is measured",
            LeastWait + (10 * At.SecondsToReach));
  if (!Ready)
    return;
  Bytes = Ready->number("bytes");
  if (Ready->number("lacks-memory") != 0)
    WhyLost = "the host has no memory for two copies of what it writes";
  else if (Ready->text("size") != sizeText(At.Lengths))
    WhyLost = "its size differs from one run of the program to the next";
  if (isLost())
    return;
  Running->send(referenceRequest(Asked.How));
  const std::optional<Record> Done = await("in the serial loop");
  if (!Done)
    return;
  const Sample Reference = sampleIn(*Done);
  WhyLost = Reference.Note;
  const double Seconds = Reference.Spent.Kernel + Reference.Spent.Verify;
  ReferenceSeconds += Seconds;
  Timeout = Asked.Timeout > 0
                ? Asked.Timeout
                : std::max(LeastTimeout, TimesTheReference * Seconds);
  if (isLost() || !Calibration.Word.empty())
    return;
  Running->send(Record{"calibrate"});
  Calibration = await("while a copy was timed").value_or(Record());
}

Result ProgramMeasurer::prepare(const Config &C) {
  Result Known = Programs.factsOf(variantOf(C));
  const Built *Home = Programs.programFor(variantOf(C));
  if (!Home)
    return {Status::Compile, {}, Known.Note};
  if (const std::string Why = brokenLimit(
          launchOf(C, At.Kernel, At.On, At.Lengths), At.On, Known.Registers);
      !Why.empty()) {
    Known.Is = Status::Constraints;
    Known.Note = Why;
  } else if (!isLost() && (!Running || isFar(C))) {
    start(*Home);
  }
  return Known;
}

Sample ProgramMeasurer::run(const Config &C, bool Checks) {
  Running->send(
      launchRequest("run", launchOf(C, At.Kernel, At.On, At.Lengths), Checks));
  const std::optional<Record> Done = Running->receive(Timeout);
  Sample S;
  if (Done)
    S = sampleIn(*Done);
  else if (Running->hasEnded())
    S = {Status::Runtime, "the program " + Running->describeEnd()};
  else
    S = {Status::Timeout, llvm::formatv("no end after {0:f1} s", Timeout)};
  // A variant that is wrong may have written anywhere.
  if (S.Is != Status::Correct)
    Running.reset();
  return S;
}

} // namespace looplift
