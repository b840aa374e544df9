"""The handshake, known deviations and reports, on valid and on arbitrary input."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refnet.errors import RefnetError
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.oracle import check, profile
from refnet.oracle.catalog import CONVENTIONS, OPERATIONS, RULES
from refnet.oracle.handshake import FEATURES
from refnet.oracle.known import read_known
from refnet.oracle.reference import answer_request
from tests.helpers import ROOT
from tests.oracle import spec_tables
from tests.oracle.library import Library
from tests.oracle.tampering import ANY, list_failed_rules, spoil, tamper

LIMITS = [name for name, c in CONVENTIONS.items() if not isinstance(c.values, str)]
HELLO = {"protocol": 1, "operations": ["forward"]}
FAULTY = Library(
    "skips units without source", "steep tanh", operations=["forward", "trace"]
)


def reply_always(reply, **hello):
    return lambda request: {**HELLO, **hello} if request["op"] == "hello" else reply


def write_known(folder, *entries):
    path = folder / "known.json"
    path.write_text(
        json.dumps([{"reason": "on our list", **entry} for entry in entries])
    )
    return path


@pytest.mark.parametrize(
    ("hello", "words"),
    [
        ({"protocol": 2}, "protocol must be 1"),
        ({"precision": 16}, "32 or 64"),
        ({"operations": ["foward"]}, "did you mean 'forward'"),
        ({"feature": []}, "did you mean 'features'"),
        ({"features": ["responses"]}, "did you mean 'response'"),
        ({"activations": {}}, "one or more names"),
        ({"activations": {"sigmoid": 1}}, "unknown activation 'sigmoid'"),
        ({"activations": {"tanh": "all"}}, "the gain of tanh"),
        ({"conventions": {"bias": "inputs"}}, "did you mean 'input'"),
        ({"conventions": {"bais": "input"}}, "did you mean 'bias'"),
        ({"conventions": {"clamp": -1}}, "conventions.clamp must be"),
        ({"settings": {"stay_disabled": 1}}, "did you mean 'stay_disabled_rate'"),
        ({"settings": {"stay_disabled_rate": 75}}, "from 0 to 1"),
        ({"tolerance": 0.5}, "tolerance must be"),
        ({"error": "no library"}, "no library"),
    ],
)
def test_a_bad_handshake_is_refused_with_its_cause(hello, words):
    with pytest.raises(RefnetError, match=f"in the handshake: .*{words}"):
        check(reply_always({}, **hello))


@pytest.mark.parametrize(
    "options",
    [
        {"only": ["froward"]},
        {"only": ["forward/cylce"]},
        {"cases": 10**9},
        {"timeout": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(RefnetError):
        check(answer_request, **options)


def test_a_run_in_which_nothing_passed_fails():
    report = check(reply_always({"unsupported": "later"}), only=["forward/one-link"])
    assert (bool(report), report.passed, report.failed, report.unsupported) == (
        False,
        0,
        0,
        1,
    )
    assert "Nothing passed" in str(report)
    assert ElementTree.fromstring(report.to_junit()).get("failures") == "1"


@pytest.mark.parametrize("nan", ["NaN", float("nan")])
def test_an_answer_of_nan_fails(nan):
    report = check(reply_always({"outputs": [[nan]]}), only=["forward/one-link"])
    assert list_failed_rules(report) == ["E1"]
    assert report.to_json()["failures"][0]["actual"] == [["NaN"]]


def test_a_failure_shows_its_rule_its_case_both_answers_and_how_to_rerun_it():
    text = str(check(FAULTY, cases=0, only=["forward/output-without-links"]))
    assert text.startswith(
        f"FAILED E5: {RULES['E5'].summarize()}\n  verdict  a fault\n"
    )
    assert "  cases    1 in forward\n" in text
    assert (
        '"nodes": [{"id": 0, "bias": 0.25, "activation": "identity"}], "links": []'
        in text
    )
    assert "  expected [[0.25]]\n  actual   [[0.0]]\n" in text
    assert "only=['forward/output-without-links']" in text


def test_known_deviations_keep_a_check_green(tmp_path):
    known = write_known(tmp_path, {"rule": "E5"}, {"rule": "E2", "detail": "tanh"})
    report, bare = check(FAULTY, cases=0, known=known), check(FAULTY, cases=0)
    assert (report.ok, report.failed, report.known) == (True, 0, bare.failed)
    assert "known E2 tanh, 2 cases: on our list" in str(report)
    assert ElementTree.fromstring(report.to_junit()).get("failures") == "0"


def test_junit_gives_the_reason_of_the_deviation_that_applies(tmp_path):
    def edit(request, reply):
        """Cause the warning W3 first, and then the fault R1."""
        first, second, *_ = reply["generations"]
        first["genomes"] = [first["best"]] * request["size"]
        del first["outputs"]  # They belong to the genomes that were replaced.
        second["genomes"].pop()

    known = write_known(tmp_path, {"rule": "E5", "reason": "unrelated"}, {"rule": "R1"})
    report = check(tamper(edit), only=["run/rising-fitness"], known=known)
    assert [warning.rule for warning in report.warnings] == ["W3"]
    skipped = ElementTree.fromstring(report.to_junit()).find("testcase/skipped")
    assert skipped.get("message") == "known deviation: on our list"


def test_a_known_deviation_excuses_only_what_it_names(tmp_path):
    known = write_known(
        tmp_path, {"rule": "E5", "operation": "trace"}, {"rule": "E2", "detail": "x"}
    )
    failures = check(FAULTY, cases=0, known=known).to_json()["failures"]
    assert [failure["rule"] for failure in failures] == ["E5", "E2"]
    assert all(case.startswith("forward/") for case in failures[0]["cases"])


def test_a_known_deviation_that_no_longer_fails_is_flagged(tmp_path):
    mended, known = Library(operations=["trace"]), write_known(tmp_path, {"rule": "E5"})
    report = check(mended, cases=0, known=known)
    assert (report.ok, report.failed, report.to_json()["stale"][0]["rule"]) == (
        False,
        0,
        "E5",
    )
    assert "STALE E5 no longer fails" in str(report)
    assert check(mended, only=["trace/one-link"], known=known).ok


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not JSON"),
        ('{"rule": "E5"}', "must be an array"),
        ('[{"rule": "E5"}]', r"entry\[0\].reason is missing"),
        ('[{"rule": "E5", "reason": " "}]', "reason must be a few words"),
        ('[{"rule": "E55", "reason": "x"}]', "did you mean 'E5'"),
        (
            '[{"rule": "E5", "reason": "x", "operations": "trace"}]',
            "did you mean 'operation'",
        ),
        (" " * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_of_known_deviations_is_refused(tmp_path, text, words):
    (tmp_path / "known.json").write_text(text)
    with pytest.raises(RefnetError, match=f"known.json: .*{words}"):
        read_known(tmp_path / "known.json")


def test_an_excused_basic_fault_does_not_excuse_the_next_operation(tmp_path):
    only = ["predict/one-unit", "train/one-unit"]
    known = write_known(tmp_path, {"rule": "E1"})
    assert list_failed_rules(check(Library("no bias"), only=only)) == ["E1"]
    assert list_failed_rules(check(Library("no bias"), only=only, known=known)) == [
        "U1"
    ]


def test_a_wrong_reported_loss_hides_no_fault_of_training():
    def adapter(request):
        return Library("whole" if request["op"] == "loss" else "damped momentum")(
            request
        )

    first, second = check(adapter, only=["loss", "train"], cases=0).failures
    assert (first.rule, first.verdict, second.rule) == ("L1", "fault", "U5")
    assert first.finding.note.endswith('"whole"}}, but the answers to train do not')


def test_an_excused_mistake_does_not_excuse_another(tmp_path):
    known = write_known(tmp_path, {"rule": "U3"})
    options = {"only": ["train"], "cases": 3, "known": known}
    assert check(Library("updates early"), **options).ok
    assert list_failed_rules(
        check(Library("updates early", "last error only"), **options)
    ) == ["B4"]


def test_the_three_verdicts_are_distinct_in_every_output():
    def edit(request, reply):
        if request["op"] == "ends_split":
            reply.update(train=reply["test"], test=reply["train"])
        if request["op"] == "start":
            reply["genomes"] = reply["genomes"][:1] * request["size"]

    adapter = tamper(edit, settings={"stay_disabled_rate": 0.875})
    only = ["crossover/disabled-in-fitter", "start/variety", "ends_split/odd"]
    report = check(adapter, only=only)
    headings = re.findall(
        r"^([A-Z]+ \w+).*\n  verdict  (\w+ \w+|legal)", str(report), re.M
    )
    assert headings == [
        ("FAILED X3", "a departure"),
        ("FAILED T1", "a fault"),
        ("WARNING W3", "legal"),
    ]
    assert "1 fault, 1 departure, 1 warning; 1 passed, 2 failed" in str(report)
    result = report.to_json()
    assert [each["verdict"] for each in result["failures"]] == ["departure", "fault"]
    assert [each["rule"] for each in result["warnings"]] == ["W3"]
    suite = ElementTree.fromstring(report.to_junit())
    assert [e.get("type") for e in suite.iter("failure")] == ["departure", "fault"]
    assert "WARNING W3" in suite.find("testcase/system-out").text
    assert (suite.get("failures"), suite.get("errors")) == ("2", "0")
    assert check(adapter, only=["start/variety"]).ok


def test_a_pass_names_the_rules_that_were_not_checked():
    report = check(Library(operations=["distance"]), cases=0)
    checked = ["P1", "P2", "P3", "D1", "D2", "D3", "D4"]
    assert report.unchecked == [rule for rule in RULES if rule not in checked]
    words = " ".join(str(report).split())
    assert (
        "because the adapter declares no operation for these rules: genomes (G1 G2 G3)"
        in words
    )


def test_a_default_is_not_reported_as_declared():
    hello = {"protocol": 1, "operations": ["distance"]}
    report = check(
        lambda r: hello if r["op"] == "hello" else answer_request(r), cases=0
    )
    assert report.ok and not report.unjudged


def test_rules_that_a_failure_hides_are_not_blamed_on_a_missing_operation():
    report = check(Library("updates early", operations=["train"]), cases=0)
    hidden = report.gaps["B3"]
    assert "B3" in report.unchecked and "hidden by a failure" in hidden


def test_a_declared_activation_that_is_never_judged_fails_the_check():
    library = Library(operations=["predict"])

    def adapter(request):
        names = {
            unit["activation"] for unit in request.get("network", {}).get("units", [])
        }
        return {"unsupported": "not yet"} if "relu" in names else library(request)

    report = check(adapter, cases=0)
    assert not report.ok and not report.failed
    assert "NEVER JUDGED, although declared: activation:relu (the adapter" in str(
        report
    )
    assert ElementTree.fromstring(report.to_junit()).get("failures") == "1"
    assert "needs this" in report.unjudged["adam"] and check(library, cases=0).ok


def test_a_library_with_one_activation_for_all_layers_is_judged_on_each():
    library = Library("steep tanh", operations=["predict"])

    def adapter(request):
        names = {
            unit["activation"] for unit in request.get("network", {}).get("units", [])
        }
        return {"unsupported": "mixed"} if len(names) > 1 else library(request)

    assert [each.title() for each in check(adapter, cases=0).failures] == ["E2 (tanh)"]


def spoil_biases(request, reply):
    reply["gradient"][0] += len(reply["gradient"]) - 1


@pytest.mark.parametrize(
    "library, only, words",
    [
        (
            Library("half steps"),
            "train/one-unit",
            "the bias of unit 0 (parameter 1 of 2) is",
        ),
        (tamper(spoil_biases), "gradient/two-inputs", "only in the biases; the bias"),
        (Library("unweighted"), "gradient/many-layers", "only in the first layer;"),
        (
            Library("loose threshold"),
            "speciate/far",
            "are 1.125, and the threshold is 1",
        ),
    ],
)
def test_a_wrong_answer_says_where_it_differs(library, only, words):
    assert words in check(library, only=[only]).to_json()["failures"][0]["differs"]


def test_shrinking_keeps_to_one_bug_and_degenerate_cases_come_last():
    library = Library("divides by shorter")

    def adapter(request):
        is_empty = any(not each["links"] for each in request.get("genomes", []))
        return {"distance": "NaN"} if is_empty else library(request)

    first, second = check(adapter, only=["distance"], cases=0).to_json()["failures"]
    assert first["rule"] == "D3" and first["actual"] != "NaN"
    assert (second["detail"], second["actual"]) == ("no matching gene", "NaN")


def test_progress_counts_the_cases():
    lines = []
    check(answer_request, only=["forward/one-link", "k_fold/even"], watch=lines.append)
    assert lines == ["case 1 of 2: forward/one-link", "case 2 of 2: k_fold/even"]


def test_an_adapters_message_is_escaped():
    words = '<b>&"]]>\x00\x1b[2J\ud800'
    report = check(
        reply_always({"error": words}, name=words), only=["forward/one-link"]
    )
    suite = ElementTree.fromstring(report.to_junit().encode())
    assert suite.get("name") == '<b>&"]]>\\x00\\x1b[2J\\ud800'
    assert suite.get("name") in suite.find("testcase/failure").text
    assert suite.get("name") in str(report)


SMALL_CASES = [f"{op}/1" for op in OPERATIONS if op not in ("run", "replay")] + [
    "run/nan-fitness",
    "run/no-mutation",
    "replay/save",
    "forward/order-of-links",
]


def render(report):
    ElementTree.fromstring(report.to_junit().encode())
    json.dumps(report.to_json(), allow_nan=False)
    assert str(report).encode()


@pytest.mark.slow
@settings(max_examples=150)
@given(st.sampled_from(SMALL_CASES), st.lists(st.integers(0, 9), max_size=7), ANY)
def test_any_reply_gets_a_verdict(case, path, junk):
    honest, spoilt = tamper(), []

    def adapter(request):
        if request["op"] == "hello" or len(spoilt) > 2:
            return (
                honest(request)
                if request["op"] == "hello"
                else {"unsupported": "enough"}
            )
        spoilt.append(request)
        return spoil(honest(request), path, junk)

    report = check(adapter, cases=1, only=[case])
    assert report.passed + report.failed == 1
    render(report)


NUMBERS = st.sampled_from([0, 1, 5e-324, 1e-9, 0.5, 3, 1e6, 1e30, 1e308])


@given(
    st.dictionaries(st.sampled_from(list(profile.SETTINGS)), NUMBERS, max_size=2),
    st.dictionaries(st.sampled_from(LIMITS), NUMBERS, max_size=1),
    st.none() | st.tuples(st.lists(st.integers(0, 9), max_size=3), ANY),
)
def test_any_handshake_gives_a_verdict_or_a_refusal(fixed, limits, damage):
    hello = {
        **answer_request({"op": "hello"}),
        "settings": fixed,
        "conventions": limits,
    }
    hello = spoil(hello, *damage) if damage else hello
    only = [
        "speciate/near",
        "distance/1",
        "offspring/1",
        "mutate_weights/1",
        "trace/1",
        "loss/1",
        "run/smallest-with-a-champion",
    ]
    try:
        render(
            check(
                lambda r: hello if r["op"] == "hello" else answer_request(r),
                cases=1,
                only=only,
            )
        )
    except RefnetError as error:
        assert str(error).startswith("in the handshake")


@given(ANY.map(json.dumps).map(str.encode) | st.binary())
def test_any_file_of_known_deviations_is_read_or_refused(tmp_path, data):
    (tmp_path / "known.json").write_bytes(data)
    try:
        assert all(each.rule in RULES for each in read_known(tmp_path / "known.json"))
    except RefnetError as error:
        assert "known.json" in str(error)


@pytest.mark.parametrize("page", spec_tables.PAGES, ids=lambda page: page.name)
def test_the_docs_have_the_rules_as_the_code_has_them(page):
    assert spec_tables.fill_tables(page.read_text()) == page.read_text(), "make docs"


def test_the_docs_have_every_rule_and_every_name():
    text = "".join(page.read_text() for page in spec_tables.PAGES)
    assert sorted(re.findall(r"^\| ([A-Z]\d+)\*? \|", text, re.M)) == sorted(RULES)
    choices = " ".join(c.values for n, c in CONVENTIONS.items() if n not in LIMITS)
    names = [*OPERATIONS, *ACTIVATIONS, *AGGREGATIONS, *choices.split(), *FEATURES]
    names += [*CONVENTIONS, *profile.SETTINGS]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_importing_refnet_leaves_the_oracle_out():
    code = "import sys, refnet; sys.exit('refnet.oracle' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
