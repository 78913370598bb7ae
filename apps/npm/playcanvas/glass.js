/** @import {AppBase, CameraComponent} from 'playcanvas' */

/** PlayCanvas's glass shows a copy of the picture behind it. This asks each camera for one, until it is destroyed. */
export class SceneColor {
    /** @type {Set<CameraComponent>} */
    #asked = new Set();
    #listener;

    /** @param {AppBase} app */
    constructor(app) {
        this.#listener = app.on('prerender', () => {
            for (const camera of app.systems.camera?.cameras ?? []) {
                // One with passes of its own, as a CameraFrame gives it, has a setting for this.
                if (this.#asked.has(camera) || camera.framePasses.length > 0) continue;
                camera.requestSceneColorMap(true);
                this.#asked.add(camera);
            }
        });
    }

    destroy() {
        this.#listener.off();
        for (const camera of this.#asked) {
            if (camera.entity.camera === camera) camera.requestSceneColorMap(false);
        }
    }
}
