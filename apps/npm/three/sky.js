/** @import {LevelLight} from '../light/level_light.js' */
import * as THREE from 'three';

import {skyGlsl, uniformsGlsl} from '../light/glsl.js';
import {atChunk} from './shader.js';

// One triangle that covers the view, wherever its vertices lie.
const VERTEX = /* glsl */ `
gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
vec2 slope = (gl_Position.xy + projectionMatrix[2].xy) / vec2(projectionMatrix[0].x, projectionMatrix[1].y);
vSconceRay = vec3(isOrthographic ? vec2(0.0) : slope, -1.0);`;

/**
 * A mesh that draws the sky behind all else. It has no size, and no ray hits it.
 * @type {(level: LevelLight, image: THREE.Texture) => THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>}
 */
export function makeSky(level, image) {
    const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(9, 3));
    geometry.boundingBox = new THREE.Box3();
    const material = new THREE.MeshBasicMaterial(
        {name: 'sky', depthTest: false, depthWrite: false, fog: false, side: THREE.DoubleSide, allowOverride: false});
    const glsl = uniformsGlsl(level) + skyGlsl(level);
    image.wrapS = THREE.RepeatWrapping;
    material.customProgramCacheKey = () => glsl;
    material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, {sconceLevel: {value: level.uniforms}, sconceSkyImage: {value: image}});
        shader.vertexShader = atChunk(atChunk(shader.vertexShader, 'common', (line) => `${line}\nout vec3 vSconceRay;`),
            'project_vertex', (line) => line + VERTEX);
        shader.fragmentShader =
            atChunk(atChunk(shader.fragmentShader, 'common', (line) => `${line}${glsl}in vec3 vSconceRay;`),
            'map_fragment', () => 'diffuseColor.rgb *= sconceSky(vSconceRay);');
    };
    return Object.assign(new THREE.Mesh(geometry, material),
        {name: 'sconce-sky', frustumCulled: false, renderOrder: -Number.MAX_SAFE_INTEGER, raycast() {}});
}
