/** @import {Door} from '../light/door.js' */
/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Page} from '../light/page.js' */
/** @import {Material} from '../light/schema.js' */
import * as THREE from 'three';

import {LAMBERT, variantOf} from '../light/glsl.js';
import {EXTENSION, OBJECT_VECTORS, SAMPLERS} from '../light/level_light.js';
import {isMesh, Mover} from './mover.js';
import {addLight, RECT_ATTRIBUTE} from './shader.js';
import {Textures} from './textures.js';

/** @typedef {THREE.MeshStandardMaterial} LitMaterial Or Lambert, Phong or toon, as far as they are alike. */
/** @typedef {{page?: Page, rect?: number[], mover?: Mover}} Source What lights one mesh: a page or a mover. */
/** @typedef {Record<string, THREE.IUniform>} Uniforms */
/** @typedef {{lighting: Lighting, page: Page | undefined, undo: () => void}} Patch With no page, it reads probes. */

/** @type {WeakMap<THREE.Material, Patch>} */
const patches = new WeakMap();
/** @type {WeakMap<THREE.Object3D, Lighting>} A character may go on from one level to the next. */
const owners = new WeakMap();
const levelFromView = new THREE.Matrix4();

/** Lights meshes by one level. Their materials stay theirs, with hooks that are taken off again at the end. */
export class Lighting {
    textures = new Textures();
    #level;
    #root;
    /** @type {Map<THREE.Mesh, Source & {unhook: () => void}>} */
    #sources = new Map();
    /** @type {Set<THREE.Material>} */
    #patched = new Set();
    /**
     * For a material that is lit in several ways.
     * @type {Map<THREE.Material, Map<Page | undefined, THREE.Material>>}
     */
    #copies = new Map();
    #levelFromWorld = new THREE.Matrix4();
    /** @type {{frame: number, version?: number, camera?: THREE.Camera, material?: THREE.Material}} Of the last draw. */
    #last = {frame: -1};

    /**
     * @param {LevelLight} level
     * @param {THREE.Object3D} root
     */
    constructor(level, root) {
        this.#level = level;
        this.#root = root;
    }

    /** @type {(mesh: THREE.Mesh, page: Page, rects?: number[][]) => void} */
    addBaked(mesh, page, rects) {
        if (rects && 'isInstancedMesh' in mesh) {
            // Other nodes may have the same geometry, in other rectangles.
            const shared = mesh.geometry, own = mesh.geometry = new THREE.BufferGeometry().setIndex(shared.index);
            Object.assign(own, {name: shared.name, userData: shared.userData, attributes: {...shared.attributes}});
            own.setAttribute(RECT_ATTRIBUTE, new THREE.InstancedBufferAttribute(new Float32Array(rects.flat()), 4));
        }
        this.#add(mesh, {page, rect: 'isInstancedMesh' in mesh ? undefined : rects?.[0]});
    }

