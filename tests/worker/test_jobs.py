import threading

import psutil
import pytest

from chimp_studio.worker.jobs import Jobs, WorkerError
from tests.pieces import chorale

SAMPLE_JOBS = "tests.worker.sample_jobs:"


@pytest.fixture
def heard():
    return []


def jobs_that_leave_nothing(heard, inline):
    threads = set(threading.enumerate())
    jobs = Jobs(heard.append, inline)
    yield jobs
    workers = [worker.pid for worker in jobs.workers.values()]
    jobs.close()
    assert set(threading.enumerate()) <= threads
    assert not {child.pid for child in psutil.Process().children()} & set(workers)


@pytest.fixture(params=[True, False], ids=["inline", "process"])
def jobs(heard, request):
    yield from jobs_that_leave_nothing(heard, request.param)


@pytest.fixture
def real(heard):
    yield from jobs_that_leave_nothing(heard, False)


def test_only_the_latest_job_of_a_channel_is_answered(jobs, heard):
    for number in range(50):
        jobs.submit("a", "operator:neg", number, done=heard.append)
    jobs.submit("b", "operator:neg", 100, done=heard.append)
    jobs.submit("c", "operator:neg", 200, done=heard.append)
    jobs.cancel("c")
    assert jobs.settle() and sorted(heard) == [-100, -49]


def test_progress_refusals_and_bugs_arrive_in_order(jobs, heard):
    jobs.submit("a", SAMPLE_JOBS + "count", done=heard.append, progress=heard.append)
    jobs.submit("b", SAMPLE_JOBS + "refuse", done=heard.append)
    jobs.submit("c", "operator:truediv", 1, 0, done=heard.append)
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        jobs.settle()
    assert heard[:5] == [0, 1, 2, "done", "No."] and "fault in the program" in heard[5]


def test_what_a_job_leaves_alone_is_not_sent_back(real, heard):
    for project in (chorale(8), chorale(4)):
        real.submit("a", SAMPLE_JOBS + "retitle", project, "New", done=heard.append)
        real.settle()
        assert heard[-1].score.title == "New" and heard[-1].score.voices is project.score.voices


def test_a_worker_that_dies_at_work_or_at_rest_is_replaced(real, heard, tmp_path):
    real.submit("a", SAMPLE_JOBS + "die_once", tmp_path / "marker", done=heard.append)
    real.submit("b", SAMPLE_JOBS + "retitle", chorale(), "One", done=heard.append)
    real.settle()
    psutil.Process(real.workers["analyst"].pid).kill()
    real.submit("b", SAMPLE_JOBS + "retitle", chorale(), "Two", done=heard.append)
    real.settle()
    assert heard[0] == "alive" and [project.score.title for project in heard[1:]] == ["One", "Two"]


def test_a_job_that_always_kills_its_worker_is_given_up(real, heard):
    real.submit("a", "os:_exit", 1, done=heard.append)
    assert real.settle() and "kept stopping" in heard[0]


def test_an_aborted_job_does_not_hold_up_the_next(real, heard):
    real.submit("a", SAMPLE_JOBS + "dawdle", done=heard.append, progress=lambda: heard.append("begun"))
    while not heard:
        real.settle(seconds=0.05)
    real.abort("a")
    real.submit("b", "operator:neg", 1, done=heard.append)
    assert real.settle(seconds=30) and heard == ["begun", -1]


def test_a_value_that_cannot_cross_the_pipe_is_a_bug_that_spoils_no_later_job(real, heard):
    project = chorale(4)
    for function, arguments in (("operator:is_", (project, threading.Lock())), ("threading:Lock", ())):
        real.submit("a", function, *arguments, done=heard.append)
        with pytest.raises(WorkerError, match="pickle"):
            real.settle()
        real.submit("a", SAMPLE_JOBS + "retitle", project, "After", done=heard.append)
        assert real.settle() and heard[-1].score.title == "After"


def test_a_long_message_crosses_whole_and_what_a_job_prints_is_not_mixed_in(real, heard):
    real.submit("a", "builtins:print", "noise", done=heard.append)
    real.submit("b", "builtins:bytes", b"x" * 1_000_000, done=heard.append)
    assert real.settle() and heard == [None, b"x" * 1_000_000]


def test_a_worker_is_dismissed_only_when_it_has_been_idle_long_enough(real, heard):
    real.submit("a", "operator:neg", 1, done=heard.append, worker="spare")
    real.dismiss_if_idle("spare", 0)
    assert real.settle() and heard == [-1]
    real.dismiss_if_idle("spare", 600)
    assert "spare" in real.workers
    real.dismiss_if_idle("spare", 0)
    assert not real.workers
