// Makes variables of the members, storage and fixed elements of objects, and
// works out how text in the region can reach each.
#include "Facts/Instances.h"
#include "Facts/Layouts.h"
#include "Lowering.h"
#include "looplift/IR/Fields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift::lowering {

// Longer chains of pointers, as in a linked list, are not followed.
constexpr unsigned MaxHops = 4;
// Longer arrays of numbers are mapped rather than split.
constexpr int64_t MaxSplitLength = 8;

static const void *typeKey(QualType T) {
  return T.getCanonicalType().getTypePtr();
}

static QualType elementOf(QualType T) {
  return T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                          : pointeeOf(T);
}

static bool hasParts(QualType T) {
  return !T.isNull() &&
         (isObjectType(T) ||
          (T->isPointerType() && T->getPointeeType()->isObjectType()));
}

bool isSplit(Context &Cx, const Variable &Array) {
  if (Array.Is == Variable::Kind::Scalar)
    return false;
  const Route &Way = Cx.Vars.route(Array);
  const QualType Element = elementOf(Way.Type);
  if (&Array == Cx.Vars.This)
    return isObjectType(Element);
  if (Element->isArrayType() ||
      (Array.Is == Variable::Kind::Array && Array.Bytes == 0))
    return false;
  if (hasParts(Element))
    return !Cx.Known.Indexed.contains(Way.IsPicked ? Way.Declared
                                                   : typeKey(Element));
  const bool IsSmall = Array.Is == Variable::Kind::Array && Array.Within &&
                       Array.Bounds &&
                       atMost(Array.Bounds->length(), MaxSplitLength).isTrue();
  return (IsSmall || Way.IsReference) && Element->isArithmeticType() &&
         !Cx.Known.Indexed.contains(Way.Declared);
}

static bool isRebound(Context &Cx, const Variable &Pointer) {
  return Pointer.Is == Variable::Kind::Pointer &&
         (Pointer.Scope || Pointer.IsRebound ||
          Cx.Known.Assigned.contains(Cx.Vars.route(Pointer).Declared));
}

static void markInElements(Context &Cx, QualType T) {
  T = Cx.AST.getBaseElementType(T);
  if (!Cx.Known.InElements.insert(typeKey(T)).second || !isObjectType(T))
    return;
  for (const FieldDecl *F : definitionOf(T)->fields())
    markInElements(Cx, F->getType());
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    for (const CXXBaseSpecifier &Base : Class->bases())
      markInElements(Cx, Base.getType());
}

void markIndexed(Context &Cx, const Variable &Array) {
  const Route &Way = Cx.Vars.route(Array);
  const QualType Element = Cx.AST.getBaseElementType(elementOf(Way.Type));
  if (hasParts(Element)) {
    Cx.Known.Indexed.insert(typeKey(Element));
    markInElements(Cx, Element);
    if (Way.IsPicked)
      Cx.Known.Indexed.insert(Way.Declared);
  } else if (isSplit(Cx, Array)) {
    Cx.Known.Indexed.insert(Way.Declared);
  }
}

bool mayBeInElement(Context &Cx, QualType T) {
  if (!isObjectType(T) || Cx.Known.InElements.contains(typeKey(T)))
    return true;
  // Programs also see a struct of like numbers as part of an array of them.
  const RecordDecl &Record = *definitionOf(T);
  return !Record.field_empty() &&
         llvm::all_of(Record.fields(), [&](const FieldDecl *F) {
           return F->getType()->isRealFloatingType() &&
                  Cx.AST.hasSameType(F->getType(),
                                     Record.field_begin()->getType());
         });
}

Place promoted(Context &Cx, const Place &P) {
  if (!P.isElement() || !P.isWhole())
    return P;
  const std::optional<int64_t> Index = P.Subscripts.front().constant();
  if (!isSplit(Cx, *P.Var) || P.Subscripts.size() > 1 || !Index || *Index < 0 ||
      (*Index != 0 && (isRebound(Cx, *P.Var) || P.Var == Cx.Vars.This))) {
    markIndexed(Cx, *P.Var);
    return P.Var == Cx.Vars.This ? Place{} : P;
  }
  return Cx.Vars.route(*P.Var).Hops < MaxHops
             ? Place{&elementPart(Cx, *P.Var, *Index)}
             : Place{};
}

