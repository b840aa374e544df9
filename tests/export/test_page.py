"""The programs in docs/files.md run, on the files that its commands write."""

import re
import shlex
import shutil
import sys

from tests.export.running import STRICT, output_of
from tests.helpers import ROOT, cli


def blocks(language):
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def test_each_program_prints_what_the_page_says(tmp_path, monkeypatch):
    vectors = shutil.ignore_patterns("vectors")
    shutil.copytree(ROOT / "data", tmp_path / "data", ignore=vectors)
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks("sh")).splitlines():
        assert cli(*shlex.split(line.removeprefix("python -m refnet"))).status == 0

    def printed(name, program, command):
        (tmp_path / name).write_text(program, encoding="utf-8")
        return output_of([*command, name], tmp_path)

    assert printed("main.py", *blocks("py"), [sys.executable, "-S"]) == "0.102938\n"
    assert printed("main.mjs", *blocks("js"), ["node"]) == "0.102938\n"
    for program, answer in zip(blocks("c"), ["0.102938\n", "positive\n"]):
        (tmp_path / "main.c").write_text(program)
        output_of(["gcc", *STRICT, "-O2", "main.c", "-lm"], tmp_path)
        assert output_of([str(tmp_path / "a.out")], tmp_path) == answer
