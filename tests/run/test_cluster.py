import os
import signal
import threading

import psutil
import pytest

from pinpress.run.cluster import ClusterExecutor

pytestmark = pytest.mark.own_workers


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip(
        "distributed", reason='needs the extra: pip install ".[dask]"'
    )
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options, silence_logs=50) as local:
        yield local


def test_a_cluster_builds_the_same_site_from_a_copy(site, cluster, monkeypatch, tmp_path):
    monkeypatch.setenv("MINE", "sent")
    site.write({"code/helper.py": "x = float(open('data/x.txt').read())", "data/x.txt": "0.5"})
    script = f"""
    import os, matplotlib.pyplot as plt
    from helper import x
    print(x, os.environ["MINE"])
    plt.plot([x, 1])
    open({str(tmp_path / "cwd")!r}, "w").write(os.getcwd())
    """
    site.post('0.5\n{{ figure("s.py") }}', script).pin().build()
    here = site.files()
    assert len(site.build(scheduler=cluster.scheduler_address, fresh=True).ran) == 1
    assert (tmp_path / "cwd").read_text() != str(site.root)
    assert site.files() == here
    assert site.ran() == []
    result = site.write({"data/x.txt": "0.7"}).check(scheduler=cluster.scheduler_address)
    assert "drift" in [problem.code for problem in result.problems]
    assert site.ran() == []


def test_a_failure_on_a_worker_points_at_the_authors_line(site, cluster):
    [problem] = site.post("x", "x = 1\n1 / 0").check(scheduler=cluster.scheduler_address).problems
    assert (problem.code, problem.file, problem.line) == ("script-failed", "code/s.py", 2)


def test_a_lost_worker_costs_only_time(site, cluster, tmp_path, wait_until):
    script = f"""
    import os, time
    try:
        with open({str(tmp_path / "pid")!r}, "x") as file: file.write(str(os.getpid()))
        time.sleep(600)
    except FileExistsError:
        print("second try")
    """
    site.post("x", script)

    def kill_the_worker():
        pid = wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        os.kill(psutil.Process(int(pid)).parent().ppid(), signal.SIGKILL)

    killer = threading.Thread(target=kill_the_worker)
    killer.start()
    assert site.cli("pin", "--scheduler", cluster.scheduler_address).status == 0
    killer.join()
    assert "second try" in site.read("posts/a.pins")
    wait_until(lambda: not psutil.pid_exists(int((tmp_path / "pid").read_text())))


def test_only_what_a_script_reads_is_sent_and_what_it_writes_comes_back(site, cluster, monkeypatch):
    sent, send = [], ClusterExecutor._send
    monkeypatch.setattr(ClusterExecutor, "_send", lambda *a: sent.append(a[2]) or send(*a))
    (site.root / "out").mkdir()
    script = """
    import os
    text = open("data/" + "x" + ".txt").read()
    print(text, sorted(os.listdir("data")), os.path.isdir("out"))
    with open("out/y.txt", "w") as file: file.write(text)
    """
    site.write({"data/x.txt": "read", "data/secret.txt": "not"}).post("x", script)
    assert site.cli("pin", "--scheduler", cluster.scheduler_address).status == 0
    assert "read ['secret.txt', 'x.txt'] True" in site.read("posts/a.pins")
    assert set(sent) == {"code/s.py", "data/x.txt"} and site.read("out/y.txt") == "read"


def test_a_notebook_runs_on_a_cluster(site, cluster):
    site.write({"posts/x.txt": "beside"}).notebook("open('x.txt').read()")
    assert site.cli("pin", "--scheduler", cluster.scheduler_address).status == 0
    assert "'beside'" in site.read("posts/a.pins") and site.ran() == []
