"""Every public name explains itself, and docs/api.md says the same."""

import inspect
import re
from importlib import import_module

import pytest

import refnet
from tests import api_page
from tests.helpers import ROOT

PUBLIC = {
    name: thing
    for modules in api_page.SECTIONS.values()
    for name, thing in api_page.list_public(modules)
}


def test_the_page_is_current():
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.write_page(), (
        "make docs"
    )


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_explains_each_argument_and_the_result(name):
    thing = PUBLIC[name]
    description, parts = api_page.split_docstring(thing)
    entries = api_page.list_entries(parts.get("Args", ""))
    explained = [each for names, _ in entries for each in names]
    parameters = [each.name for each in api_page.list_parameters(thing)]
    assert description and sorted(explained) == sorted(parameters)
    if inspect.isfunction(thing):
        assert ("Returns" in parts) == (thing.__annotations__["return"] != "None")


def test_every_function_and_class_that_the_docs_import_is_on_the_page():
    names = {("refnet", name) for name in refnet.__all__}
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for module, items in re.findall(
            r"from (refnet\S*) import (.*)", page.read_text()
        ):
            names |= {(module, name) for name in re.findall(r"\w+", items)}
    things = {
        name: getattr(import_module(module), name, None) for module, name in names
    }
    missing = [
        name
        for name, thing in things.items()
        if callable(thing) and thing not in PUBLIC.values()
    ]
    assert not missing
