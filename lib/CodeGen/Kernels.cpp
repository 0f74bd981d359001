#include "Writer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

static std::vector<std::string> namesOf(llvm::ArrayRef<const Variable *> List) {
  std::vector<std::string> Names;
  for (const Variable *V : List)
    Names.push_back(V->Name);
  return Names;
}

std::string Writer::captureClauses(const KernelLaunch &L,
                                   const LoopFacts &Facts, bool MapsSums) {
  std::vector<std::string> ByValue;
  std::vector<std::string> To;
  std::vector<std::string> ToFrom;
  std::vector<std::string> Present;
  // One thread works on the variables themselves.
  for (const LastValue &Last : Facts.LastPrivate)
    if (Last.Var->Is != Variable::Kind::Array)
      ToFrom.push_back(Last.Var->Name);
  for (const Reduction &Sum : Facts.Reductions)
    if (MapsSums && Sum.At.isVariable())
      ToFrom.push_back(Sum.At.Var->Name);
  for (const Capture &C : L.Captures) {
    if (C.Var->Is == Variable::Kind::Array &&
        llvm::is_contained(Facts.Private, C.Var))
      continue;
    const std::string Name = C.IsShadowed ? localName(*C.Var) : C.Var->Name;
    const Section *Part = R.section(C.Section);
    const bool IsPointer = C.Var->Is == Variable::Kind::Pointer;
    if (!Part) {
      // The local for a member array is a pointer.
      const bool IsMemberArray =
          C.Var->Within && C.Var->Is == Variable::Kind::Array && C.Var->Bounds;
      if (!L.isInOwnObject(*C.Var))
        (IsPointer     ? ByValue
         : C.IsWritten ? ToFrom
                       : To)
            .push_back(IsMemberArray ? sectionText(Name, *C.Var, *C.Var->Bounds)
                                     : Name);
    } else if (C.Base) {
      // An empty section at any address inside the mapping finds it.
      Present.push_back(llvm::join_items(
          "", Name, "[(__typeof__(&*", Name, "))&", C.Base->Name, "[",
          firstIndex(*Part), "] - ", Name, ":0]"));
    } else if (C.IsExplicit) {
      Present.push_back(C.IsShadowed && Part->Bounds && !R.runsInPasses()
                            ? sectionText(Name, *Part->Array, *Part->Bounds)
                            : section(*Part, Name));
    }
  }
  return clause("firstprivate(", ByValue) + clause("map(to: ", To) +
         clause("map(tofrom: ", ToFrom) + clause("map(alloc: ", Present);
}

LoopFacts withWholeObjects(const KernelLaunch &L) {
  LoopFacts Facts = L.Of->Facts;
  llvm::erase_if(Facts.Private,
                 [&](const Variable *V) { return L.isInOwnObject(*V); });
  llvm::erase_if(Facts.LastPrivate, [&](const LastValue &Last) {
    return L.isInOwnObject(*Last.Var);
  });
  llvm::erase_if(Facts.Reductions, [&](const Reduction &Sum) {
    return L.isInOwnObject(*Sum.At.Var);
  });
  for (const OwnObject &Own : L.OwnObjects)
    if (Own.Is == OwnObject::Kind::Private)
      Facts.Private.push_back(Own.Var);
    else if (Own.Is == OwnObject::Kind::LastPrivate)
      Facts.LastPrivate.push_back({Own.Var, 1});
    else
      Facts.Reductions.push_back({ReductionOp::Add, {Own.Var}, Own.Var->Name});
  return Facts;
}

static std::string optionalClause(const char *Opening,
                                  const std::string &Value) {
  return Value.empty() ? "" : clause(Opening, Value);
}

std::string launchSizes(const KernelShape &Shape) {
  return optionalClause("num_teams(", Shape.Teams) +
         optionalClause("thread_limit(", Shape.Threads);
}

std::string copyClauses(const LoopFacts &Facts) {
  return clause("private(", namesOf(Facts.Private)) + reductionClauses(Facts);
}

/// GCC gives each lane its own copy of a local whose address is taken, and
/// crashes while it links if such an address outlives inlining.
static bool takesOwnAddress(const Stmt &Loop, const LoopFacts &Facts) {
  return findIn(Loop, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Variable *V = A ? A->At.Var : nullptr;
    return (At.as<Block>() && At.as<Block>()->PassesAddress) ||
           (V && V->IsExposed && !V->IsReference && !V->Within &&
            (!isOuter(*V, Loop) || llvm::is_contained(Facts.Private, V)));
  });
}

