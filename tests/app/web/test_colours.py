import re
from itertools import combinations

import numpy as np
import pytest

from saijiki.models.seasons import SEASONS
from saijiki.web.dashboard import STATIC

THEME = (STATIC / "styles" / "theme.css").read_text("utf-8")
# Machado, Oliveira and Fernandes (2009), at full severity, in linear RGB.
SIGHTS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def colour(name, scheme, after=""):
    """In linear RGB."""
    found = re.search(rf"{after}.*?--{name}: light-dark\(#(?P<light>\w+), #(?P<dark>\w+)\)", THEME, re.DOTALL)
    channels = np.array(list(bytes.fromhex(found[scheme]))) / 255
    return np.where(channels > 0.04045, ((channels + 0.055) / 1.055) ** 2.4, channels / 12.92)


def cielab(rgb):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(rgb, 0, 1) / TO_XYZ.sum(1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("sight", SIGHTS)
def test_the_seasons_colours_stay_apart(scheme, sight):
    seen = [cielab(SIGHTS[sight] @ colour("tint", scheme, season)) for season in SEASONS]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 15


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_of_wcag_aa(scheme):
    inks = [colour(name, scheme) for name in ("ink", "faint", "seal")] + [colour("tone", scheme, s) for s in SEASONS]
    for ink in inks:
        darker, lighter = sorted(TO_XYZ[1] @ rgb + 0.05 for rgb in (ink, colour("paper", scheme)))
        assert lighter / darker >= 4.5
