/** @import {Picture} from '../light/picture.js' */
import * as pc from 'playcanvas';

const FORMATS = {rgb9e5: pc.PIXELFORMAT_RGB9E5, rgba16f: pc.PIXELFORMAT_RGBA16F, rgba8: pc.PIXELFORMAT_RGBA8};

/** The texture of each of a level's pictures. */
export class Textures {
    #device;
    /** @type {Map<Picture, {texture: pc.Texture, version: number}>} */
    #made = new Map();

    /** @param {pc.GraphicsDevice} device */
    constructor(device) {
        this.#device = device;
    }

    /** @param {Picture} picture It is uploaded again if it has changed. */
    of(picture) {
        const {version} = picture;
        const entry = this.#made.get(picture) ?? {texture: textureFor(this.#device, picture), version};
        this.#made.set(picture, entry);
        if (entry.version !== version) entry.texture.upload();
        entry.version = version;
        return entry.texture;
    }

    /** @param {Picture} picture */
    release(picture) {
        this.#made.get(picture)?.texture.destroy();
        this.#made.delete(picture);
    }

    destroy() {
        for (const picture of this.#made.keys()) this.release(picture);
    }
}

/** @type {(device: pc.GraphicsDevice, picture: Picture) => pc.Texture} */
function textureFor(device, {format, mips, slices}) {
    const [{width, height}] = mips, mipmaps = mips.length > 1, levels = mips.map(({data}) => data);
    // PlayCanvas needs mips down to 1x1. No shader reads those that are added, so any texels will do.
    while (mipmaps && Math.max(width, height) >> levels.length > 0) levels.push(levels[mips.length - 1]);
    return new pc.Texture(device, {
        name: 'sconce-light',
        format: FORMATS[format],
        width,
        height: height / (slices ?? 1),
        depth: slices,
        volume: slices !== undefined,
        mipmaps,
        levels: /** @type {Uint8Array[]} */ (levels),
        addressU: pc.ADDRESS_CLAMP_TO_EDGE,
        addressV: pc.ADDRESS_CLAMP_TO_EDGE,
        addressW: pc.ADDRESS_CLAMP_TO_EDGE,
    });
}
