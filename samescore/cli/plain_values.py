"""Keeps typer from loading pydantic for values that need no checking: 55% of a small `wer`.

Recent typers convert every value with pydantic, defaults and strings too. Choices, ranges and all
errors are still typer's. A typer that converts in another way is left as it is.
"""

# ruff: noqa: ANN401

from contextlib import suppress
from typing import Any

from typer.core import TyperCommand, TyperGroup


class PlainCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return list(map(_converting_on_demand, super().get_params(ctx)))


class PlainGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return list(map(_converting_on_demand, super().get_params(ctx)))


def _converting_on_demand(parameter: Any) -> Any:
    with suppress(AttributeError):
        converter = _Converter(parameter)
        parameter.get_runtime_param = lambda: converter
    return parameter


class _Converter:
    def __init__(self, parameter: Any) -> None:
        self._parameter = parameter
        self._typers_converter = type(parameter).get_runtime_param
        self._type = parameter.type_descriptor.annotation
        self._is_ranged = parameter.type_descriptor.is_ranged

    def coerce(self, value: Any, *arguments: Any, **context: Any) -> Any:
        if value is None or type(value) is self._type:
            return value
        if self._type == list[str] and isinstance(value, list | tuple):
            return list(value)
        if self._type in (int, float) and not self._is_ranged:
            with suppress(ValueError):
                return self._type(value)
        return self._typers_converter(self._parameter).coerce(value, *arguments, **context)
