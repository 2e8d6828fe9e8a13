"""What a person or a script sees: the text, errors, progress and interruption."""

import json
import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest

from panels import ROLES, leak, panel


def test_the_report_leads_with_the_answer_and_fits_a_screen(assay, root):
    run = assay("audit", "--config", root / "examples/assay.yml", "--tier", "certify")
    lines = run.out.splitlines()
    assert lines[0].startswith("FAILED")
    assert "is false, and comes from 'retention_calls'" in lines[1]
    assert "Not checked:" in lines
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 80
    assert run.err == ""


def test_the_readme_shows_what_the_demo_prints(assay, root):
    shown = (root / "README.md").read_text().split("```text\n")[1].split("```")[0]
    assert shown.count("\n") > 10
    assert shown in assay("demo").out


def test_a_column_name_cannot_drive_the_terminal(audit, small_panel):
    name = "a\x1b[2J\nTRUSTED\u202e\x9b{}"
    frame = small_panel.assign(**{name: leak(small_panel, 2.0, 1)})
    run = audit(frame, forbid=name)
    assert run.report["summary"]["top_feature"] == name
    assert r"a\x1b[2J\x0aTRUSTED" in run.err
    assert not set(run.err) & set("\x1b\u202e\x9b")


def test_a_dry_run_lists_the_folds_and_fits_nothing(audit, small_panel):
    run = audit(small_panel, "--dry-run", "--with-precision", "--estimator", "histgb")
    assert (run.code, run.report["kind"]) == (0, "audit-plan")
    assert [fold["deployable_score"] for fold in run.report["folds"]] == [None] * 5
    assert "Fold 5: trains on 2,500 rows" in run.err
    assert audit(small_panel.head(50), "--dry-run").code == 2


def test_quiet_leaves_only_the_json(audit, small_panel):
    assert audit(small_panel, "--quiet").err == ""


@pytest.mark.parametrize(
    "flags",
    [
        ["--no-such-flag"],
        ["--tier", "full"],
        ["--jobs", "-1"],
        ["--seed", "1.5"],
        ["--sep", "ab"],
        ["--estimator", "svm"],
        ["--stability", "--tier", "scan"],
        ["--seeds", "3"],
        ["--stability", "--seeds", "1"],
        ["--full-null", "--tier", "audit"],
        ["--fail-if-inflation-greater-than", "nan"],
        ["--fail-if-inflation-greater-than", "0.1", "--tier", "scan"],
    ],
    ids=" ".join,
)
def test_a_bad_option_is_one_json_error(audit, small_panel, flags):
    run = audit(small_panel, *flags)
    assert (run.code, run.report["error"]["code"]) == (2, "BAD_OPTION")
    assert run.err.startswith("error: ")


def test_nothing_to_read_is_an_error(assay, tmp_path):
    assert assay().code == 2
    for arguments, code in [
        ([], "NO_DATA"),
        ([tmp_path / "absent.csv"], "FILE_NOT_FOUND"),
        (["--config", tmp_path / "absent.yml"], "CONFIG_NOT_READABLE"),
        (["--config", tmp_path], "CONFIG_NOT_READABLE"),
    ]:
        assert assay("audit", "--target", "y", *arguments, "--json").report["error"]["code"] == code


def test_a_result_that_cannot_be_written_is_not_a_pass(program, save, small_panel):
    with Path("/dev/full").open("w") as full:
        command = [program, "audit", save(small_panel), *ROLES]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert "Cannot write" in done.stderr


def test_a_terminal_shows_progress_and_ctrl_c_ends_the_run(program, save):
    frame = panel(entities=2000, months=20, features=10, seed=1)
    path = save(frame.assign(leak=leak(frame, 1.0, 1)))
    terminal, far_end = pty.openpty()
    flags = ["--forbid", "leak", "--json", "--stability", "--seeds", "100"]
    with subprocess.Popen(
        [program, "audit", path, *ROLES, *flags], stdout=subprocess.PIPE, stderr=far_end
    ) as process:
        shown = b""
        while b"shuffled columns" not in shown and select.select([terminal], [], [], 60)[0]:
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=60)
    os.close(terminal)
    os.close(far_end)
    assert b" left" in shown
    assert process.returncode == 2
    assert json.loads(out)["error"]["code"] == "INTERRUPTED"
