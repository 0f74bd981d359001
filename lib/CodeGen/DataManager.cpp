#include "DataManager.h"
#include "Directives.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

const char *kindFlag(const ValueType &T) {
  if (T.AliasKey.empty() || T.Is == ValueType::Kind::Other)
    return "LOOPLIFT_ANY";
  return T.isIntegral() ? "LOOPLIFT_INTEGERS" : "LOOPLIFT_FLOATS";
}

namespace {

using Pause = ManagerStep::Pause;

class KeeperWriter {
public:
  KeeperWriter(const Module &File, const Region &Of, Editor &Text,
               Helpers &Used)
      : File(File), Of(Of), Text(Text), Used(Used) {}

  void write(const DynamicDataPlan &Kept) {
    Used.add(Helper::Keeper);
    writeEnds(Kept);
    for (const Stmt *At : Kept.Owners)
      writeOwner(*At);
    for (const ManagerStep &Step : Kept.Steps)
      writeStep(Step);
  }

private:
  Lines defined(const Lines &Code) {
    return inBlockWith(defineParts(File, Of, Code, Used), Code);
  }

  /// A name for a local of ours that belongs to \p At.
  std::string localName(const char *Role, const Stmt &At) const {
    return llvm::formatv("looplift_{0}_{1}_{2}", Role, File.Source.line(At.At),
                         File.Source.column(At.At));
  }

  std::string borrowCall(const HostAccess &L, const std::string &How) {
    const Interval &Range = L.Range.Touched;
    switch (L.Where) {
    case HostAccess::Form::Anywhere:
      return "looplift_borrow_all(" + How + " | " + kindFlag(L.Type) + ");";
    case HostAccess::Form::Written:
      return "LOOPLIFT_BORROW(" + File.Source.slice(L.Lvalue).str() + ", " +
             How + ");";
    case HostAccess::Form::Allocation:
      Used.add(Helper::Free);
      return "looplift_before_free(" + File.Source.slice(L.Lvalue).str() +
             ", " + How + ");";
    case HostAccess::Form::AtExit:
      Used.add(Helper::Exit);
      return "looplift_before_exit();";
    case HostAccess::Form::Variable:
      if (!L.Var->Within)
        return "LOOPLIFT_BORROW(" + L.Var->Name + ", " + How + ");";
      Used.addIf(llvm::StringRef(L.Var->Within->Address).contains("looplift_"),
                 Helper::Member);
      return llvm::formatv("looplift_borrow({0}, 0, 1, {1}, {2});",
                           L.Var->Within->Address, L.Var->Bytes, How);
    case HostAccess::Form::Element:
      Used.addIf(L.Var->Rows.has_value(), Helper::Follow);
      return L.Var->Rows
                 ? llvm::formatv("looplift_borrow({0}, 0, 1, {1}, {2});",
                                 addressInRows(*L.Var, L.Subscripts),
                                 L.Var->Type.Bits / 8, How)
                       .str()
                 : "LOOPLIFT_BORROW(" + subscripted(L.Var->Name, L.Subscripts) +
                       ", " + How + ");";
    case HostAccess::Form::Range:
    case HostAccess::Form::Bytes:
      break;
    }
    return llvm::formatv(
        "looplift_borrow({0}, {1}, {2}, {3}, {4});", L.Var->Name,
        toC(Range.First), toC(Range.length()),
        L.Where == HostAccess::Form::Bytes ? "1" : "sizeof *" + L.Var->Name,
        How);
  }

  void addLoan(const HostAccess &L, bool IsShared, Lines &Into) {
    static constexpr std::array Uses{"LOOPLIFT_READ", "LOOPLIFT_WRITE",
                                     "LOOPLIFT_OVERWRITE", "LOOPLIFT_EVICT",
                                     "LOOPLIFT_FORGET"};
    const std::string How = Uses[static_cast<unsigned>(L.Is)] +
                            std::string(IsShared ? " | LOOPLIFT_SHARED" : "");
    std::string Lead;
    if (!L.Requires.isTrue()) {
      HostAccess Anywhere = L;
      Anywhere.Where = HostAccess::Form::Anywhere;
      Into.emplace_back("if (" + toC(negation(L.Requires)) + ") " +
                        borrowCall(Anywhere, How));
      Lead = "else ";
    }
    if (!L.Range.When.isTrue())
      Lead += "if (" + toC(L.Range.When) + ") ";
    Into.emplace_back(Lead + borrowCall(L, How));
  }

