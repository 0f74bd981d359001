#include "Profile.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {

using tuning::Record;

tuning::Entry Site::entry(const tuning::Method &How) const {
  return {Kernel.Code, Kernel.Flags,   On, Lengths, Kernel.Name,
          Kernel.File, Kernel.Default, How};
}

Expected<std::vector<Site>> profile(const Built &Program, const Problem &Input,
                                    double Seconds) {
  const double Start = tuning::now();
  auto Running = Contact::open(Program.Start, Input, Record{"profile"});
  if (!Running)
    return Running.takeError();
  const double Deadline = tuning::now() + Seconds;
  tuning::Device On;
  std::map<std::string, tuning::KernelInfo> Kernels;
  std::map<std::pair<std::string, double>, Site> Sites;
  while (const std::optional<Record> R = (*Running)->receive(
             Sites.empty() ? -1 : std::max(Deadline - tuning::now(), 0.0))) {
    const std::string Code = R->text("code");
    if (R->Word == "device")
      On = tuning::Device::from(*R);
    if (R->Word == "kernel")
      Kernels[Code] = tuning::KernelInfo::from(*R);
    if (R->Word != "usage")
      continue;
    Site &Own = Sites[{Code, R->number("class")}];
    Own = {Kernels[Code],
           On,
           tuning::parseSize(R->text("size")).value_or(tuning::Size()),
           Input,
           {"stop", R->Fields},
           R->number("seconds"),
           Own.SecondsToReach > 0 ? Own.SecondsToReach : tuning::now() - Start};
  }
  if (DeferredInterrupts::pending())
    return reportedFailure();
  if (!(*Running)->hasEnded()) {
    reportNote(formatv("the kernels are weighed by their first {0:f0} s; any "
                       "that run only later are not tuned",
                       Seconds));
  } else if (const Outcome End = (*Running)->ending().value_or(Outcome());
             End.Status != 0) {
    const std::string Message = "the program " + (*Running)->describeEnd();
    if (End.Signal != 0 || Sites.empty())
      return failure(Message);
    reportWarning(Message);
  }
  double Total = 0;
  for (const auto &[Key, Own] : Sites)
    Total += Own.Share;
  std::vector<Site> Result;
  for (auto &[Key, Own] : Sites) {
    Own.Share /= std::max(Total, 1e-12);
    Result.push_back(std::move(Own));
  }
  return Result;
}

} // namespace looplift
