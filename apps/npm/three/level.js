/** @import {GLTF} from 'three/addons/loaders/GLTFLoader.js' */
/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Lightmap} from '../light/schema.js' */
/** @import * as Api from './index.js' */
import * as THREE from 'three';

import {EXTENSION} from '../light/level_light.js';
import {Lighting} from './lighting.js';
import {isMesh} from './mover.js';
import {makeSky} from './sky.js';

const ANISOTROPY = 8;  // As Sconce draws. Without it, floors are a blur.

/** @implements {Api.Level} index.d.ts documents it. */
export class Level {
    #light;
    #lighting;
    /** @type {Set<{dispose: () => void}>} What the file brought, as opposed to what has been added to it since. */
    #resources = new Set();

    /**
     * @param {GLTF} gltf
     * @param {THREE.Object3D[]} nodes One for each of the file's.
     * @param {LevelLight} light
     */
    constructor(gltf, nodes, light) {
        const {keys} = light;
        this.#light = light;
        this.gltf = gltf;
        this.root = gltf.scene;
        this.exposure = keys.exposure;
        this.switches = [...light.switches.byName].map(([name, {doors}]) => ({name, isDoor: doors.length > 0}));
        this.#lighting = new Lighting(light, this.root);
        this.root.updateMatrixWorld(true);
        this.camera = this.#cameraAt(nodes[keys.camera]);
        this.sky = light.hasSky ? this.#addSky() : undefined;
        for (const object of [this.root, ...nodes.filter(({parent}) => !parent)])
            object.traverse((each) => this.#own(each));
        this.#lightNodes(nodes);
        this.#followSwitches(nodes);
        this.mixer = new THREE.AnimationMixer(this.root);
        for (const {animation} of keys.movers) {
            if (animation !== undefined) this.mixer.clipAction(gltf.animations[animation]).play();
        }
        this.mixer.update(0);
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
    light(object) {
        if (!object?.isObject3D)
            throw new TypeError('level.light takes an Object3D, such as a mesh or the scene of a glTF');
        this.#lighting.addMover(object);
    }

    /** @type {Api.Level['unlight']} */
    unlight(object) {
        this.#lighting.removeMover(object);
    }

    dispose() {
        this.mixer.stopAllAction();
        this.mixer.uncacheRoot(this.root);
        this.root.removeFromParent();
        this.#lighting.dispose();
        for (const resource of this.#resources) resource.dispose();
        this.#resources.clear();
    }

    /** @param {THREE.Object3D} node Controls need a camera whose parents do not turn it. */
    #cameraAt(node) {
        const own = /** @type {THREE.PerspectiveCamera} */ (node.getObjectByProperty('isPerspectiveCamera', true));
        if (own.parent === this.root) return own;
        const camera = new THREE.PerspectiveCamera(own.fov, own.aspect, own.near, own.far);
        own.matrixWorld.decompose(camera.position, camera.quaternion, new THREE.Vector3());
        this.root.add(camera);
        return camera;
    }

    #addSky() {
        const sky = makeSky(this.#light, this.#lighting.textures.of(this.#light.sky));
        sky.onBeforeRender = (renderer, _scene, camera) => this.#lighting.prepare(renderer, camera);
        this.root.add(sky);
        return sky;
    }

    /** @param {THREE.Object3D} object */
    #own(object) {
        const {geometry, skeleton, material = []} = /** @type {THREE.SkinnedMesh} */ (object);
        const materials = [material].flat();
        const textures = materials.flatMap((each) => Object.values(each).filter((value) => value?.isTexture));
        for (const texture of textures) texture.anisotropy = Math.max(texture.anisotropy, ANISOTROPY);
        const hasBuffers = 'isInstancedMesh' in object || 'isLight' in object;
        for (const resource of [geometry, skeleton, hasBuffers && object, ...materials, ...textures]) {
            if (resource) this.#resources.add(resource);
        }
    }

    /** @param {THREE.Object3D[]} nodes */
    #lightNodes(nodes) {
        const {keys, pages, switches} = this.#light, isNode = new Set(nodes);
        /**
         * What three.js has made of a node's primitives, in order.
         * @type {(object: THREE.Object3D) => THREE.Object3D[]}
         */
        const primitivesOf = (object) => 'geometry' in object ? [object] :
            object.children.filter((child) => !isNode.has(child)).flatMap(primitivesOf);
        /** @type {Map<THREE.Object3D, THREE.Mesh[]>} */
        const moving = new Map();
        const movers = new Map(keys.movers.flatMap(({node}, i) => node === undefined ? [] : [[nodes[node], i]]));
        nodes.forEach((node, index) => {
            /** @type {Lightmap[]} */
            const lightmaps = this.gltf.parser.json.nodes[index].extensions?.[EXTENSION]?.lightmaps ?? [];
            /** @type {THREE.Object3D | null} */
            let mover = node;
            while (mover && !movers.has(mover)) mover = mover.parent;
            primitivesOf(node).forEach((mesh, i) => {
                const {page, rects} = lightmaps[i] ?? {};
                if (!isMesh(mesh)) return;
                if (page === undefined) return moving.set(mover ?? node, [...moving.get(mover ?? node) ?? [], mesh]);
                this.#lighting.addBaked(mesh, pages[page], rects);
                this.#resources.add(mesh.geometry);
            });
        });
        for (const [object, meshes] of moving)
            this.#lighting.addMover(object, meshes, switches.doors[movers.get(object) ?? -1]);
    }

    /** @param {THREE.Object3D[]} nodes */
    #followSwitches(nodes) {
        const {keys, switches} = this.#light, motion = new THREE.Matrix4();
        keys.movers.forEach(({node}, i) => {
            const door = switches.doors[i];
            if (!door || node === undefined) return;
            const leaf = nodes[node], levelFromShut = leaf.matrixWorld.clone();
            const parentFromLevel = (leaf.parent ?? this.root).matrixWorld.clone().invert();
            switches.watch(() => door.openness, () => {
                leaf.matrix.copy(parentFromLevel).multiply(motion.fromArray(door.motion)).multiply(levelFromShut);
                leaf.matrix.decompose(leaf.position, leaf.quaternion, leaf.scale);
            });
        });
        keys.lights.forEach(({lamp}, i) => {
            if (!lamp) return;
            const light = /** @type {THREE.Light} */ (nodes[lamp.node].getObjectByProperty('isLight', true));
            switches.watch(() => switches.levels[i], (level) => light.intensity = lamp.intensity * level);
        });
    }
}
