#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "core/checks.hpp"
#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/import/assimp/parts.hpp"
#include "formats/import/common/polygon.hpp"

namespace sconce {
namespace {

// These formats count V from the bottom of the image.
glm::vec2 fromTopLeft(const glm::vec2& uv) {
    return isFinite(uv) ? glm::vec2(uv.x, 1 - uv.y) : glm::vec2(0);
}

// Their writers all store the colours that the artist saw, which are sRGB. Alpha is seldom meant as opacity.
glm::vec4 linearOf(const aiColor4D& color) {
    const auto linear = [](float value) {
        return linearFromSrgb(static_cast<std::uint8_t>(value > 0 ? std::min(value, 1.0f) * 255 + 0.5f : 0));
    };
    return {linear(color.r), linear(color.g), linear(color.b), 1};
}

void readVertices(const aiMesh& source, const Finish& finish, const PreparedFile& file, Mesh& mesh) {
    const auto read = [&](auto& values, const auto* given, const auto& convert) {
        if (given == nullptr) return;
        values.resize(source.mNumVertices);
        std::transform(given, given + source.mNumVertices, values.begin(), convert);
    };
    read(mesh.positions, source.mVertices, vectorOf);
    file.requireSound(allFinite(mesh.positions), "a position is not a finite number");
    // An STL file's normals are those of its faces, where they are not left at zero or wrong.
    if (file.format != ModelFormat::Stl) read(mesh.normals, source.mNormals, vectorOf);
    if (std::all_of(mesh.normals.begin(), mesh.normals.end(), [](glm::vec3 normal) { return normal == glm::vec3(0); }))
        mesh.normals.clear();
    if (finish.painted) read(mesh.colors, source.mColors[0], linearOf);

    std::vector<const aiVector3D*> sets(std::begin(source.mTextureCoords), std::end(source.mTextureCoords));
    std::erase(sets, nullptr);  // Some versions leave gaps.
    const auto uvOf = [](const aiVector3D& uv) { return fromTopLeft({uv.x, uv.y}); };
    if (!sets.empty()) read(mesh.uvs[0], sets[0], uvOf);
    if (finish.secondUvs < sets.size()) read(mesh.uvs[1], sets[finish.secondUvs], uvOf);
    if (finish.secondUvs != 1 && sets.size() > 1) read(mesh.lightmapUvs, sets[1], uvOf);  // For a bake that keeps it.
}

// Each vertex keeps its four heaviest bones. Returns those that some vertex kept.
std::vector<const aiBone*> readInfluences(const aiMesh& source, const PreparedFile& file, Mesh& mesh) {
    std::vector<std::array<const aiBone*, 4>> heaviest(mesh.positions.size());
    mesh.weights.assign(mesh.positions.size(), glm::vec4(0));
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
            file.requireSound(vertex < heaviest.size() && isFinite(weight), "a bone has a weight that makes no sense");
            glm::vec4& weights = mesh.weights[vertex];
            const auto lightest = static_cast<int>(std::min_element(&weights.x, &weights.x + 4) - &weights.x);
            if (weight <= weights[lightest]) continue;
            weights[lightest] = weight;
            heaviest[vertex][lightest] = bone;
        }
    }
    std::vector<const aiBone*> bones;
    std::map<const aiBone*, int> joints;
    mesh.joints.assign(mesh.positions.size(), {0, 0, 0, 0});
    for (std::size_t vertex = 0; vertex < heaviest.size(); ++vertex) {
        glm::vec4& weights = mesh.weights[vertex];
        const double sum = glm::dot(glm::dvec4(weights), glm::dvec4(1));
        weights = sum > 0 ? glm::vec4(glm::dvec4(weights) / sum) : glm::vec4(1, 0, 0, 0);
        for (int i = 0; i < 4; ++i) {
            const aiBone* bone = heaviest[vertex][i];
            if (weights[i] > 0) mesh.joints[vertex][i] = memoized(joints, bone, [&] { return addTo(bones, bone); });
        }
    }
    return bones;
}

