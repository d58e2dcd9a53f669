"""The networks of Vinyals et al. 2015, and the actor and critic of Bello et al. 2017, in PyTorch.

They are the peer of the speed suite, and the reference of the C tests. Class 0 ends an answer, and
class 1 + j is point j. Axes are instance, rollout and class.
"""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.policy.pomo import CLIP, Instances, Walk, Weights, mask_of, rows_at, sample

SEQ2SEQ, ATTENTION, POINTER, ACTOR = "seq2seq", "seq2seq+attention", "pointer", "actor"
FEATURES, CRITIC_GLIMPSES = 3, 3
# A target that adds nothing to the loss.
PADDING = -1
# Their powers are neither 0 nor infinite as floats.
EXPONENTS = -86, 86
WAYFARE_NAMES = {
    "weight_ih_l0": "input.weight",
    "bias_ih_l0": "input.bias",
    "weight_hh_l0": "recurrent.weight",
}


def lstm(inputs: int, width: int) -> nn.LSTM:
    """With one bias in place of PyTorch's two."""
    layer = nn.LSTM(inputs, width, batch_first=True)
    layer.bias_hh_l0.requires_grad_(False).zero_()
    return layer


def features_of(points: Tensor) -> Tensor:
    """For each class: coordinates with a variance of 1, and whether it is class 0."""
    features = functional.pad(math.sqrt(12) * (points - 0.5), (0, 1, 1, 0))
    features[:, 0, 2] = 1
    return features


