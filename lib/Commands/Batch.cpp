#include "Batch.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Frontend/Frontend.h"
#include "looplift/Project/BuildIndex.h"
#include "looplift/Project/Project.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Isolation.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/ProgressBar.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace llvm;

namespace looplift {
namespace {

/// Keeps text for standard error, in the colours that it would have there.
class HeldDiagnostics : public raw_string_ostream {
public:
  HeldDiagnostics(std::string &Text, bool HasColors)
      : raw_string_ostream(Text) {
    enable_colors(HasColors);
  }
  bool is_displayed() const override { return colors_enabled(); }
};

/// Those of \p Count parts that \p Work does not crash on.
Expected<std::vector<size_t>> survivors(size_t Count, unsigned Jobs,
                                        function_ref<void(size_t)> Work) {
  std::vector<size_t> Result;
  if (Error Failure = runIsolated(
          Count, Jobs,
          [&](size_t I) {
            Work(I);
            return std::string();
          },
          [&](size_t I, Expected<std::string> Answer) {
            if (expectedToOptional(std::move(Answer)))
              Result.push_back(I);
          }))
    return Failure;
  sort(Result);
  return Result;
}

/// Follows the calls among the sources at \p Which, and returns whether that
/// went without a crash. Another process goes first, and fills the cache.
Expected<bool> tryFollowing(ArrayRef<size_t> Which, Batch &All) {
  const auto Some =
      map_to_vector<0>(Which, [&](size_t I) { return All.Files.Sources[I]; });
  auto Follow = [&] {
    return followCalls(Some, indexFolder(All.Files.Database),
                       All.Options.Adopts);
  };
  Expected<std::vector<size_t>> Rehearsed =
      survivors(1, 1, [&](size_t) { Follow(); });
  if (!Rehearsed)
    return Rehearsed.takeError();
  if (Rehearsed->empty())
    return false;
  ProjectCalls Calls = Follow();
  for (auto [I, Others] : zip_equal(Which, Calls.Of))
    All.Files.Sources[I].Others = std::move(Others);
  return true;
}

/// Like introduce, but leaves out the sources that crash the parser.
Expected<bool> introduceProject(Batch &All) {
  const ProgressBar Shown("following calls between files", 0);
  const std::vector<SourceJob> &Sources = All.Files.Sources;
  Expected<bool> Followed =
      tryFollowing(to_vector(seq<size_t>(Sources.size())), All);
  if (!Followed || *Followed)
    return Followed;
  Expected<std::vector<size_t>> Sound =
      survivors(Sources.size(), All.Jobs, [&](size_t I) {
        onLargeStack([&] {
          summarize({Sources[I].Path, Sources[I].Flags, Sources[I].Directory},
                    /*Parses=*/true);
        });
      });
  if (!Sound)
    return Sound.takeError();
  return tryFollowing(*Sound, All);
}

} // namespace

Expected<Batch> prepareBatch(const Invocation &Call) {
  Batch All;
  if (Error Failure = resolveInputs(Call.Input).moveInto(All.Files))
    return Failure;
  if (Error Failure =
          translateOptions(Call, std::nullopt).moveInto(All.Options))
    return Failure;
  if (Call.Choice == Invocation::TargetChoice::Native) {
    Expected<Compiler> With = compilerFor(Call);
    if (!With)
      return With.takeError();
    All.Options.For = deviceFor(Call, *With);
  }
  parallel::strategy = hardware_concurrency(Call.Jobs);
  All.Jobs = parallel::strategy.compute_thread_count();
  if (!Call.Input.Files.empty()) {
    if (Error Failure = introduce(All.Files.Sources, All.Options.Adopts,
                                  All.Files.Database))
      return Failure;
    return All;
  }
  Expected<bool> Followed = introduceProject(All);
  if (!Followed)
    return Followed.takeError();
  if (!*Followed)
    reportWarning("calls between files are not followed, because looplift "
                  "crashed while it looked for them");
  return All;
}

std::vector<SourceResult> translateEach(ArrayRef<SourceJob> Sources,
                                        const Batch &With) {
  std::vector<SourceResult> Results(Sources.size());
  std::optional<ProgressBar> Shown;
  if (Sources.size() > 1)
    Shown.emplace("translating", Sources.size());
  const bool HasColors = errs().has_colors();
  std::mutex Drawing;
  DefaultThreadPool Threads(hardware_concurrency(With.Jobs));
  for (size_t I = 0; I < Sources.size(); ++I)
    Threads.async([&, I] {
      if (DeferredInterrupts::pending())
        return;
      HeldDiagnostics Held(Results[I].Diagnostics, HasColors);
      Results[I].Result = translate(Sources[I], With.Options, Held);
      const std::lock_guard Lock(Drawing);
      if (Shown)
        Shown->advance();
    });
  Threads.wait();
  return Results;
}

Error reportResults(ArrayRef<SourceResult> Results) {
  bool Failed = false;
  for (const SourceResult &Each : Results) {
    errs() << Each.Diagnostics;
    Failed |= !Each.Result;
  }
  return Failed ? reportedFailure() : Error::success();
}

} // namespace looplift
