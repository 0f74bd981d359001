#include "looplift/Report/Explain.h"
#include "ExplainLoops.h"
#include "ExplainTransfers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// Source text may be in any encoding; JSON must be UTF-8.
Value utf8(const std::string &Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes : llvm::json::fixUTF8(Bytes);
}

class Explainer {
public:
  Explainer(const SourceText &Source, const Region &Of)
      : Source(Source), Of(Of) {}

  Object region(const RegionPlan &Plan) const {
    Object Result = located(Plan.Of->At);
    Result["name"] = text(Plan.Of->Name);
    Result["file"] = utf8(Source.path());
    if (Plan.Of->In)
      Result["instantiation"] = text(Plan.Of->In->Arguments);
    if (Plan.Of->Unsupported)
      giveReason(Result, "reason", *Plan.Of->Unsupported);
    if (Of.Inferred)
      Result["inferred"] = true;
    if (Plan.WhyDeclined)
      giveReason(Result, "declined", *Plan.WhyDeclined);
    if (llvm::any_of(Plan.Data.DataRegions,
                     std::mem_fn(&DataRegion::testsSize)) ||
        (Plan.Data.Kept && Plan.Data.Kept->Repeats))
      Result["size_test"] = true;
    Array Loops;
    for (const LoopVerdict &V : Plan.Kernels.Verdicts)
      Loops.push_back(loop(V, Plan));
    Array DataRegions;
    for (const DataRegion &R : Plan.Data.DataRegions)
      DataRegions.push_back(residency(R));
    Array Calls;
    for (const Stmt *At : callsOnHost(Of, Plan.Kernels, /*OnlyFollowed=*/false))
      if (!At->Calls->Key.empty())
        Calls.push_back(call(*At));
    if (Of.BodyOf)
      Result["function"] = text(Of.BodyOf->Name);
    if (Plan.Data.Kept)
      Result["host_transfers"] = explainTransfers(Source, Of, *Plan.Data.Kept);
    if (Plan.Data.Kept && Plan.Kernels.Options.chains())
      Result["chain_ends"] = chainEnds(*Plan.Data.Kept);
    if (Plan.Data.Kept && Plan.Data.Kept->Chains &&
        !Plan.Data.Kept->Chains->Tuning.empty())
      Result["chains_tuned"] = text(Plan.Data.Kept->Chains->Tuning);
    if (Plan.Data.Kept && !Of.Assumes.isTrue())
      Result["guard"] = text(toFormula(Of.Assumes));
    Result["kept"] = Plan.Data.Kept.has_value();
    Result["calls"] = std::move(Calls);
    Result["loops"] = std::move(Loops);
    Result["residencies"] = std::move(DataRegions);
    return Result;
  }

private:
  Value text(const Remark &Code) const { return userText(Of, Code); }

  void giveReason(Object &Into, const char *Key, const Reason &Why) const {
    Into[Key] = text(Why.Message);
    Into[std::string(Key) + "_kind"] = text(Why.Message.kind());
  }

  Object located(unsigned At) const {
    return Object{{"line", Source.line(At)}, {"column", Source.column(At)}};
  }

  Object kernel(const Kernel &K, const DataPlan &Data) const {
    Array Order;
    for (const Stmt *L : K.Shape.Order)
      Order.push_back(text(L->loop().Library       ? "its elements"
                           : L->loop().IsRecounted ? "its iterations"
                                                   : counterOf(*L).Name));
    Array Private;
    for (const Variable *V : K.Facts.Private)
      Private.push_back(text(V->Name));
    Array Last;
    for (const LastValue &V : K.Facts.LastPrivate)
      Last.push_back(text(V.Var->Name));
    Array Reductions;
    for (const Reduction &R : K.Facts.Reductions)
      Reductions.push_back(
          Object{{"operator", spelling(R.Op)}, {"variable", text(R.Text)}});
    for (const ReductionClause &R : K.Facts.ArrayReductions)
      Reductions.push_back(Object{{"operator", spelling(R.Op)},
                                  {"variable", text(R.Var->Name)}});
    Array Atomics;
    for (const Stmt *Update : K.Facts.Atomics)
      Atomics.push_back(Source.line(Update->At));
    Object Result{{"name", text(K.Name)},
                  {"atomic_lines", std::move(Atomics)},
                  {"collapse", K.Shape.Collapse},
                  {"order", std::move(Order)},
                  {"simd", K.Shape.Simd},
                  {"tuned", text(K.Tuning)},
                  {"private", std::move(Private)},
                  {"lastprivate", std::move(Last)},
                  {"reductions", std::move(Reductions)}};
    Array Changes;
    for (const std::string &Change : describeRestructuring(Source, K, Data))
      Changes.push_back(text(Change));
    for (const std::string &Idiom : describeIdioms(Source, K))
      Changes.push_back(text(Idiom));
    if (!Changes.empty())
      Result["restructured"] = std::move(Changes);
    if (K.Shape.IsRewritten)
      Result["fragments"] = K.LoopNests.size();
    return Result;
  }

