"""What ipykernel, Pandoc and jupytext are asked."""

IMPORTS = "from IPython.display import *\nimport logging, sys\nimport pandas as pd"
PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
# Each cell, and the number that a reader sees in its output.
CELLS = [
    (IMPORTS, ""),
    ("print('loss', 0.4101)", "0.4101"),
    ("0.4202", "0.4202"),
    ("0.4303;", ""),
    ("print('loss', 0.4404, file=sys.stderr)", "0.4404"),
    ("logging.warning('loss %s', 0.4505)", "0.4505"),
    ("print('a')\ndisplay('b')\nprint('c')\n'd'", ""),
    ("print('loss 0.9', end='')\nprint('\\rloss', 0.4606)", "0.4606"),
    ("pd.DataFrame({'loss': [0.4707]})", "0.4707"),
    ("pd.Series({'loss': 0.4808})", "0.4808"),
    ("HTML(f'<p>loss {0.4909}</p>')", "0.4909"),
    ("Markdown(f'**loss** {0.5101}')", "0.5101"),
    ("Latex(f'a $x$ and $y = {0.5202}$')", "0.5202"),
    ("Math(rf'\\ell = {0.5303}')", "0.5303"),
    ("JSON({'loss': 0.5404})", "0.5404"),
    ("Pretty(f'loss {0.5505}')", "0.5505"),
    ("Code(f'loss = {0.5606}', language='python')", "0.5606"),
    ("display({'text/plain': 'loss 0.5707', 'application/vnd.x+json': {}}, raw=True)", "0.5707"),
    (f"import base64\nImage(base64.b64decode('{PNG}'))", ""),
    ('SVG(\'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>\')', ""),
    ("print('old')\nclear_output()\nprint('loss', 0.5808)", "0.5808"),
    ("print('old')\nclear_output()", ""),
    ("print('old')\nclear_output(wait=True)\nprint('loss', 0.5909)", "0.5909"),
    ("for n in (0.9, 0.6101):\n    print('loss', n)\n    clear_output(wait=True)", "0.6101"),
    ("display('old')\nclear_output(wait=True)\ndisplay(0.6202)\nclear_output(wait=True)", "0.6202"),
    ("handle = display('old', display_id=True)\nhandle.update(0.6303)", "0.6303"),
    ("later = display('old', display_id='later')", "0.6404"),
    ("update_display(0.6404, display_id='later')", ""),
    ("first = display('old', display_id='twice')\nsecond = display('new', display_id='twice')", ""),
    ("display(1, 2)", ""),
    ("%%capture kept\nprint('hidden')", ""),
    ("%%capture kept\ndisplay('hidden')", ""),
    ("%%html\n<b>loss 0.6505</b>", "0.6505"),
    ("%%markdown\n*loss* 0.6606", "0.6606"),
    ("%%latex\n\\begin{align} x &= 0.6707 \\end{align}", "0.6707"),
    ("%precision 2\n0.68081", ""),
    ("%precision\n{'b': 1, 'a': list(range(40))}", ""),
    ("raise ValueError('loss 0.6909')", "0.6909"),
]

BIBLIOGRAPHY = """% Kept by ann@example.org
Words between entries.
@comment{jabref-meta: databaseType:bibtex;}
@string{jb = "Journal of Birds"}
% @book{gone, author = {Gone, Gil}, title = {Commented}, year = 1999}
@book{ode21, author = {Ode, Ann}, title = {Terns}, year = {2021}}
@article{pair, author = {Ray, Bo and Sol, Cy}, title = {Gulls}, journal = jb, year = 2019}
@article{many, author = {Tam, Di and Ure, Ed and Vox, Fay and Wu, Gus}, title = {Auks}, year = 2018}
@book{twin1, author = {Yew, Hal}, title = {Eiders}, year = 2017}
@book{twin2, author = {Yew, Hal}, title = {Fulmars}, year = 2017}
@inproceedings{child, author = {Zed, Ida}, title = {Skuas}, crossref = {parent}}
@proceedings{parent, editor = {Abe, Jo}, title = {Seabird Days}, year = 2016}
@book{unread, author = {Bay, Kit}, title = {Petrels}, year = 2015}
@book{never, author = {Cox, Lou}, title = {Puffins}, year = 2014}
"""
FRONT = "bibliography: works.bib\nnocite: |\n  @unread"
CITATIONS = [
    "@ode21 says so.",
    "@ode21 [p. 33] says so.",
    "So it is [@ode21].",
    "So it is [see @ode21, p. 12; also @pair].",
    "So it is [-@ode21].",
    "So it is [@many].",
    "So it is [@twin1; @twin2].",
    "@twin2 says so.",
    "So it is [@{ode21}, p. 2].",
    "So it is [@child].",
    "Write to ann@example.org.",
]
LABELLED = """![A map](map.png){#fig-a}

| x |
|---|
| y |

: A table {#tbl-b}

$$ n = a $$ {#eq-c}
"""
REFERENCES = [
    "See @fig-a.",
    "See [@fig-a].",
    "See [@fig-a; @tbl-b].",
    "See [-@tbl-b].",
    "See [Map @fig-a].",
    "See @Fig-a and @eq-c.",
]

# Cells of a notebook, which jupytext writes as a `# %%` file.
PERCENT = [
    ("markdown", "# A title\n\nSome *text*."),
    ("code", "x = 1"),
    ("code", "%matplotlib inline\n%time y = 2"),
    ("code", "%%time\ny = 3"),
    ("code", "%%bash\necho one\n\n# a remark\necho two"),
    ("code", "%%bash -e\necho three"),
    ("code", "%%html\n<b>bold</b>"),
    ("code", "%%writefile a.txt\nwords"),
    ("code", "files = !ls\nwhere = %pwd\n!echo hi\n!./run.sh"),
    ("code", "if x:\n    !echo hi\n    y = !ls"),
    ("code", "# %time is only a remark here\n# x = !ls\ny = 4"),
    ("code", "# 50% of it\n# x != y\ny = 5"),
]
