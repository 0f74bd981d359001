#include "looplift/Project/BuildIndex.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"

using namespace llvm;

namespace looplift {
namespace {

constexpr StringRef Incomplete = "incomplete\n";

/// The CMake function works out the same name.
std::string planPath(const std::string &Source, const std::string &Database) {
  return indexFolder(Database) + "/" +
         toHex(SHA1::hash(arrayRefFromStringRef(normalPath(Source))),
               /*LowerCase=*/true) +
         ".h";
}

std::string escapedForMake(StringRef Path) {
  std::string Result;
  for (const char C : Path)
    Result += (C == ' ' || C == '#' ? "\\"
               : C == '$'           ? "$"
                                    : "") +
              std::string{C};
  return Result;
}

/// Generated files are left out: what makes them may itself wait for the index.
std::string dependencyRule(const std::string &Stamp,
                           const std::string &Database,
                           const ProjectCalls &Calls) {
  const std::string Build =
      sys::path::parent_path(normalPath(Database)).str() + "/";
  const bool IsInSource = sys::fs::exists(Build + "CMakeLists.txt");
  std::string Rule = escapedForMake(Stamp) + ":";
  for (const std::string &Input : Calls.Inputs)
    if (const std::string Path = normalPath(Input);
        IsInSource || !StringRef(Path).starts_with(Build))
      Rule += " \\\n  " + escapedForMake(Path);
  return Rule + "\n";
}

Expected<ProjectCalls> writePlans(const std::string &Database,
                                  AutoOffload Adopts) {
  Expected<std::vector<SourceJob>> Sources = allJobs(Database);
  if (!Sources)
    return Sources.takeError();
  if (Error Failure = createFolders(indexFolder(Database)))
    return Failure;
  ProjectCalls Calls = followCalls(*Sources, indexFolder(Database), Adopts);
  for (const auto &[Job, Others] : zip_equal(*Sources, Calls.Of)) {
    const std::string Path = planPath(Job.Path, Database);
    const std::string Text = planText(Others);
    if (expectedToOptional(readFile(Path)) != Text)
      if (Error Failure = writeFile(Path, Text))
        return Failure;
  }
  return Calls;
}

} // namespace

std::string planText(const CrossTUInfo &Others) {
  json::Object Called;
  for (const auto &[Symbol, Runs] : Others.Called)
    Called[Symbol] = static_cast<int>(Runs);
  json::Object Defined;
  for (const auto &[Symbol, File] : Others.Defined)
    Defined[Symbol] = json::fixUTF8(File);
  const json::Value Plan =
      json::Object{{"called", std::move(Called)},
                   {"defined", std::move(Defined)},
                   {"idle", json::Array(Others.Idle)},
                   {"threaded", json::Array(Others.Threaded)},
                   {"maps_data", json::fixUTF8(Others.MapsData)},
                   {"reads_errno", Others.ReadsMathErrors},
                   {"exit_handlers", Others.HasExitHandlers}};
  std::string Text = "/* ";
  for (const char C : formatv("{0}", Plan).str())
    Text += C == '*' ? "\\u002a" : std::string{C};
  return Text + " */\n";
}

std::optional<CrossTUInfo> parsePlan(StringRef Text) {
  const std::optional<json::Value> Plan =
      expectedToOptional(json::parse(Text.trim("/* \n")));
  if (!Plan)
    return std::nullopt;
  json::Path::Root Root;
  json::ObjectMapper Fields(*Plan, Root);
  std::map<std::string, int> Called;
  CrossTUInfo Result;
  if (!Fields || !Fields.map("called", Called) ||
      !Fields.map("defined", Result.Defined) ||
      !Fields.mapOptional("idle", Result.Idle) ||
      !Fields.mapOptional("threaded", Result.Threaded) ||
      !Fields.mapOptional("maps_data", Result.MapsData) ||
      !Fields.mapOptional("reads_errno", Result.ReadsMathErrors) ||
      !Fields.mapOptional("exit_handlers", Result.HasExitHandlers))
    return std::nullopt;
  for (const auto &[Symbol, Runs] : Called)
    Result.Called[Symbol] = frequencyFrom(Runs);
  return Result;
}

std::string indexFolder(const std::string &Database) {
  return sys::path::parent_path(normalPath(Database)).str() + "/.looplift";
}

Expected<ProjectCalls> writeIndex(const std::string &Database,
                                  AutoOffload Adopts) {
  Expected<ProjectCalls> Calls = writePlans(Database, Adopts);
  if (!Calls)
    return Calls;
  const std::string Stamp = indexFolder(Database) + "/index.stamp";
  if (Error Failure = writeFile(indexFolder(Database) + "/index.d",
                                dependencyRule(Stamp, Database, *Calls)))
    return Failure;
  if (Error Failure = writeFile(Stamp, Calls->IsIncomplete ? Incomplete : ""))
    return Failure;
  return Calls;
}

Expected<SourcePlan> planFor(const std::string &Source,
                             const std::string &Database, bool IsFresh,
                             AutoOffload Adopts) {
  // Files that the build generates may have appeared since.
  const std::string Stamp = indexFolder(Database) + "/index.stamp";
  if (!IsFresh ||
      expectedToOptional(readFile(Stamp)).value_or(Incomplete.str()) ==
          Incomplete)
    if (Error Failure = writePlans(Database, Adopts).takeError())
      return Failure;
  const std::string Path = planPath(Source, Database);
  std::optional<CrossTUInfo> Others = parsePlan(textOrEmpty(Path));
  return Others ? SourcePlan{Path, std::move(*Others)} : SourcePlan{};
}

} // namespace looplift
