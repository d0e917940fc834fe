"""After `init --install`, every way into a shell has the selection. sshd listens on loopback."""
import socket
import time

import pytest

from support import provision
from support.sandbox import script, write

EARLY_RETURN = "# Not interactive?\ncase $- in\n    *i*) ;;\n      *) return;;\nesac\n"


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request, machine):
    """The path of a shell that is set up, in a file that puts another toolkit on PATH."""
    name, kit = request.param, machine.local / "cuda-10.0"
    machine.env["PATH"] = machine.env["PATH"].split(":", 1)[1]
    machine.run("cudaenv", "global", "12.3")
    machine.project("pinned", "10.1")
    write(machine.home / ".bashrc", f"{EARLY_RETURN}export PATH={kit}/bin:$PATH\n")
    write(machine.home / ".zshrc", f"export PATH={kit}/bin:$PATH\n")
    write(machine.home / ".config/fish/config.fish",
          f"status is-interactive; or return\nset -gx PATH {kit}/bin $PATH\n")
    machine.run("cudaenv", "init", "--install", name)
    return provision.program(name)


def probe(box):
    return f"nvcc; cd {box.top}/pinned && printenv CUDA_HOME"


def expected(box):
    return f"nvcc 12.3.107\n{box.home_of('10.1')}\n"


@pytest.mark.parametrize("flags", ["-ic", "-lc", "-lic"])
def test_interactive_and_login_shells(machine, shell, flags):
    assert machine.run(shell, flags, probe(machine), env={"TERM": "xterm"}).stdout.endswith(
        expected(machine))


def test_ssh_host_command_and_scp(machine, shell):
    top, ssh = machine.top, provision.conda("openssh", "openssh")
    for key in ("host", "user"):
        machine.run(ssh / "bin/ssh-keygen", "-qN", "", "-t", "ed25519", "-f", top / key)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    write(top / "sshd_config", f"""ListenAddress 127.0.0.1:{port}\nHostKey {top}/host
        AuthorizedKeysFile {top}/user.pub\nStrictModes no\nPidFile none
        Subsystem sftp {ssh}/libexec/sftp-server\nSetEnv CUDAENV_SYSROOT={machine.system}\n""")
    write(top / "ssh_config", f"""Host there\nHostName 127.0.0.1\nPort {port}\nUser tester
        IdentityFile {top}/user\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null
        BatchMode yes\nLogLevel error\n""")
    # The server takes the user's home and shell from a list of users that only it sees.
    write(top / "passwd", f"tester:*:1000:1000::{machine.home}:{shell}\n")
    private = ["unshare", "-m", "--map-user=1000", "--map-group=1000", "--keep-caps"]
    if machine.run(*private, "true", status=None).returncode != 0:
        pytest.skip("this system refuses user namespaces")
    start = script(top / "start", f"mount --bind {top}/passwd /etc/passwd && "
                   f"exec {ssh}/bin/sshd -Def {top}/sshd_config")
    server = machine.start(*private, start)
    try:
        client = (ssh / "bin/ssh", "-F", top / "ssh_config", "there")
        deadline = time.monotonic() + 20
        while (result := machine.run(*client, "true", status=None)).returncode != 0:
            assert time.monotonic() < deadline, result.stderr
        assert machine.run(*client, probe(machine)).stdout == expected(machine)
        machine.run(ssh / "bin/scp", "-F", top / "ssh_config", top / "passwd", "there:copy")
        assert (machine.home / "copy").read_text() == (top / "passwd").read_text()
    finally:
        server.kill()
        server.wait()
