import type {AppBase, Asset, CameraComponent, Entity} from 'playcanvas';

/** A file that `sconce bake` or `sconce export` wrote, with its light. */
export interface Level {
    /**
     * The file's scene, with the sky. It may be moved, turned and scaled evenly. If the scene gave its objects clips,
     * `root.anim` plays them.
     */
    readonly root: Entity;
    /** The level's own view, inside `root`. Its camera component draws nothing until you enable it. */
    readonly camera: Entity & {readonly camera: CameraComponent};
    /** Undefined if it is black. Set its `enabled` to false to show a sky of your own. */
    readonly sky: Entity | undefined;
    /** A value for `app.scene.exposure`. */
    readonly exposure: number;
    /** The container, whose resource has the file's `materials`, `animations` and so on. */
    readonly asset: Asset;
    /** The file's JSON, for the `extras` and extensions that PlayCanvas drops. */
    readonly json: Record<string, any>;
    /** The names that `set` takes. */
    readonly switches: readonly {readonly name: string, readonly isDoor: boolean}[];

    /** The `extras` of the node that one of the level's entities was made from. */
    extrasOf(entity: Entity): any;

    /** Gives a door its openness, or a switchable light its level, from 0 to 1. Throws for any other name or value. */
    set(name: string, value: number): void;
    get(name: string): number;
    /** Multiplies the colour of a switchable light, emitter or sky by a linear red, green and blue, from 0 to 1. */
    tint(name: string, color: readonly number[]): void;

    /** From now on, the probes light the entity's meshes wherever it goes. Call it again after adding meshes to it. */
    light(entity: Entity): void;
    /** Undoes that, and frees what it took. So does destroying the entity. */
    unlight(entity: Entity): void;

    /** Destroys `root` with all below it, unloads the asset, and leaves the other entities that it lit as they were. */
    dispose(): void;
}

export interface LoadOptions {
    /** In bytes. The total is 0 if the server does not say. */
    onProgress?: (loaded: number, total: number) => void;
}

/** Needs a WebGL 2 device. Leaves the scene as it is, with its exposure. */
export function loadLevel(url: string | URL, app: AppBase, options?: LoadOptions): Promise<Level>;
