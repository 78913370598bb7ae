// What bindings.cpp gives. Its functions throw an `Error` whose message is for the visitor.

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
    /** Places in the view, from [0, 0] at the top left to [1, 1]. */
    taps: [number, number][];
}

export interface Camera {
    eye: number[];
    at: number[];
    fov: number;
}

export interface Switch {
    name: string;
    isDoor: boolean;
    on: boolean;
}

export interface Settings {
    lowDetail: boolean;
    msaa: number | undefined;
    anisotropy: number | undefined;
}

export interface Player {
    update(input: Input): void;
    draw(width: number, height: number): void;
    skip(seconds: number): void;
    pause(): void;
    camera(): Camera;
    lookFrom(camera: Camera): void;
    walking(): boolean;
    /** What the last update has to tell the visitor, or nothing. */
    notice(): string;
    switches(): Switch[];
    turn(name: string, on: boolean): void;
    set(name: string, value: number): void;
    forgetContext(): void;
    /** Frees it. */
    delete(): void;
}

export interface Runtime {
    openContext(canvasSelector: string): void;
    /** Needs only the manifest. */
    filesToLoad(files: Files): string[];
    /** Empties `files`. */
    load(files: Files, settings: Settings): Player;
}

export default function startRuntime(options: {wasmBinary: Uint8Array}): Promise<Runtime>;
