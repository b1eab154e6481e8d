import click
import pytest
from click.testing import CliRunner

from landwatch.options import imagery_options, layer_options
from landwatch_contracts.enums import LayerKind


@click.command()
@imagery_options
@layer_options
def command(imagery, layer_options):
    return imagery, layer_options


def test_an_option_holds_for_all_files_or_for_one_kind():
    words = "--crs EPSG:31370 --crs zones=EPSG:5186 --layer register=a=b --bounds -98,30,-97.5,31"
    imagery, layers = command.main(words.split(), standalone_mode=False)
    assert (imagery.crs, imagery.bounds) == ("EPSG:31370", (-98, 30, -97.5, 31))
    zones, register = (layers.for_kind(kind) for kind in (LayerKind.ZONES, LayerKind.REGISTER))
    assert (zones.crs, zones.layer) == ("EPSG:5186", None)
    assert (register.crs, register.layer) == ("EPSG:31370", "a=b")


@pytest.mark.parametrize(
    "words", ["--bounds 1,2,3", "--centre 1,nan", "--zones-are some", "--buffer assets=-1"]
)
def test_a_bad_value_names_its_flag(words):
    result = CliRunner().invoke(command, words.split())
    assert result.exit_code == 2
    assert f"Invalid value for {words.split()[0]}" in result.output
