"""Compare random regions with their translations, exactly, on the strict device.

A region fails on a wrong result, a crash, a hang, an unmapped access, a mapping left behind, or
when it gets neither a kernel nor a warning. It is then written out as a program of its own, with
its translation and the command that reproduces it. A region depends only on the seed and its
index, and so do its language and its target.
"""
import argparse
import dataclasses
import os
import shlex
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from simulator import SKIPPED, Missing
from strict_device import Failure

from .adoption import AutoChecker
from .checking import AddressChecker, Checker, Sanitizer, Verdict
from .gpu import RotatingChecker, SimulatorChecker
from .instruments import InstrumentChecker
from .program import Program, programs
from .queueing import ChainChecker
from .ranks import RanksChecker, SimulatedRanksChecker
from .solvers import Blocks, Chains, Combined, Hostile, Idioms, Nests, Stencils, Threaded, TimeLoops
from .tuning import TuningChecker

CHECKERS: dict[str, type[Checker]] = {"tune": TuningChecker, "instrument": InstrumentChecker, "auto": AutoChecker,
                                      "mpi": RanksChecker, "simulate": SimulatorChecker, "asan": AddressChecker,
                                      "rotate": RotatingChecker, "queue": ChainChecker,
                                      "simulate-mpi": SimulatedRanksChecker}
KINDS: dict[str, type[Program]] = {"steps": TimeLoops, "nests": Nests, "combined": Combined, "threads": Threaded,
                                   "hostile": Hostile, "idioms": Idioms, "stencils": Stencils, "chains": Chains,
                                   "blocks": Blocks}


