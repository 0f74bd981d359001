#include "Tuned.h"
#include "Instances.h"
#include "looplift/Runtime/Choice.h"
#include "looplift/Schedule/Variants.h"
#include "looplift/Toolchain/CompilerFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace looplift {
namespace {

bool hasOwnLaunch(const Kernel &K, const DataPlan &Data) {
  return llvm::none_of(Data.DataRegions, [&](const DataRegion &R) {
    return llvm::any_of(R.Launches, [&](const KernelLaunch &L) {
      return L.Of == &K && (L.Produces || L.JoinsNext || L.JoinsPrevious ||
                            !L.OnHost.empty());
    });
  });
}

/// One thread, or a kernel of the user, has no shape to choose. The rest could
/// not be measured.
bool canTune(const Kernel &K, const DataPlan &Data) {
  return (K.Shape.Collapse > 0 || K.Shape.IsRewritten) && !K.isOwn() &&
         K.isPlain() && hasOwnLaunch(K, Data) &&
         llvm::all_of(lengthsOf(K), isNameable) && !assignsBitField(K);
}

class Tuner {
public:
  Tuner(const SourceJob &Job, const TranslateOptions &Options)
      : Options(Options), Asked(Options.Tuning),
        Flags(joinWords(codeShapingFlags(Job.Flags)) +
              (Options.StrictFP ? " --strict-fp" : "")) {}

  std::vector<tuning::KernelInfo> run(llvm::MutableArrayRef<FilePlan> Files) {
    for (const FilePlan &File : Files)
      for (const RegionPlan &Plan : File.Regions) {
        for (const Kernel &K : Plan.Kernels.Kernels)
          if (canTune(K, Plan.Data))
            Codes.push_back(describeKernel(K, Options.For).Code);
        for (const DataRegion &R : Plan.Data.DataRegions)
          for (const TiledTimeLoop &B : R.TimeTiled)
            Codes.push_back(describeBlocks(*B.Whole).Code);
        if (Plan.Data.Kept && Plan.Data.Kept->Chains)
          Codes.push_back(describeChains(*Plan.Data.Kept->Chains).Code);
      }
    for (FilePlan &File : Files)
      for (const auto Same : byText(llvm::MutableArrayRef(File.Regions)))
        tuneInstances(*File.Of, Same);
    return std::move(Found);
  }

private:
  /// The instantiations of a template may need different text once tuned.
  void tuneInstances(const Module &File,
                     llvm::MutableArrayRef<RegionPlan> Same) {
    std::vector<Schedule> Untuned;
    const size_t Before = Found.size();
    for (RegionPlan &Plan : Same) {
      Untuned.push_back(Same.size() > 1 ? Plan.Kernels : Schedule());
      for (Kernel &K : Plan.Kernels.Kernels)
        if (canTune(K, Plan.Data))
          tune(File, Plan.Kernels, K);
      for (DataRegion &R : Plan.Data.DataRegions)
        for (TiledTimeLoop &B : R.TimeTiled)
          if (B.Overlapped)
            tunePasses(File, Plan.Kernels, B);
          else
            tune(File, Plan.Kernels, B);
      if (Plan.Data.Kept && Plan.Data.Kept->Chains && Same.size() == 1)
        tune(File, Plan.Kernels, *Plan.Data.Kept);
    }
    if (canShareText(File, Same))
      return;
    Found.resize(Before);
    for (auto [Plan, Old] : llvm::zip_equal(Same, Untuned)) {
      // The data plan points at the kernels, so they stay where they are.
      llvm::copy(Old.Kernels, Plan.Kernels.Kernels.begin());
      Plan.Kernels.Verdicts = Old.Verdicts;
      Plan.Kernels.Diagnostics.push_back(
          {Diagnostic::Level::Warning, Plan.Of->At,
           "region is not tuned: the instantiations of its template would need "
           "different code, and " +
               whyNoBranches(File)});
    }
  }

