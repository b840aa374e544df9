"""refnet's own adapter, with a fault planted between it and the oracle."""

import json

from hypothesis import strategies as st

from refnet.oracle.reference import answer_request

ANY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 50)
    | st.floats()
    | st.sampled_from(
        [10**400, -(10**400), 1e308, "NaN", "Infinity", "E5", "forward", "\ud800"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["rule", "reason", "id", "bias", "step"]), inner, max_size=3
        )
    ),
    max_leaves=5,
)


def spoil(value, path, junk):
    """Put junk in one place, somewhere down a path of choices."""
    if not path or not isinstance(value, (dict, list)) or not value:
        return junk
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = keys[path[0] % len(keys)]
    value[key] = spoil(value[key], path[1:], junk)
    return value


def tampered(edit=None, settings=None, **hello):
    """`edit(request, reply)` alters a reply. `settings` replace those of a request."""

    def adapter(request):
        if request["op"] == "hello":
            return {**answer_request(request), **hello}
        asked = {
            **request,
            "settings": {**request.get("settings", {}), **(settings or {})},
        }
        reply = json.loads(
            json.dumps(answer_request(asked))
        )  # A copy that shares no part.
        if edit and "refused" not in reply:
            edit(request, reply)
        return reply

    return adapter


def redirected(change):
    """Answers another request than the one that was put."""
    return lambda request: answer_request(
        request if request["op"] == "hello" else change(request)
    )


def has_formula(conventions):
    lenient = "cycles node_ids fitness stagnation_slack stagnant best weights_changed"
    lenient += " distance_genes representative link_search"
    return conventions.keys().isdisjoint(lenient.split())


def rules(report):
    return [failure.rule for failure in report.failures]


def everything(report):
    """The rules of the failures, and then of the warnings."""
    return [each.rule for each in report.failures | report.warnings]
