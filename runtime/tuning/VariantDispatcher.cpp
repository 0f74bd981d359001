#include "tuning/VariantDispatcher.h"
#include "core/Process.h"
#include "looplift/Runtime/Tuning.h"
#include "tuning/Online.h"
#include <array>
#include <cmath>
#include <cstdlib>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace looplift::tuning {

constexpr double ReportInterval = 0.1, SoonSeconds = 0.3;
/// Online, a kernel is tuned at its third launch, for as long as this many
/// launches take, within a budget for the whole program.
constexpr long OnlineLaunch = 2;
constexpr double OnlineLaunches = 1000, OnlineSeconds = 10;

VariantDispatcher *VariantDispatcher::get() {
  // It is never destroyed, since destructors may launch kernels too.
  static VariantDispatcher *const Only = start();
  return Only;
}

VariantDispatcher *VariantDispatcher::start() {
  const std::string Asked = runtime::environmentVariable(TuneVariable);
  auto New = std::make_unique<VariantDispatcher>();
  // Ranks may differ in their sizes, so every run has to give the same one.
  if (Asked.starts_with(TunerPrefix))
    return runtime::rankAmongSeveral().value_or(0) == 0 &&
                   New->connect(Asked.substr(TunerPrefix.size()))
               ? New.release()
               : nullptr;
  if (Asked == "rotate") {
    New->Is = Mode::Rotate;
    return New.release();
  }
  if (Asked != "online") {
    if (!Asked.empty() && Asked != "off")
      tell("warning: LOOPLIFT_TUNE is not 'online', 'rotate' or 'off', and is "
           "ignored");
    return nullptr;
  }
  New->SecondsLeft = OnlineSeconds;
  if (const char *Budget = std::getenv("LOOPLIFT_TUNE_BUDGET")) {
    New->SecondsLeft = parseNumber(Budget).value_or(OnlineSeconds);
    if (!parseNumber(Budget))
      tell("warning: LOOPLIFT_TUNE_BUDGET is no number of seconds, and is "
           "ignored");
  }
  return New.release();
}

/// A tuner takes only the first process that calls. Others run as usual.
bool VariantDispatcher::connect(const std::string &Folder) {
  const int Socket = connectTo(Folder);
  if (Socket < 0)
    return false;
  Tuner = std::make_unique<Channel>(Socket);
  Order = Tuner->receive().value_or(Record());
  if (Order.Word.empty())
    return false;
  Is = Order.Word == "stop" ? Mode::Stop : Mode::Profile;
  // Even a kernel that hangs must end with its tuner.
  std::thread([Socket] {
    for (pollfd Watched = {Socket, POLLRDHUP, 0}; poll(&Watched, 1, -1) <= 0;) {
    }
    _exit(EXIT_FAILURE);
  }).detach();
  if (Is == Mode::Profile)
    std::atexit([] {
      const std::scoped_lock Held(get()->Lock);
      get()->reportUsage();
    });
  return true;
}

const KernelInfo &VariantDispatcher::kernelFor(const char *Description) {
  const KernelInfo *&Known = Described[Description];
  if (Known)
    return *Known;
  KernelInfo Kernel =
      KernelInfo::from(Record::parse(Description).value_or(Record()));
  if (!On) {
    On = findDevice(currentDevice() < 0 ? "cpu" : Kernel.Target,
                    std::max(currentDevice(), 0));
    if (Is == Mode::Profile)
      Tuner->send(On->record(/*WithLimits=*/true));
  }
  const auto [It, IsNew] = Kernels.try_emplace(Kernel.Code, Kernel);
  if (IsNew && Is == Mode::Profile)
    Tuner->send(Kernel.record());
  Known = &It->second;
  return *Known;
}

void VariantDispatcher::reportUsage() {
  for (const auto &[Key, U] : Usages) {
    const auto Launches = static_cast<double>(U.Launches);
    // Data that has evolved for a while says more than a field of zeros. Where
    // sizes vary, only the first launch is sure to be the same each time.
    Tuner->send(
        Record{"usage"}
            .add("code", U.Kernel->Code)
            .add("class", U.SizeClass)
            .add("size", sizeText(U.Lengths))
            .add("seconds", U.LaterSeconds > 0
                                ? U.LaterSeconds * Launches / (Launches - 1)
                                : U.FirstSeconds)
            .add("launch", U.IsSteady ? std::min(U.Early, U.Launches) / 2 : 0));
  }
  LastReport = now();
}

