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
    """Replace one part of a JSON value by junk. `path` chooses the part."""
    if not path or not isinstance(value, (dict, list)) or not value:
        return junk
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = keys[path[0] % len(keys)]
    value[key] = spoil(value[key], path[1:], junk)
    return value


def tamper(edit=None, settings=None, **hello):
    """`edit(request, reply)` alters a reply. `settings` replace those of a request."""

    def adapter(request):
        if request["op"] == "hello":
            return {**answer_request(request), **hello}
        asked = {
            **request,
            "settings": {**request.get("settings", {}), **(settings or {})},
        }
        reply = json.loads(json.dumps(answer_request(asked)))  # This is a deep copy.
        if edit and "refused" not in reply:
            edit(request, reply)
        return reply

    return adapter


def redirect(change):
    """Make an adapter that answers `change(request)` instead of the request."""
    return lambda request: answer_request(
        request if request["op"] == "hello" else change(request)
    )


def has_formula(conventions):
    """Whether these conventions change a formula, and do not just turn a check off."""
    lenient = "cycles node_ids fitness stagnation_slack stagnant best weights_changed"
    lenient += " distance_genes representative link_search"
    return conventions.keys().isdisjoint(lenient.split())


def list_failed_rules(report):
    return [failure.rule for failure in report.failures]


def list_all_rules(report):
    """List the rules of the failures, and then those of the warnings."""
    return [each.rule for each in report.failures | report.warnings]
