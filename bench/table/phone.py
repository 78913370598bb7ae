"""What baked Sponza and the corridor cost a phone and a browser, beside three.js and Godot."""

import json

from commands import ROOT, Bench, Lines, numbers, run


def mali_cost(bench: Bench, *arguments: object) -> dict[str, float]:
    cost: dict[str, float] = json.loads(bench.tool("phone-cost", "--sconce", bench.sconce, *arguments).splitlines()[-1])
    return cost


def phone(bench: Bench) -> Lines:
    """Needs `./run test-web`, and what the shared tools `phone-cost` and `frame-race` need."""
    sponza = bench.bake(bench.case("sponza"), "phone", "--atlas 2048 --target desktop --target mobile").folder
    corridor = bench.bake(bench.corridor(), "phone-corridor", "--atlas 1024 --samples 24").folder
    shaders = bench.scratch / "three"
    race = in_project(bench.shared / "tools/web-race", sponza, "--sconce", bench.sconce, "--shaders", shaders)

    goals = {"high": ("3.0", "12", "2"), "low": ("1.0", "7", "")}
    for detail, (pixel, vertex, threads) in goals.items():
        ours, theirs = mali_cost(bench, sponza, "--detail", detail), mali_cost(bench, "--shaders", shaders / detail)
        for work, key, goal in (("Dearest pixel", "pixel_cycles", pixel), ("Dearest vertex", "vertex_cycles", vertex),
                                ("Threads of the worst shader", "least_threads", threads)):
            yield f"{work}, {detail} detail", f"{ours[key]:.3g} (three.js: {theirs[key]:.3g})", goal
    yield "The corridor's dearest pixel", f"{mali_cost(bench, corridor)['pixel_cycles']:.3g}", "5"

    yield from speeds("three.js", numbers(r"sconce (\S+) ms", race), numbers(r"three.js (\S+) ms", race), ("3", "1.8"))
    race = bench.tool("frame-race", bench.case("sponza"), sponza, "--sconce", bench.sconce)
    yield from speeds("Godot", numbers(r"sconce (\S+) ms", race), numbers(r"godot (\S+) ms", race) * 2, ("2", "4"))

    sent = json.loads(in_project(f"SCONCE_PROGRAM={bench.sconce}", "node", "bench/download.js", sponza))
    yield "Web download", f"{sent['all'] / 1e6:.1f} MB", "25 MB"
    yield "Before the first lit, walkable picture", f"{sent['first'] / 1e6:.1f} MB", "8 MB"
    yield "The finished picture, against `sconce render`", f"{sent['codes']:.2f} codes on average", "2"


def in_project(*words: object) -> str:
    return run("env", "--chdir", ROOT, *words).output


def speeds(peer: str, ours: list[float], theirs: list[float], goals: tuple[str, str]) -> Lines:
    for detail, our_ms, their_ms, goal in zip(("high", "low"), ours, theirs, goals):
        result = f"{our_ms:.0f} ms, {their_ms / our_ms:.2f} times sooner than {peer} ({their_ms:.0f} ms)"
        yield f"A frame at {detail} detail", result, f"{goal} times"
