"""The README's examples are run, and print what it shows."""
import re

from support import provision
from support.sandbox import REPOSITORY


def test_the_examples(box):
    box.env["CUDAENV_SEARCH_PATH"] = ":".join(str(provision.toolkit(v)) for v in ("12.4", "12.9"))
    (box.home / "solver").mkdir()
    lines = "".join(re.findall(r"```console\n(.*?)```", (REPOSITORY / "README.md").read_text(),
                               re.S)).splitlines()
    commands = [line[2:] for line in lines if line.startswith("$ ")]
    assert len(commands) > 5
    printed = box.out("bash", "-ec", "\n".join(['eval "$(cudaenv init -)"; exec 2>&1', *commands]),
                      cwd=box.home)
    assert printed.replace(str(box.home), "~").splitlines() == [
        line for line in lines if not line.startswith("$ ")]


def test_every_link_in_the_docs_leads_somewhere():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    for page in pages:
        for target, anchor in re.findall(r"\]\(([\w/.-]*)#?([\w-]*)\)", page.read_text()):
            headings = re.findall("^#+ (.*)", (page.parent / (target or page.name)).read_text(),
                                  re.M)
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert not anchor or anchor in anchors, (page, anchor)
    assert all(f"docs/{page.name}" in pages[0].read_text() for page in pages[1:])
