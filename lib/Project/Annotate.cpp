#include "looplift/Project/Annotate.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Messages.h"

using namespace llvm;

namespace looplift {
namespace {

constexpr StringRef Blanks = " \t";

/// The ending of line \p Index, or of the one before it if it has none.
StringRef endingOf(ArrayRef<StringRef> Lines, size_t Index, StringRef Text) {
  StringRef Rest = Text.substr(Lines[Index].end() - Text.begin());
  if (Rest.empty())
    return Index == 0 ? "\n" : endingOf(Lines, Index - 1, Text);
  return Rest.take_front(Rest.starts_with("\r\n") ? 2 : 1);
}

} // namespace

Expected<std::string> annotate(StringRef Text, ArrayRef<Annotation> Pragmas) {
  const std::vector<StringRef> Lines = sourceLines(Text);
  std::string Result;
  const char *Copied = Text.begin();
  for (const Annotation &Each : Pragmas) {
    const size_t Index = Each.Line - 1, Column = Each.Column - 1;
    if (Index >= Lines.size() || Column > Lines[Index].size() ||
        Lines[Index].begin() + Column < Copied)
      return failure("cannot annotate " + Each.Path + ":" + Twine(Each.Line) +
                     ":" + Twine(Each.Column) + ": there is no such place");
    const StringRef Line = Lines[Index];
    const StringRef Indent = Line.take_front(Line.find_first_not_of(Blanks));
    const StringRef Ending = endingOf(Lines, Index, Text);
    const char *Place = Line.begin() + std::max(Column, Indent.size());
    if (Place != Copied || Result.empty()) {
      const char *Kept = Line.take_front(Column).rtrim(Blanks).end();
      Result.append(Copied, std::max(Copied, Kept));
      // A directive has to start a line, once continued lines are joined.
      if (Kept != Line.begin() ||
          (Index != 0 && Lines[Index - 1].ends_with("\\")))
        Result += Ending;
      Result += Indent;
    }
    Result += (Each.Text + Ending + Indent).str();
    Copied = Place;
  }
  return Result.append(Copied, Text.end());
}

} // namespace looplift