  Lines requests(const ManagerStep &Step) {
    Lines Result = located(File, Step.At->At, Used);
    for (const std::string &Symbol : Step.Foreign) {
      Used.Expected.insert(Symbol);
      Result.emplace_back("looplift_expect(" + markerName(Symbol) + ");");
    }
    Lines HostAccesses;
    for (const HostAccess &L : Step.HostAccesses)
      addLoan(L, Step.IsShared, HostAccesses);
    llvm::append_range(Result, defined(HostAccesses));
    if (Step.Allocates)
      Result.emplace_back(
          "looplift_drop_guesses(looplift_kept2, looplift_everything(), 0);");
    if (Step.Pauses != Pause::None)
      Result.emplace_back(
          Step.Pauses == Pause::Hide      ? "looplift_pause(LOOPLIFT_ANY);"
          : Step.Pauses == Pause::Escaped ? "looplift_pause(LOOPLIFT_CONFINED);"
                                          : "looplift_pause(0);");
    return Result;
  }

  void addMirrors(llvm::ArrayRef<Mirror> Mirrors, Lines &Before, Lines &After) {
    Lines Resized;
    Lines Copies;
    for (const Mirror &M : Mirrors) {
      Used.add(Helper::Mirror);
      const Interval Old = M.To->Bounds.value_or(Interval{});
      const Expr Length = M.From->Bounds.value_or(Interval{}).length();
      if (!M.IsNew)
        addLoan({HostAccess::Use::Forget,
                 HostAccess::Form::Range,
                 M.To,
                 {},
                 {negation(equal(Old.length(), Length)), Old}},
                false, Resized);
      Copies.emplace_back(
          llvm::formatv(
              "looplift_mirror({0}, {1}, {2}, sizeof *{0}, {3});", M.To->Name,
              M.From->Name, toC(Length),
              kindFlag(M.To->Type) +
                  (File.MayShareMemory
                       ? " | " + twinFlags(WriteBack::Changes, M.To->Type)
                       : ""))
              .str());
    }
    llvm::append_range(Before, defined(Resized));
    llvm::append_range(After, defined(Copies));
  }

  void writeStep(const ManagerStep &Step) {
    const Spelling &Own = Step.At->spelling();
    const bool IsTest = Step.Is == ManagerStep::Form::Test;
    const std::string Scope = localName(IsTest ? "test" : "scope", *Step.At);
    Lines Before = requests(Step);
    Lines After;
    addMirrors(Step.Mirrors, Before, After);
    if (Step.hasEnd())
      Before.insert(Before.begin(), "LOOPLIFT_SCOPE(" + Scope + ");");
    if (Step.hasEnd() && Step.Is == ManagerStep::Form::Declaration)
      After.emplace_back("looplift_end_scope(&" + Scope + ");");
    if (IsTest || Own.IsExpression) {
      Before.insert(Before.begin(), "__extension__ ({");
      Before.emplace_back("(");
      After.emplace_back(IsTest ? ") ? 1 : 0; })" : "); })");
    } else if (Step.Is == ManagerStep::Form::Statement &&
               (Step.hasEnd() || !Own.IsInBlock)) {
      Before.insert(Before.begin(), "{");
      After.emplace_back("}");
    }
    Text.surround(IsTest ? Own.Test : Own.Text, std::move(Before),
                  std::move(After),
                  IsTest ? Editor::Layer::Test : Editor::Layer::Step);
  }

