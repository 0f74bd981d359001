// Makes variables of the members, storage and fixed elements of objects, and
// works out how text in the region can reach each.
#include "Facts/Instances.h"
#include "Facts/Layouts.h"
#include "Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

using llvm::dyn_cast;

// Longer chains of pointers, as in a linked list, are not followed.
constexpr unsigned MaxHops = 4;
// Longer arrays of numbers are mapped rather than split.
constexpr int64_t MaxSplitLength = 8;

static const void *keyOf(clang::QualType T) {
  return T.getCanonicalType().getTypePtr();
}

static clang::QualType elementOf(clang::QualType T) {
  return T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                          : pointeeOf(T);
}

static bool hasParts(clang::QualType T) {
  return !T.isNull() &&
         (isObjectType(T) ||
          (T->isPointerType() && T->getPointeeType()->isObjectType()));
}

bool Lowering::isSplit(const Variable &Array) const {
  if (Array.Is == Variable::Kind::Scalar)
    return false;
  const Route &Way = Routes.find(&Array)->second;
  const clang::QualType Element = elementOf(Way.Type);
  if (&Array == This)
    return isObjectType(Element);
  if (Element->isArrayType() ||
      (Array.Is == Variable::Kind::Array && Array.Bytes == 0))
    return false;
  if (hasParts(Element))
    return !Known.Indexed.contains(keyOf(Element));
  const bool IsSmall = Array.Is == Variable::Kind::Array && Array.Within &&
                       Array.Bounds &&
                       atMost(Array.Bounds->length(), MaxSplitLength).isTrue();
  return (IsSmall || Way.IsReference) && Element->isArithmeticType() &&
         !Known.Indexed.contains(Way.Declared);
}

bool Lowering::isRebound(const Variable &Pointer) const {
  return Pointer.Is == Variable::Kind::Pointer &&
         (Pointer.Scope || Pointer.IsRebound ||
          Known.Assigned.contains(Routes.find(&Pointer)->second.Declared));
}

