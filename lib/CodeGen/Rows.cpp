// Lists the rows that tables of pointers lead to.
#include "DataRegions.h"

namespace looplift {

/// The array that \p Dimension belongs to: \p Rows, or one of the tables above
/// it.
static const Variable *arrayOf(const Variable *Rows, unsigned Dimension) {
  while (Rows->Rows && Dimension < Rows->Rows->Table->rank())
    Rows = Rows->Rows->Table;
  return Rows;
}

/// The bytes from one subscript in \p Dimension to the next.
static std::string strideOf(const Variable &Rows, unsigned Dimension) {
  const Variable &Array = *arrayOf(&Rows, Dimension);
  Expr Bytes = Array.Type.Bits / 8;
  for (const Expr &Length : llvm::drop_begin(Array.RowShape, Dimension))
    Bytes = Bytes * Length;
  return toC(Bytes);
}

/// How a pointer in memory leads to \p Dimension, if one does.
static const RowTable *hopTo(const Variable &Rows, unsigned Dimension) {
  const std::optional<RowTable> &Hop = arrayOf(&Rows, Dimension)->Rows;
  return Hop && Hop->Table->rank() == Dimension ? &*Hop : nullptr;
}

/// Lists what the dimensions of \p Part from \p D on lead to.
static Code listRows(const DataRegion &R, const RowSection &Part, unsigned D) {
  const Variable &Rows = *Part.Rows;
  const std::optional<Footprint> &Level = Part.Levels[D];
  const std::string Span = format("looplift_s{0}", D);
  const std::string Slot = format("looplift_at{0}", D);
  const RowTable *Hop = hopTo(Rows, D);
  const std::string Start =
      D == 0 ? Part.Table->Name
      : Hop  ? format("looplift_{0}{1} + {2})",
                     R.guessesRows() ? "peek(&looplift_mapped, " : "follow(",
                      Slot, Hop->Offset)
             : Slot;
  // Pointers to further rows are changed on the device, so must never be copied
  // again.
  Code Result =
      format("looplift_span {0} = {{{1}, 0, 0, {2}, {3}};", Span, Start,
             strideOf(Rows, D),
             Rows.Type.HoldsAddress ? -1 : static_cast<int>(Part.IsWritten));
  const std::string Length = Hop && Hop->LengthOffset
                                 ? format("{0} + {1}", Slot, *Hop->LengthOffset)
                                 : "";
  if (Hop && !Level)
    Result += format("{0}.length = looplift_length({0}, {1}, {2});", Span,
                     Length, Hop->LengthIsEnd ? 1 : 0);
  Result += cover(Span, Level.value_or(Footprint{}).Pieces);
  if (D + 1 == Part.Levels.size())
    return {Result,
            format("looplift_add_row(&looplift_mapped, {0}, {1} + {2}, {3});",
                   Span, Slot, Hop->Offset, Hop->LengthIsEnd ? Length : "0")};
  const std::string Counter = toC(rowCounter(D));
  return {
      Result, "long " + Counter + ";",
      block(format("for ({0} = {1}.first; {1}.array && {0} < {1}.first + "
                   "{1}.length; {0}++)",
                   Counter, Span),
            {format("const char *looplift_at{0} = (const char *){1}.array + "
                    "{2} * {1}.size;",
                    D + 1, Span, Counter),
             listRows(R, Part, D + 1)})};
}

Code listRows(const DataRegion &R) {
  Code Result;
  for (const RowSection &Part : R.Rows)
    if (!Part.IsInspected)
      Result += block(listRows(R, Part, 0));
  if (R.inspectsRows())
    Result += R.keepsTables()
                  ? "looplift_add_runs(&looplift_mapped);"
                  : "looplift_add_rows(&looplift_mapped, &looplift_listed);";
  for (const Section &Part : R.Sections)
    Result +=
        "looplift_add_row(&looplift_mapped, " + span(*Part.Array) + ", 0, 0);";
  return Result;
}

static std::string twinFlagsOfRows(const DataRegion &R) {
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

Code declareRows(const DataRegion &R) {
  return only(!R.Rows.empty(), "looplift_rows looplift_mapped = {0, 0, 0, " +
                                   twinFlagsOfRows(R) + ", 0};");
}

Code attachTables(const DataRegion &R) {
  std::string Tables;
  for (const Section &Part : R.Sections)
    Tables += Part.IsTable ? "&" + span(*Part.Array) + ", " : "";
  return only(R.keepsTables(),
              block({"const looplift_span *const looplift_tables[] = {" +
                         Tables + "0};",
                     "looplift_attach_tables(looplift_tables);"}));
}

std::string seeRow(const char *List, const Variable &Rows,
                   llvm::ArrayRef<Expr> Subscripts, bool IsWritten) {
  const unsigned Depth = Rows.table().rank();
  return format("looplift_see_row(&{0}, {1} + {2}, {3}, {4}, {5});", List,
                addressInRows(Rows, Subscripts.take_front(Depth)),
                Rows.Rows->Offset, toC(Subscripts[Depth]),
                strideOf(Rows, Depth), IsWritten ? 1 : 0);
}

std::string addressInRows(const Variable &Rows,
                          llvm::ArrayRef<Expr> Subscripts) {
  std::string Address = "(const char *)" + Rows.table().Name;
  for (const auto &[D, Subscript] : llvm::enumerate(Subscripts)) {
    if (const RowTable *Hop = hopTo(Rows, D))
      Address =
          llvm::formatv("looplift_follow({0} + {1})", Address, Hop->Offset)
              .str();
    Address += llvm::formatv(" + (long)({0}) * ({1})", toC(Subscript),
                             strideOf(Rows, D))
                   .str();
  }
  return Address;
}

} // namespace looplift
