#include "Hygiene.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace looplift {

using llvm::StringRef;
using Texts = std::vector<std::string>;

static Texts withoutMacros(const std::set<std::string> &Names, Texts Inside) {
  for (const std::string &Name : Names) {
    Inside.insert(Inside.begin(),
                  {"#pragma push_macro(\"" + Name + "\")", "#undef " + Name});
    Inside.push_back("#pragma pop_macro(\"" + Name + "\")");
  }
  return Inside;
}

bool Hygiene::isMacro(StringRef Word) const {
  // The helpers mean these as macros.
  static const llvm::Regex Meant("^(_|looplift|LOOPLIFT|[OP]?MPI)");
  return File.Macros.contains(Word) && !Meant.match(Word);
}

Hygiene::Hygiene(const Module &File, StringRef Helpers) : File(File) {
  if (File.Macros.empty())
    return;
  forEachWord(Helpers, [&](StringRef Word) {
    if (isMacro(Word))
      InHelpers.emplace(Word);
  });
  std::string Definition;
  for (const StringRef Line : llvm::split(Helpers, '\n')) {
    if (!Definition.empty() || Line.starts_with("#define "))
      Definition += Line;
    if (!Definition.empty() && !Line.ends_with("\\"))
      define(std::exchange(Definition, {}));
  }
}

void Hygiene::define(StringRef Definition) {
  Definition.consume_front("#define ");
  const StringRef Name =
      Definition.take_until([](char C) { return C == ' ' || C == '('; });
  Definition = Definition.drop_front(Name.size());
  std::set<StringRef> Parameters;
  if (Definition.starts_with("("))
    forEachWord(Definition.split(')').first,
                [&](StringRef Word) { Parameters.insert(Word); });
  forEachWord(Definition, [&](StringRef Word) {
    if (!Parameters.contains(Word) &&
        (isMacro(Word) || Word.starts_with("LOOPLIFT_")))
      Expansions[Name].emplace(Word);
  });
}

void Hygiene::hideExpansion(StringRef Name, std::set<std::string> &Into) const {
  const auto Found = Expansions.find(Name);
  if (Found == Expansions.end())
    return;
  for (const std::string &Word : Found->second)
    if (isMacro(Word))
      Into.insert(Word);
    else if (Word != Name)
      hideExpansion(Word, Into);
}

Texts Hygiene::line(const std::string &Line) const {
  const StringRef Text = Line;
  const bool HasKeywords =
      Text.starts_with("#pragma omp") || Text.contains("__attribute__");
  std::set<std::string> Hidden;
  // What was copied from the user's text still needs its macros.
  forEachWord(Text, [&](StringRef Word) {
    hideExpansion(Word, Hidden);
    if (!isMacro(Word))
      return;
    const StringRef Before = Text.take_front(Word.begin() - Text.begin());
    if (Before.ends_with(".") || Before.ends_with("->")
            ? InHelpers.contains(Word.str()) || Word == "data" ||
                  Word == "size" || File.Macros.find(Word)->second
            : HasKeywords && isOpenMPKeyword(Word))
      Hidden.emplace(Word);
  });
  return withoutMacros(Hidden, {Line});
}

std::string Hygiene::block(StringRef Definitions) const {
  std::set<std::string> Hidden;
  forEachWord(Definitions, [&](StringRef Word) {
    if (isMacro(Word))
      Hidden.emplace(Word);
  });
  return llvm::join(withoutMacros(Hidden, {Definitions.str()}), "\n");
}

} // namespace looplift
