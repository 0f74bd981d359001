"""Compiles each file of runtime/embedded, after those that it needs, as C89 and as C++; and then all at once."""
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[4] / "runtime" / "embedded"
HELPERS = re.findall(r'^HELPER\((\w+), ("[^,)]*")(.*)\)', (FOLDER / "Helpers.def").read_text(), re.M)
NEEDS = {name: re.findall(r"\w+", needs) for name, _, needs in HELPERS}
FLAGS = ["-fsyntax-only", "-fopenmp", "-Wall", "-Wextra", "-Wshadow", "-Werror", f"-I{FOLDER}",
         "-DLOOPLIFT_LAUNCH_COST=1", "-DLOOPLIFT_BYTE_COST=1", "-DLOOPLIFT_GPU_AWARE_MPI=0"]


def closure(name: str) -> set[str]:
    return {name}.union(*map(closure, NEEDS[name]))


def compile_together(name: str, used: set[str], compiler: str, has_mpi: bool) -> None:
    source = "".join(f'#include "{each}.inc"\n' for each in NEEDS if each in used)
    flags = FLAGS
    if "Datatypes" in used:
        if not has_mpi:
            return
        source = "#define OMPI_SKIP_MPICXX\n#include <mpi.h>\n" + source
        flags = flags + subprocess.check_output(["mpicc", "--showme:compile"], text=True).split()
    is_cxx = any('extern "C++"' in (FOLDER / f"{each}.inc").read_text() for each in used)
    for language in [["-xc++", "-std=c++11"], *([] if is_cxx else [["-xc", "-std=c89"]])]:
        if subprocess.run([compiler, *flags, *language, "-"], input=source, text=True).returncode:
            sys.exit(f"{name} does not compile with {language[1]}")


assert {path.stem for path in FOLDER.glob("*.inc")} == set(NEEDS)
for helper, names, _ in HELPERS:
    text = subprocess.check_output([sys.argv[1], "-xc", "-E", "-dD", FOLDER / f"{helper}.inc"], text=True)
    assert set(re.findall(r"\w+", names)) <= set(re.findall(r"\w+", text)), helper
    extra = {"Gains"} if helper == "KeptGains" else set()
    compile_together(helper, closure(helper) | extra, sys.argv[1], "--mpi" in sys.argv)
# No two may define one name, but for the two that are alternatives.
everything = {each for each in NEEDS if "--mpi" in sys.argv or "Datatypes" not in closure(each)} - {"GainsOnCores"}
compile_together("the whole", everything, sys.argv[1], True)
