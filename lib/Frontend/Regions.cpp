#include "Regions.h"
#include "Facts/CallGraph.h"
#include "Facts/HeapOrigins.h"
#include "Facts/Inlining.h"
#include "Facts/Instances.h"
#include "Facts/Sharing.h"
#include "Infer/Inference.h"
#include "Lower/Lower.h"
#include "Syntax/Errno.h"
#include "Syntax/ExitHandlers.h"
#include "Syntax/Mpi.h"
#include "Syntax/OpenMPSyntax.h"
#include "llvm/ADT/DenseSet.h"

namespace looplift {
namespace {

using clang::FunctionDecl;

std::unique_ptr<Region> unsupported(std::string Name, unsigned At,
                                    std::string Why) {
  auto R = std::make_unique<Region>();
  R->Name = std::move(Name);
  R->At = At;
  R->Unsupported = {std::move(Why)};
  R->number();
  return R;
}

/// Declaring a global for the device changes how every region has to map it.
void markLinkedGlobals(std::vector<Module> &Files) {
  llvm::StringSet<> Linked;
  for (const bool Marks : {false, true})
    for (const Module &File : Files)
      for (const std::unique_ptr<Region> &R : File.Regions)
        for (Variable &V : R->variables())
          if (Marks)
            V.IsLinked = V.IsGlobal && Linked.contains(V.Name);
          else if (V.OnDevice && !V.OnDevice->IsConstant)
            Linked.insert(V.Name);
}

/// One inclusion of a file, and what is lowered from it.
struct Source {
  Source(const ParsedUnit &Parsed, const TokenLog &Tokens,
         const std::vector<Pragma> &All, CallGraph &Calls)
      : File(Parsed.Context, Tokens, Pragmas, Calls, Result) {
    llvm::copy_if(All, std::back_inserter(Pragmas),
                  [&](const Pragma &P) { return P.In == &Tokens; });
    Result.Source = Parsed.Text;
    Result.HasFingerprints = Parsed.Input.WantsFingerprints;
    Tokens.describeFile(Result);
    if (const auto Own = Parsed.Converted.find(Result.HeaderPath);
        Own != Parsed.Converted.end()) {
      File.Converted = &Own->second;
      Result.Source = Own->second.Original;
      Result.Converted = Own->second.Directives;
    }
    for (const char *Macro : {"_GLIBCXX_ASSERTIONS", "_GLIBCXX_DEBUG"})
      File.HasCheckedLibrary |=
          Parsed.Context.Idents.get(Macro).hasMacroDefinition();
    for (const auto &[Path, At] : Parsed.Input.RowUsers)
      if (Path == Result.HeaderPath)
        File.RowUsers.push_back(At);
    Result.MpiDeclaredAt = whereMpiIsDeclared(File);
    Uses = collectUsage(File);
    Uses.ReadsMathErrors |= Parsed.Input.Others.ReadsMathErrors;
    Uses.HasExitHandlers |= Parsed.Input.Others.HasExitHandlers;
    if (Parsed.Input.IsForRanks)
      Result.Warnings = findRepeatedCalls(File, Uses);
    Written = findSites(File, Pragmas, Uses.Functions);
  }

  /// Whether \p Site is in a region other than its own.
  bool isInRegion(const RegionSite &Site) const {
    return llvm::any_of(Written, [&](const auto &Entry) {
      const RegionSite &Outer = Entry.second;
      return Entry.first->opensRegion() && Outer.Function == Site.Function &&
             Outer.Text.covers(Site.Text) &&
             (Entry.first < Site.Marker || !Site.Marker->opensRegion());
    });
  }

  /// Calls \p Visit on \p Site, or on its like in each instantiation.
  void forEachInstance(const RegionSite &Site,
                       llvm::function_ref<void(const RegionSite &)> Visit) {
    if (!Site.Function->isDependentContext()) {
      Visit(Site);
      return;
    }
    const std::vector<const FunctionDecl *> Functions =
        instantiationsOf(*Site.Function, Uses.Functions);
    for (const bool IsGeneral : {false, true})
      for (const FunctionDecl *F : Functions) {
        Sites Found = findSitesIn(File, Pragmas, *F);
        // 'if constexpr' may have discarded it.
        if ((Site.Marker && !Found.contains(Site.Marker)) ||
            (IsGeneral &&
             (Functions.size() == 1 || !hasIntegerParameter(*F))) ||
            File.Context.getDiagnostics().hasErrorOccurred())
          continue;
        RegionSite Own = Site.Marker ? Found[Site.Marker] : bodyOf(*F);
        Own.In = describeInstance(*F, Functions);
        Own.In->IsGeneral = IsGeneral;
        Own.IsOnlyInstance = Functions.size() == 1;
        Visit(Own);
      }
  }

