// What host code tells the data manager.
#include "DataRegions.h"
#include "Helpers.h"

namespace looplift {

const char *kindFlag(const ValueType &T) {
  if (T.AliasKey.empty() || T.Is == ValueType::Kind::Other)
    return "LOOPLIFT_ANY";
  return T.isIntegral() ? "LOOPLIFT_INTEGERS" : "LOOPLIFT_FLOATS";
}

using Pause = ManagerStep::Pause;
using Use = HostAccess::Use;
using Form = HostAccess::Form;

/// A name for a local of ours that belongs to \p At.
static std::string nameAt(const Module &File, const char *Role,
                          const Stmt &At) {
  return format("looplift_{0}_{1}_{2}", Role, File.Source.line(At.At),
                File.Source.column(At.At));
}

static std::string borrowCall(const Module &File, const HostAccess &L,
                              const std::string &How) {
  auto Borrow = [&](const auto &Lvalue) {
    return format("LOOPLIFT_BORROW({0}, {1});", Lvalue, How);
  };
  auto BorrowBytes = [&](const std::string &Address, int64_t Bytes) {
    return format("looplift_borrow({0}, 0, 1, {1}, {2});", Address, Bytes, How);
  };
  switch (L.Where) {
  case Form::Anywhere:
    return "looplift_borrow_all(" + How + " | " + kindFlag(L.Type) + ");";
  case Form::Written:
    return Borrow(File.Source.slice(L.Lvalue));
  case Form::Allocation:
    return format("looplift_before_free({0}, {1});",
                  File.Source.slice(L.Lvalue), How);
  case Form::AtExit:
    return "looplift_before_exit();";
  case Form::Tables:
    return "looplift_outdate_tables();";
  case Form::Variable:
    return L.Var->Within ? BorrowBytes(L.Var->Within->Address, L.Var->Bytes)
                         : Borrow(L.Var->Name);
  case Form::Element:
    return L.Var->Rows ? BorrowBytes(addressInRows(*L.Var, L.Subscripts),
                                     L.Var->Type.Bits / 8)
                       : Borrow(subscripted(L.Var->Name, L.Subscripts));
  case Form::Range:
  case Form::Bytes:
    break;
  }
  return format("looplift_borrow({0}, {1}, {2}, {3}, {4});", L.Var->Name,
                toC(L.Range.Touched.First), toC(L.Range.Touched.length()),
                L.Where == Form::Bytes ? "1" : "sizeof *" + L.Var->Name, How);
}

static Code acquireOnHost(const Module &File, const HostAccess &L,
                          bool IsShared = false) {
  static constexpr std::array Uses{"LOOPLIFT_READ", "LOOPLIFT_WRITE",
                                   "LOOPLIFT_OVERWRITE", "LOOPLIFT_EVICT",
                                   "LOOPLIFT_FORGET"};
  const std::string How = Uses[static_cast<unsigned>(L.Is)] +
                          std::string(IsShared ? " | LOOPLIFT_SHARED" : "");
  const std::string Call = when(L.Range.When, borrowCall(File, L, How));
  if (L.Requires.isTrue())
    return Call;
  return {when(negation(L.Requires),
               borrowCall(File, {L.Is, Form::Anywhere, L.Var, L.Type}, How)),
          "else " + Call};
}

static Code forget(const Module &File, const Variable &Array, Piece Range) {
  return acquireOnHost(
      File, {Use::Forget, Form::Range, &Array, {}, std::move(Range)});
}

static Code requests(const RegionContext &In, const ManagerStep &Step) {
  Code Result{
      located(In, Step.At->At),
      // The host copies a container without asking for it.
      only(Step.EndsChain || !Step.Mirrors.empty(), "looplift_end_chain();")};
  for (const std::string &Symbol : Step.Foreign)
    Result += "looplift_expect(" + markerName(Symbol) + ");";
  for (const std::string &Test : Step.PausesUnless)
    Result += "if (!(" + Test + ")) looplift_pause(LOOPLIFT_CONFINED);";
  if (Step.PausesOnce)
    Result += lines("static __thread int {0};\nif (!{0}) looplift_pause(0);",
                    nameAt(In.File, "has_run", *Step.At));
  Code Accesses;
  for (const HostAccess &L : Step.HostAccesses)
    if (!L.IsDeferred)
      Accesses += acquireOnHost(In.File, L, Step.IsShared);
  Code Resized;
  for (const Mirror &M : Step.Mirrors)
    if (!M.IsNew)
      Resized += forget(
          In.File, *M.To,
          {negation(equal(M.To->Bounds->length(), M.From->Bounds->length())),
           *M.To->Bounds});
  return {
      Result, withSubobjects(In, Accesses),
      only(Step.Allocates,
           "looplift_drop_guesses(looplift_kept3, looplift_everything(), 0);"),
      Step.Pauses == Pause::Hide      ? "looplift_pause(LOOPLIFT_ANY);"
      : Step.Pauses == Pause::Escaped ? "looplift_pause(LOOPLIFT_CONFINED);"
      : Step.Pauses == Pause::All     ? "looplift_pause(0);"
                                      : "",
      withSubobjects(In, Resized)};
}

static Code mirrors(const RegionContext &In, const ManagerStep &Step) {
  Code Copies;
  for (const Mirror &M : Step.Mirrors)
    Copies += format("looplift_mirror({0}, {1}, {2}, sizeof *{0}, {3}{4});",
                     M.To->Name, M.From->Name, toC(M.From->Bounds->length()),
                     kindFlag(M.To->Type),
                     In.File.MayShareMemory
                         ? " | " + twinFlags(WriteBack::Changes, M.To->Type)
                         : "");
  return withSubobjects(In, Copies);
}

/// Leaves the statement of \p Step to a chain, if there is one.
static Code deferred(const RegionContext &In, const ManagerStep &Step) {
  static constexpr std::array Ops{"SET", "ADD", "SUBTRACT", "MULTIPLY"};
  const Assignment &Own = *Step.At->spelling().Assigns;
  const llvm::StringRef To = In.File.Source.slice(Own.Target);
  const llvm::StringRef Value = In.File.Source.slice(Own.Value);
  Code Requests;
  for (const HostAccess &L : Step.HostAccesses)
    if (L.IsDeferred)
      Requests += acquireOnHost(In.File, L);
  switch (Step.Defers->Is) {
  case Deferral::Kind::Update:
    return {
        block(format("if (looplift_may_update(&({0}), (int)sizeof({0})))", To),
              enclosed(format("looplift_update_later(&({0}), (int)sizeof({0}), "
                              "LOOPLIFT_{1}, (double)({2})(",
                              To, Ops[static_cast<size_t>(Own.Is)],
                              Own.ValueType),
                       In.Base.of(Own.Value), "));")),
        orElse({Requests, hole()})};
  case Deferral::Kind::Copy:
    return block(format("if (!looplift_copy_later(&({0}), &({1}), "
                        "(int)sizeof({0}), {2}, {3}))",
                        To, Value, Own.IsReal ? 1 : 0,
                        toC(Step.Defers->IsWatched)),
                 {Requests, hole()});
  case Deferral::Kind::Return:
    return {
        block(format("if (!looplift_is_wanted || !looplift_return_later(&{0}))",
                     Value),
              Requests),
        hole()};
  case Deferral::Kind::Receive:
    break;
  }
  const Call &C = *Step.Defers->From;
  return {format("looplift_want({0}, {1});", literal(C.Key),
                 C.File.empty() ? "&looplift_this_file" : "0"),
          hole(),
          format("looplift_receive(&({0}), (int)sizeof({0}), {1}, {2});", To,
                 Own.IsReal ? 1 : 0, toC(Step.Defers->IsWatched))};
}

static void wrapStep(const RegionContext &In, const ManagerStep &Step,
                     Edits &Text) {
  const Spelling &Own = Step.At->spelling();
  const bool IsTest = Step.Is == ManagerStep::Form::Test;
  const std::string Scope =
      nameAt(In.File, IsTest ? "test" : "scope", *Step.At);
  const Code Before{only(Step.hasEnd(), "LOOPLIFT_SCOPE(" + Scope + ");"),
                    requests(In, Step)};
  const bool Receives =
      Step.Defers && Step.Defers->Is == Deferral::Kind::Receive;
  const Code Whole{
      Before, Step.Defers && !Receives ? deferred(In, Step) : hole(),
      mirrors(In, Step),
      only(Step.PausesOnce, nameAt(In.File, "has_run", *Step.At) + " = 1;")};
  if (IsTest || Own.IsExpression)
    Text.wrap(
        IsTest ? Own.Test : Own.Text,
        enclosed("__extension__ ({",
                 {Before, enclosed("(", hole(), IsTest ? ") ? 1 : 0;" : ");")},
                 "})"));
  else if (Step.Is == ManagerStep::Form::Declaration)
    Text.wrap(Own.Text, {Whole, only(Step.hasEnd(),
                                     "looplift_end_scope(&" + Scope + ");")});
  else
    Text.wrapStatement({*Step.At, Step.Last ? *Step.Last : *Step.At},
                       Step.hasEnd() ? block(Whole) : Whole);
  // It is outside the scope, in which the host holds on to the target.
  if (Receives)
    Text.wrapStatement(*Step.At, deferred(In, Step));
}

/// Unmaps what the declaration \p At owns, when that ends.
static Code owner(const RegionContext &In, const Stmt &At) {
  auto Name = [&](const char *Role) { return nameAt(In.File, Role, At); };
  Code After;
  Code Storage;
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
        After += format("LOOPLIFT_OWNS({0}, {1});",
                        identifier(Name("owns") + "_", V->Name), V->Name);
      else if (V->Bounds)
        Storage += forget(In.File, *V, {1, *V->Bounds});
      else
        OwnsMore = true;
  }
  if (OwnsMore || HasDestructor)
    After += format("LOOPLIFT_OWNS_MORE({0}, {1});", Name("more"),
                    HasDestructor ? 1 : 0);
  if (!Storage.empty())
    After += {enclosed("const auto " + Name("forget") + " = [&] {",
                       {subobjectsFor(In, Storage), Storage}, "};"),
              format("const looplift_at_end<decltype({0})> {1}{{{0}};",
                     Name("forget"), Name("end"))};
  return {only(HasDestructor, "LOOPLIFT_SCOPE(" + Name("lives") + ");"), hole(),
          After};
}

