#include "Helpers.h"
#include "Directives.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {
namespace {

#include "HelperTexts.inc"

struct Definition {
  const char *Name, *Text;
  std::vector<Helper> Needs;
};

const Definition &definitionOf(Helper Which) {
  using enum Helper;
  static const std::vector<Definition> All{
#define HELPER(Name, ...) {#Name, Name##Text, {__VA_ARGS__}},
#include "embedded/Helpers.def"
  };
  return All[static_cast<size_t>(Which)];
}

} // namespace

const char *textOf(Helper Which) { return definitionOf(Which).Text; }

void Helpers::add(Helper Which) {
  if (InUse.insert(Which).second)
    for (const Helper Needed : definitionOf(Which).Needs)
      add(Needed);
}

std::set<Helper> Helpers::withImplied() const {
  Helpers All = *this;
  All.addIf(instruments(), Helper::Events);
  All.addIf(checks(), Helper::Checks);
  All.addIf(Splits && has(Helper::Keeper), Helper::SplitCalls);
  All.addIf(Splits && has(Helper::Launch), Helper::Split);
  if (Costs)
    All.add(Costs->SharesCores ? Helper::GainsOnCores : Helper::Gains);
  return std::move(All.InUse);
}

std::string markerName(const std::string &Symbol) {
  std::string Name = "looplift_keeps_" + Symbol;
  std::ranges::replace(Name, '.', '_');
  return Name;
}

static std::string guarded(llvm::StringRef Name, llvm::StringRef Text) {
  return llvm::formatv(
      "#ifndef LOOPLIFT_HAS_{0}\n#define LOOPLIFT_HAS_{0}\n{1}#endif\n", Name,
      Text);
}

/// The user's flags may give another value.
static std::string byDefault(llvm::StringRef Macro, const std::string &Value) {
  return llvm::formatv("#ifndef {0}\n#define {0} {1}\n#endif\n", Macro, Value);
}

std::string Helpers::text(bool Guarded) const {
  std::string Text;
  if (Costs)
    Text +=
        byDefault("LOOPLIFT_LAUNCH_COST", llvm::formatv("{0}", Costs->Launch)) +
        byDefault("LOOPLIFT_BYTE_COST", llvm::formatv("{0}", Costs->Byte));
  for (const Helper Each : withImplied()) {
    const Definition &Found = definitionOf(Each);
    // The directives of these two are the runtime's own.
    const std::string Own =
        instruments() && Each != Helper::Events && Each != Helper::Trial
            ? lowerHelpers(Found.Text)
            : Found.Text;
    // Both define one function.
    const std::string Name = llvm::convertToSnakeFromCamelCase(
        Each == Helper::GainsOnCores ? "Gains" : Found.Name);
    Text += Guarded ? guarded(llvm::StringRef(Name).upper(), Own) : Own;
  }
  for (const auto &[Name, Directive] : Reductions)
    Text += Guarded ? guarded(Name, Directive) : Directive;
  constexpr llvm::StringRef Unused = "\n__attribute__((unused))";
  for (size_t At = 0;
       MayBeUnused && (At = Text.find("\nstatic ", At)) != std::string::npos;)
    Text.replace(At, 1, Unused.str() + " ");
  std::string Markers;
  for (const std::string &Symbol :
       llvm::concat<const std::string>(Expected, Offered))
    Markers +=
        "__attribute__((weak)) const void *" + markerName(Symbol) + "(void);\n";
  for (const std::string &Symbol : Offered)
    Markers += "const void *" + markerName(Symbol) +
               "(void) { return &looplift_kept2; }\n";
  if (!Markers.empty())
    Text += "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + Markers +
            "#ifdef __cplusplus\n}\n#endif\n";
  return Text;
}

} // namespace looplift
