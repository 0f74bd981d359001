// A program that looplift builds itself, from the files on its command line.
#include "ObjectCache.h"
#include "Subject.h"
#include "looplift/Project/Build.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace looplift {
namespace {

struct Task {
  BuildStep Step;
  std::string CacheEntry = {};
  /// Nothing until it has run.
  std::optional<Outcome> Result = {};
  std::string Log = {};

  bool succeeded() const { return Result && Result->Status == 0; }

  void run() {
    if (ObjectCache::fetch(CacheEntry, Step.Makes)) {
      Result.emplace();
      return;
    }
    Expected<Outcome> Ran = runProcess(Step.Command);
    if (!Ran) {
      Log = toString(Ran.takeError());
      return;
    }
    Result = *Ran;
    Log = textOrEmpty(Step.Command.Output);
    if (succeeded())
      ObjectCache::keep(Step.Makes, CacheEntry);
    else
      Log += "error: the compiler " + Ran->describe() + "\n";
  }
};

class SubjectOfFiles : public Subject {
public:
  SubjectOfFiles(PreparedProgram Prepared, unsigned Jobs, std::string Folder)
      : Program(std::move(Prepared)), Jobs(Jobs), Folder(std::move(Folder)),
        Cache(Program) {
    if (Program.With.usesLibomptarget() &&
        Program.Device.Device == Target::Kind::Nvidia)
      append(Program.Files.Link, PtxasReportFlags);
  }

  Expected<std::vector<Built>> build(ArrayRef<VariantIds> Wanted) override {
    // Each program's link is its last task.
    std::vector<std::vector<Task>> Programs;
    for (const VariantIds &Variants : Wanted)
      if (Error Failure = plan(Variants).moveInto(Programs.emplace_back()))
        return Failure;
    DefaultThreadPool Pool(hardware_concurrency(Jobs));
    for (std::vector<Task> &Tasks : Programs)
      for (Task &Compile : drop_end(Tasks))
        Pool.async([&Compile] { Compile.run(); });
    Pool.wait();
    for (std::vector<Task> &Tasks : Programs)
      if (all_of(drop_end(Tasks), std::mem_fn(&Task::succeeded)))
        Pool.async([&Tasks] { Tasks.back().run(); });
    Pool.wait();
    if (DeferredInterrupts::pending())
      return reportedFailure();
    std::vector<Built> Results;
    for (const std::vector<Task> &Tasks : Programs)
      Results.push_back(outcomeOf(Tasks));
    return Results;
  }

  unsigned parallelBuilds() const override { return Jobs; }

  std::vector<BuiltSource> sources() const override {
    std::vector<BuiltSource> Sources;
    for (const SourceJob &Job : Program.Files.Sources)
      Sources.push_back({Job, Program.Options});
    return Sources;
  }

  std::string adviceIfSilent() const override {
    return "see 'looplift explain' for the tests that its regions make at run "
           "time";
  }

private:
  Expected<std::vector<Task>> plan(const VariantIds &Variants) {
    Program.Options.Tuning.Only = Variants;
    // Its warnings have been shown once.
    if (Error Failure = translateProgram(Program, nulls()))
      return Failure;
    Expected<std::vector<BuildStep>> Steps =
        planBuild(Program.With, Program.Files,
                  {"variants" + std::to_string(++Count), Program.Setup.Flags,
                   Program.Texts},
                  Folder);
    if (!Steps)
      return Steps.takeError();
    std::vector<Task> Tasks;
    for (const auto &[Index, Step] : enumerate(*Steps))
      Tasks.push_back({Step, Index < Program.Texts.size()
                                 ? Cache.entryFor(Index, Program.Texts[Index])
                                 : ""});
    return Tasks;
  }

  Built outcomeOf(ArrayRef<Task> Tasks) const {
    Built Result{
        Tasks.back().succeeded(),
        {.Program = Tasks.back().Step.Makes,
         .Name = sys::path::stem(Program.Files.Sources.front().Path).str(),
         .Environment = Program.Setup.Environment}};
    for (const Task &Each : Tasks) {
      Result.Log += Each.Log;
      Result.Seconds += Each.Result.value_or(Outcome()).Seconds;
    }
    return Result;
  }

  PreparedProgram Program;
  const unsigned Jobs;
  const std::string Folder;
  const ObjectCache Cache;
  unsigned Count = 0;
};

} // namespace

std::unique_ptr<Subject> subjectOfFiles(PreparedProgram Program, unsigned Jobs,
                                        const std::string &Folder) {
  return std::make_unique<SubjectOfFiles>(std::move(Program), Jobs, Folder);
}

} // namespace looplift
