#include "DataManager.h"
#include "Directives.h"
#include "Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace looplift {

std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name) {
  std::string Result = Prefix.str();
  for (const char C : Name)
    Result += llvm::isASCII(C) && !llvm::isAlnum(C) ? '_' : C;
  return Result;
}

std::string clause(llvm::StringRef Opening, llvm::ArrayRef<std::string> Items) {
  return Items.empty() ? ""
                       : " " + Opening.str() + llvm::join(Items, ", ") + ")";
}

static std::string dimension(const Expr &First, const Expr &Length,
                             ExprPrinter Print = toC) {
  return "[" + Print(First) + ":" + Print(Length) + "]";
}

std::string sectionText(const std::string &Name, const Variable &Array,
                        const Interval &Bounds, ExprPrinter Print) {
  std::string Result = Name + dimension(Bounds.First, Bounds.length(), Print);
  for (const Expr &Length :
       Array.HasClassRows ? std::vector<Expr>{} : Array.RowShape)
    Result += dimension(0, Length, Print);
  return Result;
}

std::string elementText(const std::string &Name,
                        llvm::ArrayRef<Expr> Subscripts) {
  std::string Result = Name;
  for (const Expr &Subscript : Subscripts)
    Result += dimension(withoutAssumptions(Subscript), 1);
  return Result;
}

std::string subscripted(std::string Name, llvm::ArrayRef<Expr> Subscripts,
                        ExprPrinter Print) {
  for (const Expr &Subscript : Subscripts)
    Name += "[" + Print(Subscript) + "]";
  return Name;
}

std::string isAlone(const DeadOnExit &Each) {
  std::vector<std::string> Tests;
  Tests.reserve(Each.Live.size());
  for (const Variable *Live : Each.Live)
    Tests.push_back("(const void *)" + Each.Dead->Name + " != (const void *)" +
                    Live->Name);
  return llvm::join(Tests, " && ");
}

Lines constantsCheck(const Module &File, const Region &Of) {
  if (Of.Constants.empty())
    return {};
  std::vector<std::string> Tests;
  Tests.reserve(Of.Constants.size());
  for (const auto &[Name, Number] : Of.Constants)
    Tests.push_back("(" + Name + ") == " + std::to_string(Number));
  return {(File.IsCxx ? "static_assert(" : "__extension__ _Static_assert(") +
          llvm::join(Tests, " && ") +
          ", \"run looplift again for these values\");"};
}

static void writeRegion(const Module &File, const RegionPlan &Plan,
                        Editor &Text, Helpers &Used) {
  if (Plan.Data.Kept || !Plan.Data.DataRegions.empty())
    for (const Variable &V : Plan.Of->variables())
      Used.addIf(V.FromHeap && V.FromHeap->IsUsed, Helper::Elements);
  if (Plan.Data.Kept && Plan.Kernels.Options.RunsOnGpu &&
      !Plan.Kernels.Options.Splits)
    Used.add(Helper::KeptRoom);
  Used.Splits |= Plan.Kernels.Options.Splits;
  for (const Kernel &K : Plan.Kernels.Kernels)
    declareWideReductions(K, Used);
  if (Plan.Data.Kept)
    writeDynamicData(File, *Plan.Of, *Plan.Data.Kept, Text, Used);
  for (const DataRegion &R : Plan.Data.DataRegions)
    Writer(File, *Plan.Of, R, Text, Used).write();
  if (llvm::none_of(Plan.Data.DataRegions,
                    [](const DataRegion &R) { return R.TestsAtRegionStart; }))
    return;
  const Line Test = "looplift_alike = " + toC(Plan.Of->Assumes) + ";";
  Lines Before{"{", "int looplift_alike;", "{"};
  llvm::append_range(Before, defineParts(File, *Plan.Of, Test, Used));
  Before.insert(Before.end(), {Test, "}"});
  Text.surround(Plan.Of->Text, Before, {"}"}, Editor::Layer::Region);
}

/// Declares the globals that the kernels' called functions use.
static void declareGlobals(const FilePlan &File, Editor &Text) {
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
        Lines Directive{"#pragma omp declare target" +
                        std::string(How->IsConstant ? "(" : " link(") + Name +
                        ")"};
        if (How->IsForClangOnly)
          Directive = {"#ifdef __clang__", Directive.front(), "#endif"};
        Text.surround(How->Beside, How->GoesBefore ? Directive : Lines{},
                      How->GoesBefore ? Lines{} : Directive);
      });
}

