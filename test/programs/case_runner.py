"""Check looplift against whole programs.

Each case is built twice, as written and as translated, and both must print the same. The
translated program runs on the strict device: a kernel that touches unmapped memory fails, and so
does a mapping left behind at exit.

Header lines of a case:
  // options: ...     options for looplift
  // flags: ...       compiler flags
  // ranks: N ...     run on so many MPI ranks; with the option --mpi, the original stays serial
  // tolerance: X     relative, for printed numbers (default 1e-9)
  // keeps: TEXT      text that the translated source must hold
  // warns: TEXT      text that a warning or one of its notes must hold
  // expect: error    translation fails, with a located error and no output file
  // expect: warning  a loop stays on the host with a located warning; nothing may launch,
                      unless the case also expects launches
  // expect: NAME>=N NAME<=N ...   launches, collapse (the deepest), to_device, from_device (bytes)

A case must expect an error, a warning or launches, since copying the file would pass any other.
A byte limit allows 1 KiB more, for scalars and pointers, and is for all ranks of the first run
together. With --target, loops may be restructured, so one launch is enough and collapse and keeps are waived.

A GPU toolchain that this machine lacks is skipped, visibly. Exit status: 0 all passed; 1 a case failed;
77 nothing was left to do.
"""
import argparse
import dataclasses
import math
import os
import re
import shlex
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import strict_device
from simulator import SKIPPED, Missing, Simulator, gpu_flags
from strict_device import Failure, call, clang_for, gcc_for, must

CASES = Path(__file__).resolve().parent / "cases"
# For --link: the target, and whether GCC builds for it.
LINKS = {"gfx90a": ("gfx90a", False), "gfx942": ("gfx942", False), "gcc-nvptx": ("sm_90", True)}
SLACK_BYTES = 1024
SMALL_CHAINS = ["-DLOOPLIFT_CHAIN_BYTES=0", "-DLOOPLIFT_TILE_BYTES=8000", "-DLOOPLIFT_STRIP_BYTES=64"]


@dataclass(frozen=True)
class Limit:
    """A bound on one figure of a run, such as launches>=4."""

    figure: str
    relation: str
    value: int

    @staticmethod
    def parse(text: str) -> "Limit":
        parts = re.fullmatch(
            r"(launches|collapse|to_device|from_device)([<>]=)(\d+(?:[*+]\d+)*)", text)
        if not parts:
            raise Failure(f"cannot read the expectation '{text}'")
        value = sum(math.prod(map(int, term.split("*"))) for term in parts[3].split("+"))
        slack = SLACK_BYTES if parts[1].endswith("_device") and parts[2] == "<=" else 0
        return Limit(parts[1], parts[2], value + slack)

    def check(self, figures: dict[str, int]) -> None:
        found = figures[self.figure]
        if found < self.value if self.relation == ">=" else found > self.value:
            raise Failure(f"{self.figure} is {found}, expected {self.relation} {self.value}")


class Case:
    """One program, and what its header asks for."""

    def __init__(self, path: Path) -> None:
        text = path.read_text(errors="replace")

        def header(key: str) -> list[str]:
            return re.findall(rf"^// {key}: *(.*?)\s*$", text, re.M)

        self.path = path
        self.options = shlex.split(" ".join(header("options")))
        self.flags = [*shlex.split(" ".join(header("flags"))), f"-I{CASES}", f"-I{path.parent}"]
        self.ranks = [int(word) for word in " ".join(header("ranks")).split()]
        if self.ranks:
            self.flags += ["-DOMPI_SKIP_MPICXX", *strict_device.mpi_flags("compile")]
        self.tolerance = float((header("tolerance") or ["1e-9"])[0])
        self.keeps = header("keeps")
        self.warns = header("warns")
        expected = " ".join(header("expect")).split()
        self.expects_error = "error" in expected
        self.expects_warning = "warning" in expected
        self.limits = [Limit.parse(word) for word in expected if word not in ("error", "warning")]
        if any(limit.figure == "launches" and limit.relation == ">=" and limit.value > 0
               for limit in self.limits):
            return
        if not (self.expects_error or self.expects_warning):
            raise Failure("the header expects no error, no warning and no launch")
        self.limits.append(Limit("launches", "<=", 0))

    def limits_for(self, target: str | None) -> list[Limit]:
        if not target:
            return self.limits
        return [dataclasses.replace(limit, value=1)
                if (limit.figure, limit.relation) == ("launches", ">=") else limit
                for limit in self.limits if limit.figure != "collapse"]


def same_word(want: str, got: str, tolerance: float) -> bool:
    try:
        return want == got or math.isclose(float(want), float(got), rel_tol=tolerance)
    except ValueError:
        return False


