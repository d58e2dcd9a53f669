"""Timed turns of PyTorch and of Wayfare's builds, on the same weights and instance."""

import math
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import torch

from bench.policy import names, pomo
from bench.policy.library import Library, Model
from bench.policy.pomo import Decoder, Instances, Network, Walk
from bench.solver import Run

STOPS, CAPACITY = 100, 50
WIDTH, HEADS, LAYERS, HIDDEN = 128, 8, 6, 512
# Enough for MEMENTO's rings of 40 entries to be full in four attempts of five.
ATTEMPTS = 200


@dataclass(frozen=True)
class Scale:
    """How much work suits a device."""

    samples: int  # Attempts of Wayfare's long search.
    steps: int
    batch: int  # Of Wayfare's training.
    batches: tuple[int, ...]  # Those that PyTorch tries.
    largest_training: int  # Of those; it keeps every step's activations.


SCALES = {
    names.CPU: Scale(ATTEMPTS, 2, 8, (1, 2, 4, 8, 16, 32), 32),
    names.CUDA: Scale(1600, 8, 256, (64, 128, 256, 512, 1024, 2048), 256),
}


def clock() -> float:
    """Once a GPU has done all that PyTorch gave it."""
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()


@dataclass(frozen=True)
class Turn:
    seconds: float
    work: int  # Rollouts, or instances in training.
    cost: float


def verify(instance: Instances, path: list[int], cost: float) -> float:
    """Takes a closed path. One that PyTorch made may wait at the depot."""
    instance = instance.to(names.CPU)
    served = path[:-1] if instance.demands is None else [0, *filter(None, path)]
    points, load = instance.points[0].tolist(), 0
    length = math.fsum(math.dist(points[one], points[other]) for one, other in pairwise(path))
    feasible = sorted(served) == [*range(instance.nodes)] and path[0] == path[-1]
    if instance.demands is not None:
        for node in path:
            load = load + int(instance.demands[0, node]) if node else 0
            feasible &= load <= instance.capacity
    if not feasible or not math.isclose(length, cost, rel_tol=1e-5):
        raise RuntimeError(f"{path} is not a plan of length {cost}")
    return length


def best_of(instance: Instances, walk: Walk) -> float:
    cost, place = walk.lengths()[0].min(0)
    return verify(instance, walk.closed_paths()[0, place].tolist(), float(cost))


def torch_samples(network: Network, instance: Instances, batch: int) -> Turn:
    """A batch of attempts. The encoder is not timed, since a long search needs it only once."""
    with torch.inference_mode():
        decoder, start = Decoder(network, instance), clock()
        walk = Walk(instance, instance.every_start().repeat(1, batch))
        pomo.roll_out(walk, lambda walk: pomo.draw_nodes(decoder.logits(walk).softmax(2)))
        walk.lengths().min()
        return Turn(clock() - start, batch * STOPS, best_of(instance, walk))


def copies(instance: Instances, count: int) -> Instances:
    demands = None if instance.demands is None else instance.demands.repeat(count, 1)
    return Instances(instance.points.repeat(count, 1, 1), demands, instance.capacity)


def torch_decides(network: Network, instance: Instances, batch: int) -> Turn:
    instances = copies(instance, batch)
    with torch.inference_mode():
        start = clock()
        decoder, walk = Decoder(network, instances), Walk(instances, instances.every_start())
        pomo.roll_out(walk, lambda walk: decoder.logits(walk).argmax(2)).lengths().min(1)
        return Turn(clock() - start, batch * STOPS, best_of(instance, walk))


def torch_trains(network: Network, instance: Instances, batch: int) -> Turn:
    """The optimiser's step is not timed, as if one served many batches."""
    weights = {name: values.clone().requires_grad_() for name, values in network.weights.items()}
    instances = Instances.draw(batch, STOPS, instance.capacity, instance.points.device)
    start = clock()
    loss, walk = pomo.reinforce(replace(network, weights=weights), instances)
    loss.backward()
    seconds = clock() - start
    best_of(instances, walk)
    return Turn(seconds, batch, float(walk.lengths().mean()))


TORCH_TASKS = {names.SAMPLE: torch_samples, names.GREEDY: torch_decides, names.TRAIN: torch_trains}


