#include "Campaign.h"
#include "Faults.h"
#include "ProgramMeasurer.h"
#include "Progress.h"
#include "looplift/Runtime/Tuning.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include <cmath>

using namespace llvm;

namespace looplift {
namespace {

using namespace tuning;
using Row = Findings::Row;

constexpr double Unlimited = std::numeric_limits<double>::infinity();
constexpr double DefaultSeconds = 60;
constexpr double LeastShare = 0.01;
/// Past this, restarts would cost more than compiling in parallel saves.
constexpr double QuickStartSeconds = 1;

double budgetOf(const TuneRequest &Asked) {
  if (Asked.Seconds > 0)
    return Asked.Seconds;
  return Asked.Evaluations > 0 || Asked.Search.By == Strategy::Exhaustive
             ? Unlimited
             : DefaultSeconds;
}

/// The configurations that have had their turn on the device.
size_t evaluationsIn(const Entry &E) {
  return count_if(E.Measured, [](const auto &Item) {
    return Item.second.Is != Status::Constraints &&
           Item.second.Is != Status::Compile;
  });
}

class Campaign {
public:
  Campaign(const Invocation &Call, Subject &Source, std::string Folder,
           double Start)
      : Call(Call), Asked(Call.Tune), Source(Source), Folder(std::move(Folder)),
        Start(Start), Budget(budgetOf(Asked)), Deadline(Start + Budget),
        Faults(Source, Call.TuningPath), Bar(Deadline) {}

  Expected<Findings> run() {
    Bar.begin("building the program");
    Built Plain;
    if (Error Failure = timedBuild([&] {
          Bar.clear();
          return buildPlain(Source).moveInto(Plain);
        }))
      return Failure;
    if (Error Failure = findSites(Plain))
      return Failure;
    if (Error Failure = resume())
      return Failure;
    Programs.emplace(Source, std::move(Plain));
    if (Error Failure = timedBuild([&] { return buildVariants(); }))
      return Failure;
    // Builds cannot be cut short, and a budget that they use up finds nothing.
    Deadline = std::max(Deadline, now() + (Budget / 2));
    Bar.setDeadline(Deadline);
    if (Error Failure = searchAll())
      return Failure;
    if (Error Failure = compareSizes())
      return Failure;
    Costs &Spent = Found.Spent;
    Spent.Framework = now() - Start - Spent.Compile - Spent.Verify -
                      Spent.Flush - Spent.Kernel;
    return std::move(Found);
  }

private:
  Error timedBuild(function_ref<Error()> Build) {
    const double Before = now();
    Error Failure = Build();
    Found.Spent.Compile += now() - Before;
    return Failure;
  }

  void add(const Site &New) {
    const Entry Blank = New.entry(Asked.How);
    const auto Same = find_if(
        Found.Rows, [&](const Row &R) { return R.Results.hasSameKey(Blank); });
    if (Same != Found.Rows.end())
      Same->At.Share = std::max(Same->At.Share, New.Share);
    else if (New.Share < LeastShare)
      ++Found.Minor;
    else
      Found.Rows.push_back({New, Blank});
  }

  Error findSites(const Built &Plain) {
    Expected<std::string> Input = keepInput(Folder);
    if (!Input)
      return Input.takeError();
    const std::vector<Words> Problems =
        Asked.Problems.empty() ? std::vector<Words>(1) : Asked.Problems;
    const double Seconds =
        std::max(2.0, 0.15 * (std::isfinite(Budget) ? Budget : DefaultSeconds) /
                          static_cast<double>(Problems.size()));
    for (const Words &Arguments : Problems) {
      Bar.begin("finding where the time goes");
      Bar.clear();
      Expected<std::vector<Site>> Sites =
          profile(Plain, {Arguments, Folder, *Input}, Seconds);
      if (!Sites)
        return Sites.takeError();
      if (Sites->empty())
        return failure(
            "no kernel that can be tuned was launched" +
            (Arguments.empty() ? "" : " with " + joinWords(Arguments)) + "; " +
            Source.adviceIfSilent());
      // Where the time is spread thin, the largest kernel still counts.
      Site &Largest = *std::ranges::max_element(*Sites, {}, &Site::Share);
      Largest.Share = std::max(Largest.Share, LeastShare);
      for (const Site &Each : *Sites)
        add(Each);
    }
    std::ranges::stable_sort(Found.Rows, std::greater(),
                             [](const Row &R) { return R.At.Share; });
    return Error::success();
  }

