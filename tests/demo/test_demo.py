import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import geopandas
import pytest

from landwatch.synthetic import draw_site
from landwatch_platform.local.home import Home

LANDWATCH = [sys.executable, "-m", "landwatch"]


@contextmanager
def demo(tmp_path, **environment):
    (tmp_path / "tmp").mkdir()
    own = {"TMPDIR": str(tmp_path / "tmp"), "LANDWATCH_HOME": str(tmp_path / "home")}
    with subprocess.Popen(
        [*LANDWATCH, "demo"],
        cwd=tmp_path,
        env=os.environ | own | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def await_stack(process, tmp_path):
    said = ""
    for line in process.stdout:
        if line.startswith("Uploading"):
            (folder,) = (tmp_path / "tmp").glob("landwatch-demo-*")
            return Home.load(folder)
        said += line
    pytest.fail(said)


def assert_gone(home):
    assert not home.folder.exists()
    for port in home.ports.values():
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))


def test_the_demo_alerts_of_the_illegal_buildings_and_leaves_nothing_running(tmp_path):
    with demo(tmp_path) as process:
        home = await_stack(process, tmp_path)
        said = process.stdout.read()
        assert process.wait() == 0, said
    assert_gone(home)
    assert not (tmp_path / "home").exists()
    assert said.count("illegal   new_building") == 2
    assert said.endswith(f"Report: {tmp_path / 'out/demo/report.html'}\n")
    assert "synthetic-delta" in (tmp_path / "out/demo/report.html").read_text("utf-8")

    truth = draw_site(tmp_path / "truth", resolution_m=1).findings
    found = geopandas.read_file(tmp_path / "out/demo/findings.geojson").to_crs(truth.crs)
    for real in truth.itertuples():
        there = found[found.contains(real.geometry.centroid)]
        assert there[["kind", "verdict"]].to_numpy().tolist() == [[real.kind, real.verdict]]


def test_being_told_to_end_stops_the_stack(tmp_path):
    with demo(tmp_path) as process:
        home = await_stack(process, tmp_path)
        process.send_signal(signal.SIGTERM)
        said = process.stdout.read()
        assert process.wait() == 1
    assert "Traceback" not in said
    assert_gone(home)


def test_without_servers_it_says_why_and_gives_a_command_that_works(tmp_path):
    (tmp_path / "file").touch()
    with demo(tmp_path, LANDWATCH_CACHE=str(tmp_path / "file" / "cache")) as process:
        said = process.stdout.read()
        assert process.wait() == 1
    assert "The servers could not be had" in said
    assert "Not a directory" in said
    program, *arguments = shlex.split(said.splitlines()[-1])
    assert (program, arguments[0]) == ("landwatch", "run")
    subprocess.run([*LANDWATCH, *arguments], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "out/demo/report.html").exists()
