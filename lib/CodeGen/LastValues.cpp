// Hands on the values that a kernel's last iteration leaves in variables.
// `lastprivate` would say so, but under a teams construct Clang has every
// thread of the last team store its copy. So the variables are private, and the
// last iteration stores them itself.
#include "Writer.h"
#include "looplift/Schedule/Rewriting.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

Writer::LastValues Writer::passLastValues(const Kernel &K,
                                          const KernelShape &Shape,
                                          LoopFacts &Facts) {
  LastValues Result;
  if (K.isOwn())
    llvm::erase_if(Facts.LastPrivate, [&](const LastValue &Last) {
      return K.loop().loop().Pragma.OpenMP->isPerThread(*Last.Var);
    });
  if (Facts.LastPrivate.empty() || Shape.Collapse == 0 || Shape.IsRewritten)
    return Result;

  Lines &Before = Result.Around.Open = {"{"};
  std::vector<std::string> Tests;
  Expr Runs = 1;
  for (const auto &[Index, L] : llvm::enumerate(
           llvm::ArrayRef(Shape.Order).take_front(Shape.Collapse))) {
    const InductionInfo &C = *L->counting();
    const std::string Name = format("looplift_final{0}", Index + 1);
    Before.emplace_back(
        format("const long {0} = (long)({1});", Name, toC(lastCounter(C))));
    Tests.push_back(format("(long){0} == {1}", counterOf(*L).Name, Name));
    Runs = both(Runs, runsAtAll(C));
  }

  std::vector<std::string> Values;
  std::vector<std::string> Arrays;
  Lines Stores{"} while (0);", "if (" + llvm::join(Tests, " && ") + ") {"};
  for (const LastValue &Last : std::exchange(Facts.LastPrivate, {})) {
    const std::string &Name = Last.Var->Name;
    const std::string Out = identifier("looplift_last_", Name);
    Facts.Private.push_back(Last.Var);
    if (Last.Var->Is == Variable::Kind::Array) {
      // An array may be on the device already, and then stays there.
      Before.emplace_back(format("char *const {1} = (char *)&{0};", Name, Out));
      Arrays.push_back(format("{1}[0:sizeof {0}]", Name, Out));
      Stores.emplace_back(
          format("  __builtin_memcpy({1}, &{0}, sizeof {0});", Name, Out));
      continue;
    }
    Before.emplace_back(format("__typeof__({0}) {1};", Name, Out));
    Values.push_back(Out);
    Stores.emplace_back(format("  {1} = {0};", Name, Out));
    Result.Around.Close.emplace_back(
        (Runs.isTrue() ? "" : "if (" + toC(Runs) + ") ") +
        format("{0} = {1};", Name, Out));
  }
  Stores.emplace_back("} }");
  Result.Around.Close.emplace_back("}");
  Result.Maps = clause("map(from: ", Values) + clause("map(tofrom: ", Arrays);
  // A 'continue' then ends up at the stores as well.
  Text.surround(writtenBody(*K.Nest[Shape.Collapse - 1]).spelling().Text,
                {"{ do {"}, std::move(Stores));
  return Result;
}

} // namespace looplift
