"""The one network type, and what several methods compute on it."""

from netsieve.network.arcs import Arcs
from netsieve.network.graph import Graph
from netsieve.network.interactions import Interactions
from netsieve.network.labelled import Network, attribute_array, label_array

__all__ = ["Arcs", "Graph", "Interactions", "Network", "attribute_array", "label_array"]
