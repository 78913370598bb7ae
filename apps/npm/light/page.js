/** @import {Tile} from './codes.js' */
/** @import {Picture} from './picture.js' */
/** @import {Vector} from './schema.js' */
import {addTile, TILE_SIDE, TILE_VALUES} from './codes.js';
import {clamp} from './matrix.js';
import {addToRgb9e5, channelOfRgb9e5} from './picture.js';

/** @typedef {{layer: number, tile: Tile}} Term */

const ROW = 1 << 12;  // More tiles than a page has across.
const WINDOW = TILE_SIDE / 2 + 2;  // The coarser texels that a tile is enlarged from, with one more on each side.
const sum = new Float32Array(TILE_VALUES), widened = new Float32Array(3 * TILE_SIDE * WINDOW);
const coarse = new Float32Array(3 * WINDOW * WINDOW);

/** One page of light. Its layers are summed into its texels, so a pixel pays nothing for them. */
export class Page {
    /** @type {Map<number, Term[]>[]} For each mip, by the tile's number there. */
    #terms;
    /** @type {Map<number, Set<number>>} For each layer, the tiles of the last mip under which it has any. */
    #roots = new Map();
    /** @type {Set<number>} */
    #litRoots = new Set();
    /** @type {Set<number>} Those whose direction is not the baked one. */
    #dimmedRoots = new Set();
    /** @type {Uint32Array[]} With no layers. */
    #base = [];
    /** @type {Uint8Array[]} */
    #baseDirection = [];
    /** @type {Float32Array[]} Of the layers alone, in all mips but the first. */
    #sums = [];

