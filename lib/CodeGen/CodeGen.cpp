// A whole file: its regions, and what they need outside them.
#include "DataRegions.h"
#include "Helpers.h"
#include "llvm/Support/Path.h"

namespace looplift {

static void generateRegion(const RegionContext &In, const RegionPlan &Plan,
                           Edits &Text) {
  for (const DataRegion &R : Plan.Data.DataRegions) {
    for (const KernelLaunch &L : R.Launches)
      forEach<Branch>(L.Of->loop(), [&](const Stmt &, const Branch &B) {
        if (!B.Dead.empty() && R.launchesKernels())
          Text.wrap(B.Dead, "{ /* This never runs. */ }");
      });
    generateDataRegion({In, R}, Text);
  }
  if (Plan.Data.Kept)
    generateManagerCalls(In, *Plan.Data.Kept, Text);
  Code Start;
  for (const Variable &V : In.Of.variables())
    if (V.StartOf && freeNames(Text.of(In.Of.Text)).contains(V.Name))
      Start +=
          format("__typeof__({0}) const {1} = {0};", V.StartOf->Name, V.Name);
  if (llvm::any_of(Plan.Data.DataRegions,
                   std::mem_fn(&DataRegion::TestsAtRegionStart)))
    Start +=
        {"int looplift_alike;",
         withSubobjects(In, "looplift_alike = " + toC(In.Of.Assumes) + ";")};
  if (!Start.empty())
    Text.wrap(In.Of.Text, block({Start, hole()}));
}

/// Declares the globals that the kernels' called functions use.
static void declareGlobals(const FilePlan &File, Edits &Text) {
  std::set<std::pair<std::string, unsigned>> Done;
  for (const RegionPlan &Plan : File.Regions)
    for (const Kernel &K : Plan.Kernels.Kernels)
      forEach<MemberRef>(K.loop(), [&](const Stmt &, const MemberRef &M) {
        const std::optional<DeviceGlobal> &How = M.Named->OnDevice;
        if (!M.Steps.empty() || !How)
          return;
        const std::string &Name = How->Name.empty() ? M.Named->Name : How->Name;
        if (!Done.emplace(Name, How->Name.empty() ? 0 : How->Beside.Begin)
                 .second)
          return;
        Code Directive = format("#pragma omp declare target{0}({1})",
                                How->IsConstant ? "" : " link", Name);
        if (How->IsForClangOnly)
          Directive = forClang(Directive);
        Text.wrap(How->Beside, How->GoesBefore ? Code{Directive, hole()}
                                               : Code{hole(), Directive});
      });
}

/// Keeps the linker from taking an untranslated function for a translated one.
static void renameFunctions(const FilePlan &File, Probes Probing, Edits &Text) {
  std::set<unsigned> Done;
  for (const RegionPlan &Plan : File.Regions)
    if (const std::optional<Function> &F = Plan.Of->BodyOf;
        F && Plan.Data.Kept && F->RenameAt && Done.insert(*F->RenameAt).second)
      Text.replace({*F->RenameAt, *F->RenameAt},
                   format("__attribute__((abi_tag(\"looplift{0}\"))) ",
                          Probing >= Probes::Events ? "_instrumented" : ""));
}

/// Gives back what is needed of the directives that no kernel has replaced.
static void restoreDirectives(const FilePlan &File, Edits &Text) {
  for (const ConvertedDirective &Each : llvm::reverse(File.Of->Converted))
    if (Each.Is == ConvertedDirective::Kind::Prefix)
      Text.wrap(Each.Statement, {hole(), "}", "{"});
    else if (!Each.OnHost.empty() &&
             llvm::none_of(File.Regions, [&](const RegionPlan &Plan) {
               return llvm::any_of(Plan.Kernels.Kernels, [&](const Kernel &K) {
                 return K.loop().spelling().Text.covers(Each.Statement);
               });
             }))
      Text.wrap(Each.Statement, {Each.OnHost, hole()});
}

static Span allOf(const Module &File) {
  return {0, static_cast<unsigned>(File.Source.bytes().size())};
}

std::string regionText(const Module &File, const RegionPlan &Plan) {
  Edits Text;
  generateRegion({File, *Plan.Of, Text}, Plan, Text);
  const FilePlan Alone{&File, {}};
  FileCode Result{Alone, {}, Text.of(allOf(File))};
  applyWorkarounds(Result);
  return printCode(Result);
}

/// The instantiations of one region.
static void generateInstances(const Module &File,
                              llvm::ArrayRef<RegionPlan> Plans, Probes Probing,
                              Edits &Text) {
  std::vector<std::pair<std::string, std::vector<const RegionPlan *>>> Groups;
  for (const RegionPlan &Plan : Plans) {
    const std::string Own = Plans.size() == 1 ? "" : regionText(File, Plan);
    auto Same =
        llvm::find_if(Groups, [&](const auto &G) { return G.first == Own; });
    (Same == Groups.end()
         ? Groups.emplace_back(Own, std::vector<const RegionPlan *>{})
         : *Same)
        .second.push_back(&Plan);
  }
  // The group that cannot be tested for, or else the last, is the 'else'.
  std::stable_partition(Groups.begin(), Groups.end(), [](const auto &G) {
    return llvm::all_of(G.second, [](const RegionPlan *P) {
      return P->Of->In && !P->Of->In->Test.empty();
    });
  });
  const Span Whole = Plans.front().Of->Text;
  Code Branches;
  for (const auto &[Own, Members] : llvm::drop_end(Groups)) {
    std::vector<std::string> Tests;
    for (const RegionPlan *Plan : Members)
      Tests.push_back(Members.size() == 1 ? Plan->Of->In->Test
                                          : "(" + Plan->Of->In->Test + ")");
    Edits Branch = Text.inside(Whole);
    generateRegion({File, *Members.front()->Of, Branch, Probing},
                   *Members.front(), Branch);
    const std::string Header =
        "if constexpr (" + llvm::join(Tests, " || ") + ")";
    Branches += Branches.empty() ? block(Header, Branch.of(Whole))
                                 : orElse(Branch.of(Whole), "else " + Header);
  }
  const RegionPlan &Last = *Groups.back().second.front();
  generateRegion({File, *Last.Of, Text, Probing}, Last, Text);
  if (!Branches.empty())
    Text.wrap(Whole, block({Branches, orElse(hole())}));
}

FileCode generate(const FilePlan &File, CodeOptions Options) {
  Edits Text;
  restoreDirectives(File, Text);
  declareGlobals(File, Text);
  renameFunctions(File, Options.Probing, Text);
  std::vector<llvm::ArrayRef<RegionPlan>> Texts =
      byText(llvm::ArrayRef(File.Regions));
  // One may be inside another, as the body of a lambda is.
  std::ranges::stable_sort(Texts, {}, [](llvm::ArrayRef<RegionPlan> Same) {
    return Same.front().Of->Text.End - Same.front().Of->Text.Begin;
  });
  for (const llvm::ArrayRef<RegionPlan> Same : Texts)
    generateInstances(*File.Of, Same, Options.Probing, Text);
  return {File, Options, Text.of(allOf(*File.Of))};
}

std::string printCode(const FileCode &File) {
  return print(*File.Plan.Of, File.Tree);
}

std::vector<std::string> print(llvm::ArrayRef<FileCode> Files) {
  std::vector<std::string> Result;
  for (const FileCode &Each : Files) {
    const Module &File = *Each.Plan.Of;
    const bool IsMain = &Each == &Files.front();
    std::vector<const FileCode *> Users{&Each};
    for (const FileCode &Other : Files.drop_front())
      if (IsMain && Other.Plan.Of->StartsInBraces)
        Users.push_back(&Other);
    const bool MayMeetOthers = Files.size() > 1 || File.IncludesHeaders ||
                               llvm::sys::path::extension(File.Source.path())
                                   .starts_with_insensitive(".h");
    Result.push_back(
        print(File, Each.Tree,
              definitionsFor(Users, Files.take_front(IsMain ? Files.size() : 0),
                             MayMeetOthers),
              Each.Options.LineDirectives || File.UsesLineNumbers));
  }
  return Result;
}

} // namespace looplift
