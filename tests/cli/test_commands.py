import re
import shlex

import pytest

from support import standins
from support.sandbox import AWKWARD, link, parse_environment, snapshot, write


def test_versions(machine):
    standins.classic(machine.local / "cuda-9.2", "9.2.148")
    link(machine.local / "cuda", "cuda-12.3")
    machine.run("cudaenv", "local", "10.0")
    rows = [row.split() for row in machine.out("cudaenv", "versions").splitlines()]
    assert rows[0] == ["system", "12.3.107", f"{machine.local}/cuda/bin/nvcc"]
    assert rows[1] == ["9.2", "9.2.148", "nvidia", f"{machine.local}/cuda-9.2"]
    assert rows[2][:2] == ["*", "10.0"] and rows[2][-1] == f"{machine.cwd}/.cuda-version)"
    assert machine.names() == ["9.2", "10.0", "10.1", "12.3"]


def test_version(machine):
    machine.run("cudaenv", "global", "10")
    assert machine.out("cudaenv", "version", "--bare") == "10.1"
    assert machine.json("cudaenv", "version", "--json") == {
        "name": "10.1", "version": "10.1.243", "home": str(machine.home_of("10.1")),
        "toolkit": str(machine.local / "cuda-10.1"), "origin": "nvidia",
        "set_by": str(machine.root / "version")}


def test_queries(machine):
    machine.run("cudaenv", "global", "10.0")
    assert machine.out("cudaenv", "which", "nvcc") == f"{machine.local}/cuda-10.0/bin/nvcc"
    assert machine.out("cudaenv", "which", "+12", "ncu") == f"{machine.local}/cuda-12.3/bin/ncu"
    assert machine.out("cudaenv", "whence", "nvvp") == "10.0\n10.1"
    assert machine.out("cudaenv", "whence", "--path", "ncu") == f"{machine.local}/cuda-12.3/bin/ncu"
    assert "no toolkit has `x`" in machine.fails("cudaenv", "whence", "x")
    assert machine.out("cudaenv", "prefix") == str(machine.home_of("10.0"))
    assert machine.out("cudaenv", "prefix", "12") == str(machine.home_of("12.3"))
    assert machine.out("cudaenv", "root") == str(machine.root)
    assert machine.out("cudaenv", "latest") == "12.3"
    assert machine.out("cudaenv", "latest", "10") == "10.1"
    assert "not installed" in machine.fails("cudaenv", "latest", "11")
    assert machine.out("cudaenv", "shims").split() == sorted(map(str, machine.root.glob("shims/*")))
    assert re.fullmatch(r"cudaenv \d+\.\d+\.\d+", machine.out("cudaenv", "--version"))


def test_a_command_that_changes_nothing_writes_nothing(machine):
    before = snapshot(machine.root)
    machine.run("cudaenv", "versions")
    assert snapshot(machine.root) == before


def test_exec(machine):
    assert machine.out("cudaenv", "exec", "+10.0", "--", "nvcc", "--arguments", "-h") == "-h\0"
    machine.run("cudaenv", "exec", "+10.0", "sh", "-c", "exit 9", status=9)
    assert "`nothing` is not on PATH" in machine.fails("cudaenv", "exec", "nothing", status=127)
    machine.fails("cudaenv", "exec", write(machine.cwd / "data", ""), status=126)
    assert "usage: cudaenv exec" in machine.fails("cudaenv", "exec", "+10.0")


def test_exec_system_leaves_nothing_of_the_home_around_it(machine):
    link(machine.local / "cuda", "cuda-12.3")
    inner = ["cudaenv", "exec", "+10.0", "cudaenv", "exec", "+system"]
    assert "10.0" not in machine.out(*inner, "env")
    assert machine.out(*inner, "nvcc") == "nvcc 12.3.107"


def test_env_agrees_with_exec(machine):
    machine.run("cudaenv", "local", "10.0")
    machine.env["LD_LIBRARY_PATH"] = f"/{AWKWARD}\n"
    by_exec = parse_environment(machine.out("cudaenv", "exec", "env", "-0"))
    by_sh = parse_environment(machine.out("sh", "-c", 'eval "$(cudaenv env)"; env -0'))
    by_json = machine.json("cudaenv", "env", "--format", "json")
    assert by_json["unset"] == [] and by_json["set"]["LD_LIBRARY_PATH"].endswith(f"{AWKWARD}\n")
    for name, value in by_json["set"].items():
        assert by_exec[name] == by_sh[name] == value
    assert machine.out("sh", "-c", 'eval "$(cudaenv env +12.3)"; nvcc') == "nvcc 12.3.107"


def test_init_path_puts_the_shims_first_once(box):
    standins.classic(box.local / "cuda", "10.0.130")
    twice = 'eval "$(cudaenv init --path)"; eval "$(cudaenv init --path)"; echo "$PATH"; nvcc'
    assert box.out("sh", "-c", twice) == f"{box.root}/shims:{box.env['PATH']}\nnvcc 10.0.130"


