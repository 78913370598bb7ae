/** @import {ThinEngine} from '@babylonjs/core/Engines/thinEngine.js' */
/** @import {Effect} from '@babylonjs/core/Materials/effect.js' */
/** @import {Scene} from '@babylonjs/core/scene.js' */
/** @import {Picture} from '../light/picture.js' */
import {Constants} from '@babylonjs/core/Engines/constants.js';
import {ThinTexture} from '@babylonjs/core/Materials/Textures/thinTexture.js';

// Babylon's format and type for each kind of picture, and WebGL's names for them.
const FORMATS = /** @type {const} */ ({
    rgb9e5: {format: Constants.TEXTUREFORMAT_RGB, type: Constants.TEXTURETYPE_UNSIGNED_INT_5_9_9_9_REV,
        names: ['RGB9_E5', 'RGB', 'UNSIGNED_INT_5_9_9_9_REV']},
    rgba16f: {format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_HALF_FLOAT,
        names: ['RGBA16F', 'RGBA', 'HALF_FLOAT']},
    rgba8: {format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_UNSIGNED_BYTE,
        names: ['RGBA8', 'RGBA', 'UNSIGNED_BYTE']},
});

/** The texture of each of a level's pictures. */
export class Textures {
    /** @type {Map<Picture, {texture: ThinTexture, version: number}>} */
    #made = new Map();
    #engine;
    #onRestored;

    /** @param {Scene} scene */
    constructor(scene) {
        this.#engine = /** @type {ThinEngine} */ (scene.getEngine());
        this.#onRestored = this.#engine.onContextRestoredObservable.add(() => {
            for (const entry of this.#made.values()) entry.version = -1;
        });
    }

    /** @param {Picture} picture Not within a draw, whose textures Babylon would unbind. */
    add(picture) {
        const entry = this.#made.get(picture) ?? {texture: emptyTextureFor(this.#engine, picture), version: -1};
        this.#made.set(picture, entry);
        return entry.texture;
    }

    /** @type {(effect: Effect, sampler: string, picture: Picture) => void} It is uploaded if it has changed. */
    bind(effect, sampler, picture) {
        const entry = this.#made.get(picture);
        if (!entry || !effect.getSamplers().includes(sampler)) return;
        effect.setTexture(sampler, entry.texture);
        if (entry.version !== picture.version) upload(this.#engine, entry.texture, picture);
        entry.version = picture.version;
    }

    /** @param {Picture} picture */
    release(picture) {
        this.#made.get(picture)?.texture.dispose();
        this.#made.delete(picture);
    }

    dispose() {
        this.#onRestored.remove();
        for (const picture of this.#made.keys()) this.release(picture);
    }
}

/** @type {(engine: ThinEngine, picture: Picture) => ThinTexture} */
function emptyTextureFor(engine, picture) {
    const {format, type} = FORMATS[picture.format], sampling = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    const clamp = Constants.TEXTURE_CLAMP_ADDRESSMODE;
    const texture = picture.slices ?
        engine.createRawTexture3D(null, 1, 1, 1, format, false, false, sampling, null, type) :
        engine.createRawTexture(null, 1, 1, format, false, false, sampling, null, type);
    return Object.assign(new ThinTexture(texture),
        {wrapU: clamp, wrapV: clamp, wrapR: clamp, anisotropicFilteringLevel: 1});
}

/**
 * Babylon cannot upload mips in WebGL. The texture must be bound to its sampler, so that no other is unbound.
 * @type {(engine: ThinEngine, texture: ThinTexture, picture: Picture) => void}
 */
function upload(engine, texture, {format, mips, slices}) {
    const gl = engine._gl, target = slices ? gl.TEXTURE_3D : gl.TEXTURE_2D;
    const [sized, channels, type] = FORMATS[format].names.map((name) => gl[name]);
    engine._bindTextureDirectly(target, texture.getInternalTexture(), true);
    engine._unpackFlipY(false);
    mips.forEach(({width, height, data}, mip) => {
        if (slices) gl.texImage3D(target, mip, sized, width, height / slices, slices, 0, channels, type, data);
        else gl.texImage2D(target, mip, sized, width, height, 0, channels, type, data);
    });
    gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, mips.length - 1);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, mips.length > 1 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
}
