// Shows the level.glb in this folder, with a ball that circles in its light. Digit keys work its doors and switches.
import {Engine} from '@babylonjs/core/Engines/engine.js';
import {ImageProcessingConfiguration} from '@babylonjs/core/Materials/imageProcessingConfiguration.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {CreateSphere} from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import {Scene} from '@babylonjs/core/scene.js';
import {loadLevel} from 'sconce/babylon';

const engine = new Engine(document.querySelector('canvas'), true, {useExactSrgbConversions: true}, true);
const scene = new Scene(engine);
scene.clearColor.set(0, 0, 0, 1);

// Babylon imports its parts as it needs them. In a bundle, those may wait for this module, so it must not await.
loadLevel('level.glb', scene).then((level) => {
    const {camera} = level, look = scene.imageProcessingConfiguration;
    look.toneMappingEnabled = true;
    look.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_KHR_PBR_NEUTRAL;
    look.exposure = level.exposure;

    const ball = CreateSphere('ball', {diameter: 0.6}, scene);
    ball.material = Object.assign(new PBRMaterial('white', scene), {metallic: 0, roughness: 0.4});
    level.light(ball);

    const middle = camera.getFrontPosition(4);
    camera.speed = 0.2;
    camera.attachControl();
    addEventListener('resize', () => engine.resize());
    addEventListener('keydown', ({key}) => {
        const name = level.switches[Number(key) - 1]?.name;
        if (name !== undefined) level.set(name, level.get(name) > 0 ? 0 : 1);
    });

    engine.runRenderLoop(() => {
        const seconds = performance.now() / 1000;
        ball.position.set(Math.cos(seconds), 0, Math.sin(seconds)).addInPlace(middle);
        scene.render();
    });
});
