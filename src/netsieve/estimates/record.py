"""A sample's design as plain values, so that it can be kept beside the sample's file."""

from dataclasses import replace
from typing import Any

import numpy as np

from netsieve.errors import InputError, require_choice, require_count
from netsieve.estimates.corrections import UNDONE_BY
from netsieve.estimates.design import Design, design_of
from netsieve.estimates.stated import stated_design
from netsieve.network import Network
from netsieve.sampling.catalog import parse_sampler
from netsieve.sampling.result import Sample
from netsieve.sampling.seeds import node_numbers


def record_of(sample: Sample) -> dict[str, Any]:
    """How a named sampler drew `sample`. Lists follow `labels`, or hold places in it."""
    design = design_of(sample)
    name, options = sample.spec or (sample.sampler, {})
    lists = {key: getattr(design, key) for key in ("degrees", "visits", "inside", "found_by")}
    return {
        "sampler": name,
        "options": options,
        "seed": sample.seed,
        "sample_links": sample.n_links,
        "sample_interactions": sample.n_interactions if name == "interactions" else None,
        "n_nodes": design.n_nodes,
        "fraction": design.fraction,
        "forced_moves": design.forced_moves,
        "followed": design.followed,
        "labels": list(map(str, design.labels.tolist())),
        **{key: None if values is None else values.tolist() for key, values in lists.items()},
    }


def recorded_design(network: Network, record: Any) -> Design:
    """The design in a record, which must be of this very sample."""
    try:
        labels, degrees, visits = record["labels"], record["degrees"], record["visits"]
        spec = parse_sampler(record["sampler"], **record["options"])
        in_file = set(map(str, network.labels.tolist()))
        has_far_ends = spec.options.get("keep") == "all"
        same_nodes = set(labels) <= in_file if has_far_ends else set(labels) == in_file
        if (
            not same_nodes
            or record["sample_links"] != network.n_links
            or record["sample_interactions"] not in (None, network.n_interactions)
        ):
            raise InputError("it describes another sample")
        followed = [
            require_choice("followed", name, UNDONE_BY) for name in record.get("followed", ())
        ]
        design = stated_design(
            network,
            spec,
            n_nodes=record["n_nodes"],
            fraction=record["fraction"],
            degrees=degrees and dict(zip(labels, degrees, strict=True)),
            visits=visits and [labels[place] for place in visits],
            use_direction=False,
        )
        numbers = node_numbers(design.labels, labels, "it") if degrees else np.empty(0, np.int32)
        places = np.argsort(numbers)
        inside, found_by = record.get("inside"), record.get("found_by")
        return replace(
            design,
            spec=spec,
            followed=tuple(followed),
            inside=np.array(inside, np.int64)[places] if inside else None,
            found_by=numbers[found_by][places] if found_by else None,
            forced_moves=require_count("forced_moves", record["forced_moves"], least=0),
        )
    except (LookupError, TypeError) as error:
        raise InputError(f"it is not the record of a sample ({error!r})") from None
