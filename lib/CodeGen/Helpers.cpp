#include "Helpers.h"
#include "Context.h"
#include "looplift/IR/MpiCalls.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace looplift {

namespace {

#include "HelperTexts.inc"

/// A file of runtime/embedded.
enum class Helper : std::uint8_t {
#define HELPER(Name, ...) Name,
#include "embedded/Helpers.def"
};
using enum Helper;

struct HelperFile {
  const char *Name, *Text;
  llvm::StringRef Defines;
  std::vector<Helper> Needs;
};

llvm::ArrayRef<HelperFile> allHelpers() {
  static const std::vector<HelperFile> All{
#define HELPER(Name, Names, ...) {#Name, Name##Text, Names, {__VA_ARGS__}},
#include "embedded/Helpers.def"
  };
  return All;
}

const HelperFile &fileOf(Helper Which) {
  return allHelpers()[static_cast<size_t>(Which)];
}

std::string guarded(llvm::StringRef Name, llvm::StringRef Text) {
  return format(
      "#ifndef LOOPLIFT_HAS_{0}\n#define LOOPLIFT_HAS_{0}\n{1}#endif\n", Name,
      Text);
}

/// The user's flags may give another value.
template <typename T> std::string byDefault(const char *Macro, T Value) {
  return format("#ifndef {0}\n#define {0} {1}\n#endif\n", Macro, Value);
}

/// What some files need at their top.
struct Needs {
  std::set<Helper> Helpers;
  /// Set if there are size tests.
  std::optional<Prices> Costs;
  /// The linker's names of functions that use the data manager: those of other
  /// files that are called here, and those of this file that others call.
  std::set<std::string> Expected, Offered;
  /// The code holds the offsets of members as numbers.
  bool HoldsOffsets = false;
  std::set<std::string> Layouts, MpiCalls, Tiles;

  void addIf(bool IsNeeded, Helper Which) {
    if (IsNeeded && Helpers.insert(Which).second)
      for (const Helper Other : fileOf(Which).Needs)
        addIf(true, Other);
  }

  void addNamedBy(const Code &Tree) {
    const llvm::StringSet<> Names = freeNames(Tree);
    for (const auto &[Index, File] : llvm::enumerate(allHelpers()))
      addIf(llvm::any_of(
                llvm::split(File.Defines, ' '),
                [&](llvm::StringRef Name) { return Names.contains(Name); }),
            static_cast<Helper>(Index));
    for (const llvm::StringRef Name : Names.keys())
      if (Name.starts_with(TilePrefix))
        Tiles.insert(Name.str());
    for (const Helper Each : {Member, StandIn, Point, Follow})
      HoldsOffsets |= Helpers.contains(Each);
  }

  void add(const DataRegion &R) {
    HoldsOffsets |= !R.Enclosures.empty() || !R.Inspections.empty();
    if (R.testsSize() && !R.Worth->IsAsked) {
      Costs = R.Worth->Costs;
      addIf(true, Costs->SharesCores ? GainsOnCores : Gains);
    }
    for (const Section &Part : R.Sections)
      addIf(!Part.Array->Type.IsTrivial, Mapping);
    for (const KernelLaunch &L : R.Launches) {
      for (const LinkedGlobal &Global : L.Globals)
        addIf(!Global.Var->Type.IsTrivial, Mapping);
      // Clang also maps what a closure refers to, although the kernel never
      // looks there.
      for (const ProxyObject &Object : L.ProxyObjects)
        addIf(llvm::StringRef(Object.Of->Type.Name).contains("(lambda at"),
              Mapping);
    }
  }

