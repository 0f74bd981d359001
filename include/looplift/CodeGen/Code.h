// The tree of generated code: lines and blocks of C, OpenMP directives, and
// excerpts of the user's text with changes in them. Only the printer knows how
// it is laid out.
#ifndef LOOPLIFT_CODEGEN_CODE_H
#define LOOPLIFT_CODEGEN_CODE_H

#include "looplift/Data/DataPlan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

/// A variable, an array section or an expression in a clause.
struct ListItem {
  ListItem(std::string Base, const Variable *Of = nullptr)
      : Base(std::move(Base)), Of(Of) {}
  ListItem(const Variable *Of) : Base(Of->Name), Of(Of) {}

  std::string Base;
  /// The user's variable that Base stands for, if there is one.
  const Variable *Of = nullptr;
  /// The first subscript and the length of each.
  std::vector<std::pair<std::string, std::string>> Dimensions;

  std::string text() const;
};
using ListItems = std::vector<ListItem>;

/// `Name(Modifier: Items)`.
struct OmpClause {
  std::string Name, Modifier;
  ListItems Items;
  std::optional<ReductionOp> Reduces = {};
};
using Clauses = std::vector<OmpClause>;
Clauses operator+(Clauses First, const Clauses &Second);
/// These give nothing for an empty list or value.
Clauses clause(const char *Name, ListItems Items, std::string Modifier = {});
Clauses clause(const char *Name, const std::string &Value);

inline constexpr const char *EnterData = "target enter data";
inline constexpr const char *ExitData = "target exit data";
inline constexpr const char *Update = "target update";
inline constexpr const char *Combined = "target teams distribute parallel for";

struct OmpDirective {
  std::string Name;
  Clauses With = {};
  /// The user's loop that it runs, if the directive is ours.
  const Stmt *Loop = nullptr;
  /// Its iterations are the threads of a GPU, with no `simd` loop inside.
  bool FillsWarps = false;
  /// The line that the compiler is to give it; 0 for its own.
  unsigned Line = 0;

  bool movesData() const {
    return Name == EnterData || Name == ExitData || Name == Update;
  }
  /// A combined directive as `target teams` and \p Inner.
  std::pair<OmpDirective, OmpDirective> split(const char *Inner) const;
  std::string text() const;
};

struct CodeNode;

/// A sequence of nodes, which are shared and never change.
class Code {
public:
  Code() = default;
  /// One line, or nothing for an empty one.
  Code(std::string Line);
  Code(const char *Line) : Code(std::string(Line)) {}
  Code(OmpDirective Directive);
  Code(CodeNode Node);
  Code(std::initializer_list<Code> Parts);

  Code &operator+=(const Code &More);
  bool empty() const { return Nodes.empty(); }
  size_t size() const { return Nodes.size(); }
  auto nodes() const { return llvm::make_pointee_range(Nodes); }

private:
  std::vector<std::shared_ptr<const CodeNode>> Nodes;
};

struct CodeNode {
  struct Line {
    std::string Text;
    /// The name that it declares, for those who ask what code needs.
    std::string Declares = {};
  };
  struct Block {
    std::string Open, Close;
    /// It starts on the line that closes the block before it.
    bool Continues = false;
  };
  /// The user's text, and Suffix. Its children are the changes, in order.
  struct Excerpt {
    Span Text;
    std::string Suffix = {};
  };
  /// A change: the children take the place of a statement.
  struct Substitution {
    Span Text;
  };
  /// A change within a line. With nothing in its place, the line may go too.
  struct Replacement {
    Span Text;
    std::string With;
  };
  /// In the code that is wrapped around a statement, that statement.
  struct Hole {};
  /// The children are the translation of a data region, or of one launch in it.
  struct Origin {
    const Region *Of = nullptr;
    const DataRegion *Data = nullptr;
    const KernelLaunch *Launch = nullptr;
  };

  std::variant<Line, Block, OmpDirective, Excerpt, Substitution, Replacement,
               Hole, Origin>
      Is;
  Code Children = {};

  template <typename T> const T *as() const { return std::get_if<T>(&Is); }
  /// The user's text that an excerpt or a change is about.
  Span text() const;
};

/// An object, so that lookup by argument cannot find llvm::format() as well.
// NOLINTNEXTLINE(readability-identifier-naming)
inline constexpr auto format = [](const char *Pattern, const auto &...Values) {
  return llvm::formatv(Pattern, Values...).str();
};
/// The same for each line of \p Pattern.
template <typename... Types>
Code lines(llvm::StringRef Pattern, const Types &...Values) {
  Code Result;
  for (const llvm::StringRef Each : llvm::split(Pattern, '\n'))
    Result += format(Each.trim().str().c_str(), Values...);
  return Result;
}
Code declaration(std::string Name, std::string Text);
Code enclosed(std::string Open, Code Body, std::string Close);
Code block(Code Body);
Code block(const std::string &Header, Code Body);
/// `else`, `else if` or `catch`.
Code orElse(Code Body, const std::string &Header = "else");
/// \p Body, in a block that starts with \p Declarations if there are any.
Code scope(const Code &Declarations, const Code &Body);
Code hole();
inline Code only(bool IsWanted, Code Wanted) {
  return IsWanted ? std::move(Wanted) : Code();
}
inline Code forClang(const Code &Lines) {
  return {"#ifdef __clang__", Lines, "#endif"};
}
/// \p Statement, under `if` unless \p Condition always holds.
std::string when(const Expr &Condition, const std::string &Statement);

/// Replaces each node of \p Tree by what \p Change makes of it, children first.
Code rewrite(const Code &Tree, llvm::function_ref<Code(CodeNode)> Change);
bool anyNode(const Code &Tree, llvm::function_ref<bool(const CodeNode &)> Test);
/// The identifiers that the generated parts of \p Tree use and do not declare.
llvm::StringSet<> freeNames(const Code &Tree);
/// Those of \p Declarations that \p Names need, which gets their own names too.
Code neededBy(const Code &Declarations, llvm::StringSet<> &Names);

} // namespace looplift

#endif