std::string lanesFor(const Stmt &Loop, const LoopFacts &Facts, Helpers &Used) {
  if (takesOwnAddress(Loop, Facts))
    return "";
  // GCC gives one lane to a loop with any other kind of reduction anyway.
  if (!Facts.ArrayReductions.empty() ||
      llvm::any_of(Facts.Reductions, [](const Reduction &Sum) {
        return Sum.At.isElement() || Sum.IsScaled ||
               Sum.At.Var->Type.Name == ScaledType || needsDeclaration(Sum);
      }))
    return "";
  Used.add(Helper::Lanes);
  return " LOOPLIFT_SIMD";
}

/// The user's directives, with \p Maps and the clauses that they lack.
static Lines ownDirectives(const OpenMPLoop &Own, LoopFacts Facts,
                           const std::string &Maps) {
  llvm::erase_if(Facts.Private,
                 [&](const Variable *V) { return Own.isPerThread(*V); });
  llvm::erase_if(Facts.Reductions, [&](const Reduction &Sum) {
    return Own.isPerThread(*Sum.At.Var);
  });
  Facts.ArrayReductions.clear();
  Lines Result(Own.Directives.begin(), Own.Directives.end());
  Result.back().Text += copyClauses(Facts);
  Result.front().Text += Maps;
  return Result;
}

/// \p Maps are the clauses that belong to the target construct alone.
static Lines directives(const KernelLaunch &L, const KernelShape &Shape,
                        LoopFacts Facts, const std::string &Maps,
                        Helpers &Used) {
  const Kernel &K = *L.Of;
  if (K.isOwn())
    return ownDirectives(*K.loop().loop().Pragma.OpenMP, Facts, Maps);
  const unsigned Collapse = Shape.IsFlat ? 0 : Shape.Collapse;
  for (const Stmt *Level : llvm::drop_begin(Shape.Order, Collapse))
    if (isOuter(counterOf(*Level), K.loop()))
      Facts.Private.push_back(&counterOf(*Level));
  const bool IsSplit = findIn(K.loop(), [](const Stmt &At) {
    return At.as<Effect>() && At.as<Effect>()->NeedsSplitDirective;
  });
  if (Shape.Collapse == 0) {
    Lines Single{"#pragma omp target" +
                 clause("private(", namesOf(Facts.Private)) + Maps};
    if (IsSplit)
      Single.emplace_back("#pragma omp parallel num_threads(1)");
    return Single;
  }
  const bool HasSimdLoop = Shape.Simd || !K.VectorLoops.empty();
  const std::string Loop =
      std::string(" distribute parallel for") +
      (Shape.Simd && Shape.Collapse == K.Nest.size() ? " simd"
       : L.IsOnGpu && !HasSimdLoop && Shape.Schedule.empty()
           ? lanesFor(K.loop(), Facts, Used)
           : "") +
      optionalClause("collapse(",
                     Collapse > 1 ? std::to_string(Collapse) : "") +
      optionalClause("schedule(", Shape.Schedule);
  const std::string Sizes = launchSizes(Shape);
  const std::string Copies = copyClauses(Facts);
  if (Shape.Patches == KernelShape::Patch::Staged)
    return {"#pragma omp target teams" + Sizes + Maps,
            "#pragma omp parallel" + Copies};
  if (IsSplit)
    return {"#pragma omp target teams" + Sizes + reductionClauses(Facts) + Maps,
            "#pragma omp" + Loop + Copies};
  return {"#pragma omp target teams" + Loop + Sizes + Copies + Maps};
}

/// OpenMP leaves the counters undefined, so work out where they would end.
static void setCounters(const Kernel &K,
                        const std::optional<Decomposition> &OverRanks,
                        Lines &After) {
  Expr Reached = 1;
  for (const Stmt *Level : K.Nest) {
    const InductionInfo &C =
        OverRanks && Level == &K.loop() ? OverRanks->Whole : *Level->counting();
    if (llvm::is_contained(K.LiveCounters, Level))
      After.emplace_back(
          (Reached.isTrue() ? "" : "if (" + toC(Reached) + ") ") +
          C.Counter->Var->Name + " = " + toC(finalCounter(C)) + ";");
    Reached = both(Reached, runsAtAll(C));
  }
}

