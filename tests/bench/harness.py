"""Timing for the benchmarks. Commands are compared as ratios within one run."""
import json
import shlex
import statistics

from support.sandbox import write

missed = []


def medians(box, commands, batches=15, runs=200, **options):
    """Seconds for each command: the median of the medians of alternating hyperfine batches."""
    times = {name: [] for name in commands}
    names = list(commands)
    for batch in range(batches):
        for name in names[batch % len(names):] + names[:batch % len(names)]:
            box.run("hyperfine", "-N", "--warmup", max(1, runs // 20), "--runs", runs,
                    "--export-json", box.top / "times.json",
                    shlex.join(map(str, commands[name])), **options)
            result = json.loads((box.top / "times.json").read_text())["results"][0]
            times[name].append(result["median"])
    return {name: statistics.median(values) for name, values in times.items()}


def show(times):
    for name, seconds in times.items():
        print(f"  {name:<44}{seconds * 1000:10.3f} ms")


def judge(what, value, most):
    verdict = "ok" if value <= most else "MISSED"
    print(f"  {what:<44}{value:10.3f}    at most {most:.3g}: {verdict}")
    if value > most:
        missed.append(what)


def static_program(box, path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    box.run("cc", "-O2", "-static", "-s", write(box.top / "program.c", source), "-o", path)
    return path
