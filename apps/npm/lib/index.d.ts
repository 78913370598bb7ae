/** A path, absolute or from the working folder, or a `file:` URL. */
export type Path = string | URL;

export interface CommonOptions {
    /** Called with each warning. Without it, they are printed to stderr. */
    onWarning?: (message: string) => void;
    /** Cancels the work. The promise is then rejected with the signal's reason, and an earlier output stays whole. */
    signal?: AbortSignal;
}

/** For a bare heightmap. */
export interface HeightmapOptions {
    /** Metres from edge to edge. */
    terrainSize?: number | [x: number, z: number];
    /** The metres that white stands for. */
    terrainHeight?: number;
    /** Multiplies every height. */
    exaggerate?: number;
    /** The image packs metres into R, G and B. */
    terrainRgb?: boolean;
    /** Samples in a row of a .r16 that is not square. */
    rawWidth?: number;
    /** Hides terraces. By default, only for 8-bit maps. */
    smooth?: boolean;
    /** The water's height, or false for none. By default, the map's sea. */
    water?: number | false;
}

export type Target = 'desktop' | 'mobile' | 'float';

export interface Progress {
    stage: string;
    /** Of the whole bake, from 0 to 1. It never falls. */
    fraction: number;
}

export interface BakeOptions extends CommonOptions, HeightmapOptions {
    /** Sets the samples and the atlas. By default, standard. */
    quality?: 'draft' | 'standard' | 'final';
    /** The side of a page, 16 to 4096. Without a density, one page is filled. */
    atlas?: number;
    /** The density. Pages are added as it needs. */
    texelsPerMetre?: number;
    /** The density of detail objects. */
    detailTexelsPerMetre?: number;
    /** Bakes into the model's own second UV set, with a page for each placed model. It takes no density. */
    keepUvs?: boolean;
    /** Rays gathered for each texel. */
    samples?: number;
    /** 0 is direct light alone. By default, until the light settles. */
    bounces?: number;
    denoise?: 'off' | 'builtin';
    /** What to pack the textures for. By default, desktop. */
    targets?: Target[];
    /** False leaves out the direction that normal maps and gloss need. */
    direction?: boolean;
    /** By default, all cores. */
    threads?: number;
    /** Changes the noise, and nothing else. */
    seed?: number;
    /** False neither reads nor writes the folder beside the output, in which a bake keeps its stages. */
    cache?: boolean;
    onProgress?: (progress: Progress) => void;
}

export interface GltfOptions {
    /** No mesh is compressed or shared, so that any program reads the file. */
    plain?: boolean;
}

/** The main figures of the folder's report.json. */
export interface BakeReport {
    triangles: number;
    charts: number;
    texels: number;
    probes: number;
    cubemaps: number;
    layers: number;
    texels_per_metre: number;
    samples: number;
    bounces: number;
    /** A texel's standard error before denoising, relative to its light. */
    noise: number;
    pages: {width: number; height: number; coverage: number}[];
    compression: {target: Target; light_error: number; light_bytes: number; material_bytes: number}[];
    stages: {name: string; seconds: number; rays: number; reused: boolean}[];
    warnings: string[];
    /** What the level's artist could mend. */
    findings: {
        kind: 'reversed-faces' | 'gap' | 'starved-texels' | 'wasted-texels';
        object: string;
        position: Point;
        eye: Point;
        advice: string;
    }[];
}

export type Point = [x: number, y: number, z: number];

/** What `sconce info --json` prints. */
export interface Info {
    /** As drawn, instances counted. */
    triangles: number;
    vertices: number;
    instances: number;
    meshes: number;
    materials: number;
    textures: number;
    lights: number;
    lightmaps: number;
    probes: number;
    cubemaps: number;
    layers: number;
    actors: number;
    emitters: number;
    doors: string[];
    switches: string[];
    prefabs: string[];
    /** By prefab. */
    clips: Record<string, string[]>;
    spawns: string[];
    bounds: [min: Point, max: Point];
    size: Point;
}

/** Bad input, or a failure such as a full disk. A wrong option is a `TypeError` instead. */
export class SconceError extends Error {}

/** Bakes a model, a heightmap or a scene file into the folder `output`. */
export function bake(input: Path, output: Path, options?: BakeOptions): Promise<BakeReport>;

/** Bakes into one .glb, for `sconce/three` and its like: what `bake` and then `exportGltf` would give. */
export function bakeGltf(input: Path, file: Path, options?: BakeOptions & GltfOptions): Promise<void>;

/** Says what a model, a heightmap, a scene file or a baked folder holds. */
export function info(input: Path, options?: CommonOptions & HeightmapOptions): Promise<Info>;

/** Writes a baked folder as one .glb. */
export function exportGltf(folder: Path, file: Path, options?: CommonOptions & GltfOptions): Promise<void>;

/** Writes a static site that plays a baked folder. */
export function exportSite(folder: Path, site: Path, options?: CommonOptions): Promise<void>;
