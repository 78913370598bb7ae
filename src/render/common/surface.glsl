// Where a point lies on its lightmap. See lightmap.glsl.
struct PagePlace {
    vec2 uv;
    float footprint;  // From footprintOf().
    vec2 curve;       // From lightCurveAt().
    float sunCosine;  // Of the vertex normal, to the sun that the page has a mask for.
    float share;      // A back with no chart gets only what passes through: the bake found it closed off.
};

// All that shading needs to know of a point.
struct Surface {
    vec3 position;
    vec3 vertexNormal;
    vec3 normal;  // With the normal map applied.
    PagePlace page;
    mediump vec3 albedo;
    mediump float opacity;
    vec3 emission;
    mediump float occlusion;
    vec3 specular;  // Gloss included.
    float shininess;
    mediump float reflectivity;
    mediump float metallic;
    mediump float roughness;
    mediump float transmission;
    float sunShare;              // What shadows that are not in the maps leave.
    vec4 vertexReflection;       // With VERTEX_REFLECTIONS, the radiance and the full light of a `Reflection`,
    float vertexReflectionUnit;  // as multiples of this.
};

// What one light sends to a point, with its shadows.
struct Beam {
    vec3 towards;
    vec3 light;
};

// White and matte.
Surface plainSurface(vec3 position, vec3 normal) {
    PagePlace page = PagePlace(vec2(0.0), 0.0, vec2(0.0), 0.0, 1.0);
    return Surface(position, normal, normal, page, vec3(1.0), 1.0, vec3(0.0), 1.0, vec3(0.0), 1.0, 0.0, 0.0, 1.0, 0.0,
                   1.0, vec4(0.0), 1.0);
}