/// A kernel works on locals for the members that it assigns.
static void storeMembers(const LoopFacts &Facts, Lines &After) {
  std::vector<const Variable *> Results;
  for (const Reduction &Sum : Facts.Reductions)
    if (Sum.At.isVariable())
      Results.push_back(Sum.At.Var);
  for (const LastValue &Last : Facts.LastPrivate)
    Results.push_back(Last.Var);
  for (const Variable *V : Results)
    if (V->Within)
      After.emplace_back(V->Within->Assignable + " = " + V->Name + ";");
}

/// The parts that the edited statements of \p L name, one to a line.
Lines Writer::namesUsedBy(const KernelLaunch &L) const {
  Lines Names;
  for (const LocalUse &Each : L.LocalUses)
    if (!L.proxyObject(*Each.Use.Of))
      Names.emplace_back(Each.Use.Of->Name);
  for (const ProxyObject &Object : L.ProxyObjects)
    if (Object.Around)
      Names.emplace_back(Object.Around->Value->Name);
  for (const FusedValue &Value : L.Fused)
    append(Names, namesUsedBy(R.Launches[Value.Producer]));
  return Names;
}

/// Edits what is inside the kernel, and returns all the text that it has added.
Lines Writer::writeBody(const KernelLaunch &L, const KernelShape &Shape,
                        Lines &Before, const Headers &Given,
                        Respellings Elements) {
  const Kernel &K = *L.Of;
  auto Open = [&](const Stmt &Level, Lines Declarations) {
    if (Declarations.empty())
      return;
    const Stmt &Body = writtenBody(Level);
    // The user's own braces will do, unless a declaration in them takes one of
    // the names.
    if (Body.spelling().IsBraced && !Body.Children.empty() &&
        Body.Children.front()->spelling().IsEditable &&
        !findIn(Body, [&](const Stmt &At) {
          const Declaration *D = At.as<Declaration>();
          return D && llvm::any_of(L.LocalUses, [&](const LocalUse &Each) {
                   return Each.Use.Spelled == D->Name;
                 });
        })) {
      Text.surround({Body.Children.front()->spelling().Text.Begin,
                     Body.spelling().Text.End - 1},
                    std::move(Declarations), {});
      return;
    }
    Declarations.insert(Declarations.begin(), "{");
    Text.surround(Body.spelling().Text, std::move(Declarations), {"}"});
  };
  if (const Variable *V = L.Unaliased;
      V && Shape.Simd && Shape.Collapse > 0 &&
      Shape.Collapse + 1 == K.Nest.size() &&
      Shape.Order.back()->loop().DeclaresCounter)
    Text.surround(
        K.Nest[Shape.Collapse - 1]->body().spelling().Text,
        {"{", "#ifdef __clang__",
         "[&](decltype(" + V->Name + ") __restrict " + V->Name + ") {",
         "#endif"},
        {"#ifdef __clang__", "}(" + V->Name + ");", "#endif", "}"});
  Lines Added = replaceObjects(L);
  // GCC does not vectorise proxy objects, so they stay outside a simd loop.
  // References to what each lane has its own copy of cannot.
  const bool RefersToLanes =
      llvm::any_of(L.LocalUses, [&](const LocalUse &Each) {
        return Each.Use.Of->Lambda ||
               llvm::any_of(K.Facts.Reductions, [&](const Reduction &Sum) {
                 return Sum.At.Var == Each.Use.Of;
               });
      });
  Open(RefersToLanes ? *K.Nest.back()
                     : *K.Nest[std::max(Shape.Collapse, 1U) - 1],
       Added);
  append(Added, namesUsedBy(L));
  if (!L.Fused.empty()) {
    Lines Values = quietly();
    append(Values, indented(fusedValues(L, Elements)));
    append(Added, Values);
    Values.insert(Values.begin(), "{");
    Text.surround(K.Nest.back()->body().spelling().Text, std::move(Values),
                  {EndQuietly, "}"});
  }
  respell(Text, Elements);
  if (const std::optional<RangeElement> &Range = K.Nest.back()->loop().Range) {
    std::string Element = Range->First.Var->Name;
    for (const Expr &Subscript : Range->First.Subscripts)
      Element += "[" +
                 toC(&Subscript == &Range->First.Subscripts.back()
                         ? Subscript + Expr(*K.Nest.back()->counting()->Counter)
                         : Subscript) +
                 "]";
    Added.emplace_back(File.Source.slice(Range->Declaration).str() + " = " +
                       Element + ";");
    Open(*K.Nest.back(), {Added.back()});
  }
  for (const auto &[At, As] : llvm::zip(K.Nest, Shape.Order))
    if (At->loop().Library)
      llvm::append_range(Added, writeAlgorithm(*At, Before));
    else if (const auto Own = Given.find(As); Own != Given.end())
      replaceHeader(*At, Own->second);
    else if (K.HasWideCounters)
      replaceHeader(
          *At,
          Added.emplace_back(newHeader(*As, Before, /*IsWide=*/true)).Text);
    else
      Added.emplace_back(rewriteHeader(*At, *As, &Before));

  auto Vectorise = [&](const Stmt &Inner, const LoopFacts &Facts) {
    Text.surround(Inner.spelling().Text,
                  {"#pragma omp simd" +
                   clause("private(", namesOf(Facts.Private)) +
                   reductionClauses(Facts)},
                  {});
  };
  if (Shape.Simd && Shape.Collapse < K.Nest.size())
    Vectorise(*K.Nest.back(), withWholeObjects(L));
  for (const VectorLoop &V : K.VectorLoops) {
    if (!Shape.InnerSimd)
      break;
    Vectorise(*V.Loop, V.Facts);
    rewriteHeader(*V.Loop, *V.Loop, nullptr);
  }
  if (K.isOwn()) {
    for (const ConvertedDirective &Each : File.Converted)
      if (Each.Is == ConvertedDirective::Kind::InKernel &&
          K.loop().spelling().Text.covers(Each.Statement))
        Text.surround(Each.Statement, {Each.OnHost}, {});
    return Added;
  }
  for (const Stmt *Update : K.Facts.Atomics)
    Text.surround(Update->spelling().Text, {"#pragma omp atomic"}, {});
  return Added;
}

