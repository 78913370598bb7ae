#include "background_loader.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include "formats/baked/baked_folder.hpp"
#include "formats/baked/report_file.hpp"
#include "formats/common/files.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/import.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

// The first pass takes about as long on any level, as its texels are few whatever the level's size.
constexpr int kRoughAtlas = 256, kRoughSamples = 8;
constexpr float kRoughShare = 0.15f;  // Of the progress bar.

std::vector<BakeReport::Finding> findingsOfFolder(const std::filesystem::path& input) try {
    return readFindings((std::filesystem::is_directory(input) ? input : input.parent_path()) / kReportName);
} catch (const Error& error) {
    printWarning(std::string(error.what()) + "; its findings are not shown");
    return {};
}

}  // namespace

class BackgroundLoader::MemoryStore : public BakeStore {
public:
    Bytes load(const std::string& name) override { return entries_[name]; }
    void save(const std::string& name, const Bytes& entry) override { entries_[name] = entry; }
    void keepOnly(const std::set<std::string>& names) override {
        std::erase_if(entries_, [&](const auto& entry) { return !names.contains(entry.first); });
    }

private:
    std::map<std::string, Bytes> entries_;
};

// What the two threads share. Each request has its own, so nothing of an earlier one can arrive late.
struct BackgroundLoader::Job {
    template <class Edit>
    void report(const Edit& edit) {
        const std::lock_guard lock(mutex);
        edit(update);
        if (hasResult()) changed.notify_all();
    }

    bool hasResult() const { return update.scene || update.stage.empty(); }

    void deliver(Scene scene, const char* light, std::vector<BakeReport::Finding> findings = {}) {
        report([&](Update& latest) {
            latest.scene = std::move(scene);
            latest.light = light;
            latest.findings = std::move(findings);
        });
    }

    std::atomic<bool> cancelled = false;
    std::mutex mutex;
    std::condition_variable changed;
    Update update{.stage = "loading"};
};

BackgroundLoader::BackgroundLoader(const TextureSupport& support)
    : support_(support),
      roughStore_(std::make_unique<MemoryStore>()),
      fineStore_(std::make_unique<MemoryStore>()),
      job_(std::make_shared<Job>()) {}

BackgroundLoader::~BackgroundLoader() {
    cancel();
}

void BackgroundLoader::cancel() {
    job_->cancelled = true;
}

void BackgroundLoader::start(const Request& request) {
    cancel();
    job_ = std::make_shared<Job>();
    thread_ = std::jthread([this, request, job = job_, earlier = std::move(thread_)]() mutable {
        if (earlier.joinable()) earlier.join();
        try {
            run(request, *job);
        } catch (const BakeCancelled&) {
            // That was asked for, and is no error.
        } catch (const std::exception& error) {
            job->report([&](Update& update) { update.error = error.what(); });
        }
        job->report([](Update& update) { update.stage.clear(); });
    });
}

void BackgroundLoader::waitForScene(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(job_->mutex);
    job_->changed.wait_until(lock, deadline, [&] { return job_->hasResult(); });
}

BackgroundLoader::Update BackgroundLoader::takeUpdate() {
    Update taken;
    job_->report(
        [&](Update& update) { taken = std::exchange(update, {.stage = update.stage, .fraction = update.fraction}); });
    return taken;
}

void BackgroundLoader::run(const Request& request, Job& job) {
    const std::filesystem::path path = request.input.path;
    const auto readAt = std::filesystem::file_time_type::clock::now();
    FileLog log;
    log.files.insert(std::filesystem::is_directory(path) ? path / kManifestName : path);
    const auto watch = [&](Update& update) { update.files.emplace(log.files, readAt); };
    Scene scene;
    try {
        scene = importScene(path, {.support = support_, .heightmap = request.input.heightmap, .warn = printWarning});
    } catch (const std::exception&) {
        job.report(watch);  // The file at fault is among them, and may be mended.
        throw;
    }
    job.report(watch);

    if (!bakedLightOf(scene).lightmaps.empty())
        return job.deliver(std::move(scene), kFromFolder, findingsOfFolder(path));
    if (!request.bake) return job.deliver(std::move(scene), "unbaked");
    if (request.showUnbaked) job.deliver(scene, "unbaked");
    if (job.cancelled) return;
    try {
        bakeProgressively(scene, *request.bake, job);
    } catch (const BakeCancelled&) {
        throw;
    } catch (const Error& error) {
        job.deliver(std::move(scene), "unbaked");
        throw Error(request.input.path, error.what());
    }
}

void BackgroundLoader::bakeProgressively(Scene scene, Quality quality, Job& job) {
    const auto optionsFor = [&](BakeStore& store, float start, float end) {
        const auto show = [&job, start, end](const BakeProgress& progress) {
            job.report([&](Update& update) {
                update.stage = progress.stage;
                update.fraction = glm::mix(start, end, progress.fraction);
            });
        };
        return BakeOptions{.targets = {Target::Float}, .store = &store, .onProgress = show, .cancel = &job.cancelled};
    };
    BakeOptions rough = optionsFor(*roughStore_, 0, kRoughShare);
    rough.quality = Quality::Draft;
    rough.atlas = kRoughAtlas;
    rough.samples = kRoughSamples;
    rough.onPreview = [&](Scene preview) { job.deliver(std::move(preview), "first bounces"); };
    job.deliver(sceneFor(bake(scene, rough)), "rough");

    BakeOptions fine = optionsFor(*fineStore_, kRoughShare, 1);
    fine.quality = quality;
    fine.warn = printWarning;
    BakedLevel level = bake(std::move(scene), fine);
    std::vector<BakeReport::Finding> findings = std::move(level.report.findings);
    job.deliver(sceneFor(std::move(level)), "finished", std::move(findings));
}

}  // namespace sconce::app
