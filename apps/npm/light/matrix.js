// The little geometry that the light needs. Matrices are affine, with their 16 numbers column by column.

/** @import {Vector} from './schema.js' */

/** @type {(make: (axis: number) => number) => Vector} */
export const vector = (make) => [make(0), make(1), make(2)];

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => vector((i) => a[i] + (b[i] - a[i]) * share);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(m: ArrayLike<number>, point: Vector) => Vector} */
export const transform = (m, [x, y, z]) => vector((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]);

/** @type {(m: ArrayLike<number>, axis: number) => number} */
export const axisLength = (m, axis) => Math.hypot(m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]);

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => number[]} */
export function multiply(a, b) {
    return Array.from({length: 16}, (_, i) => {
        const row = i % 4, column = i - row;
        return a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2] +
            a[12 + row] * b[column + 3];
    });
}

/** @param {ArrayLike<number>} m Its first three rows. */
export const rowsOf = (m) => Array.from({length: 12}, (_, i) => m[i % 4 * 4 + (i >> 2)]);

/** @param {ArrayLike<number>} m */
export function invert(m) {
    const at = (/** @type {number} */ column, /** @type {number} */ row) => m[column % 3 * 4 + row % 3];
    const cofactor = (/** @type {number} */ c, /** @type {number} */ r) =>
        at(c + 1, r + 1) * at(c + 2, r + 2) - at(c + 1, r + 2) * at(c + 2, r + 1);
    const determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
    const inverse = [0, 1, 2].flatMap((column) => [...vector((row) => cofactor(row, column) / determinant), 0]);
    return [...inverse, ...transform([...inverse, 0, 0, 0], [-m[12], -m[13], -m[14]]), 1];
}

/**
 * From the cube between -1 and 1.
 * @type {(center: Vector, halfSize: Vector) => number[]}
 */
export const boxMatrix = (center, [x, y, z]) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, ...center, 1];

/**
 * Turns anticlockwise about a unit axis through `pivot`, and then moves by `shift`.
 * @type {(pivot: Vector, axis: Vector, angle: number, shift: Vector) => number[]}
 */
export function turnAndShift(pivot, axis, angle, shift) {
    const [x, y, z] = axis, c = Math.cos(angle), s = Math.sin(angle), t = 1 - c;
    const turn = [t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0,
        t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0,
        t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0];
    const turned = transform([...turn, 0, 0, 0], pivot);
    return [...turn, ...vector((i) => pivot[i] - turned[i] + shift[i]), 1];
}