void VariantDispatcher::planRotation(Visit &V, const Size &Lengths) {
  // A prime, so that neighbouring launches differ in more than their sizes.
  constexpr size_t Stride = 7919;
  const KernelInfo &Kernel = *V.Of->Kernel;
  Entry Unused{Kernel.Code, Kernel.Flags, *On, Lengths};
  std::map<unsigned, std::vector<Config>> ByVariant;
  for (const Config &C : feasibleSpace(Kernel, Unused))
    ByVariant[Kernel.variantOf(C).value_or(0)].push_back(C);
  // The variants take turns, from the last, which is least like the default.
  const std::vector<Config> &Own =
      std::next(ByVariant.rbegin(), V.Of->Launches % std::ssize(ByVariant))
          ->second;
  V.Planned =
      launchOf(Own[++Rotations * Stride % Own.size()], Kernel, *On, Lengths);
}

void VariantDispatcher::planOnline(Visit &V, const looplift_device &Calls,
                                   const Size &Lengths) {
  Usage &U = *V.Of;
  const KernelInfo &Kernel = *U.Kernel;
  const Entry Key{Kernel.Code, Kernel.Flags, *On, Lengths};
  // The order of a floating-point sum shows in the program's results.
  if (U.Launches == 0)
    U.Chosen = Kernel.Reorders ? Kernel.Default : storedWinner(Kernel, Key);
  if (U.Chosen)
    V.Planned = launchOf(*U.Chosen, Kernel, *On, Lengths);
  if (U.Chosen || U.Launches < OnlineLaunch || IsHolding || SecondsLeft <= 0 ||
      Kernel.Variants.empty())
    return;
  std::array<int, 2> Ends;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return;
  IsHolding = true;
  V.OwnLine = std::make_unique<Channel>(Ends[0]);
  V.Held = std::make_unique<ReplayServer>(*V.OwnLine, Calls, *On, Lengths);
  // Half is kept for the kernels that come later.
  const double Seconds =
      std::min(SecondsLeft / 2, OnlineLaunches * U.LaterSeconds /
                                    static_cast<double>(U.Launches - 1));
  // The kernel has to stay on the program's thread, so the search gets its own.
  V.Search = std::thread([this, &U, Key, Seconds, Socket = Ends[1]] {
    Channel Line(Socket);
    const double Start = now();
    Config Winner = tuneOnline(Line, *U.Kernel, Key, Seconds);
    const std::scoped_lock Held(Lock);
    U.Chosen = std::move(Winner);
    SecondsLeft -= now() - Start;
    IsHolding = false;
  });
}

std::unique_ptr<Visit> VariantDispatcher::arrive(const looplift_device &Calls,
                                                 const char *Description,
                                                 const long *Lengths) {
  const std::scoped_lock Held(Lock);
  const KernelInfo &Kernel = kernelFor(Description);
  Size Own;
  for (size_t I = 0; I < Kernel.Counters.size(); ++I)
    Own.push_back(std::max(Lengths[I], 0L));
  auto V = std::make_unique<Visit>();
  if (pointsIn(Own) == 0)
    return V;
  const int SizeClass = std::ilogb(pointsIn(Own));
  Usage &U = Usages[{&Kernel, SizeClass}];
  V->Of = &U;
  if (U.Launches == 0) {
    U.Kernel = &Kernel;
    U.SizeClass = SizeClass;
    U.Lengths = Own;
    U.FirstAt = now();
  }
  U.IsSteady &= U.Lengths == Own;
  U.Early += now() < U.FirstAt + SoonSeconds ? 1 : 0;
  if (Is == Mode::Online)
    planOnline(*V, Calls, Own);
  else if (Is == Mode::Rotate)
    planRotation(*V, Own);
  else if (Is == Mode::Stop && Order.text("code") == Kernel.Code &&
           Order.number("class") == SizeClass &&
           Order.number("launch") == static_cast<double>(U.Launches))
    V->Held = std::make_unique<ReplayServer>(*Tuner, Calls, *On, Own);
  ++U.Launches;
  return V;
}

void VariantDispatcher::leave(std::unique_ptr<Visit> Done) {
  const double Seconds = now() - Done->Start;
  if (Done->Search.joinable())
    Done->Search.join();
  if (!Done->Of)
    return;
  const std::scoped_lock Held(Lock);
  const bool IsFirst = Done->Of->FirstSeconds == 0;
  (IsFirst ? Done->Of->FirstSeconds : Done->Of->LaterSeconds) += Seconds;
  if (Is == Mode::Profile && (IsFirst || now() > LastReport + ReportInterval))
    reportUsage();
}

} // namespace looplift::tuning