/// OpenMP's clauses take the addresses of their variables.
static void removeRegisters(const FilePlan &File, Editor &Text) {
  std::set<unsigned> Done;
  for (const RegionPlan &Plan : File.Regions)
    for (const Span Keyword : Plan.Of->Registers)
      if (!Plan.Kernels.Kernels.empty() &&
          llvm::none_of(Plan.Kernels.Kernels,
                        [&](const Kernel &K) {
                          return K.loop().spelling().Text.covers(Keyword);
                        }) &&
          Done.insert(Keyword.Begin).second)
        Text.remove(Keyword);
}

/// Lets callers in other files, and the linker, tell a translated function from
/// one that is not.
static void markFunctions(const FilePlan &File, Editor &Text, Helpers &Used) {
  std::set<unsigned> Renamed;
  for (const RegionPlan &Plan : File.Regions) {
    const std::optional<Function> &F = Plan.Of->BodyOf;
    if (!F || !Plan.Data.Kept)
      continue;
    if (!F->Symbol.empty())
      Used.Offered.insert(F->Symbol);
    if (F->RenameAt && Renamed.insert(*F->RenameAt).second)
      Text.replace({*F->RenameAt, *F->RenameAt},
                   format("__attribute__((abi_tag(\"looplift{0}\"))) ",
                          Used.instruments() ? "_instrumented" : ""));
  }
}

/// Gives back what is needed of the directives that no kernel has replaced.
static void restoreDirectives(const FilePlan &File, Editor &Text) {
  for (const ConvertedDirective &Each : File.Of->Converted)
    if (Each.Is == ConvertedDirective::Kind::Prefix)
      Text.surround(Each.Statement, {}, {"}", "{"});
    else if (!Each.OnHost.empty() &&
             llvm::none_of(File.Regions, [&](const RegionPlan &Plan) {
               return llvm::any_of(Plan.Kernels.Kernels, [&](const Kernel &K) {
                 return K.loop().spelling().Text.covers(Each.Statement);
               });
             }))
      Text.surround(Each.Statement, {Each.OnHost}, {});
}

/// Gives this source its own copies of the `static` names of headers.
static std::string ownStatics(llvm::ArrayRef<FilePlan> Files) {
  std::set<std::string> Names;
  for (const FilePlan &File : Files)
    for (const RegionPlan &Plan : File.Regions)
      if (!Plan.Kernels.Kernels.empty())
        Names.insert(Plan.Of->HeaderStatics.begin(),
                     Plan.Of->HeaderStatics.end());
  const SourceText &Main = Files.front().Of->Source;
  const uint64_t Hash = llvm::xxh3_64bits(
      llvm::sys::path::filename(Main.path()).str() + Main.bytes().str());
  std::string Text = Names.empty()
                         ? ""
                         : "/* Added by looplift. Clang would give all "
                           "sources one copy of these on a device. */\n";
  for (const std::string &Name : Names)
    Text += format("#define {0} {0}_{1:x-8}\n", Name, Hash >> 32);
  return Text;
}

