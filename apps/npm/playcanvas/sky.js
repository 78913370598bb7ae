/** @import {LevelLight} from '../light/level_light.js' */
import * as pc from 'playcanvas';

import {skyGlsl, uniformsGlsl} from '../light/glsl.js';

// One triangle that covers the view. It is just nearer than the far plane, so the scene's own sky stays behind it.
const VERTEX = /* glsl */ `
attribute vec2 aPosition;
uniform mat4 matrix_view;
uniform mat4 matrix_projectionSkybox;
varying vec3 vRay;

void main() {
    mat4 lens = matrix_projectionSkybox;
    vRay = vec3((aPosition + lens[2].xy) / vec2(lens[0].x, lens[1].y), -1.0) * mat3(matrix_view);
    gl_Position = vec4(aPosition, 0.999999, 1.0);
}`;

const FRAGMENT = /* glsl */ `
#include "gammaPS"
#include "tonemappingPS"
varying vec3 vRay;

void main() {
    gl_FragColor = vec4(gammaCorrectOutput(toneMap(sconceSky(vRay))), 1.0);
}`;

/** @type {(device: pc.GraphicsDevice, level: LevelLight, image: pc.Texture) => pc.MeshInstance} */
export function makeSky(device, level, image) {
    const fragmentGLSL = uniformsGlsl(level) + skyGlsl(level) + FRAGMENT;
    // PlayCanvas knows a program by this name alone.
    const uniqueName = `sconce-sky-${level.keys.rooms.length}-${level.discs.length}`;
    const material = new pc.ShaderMaterial(
        {uniqueName, vertexGLSL: VERTEX, fragmentGLSL, attributes: {aPosition: pc.SEMANTIC_POSITION}});
    image.addressU = pc.ADDRESS_REPEAT;
    material.cull = pc.CULLFACE_NONE;
    material.setParameter('sconceLevel[0]', level.uniforms);
    material.setParameter('sconceSkyImage', image);
    const mesh = new pc.Mesh(device);
    mesh.setPositions([-1, -1, 0, 3, -1, 0, -1, 3, 0]);
    mesh.update();
    const shaderPassMask = ~(1 << pc.ShaderPass.get(device).getByName('prepass').index);
    // The lowest bucket is drawn last, where nothing else has been.
    return Object.assign(new pc.MeshInstance(mesh, material),
        {cull: false, pick: false, drawBucket: 0, shaderPassMask});
}