  void add(const FileCode &File, const RegionPlan &Plan) {
    const ScheduleOptions &Options = Plan.Kernels.Options;
    const bool HasMpi = File.Plan.Of->MpiDeclaredAt.has_value();
    if (!Plan.Data.Kept && Plan.Data.DataRegions.empty())
      return;
    addIf(File.Options.Probing >= Probes::Events, Events);
    addIf(File.Options.Probing == Probes::Checks, Checks);
    addIf(HasMpi && !Options.Splits, RankDevice);
    Layouts.insert(Plan.Of->Layouts.begin(), Plan.Of->Layouts.end());
    for (const DataRegion &R : Plan.Data.DataRegions)
      add(R);
    if (!Plan.Data.Kept)
      return;
    addIf(true, Keeper);
    addIf(Options.Splits, SplitCalls);
    addIf(Options.RunsOnGpu && !Options.Splits, KeptRoom);
    for (const ManagerStep &Step : Plan.Data.Kept->Steps)
      Expected.insert(Step.Foreign.begin(), Step.Foreign.end());
    if (Plan.Of->BodyOf && !Plan.Of->BodyOf->Symbol.empty())
      Offered.insert(Plan.Of->BodyOf->Symbol);
    for (const Stmt *At : callsOnHost(*Plan.Of, Plan.Kernels, true))
      if (HasMpi && At->Calls->IsOfMpi)
        MpiCalls.insert(At->Calls->Name);
    addIf(!MpiCalls.empty(), Launch);
    addIf(!MpiCalls.empty(), Values);
  }