def compare(stage: str, want: str, got: str, tolerance: float) -> None:
    if not want.split():
        raise Failure("the case prints nothing")
    if len(want.split()) != len(got.split()):
        raise Failure(f"WRONG RESULT {stage}: the output has another length")
    for wanted, found in zip(want.splitlines(), got.splitlines()):
        if not all(same_word(a, b, tolerance) for a, b in zip(wanted.split(), found.split())):
            raise Failure(f"WRONG RESULT {stage}: '{found}', expected '{wanted}'")


def check_warnings(case: Case, diagnostics: str) -> None:
    if case.expects_warning and not strict_device.warnings(diagnostics):
        raise Failure("expected a located warning")
    # Only the messages count: the source lines that they quote would match too easily.
    messages = re.findall(r":\d+:\d+: (?:warning|note): (.*)", diagnostics)
    for text in case.warns:
        if not any(text in message for message in messages):
            raise Failure(f"no warning or note says '{text}'")


def check_activity(limits: list[Limit], source: str, log: str) -> None:
    code = re.sub(r"//.*|#pragma looplift.*", "", source)
    figures = dataclasses.asdict(strict_device.activity(log))
    figures["collapse"] = max(map(int, re.findall(r"collapse\((\d+)\)", code)), default=1)
    for limit in [*limits, Limit("left_mapped", "<=", 0)]:
        limit.check(figures)


def check_variants(source: str, log: str) -> None:
    """Each kernel that the tuner could choose has to have run. A GPU runs a bare one in place of its standard twin."""
    launched = set(map(int, re.findall(r"Launching kernel \S+_l(\d+)", log)))
    lines = source.split("\n")
    first = next(number for number, line in enumerate(lines, 1) if "= looplift_try.teams" in line)
    for number, line in enumerate(lines[first:], first + 1):
        is_kernel = re.match(r"\s*#pragma omp target(?! (enter|exit|update|data|teams ompx_bare)\b)", line)
        is_beside_bare = [each.strip() for each in lines[number - 4:number - 1]] == ["else", "#endif", "{"]
        if is_kernel and not is_beside_bare and number not in launched:
            raise Failure(f"the variant at line {number} was never launched: {line.strip()}")


def without_copies(compiler: str) -> list[str]:
    return ["-fopenmp", *([] if "clang" in compiler else ["-foffload=disable"])]


