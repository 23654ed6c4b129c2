"""Math as it is written for Jupyter, GitHub and Quarto."""

import re

import pytest

from pinpress.site.html.latex_rewrites import REWRITES, laid_out


def formulas(site, text):
    site.post(text).build()
    assert site.warnings() == []
    found = re.findall(r"(?s)<math.*?</math>", site.page().prose)
    return ["".join(re.sub(r"<[^>]*>", "", formula).split()) for formula in found]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$$\na\n+ b\n- c\n> d\n=\ne\n$$", "a+b−c&gt;d=e"),
        ("$$\na\n\nb\n$$", "ab"),
        ("> $$\n> a\n> + b\n> $$", "a+b"),
        ("- $$\n  a\n  + b\n  $$\n- item", "a+b"),
        (r"so \(x_i\) and", "xi"),
        ("\\[\nx_i * y_i * z\n\\]", "xi∗yi∗z"),
        ("\\begin{align*}\na &= b \\\\\n+ c &= d\n\\end{align*}", "a=b+c=d"),
        ("| a | b |\n|---|---|\n| $\\|x\\|$ | c |", "‖x‖"),
        (r"$\text{if $x>0$}$", "ifx&gt;0"),
        (r"$\text{a_b}$", "a_b"),
        (r"$\DeclareMathOperator{\rank}{rank}\newcommand{\R}{q}$ $\rank \R$", "rankq"),
        ("::: {.hidden}\n$$\\def\\z{y}$$\n:::\n\n$\\z$", "y"),
    ],
)
def test_one_formula(site, text, shown):
    assert [formula.replace("&ApplyFunction;", "") for formula in formulas(site, text)] == [shown]
    assert not re.search(r"\$|<h\d|\\", site.page().prose)


@pytest.mark.parametrize(
    "latex",
    [
        *(example for _, _, example in REWRITES),
        *(
            r"\sum_{\substack{a\\b}} \pmb{x} \mathop{f} \mathclap{a} \colorbox{red}{a} "
            r"\cancelto{0}{x} \hbox{a} \small~x"
        ).split(),
        r"\begin{aligned} a &= b \tag{1} \\ c &= d \tag{2} \end{aligned}",
        r"\begin{equation} \begin{split} a \label{x} &= b \end{split} \end{equation}",
        r"a \label{eq:a b}",
        r"\begin{align*} a \label{a} \end{align*}",
    ],
)
def test_these_render(site, latex):
    assert len(formulas(site, f"$$ {latex} $$")) == 1


@pytest.mark.parametrize(
    "latex",
    [
        r"a \\ b",
        r"a &= b \\ &= c",
        r"\begin{equation*} a \\ b \end{equation*}",
        r"a \\ b \\",
        r"a \newline b % a comment",
        r"{a \\ b}",
        r"\boxed{a &= b \\ &= c}",
        r"x = \left\{ a \\ b \right.",
        r"\underbrace{x}_{a \\ b}",
    ],
)
def test_a_line_break_breaks_the_line(site, latex):
    formulas(site, f"$$ {latex} $$")
    assert site.page().prose.count("<mtr>") == 2


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"$$ a \\[2pt] b \\* c \\ [x] $$", ["abc[x]"]),
        (r"$$ \\{0, 1\\} $$", ["{0,1}"]),
        (r"$$ a \tag{1} \\ b \tag{2} $$", ["a(1)b(2)"]),
        (r"$$ \begin{align} a \end{align} \\ b \\ $$", ["a(1)", "b"]),
    ],
)
def test_a_line_break_adds_and_loses_nothing(site, text, shown):
    assert formulas(site, text) == shown


def test_a_line_break_within_prose_keeps_two_numbers_apart(site):
    formulas(site, r"So $1 \\ 2$.")
    assert site.page().prose.count("<mtr>") == 2


@pytest.mark.parametrize(
    "latex", [r"a \& b", r"\sum_{\substack{a\\b}} x", r"x = \begin{cases} a & b \end{cases}"]
)
def test_inner_rows_and_escaped_signs_lay_out_nothing(latex):
    assert laid_out(latex) == latex


@pytest.mark.parametrize(
    "text",
    [
        "US$3 and 4$",
        "the cost ($5) and the unit ($)",
        r"\[1\] and \(sic\)",
        "`$a$` or `\\(x_i\\)`",
        "$ x $",
    ],
)
def test_these_are_text(site, text):
    assert formulas(site, text) == []


def test_a_notebook_may_pad_its_dollars_and_put_math_in_html(site):
    page = site.notebook("md:$ x_i $ for $5 or $ 6\n\n<center>$y$</center>").published()
    assert len(page.all("math")) == 2


def test_one_bad_macro_is_one_error(site):
    site.post("$\\newcommand{\\a}{\\zork}\\newcommand{\\b}{y}$\n\n" + "$\\a + \\b$ " * 100)
    assert "zork" in site.problem("bad-math").message


def test_what_may_be_no_math_stops_nothing(site):
    site.post(r"\(a_b_c\) and a stray $$ sign").build()
    assert [code for code, _ in site.warnings()] == ["unsupported"] * 2
