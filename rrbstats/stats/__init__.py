"""Statistics on plain arrays: tests, intervals, power, change points and speed-up arithmetic."""

from .multiple import holm
from .power import detectable_change, power_to_detect, runs_needed
from .ranks import mann_whitney, signed_rank
from .results import Outcome
from .sequential import sequential_t
from .speedup import chain, compound, overhead, rate_gain, time_cut
from .steady import SteadyState, steady_state
from .student import optcarrot, paired_t, welch_t

__all__ = [
    "Outcome",
    "SteadyState",
    "chain",
    "compound",
    "detectable_change",
    "holm",
    "mann_whitney",
    "optcarrot",
    "overhead",
    "paired_t",
    "power_to_detect",
    "rate_gain",
    "runs_needed",
    "sequential_t",
    "signed_rank",
    "steady_state",
    "time_cut",
    "welch_t",
]
