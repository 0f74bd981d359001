// Edits to source text that keep every other byte, and its layout.
#ifndef LOOPLIFT_LIB_CODEGEN_EDITOR_H
#define LOOPLIFT_LIB_CODEGEN_EDITOR_H

#include "Hygiene.h"
#include <functional>

namespace looplift {

class Editor;

/// One line to add, without indentation or line ending; or a copy of the user's
/// code.
struct Line {
  Line(std::string Text)
      : Text(std::move(Text)) {}         // NOLINT(google-explicit-constructor)
  Line(const char *Text) : Text(Text) {} // NOLINT(google-explicit-constructor)
  explicit Line(Span Copy, std::shared_ptr<Editor> With = {})
      : Copy(Copy), With(std::move(With)) {}

  /// With a copy, this follows it.
  std::string Text;
  Span Copy;
  /// The changes to make to the copy, if any.
  std::shared_ptr<Editor> With;
  /// The copy gets the user's OpenMP directives back.
  bool HasDirectives = false;
};
using Lines = std::vector<Line>;

class Editor {
public:
  /// Our own pragmas are left out, of copies too.
  Editor(const Module &File, bool LineDirectives);

  /// What goes around the same text, outermost first.
  enum class Layer : std::int8_t {
    Instances = -7,
    Region,
    Owner,
    Test,
    Step,
    Expression,
    DataRegion,
    InOrder
  };
  /// Puts lines around \p Text, at its indentation. Of two calls in order for
  /// the same text, the first is the outer.
  void surround(Span Text, Lines Before, Lines After,
                Layer At = Layer::InOrder);
  void replace(Span Text, std::string With);
  /// The same, in place of all edits inside \p Text.
  void overwrite(Span Text, std::string With);
  /// An editor with only the replacements inside \p Text, for a copy of it.
  std::shared_ptr<Editor> part(Span Text) const;
  /// Also removes the line, if nothing else is on it.
  void remove(Span Text);
  /// Puts \p Text, with \\n for line endings, ahead of all code.
  void prepend(llvm::StringRef Text) { Preamble = Text; }

  /// The same after all code.
  void append(llvm::StringRef Text) { Postscript = Text; }
  /// The same for the line after the one that ends at \p Offset.
  void insertAfterLine(unsigned Offset, llvm::StringRef Text);

  /// Gives the lines that stand for one which was added at an offset.
  using Filter = std::function<Lines(const Line &, unsigned At)>;
  /// It also sees the lines that are added to copies.
  void filterBy(Filter With) { Lowers = std::move(With); }

  /// Comes before result(), with the definitions that added lines rely on.
  void keepFromMacros(llvm::StringRef Helpers) { Clean.emplace(File, Helpers); }

  std::string result();

private:
  struct Edit {
    Span Replaced;
    /// Among edits at one place: closings come first, innermost first, then
    /// openings, outermost first, then replacements.
    std::tuple<int, int64_t, int64_t> Order;
    Lines Added = {};
    std::string Indent = {};
    std::string Text = {};
    /// Where the code starts that Added go around.
    unsigned For = 0;
  };

  Edit removal(Span Text) const;
  Edit insertion(unsigned At, llvm::StringRef Text) const;
  llvm::ArrayRef<Edit> sortedEdits();
  std::string indentOf(unsigned Offset) const;
  bool startsLine(unsigned Offset) const;
  unsigned endOfLine(unsigned Offset) const;
  void write(llvm::StringRef Text);
  void writeLine(const Line &L, const std::string &Indent);
  void writeWrapped(const std::string &Text, const std::string &Indent);
  void copy(Span Text);
  void apply(Span Text, llvm::ArrayRef<Edit> Changes);

  const Module &File;
  const SourceText &Source;
  bool LineDirectives;
  Filter Lowers;
  std::optional<Hygiene> Clean;
  std::vector<Edit> Removals, Edits;
  std::string Preamble, Postscript;
  std::string Out;
  /// The line that the compiler takes the end of Out to be on; 0 if unset.
  unsigned PresumedLine = 0;
  /// What to indent the rest of a line by, once lines were put in front of it.
  std::string PendingIndent;
};

} // namespace looplift

#endif