  /// Takes over what the database has for each site.
  Error resume() {
    Database Stored;
    if (const std::string Problem = Stored.load(Call.TuningPath);
        !Problem.empty())
      return failure(Problem);
    for (Row &R : Found.Rows) {
      const Entry *Old = Stored.find(R.Results);
      if (Old && Old->How != Asked.How)
        reportNote("the results for kernel " + fieldText(R.At.Kernel.Name) +
                   " were taken with another --cache, --rtol or --atol, and "
                   "will be replaced");
      if (!Old || Old->How != Asked.How)
        continue;
      R.Results.Measured = Old->Measured;
      // Nothing can be tuned without the default, so it gets another chance.
      std::erase_if(R.Results.Measured, [&](const auto &Item) {
        return Item.first == R.Results.Default && Item.second.isFault();
      });
      R.Results.Bytes = Old->Bytes;
      R.Results.CopyBandwidth = Old->CopyBandwidth;
      if (Old->Default == R.Results.Default)
        R.Results.Confirmed = Old->Confirmed;
      Counted += evaluationsIn(R.Results);
    }
    if (Counted > 0)
      reportNote("resuming from " + Twine(Counted) + " stored measurements");
    return Error::success();
  }

  /// How many more configurations the strategy would measure of \p R.
  size_t remaining(Row &R) const {
    const size_t Most = mostEvaluations(
        Asked.Search.By, feasibleSpace(R.At.Kernel, R.Results).size());
    const size_t Own = Most - std::min(Most, evaluationsIn(R.Results));
    return Asked.Evaluations == 0 ? Own : std::min(Own, evaluationsLeft());
  }

  size_t evaluationsLeft() const {
    return Asked.Evaluations - std::min<size_t>(Asked.Evaluations, Counted);
  }

  /// What has won at the other sizes of the kernel of \p R, and is not known
  /// at its own.
  std::vector<Config> rivalsOf(const Row &R) const {
    std::vector<Config> Rivals;
    for (const Row &Other : Found.Rows)
      if (const Config *Winner = Other.Results.winner();
          Winner && Other.Results.Code == R.Results.Code &&
          !R.Results.Measured.contains(*Winner))
        Rivals.push_back(*Winner);
    return Rivals;
  }

  bool hasWork(Row &R) const {
    return remaining(R) > 0 || !R.Results.Confirmed;
  }

  Error buildVariants() {
    VariantIds Wanted;
    bool StartsQuickly = true;
    for (Row &R : Found.Rows)
      if (!rivalsOf(R).empty() || any_of(Found.Rows, [&](Row &Other) {
            return Other.Results.Code == R.Results.Code && hasWork(Other);
          }))
        for (const Config &C : feasibleSpace(R.At.Kernel, R.Results)) {
          StartsQuickly &= R.At.SecondsToReach < QuickStartSeconds;
          if (const unsigned Number = R.At.Kernel.variantOf(C).value_or(0))
            Wanted.emplace(R.Results.Code, Number);
        }
    if (!Wanted.empty())
      Bar.begin("building " + std::to_string(Wanted.size()) + " variants");
    if (Error Failure = Programs->build(Wanted, StartsQuickly))
      return Failure;
    std::vector<Entry> Entries;
    for (Row &R : Found.Rows) {
      const KernelInfo &Kernel = R.At.Kernel;
      for (const Config &C : feasibleSpace(Kernel, R.Results))
        if (Result Facts = Programs->factsOf(
                {Kernel.Code, Kernel.variantOf(C).value_or(0)});
            Facts.isFault()) {
          Bar.clear();
          Faults.report(Kernel, R.At.On.Processors, C, Facts);
          R.Results.Measured[C] = std::move(Facts);
        }
      Entries.push_back(R.Results);
    }
    return save(Call, Entries);
  }

