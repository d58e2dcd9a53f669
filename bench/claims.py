"""Holds what a solver says of the optimum against what is known of it."""


class WrongClaimError(Exception):
    """A bound, a proof or a guarantee is contradicted."""


def check_claims(name: str, cost: float, details: dict[str, float], optimum: float | None) -> None:
    """`cost` is that of a verified tour, and `details` may hold "bound" and "proved"."""
    shortest = cost if optimum is None else min(cost, optimum)
    if details.get("bound", shortest) > shortest:
        raise WrongClaimError(f"{name}: the bound {details['bound']} is above a tour of {shortest}")
    if details.get("proved") and optimum not in (None, cost):
        raise WrongClaimError(f"{name}: {cost} is called optimal, but the optimum is {optimum}")