/// A type of the same size and kind that the region can name.
static std::string typeText(Context &Cx, QualType T) {
  T = T.getCanonicalType().getUnqualifiedType();
  if (const auto *Enum = T->getAs<EnumType>())
    return typeText(Cx, Enum->getDecl()->getIntegerType());
  if (T->isPointerType()) {
    const QualType Element = T->getPointeeType().getUnqualifiedType();
    const std::string Parameter = parameterFor(Element, *Cx.Site.Function);
    return (Element->isIncompleteType() || !Element->isObjectType() ? "char"
            : Parameter.empty() ? typeText(Cx, Element)
                                : Parameter) +
           " *";
  }
  if (std::string Parameter = parameterFor(T, *Cx.Site.Function);
      !Parameter.empty() && !T->isIntegerType())
    return Parameter;
  if (T->isBuiltinType())
    return T.getAsString(Cx.AST.getPrintingPolicy());
  return "looplift_bytes<" +
         std::to_string(Cx.AST.getTypeSizeInChars(T).getQuantity()) + ">";
}

static std::string addressText(StringRef Anchor, int64_t Offset) {
  return llvm::formatv("looplift_address({0}, {1})", Anchor, Offset);
}

/// An expression for the value of a variable that has \p Way, whatever its
/// access.
static std::string valueText(Context &Cx, const Route &Way) {
  if (!Way.Text.empty())
    return Way.Text;
  if (Way.Type->isArrayType())
    return "(" + typeText(Cx, Cx.AST.getArrayDecayedType(Way.Type)) + ")" +
           addressText(Way.Anchor, Way.Offset);
  return llvm::formatv("looplift_member<{0}>({1}, {2})", typeText(Cx, Way.Type),
                       Way.Anchor, Way.Offset);
}

/// \p Way starts with what is known of the part itself; with no Text, it is
/// taken to be at How.Offset from its owner.
static Variable &addPart(Context &Cx, const Variable &Owner, Subobject How,
                         Route Way) {
  const Route From = Cx.Vars.route(Owner);
  const bool IsPointee = How.Is == Subobject::Kind::Pointee;
  How.Owner = &Owner;
  How.Layout = Owner.Within ? Owner.Within->Layout : "";
  How.IsEmbedded = Way.Type->isArrayType();
  Way.Hops = From.Hops + (IsPointee ? 1 : 0);
  Way.NotNull = From.NotNull;
  // The value may be read ahead of the user's own test, or of a loop that never
  // runs.
  if (IsPointee && &Owner != Cx.Vars.This && !From.IsReference &&
      (Cx.Code.isConditional() || Owner.IsTestedForNull))
    Way.NotNull += (From.NotNull.empty() ? "" : " && ") + valueText(Cx, From);
  Way.Anchor = IsPointee           ? "*" + valueText(Cx, From)
               : From.Text.empty() ? From.Anchor
                                   : From.Text;
  Way.Offset = (IsPointee || !From.Text.empty() ? 0 : From.Offset) +
               How.Offset.value_or(0);
  if (Way.Text.empty() && !From.Text.empty() && !IsPointee &&
      (!Cx.Site.In || Cx.Site.IsOnlyInstance) && !Owner.NeedsClangLayout)
    How.Layout = "sizeof(" + From.Text + ") == " + std::to_string(Owner.Bytes);

  Variable &V = newVariable(Cx, Way.Type, "", Way.Declared);
  V.Scope = Owner.Scope;
  V.DeclaredAt = Owner.DeclaredAt;
  V.IsTemporary = Owner.IsTemporary ||
                  (Way.Text.empty() && (!How.Offset || !Cx.File.Text.IsCxx));
  const bool IsStorage = How.Key == "data";
  const bool IsOwnMember = !IsStorage && &Owner.root() == Cx.Vars.This &&
                           llvm::all_of(How.Label, [](char C) {
                             return llvm::isAlnum(C) || C == '_';
                           });
  V.Name = Owner.IsTemporary && Owner.Scope
               ? Owner.Name
               : Cx.Vars.freshName((IsOwnMember ? "this " : "") + How.Label +
                                   (IsStorage ? " data" : ""));
  V.IsGlobal = Owner.IsGlobal && !IsPointee;
  V.IsExposed = Owner.IsExposed || IsPointee;
  V.IsLiveOut = Owner.IsLiveOut || IsPointee;
  V.IsScratch = Owner.IsScratch;
  V.IsRebound = Owner.IsRebound || (IsPointee && isRebound(Cx, Owner));
  V.IsConstant = Owner.IsConstant && !IsPointee && !Owner.Scope;
  V.MayBeInElement =
      IsPointee
          ? mayBeInElement(Cx, Way.Type)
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
                valueText(Cx, Way);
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
  Cx.Vars.route(V) = std::move(Way);
  // Behind a pointer that moves, an array is now one and now another.
  if (V.Within->IsEmbedded && V.IsRebound && !isSplit(Cx, V)) {
    V.Is = Variable::Kind::Pointer;
    V.IsOwnObject = false;
    Cx.Vars.route(V).Text = valueText(Cx, Cx.Vars.route(V));
    Cx.Vars.route(V).Type = Cx.AST.getArrayDecayedType(Cx.Vars.route(V).Type);
  }
  Cx.Vars.edit(Owner).Parts.push_back(&V);
  return V;
}

