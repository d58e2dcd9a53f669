"""POMO (Kwon et al. 2020) in PyTorch: the network under its authors' names, and the environment.

It is the peer of the speed suite, and the reference of the C tests.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional
from torch.types import Device

Weights = dict[str, Tensor]
CLIP = 10


@dataclass(frozen=True)
class Instances:
    points: Tensor  # instance, node, axis
    demands: Tensor | None = None  # instance, node; whole numbers, and 0 for the depot, node 0
    capacity: int = 0

    @classmethod
    def draw(cls, count: int, stops: int, capacity: int = 0, device: Device = None) -> Self:
        """With a capacity, there is a depot besides the stops."""
        if not capacity:
            return cls(torch.rand(count, stops, 2, device=device))
        demands = torch.randint(1, 10, (count, stops + 1), device=device)
        demands[:, 0] = 0
        return cls(torch.rand(count, stops + 1, 2, device=device), demands, capacity)

    def to(self, device: Device) -> Self:
        demands = None if self.demands is None else self.demands.to(device)
        return replace(self, points=self.points.to(device), demands=demands)

    @property
    def nodes(self) -> int:
        return int(self.points.shape[1])

    def every_start(self) -> Tensor:
        starts = torch.arange(
            0 if self.demands is None else 1, self.nodes, device=self.points.device
        )
        return starts.expand(len(self.points), -1)


def rows_at(table: Tensor, nodes: Tensor) -> Tensor:
    """For each instance, the table's rows for its list of nodes."""
    return table[torch.arange(len(table), device=table.device)[:, None], nodes]


class Walk:
    """Rollouts in step, after their forced first moves. Axes are instance, rollout and node."""

    def __init__(self, instances: Instances, starts: Tensor) -> None:
        self.instances, self.first = instances, starts
        self.visited = starts.new_zeros((*starts.shape, instances.nodes), dtype=torch.bool)
        self.room = torch.full_like(starts, instances.capacity)
        self.path = [] if instances.demands is None else [torch.zeros_like(starts)]
        self.move(starts)

    def move(self, nodes: Tensor) -> None:
        self.current = nodes
        self.path.append(nodes)
        self.visited.scatter_(2, nodes[..., None], True)
        demands = self.instances.demands
        if demands is None:
            self.feasible = ~self.visited
            self.finished = len(self.path) == self.instances.nodes
            return
        home = nodes == 0
        self.room = torch.where(home, self.instances.capacity, self.room - demands.gather(1, nodes))
        self.feasible = ~self.visited & (demands[:, None] <= self.room[..., None])
        # Whoever is done waits at the depot, with probability 1.
        done = home & self.visited[..., 1:].all(2)
        self.feasible[..., 0] = ~home | done
        self.finished = bool(done.all())

    def closed_paths(self) -> Tensor:
        closing = [self.first] if self.instances.demands is None else []
        return torch.stack(self.path + closing, 2)

    def lengths(self) -> Tensor:
        paths = self.closed_paths()
        points = rows_at(self.instances.points, paths.flatten(1)).unflatten(1, paths.shape[1:])
        return points.diff(dim=2).norm(dim=3).sum(2)


def spellings(vehicles: bool) -> tuple[str, str]:
    """The two problems' programs have their own names for a layer's norms and its last part."""
    if vehicles:
        return "add_n_normalization_", "feed_forward"
    return "addAndNormalization", "feedForward"


def draw_weights(vehicles: bool, width: int, layers: int, hidden: int) -> Weights:
    weights: Weights = {}

    def add(name: str, inputs: int, outputs: int = width, *, bias: bool = True) -> None:
        layer = torch.nn.Linear(inputs, outputs, bias)
        weights.update(layer.state_dict(prefix=f"{name}."))

    add("encoder.embedding_depot" if vehicles else "encoder.embedding", 2)
    if vehicles:
        add("encoder.embedding_node", 3)
    norm, feed = spellings(vehicles)
    for layer in (f"encoder.layers.{number}" for number in range(layers)):
        for name in "Wq", "Wk", "Wv":
            add(f"{layer}.{name}", width, bias=False)
        add(f"{layer}.multi_head_combine", width)
        add(f"{layer}.{feed}.W1", width, hidden)
        add(f"{layer}.{feed}.W2", hidden)
        for half in 1, 2:
            weights[f"{layer}.{norm}{half}.norm.weight"] = torch.ones(width)
            weights[f"{layer}.{norm}{half}.norm.bias"] = torch.zeros(width)
    for name in ("Wk", "Wv") if vehicles else ("Wk", "Wv", "Wq_first"):
        add(f"decoder.{name}", width, bias=False)
    add("decoder.Wq_last", width + vehicles, bias=False)
    add("decoder.multi_head_combine", width)
    return weights


