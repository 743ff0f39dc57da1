"""Any valid CITATION.cff gives a citation, and any other an error that says why."""

import pytest

from klondike._game.errors import InputError
from klondike._report.citation import citation


@pytest.fixture
def cite(tmp_path):
    def read(text):
        (tmp_path / "CITATION.cff").write_text(f"cff-version: 1.2.0\nmessage: Cite it.\n{text}")
        return citation(tmp_path / "CITATION.cff")

    return read


@pytest.mark.parametrize(
    ("author", "in_words", "bibtex"),
    [
        ("{given-names: Ann, family-names: No}", "Ann No", "No, Ann"),
        (
            "{given-names: Jo, name-particle: van, family-names: Dam, name-suffix: III}",
            "Jo van Dam III",
            "van Dam, III, Jo",
        ),
        ("{given-names: Al, family-names: 'Up and Co'}", "Al Up and Co", "{Up and Co}, Al"),
        ("{family-names: Le Roy}", "Le Roy", "{Le Roy}"),
        ("{alias: ace_52}", "ace_52", r"{ace\_52}"),
        ("{email: a@example.org}", "Anonymous", "{Anonymous}"),
        ("{name: 'Cards & Co, and sons'}", "Cards & Co, and sons", r"{Cards \& Co, and sons}"),
    ],
)
def test_every_kind_of_author(cite, author, in_words, bibtex):
    cited = cite(f"title: Odds\nauthors: [{author}]")
    assert cited.in_words == f"{in_words}. Odds."
    assert cited.bibtex == (
        f"@misc{{klondike-study,\n  author = {{{bibtex}}},\n  title = {{{{Odds}}}}\n}}"
    )


def test_a_version_is_kept_as_it_is_written(cite):
    authors = "authors: [{name: A}, {name: B}, {name: C Inc.}]"
    cited = cite(f"title: Why?\n{authors}\nversion: 1.10\ndate-released: 2026-03-01")
    assert cited.in_words == "A, B and C Inc. Why? Version 1.10, 1 March 2026."
    assert "author = {{A} and {B} and {C Inc.}}" in cited.bibtex
    assert "note = {Version 1.10, 1 March 2026},\n  year = {2026}" in cited.bibtex


def test_a_title_is_text_in_bibtex(cite):
    cited = cite("authors: [{name: A}]\ntitle: '5% } $1 \\b'")
    assert r"title = {{5\% \textbraceright{} \$1 \textbackslash{}b}}" in cited.bibtex


def test_a_preferred_citation_is_read(cite):
    paper = "{type: article, title: P, authors: [{name: B}], journal: J, year: 2027, doi: 10.1/x}"
    cited = cite(f"title: T\nauthors: [{{name: A}}]\npreferred-citation: {paper}")
    assert cited.preferred_citation.in_words == "B. P. J. 2027. doi:10.1/x"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("authors: [{name: A}]", "title: Field required"),
        ("title: T\nauthors: []", "authors: List should have at least 1"),
        ("title: T\nauthors: [Ann]", "authors.0: "),
        ("title: T\nauthors: [{name: A}]\ndate-released: 2026-02-30", "date-released: "),
        ("title: [", "is not YAML"),
    ],
)
def test_an_invalid_file_is_refused_with_its_name_and_the_reason(cite, text, reason):
    with pytest.raises(InputError, match=f"CITATION.cff .*{reason}"):
        cite(text)