  void writeOwner(const Stmt &At) {
    Used.add(Helper::Owner);
    Lines Before;
    Lines After;
    Lines Storage;
    bool OwnsMore = false;
    bool HasDestructor = false;
    for (const auto &Child : At.Children) {
      const Declaration *D = Child->as<Declaration>();
      if (!D)
        continue;
      OwnsMore |= D->OwnsMore;
      HasDestructor |= D->HasDestructor;
      for (const Variable *V : D->Owns)
        if (!V->Within)
          After.emplace_back("LOOPLIFT_OWNS(" +
                             identifier(localName("owns", At) + "_", V->Name) +
                             ", " + V->Name + ");");
        else if (V->Bounds)
          addLoan({HostAccess::Use::Forget,
                   HostAccess::Form::Range,
                   V,
                   {},
                   {1, *V->Bounds}},
                  false, Storage);
        else
          OwnsMore = true;
    }
    if (HasDestructor)
      Before.emplace_back("LOOPLIFT_SCOPE(" + localName("lives", At) + ");");
    if (OwnsMore || HasDestructor)
      After.emplace_back("LOOPLIFT_OWNS_MORE(" + localName("more", At) +
                         (HasDestructor ? ", 1);" : ", 0);"));
    if (!Storage.empty()) {
      Used.add(Helper::AtEnd);
      const std::string Action = localName("forget", At);
      After.emplace_back("const auto " + Action + " = [&] {");
      llvm::append_range(After, defined(Storage));
      After.emplace_back("};");
      After.emplace_back(
          llvm::formatv("const looplift_at_end<decltype({0})> {1}{{{0}};",
                        Action, localName("end", At))
              .str());
    }
    Text.surround(At.spelling().Text, std::move(Before), std::move(After),
                  Editor::Layer::Owner);
  }

  /// Declares the list of what is known, and returns its name.
  std::string declareNotes(llvm::ArrayRef<ArrayHints> Known, Lines &Into) {
    if (Known.empty())
      return "0";
    Into.emplace_back("looplift_note looplift_notes[" +
                      std::to_string(Known.size() + 1) + "] = {{0, 0}};");
    Lines Filling;
    for (const auto &[I, Each] : llvm::enumerate(Known)) {
      const std::string Note = "looplift_notes[" + std::to_string(I) + "]";
      Filling.emplace_back(
          Note + ".array = " + Each.Array->Name +
          (Each.IsConfined ? ", " + Note + ".how = LOOPLIFT_CONFINED;" : ";"));
      append(Filling, noteScratch(File, Of, *Each.Array, Used));
      if (Each.IsUninitialized)
        Filling.emplace_back(
            (Each.Others.empty()
                 ? ""
                 : "if (" + isAlone({Each.Array, Each.Others}) + ") ") +
            Note + ".how |= LOOPLIFT_BLANK;");
    }
    llvm::append_range(Into, defined(Filling));
    return "looplift_notes";
  }

  std::string discardCall(const Variable &Dead) {
    if (!Used.instruments() || !Dead.IsScratch)
      return "looplift_discard(" + Dead.Name + ");";
    Used.add(Helper::Junk);
    return format("looplift_discard_scratch({0}, {1}, {2});",
                  literal(Of.inUserTerms(Dead.Name)), siteText(File, Of.At),
                  Dead.Name);
  }

  /// What goes at the start and at the end of the region.
  void writeEnds(const DynamicDataPlan &Kept) {
    Lines Before = constantsCheck(File, Of);
    Lines Discards;
    if (!Of.BodyOf)
      Before.emplace_back("LOOPLIFT_REGION(" +
                          declareNotes(Kept.Known, Before) + ");");
    if (Kept.Repeats)
      append(Before,
             defined({"if (looplift_opened) looplift_opened->repeats = " +
                      toC(*Kept.Repeats) + ";"}));
    if (!Of.Assumes.isTrue()) {
      Before.emplace_back("LOOPLIFT_SCOPE(looplift_alike);");
      llvm::append_range(Before, defined({"if (" + toC(negation(Of.Assumes)) +
                                          ") looplift_pause(0);"}));
    }
    for (const DeadOnExit &Each : Kept.DeadOnExits)
      Discards.emplace_back("if (looplift_opened" +
                            (Each.Live.empty() ? "" : " && " + isAlone(Each)) +
                            ") " + discardCall(*Each.Dead));
    if (!Of.BodyOf)
      append(Discards, located(File, Of.At, Used));
    if (Before.empty() || Of.Text.empty())
      return;
    Lines After = defined(Discards);
    Before.insert(Before.begin(), "{");
    After.emplace_back("}");
    Text.surround(Of.Text, std::move(Before), std::move(After),
                  Editor::Layer::Region);
  }

  const Module &File;
  const Region &Of;
  Editor &Text;
  Helpers &Used;
};

} // namespace

void writeDynamicData(const Module &File, const Region &Of,
                      const DynamicDataPlan &Kept, Editor &Text,
                      Helpers &Used) {
  KeeperWriter(File, Of, Text, Used).write(Kept);
}

} // namespace looplift
