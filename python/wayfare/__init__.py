"""Shortest tours and paths, vehicle routes and cheapest assignments."""

from ._annealer import Annealer, AnnealerState
from ._assign import Assignment, assign, check_assignment, learn_duals
from ._batch import solve_many
from ._core import VERSION as __version__  # noqa: N811
from ._core import linear_sum_assignment
from ._costs import Costs, generate_assignment, read_costs
from ._duals import Duals
from ._errors import Infeasible, NoPlan
from ._evaluate import Estimate, Evaluation, Score, evaluate
from ._graph import Edges, perfect_matching, spanning_tree
from ._model import Model, ModelFacts
from ._plan import Plan, Schedule
from ._pomo import import_pomo
from ._predict import Prediction, predict
from ._problem import Problem, generate_cvrp, generate_tsp, read
from ._progress import Progress
from ._solve import check, solve
from ._train import TrainingProgress, train

__all__ = [
    "Annealer",
    "AnnealerState",
    "Assignment",
    "Costs",
    "Duals",
    "Edges",
    "Estimate",
    "Evaluation",
    "Infeasible",
    "Model",
    "ModelFacts",
    "NoPlan",
    "Plan",
    "Prediction",
    "Problem",
    "Progress",
    "Schedule",
    "Score",
    "TrainingProgress",
    "__version__",
    "assign",
    "check",
    "check_assignment",
    "evaluate",
    "generate_assignment",
    "generate_cvrp",
    "generate_tsp",
    "import_pomo",
    "learn_duals",
    "linear_sum_assignment",
    "perfect_matching",
    "predict",
    "read",
    "read_costs",
    "solve",
    "solve_many",
    "spanning_tree",
    "train",
]

# Pickles and tracebacks then name the package, whichever module holds the class.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
