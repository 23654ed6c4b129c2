import re
import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


def get(url, **headers):
    try:
        with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def test_a_save_rebuilds_and_problems_show_over_the_page(site, serve, wait_until):
    site.post("First [0.5](=s.x).", "x = 0.5").pin().write(
        {"posts/wip.md": "---\ndraft: true\n---\nSoon"}
    )
    url = serve(site)
    assert url.startswith("http://127.0.0.1:")
    status, page = get(url + "posts/a")
    assert status == 200 and "First" in page and "pinpress-problems" not in page
    assert "Soon" in get(url + "posts/wip/")[1]

    wait, version = re.search(r'fetch\("/(.*?\?(\w+))"', page).groups()
    site.post("Second [0.5](=s.x) `<b>`.", "x = 0.7")
    assert wait_until(lambda: get(url + wait)[1] != version)
    page = wait_until(
        lambda: "gives 0.7" in (text := get(url + "posts/a/")[1]) and "Second" in text and text
    )
    assert "<b>`" not in page
    site.write({"code/s.py": "x = 0.5"})
    wait_until(lambda: "pinpress-problems" not in get(url + "posts/a/")[1])

    assert not (site.root / "public").exists()
    site.build()
    assert not any(b"<script" in data or b"Soon" in data for data in site.files().values())


def test_a_warm_worker_is_replaced_when_what_it_loaded_changes(site, serve, wait_until):
    site.post(
        '{{ output("s.py") }}', "import matplotlib\nprint('size', matplotlib.rcParams['font.size'])"
    )
    url = serve(site)
    site.write({"matplotlibrc": "font.size: 7"})
    assert wait_until(lambda: "<samp>size 7.0" in get(url + "posts/a/")[1])


def test_only_the_built_site_is_served_and_only_as_localhost(site, serve):
    url = serve(site.post("x"))
    assert get(url + "posts/a.md")[0] == get(url + "%2e%2e/posts/a.md")[0] == 404
    assert get(url, Host="example.org")[0] == 403


def test_a_port_in_use_is_wrong_usage(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert site.cli("serve", "--port", str(taken.getsockname()[1])).status == 2
