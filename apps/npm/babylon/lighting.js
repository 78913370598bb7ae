/** @import {Effect} from '@babylonjs/core/Materials/effect.js' */
/** @import {TransformNode} from '@babylonjs/core/Meshes/transformNode.js' */
/** @import {Door} from '../light/door.js' */
/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Page} from '../light/page.js' */
/** @import {Picture} from '../light/picture.js' */
/** @import {Source} from './plugin.js' */
import {Matrix} from '@babylonjs/core/Maths/math.vector.js';
import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js';

import {drawAloneUnless, giveRects, sourceMeshOf} from './instances.js';
import {Mover} from './mover.js';
import {addPlugin, sources} from './plugin.js';
import {Textures} from './textures.js';

const matrix = new Matrix();

/** Says which meshes one level lights, and how. */
export class Lighting {
    /** The matrix to the level's space, as of the last `prepare`. */
    levelFromWorld = new Matrix();
    #space;
    /** @type {Map<AbstractMesh, () => void>} With what undoes it for each. */
    #lit = new Map();
    #renderId = -1;

    /**
     * @param {LevelLight} level
     * @param {TransformNode} space Its own space is the level's.
     */
    constructor(level, space) {
        this.level = level;
        this.textures = new Textures(space.getScene());
        this.#space = space;
    }

    /** @type {(mesh: AbstractMesh, page: Page, rects?: number[][]) => void} */
    addBaked(mesh, page, rects) {
        if (rects) giveRects(mesh, rects);
        this.#add(mesh, {lighting: this, light: page, rect: rects?.[0]});
    }

    /**
     * Lights these meshes together, or else all that the node has.
     * @type {(node: TransformNode, meshes?: AbstractMesh[], door?: Door) => void}
     */
    addMover(node, meshes = meshesOf(node), door = undefined) {
        const mover = new Mover(node, this.level, door);
        for (const mesh of meshes) this.#add(mesh, {lighting: this, light: mover.volume, mover});
    }

    /** @param {TransformNode} node */
    removeMover(node) {
        for (const mesh of meshesOf(node)) {
            if (sources.get(mesh)?.mover) this.#lit.get(mesh)?.();
        }
    }

    dispose() {
        for (const undo of this.#lit.values()) undo();
        this.textures.dispose();
    }

    /** Catches up with the switches, and once in each pass with the level's place. */
    prepare() {
        const scene = this.#space.getScene(), {x, y, z} = scene.floatingOriginOffset;
        this.level.update();
        if (this.#renderId === scene.getRenderId()) return;
        this.#renderId = scene.getRenderId();
        this.#space.computeWorldMatrix().invertToRef(this.levelFromWorld);
        Matrix.TranslationToRef(x, y, z, matrix).multiplyToArray(this.levelFromWorld, this.level.uniforms, 0);
    }

    /** @type {(effect: Effect, pictures: Record<string, Picture | undefined>) => void} After `prepare`. */
    bind(effect, pictures) {
        effect.setFloatArray4('sconceLevel', this.level.uniforms);
        for (const [name, picture] of Object.entries(pictures)) {
            if (picture) this.textures.bind(effect, name, picture);
        }
    }

    /** @type {(mesh: AbstractMesh, source: Source) => void} */
    #add(mesh, source) {
        // A character may go on from one level to the next.
        const before = sources.get(mesh)?.lighting;
        if (before) before.#lit.get(mesh)?.();
        const {light, mover} = source, drawn = sourceMeshOf(mesh);
        const addPlugins = () => drawn.subMeshes?.forEach((subMesh) => addPlugin(subMesh.getMaterial()));
        const rejoin = drawAloneUnless(mesh, () => !mover && sources.get(drawn)?.light === light);
        const undo = () => {
            for (const observer of observers) observer.remove(true);
            rejoin();
            sources.delete(mesh);
            this.#lit.delete(mesh);
            mover?.meshes.delete(mesh);
            if (mover?.meshes.size === 0) this.textures.release(mover.volume.picture);
            mesh.resetDrawCache();
        };
        const observers = [drawn.onMaterialChangedObservable.add(addPlugins), mesh.onDisposeObservable.add(undo)];
        sources.set(mesh, source);
        this.#lit.set(mesh, undo);
        mover?.meshes.add(mesh);
        for (const picture of Object.values(this.level.picturesFor(light))) {
            if (picture) this.textures.add(picture);
        }
        addPlugins();
        mesh.resetDrawCache();
    }
}

/** @param {TransformNode} node */
function meshesOf(node) {
    return [node, ...node.getChildMeshes()].filter((each) => each instanceof AbstractMesh);
}