void Lowering::markIndexed(clang::QualType T) {
  T = Context.getBaseElementType(T);
  if (!Known.InElements.insert(keyOf(T)).second || !isObjectType(T))
    return;
  for (const clang::FieldDecl *F :
       T->getAsRecordDecl()->getDefinition()->fields())
    markIndexed(F->getType());
  if (const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    for (const clang::CXXBaseSpecifier &Base : Class->bases())
      markIndexed(Base.getType());
}

void Lowering::markIndexed(const Variable &Array) {
  const Route &Way = Routes[&Array];
  const clang::QualType Element =
      Context.getBaseElementType(elementOf(Way.Type));
  if (hasParts(Element)) {
    Known.Indexed.insert(keyOf(Element));
    markIndexed(Element);
  } else if (isSplit(Array)) {
    Known.Indexed.insert(Way.Declared);
  }
}

bool Lowering::mayBeInElement(clang::QualType T) const {
  if (!isObjectType(T) || Known.InElements.contains(keyOf(T)))
    return true;
  // Programs also see a struct of like numbers as part of an array of them.
  const clang::RecordDecl &Record = *T->getAsRecordDecl()->getDefinition();
  return !Record.field_empty() &&
         llvm::all_of(Record.fields(), [&](const clang::FieldDecl *F) {
           return F->getType()->isRealFloatingType() &&
                  Context.hasSameType(F->getType(),
                                      Record.field_begin()->getType());
         });
}

Place Lowering::promoted(const Place &P) {
  if (!P.isElement() || !P.isWhole())
    return P;
  const std::optional<int64_t> Index = P.Subscripts.front().constant();
  if (!isSplit(*P.Var) || P.Subscripts.size() > 1 || !Index || *Index < 0 ||
      (*Index != 0 && (isRebound(*P.Var) || P.Var == This))) {
    markIndexed(*P.Var);
    return P.Var == This ? Place{} : P;
  }
  return Routes[P.Var].Hops < MaxHops ? Place{&elementPart(*P.Var, *Index)}
                                      : Place{};
}

/// A type of the same size and kind that the region can name.
std::string Lowering::typeText(clang::QualType T) const {
  T = T.getCanonicalType().getUnqualifiedType();
  if (const auto *Enum = T->getAs<clang::EnumType>())
    return typeText(Enum->getDecl()->getIntegerType());
  if (T->isPointerType()) {
    const clang::QualType Element = T->getPointeeType().getUnqualifiedType();
    const std::string Parameter = parameterFor(Element, *Site.Function);
    return (Element->isIncompleteType() || !Element->isObjectType() ? "char"
            : Parameter.empty() ? typeText(Element)
                                : Parameter) +
           " *";
  }
  if (std::string Parameter = parameterFor(T, *Site.Function);
      !Parameter.empty() && !T->isIntegerType())
    return Parameter;
  if (T->isBuiltinType())
    return T.getAsString(Context.getPrintingPolicy());
  return "looplift_bytes<" +
         std::to_string(Context.getTypeSizeInChars(T).getQuantity()) + ">";
}

static std::string addressText(llvm::StringRef Anchor, int64_t Offset) {
  return llvm::formatv("looplift_address({0}, {1})", Anchor, Offset);
}

std::string Lowering::valueText(const Route &Way) const {
  if (!Way.Text.empty())
    return Way.Text;
  if (Way.Type->isArrayType())
    return "(" + typeText(Context.getArrayDecayedType(Way.Type)) + ")" +
           addressText(Way.Anchor, Way.Offset);
  return llvm::formatv("looplift_member<{0}>({1}, {2})", typeText(Way.Type),
                       Way.Anchor, Way.Offset);
}

Variable *Lowering::findPart(const Variable &Owner, llvm::StringRef Key) {
  for (const Variable *V : Owner.Parts)
    if (V->Within && V->Within->Key == Key)
      return &Result.variables()[V->Id];
  return nullptr;
}

/// \p Way starts with what is known of the part itself; with no Text, it is
/// taken to be at How.Offset from its owner.
Variable &Lowering::addPart(const Variable &Owner, Subobject How, Route Way) {
  const Route From = Routes[&Owner];
  const bool IsPointee = How.Is == Subobject::Kind::Pointee;
  How.Owner = &Owner;
  How.Layout = Owner.Within ? Owner.Within->Layout : "";
  How.IsEmbedded = Way.Type->isArrayType();
  Way.Hops = From.Hops + (IsPointee ? 1 : 0);
  Way.NotNull = From.NotNull;
  // The value may be read ahead of the user's own test, or of a loop that never
  // runs.
  if (IsPointee && &Owner != This && !From.IsReference &&
      (Uncertainty > 0 || Owner.IsTestedForNull))
    Way.NotNull += (From.NotNull.empty() ? "" : " && ") + valueText(From);
  Way.Anchor = IsPointee           ? "*" + valueText(From)
               : From.Text.empty() ? From.Anchor
                                   : From.Text;
  Way.Offset = (IsPointee || !From.Text.empty() ? 0 : From.Offset) +
               How.Offset.value_or(0);
  if (Way.Text.empty() && !From.Text.empty() && !IsPointee &&
      (!Site.In || Site.IsOnlyInstance) && !Owner.NeedsClangLayout)
    How.Layout = "sizeof(" + From.Text + ") == " + std::to_string(Owner.Bytes);

  Variable &V = newVariable(Way.Type, "", Way.Declared);
  V.Scope = Owner.Scope;
  V.DeclaredAt = Owner.DeclaredAt;
  V.IsTemporary = Owner.IsTemporary ||
                  (Way.Text.empty() && (!How.Offset || !File.Text.IsCxx));
  const bool IsStorage = How.Key == "data";
  const bool IsOwnMember = !IsStorage && &Owner.root() == This &&
                           llvm::all_of(How.Label, [](char C) {
                             return llvm::isAlnum(C) || C == '_';
                           });
  V.Name = Owner.IsTemporary && Owner.Scope
               ? Owner.Name
               : freshName((IsOwnMember ? "this " : "") + How.Label +
                           (IsStorage ? " data" : ""));
  V.IsGlobal = Owner.IsGlobal && !IsPointee;
  V.IsExposed = Owner.IsExposed || IsPointee;
  V.IsLiveOut = Owner.IsLiveOut || IsPointee;
  V.IsScratch = Owner.IsScratch;
  V.IsRebound = Owner.IsRebound || (IsPointee && isRebound(Owner));
  V.IsConstant = Owner.IsConstant && !IsPointee && !Owner.Scope;
  V.MayBeInElement =
      IsPointee
          ? mayBeInElement(Way.Type)
          : Owner.MayBeInElement ||
                (Way.Index && V.Is == Variable::Kind::Scalar && !V.IsObject);
  V.NeedsClangLayout |= Owner.NeedsClangLayout;
  V.HasClassRows |= Way.Text.empty() && !V.RowShape.empty();
  if (How.IsEmbedded) {
    const Variable *Up = &Owner;
    while (Up->Within && Up->Within->Is != Subobject::Kind::Pointee)
      Up = Up->Within->Owner;
    V.IsOwnObject = !Up->Within && !Up->IsReference;
  }

  How.Assignable =
      How.IsStorage || How.Is == Subobject::Kind::Length || Way.IsReference
          ? ""
          : Way.Text;
  How.Address = How.Assignable.empty() || !How.Offset
                    ? addressText(Way.Anchor, Way.Offset)
                    : "&" + Way.Text;
  if (How.Value.empty())
    How.Value = (How.Offset || How.Is == Subobject::Kind::Length ? "" : "+") +
                valueText(Way);
  const bool HasZero = V.Is != Variable::Kind::Scalar ||
                       V.Type.Is != ValueType::Kind::Other || V.Type.IsComplex;
  if (!Way.NotNull.empty() && HasZero) {
    const bool KeepsType = V.Is != Variable::Kind::Scalar ||
                           (V.Type.Bits >= 32 && Way.Type->isBuiltinType());
    How.Value = Way.NotNull + " ? " + How.Value +
                (KeepsType ? " : 0" : " : (__typeof__(" + How.Value + "))0");
    How.Address = Way.NotNull + " ? " + How.Address + " : 0";
  }
  V.Within = std::move(How);
  Routes[&V] = std::move(Way);
  // Behind a pointer that moves, an array is now one and now another.
  if (V.Within->IsEmbedded && V.IsRebound && !isSplit(V)) {
    V.Is = Variable::Kind::Pointer;
    V.IsOwnObject = false;
    Routes[&V].Text = valueText(Routes[&V]);
    Routes[&V].Type = Context.getArrayDecayedType(Routes[&V].Type);
  }
  Result.variables()[Owner.Id].Parts.push_back(&V);
  return V;
}

static std::string labelOf(const Variable &V) {
  return V.Within ? V.Within->Label : V.Name;
}

Variable &Lowering::elementPart(const Variable &Array, int64_t Index) {
  const std::string Subscript = "[" + std::to_string(Index) + "]";
  if (Variable *Old = findPart(Array, Subscript))
    return *Old;
  const Route From = Routes[&Array];
  Route Way{elementOf(From.Type), From.Declared};
  Way.Index = Index;
  Subobject How;
  How.Is = Array.Is == Variable::Kind::Array ? Subobject::Kind::Member
                                             : Subobject::Kind::Pointee;
  How.Key = Subscript;
  How.Designator = How.Is == Subobject::Kind::Member ? Subscript : "";
  How.Offset = Index * Context.getTypeSizeInChars(Way.Type).getQuantity();
  const bool IsOnly =
      How.Is == Subobject::Kind::Pointee && Index == 0 &&
      !(Array.Within && Array.Within->IsStorage && Array.Bounds);
  How.Label = From.IsReference ? labelOf(Array)
              : IsOnly         ? "*" + labelOf(Array)
                               : labelOf(Array) + Subscript;
  if (!From.Text.empty()) {
    Way.Text = IsOnly ? "(*" + From.Text + ")" : From.Text + Subscript;
    Way.Pointer = IsOnly ? From.Text : "";
  }
  return addPart(Array, How, Way);
}

/// Whether `object.name` finds \p F, and is allowed anywhere.
static bool isPublic(const clang::FieldDecl &F, const clang::RecordDecl &In,
                     bool IgnoresAccess) {
  const auto *Class = dyn_cast<clang::CXXRecordDecl>(&In);
  if (F.getParent() == &In)
    return IgnoresAccess || F.getAccess() == clang::AS_public ||
           F.getAccess() == clang::AS_none;
  return Class && Class->lookup(F.getDeclName()).empty() &&
         llvm::count_if(Class->bases(), [&](const clang::CXXBaseSpecifier
                                                &Base) {
           return (IgnoresAccess ||
                   Base.getAccessSpecifier() == clang::AS_public) &&
                  isPublic(
                      F, *Base.getType()->getAsCXXRecordDecl()->getDefinition(),
                      IgnoresAccess);
         }) == 1;
}

/// The name by which the source knows a member, or what a closure has captured.
static std::string nameOf(const clang::FieldDecl &F) {
  const auto *Closure = dyn_cast<clang::CXXRecordDecl>(F.getParent());
  if (!Closure || !Closure->isLambda())
    return F.getNameAsString();
  const clang::LambdaCapture &Capture =
      Closure->captures_begin()[F.getFieldIndex()];
  return Capture.capturesVariable()
             ? Capture.getCapturedVar()->getNameAsString()
             : "this";
}

/// Whether \p F is the `v[1]` that ends a struct which may be allocated longer.
static bool isStructHack(const clang::FieldDecl &F, const Variable &Owner) {
  const auto *Array = F.getASTContext().getAsConstantArrayType(F.getType());
  const Variable *Up = &Owner;
  while (Up->Within && Up->Within->Is == Subobject::Kind::Member)
    Up = Up->Within->Owner;
  return Array && Array->getZExtSize() <= 1 &&
         (Up->Within || Up->IsReference) &&
         F.getFieldIndex() + 1 == llvm::range_size(F.getParent()->fields());
}

/// The member itself; for a reference, that is a pointer.
Place Lowering::ownField(Place Of, const clang::FieldDecl &F) {
  if (DescribedFields.insert(&F).second)
    describeLayout(*F.getParent(), F,
                   static_cast<int64_t>(Context.getFieldOffset(&F) / 8),
                   Result.Layouts);
  if (!isObject(Of)) {
    Of.IsVague |= F.getParent()->isUnion() || F.isBitField();
    if (!Of.IsVague) {
      Of.Field += "." + (F.getIdentifier() ? F.getNameAsString()
                                           : std::to_string(F.getFieldIndex()));
      Of.FieldOffset += static_cast<int64_t>(Context.getFieldOffset(&F) / 8);
    }
    return Of;
  }
  const Variable &Owner = *Of.Var;
  const Route From = Routes[&Owner];
  if (const std::optional<Container> C = containerOf(From.Type))
    return C->IsEmbedded ? storage(Of, *C) : Place{};
  Subobject How;
  How.Key = llvm::formatv("{0}#{1}", F.getParent()->getQualifiedNameAsString(),
                          F.getFieldIndex());
  const clang::RecordDecl &Record =
      *From.Type->getAsRecordDecl()->getDefinition();
  unsigned Copies = 0;
  forEachField(Record, [&](const clang::FieldDecl &Each, int64_t Offset) {
    if (&Each == &F && ++Copies == 1 && !F.isBitField())
      How.Offset = Offset;
    // Bases that are instantiations of one template have fields of one name.
    if (&Each != &F && Copies == 0 &&
        Each.getFieldIndex() == F.getFieldIndex() &&
        Each.getParent()->getDeclName() == F.getParent()->getDeclName())
      How.Key += "'";
  });
  if (Copies != 1)
    return {};
  if (const Variable *Old = findPart(Owner, How.Key))
    return {Old};
  if (F.getParent() != &Record && How.Offset)
    describeLayout(Record, F, *How.Offset, Result.Layouts);
  Route Way{F.getType(), &F};
  Way.IsReference = F.getType()->isReferenceType();
  if (Way.IsReference)
    Way.Type = Context.getPointerType(F.getType().getNonReferenceType());
  else if (isStructHack(F, Owner))
    Way.Type = Context.getIncompleteArrayType(
        elementOf(F.getType()), clang::ArraySizeModifier::Normal, 0);
  const std::string Name = nameOf(F);
  const std::string Outer = labelOf(Owner);
  How.Label = Name.empty()             ? Outer
              : Outer == "*this"       ? Name
              : Outer.starts_with("*") ? Outer.substr(1) + "->" + Name
                                       : Outer + "." + Name;
  How.Designator = F.getIdentifier() ? "." + Name : "";
  if (F.isAnonymousStructOrUnion() && isObjectType(F.getType()) &&
      isPublic(F, Record, false)) {
    Way.Text = From.Text;
    Way.Pointer = From.Pointer;
  } else if (F.getIdentifier() && !From.Text.empty() &&
             isPublic(F, Record, Known.NamedFields.contains(&F))) {
    Way.Text = From.Pointer.empty() ? From.Text + "." + Name
                                    : From.Pointer + "->" + Name;
    Way.Text = Way.IsReference ? "(&" + Way.Text + ")" : Way.Text;
  }
  Variable &V = addPart(Owner, How, Way);
  V.IsConstant &= !F.isMutable();
  return {&V};
}

Place Lowering::field(const Place &Of, const clang::FieldDecl &F) {
  Place Own = ownField(Of, F);
  if (!F.getType()->isReferenceType())
    return Own;
  return promoted(
      load(Own, Context.getPointerType(F.getType().getNonReferenceType()),
           nullptr)
          .Pointee);
}

Place Lowering::storage(Place Of, const Container &C) {
  if (!isObject(Of)) {
    if (!C.IsEmbedded && !Of.IsVague) {
      Of.Field += ".data";
      Of.FieldOffset += C.DataOffset;
    }
    return Of;
  }
  const Variable &Owner = *Of.Var;
  if (const Variable *Old = findPart(Owner, "data"))
    return {Old};
  const Route From = Routes[&Owner];
  const clang::QualType Element = C.Element;
  Route Way{C.IsEmbedded
                ? Context.getConstantArrayType(
                      Element, llvm::APInt(64, C.FixedLength.value_or(0)),
                      nullptr, clang::ArraySizeModifier::Normal, 0)
                : Context.getPointerType(Element),
            From.Declared};
  if (!From.Text.empty())
    Way.Text = C.Accessor.empty() ? "std::begin(" + From.Text + ")"
                                  : From.Text + "." + C.Accessor.str() + "()";
  Subobject How;
  How.Key = "data";
  How.Label = labelOf(Owner);
  How.Offset = C.DataOffset;
  How.IsStorage = C.OwnsStorage;
  Variable &V = addPart(Owner, How, Way);
  if (V.Within)
    V.Within->Assignable.clear();
  if (C.IsEmbedded)
    return {&V};
  if (V.Within)
    V.Within->Address = addressText(Routes[&V].Anchor, Routes[&V].Offset);
  V.IsOwnObject =
      C.OwnsStorage && !V.IsRebound && !V.IsTemporary && !V.MayBeInElement;
  if (C.FixedLength || C.LengthOffset)
    V.Bounds = {
        0, (C.FixedLength ? Expr(*C.FixedLength) : length(Of, C).Var->value()) -
               1};
  return {&V};
}

Place Lowering::length(Place Of, const Container &C) {
  if (!isObject(Of)) {
    Of.Field += Of.IsVague ? "" : ".size()";
    return Of;
  }
  const Variable &Owner = *Of.Var;
  const Variable &Start = *storage(Of, C).Var;
  if (const Variable *Old = findPart(Owner, "size"))
    return {Old};
  const Route From = Routes[&Owner];
  Route Way{Context.getSizeType(), From.Declared};
  Subobject How;
  How.Is = Subobject::Kind::Length;
  How.Key = "size";
  How.Label = labelOf(Owner) + ".size()";
  How.Offset = C.LengthOffset;
  How.CountsFrom = C.LengthIsEnd ? &Start : nullptr;
  if (!From.Text.empty()) {
    Way.Text = From.Text + ".size()";
  } else if (C.LengthIsEnd) {
    Route End = Routes[&Start];
    End.Offset += C.LengthOffset.value_or(0) - C.DataOffset;
    How.Value = "(__SIZE_TYPE__)(" + valueText(End) + " - " +
                valueText(Routes[&Start]) + ")";
  }
  return {&addPart(Owner, How, Way)};
}

} // namespace looplift
