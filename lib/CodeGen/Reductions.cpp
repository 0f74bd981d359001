// Reduction clauses, and the declarations that they need.
#include "Orders.h"
#include "Writer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

/// The analyses do not take __int128 for an integer.
static bool isWideInteger(const ValueType &Type) {
  return Type.Name == "__int128" || Type.Name == "unsigned __int128";
}

/// No processor updates these in one step. A compiler combines a reduction of
/// its own through libatomic, but a declared one under a lock.
static bool isWide(const ValueType &Type) {
  return llvm::StringRef(Type.Name).starts_with("_Complex") ||
         isWideInteger(Type) ||
         (Type.Is == ValueType::Kind::Floating && Type.Bits > 64);
}

namespace {
struct Combiner {
  const char *Name;
  std::string Start;
};
} // namespace

static Combiner combinerOf(ReductionOp Op, const ValueType &Type) {
  const std::string Largest = !isWideInteger(Type) ? "__builtin_infl()"
                              : Type.Name == "__int128"
                                  ? "(__int128_t)(~(__uint128_t)0 >> 1)"
                                  : "~(__uint128_t)0";
  switch (Op) {
  case ReductionOp::Add:
    return {"sum", "0"};
  case ReductionOp::Multiply:
    return {"product", "1"};
  case ReductionOp::Min:
    return {"least", Largest};
  case ReductionOp::Max:
    return {"greatest", (isWideInteger(Type) ? "~" : "-") + Largest};
  case ReductionOp::And:
    return {"all", "1"};
  case ReductionOp::Or:
    return {"any", "0"};
  case ReductionOp::BitAnd:
    return {"bit_and", "~(" + Type.Name + ")0"};
  case ReductionOp::BitOr:
    return {"bit_or", "0"};
  case ReductionOp::BitXor:
    return {"bit_xor", "0"};
  }
  llvm_unreachable("no such reduction");
}

static std::string reductionName(ReductionOp Op, const ValueType &Type) {
  if (Type.Name == ScaledType)
    return "looplift_product";
  return isWide(Type) ? format("looplift_wide_{0}", combinerOf(Op, Type).Name)
                      : spelling(Op).str();
}

static void declare(ReductionOp Op, const ValueType &Type, Helpers &Used) {
  if (!isWide(Type))
    return;
  const Combiner How = combinerOf(Op, Type);
  const std::string Value =
      Op == ReductionOp::Min || Op == ReductionOp::Max
          ? format("omp_in {0} omp_out ? omp_in : omp_out",
                   Op == ReductionOp::Min ? "<" : ">")
          : format("omp_out {0} omp_in", spelling(Op).str());
  Used.Reductions[identifier(format("{0}_", How.Name), Type.Name)] =
      format("#pragma omp declare reduction({0} : {1} : omp_out = {2}) \\\n"
             "    initializer(omp_priv = {3})\n",
             reductionName(Op, Type), Type.Name, Value, How.Start);
}

void declareWideReductions(const Kernel &K, Helpers &Used) {
  auto Declare = [&](const LoopFacts &Facts) {
    for (const Reduction &Each : Facts.Reductions)
      declare(Each.Op, Each.At.Var->Type, Used);
    for (const ReductionClause &Each : Facts.ArrayReductions)
      declare(Each.Op, Each.Var->Type, Used);
  };
  Declare(K.Facts);
  for (const VectorLoop &Each : K.VectorLoops)
    Declare(Each.Facts);
  for (const LoopNest &Each : K.LoopNests)
    Declare(Each.Facts);
}

std::string localName(const Variable &V) {
  return V.Name.substr(V.Name.rfind(':') + 1);
}

static std::string itemText(const Reduction &R) {
  const Variable &V = *R.At.Var;
  return R.At.isElement()
             ? elementText(V.IsUsedQualified ? V.Name : localName(V),
                           R.At.Subscripts)
             : R.At.Var->Name;
}

bool needsDeclaration(const Reduction &R) {
  const ValueType &Type = R.At.Var->Type;
  return R.At.Var->IsObject ||
         (Type.IsComplex &&
          !llvm::StringRef(Type.Name).starts_with("_Complex"));
}

std::string reductionClauses(const LoopFacts &Facts) {
  llvm::MapVector<std::string, std::vector<std::string>,
                  std::map<std::string, unsigned>>
      ByOperator;
  for (const Reduction &R : Facts.Reductions)
    ByOperator[needsDeclaration(R)
                   ? identifier("looplift_combine_", R.At.Var->Name)
                   : reductionName(R.Op, R.At.Var->Type)]
        .push_back(itemText(R));
  for (const ReductionClause &R : Facts.ArrayReductions)
    ByOperator[reductionName(R.Op, R.Var->Type)].push_back(
        sectionText(R.Var->IsUsedQualified ? R.Var->Name : localName(*R.Var),
                    *R.Var, R.Var->Bounds.value_or(Interval{})));
  std::string Text;
  for (const auto &[Op, Items] : ByOperator)
    Text += clause("reduction(" + Op + ": ", Items);
  return Text;
}

void Writer::declareReductions(const Kernel &K, const LoopFacts &Facts,
                               Lines &Before) {
  for (const Reduction &Sum :
       llvm::make_filter_range(Facts.Reductions, needsDeclaration)) {
    const Variable &V = *Sum.At.Var;
    const std::string Type = identifier("looplift_type_", V.Name);
    std::string Start = Type + (Sum.Op == ReductionOp::Add ? "(0)" : "(1)");
    std::vector<std::string> Updates;
    for (const Reduction &Each : K.Facts.Reductions)
      if (const Variable &Member = *Each.At.Var; Member.isUnder(V)) {
        const std::string Path =
            &Member != &V && Member.Within
                ? Member.Within->Assignable.substr(V.Name.size())
                : "";
        Updates.push_back(
            llvm::formatv("omp_out{0} {1}= omp_in{0}", Path, spelling(Sum.Op)));
      }
    if (V.IsObject)
      Start = File.IsCxx ? "looplift_zero<" + Type + ">()" : "{0}";
    Used.addIf(V.IsObject && File.IsCxx, Helper::Zero);
    Before.emplace_back(
        llvm::join_items("", "typedef __typeof__(", V.Name, ") ", Type, ";"));
    Before.emplace_back(llvm::formatv("#pragma omp declare reduction({0} : {1} "
                                      ": {2}) initializer(omp_priv = {3})",
                                      identifier("looplift_combine_", V.Name),
                                      Type, llvm::join(Updates, ", "), Start)
                            .str());
  }
}

Line Writer::moveAccumulator(const Reduction &Sum, bool ToDevice) {
  return mayMeetTwins()
             ? copyElement(Sum.At.Var->Name, Sum.At.Subscripts, ToDevice)
             : "#pragma omp target update" +
                   clause(ToDevice ? "to(" : "from(", itemText(Sum));
}

} // namespace looplift
