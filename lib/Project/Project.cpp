// Every source is preprocessed, to find its regions. Only those with regions
// are parsed, and those that spell `errno` or a function which a region calls.
// All are parsed where regions are inferred, or a loop may end the program.
#include "looplift/Project/Project.h"
#include "CallCache.h"
#include "InferredRegions.h"
#include "looplift/Frontend/Frontend.h"
#include "looplift/Project/BuildIndex.h"
#include "looplift/Project/CompileDatabase.h"
#include "looplift/Support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/ThreadPool.h"
#include <algorithm>

using namespace llvm;

namespace looplift {
namespace {

class Search {
public:
  Search(ArrayRef<SourceJob> Sources, const std::string &CacheFolder,
         AutoOffload Adopts)
      : Sources(Sources), Adopts(Adopts), Cache(CacheFolder, Adopts),
        Files(Sources.size()) {
    Result.Of.resize(Sources.size());
  }

  ProjectCalls run() {
    std::vector<size_t> Unknown;
    for (const auto &[I, Job] : enumerate(Sources))
      if (std::optional<FileCalls> Known = Cache.find(Job))
        Files[I] = std::move(*Known);
      else
        Unknown.push_back(I);
    read(Unknown, /*Parses=*/Adopts.any());
    parse([](size_t, const FileCalls &File) { return File.HasRegions; });
    for (const auto &[I, File] : enumerate(Files))
      follow(I, File.FromRegions, Frequency::Once);
    const InferredRegions Whole(Files);
    for (const auto &[I, File] : enumerate(Files))
      for (const PossibleRegion &Each : File.Possible)
        if (Whole.isRegion(Each) &&
            none_of(Files, std::mem_fn(&FileCalls::MapsData)))
          follow(I, Each.Calls, Frequency::Once);
    while (!Waiting.empty())
      resolve(std::exchange(Waiting, {}));
    findErrnoReaders();
    findExitHandlers();
    if (Adopts.any())
      Whole.describe(Sources, Result.Of);
    Cache.save();
    for (const FileCalls &File : Files) {
      Result.Inputs.insert(File.Inputs.begin(), File.Inputs.end());
      Result.IsIncomplete |= File.LacksInput;
    }
    Result.Read = WereRead.size();
    return std::move(Result);
  }

private:
  struct Wanted {
    size_t Caller = 0;
    std::string Symbol;
    OutgoingCall Call;
  };

  void read(ArrayRef<size_t> Which, bool Parses) {
    if (Which.empty())
      return;
    DefaultThreadPool Threads(parallel::strategy);
    for (const size_t I : Which)
      Threads.async([&, I] {
        onLargeStack([&] {
          Files[I] = summarize({.Path = Sources[I].Path,
                                .Flags = Sources[I].Flags,
                                .Directory = Sources[I].Directory,
                                .Adopts = Adopts},
                               Parses);
        });
      });
    Threads.wait();
    for (const size_t I : Which) {
      WereRead.insert(I);
      if (!Files[I].LacksInput)
        Cache.store(Sources[I], Files[I]);
    }
  }

  void parse(function_ref<bool(size_t, const FileCalls &)> IsNeeded) {
    std::vector<size_t> Which;
    for (const auto &[I, File] : enumerate(Files))
      if (!File.IsParsed && !File.LacksInput && IsNeeded(I, File))
        Which.push_back(I);
    read(Which, /*Parses=*/true);
  }

  void follow(size_t Caller, const OutgoingCalls &Calls, Frequency Runs) {
    for (const auto &[Symbol, Call] : Calls)
      Waiting.push_back({Caller, Symbol, {Call.Name, within(Runs, Call.Runs)}});
  }

  void parseThoseThatSpell(const StringSet<> &Names) {
    parse([&](size_t I, const FileCalls &) {
      bool Spells = false;
      forEachWord(textOrEmpty(pathOf(Sources[I])),
                  [&](StringRef Word) { Spells |= Names.contains(Word); });
      return Spells;
    });
  }

  void findErrnoReaders() {
    if (any_of(Files, std::mem_fn(&FileCalls::HasRegions)))
      parseThoseThatSpell({"errno"});
    if (any_of(Files, std::mem_fn(&FileCalls::ReadsMathErrors)))
      for (auto [File, Own] : zip_equal(Files, Result.Of))
        Own.ReadsMathErrors =
            File.HasRegions || !Own.Called.empty() || Adopts.any();
  }

  void findExitHandlers() {
    auto MayExit = [&](size_t I) {
      return Files[I].ExitsInLoop &&
             (Files[I].HasRegions || !Result.Of[I].Called.empty() ||
              Adopts.any());
    };
    if (none_of(seq(Files.size()), MayExit))
      return;
    parse([](size_t, const FileCalls &) { return true; });
    if (any_of(Files, std::mem_fn(&FileCalls::HasExitHandlers)))
      for (const size_t I : seq(Files.size()))
        Result.Of[I].HasExitHandlers = MayExit(I);
  }

  void resolve(const std::vector<Wanted> &Calls) {
    StringSet<> Names;
    for (const Wanted &Each : Calls)
      Names.insert(Each.Call.Name);
    parseThoseThatSpell(Names);
    // The programs of one build may each have a function of that name.
    for (const Wanted &Each : Calls)
      for (const auto &[I, File] : enumerate(Files)) {
        const auto Found = File.Functions.find(Each.Symbol);
        if (Found == File.Functions.end())
          continue;
        Result.Of[Each.Caller].Defined.try_emplace(Each.Symbol,
                                                   Sources[I].Path);
        const auto [Known, IsNew] =
            Result.Of[I].Called.try_emplace(Each.Symbol, Each.Call.Runs);
        if (IsNew || Known->second < Each.Call.Runs) {
          Known->second = Each.Call.Runs;
          follow(I, Found->second, Each.Call.Runs);
        }
      }
  }

  ArrayRef<SourceJob> Sources;
  AutoOffload Adopts;
  CallCache Cache;
  std::vector<FileCalls> Files;
  std::vector<Wanted> Waiting;
  std::set<size_t> WereRead;
  ProjectCalls Result;
};

} // namespace

ProjectCalls followCalls(ArrayRef<SourceJob> Sources,
                         const std::string &CacheFolder, AutoOffload Adopts) {
  return Search(Sources, CacheFolder, Adopts).run();
}

Error introduce(MutableArrayRef<SourceJob> Jobs, AutoOffload Adopts,
                const std::string &Database) {
  std::vector<SourceJob> Sources;
  if (!Database.empty())
    if (Error Failure = allJobs(Database).moveInto(Sources))
      return Failure;
  std::vector<size_t> Positions;
  for (const SourceJob &Job : Jobs) {
    Positions.push_back(std::ranges::find(Sources, Job.Path, &SourceJob::Path) -
                        Sources.begin());
    if (Positions.back() == Sources.size())
      Sources.push_back(Job);
  }
  if (Sources.size() == 1)
    return Error::success();
  const ProjectCalls Calls = followCalls(
      Sources, Database.empty() ? "" : indexFolder(Database), Adopts);
  for (auto [Job, At] : zip_equal(Jobs, Positions))
    Job.Others = Calls.Of[At];
  return Error::success();
}

} // namespace looplift
