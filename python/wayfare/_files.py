"""Files and data frames as inputs of the library's readers, and the names of outputs."""

import os
import re
from collections.abc import Mapping
from typing import IO, Any, TypeAlias

Path: TypeAlias = str | os.PathLike[str]
File: TypeAlias = Path | IO[str] | IO[bytes]
# A name, the text unless the name is a path to it, and keywords for the reader.
Source: TypeAlias = tuple[bytes, bytes | None, Mapping[str, Any]]

FRAME = "the data frame"


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or hasattr(type(value), "read")


def file_source(file: Any, **reading: str | None) -> Source:
    if isinstance(file, str | os.PathLike):
        return os.fsencode(file), None, reading
    name, text = getattr(file, "name", None), file.read()
    if isinstance(text, str):
        text, reading["encoding"] = text.encode(), None
    return os.fsencode(name if isinstance(name, str) else "the stream"), text, reading


def has_labels(axis: Any) -> bool:
    """Whether a frame's index or columns do more than count from 0."""
    return list(axis) != list(range(len(axis)))


def _csv_source(name: str, text: str) -> Source:
    return name.encode(), f"sep=,\n{text}".encode(), {"decimal": "point"}


def has_headings(frame: Any) -> bool:
    """Whole numbers cannot say which column is which."""
    return frame.columns.inferred_type not in ("integer", "empty")


def _clock(span: Any) -> str:
    seconds = round(span.total_seconds())
    minutes, seconds = divmod(abs(seconds), 60)
    return f"{'-' * (span.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def stops_source(frame: Any) -> Source:
    """A cell that holds a carriage return is quoted only where lines end with one."""
    frame = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind == "m":
            frame.isetitem(place, frame.iloc[:, place].map(_clock, na_action="ignore"))
    return _csv_source(FRAME, frame.to_csv(index=False, lineterminator="\r\n"))


def matrix_source(frame: Any, name: str) -> Source:
    """An empty cell would forbid its leg, and NaN must be refused."""
    return _csv_source(name, frame.to_csv(index_label="id", na_rep="NaN", lineterminator="\r\n"))


def point_to_rows(error: ValueError, source: Source, rows: int) -> None:
    """Has a message name rows of the frame, where each of them took one line of its CSV."""

    def row(line: re.Match[str]) -> str:
        position = int(line[1]) - 3
        return f"iloc[{position}]" if position >= 0 else "columns"

    message = str(error).replace(" in 'sep=,'", "")
    if message.startswith(FRAME) and (source[1] or b"").count(b"\n") == rows + 2:
        message = re.sub(r"\bline (\d+)", row, message)
    error.args = (message,)


def destination(path: Path, format: str | None) -> tuple[bytes, bytes]:
    """The format, which is the extension unless it is named, and the path."""
    return os.fsencode(format or path), os.fsencode(path)
