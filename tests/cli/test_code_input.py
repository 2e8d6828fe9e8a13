"""Which files assay code reads, and how."""

import hashlib
import json
import os
import random
import subprocess

import pytest
from leaky_code import (
    IMPORTS,
    LEAK,
    LEAK_LINE,
    LEAKY,
    RULE,
    TRAINING,
    cell,
    leaky_notebook,
    notebook,
    places,
)

# The report lists this line as not checked, which shows that its file was read.
TRACER = "%run other.py\n"
R_NOTEBOOK = notebook("x <- 1", kernelspec={"language": "R"})


@pytest.fixture
def code(assay, tmp_path):
    """Writes the files, and audits the paths from the folder that holds them."""

    def run(files, *arguments, **options):
        write_files(tmp_path, files)
        return assay("code", *(arguments or ["."]), "--json", "--quiet", cwd=tmp_path, **options)

    return run


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def traced(run):
    entries = run.report.get("not_checked", [])
    return [entry["what"].removesuffix(":1") for entry in entries if "%run" in entry["reason"]]


def git(folder, *arguments):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


NAMES = ["a", "b", "ab", "A", "1", "a b", "c ", "#c", "!d", "[a]", "*", "é", "a-b", "]", "\\"]
GLOBS = [
    *["*", "*", "**", "**", "***", "?", "??", "a*", "*b", "**b", "?**", "*.py", "?.py", "a*.py"],
    *["[ab]", "[!a]*", "[^a-b]*", "[]a]*", "[b-a]*", "[a-]*", "[[:upper:][:digit:]]*", "[a/]*"],
    *["[[:nope:]]*", "[[:a]*", "[a", r"[\]]*", r"\[a\]*", r"\#c*", r"\!d*", r"\**", r"c\ ", r"\\*"],
]


def random_patterns(rng):
    def pattern():
        words = [*GLOBS, *NAMES, *(f"{name}.py" for name in NAMES)]
        path = "/".join(rng.choices(words, k=rng.choice([1, 1, 2, 2, 3])))
        return rng.choice(["", "", "", "/", "!", "!", "!/"]) + path + rng.choice(["", "", "/", " "])

    return rng.choice(["\n", "\r\n"]).join(pattern() for _ in range(rng.randrange(1, 9)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("ASSAY_GITIGNORE_TREES", "40"))))
def test_a_folder_is_walked_as_git_lists_it(code, tmp_path, seed):
    rng = random.Random(seed)
    folders = [""]
    for _ in range(12):
        folders.append(f"{rng.choice(folders)}{rng.choice(NAMES)}/")
    files = {f"{folder}{name}.py": TRACER for folder in folders for name in rng.sample(NAMES, 6)}
    for folder in ["", *rng.sample(folders, 5)]:
        files[f"{folder}.gitignore"] = random_patterns(rng)
    git(tmp_path, "init", "-q")
    write_files(tmp_path, {**files, ".git/info/exclude": random_patterns(rng)})
    listed = git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
    scripts = sorted(name for name in listed if name.endswith(".py"))
    assert sorted(traced(code({}))) == scripts
    for folder in sorted({name.split("/")[0] for name in scripts if "/" in name}):
        inside = [name for name in scripts if name.startswith(f"{folder}/")]
        assert sorted(traced(code({}, f"./{folder}"))) == inside


def test_gitignore_holds_without_a_repository(code):
    files = dict.fromkeys(["b.py", "a/z.py", "a/old.py", "out/x.py"], TRACER)
    files |= {".gitignore": "\ufeffout/\n", "a/.gitignore": "old.*"}
    assert traced(code(files)) == ["a/z.py", "b.py"]
    assert traced(code({}, "out/", "a/old.py")) == ["out/x.py", "a/old.py"]


