"""A second implementation for the oracle to judge, written from the spec alone.

`Library(...)` takes the names of the faults to plant, and of the conventions to follow.
"""

import math
import struct

ACTIVATIONS = {
    "logistic": (lambda z: (1 + math.tanh(z / 2)) / 2, lambda y: y * (1 - y)),
    "tanh": (math.tanh, lambda y: 1 - y * y),
    "relu": (lambda z: 0.0 if z < 0 else z, lambda y: float(y > 0)),
    "identity": (lambda z: z, lambda y: 1.0),
}
HELLO = {
    "protocol": 1,
    "operations": ["forward", "trace", "advance", "distance", "speciate"]
    + ["predict", "loss", "gradient", "train"],
    "activations": dict.fromkeys(ACTIVATIONS, "any"),
    "aggregations": ["max"],
    "features": [
        "response",
        "output_links",
        "any_order",
        "non_finite",
        "time_constants",
        "graph",
        "softmax",
        "cross_entropy",
    ]
    + ["batch", "momentum", "adam", "decay"],
}


class Library:
    def __init__(self, *quirks, **hello):
        self.quirks, self.hello = set(quirks), {**HELLO, **hello}

    def __call__(self, request):
        return (
            self.hello
            if request["op"] == "hello"
            else getattr(self, request["op"])(request)
        )

    def has(self, quirk):
        return quirk in self.quirks

    def rounded(self, number):
        return (
            struct.unpack("f", struct.pack("f", number))[0]
            if self.has("32 bits")
            else number
        )

    def value(self, node, terms):
        total = 0.0
        for term in terms:
            total = self.rounded(total + self.rounded(term))
        if node["aggregation"] == "max":
            total = max(
                terms, key=abs if self.has("max by size") else None, default=0.0
            )
        bias = 0.0 if self.has("no bias") else node["bias"]
        z = bias + node["response"] * total
        if self.has("response scales bias"):
            z = node["response"] * (bias + total)
        z = self.rounded(z * (1.0 if self.has("no gain") else node["gain"]))
        if self.has("clamp hides NaN"):
            z = max(-1e9, min(1e9, z))
        if self.has("clamp at 4") and node["activation"] == "logistic" and abs(z) > 4:
            z = math.copysign(4, z)
        if node["activation"] == "logistic" and self.has("naive logistic"):
            return 1 / (1 + math.exp(-z))
        if node["activation"] == "tanh" and self.has("steep tanh"):
            z *= 2.5
        return self.rounded(ACTIVATIONS[node["activation"]][0](z))

    def incoming(self, genome):
        links = [
            g
            for g in genome["links"]
            if g["enabled"] or self.has("disabled links count")
        ]
        if not self.has("sums as listed"):
            links.sort(key=lambda link: link["source"])
        return {
            n["id"]: [g for g in links if g["target"] == n["id"]]
            for n in genome["nodes"]
        }

    def unit(self, node, links, read):
        if not links and self.has("skips units without source"):
            return 0.0
        return self.value(
            node, [link["weight"] * read(link["source"]) for link in links]
        )

    def forward(self, request):
        genome, outputs, kept = request["genome"], [], {}
        nodes, incoming = {n["id"]: n for n in genome["nodes"]}, self.incoming(genome)

        def read(id, path=()):
            if id in path and not self.has("cycle overflows"):
                if self.has("cycle gives 0"):
                    return 0.0
                raise LookupError("cycle")
            if id not in values:
                values[id] = self.unit(
                    nodes[id], incoming[id], lambda i: read(i, (*path, id))
                )
            return values[id]

        for row in request["rows"]:
            values = {**kept, **{-1 - index: float(x) for index, x in enumerate(row)}}
            for id in nodes if self.has("evaluates by id") else []:
                values[id] = self.unit(
                    nodes[id], incoming[id], lambda i, v=values: v.get(i, 0.0)
                )
            try:
                outputs.append([read(id) for id in range(genome["outputs"])])
            except LookupError:
                return {"refused": "a cycle"}
            kept = values if self.has("keeps values") else {}
        return {"outputs": outputs}

    def trace(self, request):
        genome, outputs, values = request["genome"], [], {}
        incoming, count = self.incoming(genome), genome["outputs"]
        for row in request["rows"]:
            before = dict(values)
            values.update({-1 - index: x for index, x in enumerate(row)})
            seen = dict(values)
            if self.has("sequential"):
                seen = values
            if self.has("delayed"):
                seen = before
            for node in genome["nodes"][count:] + genome["nodes"][:count]:
                links = incoming[node["id"]]
                values[node["id"]] = self.unit(
                    node, links, lambda i, v=seen: v.get(i, 0.0)
                )
            outputs.append([values[id] for id in range(count)])
        return {"outputs": outputs}

    def advance(self, request):
        genome = request["genome"]
        incoming = self.incoming(genome)
        values = dict.fromkeys(incoming, 0.0)
        older = dict(values)
        outputs = []
        for row in request["rows"]:
            values |= {-1 - index: x for index, x in enumerate(row)}
            for _ in range(request["steps"]):
                old = dict(values)
                start = older if self.has("two buffers") else old
                read = values.get if self.has("moves in turn") else old.get
                for node in genome["nodes"]:
                    y = start[node["id"]]
                    aim = self.unit(node, incoming[node["id"]], read)
                    values[node["id"]] = y + self.pace(request, node) * (aim - y)
                older = old
            shown = older if self.has("two buffers") else values
            outputs.append([shown[id] for id in range(genome["outputs"])])
        return {"outputs": outputs}

    def pace(self, request, node):
        """Return the share of the way to its target that a unit moves in one step."""
        if self.has("one time constant"):
            node = request["genome"]["nodes"][0]
        pace = request["dt"] / node["time_constant"]
        if self.has("times the time constant"):
            pace = request["dt"] * node["time_constant"]
        return 1 - math.exp(-pace) if self.has("exponential") else pace

    def distance_of(self, a, b, settings):
        a, b = (
            {
                link["innovation"]: link
                for link in genome["links"]
                if link["enabled"] or not self.has("distance skips disabled")
            }
            for genome in (a, b)
        )
        matching, lone = a.keys() & b.keys(), a.keys() ^ b.keys()
        excess = sum(all(n > m for m in (b if n in a else a)) for n in lone)
        if self.has("one coefficient"):
            excess = 0
        n = (
            min(len(a), len(b))
            if self.has("divides by shorter")
            else max(len(a), len(b))
        )
        n = max(n, 1) if n >= settings["small_genome"] else 1
        w = sum(abs(a[key]["weight"] - b[key]["weight"]) for key in matching)
        if self.has("over n"):
            w /= n
        elif not self.has("summed weights"):
            w /= len(matching) or 1
        if self.has("enabled flags add"):
            w += sum(a[key]["enabled"] != b[key]["enabled"] for key in matching)
        c1, c2, c3 = (settings[name] for name in ("c1", "c2", "c3"))
        return (c1 * excess + c2 * (len(lone) - excess)) / n + c3 * w

    def distance(self, request):
        return {"distance": self.distance_of(*request["genomes"], request["settings"])}

    def speciate(self, request):
        heads, settings, homes = (
            list(request["representatives"]),
            request["settings"],
            {},
        )
        genomes = dict(enumerate(request["genomes"]))
        for number, head in enumerate(heads if self.has("closest represents") else []):
            index = min(
                genomes,
                key=lambda i, head=head: self.distance_of(genomes[i], head, settings),
            )
            heads[number], homes[index] = genomes.pop(index), number
        limit = settings["threshold"] * (2 if self.has("loose threshold") else 1)
        for index, genome in genomes.items():
            distances = [
                self.distance_of(genome, head, settings) if head else math.inf
                for head in heads
            ]
            near = [number for number, d in enumerate(distances) if d < limit]
            near.sort(key=distances.__getitem__ if self.has("nearest") else None)
            homes[index] = near[0] if near else len(heads)
            if not near:
                heads.append(None if self.has("founders do not represent") else genome)
        return {"species": [homes[index] for index in sorted(homes)]}

    def run(self, network, row):
        values = {-1 - index: x for index, x in enumerate(row)}
        for unit in network["units"]:
            values[unit["id"]] = self.unit(unit, unit["links"], values.get)
        outputs = [values[id] for id in network["outputs"]]
        if network["softmax"] and not self.has("no softmax"):
            top = 0 if self.has("naive softmax") else max(outputs)
            outputs = [
                math.exp(y - top) / sum(math.exp(x - top) for x in outputs)
                for y in outputs
            ]
        return values, outputs

    def predict(self, request):
        return {
            "outputs": [self.run(request["network"], row)[1] for row in request["rows"]]
        }

    def row_loss(self, request, outputs, targets):
        """The loss, and dL/dy for each output unit."""
        pairs, softmax = list(zip(outputs, targets)), request["network"]["softmax"]
        scale = 1 / len(pairs) if self.has("mean over outputs") else 1
        if request["loss"] == "squared":
            scale = 1 / len(pairs) if self.has("mean if squared") else scale
            scale *= 2 if self.has("whole") else 1
            loss, errors = (
                sum((y - t) ** 2 for y, t in pairs) / 2,
                [y - t for y, t in pairs],
            )
        elif softmax:
            log = math.log2 if self.has("bits") else math.log
            scale, loss, errors = (
                1,
                -sum(t * log(y) for y, t in pairs),
                [-t / y for y, t in pairs],
            )
        else:
            miss = 0 if self.has("half a cross-entropy") else 1
            loss = -sum(
                t * math.log(y) + miss * (1 - t) * math.log(1 - y) for y, t in pairs
            )
            errors = [(y - t) / (y * (1 - y)) for y, t in pairs]
        if softmax:
            errors = [
                sum(
                    e * p * ((i == j) - outputs[j])
                    for i, (p, e) in enumerate(zip(outputs, errors))
                )
                for j in range(len(outputs))
            ]
        return scale * loss, [
            (1 if self.has("gradient sums") else scale) * e for e in errors
        ]

    def measure(self, request, batch, early_rate=0.0):
        """The loss and the gradient of a batch."""
        network, total, gradient = request["network"], 0.0, {}
        share = 1 if self.has("sum over rows") else 1 / len(request["rows"][batch])
        for row, targets in zip(request["rows"][batch], request["targets"][batch]):
            values, outputs = self.run(network, row)
            loss, errors = self.row_loss(request, outputs, targets)
            total, errors = total + share * loss, dict(zip(network["outputs"], errors))
            for unit in reversed(network["units"]):
                name = (
                    "logistic"
                    if self.has("logistic derivative")
                    else unit["activation"]
                )
                term = errors.get(unit["id"], 0.0) * ACTIVATIONS[name][1](
                    values[unit["id"]]
                )
                term *= unit["gain"] * (-1 if self.has("downhill gradient") else 1)
                gradient[unit["id"], 0] = (
                    gradient.get((unit["id"], 0), 0.0) + share * term
                )
                term *= (
                    1 if self.has("derivative without response") else unit["response"]
                )
                for place, link in enumerate(unit["links"], 1):
                    derivative, source = term * values[link["source"]], link["source"]
                    gradient[unit["id"], place] = (
                        gradient.get((unit["id"], place), 0.0) + share * derivative
                    )
                    weight = link["weight"] - early_rate * derivative
                    earlier = (
                        0.0 if self.has("last error only") else errors.get(source, 0.0)
                    )
                    errors[source] = earlier + term * (
                        1 if self.has("unweighted") else weight
                    )
        keys = [
            (u["id"], i) for u in network["units"] for i in range(1 + len(u["links"]))
        ]
        return total, [self.rounded(gradient[key]) for key in keys]

    def loss(self, request):
        return {"loss": self.measure(request, slice(None))[0]}

    def gradient(self, request):
        passes = request["passes"] if self.has("never zeroed") else 1
        return {"gradient": [passes * g for g in self.measure(request, slice(None))[1]]}

    def train(self, request):
        places = [
            place
            for unit in request["network"]["units"]
            for place in [(unit, "bias"), *[(link, "weight") for link in unit["links"]]]
        ]
        size, rate, states = request["batch"], request["rate"], [{} for _ in places]
        epochs = 1 if self.has("one epoch") else request["epochs"]
        for t, start in enumerate([*range(0, len(request["rows"]), size)] * epochs, 1):
            early = rate if self.has("updates early") else 0.0
            _, gradient = self.measure(request, slice(start, start + size), early)
            for (holder, key), g, state in zip(places, gradient, states):
                if (key == "weight" or self.has("biases decay")) and not self.has(
                    "no decay"
                ):
                    g += request["decay"] * holder[key]
                if key == "weight" or not self.has("frozen biases"):
                    holder[key] = self.rounded(
                        holder[key] - rate * self.step(request, state, g, t)
                    )
        return {"parameters": [holder[key] for holder, key in places]}

    def step(self, request, state, g, t):
        if request["optimizer"] == "descent":
            damping = 1 - request["momentum"] if self.has("damped momentum") else 1
            state["v"] = request["momentum"] * state.get("v", 0.0) + damping * g
            return state["v"] * (0.5 if self.has("half steps") else 1)
        m = state["m"] = 0.9 * state.get("m", 0.0) + 0.1 * g
        v = state["v"] = 0.999 * state.get("v", 0.0) + 0.001 * g * g
        first, second = (
            (1, 1) if self.has("uncorrected") else (1 - 0.9**t, 1 - 0.999**t)
        )
        if self.has("raw epsilon"):
            return math.sqrt(second) / first * m / (math.sqrt(v) + 1e-8)
        return m / first / (math.sqrt(v / second) + 1e-8)
