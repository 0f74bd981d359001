// Runs Clang on the file.
#include "Parse/Dormant.h"
#include "Regions.h"
#include "looplift/Frontend/Frontend.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/Options.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace looplift {
namespace {

/// What to do with a file once its pragmas are known. There is no AST if it was
/// only preprocessed.
using Use =
    llvm::function_ref<void(CompilerInstance &, TokenLogs &,
                            const std::vector<Pragma> &, const SourceText &)>;

/// A clause has to be able to name what a kernel uses, private or not.
class AccessInClauses : public ForwardingDiagnosticConsumer {
public:
  AccessInClauses(DiagnosticConsumer &Target,
                  const std::vector<Pragma> &Pragmas)
      : ForwardingDiagnosticConsumer(Target), Pragmas(Pragmas) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Drops = DiagnosticIDs::getDiagnosticSFINAEResponse(Info.getID()) ==
                  DiagnosticIDs::SFINAE_AccessControl &&
              llvm::any_of(Pragmas, [&](const Pragma &P) {
                const SourceManager &SM = Info.getSourceManager();
                const auto [File, At] =
                    SM.getDecomposedExpansionLoc(Info.getLocation());
                return File == SM.getFileID(SM.getExpansionLoc(P.Loc)) &&
                       P.Text.covers({At, At + 1});
              });
    HasDropped |= Drops;
    HasErrors |= !Drops && Level >= DiagnosticsEngine::Error;
    if (!Drops)
      ForwardingDiagnosticConsumer::HandleDiagnostic(Level, Info);
  }

  bool HasDropped = false, HasErrors = false;

private:
  const std::vector<Pragma> &Pragmas;
  bool Drops = false;
};

template <typename Base> class Action : public Base {
public:
  Action(SourceText Main, Use Then) : Main(std::move(Main)), Then(Then) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = this->getCompilerInstance();
    Tokens = std::make_unique<TokenLogs>(Compiler.getPreprocessor());
    collectPragmas(Compiler.getPreprocessor(), *Tokens, Pragmas);
    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    DiagnosticConsumer &Printer = *Engine.getClient();
    AccessInClauses Filter(Printer, Pragmas);
    Engine.setClient(&Filter, /*ShouldOwnClient=*/false);
    Base::ExecuteAction();
    Engine.setClient(&Printer, /*ShouldOwnClient=*/false);
    if (Filter.HasDropped && !Filter.HasErrors)
      Engine.Reset(/*soft=*/true);
    Then(Compiler, *Tokens, Pragmas, Main);
  }

  SourceText Main;
  Use Then;
  std::unique_ptr<TokenLogs> Tokens;
  std::vector<Pragma> Pragmas;
};

class Preprocessing : public PreprocessorFrontendAction {
protected:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.EnterMainSourceFile();
    for (Token T{}; T.isNot(tok::eof);)
      PP.Lex(T);
  }
};

auto cStrings(const std::vector<std::string> &Words) {
  return llvm::map_to_vector(Words, [](auto &Word) { return Word.c_str(); });
}

/// Keeps the flags that affect parsing and that Clang knows. The user's build
/// may be GCC's, and may already offload.
std::vector<std::string> parsingFlags(const std::vector<std::string> &Flags) {
  namespace options = driver::options;
  static const llvm::Regex Unwanted(
      "^(-M|-W([^p]|p[^,])|-pedantic|-f(no-)?(openmp-targets|offload|lto|"
      "sanitize|plugin|pass-plugin|profile|diagnostics)|--?offload|-Xopenmp|"
      "-Xarch|-Xcuda|-Xoffload|-mllvm|--?save-temps|-[cSE]$|-o|-fopenmp=|"
      "-x([A-Z]|host$)|-fast$)");
  const auto Words = cStrings(Flags);
  unsigned MissingAt = 0;
  unsigned Missing = 0;
  const llvm::opt::InputArgList Parsed = driver::getDriverOptTable().ParseArgs(
      Words, MissingAt, Missing, llvm::opt::Visibility(options::ClangOption));
  llvm::opt::ArgStringList Kept;
  for (const llvm::opt::Arg *A : Parsed) {
    const llvm::opt::Option Option = A->getOption();
    if (!Option.matches(options::OPT_UNKNOWN) &&
        !Option.matches(options::OPT_INPUT) &&
        !Option.hasFlag(options::Unsupported) &&
        !Option.hasFlag(options::LinkerInput) &&
        !Unwanted.match(Words[A->getIndex()]))
      A->render(Parsed, Kept);
  }
  return {Kept.begin(), Kept.end()};
}

