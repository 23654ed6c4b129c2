"""What a zip's README says that a script prints, it prints."""

import re
import zipfile


def test_a_readme_tells_what_is_printed_from_what_is_not(site):
    script = "rate = 0.5\nprint('words: ' + '533')\nprint(f'test accuracy: {56 / 57:.3f}')"
    prose = (
        "It has 533 words. The test accuracy is 98.2%, at a rate of [0.50](=s.rate),"
        " which costs [0.15%](=s.rate * t.strength)."
    )
    site.write({"code/t.py": "strength = 0.003"}).post(prose, script).published()
    with zipfile.ZipFile(site.root / "public/posts/a/a.zip") as archive:
        readme = archive.read("README.txt").decode()
    assert re.findall(r"(?m)^  (?:It prints|These come).*", readme) == [
        "  It prints these numbers of the post: 533; 98.2% (as 0.982)",
        "  These come from its code or its variables, and it may not print them: 0.50",
    ]


def test_our_blogs_scripts_print_what_their_readmes_say(built_blog):
    found = []
    for path in (built_blog.root / "public").rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            readme = archive.read("README.txt").decode()
            said = r"what (\S+) holds\.\n  It prints [^:]*:([^A-Z]*?)\n(?:  [A-Z]|\n|\Z)"
            for expected, numbers in re.findall(said, readme):
                shown = [number.split()[-1].rstrip(")") for number in numbers.split(";")]
                found += [number in archive.read(expected).decode() for number in shown]
    assert found and all(found)
