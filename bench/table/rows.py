"""The measurements. Each yields lines of the table."""

import json
import statistics
import subprocess
from pathlib import Path
from typing import Callable

import buildings
import levels
from commands import ROOT, Bake, Bench, Lines, numbers, run
from draw_less import hidden_rooms
from phone import phone

RUNS = 3  # Short jobs report the median of these.
QUICK_LIGHT = "--target float --no-cache --samples 4"


def draft_level(bench: Bench) -> Path:
    folder = bench.scratch / "draft"
    return folder if folder.exists() else bench.bake(bench.case("sponza"), "draft", "--quality draft").folder


def draft(bench: Bench) -> Lines:
    first = bench.bake(bench.case("sponza"), "draft", "--quality draft")
    yield "Draft, whole command", f"{first.seconds:.1f} s, error {bench.error(first.folder, 'sponza')}%", "10 s, 15%"

    scene = json.loads(levels.copies(bench.scratch, bench.case("sponza"), 1).read_text())
    scene["lights"][0]["direction"][0] *= -1
    moved = bench.bake(levels.write_scene(bench.scratch / "moved.json", **scene), "draft", "--quality draft")
    yield "The same, with the sun moved", f"{moved.seconds:.1f} s", ""
    bench.bake(bench.case("sponza"), "draft", "--quality draft")
    again = bench.bake(bench.case("sponza"), "draft", "--quality draft")
    yield "The same, with nothing changed", f"{again.seconds:.1f} s", ""


def accuracy(bench: Bench) -> Lines:
    for case, atlas, goal in (("cornell", 512, ""), ("sponza", 2048, "4.5%"), ("sponza", 1448, "6%"),
                              ("breakfast-room", 2048, "3%")):
        bake = bench.bake(bench.case(case), case, f"--atlas {atlas} --no-cache")
        reference = bench.case(case).with_suffix(".exr")
        compared = bench.tool("compare", bench.lighting(bake.folder, reference), reference).strip()
        result = f"{compared}, {bake.coverage:.0%} covered, {bake.seconds:.1f} s, {bake.megabytes:.0f} MB"
        yield f"{case} at {atlas}, against Cycles", result, goal


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def redo(bench: Bench) -> Lines:
    chair = bench.shared / "data/gltf/PlasticChair/plastic_monobloc_chair_01_1k.gltf"
    reference = bench.case("sponza").with_suffix(".exr")
    scene = json.loads(levels.copies(bench.scratch, bench.case("sponza"), 1).read_text())

    def with_chair(x: float) -> Path:
        objects = [*scene["objects"], {"model": str(chair), "position": [x, 0, -1]}]
        return levels.write_scene(bench.scratch / "chair.json", **{**scene, "objects": objects})

    bench.bake(with_chair(-3), "chair", "--atlas 2048")
    again = bench.bake(with_chair(-5), "chair", "--atlas 2048")
    fresh = bench.bake(with_chair(-5), "fresh", "--atlas 2048")
    sooner = f"{again.seconds:.1f} s, {fresh.seconds / again.seconds:.1f} times sooner ({fresh.seconds:.1f} s)"
    yield "Sponza at 2048, with a chair moved", sooner, "5 times"
    pictures = [bench.lighting(bake.folder, reference) for bake in (again, fresh)]
    yield "Against the bake from nothing", bench.tool("compare", *pictures).strip(), "1.5%"
    room = megabytes_in(again.folder) + megabytes_in(bench.shared / "data/scenes/sponza")
    yield "Its cache", f"{megabytes_in(bench.scratch / 'chair.cache'):.0f} MB", f"{room:.0f} MB"


def unwrap(bench: Bench) -> Lines:
    options = f"{QUICK_LIGHT} --atlas 1200 --bounces 0 --denoise off"
    bakes = [bench.bake(bench.case("sponza"), "unwrap", options) for _ in range(RUNS)]
    seconds = statistics.median(bake.stage_seconds["unwrap"] + bake.stage_seconds["pack"] for bake in bakes)
    result = f"{seconds:.2f} s, {bakes[0].coverage:.1%} covered"
    yield "Unwrap at 1200x1200", result, "1.5 s, 58% (xatlas: 6.6 s, 58%)"


def gather(bench: Bench) -> Lines:
    options = "--atlas 1024 --samples 96 --denoise off --target float --no-cache".split()
    outputs = [run(bench.build / "bench" / "bench_bake", "sponza", *options).output for _ in range(RUNS)]
    ours = statistics.median(numbers(r"gather +\S+ +\S+ +(\S+)", output)[0] for output in outputs)
    theirs = statistics.median(numbers(r"Embree alone: (\S+)", output)[0] for output in outputs)
    yield "Gather rays a second", f"{ours} M, {ours / theirs:.0%} of Embree alone ({theirs} M)", "70%"