def test_a_worktree_shares_the_excludes_and_a_nested_repository_has_its_own(code, tmp_path):
    git(tmp_path, "init", "-q", "main")
    git(tmp_path / "main", "commit", "-q", "--allow-empty", "-m", "first")
    git(tmp_path / "main", "worktree", "add", "-q", "../side")
    git(tmp_path, "init", "-q", "side/nested")
    files = dict.fromkeys(["side/a.py", "side/b.py", "side/nested/a.py"], TRACER)
    run = code({**files, "main/.git/info/exclude": "a.py"}, "side")
    assert traced(run) == ["side/b.py", "side/nested/a.py"]


def test_other_peoples_code_is_skipped(code):
    folders = [".git", ".ipynb_checkpoints", "lib/site-packages", "node_modules", "env", "conda"]
    files = {f"{folder}/x.py": TRACER for folder in [*folders, ".hidden"]}
    files |= {"env/pyvenv.cfg": "", "conda/conda-meta/history": "", "._x.py": b"\0\5"}
    run = code(files)
    assert (run.code, traced(run)) == (0, [".hidden/x.py"])


def test_a_file_reached_twice_is_read_once(code, tmp_path):
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "link.py").symlink_to("a.py")
    run = code({"a.py": TRACER}, ".", "a.py", "loop", tmp_path / "a.py")
    assert traced(run) == ["a.py"]
    assert run.report["provenance"]["data_sha256"] == hashlib.sha256(TRACER.encode()).hexdigest()


