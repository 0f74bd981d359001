#include "Directives.h"
#include "Nests.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace looplift {

std::string literal(StringRef Text) {
  std::string Result = "\"";
  for (const unsigned char C : Text)
    if (C == '"' || C == '\\' || C == '?')
      Result += {'\\', static_cast<char>(C)};
    else if (llvm::isPrint(C))
      Result += static_cast<char>(C);
    else
      Result += format("\\{0}{1}{2}", C / 64, C / 8 % 8, C % 8);
  return Result + '"';
}

std::string siteText(const Module &File, unsigned At) {
  return format("{0}, {1}", literal(File.Source.path()), File.Source.line(At));
}

namespace {

/// The first of \p Wanted that is outside all brackets, or the size of \p Text.
size_t findOutside(StringRef Text, StringRef Wanted) {
  int Depth = 0, OpenChoices = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    const char C = Text[I];
    if (Text.substr(I).starts_with("::"))
      ++I;
    else if (Depth == 0 && (C == '?' || (C == ':' && OpenChoices > 0)))
      OpenChoices += C == '?' ? 1 : -1;
    else if (Depth == 0 && Wanted.contains(C))
      return I;
    else
      Depth += StringRef("([").contains(C)   ? 1
               : StringRef(")]").contains(C) ? -1
                                             : 0;
  }
  return Text.size();
}

/// Takes \p Text up to that character, which is dropped.
StringRef takeUntil(StringRef &Text, StringRef Wanted) {
  const size_t End = findOutside(Text, Wanted);
  const StringRef Taken = Text.take_front(End);
  Text = Text.substr(End + 1);
  return Taken.trim();
}

/// One variable or section in a clause.
struct Item {
  StringRef Text, Base;
  /// The clause up to its items, such as `map(to: `.
  std::string Opening;

  /// The arguments `begin, size`. Inner dimensions are whole, unless the
  /// section is one element.
  std::string memory() const {
    std::string First = Base.str();
    std::string Count;
    for (StringRef Rest = Text.drop_front(Base.size());
         Rest.consume_front("[");) {
      StringRef Length = takeUntil(Rest, "]");
      First += "[" + takeUntil(Length, ":").str() + "]";
      Count += Length == "1" ? "" : " * (long)(" + Length.str() + ")";
    }
    return format("LOOPLIFT_ADDRESS({0}), (long)sizeof({0}){1}", First, Count);
  }

  std::string flags() const {
    const StringRef Clause = Opening;
    return std::string(Clause.contains("to")     ? " | LOOPLIFT_TO"
                       : Clause.contains("from") ? " | LOOPLIFT_FROM"
                                                 : "") +
           (Clause.contains("always") ? " | LOOPLIFT_ALWAYS" : "");
  }
};

struct DataDirective {
  StringRef Lead, Condition;
  const char *Does = nullptr;
  std::vector<Item> Items = {};
};

std::optional<DataDirective> parseDirective(StringRef Text) {
  DataDirective Result;
  for (const auto &[Lead, Does] :
       {std::pair{"#pragma omp target enter data", "LOOPLIFT_DO_ENTER"},
        {"#pragma omp target exit data", "LOOPLIFT_DO_EXIT"},
        {"#pragma omp target update", "LOOPLIFT_DO_UPDATE"}})
    if (Text.consume_front(Lead))
      Result = {Lead, {}, Does};
  while (Result.Does && !Text.empty()) {
    const StringRef Name = takeUntil(Text, "(");
    StringRef List = takeUntil(Text, ")");
    if (Name == "if") {
      Result.Condition = List;
      continue;
    }
    std::string Opening = Name.str() + "(";
    if (Name == "map")
      Opening += takeUntil(List, ":").str() + ": ";
    while (!List.empty()) {
      const StringRef Own = takeUntil(List, ",");
      Result.Items.push_back(
          {Own, Own.take_front(findOutside(Own, "[")), Opening});
    }
  }
  return Result.Does ? std::optional(Result) : std::nullopt;
}

/// \p Describe gives the arguments `name, file, line` of an item. The device
/// finds a global that \p IsLinked only after a directive has named it.
Lines lower(const DataDirective &D,
            llvm::function_ref<std::string(StringRef)> Describe,
            llvm::function_ref<bool(StringRef)> IsLinked) {
  Lines Result;
  for (const Item &Each : D.Items) {
    const std::string Arguments =
        format("({0}, looplift_run, {1}{2}, {3});", Describe(Each.Base), D.Does,
               Each.flags(), Each.memory());
    if (IsLinked(Each.Base))
      append(Result,
             {"looplift_begin_copy" + Arguments,
              looplift::format("{0} {1}{2})", D.Lead, Each.Opening, Each.Text),
              "looplift_end_copy();"});
    else
      Result.emplace_back("looplift_data" + Arguments);
  }
  if (!D.Condition.empty()) {
    Result.insert(Result.begin(), looplift::format("if ({0}) {{", D.Condition));
    Result.emplace_back("}");
  }
  return indented(std::move(Result));
}

std::string nameIn(const FilePlan &File, StringRef Base, unsigned At) {
  if (Base.starts_with("looplift_object"))
    return "an object";
  Base.consume_front("looplift_first_");
  std::string Name = Base.str();
  for (const RegionPlan &Plan : File.Regions)
    if (llvm::any_of(Plan.Data.DataRegions, [&](const DataRegion &R) {
          const Span Code = R.Code.text();
          return File.Of->Source.lineAround(Code.Begin).Begin <= At &&
                 At <= Code.End;
        }))
      Name = Plan.Of->inUserTerms(Name);
  return Name;
}

} // namespace

Editor::Filter directiveLowering(const FilePlan &File) {
  std::set<std::string, std::less<>> Linked;
  for (const RegionPlan &Plan : File.Regions)
    for (const Variable &V : Plan.Of->variables())
      if (V.OnDevice || V.IsLinked)
        Linked.insert(V.Name);
  return [&File, Linked](const Line &L, unsigned At) {
    const std::optional<DataDirective> D =
        parseDirective(StringRef(L.Text).trim());
    if (!D)
      return Lines{L};
    return lower(
        *D,
        [&](StringRef Base) {
          return literal(nameIn(File, Base, At)) + ", " +
                 siteText(*File.Of, At);
        },
        [&](StringRef Base) { return Linked.contains(Base); });
  };
}

std::string lowerHelpers(StringRef Text) {
  std::string Result;
  bool IsKernel = false;
  for (const StringRef Own : llvm::split(Text.drop_back(), '\n')) {
    const StringRef Code = Own.ltrim();
    Lines New{Code.str()};
    if (const std::optional<DataDirective> D = parseDirective(Code))
      New = lower(
          *D, [](StringRef) { return "0, 0, 0"; },
          [](StringRef) { return false; });
    // A helper's kernel is one line.
    if (std::exchange(IsKernel, Code.starts_with("#pragma omp target teams")))
      New.emplace_back("looplift_end_kernel();");
    if (IsKernel)
      New.insert(New.begin(), "looplift_begin_kernel(\"looplift::rearrange\", "
                              "0, 0, looplift_run, 0, 0);");
    for (const Line &L : New)
      Result += Own.drop_back(Code.size()).str() + L.Text + "\n";
  }
  return Result;
}

} // namespace looplift
