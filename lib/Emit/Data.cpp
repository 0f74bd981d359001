#include "Keeper.h"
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

std::string Writer::span(const Variable &V) {
  Used.Span = true;
  Spans.insert(&V);
  return identifier("looplift_span_", V.Name);
}

std::string Writer::allSpans() {
  ListsSpans = true;
  for (const Section &Part : R.Sections)
    span(*Part.Array);
  return "looplift_spans";
}

/// The list of the spans that \p Pause unmaps. Those that it may spare come
/// first, so this is the end of the whole list.
std::string Writer::spanList(const Transfer *Pause) {
  return allSpans() + (Pause && !Pause->Spared.empty()
                           ? " + " + std::to_string(Pause->Spared.size())
                           : "");
}

Lines Writer::spanDefinitions() {
  Lines Declared;
  Lines Widened;
  for (const Section &Part : R.Sections)
    if (Part.UsesCopy)
      // GCC does not count a directive as a use.
      Declared.emplace_back(
          "__typeof__(&*" + Part.Array->Name + ") const " + savedName(Part) +
          " __attribute__((unused)) = " + Part.Array->Name + ";");
  std::vector<const Variable *> Sorted(Spans.begin(), Spans.end());
  llvm::sort(Sorted, [](const Variable *A, const Variable *B) {
    return A->Name < B->Name;
  });
  for (const Variable *V : Sorted) {
    const Section *Part = R.section(V);
    const bool IsScalar = V->Is == Variable::Kind::Scalar;
    const std::string Address = !IsScalar   ? V->Name
                                : V->Within ? V->Within->Address
                                            : "&" + V->Name;
    Used.Member |= llvm::StringRef(Address).contains("looplift_");
    Interval Bounds =
        V->isInLibraryClass() && V->Bounds ? *V->Bounds : Interval{0, 0};
    llvm::ArrayRef<Piece> Pieces;
    if (Part) {
      Pieces = Part->Mapped.Pieces;
      const bool IsCertain = Pieces.front().When.isTrue();
      Bounds = IsCertain ? Pieces.front().Touched : Interval{0, -1};
      Pieces = Pieces.drop_front(IsCertain ? 1 : 0);
    }
    Declared.emplace_back(
        std::string(Pieces.empty() ? "const " : "") + "looplift_span " +
        span(*V) + " = {" + Address + ", " + toC(Bounds.First) + ", " +
        toC(Bounds.length()) + ", " +
        (IsScalar && V->Within
             ? std::to_string(V->Bytes)
             : (IsScalar ? "(long)sizeof " : "(long)sizeof *") + V->Name) +
        (Part && Part->IsWritten ? ", 1};" : ", 0};"));
    for (const Piece &P : Pieces) {
      Used.Cover = true;
      const std::string Call = "looplift_cover(&" + span(*V) + ", " +
                               toC(P.Touched.First) + ", " +
                               toC(P.Touched.Last) + ");";
      if (!P.When.isTrue())
        Widened.emplace_back("if (" + toC(P.When) + ")");
      Widened.emplace_back((P.When.isTrue() ? "" : "  ") + Call);
    }
  }
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures)) {
    Declared.emplace_back(
        llvm::formatv(
            "const char *const looplift_object{0} = (const char *){1} - {2};",
            Index + 1, Object.Array->Name, Object.Offset)
            .str());
    if (R.Is != Residency::Kind::Own)
      Declared.emplace_back(
          llvm::formatv("const looplift_span looplift_whole{0} = "
                        "{{looplift_object{0}, 0, {1}, 1, 0};",
                        Index + 1, Object.Bytes)
              .str());
  }
  if (ListsSpans) {
    std::string List;
    for (const bool IsConfined : {true, false})
      for (const Section &Part : R.Sections)
        if (Part.Array->confinement().has_value() == IsConfined)
          List += "&" + span(*Part.Array) + ", ";
    Declared.emplace_back("const looplift_span *const looplift_spans[] = {" +
                          List + "0};");
  }
  if (R.Is != Residency::Kind::Own)
    Declared.emplace_back("const looplift_need looplift_needs[] = {" + Needs +
                          "{0, 0}};");
  llvm::append_range(Declared, Widened);
  return Declared;
}

/// Sections and guards hold the values of macros as numbers, so a build with
/// other values must stop.
bool Writer::holdsNumbers() const {
  return R.isGuarded() ||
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
           return !L.Of->LiveCounters.empty();
         });
}

