#include "Iterations.h"

namespace looplift {

static std::string shadow(const Variable &V, const std::string &Value) {
  return format("{0} {1} = {2};", V.Type.Name, localName(V), Value);
}

static std::string pointerType(const Variable &Array) {
  return identifier("looplift_type_", Array.Name);
}

IterationWriter::IterationWriter(const DataContext &In, const KernelLaunch &L)
    : In(In), L(L), K(*L.Of) {
  const Loop &Outer = K.loop().loop();
  if (Outer.IsRebuilt && !Outer.Initializer.empty())
    Before += In.Base.of(Outer.Initializer);
  const LoopFacts &Facts = K.Facts;
  if (!Facts.Inductions.empty() || !Facts.Selections.empty() ||
      !Facts.Exits.empty() || Facts.needsChunks())
    Before += Numbered.emplace(In.R, K).Declarations;
  for (const Induction &Each : Facts.Inductions)
    induction(Each);
  for (const Variable *V : Facts.FirstPrivate) {
    Before +=
        format("const {0} {1} = {2};", V->Type.Name, firstOf(*V), V->Name);
    // One that is read afterwards starts where its last value is passed on.
    if (std::ranges::find(Facts.LastPrivate, V, &LastValue::Var) ==
        Facts.LastPrivate.end())
      Entry += shadow(*V, firstOf(*V));
  }
  for (const Selection &Best : Facts.Selections)
    selection(Best);
  if (!Facts.WorkArrays.empty())
    workArrays();
  if (Facts.Compacts)
    compaction(*Facts.Compacts);
  if (!Facts.Exits.empty())
    exits();
}

void IterationWriter::induction(const Induction &Each) {
  const Variable &V = *Each.Var;
  const std::string Type = pointerType(V);
  Before +=
      lines("typedef __typeof__({0}) {1};\nconst long {2} = (long)({3});",
            V.Name, Type, firstOf(V),
            toC((Each.Start.Var ? Each.Start.Subscripts.back() : V.value()) +
                Each.Lead));
  std::string Value = firstOf(V);
  for (const auto &[Level, Own] : llvm::enumerate(K.Nest))
    if (const Induction *Moves = Own->loop().induction(&V)) {
      const std::string Step =
          identifier(format("looplift_step{0}_", Level + 1), V.Name);
      Before += format("const long {0} = {1};", Step, toC(Moves->Step));
      Value += format(" + {0} * ({1})", Step, Numbered->OfLevel[Level]);
    }
  if (Each.Start.Var) {
    std::vector<Expr> Subscripts = Each.Start.Subscripts;
    Subscripts.back() = local("(" + Value + ")");
    Value = "&" + subscripted(Each.Start.Var->Name, Subscripts);
  }
  Entry += format(V.IsIterator ? "{0} {1} = __builtin_bit_cast({0}, {2});"
                               : "{0} {1} = ({0})({2});",
                  Type, V.Name, Value);
  if (!isOuter(V, K.loop()))
    return;
  const std::string Distance =
      format("{0} * (looplift_count1 > 0 ? looplift_count1 : 0){1}",
             identifier("looplift_step1_", V.Name),
             Each.Lead.isFalse() ? "" : " + (" + toC(Each.Lead) + ")");
  After += Each.Start.Var ? format("{0} += {1};", V.Name, Distance)
                          : format("{0} = ({1})((long){0} + {2});", V.Name,
                                   Type, Distance);
}

void IterationWriter::reduceRecord(const std::string &Name, const Code &Fields,
                                   const std::string &Beats) {
  Before += {
      enclosed("typedef struct {", {"long position;", Fields},
               "} " + Name + "_type;"),
      lines(
          R"(#pragma omp declare reduction({1} : {0}_type : omp_out = {2} ? omp_in : omp_out) initializer(omp_priv = {{__LONG_MAX__})
                {0}_type {0} = {{__LONG_MAX__};)",
          Name, identifier("looplift_combine_", Name), Beats)};
  Variable &V = Reduced.emplace_back().first;
  V.Name = Name;
  V.IsObject = true;
}

/// Each iteration starts from the value before the loop, and offers what it
/// ends with.
void IterationWriter::selection(const Selection &Best) {
  const Variable &V = *Best.Var;
  const std::string Name = identifier("looplift_best_", V.Name);
  const char *Better = Best.Op == ReductionOp::Min ? "<" : ">";
  auto Beats = [&](const std::string &Value, const std::string &Position,
                   const std::string &Other) {
    return format("({2}.position == __LONG_MAX__ || {0} {3} {2}.value || ({0} "
                  "== {2}.value && {1} {4} {2}.position))",
                  Value, Position, Other, Better, Best.TakesTies ? ">" : "<");
  };
  // A position by itself goes along with its key.
  const Loop &Own = K.loop().loop();
  const bool HasKey = !Own.Key.empty();
  const std::string Value = HasKey ? "looplift_key" : localName(V);
  Code Fields = (HasKey ? Own.KeyType : V.Type).Name + " value;";
  Code Offer{Name + ".position = looplift_place;",
             format("{0}.value = {1};", Name, Value)};
  Code Results = only(!HasKey, format("{0} = {1}.value;", V.Name, Name));
  Before += format("const {0} {1} = {2};", V.Type.Name, firstOf(V), V.Name);
  Entry += shadow(V, firstOf(V));
  for (const auto &[Index, Other] :
       llvm::enumerate(HasKey ? std::vector{&V} : Best.Companions)) {
    Fields += format("{0} with{1};", Other->Type.Name, Index + 1);
    Entry += only(!HasKey, shadow(*Other, "0"));
    Offer += format("{0}.with{1} = {2};", Name, Index + 1, localName(*Other));
    Results += format("{2} = {0}.with{1};", Name, Index + 1, Other->Name);
  }
  reduceRecord(Name, Fields,
               "omp_in.position != __LONG_MAX__ && " +
                   Beats("omp_in.value", "omp_in.position", "omp_out"));
  std::string IsUpdated =
      format("{0} {1} {2}", localName(V), Better, firstOf(V));
  if (Best.TakesTies || HasKey) {
    IsUpdated = identifier("looplift_updated_", V.Name);
    Entry += "int " + IsUpdated + " = 0;";
    forEach<Branch>(K.loop(), [&](const Stmt &At, const Branch &) {
      if (At.Source && findIn<Access>(At.head(), [&](const Access &A) {
            return A.Selects && A.At.Var == &V;
          }))
        Wraps.emplace_back(At.thenBranch().spelling().Text,
                           block({hole(), IsUpdated + " = 1;"}));
    });
  }
  Exit += block(format("if ({0} && {1})", IsUpdated,
                       Beats(Value, "looplift_place", Name)),
                Offer);
  After += block("if (" + Name + ".position != __LONG_MAX__)", Results);
}

void IterationWriter::workArrays() {
  Before += "long looplift_bytes = 0;";
  for (const WorkArray &Each : K.Facts.WorkArrays) {
    const Variable &V = *Each.Var;
    const std::string Part = identifier("looplift_part_", V.Name);
    const std::string Own = identifier("looplift_own_", V.Name);
    Before +=
        {lines(R"(typedef __typeof__(&*{0}) {1};
                        looplift_span {2} = {{0, 0, 0, (long)sizeof *{0}, 0};)",
               V.Name, pointerType(V), Part),
         cover(Part, Each.Used),
         format("const long {0} = looplift_reserve(&looplift_bytes, {1});",
                firstOf(V), Part)};
    Reads +=
        format("{0} const {1} = {2}({0})(void *)(looplift_scratch + "
               "(looplift_chunk * looplift_bytes + {3}));",
               pointerType(V), Own,
               Each.IsLive ? "looplift_place == looplift_positions - 1 ? " +
                                 V.Name + " : "
                           : "",
               firstOf(V));
    Entry += format("{0} const {1} = {2};", pointerType(V), localName(V), Own);
  }
  Before += lines(
      R"(const long looplift_chunks = looplift_chunks_for(looplift_positions, {0}, looplift_bytes);
         char *const looplift_scratch = (char *)looplift_values(looplift_chunks * looplift_bytes / 8);)",
      L.IsOnGpu ? "65536" : "4096");
  Maps = clause("is_device_ptr", "looplift_scratch");
}