  Object loop(const LoopVerdict &V, const RegionPlan &Plan) const {
    static constexpr std::array Names{"kernel",    "collapsed", "simd",
                                      "in-kernel", "launches",  "host"};
    Object Result = located(V.Loop->At);
    Result["verdict"] = Names[static_cast<unsigned>(V.Is)];
    if (const std::optional<Algorithm> &Call = V.Loop->loop().Library)
      Result["algorithm"] = Call->Name;
    else if (const InductionInfo *C = V.Loop->counting();
             C && !V.Loop->loop().IsRecounted)
      Result["counter"] = text(C->Counter->Var->Name);
    if ((V.IsByChoice ||
         V.Loop->loop().Pragma.Is == LoopPragma::Kind::Serial) &&
        V.Is == LoopVerdict::Kind::Host)
      Result["by_choice"] = true;
    if (const std::optional<Objection> &Left = V.Loop->loop().Pragma.Left;
        Left && Left->Is >= Objection::Kind::Collision)
      Result["race"] = true;
    if (V.Why) {
      giveReason(Result, "reason", *V.Why);
      Array Notes;
      for (const Note &N : V.Why->Notes) {
        Object One = located(N.At);
        One["message"] = text(N.Message);
        Notes.push_back(std::move(One));
      }
      Result["notes"] = std::move(Notes);
    }
    if (V.Is == LoopVerdict::Kind::Kernel)
      Result["kernel"] = kernel(
          *std::prev(llvm::partition_point(
              Plan.Kernels.Kernels,
              [&](const Kernel &K) { return K.loop().Id <= V.Loop->Id; })),
          Plan.Data);
    return Result;
  }

  Object call(const Stmt &At) const {
    const Call &C = *At.Calls;
    Object Result = located(At.At);
    Result["function"] = text(C.Name);
    Result["followed"] = C.IsFollowed;
    if (!C.File.empty())
      Result["file"] = utf8(C.File);
    return Result;
  }

  /// The host code that waits for a chain although it copies nothing.
  Array chainEnds(const DynamicDataPlan &Kept) const {
    Array Ends;
    for (const ManagerStep &Step : Kept.Steps) {
      auto Add = [&](const Remark &Why) {
        Object One = located(Step.At->At);
        One["reason"] = text("the host " + Why);
        Ends.push_back(std::move(One));
      };
      if (Step.EndsChain)
        Add("reads a clock");
      for (const HostAccess &L : Step.HostAccesses)
        if (!Step.Last && !L.IsDeferred && L.Is < HostAccess::Use::Overwrite &&
            llvm::is_contained(Kept.Awaited, L.Var))
          Add("uses " + quote(L.Var->Name) +
              (L.Range.When.isTrue() ? "" : " if " + toFormula(L.Range.When)));
    }
    return Ends;
  }

