// PlayCanvas keeps shaders by material. This gives a mesh instance other shaders, whatever material it has. The hook
// and the flags that it uses are not in PlayCanvas's documented interface.

import * as pc from 'playcanvas';

/** @typedef {(options: pc.StandardMaterialOptions, material: pc.StandardMaterial) => void} Change */

// Between draws of one material, the renderer changes the shader only if the meshes' flags differ. These are unused.
const FIRST_FLAG = 28, FLAG_VALUES = 15;
let count = 0;

/** One change to the options that a StandardMaterial's shaders are made from. */
export class Variants {
    #change;
    #flags = (1 + count++ % FLAG_VALUES) << FIRST_FLAG;
    /** Under this key, its shaders lie among a material's own, and so are forgotten whenever those are. */
    #key = -count;

    /** @param {Change} change */
    constructor(change) {
        this.#change = change;
    }

    /** @type {(instance: pc.MeshInstance, beforeDraw: () => void) => () => void} Returns what undoes it. */
    giveTo(instance, beforeDraw) {
        const {getShaderInstance} = instance;
        /** @param {typeof getShaderInstance} method */
        const toggle = (method) => {
            instance.getShaderInstance = method;
            Object(instance)._shaderDefs ^= this.#flags;
            instance.clearShaders();
        };
        toggle((...parameters) => {
            const {material} = instance, find = () => getShaderInstance.apply(instance, parameters);
            if (!(material instanceof pc.StandardMaterial)) return find();
            beforeDraw();
            return this.#whileChanged(material, find);
        });
        return () => toggle(getShaderInstance);
    }

    /** @type {<Result>(material: pc.StandardMaterial, job: () => Result) => Result} */
    #whileChanged(material, job) {
        const {onUpdateShader} = material, variants = /** @type {Map<number, any>} */ (material.variants);
        if (!variants.has(this.#key)) variants.set(this.#key, new Map());
        material.variants = variants.get(this.#key);
        material.onUpdateShader = (given) => {
            const options = onUpdateShader?.call(material, given) ?? given;
            this.#change(options, material);
            return options;
        };
        try {
            return job();
        } finally {
            material.variants = variants;
            material.onUpdateShader = onUpdateShader;
        }
    }
}
