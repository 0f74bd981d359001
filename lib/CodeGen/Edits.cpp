#include "Edits.h"

namespace looplift {

void Edits::add(CodeNode Change) {
  const Span Text = Change.text();
  const bool IsInnermost = Change.as<CodeNode::Replacement>();
  Changes.emplace(Key{Text.Begin, -int64_t{Text.End}, IsInnermost, -++Count},
                  std::move(Change));
}

void Edits::replace(Span Text, std::string With) {
  add({CodeNode::Replacement{Text, std::move(With)}});
}

void Edits::wrap(Span Text, Code With) {
  add({CodeNode::Substitution{Text}, std::move(With)});
}

static bool isOneStatement(const Code &Tree) {
  if (Tree.empty())
    return false;
  const CodeNode &Last = *std::prev(Tree.nodes().end());
  if (Last.as<CodeNode::Origin>())
    return Tree.size() == 1 && isOneStatement(Last.Children);
  const auto *Block = Last.as<CodeNode::Block>();
  return (Block ? Block->Open == "{"
                : Last.as<CodeNode::Excerpt>() || Last.as<CodeNode::Hole>()) &&
         llvm::all_of(llvm::drop_end(Tree.nodes()), [](const CodeNode &Node) {
           return Node.as<OmpDirective>() &&
                  !Node.as<OmpDirective>()->movesData();
         });
}

void Edits::wrapStatement(StmtRun Run, Code With) {
  wrap(Run.text(), Run.First->spelling().IsInBlock || isOneStatement(With)
                       ? std::move(With)
                       : block(std::move(With)));
}

static bool holds(Span Text, Span Change) {
  return Text.covers(Change) && Change.Begin < Text.End;
}

Edits::Map::const_iterator Edits::firstIn(Span Text) const {
  return Changes.lower_bound({Text.Begin, -int64_t{Text.End}, false, -Count});
}

Edits Edits::inside(Span Text) const {
  Edits Result;
  Result.Count = Count;
  for (auto Next = firstIn(Text);
       Next != Changes.end() && holds(Text, Next->second.text()); ++Next)
    Result.Changes.insert(*Next);
  return Result;
}

CodeNode Edits::excerptOf(Span Text, Map::const_iterator &Next) const {
  Code Children;
  while (Next != Changes.end() && holds(Text, Next->second.text())) {
    const CodeNode &Change = Next++->second;
    const Code Inside = excerptOf(Change.text(), Next);
    const bool HasHole = anyNode(Change.Children, [](const CodeNode &Node) {
      return Node.as<CodeNode::Hole>();
    });
    Children +=
        !HasHole ? Code(Change) : rewrite(Change, [&](const CodeNode &Node) {
          return Node.as<CodeNode::Hole>() ? Inside : Code(Node);
        });
  }
  return CodeNode{CodeNode::Excerpt{Text}, std::move(Children)};
}

Code Edits::of(Span Text, std::string Suffix) const {
  auto Next = firstIn(Text);
  return CodeNode{CodeNode::Excerpt{Text, std::move(Suffix)},
                  excerptOf(Text, Next).Children};
}

} // namespace looplift
