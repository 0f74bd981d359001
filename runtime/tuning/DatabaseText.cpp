// The tuning database as text. Every later version must still read version 1.
#include "looplift/Runtime/Database.h"
#include <algorithm>
#include <tuple>
#include <utility>

namespace looplift::tuning {
namespace {

constexpr const char *Title = "looplift-tuning";

/// The fields of a result that are numbers, and are left out when zero.
template <typename R, typename F> void forEachNumber(R &Of, F Visit) {
  Visit("pace", Of.Pace);
  Visit("registers", Of.Registers);
  Visit("spilled", Of.SpilledBytes);
  Visit("mhz", Of.Read.Clock);
  Visit("memory-mhz", Of.Read.MemoryClock);
  Visit("watts", Of.Read.Power);
  Visit("compile", Of.Spent.Compile);
  Visit("verify", Of.Spent.Verify);
  Visit("flush", Of.Spent.Flush);
  Visit("framework", Of.Spent.Framework);
}

Record resultRecord(const Config &C, const Result &R) {
  Record Line{nameOf(R.Is)};
  Line.add("config", C.text());
  std::string Times;
  for (const double Seconds : R.Times)
    Times += (Times.empty() ? "" : ",") + numberText(Seconds);
  if (!Times.empty())
    Line.add("times", Times);
  forEachNumber(R, [&](const char *Key, double Value) {
    if (Value != 0)
      Line.add(Key, Value);
  });
  if (!R.Note.empty())
    Line.add("note", R.Note);
  return Line;
}

std::string entryText(const Entry &E) {
  Record Kernel{"kernel"};
  Kernel.add("name", E.Name).add("file", E.File);
  Kernel.add("code", E.Code).add("flags", E.Flags);
  Record Problem{"problem"};
  Problem.add("size", sizeText(E.Lengths)).add("default", E.Default.text());
  Problem.add("cache", E.How.IsCold ? "cold" : "warm");
  if (E.How.Relative >= 0)
    Problem.add("rtol", E.How.Relative);
  if (E.How.Absolute >= 0)
    Problem.add("atol", E.How.Absolute);
  if (E.How.IsExact)
    Problem.add("exact", 1);
  Problem.add("bytes", E.Bytes).add("copy", E.CopyBandwidth);
  std::string Text = "\n" + Kernel.line() + "\n  " + E.On.record(false).line() +
                     "\n  " + Problem.line() + "\n";
  if (const std::optional<Verdict> &V = E.Confirmed)
    Text += "  " +
            Record{"best"}
                .add("config", V->Best.text())
                .add("seconds", V->Seconds)
                .add("default", V->DefaultSeconds)
                .line() +
            "\n";
  for (const auto &[C, R] : E.Measured)
    Text += "  " + resultRecord(C, R).line() + "\n";
  return Text;
}

/// Reads the lines between the title and the end.
class Reader {
public:
  explicit Reader(std::vector<Entry> &Into) : Into(Into) {}

  /// Returns what is wrong with the line, if anything.
  std::string read(const Record &Line) {
    this->Line = &Line;
    if (Due.empty() ? Line.Word == "device" || Line.Word == "problem"
                    : Line.Word != Due)
      return Due.empty() ? "a '" + Line.Word + "' line follows no 'kernel'"
                         : "expected a '" + Due + "' line";
    if (Line.Word == "kernel") {
      Into.push_back(
          {text("code"), text("flags"), {}, {}, text("name"), text("file")});
      Due = "device";
    } else if (Line.Word == "device") {
      Into.back().On = {text("target"), text("name"),
                        static_cast<long>(number("processors"))};
      Due = "problem";
    } else if (Line.Word == "problem") {
      readProblem(Into.back());
      Due.clear();
    } else if (Line.Word == "best") {
      Into.back().Confirmed = {config("config"), number("seconds"),
                               number("default")};
    } else if (const std::optional<Status> Is = parseStatus(Line.Word)) {
      readResult(*Is, Into.back());
    } else if (Line.Word != "end") {
      return "'" + Line.Word.substr(0, 40) + "' starts no known line";
    }
    return Problem;
  }

private:
  template <typename T>
  T valid(const std::optional<T> &Value, const char *Key) {
    if (!Value && Problem.empty())
      Problem = std::string("the field '") + Key +
                (Line->has(Key) ? "' has a bad value" : "' is missing");
    return Value.value_or(T());
  }
  std::string text(const char *Key) {
    return valid(Line->has(Key) ? std::optional(Line->text(Key)) : std::nullopt,
                 Key);
  }
  double number(const char *Key, const std::string &Text) {
    const std::optional<double> Value = parseNumber(Text);
    return valid(Value >= 0.0 && Value < 1e18 ? Value : std::nullopt, Key);
  }
  double number(const char *Key) { return number(Key, text(Key)); }
  Config config(const char *Key) {
    return valid(Config::parse(text(Key)), Key);
  }

