"""Configures lit. Run it on build/test/lit, whose site file says where the tools are."""
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats  # type: ignore[import]

config = globals()["config"]
here = Path(__file__).resolve().parent
llvm = Path(config.llvm_bindir)

config.name = "looplift"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(here)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]

# looplift, FileCheck, not, count and split-file are found in PATH. A substitution would also
# rewrite the word in '#pragma looplift'.
config.environment["PATH"] = os.pathsep.join([config.looplift_bindir, str(llvm), config.environment["PATH"]])
config.environment["LC_ALL"] = "C"
config.environment["LOOPLIFT_VERIFY"] = "1"
config.environment["XDG_CACHE_HOME"] = str(Path(config.test_exec_root) / "cache")
# The toolkits that 'tools/dev setup' has installed, wherever a test has its cache.
installed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "looplift"
config.environment["CUDA_PATH"] = str(installed / "cuda")
config.environment["LOOPLIFT"] = str(Path(config.looplift_bindir) / "looplift")
for name in ("HOME", "CUDA_HOME"):  # They lead to the toolkits.
    if name in os.environ:
        config.environment[name] = os.environ[name]
gpusim = [sys.executable, str(here.parent / "gpusim" / "gpusim")]
config.substitutions += [
    ("%{gpusim}", shlex.join(gpusim)),
    # From here on, the shell's programs read Inputs/clock.c for the time.
    ("%{test-clock}", f"%clang -shared -fPIC {shlex.quote(str(here / 'Inputs' / 'clock.c'))} -o %t.clock.so && "
                      "rm -f %t.clock && export TEST_CLOCK=%t.clock LD_PRELOAD=%t.clock.so"),
    ("%{cmake}", shlex.quote(config.cmake)),
    ("%{cpack}", shlex.quote(config.cpack)),
    ("%{source}", shlex.quote(str(here.parents[1]))),
    ("%{build}", shlex.quote(config.looplift_builddir)),
    # Runs a program with its kernel launches logged to standard error.
    ("%{logged}", "env OMP_TARGET_OFFLOAD=MANDATORY LIBOMPTARGET_INFO=16"),
    # The same with its copies logged, and the script that compares two such logs.
    ("%{copies-logged}", "env OMP_TARGET_OFFLOAD=MANDATORY LIBOMPTARGET_INFO=48"),
    ("%{traffic}", shlex.join([sys.executable, str(here / "Inputs" / "traffic.py")])),
    ("%clangxx", shlex.quote(str(llvm / "clang++"))),
    ("%clang", shlex.quote(str(llvm / "clang"))),
    ("%python", shlex.quote(sys.executable)),
    # For tests that put a mock in front of the tools: env "PATH=%t/bin:%{path}" ...
    ("%{path}", config.environment["PATH"]),
    # '%exits 2 COMMAND...' passes if the command exits with exactly that status.
    ("%exits", "sh " + shlex.quote(str(here / "Inputs" / "exits.sh"))),
]

# A test that builds looplift again is cheap only with the objects that this build left in ccache.
if config.shares_objects:
    cache = subprocess.check_output(["ccache", "--get-config", "cache_dir"], text=True).strip()
    # ccache also hashes the locale.
    kept = [f"{name}={value}" for name, value in os.environ.items() if name.startswith(("LANG", "LC_", "CCACHE_"))]
    config.substitutions += [
        ("%{ccache-env}", shlex.join(["env", "-u", "LC_ALL", *kept, f"CCACHE_DIR={cache}"])),
        ("%{werror}", config.werror),
    ]


def builds_for(*options: str, **variables: str) -> bool:
    return not subprocess.run(["looplift", "flags", *options], env={**config.environment, **variables},
                              capture_output=True).returncode


features = {
    "cached-objects": config.shares_objects,
    "ccache": shutil.which("ccache"),
    "dpkg": all(shutil.which(tool) for tool in ("dpkg-deb", "dpkg-shlibdeps", "file")),
    "make": shutil.which("make"),
    "mpi": shutil.which("mpirun") and shutil.which("mpicc"),
    "ninja": shutil.which("ninja"),
    "cuda": builds_for("--target=sm_90"),
    "cuda-in-system": builds_for("--target=sm_90", HOME="/nonexistent", CUDA_HOME="", CUDA_PATH=""),
    "gcc-nvptx": builds_for("--target=sm_90", "--compiler=gcc"),
    "rocm": builds_for("--target=gfx90a"),
    "gcc": shutil.which("gcc") and shutil.which("g++"),
    "gpu": any(os.path.exists(node) for node in ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")),
    "root": os.geteuid() == 0,
}
config.available_features.update(name for name, present in features.items() if present)

config.environment.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OMPI_MCA_btl="self,vader",
                          OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_mpi_yield_when_idle="1")
