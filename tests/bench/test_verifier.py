"""The benchmark's own reader and cost code, on which every published figure rests."""

import pytest

from bench.tsplib import WrongTourError, read_instance, read_tour

SQUARE = "NODE_COORD_SECTION\n1 0 0\n2 0 10\n3 10 10\n4 10 0\n"


@pytest.fixture
def load(tmp_path):
    def load(body, weight_type="EUC_2D", kind="TSP", size=4):
        path = tmp_path / "instance"
        path.write_text(
            f"TYPE: {kind}\nDIMENSION : {size}\nEDGE_WEIGHT_TYPE: {weight_type}\n{body}"
        )
        return read_instance(path)

    return load


@pytest.mark.parametrize(
    ("weight_type", "first", "second", "cost"),
    [
        ("EUC_2D", "0 0", "1 1", 1),
        ("EUC_2D", "0 0", "2.5e0 0", 3),  # Halves go up.
        ("CEIL_2D", "0 0", "1 1", 2),
        ("ATT", "0 0", "10 0", 4),  # The root of 100 / 10, rounded up.
        ("ATT", "0 0", "30 10", 10),  # The root of 1000 / 10 is whole.
        ("GEO", "0 0", "0 1", 112),  # A degree of the equator is 111.3 km, rounded up.
        ("GEO", "-0.30 5", "0.30 5", 112),  # Thirty minutes on each side of the equator.
    ],
)
def test_distances(load, weight_type, first, second, cost):
    instance = load(f"NODE_COORD_SECTION\n1 {first}\n2 {second}\nEOF\n", weight_type, size=2)
    assert instance.cost(0, 1) == cost


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "0 1 2 3  1 0 4 5  2 4 0 6  3 5 6 0"),
        ("UPPER_ROW", "1 2 3\n4 5\n6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0\n4 5 0 6 0"),
        ("LOWER_ROW", "1  2 4  3 5 6"),
        ("LOWER_DIAG_ROW", "0  1 0  2 4 0  3 5 6 0"),
    ],
)
def test_every_layout_gives_the_same_matrix(load, layout, weights):
    instance = load(f"EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{weights}\n", "EXPLICIT")
    assert instance.matrix == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def test_direction_counts_in_an_asymmetric_instance(load):
    body = "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1 9\n9 0 1\n1 9 0\n"
    instance = load(body, "EXPLICIT", "ATSP", 3)
    instance.verify([0, 1, 2], 3)
    with pytest.raises(WrongTourError, match="costs 27, not 3"):
        instance.verify([2, 1, 0], 3)


@pytest.mark.parametrize("tour", [[], [0, 1, 2], [0, 1, 2, 2], [1, 2, 3, 4], [0, 1, 2, 3, 0]])
def test_a_tour_must_visit_every_stop_once(load, tour):
    with pytest.raises(WrongTourError, match="every stop once"):
        load(SQUARE).verify(tour, 40)


def test_a_fixed_edge_must_be_used_in_either_direction(load):
    instance = load(f"FIXED_EDGES_SECTION\n1 3\n-1\n{SQUARE}")
    instance.verify([0, 2, 1, 3], 48)
    instance.verify([0, 3, 1, 2], 48)
    with pytest.raises(WrongTourError, match="fixed edge 1-3"):
        instance.verify([0, 1, 2, 3], 40)


def test_a_tour_file_is_numbered_from_one(tmp_path):
    (tmp_path / "tour").write_text("TYPE : TOUR\nTOUR_SECTION\n2\n3 1\n-1\nEOF\n")
    assert read_tour(tmp_path / "tour") == [1, 2, 0]
