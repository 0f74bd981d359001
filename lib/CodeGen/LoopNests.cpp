// Writes the loop nests of a kernel, one launch after the other.
#include "Writer.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

Lines FragmentText::copy(llvm::ArrayRef<const Stmt *> Code) const {
  Lines Result;
  for (const Stmt *S : Code)
    Result.emplace_back(S->spelling().Text, Edited.part(S->spelling().Text));
  return Result;
}

std::string FragmentText::directive(const std::string &Clauses) const {
  const bool HasSimdLoop = F.Simd || F.Tiled || F.Jammed;
  return "#pragma omp target teams distribute parallel for" +
         (IsGpu && !HasSimdLoop && !F.Shared.empty()
              ? lanesFor(*F.Shared.front(), F.Facts, Used)
              : "") +
         Clauses + launchSizes(Shape) + Copies + Maps;
}

Lines headersOf(llvm::ArrayRef<const Stmt *> Loops) {
  Lines Result;
  for (const Stmt *L : Loops) {
    std::string Header = newHeader(*L, Result);
    Result.emplace_back(std::move(Header));
  }
  return Result;
}

/// \p Loops and the loop nest's serial ones, around its statements.
static Lines innerLoops(const FragmentText &T,
                        llvm::ArrayRef<const Stmt *> Loops) {
  Lines Result = headersOf(Loops);
  append(Result, headersOf(T.F.Serial));
  Result.emplace_back("{");
  append(Result, T.copy(T.F.Setup));
  append(Result, T.copy(T.F.Body));
  Result.emplace_back("}");
  return Result;
}

static Lines inThread(const FragmentText &T, const Lines &Work) {
  Lines Result{"{"};
  append(Result, T.Objects);
  append(Result, Work);
  Result.emplace_back("}");
  return Result;
}

static Lines parallelNest(const FragmentText &T) {
  const LoopNest &F = T.F;
  // Recovering collapsed counters takes a division, so a CPU keeps its rows.
  const bool KeepsRows = F.Simd && F.Shared.size() > 1;
  const size_t Collapse =
      std::min<size_t>(F.Collapse, F.Shared.size() - (KeepsRows ? 1 : 0));
  const llvm::ArrayRef Shared = llvm::ArrayRef(F.Shared).take_front(Collapse);
  Lines Work = innerLoops(T, llvm::ArrayRef(F.Shared).drop_front(Collapse));
  if (KeepsRows)
    Work.insert(Work.begin() +
                    static_cast<ptrdiff_t>(F.Shared.size() - Collapse - 1),
                "#pragma omp simd" + copyClauses(F.Facts));
  Wrapping Launch{
      {T.directive((F.Simd && !KeepsRows ? " simd" : "") +
                   (Collapse > 1 ? format(" collapse({0})", Collapse) : ""))},
      {}};
  append(Launch.Open, headersOf(Shared));
  if (T.IsGpu && Collapse > 1)
    Launch = flatLaunch(Shared, {}, {}, {T.directive("")}, T.Used);
  append(Launch.Open, inThread(T, Work));
  append(Launch.Open, Launch.Close);
  return Launch.Open;
}

static Lines tiledNest(const FragmentText &T) {
  // The lines of two arrays then fit in the first cache.
  constexpr const char *Side = "32";
  T.Used.add(Helper::Extremes);
  const llvm::ArrayRef<const Stmt *> Shared = T.F.Shared;
  Lines Result{"{",
               format("const long looplift_step1 = {0}, looplift_step2 = {1};",
                      T.Shape.Height.empty() ? Side : T.Shape.Height,
                      T.Shape.Width.empty() ? Side : T.Shape.Width),
               T.directive(format(" collapse({0})", Shared.size()))};
  Lines Work;
  for (const auto &[Index, L] : llvm::enumerate(Shared.take_back(2))) {
    const Interval All = positionsOf(*L);
    const std::string First = format("looplift_tile{0}", Index + 1);
    const std::string Step = format("looplift_step{0}", Index + 1);
    Result.emplace_back(format("for (long {0} = {1}; {0} < {2}; {0} += {3})",
                               First, toC(All.First), toC(All.Last + 1), Step));
    if (Index == 1 && T.F.Simd)
      Work.emplace_back("#pragma omp simd" + copyClauses(T.F.Facts));
    Work.emplace_back(headerBetween(*L, First,
                                    format("looplift_min({0} + {1}, {2})",
                                           First, Step, toC(All.Last + 1))));
  }
  append(Work, innerLoops(T, {}));
  append(Result, headersOf(Shared.drop_back(2)));
  append(Result, inThread(T, Work));
  Result.emplace_back("}");
  return Result;
}

/// Its facts, with the counters from outside among the private variables.
static LoopFacts withCounters(const LoopNest &F, const Stmt &Whole) {
  LoopFacts Facts = F.Facts;
  for (const Stmt *L : llvm::concat<const Stmt *const>(F.Shared, F.Serial))
    if (const Variable *Counter = &counterOf(*L);
        isOuter(*Counter, Whole) && !llvm::is_contained(Facts.Private, Counter))
      Facts.Private.push_back(Counter);
  return Facts;
}

Lines Writer::onHost(const LoopNest &F, const KernelShape &Shape,
                     llvm::ArrayRef<Capture> Lent) {
  std::vector<Capture> Written;
  llvm::copy_if(Lent, std::back_inserter(Written),
                std::mem_fn(&Capture::IsWritten));
  const Editor Unchanged(File, /*LineDirectives=*/false);
  Lines Result = updates(Lent, /*ToDevice=*/false);
  append(Result,
         innerLoops({F, Shape, Unchanged, {}, {}, {}, false, Used}, {}));
  append(Result, updates(Written, /*ToDevice=*/true));
  return Result;
}

Lines Writer::writeLoopNests(const KernelLaunch &L, const KernelShape &Shape) {
  const Stmt &Whole = L.Of->loop();
  Editor Edited(File, /*LineDirectives=*/false);
  const Lines Objects = Writer(File, Of, R, Edited, Used).replaceObjects(L);
  Lines Result;
  for (const auto &[Index, F] : llvm::enumerate(L.Of->LoopNests)) {
    LoopFacts Facts = withCounters(F, Whole);
    // These are mapped, which one thread needs and a reduction allows.
    const std::string Maps = captureClauses(L, Facts, /*MapsSums=*/true);
    Facts.LastPrivate.clear();
    if (F.isSerial())
      Facts.Reductions.clear();
    const FragmentText T{F,    Shape,     Edited, Objects, copyClauses(Facts),
                         Maps, L.IsOnGpu, Used};
    if (const auto Lent = L.OnHost.find(Index); Lent != L.OnHost.end()) {
      append(Result, onHost(F, Shape, Lent->second));
    } else if (F.isSerial()) {
      Result.emplace_back("#pragma omp target" + T.Copies + Maps);
      append(Result, inThread(T, innerLoops(T, {})));
    } else {
      append(Result, F.Waves      ? wavefrontNest(T)
                     : F.Tiled    ? productNest(T)
                     : F.Jammed   ? jammedNest(T)
                     : F.HasTiles ? tiledNest(T)
                                  : parallelNest(T));
    }
  }
  Text.remove(Whole.spelling().Text);
  return indented(std::move(Result));
}

} // namespace looplift
