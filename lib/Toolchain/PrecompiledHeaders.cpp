#include "looplift/Toolchain/PrecompiledHeaders.h"
#include "looplift/IR/SourceJob.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/Flag.h"
#include "looplift/Toolchain/RegionScan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace looplift {
namespace {

/// The flags that put headers before a source, and all the others.
struct Preamble {
  Words Headers;
  std::string Precompiled;
  Words OtherFlags;
};

Preamble separate(const Words &Flags) {
  Preamble Result;
  std::vector<Flag> Parsed = parseFlags(Flags);
  for (size_t I = 0; I < Parsed.size(); ++I) {
    const Flag &F = Parsed[I];
    // CMake hands these to Clang's front end: -Xclang -include -Xclang FILE.
    bool IsPair = F.is(options::OPT_Xclang) && I + 1 < Parsed.size() &&
                  Parsed[I + 1].is(options::OPT_Xclang);
    if (F.is(options::OPT_include))
      Result.Headers.push_back(F.Value);
    else if (F.is(options::OPT_include_pch))
      Result.Precompiled = F.Value;
    else if (IsPair && F.Value == "-include")
      Result.Headers.push_back(Parsed[++I].Value);
    else if (IsPair && F.Value == "-include-pch")
      Result.Precompiled = Parsed[++I].Value;
    else
      append(Result.OtherFlags, F.Spelling);
  }
  return Result;
}

/// With only the preprocessor to run, Clang includes a precompiled header's
/// source instead.
std::optional<std::string> sourceOf(const std::string &Precompiled,
                                    const std::string &Program) {
  Words Files =
      prerequisitesOf(askProgram(Program, {"-include-pch", Precompiled, "-w",
                                           "-M", "-MG", "-xc++", "/dev/null"})
                          .value_or(""));
  return Files.size() < 2 ? std::nullopt : std::optional(Files[1]);
}

/// CMake gathers the headers to precompile in one that calls itself a system
/// header, which would make system headers of the project's too.
Words unbundle(const std::string &Header) {
  if (!sys::path::filename(Header).starts_with("cmake_pch."))
    return {};
  const std::string Text = textOrEmpty(Header);
  Words Parts;
  for (StringRef Line : split(Text, '\n'))
    if (Line.consume_front("#include "))
      Parts.push_back(Line.trim("\"<> \r").str());
  return Parts;
}

} // namespace

Words withoutPrecompiledHeaders(const Words &Flags, const std::string &Program,
                                StringRef Directory) {
  auto Locate = [&](const std::string &Path) {
    return pathOf({Path, {}, Directory.str()});
  };
  auto IsPrecompiled = [&](const std::string &Header) {
    return sys::fs::exists(Locate(Header) + ".pch") ||
           sys::fs::exists(Locate(Header) + ".gch");
  };
  auto [Headers, Precompiled, Result] = separate(Flags);
  if (Precompiled.empty() && none_of(Headers, IsPrecompiled))
    return Flags;

  if (!Precompiled.empty() &&
      !is_contained(Headers, StringRef(Precompiled).rsplit('.').first)) {
    std::optional<std::string> Source = sourceOf(Locate(Precompiled), Program);
    if (!Source) // The compiler will say what is wrong with it.
      return Flags;
    erase_if(Headers, [&](const std::string &Header) {
      return sys::fs::equivalent(Locate(Header), *Source);
    });
    Headers.insert(Headers.begin(), *Source);
  }
  // Clang's driver turns a plain -include back into the precompiled header.
  for (const std::string &Header : Headers) {
    Words Parts = unbundle(Locate(Header));
    for (const std::string &Part : Parts.empty() ? Words{Header} : Parts)
      append(Result, {"-Xpreprocessor", "-include", "-Xpreprocessor", Part});
  }
  return Result;
}

} // namespace looplift