  RegionSite bodyOf(const FunctionDecl &F) const {
    RegionSite Site;
    Site.Function = &F;
    Site.Block = llvm::cast<clang::CompoundStmt>(F.getBody());
    Site.Statements.assign(Site.Block->body_begin(), Site.Block->body_end());
    Site.Text = {File.Tokens.offset(Site.Block->getLBracLoc()),
                 File.Tokens.offset(Site.Block->getRBracLoc())};
    for (const auto &[P, Inner] : Written)
      if (P->opensRegion() && keyOf(*Inner.Function) == keyOf(F))
        Site.Nested.push_back(Inner.Text);
    return Site;
  }

  std::vector<Pragma> Pragmas;
  Module Result;
  ParsedFile File;
  Usage Uses;
  Sites Written;
};

/// One source file with its headers.
class Unit {
public:
  Unit(const ParsedUnit &Parsed, const std::vector<Pragma> &Pragmas)
      : Parsed(Parsed), Context(Parsed.Context), Tokens(Parsed.Tokens),
        Pragmas(Pragmas), Others(Parsed.Input.Others),
        Calls(Context, Pragmas, Others) {
    Calls.Stated.resolve(Context, Pragmas);
    const auto &PointedTo = sourceOf(Tokens.main()).Uses.PointedTo;
    Calls.PointedTo.assign(PointedTo.begin(), PointedTo.end());
    std::ranges::sort(Calls.PointedTo, {}, [](const FunctionDecl *F) {
      return F->getLocation().getRawEncoding();
    });
    for (const Pragma &P : Pragmas)
      if (P.In)
        sourceOf(*P.In);
  }

  Conversions convert() {
    Conversions Result;
    const bool TakesAll = Parsed.Input.Adopts.FromOpenMP;
    llvm::StringSet<> Called;
    if (!TakesAll) {
      forEachRegion([&](Source &, const RegionSite &Site) { reachFrom(Site); });
      reachFromOtherFiles();
      for (const auto &[F, Runs] : Reached)
        if (F->getBody())
          Called.insert(keyOf(*F));
    }
    for (const FunctionDecl *F : Sources.front().Uses.AllFunctions)
      if (const TokenLog *Log = Tokens.of(F->getBody()->getBeginLoc());
          Log && findUnder(F->getBody(), llvm::IsaPred<OMPDirective>))
        if (const Source &In = sourceOf(*Log);
            !Result.contains(In.Result.HeaderPath)) {
          auto IsUnderRegion = [&](const FunctionDecl &Own, unsigned At) {
            return Called.contains(keyOf(Own)) ||
                   llvm::any_of(In.Written, [&](const auto &Entry) {
                     const auto &[P, Site] = Entry;
                     return P->opensRegion() && P->Text.End <= At &&
                            At < Site.Text.End;
                   });
          };
          Result[In.Result.HeaderPath] =
              convertOpenMP(In.File, In.Uses, Parsed.Input.Learnt,
                            TakesAll ? ConstructTest() : IsUnderRegion);
        }
    return Result;
  }

  /// Set if nothing may be inferred: where, and why.
  std::optional<Diagnostic> whyNotAdopted() {
    const clang::Stmt *Own = findOwnMapping(Sources.front().Uses);
    if (!Own && Others.MapsData.empty())
      return std::nullopt;
    return Diagnostic{Diagnostic::Level::Warning,
                      Own ? Tokens.main().offset(Own->getBeginLoc()) : 0,
                      "no region is inferred: " +
                          (Own ? "this file" : quote(Others.MapsData)) +
                          " keeps data on a device by directives of its own"};
  }

  void asWritten(llvm::function_ref<void(const WrittenUnit &)> Use) {
    auto FileOf = [&](const TokenLog &Log) {
      const Source &In = sourceOf(Log);
      return WrittenFile{In.File, In.Written};
    };
    if (!failed())
      Use({Tokens, Calls, Sources.front().Uses, FileOf, Others,
           Parsed.Input.Adopts, Parsed.Input.Learnt});
  }