    /**
     * @param {Picture<Uint32Array>} light
     * @param {Picture<Uint8Array> | undefined} direction
     * @param {Tile[][]} layers The tiles of each that lie on this page.
     */
    constructor(light, direction, layers) {
        this.light = light;
        this.direction = direction;
        this.#terms = light.mips.map(() => new Map());
        const last = light.mips.length - 1;
        layers.forEach((tiles, layer) => {
            const roots = new Set();
            for (const tile of tiles) {
                const terms = this.#terms[tile.mip], number = numberOf(tile.column, tile.row);
                if (!terms.get(number)?.push({layer, tile})) terms.set(number, [{layer, tile}]);
                roots.add(numberOf(tile.column >> last - tile.mip, tile.row >> last - tile.mip));
            }
            for (const root of roots) this.#litRoots.add(root);
            if (roots.size > 0) this.#roots.set(layer, roots);
        });
        if (this.#roots.size === 0) return;
        this.#base = light.mips.map(({data}) => data.slice());
        this.#baseDirection = direction?.mips.map(({data}) => data.slice()) ?? [];
        this.#sums = light.mips.map(({data}, mip) => new Float32Array(mip > 0 ? 3 * data.length : 0));
    }

    /**
     * Sums the layers again, wherever the changed ones reach. It yields now and then, and the versions rise at its end.
     * @param {Vector[]} weights
     * @param {Vector[]} weightsWhileOff
     * @param {number[]} changed
     */
    * update(weights, weightsWhileOff, changed) {
        const roots = new Set(changed.flatMap((layer) => [...this.#roots.get(layer) ?? []]));
        if (roots.size === 0) return;
        const last = this.light.mips.length - 1;
        const inUnits = weights.map((weight) => weight.map((x) => x / this.light.unit));
        for (const root of roots) {
            this.#sumTile(last, root, inUnits);
            if (root % 16 === 0) yield;
        }
        // Enlarging reads a texel's neighbours. Where no layer shines they make no difference.
        for (const root of last > 0 ? [...roots] : []) {
            for (const near of [root - 1, root + 1, root - ROW, root + ROW]) {
                if (this.#litRoots.has(near)) roots.add(near);
            }
        }
        for (let mip = last - 1, side = 2; mip >= 0; --mip, side *= 2) {
            for (const root of roots) {
                for (let i = 0; i < side * side; ++i)
                    this.#sumTile(mip, side * root + numberOf(i % side, i / side | 0), inUnits);
                if (root % 4 === 0) yield;
            }
        }
        let refocused = false;
        for (const root of roots) {
            if (!this.direction || !this.#refocus(this.direction, root, weightsWhileOff)) continue;
            refocused = true;
            yield;
        }
        ++this.light.version;
        if (refocused && this.direction) ++this.direction.version;
    }

    /** @type {(mip: number, number: number, weights: number[][]) => void} */
    #sumTile(mip, number, weights) {
        const {width, height, data} = this.light.mips[mip], base = this.#base[mip], sums = this.#sums[mip];
        const left = number % ROW * TILE_SIDE, top = (number / ROW | 0) * TILE_SIDE;
        if (left >= width || top >= height) return;
        if (mip + 1 < this.#sums.length) this.#enlarge(mip + 1, left / 2, top / 2); else sum.fill(0);
        for (const {layer, tile} of this.#terms[mip].get(number) ?? []) addTile(tile, weights[layer], sum);

        const across = Math.min(TILE_SIDE, width - left), down = Math.min(TILE_SIDE, height - top);
        for (let y = 0; y < down; ++y) {
            const first = (top + y) * width + left;
            for (let texel = first, i = 3 * TILE_SIDE * y; texel < first + across; ++texel, i += 3) {
                data[texel] = addToRgb9e5(base[texel], sum[i], sum[i + 1], sum[i + 2]);
            }
            for (let i = 0; mip > 0 && i < 3 * across; ++i) sums[3 * first + i] = sum[3 * TILE_SIDE * y + i];
        }
    }

    /** @type {(mip: number, left: number, top: number) => void} Fills `sum` from a square of that mip's sums. */
    #enlarge(mip, left, top) {
        const {width, height} = this.light.mips[mip], sums = this.#sums[mip];
        for (let y = 0, i = 0; y < WINDOW; ++y) {
            const row = clamp(top + y - 1, 0, height - 1) * width;
            for (let x = 0; x < WINDOW; ++x) {
                const at = 3 * (row + clamp(left + x - 1, 0, width - 1));
                coarse[i++] = sums[at];
                coarse[i++] = sums[at + 1];
                coarse[i++] = sums[at + 2];
            }
        }
        for (let i = 0; i < 3 * WINDOW; ++i) {
            const y = i / 3 | 0;
            splitEach(coarse, 3 * WINDOW * y + i % 3, widened, 3 * TILE_SIDE * y + i % 3, 3);
        }
        for (let i = 0; i < 3 * TILE_SIDE; ++i) splitEach(widened, i, sum, i, 3 * TILE_SIDE);
    }

    /**
     * The direction was baked with every switch on. It counts only as far as that light is still there, or a lamp that
     * is off would keep its highlight. Returns whether any texel has changed.
     * @type {(direction: Picture<Uint8Array>, root: number, weightsWhileOff: Vector[]) => boolean}
     */
    #refocus(direction, root, weightsWhileOff) {
        const last = this.light.mips.length - 1, light = this.light.mips[last];
        const terms = (this.#terms[last].get(root) ?? []).filter(({layer}) => weightsWhileOff[layer].some(Boolean));
        if (!this.#dimmedRoots.delete(root) && terms.length === 0) return false;
        if (terms.length > 0) this.#dimmedRoots.add(root);
        sum.fill(0);
        for (const {layer, tile} of terms) addTile(tile, weightsWhileOff[layer], sum);
        const left = root % ROW * TILE_SIDE, top = (root / ROW | 0) * TILE_SIDE;
        direction.mips.forEach(({width, height, data}, mip) => {
            const scale = 2 ** (last - mip - 1), side = TILE_SIDE * scale;
            for (let i = 0; i < side * side; ++i) {
                const x = i % side / scale | 0, y = (i / side | 0) / scale | 0;
                const column = left * scale + i % side;
                const row = top * scale + (i / side | 0), at = 3 * (TILE_SIDE * y + x);
                if (column >= width || row >= height) continue;
                const word = light.data[(top + y) * light.width + left + x], alpha = 4 * (row * width + column) + 3;
                const on =
                    this.light.unit * (channelOfRgb9e5(word, 0) + channelOfRgb9e5(word, 1) + channelOfRgb9e5(word, 2));
                const off = sum[at] + sum[at + 1] + sum[at + 2];
                data[alpha] = this.#baseDirection[mip][alpha] * (off > 0 ? on / (on + off) : 1);
            }
        });
        return true;
    }
}

/** @type {(column: number, row: number) => number} */
function numberOf(column, row) {
    return row * ROW + column;
}

/**
 * Splits the inner values of a line of the window in two. A slope is 0 where either side is flat, so no light leaks
 * into the gutter of a dark chart. Van Leer, "Towards the Ultimate Conservative Difference Scheme IV", 1977.
 * @type {(from: Float32Array, first: number, to: Float32Array, next: number, stride: number) => void}
 */
function splitEach(from, first, to, next, stride) {
    for (let i = 1, at = first + stride; i < WINDOW - 1; ++i, at += stride, next += 2 * stride) {
        const own = from[at], before = own - from[at - stride], after = from[at + stride] - own;
        const slope = before * after <= 0 ? 0 : before > 0 ? Math.min((before + after) / 2, 2 * before, 2 * after) :
            Math.max((before + after) / 2, 2 * before, 2 * after);
        to[next] = own - slope / 4;
        to[next + stride] = own + slope / 4;
    }
}
