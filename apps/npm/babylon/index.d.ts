import type {AssetContainer} from '@babylonjs/core/assetContainer.js';
import type {FreeCamera} from '@babylonjs/core/Cameras/freeCamera.js';
import type {ISceneLoaderProgressEvent} from '@babylonjs/core/Loading/sceneLoader.js';
import type {Mesh} from '@babylonjs/core/Meshes/mesh.js';
import type {TransformNode} from '@babylonjs/core/Meshes/transformNode.js';
import type {Scene} from '@babylonjs/core/scene.js';

/** A file that `sconce bake` or `sconce export` wrote, with its light. */
export interface Level {
    /** Holds the file's nodes, the camera and the sky. It may be moved, turned and scaled evenly. */
    readonly root: TransformNode;
    /** The level's own view. It becomes the scene's active camera if there is none. */
    readonly camera: FreeCamera;
    /** Undefined if it is black. Set its `isVisible` to false to show a background of your own. */
    readonly sky: Mesh | undefined;
    /** A value for `scene.imageProcessingConfiguration.exposure`. */
    readonly exposure: number;
    /** All that the file brought. Of its `animationGroups`, those that the scene gave its objects are playing. */
    readonly container: AssetContainer;
    /** The names that `set` takes. */
    readonly switches: readonly {readonly name: string, readonly isDoor: boolean}[];

    /** Gives a door its openness, or a switchable light its level, from 0 to 1. Throws for any other name or value. */
    set(name: string, value: number): void;
    get(name: string): number;
    /** Multiplies the colour of a switchable light, emitter or sky by a linear red, green and blue, from 0 to 1. */
    tint(name: string, color: readonly number[]): void;

    /**
     * From now on, the probes light the node and the meshes below it wherever it goes, if their materials are PBR or
     * standard ones. Call it again after adding meshes to it, and call it for each clone or instance.
     */
    light(node: TransformNode): void;
    /** Undoes that, and frees what it took. So does disposing of the node. */
    unlight(node: TransformNode): void;

    /** Frees all that the level made, and all that is below `root`. Other nodes that it lit are left as they were. */
    dispose(): void;
}

export interface LoadOptions {
    onProgress?: (event: ISceneLoaderProgressEvent) => void;
}

/** Adds a level to a scene of either handedness, whose engine uses WebGL 2. Leaves image processing as it is. */
export function loadLevel(url: string | URL, scene: Scene, options?: LoadOptions): Promise<Level>;
