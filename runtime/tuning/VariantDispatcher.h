// Decides what becomes of each launch in a program that has its variants in.
#ifndef LOOPLIFT_RUNTIME_TUNING_VARIANTDISPATCHER_H
#define LOOPLIFT_RUNTIME_TUNING_VARIANTDISPATCHER_H

#include "tuning/ReplayServer.h"
#include <mutex>
#include <thread>

namespace looplift::tuning {

/// The launches of one kernel at sizes within a factor of two.
struct Usage {
  const KernelInfo *Kernel = nullptr;
  int SizeClass = 0;
  /// Of the first launch, and whether the others had the same.
  Size Lengths;
  bool IsSteady = true;
  long Launches = 0;
  /// The first launch also loads the code, so it counts only if it is alone.
  double FirstSeconds = 0, LaterSeconds = 0;
  double FirstAt = 0;
  /// The launches that a restart reaches soon after the first.
  long Early = 0;
  /// What online tuning has settled on.
  std::optional<Config> Chosen;
};

/// One pass through a kernel's place in the program.
struct Visit {
  Usage *Of = nullptr;
  Launch Planned;
  double Start = 0;
  bool HasRun = false;
  /// These are set while the program is held there.
  std::unique_ptr<Channel> OwnLine;
  std::unique_ptr<ReplayServer> Held;
  std::thread Search;
};

class VariantDispatcher {
public:
  /// Null unless LOOPLIFT_TUNE asks for something.
  static VariantDispatcher *get();

  std::unique_ptr<Visit> arrive(const looplift_device &Calls,
                                const char *Description, const long *Lengths);
  void leave(std::unique_ptr<Visit> Done);

private:
  enum class Mode : std::uint8_t { Profile, Stop, Online, Rotate };

  static VariantDispatcher *start();
  bool connect(const std::string &Folder);
  const KernelInfo &kernelFor(const char *Description);
  void reportUsage();
  void planRotation(Visit &V, const Size &Lengths);
  void planOnline(Visit &V, const looplift_device &Calls, const Size &Lengths);

  std::mutex Lock;
  Mode Is = Mode::Online;
  std::unique_ptr<Channel> Tuner;
  Record Order;
  std::optional<Device> On;
  std::map<const char *, const KernelInfo *> Described;
  /// By code. Kernels that are written alike are one.
  std::map<std::string, KernelInfo> Kernels;
  std::map<std::pair<const KernelInfo *, int>, Usage> Usages;
  double LastReport = 0;
  size_t Rotations = 0;
  /// For online tuning.
  double SecondsLeft = 0;
  bool IsHolding = false;
};

} // namespace looplift::tuning

#endif
