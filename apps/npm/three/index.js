// sconce/three. index.d.ts documents it.

/** @import {GLTF, GLTFLoaderPlugin, GLTFParser} from 'three/addons/loaders/GLTFLoader.js' */
/** @import * as Api from './index.js' */
import {Vector2} from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import {EXTENSION, keysOfLevel, LevelLight} from '../light/level_light.js';
import {Level} from './level.js';

/** @type {(parser: GLTFParser) => GLTFLoaderPlugin} */
function makePlugin(parser) {
    return {
        name: EXTENSION,
        // It goes in `userData`, so that a clone of the material keeps it.
        extendMaterialParams(index, parameters) {
            const keys = parser.json.materials[index].extensions?.[EXTENSION];
            if (keys) parameters.userData = {[EXTENSION]: keys};
            return null;
        },
        async afterRoot(gltf) {
            if (!parser.json.extensions?.[EXTENSION]) return;
            const read = async (/** @type {number} */ view) =>
                new Uint8Array(await parser.getDependency('bufferView', view));
            const light = await LevelLight.read(keysOfLevel(parser.json), read);
            /** @type {GLTF & {level?: Level}} */ (gltf).level =
                new Level(gltf, await parser.getDependencies('node'), light);
        },
    };
}

/** @type {typeof Api.withSconce} */
export function withSconce(loader) {
    loader.register(/** @type {never} */ (makePlugin));
    loader.setMeshoptDecoder(/** @type {never} */ (MeshoptDecoder));
    return loader;
}

/** @type {typeof Api.levelOf} */
export function levelOf(gltf) {
    const {level, parser} = /** @type {GLTF & {level?: Level}} */ (gltf);
    keysOfLevel(parser.json);
    if (!level) throw new Error('the file was loaded without Sconce\'s plug-in; give the loader to withSconce first');
    return level;
}

/** @type {typeof Api.loadLevel} */
export async function loadLevel(url, renderer, {manager, onProgress} = {}) {
    if (!Object(renderer).isWebGLRenderer) throw new TypeError('loadLevel takes a WebGLRenderer after the URL');
    let level;
    try {
        level = levelOf(await withSconce(new GLTFLoader(manager)).loadAsync(String(url), onProgress));
    } catch (cause) {
        // Development servers answer for a file that is missing with their page.
        const why = cause instanceof SyntaxError ? 'what the server sent is not glTF; is the file there?' :
            Object(cause).message;
        throw new Error(`${url}: ${why}`, {cause});
    }
    const {width, height} = renderer.getRenderTarget() ?? renderer.getSize(new Vector2());
    level.camera.aspect = width / height || 1;
    level.camera.updateProjectionMatrix();
    return level;
}
