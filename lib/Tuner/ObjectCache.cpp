#include "ObjectCache.h"
#include "looplift/Support/Files.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace looplift {

static std::string digest(StringRef Text) {
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Text)));
}

/// The preprocessor's output stands for the headers, and with its macros also
/// for what -march=native means here.
static std::optional<std::string>
circumstancesOf(const PreparedProgram &Program, const SourceJob &Job) {
  Words Arguments = {"-E",
                     "-dD",
                     "-w",
                     "-fopenmp",
                     languageOf(Job) == Language::Cxx ? "-xc++" : "-xc",
                     Job.Path};
  append(Arguments, withoutLanguage(Job.Flags));
  const std::optional<std::string> Text =
      askProgram(Program.With.Path, Arguments, Job.Directory);
  sys::fs::file_status Compiler;
  if (!Text || sys::fs::status(Program.With.Path, Compiler))
    return std::nullopt;
  append(Arguments, Program.Setup.Flags);
  append(Arguments,
         {Program.With.Path, Program.With.Version, absolutePath(pathOf(Job)),
          std::to_string(
              Compiler.getLastModificationTime().time_since_epoch().count()),
          digest(*Text)});
  return joinWords(Arguments);
}

ObjectCache::ObjectCache(const PreparedProgram &Program) {
  if (const auto Path = cachePath("variants");
      Path && !sys::fs::create_directories(*Path))
    Folder = *Path;
  for (const SourceJob &Job : Program.Files.Sources)
    Circumstances.push_back(Folder.empty() ? std::nullopt
                                           : circumstancesOf(Program, Job));
}

ObjectCache::~ObjectCache() {
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = uint64_t{1} << 29;
  if (!Folder.empty())
    pruneCache(Folder, Policy);
}

std::string ObjectCache::entryFor(size_t Source,
                                  ArrayRef<Replacement> Texts) const {
  if (!Circumstances[Source])
    return {};
  std::string Key = *Circumstances[Source];
  for (const Replacement &File : Texts)
    Key += digest(File.Path) + digest(File.Text);
  // Pruning touches only files with this prefix.
  return Folder + "/llvmcache-" + digest(Key);
}

bool ObjectCache::fetch(const std::string &Entry, const std::string &Object) {
  return !Entry.empty() && !sys::fs::copy_file(Entry, Object);
}

void ObjectCache::keep(const std::string &Object, const std::string &Entry) {
  SmallString<128> Partial;
  if (Entry.empty() || sys::fs::createUniqueFile(Entry + "-%%%%%%", Partial))
    return;
  if (sys::fs::copy_file(Object, Partial) || sys::fs::rename(Partial, Entry))
    std::ignore = sys::fs::remove(Partial);
}

} // namespace looplift
