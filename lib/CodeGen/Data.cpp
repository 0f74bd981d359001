// A data region as a whole, and the directives that map and unmap it.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

std::string savedName(const Section &Part) {
  return Part.UsesCopy ? identifier("looplift_first_", Part.Array->Name)
                       : Part.Array->Name;
}

void Writer::surround(StmtRun Code, Lines Before, Lines After,
                      bool NeedsBraces) {
  if (Before.empty() && After.empty())
    return;
  if (NeedsBraces || !Code.First->spelling().IsInBlock) {
    Before.insert(Before.begin(), "{");
    After.emplace_back("}");
  }
  Text.surround(Code.text(), std::move(Before), std::move(After));
}

/// Sections and guards hold the values of macros as numbers, so a build with
/// other values must stop.
bool Writer::holdsNumbers() const {
  return R.isGuarded() || R.OverRanks || R.IsShared || !R.TimeTiled.empty() ||
         llvm::any_of(
             R.Steps,
             [](const HostStep &Step) {
               return llvm::any_of(
                   llvm::concat<const Transfer>(Step.Before, Step.After),
                   [](const Transfer &T) { return T.Range.has_value(); });
             }) ||
         llvm::any_of(R.Sections,
                      [](const Section &Part) {
                        return !Part.isWholeArray() || !Part.CopiesIn;
                      }) ||
         llvm::any_of(R.Launches, [](const KernelLaunch &L) {
           return !L.Of->LiveCounters.empty() ||
                  !L.Of->Facts.LastPrivate.empty() || L.Of->Reused ||
                  L.Of->HasWideCounters || L.Of->Aligned ||
                  !L.Of->LoopNests.empty() || L.Produces;
         });
}

std::string Writer::firstIndex(const Section &Part) {
  if (R.runsInPasses())
    return span(*Part.Array) + ".first";
  if (const std::optional<int64_t> First = Part.constantFirst())
    return std::to_string(*First);
  return Part.Bounds ? toC(Part.Bounds->First) : span(*Part.Array) + ".first";
}

std::string Writer::section(const Section &Part, const std::string &Name) {
  if (Part.isWholeArray() && Name == Part.Array->Name && !R.runsInPasses())
    return Name;
  if (Part.Bounds && !R.runsInPasses())
    return sectionText(Name, *Part.Array, *Part.Bounds);
  const Expr First = Expr::opaque(firstIndex(Part), {});
  const Expr Length = Expr::opaque(span(*Part.Array) + ".length", {});
  return sectionText(Name, *Part.Array, {First, First + Length - 1});
}

std::string Writer::section(const Section &Part) {
  return section(Part, savedName(Part));
}

Lines Writer::dataDirectives(const char *Directive, const char *Copying,
                             const char *Other,
                             llvm::function_ref<bool(const Section &)> Skips,
                             llvm::function_ref<bool(const Section &)> Copies) {
  std::vector<std::string> Copied;
  std::vector<std::string> Rest;
  Lines Result;
  for (const Section &Part : R.Sections) {
    if (Skips(Part) || Part.IsContracted)
      continue;
    // An empty section that points into another would upset its reference
    // count, and so decide whether it is copied back.
    const bool IsCopied = Copies(Part) && !isCopiedByHelpers(Part);
    if (Part.Doubt || llvm::none_of(Part.Mapped.Pieces, [](const Piece &P) {
          return P.When.isTrue();
        }))
      Result.emplace_back(llvm::join_items(
          "", Directive, " if(", span(*Part.Array), ".length > 0)",
          clause(IsCopied ? Copying : Other, section(Part))));
    else
      (IsCopied ? Copied : Rest).push_back(section(Part));
  }
  if (!Copied.empty() || !Rest.empty())
    Result.insert(Result.begin(),
                  Directive + clause(Copying, Copied) + clause(Other, Rest));
  return Result;
}

Lines Writer::objectDirectives(const char *Directive, const char *Way) {
  Lines Result;
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures))
    Result.emplace_back(Directive +
                        clause(Way, llvm::formatv("looplift_object{0}[0:{1}]",
                                                  Index + 1, Object.Bytes)
                                        .str()));
  for (const Variable *Global : R.Globals)
    Result.emplace_back(Directive + clause(Way, Global->Name));
  return Result;
}

bool isSpared(const Section &Part, const Transfer *Pause) {
  return Pause && llvm::is_contained(Pause->Spared, Part.Array);
}