  void readProblem(Entry &E) {
    E.Lengths = valid(parseSize(text("size")), "size");
    E.Default = config("default");
    const std::string Cache = text("cache");
    E.How.IsCold = valid(Cache == "cold" || Cache == "warm"
                             ? std::optional(Cache == "cold")
                             : std::nullopt,
                         "cache");
    E.How.Relative = Line->has("rtol") ? number("rtol") : -1;
    E.How.Absolute = Line->has("atol") ? number("atol") : -1;
    E.How.IsExact = Line->has("exact");
    E.Bytes = number("bytes");
    E.CopyBandwidth = number("copy");
  }

  void readResult(Status Is, Entry &E) {
    Result R{Is, {}, Line->text("note")};
    for (const std::string &Time :
         splitAt(Is == Status::Correct ? text("times") : "", ','))
      R.Times.push_back(number("times", Time));
    forEachNumber(R, [&](const char *Key, auto &Value) {
      Value = Line->has(Key) ? number(Key) : 0;
    });
    E.Measured[config("config")] = std::move(R);
  }

  std::vector<Entry> &Into;
  const Record *Line = nullptr;
  /// The word of the line that has to come next, if one has to.
  std::string Due = "kernel";
  std::string Problem;
};

} // namespace

std::string Database::text() const {
  std::vector<const Entry *> Sorted;
  for (const Entry &E : Entries)
    Sorted.push_back(&E);
  std::ranges::sort(Sorted, {}, [](const Entry *E) {
    return std::tie(E->File, E->Code, E->Flags, E->On.Target, E->On.Name,
                    E->On.Processors, E->Lengths);
  });
  std::string Text = Record{Title}.add("version", Version).line() + "\n";
  for (const Entry *E : Sorted)
    Text += entryText(*E);
  return Text + "\nend\n";
}

static std::string checkTitle(const std::optional<Record> &Line) {
  if (!Line || Line->Word != Title || Line->number("version") < 1)
    return std::string("this is no tuning database: it does not start with '") +
           Title + " version=N'";
  if (Line->number("version") > Database::Version)
    return "this tuning database has version " + Line->text("version") +
           ", and this looplift reads up to version " +
           std::to_string(Database::Version) + "; use a newer looplift";
  return {};
}

std::string Database::parse(std::string_view Text, const std::string &Path) {
  constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
  if (Text.starts_with(ByteOrderMark))
    Text.remove_prefix(ByteOrderMark.size());
  std::vector<Entry> Found;
  Reader Lines(Found);
  bool HasTitle = false;
  bool HasEnd = false;
  unsigned Number = 0;
  auto At = [&] { return Path + ":" + std::to_string(Number) + ": "; };
  auto Damaged = [&](const std::string &Why) {
    return At() + "the tuning database is damaged: " + Why;
  };
  for (const std::string &Written : splitAt(Text, '\n')) {
    ++Number;
    const std::optional<Record> Line = Record::parse(Written);
    if (Line && Line->Word.empty())
      continue;
    if (Written.starts_with("<<<<<<<"))
      return Damaged("it has a merge conflict");
    if (!std::exchange(HasTitle, true)) {
      if (const std::string Why = checkTitle(Line); !Why.empty())
        return At() + Why;
      continue;
    }
    if (!Line)
      return Damaged("the line is not a word and 'key=value' fields");
    if (std::exchange(HasEnd, Line->Word == "end"))
      return Damaged("there is text after its 'end' line");
    if (const std::string Why =
            HasEnd && Found.empty() ? "" : Lines.read(*Line);
        !Why.empty())
      return Damaged(Why);
  }
  if (HasTitle && !HasEnd)
    return Damaged("it is cut short, before its 'end' line");
  Entries.clear();
  for (const Entry &E : Found)
    merge(E);
  return {};
}

} // namespace looplift::tuning
