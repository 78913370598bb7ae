// Reads a level's file with Babylon's own glTF loader.

/** @import {AssetContainer} from '@babylonjs/core/assetContainer.js' */
/** @import {Scene} from '@babylonjs/core/scene.js' */
/** @import {GLTFLoader} from '@babylonjs/loaders/glTF/2.0/glTFLoader.js' */
/** @import {IGLTFLoaderExtension} from '@babylonjs/loaders/glTF/2.0/glTFLoaderExtension.js' */
/** @import {IGLTF} from '@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js' */
/** @import {IGLTFLoaderData} from '@babylonjs/loaders/glTF/glTFFileLoader.js' */
/** @import {LoadOptions} from './index.js' */
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';

import {LoadAssetContainerAsync} from '@babylonjs/core/Loading/sceneLoader.js';
import {ErrorCodes} from '@babylonjs/core/Misc/error.js';
import {registerBuiltInGLTFExtensions} from '@babylonjs/loaders/glTF/2.0/Extensions/dynamic.js';
import * as Registry from '@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js';
import {GLTFLoaderAnimationStartMode} from '@babylonjs/loaders/glTF/glTFFileLoader.js';

import {EXTENSION, keysOfLevel, LevelLight} from '../light/level_light.js';
import {MeshoptDecoder} from '../vendor/meshopt_decoder.js';
import {splitByPage} from './instances.js';

/** @typedef {{container: AssetContainer, gltf: IGLTF, light: LevelLight}} LevelFile */

/**
 * Decodes a level's meshes before Babylon's own extension can, which would fetch its decoder from a CDN.
 * @type {(loader: GLTFLoader) => IGLTFLoaderExtension}
 */
function makeDecoder(loader) {
    /** @type {Map<object, Promise<Uint8Array>>} */
    const decoded = new Map();
    const decode = async (/** @type {string} */ context, /** @type {Record<string, never>} */ keys) => {
        const {buffer, byteOffset = 0, byteLength, count, byteStride, mode, filter} = keys;
        const {buffers = []} = loader.gltf;
        const bytes = await loader.loadBufferAsync(context, buffers[buffer], byteOffset, byteLength);
        return MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, /** @type {Uint8Array} */ (bytes), mode, filter);
    };
    return {
        name: EXTENSION,
        enabled: true,
        order: 1,
        loadBufferViewAsync(context, view) {
            const keys = view.extensions?.EXT_meshopt_compression;
            if (keys && !decoded.has(view)) decoded.set(view, decode(context, keys));
            return decoded.get(view) ?? null;
        },
        dispose: () => decoded.clear(),
    };
}

/** Each of Babylon's is imported once a file uses it. Those that the program has registered stay as they are. */
function registerExtensions() {
    const registered = new Map(Registry.registeredGLTFExtensions);
    registerBuiltInGLTFExtensions();
    registered.set(EXTENSION, {isGLTFExtension: true, factory: makeDecoder});
    for (const [name, {isGLTFExtension, factory}] of registered) {
        Registry.unregisterGLTFExtension(name);
        Registry.registerGLTFExtension(name, isGLTFExtension, factory);
    }
}

/** @type {(url: string, scene: Scene, onProgress: LoadOptions['onProgress']) => Promise<LevelFile>} */
export async function readFile(url, scene, onProgress) {
    registerExtensions();
    const data = /** @type {IGLTFLoaderData} */ ({});
    const options = {
        animationStartMode: GLTFLoaderAnimationStartMode.NONE,
        transparencyAsCoverage: true,
        useOpenPBR: false,
        useSRGBBuffers: true,  // Or colours would be decoded by a power of 2.2, and after filtering.
        onParsed(/** @type {IGLTFLoaderData} */ parsed) {
            Object.assign(data, parsed);
            keysOfLevel(parsed.json);
            splitByPage(/** @type {IGLTF} */ (parsed.json));
        },
    };
    let container;
    try {
        container = await LoadAssetContainerAsync(url, scene,
            {onProgress, pluginExtension: '.glb', pluginOptions: {gltf: options}});
        const gltf = /** @type {IGLTF} */ (data.json), {bufferViews = []} = gltf;
        const bin = /** @type {NonNullable<IGLTFLoaderData['bin']>} */ (data.bin);
        const light = await LevelLight.read(keysOfLevel(gltf), async (index) => {
            const {byteOffset = 0, byteLength} = bufferViews[index];
            return /** @type {Uint8Array} */ (await bin.readAsync(byteOffset, byteLength));
        });
        return {container, gltf, light};
    } catch (cause) {
        container?.dispose();
        const {errorCode, message} = Object(cause).innerError ?? cause;
        // Development servers answer for a file that is missing with their page.
        const isNotGlb = errorCode === ErrorCodes.GLTFLoaderUnexpectedMagicError;
        const why = isNotGlb ? 'what the server sent is not a .glb; is the file there?' : message;
        throw new Error(`${url}: ${why}`, {cause});
    }
}