/// Uses the variables that only the user's own headers and subscripts may name.
static Lines stillUsed(const Stmt &L) {
  std::set<const Variable *, ById> Read;
  forEach<Access>(L, [&](const Stmt &, const Access &A) {
    const Variable *V = A.At.Var;
    if (A.At.isVariable() && isOuter(*V, L) && A.Type.isIntegral() &&
        !V->Within && !V->IsTemporary && !V->IsGlobal)
      Read.insert(V);
  });
  std::string Text;
  for (const Variable *V : Read)
    Text += (Text.empty() ? "(void)" : ", (void)") + V->Name;
  return Text.empty() ? Lines{} : Lines{Text + ";"};
}

void Writer::writeKernel(const KernelLaunch &L) {
  const Kernel &K = *L.Of;
  if (L.Produces) {
    Lines Uses = stillUsed(K.loop());
    if (const Variable &Array = *L.Produces->At.Var; !Array.Within)
      Uses.emplace_back("(void)" + Array.Name + ";");
    if (!R.isGuarded())
      Text.surround(K.loop().spelling().Text, std::move(Uses), {});
    Text.replace(K.loop().spelling().Text,
                 format("/* '{0}' is worked out where it is read. */",
                        Of.inUserTerms(L.Produces->At.Var->Name)));
    return;
  }
  if (K.loop().spelling().IsExpression)
    encloseExpression(K.loop());
  if (Used.checks()) {
    writeShape(L, writeCheck(L));
    return;
  }
  if (K.Tried)
    writeTrial(L);
  if (!K.Smaller.empty())
    writeSizeTests(L);
  writeShape(L, K.Shape);
}

Reuse Writer::readsOf(const KernelLaunch &L) const {
  Reuse Reads = L.Of->Reused.value_or(Reuse{});
  auto IsGone = [&](const Access *A) {
    const Section *Part = R.section(A->At.Var);
    return Part && Part->IsContracted;
  };
  auto IsOfGone = [&](const Window &W) { return IsGone(W.Centre); };
  llvm::erase_if(Reads.Columns, IsOfGone);
  llvm::erase_if(Reads.Planes, IsOfGone);
  llvm::erase_if(Reads.Cached, IsGone);
  Reads.Tables = L.Tables;
  return Reads;
}

