import json
import subprocess
import venv


def test_pip_install_gives_a_working_command(root, assay, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", root], check=True)
    arguments = ["audit", "--config", root / "examples/assay.yml", "--json"]
    installed = subprocess.run(
        [tmp_path / "env/bin/assay", *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    assert installed.returncode == 1, installed.stderr
    assert json.loads(installed.stdout)["summary"]["top_feature"] == "retention_calls"
    assert installed.stdout == assay(*arguments).out