  std::vector<Module> lower() {
    // The size of a block may differ between ranks.
    Heap.emplace(Sources.front().Uses, Calls, Others,
                 Parsed.Input.Adopts.any() && !Parsed.Input.IsForRanks);
    // A header may have nothing else that needs a module.
    for (const FunctionDecl *F : Sources.front().Uses.AllFunctions)
      if (const TokenLog *Log = Tokens.of(F->getBody()->getBeginLoc());
          Log && Parsed.Converted.contains(Log->headerPath()))
        sourceOf(*Log);
    for (Source &In : Sources)
      In.File.Heap = &*Heap;
    forEachRegion([&](Source &In, const RegionSite &Site) {
      In.Result.Regions.push_back(lowerRegion(In.File, In.Uses, Site));
      reachFrom(Site);
    });
    Source &Main = Sources.front();
    checkInlined(Main.File, Main.Uses, Parsed.Input.Inlined);
    if (failed())
      return {};
    for (Source &In : Sources)
      noteOtherPragmas(In);
    Main.Result.Inlinings = findInlinings(Main.File, Main.Uses, Tokens);
    lowerFunctions();
    const bool MayShare = !Parsed.Input.IsForRanks &&
                          mayShareMemory(Context, Sources.front().Uses);
    std::vector<Module> Result;
    for (Source &In : Sources)
      Result.emplace_back(std::move(In.Result)).MayShareMemory = MayShare;
    noteSystemHeaders(Result.front());
    markLinkedGlobals(Result);
    return Result;
  }

  void summarize(FileCalls &Into) {
    forEachRegion([&](Source &, const RegionSite &Site) { reachFrom(Site); });
    Into.ReadsMathErrors =
        readsMathErrors(Sources.front().Uses.AllFunctions, /*OfCallees=*/true);
    Into.HasExitHandlers = Sources.front().Uses.HasExitHandlers;
    Into.ExitsInLoop = exitsInLoop(Sources.front().Uses);
    Into.FromRegions = Calls.outgoing(Reached);
    for (const FunctionDecl *F : Calls.exported()) {
      CallGraph::Reached Own;
      Calls.reach(F->getBody(), Frequency::Once, Own);
      Into.Functions[Calls.symbolOf(*F)] = Calls.outgoing(Own);
    }
  }

private:
  bool failed() const { return Context.getDiagnostics().hasErrorOccurred(); }

  Source &sourceOf(const TokenLog &Log) {
    for (Source &In : Sources)
      if (&In.File.Tokens == &Log)
        return In;
    Source &New = Sources.emplace_back(Parsed, Log, Pragmas, Calls);
    New.File.Heap = Heap ? &*Heap : nullptr;
    return New;
  }

  void
  forEachRegion(llvm::function_ref<void(Source &, const RegionSite &)> Visit) {
    if (failed())
      return;
    for (Source &In : Sources)
      for (const auto &[P, Site] : In.Written)
        // A region inside another is part of it.
        if (P->opensRegion() && !In.isInRegion(Site))
          In.forEachInstance(Site,
                             [&](const RegionSite &Own) { Visit(In, Own); });
  }

  void reachFrom(const RegionSite &Site) {
    for (const clang::Stmt *S : Site.Statements)
      Calls.reach(S, Frequency::Once, Reached);
  }

  /// Returns the functions that regions in those files call.
  llvm::DenseSet<const FunctionDecl *> reachFromOtherFiles() {
    llvm::DenseSet<const FunctionDecl *> Exported;
    if (!Others.Called.empty())
      for (const FunctionDecl *F : Calls.exported())
        if (const auto Found = Others.Called.find(Calls.symbolOf(*F));
            Found != Others.Called.end()) {
          Exported.insert(F);
          Reached[F] = std::max(Reached[F], Found->second);
          Calls.reach(F->getBody(), Found->second, Reached);
        }
    return Exported;
  }

  void lowerFunctions() {
    const llvm::DenseSet<const FunctionDecl *> Exported = reachFromOtherFiles();
    llvm::StringSet<> Done;
    for (const auto &[F, Runs] : Reached) {
      const TokenLog *Log = isa_and_present<clang::CompoundStmt>(F->getBody())
                                ? Tokens.of(F->getBody()->getBeginLoc())
                                : nullptr;
      if (!Log || (!Exported.contains(F) && !Calls.hasWork(*F)) ||
          !Done.insert(keyOf(*F)).second)
        continue;
      Source &In = sourceOf(*Log);
      const auto Written =
          llvm::find_if(In.Uses.Functions, [&, F = F](auto *W) {
            return keyOf(*W) == keyOf(*F) && !isInstantiation(*W);
          });
      if (Written == In.Uses.Functions.end())
        continue;
      const Function Shared =
          describeCallee(**Written, In.File, In.Uses, Tokens.isRepeated(*Log));
      In.forEachInstance(In.bodyOf(**Written), [&](const RegionSite &Site) {
        Function &Own =
            In.Result.Regions.emplace_back(lowerRegion(In.File, In.Uses, Site))
                ->BodyOf.emplace(Shared);
        Own.Runs = Reached.lookup(Site.Function);
        if (Exported.contains(Site.Function))
          Own.Symbol = Calls.symbolOf(*Site.Function);
      });
    }
  }

