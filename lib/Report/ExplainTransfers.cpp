#include "ExplainTransfers.h"
#include "looplift/Data/Traffic.h"

namespace looplift {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value userText(const Region &Of, const Remark &Code) {
  const std::string Bytes = Of.respell(Code).text();
  return llvm::json::isUTF8(Bytes) ? Bytes : llvm::json::fixUTF8(Bytes);
}

namespace {

constexpr const char *Escaped =
    "; it is assumed to touch all that could have escaped to it";

/// What one transfer moves.
struct Amount {
  std::string Array, Section;
  Expr Bytes = Expr::unknown();
};

Amount rangeOf(const Variable &Array, const Interval &Bounds) {
  // A longer formula tells a reader nothing.
  constexpr size_t MaxLength = 200;
  const std::string Section = sectionText(Array.Name, Array, Bounds, toFormula);
  if (Section.size() > MaxLength)
    return {Array.Name, "the used part of " + Array.Name};
  return {Array.Name, Section, Bounds.length() * Array.rowBytes()};
}

Amount allOf(const Section &Part) {
  const std::string &Name = Part.Array->Name;
  return Part.Doubt && Part.Doubt->IsUnbounded
             ? Amount{Name, "the part of " + Name + " that an inspection finds"}
             : rangeOf(*Part.Array, hull(Part.Mapped));
}

Amount elementOf(const Variable &Array, llvm::ArrayRef<Expr> Subscripts) {
  return {Array.table().Name,
          subscripted(Array.table().Name, Subscripts, toFormula),
          Array.Type.Bits / 8};
}

Amount rowsOf(const Variable &Table) {
  return {Table.Name, "the rows of " + Table.Name};
}

class Lister {
public:
  Lister(const SourceText &Source, const Region &Of) : Source(Source), Of(Of) {}

  Array list(const DataRegion &R) {
    const Span Code = R.Code.text();
    const bool IsOwn = R.Is == DataRegion::Kind::Own;
    const std::string In =
        IsOwn ? howOften(*R.Code.First) : "unless it is there already";
    const std::string Out =
        IsOwn ? In : "when the region ends, or the host needs it";
    for (const Section &Part : R.Sections)
      if (!Part.IsContracted)
        add(Code.Begin, Part.CopiesIn ? "to" : "alloc", allOf(Part), In,
            Part.CopiesIn ? "kernels may need its contents"
                          : Part.WhyNotCopied);
    for (const RowSection &Part : R.Rows)
      add(Code.Begin, "to", rowsOf(*Part.Table), In,
          "kernels may need their contents");
    for (const HostStep &Step : R.Steps) {
      for (const Transfer &T : Step.Before)
        step(R, T, Step, Step.Code.text().Begin);
      for (const Transfer &T : Step.After)
        step(R, T, Step, Step.Code.text().End - 1);
    }
    for (const Section &Part : R.Sections)
      if (Part.CopiesOut && R.Is != DataRegion::Kind::Announced)
        add(Code.End - 1, "from", allOf(Part),
            Out + (Part.MayBeDeadOnExit
                       ? ", unless only a dead pointer leads to it by then"
                       : ""),
            "kernels write it");
    for (const RowSection &Part : R.Rows)
      if (Part.IsWritten)
        add(Code.End - 1, "from", rowsOf(*Part.Table), Out,
            "kernels write them");
    return std::move(Result);
  }

  Array list(const DynamicDataPlan &Kept) {
    for (const ManagerStep &Step : Kept.Steps) {
      const bool IsRepeatedTest =
          Step.Is == ManagerStep::Form::Test && Step.At->as<Loop>();
      const Stmt &At = IsRepeatedTest ? Step.At->test() : *Step.At;
      for (const HostAccess &L : Step.HostAccesses)
        if (!llvm::is_contained(Kept.Awaited, L.Var))
          loan(L, At);
      if (Step.Pauses <= ManagerStep::Pause::Hide)
        continue;
      const bool IsAll = Step.Pauses == ManagerStep::Pause::All;
      const Effect *Cause = Step.PauseAt->as<Effect>();
      const Remark Why = "the host " + Step.WhyPaused +
                         (Cause && Cause->IsUnseen ? Escaped : "");
      add(At.At, "from",
          {"", IsAll ? "all that kernels have changed"
                     : "escaped arrays that kernels have changed"},
          howOften(At), Why);
      if (!At.FallsThrough.isFalse())
        add(At.At, "to", {"", "what the next kernels use"}, howOften(At), Why);
    }
    return std::move(Result);
  }

private:
  std::string howOften(const Stmt &At, const Expr &When = 1) const {
    const Repetition How = repetitionOf(At);
    const bool IsSometimes = How.IsConditional || isOccasional(When);
    if (How.Loop)
      return (IsSometimes ? "on some iterations" : "on each iteration") +
             (" of the loop at line " +
              std::to_string(Source.line(How.Loop->At)));
    if (Of.BodyOf)
      return IsSometimes ? "on some calls" : "on each call";
    return IsSometimes ? "at most once" : "once";
  }