std::vector<std::string> commandLine(const ParseInput &Input, bool WithOpenMP) {
  // What GCC 12 only warns about must not stop a translation.
  std::vector<std::string> Line{std::string(LOOPLIFT_LLVM_BINDIR) + "/clang",
                                "-fsyntax-only",
                                "-w",
                                "-Qunused-arguments",
                                "-Wno-implicit-function-declaration",
                                "-Wno-implicit-int",
                                "-Wno-int-conversion",
                                "-Wno-incompatible-function-pointer-types",
                                "-Wno-c++11-narrowing",
                                "-Wno-register"};
  if (WithOpenMP)
    Line.emplace_back("-fopenmp");
  llvm::append_range(Line, parsingFlags(Input.Flags));
  Line.emplace_back("--");
  Line.push_back(Input.Path);
  return Line;
}

/// Returns whether there was no error.
template <typename Stage>
bool runClang(const ParseInput &Input, bool WithOpenMP,
              llvm::raw_ostream &Diagnostics, Use Then,
              const Conversions &Converted = {}) {
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      Input.Dormant
          ? withoutOpenMP(llvm::vfs::createPhysicalFileSystem(), *Input.Dormant)
          : llvm::vfs::createPhysicalFileSystem());
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->pushOverlay(Memory);
  std::error_code Failure;
  if (!Input.Directory.empty())
    Failure = Files->setCurrentWorkingDirectory(Input.Directory);
  if (Input.Text)
    Memory->addFile(Input.Path, 0,
                    llvm::MemoryBuffer::getMemBufferCopy(Input.Text->bytes()));
  const auto Buffer = Files->getBufferForFile(Input.Path);
  if (Failure || !Buffer) {
    Diagnostics << "looplift: error: cannot read '" << Input.Path
                << "': " << (Failure ? Failure : Buffer.getError()).message()
                << '\n';
    return false;
  }
  SourceText Main = Input.Text
                        ? *Input.Text
                        : SourceText(Input.Path, (*Buffer)->getBuffer().str());

  auto Options = llvm::makeIntrusiveRefCnt<DiagnosticOptions>();
  Options->ShowColors = Diagnostics.colors_enabled() && Input.ShowsColors;
  Options->IgnoreWarnings = true;
  TextDiagnosticPrinter Printer(Diagnostics, Options.get());
  Printer.setPrefix("looplift");
  const std::vector<std::string> Line = commandLine(Input, WithOpenMP);
  CreateInvocationOptions Setup;
  Setup.Diags =
      CompilerInstance::createDiagnostics(Options.get(), &Printer, false);
  Setup.VFS = Files;
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(cStrings(Line), Setup);
  if (!Invocation || Setup.Diags->hasErrorOccurred()) {
    Diagnostics << "looplift: error: cannot parse '" << Input.Path
                << "' as C or C++ with these flags\n";
    return false;
  }
  Invocation->getFrontendOpts().DisableFree = false;
  for (const auto &[Header, Own] : Converted)
    Invocation->getPreprocessorOpts().addRemappedFile(
        Own.Original.path(),
        llvm::MemoryBuffer::getMemBufferCopy(Own.blanked(), Own.Original.path())
            .release());

  Printer.setPrefix("");
  CompilerInstance Compiler;
  Compiler.setInvocation(std::move(Invocation));
  Compiler.createDiagnostics(&Printer, /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(llvm::nulls());
  Compiler.createFileManager(Files);
  Action<Stage> Work(std::move(Main), Then);
  return Compiler.ExecuteAction(Work);
}

bool hasErrors(const CompilerInstance &Compiler) {
  return Compiler.getDiagnostics().hasErrorOccurred();
}

std::vector<std::string> inputsOf(CompilerInstance &Compiler) {
  const SourceManager &SM = Compiler.getSourceManager();
  std::set<std::string> Paths;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    if (const OptionalFileEntryRef File =
            Entry.getFile().getContentCache().OrigEntry) {
      llvm::SmallString<256> Path(File->getName());
      Compiler.getFileManager().makeAbsolutePath(Path);
      Paths.emplace(Path);
    }
  }
  return {Paths.begin(), Paths.end()};
}

