// The copies of sections that have twins, and the claims on shared memory.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

std::string twinFlags(WriteBack How, const ValueType &Type,
                      const std::string &Size) {
  const bool IsNumber =
      Type.isIntegral() || Type.Is == ValueType::Kind::Floating;
  return format("{0}{1} * LOOPLIFT_GRAIN",
                How == WriteBack::Changes       ? "LOOPLIFT_TWIN | "
                : How == WriteBack::Differences ? "LOOPLIFT_COMPARE | "
                                                : "",
                Type.IsComplex ? std::to_string(Type.Bits / 16)
                : !IsNumber    ? "1"
                : Size.empty() ? std::to_string(Type.Bits / 8)
                               : Size);
}

std::string Writer::twinFlagsOf(const Section &Part) {
  // One text may then serve all the instantiations of a template.
  const bool IsGeneric = Of.In && Part.Array->RowShape.empty();
  return twinFlags(Part.Returns, Part.Array->Type,
                   IsGeneric ? "(int)" + span(*Part.Array) + ".size" : "");
}

std::string Writer::known(const Section &Part) {
  const std::string Own = span(*Part.Array);
  return Part.isGuessed() ? identifier("looplift_known_", Part.Array->Name)
                          : Own;
}

/// A union of sections is mapped empty if any may have twins.
bool Writer::isCopiedByHelpers(const Section &Part) const {
  return R.mapsByItself() && !Part.IsContracted &&
         (Part.hasTwins() || (R.MayOverlap && R.sectionsHaveTwins()));
}

Lines Writer::claim() {
  if (!R.IsShared || R.Is != DataRegion::Kind::Own)
    return {};
  Used.add(Helper::Claims);
  return {format("looplift_claim_spans({0});",
                 R.mapsMoreThanSections() || R.TestsRoom ? "0" : allSpans())};
}

Lines Writer::copyIn(const Transfer *Pause) {
  Lines Result;
  for (const Section &Part : R.Sections) {
    const bool Copies = Part.CopiesIn || Pause;
    if (!isCopiedByHelpers(Part) || isSpared(Part, Pause) ||
        !(Copies || Part.isGuessed()))
      continue;
    Used.add(Helper::Twins);
    Result.emplace_back(format(
        "looplift_copy_in({0}, {1}, {2}{3});", span(*Part.Array), known(Part),
        Copies ? "" : "LOOPLIFT_UNSET | ", twinFlagsOf(Part)));
  }
  return Result;
}

Lines Writer::copyOut(const Transfer *Pause) {
  Lines Result;
  for (const Section &Part : R.Sections)
    if (isCopiedByHelpers(Part) && !isSpared(Part, Pause) &&
        (Pause ? Part.IsWritten : Part.CopiesOut))
      Result.emplace_back((!Pause && Part.MayBeDeadOnExit
                               ? "if (!(" + isDeadOnExit(Part) + ")) "
                               : "") +
                          "looplift_copy_out(" + span(*Part.Array) + ");");
  Result = withDefinitions(Result);
  if (!R.mapsByItself() || !R.sectionsHaveTwins())
    return Result;
  Used.add(Helper::Twins);
  const Lines Names = labels();
  Result.insert(Result.begin(), Names.begin(), Names.end());
  Result.emplace_back("looplift_end_twins(" + spanList(Pause) + ");");
  return Result;
}

std::string Writer::copyPart(const std::string &Array, const Interval &Range,
                             bool ToDevice) {
  Used.add(Helper::Twins);
  return format(
      "looplift_copy_part({0}, {1}, {2}, {3}, (long)sizeof *{1}, {4});",
      allSpans(), Array, toC(Range.First), toC(Range.length()),
      ToDevice ? 1 : 0);
}

std::string Writer::twinnedTransfer(const Transfer &T) {
  const bool ToDevice = T.Is == Transfer::Kind::Store;
  Used.add(Helper::Twins);
  if (!T.Range)
    return format("looplift_update(looplift_range_of(&{0}), {1});",
                  span(*T.Array), ToDevice ? 1 : 0);
  if (T.Element.empty())
    return copyPart(T.Array->Name, T.Range->Touched, ToDevice);
  std::vector<Expr> Subscripts{T.Range->Touched.First};
  llvm::append_range(Subscripts, T.Element);
  return copyElement(T.Array->Name, Subscripts, ToDevice);
}

