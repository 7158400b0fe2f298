"""One line on what a method leaves aside, and on the option that would use it."""

from netsieve.io.assembly import Origin
from netsieve.network import Network


def ignored_line(
    network: Network, *, use_direction: bool | None = None, use_weights: bool | None = None
) -> str:
    """What a method that works on `network.graph` or `network.arcs` ignores, or "" for nothing.

    Pass the method's own options, and leave as None those that it does not have.

    >>> from netsieve import as_network
    >>> ignored_line(as_network([(1, 2)], directed=True), use_direction=False)
    'Ignored: direction (--use-direction uses it).'
    """
    recorded, ignored = network.interactions, []
    if network.directed and not use_direction:
        ignored.append("direction" + " (--use-direction uses it)" * (use_direction is False))
    if recorded.weights is not None and not use_weights:
        offered = use_weights is False
        if recorded.may_hold_times():
            ignored.append("the unnamed third column (--columns 1,2,time=3 reads it as times)")
        elif not recorded.weights_declared:
            ignored.append("the unnamed third column" + " (--use-weights uses it)" * offered)
        elif network.signed:
            negative = int((recorded.weights < 0).sum())
            ignored.append(f"weights, and the links of negative weight ({negative:,} in all)")
        else:
            ignored.append("weights" + " (--use-weights uses them)" * offered)
    if isinstance(network.origin, Origin):
        ignored += network.origin.left_out
    sentences = [f"Ignored: {'; '.join(ignored)}."] if ignored else []
    if network.is_projection:
        sentences.append(
            "This is a projection: it links all members of each cast, which makes cliques by "
            "construction (--two-mode studies the casts themselves)."
        )
    return " ".join(sentences)