  void add(unsigned At, const char *Direction, const Amount &What,
           const std::string &Often, const Remark &Why) {
    Result.push_back(
        Object{{"line", Source.line(At)},
               {"direction", Direction},
               {"array", userText(Of, What.Array)},
               {"section", userText(Of, What.Section)},
               {"bytes", What.Bytes.constant()
                             ? Value(What.Bytes.constantTerm())
                             : userText(Of, What.Bytes.hasUnknown()
                                                ? "?"
                                                : toFormula(What.Bytes))},
               {"how_often", Often},
               {"reason", userText(Of, Why)}});
  }

  void step(const DataRegion &R, const Transfer &T, const HostStep &Step,
            unsigned At) {
    using Move = Transfer::Kind;
    const char *Direction =
        T.Is == Move::Store || T.Is == Move::Resume ? "to" : "from";
    const std::string Often =
        T.Is == Move::Leave
            ? "at most once"
            : howOften(*Step.Code.First, T.Range ? T.Range->When : 1);
    if (T.IsOfRows) {
      add(At, Direction,
          T.Range ? elementOf(*T.Array, T.Element)
                  : rowsOf(*R.Rows.front().Table),
          Often, T.Why);
    } else if (T.Array && T.Range && !T.Element.empty()) {
      std::vector<Expr> Subscripts{T.Range->Touched.First};
      llvm::append_range(Subscripts, T.Element);
      add(At, Direction, elementOf(*T.Array, Subscripts), Often, T.Why);
    } else if (T.Array) {
      add(At, Direction,
          rangeOf(*T.Array, T.Range ? T.Range->Touched
                                    : hull(R.section(T.Array)->Mapped)),
          Often, T.Why);
    }
    if (T.IsOfRows || T.Array)
      return;
    const bool IsUnseen =
        T.For && T.For->as<Effect>() && T.For->as<Effect>()->IsUnseen;
    for (const Section &Part : R.Sections)
      if (!llvm::is_contained(T.Spared, Part.Array) &&
          (T.Is == Move::Resume ||
           (T.Is == Move::Leave ? Part.CopiesOut : Part.IsWritten)))
        add(At, Direction, allOf(Part), Often,
            T.Is == Move::Leave ? "the region ends early"
                                : T.Why + (IsUnseen ? Escaped : ""));
  }

  Amount amountOf(const HostAccess &L) const {
    switch (L.Where) {
    case HostAccess::Form::Anywhere:
    case HostAccess::Form::Tables:
      break;
    case HostAccess::Form::Variable:
      return {L.Var->Name, L.Var->Name, L.Type.Bits / 8};
    case HostAccess::Form::Range:
      return rangeOf(*L.Var, L.Range.Touched);
    case HostAccess::Form::Bytes:
      return {L.Var->Name, "all of " + L.Var->Name, L.Range.Touched.length()};
    case HostAccess::Form::Allocation:
      return {"", "all of " + Source.slice(L.Lvalue).str()};
    case HostAccess::Form::AtExit:
      return {"", "all that kernels have changed"};
    case HostAccess::Form::Element:
      return elementOf(*L.Var, L.Subscripts);
    case HostAccess::Form::Written:
      return {L.Var ? L.Var->table().Name : "", Source.slice(L.Lvalue).str(),
              L.Type.Bits / 8};
    }
    return {"", "all that may hold a '" + L.Type.Name + "'"};
  }

  void loan(const HostAccess &L, const Stmt &At) {
    // The device never changes a pointer.
    if (L.Type.Is == ValueType::Kind::Pointer && L.Is < HostAccess::Use::Evict)
      return;
    const std::string Often = howOften(At, L.Range.When);
    const Remark Why = "the host " + purposeOf(L);
    if (L.Where == HostAccess::Form::AtExit)
      add(At.At, "from", amountOf(L), "at most once", Why);
    else if (L.Is != HostAccess::Use::Overwrite &&
             L.Is != HostAccess::Use::Forget)
      add(At.At, "from", amountOf(L), Often + ", if a kernel has changed it",
          Why);
    if (L.Is == HostAccess::Use::Write || L.Is == HostAccess::Use::Overwrite)
      add(At.At, "to", amountOf(L), Often + ", if it is mapped", Why);
  }

  const SourceText &Source;
  const Region &Of;
  Array Result;
};

} // namespace

Array explainTransfers(const SourceText &Source, const Region &Of,
                       const DataRegion &R) {
  return Lister(Source, Of).list(R);
}

Array explainTransfers(const SourceText &Source, const Region &Of,
                       const DynamicDataPlan &Kept) {
  return Lister(Source, Of).list(Kept);
}

} // namespace looplift