  Array timeLoops(const DataRegion &R) const {
    Array Loops;
    for (const TiledTimeLoop &B : R.TimeTiled) {
      Object One = located(B.loop().At);
      Array Slopes;
      for (const SkewedLevel &Level : B.Shifts.Levels)
        Slopes.push_back(Level.Slope);
      Array Guards;
      for (const Expr &Test : B.Shifts.Requires)
        Guards.push_back(text(toFormula(Test)));
      for (const auto &[A, Other] : B.Apart)
        Guards.push_back(
            text("'" + A->Name + "' and '" + Other->Name + "' do not overlap"));
      for (const auto &[A, Other] : B.SameOrApart)
        Guards.push_back(text("'" + A->Name + "' and '" + Other->Name +
                              "' are one array, or do not overlap"));
      One["kernel"] = text(B.Whole->Name);
      if (const std::optional<OverlappedTiles> &Tiles = B.Overlapped) {
        Array Threads;
        Array Owned;
        for (size_t D = 1; D < Tiles->Of.Rank; ++D) {
          Threads.push_back(text(std::to_string(Tiles->Shape[D])));
          Owned.push_back(text(std::to_string(Tiles->owned(D))));
        }
        One["steps"] = Tiles->Steps;
        One["threads"] = std::move(Threads);
        One["owned"] = std::move(Owned);
        One["shared_bytes"] = Tiles->SharedBytes;
      } else {
        One["slopes"] = std::move(Slopes);
      }
      One["guards"] = std::move(Guards);
      One["tuned"] = text(B.Whole->Tuning);
      Loops.push_back(std::move(One));
    }
    for (const auto &[Time, Why] : R.NotTimeTiled) {
      Object One = located(Time->At);
      One["reason"] = text(Why.Message);
      One["reason_line"] =
          Source.line(Why.Notes.empty() ? Time->At : Why.Notes.front().At);
      Loops.push_back(std::move(One));
    }
    return Loops;
  }

  Object residency(const DataRegion &R) const {
    const Span Code = R.Code.text();
    Array Guards;
    for (const Expr &Test : R.Guard)
      Guards.push_back(text(toFormula(Test)));
    for (const NoAliasCheck &Pair : R.NoAliasChecks)
      Guards.push_back(
          text("'" + Pair.A->Name + "' and '" + Pair.B->Name + "' " +
               (Pair.MayBeSame.isFalse() ? "do not overlap"
                                         : "are the same or do not overlap")));
    if (R.TestsAtRegionStart)
      Guards.push_back(text(toFormula(Of.Assumes)));
    for (const auto &[A, B] : R.Distinct)
      Guards.push_back(text("'" + A->Name + "' and '" + B->Name +
                            "' are different variables"));
    for (const KernelLaunch &L : R.Launches)
      for (const Variable *V : L.Of->Facts.Inspected)
        Guards.push_back(
            text("no two iterations share an element of '" + V->Name + "'"));
    if (!R.Rows.empty())
      Guards.push_back("rows that are written overlap nothing");
    if (R.testsSize())
      Guards.push_back("its work outweighs its launches and copies");
    Object Result{{"first_line", Source.line(Code.Begin)},
                  {"last_line", Source.line(Code.End - 1)},
                  {"guards", std::move(Guards)},
                  {"transfers", explainTransfers(Source, Of, R)}};
    if (!R.TimeTiled.empty() || !R.NotTimeTiled.empty())
      Result["time_loops"] = timeLoops(R);
    Array Stored;
    for (const auto &[V, Why] : R.NotContracted)
      Stored.push_back(Object{{"array", text(V->Name)}, {"reason", Why}});
    if (!Stored.empty())
      Result["not_contracted"] = std::move(Stored);
    if (const std::optional<Decomposition> &Own = R.OverRanks)
      Result["ranks"] =
          text(R.onlyTiles() ? "each rank takes its blocks through the passes"
               : !Own->WhyNotBlocks
                   ? "each rank runs a block of its iterations"
                   : (Own->Is == Decomposition::Kind::Whole
                          ? "the ranks that hold its output run all of it: "
                          : "every rank runs all of it: ") +
                         Own->WhyNotBlocks->Message);
    if (R.mayBeQueued())
      Result["queued"] = true;
    if (R.WhyNotQueued)
      Result["ends_chain"] = text(R.WhyNotQueued->Message);
    if (R.WhyRepeated)
      Result["repeated_because"] = text(R.WhyRepeated->Message);
    return Result;
  }

  const SourceText &Source;
  const Region &Of;
};

/// A field as text, or nothing if it is absent.
std::string field(const Object &From, llvm::StringRef Key) {
  const Value *V = From.get(Key);
  if (!V)
    return {};
  const std::optional<llvm::StringRef> String = V->getAsString();
  return String ? String->str() : llvm::formatv("{0}", *V).str();
}

