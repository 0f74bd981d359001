// Lists and copies the rows that tables of pointers lead to.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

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

Lines Writer::listRows(const RowSection &Part) {
  Lines Result{"{"};
  std::string Indent = "  ";
  auto Add = [&](const std::string &Code) {
    Result.emplace_back(Indent + Code);
  };
  const Variable &Rows = *Part.Rows;
  // Pointers to further rows are changed on the device, so must never be copied
  // again.
  const int Written =
      Rows.Type.HoldsAddress ? -1 : static_cast<int>(Part.IsWritten);
  for (const auto &[D, Level] : llvm::enumerate(Part.Levels)) {
    const std::string Span = "looplift_s" + std::to_string(D);
    const std::string Slot = "looplift_at" + std::to_string(D);
    const RowTable *Hop = hopTo(Rows, D);
    const std::string Start =
        D == 0 ? Part.Table->Name
        : Hop  ? format("looplift_{0}{1} + {2})",
                       R.guessesRows() ? "peek(&looplift_mapped, " : "follow(",
                        Slot, Hop->Offset)
               : Slot;
    Add(llvm::formatv("looplift_span {0} = {{{1}, 0, 0, {2}, {3}};", Span,
                      Start, strideOf(Rows, D), Written));
    const std::string Length =
        Hop && Hop->LengthOffset
            ? Slot + " + " + std::to_string(*Hop->LengthOffset)
            : "";
    if (Hop && !Level)
      Add(llvm::formatv("{0}.length = looplift_length({0}, {1}, {2});", Span,
                        Length, Hop->LengthIsEnd ? 1 : 0));
    for (const Line &Each : cover(Span, Level.value_or(Footprint{}).Pieces))
      Add(Each.Text);
    if (Hop && D + 1 == Part.Levels.size()) {
      Add(llvm::formatv(
          "looplift_add_row(&looplift_mapped, {0}, {1} + {2}, {3});", Span,
          Slot, Hop->Offset, Hop->LengthIsEnd ? Length : "0"));
      break;
    }
    const std::string Counter = toC(rowCounter(D));
    Add("long " + Counter + ";");
    Add(llvm::formatv("for ({0} = {1}.first; {1}.array && {0} < {1}.first + "
                      "{1}.length; {0}++) {{",
                      Counter, Span));
    Indent += "  ";
    Add(llvm::formatv("const char *looplift_at{0} = (const char *){1}.array + "
                      "{2} * {1}.size;",
                      D + 1, Span, Counter));
  }
  while (!Indent.empty()) {
    Indent.resize(Indent.size() - 2);
    Add("}");
  }
  return Result;
}

Lines Writer::listRows() {
  Used.add(Helper::Cover);
  Used.add(Helper::Rows);
  Lines Result;
  for (const RowSection &Part : R.Rows)
    llvm::append_range(Result, listRows(Part));
  for (const Section &Part : R.Sections)
    Result.emplace_back("looplift_add_row(&looplift_mapped, " +
                        span(*Part.Array) + ", 0, 0);");
  return Result;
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

std::string Writer::mapRows(bool Enters) const {
  return format("looplift_map_{0}rows(&looplift_mapped, {1});",
                R.mapsByItself() && R.rowsHaveTwins() ? "twinned_" : "",
                Enters ? 1 : 0);
}

std::string Writer::rowTransfer(const Transfer &T) {
  Used.addIf(!R.rowsHaveTwins(), Helper::CopyRows);
  return format("{0}looplift_copy_{1}rows(&looplift_mapped, {2}, {3}, {4});",
                !T.Range || T.Range->When.isTrue()
                    ? ""
                    : "if (" + toC(T.Range->When) + ") ",
                R.rowsHaveTwins() ? "twinned_" : "",
                T.Range ? addressInRows(*T.Array, T.Element) : "0",
                T.Range ? static_cast<int>(T.Array->Type.Bits / 8) : -1,
                T.Is == Transfer::Kind::Store ? 1 : 0);
}

} // namespace looplift
