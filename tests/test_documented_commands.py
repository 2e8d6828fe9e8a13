"""Every command line that the README, the docs and --help show must run."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
# A line that starts a command: indented, fenced, or as a step of a job or a hook.
COMMAND = re.compile(r"^ *(?:- run: |entry: )?((?:assay|head|make|source) .*)$", re.MULTILINE)
CODE = re.compile(r"^```(?:sh|yaml)\n(?s:.*?)^```|(?:^    .*\n)+", re.MULTILINE)


def commands_in(code):
    return COMMAND.findall(re.sub(r"\\\n\s*", "", code))


def commands_of(page):
    return commands_in("\n".join(CODE.findall((ROOT / page).read_text())))


@pytest.fixture
def shell(program, tmp_path):
    """Runs a line in a folder with the examples."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}

    def run(line):
        command, folder = ["bash", "-c", line], tmp_path
        if "completion zsh" in line:
            if not shutil.which("zsh"):
                return
            command = ["zsh", "-fc", f"autoload -U compinit && compinit -uD && {line}"]
        elif line.startswith("make "):
            # `make test` is what runs this.
            command[2], folder = line.replace("make test", "make -n test"), ROOT
        done = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        may_block = re.match(r"assay (scan|audit|code)", line) and "never" not in line
        assert done.returncode in ((0, 1) if may_block else (0,)), (line, done.stderr)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)])
def test_the_commands_of_a_page(shell, page):
    if page == "docs/ci.md":
        shell("assay demo --out .")
    for line in commands_of(page):
        shell(line)


def test_each_command_has_examples_in_its_help(assay, shell):
    listed = assay("--help").out.lower().split("subcommands:")[1].split("example")[0]
    commands = re.findall(r"^  (\w+) ", listed, re.MULTILINE)
    assert {"demo", "audit", "completion"} <= set(commands)
    shell("assay demo --out . && cp audit.json baseline.json")
    for command in commands:
        examples = commands_in(assay(command, "--help").out.split("Example")[1])
        assert any(f"assay {command} " in line for line in examples), command
        for line in examples:
            shell(line)


def test_no_command_line_of_the_docs_is_missed():
    for page in PAGES:
        text = (ROOT / page).read_text()
        shown = re.findall(r"^ *(?:- run: |entry: |\$ )?assay \w", text, re.MULTILINE)
        assert len(shown) == sum(line.startswith("assay ") for line in commands_of(page)), page
