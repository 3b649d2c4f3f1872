"""The backup of a world memory is a whole copy of a file that nobody else has touched."""

from autopilot.sealed import store as sealed
from autopilot.sealed.store import Schema, Store

SCHEMA = Schema("map", 1, {"squares": ("note",)})


def saved(folder, squares):
    store = Store(folder, SCHEMA)
    store.load()
    for x in range(squares):
        store.put("squares", (1, x, 0), ("grass" * 40,))
    assert store.save() is None
    return store


def test_a_backup_of_many_parts_is_whole(tmp_path):
    store = saved(tmp_path, 1000)
    store.keep_copy(whatever_changed=True)
    assert store.path.stat().st_size > 200_000
    assert (tmp_path / "map.good.sqlite").read_bytes() == store.path.read_bytes()


def test_a_file_that_is_edited_while_it_is_copied_leaves_the_old_backup(tmp_path, monkeypatch):
    saved(tmp_path, 1).keep_copy(whatever_changed=True)
    good, store, write = (tmp_path / "map.good.sqlite").read_bytes(), saved(tmp_path, 2), sealed.write_atomically

    def edit_and_write(*arguments, **options):
        store.path.write_bytes(b"edited")
        write(*arguments, **options)

    monkeypatch.setattr(sealed, "write_atomically", edit_and_write)
    store.keep_copy(whatever_changed=True)
    assert (tmp_path / "map.good.sqlite").read_bytes() == good
    assert not list(tmp_path.glob(".*"))
