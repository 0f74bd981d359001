#include "looplift/CodeGen/Code.h"

namespace looplift {

std::string ListItem::text() const {
  std::string Text = Base;
  for (const auto &[First, Length] : Dimensions)
    Text += "[" + First + ":" + Length + "]";
  return Text;
}

Clauses operator+(Clauses First, const Clauses &Second) {
  llvm::append_range(First, Second);
  return First;
}

Clauses clause(const char *Name, ListItems Items, std::string Modifier) {
  return Items.empty() ? Clauses{}
                       : Clauses{{Name, std::move(Modifier), std::move(Items)}};
}

Clauses clause(const char *Name, const std::string &Value) {
  return clause(Name, ListItems(Value.empty() ? 0 : 1, Value));
}

std::pair<OmpDirective, OmpDirective>
OmpDirective::split(const char *Inner) const {
  OmpDirective Teams{"target teams", {}, nullptr, false, Line};
  OmpDirective Threads{Inner};
  for (const OmpClause &Each : With) {
    const bool IsOfLoop =
        llvm::is_contained({"collapse", "schedule", "private"}, Each.Name);
    if (!IsOfLoop)
      Teams.With.push_back(Each);
    if (IsOfLoop || Each.Name == "reduction")
      Threads.With.push_back(Each);
  }
  return {Teams, Threads};
}

std::string OmpDirective::text() const {
  std::string Text = "#pragma omp " + Name;
  for (const OmpClause &Each : With)
    Text += format(
        " {0}({1}{2})", Each.Name,
        Each.Modifier.empty() ? "" : Each.Modifier + ": ",
        llvm::join(llvm::map_range(Each.Items, std::mem_fn(&ListItem::text)),
                   ", "));
  return Text;
}

Code::Code(std::string Line) {
  if (!Line.empty())
    *this = CodeNode{CodeNode::Line{std::move(Line)}};
}

Code::Code(OmpDirective Directive) : Code(CodeNode{std::move(Directive)}) {}

Code::Code(CodeNode Node)
    : Nodes{std::make_shared<CodeNode>(std::move(Node))} {}

Code::Code(std::initializer_list<Code> Parts) {
  for (const Code &Each : Parts)
    *this += Each;
}

Code &Code::operator+=(const Code &More) {
  llvm::append_range(Nodes, More.Nodes);
  return *this;
}

Span CodeNode::text() const {
  return as<Excerpt>()        ? as<Excerpt>()->Text
         : as<Substitution>() ? as<Substitution>()->Text
         : as<Replacement>()  ? as<Replacement>()->Text
                              : Span{};
}

Code declaration(std::string Name, std::string Text) {
  return CodeNode{CodeNode::Line{std::move(Text), std::move(Name)}};
}

Code enclosed(std::string Open, Code Body, std::string Close) {
  return CodeNode{CodeNode::Block{std::move(Open), std::move(Close)},
                  std::move(Body)};
}

Code block(Code Body) { return enclosed("{", std::move(Body), "}"); }

Code block(const std::string &Header, Code Body) {
  return enclosed(Header + " {", std::move(Body), "}");
}

Code orElse(Code Body, const std::string &Header) {
  return CodeNode{CodeNode::Block{Header + " {", "}", true}, std::move(Body)};
}

Code scope(const Code &Declarations, const Code &Body) {
  return Declarations.empty() ? Body : block({Declarations, Body});
}

Code hole() { return CodeNode{CodeNode::Hole{}}; }

std::string when(const Expr &Condition, const std::string &Statement) {
  return (Condition.isTrue() ? "" : "if (" + toC(Condition) + ") ") + Statement;
}

Code rewrite(const Code &Tree, llvm::function_ref<Code(CodeNode)> Change) {
  Code Result;
  for (const CodeNode &Node : Tree.nodes())
    Result += Change({Node.Is, rewrite(Node.Children, Change)});
  return Result;
}

bool anyNode(const Code &Tree,
             llvm::function_ref<bool(const CodeNode &)> Test) {
  return llvm::any_of(Tree.nodes(), [&](const CodeNode &Node) {
    return Test(Node) || anyNode(Node.Children, Test);
  });
}

static void addNames(llvm::StringRef Text, llvm::StringSet<> &Into) {
  for (bool IsQuoted = false; !Text.empty(); IsQuoted = !IsQuoted) {
    const auto [Part, Rest] = Text.split('"');
    if (!IsQuoted)
      forEachWord(Part, [&](llvm::StringRef Word) { Into.insert(Word); });
    Text = Rest;
  }
}

static void addNames(const CodeNode &Node, llvm::StringSet<> &Into) {
  if (const auto *Line = Node.as<CodeNode::Line>()) {
    addNames(Line->Text, Into);
  } else if (const auto *Block = Node.as<CodeNode::Block>()) {
    addNames(Block->Open, Into);
    addNames(Block->Close, Into);
  } else if (const auto *Directive = Node.as<OmpDirective>()) {
    addNames(Directive->text(), Into);
  } else if (const auto *Change = Node.as<CodeNode::Replacement>()) {
    addNames(Change->With, Into);
  }
  for (const auto &Name : freeNames(Node.Children))
    Into.insert(Name.first());
}

llvm::StringSet<> freeNames(const Code &Tree) {
  llvm::StringSet<> Names;
  for (const CodeNode &Node : llvm::reverse(Tree.nodes())) {
    addNames(Node, Names);
    if (const auto *Line = Node.as<CodeNode::Line>())
      Names.erase(Line->Declares);
  }
  return Names;
}

Code neededBy(const Code &Declarations, llvm::StringSet<> &Names) {
  std::vector<const CodeNode *> Needed;
  for (const CodeNode &Node : llvm::reverse(Declarations.nodes()))
    if (const std::string &Name = Node.as<CodeNode::Line>()->Declares;
        Name.empty() || Names.contains(Name)) {
      addNames(Node, Names);
      Needed.push_back(&Node);
    }
  Code Result;
  for (const CodeNode *Node : llvm::reverse(Needed))
    Result += *Node;
  return Result;
}

} // namespace looplift
