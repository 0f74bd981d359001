// Copies between host and device while the data stays mapped.
#include "DataRegions.h"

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

std::string twinFlags(const Region &Of, const Section &Part) {
  // One text may then serve all the instantiations of a template.
  const bool IsGeneric = Of.In && Part.Array->RowShape.empty();
  return twinFlags(Part.Returns, Part.Array->Type,
                   IsGeneric ? "(int)" + span(*Part.Array) + ".size" : "");
}

/// Directives know nothing of twins, so helpers then do the copies.
static bool mayMeetTwins(const DataRegion &R) {
  return R.sectionsHaveTwins() || !R.mapsByItself();
}

/// Copies as much of \p Range of \p Array as is mapped.
static std::string copyCall(const DataRegion &R, const std::string &Array,
                            const Interval &Range, bool ToDevice) {
  return format("{0}(looplift_spans, {1}, {2}, {3}, (long)sizeof *{1}, {4});",
                mayMeetTwins(R) ? "looplift_copy_part" : "looplift_copy", Array,
                toC(Range.First), toC(Range.length()), ToDevice ? 1 : 0);
}

static std::string copyElement(const DataRegion &R, const std::string &Array,
                               llvm::ArrayRef<Expr> Subscripts, bool ToDevice) {
  return copyCall(R, subscripted(Array, Subscripts.drop_back()),
                  {Subscripts.back(), Subscripts.back()}, ToDevice);
}

static Code update(const ListItems &Items, bool ToDevice,
                   const Expr &When = 1) {
  return only(
      !Items.empty(),
      OmpDirective{Update, clause("if", When.isTrue() ? "" : toC(When)) +
                               clause(ToDevice ? "to" : "from", Items)});
}

Code updateElement(const DataRegion &R, const std::string &Name,
                   const Variable &Array, llvm::ArrayRef<Expr> Subscripts,
                   bool ToDevice) {
  return mayMeetTwins(R)
             ? copyElement(R, Array.Name, Subscripts, ToDevice)
             : update({elementItem(Name, Array, Subscripts)}, ToDevice);
}

Code updateSections(const DataRegion &R, llvm::ArrayRef<Capture> Whole,
                    bool ToDevice) {
  Code Calls;
  ListItems Items;
  for (const Capture &C : Whole) {
    Calls += copyCall(R, C.Var->Name, boundsOf(span(*C.Section)), ToDevice);
    Items.push_back(sectionItem(*R.section(C.Section), C.Var->Name));
  }
  return mayMeetTwins(R) ? Calls : update(Items, ToDevice);
}

Code exchangeTwins(const DataRegion &R, const KernelLaunch &L) {
  Code Result;
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = R.section(Array);
        Part && !Part->IsTable && !Part->IsContracted && mayMeetTwins(R))
      Result += "looplift_exchange(looplift_range_of(&" + span(*Array) + "));";
  if (!R.Rows.empty() && (R.rowsHaveTwins() || !R.mapsByItself()))
    Result += "looplift_exchange_rows(&looplift_mapped);";
  return Result;
}

static bool hasLoadedBounds(const Transfer &T) {
  std::vector<Expr> Bounds = T.Element;
  if (T.Range)
    Bounds.insert(Bounds.end(), {T.Range->When, T.Range->Touched.First,
                                 T.Range->Touched.Last});
  return llvm::any_of(Bounds, isLoaded);
}

static std::vector<Expr> subscriptsOf(const Transfer &T) {
  std::vector<Expr> Subscripts{T.Range->Touched.First};
  llvm::append_range(Subscripts, T.Element);
  return Subscripts;
}

/// The call that makes \p T, or nothing if a directive can.
static std::string transferCall(const DataRegion &R, const Transfer &T) {
  const int ToDevice = T.Is == Transfer::Kind::Store ? 1 : 0;
  if (T.IsOfRows)
    return format("looplift_copy_{0}rows(&looplift_mapped, {1}, {2}, {3});",
                  R.rowsHaveTwins() ? "twinned_" : "",
                  T.Range ? addressInRows(*T.Array, T.Element) : "0",
                  T.Range ? static_cast<int>(T.Array->Type.Bits / 8) : -1,
                  ToDevice);
  if (!mayMeetTwins(R) && !(T.Range && T.NeedsClipping))
    return {};
  if (!T.Range)
    return format("looplift_update(looplift_range_of(&{0}), {1});",
                  span(*T.Array), ToDevice);
  return T.Element.empty()
             ? copyCall(R, T.Array->Name, T.Range->Touched, ToDevice)
             : copyElement(R, T.Array->Name, subscriptsOf(T), ToDevice);
}

static ListItem itemOf(const DataRegion &R, const Transfer &T) {
  const Section *Part = R.section(T.Array);
  return !T.Range ? sectionItem(*Part, savedName(*Part))
         : T.Element.empty()
             ? sectionItem(T.Array->Name, *T.Array, T.Range->Touched)
             : elementItem(T.Array->Name, *T.Array, subscriptsOf(T));
}

Code transfers(const DataContext &In, llvm::ArrayRef<Transfer> List) {
  using Move = Transfer::Kind;
  auto When = [](const Transfer &T) { return T.Range ? T.Range->When : 1; };
  Code Result;
  while (!List.empty()) {
    const Transfer &T = List.front();
    List = List.drop_front();
    if (T.Is > Move::Store) {
      Result += T.Is == Move::Resume
                    ? enterData(In, &T)
                    : exitData(In, T.Is == Move::Suspend ? &T : nullptr);
      continue;
    }
    if (const std::string Call = transferCall(In.R, T); !Call.empty()) {
      Result += {located(In, T.For->At), when(When(T), Call)};
      continue;
    }
    ListItems Items{itemOf(In.R, T)};
    // OpenMP allows an array only once in a directive, and reads all the bounds
    // before it copies.
    auto Joins = [&](const Transfer &Next) {
      return Next.Is == T.Is && When(Next) == When(T) &&
             !hasLoadedBounds(Next) && transferCall(In.R, Next).empty() &&
             llvm::none_of(Items, [&](const ListItem &Old) {
               return Old.Of == Next.Array;
             });
    };
    for (; !List.empty() && Joins(List.front()); List = List.drop_front())
      Items.push_back(itemOf(In.R, List.front()));
    Result += update(Items, T.Is == Move::Store, When(T));
  }
  return withChangingSubobjects(In, Result);
}

} // namespace looplift
