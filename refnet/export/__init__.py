"""A network or a table model as one source file that needs no refnet."""

from __future__ import annotations

import re

from refnet.errors import RefnetError, require_choice
from refnet.export import c, javascript, python
from refnet.export.language import add_prefix, fill
from refnet.export.network import network_sections, used_inputs
from refnet.export.table import table_sections
from refnet.neat.genome import Genome, decode
from refnet.network import Network
from refnet.pictures.text import LINE_LETTERS, pack_lines
from refnet.pictures.wiring import Captions, Wiring
from refnet.tables.model import Model

__all__ = ["source_code"]

LANGUAGES = {language.NAME: language for language in (c, javascript, python)}


def source_code(
    thing: Network | Genome | Model,
    to: str,
    input_names: Captions = None,
    output_names: Captions = None,
    name: str | None = None,
) -> str:
    """The text of a file that computes `thing`, in "c", "js" or "python".

    `input_names` and `output_names` become comments. `name` goes before every name
    that the file defines, so that several files can share one program.
    """
    require_choice("language", to, LANGUAGES)
    language = LANGUAGES[to]
    if name is not None and not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise RefnetError(
            f"the name must be a letter and then letters, digits or _, not {name!r}"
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
        inputs = used_inputs(network, wiring) or [0]  # C has no empty arrays.
        table = table_sections(thing.layout, inputs, language)

    words = f"{wiring.summary()} Written by refnet.".split()
    rows = pack_lines(words, LINE_LETTERS - len(language.COMMENT) - 1)
    header = "".join(f"{language.COMMENT} {row}\n" for row in rows)
    header += fill(language.PREAMBLE, inputs=len(inputs), outputs=len(wiring.outputs))
    sections = [header, *network_sections(network, wiring, inputs, language), *table]
    code: str = language.BETWEEN.join(part.strip("\n") for part in sections) + "\n"
    return add_prefix(code, name, language) if name else code
