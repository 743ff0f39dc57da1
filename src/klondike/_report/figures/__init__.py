"""A file here is a figure, `figures/NAME.png`, and nothing else needs to name it. It has:

TABLES          the tables that it reads
applies(study)  whether this study has anything for it to show
draw(tables)    the Figure, or None if the tables turn out to hold too little
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

FIGURE_NAMES = [module.name for module in iter_modules(__path__)]


def figure_module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
