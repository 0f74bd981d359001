// What a launch reads and writes, for the runtime to save and to compare.
#include "Kernels.h"

namespace looplift {

int realSize(const Variable &V, const Kernel &K) {
  const ValueType &Type = V.Type;
  const int Bytes = static_cast<int>(Type.Bits / 8);
  if (Type.Is == ValueType::Kind::Floating || Type.IsComplex)
    return Type.IsComplex ? Bytes / 2 : Bytes;
  int Widest = 0;
  if (Type.Is == ValueType::Kind::Other)
    forEach<Access>(K.loop(), [&](const Stmt &, const Access &A) {
      const int Own =
          static_cast<int>(A.Type.Bits / (A.Type.IsComplex ? 16 : 8));
      if ((A.Type.Is == ValueType::Kind::Floating || A.Type.IsComplex) &&
          Bytes % Own == 0)
        Widest = std::max(Widest, Own);
    });
  return -Widest;
}

Operands operandsOf(const DataContext &In, const KernelLaunch &L) {
  Operands Result;
  for (const auto &[Array, Use] : L.Uses)
    if (const Section *Part = In.R.section(Array))
      Result.List.push_back(
          {Array, Array->Name, spanArguments(knownSpan(*Part)), true, Use});
  for (const Capture &C : L.Captures)
    if (const Variable &V = *C.Var;
        !In.R.section(C.Section) && C.IsWritten && !L.isInOwnObject(V))
      Result.List.push_back(
          {&V,
           V.Name,
           format("{0}, {1}, (long)sizeof *{0}", V.Name,
                  V.Within && V.Bounds
                      ? toC(V.Bounds->First) + ", " + toC(V.Bounds->length())
                      : format("0, (long)(sizeof {0} / sizeof *{0})", V.Name)),
           false,
           {true, 1}});
  for (const Variable *V : withWholeObjects(L).results()) {
    if (V->Is == Variable::Kind::Array)
      continue;
    std::string Name = V->Within ? V->Within->Assignable : V->Name;
    // C has no address for a 'register' variable.
    if (!In.File.IsCxx && !V->Within) {
      Name = identifier("looplift_result_", V->Name);
      Result.Declarations +=
          format("__typeof__({0}) {1} = {0};", V->Name, Name);
      Result.In += V->Name + " = " + Name + ";";
      Result.Out += Name + " = " + V->Name + ";";
    }
    Result.List.push_back({V,
                           Name,
                           format("&{0}, 0, 1, (long)sizeof({0})", Name),
                           false,
                           {true}});
  }
  return Result;
}

} // namespace looplift
