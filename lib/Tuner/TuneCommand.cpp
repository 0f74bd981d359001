#include "Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Interrupts.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/TemporaryFolder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace looplift {
namespace {

Error checkOutputs(const Invocation &Call) {
  Words Precious = Call.Input.Files;
  Precious.push_back(Call.TuningPath);
  for (const std::string &Output : {Call.Tune.Page, Call.Tune.T4})
    for (const std::string &Input : Precious)
      if (!Output.empty() &&
          (Output == Input || sys::fs::equivalent(Output, Input)))
        return failure("writing '" + Output + "' would overwrite '" + Input +
                       "'");
  return Error::success();
}

Error writeReports(const Invocation &Call) {
  tuning::Database Results;
  if (const std::string Problem = Results.load(Call.TuningPath);
      !Problem.empty())
    return failure(Problem);
  if (!Call.Tune.Page.empty())
    if (Error Failure = writeFile(Call.Tune.Page, htmlPage(Results)))
      return Failure;
  return Call.Tune.T4.empty() ? Error::success()
                              : writeFile(Call.Tune.T4, t4Document(Results));
}

/// The tuner starts from the defaults, whatever the database has.
Expected<PreparedProgram> prepareForTuning(Invocation Call) {
  Call.TuningPath.clear();
  Call.Translate.Tuning.HasVariants = true;
  Call.Translate.Tuning.Only.emplace();
  Expected<PreparedProgram> Program =
      prepareProgram(Call, /*Runs=*/!Call.Tune.OnlyCompiles);
  if (Program && Program->Tunable.empty())
    return failure("there is no kernel to tune");
  return Program;
}

Error measureAll(const Invocation &Call, Subject &Source,
                 const std::string &Folder, double Start, int &Status) {
  Expected<Findings> Found = runCampaign(Call, Source, Folder, Start);
  if (DeferredInterrupts::pending())
    reportNote("what was measured is in '" + Call.TuningPath +
               "'; the same command resumes" +
               (Call.Tune.Build.empty() ? ""
                                        : ", and building again takes the "
                                          "variants out"));
  if (!Found)
    return joinErrors(Found.takeError(), Source.finish());
  printFindings(*Found, outs());
  if (any_of(Found->Rows, std::mem_fn(&Findings::Row::HasFailed)))
    Status = ExitFailed;
  return Source.finish();
}

Error tune(const Invocation &Call, int &Status) {
  const double Start = tuning::now();
  const TuneRequest &Asked = Call.Tune;
  std::optional<PreparedProgram> Program;
  if (Asked.Run.empty())
    if (Error Failure = prepareForTuning(Call).moveInto(Program))
      return Failure;
  // A database that is damaged or cannot be written shows before any work.
  if (Error Failure = save(Call, {}))
    return Failure;
  return withTemporaryFolder([&](const std::string &Folder) -> Error {
    const unsigned Jobs =
        Asked.Jobs ? Asked.Jobs : hardware_concurrency().compute_thread_count();
    const std::unique_ptr<Subject> Source =
        Program ? subjectOfFiles(*Program, Jobs, Folder)
                : subjectOfCommands(Asked, Folder);
    if (!Asked.OnlyCompiles)
      return measureAll(Call, *Source, Folder, Start, Status);
    auto Entries = compileVariants(Call, *Source, Program->Tunable,
                                   tuning::findDevice(Program->Device.Name));
    if (Entries)
      printCompiled(*Entries, outs());
    return Entries.takeError();
  });
}

} // namespace

Expected<int> tuneCommand(const Invocation &Call) {
  int Status = ExitDone;
  if (Error Failure = checkOutputs(Call))
    return Failure;
  if (!Call.Input.Files.empty() || !Call.Tune.Run.empty())
    if (Error Failure = tune(Call, Status))
      return Failure;
  if (Error Failure = writeReports(Call))
    return Failure;
  return Status;
}

} // namespace looplift
