#include "looplift/Toolchain/Flag.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace looplift {
namespace {

std::vector<const char *> pointersTo(const Words &List) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : List)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

/// Flags of GCC, icx and nvc, whose values Clang would take for input files.
bool isForeignFlagBeforeValue(StringRef Word) {
  return is_contained({"-aux-info", "-dumpbase", "-dumpbase-ext", "-wrapper",
                       "-fp-model", "-diag-disable", "-tp", "--diag_suppress"},
                      Word);
}

/// Flags of icx and nvc that Clang would take for its own: -xHost for a
/// language, -Minfo for dependencies, -gpu= for debugging.
bool isForeignFlag(StringRef Word) {
  static const Regex Spelling(
      "^-(x([A-Z].*|host)$|M[a-z]|gpu=|gopt$|mp(=|$)|target=|ipo|fast$)");
  return Spelling.match(Word);
}

} // namespace

bool Flag::choosesOutputs() const {
  return is(options::OPT_Action_Group, options::OPT_o, options::OPT_M_Group,
            options::OPT_save_temps_EQ, options::OPT__serialize_diags) ||
         Spelling.front().starts_with("-Wp,-M");
}

bool Flag::isForLinker() const {
  return is(options::OPT_INPUT, options::OPT__DASH_DASH, options::OPT_L) ||
         Kind.hasFlag(options::LinkerInput);
}

// Only Clang's own table knows which flags take the next word as their value.
std::vector<Flag> parseFlags(const Words &Flags) {
  const opt::OptTable &Table = clang::driver::getDriverOptTable();
  const opt::Option Unknown = Table.getOption(options::OPT_UNKNOWN);
  std::vector<const char *> Pointers = pointersTo(Flags);
  opt::InputArgList List(Pointers.data(), Pointers.data() + Pointers.size());
  std::vector<Flag> Result;
  for (unsigned Next = 0; Next < Flags.size();) {
    unsigned First = Next;
    if (Flags[First].empty()) {
      ++Next;
      continue;
    }
    if (isForeignFlag(Flags[First])) {
      Result.push_back({Unknown, {Flags[Next++]}, ""});
      continue;
    }
    if (isForeignFlagBeforeValue(Flags[First]) && First + 1 < Flags.size()) {
      const std::string &Value = Flags[First + 1];
      Result.push_back({Unknown, {Flags[First], Value}, Value});
      Next += 2;
      continue;
    }
    std::unique_ptr<opt::Arg> Parsed =
        Table.ParseOneArg(List, Next, opt::Visibility(options::ClangOption));
    if (!Parsed) {
      Result.push_back({Unknown, {Flags[First]}, "", true});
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
  for (const Flag &F : parseFlags(Flags))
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

} // namespace looplift
