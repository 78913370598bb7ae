// The JSON of SCONCE_baked_light, as docs/interchange.md specifies it.

export type Vector = [number, number, number];

export interface Deflated {
    bufferView: number;
}

export interface Codes extends Deflated {
    width: number;
    height: number;
    mips: number;
    scale: number;
}

export interface Records extends Deflated {
    scale: number;
}

export interface Tiles {
    places: Deflated;
    codes: Codes;
}

export interface Door {
    slide: Vector;
    hinge: Vector;
    axis: Vector;
    angle: number;
    seconds: number;
    leaf: number[];
}

export interface Mover {
    name: string;
    node?: number;
    animation?: number;
    door?: Door;
}

export interface Light {
    name: string;
    mode: 'baked' | 'switchable' | 'dynamic';
    color: Vector;
    level: number;
    lamp?: {node: number, intensity: number};
    sun?: {direction: Vector, angle: number, shadow?: {matrix: number[], depths: Codes}};
}

export interface Layer {
    light?: number;
    relay?: number;
    doors?: {mover: number, weights: number[]}[];
    feeds?: {relay: number, light: Vector}[];
    tiles?: Tiles;
    probes?: Records;
}

export interface Room {
    position: Vector;
    min: Vector;
    max: Vector;
    turn?: number;
    outdoors: boolean;
    faces: Codes;
    layers: {firstMip: number, layer?: number, door?: number, tiles?: Tiles}[];
}

export interface Page {
    light: Codes;
    direction?: Codes;
}

/** On the file itself. */
export interface Level {
    version: number;
    camera: number;
    exposure: number;
    ambient: Vector;
    fog?: {color: Vector, density: number};
    pages: Page[];
    lights: Light[];
    movers: Mover[];
    layers: Layer[];
    probes: Records & {origin: Vector, spacing: number, holdSuns: boolean, sight?: Deflated};
    rooms: Room[];
    sky: {image: Codes, discs: boolean, faces?: Codes, light?: number};
}

/** On a node: one for each primitive of its mesh. One that is absent, or has no page, is lit by the probes. */
export interface Lightmap {
    page?: number;
    rects?: [number, number, number, number][];
}

/** On a material. One with no `shading` is physically based. */
export interface Material {
    emissionSwitch?: number;
    shading?: 'lambert' | 'phong' | 'blinn-phong';
    reflectivity?: number;
    specular?: Vector;
    shininess?: number;
}

/** Gives the bytes of one of the file's buffer views. */
export type ViewReader = (index: number) => Promise<Uint8Array>;