std::string Writer::guard() {
  std::vector<std::string> Tests;
  const bool IsAlone = R.Guard.size() == 1 && R.Separations.empty() &&
                       R.Distinct.empty() && !R.TestsAtRegionStart &&
                       R.Is != Residency::Kind::Kept;
  if (R.TestsAtRegionStart)
    Tests.emplace_back("looplift_alike");
  auto Enclosed = [&](const Expr &Test, bool Alone) {
    const bool IsOr = Test.atom() && Test.atom()->Is == Atom::Kind::Or;
    return IsOr && !Alone ? "(" + toC(Test) + ")" : toC(Test);
  };
  Tests.reserve(R.Guard.size());
  for (const Expr &Test : R.Guard)
    Tests.push_back(Enclosed(Test, IsAlone));
  auto AddressOf = [&](const Variable *V) {
    std::string Address = V->Within ? V->Within->Address : "&" + V->Name;
    Used.Member |= llvm::StringRef(Address).contains("looplift_");
    return "(const void *)(" + Address + ")";
  };
  for (const auto &[A, B] : R.Distinct)
    Tests.push_back(AddressOf(A) + " != " + AddressOf(B));
  for (const Separation &Pair : R.Separations) {
    Used.Apart = true;
    std::string Test =
        "looplift_apart(" + span(*Pair.A) + ", " + span(*Pair.B) + ")";
    if (!Pair.MayBeSame.isFalse()) {
      std::string Same =
          span(*Pair.A) + ".array == " + span(*Pair.B) + ".array";
      if (Pair.A->RowShape.empty() && !Pair.A->Within && !Pair.B->Within &&
          (Pair.A->Is == Variable::Kind::Pointer ||
           Pair.B->Is == Variable::Kind::Pointer))
        Same = Pair.A->Name + " == " + Pair.B->Name;
      if (!Pair.MayBeSame.isTrue())
        Same = "(" + Same + " && " + Enclosed(Pair.MayBeSame, false) + ")";
      Test = "(" + Same.append(" || ").append(Test) + ")";
    }
    Tests.push_back(Test);
  }
  return llvm::join(Tests, " && ");
}

/// An object that is nothing but its array can be kept like one.
static bool isJustArray(const Enclosure &Object) {
  return Object.Bytes == Object.Array->Bytes;
}

std::string Writer::keepCall() {
  Used.Launch = true;
  const bool KeepsObjects = llvm::all_of(R.Enclosures, isJustArray);
  for (size_t I = 1; I <= R.Enclosures.size(); ++I)
    Needs += llvm::formatv("{{&looplift_whole{0}, {1}}, ", I,
                           KeepsObjects ? "LOOPLIFT_ANY" : "LOOPLIFT_BRIEFLY");
  for (const Section &Part : R.Sections) {
    const ValueType &Type = Part.Array->Type;
    // The host changes pointers and text without asking.
    const bool IsBrief =
        Type.HoldsAddress || Type.Name == "char" ||
        (!KeepsObjects && Part.Array->Within && Part.Array->Within->IsEmbedded);
    std::string How = IsBrief ? "LOOPLIFT_BRIEFLY" : kindFlag(Type);
    if (Part.IsWritten && R.Is == Residency::Kind::Kept)
      How += Part.CopiesIn ? " | LOOPLIFT_WRITE" : " | LOOPLIFT_OVERWRITE";
    Needs += "{&" + span(*Part.Array) + ", " + How + "}, ";
  }
  return "looplift_keep(looplift_needs)";
}

std::string Writer::firstIndex(const Section &Part) {
  if (const std::optional<int64_t> First = Part.constantFirst())
    return std::to_string(*First);
  return Part.Bounds ? toC(Part.Bounds->First) : span(*Part.Array) + ".first";
}

