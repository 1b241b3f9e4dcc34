"""Commands suggest the next one, and the shell completes names."""

import os
import shlex
import shutil
import subprocess
import sysconfig

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from strandline import Workspace
from strandline.cli import main
from support.ocean import daily
from support.samples import tower


def run(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def suggested(result):
    first = result.stderr.splitlines()[-1].removeprefix("Next: ").split(", or ")[0]
    return shlex.split(first)[1:]


@pytest.fixture
def ingest(tmp_path):
    tower([1, 2, 3]).to_netcdf(tmp_path / "tower.nc")
    where = "--workspace", str(tmp_path / "it's mine")
    return lambda name, role: run(*where, "ingest", name, f"{tmp_path}/tower.nc", "--role", role)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored")
    tower([1, 2, 4]).to_netcdf(folder / "tower.nc")
    workspace = Workspace(folder / "ws")
    workspace.ingest("towers", folder / "tower.nc", role="reference")
    for name, last in (("m@1", 6), ("m@2", 5)):
        workspace.ingest(name, tower([1, 2, last]), role="model")
        workspace.evaluate(name)
    return folder


def test_suggestions_lead_from_ingest_to_a_report_in_the_same_workspace(ingest, tmp_path):
    where = ["--workspace", str(tmp_path / "it's mine")]
    assert suggested(ingest("m@1", "model"))[-2:] == ["--role", "reference"]
    assert suggested(ingest("towers", "reference")) == [*where, "evaluate", "m@1"]
    assert suggested(ingest("m@2", "model")) == [*where, "evaluate", "m@2"]
    compare = suggested(run(*where, "evaluate", "m@1", "m@2"))
    assert compare == [*where, "compare", "m@2", "m@1"]
    assert suggested(run(*compare)) == [*where, "report", "--compare", "m@2", "m@1"]


@pytest.mark.parametrize(
    "line",
    [
        "list", "show towers", "leaderboard", "history m", "check m@2 --baseline m@1", "figure",
        "figure target", "export -o scores.csv", "regions list", "runs list", "runs verify",
        "runs upgrade", "remove m@1", "relocate towers tower.nc",
    ],
)  # fmt: skip
def test_a_command_suggests_one_that_runs(scored, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(scored, tmp_path, dirs_exist_ok=True)
    assert run(*suggested(run("--workspace", "ws", *line.split()))).output


def test_the_suggested_model_shares_a_variable_with_the_reference(ingest, tmp_path):
    def ocean(name, role, **variables):
        daily([0, 1], **variables).to_netcdf(path := tmp_path / f"{name}.nc")
        return run(
            "--workspace", str(tmp_path / "it's mine"), "ingest", name, str(path), "--role", role
        )

    ingest("land", "model")
    ocean("sea", "model", thetao=10)
    assert suggested(ingest("towers", "reference"))[-2:] == ["evaluate", "land"]
    assert suggested(ocean("atlas", "reference", thetao=11))[-2:] == ["evaluate", "sea"]
    assert suggested(ocean("salt", "reference", so=35))[-2:] == ["--role", "model"]


def test_a_table_for_a_program_comes_alone(scored):
    assert run("--workspace", str(scored / "ws"), "list", "--format", "json").stderr == ""


def test_an_option_cannot_be_given_two_values(cli):
    result = cli("evaluate", "m", "--unit", "gpp=g m-2 d-1", "--unit", "gpp=1", exit_code=2)
    assert "gpp is given two values" in result.stderr


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_after_a_version(scored):
    """Bash replaces only the part of a word from its last @."""
    script = """
        eval "$(_STRANDLINE_COMPLETE=bash_source strandline)"
        COMP_LINE='strandline compare m@2 m@' COMP_POINT=25
        _strandline_completion strandline @ && echo "${COMPREPLY[@]}" """
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "STRANDLINE_WORKSPACE": str(scored / "ws")}
    assert subprocess.check_output(["bash", "-c", script], env=env) == b"@1 @2\n"


@pytest.mark.parametrize(
    ("words", "typed", "offered"),
    [
        ([], "ev", ["evaluate"]),
        (["evaluate"], "", ["m@1"]),
        (["evaluate", "m", "--against"], "", ["towers"]),
        (["show"], "t", ["towers"]),
        (["report", "--variable"], "la", ["latent_heat"]),
    ],
)
def test_the_shell_completes(ingest, tmp_path, words, typed, offered):
    ingest("m@1", "model")
    ingest("towers", "reference")
    shell = ShellComplete(main, {}, "strandline", "_STRANDLINE_COMPLETE")
    for folder, expected in (("it's mine", offered), ("absent", [] if words else offered)):
        found = shell.get_completions(["--workspace", str(tmp_path / folder), *words], typed)
        assert [item.value for item in found] == expected
    assert not (tmp_path / "absent").exists()
