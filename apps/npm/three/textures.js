/** @import {Picture} from '../light/picture.js' */
import * as THREE from 'three';

const FORMATS = {
    rgb9e5: {format: THREE.RGBFormat, type: THREE.UnsignedInt5999Type},
    rgba16f: {format: THREE.RGBAFormat, type: THREE.HalfFloatType},
    rgba8: {format: THREE.RGBAFormat, type: THREE.UnsignedByteType},
};

/** The texture of each of a level's pictures. */
export class Textures {
    /** @type {Map<Picture, {texture: THREE.Texture, version: number}>} */
    #made = new Map();

    /** @param {Picture} picture It is uploaded again if it has changed. */
    of(picture) {
        const entry = this.#made.get(picture) ?? {texture: textureFor(picture), version: -1};
        this.#made.set(picture, entry);
        if (entry.version !== picture.version) entry.texture.needsUpdate = true;
        entry.version = picture.version;
        return entry.texture;
    }

    /** @param {Picture} picture */
    release(picture) {
        this.#made.get(picture)?.texture.dispose();
        this.#made.delete(picture);
    }

    dispose() {
        for (const picture of this.#made.keys()) this.release(picture);
    }
}

/** @param {Picture} picture */
function textureFor({format, mips, slices}) {
    const [{data, width, height}] = mips;
    const texture = slices ? new THREE.Data3DTexture(data, width, height / slices, slices) :
        new THREE.DataTexture(data, width, height);
    return Object.assign(texture, FORMATS[format], {
        mipmaps: mips.length > 1 ? mips : [],
        magFilter: THREE.LinearFilter,
        minFilter: mips.length > 1 ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter,
        anisotropy: 1,
        channel: 1,  // For a lightmap.
    });
}
