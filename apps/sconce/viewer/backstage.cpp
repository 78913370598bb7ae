#include "backstage.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include "../verbs.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/files.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/import.hpp"

namespace sconce::app {
namespace {

// The first pass takes about as long on any level, as its texels are few whatever the level's size.
constexpr int kRoughAtlas = 256, kRoughSamples = 8;
constexpr float kRoughShare = 0.15f;  // Of the progress bar.

}  // namespace

class Backstage::MemoryStore : public BakeStore {
public:
    Bytes load(const std::string& name) override { return entries_[name]; }
    void save(const std::string& name, const Bytes& entry) override { entries_[name] = entry; }
    void keepOnly(const std::set<std::string>& names) override {
        std::erase_if(entries_, [&](const auto& entry) { return !names.contains(entry.first); });
    }

private:
    std::map<std::string, Bytes> entries_;
};

// What the two threads share. Each order has its own, so nothing of an earlier one can arrive late.
struct Backstage::Errand {
    template <class Edit>
    void report(const Edit& edit) {
        const std::lock_guard lock(mutex);
        edit(news);
        if (hasResult()) changed.notify_all();
    }

    bool hasResult() const { return news.scene || news.stage.empty(); }

    void deliver(Scene scene, const char* light) {
        report([&](News& latest) {
            latest.scene = std::move(scene);
            latest.light = light;
        });
    }

    std::atomic<bool> cancelled = false;
    std::mutex mutex;
    std::condition_variable changed;
    News news{.stage = "loading"};
};

Backstage::Backstage(const TextureSupport& support)
    : support_(support),
      roughStore_(std::make_unique<MemoryStore>()),
      fineStore_(std::make_unique<MemoryStore>()),
      errand_(std::make_shared<Errand>()) {}

Backstage::~Backstage() {
    cancel();
}

void Backstage::cancel() {
    errand_->cancelled = true;
}

void Backstage::start(const Order& order) {
    cancel();
    errand_ = std::make_shared<Errand>();
    thread_ = std::jthread([this, order, errand = errand_, earlier = std::move(thread_)]() mutable {
        if (earlier.joinable()) earlier.join();
        try {
            fulfil(order, *errand);
        } catch (const BakeCancelled&) {
            // That was asked for, and is no error.
        } catch (const std::exception& error) {
            errand->report([&](News& news) { news.error = error.what(); });
        }
        errand->report([](News& news) { news.stage.clear(); });
    });
}

void Backstage::waitForScene(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(errand_->mutex);
    errand_->changed.wait_until(lock, deadline, [&] { return errand_->hasResult(); });
}

Backstage::News Backstage::takeNews() {
    News taken;
    errand_->report([&](News& news) { taken = std::exchange(news, {.stage = news.stage, .fraction = news.fraction}); });
    return taken;
}

void Backstage::fulfil(const Order& order, Errand& errand) {
    const std::filesystem::path path = order.input.path;
    const auto readAt = std::filesystem::file_time_type::clock::now();
    FileLog log;
    log.files.insert(std::filesystem::is_directory(path) ? path / kManifestName : path);
    const auto watch = [&](News& news) { news.files.emplace(log.files, readAt); };
    Scene scene;
    try {
        scene = importScene(path, {.support = support_, .heightmap = order.input.heightmap, .warn = printWarning});
    } catch (const std::exception&) {
        errand.report(watch);  // The file at fault is among them, and may be mended.
        throw;
    }
    errand.report(watch);

    if (!bakedLightOf(scene).lightmaps.empty()) return errand.deliver(std::move(scene), kFromFolder);
    if (!order.bake) return errand.deliver(std::move(scene), "unbaked");
    if (order.showUnbaked) errand.deliver(scene, "unbaked");
    if (errand.cancelled) return;
    try {
        bakeProgressively(scene, *order.bake, errand);
    } catch (const BakeCancelled&) {
        throw;
    } catch (const Error& error) {
        errand.deliver(std::move(scene), "unbaked");
        throw Error(order.input.path, error.what());
    }
}

void Backstage::bakeProgressively(Scene scene, Quality quality, Errand& errand) {
    const auto optionsFor = [&](BakeStore& store, float start, float end) {
        const auto show = [&errand, start, end](const BakeProgress& progress) {
            errand.report([&](News& news) {
                news.stage = progress.stage;
                news.fraction = glm::mix(start, end, progress.fraction);
            });
        };
        return BakeOptions{
            .targets = {Target::Float}, .store = &store, .onProgress = show, .cancel = &errand.cancelled};
    };
    BakeOptions rough = optionsFor(*roughStore_, 0, kRoughShare);
    rough.quality = Quality::Draft;
    rough.atlas = kRoughAtlas;
    rough.samples = kRoughSamples;
    rough.onPreview = [&](Scene preview) { errand.deliver(std::move(preview), "first bounces"); };
    errand.deliver(sceneFor(bake(scene, rough)), "rough");

    BakeOptions fine = optionsFor(*fineStore_, kRoughShare, 1);
    fine.quality = quality;
    fine.warn = printWarning;
    errand.deliver(sceneFor(bake(std::move(scene), fine)), "finished");
}

}  // namespace sconce::app
