"""The fixtures import the service themselves, as xdist's first process reads this file and runs no test."""

import gc
import os
import sys
from contextlib import contextmanager

import pytest

from tests.support.machine import REDIS_PROGRAMS, find_program, installed

# Without bytecode, every run and every process that a test starts would compile all that it imports.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

pytest.register_assert_rewrite("tests.support.manners", "tests.support.stored")

_PAGE = "tests/e2e/page/"
_FIRST = (_PAGE, "tests/benchmarks/", "tests/e2e/test_", "tests/workers/", "tests/e2e/", "tests/service/")
"""The long files, and those that wait for other processes. Short ones then fill the end of a run."""


def pytest_configure():
    """Importing and collecting make many objects, and little garbage."""
    gc.set_threshold(200_000)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in _FIRST])


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A file stays on one worker, so that its fixtures are made once. So does all of the page's folder."""
    from xdist.scheduler import LoadFileScheduling

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return _PAGE if nodeid.startswith(_PAGE) else super()._split_scope(nodeid)

    config.option.loadscopereorder = False
    return Scheduling(config, log)


def pytest_collection_finish():
    """All is imported by now and stays, so the garbage collector need not look through it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _no_real_settings():
    """A developer's own REDIS_URL, bot token or proxy must never reach a test."""
    from service.channels.registry import Settings
    from service.config.sources import env_name

    ours = set(map(env_name, Settings.model_fields))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper() in ours or name.upper().startswith("DICECUP_") or name.upper().endswith("_PROXY"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session", autouse=True)
def _clusters_fork():
    from tests.support.cluster import Cluster

    Cluster.forks = True


@pytest.fixture(scope="session")
def chromium():
    return find_program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def redis_url(tmp_path_factory):
    """A real, empty Redis of this test's own, which it may stop or configure."""
    from tests.support.redis_server import running_redis

    with running_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Call it for `Rig`'s first argument: a Redis that tests take turns at, or None if there is none.

    fakeredis, which a rig then falls back on, takes three times as long.
    """
    from tests.support.redis_server import RedisServer

    if not installed(*REDIS_PROGRAMS):
        yield lambda: None
        return
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:

        def emptied():
            server.client.flushall()
            return server.url

        yield emptied


@pytest.fixture(scope="session")
def new_rig(empty_store):
    """Makes one rig at a time. Only one that is `in_process`, on fakeredis, can run beside another.

    Afterwards, no input may have raised, and no provider may have had cause to refuse what was sent.
    """
    from service.store import keys
    from tests.support.rig import Rig

    @contextmanager
    def make(in_process=False, **options):
        with Rig(None if in_process else empty_store(), **options) as rig:
            yield rig
            assert rig.own_faults() == []
            assert not rig.store.redis.exists(keys.SET_ASIDE), "an input raised; see the captured log"

    return make


@pytest.fixture
def rig(new_rig):
    with new_rig() as rig:
        yield rig


@pytest.fixture(params=["fakeredis", "redis"])
def store_url(request, empty_store):
    """Runs a test on both. None stands for fakeredis."""
    if request.param == "fakeredis":
        return None
    find_program(*REDIS_PROGRAMS)
    return empty_store()


@pytest.fixture
def service(store_url):
    """On an injected clock, with no provider and nothing running."""
    from service.channels.registry import Settings
    from service.store.connection import open_backend, throwaway_backend
    from service.wiring import Service
    from tests.support.rig import Clock

    settings = Settings(_env_file=None, redis_url=store_url, rate_limits=False)
    with open_backend(settings) if store_url else throwaway_backend() as backend:
        service = Service(settings, backend, clock=Clock(1_800_000_000.0))
        with service.store.redis:
            yield service
