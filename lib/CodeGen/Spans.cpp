// The run-time descriptions of the memory that a data region uses.
#include "Kernels.h"

namespace looplift {

std::string knownSpan(const Section &Part) {
  return Part.isGuessed() ? identifier("looplift_known_", Part.Array->Name)
                          : span(*Part.Array);
}

Interval boundsOf(const std::string &Span) {
  const Expr First = local(Span + ".first");
  return {First, First + local(Span + ".length") - 1};
}

std::string spanArguments(const std::string &Span) {
  return format("{0}.array, {0}.first, {0}.length, {0}.size", Span);
}

Code cover(const std::string &Span, llvm::ArrayRef<Piece> Pieces) {
  Code Result;
  for (const Piece &P : Pieces)
    Result += when(P.When, format("looplift_cover(&{0}, {1}, {2});", Span,
                                  toC(P.Touched.First), toC(P.Touched.Last)));
  return Result;
}

std::string needOf(const DataContext &In, const Section &Part) {
  const DataRegion &R = In.R;
  const ValueType &Type = Part.Array->Type;
  // The host changes pointers and text without asking.
  const bool IsBrief = Type.HoldsAddress || Type.Name == "char" ||
                       (!R.keepsObjects() && Part.Array->Within &&
                        Part.Array->Within->IsEmbedded);
  if (Part.IsTable && R.keepsTables())
    return "LOOPLIFT_ANY | LOOPLIFT_NO_COPY";
  std::string How = IsBrief ? "LOOPLIFT_BRIEFLY" : kindFlag(Type);
  if (Part.IsWritten && R.Is == DataRegion::Kind::Kept && !R.OverRanks)
    How += Part.CopiesIn ? " | LOOPLIFT_WRITE" : " | LOOPLIFT_OVERWRITE";
  if (Part.hasTwins() && !R.OverRanks)
    How += " | " + twinFlags(In.Of, Part);
  return How;
}

/// The pieces of \p Part that its span does not start with.
static llvm::ArrayRef<Piece> laterPieces(const Section &Part) {
  return llvm::ArrayRef(Part.Mapped.Pieces)
      .drop_front(Part.Mapped.Pieces.front().When.isTrue() ? 1 : 0);
}

static Code declareSpan(const DataRegion &R, const Variable &V) {
  const Section *Part = R.section(&V);
  const bool IsScalar = V.Is == Variable::Kind::Scalar;
  Interval Bounds{0, 0};
  if (Part)
    Bounds = Part->Mapped.Pieces.front().When.isTrue()
                 ? Part->Mapped.Pieces.front().Touched
                 : Interval{0, -1};
  else if (V.Bounds && (V.isInLibraryClass() || R.MappedVariables.contains(&V)))
    Bounds = *V.Bounds;
  const bool Changes = Part && (Part->Doubt || !laterPieces(*Part).empty());
  return declaration(
      span(V),
      format("{0}looplift_span {1} = {{{2}, {3}, {4}, {5}, {6}};",
             Changes ? "" : "const ", span(V),
             !IsScalar  ? V.Name
             : V.Within ? V.Within->Address
                        : "&" + V.Name,
             toC(Bounds.First), toC(Bounds.length()),
             IsScalar && V.Within
                 ? std::to_string(V.Bytes)
                 : (IsScalar ? "(long)sizeof " : "(long)sizeof *") + V.Name,
             Part && Part->IsWritten ? 1 : 0));
}

static Code declareSpans(const DataRegion &R) {
  Code Result;
  std::map<std::string, const Variable *> ByName;
  auto Add = [&](const Variable *V) { ByName.emplace(V->Name, V); };
  for (const Section &Part : R.Sections) {
    Add(Part.Array);
    // GCC does not count a directive as a use.
    if (Part.UsesCopy)
      Result +=
          format("__typeof__(&*{0}) const {1} __attribute__((unused)) = {0};",
                 Part.Array->Name, savedName(Part));
  }
  for (const NoAliasCheck &Pair : R.NoAliasChecks)
    llvm::for_each(std::array{Pair.A, Pair.B}, Add);
  llvm::for_each(R.MappedVariables, Add);
  for (const Inspection &Each : R.Inspections)
    for (const Stmt *Load : Each.Code.Loads)
      Add(&Load->as<Access>()->At.Var->table());
  for (const Variable *V : llvm::make_second_range(ByName))
    Result += declareSpan(R, *V);
  return Result;
}

static Code declareLists(const DataContext &In) {
  const DataRegion &R = In.R;
  Code Result;
  std::string Objects, Mapped, Confined, Exposed, Variables, Needs;
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures)) {
    const std::string Whole = format("looplift_whole{0}", Index + 1);
    Result +=
        {format("const char *const looplift_object{0} = (const char *){1} "
                "- {2};",
                Index + 1, Object.Array->Name, Object.Offset),
         declaration(Whole, format("const looplift_span {0} = "
                                   "{{looplift_object{1}, 0, {2}, 1, 0};",
                                   Whole, Index + 1, Object.Bytes))};
    Objects += "&" + Whole + ", ";
    Needs += format("{{&{0}, &{0}, {1}{2}}, ", Whole,
                    R.keepsObjects() ? "LOOPLIFT_ANY" : "LOOPLIFT_BRIEFLY",
                    R.IsShared ? " | LOOPLIFT_TWIN" : "");
  }
  for (const Section &Part : R.Sections) {
    const std::string Item = "&" + span(*Part.Array) + ", ";
    (Part.Array->canStayMapped() ? Confined : Exposed) += Item;
    if (Part.IsContracted)
      continue;
    Mapped += Item;
    Needs +=
        format("{{{0}&{1}, {2}}, ", Item, knownSpan(Part), needOf(In, Part));
  }
  for (const Variable *V : R.MappedVariables) {
    Variables += "&" + span(*V) + ", ";
    if (!R.section(V))
      Needs += format("{{&{0}, &{0}, LOOPLIFT_APART}, ", span(*V));
  }
  auto List = [](const char *Name, const std::string &Items) {
    return declaration(
        Name,
        format("const looplift_span *const {0}[] = {{{1}0};", Name, Items));
  };
  Result +=
      {List("looplift_spans", Confined + Exposed),
       List("looplift_others", Variables + (R.mapsByItself() ? Mapped : "")),
       List("looplift_to_map", Objects + Mapped),
       declaration("looplift_needs",
                   format("const looplift_need looplift_needs[] = {{{0}{{0, 0, "
                          "{1}}};",
                          Needs,
                          R.IsShared && R.mapsMoreThanSections()
                              ? "LOOPLIFT_CLAIM_ALL"
                              : "0"))};
  for (const Section &Part : R.Sections) {
    const std::string Size = identifier("looplift_size_", Part.Array->Name);
    Result +=
        declaration(Size, format("const long {0} = (long)sizeof {1};", Size,
                                 firstElement(Part.Array->Name, *Part.Array)));
  }
  return Result;
}

Code spansFor(const DataContext &In, const Code &Users) {
  const auto [Declarations, Narrowed] = narrowSpans(In.R);
  llvm::StringSet<> Names = freeNames({Narrowed, Users});
  Code Result = neededBy(
      {declareSpans(In.R), Declarations, declareLists(In), sectionLayouts(In)},
      Names);
  for (const Section &Part : In.R.Sections)
    if (Names.contains(span(*Part.Array)))
      Result += cover(span(*Part.Array), laterPieces(Part));
  return {Result, Narrowed};
}

} // namespace looplift
