#include "Pragmas.h"
#include "clang/Lex/LiteralSupport.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <array>

using namespace clang;

namespace looplift {

StringRef Pragma::spelling() const {
  static constexpr std::array Names{"looplift offload",
                                    "looplift parallel",
                                    "looplift serial",
                                    "looplift effects",
                                    "scop",
                                    "endscop"};
  return Names[static_cast<unsigned>(Is)];
}

void reportError(DiagnosticsEngine &Engine, SourceLocation Loc,
                 const Twine &Message) {
  Engine.Report(Loc, Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

namespace {

using TokenList = ArrayRef<Token>;

struct ClauseSyntax {
  StringRef Name;
  /// Not set for those that give Clang no operand.
  std::optional<Clause::Kind> Is;
  bool OnOffload, OnParallel;

  bool isOnEffects() const { return !OnOffload && !OnParallel; }
};

constexpr std::array<ClauseSyntax, 10> Syntax{{
    {"scratch", Clause::Kind::Scratch, true, false},
    {"extent", Clause::Kind::Extent, true, false},
    {"name", std::nullopt, true, false},
    {"private", Clause::Kind::Private, false, true},
    {"reduction", Clause::Kind::Reduction, false, true},
    {"collapse", Clause::Kind::Collapse, true, true},
    {"teams", Clause::Kind::Teams, true, true},
    {"threads", Clause::Kind::Threads, true, true},
    {"reads", std::nullopt, false, false},
    {"writes", std::nullopt, false, false},
}};

std::string suggestion(StringRef Word, ArrayRef<StringRef> Known) {
  for (const StringRef Candidate : Known)
    if (Word.edit_distance_insensitive(Candidate) <= 2)
      return "; did you mean '" + Candidate.str() + "'?";
  return Known.empty() ? "" : "; expected one of " + llvm::join(Known, ", ");
}

/// The first \p Kind outside brackets and outside `?:`, or the size.
size_t findOutermost(TokenList Tokens, tok::TokenKind Kind) {
  int Depth = 0;
  int Questions = 0;
  for (const auto &[Index, T] : llvm::enumerate(Tokens)) {
    if (Depth == 0 && T.is(Kind) && (Kind != tok::colon || Questions-- == 0))
      return Index;
    Questions += Depth == 0 && T.is(tok::question) ? 1 : 0;
    Depth += T.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) ? 1 : 0;
    Depth -= T.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? 1 : 0;
  }
  return Tokens.size();
}

/// Parses one `#pragma looplift` line. Functions return false after an error.
class PragmaParser {
public:
  PragmaParser(Preprocessor &PP, Pragma &Result) : PP(PP), Result(Result) {}

  bool parse() {
    PP.LexUnexpandedToken(Next);
    static constexpr std::array<StringRef, 4> Kinds{"offload", "parallel",
                                                    "serial", "effects"};
    if (Next.is(tok::eod))
      return fail(Result.Loc,
                  "expected offload, parallel, serial or effects after "
                  "'#pragma looplift'");
    const std::string Word = PP.getSpelling(Next);
    const auto *Found = llvm::find(Kinds, Word);
    if (Found == Kinds.end())
      return fail(Next.getLocation(), "unknown pragma 'looplift " + Word + "'" +
                                          suggestion(Word, Kinds));
    Result.Is = static_cast<Pragma::Kind>(Found - Kinds.begin());
    for (PP.LexUnexpandedToken(Next); Next.isNot(tok::eod);
         PP.LexUnexpandedToken(Next))
      if (Next.isNot(tok::comma) && !parseClause())
        return false;
    return true;
  }

  /// Hands the operands to Clang's parser.
  void injectOperands() {
    if (Operands.empty())
      return;
    std::vector<Token> Out;
    auto Add = [&](std::initializer_list<tok::TokenKind> Kinds) {
      for (const tok::TokenKind Kind : Kinds)
        Out.push_back(makeToken(Kind));
    };
    Add({tok::kw_if, tok::l_paren});
    for (const std::vector<Token> &Operand : Operands) {
      Add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
      llvm::append_range(Out, Operand);
      Add({tok::r_paren, tok::comma});
    }
    Out.push_back(zero());
    Add({tok::r_paren, tok::semi, tok::kw_else});
    PP.EnterTokenStream(TokenList(Out).copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

private:
  bool fail(SourceLocation Loc, const Twine &Message) {
    reportError(PP.getDiagnostics(), Loc, Message);
    while (Next.isNot(tok::eod))
      PP.LexUnexpandedToken(Next);
    return false;
  }

  Token makeToken(tok::TokenKind Kind) const {
    Token T;
    T.startToken();
    T.setKind(Kind);
    T.setLocation(Result.Loc);
    if (const char *Keyword = tok::getKeywordSpelling(Kind))
      T.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    return T;
  }

  Token zero() const {
    Token T = makeToken(tok::numeric_constant);
    PP.CreateString("0", T, Result.Loc, Result.Loc);
    return T;
  }

  bool allows(const ClauseSyntax &S) const {
    return (Result.Is == Pragma::Kind::Offload && S.OnOffload) ||
           (Result.Is == Pragma::Kind::Parallel && S.OnParallel) ||
           (Result.Is == Pragma::Kind::Effects && S.isOnEffects());
  }

  bool parseClause() {
    const std::string Word = PP.getSpelling(Next);
    const SourceLocation At = Next.getLocation();
    const auto *Found = llvm::find_if(
        Syntax, [&](const ClauseSyntax &S) { return S.Name == Word; });
    if (Found == Syntax.end()) {
      std::vector<StringRef> Known;
      for (const ClauseSyntax &S : Syntax)
        if (allows(S))
          Known.push_back(S.Name);
      return fail(At,
                  "unknown clause '" + Word + "'" + suggestion(Word, Known));
    }
    if (!allows(*Found))
      return fail(At, "the clause '" + Word + "' does not belong on '" +
                          Result.spelling() + "'");
    const bool IsSingle = Found->Is ? *Found->Is >= Clause::Kind::Collapse
                                    : !Found->isOnEffects();
    if (IsSingle && llvm::is_contained(Seen, Found->Name))
      return fail(At, "the clause '" + Word + "' is given twice");
    Seen.push_back(Found->Name);

    PP.LexUnexpandedToken(Next);
    if (Next.isNot(tok::l_paren))
      return fail(At, "expected '(' after '" + Word + "'");
    std::vector<Token> Inside;
    for (int Depth = 0;; Inside.push_back(Next)) {
      PP.Lex(Next);
      if (Next.is(tok::eod))
        return fail(At, "expected ')' to close '" + Word + "'");
      Depth += Next.is(tok::l_paren) ? 1 : 0;
      if (Next.is(tok::r_paren) && Depth-- == 0)
        break;
    }
    if (Inside.empty())
      return fail(At, "the clause '" + Word + "' is empty");
    if (Found->isOnEffects())
      return forEachItem(Inside, At, Word, [&](TokenList Item) {
        return parseAccess(Item, Word == "writes");
      });
    if (!Found->Is)
      return parseName(Inside);
    Clause C{*Found->Is, Found->Name};
    if (!IsSingle)
      return parseList(C, Inside, At);
    if (findOutermost(Inside, tok::comma) != Inside.size())
      return fail(At, "the clause '" + Word + "' takes one number");
    C.Text = spell(Inside);
    add(C, {Inside});
    return true;
  }

  bool parseName(TokenList Inside) {
    if (!llvm::all_of(Inside,
                      [](const Token &T) { return T.is(tok::string_literal); }))
      return fail(Inside.front().getLocation(),
                  "expected a string, as in name(\"heat\")");
    const StringLiteralParser Literal(Inside, PP);
    Result.Name = Literal.GetString();
    return true;
  }

  bool parseList(Clause C, TokenList Inside, SourceLocation At) {
    if (C.Is == Clause::Kind::Reduction) {
      if (!parseOperator(Inside.front(), C.Op))
        return false;
      if (Inside.size() < 2 || Inside[1].isNot(tok::colon))
        return fail(At, "expected ':' after the operator, as in "
                        "reduction(+ : sum)");
      Inside = Inside.drop_front(2);
    }
    return forEachItem(Inside, At, C.Name, [&](TokenList Item) {
      if (C.Is == Clause::Kind::Extent)
        return parseExtent(C, Item);
      add(C, {Item});
      return true;
    });
  }

  bool forEachItem(TokenList Inside, SourceLocation At, StringRef Name,
                   llvm::function_ref<bool(TokenList)> Parse) {
    for (;;) {
      const TokenList Item =
          Inside.take_front(findOutermost(Inside, tok::comma));
      if (Item.empty())
        return fail(At, "expected a name in '" + Name + "'");
      if (!Parse(Item))
        return false;
      if (Item.size() == Inside.size())
        return true;
      Inside = Inside.drop_front(Item.size() + 1);
    }
  }

  bool parseOperator(const Token &T, ReductionOp &Op) {
    const std::string Word = PP.getSpelling(T);
    for (unsigned I = 0; I <= static_cast<unsigned>(ReductionOp::BitXor); ++I) {
      Op = static_cast<ReductionOp>(I);
      if (spelling(Op) == (Word == "-" ? "+" : Word))
        return true;
    }
    return fail(T.getLocation(),
                "unknown reduction operator '" + Word +
                    "'; expected one of +, *, min, max, &&, ||, &, |, ^");
  }

  struct Section {
    TokenList Array, First, Length;
  };

  std::optional<Section> parseSection(TokenList Item) {
    const TokenList Array = Item.take_front(findOutermost(Item, tok::l_square));
    const TokenList Rest =
        Item.drop_front(std::min(Array.size() + 1, Item.size()));
    const TokenList Range = Rest.take_front(findOutermost(Rest, tok::r_square));
    const size_t Colon = findOutermost(Range, tok::colon);
    if (!Array.empty() && Range.size() + 1 == Rest.size() &&
        Colon + 1 < Range.size())
      return Section{Array, Range.take_front(Colon),
                     Range.drop_front(Colon + 1)};
    fail(Item.front().getLocation(),
         "expected the outermost dimension as 'array[first:length]'");
    return std::nullopt;
  }

  bool parseExtent(const Clause &C, TokenList Item) {
    const std::optional<Section> S = parseSection(Item);
    const Token Zero = zero();
    if (S)
      add(C,
          {S->Array, S->First.empty() ? TokenList(Zero) : S->First, S->Length});
    return S.has_value();
  }

  bool parseAccess(TokenList Item, bool Writes) {
    const bool HasRange = findOutermost(Item, tok::l_square) < Item.size();
    const std::optional<Section> S =
        HasRange ? parseSection(Item) : Section{Item, {}, {}};
    if (!S)
      return false;
    if (S->Array.size() != 1 || S->Array.front().isNot(tok::identifier))
      return fail(Item.front().getLocation(),
                  "expected the name of a parameter or of a global variable");
    auto WordsOf = [&](TokenList Tokens) {
      std::vector<Word> Words;
      for (const Token &T : Tokens)
        Words.push_back({PP.getSpelling(T), T.getLocation()});
      return Words;
    };
    Result.Accesses.push_back({Writes, WordsOf(S->Array).front(),
                               WordsOf(S->First), WordsOf(S->Length)});
    return true;
  }

  void add(Clause C, std::initializer_list<TokenList> Parts) {
    C.Operand = Operands.size();
    Result.Clauses.push_back(std::move(C));
    for (const TokenList Part : Parts)
      Operands.push_back(Part.vec());
  }

  /// The user's own text, macros included, where it is on one line.
  std::string spell(TokenList Tokens) const {
    const StringRef Written = Lexer::getSourceText(
        CharSourceRange::getTokenRange(Tokens.front().getLocation(),
                                       Tokens.back().getLocation()),
        PP.getSourceManager(), PP.getLangOpts());
    if (!Written.empty() && Written.find_first_of("\r\n") == StringRef::npos)
      return Written.str();
    return llvm::join(
        llvm::map_range(Tokens,
                        [&](const Token &T) { return PP.getSpelling(T); }),
        " ");
  }

  Preprocessor &PP;
  Pragma &Result;
  Token Next{};
  std::vector<StringRef> Seen;
  std::vector<std::vector<Token>> Operands;
};

class Handler : public PragmaHandler {
public:
  Handler(StringRef Name, Pragma::Kind Is, TokenLogs &Tokens,
          std::vector<Pragma> &Found)
      : PragmaHandler(Name), Is(Is), Tokens(Tokens), Found(Found) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &First) override {
    Pragma P;
    P.Is = Is;
    P.Loc = First.getLocation();
    PragmaParser Parser(PP, P);
    if (Is == Pragma::Kind::Offload && !Parser.parse())
      return;
    if (Tokens.braceDepth() == 0 && P.Is != Pragma::Kind::Effects) {
      reportError(PP.getDiagnostics(), P.Loc,
                  "'#pragma " + P.spelling() + "' belongs inside a function");
      return;
    }
    P.In = Tokens.of(P.Loc);
    if (P.In) {
      P.Text = P.In->pragmaText(Introducer.Loc);
      P.NextToken = P.In->size();
      Parser.injectOperands();
    }
    Found.push_back(std::move(P));
  }

private:
  Pragma::Kind Is;
  TokenLogs &Tokens;
  std::vector<Pragma> &Found;
};

} // namespace

void collectPragmas(Preprocessor &PP, TokenLogs &Tokens,
                    std::vector<Pragma> &Found) {
  // The preprocessor owns its handlers.
  for (const auto &[Name, Is] : {std::pair{"looplift", Pragma::Kind::Offload},
                                 std::pair{"scop", Pragma::Kind::Scop},
                                 std::pair{"endscop", Pragma::Kind::EndScop}})
    PP.AddPragmaHandler(
        std::make_unique<Handler>(Name, Is, Tokens, Found).release());
}

} // namespace looplift
