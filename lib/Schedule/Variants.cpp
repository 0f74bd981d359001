#include "looplift/Schedule/Variants.h"
#include "Shape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace looplift {

using tuning::Config;

static const std::string &counterName(const Stmt &L) {
  return L.counting()->Counter->Var->Name;
}

static bool hasSimd(const Kernel &K, const KernelShape &Shape) {
  return Shape.Simd || (Shape.InnerSimd && !K.VectorLoops.empty());
}

static Config configOf(const Kernel &K, const Stmt *Innermost,
                       unsigned Collapse, bool Simd) {
  Config C{{{"collapse", std::to_string(Collapse)}}};
  if (Innermost != K.Nest.back())
    C.Values["innermost"] = counterName(*Innermost);
  if (Simd)
    C.Values["simd"] = "on";
  return C;
}

/// The loop that is written last, and those that walk memory as well as the
/// best.
static std::vector<const Stmt *> innermostChoices(const Kernel &K,
                                                  const Target &For) {
  const Stmt *Best = K.Shape.Order.back();
  std::vector<const Stmt *> Choices{Best};
  if (For.Device == Target::Kind::Portable || !canReorder(K.Nest) ||
      (K.Pinned.Collapse && K.Pinned.Collapse < K.Nest.size()))
    return Choices;
  const Stmt &Body = K.Nest.back()->body();
  for (const Stmt *L : K.Nest)
    if (L != Best &&
        (L == K.Nest.back() || contiguity(*L, Body) >= contiguity(*Best, Body)))
      Choices.push_back(L);
  return Choices;
}

bool reordersSums(const Kernel &K) {
  auto Rounds = [](ReductionOp Op, const ValueType &Type) {
    return !Type.isIntegral() && Op <= ReductionOp::Multiply;
  };
  auto HasSum = [&](const LoopFacts &Facts) {
    return !Facts.Atomics.empty() ||
           llvm::any_of(Facts.Reductions,
                        [&](const Reduction &R) {
                          return Rounds(R.Op, R.At.Var->Type);
                        }) ||
           llvm::any_of(Facts.ArrayReductions, [&](const ReductionClause &R) {
             return Rounds(R.Op, R.Var->Type);
           });
  };
  return HasSum(K.Facts) ||
         llvm::any_of(K.VectorLoops,
                      [&](const VectorLoop &V) { return HasSum(V.Facts); });
}

static const char *formOf(const Kernel &K) {
  auto Has = [&](auto Member) {
    return llvm::any_of(K.LoopNests, [&](const LoopNest &F) {
      return (F.*Member).has_value();
    });
  };
  return K.LoopNests.front().HasTiles ? "tiles"
         : Has(&LoopNest::Waves)      ? "wavefront"
         : Has(&LoopNest::Tiled)      ? "product"
         : Has(&LoopNest::Jammed)     ? "strips"
                                      : "split";
}

/// Knobs go by the order of their names, which is also that of openShapeOf().
static Config rewrittenVariant(const Kernel &K, const Target &For) {
  const std::string Form = formOf(K);
  Config C{{{"form", Form}}};
  if (Form == "wavefront")
    C.Values.insert(
        {{"height", For.isGpu() ? "1|2|4|8" : "12|24|48|96"},
         {"width", For.isGpu() ? "1|2|4|8" : "16|64|256|1024|4096"}});
  else if (Form == "product")
    C.Values.insert({{"height", "64|128|256"}, {"width", "32|64|128|256"}});
  else if (Form == "tiles")
    C.Values.insert({{"height", "8|16|32|64"}, {"width", "16|64|4096"}});
  else if (Form == "strips")
    C.Values.insert({"width", "4|8|64|256|1024"});
  return C;
}

