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
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures))
    Declared.emplace_back(
        llvm::formatv(
            "const char *const looplift_object{0} = (const char *){1} - {2};",
            Index + 1, Object.Array->Name, Object.Offset)
            .str());
  if (ListsSpans) {
    std::string List;
    for (const Section &Part : R.Sections)
      List += "&" + span(*Part.Array) + ", ";
    Declared.emplace_back("const looplift_span *const looplift_spans[] = {" +
                          List + "0};");
  }
  llvm::append_range(Declared, Widened);
  return Declared;
}

/// Sections and guards hold the values of macros as numbers, so a build with
/// other values must stop.
Lines Writer::constantsCheck() const {
  const bool HoldsNumbers =
      R.isGuarded() ||
      llvm::any_of(R.Steps,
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
  if (!HoldsNumbers || Of.Constants.empty())
    return {};
  std::vector<std::string> Tests;
  Tests.reserve(Of.Constants.size());
  for (const auto &[Name, Number] : Of.Constants)
    Tests.push_back("(" + Name + ") == " + std::to_string(Number));
  return {(File.IsCxx ? "static_assert(" : "__extension__ _Static_assert(") +
          llvm::join(Tests, " && ") +
          ", \"run looplift again for these values\");"};
}

std::string Writer::guard() {
  std::vector<std::string> Tests;
  const bool IsAlone = R.Guard.size() == 1 && R.Separations.empty() &&
                       R.Distinct.empty() && !R.TestsAtRegionStart;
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
                             llvm::function_ref<bool(const Section &)> Copies) {
  std::vector<std::string> Copied;
  std::vector<std::string> Rest;
  Lines Result;
  for (const Section &Part : R.Sections) {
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

Lines Writer::enter(bool Resumes) {
  Lines Result =
      dataDirectives("#pragma omp target enter data",
                     "map(to: ", "map(alloc: ", [&](const Section &Part) {
                       return Part.CopiesIn || Resumes;
                     });
  Used.Join |= R.MayOverlap;
  if (R.MayOverlap)
    Result.insert(Result.begin(), "looplift_join(" + allSpans() + ", 1);");
  const Lines Objects =
      objectDirectives("#pragma omp target enter data", "map(to: ");
  Result.insert(Result.begin(), Objects.begin(), Objects.end());
  if (!R.Rows.empty())
    Result.emplace_back("looplift_map_rows(&looplift_mapped, 1);");
  for (const Section &Part : R.Sections)
    Used.Untrivial |= !Part.Array->Type.IsTrivial;
  return Result;
}

Lines Writer::leave(bool Suspends) {
  Lines Result =
      dataDirectives("#pragma omp target exit data",
                     R.Enclosures.empty() ? "map(from: " : "map(always, from: ",
                     "map(release: ", [&](const Section &Part) {
                       return Suspends ? Part.IsWritten : Part.CopiesOut;
                     });
  if (R.MayOverlap)
    Result.emplace_back("looplift_join(" + allSpans() + ", 0);");
  llvm::append_range(Result, objectDirectives("#pragma omp target exit data",
                                              "map(release: "));
  if (!R.Rows.empty())
    Result.emplace_back("looplift_map_rows(&looplift_mapped, 0);");
  return Result;
}

Lines Writer::transfers(llvm::ArrayRef<Transfer> List) {
  using Move = Transfer::Kind;
  Lines Result;
  for (const Transfer &T : List) {
    if (T.IsOfRows) {
      Result.emplace_back(rowTransfer(T));
      continue;
    }
    if (!T.Array) {
      llvm::append_range(Result, T.Is == Move::Resume
                                     ? enter(true)
                                     : leave(T.Is == Move::Suspend));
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
    Result.emplace_back("#pragma omp target update" +
                        (Test.empty() ? "" : " if" + Test) +
                        clause(T.Is == Move::Store ? "to(" : "from(", Item));
  }
  return withDefinitions(std::move(Result));
}

void Writer::write() {
  // The outermost lines depend on the spans that the inner ones turn out to
  // use, so they are added last and marked as outermost.
  for (const HostStep &Step : R.Steps)
    surround(Step.Code, transfers(Step.Before), transfers(Step.After), false);
  for (const KernelLaunch &L : R.Launches)
    writeKernel(L);

  Lines Before = enter(false);
  Lines After = leave(false);
  if (R.MayThrow) {
    Before.emplace_back("try {");
    Lines Handler{"} catch (...) {"};
    llvm::append_range(Handler, After);
    Handler.insert(Handler.end(), {"throw;", "}"});
    After.insert(After.begin(), Handler.begin(), Handler.end());
  }
  Lines Tests;
  if (R.isGuarded())
    Tests.emplace_back("if (" + guard() + ") {");
  if (!R.Rows.empty()) {
    llvm::append_range(Tests, listRows());
    if (R.isGuarded())
      Tests.emplace_back("}");
    Tests.insert(Tests.begin(), "looplift_rows looplift_mapped = {0, 0, 0};");
    Tests.emplace_back("if (looplift_rows_apart(&looplift_mapped)) {");
  }
  Before.insert(Before.begin(), Tests.begin(), Tests.end());
  if (!Tests.empty())
    After.insert(After.end(), {"} else { /* The original code, on the host. */",
                               Line(R.Code.text()), "}"});
  const Lines Spans = spanDefinitions();
  Lines Using = Spans;
  llvm::append_range(Using, llvm::concat<Line>(Before, After));
  for (const Variable *V : Hoisted)
    Using.emplace_back(V->Name);
  Lines Definitions = constantsCheck();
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
                  "{", Line(R.Code.text()), "}", "#endif"});
  }
  Text.surround(R.Code.text(), std::move(Before), std::move(After),
                Editor::Layer::Residency);
}

} // namespace looplift
