// All that a material's own code is given, beside `time`. docs/materials.md describes it.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
};

struct Pixel {
    vec3 position;
    vec3 toEye;
    vec2 uv;
    vec3 color;
    float opacity;
    vec3 normal;
    vec3 emission;
    float roughness;
    float metallic;
};
