#include "Tokens.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace looplift {

static Lexer rawLexer(const Preprocessor &PP, FileID File, unsigned From) {
  const SourceManager &SM = PP.getSourceManager();
  const StringRef Text = SM.getBufferData(File);
  return {SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
          Text.begin() + From, Text.end()};
}

class TokenLogs::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(TokenLogs &Logs) : Logs(Logs) {}

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    static const llvm::Regex Hint(
        "[pP]ragma[ \t(\"]*((no)?unroll|ivdep|(no)?vector|simd|clang[ \t]+loop|"
        "GCC[ \t]+(ivdep|unroll|novector)|omp[ \t]+simd|acc[ \t])");
    static const llvm::Regex Requires("[pP]ragma[ \t(\"]*omp[ \t]+requires");
    const SourceManager &SM = Logs.PP.getSourceManager();
    const char *Start = SM.getCharacterData(Loc);
    const StringRef Line(Start, std::strcspn(Start, "\r\n"));
    if (Requires.match(Line))
      for (SourceLocation At = SM.getExpansionLoc(Loc); At.isValid();
           At = SM.getIncludeLoc(SM.getFileID(At)))
        if (TokenLog *Log = Logs.of(At))
          Log->Requirement = {Log->offset(At), Log->size()};
    // A _Pragma in a macro often builds its text from the macro's argument.
    if (TokenLog *Log = Logs.of(Loc);
        Log && (Loc.isMacroID() || Hint.match(Line)))
      Log->Hints[Log->size()].push_back(Log->pragmaText(Loc));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    // The line that a failed assert() prints is not part of the result.
    const SourceLocation Loc = Name.getLocation();
    if (Name.getIdentifierInfo()->isStr("__LINE__"))
      if (TokenLog *Log = Logs.of(Loc); Log && !Log->SM.isInSystemMacro(Loc))
        Log->UsesLineNumbers = true;
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (TokenLog *Log = Logs.of(Range.getBegin()))
      Log->Harmless.push_back(
          {Log->offset(Range.getBegin()), Log->offset(Range.getEnd())});
  }

  /// A file with no directives of its own, such as a generated loop body, can
  /// be included twice.
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (TokenLog *Log = SrcMgr::isSystem(Kind) ? nullptr : Logs.of(Hash))
      Log->IncludesHeaders = true;
    TokenLog *Log = Logs.Depth > 0 && File ? Logs.of(Hash) : nullptr;
    const auto Text =
        Log && File
            ? Logs.PP.getSourceManager().getMemoryBufferForFileOrNone(*File)
            : std::nullopt;
    if (Text && !Text->getBuffer().contains('#'))
      Log->Harmless.push_back({Log->offset(Hash), Log->offset(Hash) + 1});
  }

private:
  TokenLogs &Logs;
};

