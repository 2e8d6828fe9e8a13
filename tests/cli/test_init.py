"""Starting out: init, the config that is found by itself, demo and completion."""

import os
import pty
import select
import shutil
import subprocess

import numpy as np
import pytest


@pytest.fixture
def here(assay, tmp_path):
    return lambda *arguments: assay(*arguments, cwd=tmp_path, stdin=subprocess.DEVNULL)


@pytest.fixture
def table(save, small_panel):
    return save(small_panel.rename(columns={"entity": "customer_id", "y": "churned"}))


def roles_of(run):
    data = run.report["data"]
    return data["target"], data["entity"], data["time"], data["forbidden"]


def converse(program, folder, answers, *flags):
    """Types each answer at a prompt of a real terminal."""
    ours, theirs = pty.openpty()
    command = [program, "init", "--data", "table.csv", *flags]
    process = subprocess.Popen(command, cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown, answers = "", list(answers)
    while select.select([ours], [], [], 30)[0]:
        try:
            shown += os.read(ours, 4096).decode()
        except OSError:
            break
        if shown.endswith("] "):
            os.write(ours, answers.pop(0).encode())
    os.close(ours)
    assert answers == []
    return process.wait(30), shown


def test_init_takes_names_and_numbers_and_asks_again(program, here, table):
    answers = ["-", "chruned", "99", "8", "churned", "", " month ", "x0, nope", "8", "leak, 3"]
    code, shown = converse(program, table.parent, [answer + "\n" for answer in answers])
    assert code == 0
    for said in ["needs a target", "Did you mean 'churned'?", "numbered 1 to 9", "cannot be both"]:
        assert said in shown
    assert "[churned]" in shown
    assert "guess" not in (table.parent / "assay.yml").read_text()
    roles = ("churned", "customer_id", "month", ["x0", "leak"])
    assert roles_of(here("audit", "--json")) == roles


def test_init_writes_nothing_if_the_answers_end(program, table):
    assert converse(program, table.parent, ["\n", "\x04"])[0] == 2
    assert not (table.parent / "assay.yml").exists()


def test_with_role_flags_init_asks_nothing(program, here, table):
    assert converse(program, table.parent, [], "--forbid", "leak")[0] == 0
    assert roles_of(here("audit", "--json")) == ("churned", "customer_id", "month", ["leak"])


def test_with_no_terminal_init_marks_its_guesses_and_never_overwrites(here, table):
    config = table.parent / "assay.yml"
    assert here("init", "--data", "table.csv", "--target", "churned").code == 0
    first = config.read_text()
    assert first.count("A guess") == 2
    assert here("init", "--data", "table.csv").code == 2
    assert here("init", "--data", "table.csv", "--out", "table.csv", "--force").code == 2
    assert here("init", "--data", "table.csv", "--forbid", "laek", "--force").code == 2
    assert config.read_text() == first
    assert here("init", "--data", "table.csv", "--force").code == 0
    assert config.read_text().count("A guess") == 3


def test_the_config_keeps_odd_names_and_how_to_read_the_file(here, small_panel, tmp_path):
    names = {"y": "no: #1", "leak": 'a, "b"', "entity": "null"}
    frame = small_panel.rename(columns=names)
    frame.to_csv(tmp_path / "odd.txt", sep="~", decimal=",", index=False)
    (tmp_path / "configs").mkdir()
    flags = ["--sep", "~", "--decimal", ",", "--target", "no: #1", "--entity", "null"]
    flags += ["--forbid", 'a, "b"', "--time-column", "month", "--horizon", "2 months"]
    assert here("init", "odd.txt", *flags, "--out", "configs/a.yml").code == 0
    from_flags = here("audit", "odd.txt", *flags, "--json").report
    assert (
        here("audit", "--config", "configs/a.yml", "--json").report["folds"] == from_flags["folds"]
    )


def test_a_date_that_may_leak_is_not_proposed_as_the_time(here, save, small_panel):
    days = np.random.default_rng(0).integers(1, 20, 3000) + 8 * small_panel["y"]
    frame = small_panel.drop(columns=["entity", "month"])
    save(frame.assign(date=[f"2024-01-{day:02}" for day in days]))
    here("init", "table.csv")
    assert roles_of(here("audit", "--json"))[2] is None


def test_a_config_that_was_found_is_not_applied_to_another_table(here, save, table, small_panel):
    here("init", "table.csv", "--forbid", "leak")
    found = here("audit", "table.csv", "--target", "churned", "--json")
    assert found.out == here("audit", "--config", "assay.yml", "--json").out
    assert "assay.yml" in found.err
    other = here("audit", save(small_panel, "other.csv"), "--target", "y", "--json")
    assert roles_of(other) == ("y", None, None, [])
    assert "Left assay.yml aside" in str(other.report["data"]["notes"])


def test_demo_is_a_real_audit_with_both_kinds_of_leak(here, assay, tmp_path):
    run = assay("demo", "--json", env={"TMPDIR": str(tmp_path)})
    assert (run.code, list(tmp_path.iterdir())) == (0, [])
    assert run.report["summary"]["top_feature"] == "retention_calls"
    assert [suspect["columns"] for suspect in run.report["suspects"]] == [["survey_stars"]]
    assert "assay init" in run.err

    assert here("demo", "--out", "kept").code == here("demo", "--out", "kept").code == 0
    assert (tmp_path / "kept/audit.json").read_text() == run.out
    assert assay("audit", "--json", cwd=tmp_path / "kept").out == run.out
    (tmp_path / "kept/assay.yml").write_text("mine")
    assert here("demo", "--out", "kept").code == 2
    assert (tmp_path / "kept/assay.yml").read_text() == "mine"


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_real_shell_completes_commands_flags_choices_and_files(program, table, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [shell, "--norc" if shell == "bash" else "-f", "-i"],
        cwd=table.parent,
        env={"PATH": os.environ["PATH"], "TERM": "vt100", "HOME": str(table.parent)},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    )
    os.close(theirs)
    lines = [
        "autoload -U compinit && compinit -u" if shell == "zsh" else "",
        f"source <({program} completion {shell})",
        'assay() { echo "$@" > typed; }',
        "assay au\ttab\t--tie\tce\t",
        "exit",
    ]
    os.write(ours, "\n".join([*lines, ""]).encode())
    try:
        while select.select([ours], [], [], 30)[0] and os.read(ours, 4096):
            pass
    except OSError:
        pass
    os.close(ours)
    process.wait(30)
    assert (table.parent / "typed").read_text() == "audit table.csv --tier certify\n"
