"""The manual's links, menu paths and commands are real ones."""

import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from chimp_studio import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in found(r"^#+ (.*)", page)}


@each_page
def test_links_lead_somewhere(page):
    for name, anchor in found(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_menu_paths_are_in_the_window(musician):
    items = {
        " > ".join((*path.split("/"), action.text().replace("&", "")))
        for path, menu in musician.window.commands.menus.items()
        for action in menu.actions()
    }
    paths = {" ".join(path.split()) for page in PAGES for path in found(r"\*\*(\w+ >\s[^*]+)\*\*", page)}
    assert paths
    assert paths - items == set()


@each_page
def test_commands_have_real_options(page):
    lines = found(r"^chimp-studio ([^[\n]+)$", page) + found(r"`chimp-studio ([^`]+ -o [^`]+)`", page)
    for line in lines:
        name, *words = shlex.split(line)
        parser = cli._Parser()
        import_module(f"chimp_studio.cli.{name}").configure(parser)
        assert vars(parser.parse_args(words))


def test_the_script_runs(qapp, tmp_path, monkeypatch):
    shutil.copy(ROOT / "docs" / "examples" / "my-tune.abc", tmp_path)
    monkeypatch.chdir(tmp_path)
    (script,) = found(r"^```python\n([^`]*)```", ROOT / "docs" / "architecture.md")
    exec(script, {})
    assert {path.name for path in tmp_path.glob("*.pdf")} == {"sunday.pdf", "higher.pdf"}
