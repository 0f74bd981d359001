#include "looplift/Report/Reports.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace looplift {
namespace {

constexpr StringRef BaseId = "SRCROOT";

struct Rule {
  Fate Is;
  StringRef Level, Description;
};
constexpr Rule Rules[] = {
    {Fate::Offloaded, "note", "The loop becomes a kernel."},
    {Fate::ByChoice, "note", "The loop is left on the host by choice."},
    {Fate::Blocked, "warning", "The loop cannot be offloaded."},
    {Fate::Race, "error", "The loop is marked as parallel, but is not."}};

std::string uriPath(StringRef Path) {
  std::string Result;
  for (const char C : Path)
    Result += isAlnum(C) || StringRef("/-._~").contains(C)
                  ? std::string{C}
                  : "%" + toHex(StringRef(&C, 1));
  return Result;
}

/// In SARIF, braces are for placeholders and brackets for links.
Object message(StringRef Text) {
  std::string Escaped;
  for (const char C : validUTF8(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '(' && StringRef(Escaped).ends_with("]"))
      Escaped += ' ';
    Escaped += C;
  }
  return Object{{"text", std::move(Escaped)}};
}

Object artifact(StringRef Path, StringRef Base) {
  if (!isWithin(Path, Base))
    return Object{{"uri", "file://" + uriPath(Path)}};
  return Object{{"uri", uriPath(pathFrom(Base, Path))}, {"uriBaseId", BaseId}};
}

/// Locates places in one file at a time.
class Locator {
public:
  explicit Locator(StringRef Base) : Base(Base) {}

  Object locate(const std::string &In, unsigned Line, unsigned Column) {
    if (In != Path) {
      Path = In;
      Text = textOrEmpty(Path);
      Lines = sourceLines(Text);
    }
    return Object{
        {"physicalLocation",
         Object{{"artifactLocation", artifact(Path, Base)},
                {"region", Object{{"startLine", Line},
                                  {"startColumn", column(Line, Column)}}}}}};
  }

private:
  size_t column(unsigned Line, unsigned Byte) const {
    SmallVector<UTF16> Units;
    if (Line - 1 >= Lines.size() ||
        !convertUTF8ToUTF16String(Lines[Line - 1].take_front(Byte - 1), Units))
      return Byte;
    return Units.size() + 1;
  }

  StringRef Base;
  std::string Path, Text;
  std::vector<StringRef> Lines;
};

Array results(const Survey &Of, StringRef Base) {
  Locator Places(Base);
  Array Results;
  for (const SurveyedLoop &Loop : Of.Loops) {
    const Rule *Found =
        find_if(Rules, [&](const Rule &R) { return R.Is == Loop.Is; });
    if (Found == std::end(Rules) ||
        (Loop.Is == Fate::Offloaded && !Loop.IsKernel))
      continue;
    Array Related;
    for (const SurveyedNote &Note : Loop.Notes) {
      Object Place = Places.locate(Loop.Path, Note.Line, Note.Column);
      Place["id"] = Related.size();
      Place["message"] = message(Note.Message);
      Related.push_back(std::move(Place));
    }
    Object Result{
        {"ruleId", wordsFor(Loop.Is).Key},
        {"ruleIndex", Found - Rules},
        {"level", Found->Level},
        {"message", message(Loop.Name + ": " + Loop.verdictWithReason())},
        {"locations", Array{Places.locate(Loop.Path, Loop.Line, Loop.Column)}},
        {"relatedLocations", std::move(Related)}};
    if (Loop.Is == Fate::Blocked)
      Result["properties"] = Object{{"blocker", Loop.ReasonKind}};
    Results.push_back(std::move(Result));
  }
  return Results;
}

Object tool() {
  Array Described;
  for (const Rule &Each : Rules)
    Described.push_back(
        Object{{"id", wordsFor(Each.Is).Key},
               {"shortDescription", message(Each.Description)},
               {"defaultConfiguration", Object{{"level", Each.Level}}}});
  return Object{{"driver", Object{{"name", "looplift"},
                                  {"version", LOOPLIFT_VERSION},
                                  {"rules", std::move(Described)}}}};
}

Object invocation(const Survey &Of, StringRef Base) {
  Array Notifications;
  for (const FailedSource &Each : Of.Failures) {
    Object File{{"artifactLocation", artifact(Each.Path, Base)}};
    Notifications.push_back(Object{
        {"level", "error"},
        {"message", message(Each.Message)},
        {"locations", Array{Object{{"physicalLocation", std::move(File)}}}}});
  }
  return Object{{"executionSuccessful", Of.Failures.empty()},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

} // namespace

std::string surveySarif(const Survey &Of, StringRef Base) {
  Object Root{{"uri", "file://" + uriPath(Base.rtrim('/')) + "/"}};
  Object Run{{"tool", tool()},
             {"invocations", Array{invocation(Of, Base)}},
             {"originalUriBaseIds", Object{{BaseId, std::move(Root)}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", results(Of, Base)}};
  const json::Value Log =
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                         "errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(Run)}}};
  return formatv("{0:2}\n", Log);
}

} // namespace looplift
