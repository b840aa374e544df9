"""An adapter that misbehaves gets a clear verdict, and leaves no process behind."""

import json
import shlex
import signal
import subprocess
import sys
import time

import pytest

from refnet.errors import RefnetError
from refnet.oracle import adapters, check
from tests.helpers import ROOT, cli
from tests.oracle.tampering import list_failed_rules

pytestmark = pytest.mark.slow

ADAPTER = """
import json, os, sys, time
def note(pid):
    with open(sys.argv[1], "a") as file:
        print(pid, file=file)
note(os.getpid())
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] != "hello":
        %s
    reply = {"id": request["id"]}
    if request["op"] == "hello":
        reply.update(protocol=1, operations=["ends_split", "k_fold"])
        %s
    elif request["op"] == "k_fold":
        reply["unsupported"] = "not yet"
    else:
        rows, size = list(range(request["count"])), request["size"]
        test = rows[size - size // 2 : len(rows) - size // 2]
        reply.update(train=[row for row in rows if row not in test], test=test)
        if %s:
            %s
    print(json.dumps(reply), flush=True)
%s
"""
HANG = "time.sleep(600)"


@pytest.fixture
def adapter(tmp_path):
    """Writes an adapter that misbehaves. Afterwards, its processes must be gone."""
    script, pids = tmp_path / "adapter.py", tmp_path / "pids"

    def command(deed="pass", when="size == 3", hello="pass", end="", first="pass"):
        script.write_text(ADAPTER % (first, hello, when, deed, end))
        return [sys.executable, "-S", str(script), str(pids)]

    command.started = lambda: pids.read_text().split() if pids.exists() else []
    yield command
    wait_until(lambda: not any(map(is_running, command.started())))


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True
    ).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_a_good_adapter_is_started_once_and_undeclared_operations_are_unsupported(
    adapter,
):
    report = check(adapter(), cases=2)
    assert (report.passed, report.failed) == (7, 0)
    assert report.unjudged["k_fold"] == "the adapter says: not yet" and not report.ok
    assert report.unsupported > 300
    assert len(adapter.started()) == 1


@pytest.mark.parametrize(
    ("deed", "rule", "words"),
    [
        ("sys.exit('out of cheese')", "P1", "ended with status 1 before it replied"),
        ("raise ValueError('out of cheese')", "P1", "ValueError: out of cheese"),
        ("os.kill(os.getpid(), 9)", "P1", "ended with status -9"),
        (f"os.close(1); {HANG}", "P1", "closed its output"),
        (
            "while True: print('x' * 9999, end='')",
            "P1",
            "longer than the limit of 32 MB",
        ),
        ("while True: print('y')", "P1", "1,000 lines and no reply"),
        ("reply['id'] += 1", "P2", 'does not have the "id" of its request'),
        ("print(json.dumps({'log': 1}))", "P2", '{"log": 1}'),
        ("del reply['test']", "P3", "test is missing"),
        ("reply['train'] = [float('nan')]", "P3", "train[0] must be a whole number"),
    ],
)
def test_one_case_fails_and_the_rest_still_run(adapter, deed, rule, words):
    report = check(adapter(deed), cases=0, only=["ends_split"])
    assert (report.passed, list_failed_rules(report)[0]) == (4, rule)
    assert words in str(report)


@pytest.mark.parametrize(
    "deed",
    [
        HANG,
        f"pid = os.fork(); pid and note(pid); {HANG}",
        "while True: print('z' * 999, file=sys.stderr); time.sleep(0.001)",
    ],
)
def test_a_hang_is_ended_with_all_that_it_started(adapter, deed, monkeypatch):
    monkeypatch.setattr(
        adapters, "START_FACTOR", 100
    )  # A busy machine is slow to start Python.
    report = check(adapter(deed), only=["ends_split/odd", "ends_split/all"], timeout=1)
    assert (report.passed, list_failed_rules(report)) == (1, ["P1"])
    assert "no reply in 1 s" in str(report)


