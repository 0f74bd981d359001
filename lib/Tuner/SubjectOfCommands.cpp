// A project with its own commands to build and to run.
#include "Subject.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"

using namespace llvm;

namespace looplift {
namespace {

class SubjectOfCommands : public Subject {
public:
  SubjectOfCommands(const TuneRequest &Asked, std::string Folder)
      : Asked(Asked), Folder(std::move(Folder)) {}

  Expected<std::vector<Built>> build(ArrayRef<VariantIds> Wanted) override {
    std::vector<Built> Results;
    for (const VariantIds &Variants : Wanted) {
      Built &New = Results.emplace_back(Built{true});
      if (!Asked.Build.empty())
        if (Error Failure = buildWith(Variants).moveInto(New))
          return Failure;
      // Arguments reach the command as they are, never as shell text.
      New.Start = {
          "/bin/sh",
          {"-c", Asked.Run + (Asked.Problems.empty() ? "" : " \"$@\""), "sh"}};
    }
    return Results;
  }

  unsigned parallelBuilds() const override { return 0; }
  std::vector<BuiltSource> sources() const override {
    return notedSources(Folder);
  }

  std::string adviceIfSilent() const override {
    return Asked.Build.empty()
               ? "without '--build', the program has to be built with "
                 "'--variants'"
               : "check that '--run' starts what '--build' builds, on this "
                 "machine";
  }

  Error finish() override {
    if (!std::exchange(HasVariants, false))
      return Error::success();
    Expected<Built> Plain = runBuild({});
    if (!Plain || Plain->Succeeded)
      return Plain.takeError();
    errs() << Plain->Log;
    return failure("the build command failed to put back a build without "
                   "variants");
  }

private:
  Expected<Built> runBuild(const Words &Environment) const {
    const std::string Log = Folder + "/build.log";
    Expected<Outcome> Result = runProcess({.Program = "/bin/sh",
                                           .Arguments = {"-c", Asked.Build},
                                           .Environment = Environment,
                                           .Input = "/dev/null",
                                           .Output = Log,
                                           .Errors = Log});
    if (!Result)
      return Result.takeError();
    return Built{Result->Status == 0, {}, textOrEmpty(Log), Result->Seconds};
  }

  Expected<Built> buildWith(const VariantIds &Variants) {
    if (Error Failure = orderVariants(Folder, Variants))
      return Failure;
    Expected<Built> Result = runBuild({TunedBuildVariable + ("=" + Folder)});
    if (!Result)
      return Result;
    const bool HasCompiled = !sources().empty();
    HasVariants |= HasCompiled;
    if (Result->Succeeded && !HasCompiled)
      return failure(
          "the build command compiled no region through looplift; it "
          "has to recompile each time, as 'make -B' and 'cmake "
          "--build DIR --clean-first' do");
    if (!Result->Succeeded &&
        StringRef(Result->Log).contains("looplift_trial_begin"))
      Result->Log +=
          "looplift: note: variants need looplift's runtime: give "
          "looplift_offload() a TUNING file, or link through 'looplift cc'\n";
    return Result;
  }

  const TuneRequest &Asked;
  const std::string Folder;
  bool HasVariants = false;
};

} // namespace

std::unique_ptr<Subject> subjectOfCommands(const TuneRequest &Asked,
                                           const std::string &Folder) {
  return std::make_unique<SubjectOfCommands>(Asked, Folder);
}

} // namespace looplift
