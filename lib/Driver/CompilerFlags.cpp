#include "looplift/Driver/CompilerFlags.h"
#include "looplift/Driver/Files.h"
#include "looplift/Driver/Report.h"
#include "clang/Driver/Options.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace options = clang::driver::options;

namespace looplift {
namespace {

/// One flag with its value: "-Idir", or "-I" and "dir".
struct Flag {
  opt::Option Kind;
  Words Spelling;
  /// The last value, which is how Spelling ends.
  std::string Value;
  bool LacksValue = false;

  template <typename... Ids> bool is(Ids... Wanted) const {
    return (Kind.matches(Wanted) || ...);
  }
};

std::vector<const char *> pointersTo(const Words &List) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : List)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

// Only Clang's own table knows which flags take the next word as their value.
std::vector<Flag> parse(const Words &Flags) {
  const opt::OptTable &Table = clang::driver::getDriverOptTable();
  std::vector<const char *> Pointers = pointersTo(Flags);
  opt::InputArgList List(Pointers.data(), Pointers.data() + Pointers.size());
  std::vector<Flag> Result;
  for (unsigned Next = 0; Next < Flags.size();) {
    unsigned First = Next;
    if (Flags[First].empty()) {
      ++Next;
      continue;
    }
    std::unique_ptr<opt::Arg> Parsed =
        Table.ParseOneArg(List, Next, opt::Visibility(options::ClangOption));
    if (!Parsed) {
      Result.push_back(
          {Table.getOption(options::OPT_UNKNOWN), {Flags[First]}, "", true});
      break;
    }
    Result.push_back(
        {Parsed->getOption(),
         Words(Flags.begin() + First, Flags.begin() + Next),
         Parsed->getNumValues() ? Parsed->getValues().back() : ""});
  }
  return Result;
}

Words without(const Words &Flags, function_ref<bool(const Flag &)> Unwanted) {
  Words Result;
  for (const Flag &F : parse(Flags))
    if (!Unwanted(F))
      append(Result, F.Spelling);
  return Result;
}

Expected<Words> expandResponseFiles(const Words &Flags, StringRef Directory) {
  BumpPtrAllocator Storage;
  SmallVector<const char *> Expanded = to_vector(pointersTo(Flags));
  if (Error Failure = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Expanded))
    return Failure;
  return Words(Expanded.begin(), Expanded.end());
}

bool choosesOutputs(const Flag &F) {
  StringRef First = F.Spelling.front();
  return F.is(options::OPT_Action_Group, options::OPT_o, options::OPT_M_Group,
              options::OPT_save_temps_EQ, options::OPT__serialize_diags) ||
         First.starts_with("-Wp,-M");
}

bool isForLinker(const Flag &F) {
  return F.is(options::OPT_INPUT, options::OPT__DASH_DASH, options::OPT_L) ||
         F.Kind.hasFlag(options::LinkerInput);
}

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
  for (const Flag &F : parse(*Expanded)) {
    StringRef First = F.Spelling.front();
    if (F.LacksValue)
      return failure("the compiler flag '" + First + "' needs a value");
    if (First.starts_with("@"))
      return failure("cannot read the response file '" + First.drop_front() +
                     "'");
    if (!choosesOutputs(F))
      append(isForLinker(F) ? Result.Link : Result.Compile, F.Spelling);
  }
  return Result;
}

Words anchorIncludePaths(const Words &Flags) {
  Words Result;
  for (const Flag &F : parse(Flags)) {
    append(Result, F.Spelling);
    if (namesIncludePath(F))
      Result.back().replace(Result.back().size() - F.Value.size(),
                            F.Value.size(), absolutePath(F.Value));
  }
  return Result;
}

Language languageOf(const SourceJob &Job) {
  std::string Named = "none";
  for (const Flag &F : parse(Job.Flags))
    if (F.is(options::OPT_x))
      Named = F.Value;
  if (Named != "none")
    return Named.starts_with("c++") ? Language::Cxx : Language::C;
  StringRef Extension = sys::path::extension(Job.Path);
  return is_contained({".c", ".h", ".i"}, Extension) ? Language::C
                                                     : Language::Cxx;
}

bool namesLanguage(const Words &Flags) {
  return any_of(parse(Flags),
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

Words withoutUnknownToClang(const Words &Flags, Words &Dropped) {
  return without(Flags, [&](const Flag &F) {
    bool Unknown =
        F.is(options::OPT_UNKNOWN) || F.Kind.hasFlag(options::Unsupported);
    if (Unknown)
      append(Dropped, F.Spelling);
    return Unknown;
  });
}

} // namespace looplift