/// Opens the data manager, with a list of what is known.
static Code openManager(const RegionContext &In,
                        llvm::ArrayRef<ArrayHints> Known) {
  if (Known.empty())
    return "LOOPLIFT_REGION(0);";
  Code Filling;
  for (const auto &[I, Each] : llvm::enumerate(Known)) {
    const std::string Note = format("looplift_notes[{0}]", I);
    Filling += {
        Note + ".array = " + Each.Array->Name +
            (Each.IsConfined ? ", " + Note + ".how = LOOPLIFT_CONFINED;" : ";"),
        noteScratch(In, *Each.Array)};
    if (Each.IsUninitialized)
      Filling += (Each.Others.empty()
                      ? ""
                      : "if (" + isAlone({Each.Array, Each.Others}) + ") ") +
                 Note + ".how |= LOOPLIFT_BLANK;";
  }
  return {format("looplift_note looplift_notes[{0}] = {{{{0, 0}};",
                 Known.size() + 1),
          withSubobjects(In, Filling), "LOOPLIFT_REGION(looplift_notes);"};
}

static Code discards(const RegionContext &In, const DynamicDataPlan &Plan) {
  Code Result;
  for (const DeadOnExit &Each : Plan.DeadOnExits) {
    const Variable &Dead = *Each.Dead;
    Result += "if (looplift_opened" +
              (Each.Live.empty() ? "" : " && " + isAlone(Each)) + ") " +
              (In.instruments() && Dead.IsScratch
                   ? format("looplift_discard_scratch({0}, {1}, {2});",
                            literal(In.Of.inUserTerms(Dead.Name)),
                            siteText(In.File, In.Of.At), Dead.Name)
                   : "looplift_discard(" + Dead.Name + ");");
  }
  return withSubobjects(In,
                        {Result, only(!In.Of.BodyOf, located(In, In.Of.At))});
}

