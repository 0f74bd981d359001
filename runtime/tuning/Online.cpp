#include "tuning/Online.h"
#include "core/Process.h"
#include "looplift/Runtime/Database.h"
#include "looplift/Runtime/Tuning.h"
#include <cstdio>
#include <unistd.h>

namespace looplift::tuning {
namespace {

/// The launches around it keep the caches as warm as they ever are, and nothing
/// that it chooses may change a result.
constexpr Method OnlineMethod{false, -1, -1, true};

class OwnBench : public Measurer {
public:
  OwnBench(Channel &Line, const KernelInfo &Kernel, const Entry &Where)
      : Line(Line), Kernel(Kernel), Where(Where) {}

  Result prepare(const Config &) override { return {}; }
  Sample run(const Config &C, bool Checks) override {
    return ask(launchRequest(
        "run", launchOf(C, Kernel, Where.On, Where.Lengths), Checks));
  }
  bool isLost() const override { return Line.isClosed(); }
  Sample ask(const Record &Request) {
    Line.send(Request);
    return sampleIn(Line.receive().value_or(Record()));
  }

private:
  Channel &Line;
  const KernelInfo &Kernel;
  const Entry &Where;
};

std::string databasePath() {
  return runtime::environmentVariable("LOOPLIFT_TUNING");
}

/// Nothing if there is none, or if it is damaged.
std::optional<Database> storedResults() {
  const std::string Path = databasePath();
  Database Stored;
  if (Path.empty())
    return std::nullopt;
  if (const std::string Problem =
          access(Path.c_str(), F_OK) == 0 ? Stored.load(Path) : "";
      !Problem.empty()) {
    tell("warning: " + Problem);
    return std::nullopt;
  }
  return Stored;
}

std::string outcomeOf(const Entry &E) {
  if (!E.Confirmed)
    return "keeps its default, which does not give the same output each time";
  if (E.Confirmed->Best == E.Default)
    return "keeps its default";
  const double Gain = E.Confirmed->DefaultSeconds / E.Confirmed->Seconds;
  return "runs " + numberText(static_cast<int>(Gain * 100) / 100.0) +
         " times as fast with " + E.Confirmed->Best.text();
}

} // namespace

void tell(const std::string &Message) {
  dprintf(STDERR_FILENO, "looplift: %s\n", Message.c_str());
}

std::optional<Config> storedWinner(const KernelInfo &Kernel,
                                   const Entry &Like) {
  static const std::optional<Database> Stored = storedResults();
  const Entry *Found = Stored ? Stored->find(Like) : nullptr;
  // Only its own kind of check shows that a winner changes no bit.
  if (!Found || !Found->winner() || !Found->How.IsExact ||
      !Kernel.variantOf(*Found->winner()))
    return std::nullopt;
  return *Found->winner();
}

Config tuneOnline(Channel &Line, const KernelInfo &Kernel, Entry Blank,
                  double Seconds) {
  Entry E = std::move(Blank);
  E.Name = Kernel.Name;
  E.File = Kernel.File;
  E.Default = Kernel.Default;
  E.How = OnlineMethod;
  const Record Ready = Line.receive().value_or(Record());
  E.Bytes = Ready.number("bytes");
  const bool HasMemory = Ready.number("lacks-memory") == 0;
  if (HasMemory) {
    OwnBench Bench(Line, Kernel, E);
    Bench.ask(referenceRequest(E.How));
    Tuning(Bench, Kernel, E, [](const Config *) {
      return true;
    }).search({}, {now() + Seconds});
  }
  tell("kernel " + fieldText(Kernel.Name) + " at size " + sizeText(E.Lengths) +
       " " +
       (HasMemory ? outcomeOf(E)
                  : "keeps its default: there is no memory for a copy of its "
                    "output"));
  // Storing would replace the results of 'looplift tune'.
  if (const std::optional<Database> Stored = storedResults();
      Stored && E.Confirmed &&
      (!Stored->find(E) || Stored->find(E)->How == E.How))
    if (const std::string Problem = store(databasePath(), {E});
        !Problem.empty())
      tell("warning: " + Problem);
  Config Winner = E.winner() ? *E.winner() : E.Default;
  Line.send(launchRequest("resume", launchOf(Winner, Kernel, E.On, E.Lengths)));
  return Winner;
}

} // namespace looplift::tuning