std::string Writer::copyElement(const std::string &Array,
                                llvm::ArrayRef<Expr> Subscripts,
                                bool ToDevice) {
  return copyPart(subscripted(Array, Subscripts.drop_back()),
                  {Subscripts.back(), Subscripts.back()}, ToDevice);
}

Lines Writer::updates(llvm::ArrayRef<Capture> Whole, bool ToDevice) {
  Lines Result;
  std::vector<std::string> Plain;
  for (const Capture &C : Whole) {
    const Section &Part = *R.section(C.Section);
    if (!mayMeetTwins()) {
      Plain.push_back(section(Part, C.Var->Name));
      continue;
    }
    const std::string Own = span(*Part.Array);
    const Expr First = local(Own + ".first");
    Result.emplace_back(copyPart(
        C.Var->Name, {First, First + local(Own + ".length") - 1}, ToDevice));
  }
  if (!Plain.empty())
    Result.emplace_back("#pragma omp target update" +
                        clause(ToDevice ? "to(" : "from(", Plain));
  return Result;
}

std::string Writer::rowCare() const {
  if (!R.rowsHaveTwins())
    return "0";
  const RowSection *Most = &R.Rows.front();
  Expr Exists = 1;
  bool AreAlike = true;
  for (const RowSection &Part : R.Rows) {
    Most = Part.Returns > Most->Returns ? &Part : Most;
    Exists = both(Exists, Part.Exists);
  }
  for (const RowSection &Part : R.Rows)
    AreAlike &= Part.Rows->Type.HoldsAddress ||
                Part.Rows->Type.Name == Most->Rows->Type.Name;
  return twinFlags(Most->Returns, AreAlike ? Most->Rows->Type : ValueType{}) +
         (Exists.isTrue()    ? ""
          : Exists.isFalse() ? " | LOOPLIFT_GUESS"
                             : " | (" + toC(Exists) + " ? 0 : LOOPLIFT_GUESS)");
}

/// The arguments that say what a guess must not take in.
std::string Writer::guessLimits() {
  Used.add(Helper::Twins);
  ListsOthers = true;
  for (const Variable *V : R.MappedVariables)
    span(*V);
  for (const Section &Part : R.Sections)
    span(*Part.Array);
  return format("looplift_others, {0}",
                R.MapsLocals ? "__builtin_frame_address(0)" : "0");
}

void Writer::testMemory(std::vector<GuardTest> &Tests) {
  for (const Section &Part : R.Sections) {
    const std::string &Name = Part.Array->Name;
    if (Part.Doubt && Part.Doubt->Blocks.size() > 1)
      Tests.push_back(
          {format("({0}.length <= 0 || {0}.first + {0}.length <= "
                  "LOOPLIFT_ELEMENTS({1}))",
                  span(*Part.Array), Name),
           format("'{0}' is shorter than an array that it is swapped with",
                  Name)});
    if (Part.hasTwins() && Part.isGuessed())
      Tests.push_back(
          {format("looplift_may_guess({0}, {1}, {2})", span(*Part.Array),
                  known(Part), guessLimits()),
           format("'{0}' may end where other data starts; an 'extent' would "
                  "say where",
                  Name)});
    else if (Part.hasTwins() && R.runsInPasses())
      Tests.push_back({"looplift_is_writable(" + span(*Part.Array) + ")",
                       format("'{0}' is read-only", Name)});
  }
}

Lines Writer::exchanges(const KernelLaunch &L) {
  Lines Result;
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = R.section(Array);
        Part && !Part->IsTable && !Part->IsContracted && mayMeetTwins()) {
      Used.add(Helper::Twins);
      Result.emplace_back("looplift_exchange(looplift_range_of(&" +
                          span(*Array) + "));");
    }
  if (!R.Rows.empty() && (R.rowsHaveTwins() || !R.mapsByItself())) {
    Used.add(Helper::TwinnedRows);
    Result.emplace_back("looplift_exchange_rows(&looplift_mapped);");
  }
  return Result;
}

} // namespace looplift
