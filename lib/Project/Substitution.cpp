#include "looplift/Project/Substitution.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace looplift {
namespace {

/// The file that \p Line names, if it is a #line directive with a name.
std::optional<std::string> fileNamedBy(StringRef Line) {
  if (!Line.consume_front("#line "))
    return std::nullopt;
  std::optional<Words> Parts = expectedToOptional(splitWords(Line));
  if (!Parts || Parts->size() != 2)
    return std::nullopt;
  return Parts->back();
}

/// The name in the first #line of \p Header that leads to it.
std::string spelledName(const SourceJob &Job, const TranslatedHeader &Header) {
  for (StringRef Line : split(Header.Text, '\n'))
    if (std::optional<std::string> Name = fileNamedBy(Line))
      if (sys::fs::equivalent(pathOf({*Name, {}, Job.Directory}), Header.Path))
        return *Name;
  return Header.Path;
}

/// A translation names its file as Clang would, such as "./a.h" where GCC says
/// "a.h". A #line with no name keeps the compiler's own.
Replacement withoutOwnName(Replacement File) {
  Words Lines;
  bool NamedOther = false;
  for (StringRef Line : split(File.Text, '\n')) {
    std::optional<std::string> Name = fileNamedBy(Line);
    NamedOther |= Name && *Name != File.Name;
    Lines.emplace_back(Name && !NamedOther ? Line.split('"').first : Line);
  }
  File.Text = join(Lines, "\n");
  return File;
}

/// Writes the text of \p File where tools/preload looks for it: under the
/// original's device and inode.
Expected<std::string> store(const Replacement &File,
                            const std::string &Folder) {
  sys::fs::UniqueID Identity;
  if (std::error_code Code = sys::fs::getUniqueID(File.Path, Identity))
    return failure("cannot read '" + File.Path + "': " + Code.message());
  std::string Copy = Folder + "/" + std::to_string(Identity.getDevice()) + "-" +
                     std::to_string(Identity.getFile());
  if (Error Failure = writeFile(Copy, File.Text))
    return Failure;
  return Copy;
}

// Clang names a remapped file as the flag does, and looks for its quoted
// includes beside that name.
Expected<Substitution> forClang(ArrayRef<Replacement> Files,
                                const std::string &Folder) {
  Substitution Result;
  vfs::YAMLVFSWriter Overlay;
  for (const Replacement &File : Files) {
    Expected<std::string> Copy = store(File, Folder);
    if (!Copy)
      return Copy.takeError();
    if (!StringRef(File.Name).contains(';')) {
      append(Result.Flags,
             {"-Xclang", "-remap-file", "-Xclang", File.Name + ";" + *Copy});
      continue;
    }
    // An overlay can spell this name, but would miss a second link to the file.
    SmallString<256> Path(absolutePath(File.Path));
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Overlay.addFileMapping(Path, *Copy);
  }
  if (Overlay.getMappings().empty())
    return Result;
  std::string Text;
  raw_string_ostream Stream(Text);
  Overlay.setUseExternalNames(false);
  Overlay.write(Stream);
  append(Result.Flags, {"-ivfsoverlay", Folder + "/overlay.yaml"});
  if (Error Failure = writeFile(Result.Flags.back(), Text))
    return Failure;
  return Result;
}

/// A compiler that ignores the preloaded library would quietly build serial
/// code.
Error checkPreloading(const Compiler &With, const Words &Environment,
                      const std::string &Folder) {
  std::string Probe = Folder + "/probe.c";
  if (Error Failure = writeFile(Probe, "#error not replaced\n"))
    return Failure;
  if (Error Failure = store({Probe, Probe, ""}, Folder).takeError())
    return Failure;
  Expected<Outcome> Result = runProcess({.Program = With.Path,
                                         .Arguments = {"-E", Probe},
                                         .Environment = Environment,
                                         .Input = "/dev/null",
                                         .Output = "/dev/null",
                                         .Errors = "/dev/null"});
  if (!Result)
    return Result.takeError();
  if (Result->Status == 0)
    return Error::success();
  return failure("cannot hand a translation to '" + With.Path +
                 "', which ignores LD_PRELOAD; use Clang, or a GCC that is "
                 "linked dynamically and runs on this machine, or translate "
                 "the sources first");
}

// GCC and nvc have no flag for this, and a copy of the tree would change every
// path that they print. So a small library redirects their open().
Expected<Substitution> byPreloading(const Compiler &With,
                                    ArrayRef<Replacement> Files,
                                    const std::string &Folder) {
  const std::string Libraries = libraryFolder();
  if (Error Failure = checkReadable(Libraries + "/" LOOPLIFT_PRELOAD_LIBRARY))
    return failure(toString(std::move(Failure)) +
                   "; looplift needs it to build with this compiler");
  for (const Replacement &File : Files)
    if (Error Failure = store(withoutOwnName(File), Folder).takeError())
      return Failure;
  Words Environment = preloading(LOOPLIFT_PRELOAD_LIBRARY);
  Environment.push_back("LOOPLIFT_REPLACEMENTS=" + Folder);
  if (With.Family != Compiler::Kind::Gcc)
    Environment.emplace_back("LOOPLIFT_REPLACES_ALL=1");
  if (Error Failure = checkPreloading(With, Environment, Folder))
    return Failure;
  return Substitution{{}, Environment};
}

} // namespace

std::vector<Replacement> replacementsFor(const SourceJob &Job,
                                         const Translation &Translated) {
  std::vector<Replacement> Files = {{pathOf(Job), Job.Path, Translated.Text}};
  for (const TranslatedHeader &Header : Translated.Headers)
    Files.push_back({Header.Path, spelledName(Job, Header), Header.Text});
  return Files;
}

Expected<Substitution> substitute(const Compiler &With,
                                  ArrayRef<Replacement> Files,
                                  const std::string &Folder) {
  if (Error Failure = createFolders(Folder))
    return Failure;
  Expected<Substitution> Result = With.isClang()
                                      ? forClang(Files, Folder)
                                      : byPreloading(With, Files, Folder);
  // ccache may pose as the compiler, and would go by the originals.
  if (Result)
    Result->Environment.emplace_back("CCACHE_DISABLE=1");
  return Result;
}

} // namespace looplift
