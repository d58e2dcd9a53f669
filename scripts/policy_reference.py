"""Writes the values that tests/test_policy_reference.c holds the networks to.

Run it from the repository's root, with bench/policy/requirements.txt installed:

    python -m scripts.policy_reference
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from bench.policy import pomo
from bench.policy.pomo import Instances, Network, Walk, Weights, mask_of, rows_at
from scripts import reference
from scripts.reference import WEIGHTS, Json, noise, rounded

OUTPUT = Path("tests/policy_reference.json")
WIDTH, HEADS, LAYERS, HIDDEN, DECODER_HIDDEN, LATENT = 32, 2, 2, 48, 16, 16
INSTANCES, STOPS, CAPACITY, STARTS, TEMPERATURE = 2, 7, 16, 2, 1.5
# Attempt k is written 1 + k * COPIES times, so that the rings soon come round.
ATTEMPTS, ENTRIES, COPIES = 5, 40, 7
MEMORY_FIELDS, MEMORY_WIDTH, SLAB = 8, 8, 64
# Wayfare takes no gradient from a move whose log-probability is as high as this.
CERTAIN = -(2**-10)


def describe(name: str, shape: tuple[int, ...]) -> Json:
    centre = name.endswith(("norm.weight", ".scale", ".pull"))
    spread = 0.002 if "latent" in name else 0.5 if min((1, *shape)[-2:]) < LATENT else 0.2
    return reference.describe_tensor(name, shape, +centre, spread)


@dataclass
class Memory:
    """MEMENTO (Chalumeau et al. 2025). An entry holds its action, then its fields."""

    network: Tensor
    rings: dict[tuple[int, int, int], list[list[float]]] = field(default_factory=dict)
    attempt: int = 0

    @property
    def budget_left(self) -> float:
        return 1 - self.attempt / ATTEMPTS

    def weigh(self, values: Tensor) -> Tensor:
        unread = self.network
        for inputs, outputs in (
            (MEMORY_FIELDS, MEMORY_WIDTH),
            (MEMORY_WIDTH,) * 2,
            (MEMORY_WIDTH, 1),
        ):
            weights = unread[: inputs * outputs].view(inputs, outputs)[: values.shape[1]]
            unread = unread[inputs * outputs :]
            values, unread = values @ weights + unread[:outputs], unread[outputs:]
            values = functional.gelu(values, approximate="tanh") if outputs > 1 else values[:, 0]
        return values

    def correction(self, walk: Walk, instance: int, rollout: int) -> Tensor:
        ring = self.rings.get((instance, rollout, int(walk.current[instance, rollout])))
        zeros = torch.zeros(walk.instances.nodes)
        if not ring:
            return zeros
        entries = torch.tensor(ring[-ENTRIES:])
        actions, fields = entries[:, 0].long(), entries[:, 1:]
        if walk.instances.demands is None:
            fields = fields[:, :-1]
        else:
            fields[:, -1] = (fields[:, -1] - walk.room[instance, rollout] / CAPACITY).abs()
        fields = (fields - fields.mean(0)) / (fields.std(0, correction=0) + 1e-5)
        features = functional.pad(fields, (1, 0), value=self.budget_left)
        return zeros.index_add(0, actions, self.weigh(features)) / ENTRIES

    def corrections(self, walk: Walk) -> Tensor:
        rows = [self.correction(walk, *divmod(i, STARTS)) for i in range(INSTANCES * STARTS)]
        return torch.stack(rows).unflatten(0, (INSTANCES, STARTS))

    def remember(self, walk: Walk, moves: Tensor, instance: int, rollout: int) -> None:
        """`moves` has the log-probability, the memory's own, and the room, for each free move."""
        vehicles = walk.instances.demands is not None
        path = trimmed(walk.closed_paths()[instance, rollout].tolist())[vehicles:]
        rows = [*moves[instance, rollout].tolist(), [0, -math.log(STOPS), 0]][: len(path) - 1]
        chances, length = [row[0] for row in rows], float(walk.lengths()[instance, rollout])
        for step, (chance, memory_chance, room) in enumerate(rows):
            if vehicles and path[step] == 0 and 0 in path[:step]:
                continue
            tail = sum(chances[step + 1 :]) / (STOPS * (1 + vehicles) - step - vehicles)
            entry = [chance, -length, self.budget_left, memory_chance, sum(chances) - chance, tail]
            ring = self.rings.setdefault((instance, rollout, path[step]), [])
            ring += [[path[step + 1], *entry, room]] * (1 + COPIES * self.attempt)


