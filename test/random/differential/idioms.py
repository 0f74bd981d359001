"""Loops as applications write them, and near misses of each that a kernel must not be made of as it stands."""
from collections.abc import Callable

from .model import Dice, Lines, braced

PRELUDE = """static int *numbers(long count) { return (int *)calloc(count, sizeof(int)); }
static void show_numbers(const int *p, long count) {
  unsigned long hash = 0;
  for (long i = 0; i < count; i++) hash = hash * 31 + (unsigned)p[i];
  printf("%lx\\n", hash);
}
#define REQUIRE(test) do { if (!(test)) { fprintf(stderr, "%s\\n", #test); abort(); } } while (0)"""
PARAMETERS = ("int n, int m, int t, int flag, double *a, double *b, double *work, double *sums, int *list, "
              "const int *first, const int *where, double **rows, int *kept")
ARGUMENTS = "n, m, t, flag, a, b, work, sums, list, first, where, rows, kept"


def _arrays(dice: Dice) -> tuple[str, str]:
    return dice.choice([("a", "b"), ("b", "a")])


def _running_index(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    kind, start = dice.choice(["int", "long", "unsigned", "size_t"]), dice.choice(["0", "t % 2", "flag"])
    margin = dice.randint(1, 2)
    store = dice.choice([f"{to}[at++] = 0.5 * {source}[i * m + j];", f"{{ {to}[at] = {source}[i * m + j]; at += 1; }}",
                         f"{to}[i * m + j] = 0.25 * {source}[at++];", f"{to}[++at] = {source}[i * m + j] + 1;",
                         f"if (flag || j > 2) {to}[at++] = {source}[i * m + j];",
                         f"{{ if (j == 3) continue; {to}[at++] = 0.5 * {source}[i * m + j]; }}"])
    first = f"t % 2 + {margin}" if kind == "int" else margin
    return [f"{kind} at = {start};", "for (int i = 1; i < n; i++)", f"  for (int j = {first}; j < m; j++)",
            f"    {store}", 'printf("%ld\\n", (long)at);']


def _moving_pointers(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    return dice.choice([
        [f"double *p = {to};", f"const double *q = {source};",
         "for (int i = 0; i < n; i++)", "  for (int j = 0; j < m; j++)", "    *p++ = 0.5 * *q++ + 0.125;",
         f'printf("%ld\\n", (long)(p - {to}));'],
        [f"for (double *p = {to}, *end = {to} + n * m; p {dice.choice(['<', '!='])} end; ++p)",
         "  *p = 0.5 * *p + 0.25;"],
        [f"const double *q = {source} + n * m;", "for (int i = 0; i < n * m; i++)", f"  {to}[i] = 0.5 * *--q;"],
        [f"double *p = {to};", "for (int i = 0; i < n; i++, p += m)", "  for (int j = 1; j < m; j++)",
         f"    p[j] = 0.5 * p[j - {dice.randint(0, 1)}] + 0.25;"],
        ["int left = n * m;", f"double *p = {to};", f"const double *q = {source};",
         dice.choice(["while (left--)", "while (left-- > 0)", "while (--left >= 0)"]), "  *p++ = 0.25 * *q++;",
         'printf("%d\\n", left);']])


def _while_loop(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    step = dice.randint(1, 3)
    update = [f"{to}[at] = 0.5 * {dice.choice([source, source, to])}[at{dice.choice(['', ' - 1'])}] + 0.125;"]
    lines = dice.choice([["int at = 1 + t % 2;", *braced("while (at < n * m)", [*update, f"at += {step};"])],
                         ["int at = n * m - 1;", *braced("while (at > 0)", [*update, f"at -= {step};"])],
                         ["int at = 1;", *braced("for (; at < n * m; at++)", update)],
                         ["int at, k;", *braced("for (at = 1, k = 0; at < n * m; at++, k += 2)",
                                                [*update, f"{to}[at] += k % 4;"])]])
    return [*lines, 'printf("%d\\n", at);']


def _flat_counter(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    place = dice.choice(["i * m + j", "j * n + i", "i * m", "j"])
    return braced("for (int at = 0; at < n * (m - 1); at++)",
                  ["const int i = at % n, j = at / n;", f"{to}[{place}] = 0.5 * {source}[i * m + j + 1] + j;"])


def _selection(dice: Dice, cpp: bool) -> Lines:
    source, test = dice.choice("ab"), dice.choice(["<", "<=", ">", ">="])
    value = dice.choice([f"{source}[i * m + j]", f"(double)(int)(4 * {source}[i * m + j])"])
    update = dice.sample(["best = x;", "row = i;", "column = j;"], 3)
    after: Lines = dice.choice([[], [], [], ["kept[i] = row;"], ["if (j == 2) column = -2;"]])
    return [f"double best = {dice.choice(['0.5', '-1e30', '1e30'])};", "int row = -1, column = -1;",
            "for (int i = 0; i < n; i++)",
            *braced("for (int j = 0; j < m; j++)",
                    [f"const double x = {value};",
                     *braced(f"if ({dice.choice(['', 'j != 1 && '])}x {test} best)", update), *after]),
            'printf("%a %d %d\\n", best, row, column);']


def _best_position(dice: Dice, cpp: bool) -> Lines:
    source, test = dice.choice("ab"), dice.choice(["<", "<=", ">", ">="])
    key = dice.choice([f"{source}[@ * m + 1]", f"fabs({source}[@])", "kept[@]", "list[@] % 3", f"{source}[list[@]]"])
    other = dice.choice([key, key, key, key, f"{source}[@ + i]"])
    sides = dice.sample([other.replace("@", "best"), key.replace("@", "i")], 2)
    after: Lines = dice.choice([[], [], [], [], [f"{source}[i] *= 0.5;"]])
    return [f"int best = {dice.choice(['0', 'n - 1', 'n / 2'])};",
            *braced(dice.choice(["for (int i = 0; i < n; i++)", "for (int i = n - 1; i > 0; i--)"]),
                    [f"if ({sides[0]} {test} {sides[1]}) best = i;", *after]),
            'printf("%d\\n", best);']


def _search(dice: Dice, cpp: bool) -> Lines:
    source = dice.choice("ab")
    found: Lines = dice.choice([["hit = i;"], ["hit = i;", f"value = {source}[i];"], ["value = x;"], []])
    before: Lines = dice.choice([[], [], [], [f"{source}[i] *= 0.5;"], ["hit += 2;"]])
    return ["int i, hit = -1;", "double value = 0;",
            *braced(dice.choice(["for (i = 0; i < n * m; i++)", "for (i = n * m - 1; i >= 0; i -= 2)"]),
                    [*before, f"const double x = 0.5 * {source}[i];",
                     *braced(f"if (x > {dice.choice(['0.25', '0.49', '1e9'])})", [*found, "break;"])]),
            'printf("%d %d %a\\n", i, hit, value);']


def _check(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    check = dice.choice([f"if ({to}[i] < -1) exit(1);", f"REQUIRE({to}[i] >= -1);",
                         f'if ({source}[i] < -1) {{ printf("%d %g\\n", i, {source}[i]); abort(); }}',
                         f'if ({source}[i] > 0.97) printf("%d\\n", i);'])
    return braced("for (int i = 0; i < n * m; i++)", [f"{to}[i] = 0.5 * {dice.choice([source, to])}[i] + 0.25;", check])


def _compaction(dice: Dice, cpp: bool) -> Lines:
    source = dice.choice("ab")
    append = dice.choice([["kept[count++] = i;"], ["kept[count] = i;", "count++;"],
                          ["kept[count] = i;", f"{'b' if source == 'a' else 'a'}[count] = {source}[i];", "++count;"],
                          ["kept[count] = count + i;", "count++;"], ["count++;", "kept[count - 1] = i;"]])
    return [f"int count = {dice.choice(['0', 'flag'])};",
            *braced("for (int i = 1; i < n * m; i++)",
                    braced(f"if ({source}[i] > {dice.choice(['0.3', '0.9'])})", append)),
            'printf("%d\\n", count);']


def _few_sums(dice: Dice, cpp: bool) -> Lines:
    term = f"(int)(8 * {dice.choice('ab')}[i])"
    return braced("for (int i = 0; i < n * m; i++)",
                  dice.choice([[f"sums[0] += {term};", "sums[2] += i % 3;"],
                               ["for (int k = 1; k < 4; k++)", f"  sums[k] += k * {term};"],
                               [f"sums[0] += {term};", "sums[1] = sums[0];"]]))


def _work_array(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    name = dice.choice(["work", "work", "line"])
    filled = dice.choice(["0; j < m", "0; j < m", "0; j < m", "i % 2; j < m", "0; j < m - flag"])
    lines = braced("for (int i = 0; i < n; i++)",
                   [f"for (int j = {filled}; j++)", f"  {name}[j] = 0.5 * {source}[i * m + j];",
                    "for (int j = 1; j < m; j++)", f"  {to}[i * m + j] = {name}[j - 1] + {name}[m - j];"])
    return [*(["double line[600] = {0};"] if name == "line" else []), *lines,
            *([f'printf("%a\\n", {name}[0]);'] if dice.chance(0.3) else [])]


def _switched_scalar(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    return ["double rate = 0.25;",
            *braced("for (int i = 0; i < n * m; i++)",
                    [f"if ({dice.choice(['flag', 't > 0', 'n > 4 && !flag', 'i % 3'])}) rate = 0.5 * {source}[i];",
                     f"{to}[i] = rate + 0.125;"]),
            *(['printf("%a\\n", rate);'] if dice.chance(0.5) else [])]


def _sparse(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    entries = dice.choice([
        ["for (int e = first[i]; e < first[i + 1]; e++)", f"  sum += 0.25 * {source}[where[e]];"],
        ["const int *own = where + first[i];", "for (int e = 0; e < first[i + 1] - first[i]; e++)",
         f"  sum += 0.25 * {source}[own[e]];"],
        ["for (int e = 0; e < first[i + 1] - first[i]; e++)",
         f"  sum += 0.25 * rows[i][e] + 0.125 * {source}[where[first[i] + e]];"],
        ["for (int e = 0; e < first[i + 1] - first[i]; e++)", "  sum += 0.125 * (rows[i][e] *= 0.5);"],
        ["const int k = list[i];", f"if ({to}[i] > 0.5) sum = {source}[k];"],
        ["switch (list[i] & 5) {", f"case 0: sum = {source}[list[i]]; break;", "case 1: sum = 0.5;",
         f"case 4: sum += {source}[first[i]]; break;", "default: sum = 0.25;", "}"]])
    return braced("for (int i = 0; i < n; i++)", ["double sum = 0;", *entries, f"{to}[i] = sum;"])


def _index_set(dice: Dice, cpp: bool) -> Lines:
    to, source = _arrays(dice)
    return braced("for (int i = 0; i < n; i++)", dice.choice([
        [f"{to}[list[i]] = 0.5 * {source}[i] + i;"],
        ["const int k = list[i];", f"{to}[k] = 0.5 * {to}[k] + 0.125 * i;"],
        [f"if ({source}[i] > 0.4) {to}[list[i]] = i;"],
        ["for (int e = first[i]; e < first[i + 1] + flag; e++)", f"  {to}[e] = 0.5 * {to}[e] + i;"]]))


def _change_of_indices(dice: Dice, cpp: bool) -> Lines:
    """What an inspection has seen no longer holds."""
    return dice.choice([["if (n > 0) list[t % n] = (list[t % n] + 5) % (n * m);"],
                        ["for (int i = 0; i < n; i++)", "  list[i] = n * m - 1 - list[i];"],
                        braced("if (n > 3)", ["double *held = rows[0];", "rows[0] = rows[3];", "rows[3] = held;"])])


def _iterators(dice: Dice, cpp: bool) -> Lines:
    if not cpp:
        return _moving_pointers(dice, cpp)
    to, source = _arrays(dice)
    return [f"std::vector<double> own({source}, {source} + n * m);",
            *dice.choice([["for (auto it = own.begin(); it != own.end(); ++it)", "  *it = 0.5 * *it + 0.125;"],
                          ["for (auto it = own.begin(), end = own.end(); it < end; it++)", "  *it *= 0.25;"]]),
            f"double *p = {to};", "for (std::vector<double>::const_iterator it = own.begin(); it != own.end(); ++it)",
            "  *p++ = *it;"]


STAGES: list[Callable[[Dice, bool], Lines]] = [
    _running_index, _moving_pointers, _while_loop, _flat_counter, _selection, _best_position, _search, _check,
    _compaction,
    _few_sums, _work_array, _switched_scalar, _sparse, _sparse, _index_set, _change_of_indices, _iterators]


def _run(dice: Dice, index: int) -> Lines:
    """No array is longer than the loops need. Rows 0 and 3 are as long as each other."""
    n, m = dice.choice([(0, 3), (1, 4), (7, 5), (23, 9), (40, 4), (70, 6)])
    return braced("", [
        f"const int n = {n}, m = {m};",
        "double *a = field(n * m, 1), *b = field(n * m, 2), *work = field(m, 3), *sums = (double *)calloc(4, 8);",
        "int *list = numbers(n), *first = numbers(n + 1), *kept = numbers(n * m);",
        f"for (int i = 0; i < n; i++) list[i] = {dice.choice(['i * m + 1', 'n * m - 1 - i', 'i * i % n'])},"
        " first[i + 1] = first[i] + i % 3;",
        "int *where = numbers(first[n]);",
        "double **rows = (double **)malloc(n * sizeof *rows), *pool = field(first[n], 4);",
        "for (int e = 0; e < first[n]; e++) where[e] = e * 7 % (n * m);",
        "for (int i = 0; i < n; i++) rows[i] = pool + first[i];",
        f"solve{index}({ARGUMENTS.replace('t, flag', f'{dice.randint(1, 3)}, {dice.randint(0, 1)}')});",
        "show(a, n * m), show(b, n * m), show(work, m), show(sums, 4), show(pool, first[n]);",
        "show_numbers(list, n), show_numbers(kept, n * m);",
        "free(a), free(b), free(work), free(sums), free(list), free(first), free(kept);",
        "free(where), free(rows), free(pool);"])


def solver(seed: int, index: int, cpp: bool) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"idioms {seed} {index}")
    functions: Lines = []
    step: Lines = []
    for number in range(dice.randint(1, 3)):
        stage = dice.choice(STAGES)(dice, cpp)
        if dice.chance(0.5):
            functions += braced(f"static void stage{index}_{number}({PARAMETERS})", stage)
            step.append(f"stage{index}_{number}({ARGUMENTS});")
        else:
            step += braced("", stage)
    solve = braced(f"static void solve{index}({PARAMETERS.replace('int t,', 'int steps,')})",
                   ["#pragma looplift offload", *braced("for (int t = 0; t < steps; t++)", step)])
    return [*functions, *solve,
            *braced(f"static void run{index}(void)", [line for _ in range(4) for line in _run(dice, index)])]
