"""Walk, talk, choose, fight and remember, each confirmed by observing."""

from hal import aliases

aliases.install()