static void addFlatVariants(const Kernel &K, const Reuse &Reads,
                            std::vector<Config> &Into) {
  const size_t Depth = K.Nest.size();
  const size_t Before = Into.size();
  Config Flat = configOf(K, K.Shape.Order.back(), Depth, false);
  Flat.Values["counter"] = "flat";
  Into.push_back(Flat);
  auto Vary = [&](const char *Name, const char *Value, size_t End) {
    for (size_t I = Before; I < End; ++I) {
      Into.push_back(Into[I]);
      Into.back().Values[Name] = Value;
    }
  };
  if (!Reads.Columns.empty())
    Vary("march", "4|16|64", Into.size());
  // In two dimensions, threads that march have no rows to share.
  if (Depth >= 2 && K.Facts.LastPrivate.empty())
    Vary("patch", "tiled", Depth == 2 ? Before + 1 : Into.size());
  if (!Reads.Planes.empty())
    Vary("patch", "staged", Before + 1);
  if (!Reads.Cached.empty())
    Vary("reads", "cached", Into.size());
}

tuning::KernelInfo describeKernel(const Kernel &K, const Target &For) {
  tuning::KernelInfo Info;
  const LaunchClauses &Pinned = K.Pinned;
  Info.Code = llvm::utohexstr(
      llvm::xxh3_64bits(llvm::formatv("{0} {1} {2} {3} {4}",
                                      K.loop().loop().Fingerprint,
                                      K.Nest.size(), Pinned.Collapse,
                                      Pinned.Teams, Pinned.Threads)
                            .str()),
      /*LowerCase=*/true, /*Width=*/16);
  Info.Name = K.Name;
  for (const Stmt *L : K.Nest)
    Info.Counters.push_back(counterName(*L));
  Info.Default =
      configOf(K, K.Shape.Order.back(), K.Shape.Collapse, hasSimd(K, K.Shape));
  Info.PinsTeams = !Pinned.Teams.empty();
  Info.PinsThreads = !Pinned.Threads.empty();
  Info.Reorders = reordersSums(K);
  if (K.Shape.IsFlat)
    Info.Default.Values["counter"] = "flat";
  if (K.Shape.Streams)
    Info.Default.Values["march"] = "auto";
  if (K.Shape.Patches == KernelShape::Patch::Tiled)
    Info.Default.Values["patch"] = "tiled";
  if (K.Shape.IsRewritten)
    Info.Default = {{{"form", formOf(K)}}};
  if (!K.LoopNests.empty())
    Info.Variants.push_back(rewrittenVariant(K, For));
  if (K.Shape.Collapse == 0) {
    Info.PinsTeams = Info.PinsThreads = !For.isGpu();
    return Info;
  }

  std::vector<bool> SimdChoices{false};
  if (suitsVectorUnits(*K.Nest.back(), K.Facts) || !K.VectorLoops.empty())
    SimdChoices.push_back(true);
  const bool IsGpu = For.isGpu();
  std::vector<std::string> Schedules{"", "static"};
  if (!IsGpu)
    Schedules.emplace_back("dynamic");
  for (const std::string &Schedule : Schedules)
    for (const Stmt *Innermost : innermostChoices(K, For))
      for (unsigned Collapse = 1; Collapse <= K.Nest.size(); ++Collapse)
        for (const bool Simd : SimdChoices) {
          if (Pinned.Collapse && Collapse != Pinned.Collapse)
            continue;
          Config Variant = configOf(K, Innermost, Collapse, Simd);
          if (!Schedule.empty())
            Variant.Values.insert(
                {{"schedule", Schedule}, {"chunk", IsGpu ? "2|8" : "4|64"}});
          Info.Variants.push_back(std::move(Variant));
        }
  if (K.Reused)
    addFlatVariants(K, *K.Reused, Info.Variants);
  return Info;
}

