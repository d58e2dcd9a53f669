"""The library's failures as exceptions, in a Python user's words."""

import re


class Infeasible(ValueError):  # noqa: N818
    """There is no feasible answer, or a plan that was checked breaks a rule."""

    proven = True


class NoPlan(Infeasible):
    """No feasible answer was found within the limits, though one may exist."""

    proven = False


# In the order of wf_status, from WF_ERR_INPUT.
_EXCEPTIONS = (ValueError, Infeasible, NoPlan, MemoryError, OSError, RuntimeError)
_OPTION = r"(?<![^ ])--([a-z][a-z-]+)(?: (\d+|point|comma|none|rows|columns|both)\b)?"
_PHRASES = {
    "set output, or give -o": "set output in it, or give output=",
    "add a column named demand": "give demands= or a column named demand",
    "a file from wayfare learn, or the JSON of wayfare assign": "a file that Duals.save wrote",
}


def _keyword(option: re.Match[str]) -> str:
    name, value = option[1].replace("-", "_"), option[2]
    if name in ("open", "exact"):
        value = "True"
    elif value and not value.isdigit():
        value = repr(value)
    return f"{name}={value or ''}"


def reword(message: str) -> str:
    """Turns the command's options into keywords."""
    for phrase, replacement in _PHRASES.items():
        message = message.replace(phrase, replacement)
    return re.sub(_OPTION, _keyword, message)


def failure(status: int, message: bytes) -> Exception:
    """The extension calls this."""
    text = reword(message.decode(errors="replace"))
    error = _EXCEPTIONS[status - 1](text)
    if re.search(r"\b(stop|row|column|route)s? \d", text):
        error.add_note("Messages count stops, routes, rows and columns from 1, as files do.")
    return error
