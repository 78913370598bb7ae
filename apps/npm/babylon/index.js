// sconce/babylon. index.d.ts documents it.

/** @import * as Api from './index.js' */
import {Scene} from '@babylonjs/core/scene.js';

import {readFile} from './file.js';
import {Level} from './level.js';

/** @type {typeof Api.loadLevel} */
export async function loadLevel(url, scene, {onProgress} = {}) {
    if (!(scene instanceof Scene)) throw new TypeError('loadLevel takes a Scene of @babylonjs/core after the URL');
    const {isWebGPU, version} = scene.getEngine();
    if (isWebGPU) throw new Error('Sconce\'s light needs WebGL 2; make the scene with an Engine, not a WebGPUEngine');
    if (version < 2) throw new Error('Sconce\'s light needs WebGL 2, and the scene\'s engine has only WebGL 1');
    return new Level(await readFile(String(url), scene, onProgress));
}
