import pytest

from pinpress.documents.editing import write_edits
from pinpress.model.accounts import Edit
from pinpress.model.documents import Source
from pinpress.model.problems import Location, SiteError


def test_the_whole_loop(site):
    site.post('It is 0.416, or [41.6%](=s.x).\n{{ output("s.py") }}', 'x = 0.416\nprint("loss", x)')
    site.pin().build()
    site.replace("code/s.py", "0.416", "0.4213")
    assert site.cli("build").status == 1
    assert "It is 0.416" in site.page().text
    fixed = site.cli("fix")
    assert fixed.status == 0
    assert "+It is 0.421, or [42.1%](=s.x)." in fixed.text
    assert site.cli("build").status == 1
    site.pin().build()
    assert "It is 0.421, or 42.1%." in site.page().text
    assert "loss 0.4213" in site.page().text


def test_formats_are_kept(site):
    cases = [
        ("0.420", 0.43, "0.430"),
        ("25,600", 1234567, "1,234,567"),
        (".5", 0.74, ".7"),
        ("−1.80", -2.5, "−2.50"),
        ("+1.70", 2, "+2.00"),
        ("3.33e4", 99960, "1.00e5"),
        ("1e-03", 0.0002, "2e-04"),
        ("3.3 × 10^4", 520, "5.2 × 10^2"),
        ("3.3×10⁻⁴", 0.0052, "5.2×10⁻³"),
        ("$3.3 \\times 10^{4}$", 520, "$5.2 \\times 10^{2}$"),
        ("$25", 31.2, "$31"),
        ("around 2,500", 3141, "around 3,100"),
        ("**2.8×**", 3.14, "**3.1×**"),
    ]
    site.post("\n\n".join(f"[{old}](={value})" for old, value, _ in cases))
    assert site.cli("fix").status == 0
    assert site.read("posts/a.md").endswith(
        "\n\n".join(f"[{new}](={value})" for _, value, new in cases)
    )
    assert site.codes() == []


def test_no_other_byte_changes(site):
    before = (
        "\ufeff\r\n---\r\nTitle: é [0.1](=0.5)\r\n---\r\n😀\t[0.1](=0.25)  \r\nx [0.1](=12.3)\ry"
    ).encode()
    site.write({"posts/a.md": before})
    (site.root / "posts/a.md").chmod(0o640)
    mode = (site.root / "posts/a.md").stat().st_mode
    assert site.cli("fix", "--dry-run").status == 0
    assert (site.root / "posts/a.md").read_bytes() == before
    site.cli("fix")
    expected = before.replace(b"0.1](=0.5", b"0.5](=0.5").replace(b"0.1](=0.25", b"0.3](=0.25")
    assert (site.root / "posts/a.md").read_bytes() == expected.replace(b"0.1](=12", b"12.3](=12")
    assert (site.root / "posts/a.md").stat().st_mode == mode


@pytest.mark.parametrize("reworded", [False, True])
@pytest.mark.parametrize("moved", [("0.421", "0.430"), ("0.421", "0.416")])
def test_one_number_takes_the_value_that_another_had(site, moved, reworded):
    site.post("First is 0.416. Then the second is 0.421.", "first, second = 0.416, 0.421").pin()
    if reworded:
        site.post("First comes 0.416, while the second gets 0.421.", "")
    site.write({"code/s.py": "first, second = {}, {}".format(*moved)})
    if site.cli("fix").status:  # reworded, it may be a correction by hand, and is left to a person
        assert reworded and "0.421." in site.read("posts/a.md").replace("0.430.", "0.421.")
        assert site.cli("pin").status == 1
        return
    fixed = site.read("posts/a.md")
    assert fixed.index(moved[0]) < fixed.index(moved[1])
    site.cli("fix")
    assert site.read("posts/a.md") == fixed
    assert site.pin().codes() == []


def test_a_number_fixed_into_a_small_one_stays_tied(site):
    site.post("We keep 12 words.", "words = 12").pin().write({"code/s.py": "words = 9"}).cli("fix")
    assert site.pin().accounts() == [("9", "traced")]
    assert site.write({"code/s.py": "words = 8"}).codes() == ["drift"]


@pytest.mark.parametrize(
    ("prose", "after", "reason"),
    [
        ("It is 0.416.", "a, b = 0.5, 0.6", "chance"),
        ("It is 0.416.", "a, b = 0.5, 0.416", "chance"),
        ("It is 0.416.", "a = b = -0.5", "sign"),
        ("It is [0.416](=s.a).", "a = b = 0.0001", "zero"),
        ("So 0.480 - 0.416 = 0.064.", "a = b = 0.5", "sum"),
        ("[It is small](=s.a < 0.5).", "a = b = 0.6", "false-claim"),
        ("So b is 0.4&#49;6.", "a = b = 0.5", "markup"),
    ],
)
def test_what_is_not_certain_is_left_and_said(site, prose, after, reason):
    before = site.post(prose, "a = b = 0.416").pin().read("posts/a.md")
    outcome = site.write({"code/s.py": after}).cli("fix")
    assert (outcome.status, reason in outcome.text) == (1, True)
    assert site.read("posts/a.md") == before


def test_a_file_that_changed_meanwhile_is_left_alone(site):
    site.write({"posts/a.md": "newer 0.1"})
    with pytest.raises(SiteError, match="changed while"):
        write_edits(
            site.root,
            Source("posts/a.md", "0.1"),
            b"0.1",
            [Edit(Location("posts/a.md"), "0.1", "0.2")],
        )
    assert site.read("posts/a.md") == "newer 0.1"