tuning::KernelInfo describeBlocks(const Kernel &Whole) {
  tuning::KernelInfo Info;
  Info.Code =
      llvm::utohexstr(Whole.loop().loop().Fingerprint, /*LowerCase=*/true,
                      /*Width=*/16);
  Info.Name = Whole.Name;
  Info.Counters = {"steps", "rows", "columns"};
  Info.Default = {{{"blocks", "on"}}};
  Info.Variants = {{{{"blocks", "on"},
                     {"steps", "1|2|4|8|16"},
                     {"tile", "256|512|1024|2048|4096|8192|16384"}}}};
  Info.PinsTeams = Info.PinsThreads = true;
  return Info;
}

tuning::KernelInfo describeChains(const Kernel &Whole) {
  tuning::KernelInfo Info = describeBlocks(Whole);
  // The loop may also be tiled as a whole.
  Info.Code = llvm::utohexstr(~Whole.loop().loop().Fingerprint,
                              /*LowerCase=*/true, /*Width=*/16);
  Info.Counters = {"launches", "kibibytes"};
  Info.Default = {{{"chain", "on"}}};
  Info.Variants = {{{{"chain", "on"},
                     {"passes", "2|4|8|16|48"},
                     {"tile", "256|512|1024|2048|4096|8192|16384"}}}};
  Info.Reorders = true;
  return Info;
}

static Config variantOf(const OverlappedTiles &T) {
  return {
      {{"blocks", "on"},
       {"steps", std::to_string(T.Steps)},
       {"patch", llvm::formatv("{0:$[x]}", llvm::drop_begin(T.Shape)).str()},
       {"rows", "auto|32|128"}}};
}

tuning::KernelInfo describePasses(const Kernel &Whole, const Stencil &Of) {
  tuning::KernelInfo Info = describeBlocks(Whole);
  Info.Counters = {"rows", "columns"};
  if (Of.Rank == 3)
    Info.Counters.insert(Info.Counters.begin(), "planes");
  Info.Variants = {{{{"blocks", "off"}}}};
  for (const OverlappedTiles &T : possibleTiles(Of))
    Info.Variants.push_back(variantOf(T));
  return Info;
}

std::optional<OverlappedTiles> tilesOf(const Stencil &Of, const Config &C) {
  for (OverlappedTiles &T : possibleTiles(Of))
    if (const Config Own = variantOf(T);
        Own["steps"] == C["steps"] && Own["patch"] == C["patch"])
      return std::move(T);
  return std::nullopt;
}

bool assignsBitField(const Kernel &K) {
  auto IsBitField = [](const Variable *V) {
    return V->Within && !V->Within->Offset;
  };
  return llvm::any_of(K.Facts.Reductions,
                      [&](const Reduction &R) {
                        return R.At.isVariable() && IsBitField(R.At.Var);
                      }) ||
         llvm::any_of(K.Facts.LastPrivate, [&](const LastValue &Last) {
           return IsBitField(Last.Var);
         });
}

std::vector<Expr> lengthsOf(const Kernel &K) {
  std::vector<Expr> Lengths;
  for (const Stmt *L : K.Nest)
    Lengths.push_back(tripCount(*L->counting()));
  return Lengths;
}

/// All of the shape but what is set at launch.
static KernelShape codeShapeOf(const Kernel &K, const Config &C) {
  KernelShape Shape{
      K.Nest, static_cast<unsigned>(tuning::resolveSize(C["collapse"], 0)),
      false, K.Pinned.Teams, K.Pinned.Threads};
  const auto Last = llvm::find_if(Shape.Order, [&](const Stmt *L) {
    return counterName(*L) == C["innermost"];
  });
  if (Last != Shape.Order.end())
    std::rotate(Last, Last + 1, Shape.Order.end());
  Shape.IsRewritten = !C["form"].empty();
  if (Shape.IsRewritten)
    Shape.Collapse = K.Shape.Collapse;
  Shape.IsFlat = !C["counter"].empty();
  Shape.Streams = !C["march"].empty();
  Shape.Patches = C["patch"] == "staged"  ? KernelShape::Patch::Staged
                  : C["patch"] == "tiled" ? KernelShape::Patch::Tiled
                                          : KernelShape::Patch::None;
  Shape.CachesReads = !C["reads"].empty();
  Shape.InnerSimd = !C["simd"].empty();
  Shape.Simd = Shape.InnerSimd && suitsVectorUnits(*K.Nest.back(), K.Facts);
  return Shape;
}

