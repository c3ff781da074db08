import gc
import os
from contextlib import contextmanager

import pytest
import redis

from service.channels.registry import Settings
from service.config.sources import env_name
from service.store import keys
from service.store.connection import open_backend, throwaway_backend
from service.wiring import Service
from tests.support.machine import find_program, installed
from tests.support.redis_server import REDIS_PROGRAMS, running_redis
from tests.support.rig import Clock, Rig


def pytest_collection_finish():
    """All is imported by now and stays, so the garbage collector need not look through it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def _no_real_settings():
    """A developer's own REDIS_URL or bot token must never reach a test."""
    ours = set(map(env_name, Settings.model_fields))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper() in ours or name.upper().startswith("DICECUP_"):
                patch.delenv(name)
        yield


@pytest.fixture
def redis_url(tmp_path_factory):
    """A real, empty Redis of this test's own."""
    with running_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="session")
def chromium():
    return find_program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def _shared_redis(tmp_path_factory):
    if installed(*REDIS_PROGRAMS):
        with running_redis(tmp_path_factory.mktemp("redis")) as url:
            yield url
    else:
        yield None


@pytest.fixture
def new_rig(_shared_redis):
    """Makes one rig at a time, on a real Redis if there is one: fakeredis takes three times as long.

    Afterwards, no input may have raised, and no provider may have had cause to refuse what was sent.
    """

    @contextmanager
    def make(**options):
        if _shared_redis:
            with redis.Redis.from_url(_shared_redis) as client:
                client.flushall()
        with Rig(_shared_redis, **options) as rig:
            yield rig
            assert rig.own_faults() == []
            assert not rig.store.redis.exists(keys.SET_ASIDE), "an input raised; see the captured log"

    return make


@pytest.fixture
def rig(new_rig):
    with new_rig() as rig:
        yield rig


@pytest.fixture(params=["fakeredis", "redis"])
def service(request, _shared_redis):
    """On an injected clock, with no provider and nothing running."""
    if request.param == "redis":
        find_program(*REDIS_PROGRAMS)
    settings = Settings(_env_file=None, redis_url=_shared_redis, rate_limits=False)
    with open_backend(settings) if request.param == "redis" else throwaway_backend() as backend:
        service = Service(settings, backend, clock=Clock(1_800_000_000.0))
        with service.store.redis as client:
            client.flushall()
            yield service
