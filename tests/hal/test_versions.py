import pytest

from common.errors import BadInput
from common.versions import check_version


@pytest.mark.parametrize("stored", [{"version": 3, "new": 1}, '{"version": 3}', b'\xef\xbb\xbf{"version": 3}'])
def test_a_newer_format_is_refused_by_name(stored):
    with pytest.raises(BadInput, match=r"notes\.json.*version 3.*Upgrade gbrig"):
        check_version(stored, 2, "notes.json")


@pytest.mark.parametrize("version", [1, 2])
def test_a_readable_version_is_returned_for_migration(version):
    assert check_version({"version": version}, 2, "notes.json") == version


@pytest.mark.parametrize("stored", [{}, [], "7", '{"vers', b"\xff", {"version": "3"}, "[" * 100_000], ids=range(7))
def test_damage_is_left_to_the_caller(stored):
    assert check_version(stored, 2, "notes.json") is None
