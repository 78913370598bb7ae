// What bindings.cpp and streaming.cpp give. Their functions throw an `Error` whose message is for the visitor.

/** A level's files, by their names within its baked folder. */
export type Files = Map<string, Uint8Array>;

export interface Input {
    seconds: number;
    /** By `KeyboardEvent.code`. */
    held: Set<string>;
    wentDown: Set<string>;
    /** How far a mouse or a finger turned the view, right and down. */
    look: [number, number];
    wheel: number;
    /** From -1 to 1, right and back. */
    stick: [number, number];
}

export interface Camera {
    eye: number[];
    at: number[];
    up: number[];
    /** Vertical, in degrees. An upright screen widens it, unless it is exact. */
    fov: number;
    exactFov: boolean;
}

export interface Switch {
    name: string;
    isDoor: boolean;
    /** From 0 to 1. A door may still be on its way there. */
    value: number;
}

export interface Settings {
    lowDetail: boolean;
    msaa: number | undefined;
    anisotropy: number | undefined;
    /** The render scale, if it is not to follow the frame rate. */
    scale: number | undefined;
}

/** Matrices are in the space of the headset's room, whose floor is at 0. */
export interface HeadsetFrame {
    seconds: number;
    head: Float32Array;
    /** In degrees, to the right. */
    turn: number;
    pointers: {pose: Float32Array, selects: boolean}[];
    /** An index into `Runtime.GL.framebuffers`, or 0 for the canvas. */
    framebuffer: number;
    eyes: {view: Float32Array, projection: Float32Array, corner: number[], size: number[]}[];
}

export interface Player {
    update(input: Input): void;
    /** From [0, 0] at the view's top left to [1, 1]. Returns whether a door or a floor is there. */
    tap(place: number[]): boolean;
    skip(seconds: number): void;
    pause(): void;
    resize(width: number, height: number): void;
    /** Before the first frame in each context. */
    prepare(): void;
    /** Whether a frame would differ from the last. */
    isStale(): boolean;
    /** Draws if it would, and returns whether it did. `seconds` is the true time since the last call. */
    draw(seconds: number): boolean;
    drawInHeadset(frame: HeadsetFrame): void;
    leaveHeadset(): void;
    /** Where the visitor is, or is gliding to. */
    camera(): Camera;
    lookFrom(camera: Camera): void;
    /** Ends a glide. */
    arrive(): void;
    walking(): boolean;
    setWalking(walks: boolean): void;
    /** What the visitor has yet to be told, or nothing. */
    takeNotice(): string;
    viewpoints(): {name: string, camera: Camera}[];
    switches(): Switch[];
    turn(name: string, on: boolean): void;
    set(name: string, value: number): void;
    forgetContext(): void;
    /** Frees it. */
    delete(): void;
}

export interface TextureSupport {
    s3tc: boolean;
    s3tcSrgb: boolean;
    rgtc: boolean;
    astc: boolean;
    etc2: boolean;
}

export interface Runtime {
    /** Emscripten's own table of WebGL's objects. */
    GL: {framebuffers: (WebGLFramebuffer | null)[], getNewId(table: unknown[]): number};
    /** With depth, a renderer without MSAA draws straight into the canvas. */
    openContext(canvasSelector: string, withDepth: boolean): void;
    /** Needs only the manifest. */
    filesToLoad(files: Files): string[];
    /** Empties `files`. */
    load(files: Files, settings: Settings): Player;
    /** Of the context that is open. */
    textureSupport(): TextureSupport;
    /** Makes a baked folder's file of as much of a site's packed file as has come. It needs no context. */
    unpack(name: string, packed: Uint8Array, support: TextureSupport): Uint8Array;
    /** Replaces the texture of that file name. */
    refine(player: Player, name: string, file: Uint8Array): void;
}

export default function startRuntime(options: {wasmBinary: Uint8Array}): Promise<Runtime>;
