// Gives a kernel locals in place of the objects and members that it names.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

constexpr int64_t MaxWholeBytes = 4096;
constexpr const char *Captures = "[LOOPLIFT_CAPTURE]";

std::string Writer::proxyName(const Variable &Of) const {
  return identifier("looplift_", Of.Name);
}

std::string Writer::addressOf(const ProxyObject &Object) const {
  if (Object.Of->IsTestedForNull)
    return proxyName(*Object.Of) + "_at";
  if (Object.Around)
    return llvm::formatv("(void *)((char *){0} - {1})",
                         Object.Around->Value->Name, Object.Around->Offset);
  return File.IsCxx ? proxyName(*Object.Of) + ".address()"
                    : "(void *)&" + proxyName(*Object.Of);
}

/// How the region's own code can write \p V.
static std::string hostText(const Variable &V) {
  return V.Within ? V.Within->Assignable : V.Name;
}

Lines Writer::proxyObject(const KernelLaunch &L, const ProxyObject &Object) {
  const Variable &Whole = *Object.Of;
  // Clang also maps what a closure refers to, although the kernel never looks
  // there.
  Used.addIf(llvm::StringRef(Whole.Type.Name).contains("(lambda at"),
             Helper::Mapping);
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
      Add(F.Offset, F.Designator, addressOf(*Inner));
    else if (V.Within && V.Within->CountsFrom)
      Add(F.Offset, F.Designator, V.Within->CountsFrom->Name + " + " + V.Name);
    else if (V.Is != Variable::Kind::Array) // One name lets the compiler share
                                            // work between grids.
      Add(F.Offset, F.Designator,
          V.EqualTo && V.EqualTo->Type.Name == V.Type.Name ? V.EqualTo->Name
                                                           : V.Name);
    else
      for (int64_t I = 0, Size = V.Type.Bits / 8; I * Size < V.Bytes; ++I)
        Add(F.Offset + (I * Size), llvm::formatv("{0}[{1}]", F.Designator, I),
            llvm::formatv("{0}[{1}]", V.Name, I));
  }
  Lines Result;
  const std::string Name = proxyName(Whole);
  if (!Object.Around && File.IsCxx) {
    Used.add(Helper::StandIn);
    const std::string Sizes =
        std::to_string(Object.Bytes) +
        (Object.Bytes > MaxWholeBytes ? ", " + std::to_string(End) : "");
    Result.emplace_back(
        llvm::formatv("looplift_stand_in<{0}> {1}{2};", Sizes, Name,
                      Items.empty() ? "" : "(" + llvm::join(Items, ", ") + ")")
            .str());
  } else if (!Object.Around) {
    const bool IsPointer = Whole.Is == Variable::Kind::Pointer;
    Result.emplace_back(llvm::join_items(
        "", "__typeof__(", IsPointer ? "*" : "", hostText(Whole), ") ", Name,
        IsPointer
            ? "[" + std::to_string(Object.Bytes / (Whole.Type.Bits / 8)) + "]"
            : "",
        " = {", Items.empty() ? "0" : llvm::join(Items, ", "), "};"));
  }
  if (Whole.IsTestedForNull) {
    Variable Untested = Whole;
    Untested.IsTestedForNull = false;
    ProxyObject Plain = Object;
    Plain.Of = &Untested;
    Result.emplace_back(llvm::join_items("", "void *const ", addressOf(Object),
                                         " = ", Whole.Name, " ? ",
                                         addressOf(Plain), " : 0;"));
  }
  return Result;
}

/// The text that stands for \p Each, after declaring what it needs.
std::string Writer::replacementFor(const KernelLaunch &L, const LocalUse &Each,
                                   Lines &Declarations) {
  const MemberRef::Step &Use = Each.Use;
  const Variable &V = *Use.Of;
  const ProxyObject *Object = L.proxyObject(V);
  // Clang maps a global that a lambda names, and then loses track of it.
  if (!Object && !V.Within) {
    const std::string Alias = identifier("looplift_global_", V.Name);
    Declarations.emplace_back(llvm::join_items("", "auto *", Alias, " = &",
                                               Use.Spelled, ", &", Use.Spelled,
                                               " = *", Alias, ";"));
    return Use.Spelled;
  }
  if (!Object) {
    if (Each.Shadows)
      Declarations.emplace_back(
          llvm::join_items("", File.IsCxx ? "auto &" : "const __auto_type ",
                           Use.Spelled, " = ", V.Name, ";"));
    return V.Name;
  }
  if (!File.IsCxx && !Each.Shadows && V.Is != Variable::Kind::Pointer)
    return Object->Around ? "(*(__typeof__(" + Use.Spelled + ") *)" +
                                addressOf(*Object) + ")"
                          : proxyName(V);
  const std::string Spelled = Use.IsImplied ? "this" : Use.Spelled;
  std::string Name = Use.Spelled;
  // Uses that are written alike have the same type, and share a name.
  if (!Each.Shadows) {
    Name = identifier(Spelled.front() == '*' ? "looplift_at" : "looplift_the_",
                      Spelled);
    if (llvm::any_of(Declarations, [&](const Line &Old) {
          return llvm::StringRef(Old.Text).contains(Name + " = ");
        }))
      return Name;
  }
  if (V.Is == Variable::Kind::Pointer) {
    const std::string Type =
        "__typeof__(&" +
        (Use.IsElements && !V.Parts.empty() && V.Bounds ? Spelled + "[0]"
                                                        : "*" + Spelled) +
        ")";
    Declarations.emplace_back(llvm::join_items(
        "", Type, " const ", Name, " = ",
        File.IsCxx ? "looplift_pointer{" + addressOf(*Object) + "}"
                   : addressOf(*Object),
        ";"));
    Used.addIf(File.IsCxx, Helper::StandIn);
  } else if (!File.IsCxx) {
    Declarations.emplace_back(llvm::join_items("", "__typeof__(", Spelled, ") ",
                                               Name, " = ", proxyName(V), ";"));
  } else {
    const std::string Type = "__typeof__((" + Spelled + "))";
    Declarations.emplace_back(llvm::join_items(
        "", Type, " &", Name, " = ",
        Object->Around ? "*(" + Type + " *)" + addressOf(*Object)
                       : proxyName(V),
        ";"));
  }
  return Name;
}

