"""Claims of bounds and proofs, the doubling for Concorde, and how proofs are judged."""

import json
import random
from dataclasses import replace
from itertools import permutations

import pytest

from bench.claims import WrongClaimError, check_claims
from bench.doubling import Doubling
from bench.solver import Job, Run
from bench.suite import Results
from bench.suites import bounds, evaluation
from bench.suites.proofs import Proofs
from bench.tsplib import read_instance, write_instance
from bench.wayfare import Wayfare


@pytest.mark.parametrize(
    ("details", "optimum"),
    [({"bound": 101}, None), ({"bound": 91}, 90), ({"proved": 1}, 90), ({"proved": 1}, 110)],
)
def test_a_false_claim_is_caught(details, optimum):
    with pytest.raises(WrongClaimError):
        check_claims("solver", 100, details, optimum)


@pytest.mark.parametrize(
    ("details", "optimum"),
    [({}, 110), ({"bound": 90, "proved": 0}, 90), ({"bound": 100, "proved": 1}, None)],
)
def test_a_true_claim_passes(details, optimum):
    check_claims("solver", 100, details, optimum)


@pytest.mark.parametrize(("status", "bound"), [("feasible", 41), ("optimal", None)])
def test_the_claims_of_a_command_are_checked(status, bound, tmp_path):
    crossed = [{"stops": ["1", "3", "2", "4"]}]
    plan = {"status": status, "cost": 48, "bound": bound, "seconds": 0, "iterations": 0}

    class Boastful(Wayfare):
        def command(self, job, folder):
            return ["echo", json.dumps(plan | {"routes": crossed})]

    square = write_instance(tmp_path / "square.tsp", "EUC_2D", [(0, 0), (0, 10), (10, 10), (10, 0)])
    assert Boastful().run(Job(square)).cost == 48
    with pytest.raises(WrongClaimError):
        Boastful().run(Job(square, optimum=40))


def tours(cost, size):
    """Every tour, after its cost."""
    for rest in permutations(range(1, size)):
        yield sum(map(cost, (0, *rest), (*rest, 0))), [0, *rest]


@pytest.mark.parametrize("seed", range(5))
def test_every_best_doubled_tour_is_a_best_asymmetric_one(seed, tmp_path):
    draws = random.Random(seed)
    matrix = [[draws.choice([0, 1, 7, 90, 100]) for _ in range(4)] for _ in range(4)]
    doubling = Doubling(matrix)
    doubling.write(tmp_path / "doubled.tsp")
    doubled = list(tours(read_instance(tmp_path / "doubled.tsp").cost, 8))
    least, original = min(doubled)[0], list(tours(lambda row, column: matrix[row][column], 4))
    for tour in (tour for cost, tour in doubled if cost == least):
        stops, cost = doubling.undo(tour, least)
        start = stops.index(0)
        assert cost == min(original)[0]
        assert (cost, stops[start:] + stops[:start]) in original


def timed(solver, instance, seconds, *, proved=True):
    run = Run.of_call(solver, instance, 50, 1, seconds, 100)
    return replace(run, threads=1, details={"proved": proved})


@pytest.mark.parametrize(
    ("peer", "own", "cells"),
    [
        ((5, True), (1, True), "| 1 of 1 | 5.00 s | 1.00 s | 5.00x |"),
        ((3, True), (1, True), "**3.00x, a miss**"),
        ((5, False), (1, True), "| over 5.00x |"),
        ((5, True), (1, False), "| **0 of 1, a miss** | 5.00 s | 1.00 s | **under 5.00x, a miss**"),
        ((5, False), (1, False), "**unknown, a miss**"),
    ],
)
def test_only_a_proof_can_meet_the_goal(peer, own, cells):
    sides = {"Concorde": peer, "Wayfare": own}.items()
    runs = [timed(solver, "uniform50", time, proved=proved) for solver, (time, proved) in sides]
    assert cells in Proofs().tables(Results("", "", [], Proofs.default, {"uniform50": runs}))


def test_files_are_judged_by_their_geometric_mean_and_by_the_minute():
    cases = {
        name: [timed("Concorde", name, 20), timed("Wayfare", name, seconds)]
        for name, seconds in {"quick": 1, "slow": 100}.items()
    }
    tables = Proofs().tables(Results("", "", [], Proofs.full, cases))
    assert "| **1 of 2, a miss** | 20.0 s | 10.0 s | 2.00x |" in tables


@pytest.mark.parametrize(
    ("details", "cell"),
    [
        ({"bound": 995}, "0.50%"),
        ({"bound": 990}, "**1.01%, a miss**"),
        ({}, "**no bound, a miss**"),
    ],
)
def test_the_gap_is_measured_from_the_bound(details, cell):
    run = Run.of_call("Wayfare", bounds.GOAL_CASE, 10_000, 1, 20, 1000)
    assert bounds.row([replace(run, limit=20, details=details)])[2] == cell


@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("OR-Tools", 5.99999, 5.999),
        ("Concorde", 6.00001, 6.001),
        ("christofides", 9, 9.001),
        ("double-tree", 12, 12.001),
    ],
)
def test_compared_methods_are_held_to_the_optimum(label, right, wrong):
    def check(cost):
        costs = {"exact": 6, label: cost}.items()
        evaluation.check_against_optima([Run.of_call("", row, 50, 1, 0, at) for row, at in costs])

    check(right)
    with pytest.raises(WrongClaimError):
        check(wrong)
