/** @import {Camera} from '@babylonjs/core/Cameras/camera.js' */
/** @import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js' */
/** @import {Scene} from '@babylonjs/core/scene.js' */
/** @import {TransmissionHelper} from '@babylonjs/loaders/glTF/2.0/Extensions/transmissionHelper.js' */
/** @import {IGLTF, INode} from '@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js' */
/** @import {Lightmap} from '../light/schema.js' */
/** @import {LevelFile} from './file.js' */
/** @import * as Api from './index.js' */
import '@babylonjs/core/Animations/animatable.js';

import {FreeCamera} from '@babylonjs/core/Cameras/freeCamera.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {Matrix, Quaternion, Vector3} from '@babylonjs/core/Maths/math.vector.js';
import {TransformNode} from '@babylonjs/core/Meshes/transformNode.js';

import {EXTENSION} from '../light/level_light.js';
import {Lighting} from './lighting.js';
import {makeSky} from './sky.js';

const ANISOTROPY = 8;   // As Sconce draws. Without it, floors are a blur.
const MOST_LIGHTS = 9;  // Each takes one of the 12 uniform blocks that WebGL 2 promises, and a material takes three.

/** @implements {Api.Level} index.d.ts documents it. */
export class Level {
    #light;
    #lighting;

    /** @param {LevelFile} file */
    constructor({container, gltf, light}) {
        const {keys} = light, {nodes = [], cameras = [], animations = []} = gltf;
        // Babylon's root of the file mirrors it for a left-handed scene, so the one that the user moves is above that.
        const space = /** @type {TransformNode} */ (container.rootNodes[0]);
        this.#light = light;
        this.#lighting = new Lighting(light, space);
        this.container = container;
        this.exposure = keys.exposure;
        this.switches = [...light.switches.byName].map(([name, {doors}]) => ({name, isDoor: doors.length > 0}));
        container.addAllToScene();
        this.root = space.parent = new TransformNode('level', container.scene);
        this.camera = this.#cameraLike(cameras[nodes[keys.camera].camera ?? 0]._babylonCamera);
        this.sky = light.hasSky ? makeSky(this.#lighting, this.root) : undefined;
        this.#prepareMaterials(gltf);
        this.#lightNodes(nodes);
        this.#followSwitches(nodes, space);
        for (const {animation} of keys.movers) {
            if (animation !== undefined) animations[animation]._babylonAnimationGroup?.start(true).goToFrame(0);
        }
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
    light(node) {
        if (!(node instanceof TransformNode))
            throw new TypeError('level.light takes a mesh or a TransformNode, such as the first mesh of an import');
        this.#lighting.addMover(node);
    }

    /** @type {Api.Level['unlight']} */
    unlight(node) {
        this.#lighting.removeMover(node);
    }

    dispose() {
        this.#lighting.dispose();
        this.container.dispose();
        this.root.dispose();
        releaseGlassTarget(this.container.scene);
    }

    /** @param {Camera} [own] The file's has mirrored parents, which controls do not expect. */
    #cameraLike(own) {
        const camera = new FreeCamera('level camera', Vector3.Zero(), this.container.scene), turn = new Quaternion();
        camera.parent = this.root;
        camera.updateUpVectorFromRotation = true;
        if (!own) return camera;
        own.parent?.computeWorldMatrix(true);
        own.getViewMatrix(true).clone().invert().decompose(undefined, turn, camera.position);
        turn.toEulerAnglesToRef(camera.rotation);
        return Object.assign(camera, {fov: own.fov, minZ: own.minZ, maxZ: own.maxZ || camera.maxZ});
    }

    /** @param {IGLTF} gltf */
    #prepareMaterials({materials = []}) {
        const {textures, scene} = this.container, lightCount = Math.min(scene.lights.length, MOST_LIGHTS);
        for (const texture of textures) texture.anisotropicFilteringLevel = ANISOTROPY;
        for (const material of this.container.materials.filter((each) => each instanceof PBRMaterial)) {
            material.maxSimultaneousLights = Math.max(material.maxSimultaneousLights, lightCount);
            // Or what a floor mirrors at a grazing angle would not be taken from its diffuse light.
            material.brdf.useLegacySpecularEnergyConservation = false;
        }
        // It goes in `metadata`, so that a clone of the material keeps it.
        for (const {extensions, _data: made = {}} of materials.filter((each) => each.extensions?.[EXTENSION])) {
            for (const {babylonMaterial} of Object.values(made))
                babylonMaterial.metadata = {...babylonMaterial.metadata, [EXTENSION]: extensions?.[EXTENSION]};
        }
    }

    /** @param {INode[]} nodes */
    #lightNodes(nodes) {
        const {keys, pages, switches} = this.#light;
        const movers = new Map(keys.movers.flatMap(({node}, i) => node === undefined ? [] : [[nodes[node], i]]));
        /** @type {Map<INode, AbstractMesh[]>} */
        const moving = new Map();
        for (const node of nodes) {
            /** @type {Lightmap[]} */
            const lightmaps = node.extensions?.[EXTENSION]?.lightmaps ?? [];
            /** @type {INode | undefined} */
            let mover = node;
            while (mover && !movers.has(mover)) mover = mover.parent;
            node._primitiveBabylonMeshes?.forEach((mesh, i) => {
                const {page, rects} = lightmaps[i] ?? {};
                if (page === undefined) moving.set(mover ?? node, [...moving.get(mover ?? node) ?? [], mesh]);
                else this.#lighting.addBaked(mesh, pages[page], rects);
            });
        }
        for (const [node, meshes] of moving)
            this.#lighting.addMover(madeOf(node), meshes, switches.doors[movers.get(node) ?? -1]);
    }

    /** @type {(nodes: INode[], space: TransformNode) => void} */
    #followSwitches(nodes, space) {
        const {keys, switches} = this.#light, levelFromWorld = Matrix.Invert(space.computeWorldMatrix(true));
        keys.movers.forEach(({node}, i) => {
            const door = switches.doors[i];
            if (!door || node === undefined) return;
            const leaf = madeOf(nodes[node]), levelFromShut = leaf.computeWorldMatrix(true).multiply(levelFromWorld);
            const parentFromLevel = (leaf.parent ?? space).computeWorldMatrix(true).multiply(levelFromWorld).invert();
            switches.watch(() => door.openness, () => {
                levelFromShut.multiply(Matrix.FromArray(door.motion)).multiply(parentFromLevel)
                    .decomposeToTransformNode(leaf);
            });
        });
        keys.lights.forEach(({lamp}, i) => {
            const light = lamp && this.container.lights.find(({parent}) => parent === madeOf(nodes[lamp.node]));
            if (!lamp || !light) return;
            switches.watch(() => switches.levels[i], (level) => light.intensity = lamp.intensity * level);
        });
    }
}

/** @param {INode} node One of the file's scene. */
function madeOf(node) {
    return /** @type {TransformNode} */ (node._babylonTransformNode);
}

/** @param {Scene & {_transmissionHelper?: TransmissionHelper}} scene The loader gives it one for all of its glass. */
function releaseGlassTarget({_transmissionHelper: helper, materials}) {
    const target = helper?.getOpaqueTarget();
    if (target && !materials.some((material) => material.hasTexture(target))) helper?.dispose();
}