class Reader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm, self.first_state = lstm(FEATURES, width), nn.Parameter(torch.rand(width) - 0.5)

    def forward(self, features: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """A state for each class, and the last hidden state and cell."""
        first = self.first_state.repeat(1, len(features), 1)
        states, last = self.lstm(features[:, 1:], (first, torch.zeros_like(first)))
        return torch.cat([first.transpose(0, 1), states], 1), last


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.keys, self.query = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.weights = nn.Parameter((2 * torch.rand(width) - 1) / math.sqrt(width))


class Table:
    """What an attention layer makes of some states, once for all queries.

    PyTorch's tanh is several times slower than 2 sigmoid(2x) - 1. Without gradients it is faster
    still to multiply the keys' and the queries' exponentials, as Wayfare does."""

    def __init__(self, layer: Attention, states: Tensor) -> None:
        self.layer, self.states, self.keys = layer, states, 2 * layer.keys(states)[:, None]
        self.weights, self.total, self.one = 2 * layer.weights, layer.weights.sum(), torch.ones(())
        if not torch.is_grad_enabled():
            self.powers = self.keys.clamp(*EXPONENTS).exp()

    def scores(self, queries: Tensor) -> Tensor:
        queries = 2 * self.layer.query(queries)[:, :, None]
        if torch.is_grad_enabled():
            return (self.keys + queries).sigmoid_() @ self.weights - self.total
        shares = torch.addcmul(
            self.one, self.powers, queries.clamp_(*EXPONENTS).exp_()
        ).reciprocal_()
        return self.total - shares @ self.weights

    def glimpse(self, queries: Tensor, mask: Tensor | float = 0) -> Tensor:
        return (self.scores(queries) + mask).softmax(2) @ self.states


class Critic(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder, self.glimpse = Reader(width), Attention(width)
        self.expand, self.contract = nn.Linear(width, width), nn.Linear(width, 1)

    def forward(self, points: Tensor) -> Tensor:
        states, _ = self.encoder(features_of(points))
        table, query = Table(self.glimpse, states), states[:, -1:]
        for _ in range(CRITIC_GLIMPSES):
            query = table.glimpse(query)
        rough_length = 0.72 * math.sqrt(points.shape[1]) + 0.75
        return rough_length + self.contract(self.expand(query).relu())[:, 0, 0]


class Network(nn.Module):
    """`stops` is for the two variants with fixed outputs, and `shortcut` for the actor."""

    def __init__(self, variant: str, width: int, stops: int = 0, shortcut: bool = False) -> None:
        super().__init__()
        self.variant, self.width, self.stops, self.shortcut = variant, width, stops, shortcut
        self.encoder = Reader(width)
        self.decoder = lstm(FEATURES + width * (variant == ATTENTION), width)
        if stops:
            self.output = nn.Linear(width, stops + 1)
        else:
            self.pointer = Attention(width)
        if variant == ATTENTION:
            self.glimpse_output = nn.Linear(width, stops + 1, bias=False)
        if variant in (ATTENTION, ACTOR):
            self.glimpse = Attention(width)
        if variant == ACTOR:
            self.critic = Critic(width)

    def settings(self, problem: str) -> dict[str, object]:
        """As a file of Wayfare's weights has them."""
        shape = {name: getattr(self, name) for name in ("variant", "width", "stops", "shortcut")}
        return {"problem": problem, "model": shape, "critic": self.variant == ACTOR}

    def named_as_in_wayfare(self) -> Iterator[tuple[str, Tensor]]:
        for name, values in self.named_parameters():
            owner, _, own = name.replace(".lstm.", ".").rpartition(".")
            owner = f"decoder.{owner}" if owner.endswith("output") else owner
            if values.requires_grad:
                yield f"{owner}.{WAYFARE_NAMES.get(own, own)}", values

    def export(self, *, gradients: bool = False) -> Weights:
        """Wayfare has a matrix's inputs along its rows."""
        return {
            name: swap_gates(name, each.grad if gradients else each.detach()).t().contiguous()
            for name, each in self.named_as_in_wayfare()
        }

    def load(self, weights: Weights) -> None:
        for name, values in self.named_as_in_wayfare():
            values.detach().copy_(swap_gates(name, weights[name].t()).view_as(values))


def has_gates(name: str) -> bool:
    return name.endswith(tuple(WAYFARE_NAMES.values()))


def swap_gates(name: str, values: Tensor) -> Tensor:
    """Wayfare has the output gate before the candidate, and PyTorch after it."""
    return values.unflatten(0, (4, -1))[[0, 1, 3, 2]].flatten(0, 1) if has_gates(name) else values


class Speller:
    """The decoder of some rollouts on each instance, which has read nothing yet."""

    def __init__(self, network: Network, points: Tensor, rollouts: int) -> None:
        self.network, self.features = network, features_of(points)
        states, self.last = network.encoder(self.features)
        self.hidden, self.cell = (each[0, :, None].expand(-1, rollouts, -1) for each in self.last)
        self.fed = torch.zeros_like(self.hidden)
        states = states[:, 1:] if network.variant == ACTOR else states
        if hasattr(network, "glimpse"):
            self.glimpses = Table(network.glimpse, states)
        if hasattr(network, "pointer"):
            self.pointers = Table(network.pointer, states)

    def read(self, classes: Tensor) -> None:
        inputs, attends = rows_at(self.features, classes), self.network.variant == ATTENTION
        inputs = torch.cat([self.fed, inputs], 2) if attends else inputs
        before = self.hidden.flatten(0, 1), self.cell.flatten(0, 1)
        after = torch.lstm_cell(inputs.flatten(0, 1), before, *self.network.decoder.all_weights[0])
        self.hidden, self.cell = (each.unflatten(0, classes.shape) for each in after)
        if attends:
            self.fed = self.glimpses.glimpse(self.hidden)

    def inherit(self, parents: Tensor) -> None:
        self.hidden, self.cell = rows_at(self.hidden, parents), rows_at(self.cell, parents)
        if self.network.variant == ATTENTION:
            self.fed = rows_at(self.fed, parents)

    def scores(self) -> Tensor:
        """Of every class, for the variants other than the actor."""
        if self.network.variant == POINTER:
            return self.pointers.scores(self.hidden)
        scores = self.network.output(self.hidden)
        if self.network.variant == ATTENTION:
            return scores + self.network.glimpse_output(self.fed)
        return scores

    def scores_along(self, classes: Tensor) -> Tensor:
        """What follows each of one rollout's classes, which take the rollouts' axis."""
        if self.network.variant != ATTENTION:
            self.hidden, _ = self.network.decoder(rows_at(self.features, classes), self.last)
            return self.scores()
        steps = []
        for step in classes.split(1, 1):
            self.read(step)
            steps.append(self.scores())
        return torch.cat(steps, 1)


class Actor(Speller):
    def __init__(self, network: Network, walk: Walk) -> None:
        super().__init__(network, walk.instances.points, walk.first.shape[1])
        self.read(torch.zeros_like(walk.first))

    def logits(self, walk: Walk) -> Tensor:
        """Once for each move."""
        mask = mask_of(walk)
        if len(walk.path) == walk.instances.nodes - 1:
            return mask
        self.read(1 + walk.current)
        query = self.glimpses.glimpse(self.hidden, mask)
        query = query + self.hidden if self.network.shortcut else query
        return CLIP * self.pointers.scores(query).tanh() + mask


def targets_of(answers: list[list[int]], *, tour: bool) -> Tensor:
    """A tour's length is known, so it has no end."""
    rows = [torch.tensor(answer if tour else [*answer, -1]) + 1 for answer in answers]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PADDING)


def supervised_loss(network: Network, points: Tensor, targets: Tensor) -> Tensor:
    """Summed over steps and instances."""
    given = functional.pad(targets[:, :-1].clamp(min=0), (1, 0))
    scores = Speller(network, points, 1).scores_along(given).flatten(0, 1)
    return functional.cross_entropy(
        scores, targets.flatten(), ignore_index=PADDING, reduction="sum"
    )


def critic_loss(network: Network, instances: Instances, starts: Tensor) -> tuple[Tensor, Walk]:
    """The actor's and the critic's, summed over instances, for a sampled tour from each start."""
    walk = Walk(instances, starts)
    chances = sample(walk, Actor(network, walk).logits)
    lengths, expected = walk.lengths(), network.critic(instances.points)
    excess = lengths - expected.detach()[:, None]
    actor_loss = (excess * chances).mean(1)
    return (actor_loss + (expected - lengths.mean(1)).square()).sum(), walk


def search_beam(network: Network, points: Tensor, width: int, *, tour: bool) -> list[list[int]]:
    """Each instance's likeliest tour or hull. An end keeps a place in the beam for one step."""
    count, nodes = points.shape[:2]
    speller, spelled = Speller(network, points, width), torch.zeros(count, width, 1, dtype=int)
    totals, best = torch.full((count, width), -math.inf), torch.full((count,), -math.inf)
    totals[:, 0] = 0
    ended = {}
    for _ in range(nodes if tour else nodes + 2):
        speller.read(spelled[..., -1])
        chances = speller.scores().log_softmax(2)
        chances = chances.scatter(2, spelled, -math.inf) if tour else chances
        totals, places = (totals[..., None] + chances).flatten(1).topk(width)
        parents, classes = places // (nodes + 1), places % (nodes + 1)
        spelled = torch.cat([rows_at(spelled, parents), classes[..., None]], 2)
        likeliest, place = totals.masked_fill(classes != 0, -math.inf).max(1)
        for instance in (likeliest > best).nonzero()[:, 0].tolist():
            ended[instance] = spelled[instance, place[instance], 1:-1]
        best, totals = best.maximum(likeliest), totals.masked_fill(classes == 0, -math.inf)
        if (totals.amax(1) <= best).all():
            break
        speller.inherit(parents)
    return [(ended.get(each, spelled[each, 0, 1:]) - 1).tolist() for each in range(count)]
