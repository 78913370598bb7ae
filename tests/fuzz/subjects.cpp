#include "subjects.hpp"

#include <fnmatch.h>

#include "assets/images/block_decode.hpp"
#include "formats/import/assimp/prepare/prepared.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/packed/packed_file.hpp"
#include "scene/snippet.hpp"
#include "sconce/baked_files.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "sconce/world.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

struct SubjectFiles {
    const char* subject;
    const char* pattern;
    const char* level;  ///< Null where it is the file itself.
};

constexpr const char *kRooms = "baked-v1/rooms", *kEveryKey = "baked-v1/every-key", *kHut = "baked-v2/hut";
constexpr std::array<SubjectFiles, 33> kSubjectFiles{{
    {"scene", "source/*.json", nullptr},
    {"obj", "source/*.obj", nullptr},
    {"obj", "source/rooms.mtl", "source/rooms.obj"},
    {"gltf", "source/*.gltf", nullptr},
    {"gltf", "source/post.bin", "source/walker.gltf"},
    {"gltf", "baked-v1/rooms/prefabs.glb", nullptr},
    {"fbx", "source/*.fbx", nullptr},
    {"collada", "source/*.dae", nullptr},
    {"ply", "source/*.ply", nullptr},
    {"stl", "source/*.stl", nullptr},
    {"ies", "source/*.ies", "source/profiles.json"},
    {"cube", "source/*.cube", nullptr},
    {"snippet", "source/*.glsl", nullptr},
    {"compressed_gltf", "compressed/*.glb", nullptr},
    {"heightmap", "source/square.r16", nullptr},
    {"heightmap", "source/*.hgt", nullptr},
    {"manifest", "baked-v1/rooms/manifest.json", kRooms},
    {"manifest", "baked-v1/every-key/manifest.json", kEveryKey},
    {"manifest", "baked-v2/hut/manifest.json", kHut},
    {"baked_model", "baked-v1/rooms/*.glb", kRooms},
    {"baked_model", "baked-v1/every-key/*.glb", kEveryKey},
    {"baked_model", "baked-v2/crates/level.glb", "baked-v2/crates"},
    {"records", "baked-v1/rooms/*.bin", kRooms},
    {"records", "baked-v1/every-key/*.bin", kEveryKey},
    {"records", "baked-v1/every-key/*.f32", kEveryKey},
    {"records", "baked-v2/hut/cubemaps/*.bin", kHut},
    {"ktx2", "baked-v2/hut/*/curves-0.ktx2", kHut},
    {"ktx2", "baked-v1/rooms/*0.ktx2", kRooms},
    {"ktx2", "baked-v1/every-key/*.ktx2", kEveryKey},
    {"astc", "baked-v1/rooms/mobile/*.ktx2", kRooms},
    {"packed", "baked-v1/rooms/desktop/*0.ktx2", nullptr},
    {"packed", "baked-v2/crates/level.glb", nullptr},
    {"packed", "baked-v1/rooms/probes.bin", nullptr},
}};

void requireOneLine(const std::string& message) {
    if (message.find_first_of("\n\r") != std::string::npos) throw std::logic_error("not one line: " + message);
}

void playAMoment(Scene scene) {
    World world(std::move(scene));
    for (const ActorId actor : world.actors()) {
        if (world.actor(actor).door) world.openDoor(actor);
    }
    world.advance(0.3);
    world.castRay({.origin = {0.7f, 9, -0.8f}, .direction = {0, -1, 0}});
}

// As a GPU without ASTC would, if these levels had no other target.
void decodeAstc(Scene& scene) {
    const auto decode = [](PackedTexture& texture) {
        if (texture.format == PixelFormat::Astc6x6) texture = decodeBlocks(texture);
    };
    for (Texture& texture : scene.textures) decode(texture.packed);
    for (Lightmap& page : editLight(scene).lightmaps) {
        decode(page.light);
        decode(page.direction);
    }
}