std::string Writer::section(const Section &Part, const std::string &Name) {
  if (Part.isWholeArray() && Name == Part.Array->Name)
    return Name;
  if (Part.Bounds)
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
    if (Skips(Part))
      continue;
    // An empty section that points into another would upset its reference
    // count, and so decide whether it is copied back.
    if (llvm::none_of(Part.Mapped.Pieces,
                      [](const Piece &P) { return P.When.isTrue(); }))
      Result.emplace_back(llvm::join_items(
          "", Directive, " if(", span(*Part.Array), ".length > 0)",
          clause(Copies(Part) ? Copying : Other, section(Part))));
    else
      (Copies(Part) ? Copied : Rest).push_back(section(Part));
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

static bool isSpared(const Section &Part, const Transfer *Pause) {
  return Pause && llvm::is_contained(Pause->Spared, Part.Array);
}

Lines Writer::enter(const Transfer *Pause) {
  Lines Result = dataDirectives(
      "#pragma omp target enter data", "map(to: ", "map(alloc: ",
      [&](const Section &Part) { return isSpared(Part, Pause); },
      [&](const Section &Part) { return Part.CopiesIn || Pause; });
  Used.Join |= R.MayOverlap;
  if (R.MayOverlap)
    Result.insert(Result.begin(), "looplift_join(" + spanList(Pause) + ", 1);");
  const Lines Objects =
      objectDirectives("#pragma omp target enter data", "map(to: ");
  Result.insert(Result.begin(), Objects.begin(), Objects.end());
  if (!R.Rows.empty())
    Result.emplace_back("looplift_map_rows(&looplift_mapped, 1);");
  for (const Section &Part : R.Sections)
    Used.Untrivial |= !Part.Array->Type.IsTrivial;
  return Result;
}

Lines Writer::leaveUnlessLeftOver(const Section &Part) {
  std::vector<std::string> Tests;
  Tests.reserve(R.Leftovers.size());
  for (const Leftover &Each : R.Leftovers)
    Tests.push_back("((const void *)" + Each.Dead->Name +
                    " == " + savedName(Part) +
                    (Each.Live.empty() ? "" : " && " + isAlone(Each)) + ")");
  const std::string Lead = "#pragma omp target exit data if(" +
                           span(*Part.Array) + ".length > 0 && ";
  return withDefinitions(
      {"{", "const int looplift_is_dead = " + llvm::join(Tests, " || ") + ";",
       Lead + "!looplift_is_dead)" +
           clause(R.Enclosures.empty() ? "map(from: " : "map(always, from: ",
                  section(Part)),
       Lead + "looplift_is_dead)" + clause("map(release: ", section(Part)),
       "(void)looplift_is_dead;", "}"});
}

Lines Writer::leave(const Transfer *Pause) {
  const bool IsEnclosed = R.Is == Residency::Kind::Own
                              ? !R.Enclosures.empty()
                              : !llvm::all_of(R.Enclosures, isJustArray);
  Lines Result = dataDirectives(
      "#pragma omp target exit data",
      IsEnclosed ? "map(always, from: " : "map(from: ", "map(release: ",
      [&](const Section &Part) {
        return Pause ? isSpared(Part, Pause) : Part.MayBeLeftOver;
      },
      [&](const Section &Part) {
        return Pause ? Part.IsWritten : Part.CopiesOut;
      });
  for (const Section &Part : R.Sections)
    if (!Pause && Part.MayBeLeftOver)
      llvm::append_range(Result, leaveUnlessLeftOver(Part));
  if (R.MayOverlap)
    Result.emplace_back("looplift_join(" + spanList(Pause) + ", 0);");
  llvm::append_range(Result, objectDirectives("#pragma omp target exit data",
                                              "map(release: "));
  if (!R.Rows.empty())
    Result.emplace_back("looplift_map_rows(&looplift_mapped, 0);");
  return Result;
}

Lines Writer::transfers(llvm::ArrayRef<Transfer> List) {
  using Move = Transfer::Kind;
  Lines Result;
  std::set<const Variable *, ById> Listed;
  for (const Transfer &T : List) {
    if (T.IsOfRows) {
      Result.emplace_back(rowTransfer(T));
      continue;
    }
    if (!T.Array) {
      llvm::append_range(Result,
                         T.Is == Move::Resume
                             ? enter(&T)
                             : leave(T.Is == Move::Suspend ? &T : nullptr));
      continue;
    }
    const std::string &Name = T.Array->Name;
    const std::string Test = !T.Range || T.Range->When.isTrue()
                                 ? ""
                                 : "(" + toC(T.Range->When) + ")";
    if (T.Range && T.NeedsClipping) {
      Used.Borrow = true;
      const Interval &Range = T.Range->Touched;
      Result.emplace_back(llvm::join_items(
          "", Test.empty() ? "" : "if " + Test + " ", "looplift_copy(",
          allSpans(), ", ", Name, ", ", toC(Range.First), ", ",
          toC(Range.length()), ", (long)sizeof *", Name,
          T.Is == Move::Store ? ", 1);" : ", 0);"));
      continue;
    }
    std::string Item;
    if (!T.Range) {
      Item = section(*R.section(T.Array));
    } else if (T.Element.empty()) {
      Item = sectionText(Name, *T.Array, T.Range->Touched);
    } else {
      std::vector<Expr> Subscripts{T.Range->Touched.First};
      llvm::append_range(Subscripts, T.Element);
      Item = elementText(Name, Subscripts);
    }
    const std::string Lead = "#pragma omp target update" +
                             (Test.empty() ? "" : " if" + Test) +
                             (T.Is == Move::Store ? " to(" : " from(");
    // OpenMP allows an array only once in a directive.
    if (!Result.empty() &&
        llvm::StringRef(Result.back().Text).starts_with(Lead) &&
        Listed.insert(T.Array).second) {
      Result.back().Text.insert(Result.back().Text.size() - 1, ", " + Item);
      continue;
    }
    Listed = {T.Array};
    Result.emplace_back(Lead + Item + ")");
  }
  return withDefinitions(std::move(Result));
}

/// What runs if the guard fails.
Lines Writer::onHost() const {
  Lines Result = original(R.Code);
  if (R.Is == Residency::Kind::Kept && (!R.Sections.empty() || !R.Rows.empty()))
    Result.insert(Result.begin(),
                  (R.HasData.isTrue() ? "" : "if (" + toC(R.HasData) + ") ") +
                      "looplift_borrow_all(LOOPLIFT_EVICT);");
  return Result;
}

void Writer::announce() {
  Lines Before{(R.isGuarded() ? "if (" + guard() + ") " : "") + "(void)" +
               keepCall() + ";"};
  Lines Spans = spanDefinitions();
  Before.insert(Before.begin(), Spans.begin(), Spans.end());
  Spans = defineParts(
      File, Of, Before, Used, [](const Variable &) { return true; },
      [](const Variable &) { return false; });
  Before.insert(Before.begin(), Spans.begin(), Spans.end());
  Before.insert(Before.begin(), "{");
  Before.emplace_back("}");
  surround(R.Code, std::move(Before), {}, false);
}

void Writer::write() {
  if (R.Is == Residency::Kind::Announced) {
    announce();
    return;
  }
  // The outermost lines depend on the spans that the inner ones turn out to
  // use, so they are added last and marked as outermost.
  for (const HostStep &Step : R.Steps)
    surround(Step.Code, transfers(Step.Before), transfers(Step.After), false);
  for (const KernelLaunch &L : R.Launches)
    writeKernel(L);

  const bool IsKept = R.Is == Residency::Kind::Kept;
  Lines Before = enter(nullptr);
  Lines After = leave(nullptr);
  if (IsKept)
    After.emplace_back("looplift_launched();");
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
    Tests.insert(Tests.begin(), "looplift_rows looplift_mapped = {0, 0, 0};");
    Tests.emplace_back("if (looplift_rows_apart(&looplift_mapped)) {");
    Used.LaunchRows |= IsKept;
    if (IsKept)
      Tests.emplace_back("looplift_keep_rows(&looplift_mapped);");
  }
  Before.insert(Before.begin(), Tests.begin(), Tests.end());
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
  // A keeper checks the constants once, if its code has a start.
  const bool IsChecked = R.Is != Residency::Kind::Own && !Of.Text.empty();
  Lines Definitions =
      !IsChecked && holdsNumbers() ? constantsCheck(File, Of) : Lines{};
  llvm::append_range(Definitions, defineParts(
                                      File, Of, Using, Used,
                                      [](const Variable &) { return true; },
                                      [](const Variable &) { return false; }));
  llvm::append_range(Definitions, Spans);
  Before.insert(Before.begin(), Definitions.begin(), Definitions.end());
  if (!Definitions.empty() || !R.Rows.empty() ||
      !R.Code.First->spelling().IsInBlock) {
    Before.insert(Before.begin(), "{");
    After.emplace_back("}");
  }
  if (R.NeedsClang || R.NeedsNewGcc) {
    Before.insert(Before.begin(),
                  R.NeedsClang ? "#ifdef __clang__"
                               : "#if defined(__clang__) || __GNUC__ >= 13");
    const std::string Why =
        R.NeedsClang
            ? "list the captures of the lambda that they call"
            : "they use a class with static members, which needs GCC 13";
    After.insert(After.end(),
                 {"#else",
                  "#pragma message(\"looplift: these loops stay on the host; " +
                      Why + "\")",
                  "{"});
    if (IsKept)
      After.emplace_back("looplift_borrow_all(LOOPLIFT_EVICT);");
    llvm::append_range(After, original(R.Code));
    After.insert(After.end(), {"}", "#endif"});
  }
  Text.surround(R.Code.text(), std::move(Before), std::move(After),
                Editor::Layer::Residency);
}

} // namespace looplift
