"""The settings that every form of environment takes."""

import os
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

OptionValue: TypeAlias = bool | int | float | str | os.PathLike[str]


def option_texts(options: Mapping[str, OptionValue]) -> list[tuple[str, str]]:
    """Server options, with each value as a map file would spell it."""

    def text(value: OptionValue) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return os.fspath(value) if isinstance(value, os.PathLike) else str(value)

    return [(name, text(value)) for name, value in options.items()]
