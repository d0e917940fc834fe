"""A conda client that knows one package, gcc, and writes down how it was called."""
import platform

from support.sandbox import script

STEM = "gxx_impl-10.4.0-h0"


def client(box, before=""):
    """`before` is run ahead of making the environment. Returns the file of calls."""
    record = ('{"name": "gxx_impl", "version": "10.4.0", "build": "h0", "sha256": "%s"}'
              % ("a" * 64))
    script(box.top / "client/micromamba", f"""echo "$*" >>{box.top}/calls
case $* in *--dry-run*) echo '{{"actions": {{"LINK": [{record}]}}}}'; exit ;; esac
while [ "$1" != -p ]; do shift; done
mkdir -p "$2/bin" "$2/conda-meta"
{before}
echo '{record}' >"$2/conda-meta/{STEM}.json"
for name in gcc g++; do
  file=$2/bin/{platform.machine()}-conda-linux-gnu-$name
  printf '#!/bin/sh\\ncase $1 in -dump*) echo 10.4.0 ;; *) echo conda "$@" ;; esac' >"$file"
  chmod +x "$file"
done""")
    box.prepend_path(box.top / "client")
    return box.top / "calls"