def trimmed(path: list[int]) -> list[int]:
    """Without the wait at the depot."""
    return trimmed(path[:-1]) if path[-1] == path[-2] else path


Logits = Callable[[Walk, Tensor], Tensor]  # From a walk and MEMENTO's corrections.


def published_logits(weights: Weights, instances: Instances, latent: Tensor) -> Logits:
    decoder = pomo.Decoder(Network(weights, HEADS), instances)

    def logits(walk: Walk, corrections: Tensor) -> Tensor:
        queries = decoder.queries(walk) + latent @ weights["compass.decoder.latent_queries"]
        glimpses = decoder.glimpse(queries, mask_of(walk))
        glimpses = glimpses + latent @ weights["compass.decoder.latent_values"]
        return pomo.CLIP * (decoder.point(glimpses) + corrections).tanh()

    return logits


def published_shapes(vehicles: bool) -> dict[str, tuple[int, ...]]:
    weights = pomo.draw_weights(vehicles, WIDTH, LAYERS, HIDDEN)
    return {name: tuple(values.shape) for name, values in weights.items()}


def distance_shapes(vehicles: bool) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}

    def add(name: str, inputs: int, outputs: int = WIDTH, *, bias: bool = False) -> None:
        shapes[f"{name}.weight"] = inputs, outputs
        if bias:
            shapes[f"{name}.bias"] = (outputs,)

    add("encoder.embedding", 8 if vehicles else 3)
    for layer in (f"encoder.{number}" for number in range(LAYERS)):
        add(f"{layer}.project", WIDTH, 3 * WIDTH)
        add(f"{layer}.combine", WIDTH, bias=True)
        add(f"{layer}.expand", WIDTH, HIDDEN, bias=True)
        add(f"{layer}.contract", HIDDEN, bias=True)
        shapes[f"{layer}.log_slopes"] = (HEADS,)
        for half, part in product(("first", "second"), ("scale", "shift")):
            shapes[f"{layer}.{half}_norm.{part}"] = (WIDTH,)
    for name in "current", "keys", "values", "output":
        add(f"decoder.{name}", WIDTH)
    add("decoder.context", 4 if vehicles else WIDTH)
    add("decoder.expand", SLAB, DECODER_HIDDEN, bias=True)
    add("decoder.contract", DECODER_HIDDEN, SLAB, bias=True)
    return shapes | {"decoder.log_slopes": (HEADS,), "decoder.pull": (1,)}


def distance_features(instances: Instances) -> Tensor:
    points = instances.points
    ones, centred = torch.ones_like(points[..., :1]), 3 * (points - points.mean(1, keepdim=True))
    if instances.demands is None:
        return torch.cat([centred, ones], 2)
    away, shares = 3 * (points - points[:, :1]), instances.demands[..., None] / CAPACITY
    nothing = torch.zeros(*points.shape[:2], 3)
    customers = torch.cat([away, ones, 10 * shares, nothing, away.norm(dim=2, keepdim=True)], 2)
    depot = functional.pad(torch.cat([centred, ones], 2), (4, 1))
    return torch.cat([depot[:, :1], customers[:, 1:]], 1)


