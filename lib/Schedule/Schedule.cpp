#include "looplift/Schedule/Schedule.h"

namespace looplift {

KernelSummary::KernelSummary(const Stmt *Loop) {
  if (Loop)
    forEach<Access>(*Loop, [&](const Stmt &At, const Access &A) {
      if (!A.At.isElement() || !isOuter(*A.At.Var, *Loop))
        return;
      Arrays[A.At.Var].Accesses.push_back(&At);
      Arrays[A.At.Var].Writes += A.IsWrite ? 1 : 0;
    });
}

size_t KernelSummary::accesses() const {
  size_t Count = 0;
  for (const auto &[Array, Use] : Arrays)
    Count += Use.Accesses.size();
  return Count;
}

Box Kernel::domain() const {
  Box Result;
  for (const Stmt *L : Shape.Order)
    Result.Sides.push_back(positionsOf(*L));
  return Result;
}

void ScheduleNode::group(size_t First, size_t Count, decltype(Is) As) {
  const auto Begin = Children.begin() + First, End = Begin + Count;
  *Begin = {
      {*Begin->Code.First, *End[-1].Code.Last}, std::move(As), {Begin, End}};
  Children.erase(Begin + 1, End);
}

llvm::ArrayRef<Kernel> Schedule::kernelsIn(StmtRun Run) const {
  auto From = [&](unsigned Id) {
    return llvm::partition_point(
               Kernels, [&](const Kernel &K) { return K.loop().Id < Id; }) -
           Kernels.begin();
  };
  return llvm::ArrayRef(Kernels)
      .take_front(From(Run.Last->EndId))
      .drop_front(From(Run.First->Id));
}

bool Schedule::isKernel(const Stmt &At) const {
  const llvm::ArrayRef<Kernel> Inside = kernelsIn(At);
  return !Inside.empty() && &Inside.front().loop() == &At;
}

bool Schedule::isInKernel(const Stmt &At) const {
  return isKernel(At) || (At.Parent && isInKernel(*At.Parent));
}

PointsTo Schedule::pointersIn(StmtRun Run) const {
  return {Run, [&](const Stmt &At) { return isKernel(At); }};
}

void Schedule::clear() {
  Kernels.clear();
  Root.Children.clear();
}

Expr Touch::moved(Expr Value) const {
  for (const auto &[Counter, Own] : Counters)
    Value = withoutAssumptions(Value).substitute(*Counter, Own);
  return Value;
}

std::vector<Touch> touchesOf(llvm::ArrayRef<Kernel> All, const Kernel &K,
                             bool Fuses) {
  std::vector<Touch> Result;
  forEach<Access>(K.loop(), [&](const Stmt &At, const Access &A) {
    if (!A.At.isElement() || !isOuter(*A.At.Var, K.loop()) ||
        llvm::is_contained(K.Facts.Private, A.At.Var) ||
        (Fuses && &A == K.Produces))
      return;
    const auto Value = llvm::find_if(K.Fused, [&](const FusedValue &Each) {
      return Fuses && llvm::is_contained(Each.Reads, &A);
    });
    if (Value == K.Fused.end()) {
      Result.push_back({&At, &K, &At, {}});
      return;
    }
    const Kernel &From = All[Value->Producer];
    Touch Shift;
    for (const auto &[Other, Own, Offset] :
         llvm::zip(From.Shape.Order, K.Shape.Order, Value->Offsets))
      Shift.Counters.emplace_back(Other->counting()->Counter,
                                  positionIn(*Own) + Offset);
    for (Touch Inner : touchesOf(All, From)) {
      llvm::append_range(Inner.Counters, Shift.Counters);
      Inner.InPlaceOf = &At;
      Result.push_back(std::move(Inner));
    }
  });
  return Result;
}

} // namespace looplift
