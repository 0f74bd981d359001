#include "Cursors.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

static std::string cursorName(size_t Index) {
  return format("looplift_cursor{0}", Index + 1);
}

static Expr counterValue(const Stmt &L) { return Expr(*L.counting()->Counter); }

/// The bytes from one element to another, less the constant part of the last
/// subscript; empty for none. Only `sizeof` is sure to know a row's length.
static std::string bytesBetween(const Variable &Array,
                                llvm::ArrayRef<Expr> From,
                                llvm::ArrayRef<Expr> To) {
  std::vector<std::string> Terms;
  std::string Part = Array.Name;
  for (const auto &[Old, New] : llvm::zip_equal(From, To)) {
    Expr Count = New - Old;
    if (&Old == &From.back())
      Count = Count - Count.constantTerm();
    Part += "[0]";
    if (!Count.isFalse())
      Terms.push_back(format("(long)sizeof {0} * ({1})", Part, toC(Count)));
  }
  return llvm::join(Terms, " + ");
}

Cursors::Cursors(const DataRegion &R, const KernelLaunch &L,
                 const KernelShape &Shape)
    : Own(L.Of), Order(Shape.Order) {
  if (!Shape.IsFlat || Shape.Patches == KernelShape::Patch::Staged)
    return;
  collect(R, L, Offsets(Order.size()));
  llvm::erase_if(
      All, [&](const Cursor &Each) { return !Each.Gains && !Shape.Streams; });
}

void Cursors::collect(const DataRegion &R, const KernelLaunch &L,
                      const Offsets &From) {
  for (const Access *A : L.Of->Reused.value_or(Reuse{}).Followed) {
    const Variable &Array = *A->At.Var;
    if (const Section *Part = R.section(&Array);
        (Part && Part->IsContracted) ||
        llvm::any_of(L.Tables,
                     [&](const Table &Small) { return Small.Array == &Array; }))
      continue;
    const Subscripts At = subscriptsOf(*A, *L.Of, From);
    const size_t Index = find(Array, At);
    Cursor &Found =
        Index < All.size() ? All[Index] : All.emplace_back(Cursor{&Array, At});
    Found.Writes |= A->IsWrite;
    Found.Gains |= !bytesBetween(Array, Found.At, At).empty();
  }
  for (const FusedValue &Value : L.Fused)
    collect(R, R.Launches[Value.Producer], Value.from(From));
}

Cursors::Subscripts
Cursors::subscriptsOf(const Access &A, const Kernel &In,
                      llvm::ArrayRef<int64_t> Offsets) const {
  Subscripts At;
  for (const Expr &Written : A.At.Subscripts) {
    At.push_back(withoutAssumptions(Written));
    for (const auto &[Old, New, Offset] :
         llvm::zip(&In == Own ? Order : In.Shape.Order, Order, Offsets))
      At.back() = At.back().substitute(*Old->counting()->Counter,
                                       counterValue(*New) + Offset);
  }
  return At;
}

size_t Cursors::find(const Variable &Array, const Subscripts &At) const {
  auto KeepDistance = [&](const Expr &One, const Expr &Other) {
    return isKnownInside(One - Other, Own->loop(), {});
  };
  return llvm::find_if(All,
                       [&](const Cursor &Each) {
                         return Each.Array == &Array &&
                                std::ranges::equal(Each.At, At, KeepDistance);
                       }) -
         All.begin();
}

std::pair<std::string, int64_t> Cursors::reach(size_t Index,
                                               const Subscripts &At) {
  const Cursor &From = All[Index];
  const int64_t Constant = (At.back() - From.At.back()).constantTerm();
  const std::string Bytes = bytesBetween(*From.Array, From.At, At);
  if (Bytes.empty())
    return {cursorName(Index), Constant};
  const auto [Name, IsNew] = Names.try_emplace(
      Bytes, format("looplift_distance{0}", Names.size() + 1));
  if (IsNew)
    Distances += format("const long {0} = {1};", Name->second, Bytes);
  return {format("LOOPLIFT_MOVED({0}, {1})", cursorName(Index), Name->second),
          Constant};
}

Code Cursors::start() const {
  Code Result;
  for (const auto &[Index, Each] : llvm::enumerate(All))
    Result += format("{0}{1} *{2} = &{3};", Each.Writes ? "" : "const ",
                     Each.Array->Type.Name, cursorName(Index),
                     subscripted(Each.Array->Name, Each.At));
  return Result;
}

std::string Cursors::advance() {
  std::string Result;
  for (const auto &[Index, Each] : llvm::enumerate(All)) {
    Subscripts Next = Each.At;
    for (Expr &Subscript : Next)
      Subscript = Subscript + stepOf(Subscript, *Order.front());
    if (Next == Each.At)
      continue;
    const auto [Pointer, Constant] = reach(Index, Next);
    Result += format(", {0} = {1}{2}", cursorName(Index), Pointer,
                     Constant != 0 ? format(" + {0}", Constant) : "");
  }
  return Result;
}

std::string Cursors::element(const Access &A, int64_t Ahead) {
  const Subscripts At = subscriptsOf(A, *Own, Ahead);
  const size_t Index = find(*A.At.Var, At);
  if (Index == All.size())
    return subscripted(A.At.Var->Name, At);
  const auto [Pointer, Constant] = reach(Index, At);
  return format("{0}[{1}]", Pointer, Constant);
}

void Cursors::respell(const Kernel &K, llvm::ArrayRef<int64_t> Offsets,
                      Respellings &Into) {
  for (const Access *A : K.Reused.value_or(Reuse{}).Followed) {
    const Subscripts At = subscriptsOf(*A, K, Offsets);
    const size_t Index = find(*A->At.Var, At);
    if (Index == All.size() || hasText(Into, *A))
      continue;
    const auto [Pointer, Constant] = reach(Index, At);
    Into.emplace_back(A, format("{0}[{1}]", Pointer, Constant));
  }
}

} // namespace looplift