static std::string labelOf(const Variable &V) {
  return V.Within ? V.Within->Label : V.Name;
}

Variable &elementPart(Context &Cx, const Variable &Array, int64_t Index) {
  const std::string Subscript = "[" + std::to_string(Index) + "]";
  if (Variable *Old = Cx.Vars.findPart(Array, Subscript))
    return *Old;
  const Route From = Cx.Vars.route(Array);
  Route Way{elementOf(From.Type), From.Declared};
  Way.Index = Index;
  Subobject How;
  How.Is = Array.Is == Variable::Kind::Array ? Subobject::Kind::Member
                                             : Subobject::Kind::Pointee;
  How.Key = Subscript;
  How.Designator = How.Is == Subobject::Kind::Member ? Subscript : "";
  How.Offset = Index * Cx.AST.getTypeSizeInChars(Way.Type).getQuantity();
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
  return addPart(Cx, Array, How, Way);
}

/// Whether `object.name` finds \p F, and is allowed anywhere.
static bool isPublic(const FieldDecl &F, const RecordDecl &In,
                     bool IgnoresAccess) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&In);
  if (F.getParent() == &In)
    return IgnoresAccess || F.getAccess() == AS_public ||
           F.getAccess() == AS_none;
  return Class && Class->lookup(F.getDeclName()).empty() &&
         llvm::count_if(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return (IgnoresAccess || Base.getAccessSpecifier() == AS_public) &&
                  isPublic(
                      F, *Base.getType()->getAsCXXRecordDecl()->getDefinition(),
                      IgnoresAccess);
         }) == 1;
}

/// The name by which the source knows a member, or what a closure has captured.
static std::string nameOf(const FieldDecl &F) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(F.getParent());
  if (!Closure || !Closure->isLambda())
    return F.getNameAsString();
  const LambdaCapture &Capture = Closure->captures_begin()[F.getFieldIndex()];
  return Capture.capturesVariable()
             ? Capture.getCapturedVar()->getNameAsString()
             : "this";
}

/// Whether \p F is the `v[1]` that ends a struct which may be allocated longer.
static bool isStructHack(const FieldDecl &F, const Variable &Owner) {
  const auto *Array = F.getASTContext().getAsConstantArrayType(F.getType());
  const Variable *Up = &Owner;
  while (Up->Within && Up->Within->Is == Subobject::Kind::Member)
    Up = Up->Within->Owner;
  return Array && Array->getZExtSize() <= 1 &&
         (Up->Within || Up->IsReference) &&
         F.getFieldIndex() + 1 == llvm::range_size(F.getParent()->fields());
}

