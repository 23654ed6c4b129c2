import shutil
import zipfile
from importlib.metadata import version

import pytest

pytestmark = pytest.mark.own_workers


def archive(site):
    with zipfile.ZipFile(site.root / "public/posts/a/a.zip") as packed:
        return {name: packed.read(name).decode() for name in packed.namelist()}


def test_the_zip_holds_what_was_read_and_runs(site):
    site.write(
        {
            "code/helper.py": "import numpy\ntext = open('data/my file.csv').read()",
            "code/other.py": "",
        }
    )
    site.write({"data/my file.csv": "a,b", "data/unread.csv": ""})
    site.post(
        "```python run\nimport helper\nprint('fence')\n```", "import helper\nprint(helper.text)"
    ).pin().build()
    files = archive(site)
    assert set(files) == {
        *("code/a.py", "code/s.py", "code/helper.py", "data/my file.csv"),
        *("expected/a.txt", "expected/s.txt", "requirements.txt", "README.txt"),
    }
    assert files["requirements.txt"] == f"numpy=={version('numpy')}\n"
    assert files["expected/s.txt"] == "a,b\n"
    assert all(f"python code/{name}.py" in files["README.txt"] for name in "as")
    result = site.check(downloads=True)
    assert result.ok and result.notes == ("downloads: 2 of 2 scripts print what their posts show",)


def test_secrets_are_never_packed_and_the_readme_names_them(site, tmp_path):
    names = ["data/.env", "data/raw/people.csv", "notes.txt", "data/link.txt", "data/alias.txt"]
    site.write(dict.fromkeys(names[:3], "SECRET") | {"site.toml": 'private = ["data/raw"]'})
    (tmp_path / "outside.txt").write_text("SECRET")
    (site.root / "data/link.txt").symlink_to(tmp_path / "outside.txt")
    (site.root / "data/alias.txt").symlink_to(".env")
    site.post("x", f"for name in {names}: open(name).read()\nopen('../outside.txt')").pin().build()
    files = archive(site)
    assert "SECRET" not in str(files) and str(tmp_path) not in str(files)
    assert all(name in files["README.txt"] for name in [*names, "outside.txt"])
    [problem] = site.check(downloads=True).problems
    assert problem.code == "script-failed" and "notes.txt" in problem.help


def test_a_script_that_needs_private_data_is_said_to_be_unproved(site):
    site.write({"data/x.csv": "1", "site.toml": 'private = ["*.csv"]'}).post(
        "x", "open('data/x.csv')"
    ).pin()
    result = site.check(downloads=True)
    assert result.ok and "not proved" in result.notes[0] and "0 of 1" in result.notes[1]


def test_a_download_that_prints_something_else_fails(site):
    site.write({"data/unread.csv": ""}).post("x", "import glob\nprint(glob.glob('data/*'))").pin()
    assert [problem.code for problem in site.check(downloads=True).problems] == ["output-changed"]


def test_a_file_read_by_a_child_process_is_packed(site):
    site.write(
        {"code/child.py": "print(open('data/x.txt').read())", "data/x.txt": "x", "data/y.txt": "y"}
    )
    site.post(
        "x", "import subprocess, sys\nsubprocess.run([sys.executable, 'code/child.py'], check=True)"
    ).pin().build()
    assert {name for name in archive(site) if name.startswith("data/")} == {"data/x.txt"}
    assert site.check(downloads=True).ok


def test_a_private_script_shows_its_output_and_never_its_code(site):
    site.write({"site.toml": 'private = ["code/s.py"]'}).post(
        '{{ output("s.py") }}', "print('ok')  # SECRET"
    ).pin().build()
    assert not any(
        b"SECRET" in data or path.endswith(".zip") for path, data in site.files().items()
    )
    assert "private" in site.post('{{ code("s.py") }}', "print('ok')").problem("bad-input").message


def test_a_post_named_like_a_module_does_not_shadow_it(site):
    site.write(
        {
            "posts/random.md": "```python run\nimport random\n"
            "print(random.Random(1).randrange(1))\n```"
        }
    ).pin()
    assert site.check(downloads=True).ok


@pytest.mark.parametrize("options", [{"fresh": True}, {"jobs": 1}], ids=["anew", "forked"])
def test_it_lists_what_a_library_loads_for_the_script_and_no_more(site, options):
    site.write(
        {
            "code/first.py": "import matplotlib.pyplot, pandas",
            "posts/0.md": "{{ output('first.py') }}",
        }
    )
    site.write({"code/plain.py": "import pandas", "posts/b.md": "{{ output('plain.py') }}"})
    site.post("x", "import pandas\npandas.Series([1, 2]).plot()").pin()
    shutil.rmtree(site.root / ".pinpress")
    site.build(**options)
    assert "matplotlib==" in archive(site)["requirements.txt"]
    with zipfile.ZipFile(site.root / "public/posts/b/b.zip") as packed:
        assert b"matplotlib" not in packed.read("requirements.txt")


def test_install_runs_a_zip_with_nothing_but_its_requirements(site, monkeypatch):
    site.post("x", "print(1)").pin()
    result = site.check(downloads=True, install=True)
    assert result.ok and result.notes[-1].endswith("each with only its own requirements")
    site.post("x", "import packaging\nprint(1)").pin()
    monkeypatch.setattr("pinpress.run.packages.versions", lambda *_: ())
    shutil.rmtree(site.root / ".pinpress")
    assert site.check(downloads=True).ok
    [problem] = site.check(downloads=True, install=True).problems
    assert problem.code == "script-failed" and "packaging" in problem.detail


def test_requirements_that_cannot_be_installed_are_a_problem(site, monkeypatch):
    monkeypatch.setattr("pinpress.run.packages.versions", lambda *_: (("./no such folder", "1"),))
    [problem] = site.post("x", "print(1)").pin().check(downloads=True, install=True).problems
    assert "requirements.txt can't be installed" in problem.detail