/// A first pass only counts, so that the second knows where each chunk starts.
void IterationWriter::compaction(const Compaction &Appends) {
  const Variable &Count = *Appends.Count;
  Before += lines(
      R"(const long looplift_chunks = looplift_chunks_for((looplift_positions + 15) / 16, 4096, 0);
         long *const looplift_counts = (long *)(void *)looplift_values(looplift_chunks);
         const long {0} = (long){1};
         long looplift_total, looplift_stores;)",
      firstOf(Count), Count.Name);
  Maps = clause("is_device_ptr", "looplift_counts");
  Variable &Total = Reduced.emplace_back().first;
  Total.Name = "looplift_total";
  ChunkStart = lines(
      R"(long looplift_made = 0, looplift_next = {0};
         for (looplift_place = 0; looplift_stores && looplift_place < looplift_chunk; looplift_place++) looplift_next += looplift_counts[looplift_place];)",
      firstOf(Count));
  ChunkEnd = {
      "if (!looplift_stores) looplift_counts[looplift_chunk] = looplift_made;",
      "looplift_total += looplift_made;"};
  for (const Variable *List : Appends.Lists) {
    Before += format("typedef __typeof__(&*{0}) {1};", List->Name,
                     pointerType(*List));
    const std::string Own = identifier("looplift_own_", List->Name);
    Reads +=
        lines(R"(__typeof__(*({0})0) {1}_spare[{2}];
                      {0} const {1} = looplift_stores ? {3} : {1}_spare;)",
              pointerType(*List), Own, Appends.MostPerIteration, List->Name);
    Entry += format("{0} const {1} = {2};", pointerType(*List),
                    localName(*List), Own);
  }
  Reads += "const long looplift_end = looplift_stores ? looplift_next + "
           "looplift_made : 0;";
  Entry += shadow(Count, "(" + Count.Type.Name + ")looplift_end");
  Exit +=
      format("looplift_made += (long){0} - looplift_end;", localName(Count));
  After += format("{0} = ({1})({2} + looplift_total);", Count.Name,
                  Count.Type.Name, firstOf(Count));
}