TokenLogs::TokenLogs(Preprocessor &PP) : PP(PP) {
  PP.addPPCallbacks(std::make_unique<Callbacks>(*this));
  PP.setTokenWatcher([this](const Token &T) {
    if (T.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      InOpenMP = T.is(tok::annot_pragma_openmp);
    HasOpenMP |= InOpenMP && of(T.getLocation());
    if (InOpenMP || T.isAnnotation() || T.is(tok::eof))
      return;
    if (TokenLog *Log = of(T.getLocation())) {
      Log->Indices[T.getLocation()] = Log->size();
      Log->Tokens.push_back({T.getKind(), T.getIdentifierInfo(),
                             Log->expansion(T.getLocation()), T.getLocation()});
    }
    Depth += T.is(tok::l_brace) ? 1 : 0;
    Depth -= T.is(tok::r_brace) && Depth > 0 ? 1 : 0;
  });
}

TokenLog *TokenLogs::of(SourceLocation Loc) {
  const SourceManager &SM = PP.getSourceManager();
  if (Loc.isInvalid())
    return nullptr;
  Loc = SM.getExpansionLoc(Loc);
  const FileID File = SM.getFileID(Loc);
  const auto [It, IsNew] = Files.try_emplace(File);
  if (IsNew && (File == SM.getMainFileID() ||
                (SM.getFileEntryForID(File) && !SM.isInSystemHeader(Loc)))) {
    It->second = std::make_unique<TokenLog>(PP, File);
    It->second->StartsInBraces = Depth > 0;
  }
  return It->second.get();
}

TokenLog &TokenLogs::main() {
  const SourceManager &SM = PP.getSourceManager();
  return *of(SM.getLocForStartOfFile(SM.getMainFileID()));
}

bool TokenLogs::isRepeated(const TokenLog &Log) const {
  const SourceManager &SM = PP.getSourceManager();
  return llvm::any_of(Files, [&](const auto &Entry) {
    return Entry.second && Entry.second.get() != &Log &&
           Entry.second->size() > 0 &&
           SM.getFileEntryForID(Entry.first) ==
               SM.getFileEntryForID(Log.file());
  });
}

TokenLog::TokenLog(Preprocessor &PP, FileID File)
    : PP(PP), SM(PP.getSourceManager()), File(File) {}

bool TokenLog::isInFile(SourceLocation Loc) const {
  return Loc.isValid() && SM.getFileID(SM.getExpansionLoc(Loc)) == File;
}

unsigned TokenLog::offset(SourceLocation Loc) const {
  Loc = SM.getExpansionLoc(Loc);
  while (Loc.isValid() && SM.getFileID(Loc) != File)
    Loc = SM.getIncludeLoc(SM.getFileID(Loc));
  return Loc.isValid() ? SM.getFileOffset(Loc) : 0;
}

Span TokenLog::expansion(SourceLocation Loc) const {
  const CharSourceRange Range = SM.getExpansionRange(Loc);
  return {SM.getFileOffset(Range.getBegin()),
          SM.getFileOffset(Range.getEnd()) +
              Lexer::MeasureTokenLength(Range.getEnd(), SM, PP.getLangOpts())};
}

std::optional<unsigned> TokenLog::indexOf(SourceLocation Loc) const {
  const auto Found = Loc.isValid() ? Indices.find(Loc) : Indices.end();
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

Span TokenLog::text(unsigned First, unsigned Last) const {
  return {Tokens[First].Text.Begin, Tokens[Last].Text.End};
}

bool TokenLog::standAlone(unsigned First, unsigned Last) const {
  const Span Own = text(First, Last);
  return (First == 0 || Tokens[First - 1].Text.End <= Own.Begin) &&
         (Last + 1 == size() || Own.End <= Tokens[Last + 1].Text.Begin);
}

bool TokenLog::hasTokensIn(Span Text) const {
  const auto Next = llvm::partition_point(
      Tokens, [&](const Entry &T) { return T.Text.End <= Text.Begin; });
  return Next != Tokens.end() && Next->Text.Begin < Text.End;
}

Span TokenLog::ownText(SourceRange Range) const {
  const std::optional<unsigned> First = indexOf(Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Range.getEnd());
  return First && Last && standAlone(*First, *Last) ? text(*First, *Last)
                                                    : Span{};
}

/// As `stderr` does, so that it can be expanded once more.
static bool namesItself(const IdentifierInfo &Word, const Preprocessor &PP) {
  const MacroInfo *Macro = PP.getMacroInfo(&Word);
  return Macro && Macro->isObjectLike() && Macro->getNumTokens() == 1 &&
         Macro->getReplacementToken(0).getIdentifierInfo() == &Word;
}

TokenLog::WrittenOut TokenLog::writeOut(unsigned First) const {
  constexpr size_t MaxBytes = 4000;
  Expansion Whole{Tokens[First].Text, {}};
  std::vector<Span> Places;
  for (unsigned I = First; I < size() && Tokens[I].Text.Begin < Whole.Use.End;
       ++I) {
    const Entry &T = Tokens[I];
    if (T.Text != Whole.Use || Hints.contains(I) ||
        Whole.Text.size() > MaxBytes ||
        (T.Word && T.Word->hadMacroDefinition() && !namesItself(*T.Word, PP)))
      return {};
    const bool Joins = I == First || is(I - 1, tok::l_paren) ||
                       is(I - 1, tok::l_square) || is(I, tok::r_paren) ||
                       is(I, tok::r_square) || is(I, tok::l_square);
    Whole.Text += Joins ? "" : " ";
    const auto Begin = static_cast<unsigned>(Whole.Text.size());
    SmallString<32> Buffer;
    Whole.Text += PP.getSpelling(SM.getSpellingLoc(T.At), Buffer);
    Places.push_back({Begin, static_cast<unsigned>(Whole.Text.size())});
  }
  return {std::make_shared<Expansion>(std::move(Whole)), std::move(Places)};
}

std::pair<std::shared_ptr<const Expansion>, Span>
TokenLog::expandedText(SourceRange Range) const {
  const std::optional<unsigned> First = indexOf(Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Range.getEnd());
  if (!First || !Last || Tokens[*First].Text != Tokens[*Last].Text)
    return {};
  const auto Start = static_cast<unsigned>(
      std::partition_point(Tokens.begin(), Tokens.begin() + *First,
                           [&](const Entry &T) {
                             return T.Text.End <= Tokens[*First].Text.Begin;
                           }) -
      Tokens.begin());
  const auto [It, IsNew] = Expansions.try_emplace(Start);
  if (IsNew)
    It->second = writeOut(Start);
  const auto &[Whole, Places] = It->second;
  if (*Last - Start >= Places.size() || *Last < *First)
    return {};
  return {Whole, {Places[*First - Start].Begin, Places[*Last - Start].End}};
}

Span TokenLog::pragmaText(SourceLocation Introducer) const {
  if (Introducer.isMacroID())
    return expansion(Introducer);
  Span Text{offset(Introducer), offset(Introducer)};
  Lexer Raw = rawLexer(PP, File, Text.Begin);
  Token T;
  Raw.LexFromRawLexer(T);
  const bool IsOperator = T.isNot(tok::hash);
  for (int Open = 0; T.isNot(tok::eof);) {
    Text.End = offset(T.getLocation()) + T.getLength();
    Open += T.is(tok::l_paren) ? 1 : 0;
    if (IsOperator && T.is(tok::r_paren) && --Open == 0)
      break;
    Raw.LexFromRawLexer(T);
    if (!IsOperator && T.isAtStartOfLine())
      break;
  }
  return Text;
}

std::string TokenLog::headerPath() const {
  const OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  return Entry && File != SM.getMainFileID()
             ? SM.getFileManager().getCanonicalName(*Entry).str()
             : "";
}

Span TokenLog::registerBefore(SourceLocation Begin, SourceLocation Name) const {
  const unsigned End = indexOf(Name).value_or(0);
  for (unsigned I = indexOf(Begin).value_or(End); I < End; ++I)
    if (is(I, tok::kw_register) && standAlone(I, I))
      return text(I, I);
  return {};
}

static bool namesItselfAsMember(const IdentifierInfo &Name,
                                const MacroInfo &Macro) {
  return std::adjacent_find(Macro.tokens_begin(), Macro.tokens_end(),
                            [&](const Token &A, const Token &B) {
                              return A.isOneOf(tok::period, tok::arrow) &&
                                     B.getIdentifierInfo() == &Name;
                            }) != Macro.tokens_end();
}

static void listMacros(const Preprocessor &PP, Module &Into) {
  for (const auto &Entry : PP.macros(/*IncludeExternalMacros=*/false))
    for (const MacroDirective *Each =
             PP.getLocalMacroDirectiveHistory(Entry.first);
         Each; Each = Each->getPrevious())
      if (const auto *Defined = dyn_cast<DefMacroDirective>(Each);
          Defined && Defined->getLocation().isValid() &&
          !PP.getSourceManager().isInSystemHeader(Defined->getLocation()))
        Into.Macros[Entry.first->getName().str()] |=
            namesItselfAsMember(*Entry.first, *Defined->getInfo());
}

/// The end of its line, or of the conditionals that close before more code.
unsigned TokenLog::endOfRequirement(const Module &M) const {
  auto [At, Next] = *Requirement;
  const unsigned Code = Next < size() ? Tokens[Next].Text.Begin : At;
  int Depth = 0;
  for (const Directive &Each : M.Directives) {
    if (Each.At <= At || Each.At >= Code)
      continue;
    Depth += Each.Is == Directive::Kind::If;
    if (Each.Is == Directive::Kind::Endif && --Depth < 0) {
      At = Each.At;
      Depth = 0;
    }
  }
  Span Line = M.Source.lineAround(At);
  while (M.Source.slice(Line).ends_with("\\"))
    Line = M.Source.lineAround(Line.End + M.Source.newline().size());
  return Line.End;
}

void TokenLog::describeFile(Module &M) const {
  using Kind = Directive::Kind;
  if (const OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
      Entry && File != SM.getMainFileID()) {
    M.Source = SourceText(Entry->getName().str(), SM.getBufferData(File).str());
    M.HeaderPath = headerPath();
  }
  M.IsC89 = !PP.getLangOpts().C99 && !PP.getLangOpts().CPlusPlus;
  M.IsCxx = PP.getLangOpts().CPlusPlus;
  M.IsCxx11 = PP.getLangOpts().CPlusPlus11;
  M.IsCxx17 = PP.getLangOpts().CPlusPlus17;
  M.HasExceptions = PP.getLangOpts().CXXExceptions;
  M.StartsInBraces = StartsInBraces;
  M.UsesLineNumbers = UsesLineNumbers;
  M.IncludesHeaders = IncludesHeaders;
  listMacros(PP, M);
  Lexer Raw = rawLexer(PP, File, 0);
  Token T;
  Raw.LexFromRawLexer(T);
  M.PreambleEnd = offset(T.getLocation());
  while (T.isNot(tok::eof)) {
    const bool Introduces = T.is(tok::hash) && T.isAtStartOfLine();
    const unsigned At = offset(T.getLocation());
    Raw.LexFromRawLexer(T);
    if (!Introduces || T.isNot(tok::raw_identifier) || T.isAtStartOfLine())
      continue;
    const std::optional<Kind> Is =
        llvm::StringSwitch<std::optional<Kind>>(T.getRawIdentifier())
            .StartsWith("if", Kind::If)
            .StartsWith("el", Kind::Else)
            .Case("endif", Kind::Endif)
            .Cases("pragma", "error", "warning", "line", std::nullopt)
            .Default(Kind::Other);
    if (Is && (Is != Kind::Other || llvm::none_of(Harmless, [&](Span Text) {
                 return Text.covers({At, At + 1});
               })))
      M.Directives.push_back({*Is, At});
  }
  // Some helpers hold kernels, and no kernel may precede it.
  if (Requirement)
    M.PreambleEnd = endOfRequirement(M);
}

} // namespace looplift
