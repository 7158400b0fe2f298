"""Groups of nodes: communities, modules and their mixtures."""

from netsieve.groups.assess import AssessedGroup, Assessment, assess_groups
from netsieve.groups.composition import Comparison
from netsieve.groups.extract import NULLS, PROTOCOLS, checked_null, extract_groups
from netsieve.groups.judging.evidence import REAL_EVIDENCE, Judge
from netsieve.groups.paper.published import PublishedSettings
from netsieve.groups.paper.random_graphs import rewire
from netsieve.groups.result import KINDS, Group, Groups, Pair
from netsieve.groups.scoring import score_pair

__all__ = [
    "KINDS",
    "NULLS",
    "PROTOCOLS",
    "REAL_EVIDENCE",
    "AssessedGroup",
    "Assessment",
    "Comparison",
    "Group",
    "Groups",
    "Judge",
    "Pair",
    "PublishedSettings",
    "assess_groups",
    "checked_null",
    "extract_groups",
    "rewire",
    "score_pair",
]
