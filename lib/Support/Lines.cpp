#include "looplift/Support/Lines.h"

using namespace llvm;

namespace looplift {

std::vector<StringRef> sourceLines(StringRef Text) {
  std::vector<StringRef> Lines;
  Text.consume_front(ByteOrderMark);
  while (!Text.empty()) {
    Lines.push_back(Text.take_front(Text.find_first_of("\r\n")));
    Text = Text.drop_front(Lines.back().size());
    if (!Text.consume_front("\r\n"))
      Text = Text.substr(1);
  }
  return Lines;
}

} // namespace looplift
