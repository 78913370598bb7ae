// Shows the level.glb that `sconce export` has written into this folder.
import * as THREE from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader().register((parser) => ({
    name: 'MOZ_lightmap',
    async extendMaterialParams(index, material) {
        const lightmap = parser.json.materials[index].extensions?.MOZ_lightmap;
        if (!lightmap) return;
        await parser.assignTexture(material, 'lightMap', lightmap, THREE.SRGBColorSpace);
        material.lightMapIntensity = lightmap.intensity * Math.PI;  // three.js wants irradiance.
        material.metalness = 0;  // With no environment to mirror, a metal would be black.
    },
}));
const {scene: level, cameras, userData} = await loader.loadAsync('level.glb');

// Sconce's tone curve: Khronos' PBR Neutral with a lower shoulder, and no toe.
THREE.ShaderChunk.tonemapping_pars_fragment = `uniform float toneMappingExposure;
vec3 CustomToneMapping(vec3 color) {
    color *= toneMappingExposure;
    float peak = max(max(color.r, color.g), max(color.b, 0.6)), newPeak = 1.0 - 0.16 / (peak - 0.2);
    return mix(vec3(newPeak), color * newPeak / peak, 1.0 / (0.15 * (peak - newPeak) + 1.0));
}`;
const renderer = new THREE.WebGLRenderer();
renderer.setPixelRatio(2);  // With multisampling, some drivers show the unlit faces inside the joints of walls.
renderer.toneMapping = THREE.CustomToneMapping;
renderer.toneMappingExposure = userData.exposure;
document.body.append(renderer.domElement);

const camera = /** @type {THREE.PerspectiveCamera} */ (cameras[0]);
// A clear colour is exposed only behind glass. A backdrop is exposed once, wherever it is seen.
const sky = new THREE.Mesh(new THREE.PlaneGeometry(100, 100).translate(0, 0, -2),
    new THREE.MeshBasicMaterial({color: new THREE.Color(...userData.background), depthWrite: false}));
sky.scale.setScalar(camera.near);
sky.renderOrder = -1;
camera.add(sky);

const target = camera.localToWorld(new THREE.Vector3(0, 0, -4));
const controls = new OrbitControls(camera, renderer.domElement);
controls.target = target;
controls.update();

function draw() {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    renderer.render(level, camera);
}
controls.addEventListener('change', draw);
addEventListener('resize', draw);
draw();
document.body.dataset.state = 'playing';
