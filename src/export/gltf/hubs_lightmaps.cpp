// MOZ_lightmap: eight bits of light, for the readers that know that extension and not Sconce's.

#include <algorithm>

#include "bake/encode/light.hpp"
#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/gltf/parts.hpp"
#include "formats/images/png_writer.hpp"
#include "formats/interchange/source/document.hpp"
#include "scene/layer_image.hpp"
#include "world/light/layer_weights.hpp"

namespace sconce::exporting {
namespace {

constexpr std::size_t kMostSamples = 20'000;
constexpr int kLargestSide = 1024;
constexpr int kEvenLight = -1;  // In place of a page.

// The brightest channel of texels from all over the page, black ones left out.
void addSamplesOf(const HdrImage& page, std::vector<float>& samples) {
    const std::size_t stride = page.pixels.size() / kMostSamples | 1;
    for (std::size_t i = 0; i < page.pixels.size(); i += stride) {
        if (const float sample = maxComponent(page.pixels[i]); sample > 0) samples.push_back(sample);
    }
}

// Squared, since one clipped patch shows more than a little rounding everywhere.
double errorUnder(float white, const std::vector<float>& samples, float floor) {
    double error = 0;
    for (const float sample : samples) {
        error += square((white * linearFromSrgb(srgbFromLinear(sample / white)) - sample) / (sample + floor));
    }
    return error;
}

// The light that white stands for in glTF's eight bits: the brightest, unless dimming a few hot spots saves more in the
// shade than it loses there.
float whiteFor(const HdrImage& page) {
    std::vector<float> samples;
    addSamplesOf(page, samples);
    float brightest = 0;
    for (const glm::vec4& texel : page.pixels) brightest = std::max(brightest, maxComponent(texel));
    if (samples.empty()) return brightest > 0 ? brightest : 1;

    std::sort(samples.begin(), samples.end());
    const float floor = 0.1f * samples[samples.size() / 2];  // No exposure shows detail far below the median.
    constexpr int kMostStops = 16;
    float best = brightest;
    double leastError = errorUnder(best, samples, floor);
    for (int stops = 1; stops <= kMostStops; ++stops) {
        const float white = std::ldexp(brightest, -stops);
        if (const double error = errorUnder(white, samples, floor); error < leastError) {
            best = white;
            leastError = error;
        }
    }
    return best;
}

ByteImage srgbImageOf(const HdrImage& page, float white) {
    ByteImage image(page.width, page.height);
    std::transform(page.pixels.begin(), page.pixels.end(), image.pixels.begin(), [&](const glm::vec4& texel) {
        const glm::vec3 share = glm::vec3(texel) / std::max(white, maxComponent(texel));  // Keeps the hue.
        return BytePixel(srgbFromLinear(share.r), srgbFromLinear(share.g), srgbFromLinear(share.b), 255);
    });
    return image;
}

// An exposure that shows the pages' typical light as white.
float exposureFor(const std::vector<HdrImage>& pages) {
    std::vector<float> samples;
    for (const HdrImage& page : pages) addSamplesOf(page, samples);
    if (samples.empty()) return 1;
    std::sort(samples.begin(), samples.end());
    return 1 / samples[samples.size() * 2 / 3];
}

// Irradiance / pi, ambient included.
HdrImage startingPage(const world::State& world, int index, bool fullSize) {
    const Lightmap& lightmap = world.baked().lightmaps[index];
    const glm::ivec2 size(lightmap.light.width, lightmap.light.height);
    const int mipCount = countOf(lightmap.light.mips);
    int mip = 0;
    while (!fullSize && size.x >> mip > kLargestSide && mip + 1 < mipCount) ++mip;
    HdrImage page = unpackLightWithSun(world.scene, index, mip);
    world::LayerWeights weights(world);
    for (const std::size_t layer : weights.update()) {
        const HdrImage added = LayerImage(world.baked().layers[layer].tiles, index, size, mipCount)
                                   .read(mip, {0, 0}, {page.width, page.height});
        for (std::size_t i = 0; i < added.pixels.size(); ++i)
            page.pixels[i] += glm::vec4(weights[layer], 0) * added.pixels[i];
    }
    for (glm::vec4& texel : page.pixels) texel = glm::max(texel, 0.0f) + glm::vec4(world.scene.ambient, 0);
    return page;
}

// The extension is a material's, so one that is used on several pages is written once for each. A material cannot say
// where each copy of a repeated mesh has its light, so those get an even light, as what moves does.
class HubsWriter {
public:
    HubsWriter(GlbBuilder& glb, std::vector<HdrImage> pages, float evenLight) : glb_(glb), pages_(std::move(pages)) {
        pages_.insert(pages_.begin(), HdrImage(1, 1, glm::vec4(evenLight)));
        files_.resize(pages_.size());
        whites_.resize(pages_.size());
        runJobs(pages_.size(), [&](std::size_t i) {
            whites_[i] = whiteFor(pages_[i]);
            files_[i] = encodeSmallPng(srgbImageOf(pages_[i], whites_[i]));
        });
    }

