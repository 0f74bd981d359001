// The C interface that translations call.
#include "core/Process.h"
#include "tuning/VariantDispatcher.h"
#include <algorithm>
#include <utility>

using namespace looplift::tuning;
using looplift::runtime::KeepErrno;

/// Stands in for the visit of a launch that nobody watches, once it has run.
static char Unwatched;

// NOLINTBEGIN(readability-identifier-naming)

int looplift_trial_begin(looplift_trial *trial, const looplift_device *device,
                         const char *kernel, const long *lengths) {
  const KeepErrno Guard;
  *trial = {};
  if (!VariantDispatcher::get())
    return 0;
  Visit *V =
      VariantDispatcher::get()->arrive(*device, kernel, lengths).release();
  trial->state = V;
  return V->Held ? 1 : 0;
}

void looplift_trial_add(looplift_trial *trial, const looplift_memory *memory) {
  const KeepErrno Guard;
  static_cast<Visit *>(trial->state)->Held->add(*memory);
}

int looplift_trial_next(looplift_trial *trial) {
  if (!trial->state || trial->state == &Unwatched)
    return std::exchange(trial->state, &Unwatched) ? 0 : 1;
  const KeepErrno Guard;
  auto *V = static_cast<Visit *>(trial->state);
  if (V->HasRun && (!V->Held || V->Held->hasResumed())) {
    VariantDispatcher::get()->leave(std::unique_ptr<Visit>(V));
    return 0;
  }
  const Launch Next = V->Held ? V->Held->next() : V->Planned;
  trial->variant = static_cast<int>(Next.Variant);
  trial->teams = static_cast<int>(Next.Teams);
  trial->threads = static_cast<int>(Next.Threads);
  std::copy_n(Next.Knobs.begin(),
              std::min(Next.Knobs.size(), std::size(trial->knob)), trial->knob);
  V->HasRun = true;
  V->Start = now();
  return 1;
}

// NOLINTEND(readability-identifier-naming)
