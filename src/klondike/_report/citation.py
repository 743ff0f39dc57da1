"""How to cite the study, from CITATION.cff."""

from datetime import date
from functools import cache

import yaml
from pydantic import BaseModel, Field

from klondike._io.files import PROJECT


class Author(BaseModel):
    name: str


class Citation(BaseModel):
    title: str
    authors: list[Author]
    version: str
    released: date = Field(alias="date-released")

    @property
    def day(self) -> str:
        return f"{self.released.day} {self.released:%B %Y}"


@cache
def citation() -> Citation:
    return Citation.model_validate(yaml.safe_load((PROJECT / "CITATION.cff").read_bytes()))
