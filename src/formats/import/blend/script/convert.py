"""Lists the steps of a conversion.

Blender's glTF exporter is not among them: it sees the viewport's scene and not the render's, which instances it keeps
depends on its version, and it knows only the Principled BSDF.
"""

import math
from typing import Any, Callable

import bpy
import numpy as np

from clips import Clip, casts_of, find_actions, sample_clips, unbind_skins
from glb import lens_of, write_glb
from hierarchy import Hierarchy
from lamps import Lamps
from materials import Materials
from morphs import read_morphs
from output import Json, Output
from paints import Painter
from ray_visibility import apply_ray_visibility
from sky import read_world
from space import Space, direction
from studio import Studio
from textures import Textures


def as_rendered(job: Callable[[Any, Any], None], output: Output) -> None:
    """Calls `job` with a render engine and its dependency graph. Only an engine gets the scene as it is rendered."""
    failures: list[Exception] = []
    finished: list[bool] = []

    class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
        bl_idname = bl_label = "SCONCE"

        def render(self, graph: Any) -> None:
            try:
                job(self, graph)
                finished.append(True)
            except Exception as error:  # Blender would only print it.
                failures.append(error)

    bpy.utils.register_class(Engine)
    scene, layer = bpy.context.scene, bpy.context.view_layer
    render = scene.render
    render.engine = Engine.bl_idname
    # The compositor can write files, and Freestyle runs scripts.
    render.use_compositing = render.use_sequencer = render.use_freestyle = False
    render.use_multiview = render.use_border = render.use_single_layer = False
    render.resolution_x = render.resolution_y = 4
    render.resolution_percentage = 100
    if not layer.use:
        layer = next((other for other in scene.view_layers if other.use), layer)
    for other in scene.view_layers:
        other.use = other == layer
    for item in bpy.data.objects:
        if item.type in ("GPENCIL", "GREASEPENCIL") and not item.hide_render:
            item.hide_render = True  # It would be drawn on a GPU.
            output.warn(f'the object "{item.name}"', "Grease Pencil is left out")
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("", bpy.data.cameras.new(""))
    bpy.ops.render.render()
    if not finished:
        raise failures[0] if failures else RuntimeError("the render did not start")


def read_camera(space: Space, output: Output) -> Json:
    scene = bpy.context.scene
    camera = scene.camera or next((item for item in scene.objects if item.type == "CAMERA"), None)
    if camera is None or camera.type != "CAMERA" or camera.data.type != "PERSP":
        return {}
    camera = camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
    world = np.array(camera.matrix_world.normalized())
    if abs(np.linalg.det(world)) < 1e-6:
        return {}
    # The frame's corners account for the sensor's fit, the picture's shape and the lens's shift.
    corners = np.array([corner / -corner.z for corner in camera.data.view_frame(scene=scene)])
    if camera.data.shift_x or camera.data.shift_y:
        output.warn(f'the camera "{camera.name}"', "it is turned in place of its shift")
    position = space.points(world[:3, 3])
    reach = max(float(np.linalg.norm(position)), 1)  # Far from the origin, a short step would round badly.
    fov = math.degrees(math.atan(corners[:, 1].max()) - math.atan(corners[:, 1].min()))
    return {"camera": {"position": list(position), "up": direction(world[:3, 1]), "fov": min(max(fov, 0.1), 178),
                       "look_at": list(position + np.array(direction(world[:3, :3] @ corners.mean(0))) * reach)}}


def read_exposure() -> Json:
    """Nothing where the artist has not chosen one."""
    scene = bpy.context.scene
    film = scene.cycles.film_exposure if scene.render.engine == "CYCLES" else 1
    exposure = 2 ** scene.view_settings.exposure * film
    return {} if exposure == 1 else {"exposure": exposure}


def convert(output: Output, most_triangles: int, most_parts: int) -> Json:
    scene = bpy.context.scene
    if bpy.context.mode != "OBJECT":  # A mesh that was saved in Edit Mode would show no faces.
        bpy.ops.object.mode_set(mode="OBJECT")
    space = Space(scene)
    view = {**read_camera(space, output), **read_exposure()}
    lenses = {camera: lens_of(camera, space.metres) for camera in bpy.data.cameras}  # While the picture has its shape.

    actions = find_actions()
    casts = casts_of(actions, scene.name)
    hierarchy = Hierarchy(unbind_skins(actions), most_triangles, most_parts, output)
    clips: list[Clip] = []

    def read_objects(engine: Any, graph: Any) -> None:
        hierarchy.read(graph)
        read_morphs(actions, hierarchy.nodes, engine, graph, output)
        clips.extend(sample_clips(casts, hierarchy.nodes, engine, graph))

    as_rendered(read_objects, output)
    if bpy.app.autoexec_fail:
        output.warn("", "its scripts and Python drivers are not run, so what they change stays as it was saved")

    studio = Studio(output.folder)
    textures = Textures(output)
    materials = Materials(Painter(studio, textures), textures, output)
    lamps = Lamps(space, studio, output)
    for node in hierarchy.nodes:
        if node.lamp is not None:
            lamps.add(node)
        if node.shape is not None:
            apply_ray_visibility(node, materials, lamps, space, output)
    write_glb(output.folder / "level.glb", hierarchy.nodes, clips, materials, lenses, space)
    return {**view, "materials": materials.described, "textures": textures.described, "lights": lamps.described,
            "world": read_world(scene.world, studio, textures, output)}
