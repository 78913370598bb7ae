// sconce/playcanvas. index.d.ts documents it.

/** @import * as Api from './index.js' */
import {keysOfLevel, LevelLight} from '../light/level_light.js';
import {loadContainer} from './container.js';
import {Glb} from './glb.js';
import {Level} from './level.js';

/** @type {typeof Api.loadLevel} */
export async function loadLevel(url, app, {onProgress} = {}) {
    if (!app?.graphicsDevice) throw new TypeError('loadLevel takes a PlayCanvas application after the URL');
    if (!app.graphicsDevice.isWebGL2)
        throw new Error('Sconce\'s light needs WebGL 2, not WebGPU; make the graphics device with DEVICETYPE_WEBGL2');
    try {
        const glb = await Glb.fetch(url, onProgress);
        const light = await LevelLight.read(keysOfLevel(glb.json), async (index) => glb.view(index));
        return new Level(app, glb, await loadContainer(app, glb), light);
    } catch (cause) {
        throw new Error(`${url}: ${Object(cause).message ?? cause}`, {cause});
    }
}
