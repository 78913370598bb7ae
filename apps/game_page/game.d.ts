// What Emscripten makes of a game.

export interface Game {
    FS: {mkdirTree(path: string): void, writeFile(path: string, bytes: Uint8Array, options: {canOwn: boolean}): void};
    callMain(words: string[]): void;
}

export default function startGame(options: {
    wasmBinary: Uint8Array,
    printErr(line: string): void,
    /** src/platform/web/app.cpp calls it. */
    tell(state: string, message: string): void,
}): Promise<Game>;
