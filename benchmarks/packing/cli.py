"""The command line of benchmarks/pack."""

import argparse
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from runner.catalogue import BENCHMARKS, COPIES, PROGRAMS
from runner.gpu import ARCHITECTURE, find_nvcc
from runner.options import add_shared_options, at_least, find_looplift, output_file
from runner.process import BenchmarkError, progress
from runner.suite import Scale

from .archive import write_archive
from .builder import CPU_TARGET, Builder
from .cases import CASE_GROUPS, find_cases, pack_case
from .libraries import pack_libraries
from .timed import pack_benchmark

FOLDER_NAME = "looplift-pack"
SCRIPTS = Path(__file__).resolve().parent / "scripts"
LIMIT_MEBIBYTES = 60
BEST_PRESET = 9


def main() -> int:
    options = _parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="looplift-pack-") as scratch:
            root = _gather(options, Path(scratch))
            progress("compressing")
            write_archive(root, options.output, options.preset)
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    mebibytes = options.output.stat().st_size / 2**20
    print(f"{options.output}: {mebibytes:.1f} MiB. Unpack it with tar -xf, and run {FOLDER_NAME}/run.")
    if mebibytes < LIMIT_MEBIBYTES:
        return 0
    is_error = options.preset == BEST_PRESET
    print(f"{'error' if is_error else 'warning'}: that is not below {LIMIT_MEBIBYTES} MiB", file=sys.stderr)
    return int(is_error)


def _gather(options: argparse.Namespace, scratch: Path) -> Path:
    """Returns the folder to compress."""
    looplift = find_looplift(options)
    nvcc = None
    if options.target != CPU_TARGET and not (nvcc := find_nvcc()):
        raise BenchmarkError(f"{options.target} needs the CUDA toolkit, and nvcc was not found")
    root = scratch / FOLDER_NAME
    builder = Builder(looplift, options.target, not options.no_variants, nvcc, root, scratch)
    names = options.only or [*PROGRAMS, *CASE_GROUPS]
    benchmarks = [b for b in (*COPIES, *BENCHMARKS)
                  if (b in COPIES or b.name in names) and b.scale is Scale.LARGE and b.precision in options.precision]
    cases = find_cases([group for group in CASE_GROUPS if group in names])

    shutil.copytree(SCRIPTS, root)
    for folder in ("benchmarks", "cases"):
        (root / folder).mkdir()
    with ThreadPoolExecutor(options.jobs) as pool:
        lists = {"benchmarks.txt": list(pool.map(partial(pack_benchmark, builder), benchmarks)),
                 "cases.txt": list(pool.map(partial(pack_case, builder), cases)),
                 "build.txt": [f"{builder.target} {'variants' if builder.variants else 'no-variants'}"]}
    for name, lines in lists.items():
        (root / name).write_text("".join(f"{line}\n" for line in lines))
    built = [*root.glob("benchmarks/*/*"), *root.glob("cases/*")]
    pack_libraries([path for path in built if path.suffix != ".expected"], root)
    return root


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Pack the translated benchmarks, their plain CUDA versions, the test cases and the offload"
        " libraries, with a script that checks, tunes and times them on a machine that has only an NVIDIA driver.",
        epilog=f"Exits with 1 if a build fails, or if at the default preset the archive is not below"
        f" {LIMIT_MEBIBYTES} MiB.")
    parser.add_argument("output", type=output_file, metavar="OUT.tar.xz")
    add_shared_options(parser, [*PROGRAMS, *CASE_GROUPS])
    parser.add_argument("--target", type=_target, default=ARCHITECTURE, metavar="T",
                        help=f"sm_NN, or {CPU_TARGET} for LLVM's CPU offload device (default: {ARCHITECTURE})")
    parser.add_argument("--no-variants", action="store_true", help="leave out the variants, and so the tuning")
    parser.add_argument("--preset", type=int, choices=range(BEST_PRESET + 1), default=BEST_PRESET, metavar="0..9",
                        help=f"xz's effort; 0 takes seconds, for trying (default: {BEST_PRESET}, which takes minutes)")
    parser.add_argument("--jobs", type=at_least(1), default=len(os.sched_getaffinity(0)), metavar="N",
                        help="builds to run at once (default: one for each CPU)")
    return parser.parse_args()


def _target(text: str) -> str:
    if text != CPU_TARGET and not re.fullmatch(r"sm_\d+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is neither sm_NN nor {CPU_TARGET}")
    return text