void forEachIn(const Object &From, llvm::StringRef Key,
               llvm::function_ref<void(const Object &)> Visit) {
  if (const Array *List = From.getArray(Key))
    for (const Value &Item : *List)
      Visit(*Item.getAsObject());
}

std::string joined(const Object &From, llvm::StringRef Key,
                   llvm::StringRef Between) {
  std::vector<llvm::StringRef> Items;
  for (const Value &Item : *From.getArray(Key))
    Items.push_back(Item.getAsString().value_or(""));
  return llvm::join(Items, Between);
}

std::string verdictText(const Object &Loop) {
  const std::string Verdict = field(Loop, "verdict");
  if (const Object *K = Loop.getObject("kernel")) {
    std::string Text = "kernel " + field(*K, "name") + " over " +
                       joined(*K, "order", ", ") + "; collapse(" +
                       field(*K, "collapse") + ")";
    if (K->get("fragments"))
      Text = "kernel " + field(*K, "name") + ", in new loops";
    else if (Loop.get("reason"))
      return "kernel " + field(*K, "name") + ": " + field(Loop, "reason");
    if (field(*K, "simd") == "true" && !K->get("fragments"))
      Text += " simd";
    for (const char *Clause : {"private", "lastprivate"})
      if (!K->getArray(Clause)->empty())
        Text += llvm::join_items("", " ", Clause, "(", joined(*K, Clause, ", "),
                                 ")");
    forEachIn(*K, "reductions", [&](const Object &R) {
      Text += " reduction(" + field(R, "operator") + ": " +
              field(R, "variable") + ")";
    });
    for (const Value &Line : *K->getArray("atomic_lines"))
      Text += llvm::formatv("; atomic update on line {0}", Line).str();
    if (!field(*K, "tuned").empty())
      Text += "; tuned to " + field(*K, "tuned");
    if (K->get("restructured"))
      Text += "\n    " + joined(*K, "restructured", "\n    ");
    return Text;
  }
  std::string Text =
      llvm::StringSwitch<const char *>(Verdict)
          .Case("collapsed", "collapsed into the kernel")
          .Case("simd", "runs on vector units inside the kernel")
          .Case("in-kernel", "runs serially inside the kernel")
          .Case("launches", "stays on the host and launches kernels")
          .Default("stays on the host");
  return Loop.get("reason") ? Text + ": " + field(Loop, "reason") : Text;
}

void printTransfer(const Object &T, llvm::raw_ostream &OS) {
  const std::string Bytes = field(T, "bytes");
  OS << llvm::formatv("    line {0}: {1,-5} {2}, {3}{4}: {5}\n",
                      field(T, "line"), field(T, "direction"),
                      field(T, "section"),
                      Bytes == "?" ? "" : Bytes + " bytes, ",
                      field(T, "how_often"), field(T, "reason"));
}

void printCall(const Object &Call, llvm::raw_ostream &OS) {
  OS << "  line " << field(Call, "line") << ": call of "
     << field(Call, "function") << (Call.get("file") ? " in " : "")
     << field(Call, "file") << ": "
     << (field(Call, "followed") == "true"
             ? "translated, and uses the data where it is"
             : "runs on the host as written")
     << '\n';
}

void printTimeLoop(const Object &Loop, llvm::raw_ostream &OS) {
  OS << "    line " << field(Loop, "line") << ": ";
  const Array *Slopes = Loop.getArray("slopes");
  if (Loop.get("reason")) {
    OS << "not blocked in time: " << field(Loop, "reason") << " (line "
       << field(Loop, "reason_line") << ")\n";
    return;
  }
  OS << "blocked in time as kernel " << field(Loop, "kernel");
  if (Slopes)
    OS << "; each step shifts its rows by " << Slopes->front();
  else
    OS << "; " << field(Loop, "steps")
       << (field(Loop, "steps") == "1" ? " step" : " steps")
       << " in a pass, by teams of " << joined(Loop, "threads", " x ")
       << " threads that own " << joined(Loop, "owned", " x ")
       << " columns and share " << field(Loop, "shared_bytes") << " bytes";
  if (Slopes && Slopes->size() > 1)
    OS << " and its columns by " << Slopes->back();
  if (!field(Loop, "tuned").empty())
    OS << "; tuned to " << field(Loop, "tuned");
  if (!Loop.getArray("guards")->empty())
    OS << "\n      if " << joined(Loop, "guards", "\n      and ");
  OS << '\n';
}

