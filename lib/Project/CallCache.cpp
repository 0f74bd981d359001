#include "CallCache.h"
#include "looplift/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA1.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace looplift {

static json::Value toJSON(const OutgoingCall &Call) {
  return json::Object{{"name", Call.Name},
                      {"runs", static_cast<int>(Call.Runs)}};
}

static bool fromJSON(const json::Value &From, OutgoingCall &Call,
                     json::Path At) {
  json::ObjectMapper Fields(From, At);
  int Runs = 0;
  if (!Fields || !Fields.map("name", Call.Name) || !Fields.map("runs", Runs))
    return false;
  Call.Runs = frequencyFrom(Runs);
  return true;
}

static json::Value toJSON(const OutgoingCalls &Calls) {
  json::Object Result;
  for (const auto &[Symbol, Call] : Calls)
    Result[Symbol] = toJSON(Call);
  return Result;
}

static bool fromJSON(const json::Value &From, PossibleRegion &Each,
                     json::Path At) {
  json::ObjectMapper Fields(From, At);
  return Fields && Fields.map("sure", Each.IsSure) &&
         Fields.map("calls", Each.Calls);
}

CallCache::CallCache(const std::string &Folder, AutoOffload Adopts)
    : Adopts(Adopts) {
  if (Folder.empty() || errorToBool(createFolders(Folder)))
    return;
  Path = Folder + "/calls.json";
  Lock = open(Folder.c_str(), O_RDONLY | O_CLOEXEC);
  flock(Lock, LOCK_EX);
  if (std::optional<json::Value> Stored =
          expectedToOptional(json::parse(textOrEmpty(Path))))
    if (json::Object *All = Stored->getAsObject())
      Entries = std::move(*All);
}

CallCache::~CallCache() {
  if (Lock >= 0)
    close(Lock);
}

std::string CallCache::fingerprint(const SourceJob &Job,
                                   ArrayRef<std::string> Inputs) {
  SHA1 Hash;
  Hash.update(LOOPLIFT_VERSION);
  Hash.update(formatv("{0} {1}", Adopts.Auto, Adopts.FromOpenMP).str());
  for (const std::string &Flag : Job.Flags)
    Hash.update(Flag + '\0');
  Hash.update(Job.Directory);
  for (const std::string &Input : Inputs) {
    const auto [State, IsNew] = States.try_emplace(Input);
    if (sys::fs::file_status Status; IsNew && !sys::fs::status(Input, Status))
      State->second =
          formatv("{0} {1}", Status.getSize(),
                  Status.getLastModificationTime().time_since_epoch().count());
    Hash.update(State->second + '\0');
  }
  return toHex(Hash.final());
}

std::optional<FileCalls> CallCache::find(const SourceJob &Job) {
  const json::Value *Entry = Entries.get(toHex(Job.Path));
  if (!Entry)
    return std::nullopt;
  json::Path::Root Root;
  json::ObjectMapper Fields(*Entry, Root);
  FileCalls Calls;
  std::string State;
  if (!Fields || !Fields.map("state", State) ||
      !Fields.map("inputs", Calls.Inputs) ||
      !Fields.map("has_regions", Calls.HasRegions) ||
      !Fields.map("parsed", Calls.IsParsed) ||
      !Fields.map("from_regions", Calls.FromRegions) ||
      !Fields.map("functions", Calls.Functions) ||
      !Fields.map("possible", Calls.Possible) ||
      !Fields.map("busy", Calls.Busy) ||
      !Fields.map("from_threads", Calls.FromThreads) ||
      !Fields.map("maps_data", Calls.MapsData) ||
      !Fields.map("reads_errno", Calls.ReadsMathErrors) ||
      !Fields.map("exit_handlers", Calls.HasExitHandlers) ||
      !Fields.map("exits_in_loop", Calls.ExitsInLoop) ||
      State != fingerprint(Job, Calls.Inputs))
    return std::nullopt;
  return Calls;
}

void CallCache::store(const SourceJob &Job, const FileCalls &Calls) {
  if (Path.empty() || !all_of(Calls.Inputs, [](StringRef Input) {
        return json::isUTF8(Input);
      }))
    return;
  json::Object Functions;
  for (const auto &[Symbol, Own] : Calls.Functions)
    Functions[Symbol] = toJSON(Own);
  json::Array Possible;
  for (const PossibleRegion &Each : Calls.Possible)
    Possible.push_back(
        json::Object{{"sure", Each.IsSure}, {"calls", toJSON(Each.Calls)}});
  Entries[toHex(Job.Path)] =
      json::Object{{"state", fingerprint(Job, Calls.Inputs)},
                   {"inputs", json::Array(Calls.Inputs)},
                   {"has_regions", Calls.HasRegions},
                   {"parsed", Calls.IsParsed},
                   {"from_regions", toJSON(Calls.FromRegions)},
                   {"functions", std::move(Functions)},
                   {"possible", std::move(Possible)},
                   {"busy", json::Array(Calls.Busy)},
                   {"from_threads", toJSON(Calls.FromThreads)},
                   {"maps_data", Calls.MapsData},
                   {"reads_errno", Calls.ReadsMathErrors},
                   {"exit_handlers", Calls.HasExitHandlers},
                   {"exits_in_loop", Calls.ExitsInLoop}};
  IsChanged = true;
}

void CallCache::save() {
  if (IsChanged)
    consumeError(writeFile(
        Path, formatv("{0}\n", json::Value(json::Object(Entries))).str()));
}

} // namespace looplift
