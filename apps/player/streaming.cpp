// What page/site_level.js needs to unpack a site's files, and to put finer textures in a level that is playing.

#include <charconv>

#include <emscripten/bind.h>
#include <sconce/baked_light.hpp>

#include "core/checks.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/packed/packed_file.hpp"
#include "guarded.hpp"
#include "player.hpp"

namespace sconce::web {
namespace {

using emscripten::val;

TextureSupport supportOfContext() {
    return queryTextureSupport(findFunction);
}

val unpack(const std::string& name, const val& file, const TextureSupport& support) {
    const Bytes bytes = packed::unpackFile(bytesIn(file), support, name);
    return val(emscripten::typed_memory_view(bytes.size(), bytes.data())).call<val>("slice");
}

// A site names each texture's file FOLDER/KEY-NUMBER.ktx2.
void refine(Player& player, const std::string& name, const val& file) {
    const std::size_t start = name.find('/') + 1, dash = name.find('-', start);
    const std::string key = name.substr(start, dash - start);
    int number = -1;
    if (dash != std::string::npos) std::from_chars(&name[dash + 1], name.data() + name.size(), number);
    PackedTexture texture = decodeKtx2(bytesIn(file), name);

    World& world = player.world();
    if (key == "texture") {
        require(number >= 0 && number < std::ssize(world.scene().textures), name, "the level has no such texture");
        return world.setTexture(number, {.name = world.scene().textures[number].name, .packed = std::move(texture)});
    }
    const std::vector<Lightmap>& pages = bakedLightOf(world.scene()).lightmaps;
    require(number >= 0 && number < std::ssize(pages), name, "the level has no such page");
    Lightmap page = pages[number];
    for (const auto& [word, part] : {std::pair("light", &page.light),
                                     {"chroma", &page.chroma},
                                     {"direction", &page.direction},
                                     {"curves", &page.curves},
                                     {"sun_edges", &page.sunMask.edges},
                                     {"sun_tint", &page.sunMask.tint}}) {
        if (key == word) std::swap(*part, texture);
    }
    world.setLightmap(number, std::move(page));
}

}  // namespace

EMSCRIPTEN_BINDINGS(streaming) {
    emscripten::value_object<TextureSupport>("TextureSupport")
        .field("s3tc", &TextureSupport::s3tc)
        .field("s3tcSrgb", &TextureSupport::s3tcSrgb)
        .field("rgtc", &TextureSupport::rgtc)
        .field("astc", &TextureSupport::astc)
        .field("etc2", &TextureSupport::etc2);
    emscripten::function("textureSupport", &Guarded<supportOfContext>::call);
    emscripten::function("unpack", &Guarded<unpack>::call);
    emscripten::function("refine", &Guarded<refine>::call);
}

}  // namespace sconce::web
