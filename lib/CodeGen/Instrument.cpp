// Turns data directives into calls of the runtime. It works on the finished
// tree, so that none can escape it.
#include "Context.h"
#include "Printer.h"

namespace looplift {

/// The arguments `begin, size`. Inner dimensions are whole, unless the section
/// is one element.
static std::string memoryOf(const ListItem &Item) {
  std::string Start = Item.Base;
  std::string Count;
  for (const auto &[First, Length] : Item.Dimensions) {
    Start += "[" + First + "]";
    Count += Length == "1" ? "" : " * (long)(" + Length + ")";
  }
  return format("LOOPLIFT_ADDRESS({0}), (long)sizeof({0}){1}", Start, Count);
}

static std::string flagsOf(const OmpDirective &Directive,
                           const OmpClause &Moves) {
  const std::string &Way = Moves.Modifier.empty() ? Moves.Name : Moves.Modifier;
  return std::string(Directive.Name == EnterData  ? "LOOPLIFT_DO_ENTER"
                     : Directive.Name == ExitData ? "LOOPLIFT_DO_EXIT"
                                                  : "LOOPLIFT_DO_UPDATE") +
         (Way == "to"             ? " | LOOPLIFT_TO"
          : Way == "from"         ? " | LOOPLIFT_FROM"
          : Way == "always, from" ? " | LOOPLIFT_FROM | LOOPLIFT_ALWAYS"
                                  : "");
}

static Code asCalls(const OmpDirective &Directive, const std::string &Site) {
  Code Calls;
  std::string Condition;
  for (const OmpClause &Each : Directive.With)
    for (const ListItem &Item : Each.Items) {
      if (Each.Name == "if") {
        Condition = Item.Base;
        continue;
      }
      const Variable *V = Item.Of;
      const std::string Arguments =
          format("({0}, {1}, looplift_run, {2}, {3});",
                 literal(!V          ? "an object"
                         : V->Within ? V->Within->Label
                                     : V->Name),
                 Site, flagsOf(Directive, Each), memoryOf(Item));
      // The device finds a linked global only after a directive has named it.
      if (V && (V->OnDevice || V->IsLinked) && Item.Base == V->Name)
        Calls +=
            {"looplift_begin_copy" + Arguments,
             OmpDirective{Directive.Name, {{Each.Name, Each.Modifier, {Item}}}},
             "looplift_end_copy();"};
      else
        Calls += "looplift_data" + Arguments;
    }
  return Condition.empty() ? Calls : block("if (" + Condition + ")", Calls);
}

/// \p Tree stands in for the user's text \p Place.
static Code lowered(const Module &File, const Code &Tree, Span Place) {
  Code Result;
  for (const CodeNode &Node : Tree.nodes())
    if (const auto *Directive = Node.as<OmpDirective>();
        Directive && Directive->movesData())
      Result +=
          asCalls(*Directive, siteText(File, startOfCode(File.Source, Place)));
    else
      Result += CodeNode{
          Node.Is,
          lowered(File, Node.Children,
                  Node.as<CodeNode::Substitution>() ? Node.text() : Place)};
  return Result;
}

void instrument(FileCode &File) {
  if (File.Options.Probing >= Probes::Events)
    File.Tree = lowered(*File.Plan.Of, File.Tree, {});
}

} // namespace looplift
