import type {AnimationMixer, Group, LoadingManager, Mesh, Object3D, PerspectiveCamera, WebGLRenderer} from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

/** A file that `sconce bake` or `sconce export` wrote, with its light. */
export interface Level {
    /** The file's scene, with the sky. It may be moved, turned and scaled evenly. */
    readonly root: Group;
    /** The level's own view, inside `root`. */
    readonly camera: PerspectiveCamera;
    /** Undefined if it is black. Set its `visible` to false to show a background of your own. */
    readonly sky: Mesh | undefined;
    /** A value for `renderer.toneMappingExposure`. */
    readonly exposure: number;
    /** Plays the clips that the scene gave its objects, as far as you call `mixer.update(seconds)`. */
    readonly mixer: AnimationMixer;
    /** All that GLTFLoader gave, such as `animations` and `cameras`. */
    readonly gltf: GLTF;
    /** The names that `set` takes. */
    readonly switches: readonly {readonly name: string, readonly isDoor: boolean}[];

    /** Gives a door its openness, or a switchable light its level, from 0 to 1. Throws for any other name or value. */
    set(name: string, value: number): void;
    get(name: string): number;
    /** Multiplies the colour of a switchable light, emitter or sky by a linear red, green and blue, from 0 to 1. */
    tint(name: string, color: readonly number[]): void;

    /** From now on, the probes light the object's meshes wherever it goes. Call it again after adding meshes to it. */
    light(object: Object3D): void;
    /** Undoes that, and frees what it took. Call it before you throw the object away. */
    unlight(object: Object3D): void;

    /** Takes `root` out of its scene, frees all that the level made, and leaves what it lit as that was. */
    dispose(): void;
}

export interface LoadOptions {
    manager?: LoadingManager;
    onProgress?: (event: ProgressEvent) => void;
}

/** That of three.js, or one that another package has made of it. */
export interface AnyGltfLoader {
    register(plugin: never): unknown;
    setMeshoptDecoder(decoder: never): unknown;
}

/** Leaves the renderer as it is, with its tone mapping and exposure. The camera takes its aspect. */
export function loadLevel(url: string | URL, renderer: WebGLRenderer, options?: LoadOptions): Promise<Level>;

/** Gives a GLTFLoader Sconce's plug-in and the meshopt decoder, and returns it. Other files load as before. */
export function withSconce<Loader extends AnyGltfLoader>(loader: Loader): Loader;

/** The level in what such a loader gave. Throws if the file has none. */
export function levelOf(gltf: {parser: unknown}): Level;
