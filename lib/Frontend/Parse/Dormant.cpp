#include "Dormant.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

namespace looplift {
namespace {

using llvm::StringRef;
namespace tok = clang::tok;
namespace vfs = llvm::vfs;

struct Word {
  tok::TokenKind Is;
  StringRef Text;
  bool StartsLine;
};

std::vector<Word> wordsOf(StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 =
      Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Word> Words;
  clang::Token T{};
  while (T.isNot(tok::eof)) {
    Raw.LexFromRawLexer(T);
    Words.push_back({T.getKind(),
                     {Raw.getBufferLocation() - T.getLength(), T.getLength()},
                     T.isAtStartOfLine() || T.is(tok::eof)});
  }
  return Words;
}

std::string withoutOpenMP(StringRef Text) {
  std::string Result = Text.str();
  auto Put = [&](const Word &At, StringRef With) {
    for (size_t I = 0; I < At.Text.size(); ++I)
      if (char &C = Result[At.Text.begin() - Text.begin() + I];
          !StringRef("\\\r\n").contains(C) || At.Is == tok::string_literal)
        C = I < With.size() ? With[I] : C == '\n' ? C : ' ';
  };
  const std::vector<Word> Words = wordsOf(Text);
  for (llvm::ArrayRef<Word> Rest = Words; Rest.size() > 1;
       Rest = Rest.drop_front()) {
    size_t Blanks = 0;
    if (Rest.size() > 3 && Rest[0].Is == tok::hash && Rest[0].StartsLine &&
        Rest[1].Text == "pragma" && Rest[2].Text == "omp")
      Blanks =
          Rest.drop_front().take_until(std::mem_fn(&Word::StartsLine)).size() +
          1;
    else if (Rest.size() > 4 && Rest[0].Text == "_Pragma" &&
             Rest[2].Text.starts_with("\"omp ") && Rest[3].Is == tok::r_paren)
      Blanks = 4;
    else if (Rest[0].Text == "_OPENMP")
      Put(Rest[0], "_NO_OMP");
    // A macro makes a pragma of it, or it is an attribute's namespace.
    else if (Rest[0].Text == "omp" && !Rest[1].StartsLine &&
             (Rest[1].Is == tok::raw_identifier ||
              (Rest[1].Is == tok::coloncolon &&
               llvm::is_contained({"directive", "sequence"}, Rest[2].Text))))
      Put(Rest[0], "off");
    for (const Word &Each : Rest.take_front(Blanks))
      Put(Each, "");
    Rest = Rest.drop_front(Blanks > 0 ? Blanks - 1 : 0);
  }
  return Result;
}

class ChangedFile : public vfs::File {
public:
  ChangedFile(std::unique_ptr<File> Real, StringRef Text)
      : Real(std::move(Real)), Text(Text) {}
  llvm::ErrorOr<vfs::Status> status() override { return Real->status(); }
  llvm::ErrorOr<std::string> getName() override { return Real->getName(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &Name, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return Real->close(); }

private:
  std::unique_ptr<File> Real;
  StringRef Text;
};

class DormantFiles : public vfs::ProxyFileSystem {
public:
  DormantFiles(llvm::IntrusiveRefCntPtr<FileSystem> Real,
               std::map<std::string, std::string> &Changed)
      : ProxyFileSystem(std::move(Real)), Changed(Changed) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    // The compiler's and the C and C++ libraries' own headers need to know.
    static const llvm::Regex Own(
        "/lib/(clang|gcc)/|/include/(.*/)?(bits|c\\+\\+)/|/omp[^/]*\\.h$");
    static const llvm::Regex Spelled("_OPENMP|(^|[^_[:alnum:]])omp[ \t:\\\\]");
    auto File = ProxyFileSystem::openFileForRead(Path);
    llvm::SmallString<256> Real;
    if (!File || getRealPath(Path, Real) || Own.match(Real))
      return File;
    const auto Bytes = getUnderlyingFS().getBufferForFile(Path);
    if (!Bytes || !Spelled.match((*Bytes)->getBuffer()))
      return File;
    std::string Text = withoutOpenMP((*Bytes)->getBuffer());
    if (Text == (*Bytes)->getBuffer())
      return File;
    return std::make_unique<ChangedFile>(
        std::move(*File),
        Changed.try_emplace(Real.str().str(), std::move(Text)).first->second);
  }

private:
  std::map<std::string, std::string> &Changed;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withoutOpenMP(llvm::IntrusiveRefCntPtr<vfs::FileSystem> Real,
              std::map<std::string, std::string> &Changed) {
  return llvm::makeIntrusiveRefCnt<DormantFiles>(std::move(Real), Changed);
}

} // namespace looplift