void generateManagerCalls(const RegionContext &In, const DynamicDataPlan &Plan,
                          Edits &Text) {
  for (const bool IsTest : {false, true})
    for (const ManagerStep &Step : llvm::reverse(Plan.Steps))
      if (IsTest == (Step.Is == ManagerStep::Form::Test))
        wrapStep(In, Step, Text);
  for (const Stmt *At : Plan.Owners)
    Text.wrap(At->spelling().Text, owner(In, *At));
  const Region &Of = In.Of;
  Code Before{constantsCheck(In),
              only(!Of.BodyOf, openManager(In, Plan.Known))};
  for (const Variable *V : Plan.Awaited)
    if (const Stmt *At = V->Scope ? V->DeclaredAt->Parent : nullptr)
      Text.wrap(At->spelling().Text,
                {hole(),
                 format("LOOPLIFT_OWNS({0}, {1});",
                        identifier(nameAt(In.File, "owns", *At) + "_", V->Name),
                        V->Name)});
    else
      Before += format("LOOPLIFT_AWAITS({0}, {1});",
                       identifier("looplift_awaits_", V->Name), V->Name);
  if (llvm::any_of(Plan.Steps, [](const ManagerStep &Step) {
        return Step.Defers && Step.Defers->Is == Deferral::Kind::Return;
      }))
    Before +=
        format("const int looplift_is_wanted = looplift_take_want({0}, {1});",
               literal(Of.BodyOf->Key), literal(Of.BodyOf->Symbol));
  if (const auto [Below, Passes, Tile] = Plan.ChainSizes; Tile > 0)
    Before += format("if (looplift_opened) looplift_opened->passes = {0}, "
                     "looplift_opened->tile_bytes = {1};",
                     Passes, 1024 * Tile);
  if (Plan.Chains && Plan.Chains->Tried)
    Before +=
        "if (looplift_opened) looplift_opened->tries = looplift_try_chain, "
        "looplift_opened->described = " +
        literal(Plan.Chains->Tried->Description) + ";";
  if (Plan.Repeats)
    Before +=
        withSubobjects(In, "if (looplift_opened) looplift_opened->repeats = " +
                               toC(*Plan.Repeats) + ";");
  if (!Of.Assumes.isTrue())
    Before +=
        {"LOOPLIFT_SCOPE(looplift_alike);",
         withSubobjects(In, when(negation(Of.Assumes), "looplift_pause(0);"))};
  if (!Before.empty() && !Of.Text.empty())
    Text.wrap(Of.Text, block({Before, hole(), discards(In, Plan)}));
}

} // namespace looplift