  /// These have to come ahead of every header.
  void addLibraryFor(const RegionPlan &Plan) {
    const Target::Kind Device = Plan.Kernels.Options.For.Device;
    const bool MayBeAmd =
        Device == Target::Kind::Amd || Device == Target::Kind::Portable;
    addIf(Plan.Of->CallsMathBuiltin, Builtins);
    addIf(Plan.Of->CallsComplexLibrary, Complex);
    addIf(MayBeAmd && Plan.Of->CallsAbs, Abs);
    addIf(MayBeAmd && findIn<Block>(*Plan.Of->Body,
                                    [](const Block &B) { return B.Asserts; }),
          Assert);
  }
};

std::string helpersText(const Needs &All, bool Guarded) {
  std::string Text;
  if (All.Costs)
    Text = byDefault("LOOPLIFT_LAUNCH_COST", All.Costs->Launch) +
           byDefault("LOOPLIFT_BYTE_COST", All.Costs->Byte);
  for (const Helper Each : All.Helpers) {
    // Both define one function.
    const std::string Name = llvm::convertToSnakeFromCamelCase(
        fileOf(Each == GainsOnCores ? Gains : Each).Name);
    Text += Guarded ? guarded(llvm::StringRef(Name).upper(), fileOf(Each).Text)
                    : fileOf(Each).Text;
  }
  return Text;
}

/// Lets callers in other files tell a translated function from one that is not.
std::string markers(const Needs &All) {
  std::string Text;
  for (const std::string &Symbol :
       llvm::concat<const std::string>(All.Expected, All.Offered))
    Text +=
        "__attribute__((weak)) const void *" + markerName(Symbol) + "(void);\n";
  for (const std::string &Symbol : All.Offered)
    Text += "const void *" + markerName(Symbol) +
            "(void) { return &looplift_kept3; }\n";
  return Text.empty() ? Text
                      : "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + Text +
                            "#ifdef __cplusplus\n}\n#endif\n";
}

/// A macro takes the calls of MPI to it, those in the user's own macros too.
std::string wrapper(const MpiCall &Call) {
  auto Statements = [](llvm::StringRef All) {
    std::string Text;
    for (const llvm::StringRef Each : llvm::split(All, ';'))
      Text += Each.empty() ? "" : "  " + Each.str() + ";\n";
    return Text;
  };
  std::vector<llvm::StringRef> Arguments;
  for (const llvm::StringRef Each : llvm::split(Call.Parameters, ','))
    Arguments.push_back(Each.drop_front(Each.find_last_of(" *") + 1));
  const std::string Name = "MPI_" + Call.Name.str();
  return guarded(
      Name, format("LOOPLIFT_HELPER int looplift_{0}({1}) {{\n  int result;\n"
                   "{2}  result = {0}({3});\n{4}  return result;\n}\n"
                   "#undef {0}\n#define {0} looplift_{0}\n",
                   Name, Call.Parameters, Statements(Call.Before),
                   llvm::join(Arguments, ", "),
                   Statements(Call.After.empty() ? "looplift_arrived(0);"
                                                 : Call.After)));
}

/// Unless the user has said, MPI is asked whether it takes the addresses of the
/// GPU that the file is translated for.
std::string mpiSettings(const FileCode &File) {
  Target::Kind Device = Target::Kind::Portable;
  for (const RegionPlan &Plan : File.Plan.Regions)
    Device = Plan.Kernels.Options.For.Device;
  const char *Query =
      Device == Target::Kind::Nvidia ? "\"MPIX_Query_cuda_support\""
      : Device == Target::Kind::Amd  ? "\"MPIX_Query_rocm_support\""
                                     : nullptr;
  return byDefault("LOOPLIFT_GPU_AWARE_MPI",
                   File.Options.HasGpuAwareMpi ? 1 : -1) +
         (Query ? byDefault("LOOPLIFT_MPI_QUERY", Query) : "");
}

/// Gives the source \p Main its own copies of the `static` names of headers.
std::string ownStatics(const SourceText &Main,
                       const std::set<std::string> &Names) {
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
std::string layoutsCheck(const Module &File,
                         const std::set<std::string> &Conditions) {
  const std::string All = llvm::join(Conditions, " &&\n    ");
  const char *Message = "\"a class has changed; run looplift again\"";
  if (!File.IsCxx)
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

} // namespace

std::string markerName(const std::string &Symbol) {
  std::string Name = "looplift_keeps_" + Symbol;
  std::ranges::replace(Name, '.', '_');
  return Name;
}

Definitions definitionsFor(llvm::ArrayRef<const FileCode *> Users,
                           llvm::ArrayRef<FileCode> Program, bool Guarded) {
  const Module &File = *Users.front()->Plan.Of;
  Needs All;
  std::map<std::string, std::string> Reductions;
  for (const FileCode *Each : Users) {
    All.addNamedBy(Each->Tree);
    for (const RegionPlan &Plan : Each->Plan.Regions)
      All.add(*Each, Plan);
    Reductions.insert(Each->Reductions.begin(), Each->Reductions.end());
  }
  std::set<std::string> Statics;
  for (const FileCode &Each : Program)
    for (const RegionPlan &Plan : Each.Plan.Regions)
      if (!Plan.Kernels.Kernels.empty()) {
        All.addLibraryFor(Plan);
        Statics.insert(Plan.Of->HeaderStatics.begin(),
                       Plan.Of->HeaderStatics.end());
      }
  Definitions Result;
  if (All.Helpers.contains(SplitDevice))
    Result.InScope = mpiSettings(*Users.front());
  Result.InScope += helpersText(All, Guarded);
  for (const auto &[Name, Directive] : Reductions)
    Result.InScope += Guarded ? guarded(Name, Directive) : Directive;
  Result.InScope += markers(All);
  for (const std::string &Name : All.Tiles)
    Result.InScope += "LOOPLIFT_HELPER looplift_body " + Name + ";\n";
  if (!All.MpiCalls.empty() && File.MpiDeclaredAt) {
    std::string &Text = *File.MpiDeclaredAt <= File.PreambleEnd
                            ? Result.InScope
                            : Result.AfterMpi;
    Text += mpiSettings(*Users.front()) +
            guarded("DATATYPES", fileOf(Datatypes).Text) +
            guarded("MESSAGES", fileOf(Messages).Text);
    if (All.MpiCalls.contains("MPI_Start") ||
        All.MpiCalls.contains("MPI_Startall"))
      Text += guarded("PERSISTENT", fileOf(Persistent).Text);
    for (const std::string &Name : All.MpiCalls)
      Text += wrapper(*findMpiCall(Name));
  }
  if (File.StartsInBraces)
    return Result;
  Result.First = ownStatics(File.Source, Statics) + Result.InScope;
  if (All.HoldsOffsets && !All.Layouts.empty())
    Result.Last = layoutsCheck(File, All.Layouts);
  return Result;
}

} // namespace looplift