  const tuning::Device &device() {
    if (Device)
      return *Device;
    const std::string Target = target() == "portable" && Asked.Stored
                                   ? tuning::likelyTarget(*Asked.Stored)
                                   : target();
    Device = tuning::findDevice(Target.empty() ? "cpu" : Target);
    // A build may be for another GPU than this machine's.
    if (Asked.Device.empty() && Device->Target != Target)
      Device = {Target};
    return *Device;
  }

  const std::string &target() const {
    return Asked.Device.empty() ? Options.For.Name : Asked.Device;
  }

  tuning::KernelInfo placed(tuning::KernelInfo Info, const Module &File) const {
    Info.File = llvm::sys::path::filename(File.Source.path());
    Info.Flags = Flags;
    Info.Target = target();
    return Info;
  }

  /// What the kernel \p K is to use, if not its default. Notes that in \p K.
  tuning::Choice choiceFor(Schedule &Plan, Kernel &K,
                           const tuning::KernelInfo &Info) {
    if (Asked.Fixed && Asked.Fixed->Code == Info.Code)
      return {{{Asked.Fixed->Use}}, Asked.Fixed->Processors};
    if (!Asked.Stored)
      return {};
    tuning::Choice Chosen =
        tuning::choose(*Asked.Stored, Info, device(), Codes);
    if (!Chosen.WhyStale.empty())
      Plan.Diagnostics.push_back(
          {Diagnostic::Level::Warning,
           K.loop().At,
           "the tuning results for this kernel are stale: " + Chosen.WhyStale,
           {{K.loop().At, "it keeps its default shape until 'looplift tune' "
                          "runs again"}}});
    for (const tuning::SizeRange &Range : Chosen.Ranges)
      K.Tuning +=
          Range.Use.text() +
          (Range.Below > 0 ? " below " + tuning::numberText(Range.Below) +
                                 " iterations, else "
           : Chosen.IsBorrowed ? ", as on other devices of its kind"
                               : "");
    return Chosen;
  }

  unsigned lineOf(const tuning::KernelInfo &Info, unsigned Variant) const {
    return Asked.Only ? variantLine(Info.Code, Variant) : 0;
  }

  /// Calls \p Visit on those that the translation is to have.
  void forEachVariant(
      const tuning::KernelInfo &Info,
      llvm::function_ref<void(unsigned, const tuning::Config &)> Visit) const {
    for (unsigned Number = 1; Number <= Info.Variants.size(); ++Number)
      if (!Asked.Only || Asked.Only->contains({Info.Code, Number}))
        Visit(Number, Info.Variants[Number - 1]);
  }

  void addVariants(Kernel &K, const tuning::KernelInfo &Info) const {
    VariantSet New{Info.record().line()};
    forEachVariant(Info, [&](unsigned Number, const tuning::Config &Variant) {
      KernelShape &Shape = New.Variants[Number] = openShapeOf(K, Variant);
      Shape.Line = lineOf(Info, Number);
      New.Knobs = std::max<unsigned>(
          New.Knobs, llvm::count_if(Variant.Values, [](const auto &Item) {
            return llvm::is_contained(Item.second, '|');
          }));
    });
    K.Shape.Line = lineOf(Info, 0);
    K.Tried = std::move(New);
  }

  void tune(const Module &File, Schedule &Plan, Kernel &K) {
    tuning::KernelInfo Info = placed(describeKernel(K, Options.For), File);
    const tuning::Choice Chosen = choiceFor(Plan, K, Info);
    for (const tuning::SizeRange &Range : Chosen.Ranges) {
      KernelShape Shape =
          Range.Use == Info.Default
              ? K.Shape
              : shapeOf(K, Range.Use, Chosen.Processors, Options.runsOnGpu());
      if (Range.Below > 0) {
        K.Smaller.push_back(
            {static_cast<int64_t>(Range.Below), std::move(Shape)});
      } else {
        reshape(Plan, K, std::move(Shape));
        Info.Default = Range.Use;
      }
    }
    if (Asked.HasVariants)
      addVariants(K, Info);
    Found.push_back(std::move(Info));
  }

