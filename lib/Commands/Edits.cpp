#include "Edits.h"
#include "looplift/Project/Annotate.h"
#include "looplift/Project/OpaqueHeader.h"
#include "looplift/Report/Survey.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/Paths.h"
#include "looplift/Support/TemporaryFolder.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include <map>
#include <set>

using namespace llvm;

namespace looplift {
namespace {

/// The contents of files, by their real paths.
using Texts = std::map<std::string, std::string>;
using SourceResults = std::vector<SourceResult>;

/// \p Text after a line marker, whose flag 3 means a system header.
std::string asSystemHeader(StringRef Path, StringRef Text) {
  Text.consume_front(ByteOrderMark);
  std::string Result = "# 1 \"";
  raw_string_ostream(Result).write_escaped(Path) << "\" 3\n" << Text;
  return Result;
}

/// The files and lines of the kernels in \p Result, in order.
std::vector<std::pair<std::string, unsigned>>
kernelsOf(const SourceJob &Job, const Translation &Result) {
  std::vector<std::pair<std::string, unsigned>> Places;
  const Survey Found =
      surveyOf(SourceReport{Job.Path, Job.Directory, Result.ExplanationJSON});
  for (const SurveyedLoop &Loop : Found.Loops)
    if (Loop.IsKernel)
      Places.emplace_back(Loop.Path, Loop.Line);
  return Places;
}

class EditPlanner {
public:
  EditPlanner(const Batch &All, const Ownership &Own, bool Annotates)
      : All(All), Sources(All.Files.Sources), Own(Own), Annotates(Annotates),
        Results(Sources.size()), Wanted(Sources.size()) {
    for (const SourceJob &Job : Sources)
      SourcePaths.insert(realPath(pathOf(Job)));
  }

  Expected<std::vector<FileEdit>> run() {
    if (Error Failure = translateOwnFiles())
      return Failure;
    if (Error Failure = reportResults(Results))
      return Failure;
    for (const auto &[Path, Unused] : AsSystemHeaders)
      reportWarning("'" + Path + "' is not edited, so its loops are not " +
                    "offloaded: " + Own.whyForeign(Path));
    if (Error Failure = merge())
      return Failure;
    if (Error Failure = Annotates ? Error::success() : checkOtherIncluders())
      return Failure;
    std::vector<FileEdit> Edits;
    for (const auto &[Path, By] : FirstWantedBy)
      Edits.push_back({Path, Originals.at(Path), Wanted[By].at(Path)});
    return Edits;
  }

private:
  /// Translates the sources at \p Which as if headers held \p Substitutes.
  Expected<SourceResults> translateWith(ArrayRef<size_t> Which,
                                        const Texts &Substitutes) const {
    auto Jobs = map_to_vector<0>(Which, [&](size_t I) { return Sources[I]; });
    if (Substitutes.empty())
      return translateEach(Jobs, All);
    return withTemporaryFolder<SourceResults>(
        [&](const std::string &Folder) -> Expected<SourceResults> {
          unsigned Count = 0;
          for (const auto &[Path, Text] : Substitutes) {
            const std::string Copy = Folder + "/" + std::to_string(++Count);
            if (Error Failure = writeFile(Copy, Text))
              return Failure;
            for (SourceJob &Job : Jobs)
              append(Job.Flags,
                     {"-Xclang", "-remap-file", "-Xclang", Path + ";" + Copy});
          }
          return translateEach(Jobs, All);
        });
  }

  /// Fails if the file is no longer what the translations were made from.
  Expected<StringRef> original(const std::string &Path) {
    if (const auto Known = Originals.find(Path); Known != Originals.end())
      return Known->second;
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (sys::fs::file_status Status;
        !sys::fs::status(Path, Status) &&
        Status.getLastModificationTime() > Start &&
        Status.getLastModificationTime() <= std::chrono::system_clock::now())
      return failure("'" + Path + "' changed while it was being translated");
    return Originals[Path] = std::move(*Text);
  }

  /// The files that \p Result changes, for the source at \p I.
  Expected<Texts> changesOf(size_t I, const Translation &Result) {
    Texts Written;
    std::map<std::string, std::vector<Annotation>> Pragmas;
    if (Annotates) {
      for (const Annotation &Each : Result.Annotations)
        Pragmas[Each.Path].push_back(Each);
    } else {
      Written[realPath(pathOf(Sources[I]))] = Result.Text;
      for (const TranslatedHeader &Header : Result.Headers)
        Written[Header.Path] = Header.Text;
    }
    for (const auto &[Path, Some] : Pragmas) {
      Expected<StringRef> Old = original(Path);
      if (!Old)
        return Old.takeError();
      if (Error Failure = annotate(*Old, Some).moveInto(Written[Path]))
        return Failure;
    }
    Texts Changed;
    for (auto &[Path, Text] : Written) {
      Expected<StringRef> Old = original(Path);
      if (!Old)
        return Old.takeError();
      if (*Old != Text)
        Changed[Path] = std::move(Text);
    }
    return Changed;
  }

