#include "Memory.h"
#include "Sizes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

bool Store::changes(const Variable &Loaded, llvm::StringRef LoadedField) const {
  const Variable &Base = *Loaded.LoadedFrom;
  if (Var == &Base)
    return (!IsElement && Base.Is == Variable::Kind::Pointer) ||
           fieldsOverlap(Field, LoadedField);
  const bool ThroughPointer = Base.Is == Variable::Kind::Pointer;
  if (!Var && Type.AliasKey.empty() && Base.IsGlobal && !Base.IsConstant)
    return true;
  if (!Type.mayAlias(Loaded.Type) || (!ThroughPointer && !Base.IsExposed) ||
      (!ThroughPointer && Base.IsConstant))
    return false;
  if (!Var)
    return true;
  if (Type.isIntegral() && Type.Bits > 8 && !Field.empty() &&
      !LoadedField.empty() &&
      llvm::StringRef(Field).rsplit('.').second !=
          LoadedField.rsplit('.').second)
    return false;
  if (IsElement)
    return mayOverlap(*Var, Base);
  return Var->IsExposed &&
         (ThroughPointer || Var->IsReference || Base.IsReference);
}

Memory::Memory(Region &R, const Environment &Now)
    : R(R), Now(Now), SizeReads(usedAsSizes(R)) {}

Place Memory::row(const Access &A) {
  const Variable &Table = *A.At.Var;
  const Variable *&Rows =
      Loads[{Table.Id, "*" + std::to_string(A.At.FieldOffset) + A.At.Field}];
  if (!Rows) {
    Variable New;
    New.Name = Table.Name + "[...]" + (A.Slot.LengthOffset ? "" : A.At.Field);
    New.Is = Variable::Kind::Pointer;
    New.Type = A.Result->Type;
    New.RowShape = Table.RowShape;
    New.RowShape.push_back(Expr::unknown());
    llvm::append_range(New.RowShape, A.Result->RowShape);
    New.Rows = A.Slot;
    New.Rows->Table = &Table;
    New.Scope = Table.Scope;
    New.IsTemporary = Table.IsTemporary;
    New.IsOwnObject = A.Slot.LengthIsEnd;
    Rows = &R.addVariable(std::move(New));
  }
  Place Start{Rows, A.At.Subscripts};
  Start.Subscripts.emplace_back(0);
  return Start.Subscripts.size() == Table.rank() + 1 ? Start : Place{};
}

/// The subscripts that \p P may have, if they are few and known.
static std::optional<std::pair<int64_t, int64_t>>
fewSubscripts(const Place &P) {
  constexpr int64_t Few = 4;
  if (P.Var->Bounds && P.Var->Bounds->First.isFalse() &&
      below(P.Var->Bounds->Last, Few).isTrue())
    return std::pair{0, P.Var->Bounds->Last.constantTerm()};
  const Expr Index = withoutAssumptions(P.Subscripts.front());
  const Expr Varying = Index - Index.constantTerm();
  const Atom *Level = Varying.atom();
  if (!Level || Level->Is != Atom::Kind::Rem ||
      !atMost(Level->Args[1], Few).isTrue())
    return std::nullopt;
  return std::pair{Index.constantTerm(),
                   Index.constantTerm() + Level->Args[1].constantTerm() - 1};
}

/// The time levels of a grid, as in `levels[t % 2].rows`, are assumed to be
/// of one size.
std::optional<Expr> Memory::levelSize(const Access &A) {
  if (A.At.Subscripts.size() != 1 || !A.At.Var->Type.HoldsAddress ||
      A.At.Field.empty() || A.At.Var->Scope || R.Text.empty() ||
      llvm::StringRef(A.At.Field).ends_with(")") ||
      !SizeReads.contains(A.Result))
    return std::nullopt;
  const auto Levels = fewSubscripts(A.At);
  if (!Levels)
    return std::nullopt;
  std::vector<Expr> Sizes;
  Access Each = A;
  for (int64_t I = Levels->first; I <= Levels->second; ++I) {
    Each.At.Subscripts = {I};
    const std::optional<Expr> Size = value(Each);
    if (!Size || Size->atom()->Sym->DefinedAt)
      return std::nullopt;
    Sizes.push_back(*Size);
  }
  for (const Expr &Size : Sizes)
    R.Assumes = both(R.Assumes, equal(Sizes.front(), Size));
  return Sizes.front();
}

static bool isAtConstants(const Place &P) {
  return llvm::all_of(P.Subscripts,
                      [](const Expr &E) { return E.constant().has_value(); });
}

