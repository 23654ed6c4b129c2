"""Scripts that read in roundabout ways, each with a function that sets what it will find."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import matplotlib
import pandas as pd

FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")


def database(site, n):
    with closing(sqlite3.connect(site.root / "other.db")) as other:
        other.execute(f"pragma user_version = {n}")


def commit(site, n):
    who = ["-c", "user.name=A", "-c", "user.email=a@a.test", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], [*who, "commit", "-qm", str(n), "--allow-empty"]):
        subprocess.run(["git", *words], cwd=site.root, check=True)


def touch(site, n):
    site.write({"data/1.txt": "", "data/2.txt": ""})
    for name in (1, 2):
        os.utime(site.root / f"data/{name}.txt", (0, 2000 if name == n else 1000))


def point(site, n):
    site.write({"data/1.txt": "", "data/2.txt": ""})
    (site.root / "data/latest").unlink(missing_ok=True)
    (site.root / "data/latest").symlink_to(f"{n}.txt")


ATTACH = (
    "import sqlite3\nd = sqlite3.connect(':memory:')\nd.execute(%s)\nprint(d.execute('pragma "
    "o.user_version').fetchall())"
)
CHILD = "import subprocess, sys\nsubprocess.run([sys.executable, '-c', %r])"
UNSEEN_ONCE = {
    "attach": (ATTACH % "\"attach 'other.db' as o\"", database),
    "attach a parameter": (ATTACH % "'attach ? as o', ['other.db']", database),
    "font": (
        "from PIL import ImageFont\nprint(ImageFont.truetype('f.ttf').getname())",
        lambda site, n: shutil.copy(
            FONTS / ["DejaVuSans.ttf", "DejaVuSerif.ttf"][n % 2], site.root / "f.ttf"
        ),
    ),
    "parquet": (
        "import pandas as pd\nprint(pd.read_parquet('data').a.sum())",
        lambda site, n: site.write({"data/p.parquet": pd.DataFrame({"a": [n]}).to_parquet()}),
    ),
    "dot folder": (
        CHILD % "print(open('.da' + 'ta/x').read())",
        lambda site, n: site.write({".data/x": str(n)}),
    ),
    "newest": (
        "import glob, os\nprint(max(sorted(glob.glob('data/*')), key=os.path.getmtime))",
        touch,
    ),
    "newest entry": (
        "import os\nprint(max(os.scandir('data'), key=lambda e: e.stat().st_mtime).name)",
        touch,
    ),
    "own folder": (
        "import os\nos.makedirs('../kept', exist_ok=True)\nprint(os.path.exists('../kept/x'))",
        lambda site, n: n > 1 and site.write({"../kept/x": ""}),
    ),
}
if os.name == "posix":
    UNSEEN_ONCE |= {
        "fwalk": (
            "import os\nprint([len(files) for _, _, files, _ in os.fwalk('data')])",
            lambda site, n: site.write({f"data/d/{n}": ""}),
        ),
        "git": (
            "import subprocess\nsubprocess.run(['git', 'rev-list', '--count', 'HEAD'])",
            commit,
        ),
        "link": ("import os\nprint(os.readlink('data/latest'))", point),
        "resolved link": (
            "import pathlib\nprint(pathlib.Path('data/latest').resolve().name)",
            point,
        ),
    }