    /**
     * Lights these meshes together, or else all that the object has.
     * @type {(object: THREE.Object3D, meshes?: THREE.Mesh[], door?: Door) => void}
     */
    addMover(object, meshes = meshesOf(object), door = undefined) {
        for (const owner of new Set(meshes.map((mesh) => owners.get(mesh)))) {
            if (owner !== this) owner?.removeMover(object);
        }
        const mover = new Mover(object, this.#level, door);
        for (const mesh of meshes) this.#add(mesh, {mover});
    }

    /**
     * Those of its meshes that the probes light get their materials back as they were.
     * @param {THREE.Object3D} object
     */
    removeMover(object) {
        for (const mesh of meshesOf(object)) {
            if (!this.#sources.get(mesh)?.page) this.#remove(mesh);
        }
        const inUse = new Set([...this.#sources.keys()].flatMap((mesh) => mesh.material));
        for (const material of this.#patched) {
            if (!inUse.has(material)) patches.get(material)?.undo();
        }
    }

    dispose() {
        for (const mesh of this.#sources.keys()) this.#remove(mesh);
        for (const material of this.#patched) patches.get(material)?.undo();
        for (const copies of this.#copies.values()) copies.forEach((copy) => copy.dispose());
        this.#copies.clear();
        this.textures.dispose();
    }

    /** @type {(mesh: THREE.Mesh, source: Source) => void} */
    #add(mesh, source) {
        this.#remove(mesh);
        // A material that the mesh is given later, such as a clone of its own, is lit as it is first drawn.
        const unhook = hook(mesh, 'onBeforeRender', (own) => function(...parameters) {
            own.apply(mesh, parameters);
            lightMaterials();
        });
        const lightMaterials = () => {
            const lit = (/** @type {THREE.Material} */ material) => this.#materialFor(material, source.page);
            if (!Array.isArray(mesh.material)) mesh.material = lit(mesh.material);
            else mesh.material.forEach((material, i, all) => all[i] = lit(material));
        };
        owners.set(mesh, this);
        this.#sources.set(mesh, {...source, unhook});
        lightMaterials();
    }

    /** @param {THREE.Mesh} mesh */
    #remove(mesh) {
        const source = this.#sources.get(mesh);
        if (!source) return;
        this.#sources.delete(mesh);
        owners.delete(mesh);
        source.unhook();
        if (source.mover) this.textures.release(source.mover.volume.picture);
        for (const [original, copies] of this.#copies) {
            const restored = (/** @type {THREE.Material} */ material) =>
                copies.get(source.page) === material ? original : material;
            mesh.material = Array.isArray(mesh.material) ? mesh.material.map(restored) : restored(mesh.material);
        }
    }

    /** @type {(material: THREE.Material, page: Page | undefined) => THREE.Material} */
    #materialFor(material, page) {
        const patch = patches.get(material);
        if (patch ? patch.lighting === this && patch.page === page : !canBeLit(material)) return material;
        if (!patch) return this.#patch(/** @type {LitMaterial} */ (material), page);
        const copies = this.#copies.get(material) ?? new Map();
        this.#copies.set(material, copies);
        if (!copies.has(page)) copies.set(page, material.clone());
        return this.#materialFor(copies.get(page), page);
    }

    /** @type {(material: LitMaterial, page: Page | undefined) => LitMaterial} */
    #patch(material, page) {
        const level = this.#level, textures = this.textures, isPbr = 'isMeshStandardMaterial' in material;
        /** @type {Material | undefined} */
        const keys = isPbr ? material.userData[EXTENSION] : LAMBERT;
        const variant = variantOf(!page ? 'probes' : page.direction ? 'directional' : 'lightmap', keys);
        /** @type {Uniforms} */
        const uniforms = {
            sconceLevel: {value: level.uniforms},
            sconceObject: {value: new Float32Array(4 * OBJECT_VECTORS)},
            ...Object.fromEntries(SAMPLERS.map((name) => [name, {value: null}])),
        };
        const key = `${material.customProgramCacheKey()} ${this.#root.uuid} ${JSON.stringify(variant)}`;
        const {lightMap, lightMapIntensity} = material;
        // With these, three.js gives the shader the lightmap's UVs, and a copy of the material keeps its light.
        material.lightMap = page ? textures.of(page.light) : null;
        material.lightMapIntensity = Math.PI * (page?.light.unit ?? 1);

        const unhooks = [
            hook(material, 'customProgramCacheKey', () => () => key),
            hook(material, 'onBeforeCompile', (own) => (shader, renderer) => {
                own.call(material, shader, renderer);
                Object.assign(shader.uniforms, uniforms);
                addLight(shader, level, variant);
            }),
            hook(material, 'onBeforeRender', (own) => (...parameters) => {
                own.apply(material, parameters);
                const [renderer, , camera, , mesh] = parameters;
                this.prepare(renderer, camera);
                this.#bind(uniforms, /** @type {THREE.Mesh} */ (mesh), page, keys);
                // three.js uploads a material's uniforms only when it, or its program, differs from the last one's.
                if (this.#last.material === material) renderer.state.useProgram(/** @type {never} */ (null));
                this.#last.material = material;
            }),
        ];
        const undo = () => {
            for (const unhook of unhooks) unhook();
            Object.assign(material, {lightMap, lightMapIntensity});
            material.dispose();
            patches.delete(material);
            this.#patched.delete(material);
        };
        patches.set(material, {lighting: this, page, undo});
        this.#patched.add(material);
        material.dispose();  // This frees only its programs, which three.js would otherwise go on using.
        return material;
    }

    /** @type {(renderer: THREE.WebGLRenderer, camera: THREE.Camera) => void} Once for each view of a frame. */
    prepare(renderer, camera) {
        const {frame} = renderer.info.render;
        if (this.#last.frame === frame && this.#last.camera === camera &&
            this.#last.version === this.#level.switches.version) return;
        this.#last = {frame, camera, version: this.#level.switches.version};
        this.#level.update();
        this.#levelFromWorld.copy(this.#root.matrixWorld).invert();
        levelFromView.copy(camera.matrixWorldInverse).invert().premultiply(this.#levelFromWorld);
        levelFromView.toArray(this.#level.uniforms);
    }

    /** @type {(uniforms: Uniforms, mesh: THREE.Mesh, page: Page | undefined, keys?: Material) => void} */
    #bind(uniforms, mesh, page, keys) {
        // A mesh that shares a moving one's material, as a clone does, is lit too.
        if (!page && !this.#sources.has(mesh)) this.addMover(mesh, [mesh]);
        const {mover, rect} = this.#sources.get(mesh) ?? {}, source = page ?? mover?.volume;
        if (!source) return;
        mover?.follow(this.#last.frame, this.#levelFromWorld, (other) => this.#sources.get(other)?.mover === mover);
        this.#level.writeObject(uniforms.sconceObject.value, source, {rect, material: keys});
        for (const [name, picture] of Object.entries(this.#level.picturesFor(source)))
            uniforms[name].value = picture ? this.textures.of(picture) : null;
    }
}

/** @param {THREE.Object3D} object */
function meshesOf(object) {
    /** @type {THREE.Mesh[]} */
    const meshes = [];
    object.traverse((each) => isMesh(each) && meshes.push(each));
    return meshes;
}

/** @param {THREE.Material} material */
function canBeLit(material) {
    return ['Standard', 'Lambert', 'Phong', 'Toon'].some((kind) => `isMesh${kind}Material` in material);
}

/**
 * Replaces a method of one object, and returns what puts it back.
 * @template {object} Owner
 * @template {keyof Owner} Name
 * @param {Owner} owner
 * @param {Name} name
 * @param {(own: Owner[Name]) => Owner[Name]} wrap
 */
function hook(owner, name, wrap) {
    const own = owner[name], wasInherited = !Object.hasOwn(owner, name), wrapped = owner[name] = wrap(own);
    return () => {
        if (owner[name] !== wrapped) return;
        if (wasInherited) delete owner[name]; else owner[name] = own;
    };
}