def test_unreadable_files_leave_the_report_incomplete_and_the_rest_checked(code, tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    os.mkfifo(tmp_path / ".gitignore")
    (tmp_path / "gone.py").symlink_to("nowhere")
    run = code({"cut.ipynb": leaky_notebook()[:200], "train.py": LEAKY}, timeout=60)
    assert (run.code, run.report["complete"]) == (2, False)
    unread = [entry["what"] for entry in run.report["not_checked"]]
    assert unread == ["cut.ipynb", "gone.py", "pipe.py"]
    assert places(run) == [("train.py", None, LEAK_LINE)]


def test_another_language_is_listed_and_fails_nothing(code):
    run = code({"r.ipynb": R_NOTEBOOK, "a.py": "x = 1\n"})
    assert (run.code, run.report["code"]["files"]) == (0, 1)
    assert run.report["not_checked"][0] == {
        "what": "r.ipynb",
        "reason": "Its language is 'R', not Python.",
    }


REFUSED = {
    "missing": ("absent.py", None, "FILE_NOT_FOUND", "absent.py"),
    "another kind": ("table.csv", "a,b\n", "UNSUPPORTED_FORMAT", "not a .py file"),
    "no Python": (".", None, "NO_PYTHON", "no .py or .ipynb file"),
    "only R": ("r.ipynb", R_NOTEBOOK, "NO_PYTHON", "'R'"),
    "UTF-16 script": ("a.py", LEAKY.encode("utf-16"), "BAD_ENCODING", "UTF-16"),
    "UTF-16 notebook": ("a.ipynb", leaky_notebook().encode("utf-16"), "BAD_ENCODING", "UTF-16"),
    "empty notebook": ("a.ipynb", "", "BAD_NOTEBOOK", "empty"),
    "other JSON": ("a.ipynb", '{"a": 1}', "BAD_NOTEBOOK", "no list of cells"),
    "conflict": ("a.ipynb", '{\r\n"cells": [\r\n<<<<<<< HEAD\r\n', "BAD_NOTEBOOK", "line 3"),
    "two notebooks": ("a.ipynb", notebook() * 2, "BAD_NOTEBOOK", "the end of the file"),
    "deep": ("a.ipynb", '{"a":' + "[" * 100_000, "BAD_NOTEBOOK", "nested"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_nothing_to_check_is_an_error(code, case):
    name, content, error, words = REFUSED[case]
    run = code({} if content is None else {name: content}, name)
    assert (run.code, run.report["error"]["code"]) == (2, error)
    assert words in run.report["error"]["message"]


def test_too_much_python_is_refused(code):
    half = "#" * (9 << 20)
    for name, content in {"a.py": half * 2, "a.ipynb": notebook(half, half)}.items():
        assert "16 MiB" in code({name: content}, name).report["error"]["message"]


def test_standard_input_takes_a_script_or_a_notebook(code):
    assert places(code({}, "-", "-", input=LEAKY)) == [("stdin", None, LEAK_LINE)]
    assert places(code({}, "-", input=leaky_notebook())) == [("stdin", 3, 2)]
    assert code({}, "-", input="").code == 2


SPELLINGS = {
    "BOM": LEAKY.encode("utf-8-sig"),
    "CRLF": LEAKY.replace("\n", "\r\n"),
    "CR": LEAKY.replace("\n", "\r"),
    "form feed": LEAKY.replace("frame =", "\fframe ="),
    "Latin-1": LEAKY.replace("\n", "  # café\n").encode("latin-1"),
    "magics": LEAKY.replace(LEAK, f"%time {LEAK}") + "!ls (\nmodel?\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_script_is_read_however_it_was_saved(code, spelling):
    run = code({"a.py": SPELLINGS[spelling]})
    assert (places(run), run.report["not_checked"]) == ([("a.py", None, LEAK_LINE)], [])
    assert run.findings(RULE)[0]["location"]["text"].startswith(LEAK)


def notebook_spellings():
    texts = [IMPORTS, f"%%time\n{LEAK}", TRAINING]
    heading = {"source": "Churn (", "cell_type": "heading"}
    plain = leaky_notebook()

    def format_3(split):
        cells = [
            {"cell_type": "code", "input": split(text), "language": "python"} for text in texts
        ]
        return json.dumps({"worksheets": [{"cells": [heading]}, {"cells": cells}]}, indent=1)

    return {
        "plain": plain,
        "one line": json.dumps(json.loads(plain)),
        "BOM and CRLF": "\ufeff" + plain.replace("\n", "\r\n").replace("\\n", "\\r\\n"),
        "strings": notebook(heading, *({"source": text, "cell_type": "code"} for text in texts)),
        "escapes": leaky_notebook(LEAK + '  # \N{ROCKET} "\\'),
        "Latin-1": plain.replace("%%time", "# café").encode("latin-1"),
        "NaN": notebook(cell("", outputs=[float("nan"), "\ud800"]), *texts, kernelspec=None),
        "format 3": format_3(lambda text: text.splitlines(keepends=True)),
        "early format 3": format_3(str.splitlines),
    }


@pytest.mark.parametrize("spelling", notebook_spellings())
def test_a_notebook_is_read_however_it_was_saved(code, tmp_path, spelling):
    run = code({"a.ipynb": notebook_spellings()[spelling]})
    assert (places(run), run.report["not_checked"]) == ([("a.ipynb", 3, 2)], [])
    line = run.findings(RULE)[0]["location"]["file_line"]
    assert LEAK.encode() in (tmp_path / "a.ipynb").read_bytes().splitlines()[line - 1]


@pytest.mark.parametrize("shift", range(6))
def test_escapes_in_an_output_may_straddle_any_read(code, shift):
    outputs = ["x" * shift + '\\"x' * 80_000, "\\" * 80_000, "x" * shift + "\\" * 80_000]
    run = code({"a.ipynb": notebook(cell(IMPORTS, outputs=outputs), LEAK, TRAINING)})
    assert places(run) == [("a.ipynb", 2, 1)]


def test_outputs_do_not_count_as_code(code):
    picture = cell(IMPORTS, outputs=[{"data": {"image/png": "A" * (50 << 20)}}])
    assert places(code({"a.ipynb": notebook(picture, LEAK, TRAINING)})) == [("a.ipynb", 2, 1)]


def test_the_report_is_the_same_on_any_thread_count(code):
    files = {f"{n}.py": TRACER + LEAKY for n in range(20)} | {"n.ipynb": leaky_notebook()}
    one = code(files, ".", "--jobs", 1)
    assert len(places(one)) == 21
    assert one.out == code({}, ".", "--jobs", 8).out
    assert one.report["provenance"] != code({"7.py": LEAKY}).report["provenance"]
