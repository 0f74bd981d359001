#include "Batch.h"
#include "looplift/Project/Ownership.h"
#include "looplift/Report/Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Isolation.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Paths.h"
#include "looplift/Support/ProgressBar.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {
namespace {

/// Changes when a reader of the JSON would have to.
constexpr int FormatVersion = 1;

using SourceReports = std::vector<SourceReport>;

/// \p Summary is null but for a survey.
void printJSON(ArrayRef<SourceReport> Reports, const json::Value &Summary) {
  json::OStream Out(outs(), /*IndentSize=*/2);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attributeArray("files", [&] {
      for (const SourceReport &Each : Reports)
        if (Each.Explanation.getAsObject())
          Out.value(Each.Explanation);
    });
    if (Summary.getAsObject())
      Out.attribute("survey", Summary);
  });
  outs() << '\n';
}

Expected<SourceReports> explainFiles(const Batch &All, bool PrintsText) {
  std::vector<SourceResult> Results = translateEach(All.Files.Sources, All);
  if (Error Failure = reportResults(Results))
    return Failure;
  SourceReports Reports;
  for (auto [Job, Each] : zip_equal(All.Files.Sources, Results)) {
    if (PrintsText)
      outs() << Each.Result->Explanation;
    Reports.push_back(
        {Job.Path, Job.Directory, std::move(Each.Result->ExplanationJSON)});
  }
  return Reports;
}

/// As JSON: the explanation, or a string of diagnostics after an error.
std::string explainSource(const SourceJob &Job,
                          const TranslateOptions &Options) {
  std::string Diagnostics;
  raw_string_ostream Held(Diagnostics);
  const std::optional<Translation> Result = translate(Job, Options, Held);
  return formatv("{0}", Result ? Result->ExplanationJSON
                               : json::Value(validUTF8(Diagnostics)));
}

void record(Expected<std::string> Answer, SourceReport &Into) {
  Expected<json::Value> Parsed =
      Answer ? json::parse(*Answer) : Answer.takeError();
  if (!Parsed)
    Into.Diagnostics = "looplift: error: the translation of '" + Into.Path +
                       "' " + toString(Parsed.takeError()) + "\n";
  else if (const std::optional<StringRef> Diagnostics = Parsed->getAsString())
    Into.Diagnostics = *Diagnostics;
  else
    Into.Explanation = std::move(*Parsed);
}

Expected<SourceReports> explainProject(const Batch &All) {
  const std::vector<SourceJob> &Sources = All.Files.Sources;
  SourceReports Reports;
  for (const SourceJob &Job : Sources)
    Reports.push_back({Job.Path, Job.Directory});
  for (const UnusableSource &Each : All.Files.Unusable)
    Reports.push_back(
        {Each.Path, "", nullptr, "looplift: error: " + Each.Why + "\n"});
  ProgressBar Shown("surveying", Sources.size());
  if (Error Failure = runIsolated(
          Sources.size(), All.Jobs,
          [&](size_t I) { return explainSource(Sources[I], All.Options); },
          [&](size_t I, Expected<std::string> Answer) {
            record(std::move(Answer), Reports[I]);
            Shown.advance();
          }))
    return Failure;
  return Reports;
}

Error writeReport(const std::string &Path,
                  std::string (*Render)(const Survey &, StringRef),
                  const Survey &Of, const Inputs &Files) {
  if (Path.empty())
    return Error::success();
  const std::string Real = realPath(Path);
  if (Real == realPath(Files.Database) ||
      any_of(Files.Sources,
             [&](const SourceJob &J) { return realPath(pathOf(J)) == Real; }) ||
      any_of(Of.Loops, [&](const SurveyedLoop &L) { return L.Path == Real; }))
    return failure("the output '" + Path + "' is an input file");
  return writeFile(Path,
                   Render(Of, Ownership(Files.Sources, Files.Database).root()));
}

} // namespace

Expected<int> explainCommand(const Invocation &Call) {
  Expected<Batch> All = prepareBatch(Call);
  if (!All)
    return All.takeError();
  All->Options.OnlyExplains = true;
  const bool IsSurvey = Call.Input.Files.empty();
  Expected<SourceReports> Reports =
      IsSurvey ? explainProject(*All) : explainFiles(*All, !Call.JSON);
  if (!Reports)
    return Reports.takeError();
  for (const SourceReport &Each : *Reports)
    errs() << Each.Diagnostics;

  const Survey Found = surveyOf(*Reports);
  const std::string Here = realPath(".");
  if (Call.JSON)
    printJSON(*Reports, IsSurvey ? surveyJSON(Found, Here) : nullptr);
  else if (IsSurvey)
    printSurvey(Found, Here, outs());
  outs().flush();
  if (IsSurvey && Found.Loops.empty() && !All->Options.Adopts.Auto)
    reportNote("only loops in regions are surveyed; '--auto' takes in all");
  if (Error Failure = joinErrors(
          writeReport(Call.PagePath, surveyPage, Found, All->Files),
          writeReport(Call.SarifPath, surveySarif, Found, All->Files)))
    return Failure;
  return Found.Failures.empty() ? ExitDone : ExitFailed;
}

} // namespace looplift
