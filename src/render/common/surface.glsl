// All that shading needs to know of a point.
struct Surface {
    vec3 position;
    vec3 vertexNormal;
    vec3 normal;  // With the normal map applied.
    vec2 lightmapUv;
    float lightmapFootprint;  // The pixel's width in those UVs.
    vec3 albedo;
    float opacity;
    vec3 emission;
    float occlusion;
    vec3 specular;  // Gloss included.
    float shininess;
    float reflectivity;
    float metallic;
    float roughness;
    float transmission;
    float sunShare;    // What shadows that are not in the maps leave.
    float bakedShare;  // A back with no chart gets only what passes through: the bake found it closed off.
};

// What one light sends to a point, with its shadows.
struct Beam {
    vec3 towards;
    vec3 light;
};

// White and matte.
Surface plainSurface(vec3 position, vec3 normal) {
    return Surface(position, normal, normal, vec2(0.0), 0.0, vec3(1.0), 1.0, vec3(0.0), 1.0, vec3(0.0), 1.0, 0.0, 0.0,
                   1.0, 0.0, 1.0, 1.0);
}
