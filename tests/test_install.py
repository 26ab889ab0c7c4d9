"""The course as it is installed: from a wheel, and from `environment.yml`."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_environment_yml_lists_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))[
        "dependencies"
    ]
    renamed = {"matplotlib": "matplotlib-base", "dask[distributed]": "distributed"}
    wanted = [
        re.sub(r"^[^>]+", lambda m: renamed.get(m[0], m[0]), d) for d in project["dependencies"]
    ]
    assert conda == [f"python{project['requires-python']}", *wanted, "pip"]
    assert pip == {"pip": ["-e ."]}


def test_lesson_06_runs_from_the_wheel_alone(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, folder = tmp_path / "site", tmp_path / "mes leçons"
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "catvnoncat" in name]
        archive.extractall(site)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "encoding": "utf-8"}

    where = (
        "from mlnotes.paths import shipped; print(shipped('notebooks').relative_to(sys.argv[1]))"
    )
    found = subprocess.check_output([sys.executable, "-c", f"import sys; {where}", site], **options)
    assert Path(found.strip()) == Path("mlnotes/notebooks")

    start = [sys.executable, "-m", "mlnotes", "start", folder, "--no-browser"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, **options) as server:
        try:
            assert any("00_start_here.ipynb?token=" in line for line in server.stdout)
        finally:
            server.terminate()
    assert len(list(folder.glob("*.ipynb"))) == 23
    nbval = [sys.executable, "-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env"]
    subprocess.run([*nbval, folder / "06_cat_classifier.ipynb"], check=True, **options)