  /// Lets \p Work measure at the site of \p R, and stores what it finds.
  Error visit(Row &R, function_ref<void(Tuning &)> Work) {
    const KernelInfo &Kernel = R.At.Kernel;
    Entry &E = R.Results;
    Bar.begin(fieldText(Kernel.Name) + " at " + sizeText(E.Lengths));
    ProgramMeasurer Bench(R.At, *Programs, Asked, Found.Calibration);
    std::string Unsaved;
    Tuning Search(Bench, Kernel, E, [&](const Config *C) {
      if (C && E.Measured[*C].isFault()) {
        Bar.clear();
        Faults.report(Kernel, E.On.Processors, *C, E.Measured[*C]);
      }
      if (C)
        Bar.countOne();
      E.Bytes = Bench.bytes() > 0 ? Bench.bytes() : E.Bytes;
      if (Found.Calibration.has("copy"))
        E.CopyBandwidth = std::round(Found.Calibration.number("copy"));
      Unsaved = store(Call.TuningPath, {E});
      return Unsaved.empty();
    });
    Work(Search);
    Counted += Search.evaluations();
    Found.Evaluations += Search.evaluations();
    Found.Spent += Search.spent();
    Found.Spent.Verify += Bench.referenceSeconds();
    if (DeferredInterrupts::pending())
      return reportedFailure();
    if (!Unsaved.empty())
      return failure(Unsaved);
    const auto Default = E.Measured.find(E.Default);
    R.WhyUntuned = Bench.problem();
    if (Default != E.Measured.end() && Default->second.isFault())
      R.WhyUntuned =
          "its default fails: " + Default->second.Note +
          (Default->second.Is == Status::Correctness
               ? "; if that is only rounding, loosen --rtol or --atol"
               : "");
    R.HasFailed = !R.WhyUntuned.empty();
    return Error::success();
  }

  /// Each site gets its share of what is left, so what one does not use goes to
  /// the next.
  Error searchAll() {
    const bool HasSizes = any_of(Found.Rows, [&](const Row &R) {
      return count_if(Found.Rows, [&](const Row &Other) {
               return Other.Results.Code == R.Results.Code;
             }) > 1;
    });
    const double End = HasSizes ? now() + (0.9 * (Deadline - now())) : Deadline;
    for (auto [Index, R] : enumerate(Found.Rows)) {
      double Shares = 0;
      size_t Expected = 0;
      for (Row &Later : drop_begin(Found.Rows, Index)) {
        Shares += hasWork(Later) ? Later.At.Share : 0;
        Expected += remaining(Later);
      }
      if (!hasWork(R))
        continue;
      if (now() > End && !R.Results.Confirmed)
        R.WhyUntuned = "the budget ran out before its turn";
      if (now() > End)
        continue;
      Bar.expect(Asked.Evaluations ? std::min(Expected, evaluationsLeft())
                                   : Expected);
      const double Part = R.At.Share / Shares;
      Allowance Limit{now() + (Part * (End - now()))};
      if (Asked.Evaluations > 0)
        Limit.Evaluations = static_cast<size_t>(
            std::ceil(Part * static_cast<double>(evaluationsLeft())));
      if (Error Failure = visit(R, [&, &R = R](Tuning &Search) {
            Search.search(Asked.Search, Limit, rivalsOf(R));
          }))
        return Failure;
    }
    return Error::success();
  }

  /// One configuration can serve several sizes only if it is known at each.
  Error compareSizes() {
    for (Row &R : Found.Rows)
      if (R.Results.Confirmed && !R.HasFailed && !rivalsOf(R).empty())
        if (Error Failure = visit(R, [&](Tuning &Search) {
              for (const Config &C : rivalsOf(R))
                Search.evaluate(C);
            }))
          return Failure;
    return Error::success();
  }

  const Invocation &Call;
  const TuneRequest &Asked;
  Subject &Source;
  const std::string Folder;
  const double Start, Budget;
  double Deadline;
  FaultLog Faults;
  Progress Bar;
  std::optional<VariantPrograms> Programs;
  Findings Found;
  /// Towards --evaluations, with those of earlier runs.
  size_t Counted = 0;
};

} // namespace

Error save(const Invocation &Call, const std::vector<tuning::Entry> &Entries) {
  const std::string Problem = tuning::store(Call.TuningPath, Entries);
  return Problem.empty() ? Error::success() : failure(Problem);
}

Expected<Built> buildPlain(Subject &Source) {
  Expected<std::vector<Built>> Results = Source.build(VariantIds());
  if (!Results)
    return Results.takeError();
  if (Results->front().Succeeded)
    return Results->front();
  errs() << Results->front().Log;
  return failure("cannot build the program, even with its kernels as they are");
}

Expected<Findings> runCampaign(const Invocation &Call, Subject &Source,
                               const std::string &Folder, double Start) {
  return Campaign(Call, Source, Folder, Start).run();
}

} // namespace looplift