// As a site would hold it.
std::string packedCopyOf(const std::string& name, const std::string& content) {
    const NamedFile file{{content.begin(), content.end()}, name};
    packed::Pieces pieces;
    if (name.ends_with(".glb")) {
        pieces = packed::packModel(file, {{12, 12, 12}});
    } else if (name.find("direction") != std::string::npos) {
        ByteImage image(16, 16);
        for (int i = 0; i < 16 * 16; ++i) image.pixels[i] = {i, 3 * i, i * i, 255 - i};
        pieces = packed::packImage(image, {.channels = glm::bvec4(true)}, 5, {[](auto) { return 4.0f; }});
    } else {
        pieces =
            name.ends_with(".ktx2") ? packed::packMips(decodeKtx2(file.bytes, name)) : packed::packBytes(file.bytes);
    }
    std::string joined;
    for (const Bytes& piece : pieces) joined += textOf(piece);
    return joined;
}

}  // namespace

std::vector<std::string> Subject::names() {
    std::vector<std::string> names;
    for (const SubjectFiles& files : kSubjectFiles) {
        if (names.empty() || names.back() != files.subject) names.emplace_back(files.subject);
    }
    return names;
}

Subject::Subject(const std::string& name) : isPacked_(name == "packed") {
    for (auto& [file, content] : sound_) {
        if (content.empty()) continue;
        copy_.write(file, content);
        for (const auto& [subject, pattern, level] : kSubjectFiles) {
            if (subject != name || fnmatch(pattern, file.c_str(), 0) != 0) continue;
            files_.push_back({file, level != nullptr ? level : file});
            if (isPacked_) content = packedCopyOf(file, content);
        }
    }
    if (files_.empty()) throw std::runtime_error("there is no subject " + name);
}

std::vector<std::string> Subject::soundInputs() const {
    std::vector<std::string> inputs;
    for (const File& file : files_) inputs.push_back(static_cast<char>(inputs.size()) + sound_.at(file.name));
    return inputs;
}

bool Subject::opens(std::string_view input) const {
    if (input.empty()) return false;
    const auto choice = static_cast<unsigned char>(input.front());
    const File& file = files_[choice % files_.size()];
    bool opened = true;
    try {
        open(file, input.substr(1), choice);
    } catch (const Error& error) {
        requireOneLine(error.what());
        opened = false;
    }
    copy_.write(file.name, sound_.at(file.name));
    return opened;
}

void Subject::open(const File& file, std::string_view content, int variant) const {
    if (isPacked_) return void(packed::unpackFile(bytesOf(content), {.rgtc = variant % 2 == 0}, file.name));
    if (file.name.ends_with(".cube")) return void(loadColorTable(copy_.write(file.name, content)));
    if (file.name.ends_with(".glsl")) return void(readSnippet({.file = file.name, .source = std::string(content)}));
    LoadOptions options{.warn = requireOneLine};
    // Assimp leaks when it refuses one of these, so they go only as far as Sconce's own parsers.
    if (const bool fbx = file.name.ends_with(".fbx"); fbx || file.name.ends_with(".dae")) {
        PreparedFile prepared{copy_ / file.name, file.name};
        return (fbx ? prepareFbx : prepareCollada)(content, prepared, options.warn);
    }
    if (!sound_.at(file.level).empty()) {
        copy_.write(file.name, content);
        Scene scene = importScene(copy_ / file.level, options);
        if (file.name.find(".gl") != std::string::npos) portableModelOf(scene, {}, false).finish(file.name);
        return playAMoment(std::move(scene));
    }
    // Each target's files are read, and its blocks are decoded where there is no other.
    const auto isIn = [&](const char* folder) { return file.name.find(folder) != std::string::npos; };
    options.support.rgtc = isIn("rooms/desktop") || (!isIn("/mobile") && !isIn("/float") && variant % 2 == 0);
    options.support.s3tc = options.support.rgtc;
    options.support.astc = isIn("/mobile");
    const auto files = [&](const std::string& name) {
        const auto found = sound_.find(file.level + "/" + name);
        if (found == sound_.end()) return Bytes();
        const std::string_view bytes = found->first == file.name ? content : found->second;
        return Bytes(bytes.begin(), bytes.end());
    };
    Scene scene = loadBakedLevel(files, options);
    if (isIn("/mobile")) decodeAstc(scene);
    playAMoment(std::move(scene));
}

}  // namespace sconce::test
