"""Walk, talk, choose, fight and remember, each confirmed by observing."""
