/** @import {Material} from '@babylonjs/core/Materials/material.js' */
/** @import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js' */
/** @import * as Schema from '../light/schema.js' */
/** @import {Volume} from '../light/volume.js' */
/** @import {Lighting} from './lighting.js' */
/** @import {Mover} from './mover.js' */
import {PrepareDefinesForIBL} from '@babylonjs/core/Materials/materialHelper.functions.js';
import {MaterialPluginBase} from '@babylonjs/core/Materials/materialPluginBase.js';
import {PBRBaseMaterial} from '@babylonjs/core/Materials/PBR/pbrBaseMaterial.js';

import {LAMBERT, variantOf} from '../light/glsl.js';
import {EXTENSION, OBJECT_VECTORS, SAMPLERS} from '../light/level_light.js';
import {Page} from '../light/page.js';
import {RECT_ATTRIBUTE, sourceMeshOf} from './instances.js';
import {DEFINES, fragmentCode, shaderOf, VERTEX} from './shader.js';

/** @typedef {{lighting: Lighting, light: Page | Volume, rect?: number[], mover?: Mover}} Source */

/** @type {WeakMap<AbstractMesh, Source>} What lights each mesh. So meshes that are lit unalike may share a material. */
export const sources = new WeakMap();

const NAME = 'Sconce', PRIORITY = 900;
const objectUniform = new Float32Array(4 * OBJECT_VECTORS);

/** @param {Material | null} material Babylon cannot take a plug-in off again, but it does nothing for other meshes. */
export function addPlugin(material) {
    if (!material || material.pluginManager?.getPlugin(NAME)) return;
    // A program that has no StandardMaterial should not have to import it.
    if (material instanceof PBRBaseMaterial || 'useEmissiveAsIllumination' in material) new LightPlugin(material);
}

/** @param {AbstractMesh} mesh An instance that has no light of its own shows its source's. */
const sourceOf = (mesh) => sources.get(mesh) ?? sources.get(sourceMeshOf(mesh));

class LightPlugin extends MaterialPluginBase {
    /** @type {Map<number, string> | undefined} Of each variant so far. The base's constructor asks before it is set. */
    definitions = new Map();
    /** @type {WeakMap<object, AbstractMesh>} By its defines. Babylon prepares an instance's with its source mesh. */
    #meshes = new WeakMap();
    /** @type {WeakMap<Source, number>} */
    #variants = new WeakMap();
    /** @type {Schema.Material | undefined} */
    #keys;

    /** @param {Material} material */
    constructor(material) {
        super(material, NAME, PRIORITY, DEFINES);
        this.#keys = material instanceof PBRBaseMaterial ? material.metadata?.[EXTENSION] : LAMBERT;
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        this._enable(true);
    }

    getClassName() {
        return 'SconceLightPlugin';
    }

    /** @type {MaterialPluginBase['isReadyForSubMesh']} */
    isReadyForSubMesh(defines, _scene, _engine, subMesh) {
        this.#meshes.set(defines, subMesh.getMesh());
        return true;
    }

    /** @type {MaterialPluginBase['prepareDefinesBeforeAttributes']} */
    prepareDefinesBeforeAttributes(defines, scene, mesh) {
        const isPbr = this._material instanceof PBRBaseMaterial;
        const isUnlit = !isPbr && Object(this._material).disableLighting;
        const source = isUnlit ? undefined : sourceOf(this.#meshes.get(defines) ?? mesh);
        const isBaked = source?.light instanceof Page;
        defines.SCONCE_VARIANT = source ? this.#variantFor(source) : 0;
        defines.SCONCE_BAKED = isBaked;
        defines.SCONCE_RECTS = isBaked && defines.INSTANCES && mesh.isVerticesDataPresent(RECT_ATTRIBUTE);
        if (!source) return;
        defines._needNormals = true;
        defines._needUVs ||= isBaked;
        if (!isPbr) return;
        // The level's light holds the sky already, and a lightmap the occlusion.
        if (defines.REFLECTION) PrepareDefinesForIBL(scene, null, defines);
        defines.BENTNORMAL = false;
        if (isBaked) defines.AMBIENT = defines.AOSTOREINMETALMAPRED = false;
    }

    /** @type {MaterialPluginBase['getAttributes']} */
    getAttributes(attributes, _scene, mesh) {
        if (mesh.isVerticesDataPresent(RECT_ATTRIBUTE)) attributes.push(RECT_ATTRIBUTE);
    }

    /** @type {MaterialPluginBase['getSamplers']} */
    getSamplers(samplers) {
        samplers.push(...SAMPLERS);
    }

    getUniforms() {
        return {externalUniforms: ['sconceLevel', 'sconceObject']};
    }

    /** @type {MaterialPluginBase['getCustomCode']} */
    getCustomCode(stage) {
        const isPbr = this._material instanceof PBRBaseMaterial;
        return stage === 'vertex' ? VERTEX : fragmentCode(isPbr, [...this.definitions?.values() ?? []]);
    }

    /** @type {MaterialPluginBase['hardBindForSubMesh']} For every draw, even of a material that is frozen or bound. */
    hardBindForSubMesh(_buffer, _scene, _engine, subMesh) {
        const source = sourceOf(subMesh.getMesh()), {effect, materialDefines: defines} = subMesh;
        if (!source || !effect || !defines?.SCONCE_VARIANT) return;
        const {lighting, light, rect, mover} = source;
        lighting.prepare();
        mover?.follow(lighting.levelFromWorld);
        lighting.level.writeObject(objectUniform, light,
            {rect: defines.SCONCE_RECTS ? undefined : rect, material: this.#keys});
        effect.setFloatArray4('sconceObject', objectUniform);
        lighting.bind(effect, lighting.level.picturesFor(light));
    }

    /** @param {Source} source */
    #variantFor(source) {
        const known = this.#variants.get(source), {lighting, light} = source;
        if (known) return known;
        const variant =
            variantOf(!(light instanceof Page) ? 'probes' : light.direction ? 'directional' : 'lightmap', this.#keys);
        const {number, definitions} = shaderOf(lighting.level, variant);
        this.definitions?.set(number, definitions);
        this.#variants.set(source, number);
        return number;
    }
}
