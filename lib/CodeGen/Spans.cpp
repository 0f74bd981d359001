// The run-time descriptions of sections, and the tests that are made on them.
#include "DataManager.h"
#include "Directives.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

std::string Writer::span(const Variable &V) {
  Used.add(Helper::Span);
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

std::string Writer::spansToMap() {
  std::string List;
  for (size_t I = 1; I <= R.Enclosures.size(); ++I)
    List += format("&looplift_whole{0}, ", I);
  for (const Section &Part : R.Sections)
    if (!Part.IsContracted)
      List += "&" + span(*Part.Array) + ", ";
  return List;
}

std::string Writer::roomTest(const std::string &Asks) {
  Used.add(Helper::Room);
  const std::string Call =
      format("{0}, {1})", Asks, siteText(File, R.Code.First->At));
  if (R.Is != DataRegion::Kind::Own)
    return "LOOPLIFT_KEEPS(" + Call + ")";
  // The test takes room for a moment, which another thread may have counted on.
  return R.IsShared ? "(looplift_claim_spans(0), " + Call + ")" : Call;
}

Lines Writer::cover(const std::string &Span, llvm::ArrayRef<Piece> Pieces) {
  Lines Result;
  for (const Piece &P : Pieces) {
    Used.add(Helper::Cover);
    if (!P.When.isTrue())
      Result.emplace_back("if (" + toC(P.When) + ")");
    Result.emplace_back(format("{0}looplift_cover(&{1}, {2}, {3});",
                               P.When.isTrue() ? "" : "  ", Span,
                               toC(P.Touched.First), toC(P.Touched.Last)));
  }
  return Result;
}

Lines Writer::spanDefinitions() {
  Lines Declared;
  Lines Widened;
  Lines ForExtents;
  const Lines Narrowed = findExtents(ForExtents);
  const std::string ToMap = R.TestsRoom ? spansToMap() : "";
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
    Used.addIf(llvm::StringRef(Address).contains("looplift_"), Helper::Member);
    Interval Bounds =
        V->isInLibraryClass() && V->Bounds ? *V->Bounds : Interval{0, 0};
    if (!Part && R.MappedVariables.contains(V) && V->Bounds)
      Bounds = *V->Bounds;
    llvm::ArrayRef<Piece> Pieces;
    if (Part) {
      Pieces = Part->Mapped.Pieces;
      const bool IsCertain = Pieces.front().When.isTrue();
      Bounds = IsCertain ? Pieces.front().Touched : Interval{0, -1};
      Pieces = Pieces.drop_front(IsCertain ? 1 : 0);
    }
    Declared.emplace_back(
        std::string(Pieces.empty() && !R.runsInPasses() &&
                            !(Part && Part->Doubt)
                        ? "const "
                        : "") +
        "looplift_span " + span(*V) + " = {" + Address + ", " +
        toC(Bounds.First) + ", " + toC(Bounds.length()) + ", " +
        (IsScalar && V->Within
             ? std::to_string(V->Bytes)
             : (IsScalar ? "(long)sizeof " : "(long)sizeof *") + V->Name) +
        (Part && Part->IsWritten ? ", 1};" : ", 0};"));
    append(Widened, cover(span(*V), Pieces));
  }
  append(Declared, ForExtents);
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures)) {
    Declared.emplace_back(
        llvm::formatv(
            "const char *const looplift_object{0} = (const char *){1} - {2};",
            Index + 1, Object.Array->Name, Object.Offset)
            .str());
    if ((R.Is != DataRegion::Kind::Own && !R.OverRanks) || R.TestsRoom)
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
        if (Part.Array->canStayMapped() == IsConfined)
          List += "&" + span(*Part.Array) + ", ";
    Declared.emplace_back("const looplift_span *const looplift_spans[] = {" +
                          List + "0};");
  }
  if (ListsOthers) {
    std::string List;
    for (const Variable *V : R.MappedVariables)
      List += "&" + span(*V) + ", ";
    for (const Section &Part : R.Sections)
      if (R.mapsByItself() && !Part.IsContracted)
        List += "&" + span(*Part.Array) + ", ";
    Declared.emplace_back("const looplift_span *const looplift_others[] = {" +
                          List + "0};");
  }
  if (R.TestsRoom)
    Declared.emplace_back("const looplift_span *const looplift_to_map[] = {" +
                          ToMap + "0};");
  if (R.Is != DataRegion::Kind::Own && !R.OverRanks)
    Declared.emplace_back(
        "const looplift_need looplift_needs[] = {" + Needs + "{0, 0, " +
        (R.IsShared && R.mapsMoreThanSections() ? "LOOPLIFT_CLAIM_ALL}};"
                                                : "0}};"));
  append(Declared, sizeDefinitions());
  append(Declared, layoutDefinitions());
  llvm::append_range(Declared, Widened);
  append(Declared, Narrowed);
  return Declared;
}

