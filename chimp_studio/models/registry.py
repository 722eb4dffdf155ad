"""Finds the model that the controls ask for."""

from functools import cache
from pkgutil import resolve_name

from chimp_studio.models.controls import MODELS, Controls
from chimp_studio.models.protocol import Model

_class_named = cache(resolve_name)


def model_for(controls: Controls) -> Model:
    """Each model's code is imported only when it is first used."""
    return _class_named(MODELS[controls.model])(controls)
