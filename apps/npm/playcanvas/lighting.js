/** @import {Door} from '../light/door.js' */
/** @import {Variant} from '../light/glsl.js' */
/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Page} from '../light/page.js' */
import * as pc from 'playcanvas';

import {OBJECT_VECTORS, SAMPLERS} from '../light/level_light.js';
import {giveRects} from './copies.js';
import {Mover} from './mover.js';
import {addLight, keysOf} from './shader.js';
import {Textures} from './textures.js';
import {Variants} from './variants.js';

/** @typedef {{page?: Page, rect?: number[], mover?: Mover}} Source A page or a mover. */

const LEVEL = 'sconceLevel[0]', OBJECT = 'sconceObject[0]';

/** @type {WeakMap<pc.MeshInstance, Lighting>} A character may go on from one level to the next. */
const owners = new WeakMap();

/** Lights mesh instances by one level. Their materials stay as they are, and may be shared, cloned or replaced. */
export class Lighting {
    #device;
    #level;
    #root;
    /** @type {Map<pc.MeshInstance, Source & {restore: () => void}>} */
    #sources = new Map();
    /** @type {Map<Mover, pc.EventHandle>} Each listens for the end of its entity. */
    #movers = new Map();
    #variants;
    #listener;
    #levelFromWorld = new pc.Mat4();
    #frame = 0;

    /**
     * @param {pc.AppBase} app
     * @param {LevelLight} level
     * @param {pc.Entity} root
     */
    constructor(app, level, root) {
        const device = this.#device = app.graphicsDevice;
        const lit = (/** @type {Variant['light']} */ light) =>
            new Variants((options, material) => addLight(options, material, {device, level, light}));
        this.#level = level;
        this.#root = root;
        this.#variants = {probes: lit('probes'), lightmap: lit('lightmap'), directional: lit('directional')};
        this.#listener = app.on('prerender', () => this.#prepare());
        this.textures = new Textures(device);
    }

    /** @type {(instance: pc.MeshInstance, page: Page, rects?: number[][]) => void} */
    addBaked(instance, page, rects) {
        if (rects && instance.instancingData) giveRects(this.#device, instance, rects);
        this.#add(instance, {page, rect: instance.instancingData ? undefined : rects?.[0]});
    }

    /**
     * Lights these mesh instances together, or else all that the entity has.
     * @type {(entity: pc.Entity, instances?: pc.MeshInstance[], door?: Door) => void}
     */
    addMover(entity, instances = instancesOf(entity), door = undefined) {
        if (instances.length === 0) return;
        const mover = new Mover(entity, this.#level, door);
        this.#movers.set(mover, entity.once('destroy', () => mover.instances.forEach((each) => this.#remove(each))));
        for (const instance of instances) this.#add(instance, {mover});
    }

    /** @param {pc.Entity} entity */
    removeMover(entity) {
        for (const instance of instancesOf(entity)) {
            if (this.#sources.get(instance)?.mover) this.#remove(instance);
        }
    }

    destroy() {
        this.#listener.off();
        for (const instance of this.#sources.keys()) this.#remove(instance);
        this.textures.destroy();
    }

    /** @type {(instance: pc.MeshInstance, source: Source) => void} */
    #add(instance, source) {
        const owner = owners.get(instance), {page} = source, object = new Float32Array(4 * OBJECT_VECTORS);
        if (owner) owner.#remove(instance);
        const variants = this.#variants[!page ? 'probes' : page.direction ? 'directional' : 'lightmap'];
        const restore = variants.giveTo(instance, () => this.#bind(instance, source, object));
        instance.setParameter(LEVEL, this.#level.uniforms);
        instance.setParameter(OBJECT, object);
        // A shadow pass fails if a parameter first appears in the middle of a draw.
        for (const name of SAMPLERS) instance.setParameter(name, /** @type {never} */ (null));
        source.mover?.instances.add(instance);
        this.#sources.set(instance, {...source, restore});
        owners.set(instance, this);
    }

    /** @param {pc.MeshInstance} instance */
    #remove(instance) {
        const {restore, mover} = /** @type {Source & {restore: () => void}} */ (this.#sources.get(instance));
        restore();
        for (const name of [LEVEL, OBJECT, ...SAMPLERS]) instance.deleteParameter(name);
        this.#sources.delete(instance);
        owners.delete(instance);
        mover?.instances.delete(instance);
        if (!mover || mover.instances.size > 0) return;
        this.textures.release(mover.volume.picture);
        this.#movers.get(mover)?.off();
        this.#movers.delete(mover);
    }

    /** Once in a frame. PlayCanvas's shaders work in the world's space. */
    #prepare() {
        ++this.#frame;
        this.#level.update();
        this.#level.uniforms.set(this.#levelFromWorld.invert(this.#root.getWorldTransform()).data);
    }

    /** @type {(instance: pc.MeshInstance, source: Source, object: Float32Array) => void} */
    #bind(instance, {page, rect, mover}, object) {
        const source = page ?? /** @type {Mover} */ (mover).volume;
        mover?.follow(this.#frame, this.#levelFromWorld);
        this.#level.writeObject(object, source, {rect, material: keysOf(instance.material)});
        for (const [name, picture] of Object.entries(this.#level.picturesFor(source))) {
            if (picture) instance.setParameter(name, this.textures.of(picture));
        }
    }
}

/** @param {pc.Entity} entity */
function instancesOf(entity) {
    const components = [...entity.findComponents('render'), ...entity.findComponents('model')];
    return components.flatMap((each) => /** @type {pc.RenderComponent} */ (each).meshInstances ?? []);
}