/// As tuning::launchOf() counts them, but as an expression.
static std::string coveringTeams(const KernelShape &Shape, const Config &C,
                                 long Threads) {
  Expr Shared = 1;
  for (const Stmt *L : llvm::ArrayRef(Shape.Order)
                           .take_front(tuning::resolveSize(C["collapse"], 0)))
    Shared = Shared * tripCount(*L->counting());
  if (const std::optional<int64_t> Known = Shared.constant())
    return std::to_string(
        tuning::teamsToCover(static_cast<double>(*Known), Threads));
  return Shared.hasUnknown()
             ? ""
             : llvm::formatv("looplift_teams({0}, {1})", toC(Shared), Threads)
                   .str();
}

KernelShape shapeOf(const Kernel &K, const Config &C, long Processors,
                    bool IsOnGpu) {
  KernelShape Shape = codeShapeOf(K, C);
  unsigned Knobs = 0;
  auto AtLaunch = [&](const std::string &Value, const char *Name = nullptr) {
    if (!IsOnGpu || Value.empty())
      return Value;
    return Shape.SetAtLaunch
        .emplace_back(Name ? Name : knobName(Knobs++), Value)
        .first;
  };
  if (!C["schedule"].empty())
    Shape.Schedule = C["schedule"] + ", " + AtLaunch(C["chunk"]);
  Shape.Height = AtLaunch(C[Shape.Streams ? "march" : "height"]);
  Shape.Width = AtLaunch(C["width"]);
  const long Threads = tuning::resolveSize(C["threads"], Processors);
  if (Threads > 0)
    Shape.Threads = AtLaunch(std::to_string(Threads), TrialThreads);
  if (const long Teams = tuning::resolveSize(C["teams"], Processors); Teams > 0)
    Shape.Teams = AtLaunch(std::to_string(Teams), TrialTeams);
  if (C["teams"] == "cover" && Threads > 0)
    Shape.Teams = AtLaunch(coveringTeams(Shape, C, Threads), TrialTeams);
  return Shape;
}

KernelShape openShapeOf(const Kernel &K, const Config &Variant) {
  KernelShape Shape = codeShapeOf(K, Variant);
  if (!Variant["schedule"].empty())
    Shape.Schedule = Variant["schedule"] + ", " + knobName(0);
  if (Shape.Streams || !Variant["height"].empty())
    Shape.Height = knobName(0);
  if (!Variant["width"].empty())
    Shape.Width = knobName(Shape.Height.empty() ? 0 : 1);
  if (Shape.Teams.empty())
    Shape.Teams = TrialTeams;
  if (Shape.Threads.empty())
    Shape.Threads = TrialThreads;
  return Shape;
}

void reshape(Schedule &Plan, Kernel &K, KernelShape Shape) {
  K.Shape = std::move(Shape);
  for (LoopVerdict &V : Plan.Verdicts)
    if (!K.LoopNests.empty() && K.loop().contains(*V.Loop) &&
        V.Loop != &K.loop() &&
        (K.Shape.IsRewritten || !llvm::is_contained(K.Nest, V.Loop)))
      V.Is = K.Shape.IsRewritten ? verdictIn(K.LoopNests, *V.Loop)
                                 : LoopVerdict::Kind::InKernel;
    else if (llvm::is_contained(K.Nest, V.Loop))
      V.Is = verdictIn(K.Shape, *V.Loop);
    else if (llvm::any_of(K.VectorLoops, [&](const VectorLoop &Inner) {
               return Inner.Loop == V.Loop;
             }))
      V.Is = K.Shape.InnerSimd ? LoopVerdict::Kind::Vectorised
                               : LoopVerdict::Kind::InKernel;
}

} // namespace looplift
