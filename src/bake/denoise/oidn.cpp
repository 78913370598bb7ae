#include <dlfcn.h>

#include "bake/cache/cache.hpp"
#include "bake/denoise/denoise.hpp"
#include "bake/pages/pages.hpp"

namespace sconce::baking {
namespace {

// The library's C interface. Linking it would swap TBB and the C++ library for the whole process, so it is loaded
// privately. It is never unloaded, since its threads outlive its devices.
class Oidn {
public:
    explicit Oidn(const OidnLibrary& library) : library_(dlopen(library.path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        if (library_ == nullptr) {
            throw Error(std::string("Open Image Denoise 2 cannot be loaded (") + dlerror() +
                        "). Get it from openimagedenoise.org or as conda-forge's openimagedenoise, and set "
                        "SCONCE_OIDN to the path of its libOpenImageDenoise.so.2; or use the builtin denoiser");
        }
        constexpr int kCpuDevice = 1;
        device_ = own(call<void*>("oidnNewDevice", kCpuDevice), "oidnReleaseDevice");
        check();
        call("oidnSetDeviceInt", device_.get(), "numThreads", library.threads);
        call("oidnSetDeviceBool", device_.get(), "setAffinity", false);
        call("oidnCommitDevice", device_.get());
        check();
    }

    // Light that is about 1, or else directions from -1 to 1.
    void filter(HdrImage& image, bool directional) const {
        constexpr int kThreeFloats = 3;
        const auto lightmap = own(call<void*>("oidnNewFilter", device_.get(), "RTLightmap"), "oidnReleaseFilter");
        check();
        const std::size_t width = image.width, height = image.height, stride = sizeof(glm::vec4);
        for (const char* role : {"color", "output"}) {
            call("oidnSetSharedFilterImage", lightmap.get(), role, image.pixels.data(), kThreeFloats, width, height,
                 std::size_t{0}, stride, stride * width);
        }
        call("oidnSetFilterBool", lightmap.get(), "directional", directional);
        call("oidnCommitFilter", lightmap.get());
        call("oidnExecuteFilter", lightmap.get());
        check();
    }

private:
    using Owned = std::unique_ptr<void, void (*)(void*)>;

    template <class Function>
    Function* find(const char* name) const {
        if (void* function = dlsym(library_, name)) return reinterpret_cast<Function*>(function);
        throw Error(std::string("that library is not Open Image Denoise 2: it has no ") + name);
    }

    template <class Result = void, class... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return find<Result(Arguments...)>(name)(arguments...);
    }

    Owned own(void* object, const char* release) const { return {object, find<void(void*)>(release)}; }

    void check() const {
        const char* message = nullptr;
        if (call<int>("oidnGetDeviceError", device_.get(), &message) != 0)
            throw Error(std::string("Open Image Denoise failed: ") + message);
    }

    void* library_;
    Owned device_{nullptr, nullptr};
};

// The mean light of each chart. A small one borrows from the surface around it, since its own is noisy.
std::vector<glm::vec3> chartMeans(const Atlas& atlas, const TexelSet& set, std::span<const Neighbors> neighbors,
                                  std::span<const Estimate> estimates) {
    std::vector<glm::vec3> means(set.patches.size());
    for (std::size_t i = 0; i < means.size(); ++i) {
        for (const Estimate& estimate : set.partOf(estimates, i))
            means[i] += estimate.light.color / static_cast<float>(set.patches[i].count);
    }
    means = smoothed(set, neighbors, smoothed(set, neighbors, means));
    std::vector<glm::vec4> sums(atlas.charts.size());
    for (std::size_t i = 0; i < means.size(); ++i) sums[set.patches[i].chart] += glm::vec4(means[i], 1);
    std::vector<glm::vec3> ofChart(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) ofChart[i] = glm::vec3(sums[i]) / std::max(sums[i].w, 1.0f);
    return ofChart;
}

}  // namespace

OidnLibrary loadOidn(const std::filesystem::path& path, int threads) {
    OidnLibrary library{path.empty() ? "libOpenImageDenoise.so.2" : path, threads};
    const Oidn loaded(library);  // That loads its core and its device's module too.
    library.version = loadedVersions({"libOpenImageDenoise", library.path.filename()});
    return library;
}

// The filter knows nothing of charts. Each is shown to it at one brightness, so that none can tint its neighbour.
void denoiseWithOidn(const OidnLibrary& library, const Atlas& atlas, const TexelSet& set,
                     std::span<const Neighbors> neighbors, std::vector<Estimate>& estimates, Workers& workers) {
    const std::vector<glm::vec3> ofChart = chartMeans(atlas, set, neighbors, estimates);
    std::vector<Index> charts;
    for (const Patch& patch : set.patches) charts.insert(charts.end(), patch.count, patch.chart);
    const glm::vec3 tiny(std::numeric_limits<float>::min());
    const Oidn oidn(library);
    const auto filtered = [&](bool directional, const std::function<glm::vec3(Index texel)>& valueOf) {
        std::vector<HdrImage> pages = paintPages(atlas, set, valueOf);
        for (std::size_t page = 0; page < pages.size(); ++page) {
            workers.checkCancelled();
            for (int i = 0; i < std::ssize(pages[page].pixels) && !directional; ++i) {
                if (atlas.pages[page].ownerOf({i % pages[page].width, i / pages[page].width}) == kNone)
                    pages[page].pixels[i] = glm::vec4(1);
            }
            oidn.filter(pages[page], directional);
        }
        return pages;
    };
    const std::vector<HdrImage> colors =
        filtered(false, [&](Index i) { return (estimates[i].light.color + tiny) / (ofChart[charts[i]] + tiny); });
    const std::vector<HdrImage> directions =
        filtered(true, [&](Index i) { return estimates[i].light.flow / brightness(estimates[i].light.color + tiny); });
    for (std::size_t i = 0; i < estimates.size(); ++i) {
        const Index page = atlas.charts[charts[i]].page;
        const Index pixel = set.texels[i].address - atlas.pages[page].firstAddress;
        const glm::vec3 color = glm::vec3(colors[page].pixels[pixel]) * ofChart[charts[i]];
        estimates[i].light = {color, glm::vec3(directions[page].pixels[pixel]) * brightness(color)};
    }
}

}  // namespace sconce::baking