def check(case: Case, args: argparse.Namespace, device: list[str], work: Path) -> None:
    output = work / case.path.name
    target = [f"--target={args.target}"] if args.target else []
    options = [*case.options, *target, *(["--instrument"] if args.instrument else []),
               *(["--variants"] if args.variants else [])]
    translate = [args.looplift, *options, case.path, "-o", output, "--", *case.flags]
    if case.expects_error:
        done = call(translate)
        if done.status != 1 or output.exists() or not re.search(r":\d+:\d+: error: ", done.stderr):
            raise Failure("expected exit 1, a located error and no output file")
        return
    check_warnings(case, must("translate", translate).stderr)
    source = output.read_text(errors="replace")
    for kept in [] if args.target or args.instrument else case.keeps:
        if kept not in re.sub(r"^// keeps:.*", "", source, flags=re.M):
            raise Failure(f"the translated source lacks '{kept}'")

    limits = case.limits_for(args.target)
    splits = "--mpi" in case.options
    launcher, *others = [strict_device.mpirun(ranks) for ranks in case.ranks] or [[]]

    def build(stage: str, compiler: str, file: Path, flags: list[str]) -> Path:
        program = work / "program"
        libraries = (strict_device.runtime_flags(args.looplift, "--mpi") if splits and file == output
                     else [*args.runtime, *(strict_device.mpi_flags("link") if case.ranks else [])])
        must(f"build {stage}", [compiler, "-O2", *case.flags, file, *flags, *libraries, "-lm", "-o", program])
        return program

    clang = clang_for(case.path)
    for name, flags in args.links.items():
        build(f"for {name}", gcc_for(case.path) if LINKS[name][1] else clang, output, flags)
    if args.no_run:
        return
    want = must("run the original",
                [*([] if splits else launcher), build("the original", clang, case.path, [])]).stdout
    if args.simulator and (args.target or "--target=cpu" not in case.options):
        # This MPI cannot read a GPU's memory, so such a case copies through the host.
        copies = "--gpu-aware-mpi" in case.options
        program = build("for the simulator", clang, output,
                        [*args.simulator.flags, *(["-DLOOPLIFT_GPU_AWARE_MPI=0"] if copies else [])])
        got = must("run on the simulator", [*launcher, program],
                   {**args.simulator.environment, **({"LOOPLIFT_TUNE": "rotate"} if args.variants else {})})
        compare("on the simulator", want, got.stdout, case.tolerance)
        check_activity([limit for limit in limits if not (copies and limit.figure.endswith("_device"))],
                       source, got.stderr)
        if args.variants:
            check_variants(source, got.stderr)
            return
    program = build("for the device", clang, output, device)
    got = must("run on the device", [*launcher, program],
               {**strict_device.ENVIRONMENT, **strict_device.instruments(work)})
    compare("on the device", want, got.stdout, case.tolerance)
    check_activity(limits, source, got.stderr)
    for other in others:
        stage = f"on {other[-1]} ranks"
        compare(stage, want, must(f"run {stage}", [*other, program], strict_device.ENVIRONMENT).stdout, case.tolerance)
    if args.instrument and not case.ranks:
        strict_device.check_trace(work, got.stderr)
        must("check", [args.looplift, "check", *case.options, "--target=cpu", f"--rtol={case.tolerance}",
                       case.path, "--", *case.flags])
    if args.queue and "looplift_may_queue" in source:
        for compiler in (clang, gcc_for(case.path)):
            stage = f"in chains with {compiler}"
            program = build(stage, compiler, output, [*without_copies(compiler), *SMALL_CHAINS])
            compare(stage, want, must(f"run {stage}", [*launcher, program], {"OMP_WAIT_POLICY": "passive"}).stdout,
                    case.tolerance)
    if args.gcc:
        program = build("with GCC", gcc_for(case.path), output, without_copies(gcc_for(case.path)))
        compare("with GCC", want, must("run GCC's build", [*launcher, program]).stdout, case.tolerance)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[CASES],
                        help="cases, or folders of them")
    parser.add_argument("--looplift", default="build/bin/looplift")
    parser.add_argument("--target", help="translate for this target, such as cpu or sm_90")
    parser.add_argument("--gcc", action="store_true",
                        help="also build and run each translation with GCC")
    parser.add_argument("--queue", action="store_true",
                        help="also build with no copies, and run what can be queued in chains of small tiles")
    parser.add_argument("--simulate", action="store_true",
                        help="also run each translation's sm_90 code on the GPU simulator")
    parser.add_argument("--variants", action="store_true",
                        help="run only on the simulator, with each of the tuner's variants in turn;\n"
                             "a case has to launch each kernel as often as it has variants")
    parser.add_argument("--link", action="append", default=[], choices=LINKS,
                        help="also link each translation for this GPU toolchain")
    parser.add_argument("--no-run", action="store_true", help="with --link: only translate and link")
    parser.add_argument("--instrument", action="store_true",
                        help="translate with that option, run with a trace, and pass 'looplift check'")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    args = parser.parse_args()
    if args.no_run and (args.gcc or args.simulate or args.variants or not args.link):
        parser.error("--no-run needs --link, and excludes all that runs")
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    for path in args.paths:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return args


def find_toolchains(args: argparse.Namespace) -> None:
    args.simulator, args.links = None, {}
    try:
        if args.simulate or args.variants:
            args.simulator = Simulator.find(args.looplift)
    except Missing as missing:
        print(f"SKIPPED: the simulator: {missing}")
    for name in args.link:
        target, is_gcc = LINKS[name]
        try:
            args.links[name] = gpu_flags(args.looplift, target, *(["--compiler=gcc"] if is_gcc else []))
        except Missing as missing:
            print(f"SKIPPED: {name}: {missing}")


def main() -> int:
    args = parse_arguments()
    find_toolchains(args)
    if args.no_run and not args.links or args.variants and not args.simulator:
        return SKIPPED
    args.runtime = strict_device.runtime_flags(args.looplift) if args.instrument or args.variants else []
    files = [file.resolve() for path in args.paths
             for file in ([path] if path.is_file() else path.rglob("*"))]
    cases = sorted(file for file in files if file.suffix in (".c", ".cpp"))
    if not shutil.which("mpirun"):
        print("SKIPPED: the cases in mpi/ need Open MPI, and mpirun was not found")
        cases = [file for file in cases if file.parent.name != "mpi"]

    def passes(path: Path) -> bool:
        with tempfile.TemporaryDirectory() as work:
            try:
                check(Case(path), args, device, Path(work))
            except (Failure, OSError) as failure:
                print(f"{path.parent.name}/{path.name}: {failure}", flush=True)
                return False
        return True

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        device = strict_device.build(Path(folder))
        passed = sum(pool.map(passes, cases))
    print(f"{passed} passed, {len(cases) - passed} failed")
    return 0 if cases and passed == len(cases) else 1
