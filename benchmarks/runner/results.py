"""Everything that one run measured."""

from dataclasses import dataclass

from .chains import Chains
from .cost import Cost, Scaling
from .inferred import Inferred
from .instruments import Instruments
from .ranks import OnRanks
from .registers import Kernel
from .speed import Speed
from .spellings import Spellings
from .suite import Scale
from .survey import Survey
from .traffic import Traffic


@dataclass(frozen=True)
class Results:
    machine: dict[str, str]
    rounds: int
    quick: bool
    speeds: list[Speed]
    rooflines: dict[Scale, float]
    """Bytes per second of a threaded copy."""
    chains: Chains | None
    busy: dict[int, float]
    """The speed of the demo over serial, by the number of other processes."""
    kernels: list[Kernel]
    traffic: list[Traffic]
    spellings: list[Spellings]
    instruments: Instruments | None
    inspection: float | None
    costs: list[Cost]
    scaling: Scaling | None
    survey: Survey | None
    inferred: list[Inferred]
    ranks: list[OnRanks]
    skipped: dict[str, str]
    """The parts that this machine cannot run, and why."""
