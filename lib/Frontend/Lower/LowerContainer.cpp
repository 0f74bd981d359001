// The members of the library's containers, and their iterators.
#include "Lowering.h"

namespace looplift::lowering {

Place firstElement(Context &Cx, const Place &Of, const Container &C,
                   const clang::Expr *E) {
  const Place Storage = storage(Cx, Of, C);
  if (C.IsEmbedded)
    return decayed(Cx, Storage, E);
  const Place First =
      load(Cx, Storage, Cx.AST.getPointerType(C.Element), E).Pointee;
  if (Access *Read = Cx.Code.current().Children.back()->as<Access>();
      Read && C.LengthOffset) {
    Read->Slot.LengthOffset = Of.FieldOffset + *C.LengthOffset;
    Read->Slot.LengthIsEnd = C.LengthIsEnd;
  }
  return First;
}

Expr elementCount(Context &Cx, const Place &Of, const Container &C,
                  const clang::Expr *E) {
  if (C.FixedLength)
    return *C.FixedLength;
  if (!C.LengthOffset)
    return Expr::unknown();
  const Expr Count =
      load(Cx, length(Cx, Of, C), Cx.AST.getSizeType(), E).Integer;
  // The length of a row is spelled like a member, but a class in between may
  // not be.
  if (Access *Read = Cx.Code.current().Children.back()->as<Access>())
    Read->IsNameable =
        Of.Field.empty() && Of.Var && !Cx.Vars.route(*Of.Var).Text.empty();
  return Count;
}

static Value containerQuery(Context &Cx, const CallExpr &Call,
                            const clang::Expr *Object, const Container &C) {
  const FunctionDecl &F = *Call.getDirectCallee();
  const StringRef Name = libraryName(F);
  const Place Of = objectOf(Cx, Object, Call);
  if (Name == "size") {
    Cx.Refs.extend(Object, &Call, length(Cx, Of, C));
    return {elementCount(Cx, Of, C, &Call)};
  }
  if (Name == "empty")
    return {equal(elementCount(Cx, Of, C), 0)};
  const bool IsOperator = F.isOverloadedOperator();
  if (Name == "data" || Name == "get") {
    Cx.Refs.extend(Object, &Call, storage(Cx, Of, C));
  } else if (MemberRef::Step *Step =
                 IsOperator && !Object->getType()->isPointerType()
                     ? Cx.Refs.extend(Object, Object->IgnoreParenImpCasts(),
                                      storage(Cx, Of, C))
                     : nullptr) {
    Step->IsElements = true;
  }
  // A library that checks subscripts reads the length, and has no way to report
  // on a GPU.
  if (!Cx.Stack.isSpelled() && C.LengthOffset && Cx.File.HasCheckedLibrary) {
    Cx.Code.notOnGpus(&Call, "has its subscripts checked by the library");
    elementCount(Cx, Of, C);
  }
  Place P = firstElement(Cx, Of, C, IsOperator ? Object : &Call);
  if (isa<CXXConversionDecl>(F))
    return {isSet(Cx, P)};
  if (Name.ends_with("end") || Name == "back")
    P = moved(Cx, P, elementCount(Cx, Of, C) - (Name == "back" ? 1 : 0));
  const auto Arguments = splitObject(Call).second;
  const clang::Expr *Index = Arguments.empty() ? nullptr : Arguments.front();
  const bool IsPure = !Index || isPure(Index);
  if (Index) {
    P = IsPure ? P : pinned(Cx, P);
    P = moved(Cx, P, subscript(Cx, Index));
  }
  if (Call.isGLValue())
    P = promoted(Cx, P);
  if (F.getOverloadedOperator() == OO_Arrow)
    Cx.Refs.forward(Object, &Call);
  else if (IsOperator && IsPure)
    Cx.Refs.extend(Object, &Call, P);
  // A constant valarray may give its element by value.
  return Index && !Call.isGLValue() ? load(Cx, P, Call.getType(), &Call)
                                    : pointingTo(P);
}

/// The storage of the container that has just been read as an argument.
static const Variable *copiedStorage(Context &Cx, const Container &C) {
  if (!C.OwnsStorage || !C.LengthOffset || !C.Element->isArithmeticType())
    return nullptr;
  for (const auto &Earlier : llvm::reverse(Cx.Code.current().Children))
    if (const Access *A = Earlier->as<Access>(); A && !A->At.isVariable())
      return A->At.Var && A->At.Var->Within && A->At.Var->Within->IsStorage
                 ? A->At.Var
                 : nullptr;
  return nullptr;
}

static void reallocate(Context &Cx, const Place &Of, const Container &C,
                       const clang::Expr *E, const Remark &What,
                       const Variable *CopyOf = nullptr) {
  Effect Host;
  if (CopyOf && isObject(Of)) {
    Host.CopiesFrom = CopyOf;
    Host.CopiesTo = storage(Cx, Of, C).Var;
  }
  Host.MayThrow = Cx.File.Text.HasExceptions;
  Host.IsOpaque = Host.MayFree = !isObject(Of) || Of.Var->IsRebound ||
                                 !C.OwnsStorage ||
                                 !valueType(C.Element, Cx.AST).IsPlainData;
  Cx.Code.effect(E, What, Host);
  if (!isObject(Of)) {
    access(Cx, Of, Cx.AST.VoidPtrTy).IsWrite = true;
    return;
  }
  storeLeaf(Cx, storage(Cx, Of, C), {}, Cx.AST.VoidPtrTy).Frees = true;
  if (C.LengthOffset)
    store(Cx, length(Cx, Of, C), {}, Cx.AST.getSizeType());
}

Value newView(Context &Cx, QualType T, const Place &First, const Expr &Count) {
  const Place Own{&temporary(Cx, T.getUnqualifiedType())};
  if (const std::optional<Container> C = containerOf(T)) {
    storeLeaf(Cx, storage(Cx, Own, *C), pointingTo(First), Cx.AST.VoidPtrTy);
    if (C->LengthOffset)
      store(Cx, length(Cx, Own, *C), {Count}, Cx.AST.getSizeType());
  }
  return pointingTo(Own);
}

/// A span of type \p T made from \p Arguments, if they are of a kind that is
/// followed.
static std::optional<Value> view(Context &Cx, QualType T,
                                 ArrayRef<const clang::Expr *> Arguments) {
  if (Arguments.empty())
    return newView(Cx, T, {}, 0);
  const clang::Expr *Source = Arguments.front();
  const QualType From = Source->getType();
  if (const std::optional<Container> C = containerOf(From);
      C && Arguments.size() == 1) {
    const Place Of = place(Cx, Source);
    const Place First = firstElement(Cx, Of, *C);
    return newView(Cx, T, First, elementCount(Cx, Of, *C));
  }
  const auto *Array = Cx.AST.getAsConstantArrayType(From);
  if (!Array && pointeeOf(From).isNull())
    return std::nullopt;
  const Place First = Array ? decayed(Cx, place(Cx, Source), Source)
                            : value(Cx, Source).Pointee;
  if (Arguments.size() == 1)
    return newView(Cx, T, First,
                   Array ? Array->getSExtSize() : Expr::unknown());
  if (Arguments.back()->getType()->isIntegerType())
    return newView(Cx, T, First, subscript(Cx, Arguments.back()));
  const Place End = value(Cx, Arguments.back()).Pointee;
  return newView(Cx, T, First,
                 First.isElement() && First.Var == End.Var &&
                         First.Var->rank() == 1
                     ? End.Subscripts.back() - First.Subscripts.back()
                     : Expr::unknown());
}

Value constructContainer(Context &Cx, const CXXConstructExpr &E,
                         const Container &C) {
  const ArrayRef<const clang::Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const QualType T = E.getType().getUnqualifiedType();
  const Remark What =
      "constructs a " +
      quote(E.getConstructor()->getParent()->getNameAsString()) +
      ", which allocates memory";
  const bool IsView = T.isTriviallyCopyableType(Cx.AST);
  if (const std::optional<Value> View =
          IsView ? view(Cx, T, Arguments) : std::nullopt)
    return *View;
  bool IsPlain = !IsView && valueType(C.Element, Cx.AST).IsPlainData;
  for (const clang::Expr *Argument : Arguments) {
    const QualType From = Argument->getType();
    if (const std::optional<Container> Moved = containerOf(From);
        Moved && Argument->isXValue() && !Moved->IsEmbedded)
      reallocate(Cx, place(Cx, Argument), *Moved, &E, What);
    else if (!isa<CXXDefaultArgExpr>(Argument))
      libraryArgument(Cx, Argument, /*MayWrite=*/false);
    IsPlain &= !From->isRecordType() || containerOf(From) ||
               isSelfContained(From) || isStdComplex(From) ||
               !pointeeOf(From).isNull();
  }
  const Variable *CopyOf =
      E.getConstructor()->isCopyConstructor() ? copiedStorage(Cx, C) : nullptr;
  Effect &Allocates = Cx.Code.throwing(&E, What);
  Allocates.IsOpaque = !IsPlain;
  Allocates.MakesContainer = true;
  Allocates.CopiesFrom = CopyOf;
  return {};
}

std::optional<Value> containerCall(Context &Cx, const CallExpr &Call) {
  const auto [Object, Arguments] = splitObject(Call);
  const FunctionDecl &F = *Call.getDirectCallee();
  if (!Object || !isLibraryCode(F))
    return std::nullopt;
  std::optional<Container> C = containerOf(behindPointer(Object->getType()));
  if (!C)
    C = containerOf(behindPointer(Object->IgnoreImpCasts()->getType()));
  if (!C)
    return std::nullopt;
  if (isContainerQuery(F))
    return containerQuery(Cx, Call, Object, *C);
  const StringRef Name = libraryName(F);
  const QualType T = Call.getType();
  const Place Of = pinned(Cx, objectOf(Cx, Object, Call));
  if (Name == "swap") {
    swapPlaces(Cx, Object, Of, Arguments.front(), Arguments.front()->getType());
    return Value{};
  }
  if (Name == "at") {
    const Place First = pinned(Cx, firstElement(Cx, Of, *C));
    const Place P =
        promoted(Cx, moved(Cx, First, subscript(Cx, Arguments.front())));
    Cx.Code.throwing(&Call, "calls 'at', which may throw; '[]' would not");
    return pointingTo(P);
  }
  if ((Name == "subspan" || Name == "first" || Name == "last") &&
      !Arguments.empty()) {
    const Place First = pinned(Cx, firstElement(Cx, Of, *C));
    const Expr All = elementCount(Cx, Of, *C);
    const Expr Given = subscript(Cx, Arguments.front());
    const bool HasCount =
        Arguments.size() > 1 && !isa<CXXDefaultArgExpr>(Arguments.back());
    if (Name == "subspan")
      return newView(Cx, T, moved(Cx, First, Given),
                     HasCount ? subscript(Cx, Arguments.back()) : All - Given);
    return newView(Cx, T, moved(Cx, First, Name == "last" ? All - Given : 0),
                   Given);
  }

  const Remark What = calls(F);
  bool IsPlain = true;
  for (const clang::Expr *Argument : Arguments) {
    const QualType From = Argument->getType();
    if (const std::optional<Container> Moved = containerOf(From);
        Moved && Argument->isXValue() && !Moved->IsEmbedded)
      reallocate(Cx, place(Cx, Argument), *Moved, &Call, What);
    else
      libraryArgument(Cx, Argument, /*MayWrite=*/false);
    IsPlain &= !From->isRecordType() || containerOf(From) ||
               !pointeeOf(From).isNull() ||
               Cx.AST.hasSameUnqualifiedType(From, C->Element);
  }
  const auto &Method = cast<CXXMethodDecl>(F);
  const bool Reads = Method.isConst();
  if (Reads || C->IsEmbedded) {
    const Place All = allElements(Cx, firstElement(Cx, Of, *C));
    if (Name != "fill")
      access(Cx, All, C->Element, Object);
    if (!Reads)
      access(Cx, All, C->Element, Object).IsWrite = true;
    if (Name != "fill")
      Cx.Code.effect(&Call, What);
  } else {
    reallocate(Cx, Of, *C, &Call, What + ", which may allocate memory",
               Method.isCopyAssignmentOperator() ? copiedStorage(Cx, *C)
                                                 : nullptr);
  }
  // What else it takes or gives may lead anywhere.
  if (!IsPlain ||
      (T->isRecordType() && !containerOf(T) && pointeeOf(T).isNull()))
    Cx.Code.opaque(&Call, What);
  return Call.isGLValue() && containerOf(T) ? pointingTo(Of) : Value{};
}

/// A temporary needs no place, and so `v.end() - 1` is still known to be in
/// `v`.
static Place positionOf(Context &Cx, const clang::Expr *Iterator) {
  const clang::Expr *Bare = Iterator->IgnoreImplicit();
  return value(Cx, Bare->isPRValue() ? Bare : Iterator).Pointee;
}

std::optional<Value> iteratorCall(Context &Cx, const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  auto IsIterator = [](const clang::Expr *E) {
    return E->getType()->isRecordType() && !pointeeOf(E->getType()).isNull();
  };
  const OverloadedOperatorKind Operator = F.getOverloadedOperator();
  if (!Object && F.isOverloadedOperator() && isLibraryCode(F) &&
      Arguments.size() == 2 && llvm::all_of(Arguments, IsIterator)) {
    const Place Left = pinned(Cx, positionOf(Cx, Arguments[0]));
    return comparePointers(Cx, &Call,
                           BinaryOperator::getOverloadedOpcode(Operator), Left,
                           positionOf(Cx, Arguments[1]));
  }
  if (!Object || !IsIterator(Object))
    return std::nullopt;
  const bool Assigns = !cast<CXXMethodDecl>(F).isConst();
  const QualType T = Object->getType().getUnqualifiedType();
  const Place Home = Assigns ? place(Cx, Object) : Place{};
  const Place Old =
      Assigns ? load(Cx, Home, T, Object).Pointee : positionOf(Cx, Object);
  const bool Steps = Operator == OO_PlusPlus || Operator == OO_MinusMinus;
  const bool GoesBack = Operator == OO_Minus || Operator == OO_MinusEqual ||
                        Operator == OO_MinusMinus;
  const Place Kept =
      Assigns || (!Arguments.empty() && !isPure(Arguments.front()))
          ? pinned(Cx, Old)
          : Old;
  const Expr Distance = Steps               ? 1
                        : Arguments.empty() ? 0
                                            : subscript(Cx, Arguments.front());
  const Place New =
      moved(Cx, Assigns ? Old : Kept, GoesBack ? -Distance : Distance);
  if (Assigns) {
    store(Cx, Home, pointingTo(New), T, Object);
    return pointingTo(Call.isGLValue() ? Home : Kept);
  }
  if (libraryName(F) == "base")
    return pointingTo(materialize(Cx, pointingTo(New), Call.getType()));
  return pointingTo(Call.isGLValue() ? promoted(Cx, New) : New);
}

} // namespace looplift::lowering
