// A stage, as stage.js describes it, in three.js.
import {loadLevel} from 'sconce/three';
import * as THREE from 'three';

export async function open(url, canvas, {msaa, anisotropy}) {
    const renderer = new THREE.WebGLRenderer({canvas});
    const target =
        new THREE.WebGLRenderTarget(canvas.width, canvas.height, {type: THREE.FloatType, samples: msaa > 1 ? msaa : 0});
    const scene = new THREE.Scene();
    let level;
    const stage = {
        async load(address) {
            level = stage.level = await loadLevel(address, renderer);
            level.root.traverse(({material = {}}) => {
                for (const [key, map] of Object.entries(material)) {
                    if (map?.isTexture && key !== 'lightMap') map.anisotropy = anisotropy;
                }
            });
            scene.add(level.root);
        },
        unload: () => level.dispose(),
        set: (name, value) => level.set(name, value),
        tint: (name, color) => level.tint(name, color),
        placeLevel(position, turn, scale) {
            level.root.position.fromArray(position);
            level.root.rotation.y = turn;
            level.root.scale.setScalar(scale);
        },
        addBall({radius, metallic, roughness}) {
            const ball = new THREE.Mesh(new THREE.SphereGeometry(radius, 48, 24),
                new THREE.MeshStandardMaterial({metalness: metallic, roughness}));
            scene.add(ball);
            level.light(ball);
            return (position) => ball.position.fromArray(position);
        },
        addEnvironment() {
            const white = new THREE.DataTexture(new Uint8Array(4 * 64 * 32).fill(255), 64, 32);
            scene.environment =
                Object.assign(white, {mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true});
        },
        placeOf: (name) => level.root.getObjectByName(name).getWorldPosition(new THREE.Vector3()).toArray(),
        async draw(view) {
            let {camera} = level;
            if (view) {
                camera = new THREE.PerspectiveCamera(view.fov, camera.aspect, 0.05, 1000);
                camera.position.fromArray(view.eye);
                camera.lookAt(...view.at);
            }
            const pixels = new Float32Array(4 * canvas.width * canvas.height);
            renderer.setRenderTarget(target);
            renderer.render(scene, camera);
            renderer.readRenderTargetPixels(target, 0, 0, canvas.width, canvas.height, pixels);
            return pixels;
        },
        renderer,
        scene,
    };
    await stage.load(url);
    return stage;
}