Lines Writer::enter(const Transfer *Pause) {
  Lines Result = dataDirectives(
      "#pragma omp target enter data", "map(to: ", "map(alloc: ",
      [&](const Section &Part) { return isSpared(Part, Pause); },
      [&](const Section &Part) { return Part.CopiesIn || Pause; });
  const bool HasTwins = R.mapsByItself() && R.sectionsHaveTwins();
  Used.addIf(R.MayOverlap, Helper::Join);
  if (R.MayOverlap)
    Result.insert(Result.begin(), format("looplift_join({0}, 1, {1});",
                                         spanList(Pause), HasTwins ? 0 : 1));
  if ((R.MayOverlap && R.Is == DataRegion::Kind::Own) || HasTwins) {
    const Lines Names = labels();
    Result.insert(Result.begin(), Names.begin(), Names.end());
  }
  append(Result, copyIn(Pause));
  for (const Section &Part : R.Sections)
    if (!Pause && !Part.CopiesIn && R.Is == DataRegion::Kind::Own)
      append(Result, noteScratch(File, Of, *Part.Array, Used));
  Lines Objects = claim();
  append(Objects,
         objectDirectives("#pragma omp target enter data", "map(to: "));
  Result.insert(Result.begin(), Objects.begin(), Objects.end());
  if (!R.Rows.empty()) {
    append(Result, located(File, R.Code.First->At, Used));
    append(Result, labelRows());
    Result.emplace_back(mapRows(/*Enters=*/true));
  }
  return Result;
}

static std::string endsAs(const DeadOnExit &Each, const Section &Part) {
  return "((const void *)" + Each.Dead->Name + " == " + savedName(Part) +
         (Each.Live.empty() ? "" : " && " + isAlone(Each)) + ")";
}

Lines Writer::endScratches() {
  Lines Result;
  for (const Section &Part : R.Sections) {
    if (Part.Array->IsScratch && !Part.CopiesOut &&
        (Part.IsWritten || Part.IsContracted))
      Result.emplace_back(endScratch(*Part.Array, Part));
    for (const DeadOnExit &Each : R.DeadOnExits)
      if (Part.MayBeDeadOnExit && Each.Dead->IsScratch)
        Result.emplace_back("if " + endsAs(Each, Part) + " " +
                            endScratch(*Each.Dead, Part));
  }
  return withDefinitions(Result);
}

std::string Writer::isDeadOnExit(const Section &Part) const {
  std::vector<std::string> Tests;
  Tests.reserve(R.DeadOnExits.size());
  for (const DeadOnExit &Each : R.DeadOnExits)
    Tests.push_back(endsAs(Each, Part));
  return llvm::join(Tests, " || ");
}

Lines Writer::leaveUnlessDead(const Section &Part) {
  const std::string Lead = "#pragma omp target exit data if(" +
                           span(*Part.Array) + ".length > 0 && ";
  return withDefinitions(
      {"{", "const int looplift_is_dead = " + isDeadOnExit(Part) + ";",
       Lead + "!looplift_is_dead)" +
           clause(R.Enclosures.empty() ? "map(from: " : "map(always, from: ",
                  section(Part)),
       Lead + "looplift_is_dead)" + clause("map(release: ", section(Part)),
       "(void)looplift_is_dead;", "}"});
}

Lines Writer::leave(const Transfer *Pause) {
  const bool IsEnclosed =
      R.Is == DataRegion::Kind::Own
          ? !R.Enclosures.empty()
          : (R.OverRanks || !R.sectionsHaveTwins()) &&
                !llvm::all_of(R.Enclosures,
                              std::mem_fn(&Enclosure::isJustArray));
  auto MayBeDeadOnExit = [&](const Section &Part) {
    return !Pause && Part.MayBeDeadOnExit && !isCopiedByHelpers(Part);
  };
  Lines Result = copyOut(Pause);
  append(Result,
         dataDirectives(
             "#pragma omp target exit data",
             IsEnclosed ? "map(always, from: " : "map(from: ", "map(release: ",
             [&](const Section &Part) {
               return isSpared(Part, Pause) || MayBeDeadOnExit(Part);
             },
             [&](const Section &Part) {
               return Pause ? Part.IsWritten : Part.CopiesOut;
             }));
  for (const Section &Part : R.Sections)
    if (MayBeDeadOnExit(Part) && !Part.IsContracted)
      llvm::append_range(Result, leaveUnlessDead(Part));
  if (R.MayOverlap || !R.Rows.empty())
    append(Result, located(File, R.Code.First->At, Used));
  if (R.MayOverlap)
    Result.emplace_back(
        format("looplift_join({0}, 0, {1});", spanList(Pause),
               R.mapsByItself() && R.sectionsHaveTwins() ? 0 : 1));
  llvm::append_range(Result, objectDirectives("#pragma omp target exit data",
                                              "map(release: "));
  if (!R.Rows.empty())
    Result.emplace_back(mapRows(/*Enters=*/false));
  if (!claim().empty())
    Result.emplace_back("looplift_end_claims();");
  if (!Pause && Used.instruments() && R.Is == DataRegion::Kind::Own)
    append(Result, endScratches());
  return Result;
}