def test_an_adapter_that_never_reads_cannot_block_the_oracle(adapter):
    process = adapters.ProcessChannel(
        adapter(hello=f"print(json.dumps(reply), flush=True); {HANG}"), 30
    )
    process.ask(adapters.HELLO)
    process.timeout = 0.1
    with pytest.raises(adapters.NoReply, match="no reply"):
        process.ask({"op": "forward", "rows": "x" * 1_000_000})


def test_an_adapter_that_does_not_exit_is_killed(adapter):
    assert check(adapter(end=HANG), only=["ends_split/odd"]).ok


def test_an_operation_that_keeps_crashing_is_given_up_but_not_the_next(adapter):
    report = check(
        adapter("sys.exit(3)", when=True), cases=3, only=["ends_split", "k_fold"]
    )
    assert (report.failed, len(adapter.started())) == (8, 6)
    assert "3 not run" in str(report) and "the adapter says: not yet (6)" in str(report)


def test_an_adapter_that_hangs_on_everything_is_asked_five_times(adapter, monkeypatch):
    """With the default timeout, that takes 50 seconds."""
    monkeypatch.setattr(adapters, "START_FACTOR", 300)
    hello = 'reply["operations"] = ["forward", "trace", "ends_split"]'
    report = check(adapter(hello=hello, first=HANG), cases=0, timeout=0.1)
    assert (report.passed, len(adapter.started())) == (0, 5)
    assert "not run: the adapter kept failing" in str(report)


@pytest.mark.parametrize("where", ["deed", "hello"])
def test_a_stray_line_fails_once_and_spoils_no_case(adapter, where):
    command = adapter(**{where: "sys.stdout.buffer.write(b'\\nloading \\xff\\n')"})
    report = check(command, cases=0, only=["ends_split"])
    assert (report.passed, report.failed, list_failed_rules(report)) == (5, 1, ["P2"])
    assert "loading" in str(report)


def test_a_missing_or_dead_adapter_is_bad_input(adapter, tmp_path):
    status, out, err = cli("check", "--", tmp_path / "nothing")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "cannot start" in err and "nothing" in err
    with pytest.raises(RefnetError, match=r"(?s)handshake.*status 1.*no licence"):
        check(adapter(hello="sys.exit('no licence')"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_check_stops_the_adapter(adapter, number):
    words = [sys.executable, "-m", "refnet", "check", "--", *adapter(hello=HANG)]

    def heed_interrupts():  # A shell's background jobs ignore interrupts.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    checker = subprocess.Popen(
        words, cwd=ROOT, stderr=subprocess.PIPE, preexec_fn=heed_interrupts
    )
    wait_until(adapter.started)
    checker.send_signal(number)
    assert checker.communicate()[1] == b"refnet check: interrupted\n"


def test_the_rerun_command_shows_the_same_failure(adapter, tmp_path):
    command = adapter(
        "reply.update(train=test, test=reply['train'])", when="len(rows) > 6"
    )
    junit = tmp_path / "results.xml"
    options = ["--seed", 7, "--cases", 3, "--only", "ends_split", "--junit", junit]
    status, out, _ = cli("check", "--json", *options, "--", *command)
    result = json.loads(out)
    assert (status, result["passed"], result["failed"], result["unsupported"]) == (
        1,
        5,
        3,
        0,
    )
    assert 'failures="3"' in junit.read_text()
    [failure] = result["failures"]
    status, out, _ = cli("check", "--json", *shlex.split(failure["rerun"])[4:])
    [again] = json.loads(out)["failures"]
    assert (status, again["request"], again["cases"]) == (
        1,
        failure["request"],
        ["ends_split/1"],
    )


def test_serve_survives_bad_requests():
    lines = b'nonsense\n\n[1]\n{"id": 1, "op": "froward"}\n'
    lines += b'{"id": 2, "op": "forward"}\n\xff\n'
    lines += b'{"id": 3, "op": "ends_split", "count": 3, "size": 1}\n'
    words = [sys.executable, "-m", "refnet", "serve"]
    done = subprocess.run(words, input=lines, capture_output=True, cwd=ROOT, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [list(reply)[1] for reply in replies[:-1]] == ["error"] * 2 + ["refused"] + [
        "error"
    ] * 2
    assert replies[-1] == {"id": 3, "train": [0], "test": [1, 2]}
