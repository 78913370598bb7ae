// The mesh instances that PlayCanvas's parser makes for EXT_mesh_gpu_instancing.

import * as pc from 'playcanvas';

/** For each copy's rectangle of its page. PlayCanvas leaves this one free among those of the matrix. */
export const RECT_SEMANTIC = pc.SEMANTIC_ATTR13;

/** @param {pc.MeshInstance} instance */
const copiesOf = (instance) => /** @type {{vertexBuffer: pc.VertexBuffer}} */ (instance.instancingData);

/** @param {pc.MeshInstance} instance */
function matricesOf(instance) {
    const numbers = new Float32Array(/** @type {ArrayBuffer} */ (copiesOf(instance).vertexBuffer.lock()));
    return Array.from({length: numbers.length / 16}, (_, i) => [...numbers.subarray(16 * i, 16 * i + 16)]);
}

/** @param {readonly pc.MeshInstance[]} instances Those of one node, in whose space the box is. */
export function boundsOfCopies(instances) {
    const boxes = instances.flatMap((instance) => matricesOf(instance).map((matrix) => {
        const box = new pc.BoundingBox();
        box.setFromTransformedAabb(/** @type {pc.Mesh} */ (instance.mesh).aabb, new pc.Mat4().set(matrix));
        return box;
    }));
    for (const box of boxes.slice(1)) boxes[0].add(box);
    return boxes[0];
}

/** @type {(device: pc.GraphicsDevice, instance: pc.MeshInstance, rects: number[][]) => void} */
export function giveRects(device, instance, rects) {
    const copies = copiesOf(instance), old = copies.vertexBuffer;
    const format = new pc.VertexFormat(device, [...old.format.elements.map(({name}) => name), RECT_SEMANTIC]
        .map((semantic) => ({semantic, components: 4, type: pc.TYPE_FLOAT32})));
    const numbers = new Float32Array(matricesOf(instance).flatMap((matrix, i) => [...matrix, ...rects[i]]));
    format.instancing = true;
    // The mesh instance will destroy this one, as it would have the old.
    copies.vertexBuffer = new pc.VertexBuffer(device, format, rects.length, {data: numbers.buffer});
    old.destroy();
}
