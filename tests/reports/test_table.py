import pytest

from srl_plugins.reports.rendering import Table

TABLE = Table("50%\nof it", ["system", "F1"], [["[a|b] $x_1$ <i>\\ & _c_", "1.10"]])


@pytest.mark.parametrize(
    ("style", "title", "cell"),
    [
        ("text", "50% of it", "[a|b] $x_1$ <i>\\ & _c_"),
        ("markdown", "**50% of it**", r"\[a\|b] \$x_1\$ \<i>\\ \& \_c\_"),
        (
            "latex",
            r"% 50\% of it",
            r"{[}a\textbar{}b] \$x\_1\$ \textless{}i\textgreater{}\textbackslash{} \& \_c\_",
        ),
    ],
)
def test_names_stay_text_and_figures_keep_their_digits(style, title, cell):
    text = TABLE.render(style)
    assert text.splitlines()[0] == title
    assert cell in text
    assert "1.10" in text