static std::string fieldOf(size_t Exit, size_t Value) {
  return format("value{0}_{1}", Exit, Value + 1);
}

void IterationWriter::exits() {
  Code Fields = "int exit;";
  Code Arms;
  for (const auto &[Index, Each] : llvm::enumerate(K.Facts.Exits)) {
    const size_t Number = Index + 1;
    std::string Notes = format("if (looplift_place < looplift_found.position) "
                               "looplift_found.position = looplift_place, "
                               "looplift_found.exit = {0}",
                               Number);
    size_t Count = 0;
    auto Field = [&](const ValueType &Type) {
      Fields += format("{0} {1};", Type.Name, fieldOf(Number, Count));
      return "looplift_found." + fieldOf(Number, Count++);
    };
    for (const Variable *V : Each.Values)
      Notes += format(", {0} = {1}", Field(V->Type), V->Name);
    if (!Each.IsMessage)
      Arms += block(format("if (looplift_found.exit == {0})", Number),
                    runExit(Each, Number));
    const Spelling &Arm = Each.Code->spelling();
    if (Arm.InMacro) {
      InMacros[Arm.InMacro.get()][Arm.InExpansion.Begin] = {
          Arm.InExpansion.End,
          format(Arm.InMacro->Text[Arm.InExpansion.End - 1] == '}'
                     ? "{{ {0}; goto looplift_done; }"
                     : "do {{ {0}; goto looplift_done; } while (0)",
                 Notes)};
      continue;
    }
    if (Each.IsMessage) {
      Wraps.emplace_back(Arm.Text, block(Notes + ";"));
      continue;
    }
    Noted.push_back({&Each, Notes + ";", {}});
    for (const Access *A : Each.Elements)
      Noted.back().Fields.push_back(Field(A->Type));
  }
  reduceRecord("looplift_found", Fields, "omp_in.position < omp_out.position");
  Ending = Arms.empty()
               ? block("if (looplift_found.exit)", onHostAgain(In, K.loop()))
               : Arms;
}