Place ownField(Context &Cx, Place Of, const FieldDecl &F) {
  if (Cx.Vars.DescribedFields.insert(&F).second)
    describeLayout(*F.getParent(), F,
                   static_cast<int64_t>(Cx.AST.getFieldOffset(&F) / 8),
                   Cx.Result.Layouts);
  if (!isObject(Of)) {
    Of.IsVague |= F.getParent()->isUnion() || F.isBitField();
    if (!Of.IsVague) {
      appendField(Of.Field, F.getIdentifier()
                                ? F.getNameAsString()
                                : std::to_string(F.getFieldIndex()));
      Of.FieldOffset += static_cast<int64_t>(Cx.AST.getFieldOffset(&F) / 8);
    }
    return Of;
  }
  const Variable &Owner = *Of.Var;
  const Route From = Cx.Vars.route(Owner);
  if (const std::optional<Container> C = containerOf(From.Type))
    return C->IsEmbedded ? storage(Cx, Of, *C) : Place{};
  Subobject How;
  How.Key = llvm::formatv("{0}#{1}", F.getParent()->getQualifiedNameAsString(),
                          F.getFieldIndex());
  const RecordDecl &Record = *definitionOf(From.Type);
  unsigned Copies = 0;
  forEachField(Record, [&](const FieldDecl &Each, int64_t Offset) {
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
  if (const Variable *Old = Cx.Vars.findPart(Owner, How.Key))
    return {Old};
  if (F.getParent() != &Record && How.Offset)
    describeLayout(Record, F, *How.Offset, Cx.Result.Layouts);
  Route Way{storedType(F), &F};
  Way.IsReference = F.getType()->isReferenceType();
  if (isStructHack(F, Owner))
    Way.Type = Cx.AST.getIncompleteArrayType(elementOf(F.getType()),
                                             ArraySizeModifier::Normal, 0);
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
             isPublic(F, Record, Cx.Known.NamedFields.contains(&F))) {
    Way.Text = From.Pointer.empty() ? From.Text + "." + Name
                                    : From.Pointer + "->" + Name;
    Way.Text = Way.IsReference ? "(&" + Way.Text + ")" : Way.Text;
  }
  Variable &V = addPart(Cx, Owner, How, Way);
  V.IsConstant &= !F.isMutable();
  return {&V};
}

Place field(Context &Cx, const Place &Of, const FieldDecl &F) {
  Place Own = ownField(Cx, Of, F);
  if (!F.getType()->isReferenceType())
    return Own;
  return promoted(Cx, load(Cx, Own, storedType(F)).Pointee);
}

Place storage(Context &Cx, Place Of, const Container &C) {
  if (!isObject(Of)) {
    if (!C.IsEmbedded && !Of.IsVague) {
      appendField(Of.Field, "data");
      Of.FieldOffset += C.DataOffset;
    }
    return Of;
  }
  const Variable &Owner = *Of.Var;
  if (const Variable *Old = Cx.Vars.findPart(Owner, "data"))
    return {Old};
  const Route From = Cx.Vars.route(Owner);
  const QualType Element = C.Element;
  Route Way{C.IsEmbedded
                ? Cx.AST.getConstantArrayType(
                      Element, llvm::APInt(64, C.FixedLength.value_or(0)),
                      nullptr, ArraySizeModifier::Normal, 0)
                : Cx.AST.getPointerType(Element),
            From.Declared};
  if (!From.Text.empty())
    Way.Text = C.Accessor.empty() ? "std::begin(" + From.Text + ")"
                                  : From.Text + "." + C.Accessor.str() + "()";
  Subobject How;
  How.Key = "data";
  How.Label = labelOf(Owner);
  How.Offset = C.DataOffset;
  How.IsStorage = C.OwnsStorage;
  Variable &V = addPart(Cx, Owner, How, Way);
  V.Within->Assignable.clear();
  if (C.IsEmbedded)
    return {&V};
  V.Within->Address =
      addressText(Cx.Vars.route(V).Anchor, Cx.Vars.route(V).Offset);
  V.IsOwnObject =
      C.OwnsStorage && !V.IsRebound && !V.IsTemporary && !V.MayBeInElement;
  if (C.FixedLength || C.LengthOffset)
    V.Bounds = {0, (C.FixedLength ? Expr(*C.FixedLength)
                                  : length(Cx, Of, C).Var->value()) -
                       1};
  return {&V};
}

Place length(Context &Cx, Place Of, const Container &C) {
  if (!isObject(Of)) {
    if (!Of.IsVague)
      appendField(Of.Field, "size()");
    return Of;
  }
  const Variable &Owner = *Of.Var;
  const Variable &Start = *storage(Cx, Of, C).Var;
  if (const Variable *Old = Cx.Vars.findPart(Owner, "size"))
    return {Old};
  const Route From = Cx.Vars.route(Owner);
  Route Way{Cx.AST.getSizeType(), From.Declared};
  Subobject How;
  How.Is = Subobject::Kind::Length;
  How.Key = "size";
  How.Label = labelOf(Owner) + ".size()";
  How.Offset = C.LengthOffset;
  How.CountsFrom = C.LengthIsEnd ? &Start : nullptr;
  if (!From.Text.empty()) {
    Way.Text = From.Text + ".size()";
  } else if (C.LengthIsEnd) {
    Route End = Cx.Vars.route(Start);
    End.Offset += C.LengthOffset.value_or(0) - C.DataOffset;
    How.Value = "(__SIZE_TYPE__)(" + valueText(Cx, End) + " - " +
                valueText(Cx, Cx.Vars.route(Start)) + ")";
  }
  return {&addPart(Cx, Owner, How, Way)};
}

} // namespace looplift::lowering