class Campaign:
    """Checks programs, and narrows each failure down to one region."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self._args = args
        checker = next((kind for name, kind in CHECKERS.items() if getattr(args, name)), Checker)
        self._checker: Sanitizer | Checker = Sanitizer(folder) if args.sanitize else checker(args.looplift, folder)
        self._kept: Path = args.keep or Path(tempfile.gettempdir()) / f"{folder.name}-failures"

    def check(self, program: Program) -> list[Verdict]:
        verdicts = self._narrow(program)
        return [self._report(program, verdict) if verdict.failure else verdict
                for verdict in verdicts]

    def _attempt(self, program: Program) -> list[Verdict]:
        """Checks once. Keeps the files of a single region that fails, or that was asked for."""
        with tempfile.TemporaryDirectory() as work:
            single = len(program.indices) == 1
            try:
                verdicts = self._checker.check(program, Path(work))
            except Failure as failure:
                if not single:
                    raise
                verdicts = [Verdict(program.indices[0], failure=str(failure))]
            if single and (verdicts[0].failure or self._args.keep and self._args.only is not None):
                shutil.copytree(work, self._kept, dirs_exist_ok=True)
            return verdicts

    def _narrow(self, program: Program) -> list[Verdict]:
        """Halves a program that fails as a whole, until the regions at fault stand alone."""
        try:
            return self._attempt(program)
        except Failure as failure:
            middle = len(program.indices) // 2
            verdicts = (self._narrow(program.only(program.indices[:middle]))
                        + self._narrow(program.only(program.indices[middle:])))
            if not any(verdict.failure for verdict in verdicts):
                verdicts[0] = dataclasses.replace(verdicts[0], failure=str(failure))
            return verdicts

    def _report(self, program: Program, verdict: Verdict) -> Verdict:
        alone = program.only((verdict.index,))
        repeats = alone == program or self._attempt(alone)[0].failure
        shown = alone if repeats else program
        self._kept.mkdir(parents=True, exist_ok=True)
        (self._kept / shown.file_name).write_text(shown.source())
        mode = ["--sanitize"] if self._args.sanitize else ["--looplift", self._args.looplift]
        mode += [f"--{name}" for name in (*CHECKERS, *KINDS) if getattr(self._args, name)]
        selection = ([f"--only={verdict.index}"] if repeats else
                     [f"--first={program.indices[0]}", f"--count={len(program.indices)}"])
        command = shlex.join([sys.argv[0], *mode, f"--seed={program.seed}", *selection])
        lines = [f"region {verdict.index} (--target={program.target}): {verdict.failure}",
                 *([] if repeats else ["  it passed alone: a race, or another region's fault"]),
                 f"  program:   {self._kept / shown.file_name}", f"  reproduce: {command}"]
        print("\n".join(lines), flush=True)
        return verdict


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--looplift", default="build/bin/looplift", metavar="PATH")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="regions to check (default 200)")
    parser.add_argument("--first", type=int, default=0, metavar="INDEX", help="start here")
    parser.add_argument("--only", type=int, metavar="INDEX", help="check this region alone")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="write failing programs here, and that of --only even if it passes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--min-offloaded", type=float, default=0, metavar="PERCENT",
                        help="fail if a smaller share of the regions launches a kernel")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--steps", action="store_true",
                       help="check time loops that are blocked; only those count as launching")
    kinds.add_argument("--stencils", action="store_true",
                       help="with --simulate, check passes of several steps on a GPU; only those count as launching")
    kinds.add_argument("--chains", action="store_true",
                       help="with --queue, check steps of many kinds of loops, from functions in two files")
    kinds.add_argument("--blocks", action="store_true", help="with --mpi, check those steps from one file")
    kinds.add_argument("--nests", action="store_true",
                       help="check nests that are restructured; only those count as launching")
    kinds.add_argument("--combined", action="store_true",
                       help="check fusion, fission and time tiling together and across calls; "
                            "only those count as launching")
    kinds.add_argument("--idioms", action="store_true",
                       help="check running indices, searches, work arrays, sparse rows and their kin")
    kinds.add_argument("--threads", action="store_true", help="check OpenMP programs under --from-omp")
    kinds.add_argument("--hostile", action="store_true",
                       help="check guarded accesses to arrays with nothing to spare, early exits, NaNs and threads")
    checks = parser.add_mutually_exclusive_group()
    checks.add_argument("--tune", action="store_true",
                        help="check variants and the tuner, on one region of each program's worth")
    checks.add_argument("--instrument", action="store_true",
                        help="check instrumented translations, with filling on, and 'looplift check'")
    checks.add_argument("--auto", action="store_true", help="take the regions' pragmas out, and check --auto")
    checks.add_argument("--mpi", action="store_true", help="split the kernels over grids of up to 8 ranks")
    checks.add_argument("--simulate", action="store_true",
                        help="run on the GPU simulator instead, with sm_90 in place of the target cpu")
    checks.add_argument("--rotate", action="store_true", help="the same, with another variant at each launch")
    checks.add_argument("--simulate-mpi", action="store_true", dest="simulate-mpi",
                        help="split the kernels over ranks that each have a simulated GPU")
    checks.add_argument("--queue", action="store_true",
                        help="build with no copies, and run in chains; only those count as launching")
    checks.add_argument("--asan", action="store_true",
                        help="run under AddressSanitizer instead, which also sees what the copies touch")
    checks.add_argument("--sanitize", action="store_true",
                        help="check the generator instead: run the serial programs under GCC's "
                             "address and undefined-behaviour sanitizers")
    args = parser.parse_args()
    if args.only is not None:
        args.first, args.count = args.only, 1
    if args.chains and not args.queue:
        parser.error("--chains needs --queue")
    if args.count < 1 or args.jobs < 1 or args.first < 0:
        parser.error("--count and --jobs must be at least 1, and an index at least 0")
    if not args.sanitize and not shutil.which(args.looplift):
        parser.error(f"cannot run {args.looplift}")
    return args


def _enough_offloaded(verdicts: list[Verdict], minimum: float) -> bool:
    on_host = [str(verdict.index) for verdict in verdicts if not verdict.launched]
    launched = len(verdicts) - len(on_host)
    share = 100 * launched / len(verdicts)
    if on_host:
        print("launched nothing:", *on_host[:20], *(["..."] if on_host[20:] else []))
    print(f"{launched} of {len(verdicts)} regions launched a kernel ({share:.1f}%)")
    if share < minimum:
        print(f"FAILED: at least {minimum:g}% must")
    return share >= minimum


def main() -> int:
    args = _parse_arguments()
    with tempfile.TemporaryDirectory(prefix="looplift-random-") as folder:
        try:
            campaign = Campaign(args, Path(folder))
        except Missing as missing:
            print(f"SKIPPED: {missing}")
            return SKIPPED
        with ThreadPoolExecutor(args.jobs) as pool:
            kind = next((kind for name, kind in KINDS.items() if getattr(args, name)), Program)
            step = kind.PER_PROGRAM if args.tune else 1
            indices = range(args.first, args.first + args.count * step, step)
            batches = pool.map(campaign.check, programs(kind, args.seed, indices))
            verdicts = [verdict for batch in batches for verdict in batch]
    enough = args.sanitize or _enough_offloaded(verdicts, args.min_offloaded)
    failed = sum(verdict.failure is not None for verdict in verdicts)
    print(f"{len(verdicts) - failed} passed, {failed} failed")
    return 0 if enough and not failed else 1