    void lightNode(Json node) {
        const int mesh = node.value("mesh", -1);
        if (mesh < 0 || !litMeshes_.insert(mesh).second) return;
        const Json* own = extensionOf(node, kLightExtension);
        const Json lightmaps = own != nullptr ? own->at("lightmaps") : Json::array();
        Json primitives = glb_.json().at("meshes").at(mesh).at("primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (!primitives[i].contains("material")) continue;
            const bool hasPage = i < lightmaps.size() && !lightmaps[i].contains("rects");
            const int material = primitives[i]["material"],
                      page = hasPage ? lightmaps[i].value("page", kEvenLight) : kEvenLight;
            primitives[i]["material"] = memoized(materials_, {material, page}, [&] { return lit(material, page); });
        }
        glb_.json()["meshes"][mesh]["primitives"] = std::move(primitives);
    }

private:
    int lit(int index, int page) {
        Json material = glb_.json().at("materials").at(index);
        if (extensionOf(material, "KHR_materials_unlit") != nullptr) return index;
        const bool isTaken = extensionOf(material, kHubsExtension) != nullptr;
        // Hubs gives the intensity to three.js, whose lightmaps hold irradiance.
        glb_.addExtension(material, kHubsExtension,
                          {{"index", memoized(textures_, page, [&] { return addTexture(page); })},
                           {"texCoord", page == kEvenLight ? 0 : 1},
                           {"intensity", kPi * whites_.at(page + 1)}});
        if (isTaken) return glb_.add("materials", std::move(material));
        glb_.json()["materials"][index] = std::move(material);
        return index;
    }

    int addTexture(int page) {
        // OpenGL's numbers. There are no mips: those that an engine made would blend one chart into the next.
        constexpr int kLinear = 9729, kClamp = 33071;
        const Json sampler{{"magFilter", kLinear}, {"minFilter", kLinear}, {"wrapS", kClamp}, {"wrapT", kClamp}};
        const int image =
            glb_.add("images", {{"name", page == kEvenLight ? "even-light" : "lightmap-" + std::to_string(page)},
                                {"mimeType", "image/png"},
                                {"bufferView", glb_.addBufferView(files_.at(page + 1))}});
        return glb_.add("textures", {{"source", image}, {"sampler", glb_.addOnce("samplers", sampler)}});
    }

    GlbBuilder& glb_;
    std::vector<HdrImage> pages_;  ///< The even light comes first.
    std::vector<Bytes> files_;
    std::vector<float> whites_;
    std::set<int> litMeshes_;
    std::map<std::pair<int, int>, int> materials_;
    std::map<int, int> textures_;
};

}  // namespace

float addHubsLightmaps(GlbBuilder& glb, const world::State& world, bool fullSize) {
    std::vector<HdrImage> pages(world.baked().lightmaps.size());
    runJobs(pages.size(), [&](std::size_t i) { pages[i] = startingPage(world, static_cast<int>(i), fullSize); });
    const float exposure = exposureFor(pages);
    HubsWriter writer(glb, std::move(pages), 1 / exposure);
    for (int node = 0; node < glb.count("nodes"); ++node) writer.lightNode(glb.json()["nodes"][node]);
    return exposure;
}

}  // namespace sconce::exporting
