"""How to cite the study, from CITATION.cff: in words, and for BibTeX."""

import re
from datetime import date
from pathlib import Path

import yaml
from pydantic import BaseModel, Field, ValidationError, field_validator

from klondike._game.errors import InputError
from klondike._io.files import PROJECT
from klondike._report.words import counted, listed

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",  # BibTeX counts even an escaped brace
        "}": r"\textbraceright{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)


class _Part(BaseModel, alias_generator=lambda name: name.replace("_", "-")):
    """Part of the file. Keys that a citation has no use for are passed over."""

    @field_validator("*", mode="before")
    @classmethod
    def _on_one_line(cls, value: object) -> object:
        return " ".join(value.split()) if isinstance(value, str) else value


class Author(_Part):
    """A person, or an entity, which has a `name`. The format requires no key of a person."""

    name: str = ""
    given_names: str = ""
    name_particle: str = ""
    family_names: str = ""
    name_suffix: str = ""
    alias: str = ""

    def __str__(self) -> str:
        person = _joined(
            " ", self.given_names, self.name_particle, self.family_names, self.name_suffix
        )
        return self.name or person or self.alias or "Anonymous"

    @property
    def bibtex(self) -> str:
        """As "van Last, Jr., First". Braces keep any other name in one piece."""
        if self.name or not (self.given_names and self.family_names):
            return f"{{{_latex(str(self))}}}"
        last = _joined(" ", self.name_particle, self.family_names)
        return _joined(", ", *map(_name_part, (last, self.name_suffix, self.given_names)))


class Citation(_Part):
    title: str = Field(min_length=1)
    authors: list[Author] = Field(min_length=1)
    version: str = ""
    date_released: date | None = None
    year: str = ""
    journal: str = ""
    doi: str = ""
    preferred_citation: "Citation | None" = None  # a work to cite in place of the software
    _run: str = ""
    _deals: int = 0

    def of_run(self, name: str, deals: int) -> "Citation":
        """For one report, since two runs of a version may give other answers."""
        cited = self.model_copy()
        cited._run, cited._deals = name, deals
        return cited

    @property
    def run(self) -> str:
        return self._run and f"Run {self._run}, of up to {counted(self._deals, 'deal')}"

    @property
    def day(self) -> str:
        released = self.date_released
        return f"{released.day} {released:%B %Y}" if released else ""

    @property
    def release(self) -> str:
        """Its version and its day, as far as it has them."""
        return _joined(", ", self.version and f"Version {self.version}", self.day)

    @property
    def in_words(self) -> str:
        authors = listed(map(str, self.authors))
        parts = filter(None, (authors, self.title, self.journal, self.release, self.year, self.run))
        sentences = (part if part.endswith((".", "?", "!")) else f"{part}." for part in parts)
        return _joined(" ", *sentences, self.doi and f"doi:{self.doi}")

    @property
    def bibtex(self) -> str:
        fields = {
            "author": " and ".join(author.bibtex for author in self.authors),
            "title": f"{{{_latex(self.title)}}}",
            "howpublished": _latex(self.journal),
            "note": _latex(_joined(". ", self.release, self.run)),
            "year": self.date_released.year if self.date_released else _latex(self.year),
            "doi": self.doi,
        }
        lines = ",\n".join(f"  {key} = {{{value}}}" for key, value in fields.items() if value)
        return f"@misc{{{_joined('-', 'klondike-study', self._run)},\n{lines}\n}}"


def citation(path: Path = PROJECT / "CITATION.cff") -> Citation:
    try:
        # This loader leaves every value as it is written, so that version 1.10 is not 1.1.
        return Citation.model_validate(yaml.load(path.read_bytes(), yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        reason = f"{key}: {fault['msg']}" if key else "it needs the keys title and authors"
        raise InputError(f"{path} is not a valid citation file: {reason}") from error


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def _latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def _name_part(text: str) -> str:
    """BibTeX would split a name at a comma or an "and" that is not in braces."""
    return f"{{{_latex(text)}}}" if re.search(r",|\band\b", text, re.I) else _latex(text)
