"""Fixtures that skip the expensive work that a test does not look at."""

import pytest

from refnet.oracle import auditing, explaining


@pytest.fixture
def no_shrinking(monkeypatch):
    """Do not shrink the cases whose answer is random, which have large replies.

    Their judges name the broken rule, so shrinking cannot change it.
    test_planted_faults.py shrinks the cases of every operation.
    """
    shrink_draft = explaining.shrink_draft

    def shrink_unless_random(draft, still_fails):
        return draft if "seed" in draft else shrink_draft(draft, still_fails)

    monkeypatch.setattr(explaining, "shrink_draft", shrink_unless_random)


@pytest.fixture
def no_hints(monkeypatch):
    """Do not search for hints, which repeats the failed cases or reads a log again."""
    monkeypatch.setattr(explaining.Explainer, "find_hints", lambda self: None)
    monkeypatch.setattr(auditing, "list_hints", lambda *_: [])