void printResidency(const Object &R, llvm::raw_ostream &OS) {
  OS << "  data on the device for lines " << field(R, "first_line") << '-'
     << field(R, "last_line") << '\n';
  if (R.get("ranks"))
    OS << "    " << field(R, "ranks") << '\n';
  if (R.get("queued"))
    OS << "    queued in a chain, if its data is the host's own and exceeds "
          "the cache\n";
  if (R.get("ends_chain"))
    OS << "    ends a chain: " << field(R, "ends_chain") << '\n';
  if (R.get("repeated_because"))
    OS << "    mapped again on each iteration of the loop around it: "
       << field(R, "repeated_because") << '\n';
  if (!R.getArray("guards")->empty())
    OS << "    offloaded if " << joined(R, "guards", "\n      and ") << '\n';
  forEachIn(R, "not_contracted", [&](const Object &Scratch) {
    OS << "    '" << field(Scratch, "array")
       << "' is not contracted: " << field(Scratch, "reason") << '\n';
  });
  forEachIn(R, "time_loops", [&](const Object &L) { printTimeLoop(L, OS); });
  forEachIn(R, "transfers", [&](const Object &T) { printTransfer(T, OS); });
}

} // namespace

Object explain(llvm::ArrayRef<FilePlan> Files) {
  Array Regions;
  for (const FilePlan &File : Files)
    for (const RegionPlan &Plan : File.Regions)
      Regions.push_back(Explainer(File.Of->Source, *Plan.Of).region(Plan));
  return Object{{"file", utf8(Files.front().Of->Source.path())},
                {"regions", std::move(Regions)}};
}

std::string explanationText(const Object &File) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if (File.getArray("regions")->empty())
    OS << field(File, "file") << ": no regions\n";
  forEachIn(File, "regions", [&](const Object &Region) {
    OS << field(Region, "file") << ':' << field(Region, "line")
       << (Region.get("function")   ? ": function "
           : Region.get("declined") ? ": no region at "
           : Region.get("inferred") ? ": inferred region "
                                    : ": region ")
       << field(Region, Region.get("function") ? "function" : "name")
       << (Region.get("instantiation") ? " with " : "")
       << field(Region, "instantiation") << '\n';
    if (Region.get("reason"))
      OS << "  stays on the host: " << field(Region, "reason") << '\n';
    if (Region.get("guard"))
      OS << "  offloaded if " << field(Region, "guard") << '\n';
    forEachIn(Region, "loops", [&](const Object &Loop) {
      OS << "  line " << field(Loop, "line") << ": "
         << (Loop.get("algorithm") ? field(Loop, "algorithm") : "loop")
         << (Loop.get("counter") ? " " + field(Loop, "counter") : "") << ": "
         << verdictText(Loop) << '\n';
      if (field(Loop, "verdict") == "host")
        forEachIn(Loop, "notes", [&](const Object &Note) {
          OS << "    line " << field(Note, "line") << ": "
             << field(Note, "message") << '\n';
        });
    });
    forEachIn(Region, "calls",
              [&](const Object &Call) { printCall(Call, OS); });
    forEachIn(Region, "residencies",
              [&](const Object &R) { printResidency(R, OS); });
    if (const Array *Host = Region.getArray("host_transfers");
        Host && !Host->empty())
      OS << "  host code\n";
    forEachIn(Region, "host_transfers",
              [&](const Object &T) { printTransfer(T, OS); });
    if (Region.get("chains_tuned"))
      OS << "  chains are tuned to " << field(Region, "chains_tuned") << '\n';
    forEachIn(Region, "chain_ends", [&](const Object &End) {
      OS << "  line " << field(End, "line")
         << ": ends a chain: " << field(End, "reason") << '\n';
    });
  });
  return Text;
}

} // namespace looplift