std::string Writer::guard() {
  const std::vector<GuardTest> Tests = guardTests();
  return llvm::join(llvm::map_range(Tests, std::mem_fn(&GuardTest::Code)),
                    " && ");
}

std::vector<Writer::GuardTest> Writer::guardTests() {
  std::vector<GuardTest> Tests;
  const bool IsAlone = R.Guard.size() == 1 && R.NoAliasChecks.empty() &&
                       R.Distinct.empty() && !R.TestsAtRegionStart &&
                       !R.testsSize() && !R.TestsRoom && !R.testsMemory() &&
                       R.Is != DataRegion::Kind::Kept;
  if (R.TestsAtRegionStart)
    Tests.push_back(
        {"looplift_alike", "grids that trade places differ in size"});
  auto Enclosed = [&](const Expr &Test, bool Alone) {
    const bool IsOr = Test.atom() && Test.atom()->Is == Atom::Kind::Or;
    return IsOr && !Alone ? "(" + toC(Test) + ")" : toC(Test);
  };
  Tests.reserve(R.Guard.size());
  for (const Expr &Test : R.Guard)
    Tests.push_back({Enclosed(Test, IsAlone), toC(Test) + " does not hold"});
  auto AddressOf = [&](const Variable *V) {
    std::string Address = V->Within ? V->Within->Address : "&" + V->Name;
    Used.addIf(llvm::StringRef(Address).contains("looplift_"), Helper::Member);
    return "(const void *)(" + Address + ")";
  };
  for (const auto &[A, B] : R.Distinct)
    Tests.push_back(
        {AddressOf(A) + " != " + AddressOf(B),
         format("'{0}' and '{1}' are one variable", A->Name, B->Name)});
  for (const NoAliasCheck &Pair : R.NoAliasChecks) {
    Used.add(Helper::Apart);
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
    Tests.push_back(
        {Test, format("'{0}' and '{1}' overlap", Pair.A->Name, Pair.B->Name)});
  }
  testMemory(Tests);
  if (R.testsSize()) {
    const bool IsKept = R.Is != DataRegion::Kind::Own;
    Used.Costs = R.Worth->Costs;
    Used.addIf(IsKept, Helper::KeptGains);
    Tests.push_back({format("looplift_{0}gains({1}, {2}, {3})",
                            IsKept ? "kept_" : "", toC(R.Worth->Accesses),
                            toC(R.Worth->Launches), toC(R.Worth->Bytes)),
                     TooSmallToGain});
  }
  if (R.TestsRoom)
    Tests.push_back({roomTest("looplift_fits(looplift_to_map"),
                     "its data does not fit on the device"});
  return Tests;
}

static bool keepsObjects(const DataRegion &R) {
  return llvm::all_of(R.Enclosures, std::mem_fn(&Enclosure::isJustArray));
}

std::string Writer::needOf(const Section &Part) {
  const ValueType &Type = Part.Array->Type;
  // The host changes pointers and text without asking.
  const bool IsBrief = Type.HoldsAddress || Type.Name == "char" ||
                       (!keepsObjects(R) && Part.Array->Within &&
                        Part.Array->Within->IsEmbedded);
  std::string How = IsBrief ? "LOOPLIFT_BRIEFLY" : kindFlag(Type);
  if (Part.IsWritten && R.Is == DataRegion::Kind::Kept && !R.OverRanks)
    How += Part.CopiesIn ? " | LOOPLIFT_WRITE" : " | LOOPLIFT_OVERWRITE";
  if (Part.hasTwins() && !R.OverRanks)
    How += " | " + twinFlagsOf(Part);
  return How;
}

std::string Writer::keepCall() {
  Used.add(Helper::Launch);
  if (R.OverRanks)
    return R.runsInPasses() ? "looplift_on_ranks(0)" : "looplift_on_ranks(1)";
  for (size_t I = 1; I <= R.Enclosures.size(); ++I)
    Needs += format("{{&looplift_whole{0}, &looplift_whole{0}, {1}{2}}, ", I,
                    keepsObjects(R) ? "LOOPLIFT_ANY" : "LOOPLIFT_BRIEFLY",
                    R.IsShared ? " | LOOPLIFT_TWIN" : "");
  for (const Section &Part : R.Sections)
    Needs += format("{{&{0}, &{1}, {2}}, ", span(*Part.Array), known(Part),
                    needOf(Part));
  for (const Variable *V : R.MappedVariables)
    if (!R.section(V))
      Needs += format("{{&{0}, &{0}, LOOPLIFT_APART}, ", span(*V));
  return "looplift_keep(looplift_needs)";
}

} // namespace looplift
