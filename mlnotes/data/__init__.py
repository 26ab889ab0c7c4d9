"""The course's data. `datasets/README.md` gives each set's origin and license."""

from mlnotes.data.tables import (
    SPECIES,
    digits,
    flights,
    houses,
    mail,
    movies,
    penguins,
    photo,
    shuttle,
    tumors,
)

__all__ = [
    "SPECIES",
    "digits",
    "flights",
    "houses",
    "mail",
    "movies",
    "penguins",
    "photo",
    "shuttle",
    "tumors",
]
