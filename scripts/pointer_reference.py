"""Writes the values that tests/test_pointer_reference.c holds the recurrent networks to.

Run it from the repository's root, with bench/policy/requirements.txt installed:

    python -m scripts.pointer_reference
"""

from pathlib import Path

import torch

from bench.policy import recurrent
from bench.policy.pomo import Instances
from bench.policy.recurrent import ACTOR, ATTENTION, POINTER, SEQ2SEQ, Network
from scripts import reference
from scripts.reference import Json, rounded

OUTPUT = Path("tests/pointer_reference.json")
WIDTH, INSTANCES, STOPS = 16, 2, 7
BEAMS = (1, 3, 8)
# One instance's answer ends before the other's.
HULL_LENGTHS = (4, 6)
SPELLER_SPREAD, ACTOR_SPREAD = 1.0, 0.4
# A beam runs on weights this much larger, or it would end at once. Their gradients are too chaotic
# to compare in single floats.
BEAM_GAIN = 2.5


def supervised(network: Network, instances: Instances, tour: bool) -> Json:
    lengths = (STOPS,) * INSTANCES if tour else HULL_LENGTHS
    answers = [torch.randperm(STOPS)[:length].tolist() for length in lengths]
    targets = recurrent.targets_of(answers, tour=tour)
    loss = recurrent.supervised_loss(network, instances.points, targets)
    loss.backward()
    network.load({name: BEAM_GAIN * values for name, values in network.export().items()})
    beams = [
        {
            "width": width,
            "answers": recurrent.search_beam(network, instances.points, width, tour=tour),
        }
        for width in BEAMS
    ]
    return {"answers": answers, "loss": rounded(loss)[0], "beams": beams}


def reinforced(network: Network, instances: Instances) -> Json:
    """The loss that Wayfare reports is the sum of the instances' mean lengths."""
    loss, walk = recurrent.critic_loss(network, instances, instances.every_start())
    loss.backward()
    return {
        "paths": walk.closed_paths().flatten(0, 1).tolist(),
        "loss": rounded(walk.lengths().mean(1).sum())[0],
    }


def network_case(problem: str, network: Network) -> Json:
    acts = network.variant == ACTOR
    spread = ACTOR_SPREAD if acts else SPELLER_SPREAD
    shapes = {name: tuple(values.shape) for name, values in network.export().items()}
    tensors = [reference.describe_tensor(*each, 0, spread) for each in shapes.items()]
    network.load(reference.draw_weights(tensors, shapes))
    instances = Instances(torch.rand(INSTANCES, STOPS, 2).round(decimals=3))
    case = (
        reinforced(network, instances) if acts else supervised(network, instances, problem == "tsp")
    )
    reference.add_slopes(tensors, [*network.export(gradients=True).values()])
    given = {"settings": network.settings(problem), "points": rounded(instances.points)}
    return given | case | {"tensors": tensors}


def main() -> None:
    reference.begin()
    networks = [
        ("hull", Network(SEQ2SEQ, WIDTH, STOPS)),
        ("hull", Network(ATTENTION, WIDTH, STOPS)),
        ("hull", Network(POINTER, WIDTH)),
        ("tsp", Network(ATTENTION, WIDTH, STOPS)),
        ("tsp", Network(POINTER, WIDTH)),
        ("tsp", Network(ACTOR, WIDTH)),
        ("tsp", Network(ACTOR, WIDTH, shortcut=True)),
    ]
    reference.write(OUTPUT, {"networks": [network_case(*each) for each in networks]})


if __name__ == "__main__":
    main()
