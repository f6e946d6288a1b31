"""The manual is complete, and what it shows is what happens."""

import doctest
import inspect
import os
import re
import subprocess
import sysconfig

import click
import pytest

from kg import KnowledgeGraph, templates
from kg.cli import cli
from tests.helpers import ROOT, commands

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
# A block marked "console" is run. One with a title is a file for those that follow it.
BLOCK = re.compile(r'^```(?:console|\w+ title="(.+?)")\n(.*?)^```', re.M | re.S)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


@pytest.mark.parametrize("name", [name for name in TEXTS if "```console" in TEXTS[name]])
def test_the_commands_give_the_output_shown(name, tmp_path):
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.defpath}
    (tmp_path / "data").symlink_to(ROOT / "data")
    for title, block in BLOCK.findall(TEXTS[name]):
        if title:
            (tmp_path / title).write_text(block, "utf-8")
        for command, shown in STEP.findall("" if title else block):
            done = subprocess.run(
                ["sh", "-c", f"{command} 2>&1"],
                cwd=tmp_path,
                env=environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            pattern = ".*".join(map(re.escape, shown.split("...\n")))
            status = int(" check " in command and "differs" in done.stdout)
            assert done.returncode == status and re.fullmatch(pattern, done.stdout, re.S), command


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = TEXTS["python.md"].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, text.count(">>> "))


@pytest.mark.parametrize("path", [(), *commands()], ids=" ".join)
def test_each_command_is_documented_with_its_flags(path):
    command = cli
    for name in path:
        command = command.get_command(None, name)
    flags = {
        max(option.opts, key=len) for option in command.params if isinstance(option, click.Option)
    }
    assert f"`{' '.join(('kg', *path))}" in TEXTS["commands.md"]
    assert flags <= set(re.findall(r"--[\w-]+", TEXTS["commands.md"]))


def test_each_template_and_method_is_documented():
    listed = re.findall(r"^\| `([\w-]+)` \|", TEXTS["templates.md"], re.M)
    assert sorted(listed) == sorted(name.removeprefix("audit/") for name in templates.names())
    methods = {name for name, _ in inspect.getmembers(KnowledgeGraph) if name[0] != "_"}
    assert methods <= set(re.findall(r"`(\w+)\(", TEXTS["python.md"]))


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for name, text in TEXTS.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (PAGES[name].parent / target).exists(), (name, target)
        assert name == "README.md" or f"(docs/{name})" in TEXTS["README.md"]
