#include "Edits.h"
#include "looplift/Commands/Commands.h"
#include "looplift/Project/Annotate.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Patch.h"
#include "looplift/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

Error checkNotOutput(const Invocation &Call, const std::string &Input) {
  if (Call.Output != "-" && sys::fs::is_regular_file(Call.Output) &&
      sys::fs::equivalent(Call.Output, Input))
    return failure("the output '" + Call.Output + "' is the input file");
  return Error::success();
}

Error writeOutput(const Invocation &Call, StringRef Text) {
  if (Call.Output != "-")
    return writeFile(Call.Output, Text);
  outs() << Text;
  return Error::success();
}

Expected<std::string> annotatedFile(const std::string &File,
                                    std::vector<Annotation> Pragmas) {
  const std::string Path = realPath(File);
  llvm::erase_if(Pragmas, [&](const Annotation &A) { return A.Path != Path; });
  Expected<std::string> Text = readFile(File);
  if (!Text)
    return Text.takeError();
  return annotate(*Text, Pragmas);
}

Error translateOneFile(Invocation Call) {
  const std::string &File = Call.Input.Files.front();
  if (Error Failure = checkNotOutput(Call, File))
    return Failure;
  Call.Translate.OnlyMainFile = true;
  Expected<Batch> One = prepareBatch(Call);
  if (!One)
    return One.takeError();
  std::optional<Translation> Result =
      translate(One->Files.Sources.front(), One->Options, errs());
  if (!Result)
    return reportedFailure();
  if (Call.Annotates)
    if (Error Failure =
            annotatedFile(File, Result->Annotations).moveInto(Result->Text))
      return Failure;
  return writeOutput(Call, Result->Text);
}

/// A region that calls into a source which is left out finds that out at run
/// time, and hands the data back.
void dropForeignSources(std::vector<SourceJob> &Sources, const Ownership &Own) {
  llvm::erase_if(Sources, [&](const SourceJob &Job) {
    const std::string Why = Own.whyForeign(realPath(pathOf(Job)));
    if (!Why.empty())
      reportNote("'" + Job.Path + "' is left out: " + Why);
    return !Why.empty();
  });
}

/// Git takes paths from the top of the work tree, and skips in silence those
/// that are not under the current folder.
std::string patchOf(ArrayRef<FileEdit> Edits, const Ownership &Own) {
  auto HoldsAll = [&](StringRef Folder) {
    return all_of(Edits,
                  [&](const FileEdit &E) { return isWithin(E.Path, Folder); });
  };
  std::string Folder = realPath(".");
  if (!HoldsAll(Folder)) {
    for (Folder = Own.root(); !HoldsAll(Folder);)
      Folder = sys::path::parent_path(Folder).str();
    reportNote("apply the patch in '" + Folder + "'");
  }
  if (std::string Tree = workTreeOf(Folder); !Tree.empty())
    Folder = std::move(Tree);
  std::string Patch;
  for (const FileEdit &Each : Edits)
    Patch += patchFor(pathFrom(Folder, Each.Path), Each.Old, Each.New);
  return Patch;
}

Error editProject(const Invocation &Call) {
  Expected<Batch> All = prepareBatch(Call);
  if (!All)
    return All.takeError();
  const Ownership Own(All->Files.Sources, All->Files.Database);
  if (Call.Input.Files.empty())
    dropForeignSources(All->Files.Sources, Own);
  if (!All->Files.Unusable.empty())
    return failure(All->Files.Unusable.front().Why);
  for (const SourceJob &Job : All->Files.Sources)
    if (Error Failure = checkNotOutput(Call, pathOf(Job)))
      return Failure;
  Expected<std::vector<FileEdit>> Edits = planEdits(*All, Own, Call.Annotates);
  if (!Edits)
    return Edits.takeError();
  if (Edits->empty())
    reportNote("there is nothing to change");
  for (const FileEdit &Each : *Edits)
    if (Error Failure = checkNotOutput(Call, Each.Path))
      return Failure;
  if (Call.PrintsPatch)
    return writeOutput(Call, patchOf(*Edits, Own));
  if (Error Failure = replaceFiles(*Edits))
    return Failure;
  for (const FileEdit &Each : *Edits)
    reportNote("edited '" + pathFrom(realPath("."), Each.Path) + "'");
  return Error::success();
}

} // namespace

Expected<int> translateCommand(const Invocation &Call) {
  Invocation Implied = Call;
  AutoOffload &Adopts = Implied.Translate.Adopts;
  Adopts.Auto |= Call.Annotates && !Adopts.any();
  if (Error Failure = Call.PrintsPatch || Call.EditsInPlace
                          ? editProject(Implied)
                          : translateOneFile(Implied))
    return Failure;
  return ExitDone;
}

} // namespace looplift
