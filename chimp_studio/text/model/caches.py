"""Caches of what is worked out from a library, which are emptied when another library takes its place."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_caches: list[Any] = []


def library_cache(size: int) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        _caches.append(lru_cache(size)(function))
        return cast(_Function, _caches[-1])

    return decorate


def clear_caches() -> None:
    for cache in _caches:
        cache.cache_clear()
