import errno
from pathlib import Path

import pytest

from landwatch_contracts.errors import InputError
from landwatch_reports.outputs import check_out, write_outputs
from tests.reports.small_site import register_audit, site_results


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def out(tmp_path):
    folder = tmp_path / "a" / "out"
    write_outputs(site_results(register=register_audit()), folder, polygons=True)
    (folder / "notes.txt").write_text("mine")
    return folder


def test_a_rerun_removes_our_stale_files_and_no_others(out):
    (out / "landcover.tif.aux.xml").write_text("statistics of the old raster")
    write_outputs(site_results(name="Second"), out)
    after = contents(out)
    assert after.pop("notes.txt") == b"mine"
    assert len(after) == 5
    assert b"Second" in after["report.html"]


def test_a_file_of_the_users_with_an_optional_name_of_ours_stays(tmp_path):
    (tmp_path / "landcover.gpkg").write_text("mine")
    write_outputs(site_results(), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"landcover\.gpkg"):
        write_outputs(site_results(), tmp_path, polygons=True)
    assert contents(tmp_path) == before
    assert before["landcover.gpkg"] == b"mine"


@pytest.mark.parametrize("text", ["not JSON", "[]", '{"files": ["summary.json"]}'])
@pytest.mark.parametrize("name", ["buildings.geojson", "summary.json"])
def test_a_file_of_the_users_is_never_overwritten(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name} .* another folder"):
        check_out(tmp_path)


def test_an_input_is_never_replaced(out):
    check_out(out, [out / "notes.txt"])
    with pytest.raises(InputError, match="is an input"):
        check_out(out, [out / ".." / "out" / "register-corrected.gpkg"])


def test_checking_creates_nothing_and_refuses_a_file(tmp_path):
    check_out(tmp_path / "new" / "out")
    assert not contents(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not a folder"):
        check_out(tmp_path / "file" / "out")


def test_any_folder_name_will_do(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out = Path("zip:a! b?c#قرية.zip")
    write_outputs(site_results(register=register_audit()), out, polygons=True)
    assert list(Path().iterdir()) == [out]
    assert len(contents(out)) == 8


@pytest.mark.parametrize("step", ["landwatch_reports.outputs.write_land_cover", "shutil.copyfile"])
def test_a_full_disk_leaves_the_earlier_results(out, monkeypatch, step):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(out)
    monkeypatch.setattr(step, full)
    with pytest.raises(InputError, match="No space left"):
        write_outputs(site_results(name="Second"), out)
    assert contents(out) == before


@pytest.mark.parametrize("renames", [1, 8, 9, 13])
def test_an_interrupt_during_the_swap_is_rolled_back(out, monkeypatch, renames):
    done, rename = [], Path.rename

    def interrupted(source, target):
        done.append(rename(source, target))
        if len(done) == renames:
            raise KeyboardInterrupt

    before = contents(out)
    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_outputs(site_results(name="Second"), out)
    assert contents(out) == before
