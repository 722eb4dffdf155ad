"""Jobs for a worker to run in tests."""

import os
import time

from chimp_studio.document.revising import with_score
from chimp_studio.errors import InputError


def retitle(project, title):
    return with_score(project, title=title)


def count(progress):
    for number in range(3):
        progress(number)
    return "done"


def refuse():
    raise InputError("No.")


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return "alive"


def dawdle(progress):
    progress()
    time.sleep(60)