def race(bench: Bench) -> Lines:
    output = bench.tool("bake-race", bench.case("sponza"), "--sconce", bench.sconce)
    ours, theirs = numbers(r"sconce (\S+) s, noise", output)[0], numbers(r"cycles (\S+) s", output)[0]
    yield "Bake to equal noise", f"{ours} s, {theirs / ours:.1f} times sooner than Cycles ({theirs} s)", "40 times"
    yield "Its light, against Cycles'", f"{numbers(r'light (.+)% of Cycles', output)[0]}%", ""


def start(bench: Bench) -> Lines:
    command = [bench.sconce, "render", draft_level(bench), "-o", bench.scratch / "first.png"]
    for name, options in [("Baked, from start to first frame saved", ""),
                          ("The same, with no MSAA or anisotropy", "--msaa 1 --anisotropy 1")]:
        seconds = statistics.median(run(*command, *options.split()).seconds for _ in range(RUNS))
        yield name, f"{seconds:.2f} s", "1 s"


def npm(bench: Bench) -> Lines:
    """Needs `./run npm`."""
    commands = {"native": bench.sconce, "npm": bench.build / "wasm/baker/package/bin/sconce.js"}
    options = "--atlas 2048 --no-cache".split()
    native, ours = (run(command, "bake", bench.case("sponza"), "-o", bench.scratch / name, *options)
                    for name, command in commands.items())
    ratio = f"{ours.seconds / native.seconds:.1f} times native ({native.seconds:.0f} s)"
    yield "Sponza at 2048, in WebAssembly", f"{ours.seconds:.0f} s, {ratio}", "4 times"
    yield "Its memory", f"{ours.megabytes:.0f} MB (native: {native.megabytes:.0f} MB)", ""
    errors = [bench.error(bench.scratch / name, "sponza") for name in commands]
    yield "Its error, against Cycles", f"{errors[1]}% (native: {errors[0]}%)", ""
    reference = bench.case("sponza").with_suffix(".exr")
    compared = bench.tool("compare", *(bench.lighting(bench.scratch / name, reference) for name in ("npm", "native")))
    yield "Against the native bake", compared.strip(), "light within 1%"


def engines(bench: Bench) -> Lines:
    """Needs `./run test-web`."""
    gallery = {"eye": [4, 6, 0], "at": [-6, 3, 3], "fov": 60}
    library = {"eye": [6.5, 1.6, -8], "at": [1, 1.2, -6.9], "fov": 60}
    cases: list[tuple[str, Path, str, list[object]]] = [
        ("Sponza", bench.case("sponza"), "--atlas 2048 --target desktop --target float", [{}, {"view": gallery}]),
        ("Corridor", bench.corridor(), "--atlas 1024 --samples 24",
         [{}, {"view": library, "set": {"library door": 0.6}}, {"view": library, "set": {"library": 1}}]),
    ]
    for name, scene, options, shots in cases:
        level = bench.bake(scene, name, f"{options} --no-cache").folder
        measured = run("env", "--chdir", ROOT, f"SCONCE_PROGRAM={bench.sconce}",
                       "node", "bench/engines.js", name, level, json.dumps(shots))
        for line in measured.output.splitlines():
            work, result = line.split("\t")
            yield work, result, "30 MB" if work == "Sponza: the file" else "5%" if "of the light" in result else ""


def growth(bench: Bench, name: str, level: Callable[[int], Path], size: int, options: str) -> Lines:
    def measure(count: int) -> Bake:
        return bench.bake(level(count), "growth", f"{QUICK_LIGHT} {options}")

    small, large = measure(size), measure(10 * size)
    seconds = f"{large.seconds / small.seconds:.1f} times the time ({small.seconds:.1f} s to {large.seconds:.1f} s)"
    yield name, f"{seconds}, {large.megabytes / small.megabytes:.1f} times the memory", "12 times, 10 times"


def size(bench: Bench) -> Lines:
    yield from growth(bench, "Ten Sponzas", lambda count: levels.copies(bench.scratch, bench.case("sponza"), count),
                      1, "--texels-per-metre 4")


def lamps(bench: Bench) -> Lines:
    yield from growth(bench, "From 30 lamps to 300",
                      lambda count: levels.lamps(bench.scratch, bench.case("sponza"), count), 30, "--atlas 512")


