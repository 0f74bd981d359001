// Gives a kernel locals in place of the objects and members that it names.
#include "Kernels.h"
#include "llvm/ADT/StringSet.h"

namespace looplift {

constexpr int64_t MaxWholeBytes = 4096;
constexpr const char *Captures = "[LOOPLIFT_CAPTURE]";

static std::string proxyName(const Variable &Of) {
  return identifier("looplift_proxy_", Of.Name);
}

/// Where \p Object is, if what it stands for is not null.
static std::string placeOf(const Module &File, const ProxyObject &Object) {
  if (Object.Around)
    return format("(void *)((char *){0} - {1})", Object.Around->Value->Name,
                  Object.Around->Offset);
  return File.IsCxx ? proxyName(*Object.Of) + ".address()"
                    : "(void *)&" + proxyName(*Object.Of);
}

static std::string addressOf(const Module &File, const ProxyObject &Object) {
  return Object.Of->IsTestedForNull ? proxyName(*Object.Of) + "_at"
                                    : placeOf(File, Object);
}

static Code declareProxy(const Module &File, const KernelLaunch &L,
                         const ProxyObject &Object) {
  const Variable &Whole = *Object.Of;
  std::vector<std::string> Items;
  int64_t End = 1;
  auto Add = [&](int64_t Offset, const std::string &Designator,
                 const std::string &Value) {
    Items.push_back(File.IsCxx ? std::to_string(Offset) + ", " + Value
                               : Designator + " = " + Value);
  };
  for (const ProxyObject::Field &F : Object.Fields) {
    const Variable &V = *F.Value;
    End = std::max(End, F.Offset + V.Bytes);
    if (const ProxyObject *Inner = L.proxyObject(V))
      Add(F.Offset, F.Designator, addressOf(File, *Inner));
    else if (V.Within && V.Within->CountsFrom)
      Add(F.Offset, F.Designator, V.Within->CountsFrom->Name + " + " + V.Name);
    else if (V.Is != Variable::Kind::Array)
      // One name lets the compiler share work between grids.
      Add(F.Offset, F.Designator,
          V.EqualTo && V.EqualTo->Type.Name == V.Type.Name ? V.EqualTo->Name
                                                           : V.Name);
    else
      for (int64_t I = 0, Size = V.Type.Bits / 8; I * Size < V.Bytes; ++I)
        Add(F.Offset + (I * Size), llvm::formatv("{0}[{1}]", F.Designator, I),
            llvm::formatv("{0}[{1}]", V.Name, I));
  }
  const std::string Name = proxyName(Whole);
  const std::string Values = llvm::join(Items, ", ");
  const bool IsPointer = Whole.Is == Variable::Kind::Pointer;
  Code Result;
  if (!Object.Around && File.IsCxx)
    Result = format("looplift_stand_in<{0}{1}> {2}{3};", Object.Bytes,
                    Object.Bytes > MaxWholeBytes ? format(", {0}", End) : "",
                    Name, Items.empty() ? "" : "(" + Values + ")");
  else if (!Object.Around)
    Result = format(
        "__typeof__({0}{1}) {2}{3} = {{{4}};", IsPointer ? "*" : "",
        Whole.Within ? Whole.Within->Assignable : Whole.Name, Name,
        IsPointer ? format("[{0}]", Object.Bytes / (Whole.Type.Bits / 8)) : "",
        Items.empty() ? "0" : Values);
  return {Result, only(Whole.IsTestedForNull,
                       format("void *const {0} = {1} ? {2} : 0;",
                              addressOf(File, Object), Whole.Name,
                              placeOf(File, Object)))};
}

namespace {
/// The text that stands for a use, and the declaration that it needs.
struct StandIn {
  std::string Text, Declaration = {};
};
} // namespace

static StandIn standInFor(const Module &File, const KernelLaunch &L,
                          const LocalUse &Each) {
  const MemberRef::Step &Use = Each.Use;
  const Variable &V = *Use.Of;
  const ProxyObject *Object = L.proxyObject(V);
  // Clang maps a global that a lambda names, and then loses track of it.
  if (!Object && !V.Within)
    return {Use.Spelled,
            format("auto *{0} = &{1}, &{1} = *{0};",
                   identifier("looplift_global_", V.Name), Use.Spelled)};
  if (!Object)
    return {V.Name, Each.Shadows
                        ? format("{0}{1} = {2};",
                                 File.IsCxx ? "auto &" : "const __auto_type ",
                                 Use.Spelled, V.Name)
                        : ""};
  const std::string Address = addressOf(File, *Object);
  if (!File.IsCxx && !Each.Shadows && V.Is != Variable::Kind::Pointer)
    return {Object->Around
                ? format("(*(__typeof__({0}) *){1})", Use.Spelled, Address)
                : proxyName(V)};
  const std::string Spelled = Use.IsImplied ? "this" : Use.Spelled;
  // Uses that are written alike have the same type, and share a name.
  const std::string Name =
      Each.Shadows
          ? Use.Spelled
          : identifier(Spelled.front() == '*' ? "looplift_at" : "looplift_the_",
                       Spelled);
  if (V.Is == Variable::Kind::Pointer)
    return {Name,
            format("__typeof__(&{0}) const {1} = {2};",
                   Use.IsElements && !V.Parts.empty() && V.Bounds
                       ? Spelled + "[0]"
                       : "*" + Spelled,
                   Name,
                   File.IsCxx ? "looplift_pointer{" + Address + "}" : Address)};
  if (!File.IsCxx)
    return {Name,
            format("__typeof__({0}) {1} = {2};", Spelled, Name, proxyName(V))};
  const std::string Type = "__typeof__((" + Spelled + "))";
  return {Name, format("{0} &{1} = {2};", Type, Name,
                       Object->Around ? "*(" + Type + " *)" + Address
                                      : proxyName(V))};
}

/// Clang rejects a generic lambda in a kernel if it names a global pointer or
/// number. Such a lambda finds a copy instead.
static Code copyGlobalsOfLambdas(const Module &File, const KernelLaunch &L) {
  llvm::StringSet<> Named;
  for (const LocalUse &Each : L.LocalUses) {
    llvm::StringSet<> Words;
    if (const std::optional<LambdaText> &Lambda = Each.Use.Of->Lambda)
      forEachWord(File.Source.slice(Lambda->Whole),
                  [&](llvm::StringRef Word) { Words.insert(Word); });
    if (Words.contains("auto") || Words.contains("typename") ||
        Words.contains("class"))
      Named.insert(Words.keys().begin(), Words.keys().end());
  }
  if (Named.empty())
    return {};
  std::set<const Variable *, ById> Read, Written;
  forEach<Access>(L.Of->loop(), [&](const Stmt &, const Access &A) {
    if (A.At.isVariable())
      (A.IsWrite ? Written : Read).insert(A.At.Var);
  });
  Code Result;
  for (const Variable *V : Read)
    if (V->IsGlobal && isOuter(*V, L.Of->loop()) && !V->IsConstant &&
        !V->Within && !V->IsUsedQualified && V->Parts.empty() &&
        !Written.contains(V) &&
        (V->Is == Variable::Kind::Pointer ||
         (V->Is == Variable::Kind::Scalar && isPlainNumber(V->Type))) &&
        Named.erase(V->Name))
      Result += format("auto {0} = {1}, {1} = {0};",
                       identifier("looplift_global_", V->Name), V->Name);
  return Result;
}

Code replaceObjects(const Module &File, const KernelLaunch &L, Edits &Text) {
  Code Result = copyGlobalsOfLambdas(File, L);
  for (const ProxyObject &Object : L.ProxyObjects)
    Result += declareProxy(File, L, Object);
  // A lambda from outside is declared again, so that it captures the kernel's
  // locals.
  std::map<unsigned, const MemberRef::Step *> Lambdas;
  Edits Outside;
  std::set<std::string> Declared;
  for (const LocalUse &Each : L.LocalUses) {
    const MemberRef::Step &Use = Each.Use;
    const std::optional<LambdaText> &Lambda = Use.Of->Lambda;
    StandIn New{Captures,
                "char looplift_captured __attribute__((unused)) = 0;"};
    if (!Lambda)
      New = standInFor(File, L, Each);
    if (Declared.insert(New.Text).second || (Each.Shadows && !Lambda))
      Result += New.Declaration;
    if (Lambda && Each.Shadows) {
      Lambdas[Lambda->Whole.Begin] = &Use;
      Outside.replace(Lambda->Captures, Captures);
    } else if (!Each.Shadows) {
      (L.Of->loop().spelling().Text.covers(Use.Text) ? Text : Outside)
          .replace(Use.Text,
                   Use.IsImplied ? New.Text + "->" + Use.Spelled : New.Text);
    }
  }
  for (const MemberRef::Step *Use : llvm::make_second_range(Lambdas))
    Result += {"const auto " + Use->Spelled + " =",
               Outside.of(Use->Of->Lambda->Whole, ";")};
  return Result;
}

static ListItems globalsOf(const KernelLaunch &L) {
  ListItems Result;
  for (const LinkedGlobal &Global : L.Globals)
    Result.emplace_back(Global.Var);
  return Result;
}

Code linkGlobals(const DataRegion &R, const KernelLaunch &L) {
  ListItems Sections;
  Code Patches;
  Code Copies;
  for (const LinkedGlobal &Global : L.Globals)
    for (const ProxyObject::Field &F : Global.Pointers) {
      const Variable &V = *F.Value;
      std::string Value =
          V.Within ? V.Name : identifier("looplift_device_", V.Name);
      if (!V.Within)
        Copies += format("__typeof__(&*{0}) {1} = {0};", V.Name, Value);
      for (const Capture &C : L.Captures)
        if (C.Var == &V)
          Sections.push_back(sectionItem(*R.section(C.Section), Value));
      if (V.Within && V.Within->CountsFrom)
        Value = V.Within->CountsFrom->Name + " + " + Value;
      Patches += format("looplift_point((void *)&{0}, {1}, {2});",
                        Global.Var->Name, F.Offset, Value);
    }
  return {Copies,
          only(!L.Globals.empty(),
               OmpDirective{EnterData, clause("map", globalsOf(L), "to")}),
          only(!Patches.empty(),
               {OmpDirective{"target", clause("map", globalsOf(L), "alloc") +
                                           clause("map", Sections, "alloc")},
                block(Patches)})};
}

Code unlinkGlobals(const KernelLaunch &L) {
  return only(!L.Globals.empty(),
              OmpDirective{ExitData, clause("map", globalsOf(L), "release")});
}

} // namespace looplift
