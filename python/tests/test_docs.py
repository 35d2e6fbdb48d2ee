"""Runs the Python blocks of the README and the manual. A comment after `print` gives its output."""

import re
from pathlib import Path

import pytest
from support import require

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", BLOCKS)
def test_block_prints_what_it_says(code, capsys):
    if "import torch" in code:
        require("torch")
    if "basalt.tile" in code:
        pytest.importorskip("basalt._tile", reason="built without StarPU")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
