"""Which particles each verb takes, as counted by tools/count_frames.py: 会う takes に, and never を."""

from functools import cache
from pathlib import Path

FRAMES_PATH = Path(__file__).parent / "data" / "frames.tsv"
SHARES = (0.03, 0.1, 0.25, 0.5)  # of a verb's clauses; a particle's level is 1, plus 1 for each that it reaches
LEVEL_BITS = 3


@cache
def frames() -> dict[str, int]:
    """By the verb's normalised form, or its サ変 noun's: the level of particle p is octal digit p, from the right."""
    rows = (line.split("\t") for line in FRAMES_PATH.read_text(encoding="utf-8").splitlines())
    return {verb: int(levels, 1 << LEVEL_BITS) for verb, levels in rows}
