import gc

import pytest
from pydantic import BaseModel, TypeAdapter, ValidationError

from gbrig.process import importing_quickly


def define():
    class Point(BaseModel):
        x: int

    return Point, TypeAdapter(list[Point])


def test_validators_defined_during_imports_are_built_at_first_use():
    with importing_quickly():
        model, adapter = define()
    assert not model.__pydantic_complete__ and not adapter.pydantic_complete
    assert adapter.dump_json(adapter.validate_python([{"x": "1"}])) == b'[{"x":1}]'
    with pytest.raises(ValidationError):
        model(x="one")


def test_a_failed_import_leaves_pydantic_and_the_collector_as_they_were():
    with pytest.raises(ImportError), importing_quickly():
        raise ImportError
    model, adapter = define()
    assert model.__pydantic_complete__ and adapter.pydantic_complete and gc.isenabled()
