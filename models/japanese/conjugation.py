"""Puts a verb in plain form into its causative, passive, potential and negative forms."""

from typing import NamedTuple

_ENDINGS = "うくぐすつぬぶむる"
_A_ROW = dict(zip(_ENDINGS, "わかがさたなばまら", strict=True))
_E_ROW = dict(zip(_ENDINGS, "えけげせてねべめれ", strict=True))
_ICHIDAN = "下一段"


class Verb(NamedTuple):
    plain: str
    conjugation: str  # Sudachi's conjugation type: 五段-カ行, 下一段-マ行, サ行変格

    @property
    def is_godan(self) -> bool:
        return "五段" in self.conjugation or "四段" in self.conjugation

    @property
    def is_suru(self) -> bool:
        return "サ行変格" in self.conjugation and self.plain.endswith(("する", "為る"))

    def causative(self) -> "Verb":
        return self._derive("せる", "させる", "させる")

    def passive(self) -> "Verb":
        return self._derive("れる", "られる", "される")

    def potential(self) -> "Verb":
        if self.is_godan:
            return Verb(self.plain[:-1] + _E_ROW.get(self.plain[-1], "れ") + "る", _ICHIDAN)
        return self._derive("", "られる", "せる" if self._is_fused else "できる")

    def negative(self) -> str:
        if self.plain in ("ある", "有る", "在る"):
            return "ない"
        return self._derive("ない", "ない", "さない" if self._is_fused else "しない").plain

    @property
    def _is_fused(self) -> bool:
        """愛する and its like conjugate as 愛す."""
        return self.plain[:-2] in tuple("愛訳略適属託害課介要有期")

    def _derive(self, godan: str, ichidan: str, suru: str) -> "Verb":
        stem, ending = self.plain[:-1], self.plain[-1:]
        if self.is_godan:
            return Verb(stem + _A_ROW.get(ending, "わ") + godan, _ICHIDAN)
        if self.is_suru:
            return Verb(stem[:-1] + suru, _ICHIDAN)
        if stem.endswith("ず") and "サ行変格" in self.conjugation:
            stem = stem[:-1] + "じ"
        elif stem.endswith("く") and "カ行変格" in self.conjugation:
            stem = stem[:-1] + "こ"
        return Verb(stem + ichidan, _ICHIDAN)
