import pytest

from calibration.profile import Geometry, RigProfile
from common.errors import BadInput

PROFILE = RigProfile(geometry=Geometry(capture_size=(800, 600), left=99, top=31, scale_x=3.75, scale_y=3), lag_frames=8)


@pytest.fixture
def path(tmp_path):
    PROFILE.save(tmp_path / "rig.json")
    return tmp_path / "rig.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_profile_saved_by_windows_reads_the_same(path, encoding):
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert RigProfile.load(path) == PROFILE


def test_no_file_is_an_empty_profile(tmp_path):
    assert RigProfile.load(tmp_path / "none.json") == RigProfile()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"scale_x"', '"scalex"', "geometry.scalex"),
        ('"version": 1', '"version": 2, "new": 1', "version 2"),
        ("3.75", "0", "geometry.scale_x"),
        ("3.75", "NaN", "geometry.scale_x"),
        ("99.0", "5000", "outside the capture"),
        ('"lag_frames": 8', '"lag_frames": 8,', "not JSON"),
        ('"lag_frames": 8', '"lag_frames": 8' + " " * 70000, "bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_profile_is_refused_by_its_cause(path, old, new, named):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BadInput, match=named):
        RigProfile.load(path)