def rooms(bench: Bench) -> Lines:
    def seconds(scene: Path) -> float:
        return bench.bake(scene, "rooms", f"{QUICK_LIGHT} --texels-per-metre 4").seconds

    def ratio(name: str, small: Path, large: Path) -> tuple[str, str, str]:
        few, many = statistics.median(seconds(small) for _ in range(RUNS)), seconds(large)
        return name, f"{many / few:.1f} times the time ({few:.1f} s to {many:.1f} s)", "12 times"

    folder = bench.scratch
    yield ratio("From 12 rooms with 17 doors to 100 with 180", buildings.rooms(folder, 4, 3),
                buildings.rooms(folder, 10, 10))
    yield ratio("From a row of 10 rooms to one of 100", buildings.rooms(folder, 10, 1), buildings.rooms(folder, 100, 1))
    for switchable, kind in ((False, "fixed"), (True, "switchable")):
        yield ratio(f"From 20 sealed rooms to 200, each with a {kind} lamp", buildings.tower(folder, 20, switchable),
                    buildings.tower(folder, 200, switchable))
    doors, switches, both = (seconds(buildings.rooms(folder, 5, 4, switchable, moving_doors))
                             for switchable, moving_doors in ((False, True), (True, False), (True, True)))
    apart = f"{both / (doors + switches):.1f} times the sum of each alone ({doors:.1f} s and {switches:.1f} s)"
    yield "31 doors with 20 switches", f"{both:.1f} s, {apart}", ""


def placements(bench: Bench) -> Lines:
    few, many = (bench.bake(levels.placements(bench.scratch, count), f"placements-{count}",
                            "--quality draft --atlas 1024 --no-cache") for count in (10, 1000))
    small, large = ((bake.folder / "level.glb").stat().st_size / 1e3 for bake in (few, many))
    yield "From 10 placements to 1,000: level.glb", f"{large / small:.1f} times ({small:.0f} to {large:.0f} kB)", "3"
    frame = run(bench.sconce, "render", many.folder, "-o", bench.scratch / "props.png", "--frames", 1).output
    calls = numbers(r'"draw_calls": *(\d+)', frame)[0]
    yield "Draw calls, with all of the 1,000 in view", f"{calls:.0f}", "under 50"
    yield "Their unwrap", f"{few.stage_seconds['unwrap']:.1f} s to {many.stage_seconds['unwrap']:.1f} s", ""


def non_manifold(bench: Bench) -> Lines:
    yield from growth(bench, "From 4,000 crossing faces to 40,000", lambda count: levels.lattice(bench.scratch, count),
                      4000, "--texels-per-metre 3")
    yield from growth(bench, "From 200 faces on one edge to 2,000", lambda count: levels.book(bench.scratch, count),
                      200, "--atlas 256")


def denoisers(bench: Bench) -> Lines:
    for case, options in (("cornell", "--atlas 256 --samples 8"), ("sponza", "--atlas 1024 --samples 12")):
        for denoiser in ("off", "builtin", "oidn"):
            try:
                bake = bench.bake(bench.case(case), case, f"{options} --target float --denoise {denoiser}")
            except subprocess.CalledProcessError:
                if denoiser != "oidn":
                    raise
                yield f"Denoiser oidn, {case}", "not installed", ""
                continue
            seconds = bake.stage_seconds.get("denoise", 0)
            yield f"Denoiser {denoiser}, {case}", f"error {bench.error(bake.folder, case)}%, {seconds:.1f} s", ""


def blend(bench: Bench) -> Lines:
    scripts = Path(__file__).resolve().parent.parent / "blender"
    blender = ("blender", "--background", "--factory-startup", "--python-exit-code", 1)
    room, reference = bench.scratch / "room.blend", bench.scratch / "room.exr"
    for world, sky in (("one colour", ()), ("a Sky Texture", ("sky",))):
        run(*blender, "--python", scripts / "room.py", "--", room, *sky)
        level = bench.bake(room, "room", "").folder
        for shaders, options, goal in (("diffuse", (), "7%"), ("unchanged", ("unchanged",), "")):
            run(*blender, room, "--python", scripts / "reference.py", "--", reference, "192x108", 256, *options)
            yield (f"A .blend room under {world}, Cycles' materials {shaders}",
                   f"error {bench.error_from(level, reference)}%", goal)


ROWS: dict[str, Callable[[Bench], Lines]] = {
    row.__name__.replace("_", "-"): row
    for row in (draft, accuracy, redo, unwrap, gather, start, phone, hidden_rooms, race, size, lamps, rooms,
                placements, non_manifold, denoisers, blend, npm, engines)
}
