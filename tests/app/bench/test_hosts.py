import threading
from collections import Counter

import pytest

from kibitz.app.bench.hosts import Hosts, named_hosts
from tests.fake_ollama import FakeModel, FakeOllama, valid_answer

BENCH = ("bench", "--agent=guide", "--model=fake", "--turns=3", "--json")


@pytest.fixture
def other():
    with FakeOllama() as server:
        yield server


def by_model(ran):
    return [run for run in ran.objects[:-1] if run["model"] == "fake"]


def test_each_host_takes_its_limit_and_one_model_at_a_time(fake, other):
    hosts = Hosts(named_hosts([f"{fake.url}=2,{other.url}"]))
    hosts.check(["fake", "thinker"])
    taken = []
    while host := hosts.free("fake"):
        host.busy, host.last = host.busy + 1, "fake"
        taken.append(host)
    assert [host.name for host in taken] == [fake.url, other.url, fake.url]
    taken[0].busy = 1
    assert (hosts.free("fake"), hosts.free("thinker")) == (taken[0], None)


def test_runs_spread_over_the_hosts_and_each_keeps_to_one(cli, fake, other):
    both = threading.Barrier(2, timeout=60)

    def answer(server):
        def at_once(body):
            if len(server.requests) == 1:
                both.wait()
            return valid_answer(body)

        return at_once

    fake.answer, other.answer = answer(fake), answer(other)
    ran = cli(*BENCH, "--seeds=2", "--ollama", fake.url, other.url)
    assert ran.status == 0
    for server in (fake, other):
        assert [len(each["messages"]) for each in server.requests] == [2, 4, 6]


def test_a_host_that_dies_loses_no_run_and_none_counts_twice(cli, fake, other):
    def die(body):
        if len(other.requests) == 2:
            other.stop()
        return valid_answer(body)

    other.answer = die
    ran = cli(*BENCH, "--seeds=2", "--ollama", fake.url, other.url)
    assert (ran.status, f"{other.url} does not answer" in ran.err) == (0, True)
    assert Counter((run["seed"], run["turns"]) for run in by_model(ran)) == {(1, 3): 1, (2, 3): 1}
    assert len(fake.requests) < 6, "the run went on from its save"


def test_bad_hosts_are_named_before_anything_is_played(cli, fake, other, home):
    def said(*hosts):
        return cli(*BENCH, "--ollama", *hosts).err

    assert "host:port=2" in said(f"{fake.url}=0")
    assert "named twice" in said(fake.url, f"{fake.url}/")
    other.models["fake"] = FakeModel(size=5)
    assert "different models" in said(fake.url, other.url)
    del other.models["fake"]
    assert "No host has fake" in said(other.url)
    other.stop()
    assert f"No answer from {other.url}" in said(other.url)
    assert not list(home.glob("benches/*/bench.json"))
