// XXH32 with a seed of 0, after Yann Collet's "xxHash fast digest algorithm". A page that is served over plain HTTP has
// none of the browser's own digests.

const [PRIME1, PRIME2, PRIME3, PRIME4, PRIME5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1];

/** @type {(word: number, bits: number) => number} */
const rotated = (word, bits) => word << bits | word >>> 32 - bits;

/**
 * As site.json gives it.
 * @param {Uint8Array} bytes
 */
export function checksumOf(bytes) {
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lanes = Int32Array.of(PRIME1 + PRIME2, PRIME2, 0, -PRIME1);
    const striped = bytes.length - bytes.length % 16;
    let at = 0;
    for (; at < striped; at += 4) {
        const lane = at >> 2 & 3;
        lanes[lane] = Math.imul(rotated(lanes[lane] + Math.imul(words.getInt32(at, true), PRIME2), 13), PRIME1);
    }
    let sum = bytes.length + (striped === 0 ? PRIME5 :
        rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) + rotated(lanes[3], 18));
    for (; at + 4 <= bytes.length; at += 4) {
        sum = Math.imul(rotated(sum + Math.imul(words.getInt32(at, true), PRIME3), 17), PRIME4);
    }
    for (; at < bytes.length; ++at) sum = Math.imul(rotated(sum + Math.imul(bytes[at], PRIME5), 11), PRIME1);
    sum = Math.imul(sum ^ sum >>> 15, PRIME2);
    sum = Math.imul(sum ^ sum >>> 13, PRIME3);
    return ((sum ^ sum >>> 16) >>> 0).toString(16).padStart(8, '0');
}
