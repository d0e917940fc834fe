"""Real shells, run on a script or interactively in a terminal."""
import itertools
import os
import shlex
import signal
import time

import pytest

from support import provision
from support.sandbox import parse_environment, script, write


def variants(*everywhere):
    """Every shell as a test's parameter. Those but bash and the named ones are left to `--full`."""
    return ["bash", *(pytest.param(name, marks=[pytest.mark.real] + (
        [] if name in everywhere else [pytest.mark.full])) for name in OTHERS)]


OTHERS = ("bash-4", "zsh", "fish", "pwsh")
ALL = variants(*OTHERS)


class Shell:
    def __init__(self, box, variant):
        self.box = box
        self.name = variant.split("-")[0]
        if variant == "bash-4":
            self.program = provision.conda("bash-4", "bash=4") / "bin/bash"
        elif variant == "pwsh":
            self.program = provision.conda("pwsh", "powershell") / "bin/pwsh"
            box.env.update(POWERSHELL_TELEMETRY_OPTOUT="1", POWERSHELL_UPDATECHECK="Off",
                           DOTNET_ROOT=str(self.program.parents[1] / "lib/dotnet"))
            box.env["PATH"] += f":{self.program.parents[1]}/lib/dotnet"
        else:
            self.program = provision.program(variant)
        self.init = box.run("cudaenv", "init", self.name, env={"CUDAENV_ROOT": None}).stdout
        script(box.top / "tools/dump", f'exec env -0 > "{box.top}/$1.env"')
        box.env["PATH"] += f":{box.top}/tools"

    def dumped(self, name):
        """The environment at the time of the command `dump NAME`."""
        return parse_environment(os.fsdecode((self.box.top / f"{name}.env").read_bytes()))

    def pick(self, sh, **others):
        return others.get(self.name, sh)

    def quote(self, value):
        value = str(value)
        return self.pick(shlex.quote(value), pwsh="'" + value.replace("'", "''") + "'",
                         fish="'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'")

    def export(self, name, value):
        """`value` may hold $NAME, the variable's old value."""
        return self.pick(f'export {name}="{value}"', fish=f'set -gx {name} "{value}"',
                         pwsh=f'$env:{name} = "{value}"'.replace(f"${name}", f"${{env:{name}}}"))

    def file(self, text, name="script"):
        return write(self.box.top / (name + self.pick("", pwsh=".ps1")), text)

    def run(self, *lines, before="", **options):
        """Runs a script that sets the hook up first."""
        strict = self.pick("set -eu", fish="",
                           pwsh="Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'")
        path = self.file("\n".join([strict, before, self.init, *lines, ""]))
        return self.box.run(self.program, path, **options)

    def terminal(self, before="", after=""):
        startup = self.box.home / self.pick(
            ".bashrc", zsh=".zshrc", fish=".config/fish/config.fish",
            pwsh=".config/powershell/Microsoft.PowerShell_profile.ps1")
        # What is typed ahead reaches PowerShell with line feeds for Enter.
        keys = self.pick("", pwsh="Set-PSReadLineKeyHandler Ctrl+j,Ctrl+Enter AcceptLine")
        write(startup, f"{keys}\n{before}\n")
        self.box.run("cudaenv", "init", "--install", self.name)
        write(startup, startup.read_text() + after + "\n")
        return Terminal(self.box, self.program)


class Terminal:
    """An interactive shell under the pseudo-terminal of a private tmux server."""

    def __init__(self, box, program):
        self.box = box
        self.steps = itertools.count()
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", "300", "-y", "200",
                  "env", "TERM=xterm", program)

    def tmux(self, *words):
        return self.box.run(provision.program("tmux"), "-S", self.box.top / "tmux", *words).stdout

    def __enter__(self):
        self.enter("")
        return self

    def __exit__(self, *_):
        # On a hang-up the shell would write its history while the sandbox is being removed.
        os.kill(int(self.tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-").rstrip() + "\n"

    def wait_until(self, condition):
        deadline = time.monotonic() + 45
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.02)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def enter(self, line):
        """Runs one command line, then another at the next prompt to learn that it is over."""
        done = self.box.top / f"step{next(self.steps)}"
        self.type(f"{line}\rtouch {done}\r")
        self.wait_until(done.exists)