def test_link_and_unlink(machine):
    place = standins.classic(machine.cwd / "my cuda", "12.3.107", tools=["special"])
    before = snapshot(place)
    machine.run("cudaenv", "link", "my cuda/bin")
    assert machine.names() == ["10.0", "10.1", "12.3", "12.3-linked"]
    assert machine.out("special", "+12.3") == "special 12.3.107"
    machine.run("cudaenv", "link", place, "Patched")
    machine.run("cudaenv", "local", "patched")
    assert machine.out("cudaenv", "local") == "Patched"
    for name in ("Patched", "12.3-linked"):
        machine.run("cudaenv", "unlink", name)
    assert machine.names() == ["10.0", "10.1", "12.3"]
    assert not (machine.root / "shims/special").exists()
    assert snapshot(place) == before


def test_linking_a_known_toolkit_keeps_its_home(machine):
    machine.run("cudaenv", "link", machine.local / "cuda-10.0")
    machine.run("cudaenv", "link", machine.local / "cuda-10.1", "matlab")
    assert machine.names() == ["10.0", "10.1", "matlab", "12.3"]
    machine.run("cudaenv", "unlink", "10.0")
    assert "10.0" in machine.names()


def test_a_link_outlives_an_absence_of_its_toolkit(machine):
    place = standins.classic(machine.top / "nfs", "11.8.89")
    machine.run("cudaenv", "link", place, "site")
    away = place.rename(machine.top / "away")
    assert "site" not in machine.names()
    away.rename(place)
    assert machine.out("nvcc", "+site") == "nvcc 11.8.89"


@pytest.mark.parametrize("name", ["../x", "12.3"])
def test_link_refuses_names_that_would_mislead(machine, name):
    place = standins.classic(machine.top / "x", "12.3.107")
    assert name in machine.fails("cudaenv", "link", place, name)
    assert machine.names() == ["10.0", "10.1", "12.3"]


def test_link_and_unlink_refuse_what_is_not_theirs(machine):
    assert "not a CUDA toolkit" in machine.fails("cudaenv", "link", machine.cwd)
    assert "does not exist" in machine.fails("cudaenv", "link", "gone")
    assert "DIR is empty" in machine.fails("cudaenv", "link", "")
    assert "no linked toolkit" in machine.fails("cudaenv", "unlink", "10.0")


def test_every_command_has_help_with_examples_of_itself(box):
    overview = box.out("cudaenv", "--help")
    for name in box.out("cudaenv", "commands").split():
        text = box.out("cudaenv", "help", name)
        assert text == box.out("cudaenv", name, "--help")
        assert f"\n  {name} " in overview
        assert f"cudaenv {name}" in text.split("Examples:")[1]


@pytest.mark.parametrize("typed, said", [
    ("verions", "did you mean `cudaenv versions`?"), ("lcoal", "`cudaenv local`"),
    ("list", "`cudaenv versions`"), ("zzz", "`cudaenv help` lists"),
    ("local --usnet", "did you mean `--unset`?"), ("local 1 2", "`2` is one argument too many"),
    ("local -x", "usage:"), ("env --format", "usage:"), ("env --format xml", "the formats are sh"),
    ("which", "missing"), ("local --unset 10.0", "takes no version")])
def test_slips_are_explained(box, typed, said):
    assert said in box.fails("cudaenv", *shlex.split(typed))


@pytest.mark.parametrize("name", ["a$b", 'a"b', "a:b", "a`b"])
def test_a_root_that_nvcc_cannot_bear_is_refused(box, name):
    message = box.fails("cudaenv", "versions", env={"CUDAENV_ROOT": box.top / name})
    assert f"holds `{name[1]}`" in message
    assert not (box.top / name).exists()


def test_a_root_with_a_space_works_with_a_warning(machine):
    env = {"CUDAENV_ROOT": machine.top / "my root"}
    assert "has a space" in machine.run("cudaenv", "global", "10.0", env=env).stderr
    assert machine.out("cudaenv", "exec", "nvcc", env=env) == "nvcc 10.0.130"
    assert "not an absolute path" in machine.fails("cudaenv", "root", env={"CUDAENV_ROOT": "x"})


def test_colour_only_on_a_terminal_and_not_with_no_color(box):
    def on_terminal(**env):
        return box.run("script", "-qc", "cudaenv zzz", "/dev/null", env=env, status=None).stdout

    assert "\x1b[" in on_terminal()
    assert "no command" in on_terminal(NO_COLOR="1") and "\x1b" not in on_terminal(NO_COLOR="1")
    assert "\x1b" not in box.fails("cudaenv", "zzz")


def test_output_that_cannot_be_written_is_a_failure(box):
    assert "No space left" in box.fails("sh", "-c", "cudaenv root >/dev/full")