class DistanceNetwork:
    """The variant with distance terms and rotary positions, under Wayfare's names."""

    def __init__(self, weights: Weights, instances: Instances) -> None:
        self.weights, self.attention = weights, Network(weights, HEADS)
        points, scale = instances.points, math.sqrt(instances.nodes)
        self.distances = scale * (points[:, None] - points[:, :, None]).norm(dim=3)
        pairs, golden_angle = torch.arange(WIDTH // 2), math.pi * (3 - math.sqrt(5))
        waves = torch.polar(3 * scale * 0.05 ** (2 * pairs / WIDTH), golden_angle * pairs)
        self.angles = (points - 0.5) @ torch.view_as_real(waves).T

    def linear(self, name: str, values: Tensor) -> Tensor:
        return values @ self.weights[f"{name}.weight"] + self.weights.get(f"{name}.bias", 0)

    def turn(self, values: Tensor, direction: int = 1) -> Tensor:
        pairs = torch.view_as_complex(values.unflatten(2, (-1, 2)).contiguous())
        return torch.view_as_real(pairs * (1j * direction * self.angles).exp()).flatten(2)

    def attend(self, layer: str, parts: list[Tensor], distances: Tensor, mask: Tensor) -> Tensor:
        slopes = self.weights[f"{layer}.log_slopes"].exp()[:, None, None]
        queries, keys, values = map(self.attention.split, parts)
        bias = mask[:, None] - slopes * distances[:, None]
        return self.attention.attend(queries, keys, values, bias)

    def feed(self, layer: str, values: Tensor) -> Tensor:
        return self.linear(f"{layer}.contract", self.linear(f"{layer}.expand", values).relu())

    def normalise(self, name: str, values: Tensor) -> Tensor:
        scale, shift = self.weights[f"{name}.scale"], self.weights[f"{name}.shift"]
        return functional.layer_norm(values, (WIDTH,), scale, shift)

    def encode(self, features: Tensor) -> Tensor:
        nodes = carried = self.linear("encoder.embedding", features)
        for layer in (f"encoder.{number}" for number in range(LAYERS)):
            parts = [*map(self.turn, self.linear(f"{layer}.project", nodes).chunk(3, 2))]
            means = self.attend(layer, parts, self.distances, torch.zeros_like(self.distances))
            carried = carried + self.linear(f"{layer}.combine", self.turn(means, -1))
            carried = carried + self.feed(layer, self.normalise(f"{layer}.first_norm", carried))
            nodes = self.normalise(f"{layer}.second_norm", carried)
        return nodes

    def refine(self, glimpses: Tensor) -> Tensor:
        """The decoder's hidden layer reads a slab, in which four heads lie innermost."""
        slab = functional.pad(glimpses.unflatten(2, (HEADS, -1)).mT, (0, 4 - HEADS)).flatten(2)
        branch = self.feed("decoder", slab).unflatten(2, (-1, 4))
        return glimpses + branch[..., :HEADS].mT.flatten(2)


def distance_logits(weights: Weights, instances: Instances, latent: Tensor) -> Logits:
    network = DistanceNetwork(weights, instances)
    nodes = network.encode(distance_features(instances))
    pointers = network.turn(nodes @ weights["decoder.output.weight"].T) / math.sqrt(WIDTH)

    def project(name: str) -> Tensor:
        return network.turn(network.linear(f"decoder.{name}", nodes))

    def context(walk: Walk) -> Tensor:
        if instances.demands is None:
            return rows_at(project("context"), walk.first)
        room = walk.room[..., None] / CAPACITY
        curves = (-torch.tensor([3, 8, 20]) * room).exp()
        return network.linear("decoder.context", torch.cat([room, curves], 2))

    def logits(walk: Walk, corrections: Tensor) -> Tensor:
        queries = rows_at(project("current"), walk.current) + context(walk)
        queries = queries + latent @ weights["compass.decoder.latent_queries"]
        distances = rows_at(network.distances, walk.current)
        parts = [queries, project("keys"), project("values")]
        glimpses = network.attend("decoder", parts, distances, mask_of(walk)) + queries
        glimpses = network.refine(glimpses + latent @ weights["compass.decoder.latent_values"])
        scores = glimpses @ pointers.mT - 4 * weights["decoder.pull"] * (distances + 0.001).log()
        return 50 * ((scores + 10 * corrections) / 50).tanh()

    return logits


def make_attempt(logits: Logits, instances: Instances, memory: Memory) -> tuple[Tensor, Json]:
    """Samples from each start, and gives POMO's loss."""
    moves = []

    def choose(walk: Walk) -> Tensor:
        corrections = memory.corrections(walk)
        chances = ((logits(walk, corrections) + mask_of(walk)) / TEMPERATURE).log_softmax(2)
        nodes = pomo.draw_nodes(chances.exp())
        memory_chances = (corrections / TEMPERATURE).log_softmax(2)
        # A forced move has no scores, and so no correction.
        forced = walk.feasible.sum(2, keepdim=True) == 1
        memory_chances = torch.where(forced, -math.log(instances.nodes), memory_chances)
        chosen = [each.gather(2, nodes[..., None])[..., 0] for each in (chances, memory_chances)]
        moves.append(torch.stack([*chosen, walk.room / CAPACITY], 2))
        return nodes

    walk = pomo.roll_out(Walk(instances, instances.every_start()[:, 1 : 1 + STARTS]), choose)
    stacked = torch.stack(moves, 2)
    for index in range(INSTANCES * STARTS):
        memory.remember(walk, stacked, *divmod(index, STARTS))
    chances = torch.where(stacked[..., 0] < CERTAIN, stacked[..., 0], stacked[..., 0].detach())
    loss = -(pomo.advantages(walk) * chances.sum(2)).sum() / STARTS
    return loss, {
        "paths": [trimmed(path) for path in walk.closed_paths().flatten(0, 1).tolist()],
        "log_probabilities": [rounded(row) for row in stacked[..., 0].flatten(0, 1)],
        "loss": rounded(loss)[0],
    }


def policy_case(vehicles: bool, published: bool) -> Json:
    shapes = (published_shapes if published else distance_shapes)(vehicles)
    own = len(shapes)
    shapes |= {f"compass.decoder.latent_{part}": (LATENT, WIDTH) for part in ("queries", "values")}
    shapes["memento"] = ((MEMORY_FIELDS + MEMORY_WIDTH + 3) * MEMORY_WIDTH + 1,)
    tensors = [describe(name, shape) for name, shape in shapes.items()]
    drawn = reference.draw_weights(tensors, shapes)
    weights = {name: values.requires_grad_() for name, values in drawn.items()}
    instances = Instances.draw(INSTANCES, STOPS, CAPACITY if vehicles else 0)
    instances = replace(instances, points=instances.points.round(decimals=3))
    latent = 100 * noise(0, LATENT)
    logits = (published_logits if published else distance_logits)(weights, instances, latent)
    memory, attempts = Memory(weights["memento"]), []
    for number in range(ATTEMPTS):
        memory.attempt = number
        loss, attempt = make_attempt(logits, instances, memory)
        loss.backward(retain_graph=True)
        attempts.append(attempt)
    reference.add_slopes(tensors, [values.grad for values in weights.values()])
    return {
        "vehicles": vehicles,
        "published": published,
        "own_tensors": own,
        "points": rounded(instances.points),
        "demands": [] if instances.demands is None else instances.demands.flatten().tolist(),
        "tensors": tensors,
        "attempts": attempts,
    }


def orthogonalise(matrix: Tensor) -> Tensor:
    matrix = matrix / matrix.norm()
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


def optimiser_case(muon: bool, rows: int, columns: int) -> Json:
    """Three steps, along gradients that are halved first."""
    rate, decay = 0.05, 0.1
    weights, momentum = noise(WEIGHTS, rows, columns), torch.zeros(rows, columns)
    adam = torch.optim.AdamW([weights], rate, (0.9, 0.95), weight_decay=decay)
    for step in 1, 2, 3:
        weights.grad = gradient = noise(WEIGHTS + step, rows, columns) / 2
        if muon:
            momentum = 0.95 * momentum + gradient
            move = 0.2 * math.sqrt(max(rows, columns)) * orthogonalise(gradient + 0.95 * momentum)
            weights -= rate * (decay * weights + move)
        else:
            adam.step()
    return {"muon": muon, "rows": rows, "columns": columns, "weights": rounded(weights)}


def main() -> None:
    reference.begin()
    policies = [policy_case(*case) for case in product((False, True), repeat=2)]
    optimisers = [optimiser_case(*case) for case in ((False, 3, 7), (True, 3, 17), (True, 17, 3))]
    reference.write(OUTPUT, {"policies": policies, "optimisers": optimisers})


if __name__ == "__main__":
    main()
