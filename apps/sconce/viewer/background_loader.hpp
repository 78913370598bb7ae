#pragma once

#include <memory>
#include <thread>

#include "arguments.hpp"
#include "file_watch.hpp"
#include "sconce/bake.hpp"
#include "sconce/load.hpp"

namespace sconce::app {

/// Loads and bakes levels on another thread, so that the window goes on drawing.
class BackgroundLoader {
public:
    struct Request {
        InputArguments input;
        bool showUnbaked = true;      ///< Otherwise the first scene to come back is the first that has baked light.
        std::optional<Quality> bake;  ///< Not for a level that is baked already.
    };

    /// What has happened since the last look.
    struct Update {
        std::optional<Scene> scene;
        std::string light;                          ///< How that is lit, in a word or two.
        std::vector<BakeReport::Finding> findings;  ///< Of the bake that lit it.
        std::optional<FileWatch> files;
        std::string error;
        std::string stage;  ///< What is being done now; empty once all is done.
        float fraction = 0;
    };

    static constexpr const char* kFromFolder = "from the folder";  ///< The light of a level that came baked.

    explicit BackgroundLoader(const TextureSupport& support);
    ~BackgroundLoader();

    /// Drops whatever was being done, without waiting for it.
    void start(const Request& request);
    void cancel();
    /// Returns once there is a scene to take, nothing more is being done, or it is that late.
    void waitForScene(std::chrono::steady_clock::time_point deadline);
    Update takeUpdate();

private:
    class MemoryStore;
    struct Job;

    void run(const Request& request, Job& job);
    void bakeProgressively(Scene scene, Quality quality, Job& job);

    TextureSupport support_;
    std::unique_ptr<MemoryStore> roughStore_, fineStore_;
    std::shared_ptr<Job> job_;
    std::jthread thread_;
};

}  // namespace sconce::app