void readFaces(const aiMesh& source, const PreparedFile& file, Mesh& mesh) {
    std::vector<glm::vec3> outline;
    std::vector<std::uint32_t> triangles;
    std::vector<glm::vec2> cornerUvs;
    std::size_t firstCorner = 0;
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices < 3) continue;
        checkLimit(kCornerLimit, face.mNumIndices, file.where);
        outline.clear();
        for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
            file.requireSound(vertex < mesh.positions.size(), "a face uses a vertex that its mesh lacks");
            outline.push_back(mesh.positions[vertex]);
        }
        triangulate(outline, triangles);
        for (const std::uint32_t corner : triangles) {
            mesh.indices.push_back(face.mIndices[corner]);
            if (!file.cornerUvs.empty()) cornerUvs.push_back(fromTopLeft(file.cornerUvs.at(firstCorner + corner)));
        }
        firstCorner += face.mNumIndices;
    }
    if (cornerUvs.empty()) return;
    setFromCorners(mesh, &Mesh::lightmapUvs, cornerUvs);
    mesh.uvs[0] = std::exchange(mesh.lightmapUvs, {});
}

// Assimp gives each corner a vertex of its own. This joins those that agree in everything, and drops the unused.
void joinEqualVertices(Mesh& mesh) {
    std::vector<std::uint32_t> first(mesh.positions.size(), 0);
    const auto tellApart = [&]<class Value>(const std::vector<Value>& values) {
        if (values.empty()) return;
        using Bits = std::array<std::uint32_t, sizeof(Value) / 4>;
        struct Key {
            std::uint32_t equalSoFar;
            Bits value;
        };
        std::vector<Key> keys(values.size());
        for (std::size_t i = 0; i < keys.size(); ++i)
            keys[i] = {first[i], std::bit_cast<Bits>(values[i] + Value(0))};  // Never -0.
        first = firstEqual(keys);
    };
    forEachAttribute(tellApart, mesh);

    constexpr std::uint32_t kUnused = ~0U;
    std::vector<std::uint32_t> kept, numbers(first.size(), kUnused);
    for (std::uint32_t& index : mesh.indices) {
        std::uint32_t& number = numbers[first[index]];
        if (number == kUnused) number = addTo(kept, index);
        index = number;
    }
    selectVertices(mesh, kept);
}

// A scan comes out smooth and a box sharp: a corner takes the mean of the faces at its place that lie much as its own.
void makeCreasedNormals(Mesh& mesh) {
    constexpr float kCosineOfCrease = 0.64f;  // 50 degrees, so that a tube of eight sides is round.
    constexpr std::size_t kMostFacesAtPlace = 256;
    const std::vector<std::uint32_t> places = weldPositions(mesh.positions);
    const auto at = [&](std::uint32_t corner) { return mesh.positions[mesh.indices[corner]]; };
    std::vector<std::pair<std::uint32_t, std::uint32_t>> corners;  // Each after its place.
    std::vector<glm::vec3> flat;
    std::vector<float> angles;
    for (std::uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
        corners.emplace_back(places[mesh.indices[corner]], corner);
        if (corner % 3 == 0) flat.push_back(directionOf(areaVector(at(corner), at(corner + 1), at(corner + 2))));
        angles.push_back(angleBetween(at(nextCorner(corner)) - at(corner), at(previousCorner(corner)) - at(corner)));
    }
    std::sort(corners.begin(), corners.end());

    std::vector<glm::vec3> normals(corners.size());
    for (auto begin = corners.begin(), end = begin; begin != corners.end(); begin = end) {
        while (end != corners.end() && end->first == begin->first) ++end;
        const std::span around(&*begin, end - begin);
        for (const auto& own : around) {
            const glm::vec3& facing = flat[own.second / 3];
            glm::vec3 sum(0);
            for (const auto& other : around.first(around.size() <= kMostFacesAtPlace ? around.size() : 0)) {
                const glm::vec3& normal = flat[other.second / 3];
                if (glm::dot(normal, facing) > kCosineOfCrease) sum += normal * angles[other.second];
            }
            normals[own.second] = normalizeOr(sum, facing);
        }
    }
    setFromCorners(mesh, &Mesh::normals, normals);
}

}  // namespace

SkinnedMesh readMesh(const aiMesh& source, const Finish& finish, const PreparedFile& file) {
    SkinnedMesh read;
    Mesh& mesh = read.mesh;
    readVertices(source, finish, file, mesh);
    if (source.mNumBones > 0) read.bones = readInfluences(source, file, mesh);
    readFaces(source, file, mesh);
    if (mesh.indices.empty()) return {};
    joinEqualVertices(mesh);
    if (mesh.normals.empty() && file.format != ModelFormat::Stl) makeCreasedNormals(mesh);
    repairFrames(mesh);
    return read;
}

}  // namespace sconce
