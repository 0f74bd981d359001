#include "looplift/Project/OpaqueHeader.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Paths.h"
#include "clang/Lex/Lexer.h"
#include <set>

using namespace llvm;

namespace looplift {

/// The offset after the brace that opens the function whose name is at \p Name.
static std::optional<size_t> bodyStart(const std::string &Text,
                                       const char *Name) {
  namespace tok = clang::tok;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Raw({}, Language, Text.data(), Name, Text.data() + Text.size());
  int Depth = 0;
  bool InInitializers = false, AfterName = false;
  for (clang::Token T{}; T.isNot(tok::eof);) {
    Raw.LexFromRawLexer(T);
    if (Depth == 0 && T.is(tok::l_brace) && !(InInitializers && AfterName))
      return Raw.getBufferLocation() - Text.data();
    Depth += T.isOneOf(tok::l_paren, tok::l_brace) ? 1 : 0;
    Depth -= T.isOneOf(tok::r_paren, tok::r_brace) ? 1 : 0;
    InInitializers |= Depth == 0 && T.is(tok::colon);
    AfterName = T.isOneOf(tok::raw_identifier, tok::greater);
  }
  return std::nullopt;
}

std::string opaqueHeader(const std::string &Path, std::string Original,
                         const SourceJob &Job, const Translation &Result) {
  const std::vector<StringRef> Lines = sourceLines(Original);
  std::set<size_t> Bodies;
  for (const json::Value &Each :
       *Result.ExplanationJSON.getAsObject()->getArray("regions")) {
    const json::Object &Region = *Each.getAsObject();
    const size_t Line = Region.getInteger("line").value_or(0) - 1;
    const size_t Column = Region.getInteger("column").value_or(0) - 1;
    const std::string File = Region.getString("file").value_or("").str();
    if (!Region.get("function") || Region.getBoolean("kept") != true ||
        realPath(pathOf({File, {}, Job.Directory})) != Path ||
        Line >= Lines.size())
      continue;
    if (const std::optional<size_t> Start =
            bodyStart(Original, Lines[Line].substr(Column).begin()))
      Bodies.insert(*Start);
  }
  for (const size_t Start : reverse(Bodies))
    Original.insert(Start, "__asm__(\"\");");
  return Original;
}

} // namespace looplift