@dataclass(frozen=True)
class Network:
    weights: Weights
    heads: int
    fused: bool = False  # Whether attention is PyTorch's own single operation.

    def linear(self, name: str, values: Tensor) -> Tensor:
        bias = self.weights.get(f"{name}.bias")
        return functional.linear(values, self.weights[f"{name}.weight"], bias)

    def split(self, values: Tensor) -> Tensor:
        return values.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def attend(
        self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None
    ) -> Tensor:
        """Takes split heads, and joins them. `bias` is added to the scores."""
        if self.fused:
            means = functional.scaled_dot_product_attention(queries, keys, values, bias)
        else:
            scores = (queries / math.sqrt(keys.shape[3])) @ keys.mT
            means = (scores if bias is None else scores + bias).softmax(3) @ values
        return means.transpose(1, 2).flatten(2)

    def normalise(self, name: str, values: Tensor) -> Tensor:
        scale, shift = self.weights[f"{name}.norm.weight"], self.weights[f"{name}.norm.bias"]
        return functional.instance_norm(values.mT, weight=scale, bias=shift).mT

    def embed(self, instances: Instances) -> Tensor:
        if instances.demands is None:
            return self.linear("encoder.embedding", instances.points)
        shares = instances.demands[..., None].to(instances.points) / instances.capacity
        depot = self.linear("encoder.embedding_depot", instances.points[:, :1])
        customers = torch.cat([instances.points, shares], 2)[:, 1:]
        return torch.cat([depot, self.linear("encoder.embedding_node", customers)], 1)

    def encode(self, instances: Instances) -> Tensor:
        nodes = self.embed(instances)
        norm, feed = spellings(instances.demands is not None)
        for layer in (name[: -len(".Wq.weight")] for name in self.weights if ".Wq." in name):
            parts = (self.split(self.linear(f"{layer}.W{part}", nodes)) for part in "qkv")
            branch = self.linear(f"{layer}.multi_head_combine", self.attend(*parts))
            nodes = self.normalise(f"{layer}.{norm}1", nodes + branch)
            hidden = self.linear(f"{layer}.{feed}.W1", nodes).relu()
            branch = self.linear(f"{layer}.{feed}.W2", hidden)
            nodes = self.normalise(f"{layer}.{norm}2", nodes + branch)
        return nodes


def mask_of(walk: Walk) -> Tensor:
    """0 for the feasible nodes, and minus infinity for the others."""
    return torch.where(walk.feasible, 0.0, -math.inf)


class Decoder:
    """Keeps whatever depends on the instances alone."""

    def __init__(self, network: Network, instances: Instances) -> None:
        self.network, self.nodes = network, network.encode(instances)
        self.keys = network.split(network.linear("decoder.Wk", self.nodes)).contiguous()
        self.values = network.split(network.linear("decoder.Wv", self.nodes)).contiguous()
        if instances.demands is None:
            self.firsts = network.linear("decoder.Wq_first", self.nodes)

    def queries(self, walk: Walk) -> Tensor:
        current = rows_at(self.nodes, walk.current)
        if walk.instances.demands is None:
            return self.network.linear("decoder.Wq_last", current) + rows_at(
                self.firsts, walk.first
            )
        room = walk.room[..., None].to(current) / walk.instances.capacity
        return self.network.linear("decoder.Wq_last", torch.cat([current, room], 2))

    def glimpse(self, queries: Tensor, mask: Tensor) -> Tensor:
        split = self.network.split(queries)
        return self.network.attend(split, self.keys, self.values, mask[:, None])

    def point(self, glimpses: Tensor) -> Tensor:
        joined = self.network.linear("decoder.multi_head_combine", glimpses)
        return joined @ self.nodes.mT / math.sqrt(joined.shape[2])

    def logits(self, walk: Walk) -> Tensor:
        mask = mask_of(walk)
        return CLIP * self.point(self.glimpse(self.queries(walk), mask)).tanh() + mask


def draw_nodes(probabilities: Tensor) -> Tensor:
    """Several times faster than torch.multinomial."""
    sums = probabilities.detach().cumsum(2)
    drawn = torch.rand_like(sums[..., -1:]) * sums[..., -1:] * (1 - 1e-6)
    return torch.searchsorted(sums, drawn, right=True)[..., 0]


def roll_out(walk: Walk, choose: Callable[[Walk], Tensor]) -> Walk:
    while not walk.finished:
        walk.move(choose(walk))
    return walk


def advantages(walk: Walk) -> Tensor:
    lengths = walk.lengths()
    return lengths.mean(1, keepdim=True) - lengths


def sample(walk: Walk, logits: Callable[[Walk], Tensor]) -> Tensor:
    """Finishes the walk, and gives each rollout's log-probability."""
    chances = []

    def choose(walk: Walk) -> Tensor:
        probabilities = logits(walk).softmax(2)
        nodes = draw_nodes(probabilities)
        chances.append(probabilities.gather(2, nodes[..., None]))
        return nodes

    roll_out(walk, choose)
    return torch.cat(chances, 2).log().sum(2)


def reinforce(network: Network, instances: Instances) -> tuple[Tensor, Walk]:
    """The loss of one sampled attempt on each instance."""
    walk = Walk(instances, instances.every_start())
    chances = sample(walk, Decoder(network, instances).logits)
    return -(advantages(walk) * chances).mean(), walk