def tune(task: str, network: Network, instance: Instances, scale: Scale) -> tuple[Network, int]:
    """PyTorch's faster kind of attention, and its batch, which is doubled while that helps."""

    def rate(network: Network, batch: int) -> float:
        if instance.points.is_cuda:  # The first turn of a shape allocates, and picks kernels.
            torch.cuda.empty_cache()
            TORCH_TASKS[task](network, instance, batch)
        turn = TORCH_TASKS[task](network, instance, batch)
        return turn.work / turn.seconds

    batches = [b for b in scale.batches if task != names.TRAIN or b <= scale.largest_training]
    rate(network, batches[0])
    rates = {fused: rate(replace(network, fused=fused), batches[0]) for fused in (False, True)}
    network, best = replace(network, fused=rates[True] > rates[False]), max(rates.values())
    for batch, larger in pairwise(batches):
        if (found := rate(network, larger)) < best:
            return network, batch
        best = found
    return network, batches[-1]


def wayfare_turn(model: Model, task: str, instance: Instances, threads: int, scale: Scale) -> Turn:
    if task == names.TRAIN:
        stage = {"loss": "pomo", "stops": STOPS, "starts": STOPS}
        seconds, length = model.train(stage, scale.steps, scale.batch, threads)
        if not 0 < length < 2 * math.sqrt(2) * STOPS:
            raise RuntimeError(f"training's rollouts have a mean length of {length}")
        return Turn(seconds, scale.steps * scale.batch, length)
    attempts, start = {names.GREEDY: 1, names.SAMPLE: scale.samples}.get(task, ATTEMPTS), clock()
    path, cost = model.solve(instance, task, attempts, threads)
    return Turn(clock() - start, attempts * STOPS, verify(instance, path, cost))


@dataclass(frozen=True)
class Entrant:
    solver: str
    task: str
    take_turn: Callable[[], Turn]
    threads: int = 1
    batch: int = 0
    warms_up: bool = False
    size: int = STOPS

    def run(self, cores: list[int], seed: int, least_seconds: float) -> Run:
        os.sched_setaffinity(0, cores[: self.threads])
        if self.warms_up:
            self.take_turn()
        turns = [self.take_turn()]
        while (seconds := sum(turn.seconds for turn in turns)) < least_seconds:
            turns.append(self.take_turn())
        run = Run.of_call(self.solver, self.task, self.size, seed, seconds, turns[0].cost)
        details = {"work": float(sum(turn.work for turn in turns)), "batch": self.batch}
        return replace(run, threads=self.threads, details=details)


def draw_instance(vehicles: bool, stops: int = STOPS) -> Instances:
    """Already fitted to the unit square, so that both networks see the same numbers."""
    instance = Instances.draw(1, stops, CAPACITY if vehicles else 0)
    points = instance.points - instance.points.amin(1)
    return replace(instance, points=points / points.max())


def entrants(
    size: str, vehicles: bool, libraries: list[Library], cores: int, device: str
) -> Iterator[Entrant]:
    scale, on_gpu = SCALES[device], device == names.CUDA
    instance = draw_instance(vehicles)
    weights = pomo.draw_weights(vehicles, WIDTH, LAYERS, HIDDEN) if size == names.PUBLISHED else {}
    models = [Model.pomo(library, vehicles, weights, HEADS) for library in libraries]
    placed = Network({name: values.to(device) for name, values in weights.items()}, HEADS)
    for task in names.GREEDY, names.TRAIN, names.SAMPLE, names.MEMENTO, names.EAS:
        if weights and task in TORCH_TASKS:
            network, batch = tune(task, placed, instance.to(device), scale)
            turn = partial(TORCH_TASKS[task], network, instance.to(device), batch)
            yield Entrant(names.PYTORCH, task, turn, batch=batch, warms_up=on_gpu)
        sides = [(model, 1) for model in (models if task in TORCH_TASKS else models[:1])]
        if task in names.THREADED and cores > 1 and not on_gpu:
            sides.append((models[0], 2))
        for model, threads in sides:
            turn = partial(wayfare_turn, model, task, instance, threads, scale)
            yield Entrant(model.library.name, task, turn, threads, warms_up=on_gpu)
