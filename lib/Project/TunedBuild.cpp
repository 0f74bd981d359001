#include "looplift/Project/TunedBuild.h"
#include "looplift/Project/BuildIndex.h"
#include "looplift/Support/Files.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace looplift {

using tuning::Record;

std::optional<std::string> tunerFolder() {
  return sys::Process::GetEnv(TunedBuildVariable);
}

Error orderVariants(const std::string &Folder, const VariantIds &Variants) {
  Record Order{"variants"};
  for (const auto &[Code, Number] : Variants)
    Order.add(Code, Number);
  std::ignore = sys::fs::remove_directories(Folder + "/sources");
  if (Error Failure = createFolders(Folder + "/sources"))
    return Failure;
  return writeFile(Folder + "/variants", Order.line());
}

Expected<VariantIds> orderedVariants(const std::string &Folder) {
  Expected<std::string> Text = readFile(Folder + "/variants");
  if (!Text)
    return Text.takeError();
  VariantIds Variants;
  const Record Order = Record::parse(*Text).value_or(Record());
  for (const auto &[Code, Number] : Order.Fields)
    Variants.emplace(Code, tuning::parseNumber(Number).value_or(0));
  return Variants;
}

Error noteSource(const std::string &Folder, const BuiltSource &Source) {
  const SourceJob &Job = Source.Job;
  Record Note{"source"};
  Note.add("path", Job.Path)
      .add("directory",
           absolutePath(Job.Directory.empty() ? "." : Job.Directory))
      .add("target", Source.Options.For.Name)
      .add("strict", Source.Options.StrictFP)
      .add("keep-loops", Source.Options.KeepsLoops)
      .add("auto", Source.Options.Adopts.Auto)
      .add("from-omp", Source.Options.Adopts.FromOpenMP)
      .add("plan", planText(Job.Others));
  for (const std::string &Flag : Job.Flags)
    Note.add("flag", Flag);
  const std::string Line = Note.line();
  return writeFile(Folder + "/sources/" + utohexstr(xxh3_64bits(Line)), Line);
}

std::vector<BuiltSource> notedSources(const std::string &Folder) {
  std::vector<BuiltSource> Sources;
  std::error_code Code;
  for (sys::fs::directory_iterator It(Folder + "/sources", Code), End;
       !Code && It != End; It.increment(Code)) {
    const Record Note =
        Record::parse(textOrEmpty(It->path())).value_or(Record());
    BuiltSource &New = Sources.emplace_back();
    New.Job = {Note.text("path"), Note.all("flag"), Note.text("directory"),
               parsePlan(Note.text("plan")).value_or(CrossTUInfo())};
    New.Options.For = parseTarget(Note.text("target")).value_or(Target());
    New.Options.StrictFP = Note.number("strict") != 0;
    New.Options.KeepsLoops = Note.number("keep-loops") != 0;
    New.Options.Adopts = {Note.number("auto") != 0,
                          Note.number("from-omp") != 0};
  }
  return Sources;
}

} // namespace looplift