Wrapping Writer::writeLaunch(const KernelLaunch &L, const KernelShape &Shape,
                             Lines &Before, Lines &Using, OrderWriter *Order) {
  const Kernel &K = *L.Of;
  for (const auto &[Name, Value] : Shape.SetAtLaunch)
    Before.emplace_back(
        format("const {0} {1} = looplift_at_launch({2});",
               Name == TrialTeams || Name == TrialThreads ? "int" : "long",
               Name, Value));
  Used.addIf(!Shape.SetAtLaunch.empty() ||
                 Shape.Teams.starts_with("looplift_teams("),
             Helper::Teams);
  LoopFacts Facts = withWholeObjects(L);
  auto [Result, Maps] = passLastValues(K, Shape, Facts);
  if (Order) {
    for (const Variable *V : Order->Private)
      if (const auto Found = llvm::find_if(
              Facts.Reductions,
              [&](const Reduction &Sum) { return Sum.At.Var == V; });
          Found != Facts.Reductions.end()) {
        Facts.Reductions.erase(Found);
        Facts.Private.push_back(V);
      }
    llvm::append_range(Facts.Reductions, Order->Trackers);
    Maps += Order->Clauses;
  }
  Lines Directives = directives(
      L, Shape, Facts,
      captureClauses(L, Facts, Shape.Collapse == 0 || K.isOwn()) + Maps, Used);
  if (Shape.Line != 0)
    Directives.insert(Directives.begin(),
                      "#line " + std::to_string(Shape.Line));
  Wrapping Loops = writeLoops(L, Shape, std::move(Directives), Before, Using);
  if (Order)
    Order->writeBody(File.Source);
  append(Result.Open, Loops.Open);
  append(Loops.Close, Result.Close);
  return {std::move(Result.Open), std::move(Loops.Close)};
}

Wrapping Writer::writeLoops(const KernelLaunch &L, const KernelShape &Shape,
                            Lines Directives, Lines &Before, Lines &Using) {
  const Kernel &K = *L.Of;
  const bool KeepsLoops = !Shape.IsRewritten && !Shape.IsFlat;
  if (!R.isGuarded() &&
      (!KeepsLoops || K.HasWideCounters || K.alignsRowsIn(Shape)))
    append(Before, stillUsed(K.loop()));
  if (KeepsLoops) {
    Headers Aligned;
    if (K.alignsRowsIn(Shape)) {
      const Interval Row = positionsOf(*K.Aligned->Loop);
      Aligned[K.Aligned->Loop] =
          alignRows(K, Row.First, Row.Last + 1, K.HasWideCounters, Using);
    }
    append(Using, writeBody(L, Shape, Before, Aligned));
    return {std::move(Directives), {}};
  }
  Wrapping Result;
  bool IsCopied = true;
  if (Shape.IsRewritten) {
    for (Line &Each : writeLoopNests(L, Shape)) {
      if (Shape.Line != 0 && Each.Text.starts_with("#pragma omp target"))
        Result.Open.emplace_back("#line " + std::to_string(Shape.Line));
      Result.Open.push_back(std::move(Each));
    }
    Using = namesUsedBy(L);
    for (const LoopNest &F : K.LoopNests)
      for (const Access *A :
           F.Tiled ? F.Tiled->Broadcast : std::vector<const Access *>{})
        Using.emplace_back(elementAt(*A));
  } else {
    Headers None;
    for (const Stmt *Level : K.Nest)
      None[Level] = "";
    const Reuse Reads = readsOf(L);
    const Respellings Elements = useReads(Shape, Reads, Used);
    Using = writeBody(L, Shape, Before, None, Elements);
    for (const auto &[A, New] : Elements)
      Using.emplace_back(New);
    Result = flatLaunch(Shape.Order, Shape, Reads, Directives, Used);
    IsCopied = !Elements.empty() || !Reads.Tables.empty();
  }
  if (IsCopied) {
    Lines Quiet = quietly();
    Quiet.insert(Quiet.begin(), "{");
    Result.Open.insert(Result.Open.begin(), Quiet.begin(), Quiet.end());
    append(Result.Close, {EndQuietly, "}"});
  }
  return Result;
}