static bool canName(const Place &P) {
  return P.Var && !P.IsVague && !P.Var->IsTemporary && !P.Var->Rows &&
         !(P.Var->HasClassRows && P.Var->Within);
}

std::optional<Expr> Memory::value(const Access &A) {
  if (!canName(A.At))
    return std::nullopt;
  return isAtConstants(A.At) ? symbolOf(A) : levelSize(A);
}

std::optional<Expr> Memory::definition(const Access &A) {
  auto IsPlain = [](const Expr &E) {
    return isNameable(E) && !E.any([](const Atom &Part) {
      return (Part.Sym && Part.Sym->Var->Name.empty()) ||
             (Part.Is == Atom::Kind::Provided &&
              Part.Args[1] != atLeast(Part.Args[0], 0));
    });
  };
  return canName(A.At) && !A.At.Var->IsIterator &&
                 llvm::all_of(A.At.Subscripts, IsPlain)
             ? symbolOf(A)
             : std::nullopt;
}

std::optional<Expr> Memory::symbolOf(const Access &A) {
  const Place &P = A.At;
  std::string Name = P.Var->Name;
  std::vector<const Symbol *> Indices;
  for (const Expr &Subscript : P.Subscripts) {
    Name += "[" + toC(withoutAssumptions(Subscript)) + "]";
    Subscript.anySymbol([&](const Symbol &Sym) {
      Indices.push_back(&Sym);
      return false;
    });
  }
  if (!A.IsNameable &&
      (llvm::StringRef(P.Field).ends_with(")") || !P.isElement()))
    return std::nullopt;
  if (!A.IsNameable)
    Name = llvm::formatv("looplift_member<{0} {1}>({2}, {3})",
                         A.Type.IsSigned ? "signed" : "unsigned",
                         A.Type.Bits == 64   ? "long"
                         : A.Type.Bits == 32 ? "int"
                         : A.Type.Bits == 16 ? "short"
                                             : "char",
                         Name, P.FieldOffset);
  else if (P.Subscripts == std::vector<Expr>{0} && !P.Field.empty())
    Name = P.Var->Name + "->" + P.Field.substr(1);
  else
    Name += P.Field;
  // Two variables may have one name.
  std::string Key = Name;
  for (const Symbol *Index : Indices)
    Key += " " + std::to_string(Index->Var->Id);
  const Variable *&V = Loads[{P.Var->Id, Key}];
  if (!V) {
    Variable Loaded;
    Loaded.Name = Name;
    Loaded.Type = A.Type;
    Loaded.LoadedFrom = P.Var;
    for (const Symbol *Index : Indices)
      Loaded.LoadedAt.push_back(Index->Var);
    V = &R.addVariable(std::move(Loaded));
    LoadedFields[V] = P.Field;
  }
  std::pair<unsigned, const Stmt *> Latest{0, nullptr};
  for (const auto &[Change, When] : Stores)
    if (When.first > Latest.first && Change.changes(*V, P.Field))
      Latest = When;
  Indices.push_back(&Now.symbol(*P.Var));
  for (const Symbol *Part : Indices)
    if (Part->DefinedAt &&
        (!Latest.second || Latest.second->Id < Part->DefinedAt->Id))
      Latest.second = Part->DefinedAt;
  const Symbol *&Value =
      LoadedValues[{V, Latest.first, Latest.second, P.Subscripts}];
  if (!Value)
    Value = Latest.second ? &R.addSymbol(*V, Latest.second) : V->Initial;
  return Expr(*Value);
}

void Memory::record(const Store &Change, const Stmt &At) {
  llvm::erase_if(Stores, [&](const auto &Entry) {
    const Store &Old = Entry.first;
    return Old.Var == Change.Var && Old.IsElement == Change.IsElement &&
           Old.Field == Change.Field &&
           Old.Type.AliasKey == Change.Type.AliasKey &&
           Old.Type.HoldsAddress == Change.Type.HoldsAddress;
  });
  Stores.push_back({Change, {++Clock, &At}});
}

bool Memory::isChangedBy(const Variable &V, const Store &Change) const {
  if (V.Rows)
    return !Change.Var || (Change.IsElement && Change.Type.HoldsAddress);
  return V.LoadedFrom && Change.changes(V, LoadedFields.lookup(&V));
}

std::vector<Store> Memory::since(unsigned Time) const {
  std::vector<Store> Result;
  for (const auto &[Change, When] : Stores)
    if (When.first > Time)
      Result.push_back(Change);
  return Result;
}

} // namespace looplift
