"""The choices that hold for a whole region: its arrays, where they live, and its idioms."""
from .calls import constant_sizes
from .containers import Grid, RowPointers, Vector, VectorRows, View
from .layouts import Flat, Horner, Layout, Nested
from .model import Array, Dice, Idiom, Setting, Storage

# The share of regions that draw idioms, in C and in C++. The others are plain.
_IDIOMATIC_SHARE = {False: 0.3, True: 0.65}


def _idioms(dice: Dice, cpp: bool, exact: bool) -> frozenset[Idiom]:
    if not dice.chance(_IDIOMATIC_SHARE[cpp]):
        return frozenset()
    chances = {Idiom.CONTAINERS: 0.8 if cpp else 0.4, Idiom.MEMBERS: 0.35 if cpp else 0.5,
               Idiom.TEMPLATE: 0.25 * cpp, Idiom.GETTERS: 0.3, Idiom.TILES: 0.2,
               Idiom.INDIRECTION: 0.35 * (not exact), Idiom.OFFSET_TABLES: 0.2 * (not exact)}
    return frozenset(idiom for idiom, chance in chances.items() if dice.chance(chance))


def _plain_layout(dice: Dice, index: int, cpp: bool, rank: int) -> Layout:
    def nested(height: str, width: str) -> Nested:
        return Nested(rank, tuple([height, width][3 - rank:]))

    flat = Flat(rank, rank > 1 and dice.chance(0.25), dereferenced=dice.chance(0.15))
    return dice.weighted([(3, nested(*constant_sizes(index))),
                          (0 if cpp else 3, nested("height", "width")),
                          (4, flat),
                          (1.5 * (rank == 3), Horner(rank))])


def _container(dice: Dice, plain: Layout, cpp: bool, exact: bool) -> Layout:
    """An exact region has no copies or tables, which would reach beyond what it accesses."""
    rank, accessor = plain.rank, dice.choice(["", "", ".at"])
    owning, rows = cpp and not exact, rank > 1 and not exact
    return dice.weighted([(0.3, plain),
                          (owning * (5 if rank == 1 else 2), Vector(rank, dereferenced=dice.chance(0.1))),
                          (3 * owning, Grid(rank, accessor=accessor)),
                          (2 * cpp, View(rank, accessor=accessor)),
                          (2 * (owning and rows), VectorRows(rank)),
                          (2 * rows, RowPointers(rank))])


def _storage(dice: Dice, layout: Layout, exact: bool, members: bool) -> Storage:
    nested = isinstance(layout, Nested)
    if isinstance(layout, Nested) and "width" in layout.sizes:
        return Storage.PARAMETER
    return dice.weighted([(10, Storage.PARAMETER), (1, Storage.GLOBAL),
                          (3 * (nested and not exact), Storage.GLOBAL_ARRAY),
                          (50 * members, Storage.MEMBER)])


def choose(dice: Dice, index: int, cpp: bool) -> Setting:
    depth = dice.weighted([(4, 1), (4, 2), (2, 3)])
    exact = dice.chance(0.2)
    idioms = _idioms(dice, cpp, exact)
    idioms |= {Idiom.CALLS} if dice.chance(0.4) else set()
    members = Idiom.MEMBERS in idioms
    owner = dice.weighted([(2, "state->"), (cpp, "this->"), (2 * cpp, "")]) if members else None

    def layout_of(rank: int) -> Layout:
        plain = _plain_layout(dice, index, cpp, rank)
        return _container(dice, plain, cpp, exact) if Idiom.CONTAINERS in idioms else plain

    def named(stem: str, storage: Storage) -> str:
        if storage == Storage.MEMBER:
            return f"{owner}{stem}_"
        return stem if storage == Storage.PARAMETER else f"{stem}_{index}"

    usual = layout_of(depth)
    arrays = []
    for number in range(dice.randint(2, 4)):
        layout = layout_of(dice.randint(1, depth)) if number > 0 and dice.chance(0.35) else usual
        storage = _storage(dice, layout, exact, members)
        arrays.append(Array(number, named("abcd"[number], storage), layout, storage))
    homes = tuple(dice.weighted([(9, Storage.PARAMETER), (1, Storage.GLOBAL),
                                 (15 * members, Storage.MEMBER)]) for _ in "nml")
    sizes = tuple(named(size, home) for size, home in zip("nml", homes))
    element = dice.weighted([(7, "double"), (2, "float"), (1, "int")])
    return Setting(index, cpp, element, tuple(arrays), sizes, homes, depth, exact, idioms, owner)