  /// Its sizes are all set at launch, so one text serves every configuration.
  void tune(const Module &File, Schedule &Plan, TiledTimeLoop &B) {
    tuning::KernelInfo Info = placed(describeBlocks(*B.Whole), File);
    Info.Reorders = B.Reorders;
    const tuning::Choice Chosen = choiceFor(Plan, *B.Whole, Info);
    for (const auto &[Use, Below] : Chosen.Ranges) {
      B.Sizes.push_back({static_cast<int64_t>(Below),
                         tuning::resolveSize(Use["steps"], 0),
                         tuning::resolveSize(Use["tile"], 0)});
      Info.Default = Use;
    }
    if (Asked.HasVariants)
      B.Whole->Tried = VariantSet{Info.record().line()};
    Found.push_back(std::move(Info));
  }

  /// Only large problems are chained, so the largest decides.
  void tune(const Module &File, Schedule &Plan, DynamicDataPlan &Kept) {
    tuning::KernelInfo Info = placed(describeChains(*Kept.Chains), File);
    const tuning::Choice Chosen = choiceFor(Plan, *Kept.Chains, Info);
    if (!Chosen.Ranges.empty()) {
      Info.Default = Chosen.Ranges.back().Use;
      Kept.ChainSizes = {0, tuning::resolveSize(Info.Default["passes"], 0),
                         tuning::resolveSize(Info.Default["tile"], 0)};
    }
    if (Asked.HasVariants)
      Kept.Chains->Tried = VariantSet{Info.record().line()};
    Found.push_back(std::move(Info));
  }

  void tunePasses(const Module &File, Schedule &Plan, TiledTimeLoop &B) {
    const Stencil Of = B.Overlapped->Of;
    tuning::KernelInfo Info = placed(describePasses(*B.Whole, Of), File);
    Info.Reorders = B.Reorders;
    const tuning::Config Untuned = Info.Default;
    const tuning::Choice Chosen = choiceFor(Plan, *B.Whole, Info);
    if (!Chosen.Ranges.empty())
      B.Passes.clear();
    for (const auto &[Use, Below] : Chosen.Ranges) {
      B.Passes.push_back({Use == Untuned ? B.Overlapped : tilesOf(Of, Use),
                          std::to_string(tuning::resolveSize(Use["rows"], 0)),
                          static_cast<int64_t>(Below)});
      Info.Default = Use;
    }
    B.Overlapped = B.Passes.back().Tiles.value_or(*B.Overlapped);
    if (Asked.HasVariants) {
      B.Whole->Tried = VariantSet{Info.record().line(), {}, /*Knobs=*/1};
      B.Passes.back().Line = lineOf(Info, 0);
      forEachVariant(Info, [&](unsigned Number, const tuning::Config &Variant) {
        B.TriedPasses[Number] = {tilesOf(Of, Variant), knobName(0), 0,
                                 lineOf(Info, Number)};
      });
    }
    Found.push_back(std::move(Info));
  }

  const TranslateOptions &Options;
  const TuningOptions &Asked;
  const std::string Flags;
  std::optional<tuning::Device> Device;
  std::vector<std::string> Codes;
  std::vector<tuning::KernelInfo> Found;
};

} // namespace

unsigned variantLine(llvm::StringRef Code, unsigned Variant) {
  constexpr unsigned MostVariants = 1000;
  unsigned Kernel = 0;
  Code.take_front(5).getAsInteger(16, Kernel);
  return ((Kernel + 1) * MostVariants) + Variant;
}

std::vector<tuning::KernelInfo>
applyTuning(llvm::MutableArrayRef<FilePlan> Files, const SourceJob &Job,
            const TranslateOptions &Options) {
  return Tuner(Job, Options).run(Files);
}

} // namespace looplift