/// Parses \p Input with OpenMP, and again if it has directives to set aside.
/// \p Then gets the last parse; its AST only if there was no error.
bool parseConverted(
    const ParseInput &Input, llvm::raw_ostream &Diagnostics,
    llvm::function_ref<void(CompilerInstance &, const ParsedUnit &)> Then) {
  Conversions Converted;
  bool IsFirst = true;
  bool IsDone = false;
  auto Continue = [&](CompilerInstance &Compiler, TokenLogs &Tokens,
                      const std::vector<Pragma> &Pragmas,
                      const SourceText &Main) {
    const ParsedUnit Parsed{
        Compiler.getASTContext(), Tokens, Pragmas, Input, Converted, Main};
    const bool MayConvert = Input.Adopts.FromOpenMP || !Pragmas.empty() ||
                            !Input.Others.Called.empty();
    if (std::exchange(IsFirst, false) && MayConvert && Tokens.hasOpenMP() &&
        !hasErrors(Compiler)) {
      Converted = findConversions(Parsed);
      if (llvm::any_of(Converted, [](const auto &Entry) {
            return !Entry.second.Directives.empty();
          }))
        return;
    }
    IsDone = true;
    Then(Compiler, Parsed);
  };
  return runClang<ASTFrontendAction>(Input, /*WithOpenMP=*/true, Diagnostics,
                                     Continue) &&
         (IsDone ||
          runClang<ASTFrontendAction>(Input, /*WithOpenMP=*/true, Diagnostics,
                                      Continue, Converted));
}

} // namespace

std::vector<Module> parse(const ParseInput &Input,
                          llvm::raw_ostream &Diagnostics) {
  // The translation is built with OpenMP, so see the code as that build will.
  std::string Messages;
  llvm::raw_string_ostream Held(Messages);
  Held.enable_colors(true);
  bool HasWork = false;
  std::vector<Module> Result;
  auto Untouched = [&](const SourceText &Main) {
    Result.clear();
    Result.emplace_back().Source = Main;
  };
  bool Parsed = parseConverted(
      Input, Held, [&](CompilerInstance &Compiler, const ParsedUnit &Unit) {
        HasWork = !Unit.Pragmas.empty() || !Input.Others.Called.empty() ||
                  Input.Adopts.any() || Input.IsForRanks;
        if (HasWork && !hasErrors(Compiler))
          Result = findRegions(Unit);
        else
          Untouched(Unit.Text);
      });
  // A file with nothing to translate only has to compile as it always has.
  if (!Parsed && !HasWork)
    Parsed = runClang<ASTFrontendAction>(
        Input, /*WithOpenMP=*/false, Diagnostics,
        [&](CompilerInstance &, TokenLogs &, const std::vector<Pragma> &,
            const SourceText &Main) { Untouched(Main); });
  else
    Diagnostics << Messages;
  if (!Parsed)
    Result.clear();
  return Result;
}

FileCalls summarize(const ParseInput &Input, bool Parses) {
  FileCalls Result;
  Result.LacksInput = true;
  auto Note = [&](CompilerInstance &Compiler,
                  const std::vector<Pragma> &Pragmas) {
    Result.Inputs = inputsOf(Compiler);
    Result.LacksInput = Compiler.getDiagnostics().hasFatalErrorOccurred();
    Result.HasRegions = llvm::any_of(
        Pragmas, [](const Pragma &P) { return P.In && P.opensRegion(); });
  };
  llvm::raw_null_ostream Unheard;
  if (Parses)
    parseConverted(Input, Unheard,
                   [&](CompilerInstance &Compiler, const ParsedUnit &Unit) {
                     Note(Compiler, Unit.Pragmas);
                     if (!hasErrors(Compiler))
                       findCalls(Unit, Result);
                   });
  else
    runClang<Preprocessing>(
        Input, /*WithOpenMP=*/true, Unheard,
        [&](CompilerInstance &Compiler, TokenLogs &,
            const std::vector<Pragma> &Pragmas,
            const SourceText &) { Note(Compiler, Pragmas); });
  Result.IsParsed = Parses;
  return Result;
}

} // namespace looplift
