// A stage, as stage.js describes it, in Babylon.js. Its scene is left-handed, unless a test changes that.
import {FreeCamera} from '@babylonjs/core/Cameras/freeCamera.js';
import {Constants} from '@babylonjs/core/Engines/constants.js';
import {Engine} from '@babylonjs/core/Engines/engine.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {RawCubeTexture} from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import {RenderTargetTexture} from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import {SphericalPolynomial} from '@babylonjs/core/Maths/sphericalPolynomial.js';
import {Color3} from '@babylonjs/core/Maths/math.color.js';
import {Vector3} from '@babylonjs/core/Maths/math.vector.js';
import {CreateSphere} from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import {Scene} from '@babylonjs/core/scene.js';
import {loadLevel} from 'sconce/babylon';

export async function open(url, canvas, {msaa, anisotropy}) {
    const engine = new Engine(canvas), scene = new Scene(engine);
    const target = new RenderTargetTexture('picture', {width: canvas.width, height: canvas.height}, scene,
        {type: Constants.TEXTURETYPE_FLOAT, samples: msaa});
    Object.assign(scene.imageProcessingConfiguration, {applyByPostProcess: true, skipFinalColorClamp: true});
    engine.getCaps().parallelShaderCompile = undefined;
    scene.clearColor.set(0, 0, 0, 1);
    scene.animationsEnabled = false;
    const hand = () => scene.useRightHandedSystem ? 1 : -1;
    const pointOf = ([x, y, z]) => new Vector3(hand() * x, y, z);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
    let level;
    const stage = {
        async load(address) {
            level = stage.level = await loadLevel(address, scene);
            for (const texture of level.container.textures) texture.anisotropicFilteringLevel = anisotropy;
        },
        unload: () => level.dispose(),
        set: (name, value) => level.set(name, value),
        tint: (name, color) => level.tint(name, color),
        placeLevel(position, turn, scale) {
            level.root.position = pointOf(position);
            level.root.rotation.y = hand() * turn;
            level.root.scaling.setAll(scale);
        },
        addBall({radius, metallic, roughness}) {
            const ball = CreateSphere('ball', {diameter: 2 * radius, segments: 22}, scene);
            ball.material = Object.assign(new PBRMaterial('white', scene), {metallic, roughness});
            level.light(ball);
            return (position) => ball.position = pointOf(position);
        },
        addEnvironment() {
            const white = new RawCubeTexture(scene, Array(6).fill(new Uint8Array(4 * 16 * 16).fill(255)), 16);
            const sphericalPolynomial = new SphericalPolynomial();
            sphericalPolynomial.addAmbient(Color3.White());
            scene.environmentTexture = Object.assign(white, {sphericalPolynomial});
        },
        placeOf: (name) => pointOf(scene.getNodeByName(name).computeWorldMatrix(true).m.slice(12)).asArray(),
        async draw(view) {
            const camera = view ? new FreeCamera('view', pointOf(view.eye), scene) : level.camera;
            if (view) {
                Object.assign(camera, {fov: view.fov * Math.PI / 180, minZ: 0.05, maxZ: 1000});
                camera.setTarget(pointOf(view.at));
            }
            scene.activeCamera = Object.assign(camera, {outputRenderTarget: target});
            // Babylon leaves out what is not ready, and finds the glass only in timers.
            do {
                do await pause(); while (!scene.isReady());
                await pause();
                engine.beginFrame();
                scene.render();
                engine.endFrame();
            } while (!engine.areAllEffectsReady());
            const pixels = await target.readPixels();
            camera.outputRenderTarget = null;
            if (view) camera.dispose();
            return pixels;
        },
        pointOf,
        scene,
    };
    await stage.load(url);
    return stage;
}
