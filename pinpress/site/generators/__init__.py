"""The rules of the generators that a site may come `from`, and pinpress's own."""

from pinpress.site.generators.hugo import HUGO
from pinpress.site.generators.jekyll import JEKYLL
from pinpress.site.generators.own import OWN
from pinpress.site.generators.pelican import PELICAN
from pinpress.site.generators.quarto import QUARTO
from pinpress.site.generators.rules import Generator

GENERATORS = {generator.name.lower(): generator for generator in (JEKYLL, HUGO, PELICAN, QUARTO)}


def generator_named(name: str) -> Generator:
    return GENERATORS.get(name, OWN)
