"""Every table that the count step fills. Their shares of the memory budget add up to 1."""

from saijiki.models.causes.tables import COOCCURRENCES, LINKS, TERMS
from saijiki.models.chains.tables import EVENTS, NOUNS, PAIRS, VERBS

TABLES = (EVENTS, NOUNS, VERBS, PAIRS, COOCCURRENCES, LINKS, TERMS)