  /// Returns whether the source at \p I wants to change a foreign header. A
  /// translation relies on those of its headers, so it has to be made again.
  Expected<bool> hideForeignHeaders(size_t I, const Texts &AlreadyHidden) {
    bool Found = false;
    for (const auto &[Path, Unused] : Wanted[I]) {
      const std::string Why = Own.whyForeign(Path);
      if (Why.empty() || SourcePaths.contains(Path))
        continue;
      if (AlreadyHidden.contains(Path))
        return failure("cannot translate '" + Sources[I].Path +
                       "' without editing '" + Path + "', and " + Why);
      AsSystemHeaders[Path] = asSystemHeader(Path, Originals.at(Path));
      Found = true;
    }
    return Found;
  }

  Error translateOwnFiles() {
    for (auto Waiting = to_vector(seq<size_t>(Sources.size()));
         !Waiting.empty();) {
      const auto Which = std::exchange(Waiting, {});
      const Texts Hidden = AsSystemHeaders;
      Expected<SourceResults> Made = translateWith(Which, Hidden);
      if (!Made)
        return Made.takeError();
      for (auto [I, Each] : zip_equal(Which, *Made)) {
        Results[I] = std::move(Each);
        if (!Results[I].Result)
          continue;
        if (Error Failure =
                changesOf(I, *Results[I].Result).moveInto(Wanted[I]))
          return Failure;
        Expected<bool> Again = hideForeignHeaders(I, Hidden);
        if (!Again)
          return Again.takeError();
        if (*Again)
          Waiting.push_back(I);
      }
    }
    return Error::success();
  }

  Error disagreement(const std::string &Header, size_t Other) const {
    return failure("'" + Sources[FirstWantedBy.at(Header)].Path + "' and '" +
                   Sources[Other].Path + "' need different translations of '" +
                   Header + "'; 'looplift cc' gives each source its own");
  }

  Error merge() {
    for (const auto &[I, Changed] : enumerate(Wanted))
      for (const auto &[Path, Text] : Changed)
        if (const size_t First =
                FirstWantedBy.try_emplace(Path, I).first->second;
            Wanted[First].at(Path) != Text)
          return disagreement(Path, I);
    return Error::success();
  }

  /// Stand-ins for the headers that have translated functions.
  Texts opaqueHeaders() const {
    Texts Result;
    for (const auto &[Path, By] : FirstWantedBy) {
      if (Path == realPath(pathOf(Sources[By])))
        continue;
      const std::string &Old = Originals.at(Path);
      if (std::string Text =
              opaqueHeader(Path, Old, Sources[By], *Results[By].Result);
          Text != Old)
        Result[Path] = std::move(Text);
    }
    return Result;
  }

  /// Those of \p Which that lose a kernel once they see \p Headers.
  Expected<std::vector<size_t>> upsetBy(ArrayRef<size_t> Which,
                                        const Texts &Headers) const {
    Texts Substitutes = AsSystemHeaders;
    Substitutes.insert(Headers.begin(), Headers.end());
    Expected<SourceResults> Made = translateWith(Which, Substitutes);
    if (!Made)
      return Made.takeError();
    std::vector<size_t> Upset;
    for (const auto &[I, Each] : zip_equal(Which, *Made))
      if (!Each.Result ||
          !std::ranges::includes(kernelsOf(Sources[I], *Each.Result),
                                 kernelsOf(Sources[I], *Results[I].Result)))
        Upset.push_back(I);
    return Upset;
  }

  /// A function of a header that one source translates still serves the host
  /// code of the others, but their kernels can no longer call it.
  Error checkOtherIncluders() const {
    std::map<Texts, std::vector<size_t>> Groups;
    const Texts Opaque = opaqueHeaders();
    for (const auto &[I, Each] : enumerate(Results)) {
      Texts Headers = Opaque;
      for (const auto &[Path, Unused] : Wanted[I])
        Headers.erase(Path);
      if (Each.Result->Kernels != 0 && !Headers.empty())
        Groups[std::move(Headers)].push_back(I);
    }
    for (const auto &[Headers, Which] : Groups) {
      std::vector<size_t> Upset;
      if (Error Failure = upsetBy(Which, Headers).moveInto(Upset))
        return Failure;
      if (!Upset.empty())
        return blameHeader(Upset.front(), Headers);
    }
    return Error::success();
  }

  /// The error for the first of \p Headers that upsets the source at \p I.
  Error blameHeader(size_t I, const Texts &Headers) const {
    Texts Some;
    for (const auto &Header : drop_end(Headers)) {
      Some.insert(Header);
      Expected<std::vector<size_t>> Upset = upsetBy(I, Some);
      if (!Upset)
        return Upset.takeError();
      if (!Upset->empty())
        return disagreement(Header.first, I);
    }
    return disagreement(Headers.rbegin()->first, I);
  }

  const Batch &All;
  ArrayRef<SourceJob> Sources;
  const Ownership &Own;
  bool Annotates;
  sys::TimePoint<> Start = std::chrono::system_clock::now();
  std::set<std::string> SourcePaths;
  /// These two have an entry for each source.
  SourceResults Results;
  std::vector<Texts> Wanted;
  Texts Originals, AsSystemHeaders;
  std::map<std::string, size_t> FirstWantedBy;
};

} // namespace

Expected<std::vector<FileEdit>>
planEdits(const Batch &All, const Ownership &Own, bool Annotates) {
  return EditPlanner(All, Own, Annotates).run();
}

} // namespace looplift
