// The directives, and the calls, that map and unmap a data region.
#include "DataRegions.h"

namespace looplift {

std::string savedName(const Section &Part) {
  return Part.UsesCopy ? identifier("looplift_first_", Part.Array->Name)
                       : Part.Array->Name;
}

std::string firstIndex(const Section &Part) {
  if (const std::optional<int64_t> First = Part.constantFirst())
    return std::to_string(*First);
  return Part.Bounds ? toC(Part.Bounds->First) : span(*Part.Array) + ".first";
}

ListItem sectionItem(const Section &Part, const std::string &Name) {
  if (Part.isWholeArray() && Name == Part.Array->Name)
    return Part.Array;
  if (Part.Bounds)
    return sectionItem(Name, *Part.Array, *Part.Bounds);
  const Expr First = local(firstIndex(Part));
  return sectionItem(Name, *Part.Array,
                     {First, First + local(span(*Part.Array) + ".length") - 1});
}

bool takesClaims(const DataRegion &R) {
  return R.IsShared && R.Is == DataRegion::Kind::Own;
}

static bool hasTwins(const DataRegion &R) {
  return R.mapsByItself() && R.sectionsHaveTwins();
}

/// A union of sections is mapped empty if any may have twins.
static bool isCopiedByHelpers(const DataRegion &R, const Section &Part) {
  return hasTwins(R) && (Part.hasTwins() || R.MayOverlap);
}

/// The sections that \p Pause unmaps.
static auto sectionsOf(const DataRegion &R, const Transfer *Pause) {
  return llvm::make_filter_range(R.Sections, [Pause](const Section &Part) {
    return !Part.IsContracted &&
           !(Pause && llvm::is_contained(Pause->Spared, Part.Array));
  });
}

/// The list of their spans. Those that it may spare come first, so this is the
/// end of the whole list.
static std::string spanList(const Transfer *Pause) {
  return Pause && !Pause->Spared.empty()
             ? format("looplift_spans + {0}", Pause->Spared.size())
             : "looplift_spans";
}

/// \p TypeOf gives the map type of a section, or null to leave it out.
static Code
mapSections(const DataRegion &R, const char *Directive, const Transfer *Pause,
            llvm::function_ref<const char *(const Section &)> TypeOf) {
  std::map<std::string, ListItems> ByType;
  Code Conditional;
  for (const Section &Part : sectionsOf(R, Pause)) {
    const char *Type = TypeOf(Part);
    if (!Type)
      continue;
    const ListItem Item = sectionItem(Part, savedName(Part));
    // An empty section that points into another would upset its reference
    // count, and so decide whether it is copied back.
    if (Part.Doubt || llvm::none_of(Part.Mapped.Pieces, [](const Piece &P) {
          return P.When.isTrue();
        }))
      Conditional += OmpDirective{
          Directive, clause("if", span(*Part.Array) + ".length > 0") +
                         clause("map", {Item}, Type)};
    else
      ByType[Type].push_back(Item);
  }
  Clauses Maps;
  for (const char *Type : {"to", "from", "always, from", "alloc", "release"})
    Maps = Maps + clause("map", ByType[Type], Type);
  return {only(!Maps.empty(), OmpDirective{Directive, Maps}), Conditional};
}

static Code mapObjects(const DataRegion &R, const char *Directive,
                       const char *Type) {
  Code Result;
  for (const auto &[Index, Object] : llvm::enumerate(R.Enclosures)) {
    ListItem Bytes = format("looplift_object{0}", Index + 1);
    Bytes.Dimensions = {{"0", std::to_string(Object.Bytes)}};
    Result += OmpDirective{Directive, clause("map", {Bytes}, Type)};
  }
  for (const Variable *Global : R.Globals)
    Result += OmpDirective{Directive, clause("map", {Global}, Type)};
  return Result;
}

static Code mapOverlaps(const DataRegion &R, const Transfer *Pause,
                        int Enters) {
  return only(R.MayOverlap,
              format("looplift_join({0}, {1}, {2});", spanList(Pause), Enters,
                     hasTwins(R) ? 0 : 1));
}

static Code mapRows(const DataRegion &R, int Enters) {
  return only(!R.Rows.empty(),
              format("looplift_map_{0}rows(&looplift_mapped, {1});",
                     R.mapsByItself() && R.rowsHaveTwins() ? "twinned_" : "",
                     Enters));
}

Code enterData(const DataContext &In, const Transfer *Pause) {
  const DataRegion &R = In.R;
  const bool IsOwn = R.Is == DataRegion::Kind::Own;
  if (R.runsInPasses())
    return mapObjects(R, EnterData, "to");
  Code Result{
      only(takesClaims(R),
           format("looplift_claim_spans({0});",
                  R.mapsMoreThanSections() || R.TestsRoom ? "0"
                                                          : "looplift_spans")),
      mapObjects(R, EnterData, "to"),
      only((R.MayOverlap && IsOwn) || hasTwins(R), labelSections(In)),
      mapOverlaps(R, Pause, 1),
      mapSections(R, EnterData, Pause, [&](const Section &Part) {
        return (Part.CopiesIn || Pause) && !isCopiedByHelpers(R, Part)
                   ? "to"
                   : "alloc";
      })};
  for (const Section &Part : sectionsOf(R, Pause))
    if (const bool Copies = Part.CopiesIn || Pause;
        isCopiedByHelpers(R, Part) && (Copies || Part.isGuessed()))
      Result += format("looplift_copy_in({0}, {1}, {2}{3});", span(*Part.Array),
                       knownSpan(Part), Copies ? "" : "LOOPLIFT_UNSET | ",
                       twinFlags(In.Of, Part));
  for (const Section &Part : R.Sections)
    if (!Pause && !Part.CopiesIn && IsOwn)
      Result += noteScratch(In, *Part.Array);
  if (!R.Rows.empty())
    Result += {located(In, R.Code.First->At), labelRows(In), mapRows(R, 1)};
  return Result;
}

std::string isAlone(const DeadOnExit &Each) {
  std::vector<std::string> Tests;
  Tests.reserve(Each.Live.size());
  for (const Variable *Live : Each.Live)
    Tests.push_back("(const void *)" + Each.Dead->Name + " != (const void *)" +
                    Live->Name);
  return llvm::join(Tests, " && ");
}

static std::string endsAs(const DeadOnExit &Each, const Section &Part) {
  return "((const void *)" + Each.Dead->Name + " == " + savedName(Part) +
         (Each.Live.empty() ? "" : " && " + isAlone(Each)) + ")";
}

static std::string isDeadOnExit(const DataRegion &R, const Section &Part) {
  return llvm::join(llvm::map_range(R.DeadOnExits,
                                    [&](const DeadOnExit &Each) {
                                      return endsAs(Each, Part);
                                    }),
                    " || ");
}

/// Tells the runtime which sections have ended up under a scratch name.
static Code endScratches(const DataContext &In) {
  Code Result;
  for (const Section &Part : In.R.Sections) {
    auto End = [&](const Variable &Name) {
      return format("looplift_end_scratch({0}, {1}, LOOPLIFT_BYTES_OF({2}));",
                    literal(In.Of.inUserTerms(Name.Name)),
                    siteText(In.File, In.Of.At), span(*Part.Array));
    };
    if (Part.Array->IsScratch && !Part.CopiesOut &&
        (Part.IsWritten || Part.IsContracted))
      Result += End(*Part.Array);
    for (const DeadOnExit &Each : In.R.DeadOnExits)
      if (Part.MayBeDeadOnExit && Each.Dead->IsScratch)
        Result += "if " + endsAs(Each, Part) + " " + End(*Each.Dead);
  }
  return withChangingSubobjects(In, Result);
}

static Code exitUnlessDead(const DataContext &In, const Section &Part) {
  auto Exit = [&](const char *Not, const char *Type) {
    return OmpDirective{
        ExitData,
        clause("if", format("{0}.length > 0 && {1}looplift_is_dead",
                            span(*Part.Array), Not)) +
            clause("map", {sectionItem(Part, savedName(Part))}, Type)};
  };
  const Code Body{"const int looplift_is_dead = " + isDeadOnExit(In.R, Part) +
                      ";",
                  Exit("!", In.R.Enclosures.empty() ? "from" : "always, from"),
                  Exit("", "release"), "(void)looplift_is_dead;"};
  return block({changingSubobjectsFor(In, Body), Body});
}

Code exitData(const DataContext &In, const Transfer *Pause) {
  const DataRegion &R = In.R;
  const bool IsOwn = R.Is == DataRegion::Kind::Own;
  if (R.runsInPasses())
    return mapObjects(R, ExitData, "release");
  const bool IsEnclosed =
      IsOwn ? !R.Enclosures.empty()
            : (R.OverRanks || !R.sectionsHaveTwins()) && !R.keepsObjects();
  Code ByHelpers;
  Code UnlessDead;
  const Code Sections =
      mapSections(R, ExitData, Pause, [&](const Section &Part) -> const char * {
        const bool Copies = Pause ? Part.IsWritten : Part.CopiesOut;
        const bool MayBeDead = !Pause && Part.MayBeDeadOnExit;
        if (isCopiedByHelpers(R, Part)) {
          ByHelpers +=
              only(Copies,
                   (MayBeDead ? "if (!(" + isDeadOnExit(R, Part) + ")) " : "") +
                       "looplift_copy_out(" + span(*Part.Array) + ");");
          return "release";
        }
        if (!MayBeDead)
          return !Copies ? "release" : IsEnclosed ? "always, from" : "from";
        UnlessDead += exitUnlessDead(In, Part);
        return nullptr;
      });
  return {only(hasTwins(R),
               {labelSections(In), withChangingSubobjects(In, ByHelpers),
                "looplift_end_twins(" + spanList(Pause) + ");"}),
          Sections,
          UnlessDead,
          only(R.MayOverlap || !R.Rows.empty(), located(In, R.Code.First->At)),
          mapOverlaps(R, Pause, 0),
          mapObjects(R, ExitData, "release"),
          mapRows(R, 0),
          only(takesClaims(R), "looplift_end_claims();"),
          !Pause && In.instruments() && IsOwn ? endScratches(In) : Code()};
}

} // namespace looplift
