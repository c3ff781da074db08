"""Real processes behind a provider's address and its proxy."""

import itertools
import secrets

import httpx

from service.channels.browser.visitors import COOKIE
from service.channels.guessing import WRONG_CODES_A_NETWORK
from tests.support.cluster import Cluster
from tests.support.forwarder import Forwarder
from tests.support.redis_server import RedisServer
from tests.support.waiting import until

_ids = itertools.count()


def say(http, text, **headers):
    """As a new visitor."""
    headers["cookie"] = f"{COOKIE}={secrets.token_urlsafe(32)}"
    body = {"id": str(next(_ids)), "name": "Anna", "text": text}
    return http.post("/browser/say", json=body, headers=headers).status_code


def test_web_and_worker_follow_a_failover_that_leaves_their_connections_open(tmp_path, tmp_path_factory):
    with (
        RedisServer(tmp_path_factory.mktemp("first"), "--repl-diskless-sync-delay", "0") as first,
        RedisServer(tmp_path_factory.mktemp("second"), "--repl-diskless-sync-delay", "0") as second,
        Forwarder(first.port) as address,
        Cluster(tmp_path, REDIS_URL=address.url) as cluster,
        httpx.Client(base_url=cluster.url, trust_env=False) as http,
    ):
        second.client.replicaof("127.0.0.1", first.port)
        cluster.start("web", "worker")
        assert say(http, "/mia") == 204
        # Both are primaries for a moment, and what is written to the first one then is lost.
        until(
            lambda: second.client.keys("dc:feed:*") and not second.client.keys("dc:outbox:*"),
            explain=cluster.logs,
        )

        second.client.replicaof("NO", "ONE")
        address.target = second.port
        first.client.replicaof("127.0.0.1", second.port)
        until(lambda: say(http, "/liars") == 204, explain=cluster.logs)
        until(
            lambda: len(second.client.keys("dc:feed:*")) >= 2 and cluster.is_healthy(), explain=cluster.logs
        )
        assert {table["game"] for table in cluster.tables()} == {"mia", "liars"}
        assert all(process.poll() is None for process in cluster.processes)


def test_a_visitor_cannot_choose_their_address_where_the_platform_trusts_every_proxy(tmp_path, redis_url):
    with (
        Cluster(tmp_path, REDIS_URL=redis_url, FORWARDED_ALLOW_IPS="*", DICECUP_BROWSER="on") as cluster,
        httpx.Client(base_url=cluster.url, trust_env=False) as http,
    ):
        cluster.env["PUBLIC_URL"] = cluster.url
        cluster.start("serve")
        answers = [
            say(http, "/join K7QM", **{"x-forwarded-for": f"11.0.0.{n}, 12.0.0.1"})
            for n in range(2 * WRONG_CODES_A_NETWORK + 1)  # The count begins anew on the hour.
        ]
        assert answers[0] == 204 and 429 in answers
