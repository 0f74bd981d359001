#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/Flag.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

bool namesIncludePath(const Flag &F) {
  // A forced include that is not here is searched for along the include path.
  if (F.is(options::OPT_include, options::OPT_imacros))
    return sys::fs::exists(F.Value);
  return F.is(options::OPT_I, options::OPT_iquote, options::OPT_isystem,
              options::OPT_idirafter, options::OPT_isysroot,
              options::OPT__sysroot_EQ) &&
         !F.Value.starts_with('=');
}

} // namespace

Expected<SortedFlags> sortFlags(const Words &Flags, StringRef Directory) {
  Expected<Words> Expanded = expandResponseFiles(Flags, Directory);
  if (!Expanded)
    return Expanded.takeError();
  SortedFlags Result;
  for (const Flag &F : parseFlags(*Expanded)) {
    StringRef First = F.Spelling.front();
    if (F.LacksValue)
      return failure("the compiler flag '" + First + "' needs a value");
    if (First.starts_with("@"))
      return failure("cannot read the response file '" + First.drop_front() +
                     "'");
    if (!F.choosesOutputs())
      append(F.isForLinker() ? Result.Link : Result.Compile, F.Spelling);
  }
  return Result;
}

Words anchorIncludePaths(const Words &Flags) {
  Words Result;
  for (const Flag &F : parseFlags(Flags)) {
    append(Result, F.Spelling);
    if (namesIncludePath(F))
      Result.back().replace(Result.back().size() - F.Value.size(),
                            F.Value.size(), absolutePath(F.Value));
  }
  return Result;
}

Language languageOf(const SourceJob &Job) {
  std::string Named = "none";
  for (const Flag &F : parseFlags(Job.Flags))
    if (F.is(options::OPT_x))
      Named = F.Value;
  if (Named != "none")
    return Named.starts_with("c++") ? Language::Cxx : Language::C;
  StringRef Extension = sys::path::extension(Job.Path);
  return is_contained({".c", ".h", ".i"}, Extension) ? Language::C
                                                     : Language::Cxx;
}

bool namesLanguage(const Words &Flags) {
  return any_of(parseFlags(Flags),
                [](const Flag &F) { return F.is(options::OPT_x); });
}

Words withoutLanguage(const Words &Flags) {
  return without(Flags, [](const Flag &F) { return F.is(options::OPT_x); });
}

Words withoutOtherStandard(const Words &Flags, Language Kept) {
  return without(Flags, [&](const Flag &F) {
    return F.is(options::OPT_std_EQ) &&
           StringRef(F.Value).contains("++") != (Kept == Language::Cxx);
  });
}

Words codeShapingFlags(const Words &Flags) {
  // One build names the device, the output and its own affairs where another
  // does not.
  const Regex Shapes("^-(O|m|f|D|U)");
  const Regex Incidental(
      "^-(f(no-)?(openmp|offload|diagnostics|color|ansi|message|error-limit|"
      "max-errors|pic|PIC|pie|PIE|visibility|.*prefix-map|syntax-only|pch|"
      "cf-protection|stack-protector|time-trace)|DLOOPLIFT_INTERNAL|"
      "D.*_EXPORTS$)");
  std::set<std::string> Found;
  // It is what looplift's own builds have when they are given none.
  std::string Level = "-O2";
  for (const Flag &F : parseFlags(Flags)) {
    const std::string Word = join(F.Spelling, "");
    if (Word.starts_with("-O"))
      Level = Word;
    else if (Shapes.match(Word) && !Incidental.match(Word))
      Found.insert(Word);
  }
  Words Result{Level};
  Result.insert(Result.end(), Found.begin(), Found.end());
  return Result;
}

Words withoutUnknownToClang(const Words &Flags, Words &Dropped) {
  return without(Flags, [&](const Flag &F) {
    bool Unknown =
        F.is(options::OPT_UNKNOWN) || F.Kind.hasFlag(options::Unsupported);
    if (Unknown)
      append(Dropped, F.Spelling);
    return Unknown;
  });
}

Words wrapperFlags(const std::string &Program) {
  if (!sys::path::filename(Program).starts_with("mpi"))
    return {};
  // A compilation database names it for every source.
  thread_local std::map<std::string, Words> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Program);
  if (IsNew)
    Entry->second = without(
        expectedToOptional(
            splitWords(askProgram(Program, {"-show"}).value_or("")))
            .value_or(Words()),
        [](const Flag &F) {
          return !F.is(options::OPT_I, options::OPT_isystem, options::OPT_D);
        });
  return Entry->second;
}

} // namespace looplift
