/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Lightmap} from '../light/schema.js' */
/** @import {Glb} from './glb.js' */
/** @import * as Api from './index.js' */
import * as pc from 'playcanvas';

import {EXTENSION} from '../light/level_light.js';
import {containerOf, instantiate} from './container.js';
import {SceneColor} from './glass.js';
import {makeLamp} from './lamps.js';
import {Lighting} from './lighting.js';
import {makeSky} from './sky.js';

const FAR_PER_NEAR = 1e5;  // For a camera with no far plane. Sconce's near one is at least a 10,000th of the level.

/** @implements {Api.Level} index.d.ts documents it. */
export class Level {
    #light;
    #lighting;
    /** @type {Map<number, pc.Entity>} By the number of each one's node. */
    #entities;
    /** @type {Map<pc.Entity, unknown>} */
    #extras;
    /** @type {{destroy: () => void}[]} What is not the asset's. */
    #resources = [];

    /**
     * @param {pc.AppBase} app
     * @param {Glb} glb
     * @param {pc.Asset} asset
     * @param {LevelLight} light
     */
    constructor(app, glb, asset, light) {
        const {root, entities} = instantiate(asset, glb);
        this.#light = light;
        this.#entities = entities;
        this.#extras = new Map([...entities].map(([node, entity]) => [entity, glb.json.nodes[node].extras]));
        this.#lighting = new Lighting(app, light, root);
        this.root = root;
        this.asset = asset;
        this.json = glb.json;
        this.exposure = light.keys.exposure;
        this.switches = [...light.switches.byName].map(([name, {doors}]) => ({name, isDoor: doors.length > 0}));
        this.camera = this.#setUpCamera();
        this.sky = light.hasSky ? this.#addSky(app) : undefined;
        this.#setUpMaterials(app);
        this.#lightNodes();
        this.#followDoors();
        this.#followLamps();
        this.#playClips();
    }

    /** @type {Api.Level['extrasOf']} */
    extrasOf(entity) {
        return this.#extras.get(entity);
    }

    /** @type {Api.Level['set']} */
    set(name, value) {
        this.#light.switches.set(name, value);
    }

    /** @type {Api.Level['tint']} */
    tint(name, color) {
        this.#light.switches.tint(name, color);
    }

    /** @type {Api.Level['get']} */
    get(name) {
        return this.#light.switches.get(name);
    }

    /** @type {Api.Level['light']} */
    light(entity) {
        if (!(entity instanceof pc.Entity)) throw new TypeError('level.light takes an Entity');
        this.#lighting.addMover(entity);
    }

    /** @type {Api.Level['unlight']} */
    unlight(entity) {
        this.#lighting.removeMover(entity);
    }

    dispose() {
        this.#light.switches.unwatchAll();
        this.#lighting.destroy();
        for (const resource of this.#resources.splice(0)) resource.destroy();
        this.root.destroy();
        this.asset.unload();
        this.asset.registry?.remove(this.asset);
    }

    /** @param {number} node */
    #entityOf(node) {
        return /** @type {pc.Entity} */ (this.#entities.get(node));
    }

    #setUpCamera() {
        const node = this.#light.keys.camera, entity = /** @type {Api.Level['camera']} */ (this.#entityOf(node));
        const {znear, zfar = FAR_PER_NEAR * znear} = this.json.cameras[this.json.nodes[node].camera].perspective;
        Object.assign(entity.camera, {farClip: zfar, aspectRatioMode: pc.ASPECT_AUTO, clearColor: pc.Color.BLACK});
        return entity;
    }

    /** @param {pc.AppBase} app */
    #addSky(app) {
        const instance = makeSky(app.graphicsDevice, this.#light, this.#lighting.textures.of(this.#light.sky));
        const sky = new pc.Entity('sconce-sky', app);
        sky.addComponent('render', {meshInstances: [instance], castShadows: false});
        this.#resources.push(/** @type {pc.Material} */ (instance.material));
        this.root.addChild(sky);
        return sky;
    }

    /** @param {pc.AppBase} app */
    #setUpMaterials(app) {
        const materials = containerOf(this.asset).materials.map(({resource}) =>
            /** @type {pc.StandardMaterial} */ (resource));
        materials.forEach((material, i) => {
            const keys = this.json.materials?.[i]?.extensions?.[EXTENSION];
            // As a parameter, it goes along to a clone of the material.
            if (keys) material.setParameter(EXTENSION, keys);
        });
        if (materials.some((material) => material.useDynamicRefraction)) this.#resources.push(new SceneColor(app));
    }

    #lightNodes() {
        const {keys, pages, switches} = this.#light;
        /** @type {Map<pc.GraphNode | undefined, number>} */
        const movers = new Map(keys.movers.map(({node = -1}, i) => [this.#entities.get(node), i]));
        /** @type {Map<pc.GraphNode, pc.MeshInstance[]>} */
        const moving = new Map();
        for (const [node, entity] of this.#entities) {
            /** @type {Lightmap[]} */
            const lightmaps = this.json.nodes[node].extensions?.[EXTENSION]?.lightmaps ?? [];
            /** @type {pc.GraphNode | null} */
            let mover = entity;
            while (mover && !movers.has(mover)) mover = mover.parent;
            const owner = mover ?? entity;
            entity.render?.meshInstances.forEach((instance, i) => {
                const {page, rects} = lightmaps[i] ?? {};
                if (page !== undefined) this.#lighting.addBaked(instance, pages[page], rects);
                else moving.set(owner, [...moving.get(owner) ?? [], instance]);
            });
        }
        for (const [owner, instances] of moving) {
            const door = switches.doors[movers.get(owner) ?? -1];
            this.#lighting.addMover(/** @type {pc.Entity} */ (owner), instances, door);
        }
    }

    #followDoors() {
        const {keys, switches} = this.#light;
        keys.movers.forEach(({node = -1}, i) => {
            const door = switches.doors[i], leaf = this.#entities.get(node);
            if (!door || !leaf) return;
            const levelFromShut = leaf.getWorldTransform().clone();
            const parentFromLevel = (leaf.parent ?? this.root).getWorldTransform().clone().invert();
            // The scale of a mirrored leaf would spoil the rotation that is read from its matrix.
            const unscaled = new pc.Mat4().setTRS(pc.Vec3.ZERO, pc.Quat.IDENTITY, leaf.getLocalScale()).invert();
            switches.watch(() => door.openness, () => {
                const local = parentFromLevel.clone().mul(new pc.Mat4().set(door.motion)).mul(levelFromShut);
                leaf.setLocalPosition(local.getTranslation());
                leaf.setLocalRotation(new pc.Quat().setFromMat4(local.mul(unscaled)));
            });
        });
    }

    #followLamps() {
        const {keys, switches} = this.#light;
        keys.lights.forEach(({lamp}, i) => {
            if (!lamp) return;
            const setIntensity = makeLamp(this.#entityOf(lamp.node));
            setIntensity(lamp.intensity * switches.levels[i]);
            switches.watch(() => switches.levels[i], (level) => setIntensity(lamp.intensity * level));
        });
    }

    #playClips() {
        const clips = new Set(this.#light.keys.movers.flatMap(({animation}) => animation ?? []));
        if (clips.size === 0) return;
        const anim = /** @type {pc.AnimComponent} */ (this.root.addComponent('anim'));
        for (const clip of clips) {
            const track = /** @type {pc.AnimTrack} */ (containerOf(this.asset).animations[clip].resource);
            anim.addLayer(`${clip}`).assignAnimation('clip', track);
        }
        anim.update(0);
    }
}