void Writer::writeShape(const KernelLaunch &L, const KernelShape &Shape) {
  const Kernel &K = *L.Of;
  const LoopFacts Facts = withWholeObjects(L);
  OrderWriter Order(
      K, Shape, R.OverRanks ? R.OverRanks->Whole : *K.loop().counting(), Facts,
      Text, Used, [&](const Reduction &Sum, bool ToDevice) {
        return moveAccumulator(Sum, ToDevice);
      });
  Lines Before;
  Lines After = Order.Around.Close;
  Lines Unlink;
  Lines Using;
  const Wrapping Loops = writeLaunch(L, Shape, Before, Using, &Order);
  append(Using, std::exchange(Reversal, {}));
  Lines Link;
  linkGlobals(L, Link, Unlink);
  Lines Shadows;
  for (const Capture &C : L.Captures)
    if (C.IsShadowed) {
      const std::string Outer = identifier("looplift_outer_", C.Var->Name);
      Shadows.emplace_back(
          llvm::join_items("", "__typeof__(&*", C.Var->Name, ") ", Outer, " = ",
                           C.Var->Name, ", ", localName(*C.Var),
                           C.Var->IsLinked ? " __attribute__((unused))" : "",
                           " = ", Outer, ";"));
    }
  llvm::append_range(Before, Shadows);
  for (const LocalUse &Each : L.LocalUses)
    if (Each.Use.Of->Lambda && Each.Shadows)
      Before.emplace_back("(void)" + Each.Use.Spelled + ";");
  declareReductions(K, Facts, Before);
  append(Before, Order.Around.Open);
  LoopFacts Combined = Facts;
  llvm::append_range(Combined.Reductions, Order.Trackers);
  const Wrapping Passes = passes(L, Combined);
  append(Before, Passes.Open);
  After.insert(After.begin(), Passes.Close.begin(), Passes.Close.end());
  bool NeedsBraces = !Before.empty() || !Link.empty();
  const Wrapping Event = kernelEvent(K.Name, K.loop(),
                                     !K.Facts.Reductions.empty() ||
                                         !K.Facts.ArrayReductions.empty(),
                                     [&] { return bytesOf(L); });
  append(Before, Event.Open);
  After.insert(After.begin(), Event.Close.begin(), Event.Close.end());
  // The globals are unmapped by their own names, which the shadows hide.
  if (K.SetsErrno)
    After.emplace_back("LOOPLIFT_SET_ERRNO(looplift_error, looplift_earlier);");
  if (!Link.empty() && !Shadows.empty()) {
    Link.emplace_back("{");
    After.emplace_back("}");
  }
  Before.insert(Before.begin(), Link.begin(), Link.end());
  if (Of.KeepsErrno) {
    Before.insert(Before.begin(),
                  "const int looplift_earlier = LOOPLIFT_ERRNO;");
    NeedsBraces = true;
  }
  if (Of.KeepsErrno && !K.SetsErrno)
    After.emplace_back("LOOPLIFT_ERRNO = looplift_earlier;");
  append(After, keepingErrno(Unlink));
  storeMembers(Facts, After);
  setCounters(K, R.OverRanks, After);
  if (!K.Facts.LaunchIf.isTrue()) {
    Before.insert(Before.begin(), "if (" + toC(K.Facts.LaunchIf) + ") {");
    After.emplace_back("} else {");
    append(After, fallbackEvent({},
                                Of.inUserTerms(toC(K.Facts.LaunchIf)) +
                                    " does not hold",
                                K.loop()));
    llvm::append_range(After, original(K.loop()));
    After.emplace_back("}");
    NeedsBraces = false;
  }
  llvm::append_range(Using, Loops.Open);
  llvm::append_range(Using, Loops.Close);
  llvm::append_range(Using, llvm::concat<Line>(Before, After));
  Lines Defined = rebind(Of, K.loop().spelling().Text, R.Code.text());
  append(Defined, definitions(Using, &K));
  Before.insert(Before.begin(), Defined.begin(), Defined.end());
  surround(K.loop(), Before, After, NeedsBraces || !Defined.empty());
  Text.surround(K.loop().spelling().Text, Loops.Open, Loops.Close);
}

} // namespace looplift