  /// Lists the text to leave out, and the pragmas that lead to nothing.
  static void noteOtherPragmas(Source &In) {
    const TokenLog &Log = In.File.Tokens;
    Module &Result = In.Result;
    for (const Pragma &P : In.Pragmas)
      // A macro that gives code as well as the pragma has to stay.
      if (!P.Inferred &&
          (P.NextToken == 0 ||
           Log.text(0, P.NextToken - 1).End <= P.Text.Begin) &&
          (P.NextToken == Log.size() ||
           P.Text.End <= Log.text(P.NextToken, P.NextToken).Begin))
        Result.Pragmas.push_back(P.Text);
    for (const ConvertedDirective &Each : Result.Converted)
      if (Each.Is != ConvertedDirective::Kind::Prefix &&
          !llvm::is_contained(Result.Pragmas, Each.Directive))
        Result.Pragmas.push_back(Each.Directive);
    llvm::sort(Result.Pragmas,
               [](Span A, Span B) { return A.Begin < B.Begin; });
    for (const auto &[P, Site] : In.Written) {
      const unsigned At = Log.offset(P->Loc);
      if (In.isInRegion(Site))
        continue;
      if (P->Is == Pragma::Kind::Parallel)
        Result.Warnings.push_back(
            {Diagnostic::Level::Warning,
             Site.Text.Begin,
             "loop stays on the host: it is in no region",
             {{At, "add '#pragma looplift offload' here or further out"}},
             true});
      // Other source files may well use a header's template.
      else if (P->opensRegion() && Result.HeaderPath.empty() &&
               Site.Function->isDependentContext() &&
               instantiationsOf(*Site.Function, In.Uses.Functions).empty())
        Result.Regions.push_back(unsupported(
            Site.Function->getNameAsString() + ":" +
                std::to_string(Result.Source.line(At)),
            At, "it is in a template that this file does not instantiate"));
    }
  }

  void noteSystemHeaders(Module &Main) {
    for (const Pragma &P : Pragmas) {
      if (P.In || !P.opensRegion())
        continue;
      const clang::PresumedLoc Where =
          Context.getSourceManager().getPresumedLoc(P.Loc);
      const std::string Name =
          Where.getFilename() + (":" + std::to_string(Where.getLine()));
      Main.Regions.push_back(
          unsupported(Name, Tokens.main().offset(P.Loc),
                      "it is in a system header (" + Name +
                          "); name its folder with -I, not -isystem"));
    }
  }

  const ParsedUnit &Parsed;
  clang::ASTContext &Context;
  TokenLogs &Tokens;
  const std::vector<Pragma> &Pragmas;
  const CrossTUInfo &Others;
  CallGraph Calls;
  std::optional<HeapOrigins> Heap;
  std::deque<Source> Sources;
  CallGraph::Reached Reached;
};

} // namespace

Conversions findConversions(const ParsedUnit &Parsed) {
  return Unit(Parsed, Parsed.Pragmas).convert();
}

/// Whether the file is a translation: they all start with one of these.
static bool hasOurHelpers(const clang::ASTContext &Context) {
  return llvm::any_of(std::array{"looplift_gains", "looplift_kept3",
                                 "looplift_span", "looplift_data"},
                      [&](const char *Name) {
                        return Context.Idents.find(Name) !=
                               Context.Idents.end();
                      });
}

std::vector<Module> findRegions(const ParsedUnit &Parsed) {
  Unit Written(Parsed, Parsed.Pragmas);
  if (!Parsed.Input.Adopts.any() || hasOurHelpers(Parsed.Context))
    return Written.lower();
  if (std::optional<Diagnostic> Why = Written.whyNotAdopted()) {
    std::vector<Module> Result = Written.lower();
    if (!Result.empty())
      Result.front().Warnings.push_back(std::move(*Why));
    return Result;
  }
  std::vector<Pragma> All;
  Written.asWritten([&](const WrittenUnit &Own) { All = inferRegions(Own); });
  if (All.empty())
    return Written.lower();
  // An end comes before whatever starts at the next statement.
  llvm::append_range(All, Parsed.Pragmas);
  llvm::stable_sort(All, [](const Pragma &A, const Pragma &B) {
    return std::pair(A.NextToken, A.Is != Pragma::Kind::EndScop) <
           std::pair(B.NextToken, B.Is != Pragma::Kind::EndScop);
  });
  return Unit(Parsed, All).lower();
}

void findCalls(const ParsedUnit &Parsed, FileCalls &Into) {
  Unit Written(Parsed, Parsed.Pragmas);
  Written.summarize(Into);
  if (!Parsed.Input.Adopts.any())
    return;
  Into.MapsData = hasOurHelpers(Parsed.Context) || Written.whyNotAdopted();
  Written.asWritten(
      [&](const WrittenUnit &Own) { summarizeInference(Own, Into); });
}

} // namespace looplift
