"""Write a network or a table model as one source file that does not need refnet."""

from __future__ import annotations

import re

from refnet.errors import RefnetError, require_choice
from refnet.export import c, javascript, python
from refnet.export.language import add_prefix, fill_template
from refnet.export.network import find_used_inputs, write_network
from refnet.export.table import write_table_model
from refnet.neat.genome import Genome, decode
from refnet.network import Network
from refnet.pictures.text import LINE_LETTERS, pack_lines
from refnet.pictures.wiring import Captions, Wiring
from refnet.tables.model import Model

LANGUAGES = {language.NAME: language for language in (c, javascript, python)}


def source_code(
    thing: Network | Genome | Model,
    to: str,
    input_names: Captions = None,
    output_names: Captions = None,
    name: str | None = None,
) -> str:
    """Write a network, a genome or a table model as C, JavaScript or Python.

    The code needs only the language's standard library. It defines `activate`. For a
    recurrent network it also defines `reset` and `step`, and for a table model it also
    defines `predict`. An activation that was added with `add_activation` cannot be
    exported, and raises `RefnetError`.

    Args:
        thing: The network, genome or table model to export.
        to: The language: `"c"`, `"js"` or `"python"`.
        input_names, output_names: A name for each input and for each output. The names
            become comments in the code. A table model has its own names by default.
        name: A prefix for every name that the code defines, so that one program can use
            several exported files. With `"steer"`, `activate` becomes `steer_activate`.
            It must start with a letter, and may contain only ASCII letters, digits and
            `_`.

    Returns:
        The text of the source file.
    """
    require_choice("language", to, LANGUAGES)
    language = LANGUAGES[to]
    if name is not None and not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise RefnetError(
            "the name must start with a letter and contain only letters, digits and _, "
            f"but it is {name!r}"
        )
    network = decode(thing) if isinstance(thing, dict) else thing
    if isinstance(network, Model):
        input_names = input_names or network.input_names
        output_names = output_names or network.output_names
        network = network.network
    if not isinstance(network, Network):
        raise RefnetError(
            f"cannot export a {type(thing).__name__}, only a network, genome or model"
        )
    wiring = Wiring(network, input_names, output_names)
    inputs = list(range(network.inputs))
    table = []
    if isinstance(thing, Model):
        inputs = find_used_inputs(network, wiring) or [0]  # C has no empty arrays.
        table = write_table_model(thing.layout, inputs, language)

    words = f"{wiring.summary()} Written by refnet.".split()
    rows = pack_lines(words, LINE_LETTERS - len(language.COMMENT) - 1)
    header = "".join(f"{language.COMMENT} {row}\n" for row in rows)
    header += fill_template(
        language.PREAMBLE, inputs=len(inputs), outputs=len(wiring.outputs)
    )
    sections = [header, *write_network(network, wiring, inputs, language), *table]
    code: str = language.BETWEEN.join(part.strip("\n") for part in sections) + "\n"
    return add_prefix(code, name, language) if name else code
