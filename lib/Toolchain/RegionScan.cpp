#include "looplift/Toolchain/RegionScan.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/Flag.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cstring>

using namespace llvm;

namespace looplift {
namespace {

constexpr StringRef PragmaWords[] = {"looplift", "scop", "endscop"};

/// Paths count as words, since a project's may well hold our name.
bool isWordPart(char C) { return isAlnum(C) || StringRef("_-/.").contains(C); }

bool hasWord(StringRef Text, StringRef Word) {
  // Megabytes of headers pass through here, and memmem beats StringRef::find.
  for (const char *At = Text.begin();
       (At = static_cast<const char *>(
            memmem(At, Text.end() - At, Word.data(), Word.size())));
       At += Word.size()) {
    const char *End = At + Word.size();
    // A comment may touch the word.
    StringRef Before(Text.begin(), At - Text.begin());
    StringRef After(End, Text.end() - End);
    if ((Before.empty() || !isWordPart(Before.back()) ||
         Before.ends_with("*/")) &&
        (After.empty() || !isWordPart(After.front()) ||
         After.starts_with("/*") || After.starts_with("//")))
      return true;
  }
  return false;
}

/// Also true of a file that cannot be read, which the next step then settles.
bool mayMentionPragma(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return !Buffer || mentionsPragma((*Buffer)->getBuffer());
}

/// Guesses, by following quoted includes without preprocessing, whether a file
/// of the project mentions a pragma. A wrong guess only costs time.
bool seemsToMentionPragma(const Words &Flags, const std::string &Source) {
  constexpr size_t MaxFiles = 64;
  Words Folders = {""}; // The first is the includer's own.
  for (const Flag &F : parseFlags(Flags))
    if (F.is(options::OPT_I, options::OPT_iquote))
      Folders.push_back(F.Value);
  Words Files = {Source};
  for (size_t I = 0; I < std::min(Files.size(), MaxFiles); ++I) {
    std::string Text = textOrEmpty(Files[I]);
    if (mentionsPragma(Text))
      return true;
    Folders.front() = sys::path::parent_path(absolutePath(Files[I]));
    for (StringRef Line : split(Text, '\n')) {
      if (!Line.consume_front("#include \""))
        continue;
      for (const std::string &Folder : Folders) {
        std::string Path = (Folder + "/" + Line.split('"').first).str();
        if (!sys::fs::is_regular_file(Path))
          continue;
        if (!is_contained(Files, Path))
          Files.push_back(Path);
        break;
      }
    }
  }
  return false;
}

std::optional<std::string> preprocess(const Words &Preprocessor,
                                      const std::string &Action,
                                      const std::string &Source) {
  Words Arguments = ArrayRef(Preprocessor).drop_front().vec();
  append(Arguments, {"-w", Action, Source, "-fopenmp"});
  // A region may be under #ifdef _OPENMP, but a file without one may not get
  // through with that macro.
  if (auto Output = askProgram(Preprocessor.front(), Arguments))
    return Output;
  Arguments.pop_back();
  return askProgram(Preprocessor.front(), Arguments);
}

} // namespace

bool mentionsPragma(StringRef Text) {
  return any_of(PragmaWords,
                [&](StringRef Word) { return hasWord(Text, Word); });
}

bool showsPragma(StringRef Preprocessed) {
  // One entry for each file that is open. Only the marker that enters a file is
  // trusted: GCC also flags the expansion of a system header's macro.
  SmallVector<bool> IsSystem = {false};
  for (StringRef Line : split(Preprocessed, '\n')) {
    Line = Line.ltrim();
    if (Line.consume_front("#pragma ")) {
      if (!IsSystem.back() &&
          is_contained(PragmaWords, Line.ltrim().take_while(isWordPart)))
        return true;
    } else if (Line.starts_with("# ")) {
      StringRef Marks = Line.rsplit('"').second;
      if (Marks.contains('1'))
        IsSystem.push_back(Marks.contains('3'));
      else if (Marks.contains('2') && IsSystem.size() > 1)
        IsSystem.pop_back();
    }
  }
  return false;
}

Words prerequisitesOf(StringRef Rule) {
  Words Files(1);
  StringRef Rest = Rule.split(": ").second;
  while (!Rest.empty()) {
    if (Rest.starts_with("\\ ") || Rest.starts_with("\\#") ||
        Rest.starts_with("$$")) {
      Rest = Rest.drop_front();
      Files.back() += Rest.front();
    } else if (isSpace(Rest.front()) || Rest.starts_with("\\\n")) {
      Files.emplace_back();
    } else {
      Files.back() += Rest.front();
    }
    Rest = Rest.drop_front();
  }
  llvm::erase(Files, "");
  return Files;
}

// -E is exact, but costs up to three times as much as -M. A pragma has to be
// spelled in some file or flag, so -M and a search rule out most sources.
// Where they seem unlikely to, -E runs alone.
bool hasRegions(const Words &Preprocessor, const std::string &Source) {
  if (none_of(drop_begin(Preprocessor), mentionsPragma) &&
      !seemsToMentionPragma(Preprocessor, Source)) {
    std::optional<std::string> Rule = preprocess(Preprocessor, "-M", Source);
    if (!Rule || none_of(prerequisitesOf(*Rule), mayMentionPragma))
      return false;
  }
  std::optional<std::string> Text = preprocess(Preprocessor, "-E", Source);
  return Text ? showsPragma(*Text) : mayMentionPragma(Source);
}

} // namespace looplift
