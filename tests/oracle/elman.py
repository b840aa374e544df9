"""Backprop through time for the oracle to judge, written from the spec alone."""

import math

HELLO = {
    "protocol": 1,
    "operations": ["loss", "gradient", "train"],
    "features": ["through_time"],
}


class Elman:
    """It takes only recurrent networks, and the names of the faults to plant."""

    def __init__(self, *quirks, **hello):
        self.quirks, self.hello = set(quirks), HELLO | hello
        self.values = {}

    def __call__(self, request):
        if request["op"] == "hello":
            return self.hello
        if not request["network"]["recurrent"]:
            return {"unsupported": "only sequences"}
        self.values = {}
        for _ in range(request.get("passes", 1) * request.get("epochs", 1)):
            parameters = self.step(request)
        return {"loss": self.loss, "gradient": self.gradient, "parameters": parameters}

    def is_at_once(self, unit, source, outputs):
        """Whether a link reads the value of this step."""
        is_readout = unit["id"] in outputs and source not in outputs
        return source < 0 or (is_readout and "same step" in self.quirks)

    def step(self, request):
        units, outputs = request["network"]["units"], request["network"]["outputs"]
        count = len(request["rows"])
        states = [self.values if "not reset" in self.quirks else {}]
        for row in request["rows"]:
            now = {-1 - index: x for index, x in enumerate(row)}
            for unit in units:
                z = unit["bias"]
                for link in unit["links"]:
                    at_once = self.is_at_once(unit, link["source"], outputs)
                    z += link["weight"] * (now if at_once else states[-1]).get(
                        link["source"], 0
                    )
                now[unit["id"]] = 1 / (1 + math.exp(-z))
            states.append(now)
        self.values = states[-1]

        self.loss = 0.0
        errors = [{} for _ in states]
        slopes = {}
        for t in range(count, 0, -1):
            for id, target in zip(outputs, request["targets"][t - 1]):
                self.loss += (states[t][id] - target) ** 2 / 2 / count
                errors[t][id] = errors[t].get(id, 0) + (states[t][id] - target) / count
            kept = t == count or "last step only" not in self.quirks
            for unit in reversed(units):
                y = states[t][unit["id"]]
                term = errors[t].get(unit["id"], 0) * y * (1 - y)
                slopes[unit["id"], None] = (
                    slopes.get((unit["id"], None), 0) + kept * term
                )
                for link in unit["links"]:
                    key = id, source = unit["id"], link["source"]
                    when = t if self.is_at_once(unit, source, outputs) else t - 1
                    slopes[key] = slopes.get(key, 0) + kept * term * states[when].get(
                        source, 0
                    )
                    if when == t or "not passed" not in self.quirks:
                        errors[when][source] = (
                            errors[when].get(source, 0) + term * link["weight"]
                        )

        self.gradient, parameters = [], []
        for unit in units:
            for holder, key in [
                (unit, "bias"),
                *((e, "weight") for e in unit["links"]),
            ]:
                self.gradient.append(slopes[unit["id"], holder.get("source")])
                holder[key] -= request.get("rate", 0) * self.gradient[-1]
                parameters.append(holder[key])
        return parameters
