/** @import {TransformNode} from '@babylonjs/core/Meshes/transformNode.js' */
/** @import {Lighting} from './lighting.js' */
import {Constants} from '@babylonjs/core/Engines/constants.js';
import {MaterialPluginBase} from '@babylonjs/core/Materials/materialPluginBase.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {Mesh} from '@babylonjs/core/Meshes/mesh.js';

import {skyGlsl, uniformsGlsl} from '../light/glsl.js';
import {numberOf, withoutComments} from './shader.js';

// A tetrahedron at infinity, whose corners are its normals. Other passes, such as those for depth, see only a point.
const CORNERS = [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1], FACES = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2];

const VERTEX = {
    CUSTOM_VERTEX_UPDATE_WORLDPOS: 'vPositionW = normal; worldPos = vec4(normal, 0.0);',
    CUSTOM_VERTEX_MAIN_END: /* glsl */ `
gl_Position.z = 0.999999 * gl_Position.w;
#ifdef USE_REVERSE_DEPTHBUFFER
gl_Position.z = -gl_Position.z;
#endif`,
};

/** It goes on an unlit material, so that the scene's image processing applies. */
class SkyPlugin extends MaterialPluginBase {
    /** @type {string | undefined} The base's constructor asks before it is set. */
    definitions;
    #lighting;

    /**
     * @param {PBRMaterial} material
     * @param {Lighting} lighting
     */
    constructor(material, lighting) {
        const glsl = withoutComments(uniformsGlsl(lighting.level) + skyGlsl(lighting.level));
        super(material, 'SconceSky', 900, {SCONCE_SKY: numberOf(glsl)});
        this.definitions = glsl;
        this.#lighting = lighting;
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        this._enable(true);
    }

    getClassName() {
        return 'SconceSkyPlugin';
    }

    /** @type {MaterialPluginBase['getSamplers']} */
    getSamplers(samplers) {
        samplers.push('sconceSkyImage');
    }

    getUniforms() {
        return {externalUniforms: ['sconceLevel']};
    }

    /** @type {MaterialPluginBase['getCustomCode']} */
    getCustomCode(stage) {
        return stage === 'vertex' ? VERTEX : {
            CUSTOM_FRAGMENT_DEFINITIONS: this.definitions ?? '',
            CUSTOM_FRAGMENT_BEFORE_FOG: 'finalColor.rgb *= sconceSky(vPositionW);',
        };
    }

    /** @type {MaterialPluginBase['hardBindForSubMesh']} */
    hardBindForSubMesh(_buffer, _scene, _engine, {effect}) {
        this.#lighting.prepare();
        if (effect) this.#lighting.bind(effect, {sconceSkyImage: this.#lighting.level.sky});
    }
}

/**
 * A mesh that draws the sky behind all else. It has no size, and no ray hits it.
 * @type {(lighting: Lighting, root: TransformNode) => Mesh}
 */
export function makeSky(lighting, root) {
    const material = Object.assign(new PBRMaterial('sky', root.getScene()),
        {unlit: true, disableLighting: true, disableDepthWrite: true, backFaceCulling: false, fogEnabled: false});
    new SkyPlugin(material, lighting);
    lighting.textures.add(lighting.level.sky).wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
    const sky = new Mesh('sconce-sky', root.getScene(), root);
    sky.setVerticesData('position', CORNERS.map(() => 0));
    sky.setVerticesData('normal', CORNERS);
    sky.setIndices(FACES);
    sky.onDisposeObservable.add(() => material.dispose());
    return Object.assign(sky, {material, alwaysSelectAsActiveMesh: true, isPickable: false});
}
