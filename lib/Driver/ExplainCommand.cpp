#include "looplift/Driver/Commands.h"
#include "looplift/Driver/Preparation.h"
#include "looplift/Driver/Report.h"

using namespace llvm;

namespace looplift {
namespace {

/// Changes when a reader of the JSON would have to.
constexpr int FormatVersion = 1;

void printJSON(ArrayRef<Translation> Results) {
  json::OStream Out(outs(), /*IndentSize=*/2);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attributeArray("files", [&] {
      for (const Translation &Result : Results)
        Out.value(Result.ExplanationJSON);
    });
  });
  outs() << '\n';
}

} // namespace

Expected<int> explainCommand(const Invocation &Call) {
  auto Results = translateInputs(Call);
  if (!Results)
    return Results.takeError();
  if (Call.JSON)
    printJSON(*Results);
  else
    for (const Translation &Result : *Results)
      outs() << Result.Explanation;
  return ExitDone;
}

} // namespace looplift