/// Stops a build in which the members that \p File reaches by their offsets
/// have moved. An explicit instantiation may name private ones.
static std::string layoutsCheck(const FilePlan &File, const Helpers &Used) {
  std::set<std::string> Conditions;
  for (const RegionPlan &Plan : File.Regions)
    if (!Plan.Kernels.Kernels.empty() || Plan.Data.Kept)
      Conditions.insert(Plan.Of->Layouts.begin(), Plan.Of->Layouts.end());
  if (Conditions.empty() ||
      !(Used.Offsets || Used.has(Helper::Member) || Used.has(Helper::StandIn) ||
        Used.has(Helper::Point) || Used.has(Helper::Follow)))
    return "";
  const std::string All = llvm::join(Conditions, " &&\n    ");
  const char *Message = "\"a class has changed; run looplift again\"";
  if (!File.Of->IsCxx)
    return format("__extension__ _Static_assert({0},\n    {1});\n", All,
                  Message);
  return format(R"(#ifndef LOOPLIFT_HAS_LAYOUT_{0:X-}
#define LOOPLIFT_HAS_LAYOUT_{0:X-}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
extern "C++" {{ namespace {{
template <bool IsSame> struct looplift_layout_{0:x-} {{ static_assert(IsSame, {2}); };
template struct looplift_layout_{0:x-}<({1})>;
} }
#pragma GCC diagnostic pop
#endif
)",
                llvm::xxh3_64bits(All) >> 32, All, Message);
}

std::string regionText(const Module &File, const RegionPlan &Plan) {
  Editor Text(File, /*LineDirectives=*/false);
  Helpers Used;
  writeRegion(File, Plan, Text, Used);
  return Text.result();
}

/// Writes the instantiations of one region.
static void writeInstances(const Module &File, llvm::ArrayRef<RegionPlan> Plans,
                           Editor &Text, Helpers &Used) {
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
  Lines Before;
  for (const auto &[Own, Members] : llvm::drop_end(Groups)) {
    std::vector<std::string> Tests;
    for (const RegionPlan *Plan : Members)
      Tests.push_back(Members.size() == 1 ? Plan->Of->In->Test
                                          : "(" + Plan->Of->In->Test + ")");
    auto Branch = std::make_shared<Editor>(File, /*LineDirectives=*/false);
    writeRegion(File, *Members.front(), *Branch, Used);
    Before.emplace_back(
        (Before.empty() ? "{ if constexpr (" : "} else if constexpr (") +
        llvm::join(Tests, " || ") + ") {");
    Before.emplace_back(Whole, Branch);
  }
  if (!Before.empty()) {
    Before.emplace_back("} else {");
    Text.surround(Whole, Before, {"} }"}, Editor::Layer::Instances);
  }
  writeRegion(File, *Groups.back().second.front(), Text, Used);
}

std::vector<std::string> generate(llvm::ArrayRef<FilePlan> Files,
                                  bool LineDirectives, Probes Probing,
                                  bool HasGpuAwareMpi) {
  std::vector<std::string> Result(Files.size());
  Helpers ForMain;
  for (size_t I = Files.size(); I-- > 0;) {
    const Module &File = *Files[I].Of;
    Editor Text(File, LineDirectives || File.UsesLineNumbers);
    Helpers Own;
    Helpers &Used = I == 0 || File.StartsInBraces ? ForMain : Own;
    if (llvm::any_of(Files[I].Regions, [](const RegionPlan &Plan) {
          return Plan.Data.Kept || !Plan.Data.DataRegions.empty();
        }))
      Used.Probing = Probing;
    // These have to come ahead of every header.
    for (const RegionPlan &Plan : Files[I].Regions)
      if (!Plan.Kernels.Kernels.empty()) {
        ForMain.addIf(Plan.Of->CallsMathBuiltin, Helper::Builtins);
        const bool MayBeAmd =
            Plan.Kernels.Options.For.Device == Target::Kind::Amd ||
            Plan.Kernels.Options.For.Device == Target::Kind::Portable;
        ForMain.addIf(MayBeAmd && Plan.Of->CallsAbs, Helper::Abs);
        ForMain.addIf(MayBeAmd && findIn(*Plan.Of->Body,
                                         [](const Stmt &At) {
                                           return At.as<Block>() &&
                                                  At.as<Block>()->Asserts;
                                         }),
                      Helper::Assert);
        ForMain.addIf(Plan.Of->CallsComplexLibrary, Helper::Complex);
      }
    if (Used.instruments())
      Text.filterBy(directiveLowering(Files[I]));
    for (llvm::ArrayRef<RegionPlan> Rest = Files[I].Regions; !Rest.empty();) {
      const auto Same = Rest.take_while([&](const RegionPlan &Plan) {
        return Plan.Of->At == Rest.front().Of->At;
      });
      writeInstances(File, Same, Text, Used);
      Rest = Rest.drop_front(Same.size());
    }
    restoreDirectives(Files[I], Text);
    declareGlobals(Files[I], Text);
    removeRegisters(Files[I], Text);
    markFunctions(Files[I], Text, Used);
    const bool MayMeetOthers = Files.size() > 1 || File.IncludesHeaders ||
                               llvm::sys::path::extension(File.Source.path())
                                   .starts_with_insensitive(".h");
    const std::string Wrappers =
        wrapMpiCalls(Files[I], HasGpuAwareMpi, Text, Used);
    const std::string Definitions = Used.text(MayMeetOthers) + Wrappers;
    Text.keepFromMacros(Definitions);
    if (!File.StartsInBraces)
      Text.prepend((I == 0 ? ownStatics(Files) : "") + Definitions);
    if (!File.StartsInBraces)
      Text.append(layoutsCheck(Files[I], Used));
    Result[I] = Text.result();
  }
  return Result;
}

} // namespace looplift
