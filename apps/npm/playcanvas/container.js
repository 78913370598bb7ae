// Has PlayCanvas's own parser make the file's meshes, materials and entities.

/** @import {Glb} from './glb.js' */
import * as pc from 'playcanvas';

import {boundsOfCopies} from './copies.js';

/** @typedef {(error: null, result: unknown) => void} Done */

const ANISOTROPY = 8;  // As Sconce draws. Without it, floors are a blur.

/** @type {(app: pc.AppBase, glb: Glb) => Promise<pc.Asset>} */
export async function loadContainer(app, glb) {
    const {materials = [], textures, images} = glb.json;
    // These hold a clipped copy of the light, for viewers that know nothing of Sconce.
    const unused = new Set(materials.flatMap((/** @type {any} */ {extensions}) =>
        extensions?.MOZ_lightmap ? images[textures[extensions.MOZ_lightmap.index].source].bufferView : []));
    let nextView = 0;
    const hooks = {
        global: {preprocess: keepOneRoot},
        bufferView: {
            /** @type {(view: unknown, buffers: unknown, done: Done) => void} They come in order. */
            processAsync: (_view, _buffers, done) => done(null, glb.view(nextView++)),
        },
        image: {
            /** @type {(image: {bufferView: number}, done: Done) => void} */
            processAsync: ({bufferView}, done) => done(null, unused.has(bufferView) && new pc.Asset('', 'texture')),
        },
    };
    // Assets with the same URL would share one resource.
    const file = {url: `level-${pc.guid.create()}.glb`, contents: glb.bytes};
    const asset = new pc.Asset('level', 'container', file, undefined, /** @type {object} */ (hooks));
    try {
        await new Promise((resolve, reject) => {
            asset.once('load', resolve);
            asset.once('error', reject);
            app.assets.add(asset);
            app.assets.load(asset);
        });
    } catch (error) {
        app.assets.remove(asset);
        throw error;
    }
    // Or the file's bytes would stay in memory.
    asset.options = {};
    Object(asset.file).contents = null;
    for (const {resource} of containerOf(asset).textures) {
        if (resource instanceof pc.Texture) resource.anisotropy = ANISOTROPY;
    }
    return asset;
}

/** @param {pc.Asset} asset */
export const containerOf = (asset) => /** @type {pc.ContainerResource} */ (asset.resource);

/**
 * PlayCanvas would show every scene at once, and make a scene's only node its root. Under a node, namesakes also get
 * numbers, which clips need to tell them apart.
 * @param {Record<string, any>} json
 */
function keepOneRoot(json) {
    const {name = 'level', nodes: children} = json.scenes[json.scene ?? 0];
    json.scenes = [{nodes: [json.nodes.push({name, children}) - 1]}];
}

/** @type {(asset: pc.Asset, glb: Glb) => {root: pc.Entity, entities: Map<number, pc.Entity>}} Each under its node. */
export function instantiate(asset, glb) {
    const {nodes, scenes, scene = 0} = glb.json, root = containerOf(asset).instantiateRenderEntity();
    /** @type {Map<number, pc.Entity>} */
    const entities = new Map();
    /** @type {(parent: pc.GraphNode, children?: number[]) => void} A lamp's entity comes before them. */
    const visit = (parent, children = []) => children.forEach((node, i) => {
        const entity = /** @type {pc.Entity} */ (parent.children.at(i - children.length));
        entities.set(node, entity);
        visit(entity, nodes[node].children);
    });
    visit(root, scenes[scene].nodes);
    /** @type {Map<number, pc.Skin>} */
    const skins = new Map();
    for (const [node, {render}] of entities) {
        const {skin} = nodes[node];
        if (!render) continue;
        if (render.meshInstances[0].instancingData) render.customAabb = boundsOfCopies(render.meshInstances);
        if (skin === undefined) continue;
        // PlayCanvas knows bones and skins only by their names, which the characters of one level may share.
        const {joints} = glb.json.skins[skin], bones = joints.map((/** @type {number} */ bone) => entities.get(bone));
        const own = skins.get(skin) ?? readSkin(glb, skin, bones, render.system.app.graphicsDevice);
        skins.set(skin, own);
        for (const {mesh} of render.meshInstances) /** @type {pc.Mesh} */ (mesh).skin = own;
        render.rootBone = null;
        render.rootBone = commonAncestorOf(bones);
    }
    return {root, entities};
}

/** @type {(glb: Glb, index: number, bones: pc.Entity[], device: pc.GraphicsDevice) => pc.Skin} */
function readSkin(glb, index, bones, device) {
    const accessor = glb.json.accessors[glb.json.skins[index].inverseBindMatrices];
    const numbers = accessor && new Float32Array(glb.view(accessor.bufferView).slice(accessor.byteOffset).buffer);
    const matrices = bones.map((_, i) => numbers ? new pc.Mat4().set(numbers.subarray(16 * i)) : new pc.Mat4());
    return new pc.Skin(device, matrices, bones.map(({name}) => name));
}

/** @param {pc.Entity[]} entities */
function commonAncestorOf(entities) {
    let [ancestor] = entities;
    while (!entities.every((each) => each === ancestor || each.isDescendantOf(ancestor)))
        ancestor = /** @type {pc.Entity} */ (ancestor.parent);
    return ancestor;
}