Lines Writer::replaceObjects(const KernelLaunch &L) {
  Lines Result;
  for (const ProxyObject &Object : L.ProxyObjects)
    llvm::append_range(Result, proxyObject(L, Object));
  // A lambda from outside is declared again, so that it captures the kernel's
  // locals.
  std::map<unsigned, std::pair<const LocalUse *, std::shared_ptr<Editor>>>
      Lambdas;
  const Span Kernel = L.Of->loop().spelling().Text;
  for (const LocalUse &Each : L.LocalUses)
    if (const std::optional<LambdaText> &Own = Each.Use.Of->Lambda;
        Own && Each.Shadows) {
      auto Copy = std::make_shared<Editor>(File, /*LineDirectives=*/false);
      Copy->replace(Own->Captures, Captures);
      Lambdas[Own->Whole.Begin] = {&Each, Copy};
    }
  auto EditorFor = [&](Span Use) -> Editor & {
    for (const auto &[At, Lambda] : Lambdas)
      if (!Kernel.covers(Use) &&
          Lambda.first->Use.Of->Lambda.value_or(LambdaText{}).Whole.covers(Use))
        return *Lambda.second;
    return Text;
  };
  std::set<unsigned> Done;
  bool HasLambdas = false;
  for (const LocalUse &Each : L.LocalUses) {
    const MemberRef::Step &Use = Each.Use;
    if (Use.Of->Lambda) {
      if (!std::exchange(HasLambdas, true))
        Result.emplace_back(
            "char looplift_captured __attribute__((unused)) = 0;");
      Used.add(Helper::Capture);
      if (!Each.Shadows && Done.insert(Use.Text.Begin).second)
        EditorFor(Use.Text).replace(Use.Text, Captures);
      continue;
    }
    const std::string New = replacementFor(L, Each, Result);
    if (!Each.Shadows)
      EditorFor(Use.Text).replace(
          Use.Text, Use.IsImplied ? New + "->" + Use.Spelled : New);
  }
  for (const auto &[At, Lambda] : Lambdas) {
    Result.emplace_back("const auto " + Lambda.first->Use.Spelled + " =");
    Result.emplace_back(
        Lambda.first->Use.Of->Lambda.value_or(LambdaText{}).Whole,
        Lambda.second);
    Result.back().Text = ";";
  }
  return Result;
}

void Writer::linkGlobals(const KernelLaunch &L, Lines &Before, Lines &After) {
  std::vector<std::string> Names;
  std::vector<std::string> Sections;
  Lines Patches;
  Lines Copies;
  for (const LinkedGlobal &Global : L.Globals) {
    Names.push_back(Global.Var->Name);
    Used.addIf(!Global.Var->Type.IsTrivial, Helper::Mapping);
    for (const ProxyObject::Field &F : Global.Pointers) {
      const Variable &V = *F.Value;
      std::string Value =
          V.Within ? V.Name : identifier("looplift_device_", V.Name);
      if (!V.Within)
        Copies.emplace_back(llvm::join_items("", "__typeof__(&*", V.Name, ") ",
                                             Value, " = ", V.Name, ";"));
      for (const Capture &C : L.Captures)
        if (C.Var == &V)
          Sections.push_back(section(*R.section(C.Section), Value));
      if (V.Within && V.Within->CountsFrom)
        Value = llvm::join_items("", V.Within->CountsFrom->Name, " + ", Value);
      Patches.emplace_back(
          llvm::formatv("  looplift_point((void *)&{0}, {1}, {2});",
                        Global.Var->Name, F.Offset, Value)
              .str());
    }
  }
  if (Names.empty())
    return;
  llvm::append_range(Before, Copies);
  Before.emplace_back("#pragma omp target enter data" +
                      clause("map(to: ", Names));
  if (!Patches.empty()) {
    Used.add(Helper::Point);
    Before.insert(Before.end(),
                  {"#pragma omp target" + clause("map(alloc: ", Names) +
                       clause("map(alloc: ", Sections),
                   "{"});
    llvm::append_range(Before, Patches);
    Before.emplace_back("}");
  }
  After.emplace_back("#pragma omp target exit data" +
                     clause("map(release: ", Names));
}

} // namespace looplift