Lines Writer::keepingErrno(Lines Code) {
  if (!Of.KeepsErrno || Code.empty())
    return Code;
  Code.emplace_back("LOOPLIFT_ERRNO = looplift_errno_before;");
  return inBlockWith({"const int looplift_errno_before = LOOPLIFT_ERRNO;"},
                     std::move(Code));
}

/// What runs if the guard fails.
Lines Writer::onHost() {
  Lines Result;
  if (R.isGuarded() || !R.Rows.empty())
    Result = fallbackEvent(guardTests(),
                           R.Rows.empty() ? ""
                           : R.TestsRoom
                               ? "rows overlap or do not fit, or there are none"
                               : "rows overlap, or there are none",
                           *R.Code.First);
  if (R.Is == DataRegion::Kind::Kept &&
      (!R.Sections.empty() || !R.Rows.empty()))
    Result.emplace_back(
        (R.HasData.isTrue() ? "" : "if (" + toC(R.HasData) + ") ") +
        "looplift_borrow_all(LOOPLIFT_EVICT);");
  if (R.TestsRoom && !claim().empty())
    Result.emplace_back("looplift_end_claims();");
  if (Of.KeepsErrno)
    Result.emplace_back("LOOPLIFT_ERRNO = looplift_errno_at_start;");
  append(Result, asWritten(R.Code));
  return Result;
}

void Writer::announce() {
  Lines Before = labels();
  Before.emplace_back((R.isGuarded() ? "if (" + guard() + ") " : "") +
                      "(void)" + keepCall() + ";");
  Lines Spans = spanDefinitions();
  Before.insert(Before.begin(), Spans.begin(), Spans.end());
  Spans = defineParts(File, Of, Before, Used);
  Before.insert(Before.begin(), Spans.begin(), Spans.end());
  Before.insert(Before.begin(), "{");
  Before.emplace_back("}");
  surround(R.Code, std::move(Before), {}, false);
}

