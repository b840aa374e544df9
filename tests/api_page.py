"""`make docs`: write docs/api.md from the docstrings of the public names."""

import inspect
import re
import textwrap
from importlib import import_module

from tests.helpers import ROOT

PAGE = ROOT / "docs/api.md"
INTRODUCTION = """# API reference

This page has every public name, with the same text that `help()` shows. `make docs` \
writes the page from the docstrings, so edit those.
"""
# Under each heading, the public names by the module to import them from.
SECTIONS = {
    "Networks": {
        "refnet": "Network Unit Link layered parameters set_parameters add_activation",
    },
    "Evolution": {
        "refnet": "evolve Result Generation Population Settings tune Round progress "
        "Genome decode write_back",
        "refnet.evolution.tune": "Tuned",
    },
    "Backpropagation": {"refnet": "train Epoch mean_loss gradient prune Stage"},
    "Splits": {
        "refnet.tables.splits": "random_split stratified_split group_split "
        "ordered_split ends_split k_fold",
    },
    "Tables": {
        "refnet.tables": "Problem train evolve Model",
        "refnet.pictures.pruned": "write_formulas unused_columns",
    },
    "Files and errors": {
        "refnet": "save load RefnetError",
        "refnet.export": "source_code",
    },
    "Relatives of NEAT": {
        "refnet.variants.novelty": "NoveltySearch Individual",
        "refnet.variants.hyperneat": "Substrate grid",
        "refnet.variants.continuous": "Continuous",
    },
    "Pictures": {
        "refnet": "report",
        "refnet.pictures.text": "describe trace",
        "refnet.pictures.drawing": "svg dot",
        "refnet.pictures.gallery": "gallery",
        "refnet.pictures.plane": "planes",
        "refnet.pictures.genes": "alignment",
        "refnet.pictures.cart": "cart",
        "refnet.pictures.boards": "boards",
        "refnet.pictures.charts": "lines",
        "refnet.pictures.pruned": "size_chart",
        "refnet.pictures.report": "page table network_part evolution_parts "
        "champions_part planes_part crossover_part",
    },
    "The oracle": {
        "refnet.oracle": "audit check Report generation_line step_line",
        "refnet.oracle.report": "Failure",
    },
    "The steps of the tour": {
        "refnet.rng": "Rng",
        "refnet.neat.innovation": "Innovations",
        "refnet.neat.mutation": "add_node add_link mutate_weights",
        "refnet.neat.crossover": "crossover",
        "refnet.neat.species": "distance",
        "refnet.neat.reproduction": "offspring_counts",
        "refnet.backprop.losses": "squared",
        "refnet.backprop.gradient": "error_terms descend",
    },
    "The experiments": {
        "refnet.tasks.xor": "fitness",
        "refnet.tasks.poles": "episode",
        "refnet.tasks.trial": "Trial Run",
        "refnet.tasks.tictactoe": "uci_file",
    },
}
PART = re.compile(r"^(Args|Attributes|Returns):\n", re.M)
EXPLAINS = re.compile(r"(Args|Returns):\n")


def list_public(modules):
    """Each name in full, with its object. A class is followed by its public methods.

    A method is public if its docstring explains its arguments or its result, or if its
    class's docstring names it.
    """
    for module, names in modules.items():
        for name in names.split():
            thing = getattr(import_module(module), name)
            yield f"{module}.{name}", thing
            for member, method in vars(thing).items():
                text = inspect.isfunction(method) and method.__doc__
                if text and (EXPLAINS.search(text) or f"`{member}`" in thing.__doc__):
                    yield f"{name}.{member}", method


def split_docstring(thing):
    """The description, and the text under each of Args, Attributes and Returns."""
    description, *rest = PART.split(inspect.getdoc(thing))
    texts = [textwrap.dedent(text).strip() for text in rest[1::2]]
    return description.strip(), dict(zip(rest[::2], texts))


def list_entries(text):
    """(names, meaning) for each entry under Args or Attributes."""
    lines = re.sub(r"\n +", " ", text).splitlines()
    pairs = [line.split(": ", 1) for line in lines]
    return [(names.split(", "), meaning) for names, meaning in pairs]


def list_parameters(thing):
    """The parameters that a caller passes. A class with no Args is only returned."""
    if inspect.isclass(thing) and "Args" not in split_docstring(thing)[1]:
        return []
    every = inspect.signature(thing).parameters.values()
    return [
        each.replace(annotation=each.empty) for each in every if each.name != "self"
    ]


def format_default(parameter):
    """A default with a long repr, such as some settings, is left to the docstring."""
    if len(repr(parameter.default)) < 30 or parameter.default is parameter.empty:
        return parameter
    return parameter.replace(default=...)


def write_entry(name, thing):
    description, parts = split_docstring(thing)
    level = "###" if name.startswith("refnet") else "####"
    source = "/".join(thing.__module__.split("."))
    source += ".py" if (ROOT / f"{source}.py").exists() else "/__init__.py"
    blocks = [f"{level} [{name}](../{source})"]
    if inspect.isfunction(thing) or "Args" in parts:
        signature = inspect.Signature(list(map(format_default, list_parameters(thing))))
        call = f"{thing.__name__}{signature}".replace("Ellipsis", "...")
        blocks.append(f"`{call}`")
    blocks.append(re.sub(r"(?<=.)\n(?=[^\n ])", " ", description))
    for part, heading in [("Args", "Argument"), ("Attributes", "Attribute")]:
        if part in parts:
            rows = [f"| {heading} | Meaning |", "|---|---|"]
            for names, meaning in list_entries(parts[part]):
                rows.append(f"| `{'`, `'.join(names)}` | {meaning} |")
            blocks.append("\n".join(rows))
    if "Returns" in parts:
        blocks.append("**Returns:** " + " ".join(parts["Returns"].split()))
    return "\n\n".join(blocks)


def write_page():
    links = [f"[{each}](#{each.lower().replace(' ', '-')})" for each in SECTIONS]
    blocks = [INTRODUCTION.strip(), " · ".join(links)]
    for heading, modules in SECTIONS.items():
        blocks.append(f"## {heading}")
        blocks += [write_entry(*entry) for entry in list_public(modules)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(write_page(), encoding="utf-8")
