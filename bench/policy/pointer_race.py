"""The actor's and the Pointer Network's turns, at their published widths."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from bench.policy import names, pomo, recurrent
from bench.policy.library import Library, Model
from bench.policy.pomo import Instances, Walk
from bench.policy.race import Entrant, Turn, best_of, clock, copies, draw_instance, verify
from bench.policy.recurrent import Actor, Network
from bench.training import MODELS

STOPS, ACTOR_WIDTH, POINTER_WIDTH, BEAM = 50, 128, 256, 8
STARTS, ATTEMPTS = 32, 40
# Of Wayfare's training. The batch is the published one.
STEPS, BATCH = 3, 128
BATCHES = {
    names.ALONE: (1,),
    names.TOGETHER: (4, 8, 16, 32, 64, 128),
    names.SAMPLE: (32, 64, 128, 256, 512),
    names.TRAIN: (8, 16, 32, 64, 128),
}

# For each task: PyTorch's turn with a batch, and Wayfare's with a model.
Tasks = dict[str, tuple[Callable[[int], Turn], Callable[[Model], Turn]]]


def wayfare_trains(loss: str, model: Model) -> Turn:
    stage = {"loss": loss, "stops": STOPS, "optimiser": "adamw", "rate": 1e-4}
    seconds, figure = model.train(stage, STEPS, BATCH, 1)
    if not 0 < figure < math.inf:
        raise RuntimeError(f"the {loss} loss came to {figure}")
    return Turn(seconds, STEPS * BATCH, figure)


def torch_decides(network: Network, instance: Instances, batch: int) -> Turn:
    instances = copies(instance, batch)
    with torch.inference_mode():
        start, walk = clock(), Walk(instances, instances.every_start()[:, :1])
        actor = Actor(network, walk)
        pomo.roll_out(walk, lambda walk: actor.logits(walk).argmax(2)).lengths()
        return Turn(clock() - start, batch, best_of(instance, walk))


def torch_samples(network: Network, instance: Instances, batch: int) -> Turn:
    """The encoder is not timed, since a long search needs it only once."""
    with torch.inference_mode():
        walk = Walk(instance, torch.randint(STOPS, (1, batch)))
        actor, start = Actor(network, walk), clock()
        pomo.roll_out(walk, lambda walk: pomo.draw_nodes(actor.logits(walk).softmax(2)))
        walk.lengths().min()
        return Turn(clock() - start, batch, best_of(instance, walk))


def torch_reinforces(network: Network, batch: int) -> Turn:
    instances = Instances.draw(batch, STOPS)
    network.zero_grad()
    start = clock()
    loss, walk = recurrent.critic_loss(network, instances, torch.randint(STOPS, (batch, 1)))
    loss.backward()
    return Turn(clock() - start, batch, best_of(instances, walk))


def wayfare_solves(
    instance: Instances, search: str, attempts: int, starts: int, model: Model
) -> Turn:
    start = clock()
    path, cost = model.solve(instance, search, attempts, 1, starts)
    return Turn(clock() - start, attempts * starts, verify(instance, path, cost))


def actor_tasks(network: Network, instance: Instances) -> Tasks:
    greedy = (
        partial(torch_decides, network, instance),
        partial(wayfare_solves, instance, names.GREEDY, 1, 1),
    )
    return {
        names.ALONE: greedy,
        names.TOGETHER: greedy,
        names.SAMPLE: (
            partial(torch_samples, network, instance),
            partial(wayfare_solves, instance, names.SAMPLE, ATTEMPTS, STARTS),
        ),
        names.TRAIN: (partial(torch_reinforces, network), partial(wayfare_trains, "critic")),
    }


def read_weights(path: Path) -> pomo.Weights:
    """From safetensors of single floats."""
    content = bytearray(path.read_bytes())
    begin = 8 + int.from_bytes(content[:8], "little")
    return {
        name: torch.frombuffer(
            content,
            dtype=torch.float32,
            count=math.prod(tensor["shape"]),
            offset=begin + tensor["data_offsets"][0],
        ).view(tensor["shape"])
        for name, tensor in json.loads(content[8:begin]).items()
        if name != "__metadata__"
    }


def widened_hull_network() -> Network:
    """The shipped weights among zeros. They cost what any weights of that width do, and their beam
    ends where a hull does, which an untrained one's would not."""
    network, shipped = (
        Network(recurrent.POINTER, POINTER_WIDTH),
        read_weights(MODELS / "hull.safetensors"),
    )

    def widen(name: str, wide: Tensor) -> Tensor:
        gates = 4 if recurrent.has_gates(name) else 1
        own, room = (
            each.view(-1, gates, each.shape[-1] // gates) for each in (shipped[name], wide)
        )
        padding = 0, room.shape[2] - own.shape[2], 0, 0, 0, len(room) - len(own)
        return functional.pad(own, padding).view_as(wide)

    network.load({name: widen(name, wide) for name, wide in network.export().items()})
    return network


def torch_hulls(network: Network, points: Tensor) -> list[list[int]]:
    with torch.inference_mode():
        return recurrent.search_beam(network, points, BEAM, tour=False)


def hull_tasks(network: Network, instance: Instances) -> Tasks:
    expected = torch_hulls(network, instance.points)[0]
    # PyTorch is taught the network's own answers, which are as long as true ones.
    examples = Instances.draw(max(BATCHES[names.TRAIN]), STOPS).points
    answers = torch_hulls(network, examples)

    def agreed(answer: list[int]) -> int:
        if answer != expected:
            raise RuntimeError(f"the same network spelled {expected} and then {answer}")
        return len(answer)

    def torch_searches(batch: int) -> Turn:
        points, start = copies(instance, batch).points, clock()
        answer = torch_hulls(network, points)[0]
        return Turn(clock() - start, batch, agreed(answer))

    def wayfare_searches(model: Model) -> Turn:
        corners, seconds = model.predict_hull(instance, BEAM)
        return Turn(seconds, 1, agreed([*corners, corners[0]]))

    def torch_learns(batch: int) -> Turn:
        targets = recurrent.targets_of(answers[:batch], tour=False)
        network.zero_grad()
        start = clock()
        loss = recurrent.supervised_loss(network, examples[:batch], targets)
        loss.backward()
        return Turn(clock() - start, batch, loss.item() / batch)

    return {
        names.ALONE: (torch_searches, wayfare_searches),
        names.TOGETHER: (torch_searches, wayfare_searches),
        names.TRAIN: (torch_learns, partial(wayfare_trains, "supervised")),
    }


def best_batch(take_turn: Callable[[int], Turn], batches: tuple[int, ...]) -> int:
    def rate(batch: int) -> float:
        """The first turn of a shape allocates, and picks kernels."""
        return max(turn.work / turn.seconds for turn in map(take_turn, [batch] * 2))

    return max(batches, key=rate)


def entrants(case: str, libraries: list[Library]) -> Iterator[Entrant]:
    # Wayfare does the same. The gradients of unlikely classes would otherwise slow PyTorch down.
    torch.set_flush_denormal(True)
    instance = draw_instance(False, STOPS)
    if case == names.ACTOR:
        problem, network = "tsp", Network(recurrent.ACTOR, ACTOR_WIDTH)
        tasks = actor_tasks(network, instance)
    else:
        problem, network = "hull", widened_hull_network()
        tasks = hull_tasks(network, instance)
    models = [Model.recurrent(library, problem, network) for library in libraries]
    for task, (peer, own) in tasks.items():
        batch = best_batch(peer, BATCHES[task])
        yield Entrant(names.PYTORCH, task, partial(peer, batch), batch=batch, size=STOPS)
        for model in models:
            yield Entrant(model.library.name, task, partial(own, model), size=STOPS)