Code IterationWriter::runExit(const EarlyExit &Exit, size_t Number) const {
  Code Result;
  size_t Count = 0;
  auto Next = [&] { return "looplift_found." + fieldOf(Number, Count++); };
  Code Values;
  for (const Variable *V : Exit.Values)
    if (isOuter(*V, K.loop()))
      Result += format("{0} = {1};", V->Name, Next());
    else
      Values += shadow(*V, Next());
  if (Exit.IsFatal || Exit.Returns)
    Result += leaveDataRegion(In);
  if (Exit.IsFatal && In.R.Is == DataRegion::Kind::Kept)
    Result += "looplift_pause(0);";
  const Spelling &Arm = Exit.Code->spelling();
  if (Arm.InMacro)
    return {Result, Values,
            llvm::StringRef(Arm.InMacro->Text)
                    .slice(Arm.InExpansion.Begin, Arm.InExpansion.End)
                    .str() +
                ";"};
  Edits Text = In.Base.inside(Arm.Text);
  for (const Access *A : Exit.Elements)
    Text.replace(A->Lvalue, Next());
  return {Result, Values,
          Exit.IsFatal || Exit.Returns ? Text.of(Arm.Text)
                                       : once(Text.of(Arm.Text))};
}

void IterationWriter::editClauses(LoopFacts &Facts) const {
  for (const WorkArray &Each : K.Facts.WorkArrays)
    llvm::erase(Facts.Private, Each.Var);
  for (const auto &[V, Op] : Reduced)
    Facts.Reductions.push_back({Op, {&V}, V.Name});
}

void IterationWriter::editBody(Edits &Text) const {
  for (const auto &[Where, With] : Wraps)
    Text.wrap(Where, With);
  for (const auto &[Own, Notes, Fields] : Noted) {
    Code Record = Notes;
    for (const auto &[A, Field] : llvm::zip_equal(Own->Elements, Fields))
      Record += enclosed("if (looplift_found.position == looplift_place) {",
                         {Field + " =", Text.of(A->Lvalue, ";")}, "}");
    Text.wrap(Own->Code->spelling().Text,
              block({Record, "goto looplift_done;"}));
  }
  writeOut(Text, InMacros);
  const bool HasExits = !Noted.empty() || !InMacros.empty();
  if (Entry.empty() && K.Facts.Exits.empty())
    return;
  Code Body{Entry, Exit.empty() ? hole() : once(hole())};
  if (const Loop &Own = K.loop().loop();
      !Own.Key.empty() && !K.Facts.Selections.empty())
    Body += {"const " + Own.KeyType.Name + " looplift_key =",
             Text.of(Own.Key, ";")};
  Body += Exit;
  const bool NeedsPlace =
      !K.Facts.needsChunks() &&
      (!K.Facts.Exits.empty() || !K.Facts.Selections.empty());
  Text.wrap(
      writtenBody(*K.Nest.back()).spelling().Text,
      block({only(HasExits, "__label__ looplift_done;"),
             only(NeedsPlace, "const long looplift_place = " +
                                  (Numbered ? Numbered->Overall : "") + ";"),
             Reads, Reads.empty() && !HasExits ? Body : block(Body),
             only(HasExits, "looplift_done:;")}));
}

Code IterationWriter::inChunks(const OmpDirective &Directive,
                               const Code &Body) const {
  Code Counters;
  std::string Rest = "looplift_place";
  for (size_t Level = K.Nest.size(); Level > 0; --Level) {
    const InductionInfo &C = *K.Nest[Level - 1]->counting();
    const std::string Count = format("looplift_count{0}", Level);
    Counters += counterAt(*K.Nest[Level - 1],
                          format("looplift_from{0} {1} {2}{3}", Level,
                                 C.Downward ? '-' : '+',
                                 Level == 1 ? Rest : Rest + " % " + Count,
                                 withoutAssumptions(C.Stride) == 1
                                     ? ""
                                     : format(" * looplift_stride{0}", Level)));
    Rest += " / " + Count;
  }
  const Code Launch{
      Directive,
      block(
          "for (looplift_chunk = 0; looplift_chunk < looplift_chunks; "
          "looplift_chunk++)",
          {"long looplift_place;", ChunkStart,
           block("for (looplift_place = looplift_positions * looplift_chunk / "
                 "looplift_chunks; looplift_place < looplift_positions * "
                 "(looplift_chunk + 1) / looplift_chunks; looplift_place++)",
                 {Counters, Body}),
           ChunkEnd})};
  return scope("long looplift_chunk;",
               K.Facts.Compacts
                   ? block("for (looplift_stores = 0; looplift_stores < 2; "
                           "looplift_stores++)",
                           {"looplift_total = 0;", Launch})
                   : Launch);
}

Code IterationWriter::around(const Code &Launch, const Code &Results) const {
  if (Before.empty())
    return {Launch, Results};
  return block(quietly({Before, Launch, After, Results, Ending}));
}

} // namespace looplift