void Writer::write() {
  if (R.Is == DataRegion::Kind::Announced) {
    announce();
    return;
  }
  // The outermost lines depend on the spans that the inner ones turn out to
  // use, so they are added last and marked as outermost.
  for (const TiledTimeLoop &B : R.TimeTiled)
    writeTimeTiled(B);
  for (const HostStep &Step : R.Steps)
    surround(Step.Code, keepingErrno(transfers(Step.Before)),
             keepingErrno(transfers(Step.After)), false);
  for (llvm::ArrayRef<KernelLaunch> Rest = R.Launches; !Rest.empty();) {
    const size_t Count =
        Rest.take_while(std::mem_fn(&KernelLaunch::JoinsNext)).size() + 1;
    if (Count == 1)
      writeKernel(Rest.front());
    else
      writeShared(Rest.take_front(Count));
    Rest = Rest.drop_front(Count);
  }

  const bool IsKept = R.Is == DataRegion::Kind::Kept;
  Lines Before =
      R.runsInPasses()
          ? objectDirectives("#pragma omp target enter data", "map(to: ")
          : enter(nullptr);
  Lines After =
      R.runsInPasses()
          ? objectDirectives("#pragma omp target exit data", "map(release: ")
          : leave(nullptr);
  Used.addIf(Of.KeepsErrno, Helper::Errors);
  Used.Offsets |= !R.Enclosures.empty() || !R.Rows.empty();
  for (const Section &Part : R.Sections)
    Used.addIf(!Part.Array->Type.IsTrivial, Helper::Mapping);
  if (IsKept)
    After.emplace_back(R.OverRanks ? "looplift_renew_loans();"
                                   : "looplift_launched();");
  After = keepingErrno(std::move(After));
  if (Of.KeepsErrno)
    Before.emplace_back("LOOPLIFT_ERRNO = looplift_errno_at_start;");
  if (R.MayThrow) {
    Before.emplace_back("try {");
    Lines Handler{"} catch (...) {"};
    llvm::append_range(Handler, After);
    Handler.insert(Handler.end(), {"throw;", "}"});
    After.insert(After.begin(), Handler.begin(), Handler.end());
  }
  Lines Tests;
  std::string Test = guard();
  if (IsKept)
    Test += (Test.empty() ? "" : " && ") + keepCall();
  if (!Test.empty())
    Tests.emplace_back("if (" + Test + ") {");
  if (!R.Rows.empty()) {
    llvm::append_range(Tests, listRows());
    if (!Test.empty())
      Tests.emplace_back("}");
    Used.addIf(R.rowsHaveTwins(), Helper::TwinnedRows);
    Tests.insert(Tests.begin(), "looplift_rows looplift_mapped = {0, 0, 0, " +
                                    rowCare() + "};");
    Used.addIf(R.TestsRoom, Helper::RowsRoom);
    Tests.emplace_back(
        "if (looplift_rows_apart(&looplift_mapped)" +
        (R.guessesRows() ? " && looplift_may_guess_rows(&looplift_mapped, " +
                               guessLimits() + ")"
                         : "") +
        (R.TestsRoom ? " && " + roomTest("looplift_rows_fit(&looplift_mapped")
                     : "") +
        ") {");
    if (IsKept && !R.OverRanks) {
      Used.add(Helper::LaunchRows);
      append(Tests, labelRows());
      Tests.emplace_back("looplift_keep_rows(&looplift_mapped);");
    }
  }
  Before.insert(Before.begin(), Tests.begin(), Tests.end());
  if (const Lines Names = IsKept ? labels() : Lines{}; !Names.empty())
    Before.insert(Before.begin() + (R.Rows.empty() ? 0 : 1), Names.begin(),
                  Names.end());
  if (!Tests.empty()) {
    After.emplace_back("} else { /* The original code, on the host. */");
    llvm::append_range(After, onHost());
    After.emplace_back("}");
  }
  const Lines Spans = spanDefinitions();
  Lines Using = Spans;
  llvm::append_range(Using, llvm::concat<Line>(Before, After));
  for (const Variable *V : Hoisted)
    Using.emplace_back(V->Name);
  // A data manager checks the constants once, if its code has a start.
  const bool IsChecked = R.Is != DataRegion::Kind::Own && !Of.Text.empty();
  Lines Definitions =
      !IsChecked && holdsNumbers() ? constantsCheck(File, Of) : Lines{};
  if (Of.KeepsErrno)
    Definitions.emplace_back(
        "const int looplift_errno_at_start = LOOPLIFT_ERRNO;");
  llvm::append_range(Definitions, defineParts(File, Of, Using, Used));
  llvm::append_range(Definitions, Spans);
  const Lines Bound = rebind(Of, R.Code.text(), {0, R.Code.text().End});
  Definitions.insert(Definitions.begin(), Bound.begin(), Bound.end());
  Before.insert(Before.begin(), Definitions.begin(), Definitions.end());
  if (!Definitions.empty() || !R.Rows.empty() ||
      !R.Code.First->spelling().IsInBlock) {
    Before.insert(Before.begin(), "{");
    After.emplace_back("}");
  }
  if (const bool NeedsClang = !R.WhyOnlyClang.empty();
      NeedsClang || R.NeedsNewGcc) {
    Used.MayBeUnused = true;
    Before.insert(Before.begin(),
                  NeedsClang ? "#ifdef __clang__"
                             : "#if defined(__clang__) || __GNUC__ >= 13");
    const std::string Why =
        NeedsClang ? R.WhyOnlyClang.str()
                   : "they use a class with static members, which needs GCC 13";
    After.insert(After.end(),
                 {"#else",
                  "#pragma message(\"looplift: these loops stay on the host; " +
                      Why + "\")",
                  "{"});
    if (IsKept)
      After.emplace_back("looplift_borrow_all(LOOPLIFT_EVICT);");
    llvm::append_range(After, asWritten(R.Code));
    After.insert(After.end(), {"}", "#endif"});
  }
  Text.surround(R.Code.text(), std::move(Before), std::move(After),
                Editor::Layer::DataRegion);
}

} // namespace looplift
